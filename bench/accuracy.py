"""How often the incidents of simulated sites are right. It takes about 30 minutes on two cores.

Usage: python -m bench.accuracy [--first-seed 4000] [--seeds 20] [--processes N] [PART...]
The parts are healthy, planted, grey, shapes and live.
"""

import argparse
import contextlib
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.common import by_second, simulated
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.engine.service import Service
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.reading import sources
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage.state import StateDir

END = 1_798_500_000
SIZES = {"small": (2000, 60, 12), "medium": (10_000, 400, 40), "large": (50_000, 2000, 150)}  # Runs, nodes, users.
PLANTS = ("black-hole", "rack", "endpoint", "user")
LATEST_START = 600  # After the first failure.
FEWEST_RUNS = 10  # On a site of any shape, a fault that hit fewer need not be found.
STEP_SECONDS = 45  # Between two looks at logs that grow.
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


def is_alarm(incident):
    """Whether it is above info or alerts, unless it is told as a user's own mistake."""
    if incident.fault == "user":
        return incident.alert not in ("", *USERS_ALERTS)
    return bool(incident.alert) or incident.severity != "info"


def false_alarms(seed, size, *flags):
    return [f"{each.severity} {each.alert} {each.title}" for each in day(seed, size, *flags)[0] if is_alarm(each)]


def miss(seed, size, kind):
    """What is wrong with the answer about a planted fault, if anything. None if it hit no job."""
    incidents, bad_runs, [plant] = day(seed, size, "--plant", kind)
    return miss_of(plant, incidents, bad_runs) if plant["runs"] else None


def miss_of(plant, incidents, bad_runs, others=(), whole=True):
    """It must lead its list, beside the `others` that were planted, and name no innocent. If `whole`, it must name all
    that it hit, and begin on time. Nodes that fail alike at one time may share an incident."""
    hit = [run for run in bad_runs if is_planted(run, plant)]
    names = set(plant["names"]) & {name for run in hit for name in (run.execute_host, run.endpoint, run.owner)}
    guilty = {name for each in (plant, *others) for name in each["names"]}
    places = sum((each["kind"] == "user") == (plant["kind"] == "user") for each in (plant, *others))
    listed = [each for each in incidents if (each.fault == "user") == (plant["kind"] == "user")][:places]
    for incident in listed:
        named = {culprit.name for culprit in incident.culprits}
        if named <= guilty and (names <= named if whole else names & named):
            hit += [run for each in others if named & set(each["names"]) for run in bad_runs if is_planted(run, each)]
            late = incident.began - min(run.ended for run in hit)
            return f"began {late} s after the first failure" if whole and abs(late) > LATEST_START else ""
    return f"first is {[each.title for each in listed]} ({plant['runs']} runs were hit, on {len(names)})"


def shape_of(seed):
    """The simulator's flags for a site of any proportions, with up to two faults."""
    draw = random.Random(seed)
    hours = draw.choice((3, 6, 12, 24, 24, 48))
    flags = ["--hours", hours]
    for flag, low, high in (("--runs", 1000, 20_000), ("--nodes", 30, 3000), ("--users", 3, 300)):
        flags += [flag, round(low * (high / low) ** draw.random())]
    flags += [flag for flag in ("--glideins", "--event-log") if draw.random() < 0.4]
    flags += ["--idle", 3000] * (draw.random() < 0.1)
    for kind in draw.sample(PLANTS, seed % 3):
        flags += ["--plant", f"{kind}:{draw.choice((0.5, 1.5, 2.5, hours / 2))}:{draw.choice((0.5, 1, 1, 2))}"]
    return flags


def judged(seed):
    """For each thing that is checked on this seed's site, what is wrong with it, if anything."""
    incidents, bad_runs, plants = day(seed, "small", *shape_of(seed))
    planted_names = {name for plant in plants for name in plant["names"]}
    others = (each for each in incidents if not (each.culprits and {c.name for c in each.culprits} <= planted_names))
    alarms = "; ".join(f"{each.severity} {each.alert} {each.title}" for each in others if is_alarm(each))
    found = {"no other alarm beside a fault" if plants else "healthy": alarms}
    for plant in (each for each in plants if each["runs"] >= FEWEST_RUNS):
        beside = [each for each in plants if each is not plant]
        found[plant["kind"]] = miss_of(plant, incidents, bad_runs, beside)
        if plant["kind"] == "rack":
            found["rack, by some of its nodes"] = miss_of(plant, incidents, bad_runs, beside, whole=False)
    return found


def passing_alarms(seed):
    """What `serve` would raise at any time, if only for a while, as it follows a healthy site's first three hours."""
    shape = *shape_of(3 * seed), "--hours", 3, "--runs", 500 * (1 + seed % 8), "--idle", 0
    with tempfile.TemporaryDirectory() as name, contextlib.closing(StateDir(Path(name, "state"))) as state:
        steps, raised = defaultdict(list), {}
        for log in simulated(Path(name), "--seed", seed, "--end", END, *shape).iterdir():
            for at, text in by_second(log) if log.name != "EventLog" else ():  # Its times have no year.
                steps[at + -at % STEP_SECONDS].append((log.name, text))
        (logs := Path(name, "growing")).mkdir()
        service = Service(Config(log_dir=str(logs)), state, min(steps))
        for now in range(min(steps), END + 1, STEP_SECONDS):
            for log, text in steps[now]:
                with (logs / log).open("a") as file:
                    file.write(text)
                os.utime(logs / log, (now, now))  # Or the exporter would take the logs to be in another time zone.
            while service.poll(now):
                pass
            with contextlib.closing(service.published.history()) as history:
                for each in filter(is_alarm, history.incidents(only_open=True)):
                    raised.setdefault(each.id, (now - min(steps), each))
    return [f"after {at} s: {each.severity} {each.alert} {each.title}" for at, each in raised.values()]


def is_planted(run, plant):
    kind, names = plant["kind"], plant["names"]
    if run.ended < plant["start"]:
        return False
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


def shapes(pool, seeds):
    """Three sites for each seed: a healthy one, one with a fault, and one with two."""
    tried, right = Counter(), Counter()
    seeds = range(seeds.start, seeds.start + 3 * len(seeds))
    for seed, found in zip(seeds, pool.map(judged, seeds), strict=True):
        for check, wrong in found.items():
            tried[check] += 1
            right[check] += not wrong
            if wrong:
                print(f"  {check}: --seed {seed}", *shape_of(seed), f"\n    {wrong}", flush=True)
    sys.stdout.writelines(f"any shape, {check}: right on {right[check]} of {tried[check]}\n" for check in sorted(tried))


def live(pool, seeds):
    found = list(pool.map(passing_alarms, seeds))
    print(f"healthy, followed as it grows: {found.count([])} of {len(found)} never raised anything")
    for seed, alarms in zip(seeds, found, strict=True):
        sys.stdout.writelines(f"  seed {seed}: {alarm}\n" for alarm in alarms)


def main():
    parts = {"healthy": healthy, "planted": planted, "grey": greys, "shapes": shapes, "live": live}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--first-seed", type=int, default=4000, help="the rules were adjusted on lower ones")
    parser.add_argument("--processes", type=int)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("parts", nargs="*", type=parts.get, default=list(parts.values()))
    args = parser.parse_args()
    if None in args.parts:
        sys.exit(__doc__)
    os.environ["TZ"] = "UTC"  # As the simulator writes.
    time.tzset()
    with ProcessPoolExecutor(args.processes) as pool:
        for part in args.parts:
            part(pool, range(args.first_seed, args.first_seed + args.seeds))


if __name__ == "__main__":
    main()
