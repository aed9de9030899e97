"""`targets`: the pool's hosts as a Prometheus file_sd list that remembers those that dropped out."""

import argparse
import logging
import re
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec

from htcondor_exporter.condor import host
from htcondor_exporter.errors import Failure, UsageError, reason
from htcondor_exporter.storage import atomic

log = logging.getLogger(__name__)

# Prometheus drops __meta_ labels after relabelling, so a host keeps its series when these change.
LAST_SEEN = "__meta_htcondor_last_seen"
IN_COLLECTOR = "__meta_htcondor_in_collector"
# glideinWMS puts IS_GLIDEIN and GLIDEIN_ToDie in its masters' ads, and `htcondor annex` IsAnnex. GLIDEIN_Site is no
# sign, since sites also set it on nodes of their own.
GLIDEIN = "IS_GLIDEIN =?= true || GLIDEIN_ToDie =!= undefined || IsAnnex =?= true"
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


class Group(msgspec.Struct):
    targets: list[str]
    labels: dict[str, str]


def run(args: argparse.Namespace) -> int:
    keep = re.fullmatch(r"(\d{1,9})([smhdw])|0", args.keep, re.ASCII)
    if not keep:
        raise UsageError(f"--keep {args.keep!r} must be a number and one of s, m, h, d, w, such as 7d")
    if not 0 < args.port < 65536:
        raise UsageError("--port must be from 1 to 65535")
    output = Path(args.output) if args.output else None
    known = _read(output) if output else {}
    pool = ["-pool", args.pool] if args.pool else []
    lasting = ["-constraint", f"!({GLIDEIN})"] if getattr(args, "no_glideins", False) else []
    answer = host.ask("condor_status", *pool, "-master", *lasting, "-af", "Machine")
    seconds = int(keep[1]) * _UNITS[keep[2]] if keep[1] else 0
    groups = merge(known, _hosts(answer), int(time.time()), seconds, args.port)
    data = msgspec.json.format(msgspec.json.encode(groups)) + b"\n"
    if output is None:
        sys.stdout.write(data.decode())
        return 0
    try:
        atomic.write(output, data, 0o644)
    except OSError as error:
        raise Failure(f"cannot write {output}: {reason(error)}") from None
    return 0


def merge(known: dict[str, int], present: Iterable[str], now: int, keep: int, port: int) -> list[Group]:
    current = set(present)
    seen = {name: at for name, at in known.items() if now - at < keep} | dict.fromkeys(current, now)
    return [
        Group([f"{name}:{port}"], {LAST_SEEN: str(at), IN_COLLECTOR: str(name in current).lower()})
        for name, at in sorted(seen.items())
    ]


def _hosts(answer: str) -> Iterable[str]:
    for name in filter(None, map(str.strip, answer.lower().splitlines())):
        if name != "undefined" and re.fullmatch(r"\w[\w.-]{0,252}", name, re.ASCII):
            yield name
        else:
            log.warning("left out %r, which is no host name", name[:80])


def _read(path: Path) -> dict[str, int]:
    try:
        groups = msgspec.json.decode(path.read_bytes().strip() or b"[]", type=list[Group])
        return {t.rpartition(":")[0]: int(group.labels[LAST_SEEN]) for group in groups for t in group.targets}
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Failure(f"cannot read {path}: {reason(error)}") from None
    except (ValueError, KeyError):
        raise Failure(f"{path} was not written by this command; move it away or name another file") from None
