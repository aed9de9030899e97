"""Findings about processes that died: crashes with what led up to them, and fatal errors."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from htcondor_exporter.condor.codes import ERRNO_TEXT
from htcondor_exporter.condor.lognames import DAGMAN, FILE_NAMES, MASTER, OTHER, SHADOW, STARTER
from htcondor_exporter.detectors import finding as words
from htcondor_exporter.detectors.finding import Finding, Incidents, lines_of, near
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import WARNING
from htcondor_exporter.trackers.daemons import CRASH_LOOP, Daemon
from htcondor_exporter.trackers.journal import Incident, merged
from htcondor_exporter.trackers.slots import Slot

_BUG = FAULTS["crash_dump"].advice.replace("the stack", "the stack dump in its log, or its core file,")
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
_UNIX_CAUSES = ("SIG", "EXIT_", "EXCEPT", "DPRINTF", "NOT_")
_LAST_WORDS_SECONDS = 60  # Writing a core file can take this long.
_SHADOW_CALLS = re.compile(r"(?i)NTsenders|NTreceivers")
_ERRNO = re.compile(r"errno[ =:]+(\d+)")
_SETTING = re.compile(
    r"(?:Syntax error in|Error parsing|(?:ERROR: )?Failed to parse|Can't define"
    r"|Invalid (?:expression|configuration|result \([^)]*\)) for) ([A-Z][A-Z\d_.]{2,63})\b"
    r"|([A-Z][A-Z\d_.]{2,63}) (?:in the condor configuration|not defined|must be defined)"
)


def log_of(daemon: str) -> str:
    return "the DAG's dagman.out" if daemon == DAGMAN else FILE_NAMES.get(daemon, "its log")


class Fatal:
    """What an EXCEPT says, and what follows from that."""

    def __init__(self, incident: Incident) -> None:
        self.daemon, self.file, line = incident.subject
        self.message = incident.facts.get("message", "")
        self.assertion = self.message.startswith("Assertion ERROR")
        errno = found[1] if (found := _ERRNO.search(self.message)) and found[1] in ERRNO_TEXT else ""
        self.where = f"{self.file} at line {line}" + (f" with errno {errno} ({ERRNO_TEXT[errno]})" if errno else "")
        self.said = f": {words.quoted(self.message[:300])}" if self.message else ""
        self.likely, self.covers = "", []
        self.advice = f"Fix what the message names; the lines before it in {log_of(self.daemon)} say what led up to it."
        if setting := _SETTING.match(self.message):
            name = setting[1] or setting[2]
            self.where += f", because the setting {name} in its configuration is invalid"
            self.advice = f"`condor_config_val -verbose {name}` gives the setting's file and line. Mend it there."
            self.covers = ["bad_config"]
        elif errno == "28":
            self.advice = "Free space on the disk that holds the file that it could not write."
            self.covers = ["disk_full"]
        elif _SHADOW_CALLS.search(self.file) or self.message.startswith("Can no longer talk to condor_starter"):
            self.likely = "The link between starter and shadow broke, or a call over it timed out (after 300 s)."
            self.advice = (
                "Look at the network link between the starter and the shadow (firewalls, dropped connections), "
                "and at the load on the submit host."
            )
        elif "corrupt log record" in self.message:
            self.likely = "The job queue log was damaged, often by a full disk or a power cut."
            self.advice = "Stop the schedd, copy job_queue.log in the spool, and repair the record that is named."
            self.covers = ["job_queue_corrupt"]
        elif "ProcD" in self.message:
            self.advice = "Read ProcLog, and look for what killed the procd."
            self.covers = ["procd"]


def last_words(incidents: list[Incident], deaths: Incident) -> list[Incident]:
    """The fatal errors or dumps that came just before these deaths, the commonest first."""

    def shared(incident: Incident) -> int:
        if len(incident.times) < incident.count and incident.first <= deaths.last < incident.times[0]:
            return int(incident.first >= deaths.first - _LAST_WORDS_SECONDS)
        by_pid = len(set(incident.pids) & set(deaths.pids))
        if incident.pids and deaths.pids and max(incident.count, deaths.count) <= len(deaths.pids) and not by_pid:
            return 0
        return len(near(incident.times, deaths.times, _LAST_WORDS_SECONDS, 2)) or by_pid

    return sorted(filter(shared, incidents), key=shared, reverse=True)


def crashes(incidents: Incidents, daemons: Mapping[str, Daemon], now: float) -> Iterator[Finding]:
    """A finding for each crash loop, and one for all of a daemon's other crashes."""
    lone, episodes = defaultdict(list), []
    for crash in incidents.take("crash"):
        if "looped" in crash.facts:
            episodes.append(crash)
        else:
            lone[crash.subject[0]].append(crash)
    episodes += map(merged, lone.values())
    fatals, dumps = incidents.look("fatal"), incidents.look("dump")
    for crash in episodes:
        name = crash.subject[0]
        own_dumps = last_words([dump for dump in dumps if dump.subject[0] == name and dump.last], crash)
        if any(not cause.startswith(_UNIX_CAUSES) for cause in crash.sums):
            # A core file has no time, so only a Windows exception can claim it.
            own_dumps += [dump for dump in reversed(dumps) if dump.subject[0] == name and not dump.last]
        own_fatals = last_words([fatal for fatal in fatals if fatal.subject[0] == name], crash)
        incidents.use(*own_dumps, *own_fatals)
        finding = _crash(crash, own_fatals, own_dumps, daemons.get(name, Daemon()), now)
        for kind in finding.covers:
            incidents.use(*(e for e in incidents.look("error", kind, name) if words.overlap(e, crash)))
        if "NOT_RESPONDING" in crash.sums:
            incidents.use(*(e for e in incidents.look("error", "hung_child", MASTER) if words.overlap(e, crash, 600)))
        yield finding


