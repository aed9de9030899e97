"""Findings about what is not working now: a dead master, a daemon that is down or frozen, and stuck slots.

These are reported for as long as they last, even if they began before a report's window.
"""

from collections.abc import Iterator, Mapping

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR
from htcondor_exporter.detectors import finding as words
from htcondor_exporter.detectors.daemons import Fatal, last_words, log_of, slots_stay
from htcondor_exporter.detectors.finding import Finding, Incidents, lines_of
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import WARNING, Fault
from htcondor_exporter.trackers.daemons import Daemon, DaemonsState
from htcondor_exporter.trackers.grid import GridState
from htcondor_exporter.trackers.journal import Incident
from htcondor_exporter.trackers.liveness import Freeze
from htcondor_exporter.trackers.negotiator import NegotiatorState
from htcondor_exporter.trackers.slots import Slot

_NOTICE_SECONDS = 180  # A daemon looks for its parent every two minutes.
_RELOAD_SECONDS = 30
_SYNTAX_ERROR = "A configuration file has a syntax error. The master then dies and cannot log why."


def _lasting(fault: Fault, title: str, summary: str, daemon: str, since: int, now: float) -> Finding:
    finding = Finding(fault.kind, fault.severity, title, summary, fault.advice, subject=daemon, daemon=daemon)
    finding.count, finding.first, finding.last, finding.times = 1, since, max(since, int(now)), [since]
    finding.lasting = True
    return finding


def master_deaths(incidents: Incidents, state: DaemonsState, now: float) -> Iterator[Finding]:
    reports = incidents.take("master_death")
    if dead := bool(state.master_death()):
        reports = reports or incidents.ever("master_death")
    if not reports:
        return
    # Each daemon tells of the same death in its own time.
    told = sorted(at for report in reports for at in report.times)
    deaths = [told[0]]
    for at in told:
        if at - deaths[-1] > _NOTICE_SECONDS:
            deaths.append(at)
    death, fault = deaths[-1], FAULTS["master_died"]
    reports = [report for report in reports if report.last >= death]
    # With no MasterLog, nothing shows a new master but other daemons' lines that go on.
    dead |= MASTER not in state.daemons and now - told[-1] <= _NOTICE_SECONDS
    title = "The master died, and HTCondor is down" if dead else "The master died"
    finding = _lasting(fault, title, "", MASTER, deaths[0], now if dead else told[-1])
    finding.count, finding.times, finding.lasting = len(deaths), deaths, len(deaths) == 1
    finding.severity = fault.severity if dead else WARNING
    finding.covers = [FAULTS["daemon_down"].kind] if dead else []
    finding.evidence = [report.lines[-1] for report in reports if report.lines][:5]
    summary, said = _why_the_master_died(incidents, finding, death)
    after = "."
    if orphans := sorted(report.subject[0] for report in reports if report.subject[0] != MASTER):
        after += f" The {words.listing(orphans)} logged that {'it' if said else 'the master'} had gone, and shut down."
    if len(deaths) > 1:
        after += f" It has died {words.times(len(deaths))}."
    after += " No master has started since." if dead else " A master has run since."
    if not dead:
        finding.advice = (
            "HTCondor is running again. Keep the logs and the kernel's log of that time, and mend the cause."
        )
    finding.summary, finding.public = summary + said + after, (title, summary + after)
    yield finding


def _why_the_master_died(incidents: Incidents, finding: Finding, at: int) -> tuple[str, str]:
    """The start of the summary, and what it quotes. Adds advice and evidence."""
    moment = Incident("master_death", [], 1, at, at, [at])
    fatals, dumps = (last_words(incidents.ever(kind, MASTER), moment) for kind in ("fatal", "dump"))
    taken = [each for kind in ("fatal", "dump") for each in incidents.look(kind, MASTER)]
    incidents.use(*(each for each in taken if words.near(each.times, finding.times, 60, 2)))
    finding.evidence[:0] = [
        line for line in (*lines_of(fatals, 1), *lines_of(dumps, 4)) if line not in finding.evidence
    ]
    if fatals:
        fatal = Fatal(fatals[0])
        finding.advice = f"{fatal.advice} Then start HTCondor with `systemctl restart condor` (untested)."
        finding.covers += [FAULTS["fatal_error"].kind, *fatal.covers]
        return f"The master stopped with a fatal error in {fatal.where}", fatal.said
    if dumps:
        return "The master crashed, and left a stack dump in MasterLog", ""
    began, ended = ([t for each in incidents.ever("reload", word) for t in each.times] for word in ("began", "ended"))
    reloads = words.near(began, [at], _NOTICE_SECONDS, 0)
    if reloads and not any(max(reloads) <= t <= at for t in ended):
        finding.likely = _SYNTAX_ERROR
        finding.first = min(finding.first, max(reloads))
        if max(reloads) == max(began):
            finding.evidence[:0] = lines_of(incidents.ever("reload", "began"))
        return "The master began to re-read its configuration, and logged nothing more", ""
    finding.likely = "It was killed, perhaps for lack of memory, or it met a broken configuration file on a reload."
    return "The master ended with no clean shutdown", ""


def unclean_starts(incidents: Incidents) -> Iterator[Finding]:
    """A power cut, or a kill of the whole service, leaves no daemon to tell of it."""
    told = [at for report in incidents.ever("master_death") for at in report.times]
    for starts in incidents.take("unclean_start"):
        if times := words.unexplained(starts, told, _NOTICE_SECONDS):
            summary = f"A master started {words.times(len(times))} with no shutdown of the last one in MasterLog."
            advice = "Read the kernel's log of that time. Jobs that ran on this host have started over."
            likely = "The host crashed or lost power, or all of HTCondor was killed at once."
            title = "HTCondor was cut off, and started again"
            finding = Finding(FAULTS["master_died"].kind, WARNING, title, summary, advice, likely, subject="unclean")
            finding.based_on(starts)
            finding.count, finding.first, finding.last, finding.times = len(times), times[0], times[-1], times
            yield finding


