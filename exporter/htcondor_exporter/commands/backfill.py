"""`backfill`: the same pipeline, stopped at every step of log time to take a sample."""

import argparse
import heapq
import itertools
import logging
import socket
import sys
from collections.abc import Iterator

from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.metrics.history import History
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.family import Block, Family
from htcondor_exporter.settings import config

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.step <= 300:
        raise UsageError("--step must be from 1 to 300 seconds: Prometheus takes a longer gap for an outage")
    if args.days < 1:
        raise UsageError("--days must be 1 or more")
    settings = config.load(args)
    with sources.of_paths(args.paths, args.event_log) as found:
        replay = Replay(found, settings, ", ".join(args.paths))
        history = record(replay, args.step, args.days)
    port = config.DEFAULT_ADDRESS.rpartition(":")[2]
    labels = {"job": args.job, "instance": args.instance or f"{socket.gethostname()}:{port}"}
    lines = history.openmetrics(labels)
    while chunk := "".join(itertools.islice(lines, 10_000)):
        sys.stdout.write(chunk)
    return replay.status


def record(replay: Replay, step: int, days: int) -> History:
    pipeline, history = replay.pipeline, History()
    earliest = int(replay.parser.clock.anchor) - days * 86400
    families = replay.follower.families.values()
    pieces = heapq.merge(*(_pieces(family, replay.parser, step) for family in families), key=lambda p: p[0])
    at, cut = None, False
    for due, block in pieces:
        if due > max(earliest, 0):
            if at is None:
                at = earliest // step * step if cut else due - step
            # A corrupt date far ahead must not become years of samples.
            while at < min(due, replay.parser.clock.anchor + 86400):
                pipeline.advance(at)
                history.add(at, pipeline.snapshot(at))
                at += step
        else:
            cut = cut or due > 0
        pipeline.feed(block)
    replay.follower.collect_all()
    replay.finish()
    if at is None:
        raise Failure("the logs hold no line with a time, so they have no history")
    if cut:
        log.warning("left out what is older than the logs' last %d days; --days takes more", days)
    history.add(at, pipeline.snapshot(at))
    return history


def _pieces(family: Family, parser: Parser, step: int) -> Iterator[tuple[int, Block]]:
    """A log's blocks, cut where a step ends, each with the time of the first sample that includes it."""
    due = 0
    while block := family.read():
        start, previous, last = 0, block.previous, block.previous
        for position, at in (*parser.records(block.kind, block.text, block.previous), (len(block.text), None)):
            if at is not None and at <= due:
                last = at
                continue
            if text := block.text[start:position]:
                oversize = block.oversize and not start
                piece = block._replace(
                    text=text, lines=text.count("\n"), previous=previous, time=last, oversize=oversize
                )
                yield due, piece
            if at is not None:
                start, previous, last, due = position, last, at, -(-at // step) * step
