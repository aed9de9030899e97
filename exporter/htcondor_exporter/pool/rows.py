"""Joins the incidents that several hosts report into one row for each cause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from htcondor_exporter.alerting import cause_words
from htcondor_exporter.condor.names import is_address
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import INFO, SEVERITIES, Severity, worst
from htcondor_exporter.incidents.incident import USER

_NO_MATCHES = "no_matchmaking"
_NOT_A_NODES_DAEMONS = ("collector", "negotiator", "schedd", "shadow")  # In a small pool, one host may have all.


class Sighting(NamedTuple):
    """One host's open incident."""

    pool: str
    instance: str
    kind: str
    severity: Severity
    fault: str  # Whose it is to fix.
    began: int
    jobs: int = 0
    lost_core_seconds: int = 0
    daemon: str = ""
    execute_host: str = ""
    endpoint: str = ""
    user: str = ""
    why: str = ""
    url: str = ""  # Its page on that host.

    @property
    def subject(self) -> str:
        return self.execute_host or self.endpoint or self.user or self.daemon


class Row(NamedTuple):
    severity: Severity
    title: str
    began: int
    jobs: int
    lost_core_seconds: int
    sightings: list[Sighting]  # The first has the best evidence, and gives the row its kind, subject and link.
    cause: str = ""  # In plain words that can follow "Cause:".

    @property
    def first(self) -> Sighting:
        return self.sightings[0]


def joined(sightings: Iterable[Sighting], faults: Faults) -> list[Row]:
    """The site's faults before users' mistakes, then the most serious and costly."""
    ordered = sorted(sightings, key=_best_first)
    blamed = {(each.pool, each.execute_host.lower()) for each in ordered if each.execute_host and each.fault != USER}
    nodes = _by_known_names(blamed)
    explained = _explanations(ordered, faults)
    # An access point knows whom to blame for a run, and the node's starter only that a transfer failed.
    told = {(each.pool, each.why): each for each in reversed(ordered) if each.why and not each.daemon}
    cut_off = {(each.pool, each.instance) for each in ordered if _is_about_the_collector(each, faults)}
    groups: dict[tuple[str, ...], list[Sighting]] = defaultdict(list)
    followers: list[tuple[tuple[str, ...], Sighting]] = []
    for each in ordered:
        cause = explained.get((each.pool, each.kind), each)
        full = told.get((each.pool, each.why)) if _is_echo(each, faults) else None
        if full and (each.severity == INFO or full.fault != USER) and not full.execute_host:
            cause = full
        node = nodes.get((cause.pool, host_of(cause.instance))) if not cause.execute_host else None
        if node and _is_about_its_own_host(cause, faults):
            followers.append(((cause.pool, "node", node), each))
        elif cause is each:
            groups[_key(each, faults, cut_off)].append(each)
        else:
            followers.append((_key(cause, faults, cut_off), each))
    for key, each in followers:
        groups[key].append(each)
    return sorted((_row(group, faults) for group in groups.values()), key=_rank)


def _best_first(each: Sighting) -> tuple[int, bool, int, Sighting]:
    """A host that only cannot reach another knows less than that one."""
    return SEVERITIES.index(each.severity), each.why == "unreachable", -each.jobs, each


def host_of(instance: str) -> str:
    name, colon, port = instance.rpartition(":")
    return (name if colon and port.isdigit() else instance).strip("[]").lower()


def _is_echo(each: Sighting, faults: Faults) -> bool:
    """Whether it is a node's account of runs, which their access point also tells of."""
    return each.daemon == "starter" and each.kind in faults and faults[each.kind].area == "jobs"


def _is_about_its_own_host(each: Sighting, faults: Faults) -> bool:
    """Users' jobs and servers are seen from an access point, which may also be an execute node."""
    fault = faults.get(each.kind)
    if not fault or each.endpoint or fault.peer not in ("", "any") or each.daemon in _NOT_A_NODES_DAEMONS:
        return False
    return fault.area != "jobs" or (_is_echo(each, faults) and each.severity != INFO)


