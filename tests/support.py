"""Writing logs, and running the exporter in this process with a clock that the test moves."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
from collections import Counter
from pathlib import Path

import pytest

from htcondor_exporter.engine.replay import Replay
from htcondor_exporter.engine.service import Service
from htcondor_exporter.reading import sources
from htcondor_exporter.records.windows import LATE
from htcondor_exporter.reports import plain, report
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state
from htcondor_exporter.storage.history import History

ROOT = Path(__file__).resolve().parents[1]
RECORDINGS = ROOT / "tests" / "recordings"
DRILLS = ROOT / "tests" / "drills"
EXPORTER = [sys.executable, "-m", "htcondor_exporter"]
T0 = 1_741_600_800  # 2025-03-10 10:00:00 UTC
SCHEDD_PATH = "/usr/sbin/condor_schedd"
_SAMPLE = re.compile(r"^(\w+)(?:\{(.*)\})? (\S+)$", re.MULTILINE)
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')


def lacks(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need(*names):
    """The path of a program that goes by one of these names."""
    return next(filter(None, map(shutil.which, names)), None) or lacks(f"the program {names[0]}")


def need_root():
    if os.geteuid():
        lacks("root")


def cli(*args, **options):
    return subprocess.run([*EXPORTER, *map(str, args)], capture_output=True, text=True, timeout=120, **options)


def succeed(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def unpack(name, into):
    """A recording, or else a drill."""
    file = RECORDINGS / f"{name}.tar.xz"
    with tarfile.open(file if file.exists() else DRILLS / name / "log.tar.xz") as archive:
        for member in archive:
            if member.isfile():
                (into / member.name).parent.mkdir(parents=True, exist_ok=True)
                (into / member.name).write_bytes(archive.extractfile(member).read())
    return into / "log"


def line(seconds, message, form="%m/%d/%y %H:%M:%S"):
    return f"{time.strftime(form, time.gmtime(T0 + seconds))} {message}\n"


def write(path, *parts):
    with path.open("ab") as file:
        file.write(b"".join(part if isinstance(part, bytes) else part.encode() for part in parts))


def started(at, pid, path=SCHEDD_PATH):
    return line(at, f'Started DaemonCore process "{path}", pid and pgroup = {pid}')


def died(at, pid, how="died due to signal 11 (Segmentation fault)", name="SCHEDD"):
    return line(at, f"The {name} (pid {pid}) {how}")


def restarting(at, wait=10, path=SCHEDD_PATH):
    return line(at, f"restarting {path} in {wait} seconds")


def shadow(at, message, job="7.0", pid=70):
    return line(at, f"({job}) ({pid}): {message}")


def accepted(at, job="7.0", pid=70, host="ep1.example.org"):
    return shadow(at, f"Request to run on slot1@{host} <192.0.2.7:9618> was ACCEPTED", job, pid)


def exiting(at, status, job="7.0", pid=70):
    return shadow(at, f"**** condor_shadow (condor_SHADOW) pid {pid} EXITING WITH STATUS {status}", job, pid)


def reaped(at, status, job="7.0", pid=70):
    return line(at, f"(pid:9) Shadow pid {pid} for job {job} exited with status {status}")


def put_on_hold(at, job="7.0"):
    return line(at, f"(pid:9) Putting job {job} on hold")


def event(at, number, title, *body, job="7.0", form="%m/%d %H:%M:%S"):
    cluster, proc = map(int, job.split("."))
    head = f"{number:03} ({cluster:03}.{proc:03}.000) {line(at, title, form)}"
    return head + "".join(f"\t{text}\n" for text in body) + "...\n"


def held(at, code, subcode, reason="Some reason", **more):
    return event(at, 12, "Job was held.", reason, f"Code {code} Subcode {subcode}", **more)


def tool(folder, name, script):
    """Puts a stand-in for one of HTCondor's tools on PATH."""
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def holds_in(job_log):
    """As the jobs' own logs have them, which the exporter does not read."""
    return Counter(f"{c}/{s}" for c, s in re.findall(r"(?m)^012 .*\n.*\n\tCode (\d+) Subcode (\d+)", job_log))


