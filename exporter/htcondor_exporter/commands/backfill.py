"""`backfill`: the same pipeline, stopped at every step of log time to take a sample."""

import argparse
import heapq
import logging
import math
import re
import socket
import sys
from collections.abc import Iterator
from datetime import datetime

from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.metrics.history import History
from htcondor_exporter.metrics.metric import RECENT_SECONDS
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import sources
from htcondor_exporter.reading.family import Block, Family
from htcondor_exporter.settings import config

log = logging.getLogger(__name__)

_QUIET_STEPS = 20


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.step <= 300:
        raise UsageError("--step must be from 1 to 300 seconds: Prometheus takes a longer gap for an outage")
    if args.days < 1:
        raise UsageError("--days must be 1 or more")
    labels, settings = _target(args), config.load(args)
    until = _time(args.until) if args.until else math.inf
    with sources.of_paths(args.paths, args.event_log, args.epoch_history) as found:
        replay = Replay(found, settings, ", ".join(args.paths))
        history = record(replay, args.step, args.days, until)
    sys.stdout.writelines(history.openmetrics(labels))
    return replay.status


def _target(args: argparse.Namespace) -> dict[str, str]:
    port = config.DEFAULT_ADDRESS.rpartition(":")[2]
    labels = {"job": args.job, "instance": args.instance or f"{socket.gethostname()}:{port}"}
    for given in args.label:
        name, _, value = given.partition("=")
        if not re.fullmatch(r"(?!__)[a-zA-Z_][a-zA-Z0-9_]*", name) or not value or not value.isprintable():
            raise UsageError(f"--label {given!r} must be a label's name, = and a value, such as rack=r1")
        if name in labels:
            raise UsageError(f"--label {name} is set twice; job and instance have flags of their own")
        labels[name] = value
    return labels


def _time(text: str) -> float:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"--until {text!r} must be a time such as 2026-12-25T13:00:00Z") from None


def record(replay: Replay, step: int, days: int, until: float = math.inf) -> History:
    """Counters count from the logs' first line, whatever is left out, so that they end where `serve` begins."""
    pipeline, history = replay.pipeline, History()
    earliest = int(min(replay.parser.clock.anchor, until)) - days * 86400
    families = replay.follower.families.values()
    pieces = heapq.merge(*(_pieces(family, replay.parser, step) for family in families), key=lambda p: p[0])
    at, cut, fed, changing = None, False, 0, True
    for due, block in pieces:
        if due > max(earliest, 0):
            if at is None:
                at = earliest // step * step if cut else due - step
            # A corrupt date far ahead must not become years of samples.
            while at < min(due, replay.parser.clock.anchor + 86400, until):
                # Long after the last line, all that is left to change is that a gauge may expire.
                if changing or at - fed < 2 * RECENT_SECONDS or at // step % _QUIET_STEPS == 0:
                    pipeline.advance(at)
                    pipeline.settle(judge_at=at)  # As `serve` would have by then.
                    pipeline.diagnose(at)
                    changing = history.add(at, pipeline.snapshot(at))
                else:
                    history.repeat(at)
                at += step
        else:
            cut = cut or due > 0
        pipeline.feed(block)
        fed = max(fed, due)
    replay.follower.collect_all()
    replay.finish()
    if at is None:
        raise Failure("the logs hold no line with a time, so they have no history")
    if cut:
        log.warning("left out what is older than the logs' last %d days; --days takes more", days)
    if at < until:
        history.add(at, pipeline.snapshot(at))
    elif not history:
        raise Failure("the logs begin after --until, so they have no history before it")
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
                    text=text, lines=text.count("\n"), previous=previous, time=last, oversize=oversize, milestones=()
                )
                yield due, piece
            if at is not None:
                start, previous, last, due = position, last, at, -(-at // step) * step
