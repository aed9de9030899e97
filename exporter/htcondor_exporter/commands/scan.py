"""`scan`: the metrics of some logs, as of their newest line."""

import argparse
import sys

from htcondor_exporter.commands.progress import Progress
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.reading import sources
from htcondor_exporter.settings import config


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    with sources.of_paths(args.paths, args.event_log, args.epoch_history) as found:
        replay = Replay(found, settings, ", ".join(args.paths))
        with Progress(replay.follower.behind().total(), quiet_elsewhere=True) as progress:
            pipeline = replay.run(progress.listener)
        sys.stdout.write(pipeline.snapshot(pipeline.newest).text())
        return replay.status
