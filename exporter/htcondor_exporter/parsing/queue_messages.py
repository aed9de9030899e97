"""What SchedLog, StartLog, NegotiatorLog and dagman.out say about jobs that wait."""

from htcondor_exporter.condor.lognames import DAGMAN, NEGOTIATOR, SCHEDD, STARTD
from htcondor_exporter.condor.names import host_of
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import queue_events as queue
from htcondor_exporter.parsing.daemon_messages import SLOT
from htcondor_exporter.parsing.rule import JOB, N, Rule
from htcondor_exporter.patterns import lazy

_CLAIM = r"(?:([^ <\n]{1,300}+) |)<([^ >\n]{1,600}+)>"
_WORD = r"[^ \n]{1,300}+"
_FALSE_CLAUSE = lazy(r"\n\[\d++\] ++0 ++([^\[\n].{0,200})")
_RESOURCE = lazy(r"Request(?:Cpus|Memory|Disk|GPUs)\b")
_NO_SLOTS = 2**31 - 1  # What is left of no ceiling at all, which the negotiator blames when it has no slot to give.


def _not_sent(origin: ev.Origin, slot: str | None, address: str, error: str) -> ev.Event:
    if "AUTHENTICATE" in error or "authenticat" in error.lower():
        why = "authentication"
    elif "DENIED" in error:
        why = "denied"
    else:
        why = "unreachable" if "connect" in error.lower() else "broken_off"
    return queue.ClaimFailed(origin, host_of(slot, address), why, error)


def _analysed(origin: ev.Origin, _slot: str | None, analysis: str) -> ev.Event:
    """From 23.x on, the startd lists each clause of its requirements with 1 or 0."""
    clause = found[1].strip() if (found := _FALSE_CLAUSE.search(analysis)) else ""
    return queue.ClaimExplained(origin, "full" if _RESOURCE.search(clause) and "<=" in clause else "start", clause)


def _counted(origin: ev.Origin, *columns: str) -> ev.Event:
    done, pre, queued, post, ready, unready, failed = map(int, columns)
    return queue.DagCounted(origin, done, pre + queued + post, ready, unready, failed)


def _of_job(origin: ev.Origin, job: str | None) -> ev.Origin:
    return ev.Origin(origin.at, origin.daemon, job=job or "")


_SCHEDD = (
    Rule(
        (SCHEDD,),
        r"Negotiating for (?:\w++: ([^ \n]{1,100}+)|)",
        queue.NegotiatorCalled,
        "Negotiating for owner: alice@example.org",
        evidence=False,
        frequent=True,
    ),
    Rule(
        (SCHEDD,),
        r"Failed to send RESCHEDULE to ",
        queue.NegotiatorMissed,
        "Failed to send RESCHEDULE to unknown daemon: ",
    ),
    Rule(
        (SCHEDD,),
        rf"Job ({JOB}) released from hold:? ?(.*)",
        lambda o, job, reason: queue.JobReleased(_of_job(o, job), reason),
        "Job 8.0 released from hold: The system macro SYSTEM_PERIODIC_RELEASE expression evaluated to TRUE",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Successfully created sched universe process(?:\n.{{0,80}}? Starting add_shadow_birthdate\(({JOB})\)|)",
        lambda o, job: queue.StartedInside(_of_job(o, job)),
        "Successfully created sched universe process",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Spawned local starter \(pid {N}\) for job ({JOB})",
        lambda o, job: queue.StartedInside(_of_job(o, job)),
        "Spawned local starter (pid 192) for job 6.0",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        # Any other exit is a `SchedulerJobFailed`.
        rf"scheduler universe job \(({JOB})\) pid {N} exited with (?:status|code) (?:(0)|[23])\b",
        lambda o, job, code: queue.EndedInside(_of_job(o, job), bool(code), code),
        "scheduler universe job (3.0) pid 94 exited with code 0",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Local starter pid {N} for job ({JOB}) exited with status ({N})",
        lambda o, job, status: queue.EndedInside(_of_job(o, job), status == "100"),
        "Local starter pid 193 for job 7.0 exited with status 100",
        evidence=False,
    ),
    Rule(
        (SCHEDD,),
        rf"Request was NOT accepted for claim {_CLAIM}(?:[^ \n]*+ for {_WORD} ({JOB})|)",
        lambda o, slot, address, job: queue.ClaimFailed(o, host_of(slot, address), "refused", job=job or ""),
        "Request was NOT accepted for claim slot1@ep1.example.org <192.0.2.7:9618> for alice 1.0",
    ),
    Rule(
        (SCHEDD,),
        rf"Failed to send REQUEST_CLAIM to startd {_CLAIM}[^:\n]*+:? ?(.*)",
        _not_sent,
        "Failed to send REQUEST_CLAIM to startd slot1@ep1 <192.0.2.7:9618> for alice: SECMAN:2003:no connection",
    ),
    Rule(
        (SCHEDD,),
        rf"Response problem from startd when requesting claim {_CLAIM}",
        lambda o, slot, address: queue.ClaimFailed(o, host_of(slot, address), "broken_off"),
        "Response problem from startd when requesting claim slot1@ep1 <192.0.2.7:9618> for alice 1.0.",
    ),
)

