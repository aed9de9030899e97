"""Findings for the errors that no other finding accounts for, known and unknown."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from htcondor_exporter.condor.lognames import DAGMAN, MASTER, OTHER, SCHEDD, STARTD
from htcondor_exporter.detectors import finding as words
from htcondor_exporter.detectors.daemons import log_of
from htcondor_exporter.detectors.finding import Culprit, Finding, Incidents
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import INFO, Fault
from htcondor_exporter.trackers.errors import STREAK_GAP_SECONDS
from htcondor_exporter.trackers.journal import Incident, merged

_ERROR_FAULTS = FAULTS
# What the names in a kind's lines are.
_NOUNS = {
    "disk_full": "file",
    "bad_config": "setting",
    "slow_dns": "name",
    "host_credential": "file",
    "collector_unreachable": "collector",
    "ccb": "host",
    "shared_port_busy": "daemon",
    "submitter_skipped": "host",
    "user_log": "file",
    "cool_down": "job",
    "claim_given_up": "job",
    "job_limit": "limit",
    "dagman_died": "job",
    "dag_submit": "node",
    "gridmanager": "user",
    "job_router": "route",
    "scratch_dir": "folder",
    "slot_broken": "slot",
    "job_exec": "file",
    "job_wrapper": "file",
    "shadow_start": "program",
    "transfer_plugin": "URL",
    "hook": "script",
}
# The daemon that one of these cannot reach. While that is stopped or started on purpose, they are to be expected.
_PEERS = {
    "collector_unreachable": "collector",
    "ccb": "collector",
    "submitter_skipped": SCHEDD,
    "job_queue_update": SCHEDD,
    "lease_expired": SCHEDD,
    "dag_submit": SCHEDD,
    "dagman_died": SCHEDD,
    "gridmanager": SCHEDD,
    "job_router": SCHEDD,
}
_ANY_PEER = (
    "connection",
    "shared_port_busy",
    "procd",
    "disk_full",
    "scratch_dir",
    "cool_down",
)
_AROUND_STOPS = (*_PEERS, "connection", "procd", "peer_timeout")
_USUAL_PEERS = (SCHEDD, "collector")
_STOP_SECONDS, _START_SECONDS = 120, 15
# These come for a moment whenever the peer's host restarts, which this host's logs cannot show.
_BLIPS = ("collector_unreachable", "ccb", "submitter_skipped")
_BLIP_SECONDS = 300
# A kind and its variant, and the title and advice that they need.
_VARIANTS = {
    ("authentication", "refused"): (
        "The {daemon} could not authenticate to a peer",
        "Run `condor_ping -type collector -verbose ADVERTISE_STARTD` here to see which methods are tried. Check this "
        "host's token or certificate, and both clocks. The peer's log says why it refused.",
    ),
    ("permission_denied", "refused"): (
        "The {daemon} was denied permission by a peer",
        "The peer's log has a PERMISSION DENIED line that names the level. Give this host's token that scope, or add "
        "its identity to the peer's ALLOW_ setting (untested).",
    ),
    ("permission_denied", "scope"): (
        "The {daemon} refused a token whose scope is too narrow",
        "The peer authenticated, but its token does not cover the command. Issue it one with the scope that it needs.",
    ),
    ("credmon", "own"): (
        "The credential monitor could not renew a credential",
        "Its log names the user and the token issuer. Check that the issuer answers; otherwise the user has to store "
        "the credential again.",
    ),
    ("transfer_plugin", "http_4xx"): (
        "A server refused a file transfer plugin's request",
        "The job's owner should check the URL and the job's token. The node is not at fault.",
    ),
    ("transfer_plugin", "http_5xx"): (
        "A file transfer plugin got a server error",
        "Check the server in the URL, or tell whoever runs it. The node is not at fault.",
    ),
}
_STRERROR = re.compile(
    r"No space left on device|Read-only file system|Permission denied|Too many open files|Cannot allocate memory"
    r"|Connection (?:refused|timed out|reset by peer)|No route to host|Resource temporarily unavailable"
)
_URL_HOST = re.compile(r"://(?:[^/@]*@)?([\w.-]{1,100})")


def _who(daemon: str) -> str:
    return {OTHER: "daemon", DAGMAN: "DAGMan"}.get(daemon, daemon)


def known_errors(incidents: Incidents, bad_settings: Mapping[str, Mapping[str, int]], now: float) -> Iterator[Finding]:
    """One finding for each kind and variant, whichever daemons logged it."""
    errors = incidents.take("error")
    # A setting that is still wrong matters, however long ago it was read.
    seen = {error.subject[1] for error in errors if error.subject[0] == "bad_config"}
    errors += [
        e
        for name in bad_settings.keys() - seen
        if bad_settings[name]
        for e in incidents.ever("error", "bad_config", name)
    ]
    groups = defaultdict(list)
    for error in errors:
        kind, _, variant = (*error.subject, "")[:3]
        if kind in _ERROR_FAULTS and not (kind in _AROUND_STOPS and _planned(incidents, error)):
            groups[kind, variant].append(error)
    for (kind, variant), group in groups.items():
        fault, error = _ERROR_FAULTS[kind], merged(group)
        if _busiest_hour(error) < fault.per_hour.info:
            continue
        daemons = [each.subject[1] for each in sorted(group, key=lambda each: -each.count)]
        finding = _finding(fault, variant, error, daemons)
        if kind == "bad_config":
            _bad_settings(finding, sorted({name for daemon in daemons for name in bad_settings.get(daemon, ())}), now)
        elif kind in _BLIPS and now - error.last > STREAK_GAP_SECONDS and _longest_streak(error) < _BLIP_SECONDS:
            finding.severity, finding.likely = INFO, "It passed within minutes, as it does when the peer restarts."
        elif variant == "http_4xx":
            finding.severity = INFO
        yield finding


def _finding(fault: Fault, variant: str, error: Incident, daemons: list[str]) -> Finding:
    title, advice = _VARIANTS.get((fault.kind, variant), (fault.title, fault.advice))
    title = title.replace("{{ daemon }}", _who(daemons[0])).replace("{{ variant }}", variant)
    by = words.listing([name if name == "DAGMan" else f"the {name}" for name in map(_who, daemons)])
    plain = summary = f"{by[0].upper()}{by[1:]} logged this {words.times(error.count)}"
    if names := list(reversed(error.names)):
        noun = _NOUNS.get(fault.kind, "peer")
        shown = [*names[:5], "others"] if len(names) > 5 else names
        summary += f", for the {noun}{'s' * (len(names) > 1)} {words.listing(shown).replace('`', chr(39))}"
    said = [text for key in ("detail", "reason") if (text := error.facts.get(key))]
    if not said and error.lines and (errno := _STRERROR.search(error.lines[-1].text)):
        said = [errno[0]]
    summary += f": {', then '.join(map(words.quoted, said))}" if said else ""
    finding = Finding(fault.kind, fault.severity_of(_busiest_hour(error)), title, f"{summary}. {fault.impact}", advice)
    finding.public, finding.subject, finding.jobs = (title, f"{plain}. {fault.impact}"), variant, error.jobs
    finding.daemon = variant if fault.kind == "peer_timeout" else _PEERS.get(fault.kind, daemons[0])
    if fault.kind in _ANY_PEER:
        finding.daemon = ""
    hosts = {found[1] for name in names if (found := _URL_HOST.search(name))}
    if fault.kind == "transfer_plugin" and variant and len(hosts) == 1 and "more_names" not in error.facts:
        finding.culprits = [Culprit("endpoint", hosts.pop(), error.count)]
    return finding.based_on(error)


def _bad_settings(finding: Finding, still: list[str], now: float) -> None:
    if not still:
        finding.severity, finding.advice = INFO, "Nothing, if it was mended."
        finding.likely = "The daemon has since stopped, or read its configuration again with no complaint."
        return
    finding.lasting, finding.last = True, max(finding.last, int(now))
    if still != ["other"]:
        finding.title += f": {words.listing(still)}"
        finding.advice = finding.advice.replace("NAME", still[0])


def _planned(incidents: Incidents, error: Incident) -> bool:
    """Whether it only came as HTCondor or the daemon was being stopped, or while its peer was stopped on purpose."""
    kind, daemon, variant = (*error.subject, "")[:3]
    # A startd that is called is seldom this host's own.
    peer = variant if kind == "peer_timeout" and variant != STARTD else _PEERS.get(kind)

    def times(what: str, *daemons: str) -> list[int]:
        return [at for name in daemons for each in incidents.ever(what, name) for at in each.times]

    spans = [(at, at + _STOP_SECONDS) for at in times("stop", MASTER, daemon)]
    for name in [peer] if peer else _USUAL_PEERS if kind == "connection" else []:
        starts = times("start", name)
        spans += [(at, at + _START_SECONDS) for at in starts if kind != "dagman_died"]  # A start kills nothing.
        spans += [(at, min((t for t in starts if t >= at), default=error.last)) for at in times("stop", name)]
    return all(any(start - 5 <= at <= end for start, end in spans) for at in error.times)


def _busiest_hour(error: Incident) -> float:
    if error.last - error.first <= 3600 or not error.periods:
        return error.count
    hours: defaultdict[int, float] = defaultdict(float)
    for period in error.periods.values():
        hours[period.last // 3600] += max(1, period.count * 3600 / max(3600, period.last - period.first))
    return max(hours.values())


def _longest_streak(error: Incident) -> int:
    longest = first = last = 0
    for period in sorted(error.periods.values(), key=lambda period: period.first):
        first = first if period.first - last <= STREAK_GAP_SECONDS else period.first
        last = max(last, period.last)
        longest = max(longest, last - first)
    return longest


def unknown_errors(incidents: Incidents) -> Iterator[Finding]:
    """Those that repeat. The others are left for `leftovers`."""
    fault = FAULTS["unknown_error"]
    for error in incidents.look("unknown"):
        if _planned_stop(incidents, error):
            incidents.use(error)
        elif error.count >= fault.per_hour.info:
            incidents.use(error)
            daemon, shape = error.subject
            title = f"{'' if daemon == DAGMAN else 'The '}{_who(daemon)} keeps logging an error that is not known"
            plain = f"{words.plural(error.count, 'line')} of one shape matched no known message"
            # Healthy pools log much that only sounds bad, so milder words do not make a warning.
            severity = fault.severity_of(error.count) if "marked" in error.facts else INFO
            summary = f"{plain}, such as {words.quoted(error.facts.get('message', shape))}."
            advice = fault.advice.replace("its log", log_of(daemon))
            finding = Finding(fault.kind, severity, title, summary, advice, daemon=daemon, jobs=error.jobs)
            finding.subject, finding.public = f"{daemon}-{words.digest(shape)}", (title, f"{plain}.")
            yield finding.based_on(error)


def _planned_stop(incidents: Incidents, error: Incident) -> bool:
    stops = [at for name in (MASTER, error.subject[0]) for each in incidents.ever("stop", name) for at in each.times]
    return error.count == len(words.near(error.times, stops, 2, 2))


def leftovers(incidents: Incidents) -> list[Incident]:
    """The errors that are not understood, and too few for a finding. The latest come first."""
    return sorted(incidents.take("unknown"), key=lambda error: ("marked" not in error.facts, -error.last))
