"""Nodes that are matched and never run the job."""

import re
from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import SCHEDD, STARTD
from htcondor_exporter.detectors.situation import Situation, explain, overlap, peak, whole_of
from htcondor_exporter.faults.fault import INFO
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import Culprit
from htcondor_exporter.observations import activity
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import CONDITION, ERROR
from htcondor_exporter.phrases import listing, plural, private, quoted
from htcondor_exporter.trackers.claims import CAUSE, CLAIM, REQUEST, WORKED
from htcondor_exporter.trackers.matchmaking import NOTHING_STARTS

_IN_A_ROW = 3  # Healthy nodes lose a claim now and then, to a race or as they leave.
_MAX_NAMED = 5
_LATELY_SECONDS = 600
_METHOD = re.compile(r"Failed to authenticate using (\w{1,20})")


def failing(situation: Situation) -> Iterator[Found]:
    fault = situation.faults["claim_failed"]
    failures = [each for each in situation.seen(CLAIM) if each.count > _IN_A_ROW * each.sums.get(WORKED, 0)]
    for here in (each for each in failures if not each.subject[0] and each.count >= _IN_A_ROW):
        yield _found(situation, [here])
    nodes = [each for each in failures if each.subject[0]]
    # Glideins that each fail one claim and leave matter only if little else starts.
    often = [each for each in nodes if each.count >= _IN_A_ROW or peak(each) * 100 > _runs(each)]
    for group in situation.together(often):
        count = sum(map(peak, group))
        if any(each.count >= _IN_A_ROW for each in group) or count >= max(2 * fault.threshold, *map(_runs, group)):
            yield from (_found(situation, own, why) for why, own in _by_cause(group).items())


def _by_cause(group: list[Observation]) -> dict[str, list[Observation]]:
    """Nodes that keep failing in another way than the first are another incident. The first's key is empty."""
    lasting = [each for each in group if each.count >= _IN_A_ROW]
    first = min(lasting or group, key=lambda each: (each.first, each.subject)).commonest(CAUSE)
    others = {each.commonest(CAUSE) for each in lasting} - {first}
    parts = defaultdict(list)
    for each in group:
        parts[why if (why := each.commonest(CAUSE)) in others else ""].append(each)
    return parts


def _runs(episode: Observation) -> float:
    return episode.activity.get(activity.RUNS, 0)


def _found(situation: Situation, group: list[Observation], apart: str = "") -> Found:
    fault, whole = situation.faults["claim_failed"], whole_of(group)
    why, counts = whole.commonest(CAUSE), dict[str, int]()
    for each in group:
        counts[each.subject[0]] = counts.get(each.subject[0], 0) + each.count
    nodes = sorted(filter(None, counts), key=lambda node: (-counts[node], node))
    case, ending, detail = fault.variants[why], situation.ending(*group), whole.facts.get(why, "")
    who = "This node" if not nodes else nodes[0] if len(nodes) == 1 else f"{len(nodes):,} nodes"
    shown = listing([*nodes[:_MAX_NAMED], "others"] if len(nodes) > _MAX_NAMED else nodes)
    daemon = SCHEDD if nodes else STARTD
    # On a large site a few failures on each of many nodes add up, and matter only as a share of all runs.
    runs = 0 if max(map(peak, group)) >= fault.threshold else max(map(_runs, group))
    measure = situation.measure(fault.kind, peak(whole), runs, daemon=daemon)
    some = "few" if WORKED in whole.sums else "none"
    said = private(f" The {'clause that is not true' if why == 'start' else 'error'} is {quoted(detail)}.")
    found = situation.found(
        fault.kind,
        ":".join(filter(None, (fault.kind, daemon, apart))),
        group,
        f"{who} {'was' if len(nodes) < 2 else 'were'} matched and ran no job: {case.title}",
        f"{plural(whole.count, 'claim')} {f'of {shown} ' if nodes else ''}failed, and {some} led to a run."
        f"{said if detail else ''} {fault.impact}",
        None if measure.share >= fault.share else INFO,
        ending,
        advice=situation.advice(case.advice, **({"execute_host": nodes[0]} if nodes else {})),
        likely=_lacking(detail) if why == "authentication" else "",
        daemon=daemon,
        why=why,
        execute_host=nodes[0] if len(nodes) == 1 else "",
        about=nodes[0] if len(nodes) == 1 else "",
        culprits=[Culprit("execute_host", node, counts[node]) for node in nodes],
        measures=[measure],
    )
    found.suspect = ""
    errors = [each for kind in ("authentication", "connection") for each in situation.seen(ERROR, kind, SCHEDD)]
    if why == "denied":
        errors += situation.seen(ERROR, "permission_denied", SCHEDD, "refused")
        here = situation.seen(ERROR, "permission_denied", STARTD)
        errors += (each for each in here if all(REQUEST in line.text for line in each.lines))
    explain(found, (each for each in errors if overlap(each, whole) and each.count <= 3 * whole.count), 1)
    for wait in situation.seen(CONDITION, NOTHING_STARTS) if nodes and whole.count >= fault.threshold else ():
        if wait.first <= whole.last >= (wait.recovered or situation.now) - _LATELY_SECONDS:
            found.explains.append(wait)
    return found


def _lacking(error: str) -> str:
    """Which side lacks what, as far as the schedd's error says."""
    if methods := list(dict.fromkeys(_METHOD.findall(error))):
        return private(
            f"Both sides offer {listing(methods)}, and it failed: the schedd has no credential that the node accepts.",
            "The schedd has no credential that the node accepts.",
        )
    if "AUTHENTICATE:1003" in error or "AUTHENTICATE:1002" in error:
        return "The node accepts none of the authentication methods that the schedd offers and has credentials for."
    return ""
