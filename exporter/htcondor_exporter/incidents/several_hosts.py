"""Joins the incidents of several hosts, each worked out alone, so that one cause is on top once. It removes nothing."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec import structs

from htcondor_exporter.blame.causes import NODE, NODE_LOST, is_own_ending
from htcondor_exporter.condor.lognames import MASTER, SCHEDD, STARTD, STARTER
from htcondor_exporter.condor.names import is_address
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import INFO, worst
from htcondor_exporter.incidents.incident import MAX_EVIDENCE, SITE, USER, Incident
from htcondor_exporter.incidents.links import id_of
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import listing
from htcondor_exporter.records.record import Run
from htcondor_exporter.records.windows import LEASE

_SLACK_SECONDS = 180
_ECHO_SECONDS = 30  # Between a starter's complaint and the end of the run, as the access point has it.
_MAX_TOLD, _MAX_NAMED = 2, 5
_COLLECTOR = "collector"
_OUTAGES = ("master_died", "master_silent", "daemon_frozen", "crash_loop", "daemon_down", "crash")


class Seen(NamedTuple):
    """What one host's logs say."""

    host: str
    aliases: Collection[str]  # Its other names and addresses.
    daemons: Collection[str]
    stopped: Collection[str]  # Those that are stopped on purpose where its logs end.
    incidents: Sequence[Incident]
    runs_of: Callable[[Incident], Sequence[Run]]  # The bad runs that one of them is made of.
    jobs_of: Callable[[str], Sequence[str]]


def joined(hosts: Sequence[Seen], faults: Faults) -> list[list[Incident]]:
    """For each host, copies of its incidents in the same order, with `host`, and with links to other hosts'."""
    uses = Counter(each.id for seen in hosts for each in seen.incidents)
    copies = [[_copy(each, seen.host, uses) for each in seen.incidents] for seen in hosts]
    pool = _Pool(hosts, copies, faults)
    for rule in (pool.outages, pool.blamed_nodes, pool.same_jobs, pool.echoes, pool.one_culprit, pool.one_collector):
        for cause, effect in rule():
            pool.link(cause, effect)
    pool.tell()
    return copies


def _copy(incident: Incident, host: str, uses: Counter[str]) -> Incident:
    """An id that two hosts have is given to neither, so that it cannot stand for the wrong host's jobs."""
    ids = {name: getattr(incident, name) for name in ("id", "caused_by", "previous")}
    ids = {name: id_of(f"{host} {old}", 0) if uses[old] > 1 else old for name, old in ids.items()}
    evidence = [Line(f"{host}/{line.file}", line.number, line.text) for line in incident.evidence]
    return structs.replace(incident, host=host, evidence=evidence, **ids)


def _until(incident: Incident) -> float:
    if not incident.lasting:
        return incident.last
    return max(incident.last, incident.ended) if incident.end_reason else math.inf


def _overlap(one: Incident, other: Incident, delay: int = 0) -> bool:
    """`one` may come up to `delay` seconds after the other."""
    return one.began - delay - _SLACK_SECONDS <= _until(other) and other.began - _SLACK_SECONDS <= _until(one)


def _chains(incidents: list[Incident]) -> Iterator[tuple[Incident, Incident]]:
    """Of those that overlap in time, the worst with each of the others."""
    groups: list[list[Incident]] = []
    until = -math.inf
    for each in sorted(incidents, key=lambda each: each.began):
        if each.began > until + _SLACK_SECONDS:
            groups.append([])
        groups[-1].append(each)
        until = max(until, _until(each))
    for group in groups:
        top = min(group, key=lambda each: each.rank[1:])
        yield from ((top, each) for each in group)


