"""DAGs that fail or are stuck, from each one's dagman.out and from SchedLog."""

import re
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.lognames import DAGMAN
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import Condition
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import queue_events as news
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim
from htcondor_exporter.trackers.matches import facts

ERROR_SECONDS = 5  # DAGMan gives up this soon after the error that makes it.
_MAX_ERRORS = 3
_MAX_DAGS = 200
_MAX_TEXT = 200
_MAX_NODES = 20
_HUNG_SECONDS = 1800
_SILENT_SECONDS = 3 * 3600  # A DAGMan that waits says so every 10 minutes.
WHY = "why "  # Starts the name of the fact that has one node's error.
_ENDS_A_HOLD = ("JOB_RELEASED", "JOB_ABORTED", "JOB_TERMINATED", "EXECUTE")
_RESTART = "3"
_CYCLE = "a cycle exists"
_JOB = re.compile(r"condor_scheduniv_exec\.(\d{1,12}\.\d{1,9}) ", re.ASCII)
_EXCEPTION = ("4", "44")


class DagRun(Struct, omit_defaults=True):
    """One process of DAGMan."""

    started: int = 0
    name: str = ""
    job: str = ""  # DAGMan's own.
    node: str = ""  # The last that had a failed attempt, or was listed.
    why: str = ""
    errors: list[tuple[int, str]] = []  # The latest, which may turn out to be why the DAG ends.
    submit_failed: bool = False
    listed: bool = False
    line: ev.Line | None = None
    failed: bool = False
    removed: bool = False
    halted: bool = False
    heard: int = 0  # Its last sign of life.
    failing: dict[str, str] = {}  # By node, how its last attempt failed.
    submit_errors: dict[str, str] = {}  # By node.
    submitting: str = ""  # The node.
    held: dict[str, tuple[str, str]] = {}  # By job: its node, and the reason.
    held_since: int = 0
    held_line: ev.Line | None = None
    ready: int = 0  # Nodes that could be submitted, while none is under way.
    waiting: int = 0  # Nodes whose parents are not done.
    hung_since: int = 0
    hung_line: ev.Line | None = None

    def just_logged(self, now: int) -> list[str]:
        return [text for at, text in self.errors if abs(now - at) <= ERROR_SECONDS]


class DagsState(Struct):
    runs: dict[str, DagRun] = {}  # By stream.


def name_and_job(state: DagsState, stream: str) -> tuple[str, str]:
    run = state.runs.get(stream)
    return (run.name, run.job) if run else ("", "")


