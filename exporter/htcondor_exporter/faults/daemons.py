"""Findings about daemons: crashes with what led up to them, fatal errors, and stuck slots."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.codes import ERRNO_TEXT
from htcondor_exporter.condor.lognames import FILE_NAMES, SHADOW, STARTER
from htcondor_exporter.faults import finding as words
from htcondor_exporter.faults.fault import CRITICAL, WARNING
from htcondor_exporter.faults.finding import Finding, Incidents, lines_of, overlap
from htcondor_exporter.trackers.daemons import CRASH_LOOP, Daemon
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.trackers.slots import Slot

STUCK_SECONDS = 900
_BUG = "Report the stack to the HTCondor developers with the version, or try another release."
# An exception, what it means, and what to try.
_CAUSES = {
    "ACCESS_VIOLATION": ("an invalid memory access", _BUG),
    "SIGSEGV": ("an invalid memory access", _BUG),
    "SIGBUS": ("an invalid memory access", "Check the disk that holds the binaries and the spool. " + _BUG),
    "STACK_OVERFLOW": ("it ran out of stack", _BUG),
    "SIGABRT": ("it aborted", "Read the last lines of its log. " + _BUG),
    "SIGKILL": ("something outside killed it", "Look for the out-of-memory killer with `journalctl -k`."),
    "EXCEPT": ("exit status 4: it gave up with a fatal error", "Fix what its last ERROR line names."),
    "DPRINTF_ERROR": (
        "exit status 44: it could not write its log",
        "Check the space and permissions of the log folder, and read dprintf_failure.* there.",
    ),
    "NOT_RESPONDING": (
        "it hung and the master killed it",
        "Look for a slow or dead file system, slow name lookups, or swapping on this host.",
    ),
}
_FREE_SPACE = "Free space on the disk that the ERROR line names, then `condor_restart` the daemon."
_SHADOW_CALLS = re.compile(r"(?i)NTsenders|NTreceivers")


def _log_of(daemon: str) -> str:
    return FILE_NAMES.get(daemon, "its log")


def _where(fatal: Incident) -> str:
    errno = re.search(r"errno[ =:]+(\d+)", fatal.facts.get("message", ""))
    decoded = f" with errno {errno[1]} ({ERRNO_TEXT[errno[1]]})" if errno and errno[1] in ERRNO_TEXT else ""
    return f"{fatal.subject[1]} at line {fatal.subject[2]}{decoded}"


def crashes(incidents: Incidents, daemons: dict[str, Daemon], now: float) -> Iterator[Finding]:
    for crash in incidents.take("crash"):
        name = crash.subject[0]
        causes = sorted(crash.sums, key=lambda cause: -crash.sums[cause])
        meaning, advice = _CAUSES.get(causes[0], ("", f"Read the last lines of {_log_of(name)} before each death."))
        counted = causes if len(causes) == 1 else [f"{c} ({words.times(int(crash.sums[c]))})" for c in causes]
        summary = f"The {name} died {words.times(crash.count)} of {words.listing(counted)}"
        if meaning and len(causes) == 1:
            summary += f" ({meaning})"
        if len(crash.spans) * 2 > crash.count and max(crash.spans) < 60:
            summary += ", within seconds of starting"
        # A core file has no time, so only a Windows exception can claim it.
        windows = any(not cause.startswith(("SIG", "EXIT_", "EXCEPT", "DPRINTF", "NOT_")) for cause in causes)
        dumps = [
            dump
            for dump in incidents.look("dump", name)
            if (set(dump.pids) & set(crash.pids) or overlap(dump, crash) if dump.last else windows)
        ]
        fatals = [f for f in incidents.look("fatal", name) if overlap(f, crash) or set(f.pids) & set(crash.pids)]
        fatals.sort(key=lambda fatal: -fatal.count)
        incidents.use(*dumps, *fatals)
        likely = ""
        if function := next((dump.subject[1] for dump in reversed(dumps) if dump.subject[1]), ""):
            source = "stack dump" if dumps[-1].last else "core file"
            waiting = re.search("select|poll", function)
            summary += f". Its {source} {'shows it waiting' if waiting else 'puts the fault'} in {function}"
            if source == "core file":
                likely = "The core file has no time in it, so it is only likely to be of one of these crashes."
            elif waiting:
                likely = "The daemon was waiting, not working, so the signal probably came from outside."
                advice = "Find what sent the signal: si_pid in the line above the dump names the sender."
        if fatals:
            summary += f". It logged a fatal error in {_where(fatals[0])}"
            advice = _FREE_SPACE if "ENOSPC" in summary else advice
        daemon = daemons.get(name, Daemon())
        looping = daemon.streak(now) >= CRASH_LOOP and not daemon.stopped_on_request
        if daemon.recovered(now):
            summary += ". It has since stayed up"
        elif not daemon.up and daemon.expected:
            summary += ". It is down as of the last line"
        kind = "crash_loop" if "looped" in crash.facts else "crash"
        title = f"The {name} {'is crash-looping' if looping else 'crash-looped' if kind == 'crash_loop' else 'crashed'}"
        finding = Finding(kind, CRITICAL if looping else WARNING, title, summary + ".", advice, likely)
        yield finding.based_on(crash, lines_of(fatals), lines_of(dumps, 4))

    for failed in incidents.take("start_failed"):
        name = failed.subject[0]
        severity = WARNING if daemons.get(name, Daemon()).up else CRITICAL
        summary = f"The master could not start the {name} ({words.times(failed.count)})."
        advice = f"Check that the program that `condor_config_val {name.upper()}` names is there and can be run."
        yield Finding("start_failed", severity, f"The {name} cannot be started", summary, advice).based_on(failed)


def fatal_errors(incidents: Incidents, idle_slots: dict[str, Slot]) -> Iterator[Finding]:
    """Takes out of `idle_slots` those that a starter's death accounts for."""
    for fatal in sorted(incidents.take("fatal"), key=lambda fatal: -fatal.count):
        name, file, _ = fatal.subject
        message = fatal.facts.get("message", "")
        who = f"{name.capitalize()}s" if name in (SHADOW, STARTER) and fatal.count > 1 else f"The {name}"
        who = "A daemon" if name == "other" else who
        verb = "failed an assertion" if message.startswith("Assertion ERROR") else "stopped with a fatal error"
        summary = f"{who} {verb} {words.times(fatal.count)} in {_where(fatal)}"
        if span := words.typical(fatal.spans):
            summary += f", {span} after starting"
        severity = CRITICAL if fatal.count >= CRASH_LOOP else WARNING
        advice = f"Fix what the message names; the lines before it in {_log_of(name)} say what led up to it."
        finding = Finding("fatal_error", severity, f"{who} {verb} in {file}", summary + ".", advice)
        related = []
        if name == STARTER:
            related = lines_of(incidents.take("starter_exit", "4"), 1)
            left = {slot: state for slot, state in idle_slots.items() if state.since >= fatal.first}
            if left and fatal.count > 1:
                finding.summary += f" {_slots(list(left))} Claimed/Idle afterwards."
                related += [line for slot in left if (line := idle_slots.pop(slot).line)][:2]
        elif name == SHADOW:
            for death in incidents.take("shadow_death", "4"):
                finding.lost_seconds += int(death.sums.get("seconds", 0))
        if _SHADOW_CALLS.search(file) or "Can no longer talk to condor_starter" in message:
            finding.likely = "The link between starter and shadow broke, or a call over it timed out (after 300 s)."
            finding.advice = (
                "Look at the network link between the starter and the shadow (firewalls, dropped connections), "
                "and at the load on the submit host."
            )
        elif "corrupt log record" in message:
            related = lines_of(incidents.take("error", "job_queue_corrupt"), 1)
            finding.likely = "The job queue log was damaged, often by a full disk or a power cut."
            finding.advice = "Stop the schedd, copy job_queue.log in the spool, and repair the record that is named."
        yield finding.based_on(fatal, related)


