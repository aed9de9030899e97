"""What an episode of bad runs amounts to: its kind of fault, how serious it is, and who is to blame. No words."""

from collections.abc import Iterator
from statistics import median

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import (
    ACCESS_POINT,
    ENDPOINT,
    NODE,
    NODE_LOST,
    PLANNED,
    POLICY,
    RECONNECTS,
    SHARED,
    UNCLEAR,
    USER,
    cause_of,
)
from htcondor_exporter.condor import codes
from htcondor_exporter.detectors.situation import Situation, peak, whole_of
from htcondor_exporter.faults.fault import INFO, WARNING, Severity, worst
from htcondor_exporter.incidents import incident
from htcondor_exporter.incidents.incident import Culprit, Measure
from htcondor_exporter.observations import activity
from htcondor_exporter.observations.background import may_be_chance
from htcondor_exporter.observations.observation import JOB, MAX_NAMES, Observation
from htcondor_exporter.records.record import EVICTION, EXCEPTION, FAILED, HOLD, NOT_STARTED, REMOVED

FEW = 3
_HOUR, _COSTLY_SECONDS = 3600, 600
_SITE_HOLDS = "site_holds "  # A sum's name, before a code and a subcode.
_BY_SIDE = {NODE: "bad_node", ENDPOINT: "bad_endpoint", ACCESS_POINT: "bad_access_point", SHARED: "shared_failure"}
_BY_SIDE |= {USER: "user_failures"}
_BY_OUTCOME = {HOLD: "hold", EVICTION: "eviction", EXCEPTION: "shadow_death", NOT_STARTED: "start_refused"}
_BY_OUTCOME |= {FAILED: "job_failed", REMOVED: "removed"}
_WHOSE = {USER: incident.USER, POLICY: incident.POLICY, PLANNED: incident.POLICY, UNCLEAR: incident.UNKNOWN}
_CULPRITS = {NODE: "execute_host", USER: "owner", ENDPOINT: "endpoint"}