class DagTracker(Tracker):
    def __init__(self, state: DagsState, context: Context) -> None:
        self._runs = state.runs
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            ev.ProcessStarted: self._started,
            ev.ProcessExited: self._exited,
            ev.DagNamed: self._named,
            ev.DagAttemptFailed: self._attempt_failed,
            ev.DagNodeListed: self._listed,
            ev.DagProblem: self._problem,
            ev.UnknownError: self._error,
            ev.KnownError: self._error,
            ev.DagFailed: self._failed,
            ev.DagRemoved: self._removed,
            ev.SchedulerJobFailed: self._scheduler_job_failed,
            news.DagIdentified: self._identified,
            news.DagNodeEvent: self._node_event,
            news.DagNodeGoesOn: self._goes_on,
            news.DagSubmitting: self._submitting,
            news.DagHoldReason: self._hold_reason,
            news.DagScriptListed: self._script_listed,
            news.DagCounted: self._counted,
            news.DagHalted: self._halted,
            news.DagQuiet: self._quiet,
        }

    def conditions(self, now: int) -> Iterator[Condition]:
        for stream, run in self._runs.items():
            if run.held_since or run.hung_since:
                if now - run.heard > _SILENT_SECONDS:
                    self._unstuck(stream, run, run.heard, held=True, quiet=True)
                yield from filter(None, (_held(stream, run), _hung(stream, run)))

    def _unstuck(self, stream: str, run: DagRun, at: int, held: bool = False, quiet: bool = False) -> None:
        """It has not hung, and with `held` it no longer waits for a held node either."""
        for condition in filter(None, (_hung(stream, run), _held(stream, run) if held else None)):
            self._observations.condition(condition._replace(facts=(*condition.facts, *facts(quiet=quiet))), over=at)
        run.hung_since, run.hung_line = 0, None
        if held:
            run.held, run.held_since, run.held_line = {}, 0, None

    def _identified(self, event: news.DagIdentified) -> None:
        """Newer releases' banners do not name the job."""
        run = self._run(event.origin)
        run.job = run.job or event.job

    def _node_event(self, event: news.DagNodeEvent) -> None:
        run, origin = self._run(event.origin), event.origin
        run.heard = origin.at
        if event.name == "JOB_HELD" and len(run.held) < _MAX_NODES:
            run.held[event.job] = _text(event.node), ""
            run.held_since, run.held_line = run.held_since or origin.at, run.held_line or origin.line
        last_hold_ends = event.name in _ENDS_A_HOLD and list(run.held) == [event.job]
        if run.hung_since or last_hold_ends:
            self._unstuck(origin.stream, run, origin.at, held=last_hold_ends)
        if event.name in _ENDS_A_HOLD:
            run.held.pop(event.job, None)
        elif event.name == "SUBMIT":
            run.halted = False
            run.failing.pop(event.node, None)
            run.submit_errors.pop(event.node, None)
        if event.name == "JOB_ABORTED" and len(run.failing) < _MAX_NODES:
            run.failing.setdefault(_text(event.node), "its job was removed")

    def _hold_reason(self, event: news.DagHoldReason) -> None:
        held = self._run(event.origin).held
        for job, (node, reason) in list(held.items())[-1:]:
            held[job] = node, reason or redact(event.reason)[: 2 * _MAX_TEXT]

    def _goes_on(self, event: news.DagNodeGoesOn) -> None:
        self._run(event.origin).failing.pop(event.node, None)

    def _submitting(self, event: news.DagSubmitting) -> None:
        self._run(event.origin).submitting = _text(event.node)

    def _script_listed(self, event: news.DagScriptListed) -> None:
        run = self._run(event.origin)
        if run.failed and f"{event.script} script" in run.why and (seen := self._fail(event.origin)):
            seen.facts[f"script {run.node}"] = _text(event.command)

    def _counted(self, event: news.DagCounted) -> None:
        run, origin = self._run(event.origin), event.origin
        run.heard, run.ready, run.waiting = origin.at, 0 if event.busy else event.ready, event.unready
        if run.hung_since and not run.ready:
            self._unstuck(origin.stream, run, origin.at)
        if event.failed and (seen := self._fail(origin)):
            seen.facts |= {"failed": str(event.failed), "running": "yes" if event.busy or event.ready else ""}
            seen.last = max(seen.last, origin.at)
            # A node whose POST script is still to decide is among the last to have failed.
            for node, why in list(run.failing.items())[: event.failed]:
                if node not in seen.named():
                    seen.name(node)
                seen.facts.setdefault(WHY + node, why)

    def _halted(self, event: news.DagHalted) -> None:
        run = self._run(event.origin)
        run.halted, run.line = True, run.line or event.origin.line

    def _quiet(self, event: news.DagQuiet) -> None:
        run, origin = self._run(event.origin), event.origin
        run.heard = origin.at
        if run.ready and int(event.seconds) >= _HUNG_SECONDS and not run.hung_since:
            run.hung_since, run.hung_line = origin.at - int(event.seconds), origin.line
        if run.failed and (seen := self._fail(origin)):
            seen.last = max(seen.last, origin.at)

    def _run(self, origin: ev.Origin) -> DagRun:
        if origin.stream not in self._runs:
            trim(self._runs, _MAX_DAGS)
            file = re.split(r"[\\/]", origin.stream)[-1]
            name = file.removesuffix(".dagman.out") if file.endswith(".dagman.out") else ""
            self._runs[origin.stream] = DagRun(name=_text(name))
        return self._runs[origin.stream]

    @only_in(DAGMAN)
    def _started(self, event: ev.ProcessStarted) -> None:
        origin = event.origin
        if earlier := self._runs.pop(origin.stream, None):
            self._unstuck(origin.stream, earlier, origin.at, held=True)
        if earlier and earlier.started:
            seen = self._observations.note("dag_restart", [origin.stream], origin)
            seen.facts["dag"] = earlier.name
            seen.lasted(origin.at - earlier.started)
        run, banner = self._run(origin), _JOB.search(origin.line.text) if origin.line else None
        run.started, run.job = origin.at, banner[1] if banner else ""

    @only_in(DAGMAN)
    def _exited(self, event: ev.ProcessExited) -> None:
        origin = event.origin
        if event.status == "0":
            self._observations.recovered("dag", [origin.stream], origin.at)
        elif event.status != _RESTART and (seen := self._fail(origin)):
            seen.facts |= {"ended": str(origin.at), "running": ""}
            seen.show([origin.line])
        if run := self._runs.pop(origin.stream, None):
            self._unstuck(origin.stream, run, origin.at, held=True)
            if run.failed and run.removed and (seen := self._observations.latest("dag", origin.stream)):
                seen.facts["running"] = ""

    def _named(self, event: ev.DagNamed) -> None:
        run = self._run(event.origin)
        run.name = run.name or _text(event.name)
        if run.failed:
            self._fail(event.origin)

    def _attempt_failed(self, event: ev.DagAttemptFailed) -> None:
        run = self._run(event.origin)
        run.node, run.why, run.line, run.listed = _text(event.node), _text(event.why), event.origin.line, False
        earlier = run.failing.get(run.node, "") if event.why.startswith("POST") else ""
        if run.node in run.failing or len(run.failing) < _MAX_NODES:
            run.why = run.failing[run.node] = " and its ".join(filter(None, (earlier.rstrip("."), run.why)))

    def _listed(self, event: ev.DagNodeListed) -> None:
        run = self._run(event.origin)
        if _CYCLE not in run.why:  # Then it lists nodes that never began.
            run.node, run.line, run.listed = _text(event.node), event.origin.line, True

    def _error(self, event: ev.KnownError | ev.UnknownError) -> None:
        text = event.message if isinstance(event, ev.UnknownError) else event.detail
        if event.origin.daemon == DAGMAN and text:
            run = self._run(event.origin)
            run.errors = [*run.errors[1 - _MAX_ERRORS :], (event.origin.at, _text(text))]
            if isinstance(event, ev.KnownError) and event.kind == "dag_submit":
                run.submit_failed = True
                run.submit_errors[_text(event.about) or run.submitting] = _text(text)
                trim(run.submit_errors, _MAX_NODES)

    def _problem(self, event: ev.DagProblem) -> None:
        run = self._run(event.origin)
        if not (event.of_node and run.listed):
            # The first says what is wrong. Those after it only give up.
            if not run.why or run.node:
                run.why = _joined(run.why, *run.just_logged(event.origin.at), _text(event.why))
                run.line = event.origin.line
                if run.failed and (seen := self._fail(event.origin)):
                    seen.facts["why"] = run.why
            return
        # DAGMan's own summary blames a "DAGMAN error 0" for a job that succeeded.
        logged = run.failing.get(run.node, "") if "Script" in event.why else ""
        run.why = _joined(logged or _text(event.why).replace(" Script", " script"), run.submit_errors.get(run.node, ""))
        run.listed = False
        if seen := self._fail(event.origin):
            seen.name(run.node)
            seen.facts |= {"node": run.node, "why": run.why, "running": ""}
            if len(seen.named()) <= _MAX_NODES:
                seen.facts[WHY + run.node] = run.why
            seen.show([run.line, event.origin.line])

    def _failed(self, event: ev.DagFailed) -> None:
        self._fail(event.origin)

    def _removed(self, event: ev.DagRemoved) -> None:
        self._run(event.origin).removed = True

    def _fail(self, origin: ev.Origin) -> Observation | None:
        """The observation of this run of the DAG, which counts once however many lines tell of it."""
        run = self._run(origin)
        seen = self._observations.latest("dag", origin.stream) if run.failed else None
        if seen is None:
            if run.removed:
                return None
            run.failed = True
            seen = self._observations.note("dag", [origin.stream], origin)
            seen.facts, seen.names = {"node": run.node, "why": run.why}, {}
            seen.show([run.line])
            if run.node in run.failing or run.listed:
                seen.name(run.node)
        seen.facts |= {"dag": run.name, "job": run.job}
        if run.halted:
            seen.facts["halted"] = "yes"
        if run.submit_failed:
            seen.facts["submit_failed"] = "yes"
        return seen

    def _scheduler_job_failed(self, event: ev.SchedulerJobFailed) -> None:
        died = event.status in _EXCEPTION
        self._observations.note("scheduler_job", ["died" if died else "failed"], event.origin, event.job)


def _held(stream: str, run: DagRun) -> Condition | None:
    if not run.held:
        return None
    node, reason = next(iter(run.held.values()))
    told = facts(dag=run.name, job=run.job, held=" ".join(run.held), node=node, reason=reason, waiting=run.waiting)
    return Condition("dag_held", stream, run.held_since, facts=told, line=run.held_line)


def _hung(stream: str, run: DagRun) -> Condition | None:
    told = facts(dag=run.name, job=run.job, ready=run.ready)
    return Condition("dag_hung", stream, run.hung_since, facts=told, line=run.hung_line) if run.hung_since else None


def _joined(*parts: str) -> str:
    return "; ".join(part.rstrip(".") for part in parts if part)[: 2 * _MAX_TEXT]


def _text(text: str) -> str:
    return redact(text)[:_MAX_TEXT].replace("`", "'")
