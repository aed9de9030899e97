"""Why an idle job waits, from the open incidents, the negotiator's last word on it, and the schedd's ad."""

from collections.abc import Iterable
from typing import NamedTuple

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SCHEDD
from htcondor_exporter.condor.names import owner_of
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.phrases import listing, private, quoted
from htcondor_exporter.trackers import matches
from htcondor_exporter.trackers.matches import Request
from htcondor_exporter.trackers.registry import TrackedState

REASONS = (
    *("no_matchmaking", "schedd", "claims_failing", "concurrency_limit", "fits_no_slot"),
    *("no_free_slot", "share", "unknown"),
)
ANALYSE = "`condor_q -better-analyze {job}` shows which of its requirements no free slot meets."
_OUTAGES = ("daemon_down", "crash_loop", "daemon_frozen", "negotiation_stalled")
_RECENT_SECONDS = 600
_SHARE = "Nothing in the job needs to change. `condor_userprio` shows each user's priority and use."
_QUOTAS = "`condor_userprio -quotas` shows each group's quota and use."
_REJECTED = {
    "PREEMPTION_REQUIREMENTS == False": ("no_free_slot", "The slots that it fits are busy, so it waits its turn"),
    "insufficient priority": ("share", "The slots that it fits are used by users with a better priority"),
    "submitter limit exceeded": ("share", "Its owner has used up their fair share of the pool"),
}
_SKIPPED = {
    "ceiling": "Its owner has reached the ceiling that `condor_userprio -setceiling` set",
    "time_limit": "The negotiator runs out of time before it gets to its owner's jobs",
}


class Reason(NamedTuple):
    name: str  # One of `REASONS`.
    words: str
    advice: str = ANALYSE
    incident: str = ""


def _is_of_one_universe(incident: Incident) -> bool:
    return incident.kind == "schedd_held_back" and incident.why.endswith("_UNIVERSE")


