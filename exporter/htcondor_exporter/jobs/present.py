"""The state of each job that the queue or the runs going on know of. It only reads, and may do so from any thread."""

import bisect
import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from htcondor_exporter.condor.lognames import EVENTS, SCHEDD, SHADOW
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.jobs.disconnects import is_out_of_touch
from htcondor_exporter.jobs.reasons import Reason, Reasons
from htcondor_exporter.parsing.queue_events import ScheddAd
from htcondor_exporter.records import queue
from htcondor_exporter.records.queue import HELD, IDLE, RUNNING, TRANSFERRING, UNKNOWN, Batch, Mark
from htcondor_exporter.records.windows import FORGOTTEN, LEASE, SAME_MOMENT
from htcondor_exporter.runs.accounts import Account, Job
from htcondor_exporter.runs.verdict import verdict
from htcondor_exporter.storage.checkpoint import PipelineState

_NO_BATCH = Batch()
_RECONNECT_SECONDS = 600
_COUNTED_SECONDS = 10  # A change can take so long to reach the schedd's ad.
_MAX_SUSPECTS = 20
ON_HOLD = "It was submitted on hold, or waits for its input to be spooled"
_MAY_BE_ON_HOLD = "It is idle, or was submitted on hold, which no log records"
_NO_LONGER_HELD = f"{queue.RELEASED} at some time since, as the schedd holds no job now and this one has not left"
_NO_END = "It started, and no log shows its end, but"


class Group(Struct, gc=False):
    """Jobs of one batch that stand alike."""

    key: int
    jobs: int
    state: str
    since: int
    why: str = ""  # Ours, or log text.
    owner: str = ""
    execute_host: str = ""
    quoted: bool = True  # `why` may hold log text.


