"""Gives incidents their ids, and links each to its cause and to the last of its subject. Linking removes nothing."""

import base64
import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec import structs

from htcondor_exporter.condor.lognames import SCHEDD
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import SEVERITIES, worst
from htcondor_exporter.incidents.found import OWN_ID, Found
from htcondor_exporter.incidents.incident import QUIET, RECOVERED, Incident
from htcondor_exporter.incidents.verdict import alert_of

_BEFORE_SECONDS, _AFTER_SECONDS = 120, 180
# These only cause what is about the same daemon.
_OF_ONE_DAEMON = ("crash", "crash_loop", "daemon_down", "daemon_frozen", "fatal_error", "dag_failed", "peer_timeout")


def id_of(subject: str, began: int) -> str:
    digest = hashlib.sha256(f"{subject} {began}".encode(errors="replace")).digest()
    return base64.b32encode(digest).decode().lower()[:10]


def linked(found: Sequence[Found], faults: Faults, earlier: Mapping[str, str]) -> list[Incident]:
    """One for each that was found, in the same order. `earlier` has the last id of subjects that are not among them."""
    incidents = [structs.replace(each.incident) for each in found]
    latest = dict(earlier)
    for index in sorted(range(len(found)), key=lambda index: incidents[index].began):
        incident, anchor = incidents[index], found[index].anchor
        incident.id = id_of(incident.subject, incident.began if anchor is None else anchor)
        incident.previous, latest[incident.subject] = latest.get(incident.subject, ""), incident.id
        incident.alert = alert_of(incident, faults)
    cause_of: dict[int, int] = {}

    def root(index: int) -> int:
        while index in cause_of:
            index = cause_of[index]
        return index

    pairs = _explained(found), _of_one_host_fault(found), _cut_off(found), _by_kind(found, faults), _refusals(found)
    for cause, effect in chain(*pairs):
        if effect not in cause_of and root(cause) != effect:
            cause_of[effect] = cause
    families = defaultdict(list)
    for effect, cause in cause_of.items():
        incidents[effect].caused_by = incidents[cause].id
        families[root(effect)].append(incidents[effect])
    for top, effects in families.items():
        _end_together(incidents[top], effects)
    for each, incident in zip(found, incidents, strict=True):
        incident.advice = (each.afterwards if incident.end_reason else incident.advice).replace(OWN_ID, incident.id)
    return incidents


def _in_order(found: Sequence[Found]) -> list[int]:
    return sorted(range(len(found)), key=lambda index: (found[index].incident.began, found[index].incident.subject))


def _explained(found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    explainer = {id(seen): index for index in reversed(_in_order(found)) for seen in found[index].explains}
    for effect, each in enumerate(found):
        if each.made_of and all(id(seen) in explainer for seen in each.made_of):
            yield explainer[id(each.made_of[0])], effect


def _of_one_host_fault(found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    """The first sign of it goes on top, unless another incident explains that."""
    explained = {effect for _, effect in _explained(found)}
    tops: dict[str, tuple[int, float]] = {}
    for index in _in_order(found):
        if (fault := found[index].host_fault) and index not in explained:
            incident = found[index].incident
            top, until = tops.get(fault, (index, 0))
            if incident.began <= until:
                yield top, index
            else:
                top = index
            ended = max(incident.last, incident.ended) if incident.end_reason else float("inf")
            tops[fault] = top, max(until, ended + 5 * _AFTER_SECONDS)


def _cut_off(found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    """Runs whose shadows died with the schedd. That shows only when their jobs start again, which may be much later."""
    deaths = [
        index
        for index in reversed(_in_order(found))
        if (each := found[index].incident).kind == "master_died"
        or (each.kind in ("crash", "crash_loop") and each.daemon == SCHEDD)
    ]
    for effect, lost in enumerate(found):
        if lost.incident.of_runs and lost.incident.why == "vanished":
            began = min((run.started for seen in lost.made_of for run in seen.runs if run.started), default=math.inf)
            for cause in deaths:
                if began <= found[cause].incident.last and found[cause].incident.began <= lost.incident.began:
                    yield cause, effect


def _refusals(found: Sequence[Found]) -> Iterator[tuple[int, int]]:
    """A bad node's startd can drop a claim whose job ended at once, and then refuses the next job on it."""
    blamed = defaultdict(list)
    for index in _in_order(found):
        if found[index].incident.of_runs and found[index].incident.execute_host:
            blamed[found[index].incident.execute_host].append(index)
    for effect, each in enumerate(found):
        if (refused := each.incident).kind == "start_refused":
            nodes = {node for seen in each.made_of for node in seen.named("execute_host")}
            for cause in blamed.get(nodes.pop(), ()) if len(nodes) == 1 else ():
                if found[cause].incident.began <= refused.began and _accounts_for(found[cause], each):
                    yield cause, effect


def _by_kind(found: Sequence[Found], faults: Faults) -> Iterator[tuple[int, int]]:
    """As the faults' `causes` have it. The most serious cause comes first."""
    of_kind = defaultdict(list)
    for index in _in_order(found):
        of_kind[found[index].incident.kind].append(index)
    for effect in _in_order(found):
        kinds = faults[found[effect].incident.kind].causes
        causes = [each for kind in kinds for each in of_kind.get(kind, ()) if _accounts_for(found[each], found[effect])]
        for cause in sorted(causes, key=lambda index: SEVERITIES.index(found[index].incident.severity)):
            yield cause, effect


def _accounts_for(found: Found, other: Found) -> bool:
    cause, effect = found.incident, other.incident
    if effect.began < cause.began - _BEFORE_SECONDS:
        return False
    if not (cause.lasting and not cause.end_reason):
        until = max(cause.last, cause.ended if cause.lasting else 0) + _AFTER_SECONDS
        if effect.last > until or (effect.lasting and not effect.end_reason):
            return False
    if SEVERITIES.index(cause.severity) > SEVERITIES.index(effect.severity):
        return False
    if cause.kind in _OF_ONE_DAEMON and other.suspect not in ("", found.suspect):
        return False
    if cause.lasting or not cause.times:
        return True
    # Only the latest times are kept.
    times = (at for at in effect.times if cause.count <= len(cause.times) or at >= cause.times[0])
    return all(any(-_BEFORE_SECONDS <= at - then <= _AFTER_SECONDS for then in cause.times) for at in times)


def _end_together(cause: Incident, effects: list[Incident]) -> None:
    """A consequence ends with its cause. One that plainly goes on shows that the cause is not over."""
    cause.severity = worst(cause.severity, *(effect.severity for effect in effects))
    proofs = [each for each in effects if each.end_reason == RECOVERED and each.ended >= cause.last]
    if proofs and not cause.lasting and cause.end_reason in ("", QUIET):
        cause.ended, cause.end_reason = max(each.ended for each in proofs), RECOVERED
    until = max(cause.last, cause.ended) + _AFTER_SECONDS
    if any(not each.end_reason and (each.lasting or each.last > until) for each in effects):
        cause.ended, cause.end_reason = 0, ""
    elif cause.end_reason:
        cause.ended = max(cause.ended, *(each.ended if each.lasting else each.last for each in effects))
        for effect in effects:
            if not effect.end_reason or effect.ended > cause.ended:
                effect.ended, effect.end_reason = cause.ended, cause.end_reason
