"""`scan`: the metrics of some logs, as of their newest line."""

import argparse
import sys

from htcondor_exporter import config
from htcondor_exporter.replay import Replay, sources_of


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    with sources_of(args.paths, args.event_log or "") as sources:
        replay = Replay(sources, settings, ", ".join(args.paths))
        pipeline = replay.run()
        sys.stdout.write(pipeline.snapshot(pipeline.newest).text())
        return replay.status
