"""Speed, latency and memory beside mtail. Usage: python -m bench.speed. Linux only; about 5 minutes."""

import compileall
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.common import EXPORTER, ROOT, corpus, cpu_seconds, get, megabytes, recording, serving, usage

EVERY_METRIC = ["--execute-hosts", "10"]
REPEATS = 13
ROUNDS = 5
IDLE_SECONDS = 45


def against_mtail(logs):
    mtail = ["mtail", "--address", "127.0.0.1", "--port", "0", "--one_shot", "--logtostderr"]
    mtail += ["--progs", ROOT / "bench" / "condor.mtail", "--logs", f"{logs}/*"]
    peer, scan, serve = [], [], []
    for _ in range(ROUNDS):
        peer.append(usage(mtail, {"GOMAXPROCS": "1"})[0])
        scan.append(usage([*EXPORTER, "scan", logs, *EVERY_METRIC])[0])
        with serving(logs, *EVERY_METRIC) as (process, _):
            serve.append(cpu_seconds(process.pid))
    peer, scan, serve = map(statistics.median, (peer, scan, serve))
    print(f"mtail {peer:.2f} CPU s")
    print(f"scan  {scan:.2f} CPU s: {peer / scan:.1f} times mtail")
    print(f"serve {serve:.2f} CPU s until ready: {peer / serve:.1f} times mtail")
    return peer


def growth(logs, scratch, peer):
    size = corpus(scratch / "tenfold", 10 * REPEATS)
    (small, small_peak), (large, large_peak) = (
        usage([*EXPORTER, "scan", folder, *EVERY_METRIC]) for folder in (logs, scratch / "tenfold")
    )
    print(f"at {size / 1e6:.0f} MB: {large / small:.1f} times the CPU, peak {small_peak:.0f} to {large_peak:.0f} MB")
    print(f"  which is {10 * peer / large:.1f} times mtail, if mtail's time grows tenfold")
    return scratch / "tenfold"


def scrapes_during_backlog(backlog, scratch):
    (scratch / "live").mkdir()
    with serving(scratch / "live", *EVERY_METRIC) as (_, url):
        for file in list(backlog.iterdir()):
            file.rename(scratch / "live" / file.name)
        times, behind = [], 0
        while behind or not times:
            started = time.perf_counter()
            text = get(url)
            if behind := sum(map(float, re.findall(r"(?m)^htcondor_exporter_behind_bytes\S* (\S+)", text))):
                times.append(1000 * (time.perf_counter() - started))
            time.sleep(0.02)
    print(f"{len(times)} scrapes during a backlog: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
    shutil.rmtree(scratch / "live")


def idle(process, url, what):
    time.sleep(5)
    before = cpu_seconds(process.pid)
    for _ in range(IDLE_SECONDS // 15):
        get(url)
        time.sleep(15)
    share = 100 * (cpu_seconds(process.pid) - before) / IDLE_SECONDS
    print(f"idle {what}, scraped every 15 s: {share:.2f}% of a core, {megabytes(process.pid):.0f} MB")


def latency(log, url):
    delays, pauses = [], random.Random(1)
    for line in range(1, 11):
        time.sleep(pauses.random())
        with log.open("a") as file:
            print(time.strftime("%m/%d/%y %H:%M:%S"), f'ERROR "x" at line {line} in file probe.cpp', file=file)
        started = time.perf_counter()
        while f'file="probe.cpp",line="{line}"' not in get(url):
            time.sleep(0.02)
        delays.append(time.perf_counter() - started)
    print(f"  a line in {log.name} reaches /metrics in {statistics.median(delays):.1f} s, at worst {max(delays):.1f} s")


def many_starter_logs(folder):
    folder.mkdir()
    data = recording("pool-healthy")["StarterLog.slot1_1"][:3000].rpartition(b"\n")[0] + b"\n"
    for job in range(10_000):
        (folder / f"StarterLog.{job}.0").write_bytes(data)
    with serving(folder) as (process, url):
        idle(process, url, "with 10,000 StarterLogs")
        latency(folder / "StarterLog.7777.0", url)


def main():
    if not shutil.which("mtail") or not Path("/usr/bin/time").exists():
        sys.exit("The benchmark needs mtail and GNU time: apt-get install mtail time")
    print(subprocess.run(["mtail", "--version"], capture_output=True, text=True).stdout.strip())
    compileall.compile_dir(ROOT / "exporter", quiet=1)  # As pip does when it installs.
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        logs = scratch / "logs"
        print(f"{corpus(logs, REPEATS) / 1e6:.0f} MB of logs; medians of {ROUNDS} rounds")
        peer = against_mtail(logs)
        scrapes_during_backlog(growth(logs, scratch, peer), scratch)
        with serving(logs, *EVERY_METRIC) as (process, url):
            idle(process, url, "after those logs")
            latency(logs / "SchedLog", url)
        many_starter_logs(scratch / "starters")


if __name__ == "__main__":
    main()