class Present:
    def __init__(self, state: PipelineState, logs: set[str], incidents: Iterable[Incident], now: int) -> None:
        self.state = state
        self.logs = logs
        self.now = now
        self.ad = state.matchmaking.fresh_ad(now)
        self.reasons = Reasons(state, logs, incidents, now)
        self._schedd = state.daemons.current().get(SCHEDD)

    def batch(self, key: int) -> Batch:
        return self.state.queue.batches.get(key, _NO_BATCH)

    def of_cluster(self, cluster: int) -> list[Group]:
        """Quicker than `groups`, unless the schedd has held jobs and this cluster may be one of them."""
        if "groups" in vars(self):  # They are worked out already.
            start, end = (bisect.bisect(self.groups, each, key=_cluster) for each in (cluster - 1, cluster))
            return self.groups[start:end]
        groups = self._logged(cluster)
        if self.ad and self.ad.held and any(each.state == IDLE and not each.why for each in groups):
            return [each for each in self.groups if queue.cluster_of(each.key) == cluster]
        return self._checked(groups, self.ad) if self.ad else groups

    @functools.cached_property
    def groups(self) -> list[Group]:
        """In the order of their batches."""
        groups = self._logged(None)
        if self.ad:
            self._find_submitted_on_hold(groups, self.ad)
            self._checked(groups, self.ad)
        return groups

    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for group in self.groups:
            counts[group.state] += group.jobs.bit_count()
        return counts

    def reason(self, cluster: int, owner: str = "") -> Reason:
        return self.reasons.of(cluster, owner, bool(self.ad.running if self.ad else self.state.runs.jobs))

    def was_touched(self, job: str) -> bool:
        """Whether the logs have more on an idle job than its submission."""
        key, bit = queue.place(job)
        mark = self.batch(key).mark_of(bit)
        return (
            not mark or bool(mark.why) or job in self.state.runs.jobs or queue.cluster_of(key) in self.reasons.requests
        )

    def waiting(self) -> dict[str, tuple[int, int]]:
        """By reason, how many jobs are idle and since when the first is. That is 0 for jobs that no log names."""
        found: dict[str, tuple[int, int]] = {}
        reason = functools.lru_cache(maxsize=1)(self.reason)
        for group in self.groups:
            if group.state == IDLE:
                name = reason(queue.cluster_of(group.key), group.owner).name
                count, since = found.get(name, (0, group.since))
                found[name] = count + group.jobs.bit_count(), min(since, group.since)
        unnamed = self.ad.idle - sum(count for count, _ in found.values()) if self.ad else 0
        if unnamed > 0 and EVENTS not in self.logs:
            count, since = found.get(name := self.reason(-1).name, (0, 0))
            found[name] = count + unnamed, since
        return found

    def _logged(self, cluster: int | None) -> list[Group]:
        batches, going = self.state.queue.batches, defaultdict[int, list[Group]](list)
        jobs = list(self.state.runs.jobs.items())
        newest = {job.shadow.pid: job.shadow.started for _, job in jobs if job.shadow} if cluster is None else {}
        for name, job in jobs if cluster is None else (each for each in jobs if each[0].startswith(f"{cluster}.")):
            key, bit = queue.place(name)
            if bit and (group := self._going(name, job, key, bit, newest)):
                going[key].append(group)
        for number, request in self.reasons.requests.items() if EVENTS not in self.logs else ():
            key, bit = queue.place(request.job)
            others = [each for each in going.get(key, ()) if each.jobs != bit]
            known = next((each for each in going.get(key, ()) if each.jobs == bit), self.batch(key).mark_of(bit))
            # The negotiator is offered only idle jobs, so one that was held before has been released.
            is_news = not known or (known.state == HELD and known.since < request.streak.first)
            if bit and is_news and cluster in (None, number) and request.streak.cycles > 1:
                why, owner = queue.RELEASED if known else "", self.reasons.owner(number)
                going[key] = [*others, Group(key, bit, IDLE, request.streak.first, why, owner, quoted=False)]
        keys = {
            *going,
            *(list(batches) if cluster is None else (k for k in list(batches) if queue.cluster_of(k) == cluster)),
        }
        groups: list[Group] = []
        for key in sorted(keys):
            batch, own = self.batch(key), going.get(key, ())
            groups += own
            rest = ~sum(each.jobs for each in own)
            for mark in batch.marks:
                if bits := mark.jobs & rest:
                    groups.append(Group(key, bits, mark.state, mark.since, mark.why, batch.owner))
        return groups

    def _going(self, name: str, job: Job, key: int, bit: int, newest: dict[str, int]) -> Group | None:
        """From the runs and holds that have no record yet."""
        known = mark = self.batch(key).mark_of(bit)
        owner = job.schedd.owner if job.schedd else ""
        last = next((run for run in job.runs[::-1] if not run.echo), None) if job.runs else None
        if last:
            run = verdict(name, last)
            owner = owner or run.owner
            if queue.overrides(after := queue.mark_after(run), mark, run.started or 0):
                mark = after
        for hold in job.holds:
            if not hold.echo and queue.overrides(held := Mark(0, HELD, hold.at, hold.cause.detail, False), mark, 0):
                mark = held
        if (account := _open_account(job, last.ended if last else 0)) and _began_after(account, mark):
            lost = self._lost(job, account, mark, newest)
            has_input = job.events or not known or not job.shadow or job.shadow.transfers or EVENTS not in self.logs
            state = UNKNOWN if lost else RUNNING if has_input or known.state == RUNNING else TRANSFERRING  # type: ignore[union-attr]
            return Group(key, bit, state, account.started, lost, owner, account.host, False)
        return Group(key, bit, mark.state, mark.since, mark.why, owner) if mark and mark is not known else None

    def _lost(self, job: Job, account: Account, mark: Mark | None, newest: dict[str, int]) -> str:
        schedd, now = self._schedd, self.now
        if now - account.started > FORGOTTEN:
            return f"{_NO_END} that was over {FORGOTTEN // 86400} days ago"
        if job.shadow and newest.get(job.shadow.pid, 0) > job.shadow.started:
            return f"{_NO_END} another job has its shadow's pid"
        if job.shadow and is_out_of_touch(job.shadow, now, self.state.last_record.get(SHADOW, 0)):
            return f"Its shadow lost contact with {account.host or 'its node'}, and keeps trying to reconnect"
        if schedd and (job.shadow or job.schedd):
            if not schedd.up and now - schedd.went_down > LEASE:
                return f"{_NO_END} the schedd has been down for longer than a job's usual lease"
            resumed = mark.since if mark and mark.state == RUNNING else account.started
            if resumed < schedd.started < now - _RECONNECT_SECONDS:
                return f"{_NO_END} the schedd has restarted since, and did not reconnect to it"
        return ""

    def _checked(self, groups: list[Group], ad: ScheddAd) -> list[Group]:
        """Where the schedd counts no job at all in a state, a line that ended it was missed or never written."""
        running, idle = ad.running + ad.running_inside, ad.idle + ad.idle_inside
        totals = {IDLE: idle, RUNNING: running, TRANSFERRING: running, HELD: ad.held}
        tell = "" if EVENTS in self.logs else " The event log, which EVENT_LOG turns on, would say what became of it"
        for group in groups:
            if totals.get(group.state) != 0 or group.since >= ad.at - _COUNTED_SECONDS:
                continue
            if tell and group.state == HELD and idle and 0 < self.state.queue.history_from <= group.since:
                group.state, group.why = IDLE, _NO_LONGER_HELD
            else:
                why = f"It was last logged as {group.state}, but the schedd now has no such job.{tell}"
                group.state, group.why = UNKNOWN, why.rstrip(".")
            group.quoted = False
        return groups

    def _find_submitted_on_hold(self, groups: list[Group], ad: ScheddAd) -> None:
        """Such a job logs only its submission. The schedd's totals show how many there are, and perhaps which."""
        counted, touched = Counter[str](), set(self.reasons.requests)
        untouched: dict[int, list[Group]] = defaultdict(list)
        for group in groups:
            cluster = queue.cluster_of(group.key)
            if group.since < ad.at or (group.state == HELD and group.since == ad.at):
                counted[group.state] += group.jobs.bit_count()
            if group.state == IDLE and not group.why and group.since <= ad.at:
                untouched[cluster].append(group)
        least, most = counted[IDLE] - ad.idle - ad.idle_inside, ad.held - counted[HELD]
        if not 0 < least <= most:
            return
        sizes = {
            cluster: size
            for cluster, own in untouched.items()
            if cluster not in touched and (size := sum(each.jobs.bit_count() for each in own)) <= most
        }
        if len(sizes) > _MAX_SUSPECTS and sum(sizes.values()) > most:
            return
        for cluster, certain in _among(sizes, least, most):
            for group in untouched[cluster]:
                group.state, group.why = (HELD, ON_HOLD) if certain else (UNKNOWN, _MAY_BE_ON_HOLD)
                group.quoted = False