def unfinished_reload(incidents: Incidents, state: DaemonsState, wrote: int, now: float) -> Iterator[Finding]:
    """MasterLog ends as a reload begins. Its daemons take two minutes to miss the master, or were killed with it."""
    began, ended = (max((e.last for e in incidents.ever("reload", word)), default=0) for word in ("began", "ended"))
    master, fault = state.current().get(MASTER), FAULTS["master_died"]
    if master and master.up and max(ended, state.master_spoke) < began == wrote <= now - _RELOAD_SECONDS:
        summary = "The master began to re-read its configuration, and has logged nothing since."
        finding = _lasting(
            fault, "The master did not finish reloading its configuration", summary, MASTER, began, began
        )
        finding.severity, finding.subject, finding.likely = WARNING, "reload", _SYNTAX_ERROR
        finding.evidence = lines_of(incidents.ever("reload", "began"))
        yield finding


def silent_master(daemons: Mapping[str, Daemon], touched: float, now: float) -> Iterator[Finding]:
    master, fault = daemons.get(MASTER), FAULTS["master_silent"]
    if touched and master and master.up and now - touched > fault.threshold:
        summary = f"MasterLog has not been touched for {words.duration(now - touched)}, and shows no clean exit."
        finding = _lasting(fault, "The master is silent", summary, MASTER, int(touched), now)
        finding.likely = "The master was killed or hangs, so the states of its daemons are stale."
        yield finding


def frozen(freezes: Mapping[str, Freeze], now: float) -> Iterator[Finding]:
    for name, freeze in sorted(freezes.items()):
        log, length = log_of(name), words.duration(now - freeze.since)
        summary = f"The {name} has not exited, but it has not "
        summary += f"touched {log} for {length}" if freeze.untouched else f"written to {log} for {length}"
        summary += (
            ", while other daemons' calls to it time out." if freeze.complained_of else ", as it does each minute."
        )
        finding = _lasting(
            FAULTS["daemon_frozen"], f"The {name} is frozen and does not respond", summary, name, freeze.since, now
        )
        finding.advice = finding.advice.replace("condor_NAME", f"condor_{name}")
        finding.likely = "It is stopped, or waits for a file system or a name server. The master waits an hour for it."
        yield finding


def down(daemons: Mapping[str, Daemon], told: list[Finding], now: float) -> Iterator[Finding]:
    """The daemons whose end no other finding tells, because it was before the window or is not in the logs."""
    fault = FAULTS["daemon_down"]
    known = {finding.daemon for finding in told if fault.kind in finding.covers or finding.kind == "crash_loop"}
    for name, daemon in sorted(daemons.items()):
        is_down = daemon.expected and not daemon.up and 0 < daemon.went_down <= now - fault.threshold
        if is_down and not known & {name, MASTER}:
            summary = f"The {name} has been down for {words.duration(now - daemon.went_down)}, and nobody stopped it."
            finding = _lasting(fault, f"The {name} is down", summary, name, daemon.went_down, now)
            finding.advice = finding.advice.replace("NAME", name)
            yield finding


def stalled_negotiation(state: NegotiatorState, negotiator: Daemon | None, read: int, now: float) -> Iterator[Finding]:
    """NegotiatorLog is known up to the time `read`. A copy of it that just ends early shows nothing."""
    fault = FAULTS["negotiation_stalled"]
    since = max(state.finished or 0, negotiator.started if negotiator else 0)
    if since and (negotiator is None or negotiator.up):
        until = now if (state.started or 0) >= since else min(read, now)
        if until - since > max(fault.threshold, 3 * (state.duration or 0)):
            summary = f"The negotiator has finished no cycle for {words.duration(now - since)}. {fault.impact}"
            yield _lasting(fault, "Negotiation has stalled", summary, NEGOTIATOR, since, now)


def stuck_slots(idle_slots: Mapping[str, Slot], now: float) -> Iterator[Finding]:
    fault = FAULTS["stuck_slots"]
    if stuck := {name: slot for name, slot in idle_slots.items() if now - slot.since >= fault.threshold}:
        since = min(slot.since for slot in stuck.values())
        summary = f"{slots_stay(list(stuck))} Claimed/Idle, for up to {words.duration(now - since)}."
        finding = _lasting(fault, "Slots are stuck Claimed/Idle", summary, "", since, now)
        finding.count, finding.likely = len(stuck), "The submit host holds the claim but cannot start a job on it."
        finding.evidence = [slot.line for slot in stuck.values() if slot.line][:5]
        yield finding


def grid_resources(incidents: Incidents, state: GridState, now: float) -> Iterator[Finding]:
    fault, down_since = FAULTS["grid_resource_down"], state.down(now)
    outages = {each.subject[0]: each for host in down_since for each in incidents.ever("grid", host)}
    for host, outage in (outages | {each.subject[0]: each for each in incidents.take("grid")}).items():
        summary = f"The gridmanager found {host} down {words.times(outage.count)}"
        if host in down_since:
            title, severity = f"The grid resource {host} is down", fault.severity
            summary += f", and has not found it up since. {fault.impact}"
        else:
            title, severity = f"The grid resource {host} was down", fault.severity_of(0)
            summary += ". There is no later news of it." if state.is_down(host) else ". It is up again."
        finding = Finding(fault.kind, severity, title, summary, fault.advice, subject=host, jobs=outage.jobs)
        yield finding.based_on(outage)