_STARTD = (
    Rule(
        (STARTD,),
        rf"{SLOT}(?:STARTD Requirements do not match, w|Slot Requirements not satisfied|Machine requirements not sat)"
        r".*+((?>(?:\n[S\[ -].*+){0,60}))",
        _analysed,
        "slot1: Slot Requirements not satisfied.",
        evidence=False,
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}Job requirements not satisfied",
        lambda o, _slot: queue.ClaimExplained(o, "requirements"),
        "slot1: Job requirements not satisfied.",
        evidence=False,
    ),
    Rule(
        (STARTD,),
        r"(Can't parse attribute .* in description of slot type -1)",
        lambda o, text: queue.ClaimExplained(o, "dynamic_slot", text),
        """Can't parse attribute "disk=" in description of slot type -1""",
        evidence=False,
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}Failed to parse attributes for request",
        lambda o, _slot: queue.ClaimFailed(o, "", "dynamic_slot"),
        "slot1: Failed to parse attributes for request, aborting",
    ),
    Rule(
        (STARTD,),
        rf"{SLOT}(?:Partitionable slot can't be split|Request to (?:claim|create dslot) resource refused)",
        lambda o, _slot: queue.ClaimFailed(o, "", "refused"),
        "slot1: Request to claim resource refused.",
    ),
)

_NEGOTIATOR = (
    Rule(
        (NEGOTIATOR,),
        rf"Request ({JOB}): autocluster ({N}) \(request count {N} of ({N})",
        queue.JobOffered,
        "Request 00001.00000: autocluster 1 (request count 1 of 20)",
        evidence=False,
        frequent=True,
    ),
    Rule(
        (NEGOTIATOR,),
        rf"Rejected ({JOB}) ([^ \n]++) (<[^ \n]*>): (.*)",
        queue.JobRejected,
        "Rejected 1.0 alice@example.org <192.0.2.1:9618>: no match found",
        frequent=True,
    ),
    Rule(
        (NEGOTIATOR,),
        rf"Matched ({JOB}) [^ \n]++ (<[^ \n]++)",
        queue.MatchMade,
        "Matched 1.0 alice@example.org <192.0.2.1:9618> preempting none <192.0.2.7:9618> slot1@ep1",
        evidence=False,
        frequent=True,
    ),
    Rule(
        (NEGOTIATOR,),
        rf"Negotiation with ({_WORD}) skipped because (?:submitterCeiling remaining is (-?{N})|of time lim|MAX_TIME)",
        lambda o, name, left: (
            queue.TurnSkipped(o, "", "no_slots")
            if left and int(left) == _NO_SLOTS
            else queue.TurnSkipped(o, name, "ceiling" if left else "time_limit")
        ),
        "Negotiation with alice@example.org skipped because of time limits:",
        evidence=False,
    ),
    Rule(
        (NEGOTIATOR,),
        rf"Group ({_WORD}) (?:- skipping, at or over quota|is using its quota)",
        lambda o, group: queue.TurnSkipped(o, group, "quota"),
        "Group group_physics - skipping, at or over quota (quota=10) (usage=10) (allocation=10)",
        evidence=False,
    ),
    Rule(
        (NEGOTIATOR,),
        rf"group quotas: groups= {N} ++requesting= {N} ++served= {N} ++unserved= ({N}).*? surplus= ([\d.]{{1,20}}+)",
        queue.GroupsServed,
        "group quotas: groups= 3  requesting= 2  served= 1  unserved= 1  requested= 5  allocated= 1  surplus= 7",
    ),
    Rule(
        (NEGOTIATOR,),
        r"Halting negotiation: no slots available",
        lambda o: queue.TurnSkipped(o, "", "no_slots"),
        "Halting negotiation: no slots available to match",
        evidence=False,
    ),
)

