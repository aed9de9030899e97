"""A replay, a live tail, and a live tail that is killed now and then, all end with the same incidents."""

import random
from collections import defaultdict

import pytest

from bench.common import by_second, simulated
from htcondor_exporter.reports.incident_rows import row
from support import T0, Live, died, incidents_in, line, restarting, started, unpack, write

HOURS = 9  # Longer than an incident can still change, so that some become final on the way.
SLOW_DNS = "WARNING: Saw slow DNS query, which may impact entire system: getaddrinfo(ep1.example.org) took 20.0 seconds"


def daemon_faults(rng):
    """The time, log and text of crashes, fatal errors and slow lookups that come and go."""
    at, pid = 60, 15
    while (at := at + rng.choice((200, 900, 3000, 7000))) < HOURS * 3600 - 600:
        match rng.choice(("crashes", "fatal", "dns", "unknown")):
            case "crashes":
                for _ in range(rng.choice((1, 2, 5))):
                    yield at, "MasterLog", died(at, pid) + restarting(at)
                    at, pid = at + 10, pid + 1
                    yield at, "MasterLog", started(at, pid)
                    at += 3
            case "fatal":
                yield at, "StarterLog.slot1", line(at, f'ERROR "Assertion ERROR on (x)" at line {at % 2} in file a.cpp')
            case kind:
                for _ in range(rng.choice((2, 30))):
                    at += rng.randint(1, 20)
                    yield at, "StartLog", line(at, SLOW_DNS if kind == "dns" else f"ERROR: widget {at} is askew")


def a_site(rng, folder):
    plants = [
        f"--plant={kind}:{rng.uniform(0.2, HOURS - 1):.2f}:0.15" for kind in ("black-hole", "endpoint", "black-hole")
    ]
    shape = "--runs", 1200, "--nodes", 30, "--users", 8, "--hours", HOURS, "--end", T0 + HOURS * 3600
    logs = simulated(folder, "--seed", rng.randrange(1000), *shape, *plants)
    pieces = [(at, file.name, text) for file in sorted(logs.iterdir()) for at, text in by_second(file)]
    return pieces + [(T0 + at, name, text) for at, name, text in daemon_faults(rng)]


def a_drill(name, folder):
    logs = unpack(name, folder)
    wanted = ("MasterLog", "SchedLog", "ShadowLog", "epoch_history")
    return [
        (at, file.name, text) for file in sorted(logs.iterdir()) if file.name in wanted for at, text in by_second(file)
    ]


def tailed(pieces, folder, rng, pauses, kills):
    (logs := folder / "log").mkdir(parents=True)
    live, due = Live(logs, folder / "state"), defaultdict(list)
    times = sorted({at for at, _, _ in pieces})
    for at, name, text in pieces:
        due[at].append((name, text))
    next_poll = 0
    for at in times:
        for name, text in due[at]:
            write(logs / name, text)
        if at >= next_poll or at == times[-1]:
            if rng.random() < kills:
                live.kill()
            live.now, next_poll = at, at + rng.choice(pauses)
            live.poll(0)
    incidents = live.incidents()
    live.kill()
    return logs, incidents


def rows(incidents):
    """Whether a failure or two are proved to be their user's can depend on which other jobs were running."""
    few = {"title": "", "culprits": [], "user": None}
    return {
        each.id: row(each, "", None, True) | (few if each.kind == "job_failed" and each.count < 5 else {})
        for each in incidents
    }


def check(pieces, tmp_path, rng, pauses):
    # Some time later the daemons are still writing, so no run is waiting for a log any more.
    last = max(at for at, _, _ in pieces) - T0
    names = {name for _, name, _ in pieces} - {"epoch_history"}
    pieces = [*pieces, *((T0 + last + n, name, line(last + n, "Still here")) for name in names for n in (1000, 1100))]
    logs, steady = tailed(pieces, tmp_path / "steady", rng, pauses, kills=0)
    _, killed = tailed(pieces, tmp_path / "killed", rng, pauses, kills=0.15)
    replayed = rows(incidents_in(logs))
    assert rows(steady) == replayed
    assert rows(killed) == replayed
    return replayed.values()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))])
def test_on_a_simulated_site(seed, tmp_path):
    rng = random.Random(seed)
    found = check(a_site(rng, tmp_path / "site"), tmp_path, rng, (20, 100, 700))
    assert len({each["kind"] for each in found}) > 3


@pytest.mark.parametrize("name", ["node-relapse", "mended-mount", "spool-fills", "two-faults", "node-dies"])
def test_on_a_real_pool(name, tmp_path):
    assert check(a_drill(name, tmp_path / "drill"), tmp_path, random.Random(name), (1, 5, 20))
