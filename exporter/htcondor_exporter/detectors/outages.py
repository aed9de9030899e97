"""What did not work for a while: a daemon that is down, silent or frozen, stuck slots, and grid resources."""

from collections.abc import Iterator, Sequence

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR
from htcondor_exporter.detectors.crashes import slots_stay
from htcondor_exporter.detectors.fatal import log_of
from htcondor_exporter.detectors.situation import Ending, Situation, cite, first_from
from htcondor_exporter.detectors.waiting import facts_of
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import RECOVERED, UNKNOWN, Measure
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import DISCONNECTED
from htcondor_exporter.phrases import duration, listing, plural, times
from htcondor_exporter.trackers.liveness import SAME_CALL_SECONDS, SILENT_SECONDS

_CONDITION = "condition"


def _outage(
    situation: Situation,
    kind: str,
    daemon: str,
    parts: Sequence[Observation],
    words: tuple[str, str, str],
    ending: Ending | None = None,
) -> Found:
    """`words` are its title while it lasts, its title afterwards, and its summary, with {length}."""
    ending = ending or situation.ending(*parts)
    length = situation.lasted(min(part.first for part in parts), ending)
    title, summary = words[bool(ending[1])], words[2].replace("{length}", duration(length))
    severity = situation.faults[kind].severity
    found = situation.found(kind, f"{kind}:{daemon}", parts, title, summary, severity, ending, daemon=daemon)
    found.incident.lasting = True
    # A tracker has already decided that it lasted too long.
    found.incident.measures = [Measure(kind, max(length, situation.faults[kind].threshold), {"daemon": daemon})]
    return found


def silent_master(situation: Situation) -> Iterator[Found]:
    summary = "MasterLog was not touched for {length}, and shows no clean exit."
    for silence in situation.seen(_CONDITION, "master_silent"):
        words = "The master is silent", "The master was silent", summary
        found = _outage(situation, "master_silent", MASTER, [silence], words)
        found.incident.likely = "The master was killed or hung, so the states of its daemons were not known."
        yield found


def frozen(situation: Situation) -> Iterator[Found]:
    """`serve` sees a freeze as it happens. Afterwards, the logs show a gap in which calls to the daemon timed out."""
    seen = {(each.subject[1], int(each.subject[2])): each for each in situation.seen(_CONDITION, "daemon_frozen")}
    gaps = {(gap.subject[0], gap.first): gap for gap in _gaps_with_complaints(situation)}
    for name, wrote in seen | gaps:
        live, gap = seen.get((name, wrote)), gaps.get((name, wrote))
        freeze = live or gap
        assert freeze
        ending = situation.ending(live) if live else (freeze.last, RECOVERED)
        if gap:
            ending = min(ending[0] or gap.last, gap.last), RECOVERED
        log, has = log_of(name), "had" if ending[1] else "has"
        summary = f"The {name} {has} not exited, but it {has} not "
        summary += f"touched {log}" if "untouched" in freeze.facts else f"written to {log}"
        if gap or "complained_of" in freeze.facts:
            summary += f" for {{length}}, while other daemons' calls to it {'timed' if ending[1] else 'time'} out."
        else:
            summary += " for {length}, as it does each minute."
        words = f"The {name} is frozen and does not respond", f"The {name} was frozen and did not respond", summary
        found = _outage(situation, "daemon_frozen", name, [freeze], words, ending)
        found.made_of += [gap] if live and gap else []
        found.anchor, found.incident.count = wrote, 1
        found.incident.likely = "It was stopped, or waited for a file system or a name server."
        calls = [each for each in situation.seen("complaint", name) if wrote < each.last <= (ending[0] or each.last)]
        found.explains += calls
        cite(found, (line for each in calls[:3] for line in each.lines[:1]))
        yield found


def _gaps_with_complaints(situation: Situation) -> Iterator[Observation]:
    for _, name in situation.observations.keys("complaint"):
        complaints = situation.times("complaint", name)
        ends = [at for kind in ("stop", "crash", "start") for at in situation.times(kind, name)]
        ends += (*situation.times("stop", MASTER), *situation.times("master_death"))
        for gap in situation.seen("silence", name):
            until = min(gap.last, first_from(ends, gap.first + 1))
            calls = [at for at in complaints if gap.first + SAME_CALL_SECONDS < at <= until]
            # An idle daemon writes nothing either, so one call that timed out proves too little.
            if calls and calls[-1] - gap.first >= SILENT_SECONDS and calls[-1] - calls[0] > SAME_CALL_SECONDS:
                yield gap


