"""The errors that daemons log, known and unknown. A known one takes all its words from its fault's file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import MASTER, OTHER, SCHEDD, STARTD
from htcondor_exporter.detectors.background import became_usual, highest, is_stray, is_usual
from htcondor_exporter.detectors.fatal import log_of, name_of
from htcondor_exporter.detectors.situation import Situation, digest, explain, first_from, near, overlap, peak, whole_of
from htcondor_exporter.faults import templates
from htcondor_exporter.faults.fault import INFO, Fault
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, UNKNOWN, USER, Culprit, Measure
from htcondor_exporter.observations.episodes import together
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, plural, private, quoted, times
from htcondor_exporter.trackers.errors import AT_USUAL_RATE, GROUP, SIGNALLED, UNKNOWN_ERROR, USERS
from htcondor_exporter.trackers.usual import Standing

_ANY_PEER = "any"
_USUAL_PEERS = (SCHEDD, "collector")
_STOP_SECONDS, _START_SECONDS = 120, 15
_RESTART_SECONDS = 300  # A peer's host is back this soon, if it only restarts.
_RELOAD_SECONDS = 60
_STREAK_FROM = 3
_MAX_NAMES = 5
_AD_SECONDS = 900  # The collector keeps an ad so long without an update.
_JOIN_SECONDS = 120
_SEVERAL = 3
_STORM_LINES, _STORM_PAUSE = 20, 30  # So many lines, this many seconds apart on average.
_SPIN_LINES = 1000  # In an hour.
_COUNTED_AS = {"permission_denied": "authentication", "spooling": "spooling_failed"}  # They share that one's alert.
_HUNG_UP = "AUTHENTICATE:1002:Failure performing handshake"
_STRERROR = re.compile(
    r"No space left on device|Read-only file system|Permission denied|Too many open files|Cannot allocate memory"
    r"|Connection (?:refused|timed out|reset by peer)|No route to host|Resource temporarily unavailable"
)
_URL_HOST = re.compile(r"://(?:[^/@]*@)?([\w.-]{1,100})")


def known_errors(situation: Situation) -> Iterator[Found]:
    """One incident for each kind and variant, whichever daemons logged it at the time."""
    alike = defaultdict(list)
    for error in (*situation.seen(ERROR), *situation.seen(AT_USUAL_RATE[ERROR])):
        fault = situation.faults.get(error.subject[0])
        if (
            fault
            and not is_stray(situation, error)
            and not (fault.usual_at_stops and _planned(situation, fault, error))
        ):
            alike["flock_collector" if _only_flocking(situation, error) else fault.kind, error.subject[2:]].append(
                error
            )
    for (kind, _), errors in alike.items():
        for group in situation.together(errors):
            if highest(group) >= situation.faults[kind].per_hour.info:
                yield _known(situation, situation.faults[kind], group)


def _only_flocking(situation: Situation, error: Observation) -> bool:
    """The schedd logs the same words for its own collector as for those that it flocks to."""
    if error.subject[:2] != ("collector_unreachable", SCHEDD):
        return False
    others = [each for each in situation.seen(ERROR, error.subject[0]) if each is not error and overlap(each, error)]
    if any(each.subject[1] != SCHEDD and not each.named().keys().isdisjoint(error.top(most=1)) for each in others):
        return False
    # A schedd stays in the pool for a while after its last update, so an early negotiation is only a good sign.
    lasted, served = error.last - error.first, int(error.facts.get("negotiated", 0)) - error.first
    if served > _AD_SECONDS or (served > 0 and lasted <= _AD_SECONDS):
        return True
    # The master would have failed too by now. It has no part in flocking.
    master = situation.state.daemons.daemons.get(MASTER)
    refused = (each for kind in ("authentication", "permission_denied") for each in situation.seen(ERROR, kind, SCHEDD))
    quiet = master and not any(overlap(each, error) for each in refused) and (not others or len(error.named()) == 1)
    return bool(quiet) and lasted >= situation.faults["collector_unreachable"].threshold


def _known(situation: Situation, fault: Fault, group: list[Observation]) -> Found:
    error = whole_of(group)
    variant = "" if fault.by else "".join(error.subject[2:])
    daemons = list(dict.fromkeys(each.subject[1] for each in sorted(group, key=lambda each: -each.count)))
    case = fault.variants.get(variant)
    # The values of `by` become labels, so anybody may see them. Other groups are log text.
    public = {"daemon": name_of(daemons[0]), "variant": variant, **dict(zip(fault.by, error.subject[2:], strict=False))}
    groups = {name.removeprefix(GROUP): text for name, text in error.facts.items() if name.startswith(GROUP)}
    if len(error.named()) == 1:
        groups.setdefault("about", error.commonest())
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
        (case and case.severity) or fault.severity_of(highest(group)),
        advice=_private_if_different(*advice),
        daemon=daemons[0] if len(daemons) == 1 else "",
        measures=[] if case and case.severity == INFO else list(_measures(situation, fault, group)),
    )
    incident = found.incident
    _end_if_usual(found, group)
    explain(found, _companions(situation, error, daemons), 1)
    if incident.end_reason:
        incident.title = incident.title.replace(" cannot ", " could not ", 1)
    peer = variant if fault.kind == "peer_timeout" else fault.peer or daemons[0]
    found.suspect = "" if peer == _ANY_PEER else peer
    if fault.kind == "disk_full":
        found.host_fault = incident.why = fault.kind
    if fault.noun in ("collector", "host") and len(error.named()) == 1:
        incident.about = error.commonest()
    if fault.usual_at_restarts and incident.end_reason and error.last - error.first < _RESTART_SECONDS:
        incident.severity, incident.likely = INFO, "It passed within minutes, as it does when the peer restarts."
    hung_up = variant == "refused" and _HUNG_UP in (error.facts.get("detail"), error.facts.get("reason"))
    if hung_up and error.count < _SEVERAL:
        incident.severity, incident.likely = INFO, "The peer hung up before any credential was tried, as at a restart."
    if fault.kind == "scheduler_job_start":
        incident.fault = USER
    if fault.kind == "slot_broken" and incident.end_reason == RECOVERED:
        incident.severity = INFO  # The startd restored it by itself.
    hosts = {match[1] for name in error.named() if (match := _URL_HOST.search(name))}
    if fault.noun == "URL" and variant and len(hosts) == 1:
        incident.endpoint = hosts.pop()
        incident.culprits = [Culprit("endpoint", incident.endpoint, error.count)]
    return found


def _companions(situation: Situation, error: Observation, daemons: list[str]) -> Iterator[Observation]:
    """The unknown lines that began with a known error and came only with it. They are more words for the same."""
    for other in (other for daemon in daemons for other in situation.seen(UNKNOWN_ERROR, daemon)):
        at_once = abs(other.first - error.first) <= 1 and other.last <= error.last + 1
        recent = [at for at in other.times if at >= error.times[0] - 1]
        if at_once and other.count <= _SEVERAL * error.count and len(near(recent, error.times, 1, 1)) == len(recent):
            yield other


def _private_if_different(full: str, public: str) -> str:
    return full if full == public else private(full, public)


def _summary(fault: Fault, error: Observation, daemons: list[str]) -> str:
    by = listing([name if name == "DAGMan" else f"the {name}" for name in map(name_of, daemons)])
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
        error = whole_of(own := [each for each in group if daemon in ("", each.subject[1])])
        lasted = error.last - error.first if error.count >= _STREAK_FROM else 0
        labels = {"daemon": daemon, "kind": kind} | dict(zip(fault.by, error.subject[2:], strict=False))
        # A host that was in the pool stays in it for a while. One that never got in has no such grace.
        never_joined = kind == "collector_unreachable" and lasted >= _JOIN_SECONDS and _from_its_start(situation, own)
        yield Measure(kind, lasted if fault.seconds else highest(own), labels, waits=never_joined)


def _from_its_start(situation: Situation, errors: list[Observation]) -> bool:
    first = min(error.first for error in errors)
    return any(near([first], situation.times("start", error.subject[1]), 0, 2 * _START_SECONDS) for error in errors)


def _planned(situation: Situation, fault: Fault, error: Observation) -> bool:
    """Whether it only came as HTCondor or the daemon was being stopped, or while its peer was stopped on purpose."""
    kind, daemon, variant = (*error.subject, "")[:3]
    # A startd that is called is seldom this host's own.
    peer = variant if kind == "peer_timeout" and variant != STARTD else fault.peer
    spans: list[tuple[float, float]] = [(at, at + _STOP_SECONDS) for at in _stops(situation, daemon)]
    for name in _USUAL_PEERS if kind == "connection" else [peer] if peer else ():
        starts = situation.times("start", name)
        # A schedd's start does not explain a DAGMan's death.
        spans += [(at, at + _START_SECONDS) for at in starts if kind != "dagman_died"]
        spans += [(at, first_from(starts, at)) for at in situation.times("stop", name)]
    return all(any(start - 5 <= at <= end for start, end in spans) for at in error.times)


def _stops(situation: Situation, daemon: str) -> list[int]:
    return [at for subject in ([MASTER], [daemon], [SIGNALLED, daemon]) for at in situation.times("stop", *subject)]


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
            case = fault.variants.get(error.facts.get("variant", ""), fault)
            found = situation.found(
                fault.kind,
                f"{fault.kind}:{setting}",
                group,
                templates.prose(case.title, daemon=name_of(daemons[0])) + (f": {name}" if name else ""),
                _summary(fault, error, daemons),
                advice=situation.advice(case.advice, setting=name, daemon=daemons[0]),
                daemon=daemons[0] if len(daemons) == 1 else "",
                lasting=True,
                measures=[situation.measure(fault.kind, 1, daemon=each, setting=setting) for each in still or daemons],
            )
            found.suspect = daemons[0]
            explain(found, _companions(situation, error, daemons), 1)
            if found.incident.end_reason and error.facts.get("stopped"):
                found.incident.end_reason = UNKNOWN
                found.afterwards = found.incident.advice
            yield found


def unknown_errors(situation: Situation) -> Iterator[Found]:
    """One incident for each shape that repeats and is not usual, whichever daemons logged it."""
    fault = situation.faults["unknown_error"]
    for group in _unusual_unknowns(situation):
        if highest(group) < fault.per_hour.info:
            continue
        error, daemons = whole_of(group), list(dict.fromkeys(each.subject[0] for each in group))
        shape = error.subject[1]
        who = listing([name if name == "DAGMan" else f"the {name}" for name in map(name_of, daemons)])
        summary = f"{plural(error.count, 'line')} of one shape matched no known message"
        summary += private(f", such as {quoted(error.facts.get('message', shape))}") + "."
        if Standing.SURGE in error.facts:
            summary += " That is far above its usual rate here."
        elif Standing.NEW in error.facts:
            summary += " It is new in these logs."
        # Healthy pools log much that only sounds bad, so milder words make a warning only in a storm.
        severity = fault.severity_of(highest(group)) if "marked" in error.facts else INFO
        found = situation.found(
            fault.kind,
            f"{fault.kind}:{digest(shape)}",
            group,
            f"{who[0].upper()}{who[1:]} {'keeps' if len(daemons) == 1 else 'keep'} logging an error that is not known",
            summary,
            fault.severity if _storms(error, daemons) else severity,
            advice=fault.advice.replace("its log", listing(list(dict.fromkeys(map(log_of, daemons))))),
            daemon=daemons[0] if len(daemons) == 1 else "",
        )
        _end_if_usual(found, group)
        yield found


def _storms(error: Observation, daemons: list[str]) -> bool:
    """It comes fast, and in several daemons or for several users or clusters. Or one daemon spins on it."""
    clusters = {job.partition(".")[0] for job in error.named(JOB)}
    widely = len(daemons) > 1 or max(len(error.named(USERS)), len(clusters)) >= _SEVERAL
    brief = error.count >= _STORM_LINES and error.count * _STORM_PAUSE >= error.last - error.first
    return peak(error) >= _SPIN_LINES or (widely and (brief or peak(error) * _STORM_PAUSE >= 3600))


def _end_if_usual(found: Found, group: list[Observation]) -> None:
    if found.incident.end_reason and became_usual(max(group, key=lambda error: error.last)):
        found.incident.end_reason = UNKNOWN
        found.incident.summary += " It went on so steadily that its later lines count as this host's background."


def _unusual_unknowns(situation: Situation) -> Iterator[list[Observation]]:
    by_shape = defaultdict(list)
    for error in situation.seen(UNKNOWN_ERROR):
        if not is_usual(error) and error.count != len(near(error.times, _stops(situation, error.subject[0]), 2, 2)):
            by_shape[error.subject[1]].append(error)
    for errors in by_shape.values():
        yield from situation.together(errors)


def leftovers(situation: Situation) -> Iterator[Observation]:
    """The errors that are not understood, and too few for an incident."""
    floor = situation.faults["unknown_error"].per_hour.info
    return (error for group in _unusual_unknowns(situation) if highest(group) < floor for error in group)


def too_rare(situation: Situation) -> Iterator[tuple[Observation, Fault]]:
    """The known errors that are too few for an incident."""
    for error in situation.seen(ERROR):
        if (fault := situation.faults.get(error.subject[0])) and highest([error]) < fault.per_hour.info:
            yield error, fault