def _by_known_names(nodes: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Prometheus may know a node by the first part of its name. That is enough where only one node has it."""
    short = defaultdict(list)
    for pool, name in nodes:
        if not is_address(name):
            short[pool, name.partition(".")[0]].append(name)
    return {key: names[0] for key, names in short.items() if len(names) == 1} | {key: key[1] for key in nodes}


def _explanations(worst_first: list[Sighting], faults: Faults) -> dict[tuple[str, str], Sighting]:
    """By pool and kind, the incident of a daemon that the whole pool needs, which explains those of that kind."""
    found: dict[tuple[str, str], Sighting] = {}
    for each in worst_first:
        alert = faults[each.kind].alert if each.kind in faults else None
        for silence in alert.silences_in_pool if alert else ():
            if silence.daemon == each.daemon:
                callers = [*(kind for kind, fault in faults.items() if fault.peer == each.daemon), "peer_timeout"]
                # Every host calls the collector. With several schedds, it is not known which one a host called.
                for kind in (*silence.faults, *(callers if each.daemon == "collector" else ())):
                    found.setdefault((each.pool, kind), each)
    return found


def _is_about_the_collector(each: Sighting, faults: Faults) -> bool:
    if each.kind == _NO_MATCHES:
        return each.daemon == "collector"
    return each.kind in faults and faults[each.kind].peer == "collector"


def _key(each: Sighting, faults: Faults, cut_off: set[tuple[str, str]]) -> tuple[str, ...]:
    if each.execute_host and each.fault != USER:
        return each.pool, "node", each.execute_host.lower()
    if each.endpoint and each.fault != USER:
        return each.pool, "endpoint", each.endpoint.lower()
    if each.user:
        return each.pool, "user", each.user, each.kind, each.why
    # A pool has one collector and one negotiator, however each host came to miss them.
    if _is_about_the_collector(each, faults) or (each.kind == _NO_MATCHES and (each.pool, each.instance) in cut_off):
        return each.pool, "peer", "collector"
    if each.kind == _NO_MATCHES:
        return each.pool, "peer", "negotiator"
    peer = faults[each.kind].peer if each.kind in faults else ""
    return each.pool, each.fault, each.kind, each.why, "" if peer else each.daemon


def _row(group: list[Sighting], faults: Faults) -> Row:
    first = group[0]
    title = faults[first.kind].summary if first.kind in faults else f"{first.kind}."
    # A node and its access points count the same jobs, so only those who see it alike are added up.
    alike = [each for each in group if each.kind == first.kind]
    if first.daemon and all(each.daemon == first.daemon for each in alike):
        title = re.sub(r"^An? (HTCondor )?daemon\b", lambda _: f"The {first.daemon}", title)
    jobs, severities = sum(each.jobs for each in alike), [each.severity for each in group]
    if len(alike) > 1 and (fault := faults.get(first.kind)) and fault.alert and fault.alert.pooled:
        severities.append(fault.severity_of(jobs))  # As its alert does, it adds up what each host finds too little.
    return Row(
        worst(*severities),
        title,
        min(each.began for each in alike),
        jobs,
        sum(each.lost_core_seconds for each in alike),
        group,
        _cause(first, faults),
    )


def _cause(each: Sighting, faults: Faults) -> str:
    if each.why in ("", each.kind):
        return ""
    of_runs = each.kind in faults and faults[each.kind].area == "jobs"
    blamed = next((side for side in ("execute_host", "endpoint", "user") if getattr(each, side)), "run")
    return cause_words.of_token(each.why, blamed if of_runs else "daemon", faults)


def _rank(row: Row) -> tuple[float, ...]:
    harm = row.jobs + row.lost_core_seconds / 3600
    return row.first.fault == USER, SEVERITIES.index(row.severity), -harm, -len(row.sightings), -row.began