_DAGMAN = (
    Rule(
        (DAGMAN,),
        rf"Event: ULOG_(\w++) for (?:HT|)Condor (?:Node|Job) ({_WORD}) \(({JOB})",
        queue.DagNodeEvent,
        "Event: ULOG_JOB_HELD for HTCondor Node align (8.0.0) {12/29/26 03:15:27}",
        frequent=True,
    ),
    Rule((DAGMAN,), rf"Workflow batch-id: <({JOB})>", queue.DagIdentified, "Workflow batch-id: <1.0>", evidence=False),
    # These two sound like errors. One comes with every POST script, and a user's DAGMan may not read the other.
    Rule(
        (DAGMAN,),
        r"""Warning: mysin has length 0|Can't open directory "[^"\n]*+(?<=passwords\.d)" """,
        lambda origin: None,
        "Warning: mysin has length 0 (ignore if produced by DAGMan; see gittrac #4987, #5031)",
        evidence=False,
    ),
    Rule((DAGMAN,), r"DAG status: 6 ", queue.DagHalted, "DAG status: 6 (DAG_STATUS_HALTED)"),
    Rule((DAGMAN,), r"Hold reason: (.*)", queue.DagHoldReason, "Hold reason: via condor_hold (by user alice)"),
    Rule(
        (DAGMAN,),
        rf"Retrying node ({_WORD}) ",
        queue.DagNodeGoesOn,
        "Retrying node fit (retry #1 of 1)...",
        evidence=False,
    ),
    Rule(
        (DAGMAN,),
        rf"POST Script of (?:[Nn]ode|Job) ({_WORD}) completed successfully",
        queue.DagNodeGoesOn,
        "POST Script of node fit completed successfully.",
        evidence=False,
    ),
    Rule(
        (DAGMAN,),
        rf"Submitting (?:HT|)Condor (?:Node|Job) ({_WORD}) ",
        queue.DagSubmitting,
        "Submitting HTCondor Node fit job(s)...",
        evidence=False,
        frequent=True,
    ),
    Rule((DAGMAN,), r"(PRE|POST) Script: (.*)", queue.DagScriptListed, "POST Script: verify.sh", evidence=False),
    Rule(
        (DAGMAN,),
        " ++".join([r"(\d{1,9}+)"] * 7) + r"(?: ++\d++|) *+(?=\n)",
        _counted,
        "3       0        1       0       0          5        3",
        frequent=True,
    ),
    Rule(
        (DAGMAN,),
        r"(\d{1,9}+) seconds since last log event",
        queue.DagQuiet,
        "600 seconds since last log event",
        frequent=True,
    ),
)

QUEUE_RULES = (*_SCHEDD, *_STARTD, *_NEGOTIATOR, *_DAGMAN)
