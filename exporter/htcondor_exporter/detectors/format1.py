"""Findings for the job incidents that state of format 1 left in the journal, from before runs had records."""

from collections.abc import Iterator

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import split_blame
from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW
from htcondor_exporter.detectors import daemons
from htcondor_exporter.detectors.finding import Finding, Incidents, jobs_were, lines_of, overlap, plural, times
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.trackers.journal import Incident


def findings(incidents: Incidents) -> Iterator[Finding]:
    for hold in incidents.take("hold"):
        yield _hold(hold, incidents)
    for hold in incidents.take("uncoded_hold"):
        direction = hold.subject[0]
        incidents.use(*(each for each in incidents.look("transfer", SHADOW, direction) if overlap(each, hold)))
        why = f"the transfer of {direction} files failed" if direction else "the shadow asked for a hold"
        yield _finding(hold, "hold", WARNING, "hold", "stopped", why, FAULTS["hold"].advice)
    for eviction in incidents.take("eviction"):
        yield _eviction(eviction, incidents)
    if incidents.look("shadow_death", "4"):  # The fatal error says more, and takes over the cost.
        for fatal in list(daemons.fatal_errors(incidents, {}, shadows=True)):
            fatal.lost_seconds += sum(int(each.sums.get("seconds", 0)) for each in incidents.take("shadow_death", "4"))
            yield fatal
    for kind, token in (("shadow_death", "shadow_killed"), ("shadow_exception", "ShadowException")):
        for death in incidents.take(kind):
            words = wording.words_of(token if death.subject == ["signal"] else "ShadowException")
            yield _finding(death, "shadow_death", WARNING, "dead shadow", "interrupted", *words)
    for loss in incidents.take("reconnect_failed"):
        words = wording.words_of("ReconnectFailed")
        yield _finding(loss, "reconnect_failed", WARNING, "failed reconnect", "disconnected", *words)


def _hold(hold: Incident, incidents: Incidents) -> Finding:
    code, subcode, fault, spool = hold.subject
    numbers = [int(text) if text.lstrip("-").isdigit() else None for text in (code, subcode)]
    side, token = split_blame(wording.blame_of_hold(numbers[0], numbers[1], "", fault))
    if code in ("12", "13"):  # With no text, the side that could not read or write is not known.
        token = "spool_write" if spool else codes.HOLD_NAMES[code]
        incidents.use(*(each for each in incidents.look("transfer") if _same_failure(each, hold)))
    incidents.use(*(each for each in incidents.look("shadow_exception") if set(each.jobs) <= set(hold.jobs)))
    if "acl_errors" in hold.facts:
        incidents.take("error", "windows_acl", SHADOW)
    if subcode in ("28", "122"):
        incidents.use(*(each for each in incidents.look("error", "disk_full") if overlap(each, hold) and each.jobs))
    why, advice = wording.words_of(token, side)
    if why and (errno := wording.errno_words(token, numbers[0], numbers[1], "")):
        why += f" ({errno})"
    return _finding(hold, "hold", WARNING if fault in ("site", UNKNOWN) else INFO, "hold", "held", why, advice)


def _same_failure(transfer: Incident, hold: Incident) -> bool:
    daemon, direction, errno = transfer.subject
    agrees = errno in (hold.subject[1], UNKNOWN) and direction == hold.facts.get("transfer", direction)
    return daemon != SCHEDD and agrees and overlap(transfer, hold, 600)


def _eviction(eviction: Incident, incidents: Incidents) -> Finding:
    reason, output = eviction.subject
    why, advice = wording.words_of(reason if reason in codes.VACATE_NAMES.values() else "evicted")
    if output == "lost":
        why, advice = f"{why or 'the node took its slot back'}, and no output came back", FAULTS["eviction"].advice
    aftermath = [each for kind in ("claim_not_found", "windows_account") for each in incidents.look("error", kind)]
    aftermath = [error for error in aftermath if overlap(error, eviction, 10)]
    incidents.use(*aftermath)
    severity = WARNING if output == "lost" or reason == "ReconnectFailed" else INFO
    finding = _finding(eviction, "eviction", severity, "eviction", "evicted", why, advice)
    finding.evidence += lines_of(aftermath, 1)
    return finding


def _finding(incident: Incident, kind: str, severity: str, noun: str, verb: str, why: str, advice: str) -> Finding:
    title = f"{plural(incident.count, noun)} before the exporter's upgrade"
    summary = f"{jobs_were(incident)} {verb} {times(incident.count)}" + (f" because {why}." if why else ".")
    subject = ":".join(["format1", incident.kind, *incident.subject])
    return Finding(kind, severity, title, summary, advice, jobs=incident.jobs, subject=subject).based_on(incident)
