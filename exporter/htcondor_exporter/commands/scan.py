"""`scan`: the metrics of some logs, as of their newest line."""

import argparse
import sys

from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.reading import sources
from htcondor_exporter.settings import config


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    with sources.of_paths(args.paths, args.event_log) as found:
        replay = Replay(found, settings, ", ".join(args.paths))
        pipeline = replay.run()
        sys.stdout.write(pipeline.snapshot(pipeline.newest).text())
        return replay.status
