"""The names that make the commands in a piece of advice ready to paste."""

import re
import shlex
from collections.abc import Sequence

from htcondor_exporter.condor.names import is_address
from htcondor_exporter.detectors.bad_runs import BadRuns
from htcondor_exporter.faults.templates import Command
from htcondor_exporter.incidents.found import OWN_ID
from htcondor_exporter.observations.observation import JOB

NO_JOB = "0.0"  # It stands for the id that a pasted hold reason lacks.
_MAX_IDS, _MAX_CLUSTERS, _MAX_NODES = 8, 20, 50
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_PLAIN_PATH = re.compile(r"(?!.*\. )[^`\x00-\x1f]+")  # Anything else would end the command, or its sentence.


def names_for_advice(bad: BadRuns, source: str, all_nodes: bool) -> dict[str, str]:
    """Where it hit several, the one that it hit most. With `all_nodes`, for a tool that takes many -name options."""
    seen = bad.seen
    nodes = [name for name in seen.top("execute_host", _MAX_NODES) if _PLAIN_NAME.fullmatch(name)]
    nodes = [name for name in nodes if not is_address(name)]
    jobs = f"htcondor-exporter jobs {shlex.quote(source)} --incident {OWN_ID}" if _PLAIN_PATH.fullmatch(source) else ""
    ids = seen.named(JOB)
    known = len(ids) - (NO_JOB in ids)
    if jobs and known > 1:
        released = Command(f"condor_release $({jobs} --state held --format ids)")
    elif ids and not known:  # Nor are a pasted reason's codes sure, so the reader must supply the id.
        released = Command("condor_release JOB_ID")
    else:
        released = release([job for job in ids if job != NO_JOB], bad.codes)
    return {
        "job": seen.commonest(JOB) if known else "",
        "cluster": seen.commonest("cluster") if known else "",
        "execute_host": Command(" -name ".join(nodes if all_nodes else nodes[:1])),
        "endpoint": seen.commonest("endpoint") or Command("the server"),
        "user": seen.commonest("owner"),
        "jobs": Command(jobs),
        "release": released,
    }


def release(jobs: Sequence[str], codes: Sequence[tuple[int, int | None]]) -> Command:
    """By ids if they are few. Otherwise by code and subcode, within the jobs' clusters if those are few."""
    clusters = sorted({int(job.partition(".")[0]) for job in jobs})
    if 0 < len(jobs) <= _MAX_IDS:
        return Command(f"condor_release {' '.join(jobs)}")
    if not codes:
        return Command(f"condor_release {' '.join(map(str, clusters))}" if 0 < len(clusters) <= _MAX_CLUSTERS else "")
    held = [
        f"HoldReasonCode == {code}" + ("" if sub is None else f" && HoldReasonSubCode == {sub}") for code, sub in codes
    ]
    constraint = held[0] if len(held) == 1 else f"({' || '.join(held)})"
    if 0 < len(clusters) <= _MAX_CLUSTERS:
        constraint += f" && member(ClusterId, {{{', '.join(map(str, clusters))}}})"
    return Command(f"condor_release -constraint '{constraint}'")