class _Pool:
    """Each rule gives pairs of a cause and an effect. An effect keeps the first cause that it gets."""

    def __init__(self, hosts: Sequence[Seen], copies: list[list[Incident]], faults: Faults) -> None:
        self._hosts, self._faults = {seen.host: seen for seen in hosts}, faults
        self._alone = {
            copy.id: own
            for seen, made in zip(hosts, copies, strict=True)
            for own, copy in zip(seen.incidents, made, strict=True)
        }
        self._all = {each.id: each for made in copies for each in made}
        self._tops = [each for each in self._all.values() if not each.caused_by and each.kind in faults]
        self._links: dict[str, list[Incident]] = defaultdict(list)  # By the id of the cause.
        self._echoed: set[str] = set()
        self._of_nodes: set[str] = set()
        self._named: dict[str, set[str]] = defaultdict(set)
        for seen in hosts:
            for name in {seen.host, *seen.aliases} - {"localhost", "127.0.0.1", "::1"}:
                self._named[name.lower()].add(seen.host)

    def host_called(self, name: str) -> str:
        """A folder may have only the first part of its host's name. "" unless just one host is called so."""
        found = self._named.get(name.lower())
        if not found and not is_address(name):
            found = self._named.get(name.lower().partition(".")[0])
        return next(iter(found)) if found and len(found) == 1 else ""

    def outages(self) -> Iterator[tuple[Incident, Incident]]:
        """A daemon is out on one host, and another cannot reach it."""
        causes = sorted((each for each in self._all.values() if each.kind in _OUTAGES), key=lambda each: each.rank[1:])
        for effect in self._tops:
            for cause in causes:
                began_in_it = cause.began - _SLACK_SECONDS <= effect.began <= _until(cause) + _SLACK_SECONDS
                ended_with_it = effect.last <= max(_until(cause), cause.ended or math.inf) + 2 * _SLACK_SECONDS
                if cause.host != effect.host and began_in_it and ended_with_it and self._needs(effect, cause):
                    yield cause, effect

    def _needs(self, effect: Incident, cause: Incident) -> bool:
        fault, alert = self._faults[effect.kind], self._faults["daemon_down"].alert
        needed = {each.daemon for each in (alert.silences_in_pool if alert else ()) if effect.kind in each.faults}
        needed |= {fault.peer} if cause.kind in fault.causes else set()
        needed &= set(self._hosts[cause.host].daemons) if cause.daemon in (MASTER, "") else {cause.daemon}
        if called := self.host_called(effect.about):
            return bool(needed) and called == cause.host
        if effect.about not in ("", "localhost") and not is_address(effect.about):
            return False  # It called a host whose logs were not given.
        return any(self._serving(daemon) == [cause.host] for daemon in needed)

    def _serving(self, daemon: str) -> list[str]:
        """Many an access point runs a collector of its own. The pool's is beside the negotiator."""
        hosts = [seen for seen in self._hosts.values() if daemon in seen.daemons]
        central = [seen for seen in hosts if daemon == _COLLECTOR and "negotiator" in seen.daemons]
        return [seen.host for seen in central or hosts]

    def one_culprit(self) -> Iterator[tuple[Incident, Incident]]:
        """Several hosts blame one node or server."""
        blaming = defaultdict(list)
        for each in self._tops:
            for culprit in each.culprits if each.fault == SITE and not each.caused_by else ():
                blaming[culprit.kind, culprit.name.lower()].append(each)
        for incidents in blaming.values():
            yield from _chains(incidents)

    def blamed_nodes(self) -> Iterator[tuple[Incident, Incident]]:
        """An access point blames a node whose own logs show a fault then. The access point knows the cost."""
        blames, servers = defaultdict(list), defaultdict(list)
        for each in self._all.values():
            if each.endpoint and each.of_runs:
                servers[each.endpoint].append(each)
            for node in (culprit.name for culprit in each.culprits if culprit.kind == NODE):
                blames[self.host_called(node)].append(each)
        for own in self._tops:
            fault = self._faults[own.kind]
            if own.caused_by or own.fault == USER or own.of_runs or fault.peer not in ("", "any"):
                continue
            if own.endpoint and any(_overlap(each, own) for each in servers[own.endpoint]):
                continue  # The node only reports the server's fault, whatever else is wrong with it.
            serious = own.severity != INFO or (fault.alert and fault.alert.on_node)
            for blame in blames.get(own.host, ()):
                related = serious or blame.kind in (own.kind, *fault.causes)
                if related and blame.host != own.host and _overlap(blame, own, LEASE * (blame.why in NODE_LOST)):
                    # A node that only saw the same jobs fail knows less than the access point that compared them.
                    if serious or blame.kind != "bad_node" or blame.kind not in fault.causes:
                        self._of_nodes.add(own.id)
                    yield blame, own

    def same_jobs(self) -> Iterator[tuple[Incident, Incident]]:
        """A node and an access point see the same kind of fault in the same jobs, such as slow transfers."""
        of_access_points = defaultdict(list)
        for each in self._all.values():
            if each.jobs and SCHEDD in self._hosts[each.host].daemons:
                of_access_points[each.kind].append(each)
        for own in self._tops:
            if own.jobs and not own.caused_by and SCHEDD not in self._hosts[own.host].daemons:
                for cause in (each for each in of_access_points[own.kind] if _overlap(each, own)):
                    if not set(own.jobs).isdisjoint(self._hosts[cause.host].jobs_of(self._alone[cause.id].id)):
                        yield cause, own

    def echoes(self) -> Iterator[tuple[Incident, Incident]]:
        """A node's starters complain of the very runs that an access point's incident is made of."""
        echoes = [each for each in self._tops if not each.caused_by and self._is_about_jobs(each)]
        ends: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))  # By node, then by incident.
        for each in self._all.values() if echoes else ():
            for run in self._hosts[each.host].runs_of(self._alone[each.id]) if each.of_runs else ():
                ends[self.host_called(run.execute_host)][each.id].append(run.ended)
        for echo in echoes:
            times = echo.times or [echo.last]
            gaps = {id: [_gap(at, ended) for at in times] for id, ended in ends[echo.host].items()}
            told = sum(min(each) < _ECHO_SECONDS for each in zip(*gaps.values(), strict=True))
            if told * 2 > len(times):
                self._echoed.add(echo.id)
                yield min((_unlikeness(self._all[id], echo, gaps[id]), self._all[id]) for id in gaps)[1], echo

    def _is_about_jobs(self, incident: Incident) -> bool:
        fault = self._faults[incident.kind]
        about_jobs = fault.area == "jobs" or not {"hold", "bad_node"}.isdisjoint(fault.causes)
        return about_jobs and not incident.of_runs and incident.daemon in (STARTER, STARTD, "")

    def one_collector(self) -> Iterator[tuple[Incident, Incident]]:
        """Several hosts cannot reach a collector that was stopped on purpose, or whose logs were not given."""
        callers: dict[str, dict[str, list[Incident]]] = defaultdict(lambda: defaultdict(list))
        for each in self._tops:
            if not each.caused_by and self._faults[each.kind].peer == _COLLECTOR:
                callers[each.kind][self.host_called(each.about) or each.about].append(each)
        for by_name in callers.values():
            if len(by_name.keys() - {""}) == 1:  # Then those that name none mean the same one.
                yield from _chains([each for incidents in by_name.values() for each in incidents])
            else:
                yield from (pair for incidents in by_name.values() for pair in _chains(incidents))

    def link(self, cause: Incident, effect: Incident) -> None:
        if not effect.caused_by and cause.host != effect.host and self._top(cause) is not effect:
            effect.caused_by = cause.id
            self._links[cause.id].append(effect)

    def _top(self, incident: Incident) -> Incident:
        while incident.caused_by in self._all:
            incident = self._all[incident.caused_by]
        return incident

    def tell(self) -> None:
        """The incident on top gets what the other hosts know, and they all end together."""
        foreign: dict[str, list[Incident]] = defaultdict(list)
        families = defaultdict(list)
        for cause, effects in self._links.items():
            foreign[self._top(self._all[cause]).id] += effects
        for each in self._all.values():
            families[self._top(each).id].append(each)
        for id, effects in foreign.items():
            top = self._all[id]
            effects.sort(key=lambda each: (each.id in self._echoed, each.rank[1:]))
            # A node cannot tell whose fault a failed job is, so its word on that changes nothing.
            own = [each for each in effects if each.id not in self._echoed]
            top.severity = worst(top.severity, *(each.severity for each in own))
            self._describe(top, effects, [each for each in own if each.id in self._of_nodes])
            if top.end_reason and any(
                not each.end_reason and _until(each) > top.ended + _SLACK_SECONDS for each in own
            ):
                top.ended, top.end_reason = 0, ""
                # Its own advice is for a fault that is over.
                going = (each for each in own if each.advice and not each.end_reason and each.advice not in top.advice)
                top.advice = " ".join([*[f"On {each.host}: {each.advice}" for each in going][:1], top.advice]).strip()
            elif top.end_reason:
                top.ended = max([top.ended, *(each.ended if each.lasting else each.last for each in own)])
                for each in families[id]:
                    if not each.end_reason:
                        each.ended, each.end_reason = max(top.ended, each.last), top.end_reason

    def _describe(self, top: Incident, effects: list[Incident], of_nodes: list[Incident]) -> None:
        told = list({each.kind: each for each in reversed(of_nodes)}.values())[::-1][:_MAX_TOLD]
        top.summary += "".join(f" On {each.host}: {each.title}. {each.summary}" for each in told)
        crashed = any(each.kind in ("crash", "crash_loop") and each.daemon == STARTD and each.advice for each in told)
        if crashed and top.why in NODE_LOST:
            top.advice = ""  # It says that the node went down or was cut off.
        if (
            is_own_ending(top.why) or top.why in NODE_LOST or not top.of_runs
        ):  # The access point can only guess at the cause.
            top.advice = " ".join(
                [*(f"On {each.host}: {each.advice}" for each in told if each.advice), top.advice]
            ).strip()
        top.covers = list(dict.fromkeys([*top.covers, *(each.kind for each in told)]))
        if others := sorted({each.host for each in effects} - {each.host for each in told} - {top.host}):
            more = [f"{len(others) - _MAX_NAMED:,} more"] * (len(others) > _MAX_NAMED)
            top.summary += f" The logs of {listing(others[:_MAX_NAMED] + more)} show it too."
        if top.kind in self._faults and self._faults[top.kind].peer == _COLLECTOR and not top.end_reason:
            central = self.host_called(top.about) or "".join(self._serving(_COLLECTOR)[:1])
            if central and _COLLECTOR in self._hosts[central].stopped:
                top.summary += f" The collector on {central} was stopped on purpose, and has not been started again."
        in_turn = zip_longest(*(each.evidence[:3] for each in effects))
        theirs = [line for lines in in_turn for line in lines if line][: MAX_EVIDENCE // 2]
        theirs.sort(key=lambda line: (line.file, line.number))
        top.evidence = [*top.evidence[: MAX_EVIDENCE - len(theirs)], *theirs]


def _unlikeness(cause: Incident, echo: Incident, gaps: list[int]) -> tuple[object, ...]:
    """A few seconds' gap means nothing. The same server decides before that, and after it the same cause and span."""
    apart = abs(cause.began - echo.began) + abs(cause.last - echo.last)
    elsewhere = bool(echo.endpoint) and cause.endpoint != echo.endpoint
    return elsewhere, sum(gaps) // len(gaps) // 3, cause.why != echo.why, apart, cause.id


def _gap(at: int, ordered: list[int]) -> int:
    """To the nearest of some times, up to a limit."""
    index = bisect_left(ordered, at)
    return min(_ECHO_SECONDS, *(abs(at - near) for near in ordered[max(0, index - 1) : index + 1]))
