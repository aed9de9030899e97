"""Jobs whose shadows keep trying to reconnect. Their runs end only with the lease, 40 minutes later by default."""

import math
from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import SHADOW
from htcondor_exporter.observations.store import DISCONNECTED, Condition
from htcondor_exporter.records.windows import LEASE
from htcondor_exporter.runs.accounts import Account, RunsState
from htcondor_exporter.trackers.base import Context, Handlers, Tracker
from htcondor_exporter.trackers.matches import facts

_LASTING_SECONDS = 120  # By then a shadow has tried five times.
_LOOK_SECONDS = 20
_MAX_APART, _MAX_NAMED = 3, 50


def is_out_of_touch(shadow: Account, now: float, logged_until: int) -> bool:
    """A shadow that has not given up after the usual lease most likely died without a word."""
    since = shadow.disconnected
    return bool(since) and logged_until - since >= _LASTING_SECONDS and now - since <= LEASE + _LASTING_SECONDS


class DisconnectTracker(Tracker):
    def __init__(self, runs: RunsState, context: Context) -> None:
        self._runs = runs
        self._context = context
        self._found: tuple[float, list[Condition]] = -math.inf, []

    def handlers(self) -> Handlers:
        return {}

    def conditions(self, now: int) -> Iterator[Condition]:
        if abs(now - self._found[0]) >= _LOOK_SECONDS:
            self._found = now, list(self._by_node(now))
        return iter(self._found[1])

    def _by_node(self, now: int) -> Iterator[Condition]:
        """Many nodes at once share one condition. Glideins leave like this by design."""
        until, on_node = self._context.last_record.get(SHADOW, 0), defaultdict(list)
        for key, job in self._runs.jobs.items():
            if (shadow := job.shadow) and is_out_of_touch(shadow, now, until) and not shadow.glidein:
                on_node[shadow.host].append((shadow.disconnected, key))
        several = [node for node, jobs in on_node.items() if node and len(jobs) > 1]  # One may be its own starter.
        for nodes in [[node] for node in several] if len(several) <= _MAX_APART else [sorted(several)]:
            waiting = sorted(each for node in nodes for each in on_node[node])
            jobs, names = " ".join(key for _, key in waiting[:_MAX_NAMED]), " ".join(nodes[:_MAX_NAMED])
            told = facts(count=len(waiting), jobs=jobs, node_count=len(nodes), nodes=names)
            yield Condition(DISCONNECTED, names if len(nodes) == 1 else "", waiting[0][0], facts=told)