def other_deaths(incidents: Incidents) -> Iterator[Finding]:
    """What is left when no MasterLog line goes with it."""
    for dump in incidents.take("dump"):
        name, function = dump.subject[0] or "daemon", dump.subject[1]
        source = "stack dump" if dump.last else "core file"
        summary = f"A {name} left a {source} {words.times(dump.count)}" + (f", in {function}." if function else ".")
        related = incidents.take("starter_exit", "signal") if name == STARTER else []
        yield Finding("crash_dump", WARNING, f"A {name} crashed", summary, _BUG).based_on(dump, lines_of(related))
    for death in incidents.take("starter_exit"):
        how = "were killed by a signal" if death.subject[0] == "signal" else f"exited with status {death.subject[0]}"
        summary = f"Starters {how} {words.times(death.count)}, which ends the job that each was running."
        advice = "Read the end of the slot's StarterLog."
        yield Finding("starter_death", WARNING, "Starters died", summary, advice).based_on(death)


def stuck_slots(idle_slots: dict[str, Slot], now: float) -> Iterator[Finding]:
    stuck = {name: slot for name, slot in idle_slots.items() if now - slot.since >= STUCK_SECONDS}
    if stuck:
        since = min(slot.since for slot in stuck.values())
        yield Finding(
            "stuck_slots",
            WARNING,
            "Slots are stuck Claimed/Idle",
            f"{_slots(list(stuck))} Claimed/Idle, for up to {words.duration(now - since)}.",
            "See who holds the claim with `condor_status -claimed`, then read that submit host's ShadowLog.",
            "The submit host holds the claim but cannot start a job on it.",
            len(stuck),
            since,
            int(now),
            [since],
            evidence=[slot.line for slot in stuck.values() if slot.line][:5],
        )


def _slots(names: list[str]) -> str:
    if len(names) == 1:
        return f"Slot {names[0]} stays" if names[0] else "The slot stays"
    return f"{len(names)} slots stay"