def down(situation: Situation) -> Iterator[Found]:
    """The daemons whose end is not in the logs."""
    for outage in situation.seen(_CONDITION, "daemon_down"):
        name = outage.subject[1]
        ends = (*situation.seen("crash", name), *situation.seen("start_failed", name))
        if not any(end.first - 60 <= outage.first <= end.last + 60 for end in ends):
            summary = f"The {name} was not running for {{length}}, and nobody had stopped it."
            words = f"The {name} is down", f"The {name} was down", summary
            yield _outage(situation, "daemon_down", name, [outage], words)


def stalled_negotiation(situation: Situation) -> Iterator[Found]:
    summary = f"The negotiator finished no cycle for {{length}}. {situation.faults['negotiation_stalled'].impact}"
    for stall in situation.seen(_CONDITION, "negotiation_stalled"):
        words = "Negotiation has stalled", "Negotiation stalled", summary
        found = _outage(situation, "negotiation_stalled", NEGOTIATOR, [stall], words)
        found.anchor = int(stall.subject[2])
        yield found


def stuck_slots(situation: Situation) -> Iterator[Found]:
    for slots in situation.together(situation.seen(_CONDITION, "stuck_slots")):
        names = list(dict.fromkeys(slot.subject[1] for slot in slots if not slot.recovered))
        who = slots_stay(names) if names else slots_stay(list({slot.subject[1] for slot in slots}), past=True)
        words = "Slots are stuck Claimed/Idle", "Slots were stuck Claimed/Idle", f"{who} Claimed/Idle, for {{length}}."
        found = _outage(situation, "stuck_slots", "", slots, words)
        found.incident.likely = "The submit host held the claim, but could not start a job on it."
        slot = "".join(names[:1]) or "slot1"
        found.incident.advice = situation.advice(situation.faults["stuck_slots"].advice, slot=slot)
        yield found


def disconnected(situation: Situation) -> Iterator[Found]:
    """Only while it lasts. Then either the jobs have run on, or their lost runs are an incident."""
    fault = situation.faults["node_lost"]
    for seen in (each for each in situation.seen(_CONDITION, DISCONNECTED) if not each.recovered):
        node, told = seen.subject[1], facts_of(seen)
        nodes, count, node_count = told["nodes"].split(), int(told["count"]), int(told["node_count"])
        found = situation.found(
            "reconnect_failed",
            f"{DISCONNECTED}:{node}",
            [seen],
            f"{plural(count, 'job')} lost contact with {node or plural(node_count, 'node')}",
            f"For {duration(situation.now - seen.first)} their shadows have been trying to reconnect to "
            f"{listing([*nodes, 'others'] if node_count > len(nodes) else nodes)}. Meanwhile condor_q shows them as "
            "running. If the jobs are gone, they start over only when their leases run out.",
            WARNING,
            likely="The node went down, restarted or was cut off." if node else "The network to the nodes is down.",
            advice=situation.advice(fault.advice, execute_host=nodes[0]),
            why=DISCONNECTED,
            execute_host=node,
            about=node,
            lasting=True,
        )
        found.jobs = found.incident.jobs = told["jobs"].split()
        found.incident.job_count = count
        yield found


def grid_resources(situation: Situation) -> Iterator[Found]:
    fault, down_now = situation.faults["grid_resource_down"], situation.state.grid.down(situation.now)
    for outage in situation.seen("grid"):
        host, ending = outage.subject[0], situation.ending(outage)
        if not outage.recovered and host not in down_now:
            ending = outage.last, UNKNOWN
        length = situation.lasted(outage.first, ending)
        after = {RECOVERED: ". It is up again.", UNKNOWN: ". There is no later news of it."}
        yield situation.found(
            fault.kind,
            f"{fault.kind}:{host}",
            [outage],
            f"The grid resource {host} {'was' if ending[1] else 'is'} down",
            f"The gridmanager found {host} down {times(outage.count)}"
            + after.get(ending[1], f", and has not found it up since. {fault.impact}"),
            INFO if ending[1] and length < fault.threshold else fault.severity,
            ending,
            lasting=True,
            about=host,
            measures=[situation.measure(fault.kind, length, resource=host)],
        )
