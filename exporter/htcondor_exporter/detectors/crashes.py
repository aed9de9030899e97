"""Processes that died: crashes with what led up to them, fatal errors, and daemons that cannot be started."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import structs

from htcondor_exporter.condor.lognames import DAGMAN, FILE_NAMES, MASTER, OTHER, SHADOW, STARTER
from htcondor_exporter.detectors.background import highest, is_stray
from htcondor_exporter.detectors.fatal import STACK_DUMP, Fatal, last_words, log_of, name_of
from htcondor_exporter.detectors.situation import (
    GOES_ON,
    Ending,
    Situation,
    cite,
    digest,
    explain,
    overlap,
    peak,
    whole_of,
    within,
)
from htcondor_exporter.faults.fault import WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, UNKNOWN, Measure
from htcondor_exporter.observations.activity import STARTER_EXITS
from htcondor_exporter.observations.episodes import Patience, episodes
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import listing, times, typical
from htcondor_exporter.trackers.daemons import EXCEPTION, RECOVERY_SECONDS, Daemon
from htcondor_exporter.trackers.errors import AT_USUAL_RATE, FATAL

_BUG = "Report the stack dump in its log, or its core file, to the HTCondor developers with the version."
# An exception, what it means, and what to try.
_CAUSES = {
    "ACCESS_VIOLATION": ("an invalid memory access", _BUG),
    "SIGSEGV": ("an invalid memory access", _BUG),
    "SIGBUS": ("an invalid memory access", "Check the disk that holds the binaries and the spool. " + _BUG),
    "SIGILL": ("an instruction that this processor lacks", "Install a build for this processor. " + _BUG),
    "STACK_OVERFLOW": ("it ran out of stack", _BUG),
    "SIGABRT": ("it aborted", "Read the last lines of its log. " + _BUG),
    "SIGKILL": ("something outside killed it", "Look for the out-of-memory killer in the kernel's log."),
    "EXCEPT": ("exit status 4: it gave up with a fatal error", "Fix what the last ERROR line of its log names."),
    "EXIT_127": ("a library or program was not found", "Repair the installation."),
    "DPRINTF_ERROR": (
        "exit status 44: it could not write its log",
        "Check the space and permissions of the log folder, and read dprintf_failure.* there.",
    ),
    "NOT_RESPONDING": (
        "it hung and the master killed it",
        "Look for a slow or dead file system, slow name lookups, or swapping on this host.",
    ),
}
_ONE_OF_A_KIND = set(FILE_NAMES) - {SHADOW, STARTER, "gridmanager"}
_ZONE_SECONDS = 14 * 3600
_UNIX_CAUSES = ("SIG", "EXIT_", "EXCEPT", "DPRINTF", "NOT_")


def crashes(situation: Situation) -> Iterator[Found]:
    """Crashes in a row are one incident. So are lone ones that keep coming."""
    for name in sorted({key[1] for key in situation.observations.keys("crash")}):
        streaks = sorted(situation.seen("crash", name), key=lambda streak: streak.first)
        loops = [each for each in streaks if _in_a_row(each) >= situation.faults["crash_loop"].threshold]
        yield from (_crash(situation, [loop], looped=True) for loop in loops)
        lone = [each for each in streaks if not any(each is loop for loop in loops)]
        ends = [structs.replace(each, recovered=_stayed_up(each) or each.last) for each in lone]
        for flapping in episodes(ends, Patience(), situation.observations.activity):
            yield _crash(situation, [each for each in lone if within(each, flapping, 0)], looped=False)


def _in_a_row(streak: Observation) -> int:
    return int(streak.facts.get("in_a_row", 0))


def _stayed_up(streak: Observation) -> int:
    restarted = streak.facts.get("restarted")
    return int(restarted) + RECOVERY_SECONDS if restarted else 0


def _ending(streak: Observation, daemon: Daemon, now: int) -> Ending:
    is_latest = streak.last >= daemon.last_crash
    if is_latest and daemon.streak(now):
        # Somebody stopped it, or a new master does not run it.
        return GOES_ON if daemon.expected else (max(streak.last, daemon.went_down), UNKNOWN)
    restarted = streak.facts.get("restarted")
    return (int(restarted), RECOVERED) if restarted else (streak.last, UNKNOWN)


def _crash(situation: Situation, streaks: list[Observation], looped: bool) -> Found:
    crash, name = whole_of(streaks), streaks[0].subject[0]
    daemon = situation.state.daemons.current().get(name, Daemon())
    ending, exceptions = _ending(streaks[-1], daemon, situation.now), crash.top(EXCEPTION, 10)
    all_dumps = situation.seen("dump", name)
    dumps = last_words([dump for dump in all_dumps if "undated" not in dump.facts], crash)
    if any(not exception.startswith(_UNIX_CAUSES) for exception in exceptions):
        # A core file has no time, so only a Windows exception can claim it.
        dumps += [dump for dump in reversed(all_dumps) if "undated" in dump.facts]
    fatals = last_words(situation.seen("fatal", name), crash)

    kind = "crash_loop" if looped else "crash"
    title = f"The {name_of(name)} {'crashed' if not looped else 'crash-looped' if ending[1] else 'is crash-looping'}"
    found = situation.found(kind, f"crash:{name}", streaks, title, "", ending=ending, daemon=name, lasting=looped)
    incident = found.incident
    incident.severity, incident.covers = situation.faults[kind].severity, ["crash"] * looped
    incident.covers += ["crash_dump"] * bool(dumps)
    _put_in_words(situation, found, crash, fatals, dumps)
    explain(found, fatals)
    explain(found, dumps, 4)
    for covered in incident.covers:
        found.explains += [error for error in situation.seen(ERROR, covered, name) if overlap(error, crash)]
    if "NOT_RESPONDING" in exceptions:
        found.explains += [each for each in situation.seen(ERROR, "hung_child", MASTER) if overlap(each, crash, 600)]
    if incident.why == "disk_full" or "DPRINTF_ERROR" in exceptions:
        found.host_fault = "disk_full"

    exception = streaks[-1].facts.get(EXCEPTION, "")
    # What a daemon gave up on has been fixed if it stays up. A bug or a killer is still there to be found.
    if not fatals and not {"EXCEPT", "DPRINTF_ERROR", "EXIT_127"} & set(exceptions):
        found.afterwards = incident.advice
    if looped:
        incident.measures.append(situation.measure(kind, _in_a_row(crash), daemon=name, exception=exception))
    for each in exceptions:
        count = min(peak(crash), crash.named(EXCEPTION)[each])
        incident.measures.append(situation.measure("crash", count, daemon=name, exception=each))
    if ending[1] == RECOVERED:
        incident.summary += " It has since stayed up."
    elif not ending[1] and not daemon.up:
        incident.summary += " It has not been started since."
        incident.advice += f" Then `condor_on -daemon {name}` skips the master's wait."
    _add_downtime(situation, found, daemon, crash)
    return found


def _put_in_words(
    situation: Situation, found: Found, crash: Observation, fatals: list[Observation], dumps: list[Observation]
) -> None:
    incident, name, counts = found.incident, crash.subject[0], crash.named(EXCEPTION)
    causes = crash.top(EXCEPTION, 10)
    usual = f"Read the end of {log_of(name)} before each death."
    meaning, incident.advice = _CAUSES.get(next(iter(causes), ""), ("", usual))
    counted = causes if len(causes) == 1 else [f"{cause} ({times(counts[cause])})" for cause in causes]
    summary = f"The {name_of(name)} died {times(crash.count)}" + (f" of {listing(counted)}" if causes else "")
    if meaning and len(causes) == 1:
        summary += f" ({meaning})"
    if len(crash.spans) * 2 > crash.count and max(crash.spans) < 60:
        summary += ", within seconds of starting"
    if dump := next((dump for dump in dumps if dump.subject[1]), None):
        waiting, undated = re.search("select|poll", dump.subject[1]), "undated" in dump.facts
        source = "core file" if undated else "stack dump"
        summary += f". Its {source} {'shows it waiting' if waiting else 'puts the fault'} in {dump.subject[1]}"
        if undated:
            incident.likely = "The core file has no time in it, so it is only likely to be of one of these crashes."
        elif waiting:
            incident.likely = "The daemon was waiting, not working, so the signal probably came from outside."
            incident.advice = f"Find what sent the signal: in {log_of(name)}, si_pid just above the dump is the sender."
    if fatals:
        fatal = Fatal(situation, fatals[0])
        explain(found, fatal.before, 1)
        summary += f". It logged a fatal error in {fatal.where}{fatal.said}"
        incident.likely, incident.advice, incident.why = fatal.likely or incident.likely, fatal.advice, fatal.why
        incident.covers += ["fatal_error", *fatal.covers]
    incident.summary = f"{summary}."


def _add_downtime(situation: Situation, found: Found, daemon: Daemon, seen: Observation) -> None:
    """An incident that has kept its daemon down for long is a case of that too, also once the daemon is back."""
    incident, fault = found.incident, situation.faults["daemon_down"]
    is_down = not incident.end_reason and daemon.expected and not daemon.up
    longest = max(int(seen.facts.get("longest_down", 0)), situation.now - daemon.went_down if is_down else 0)
    if longest >= fault.threshold:
        incident.severity = fault.severity
        incident.covers.append(fault.kind)
    if is_down or (incident.end_reason and longest >= fault.threshold):
        incident.measures.append(Measure(fault.kind, longest, {"daemon": incident.daemon}, waits=is_down))
        incident.lasting = True


def start_failures(situation: Situation) -> Iterator[Found]:
    for failed in situation.seen("start_failed"):
        name = failed.subject[0]
        daemon, ending = situation.state.daemons.current().get(name, Daemon()), situation.ending(failed)
        if not ending[1] and (daemon.up or not daemon.expected):
            ending = failed.last, RECOVERED if daemon.up else UNKNOWN
        title = f"The {name} {'could not' if ending[1] else 'cannot'} be started"
        summary = f"The master could not start the {name} ({times(failed.count)})."
        found = situation.found("start_failed", f"start_failed:{name}", [failed], title, summary, None, ending)
        incident = found.incident
        found.suspect = incident.daemon = name
        incident.why, incident.lasting = "start_failed", True
        incident.advice = (
            f"Check that the program that `condor_config_val -verbose {name.upper()}` names is there and can be run. "
            f"Then run `condor_on -daemon {name}`."
            if name in FILE_NAMES
            # The line has only the program's path, which may be the very thing that is wrong.
            else "`condor_config_val -summary` shows the setting that names the program. Correct it, or repair the "
            "installation. Then run `condor_reconfig`."
        )
        _add_downtime(situation, found, daemon, failed)
        yield found


def fatal_errors(situation: Situation) -> Iterator[Found]:
    by_line = defaultdict(list)
    for error in (*situation.seen(FATAL), *situation.seen(AT_USUAL_RATE[FATAL])):
        if not is_stray(situation, error):
            by_line[error.subject].append(error)
    for group in (group for errors in by_line.values() for group in situation.together(errors)):
        error = whole_of(group)
        fatal, (name, file, line) = Fatal(situation, error), error.subject
        who = f"{name.capitalize()}s" if name in (SHADOW, STARTER) and error.count > 1 else f"The {name_of(name)}"
        who = {OTHER: "A daemon", DAGMAN: "DAGMan"}.get(name, who)
        verb = "failed an assertion" if fatal.assertion else "stopped with a fatal error"
        after = f", {span} after starting" if (span := typical(error.spans)) else ""
        found = situation.found(
            "fatal_error",
            f"fatal_error:{name}:{file}:{line}",
            group,
            f"{who} {verb} in {file}",
            f"{who} {verb} {times(error.count)} in {fatal.where}{after}{fatal.said}.",
            advice=fatal.advice,
            likely=fatal.likely,
            daemon=name,
            why=fatal.why,
            covers=list(fatal.covers),
            measures=[situation.measure("fatal_error", highest(group), daemon=name, file=file, line=line)],
        )
        found.host_fault = fatal.why if fatal.why == "disk_full" and name != SHADOW else ""
        explain(found, (e for kind in fatal.covers for e in situation.seen(ERROR, kind, name) if overlap(e, error)), 1)
        explain(found, fatal.before, 1)
        explain(found, _dumps_of(situation, error), 1)
        if name == STARTER:
            _add_what_the_startd_saw(situation, found, error)
        yield found


def _add_what_the_startd_saw(situation: Situation, found: Found, error: Observation) -> None:
    incident = found.incident
    if exits := [each for each in situation.seen("starter_exit", "4") if overlap(each, error)]:
        explain(found, exits, 1)
        incident.covers.append("starter_death")
    slots = {} if situation.state.daemons.master_death() else situation.state.slots.stuck()
    left = {name: slot for name, slot in slots.items() if error.first <= slot.since <= error.last + 600}
    if left and error.count > 1:
        incident.summary += f" {slots_stay(list(left))} Claimed/Idle afterwards."
        incident.covers.append("stuck_slots")
        cite(found, [slot.line for slot in left.values() if slot.line][:2])
        found.explains += [each for each in situation.seen("condition", "stuck_slots") if each.subject[1] in left]


def _dumps_of(situation: Situation, fatal: Observation) -> list[Observation]:
    """An EXCEPT can end in an abort. The dump's time is in UTC, which the log's may be taken for and not be."""
    return [
        dump
        for dump in situation.seen("dump", fatal.subject[0])
        if dump.count <= fatal.count
        and (last_words([fatal], dump) or (_after_except(situation, dump) and overlap(dump, fatal, _ZONE_SECONDS)))
    ]


def _after_except(situation: Situation, dump: Observation) -> bool:
    return any(overlap(each, dump, 0) for each in situation.seen(ERROR, STACK_DUMP, dump.subject[0], "except"))


def dumps(situation: Situation) -> Iterator[Found]:
    told = {id(dump) for fatal in situation.seen("fatal") for dump in _dumps_of(situation, fatal)}
    for dump in (dump for dump in situation.seen("dump") if id(dump) not in told):
        name, function, undated = dump.subject[0] or "daemon", dump.subject[1], "undated" in dump.facts
        who = "DAGMan" if name == DAGMAN else f"{'The' if name in _ONE_OF_A_KIND else 'A'} {name_of(name)}"
        summary = f"{who} left a {'core file' if undated else 'stack dump'} {times(dump.count)}"
        summary += f", in {function}." if function else "."
        related = [each for each in situation.seen("starter_exit", "signal") if name == STARTER and overlap(each, dump)]
        if signals := list(dict.fromkeys(signal for each in related for signal in each.named())):
            summary += f" The startd saw starters die of {listing(signals)}."
        subject, ending = f"crash_dump:{name}:{digest(function)}", (dump.last, UNKNOWN) if undated else None
        found = situation.found("crash_dump", subject, [dump], f"{who} crashed", summary, WARNING, ending)
        found.incident.advice, found.incident.covers = _BUG, ["starter_death"] * bool(related)
        if _after_except(situation, dump):
            found.incident.likely = "It gave up with a fatal error, whose own line is not in these logs."
            found.incident.advice = f"Fix what the ERROR line above the dump in {log_of(name)} names."
        found.afterwards = found.incident.advice if undated else ""
        found.suspect = found.incident.daemon = name
        found.anchor = 0 if undated else None
        explain(found, related)
        yield found


def starter_deaths(situation: Situation) -> Iterator[Found]:
    for group in situation.together(situation.seen("starter_exit")):
        whole, said = whole_of(group), []
        for death in group:
            status, killer = death.subject[0], listing(list(death.named()) or ["a signal"])
            how = f"were killed by {killer}" if status == "signal" else f"exited with status {status}"
            said.append(f"{how} {times(death.count)}")
        summary = f"Starters {listing(said[:5])}, which ends the job that each was running."
        measure = situation.measure("starter_death", peak(whole), whole.activity.get(STARTER_EXITS, 0))
        yield situation.found(
            "starter_death", "starter_death", group, "Starters died", summary, daemon=STARTER, measures=[measure]
        )


def slots_stay(names: list[str], past: bool = False) -> str:
    who = f"{len(names)} slots" if len(names) > 1 else f"Slot {names[0]}" if names[0] else "The slot"
    return f"{who} {'stayed' if past else 'stay' if len(names) > 1 else 'stays'}"
