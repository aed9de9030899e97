"""DAGs that fail, from each one's dagman.out and from SchedLog."""

import re

from msgspec import Struct

from htcondor_exporter.condor.lognames import DAGMAN
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim

ERROR_SECONDS = 5  # DAGMan gives up this soon after the error that makes it.
_MAX_ERRORS = 3
_MAX_DAGS = 200
_MAX_TEXT = 200
_RESTART = "3"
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
        }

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
        if (earlier := self._runs.pop(origin.stream, None)) and earlier.started:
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
            seen.facts["ended"] = str(origin.at)
            seen.show([origin.line])
        self._runs.pop(origin.stream, None)

    def _named(self, event: ev.DagNamed) -> None:
        run = self._run(event.origin)
        run.name = run.name or _text(event.name)
        if run.failed:
            self._fail(event.origin)

    def _attempt_failed(self, event: ev.DagAttemptFailed) -> None:
        run = self._run(event.origin)
        run.node, run.why, run.line, run.listed = _text(event.node), _text(event.why), event.origin.line, False

    def _listed(self, event: ev.DagNodeListed) -> None:
        run = self._run(event.origin)
        run.node, run.line, run.listed = _text(event.node), event.origin.line, True

    def _error(self, event: ev.KnownError | ev.UnknownError) -> None:
        text = event.message if isinstance(event, ev.UnknownError) else event.detail
        if event.origin.daemon == DAGMAN and text:
            run = self._run(event.origin)
            run.errors = [*run.errors[1 - _MAX_ERRORS :], (event.origin.at, _text(text))]
            run.submit_failed |= isinstance(event, ev.KnownError) and event.kind == "dag_submit"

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
        run.why, run.listed = _joined(_text(event.why), *run.just_logged(event.origin.at)[-1:]), False
        if seen := self._fail(event.origin):
            seen.name(run.node)
            seen.facts |= {"node": run.node, "why": run.why}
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
            if run.node:
                seen.name(run.node)
        seen.facts["dag"] = run.name
        if run.submit_failed:
            seen.facts["submit_failed"] = "yes"
        return seen

    def _scheduler_job_failed(self, event: ev.SchedulerJobFailed) -> None:
        died = event.status in _EXCEPTION
        self._observations.note("scheduler_job", ["died" if died else "failed"], event.origin, event.job)


def _joined(*parts: str) -> str:
    return "; ".join(part.rstrip(".") for part in parts if part)[: 2 * _MAX_TEXT]


def _text(text: str) -> str:
    return redact(text)[:_MAX_TEXT]