def _crash(crash: Incident, fatals: list[Incident], dumps: list[Incident], daemon: Daemon, now: float) -> Finding:
    name, looped, latest = crash.subject[0], "looped" in crash.facts, crash.last >= daemon.last_crash
    looping = looped and latest and daemon.streak(now) >= CRASH_LOOP and not daemon.stopped_on_request
    fault = FAULTS["crash_loop"] if looped else FAULTS["crash"]
    title = f"The {name} {'is crash-looping' if looping else 'crash-looped' if looped else 'crashed'}"
    causes = sorted(crash.sums, key=lambda cause: -crash.sums[cause])
    meaning, advice = _CAUSES.get(next(iter(causes), ""), ("", f"Read the end of {log_of(name)} before each death."))
    counted = causes if len(causes) == 1 else [f"{c} ({words.times(int(crash.sums[c]))})" for c in causes]
    summary = f"The {name} died {words.times(crash.count)}" + (f" of {words.listing(counted)}" if causes else "")
    if meaning and len(causes) == 1:
        summary += f" ({meaning})"
    if len(crash.spans) * 2 > crash.count and max(crash.spans) < 60:
        summary += ", within seconds of starting"
    finding = Finding(fault.kind, fault.severity if looping else WARNING, title, "", advice, daemon=name)
    finding.subject, finding.lasting = "-".join(crash.subject) if looped else name, looped
    finding.covers = [FAULTS["crash"].kind] if looped else []
    if dump := next((dump for dump in dumps if dump.subject[1]), None):
        waiting = re.search("select|poll", dump.subject[1])
        source = "stack dump" if dump.last else "core file"
        summary += f". Its {source} {'shows it waiting' if waiting else 'puts the fault'} in {dump.subject[1]}"
        if not dump.last:
            finding.likely = "The core file has no time in it, so it is only likely to be of one of these crashes."
        elif waiting:
            finding.likely = "The daemon was waiting, not working, so the signal probably came from outside."
            finding.advice = f"Find what sent the signal: in {log_of(name)}, si_pid just above the dump is the sender."
    said = ""
    if fatals:
        fatal = Fatal(fatals[0])
        summary += f". It logged a fatal error in {fatal.where}"
        said, finding.likely, finding.advice = fatal.said, fatal.likely or finding.likely, fatal.advice
        finding.covers += [FAULTS["fatal_error"].kind, *fatal.covers]
    state = "."
    if daemon.recovered(now) and latest:
        state = ". It has since stayed up."
    elif latest and not daemon.up and daemon.expected:
        state = ". It is down as of the last line."
        finding.advice += f" Then `condor_on -daemon {name}` skips the master's wait."
        if now - daemon.went_down >= FAULTS["daemon_down"].threshold:
            finding.severity = FAULTS["daemon_down"].severity
            finding.covers.append(FAULTS["daemon_down"].kind)
    finding.summary, finding.public = summary + said + state, (title, summary + state)
    return finding.based_on(crash, lines_of(fatals), lines_of(dumps, 4))


