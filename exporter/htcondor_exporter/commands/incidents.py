"""`incidents`: one row for each incident."""

import argparse
import math
import sys

from htcondor_exporter.commands import source
from htcondor_exporter.reports import incident_rows, tables
from htcondor_exporter.settings import config


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    source.span(args, 0, settings.zone())  # A mistake is reported before the logs are read.
    with source.opened(args, settings, good_runs=False, indexes=()) as read:
        since, until = source.span(args, read.now, settings.zone())
        found = read.history.incidents(since, math.ceil(until) - 1, only_open=args.open, brief=True)
        table = incident_rows.table(found, read.host, settings.zone(), settings.user_names, args.format)
        tables.write(table, args.format, sys.stdout)
    return read.status