class Metrics:
    def __init__(self, text):
        self.text = text
        self.samples = {
            (name, frozenset(_LABEL.findall(labels))): float(v) for name, labels, v in _SAMPLE.findall(text)
        }

    def __call__(self, name, /, **labels):
        """The sum of the matching series. A metric that is absent is None, never 0."""
        name, wanted = "htcondor_" + name.removeprefix("htcondor_"), {(k, str(v)) for k, v in labels.items()}
        found = [(have, value) for (each, have), value in self.samples.items() if each == name]
        return sum(value for have, value in found if wanted <= have) if found else None

    def by(self, name, *labels):
        """The series that are not 0, summed by the values of some labels joined with /."""
        sums = {}
        for (each, have), value in self.samples.items():
            if each == f"htcondor_{name}" and value:
                key = "/".join(dict(have)[label] for label in labels)
                sums[key] = sums.get(key, 0) + value
        return sums

    def counters(self, own=False):
        return {
            key: value
            for key, value in self.samples.items()
            if value
            and key[0].startswith("htcondor_")
            and key[0].endswith(("_total", "_bucket", "_sum", "_count"))
            and (own or "_exporter_" not in key[0])
        }


def scan(*paths, **settings):
    with sources.of_paths([str(path) for path in paths], None) as found:
        pipeline = Replay(found, Config(**settings), "the logs").run()
    return Metrics(pipeline.snapshot(pipeline.newest).text())


@contextlib.contextmanager
def replayed(*paths, **settings):
    """The replay of some logs, and the history that it filled."""
    with (
        sources.of_paths([str(path) for path in paths], None) as found,
        contextlib.closing(History.temporary()) as history,
    ):
        replay = Replay(found, Config(**settings), "the logs", history)
        replay.run()
        yield replay, history


def runs_in(*paths, **settings):
    with replayed(*paths, **settings) as (_, history):
        return list(history.runs())


def incidents_in(*paths, **settings):
    """The worst first."""
    with replayed(*paths, **settings) as (_, history):
        return sorted(history.incidents(), key=lambda incident: incident.rank)


def findings_in(*paths, **settings):
    """As `explain --all --format json` has them."""
    with replayed(*paths, **settings) as (replay, history):
        pipeline, now = replay.pipeline, replay.pipeline.newest
        return _findings(pipeline.state, pipeline.snapshot(now), history, now, replay.coverage())


def _findings(tracked, snapshot, history, now, coverage):
    made = report.build(tracked, snapshot, history, None, now, limit=None, coverage=coverage)
    return json.loads(plain.as_json(made))["findings"]


class Live:
    """`serve` without its web server or its waits."""

    def __init__(self, logs, state_dir, **settings):
        self.logs, self.state_dir, self.settings = logs, state_dir, settings
        self.now = T0
        self.service = None

    def start(self):
        self._state = state.StateDir(self.state_dir)
        self.service = Service(Config(log_dir=str(self.logs), **self.settings), self._state, self.now)

    def poll(self, seconds=1):
        self.now += seconds
        if self.service is None:
            self.start()
        while self.service.poll(self.now):
            pass
        return Metrics(self.service.published.snapshot.text())

    def settle(self):
        """Long enough for every join that has heard from all the logs there are."""
        self.poll()
        self.poll(60)
        return self.poll(60)

    def give_up(self):
        """Long enough for the others too."""
        self.poll()
        self.poll(LATE)
        return self.settle()

    def runs(self):
        with contextlib.closing(self.service.published.history()) as history:
            return list(history.runs())

    def incidents(self):
        """The worst first."""
        with contextlib.closing(self.service.published.history()) as history:
            return sorted(history.incidents(), key=lambda incident: incident.rank)

    def findings(self):
        """All that the status page would show, as `explain --format json` has them."""
        published = self.service.published
        with contextlib.closing(published.history()) as history:
            return _findings(published.tracked(), published.snapshot, history, self.now, published.coverage)

    def kill(self):
        """Drops what is in memory, with no last checkpoint."""
        if self.service:
            self.service._follower.close()
            self._state.close()
        self.service = None
