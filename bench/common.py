"""What the benchmarks share: the recorded logs at any size, and a running exporter."""

import calendar
import contextlib
import os
import re
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
import urllib.request
from datetime import UTC, datetime, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXPORTER = [sys.executable, "-m", "htcondor_exporter"]
_STAMP = re.compile(rb"12/25(/26)? (\d\d):(\d\d):")
_EPOCH = re.compile(rb"(?<![.\d])1798\d{6}\b")
_TEXT_LOGS = r"log/(?!Match|SchedAudit)\w+Log"
GOOD_DAY, STORM = ("pool-faults", "pool-healthy"), ("storm",)
_HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def recording(name, wanted=_TEXT_LOGS):
    """The logs of one recording, by file name."""
    file = ROOT / "tests" / "recordings" / f"{name}.tar.xz"
    with tarfile.open(file if file.exists() else ROOT / "tests" / "drills" / name / "log.tar.xz") as archive:
        members = [m for m in archive if m.isfile() and re.search(wanted, m.name)]
        return {Path(m.name).name: archive.extractfile(m).read() for m in members}


def corpus(folder, repeats, names=GOOD_DAY, epochs=False):
    """The recordings in turn, each round a quarter of an hour after the last."""
    folder.mkdir()
    recordings = [recording(name, _TEXT_LOGS + "|epoch_history" * epochs) for name in names]
    for turn in range(repeats):
        start = datetime(2025, 6, 1, tzinfo=UTC) + timedelta(minutes=15 * turn)
        moved = int((start - datetime(2026, 12, 25, tzinfo=UTC)).total_seconds())

        def shift(match, start=start):
            moment = start + timedelta(hours=int(match[2]), minutes=int(match[3]))
            return moment.strftime("%m/%d/%y %H:%M:" if match[1] else "%m/%d %H:%M:").encode()

        for logs in recordings:
            for name, data in logs.items():
                with (folder / name).open("ab") as file:
                    if name == "epoch_history":
                        file.write(_EPOCH.sub(lambda match, moved=moved: b"%d" % (int(match[0]) + moved), data))
                    else:
                        file.write(_STAMP.sub(shift, data))
    return sum(file.stat().st_size for file in folder.iterdir())


def simulated(folder, *flags):
    """The log folder of a simulated site."""
    subprocess.run([sys.executable, ROOT / "tests" / "simulate_site.py", folder, *map(str, flags)], check=True)
    return folder / "log"


def by_second(log):
    """The time and text of each stretch of a log in UTC that was written in one second."""
    text = log.read_text()
    if log.name == "epoch_history":
        return [(int(ad[1]), ad[0]) for ad in re.finditer(r"(?s).*?CurrentTime=(\d+)\n", text)]
    found, at = [], 0
    for alike in re.finditer(r"(?m)^(\d\d/\d\d/\d\d \S{8}) .*\n(?:(?:\1|(?!\d\d/)).*\n)*", text):
        at = max(at, calendar.timegm(time.strptime(alike[1], "%m/%d/%y %H:%M:%S")))
        found.append((at, alike[0]))
    return found


def usage(command, env=None):
    """CPU seconds and peak megabytes of a command, which must succeed."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "-o", report.name, "-f", "%U %S %M", *command]
        subprocess.run(timed, env=os.environ | (env or {}), check=True, capture_output=True)
        user, system, kilobytes = map(float, report.read().split())
    return user + system, kilobytes / 1024


def cpu_seconds(pid):
    """From the scheduler's own count, which is finer than clock ticks."""
    return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir()) / 1e9


def megabytes(pid, field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def free_port():
    with socket.socket() as sock:
        sock.bind(("127.0.0.1", 0))
        return sock.getsockname()[1]


def get(url):
    with _HTTP.open(url, timeout=120) as response:
        return response.read().decode()


def wait_for(url, pause=0.2):
    deadline = time.monotonic() + 120
    while True:
        try:
            return get(url)
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(pause)


@contextlib.contextmanager
def running(command):
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def serving(logs, *flags):
    """The process and its metrics' address, once it has read what is on disk."""
    address = f"127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory() as state:
        command = [*EXPORTER, "serve", "--log-dir", logs, "--state-dir", state, "--web.listen-address", address]
        with running([*command, *flags]) as process:
            wait_for(f"http://{address}/-/ready", pause=1)  # Answering costs it time, and waiting does not.
            yield process, f"http://{address}/metrics"