def _cluster(group: Group) -> int:
    return queue.cluster_of(group.key)


def _among(sizes: dict[int, int], least: int, most: int) -> Iterator[tuple[int, bool]]:
    """The clusters that can be part of a choice of `least` to `most` jobs, and whether every such choice has them."""
    if sum(sizes.values()) == least:
        yield from ((cluster, True) for cluster in sizes)
        return
    wanted = (1 << most + 1) - (1 << least) if len(sizes) <= _MAX_SUSPECTS else 0
    for cluster, size in sizes.items() if wanted else ():
        sums = 1  # A bit for each total that the others can have.
        for other in (each for key, each in sizes.items() if key != cluster):
            sums |= sums << other
        if sums << size & wanted:
            yield cluster, not sums & wanted


def _open_account(job: Job, after: int) -> Account | None:
    schedd = job.schedd if job.schedd and job.schedd.pid else None
    for account in (job.shadow, schedd):
        if account and account.started > after - (not job.runs) and not (account.trouble and account.trouble.spent):
            return account
    return job.events if job.events and job.events.started > after else None


def _began_after(account: Account, mark: Mark | None) -> bool:
    if mark is None or mark.state == RUNNING or mark.since < account.started:
        return True
    return mark.state in (IDLE, TRANSFERRING) and mark.firm and mark.since <= account.started + SAME_MOMENT