def start_failures(incidents: Incidents, daemons: Mapping[str, Daemon]) -> Iterator[Finding]:
    fault = FAULTS["start_failed"]
    for failed in incidents.take("start_failed"):
        name = failed.subject[0]
        daemon = daemons.get(name, Daemon())
        down = daemon.expected and not daemon.up
        summary = f"The master could not start the {name} ({words.times(failed.count)})."
        advice = (
            f"Check that the program that `condor_config_val -verbose {name.upper()}` names is there and can be run. "
            f"Then run `condor_on -daemon {name}`."
        )
        if name not in FILE_NAMES:
            # The line has only the program's path, which may be the very thing that is wrong.
            advice = f"`condor_config_val -summary` shows the setting that names the program. {fault.advice}"
        finding = Finding(fault.kind, fault.severity if down else WARNING, "", summary, advice, subject=name)
        finding.title, finding.daemon = f"The {name} {'cannot' if down else 'could not'} be started", name
        finding.covers = [FAULTS["daemon_down"].kind] if down else []
        yield finding.based_on(failed)


def fatal_errors(incidents: Incidents, idle_slots: dict[str, Slot], shadows: bool) -> Iterator[Finding]:
    """The shadows', or all the others. Takes out of `idle_slots` those that a starter's death accounts for."""
    fault = FAULTS["fatal_error"]
    taken = [incident for incident in incidents.look("fatal") if (incident.subject[0] == SHADOW) == shadows]
    incidents.use(*taken)
    for incident in taken:
        fatal = Fatal(incident)
        name = fatal.daemon
        who = f"{name.capitalize()}s" if name in (SHADOW, STARTER) and incident.count > 1 else f"The {name}"
        who = {OTHER: "A daemon", DAGMAN: "DAGMan"}.get(name, who)
        verb = "failed an assertion" if fatal.assertion else "stopped with a fatal error"
        title, after = f"{who} {verb} in {fatal.file}", "."
        summary = f"{who} {verb} {words.times(incident.count)} in {fatal.where}"
        if span := words.typical(incident.spans):
            summary += f", {span} after starting"
        finding = Finding(fault.kind, fault.severity_of(incident.count), title, "", fatal.advice, fatal.likely)
        finding.subject, finding.daemon, finding.covers = "-".join(incident.subject), name, fatal.covers
        finding.jobs = incident.jobs
        causes = [e for kind in fatal.covers for e in incidents.look("error", kind, name) if words.overlap(e, incident)]
        incidents.use(*causes)
        related = lines_of(causes, 1)
        if name == STARTER:
            exits = [each for each in incidents.look("starter_exit", "4") if words.overlap(each, incident)]
            incidents.use(*exits)
            related += lines_of(exits, 1)
            finding.covers += [FAULTS["starter_death"].kind] * len(exits)
            left = [slot for slot, state in idle_slots.items() if state.since >= incident.first]
            if left and incident.count > 1:
                after = f". {slots_stay(left)} Claimed/Idle afterwards."
                related += [line for slot in left if (line := idle_slots.pop(slot).line)][:2]
                finding.covers.append(FAULTS["stuck_slots"].kind)
        finding.summary, finding.public = summary + fatal.said + after, (title, summary + after)
        yield finding.based_on(incident, related)


def other_deaths(incidents: Incidents) -> Iterator[Finding]:
    """What is left when no MasterLog line goes with it."""
    fault = FAULTS["crash_dump"]
    for dump in incidents.take("dump"):
        name, function = dump.subject[0] or "daemon", dump.subject[1]
        source = "stack dump" if dump.last else "core file"
        summary = f"A {name} left a {source} {words.times(dump.count)}" + (f", in {function}." if function else ".")
        related = incidents.take("starter_exit", "signal") if name == STARTER else []
        if signals := [signal for each in related for signal in each.names]:
            summary += f" The startd saw starters die of {words.listing(signals)}."
        finding = Finding(fault.kind, fault.severity, f"A {name} crashed", summary, _BUG, daemon=name)
        finding.subject = f"{name}-{words.digest(function)}"
        finding.covers = [FAULTS["starter_death"].kind] * len(related)
        yield finding.based_on(dump, lines_of(related))
    fault = FAULTS["starter_death"]
    for death in incidents.take("starter_exit"):
        status = death.subject[0]
        killer = words.listing(list(death.names) or ["a signal"])
        how = f"were killed by {killer}" if status == "signal" else f"exited with status {status}"
        summary = f"Starters {how} {words.times(death.count)}, which ends the job that each was running."
        finding = Finding(fault.kind, fault.severity_of(death.count), "Starters died", summary, fault.advice)
        finding.subject, finding.daemon = status, STARTER
        yield finding.based_on(death)


def slots_stay(names: list[str]) -> str:
    if len(names) == 1:
        return f"Slot {names[0]} stays" if names[0] else "The slot stays"
    return f"{len(names)} slots stay"
