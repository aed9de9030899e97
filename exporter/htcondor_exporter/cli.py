"""The command line. Each subcommand's module is imported only when it runs."""

import argparse
import gc
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from htcondor_exporter import __version__
from htcondor_exporter.commands import messages
from htcondor_exporter.errors import Failure

log = logging.getLogger(__name__)

_CANNOT_TELL = 3


def _group() -> argparse.ArgumentParser:
    return argparse.ArgumentParser(add_help=False)


def build_parser() -> argparse.ArgumentParser:
    common, site, host, web, paths = (_group() for _ in range(5))
    # Suppressed defaults let these stand before or after the subcommand.
    add = common.add_argument
    add("--log.level", dest="log_level", choices=messages.LEVELS, default=argparse.SUPPRESS, help="default: info")
    add(
        "--log.format",
        dest="log_format",
        choices=messages.FORMATS,
        default=argparse.SUPPRESS,
        help="of the exporter's own messages",
    )
    add("--version", action="version", version=f"htcondor-exporter {__version__}")

    add = site.add_argument
    add("--site", dest="site_file", metavar="FILE", help="YAML with your thresholds, disabled alerts and links")
    add("--faults-dir", metavar="DIR", help="a folder with one YAML file for each fault of your own")

    reading = argparse.ArgumentParser(add_help=False, parents=[site])
    add = reading.add_argument
    add("--config.file", dest="config_file", metavar="FILE", help="YAML settings; flags override them")
    add("--event-log", metavar="FILE", help="the event log, if it is not EventLog in the log folder")
    add("--epoch-history", metavar="FILE", help="HTCondor's JOB_EPOCH_HISTORY, if it is not in the log folder")
    add("--spool-dir", metavar="DIR", help="HTCondor's SPOOL, for the schedd's ad and history (default: ask HTCondor)")
    add("--log-timezone", metavar="ZONE", help="the zone that the logs are written in (default: this host's)")
    add("--time-format", metavar="FORMAT", help="HTCondor's DEBUG_TIME_FORMAT, if it has one")
    add("--execute-hosts", type=int, metavar="N", help="export the N worst execute hosts (default: 20)")
    add("--users", type=int, metavar="N", help="export the N worst users (default: 20)")
    add("--endpoints", type=int, metavar="N", help="export the N worst transfer endpoints (default: 10)")
    add("--by-site", action="store_const", const=True, help="count each site's glideins as one node, site:NAME")
    add("--no-user-names", dest="user_names", action="store_const", const=False, help="name no user anywhere")

    add = host.add_argument
    add("--log-dir", metavar="DIR", help="default: ask condor_config_val, then try the usual folders")
    add("--state-dir", metavar="DIR", help="where counters, runs and incidents are kept")
    add("--keep-days", type=int, metavar="N", help="how long runs are kept for looking up (default: 7)")
    add("--keep-runs", type=int, metavar="N", help="how many runs are kept at most (default: 1000000)")
    add("--incident-days", type=int, metavar="N", help="how long incidents are kept (default: 400)")

    add = web.add_argument
    add("--web.listen-address", dest="listen_address", metavar="HOST:PORT", help="default: 127.0.0.1:19618")
    add("--web.telemetry-path", dest="telemetry_path", metavar="PATH", help="default: /metrics")
    add("--web.config.file", dest="web_config_file", metavar="FILE", help="TLS and passwords")
    add(
        "--web.show-evidence",
        dest="show_evidence",
        action="store_const",
        const=True,
        help="show log lines, jobs and user names to every reader of the status page",
    )
    paths.add_argument("paths", nargs="+", metavar="PATH", help="log folders or files; - is standard input")

    source, span, rows, chosen_jobs, pool = (_group() for _ in range(5))
    source.add_argument(
        "paths",
        nargs="*",
        metavar="SOURCE",
        help="log folders or files, - for standard input, or the state folder of a `serve` (default: this host's)",
    )
    add = span.add_argument
    add("--since", metavar="TIME", help="from a time such as 2026-12-25T13:00, or the last 90m, 6h or 2d")
    add("--until", metavar="TIME", help="up to a time, given in the same way")
    add = rows.add_argument
    add("--format", choices=("table", "json", "csv"), default="table", help="JSON is one object a line")
    add = chosen_jobs.add_argument
    add("--job", metavar="ID", help="only this job, such as 12.3, or this cluster")
    add("--owner", metavar="USER", help="only this user's")
    states = ("idle", "transferring", "running", "held", "completed", "removed", "unknown")
    add("--state", choices=states, help="only jobs in this state")
    add("--incident", metavar="ID", help="only those that this incident hit")
    add("--format", choices=("table", "json", "csv", "ids"), default="table", help="ids is for condor_release")
    add = pool.add_argument
    add("--prometheus.url", dest="prometheus_url", metavar="URL", help="ask this Prometheus about the whole pool")
    add(
        "--prometheus.config.file",
        dest="prometheus_config_file",
        metavar="FILE",
        help="TLS and the password for that Prometheus",
    )

    parser = argparse.ArgumentParser(
        prog="htcondor-exporter",
        description="Reads HTCondor's logs and says what is wrong now, what is over, and why jobs wait.",
        parents=[common],
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        return subparsers.add_parser(name, help=text, description=text, parents=[*parents, common], allow_abbrev=False)

    command("serve", "follow a log folder, and serve its metrics and status page", host, reading, web, pool)
    command("scan", "read logs once and print their metrics", paths, reading)
    command("demo", "serve a made-up incident as it unfolds; needs no HTCondor", web)
    add = command("explain", "say what went wrong, with the evidence and what to try", source, reading).add_argument
    add("--format", choices=("text", "json", "html"), default="text", help="default: text")
    add("--all", action="store_true", help="show every finding, not only the most serious few")
    add("--job", metavar="ID", help="tell the story of one job, such as 12.3, or of one cluster")
    add = command("runs", "list job runs, or their totals", source, reading, span, rows).add_argument
    add("--job", metavar="ID", help="only this job, such as 12.3, or this cluster")
    add("--owner", metavar="USER", help="only this user's")
    add("--execute-host", metavar="HOST", help="only this node's; its full name, or the first part")
    add(
        "--outcome",
        choices=("succeeded", "failed", "hold", "eviction", "exception", "removed", "not_started"),
        help="only runs that ended in this way",
    )
    add("--endpoint", metavar="HOST", help="only those whose transfer with this server failed")
    add("--incident", metavar="ID", help="only those that are part of this incident")
    add(
        "--by",
        choices=("owner", "cluster", "execute_host", "endpoint", "reason", "day"),
        help="give totals, worst first",
    )
    add = command("incidents", "list what went wrong, when, and at what cost", source, reading, span, rows).add_argument
    add("--open", action="store_true", help="only those that are not over")
    command("jobs", "list jobs as they stand now, and why", source, reading, chosen_jobs)
    add = command("report", "say what broke, for how long, and what it cost", source, reading, span).add_argument
    add("--format", choices=("text", "json", "html"), default="text", help="default: text")
    command("status", "say what is wrong now, and exit as a Nagios plugin does", source, reading, pool)
    command("check", "say what the exporter can and cannot see on this host", host, reading)

    add = command("backfill", "print the logs' history as OpenMetrics, for promtool", paths, reading).add_argument
    add("--step", type=int, default=60, metavar="SECONDS", help="time between samples (default: 60)")
    add("--days", type=int, default=31, help="how many of the logs' last days to write (default: 31)")
    add("--job", default="htcondor", help="the job label, as in your scrape configuration (default: htcondor)")
    add("--instance", help="the instance label (default: this host's name and port 19618)")
    add("--until", metavar="TIME", help="write nothing from this time on, such as 2026-12-25T13:00:00Z")
    add("--label", action="append", default=[], metavar="NAME=VALUE", help="another target label; may be repeated")

    add = command("assets", "write out the alert rules, runbooks and dashboards", site).add_argument
    add("directory", metavar="DIR", help="where to write alerts/ and grafana/")
    add("--runbook-url", metavar="URL", help="where you publish alerts/runbooks/, if not from the exporters")

    add = command("targets", "turn `condor_status -master` into a Prometheus file_sd list").add_argument
    add("--output", metavar="FILE", help="the list to update; it keeps hosts that dropped out")
    add("--pool", metavar="HOST", help="the collector to ask (default: the local configuration's)")
    add("--port", type=int, default=19618, help="the exporters' port (default: 19618)")
    add("--no-glideins", action="store_true", help="leave out glideins and annexes, which come and go")
    add("--keep", default="7d", metavar="TIME", help="how long a host that dropped out stays (default: 7d)")

    add = command("probe", "exit 0 if the exporter on this host is healthy, for a container").add_argument
    add("--port", type=int, help="default: that of HTCONDOR_EXPORTER_LISTEN_ADDRESS, or 19618")
    return parser


def _command(name: str) -> ModuleType:
    """What it imports lasts as long as the process, so the collector need never look at that."""
    gc.set_threshold(0)
    module = importlib.import_module(f"htcondor_exporter.commands.{name}")
    gc.freeze()
    gc.set_threshold(50_000)  # Reading makes many short-lived objects and next to no cycles.
    return module


def main(argv: Sequence[str] | None = None) -> int:
    given = sys.argv[1:] if argv is None else argv
    try:
        args = build_parser().parse_args(given)
    except SystemExit as refusal:
        # To Nagios, the usual 2 would say that the pool is in a critical state.
        raise SystemExit(_CANNOT_TELL if refusal.code and "status" in given[:3] else refusal.code) from None
    style = getattr(args, "log_format", "logfmt" if args.command == "serve" else None)
    messages.configure(getattr(args, "log_level", "info"), style)
    try:
        status: int = _command(args.command).run(args)
        sys.stdout.flush()
        gc.freeze()  # Spares the interpreter a last collection at exit.
    except Failure as failure:
        log.error("%s", failure)
        return failure.status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains at exit.
        return 1
    except KeyboardInterrupt:
        return 130
    return status
