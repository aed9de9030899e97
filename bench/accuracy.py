"""How often the incidents of simulated sites are right. It takes about 25 minutes on two cores.

Usage: python -m bench.accuracy [--seeds 20] [healthy] [planted] [grey]
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.common import simulated
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.reading import sources
from htcondor_exporter.settings.config import Config

END = 1_798_500_000
SIZES = {"small": (2000, 60, 12), "medium": (10_000, 400, 40), "large": (50_000, 2000, 150)}  # Runs, nodes, users.
PLANTS = ("black-hole", "rack", "endpoint", "user")
LATEST_START = 600  # After the first failure.
# The shipped routes send these to the users' receiver, when a user is at fault.
USERS_ALERTS = {each.alert.name for each in FAULTS.values() if each.alert and each.alert.for_users}
USERS_ALERTS |= {FAULTS[kind].alert.name for kind in ("hold_storm", "run_time_lost", "bytes_discarded")}


def day(seed, size, *flags):
    """The incidents of one simulated day, the worst first, its bad runs, and its planted faults."""
    runs, nodes, users = SIZES[size]
    with tempfile.TemporaryDirectory() as name:
        shape = "--seed", seed, "--runs", runs, "--nodes", nodes, "--users", users, "--end", END
        logs, kept = simulated(Path(name), *shape, *flags), Kept()
        with sources.of_paths([str(logs)], None) as found:
            Replay(found, Config(), "the logs", kept).run()
        plants = json.loads(Path(name, "truth.json").read_text())["plants"]
    tops = [each for each in kept.incidents if not each.caused_by]
    return sorted(tops, key=lambda incident: incident.rank), kept.bad_runs, plants


class Kept:
    def __init__(self):
        self.incidents, self.bad_runs = [], []

    def add(self, runs=(), holds=()):
        self.bad_runs += [run for run in runs if run.outcome != "succeeded"]

    def record(self, stored):
        self.incidents += [each.incident for each in stored]


def false_alarms(seed, size, *flags):
    """All that is above info or alerts on a healthy day, unless it is told as a user's own mistake."""
    return [
        f"{each.severity} {each.alert} {each.title}"
        for each in day(seed, size, *flags)[0]
        if (each.alert not in ("", *USERS_ALERTS) if each.fault == "user" else each.alert or each.severity != "info")
    ]


def miss(seed, size, kind):
    """What is wrong with the answer about a planted fault, if anything."""
    incidents, bad_runs, [plant] = day(seed, size, "--plant", kind)
    names = set(plant["names"])
    during = (run for run in bad_runs if run.ended >= plant["start"] and is_planted(run, kind, names))
    if not plant["runs"]:
        return None
    began = min(run.ended for run in during)
    first = next((each for each in incidents if (each.fault == "user") == (kind == "user")), None)
    if first is None or {culprit.name for culprit in first.culprits} != names:
        return f"first is {first and first.title} ({plant['runs']} runs were hit)"
    return f"began {first.began - began} s after the first failure" if abs(first.began - began) > LATEST_START else ""


def is_planted(run, kind, names):
    if kind == "endpoint":
        return run.endpoint in names and "503" in run.detail
    return run.owner in names if kind == "user" else run.execute_host in names and run.exit_code == 127


def grey(seed):
    """How many jobs a node had broken, at 30% of them for 1 to 10 hours, and whether it was named."""
    incidents, _, [plant] = day(seed, "medium", "--nodes", 60, "--plant", f"grey:12:{seed % 10 + 1}")
    return plant["runs"], any(each.execute_host in plant["names"] and each.severity != "info" for each in incidents)


def healthy(pool, seeds):
    for size in reversed(SIZES):
        for flags in ((), ("--glideins",)):
            found = [job.result() for job in [pool.submit(false_alarms, seed, size, *flags) for seed in seeds]]
            print(f"healthy, {size}{', with glideins' * bool(flags)}: {found.count([])} of {len(found)} days quiet")
            for seed, alarms in zip(seeds, found, strict=True):
                sys.stdout.writelines(f"  seed {seed}: {alarm}\n" for alarm in alarms)


def planted(pool, seeds):
    for kind in PLANTS:
        found = [job.result() for job in [pool.submit(miss, seed, "large", kind) for seed in seeds]]
        unseen = f", and on {found.count(None)} it hit no job" * (None in found)
        print(f"{kind}: first in its list, rightly named and timed, on {found.count('')} of {len(found)} days{unseen}")
        sys.stdout.writelines(f"  seed {seed}: {text}\n" for seed, text in zip(seeds, found, strict=True) if text)


def greys(pool, seeds):
    found = sorted(pool.map(grey, seeds))
    for named, words in ((True, "named"), (False, "not named")):
        if counts := [count for count, was in found if was == named]:
            print(f"grey node {words} on {len(counts)} days, with a median of {statistics.median(counts)}: {counts}")


def main():
    parts = {"healthy": healthy, "planted": planted, "grey": greys}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("parts", nargs="*", type=parts.get, default=list(parts.values()))
    args = parser.parse_args()
    if None in args.parts:
        sys.exit(__doc__)
    os.environ["TZ"] = "UTC"  # As the simulator writes.
    time.tzset()
    with ProcessPoolExecutor() as pool:
        for part in args.parts:
            part(pool, range(1, args.seeds + 1))


if __name__ == "__main__":
    main()
