"""How long the commands take on the state folder of a busy `serve`, and whether they hold it up."""

import argparse
import contextlib
import itertools
import os
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from msgspec import structs

from bench.common import EXPORTER, ROOT, free_port, get, running, wait_for
from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.incidents.links import id_of
from htcondor_exporter.reading import sources
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import format2, state
from htcondor_exporter.storage.checkpoint import Checkpoint
from htcondor_exporter.storage.database import Records
from htcondor_exporter.storage.history import History, Stored
from htcondor_exporter.storage.retention import MAX_INCIDENTS, Retention

LIMIT_SECONDS = 2
_DAY, _RUNS, _NODES, _USERS = 86400, 1_000_000, 5000, 500
_RUNS_OF_AN_OLD_DAY = 1500  # Enough for as many names as the totals keep of such a day.
_COMMANDS = (
    "status",
    "incidents --open",
    "incidents --since 7d",
    "incidents",
    "incidents --format json",
    "report",
    "report --format html",
    "report --since 30d",
    "report --since 365d --format html",
    "report --since 365d --format json",
)


def samples(folder):
    """The runs and incidents of a few simulated hours."""
    plants = (f"--plant={kind}:3:1" for kind in ("black-hole", "endpoint", "user"))
    subprocess.run(
        [sys.executable, ROOT / "tests/simulate_site.py", folder, "--runs=10000", "--hours=6", *plants], check=True
    )
    with sources.of_paths([str(folder / "log")], None) as found, contextlib.closing(History.temporary()) as history:
        Replay(found, Config(log_timezone="UTC"), "", history).run()
        return list(history.runs()), [Stored(each, history.own_jobs(each.id)) for each in history.incidents()]


def fill(folder, runs, incidents, now):
    """A week of runs, and the totals and incidents of a year. The runs end early enough not to be judged again."""
    chance, ids, end = random.Random(1), itertools.count(1), now - 7 * 3600
    checkpoint = Checkpoint()
    checkpoint.pipeline.observed.handed_over = end
    checkpoint.pipeline.runs.last_run = 358 * _RUNS_OF_AN_OLD_DAY + _RUNS
    with contextlib.closing(state.StateDir(folder)) as made:
        made.save(
            checkpoint, format2.few_rows(checkpoint), format2.everything(checkpoint), Records(), Retention(0, 0, 0)
        )
    with contextlib.closing(sqlite3.connect(folder / state.DATABASE)) as connection, connection:
        connection.execute("PRAGMA cache_size = -400000")
        history = History(connection)

        def add(count, since, until):
            names = (
                (f"ep{chance.randrange(_NODES)}.example.org", f"user{chance.randrange(_USERS)}") for _ in range(count)
            )
            history.add(
                structs.replace(
                    chance.choice(runs),
                    id=next(ids),
                    ended=int(since + (until - since) * n / count),
                    execute_host=node,
                    owner=user,
                )
                for n, (node, user) in enumerate(names)
            )
            history.forget(min(until + 3600, now - 7 * _DAY) // 3600 * 3600, _RUNS, now)

        for day in range(365, 7, -1):
            add(_RUNS_OF_AN_OLD_DAY, now - day * _DAY, now - (day - 1) * _DAY - 3600)
        step = (end - (now - 7 * _DAY + 7200)) / 25
        for part in range(25, 0, -1):
            add(_RUNS // 25, end - part * step, end - (part - 1) * step)

        def moved(number):
            sample, jobs = incidents[number % len(incidents)]
            began = end - 3600 - number * 365 * _DAY // MAX_INCIDENTS
            times = {"began": began, "last": began + 600, "ended": began + 600, "end_reason": "quiet"}
            return Stored(structs.replace(sample, id=id_of("", number), caused_by="", **times), jobs)

        history.record(map(moved, range(MAX_INCIDENTS)))
        return [history.rows(f"SELECT count(*) FROM {table}")[0][0] for table in ("runs", "incidents", "totals")]


class Writer(threading.Thread):
    """Logs a line, waits until the metrics count it, and does so again. `serve` saves before it publishes."""

    def __init__(self, logs, url):
        super().__init__(daemon=True)
        self.logs, self.url, self.waits, self.going = logs, url, [], True

    def lines(self):
        return re.search(r'lines_total{log="master"} (\S+)', get(self.url))[1]

    def run(self):
        while self.going:
            before, began = self.lines(), time.monotonic()
            with (self.logs / "MasterLog").open("a") as file:
                file.write(time.strftime("%m/%d/%y %H:%M:%S Preen pid is 77\n"))
            while self.going and self.lines() == before:
                time.sleep(0.2)
            self.waits.append(time.monotonic() - began)

    def take(self):
        waits, self.waits = self.waits, []
        return f"{statistics.median(waits):.1f} s, at most {max(waits):.1f} s"


def timed(command, folder):
    """Seconds on the clock and of processor time."""
    name, *flags = command.split()
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*EXPORTER, name, folder, *flags], stdout=subprocess.DEVNULL, check=False)
    if done.returncode > 3 * (name == "status"):
        sys.exit(f"{command} exited with {done.returncode}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--state-dir", type=Path, help="keep the made-up state here for the next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, logs = arguments.state_dir or Path(scratch, "state"), Path(scratch, "log")
        address = f"127.0.0.1:{free_port()}"
        if not state.is_state(folder):
            counts = fill(folder, *samples(Path(scratch, "site")), int(time.time()))
            megabytes = (folder / state.DATABASE).stat().st_size / 1e6
            print("{:,} runs, {:,} incidents and {:,} rows of totals".format(*counts), f"in {megabytes:.0f} MB")
        logs.mkdir()
        (logs / "MasterLog").write_text(
            time.strftime("%m/%d/%y %H:%M:%S ** condor_master (CONDOR_MASTER) STARTING UP\n")
        )
        # An installed package has its bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        os.sync()
        with running([*EXPORTER, "serve", "--log-dir", logs, "--state-dir", folder, "--web.listen-address", address]):
            wait_for(f"http://{address}/-/ready")
            writer = Writer(logs, f"http://{address}/metrics")
            writer.start()
            time.sleep(10)
            alone, slowest = writer.take(), 0
            for command in _COMMANDS:
                clock, processor = map(statistics.median, zip(*(timed(command, folder) for _ in range(3)), strict=True))
                print(f"{command:36}{clock:5.2f} s ({processor:.2f} s of processor time)", flush=True)
                slowest = max(slowest, clock)
            print(f"From a log line to its metric: {alone} alone; {writer.take()} beside the commands")
            writer.going = False
            writer.join()
    return slowest > LIMIT_SECONDS


if __name__ == "__main__":
    sys.exit(main())
