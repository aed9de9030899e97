"""Incidents of jobs that state of format 1 brought with it, from before runs had records."""

from collections.abc import Iterator

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import split_blame
from htcondor_exporter.condor import codes
from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import SCHEDD, SHADOW
from htcondor_exporter.detectors.commands import release
from htcondor_exporter.detectors.situation import Situation, explain, overlap
from htcondor_exporter.faults.fault import INFO, WARNING, Severity
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.observations.observation import JOB, Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, plural, times

# The noun and the verb for each kind of fault.
_WORDS = {"hold": ("hold", "held"), "eviction": ("eviction", "evicted"), "shadow_death": ("dead shadow", "interrupted")}
_WORDS |= {"reconnect_failed": ("failed reconnect", "disconnected")}


def runs(situation: Situation) -> Iterator[Found]:
    yield from (_hold(situation, hold) for hold in situation.seen("hold"))
    yield from (_eviction(situation, eviction) for eviction in situation.seen("eviction"))
    for hold in situation.seen("uncoded_hold"):
        direction = hold.subject[0]
        why = f"the transfer of {direction} files failed" if direction else "the shadow asked for a hold"
        found = _found(situation, hold, "hold", WARNING, why, situation.faults["hold"].advice)
        found.explains += [each for each in situation.seen("transfer", SHADOW, direction) if overlap(each, hold)]
        yield found
    for death in (*situation.seen("shadow_death"), *situation.seen("shadow_exception")):
        words = wording.words_of("shadow_killed" if death.subject == ("signal",) else "ShadowException")
        found = _found(situation, death, "shadow_death", WARNING, *words)
        explain(found, (each for each in situation.seen("fatal", SHADOW) if death.subject == ("4",)))
        yield found
    for loss in situation.seen("reconnect_failed"):
        yield _found(situation, loss, "reconnect_failed", WARNING, *wording.words_of("ReconnectFailed"))


def _hold(situation: Situation, hold: Observation) -> Found:
    code, subcode, fault, spool = hold.subject
    numbers = [int(text) if text.lstrip("-").isdigit() else None for text in (code, subcode)]
    side, token = split_blame(wording.blame_of_hold(numbers[0], numbers[1], "", fault))
    told = [each for each in situation.seen("shadow_exception") if each.named(JOB).keys() <= hold.named(JOB).keys()]
    if code in ("12", "13"):  # With no text, the side that could not read or write is not known.
        token = "spool_write" if spool else codes.HOLD_NAMES[code]
        told += [each for each in situation.seen("transfer") if _same_failure(each, hold)]
    if "acl_errors" in hold.facts:
        told += situation.seen(ERROR, "windows_acl", SHADOW)
    if subcode in ("28", "122"):
        told += [each for each in situation.seen(ERROR, "disk_full") if overlap(each, hold) and each.named(JOB)]
    why, advice = wording.words_of(token, side)
    if why and (errno := wording.errno_words(token, numbers[0], numbers[1], "")):
        why += f" ({errno})"
    found = _found(situation, hold, "hold", WARNING if fault in ("site", UNKNOWN) else INFO, why, advice)
    found.explains += told
    return found


def _same_failure(transfer: Observation, hold: Observation) -> bool:
    daemon, direction, errno = transfer.subject
    agrees = errno in (hold.subject[1], UNKNOWN) and direction == hold.facts.get("transfer", direction)
    return daemon != SCHEDD and agrees and overlap(transfer, hold, 600)


def _eviction(situation: Situation, eviction: Observation) -> Found:
    reason, output = eviction.subject
    why, advice = wording.words_of(reason if reason in codes.VACATE_NAMES.values() else "evicted")
    if output == "lost":
        why = f"{why or 'the node took its slot back'}, and no output came back"
        advice = situation.faults["eviction"].advice
    severity = WARNING if output == "lost" or reason == "ReconnectFailed" else INFO
    found = _found(situation, eviction, "eviction", severity, why, advice)
    aftermath = (each for kind in ("claim_not_found", "windows_account") for each in situation.seen(ERROR, kind))
    explain(found, (error for error in aftermath if overlap(error, eviction, 10)), 1)
    return found


def _found(situation: Situation, seen: Observation, kind: str, severity: Severity, why: str, advice: str) -> Found:
    (noun, verb), jobs = _WORDS[kind], seen.top(JOB)
    who = f"Jobs {listing(jobs)} were" if len(jobs) > 1 else f"Job {jobs[0]} was" if jobs else "A job was"
    seconds = int(seen.sums.get("seconds", 0))
    return situation.found(
        kind,
        ":".join(("format1", *seen.key)),
        [seen],
        f"{plural(seen.count, noun)} before the exporter's upgrade",
        f"{who} {verb} {times(seen.count)}" + (f" because {why}." if why else "."),
        severity,
        advice=situation.advice(advice, job="".join(jobs[:1]), release=release(jobs, ()), execute_host=""),
        lost_seconds=seconds,
        lost_core_seconds=seconds,
        lost_bytes=int(seen.sums.get("bytes", 0)),
    )
