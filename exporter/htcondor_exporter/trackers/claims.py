"""Matches that never become a run, as the schedd and the startd see them."""

from msgspec import Struct

from htcondor_exporter.condor.names import host_of
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing import job_events as jobs
from htcondor_exporter.parsing import queue_events as news
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, trim

CLAIM, WORKED, CAUSE = "claim", "worked", "cause"  # The observation, by node; one of its sums; one of its columns.
REQUEST = "(REQUEST_CLAIM)"
_MAX_NODES, _MAX_TEXT = 500, 300
_SAME_CLAIM_SECONDS = 2


class ClaimsState(Struct):
    failing: dict[str, bool] = {}  # The nodes whose last claim failed. "" is this host's own startd.
    explained: tuple[int, str, str] = (0, "", "")  # When the startd last gave a reason, the cause, and its words.
    refused: int = 0  # When it last refused a claim with no reason given since.


class ClaimTracker(Tracker):
    def __init__(self, state: ClaimsState, context: Context) -> None:
        self._state = state
        self._failing = state.failing
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            news.ClaimExplained: self._explained,
            news.ClaimFailed: self._failed,
            ev.KnownError: self._error,
            jobs.ShadowStarted: self._shadow_started,
            ev.SlotChanged: self._slot_changed,
        }

    def _explained(self, event: news.ClaimExplained) -> None:
        self._state.explained, self._state.refused = (event.origin.at, event.why, redact(event.detail)[:_MAX_TEXT]), 0

    def _failed(self, event: news.ClaimFailed) -> None:
        state, origin, why, detail = self._state, event.origin, event.why, event.detail
        if origin.daemon == "startd":
            if abs(origin.at - state.refused) <= _SAME_CLAIM_SECONDS:
                return  # One refusal can take two lines.
            state.refused = origin.at
            if abs(origin.at - state.explained[0]) <= _SAME_CLAIM_SECONDS:
                _, why, detail = state.explained
            if why == "full":
                return  # Its ad was a moment out of date, which is usual.
        elif not event.node:
            return
        self._note(origin, event.node, why, detail, event.job)

    def _error(self, event: ev.KnownError) -> None:
        if event.kind == "permission_denied" and event.origin.daemon == "startd" and REQUEST in event.detail:
            self._note(event.origin, "", "denied", f"PERMISSION DENIED {event.detail}")

    def _note(self, origin: ev.Origin, node: str, why: str, detail: str, job: str = "") -> None:
        seen = self._observations.note(CLAIM, [node], origin, job)
        seen.name(why, CAUSE)
        del seen.lines[2:]
        if detail:
            seen.facts[why] = redact(detail)[:_MAX_TEXT]
        self._failing[node] = True
        trim(self._failing, _MAX_NODES)

    def _shadow_started(self, event: jobs.ShadowStarted) -> None:
        if self._failing and (node := host_of(event.slot, event.address)):
            self._worked(node, event.origin.at)

    def _slot_changed(self, event: ev.SlotChanged) -> None:
        if self._failing and event.state == "Claimed":
            self._worked("", event.origin.at)

    def _worked(self, node: str, at: int) -> None:
        if self._failing.pop(node, False) and (seen := self._observations.latest(CLAIM, node)):
            seen.sums[WORKED] = seen.sums.get(WORKED, 0) + 1
            seen.recovered = max(at, seen.last)
