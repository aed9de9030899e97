"""Simulated pools, for the tests of who is to blame."""

import heapq
import random
from collections import Counter, deque

from htcondor_exporter.blame.attribution import Attribution
from htcondor_exporter.records.record import Run
from htcondor_exporter.settings.config import Config

T0 = 1_741_600_800


def exits(code, seconds=0):
    return {"outcome": "failed", "exit_code": code, "seconds": seconds}


class Pool:
    """Each free slot takes the next job, so a node that fails fast gets the most, as in a real pool."""

    def __init__(self, nodes=3, slots=4, seed=0, **settings):
        self.random = random.Random(seed)
        self.slots = [f"ep{node}" for node in range(1, nodes + 1) for _ in range(slots)]
        self.queues, self.going, self.runs, self.clusters = {}, [], [], 0
        self.now = 0
        self.attribution = Attribution(Config(**settings), self.running)

    def submit(self, owner, jobs, seconds, size=None):
        """`size` splits the jobs into clusters, as DAGMan does."""
        for index in range(jobs):
            self.clusters += index % (size or jobs) == 0
            job = f"{self.clusters}.{index % (size or jobs)}"
            self.queues.setdefault(owner, deque()).append((job, round(seconds * self.random.uniform(0.6, 1.4))))
        return self

    def running(self):
        return ((run.job, run.owner, run.execute_host, run.started) for *_, run in self.going if run)

    def play(self, fate, until=3600, live=False, stop=None, names=True):
        """`fate(run, second)` gives the fields of a run that fails, or nothing."""
        self.going = [(self.random.randrange(5), index, None) for index in range(len(self.slots))]
        heapq.heapify(self.going)
        while self.going and self.going[0][0] <= until:
            self.now, slot, run = heapq.heappop(self.going)
            if run:
                self.runs.append(run)
                self.attribution.add([run])
                self.attribution.judge(T0 + self.now if live else float("inf"))
                if stop and stop():
                    break
            if owners := [owner for owner, queue in self.queues.items() if queue]:
                owner = self.random.choice(owners)
                job, seconds = self.queues[owner].popleft()
                run = Run(job, 0, "succeeded", owner, self.slots[slot], T0 + self.now + 1, seconds)
                for name, value in (fate(run, self.now) or {}).items():
                    setattr(run, name, value)
                run.ended, run.owner = run.started + run.seconds, owner if names else ""
                heapq.heappush(self.going, (run.ended - T0, slot, run))
        self.attribution.judge(T0 + self.now, force=True)
        return self

    def named(self):
        return {run.execute_host for run in self.runs if run.blame.startswith("execute_host:")}

    def sides(self, **fields):
        bad = (run for run in self.runs if run.outcome != "succeeded")
        alike = (run for run in bad if all(getattr(run, name) == value for name, value in fields.items()))
        return Counter(run.blame.partition(":")[0] for run in alike)

    def gauges(self):
        samples = self.attribution.gauges(T0 + self.now)
        return {(metric.name.removeprefix("htcondor_"), *labels): value for metric, labels, value in samples}