class Reasons:
    def __init__(self, state: TrackedState, logs: set[str], incidents: Iterable[Incident], now: int) -> None:
        self._open = sorted((each for each in incidents if not each.end_reason), key=lambda each: each.rank)
        self._state = state
        self._ad = state.matchmaking.fresh_ad(now)
        self._has_negotiator_log = NEGOTIATOR in logs
        self._skipped = {
            name: why for name, (why, at) in dict(state.matches.skipped).items() if now - at <= _RECENT_SECONDS
        }
        self.requests: dict[int, Request] = {}  # Of this host's schedd, by cluster.
        self.hear(state, now)
        self._of_all = self._for_every_job()

    def hear(self, manager: TrackedState, now: int) -> None:
        """Takes what a negotiator, on this host or another, last said of this host's jobs."""
        requests = {tuple(key.split(" ")): each for key, each in dict(manager.matches.requests).items()}
        named = {host for host, _ in requests}
        # Where the logs do not name this host, only a pool with one schedd leaves no doubt.
        hosts = self._state.liveness.hosts or (named if len(named) == 1 else ())
        for (host, cluster), request in requests.items():
            if host in hosts and now - request.streak.last <= matches.STALE_SECONDS:
                self.requests[int(cluster)], self._has_negotiator_log = request, True

    def owner(self, cluster: int) -> str:
        return owner_of(request.submitter) if (request := self.requests.get(cluster)) else ""

    def of(self, cluster: int, owner: str, any_runs: bool) -> Reason:
        reason = self._of(cluster, owner, any_runs)
        # No log gives a job's universe, but the negotiator is never offered one that runs inside the schedd.
        for each in self._open if cluster not in self.requests else ():
            if each.kind == "scheduler_job_start" or _is_of_one_universe(each):
                return reason._replace(words=f"{reason.words}. Or it is a job meant here: {each.title}")
        return reason

    def _of(self, cluster: int, owner: str, any_runs: bool) -> Reason:
        request = self.requests.get(cluster)
        if self._of_all:
            return self._of_all
        if request and (reason := self._for_good(request)):
            return reason
        for each in self._open:
            hit = not any_runs or any(job.startswith(f"{cluster}.") for job in each.jobs)
            if each.kind == "claim_failed" and each.daemon == SCHEDD and hit:
                return Reason("claims_failing", f"Claims fail. {each.title}", each.advice, each.id)
        ad = self._ad
        if ad and ad.max_running and ad.running >= ad.max_running:
            words = f"The schedd runs {ad.running:,} jobs, as many as MAX_JOBS_RUNNING allows"
            return Reason("schedd", words, "It starts when others end.")
        reason = self._rejected(request) if request else self._not_offered(owner)
        for each in self._open if reason.name in ("no_free_slot", "unknown") else ():
            if each.kind == "nothing_starts":
                words = "The negotiator finds no slot for it, and no job of this access point runs"
                return Reason("no_free_slot", words, f"{ANALYSE} `condor_status` lists the slots.", each.id)
        return reason

    def _for_every_job(self) -> Reason | None:
        daemons = self._state.daemons.current()
        if (schedd := daemons.get(SCHEDD)) and not schedd.up:
            what = "HTCondor" if MASTER in daemons and not daemons[MASTER].up else "The schedd"
            return Reason("schedd", f"{what} is not running on this access point", "Tell the pool's administrators.")
        for each in self._open:
            outage = each.kind in _OUTAGES and each.daemon in (NEGOTIATOR, "collector")
            if outage or (each.kind in ("no_matchmaking", "schedd_held_back") and not _is_of_one_universe(each)):
                name = "schedd" if each.kind == "schedd_held_back" else "no_matchmaking"
                advice = (
                    f"Nothing in the job needs to change, so tell the pool's administrators. For them: {each.advice}"
                )
                return Reason(name, each.title, advice, each.id)
        return None

    def _for_good(self, request: Request) -> Reason | None:
        """What waiting alone may never cure."""
        if limits := matches.limits_in(request.reason):
            words = f"The concurrency limit {listing(limits)} is reached"
            for each in self._open:
                if each.kind == "limit_blocked" and each.subject.partition(":")[2] in limits:
                    return Reason("concurrency_limit", f"{words}, and no job gets through it", each.advice, each.id)
            return Reason("concurrency_limit", words, "It starts when jobs that use the same limit end.")
        if matches.fits_nowhere(request):
            words = "It matches no slot, while jobs that came after it got free ones. The logs do not name the clause"
            ids = (each.id for each in self._open if each.kind == "never_matches" and request.job in each.jobs)
            return Reason("fits_no_slot", words, ANALYSE, next(ids, ""))
        return None

    def _rejected(self, request: Request) -> Reason:
        if request.reason in _REJECTED:
            return Reason(*_REJECTED[request.reason], _SHARE)
        if request.reason != matches.NO_MATCH:
            return Reason("unknown", f"The negotiator turned it down{private(f': {quoted(request.reason)}')}")
        if request.fits:
            return Reason("no_free_slot", "Jobs like it have started, and it waits its turn for a free slot", _SHARE)
        return Reason("no_free_slot", "The negotiator finds no match: either the pool is full, or it fits no slot")

    def _not_offered(self, owner: str) -> Reason:
        skipped = self._skipped
        if skipped.get("") == "no_slots":
            return Reason("no_free_slot", "The negotiator has no slot to give", "`condor_status` lists the slots.")
        for name, why in skipped.items():
            if why in _SKIPPED and owner in ("", owner_of(name)):
                doubt = "" if owner else f", if that is {private(owner_of(name), 'the user whom it skips')}"
                return Reason("share", _SKIPPED[why] + doubt, _SHARE)
        if (streak := self._state.matches.unserved.streak) and streak.cycles > 1:
            words = "The negotiator gives no slots to an accounting group that has no quota, which may be its own"
            return Reason("share", words, _QUOTAS)
        if groups := [name for name, why in skipped.items() if why == "quota" and name != "<none>"][:5]:
            words = f"The negotiator skips the groups at their quota, which may include its own: {listing(groups)}"
            return Reason("share", words, _QUOTAS)
        if self._has_negotiator_log:
            return Reason("unknown", "It waits for a match. The negotiator names only the first of jobs that are alike")
        return Reason("unknown", "It waits for a match. NegotiatorLog, on the central manager, would say why")
