"""The errors that daemons log, known and unknown. A known one takes all its words from its fault's file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import DAGMAN, MASTER, OTHER, SCHEDD, STARTD
from htcondor_exporter.detectors.fatal import log_of
from htcondor_exporter.detectors.situation import Situation, digest, first_from, near, peak, whole_of
from htcondor_exporter.faults import templates
from htcondor_exporter.faults.fault import INFO, Fault
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import UNKNOWN, Culprit, Measure
from htcondor_exporter.observations.episodes import together
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, plural, private, quoted, times
from htcondor_exporter.trackers.errors import GROUP

_ANY_PEER = "any"
_USUAL_PEERS = (SCHEDD, "collector")
_STOP_SECONDS, _START_SECONDS = 120, 15
_RESTART_SECONDS = 300  # A peer's host is back this soon, if it only restarts.
_RELOAD_SECONDS = 60
_STREAK_FROM = 3
_MAX_NAMES = 5
_COUNTED_AS = {"permission_denied": "authentication", "spooling": "spooling_failed"}  # They share that one's alert.
_STRERROR = re.compile(
    r"No space left on device|Read-only file system|Permission denied|Too many open files|Cannot allocate memory"
    r"|Connection (?:refused|timed out|reset by peer)|No route to host|Resource temporarily unavailable"
)
_URL_HOST = re.compile(r"://(?:[^/@]*@)?([\w.-]{1,100})")


def _who(daemon: str) -> str:
    return {OTHER: "daemon", DAGMAN: "DAGMan"}.get(daemon, daemon)


def known_errors(situation: Situation) -> Iterator[Found]:
    """One incident for each kind and variant, whichever daemons logged it at the time."""
    alike = defaultdict(list)
    for error in situation.seen(ERROR):
        fault = situation.faults.get(error.subject[0])
        if fault and not (fault.usual_at_stops and _planned(situation, fault, error)):
            alike[fault.kind, error.subject[2:]].append(error)
    for (kind, _), errors in alike.items():
        for group in situation.together(errors):
            if sum(map(peak, group)) >= situation.faults[kind].per_hour.info:
                yield _known(situation, situation.faults[kind], group)


def _known(situation: Situation, fault: Fault, group: list[Observation]) -> Found:
    error = whole_of(group)
    variant = "" if fault.by else "".join(error.subject[2:])
    daemons = list(dict.fromkeys(each.subject[1] for each in sorted(group, key=lambda each: -each.count)))
    case = fault.variants.get(variant)
    # The values of `by` become labels, so anybody may see them. Other groups are log text.
    public = {"daemon": _who(daemons[0]), "variant": variant, **dict(zip(fault.by, error.subject[2:], strict=False))}
    groups = {name.removeprefix(GROUP): text for name, text in error.facts.items() if name.startswith(GROUP)}
    words = (case or fault).title or fault.summary.rstrip(".")
    title = _private_if_different(templates.prose(words, **public | groups), templates.prose(words, **public))
    names = {"job": error.commonest(JOB), **public}
    advice = (situation.advice((case or fault).advice, **each) for each in (names | groups, names))
    found = situation.found(
        fault.kind,
        ":".join((fault.kind, *map(digest, error.subject[2:]))),
        group,
        title,
        _summary(fault, error, daemons),
        case.severity if case else None,
        advice=_private_if_different(*advice),
        daemon=daemons[0] if len(daemons) == 1 else "",
        measures=list(_measures(situation, fault, group)),
    )
    incident = found.incident
    peer = variant if fault.kind == "peer_timeout" else fault.peer or daemons[0]
    found.suspect = "" if peer == _ANY_PEER else peer
    if fault.kind == "disk_full":
        found.host_fault = incident.why = fault.kind
    if fault.noun in ("collector", "host") and len(error.named()) == 1:
        incident.about = error.commonest()
    if fault.usual_at_restarts and incident.end_reason and error.last - error.first < _RESTART_SECONDS:
        incident.severity, incident.likely = INFO, "It passed within minutes, as it does when the peer restarts."
    hosts = {match[1] for name in error.named() if (match := _URL_HOST.search(name))}
    if fault.noun == "URL" and variant and len(hosts) == 1:
        incident.endpoint = hosts.pop()
        incident.culprits = [Culprit("endpoint", incident.endpoint, error.count)]
    return found


def _private_if_different(full: str, public: str) -> str:
    return full if full == public else private(full, public)


def _summary(fault: Fault, error: Observation, daemons: list[str]) -> str:
    by = listing([name if name == "DAGMan" else f"the {name}" for name in map(_who, daemons)])
    said = [text for key in ("detail", "reason") if (text := error.facts.get(key))]
    if not said and error.lines and (errno := _STRERROR.search(error.lines[-1].text)):
        said = [errno[0]]
    particulars = ""
    if names := error.top(most=_MAX_NAMES + 1):
        shown = listing([*names[:_MAX_NAMES], "others"] if len(names) > _MAX_NAMES else names).replace("`", "'")
        particulars = f", for the {fault.noun}{'s' * (len(names) > 1)} {shown}"
    particulars += f": {', then '.join(map(quoted, said))}" if said else ""
    if fault.area == "site":
        return f"{fault.summary} It was logged {times(error.count)}. {fault.impact}".strip()
    return f"{by[0].upper()}{by[1:]} logged this {times(error.count)}{private(particulars)}. {fault.impact}"


def _measures(situation: Situation, fault: Fault, group: list[Observation]) -> Iterator[Measure]:
    """One for each daemon, if the alert is by daemon."""
    kind = _COUNTED_AS.get(fault.kind, fault.kind)
    by_daemon = "daemon" in situation.faults[kind].labels and "daemon" not in fault.by
    for daemon in dict.fromkeys(each.subject[1] if by_daemon else "" for each in group):
        error = whole_of([each for each in group if daemon in ("", each.subject[1])])
        lasted = error.last - error.first if error.count >= _STREAK_FROM else 0
        labels = {"daemon": daemon, "kind": kind} | dict(zip(fault.by, error.subject[2:], strict=False))
        yield Measure(kind, lasted if fault.seconds else peak(error), labels)


def _planned(situation: Situation, fault: Fault, error: Observation) -> bool:
    """Whether it only came as HTCondor or the daemon was being stopped, or while its peer was stopped on purpose."""
    kind, daemon, variant = (*error.subject, "")[:3]
    # A startd that is called is seldom this host's own.
    peer = variant if kind == "peer_timeout" and variant != STARTD else fault.peer
    stops = (*situation.times("stop", MASTER), *situation.times("stop", daemon))
    spans: list[tuple[float, float]] = [(at, at + _STOP_SECONDS) for at in stops]
    for name in _USUAL_PEERS if kind == "connection" else [peer] if peer else ():
        starts = situation.times("start", name)
        # A schedd's start does not explain a DAGMan's death.
        spans += [(at, at + _START_SECONDS) for at in starts if kind != "dagman_died"]
        spans += [(at, first_from(starts, at)) for at in situation.times("stop", name)]
    return all(any(start - 5 <= at <= end for start, end in spans) for at in error.times)


def bad_settings(situation: Situation) -> Iterator[Found]:
    """A setting stays wrong until the daemon reads its configuration with no complaint, however long that takes."""
    fault, by_setting = situation.faults["bad_config"], defaultdict(list)
    for error in situation.seen("setting"):
        by_setting[error.subject[1]].append(error)
    for setting, errors in by_setting.items():
        for group in together(errors, lambda error: situation.over_at(error) + _RELOAD_SECONDS):
            error, name = whole_of(group), setting if setting != OTHER else ""
            daemons = list(dict.fromkeys(each.subject[0] for each in group))
            still = [each.subject[0] for each in group if not each.recovered]
            found = situation.found(
                fault.kind,
                f"{fault.kind}:{setting}",
                group,
                templates.prose(fault.title, daemon=_who(daemons[0])) + (f": {name}" if name else ""),
                _summary(fault, error, daemons),
                advice=situation.advice(fault.advice, setting=name, daemon=daemons[0]),
                daemon=daemons[0] if len(daemons) == 1 else "",
                lasting=True,
                measures=[situation.measure(fault.kind, 1, daemon=each, setting=setting) for each in still or daemons],
            )
            found.suspect = daemons[0]
            if found.incident.end_reason and error.facts.get("stopped"):
                found.incident.end_reason = UNKNOWN
                found.afterwards = found.incident.advice
            yield found


def unknown_errors(situation: Situation) -> Iterator[Found]:
    """Those that repeat. The others are `leftovers`."""
    fault = situation.faults["unknown_error"]
    for error in _unplanned_unknowns(situation):
        if peak(error) >= fault.per_hour.info:
            daemon, shape = error.subject
            example = private(f", such as {quoted(error.facts.get('message', shape))}")
            yield situation.found(
                fault.kind,
                f"{fault.kind}:{daemon}:{digest(shape)}",
                [error],
                f"{'' if daemon == DAGMAN else 'The '}{_who(daemon)} keeps logging an error that is not known",
                f"{plural(error.count, 'line')} of one shape matched no known message{example}.",
                # Healthy pools log much that only sounds bad, so milder words do not make a warning.
                None if "marked" in error.facts else INFO,
                advice=fault.advice.replace("its log", log_of(daemon)),
                daemon=daemon,
            )


def _unplanned_unknowns(situation: Situation) -> Iterator[Observation]:
    for error in situation.seen("unknown"):
        stops = (*situation.times("stop", MASTER), *situation.times("stop", error.subject[0]))
        if error.count != len(near(error.times, stops, 2, 2)):
            yield error


def leftovers(situation: Situation) -> Iterator[Observation]:
    """The errors that are not understood, and too few for an incident."""
    floor = situation.faults["unknown_error"].per_hour.info
    return (error for error in _unplanned_unknowns(situation) if peak(error) < floor)
