"""`report`: what broke in a period, for how long, and what it cost."""

import argparse
import io
import sys

from htcondor_exporter.commands import source
from htcondor_exporter.phrases import listing
from htcondor_exporter.reports import period, period_forms
from htcondor_exporter.reports.audience import Audience
from htcondor_exporter.settings import config
from htcondor_exporter.trackers.roles import EXECUTE_NODE, roles

_WEEK = 7 * 86400
_MAX_NAMED = 4
_FORMS = {"text": period_forms.as_text, "json": period_forms.as_json, "html": period_forms.as_html}


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    zone, names = settings.zone(), settings.user_names
    source.span(args, 0, zone)  # A mistake is reported before the logs are read.
    with source.opened(args, settings, indexes=["runs_by_end"]) as read:
        since, until = source.span(args, read.now, zone)
        until = until if args.until else max(read.now, since) + 1
        since = since if args.since else until - _WEEK - (not args.until)
        starts = [daemon.started for host in read.hosts for daemon in host.pipeline.state.daemons.daemons.values()]
        nodes = [host.name for host in read.hosts if list(roles(host.daemons)) == [EXECUTE_NODE]]
        records = period.Records(read.history, settings.faults, read.now, min(filter(None, starts), default=0), nodes)
        made = period.build(records, since, until, zone, names)
    if read.stale:
        made.notes.append(f"The exporter has not run since {made.time(read.now)}.")
    spots = [Audience.of(True, names).text(spot.seen).rstrip(".") for spot in read.coverage.blind_spots if spot.serious]
    if spots or read.status:
        made.notes.append(
            f"Not everything could be read, so the figures may be low{': ' * bool(spots)}{'; '.join(spots[:3])}."
        )
    hosts = [host.host for host in read.hosts]
    called = listing(hosts) if len(hosts) <= _MAX_NAMED else f"{hosts[0]} and {len(hosts) - 1:,} other hosts"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if args.format == "html" else None, errors="backslashreplace")
    sys.stdout.write(_FORMS[args.format](period_forms.Words(made, called, names)))
    return read.status