class BadRuns:
    def __init__(self, group: list[Observation], situation: Situation) -> None:
        self._group, self._situation, self._faults = group, situation, situation.faults
        self.seen = seen = whole_of(group)
        self.side, self.token, self.outcome = map(seen.commonest, ("side", "token", "outcome"))
        self.samples = [run for run in seen.runs if wording.blame_of(run)[1] == self.token]
        # A cause keeps the words of the side that its text names, whoever turned out to be at fault.
        named = cause_of(self.samples[0]).side if self.samples else self.side
        self.named_side = self.side if wording.has_own_words(self.token, self.side) else named
        pairs = (code.partition("/") for code in seen.top("code", 20))
        self.codes = [(int(code), int(subcode) if subcode else None) for code, _, subcode in pairs]
        self.lengths = [(at, span if span >= 0 else None) for at, span in zip(seen.times, seen.spans, strict=False)]
        by_policy = self.side == POLICY
        limited = by_policy and self.outcome == EVICTION
        self.limit = run_limit(self.lengths, self._faults["run_limit"].threshold) if limited else 0
        self.output_lost = self.total("output_lost") if by_policy else 0
        most = max(seen.named(JOB).values(), default=0)
        self.loop = most if most >= self._faults["job_loop"].threshold and self.side != PLANNED else 0
        self._is_routine = self.side == PLANNED or (
            all(map(may_be_chance, group)) and len(group) < FEW and not self.limit
        )
        self._cases = list(self._cases_of())
        self.kind = self._kind()

    def total(self, name: str) -> int:
        return int(self.seen.sums.get(name, 0))

    def distinct(self, column: str) -> int:
        return len(self.seen.named(column))

    @property
    def is_about_loops(self) -> bool:
        mostly = self.seen.count >= self._faults["job_loop"].threshold * self.distinct(JOB)
        return bool(self.loop) and mostly and self.side in (USER, UNCLEAR, POLICY)

    @property
    def whose(self) -> str:
        return _WHOSE.get(self.seen.subject[0], incident.SITE)

    @property
    def culprits(self) -> list[Culprit]:
        """Only who is to blame. The summary names whom it hit."""
        column = _CULPRITS.get(self.side, "")
        return [Culprit(self.side, name, self.seen.named(column)[name]) for name in self.seen.top(column, MAX_NAMES)]

    @property
    def covers(self) -> list[str]:
        kinds = (
            each.kind for each in self._cases if self._severity_of(each) != INFO or not self._faults[each.kind].share
        )
        return [kind for kind in dict.fromkeys(kinds) if kind != self.kind]

    @property
    def severity(self) -> Severity:
        if self._is_routine:
            return INFO
        somebody_elses = self.whose == incident.USER and activity.is_busy(self.seen.activity)
        unexplained = (
            self.side == UNCLEAR
            and not somebody_elses
            and (
                (self.token == "held" or peak(self.seen) >= FEW)
                if self.outcome not in (FAILED, NOT_STARTED) and self.token != "not_executed"
                else self.distinct(JOB) >= self._faults["start_refused"].threshold
            )
        )
        return worst(WARNING if unexplained else INFO, *map(self._severity_of, self._cases))

    def measures(self, over: bool) -> list[Measure]:
        """Of several nodes, each has its own, for as long as it fails."""
        if self._is_routine:
            return []
        alerting = [each for each in self._cases if self._faults[each.kind].alert]
        if len(self._group) == 1 or self.side not in (NODE, USER):
            return alerting
        named = [each for each in self._group if over or self._situation.over_at(each) > self._situation.now]
        own = [measure for each in named for measure in self._blame(each)]
        return own + [each for each in alerting if not each.labels.keys() & {"execute_host", "user"}]

    def _severity_of(self, measure: Measure) -> Severity:
        fault = self._faults[measure.kind]
        if fault.kind == "site_hold_surge":  # Anything less is told by site_holds.
            return fault.severity if measure.amount >= fault.threshold and measure.share >= fault.share else INFO
        return fault.severity_of(measure.amount) if measure.share >= fault.share / 2 else INFO

    def _kind(self) -> str:
        if self.token in RECONNECTS:
            return "reconnect_failed"
        if self.token == "removed_by_policy":
            return self.token
        if self.outcome not in (HOLD, EXCEPTION) and self.side in _BY_SIDE and self.side != USER:
            return _BY_SIDE[self.side]
        return "job_loop" if self.outcome == FAILED and self.is_about_loops else _BY_OUTCOME[self.outcome]

    def _blame(self, seen: Observation) -> Iterator[Measure]:
        measure, (_, _, who), token = self._situation.measure, seen.subject, seen.commonest("token")
        if self.side == NODE and token in NODE_LOST:
            yield from [measure("node_lost", peak(seen), execute_host=who)] if who else []
        elif self.side in _CULPRITS and who:
            runs = peak(seen) * (1 + int(seen.facts.get("good", 0)) / seen.count)
            yield measure(_BY_SIDE[self.side], peak(seen), runs, cause=token, **{self.side: who})
        elif self.side in (ACCESS_POINT, SHARED) and not token.startswith("shadow_"):
            yield measure(_BY_SIDE[self.side], peak(seen), cause=token)

    def _cases_of(self) -> Iterator[Measure]:
        """Each kind of fault that it is a case of, and how much of one."""
        seen, side, measure = self.seen, self.side, self._situation.measure
        count, runs = peak(seen), seen.activity.get(activity.RUNS, 0)
        yield from self._blame(seen)
        site_holds = {name: peak(seen, name) for name in seen.sums if name.startswith(_SITE_HOLDS) and side != USER}
        for name, amount in site_holds.items():
            code, _, subcode = (part or codes.UNKNOWN for part in name.removeprefix(_SITE_HOLDS).partition("/"))
            reason = codes.HOLD_NAMES.get(code, codes.UNKNOWN)
            yield measure("site_holds", amount, code=code, subcode=subcode, reason=reason, fault="site")
        # One bad execute node is a ticket, however many jobs it takes.
        surge = sum(site_holds.values()) if side != NODE or self.distinct("execute_host") > 1 else 0
        lost = peak(seen, "lost_seconds") if self.outcome != REMOVED else 0
        costly = seen.count >= FEW or self.total("lost_seconds") >= _COSTLY_SECONDS
        for kind, amount, whole in (
            ("site_hold_surge", surge, runs),
            ("hold_storm", peak(seen, HOLD), runs),
            ("bytes_discarded", peak(seen, "lost_bytes"), seen.activity.get(activity.TRANSFER_BYTES, 0)),
            ("run_time_lost", lost, seen.activity.get(activity.RUN_SECONDS, 0)),
            ("eviction", peak(seen, "output_lost") if self.output_lost and costly else 0, runs),
            ("run_limit", seen.count if self.limit else 0, 0),
            ("reconnect_failed", count if self.token in RECONNECTS else 0, runs),
            ("removed_by_policy", count if self.token == "removed_by_policy" else 0, 0),
            ("shadow_death", peak(seen, EXCEPTION) if side != USER else 0, runs),
            ("start_refused", peak(seen, NOT_STARTED), runs),
            # The retries that a submit file usually asks for are planned work.
            ("job_loop", self.loop / (2 if self.outcome == FAILED else 1), 0),
        ):
            if amount:
                yield measure(kind, amount, whole, daemon="shadow", fault=USER if side == USER else "")


def run_limit(runs: list[tuple[int, int | None]], enough: float) -> int:
    """The length at which most of these runs, given by their ends and lengths, were cut off. 0 if there is none."""
    timed = [(ended, seconds) for ended, seconds in runs if seconds and seconds >= 15]
    if len(timed) < enough:
        return 0
    alike: list[tuple[int, int]] = max(
        ([run for run in timed if 0 <= run[1] - low <= max(6, low * 0.03)] for _, low in timed), key=len
    )
    if len(alike) < max(enough, len(runs) / 2):
        return 0
    length, ends = int(median(seconds for _, seconds in alike)), [ended for ended, _ in alike]
    # Jobs that started together and lost their node together have one length too, but seldom a round one.
    whole_hours = length >= _HOUR - 60 and (length + 60) % _HOUR <= 180
    return length if whole_hours or max(ends) - min(ends) > max(12, length * 0.06) else 0
