"""Speed, latency and memory beside mtail. Linux only; about 30 minutes.

Usage: python -m bench.speed [speed] [site] [following] [full_disk] [growth] [burst] [quiet]
"""

import compileall
import contextlib
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bench.common import (
    EXPORTER,
    ROOT,
    STORM,
    by_second,
    corpus,
    cpu_seconds,
    get,
    megabytes,
    recording,
    serving,
    simulated,
    usage,
)

REPEATS, STORM_REPEATS = 13, 8
ROUNDS = 9
IDLE_SECONDS, FOLLOWED_SECONDS = 45, 300
BURST = 100_000


def mtail(logs):
    command = ["mtail", "--address", "127.0.0.1", "--port", "0", "--one_shot", "--logtostderr"]
    return usage([*command, "--progs", ROOT / "bench" / "condor.mtail", "--logs", f"{logs}/*"], {"GOMAXPROCS": "1"})[0]


def against_mtail(logs, what):
    peer, scan, serve = [], [], []
    for _ in range(ROUNDS):
        peer.append(mtail(logs))
        scan.append(usage([*EXPORTER, "scan", logs])[0])
        with serving(logs) as (process, _):
            serve.append(cpu_seconds(process.pid))
    spread = ", ".join(f"{min(times):.1f} to {max(times):.1f}" for times in (peer, scan, serve))
    peer, scan, serve = map(statistics.median, (peer, scan, serve))
    print(f"{what}: mtail {peer:.2f} CPU s (the three programs' rounds took {spread})")
    print(f"  scan  {scan:.2f} CPU s: {peer / scan:.1f} times mtail")
    print(f"  serve {serve:.2f} CPU s until ready: {peer / serve:.1f} times mtail")


def speed(scratch):
    against_mtail(scratch / "logs", "good day")
    against_mtail(scratch / "storm", f"storm, {corpus(scratch / 'storm', STORM_REPEATS, STORM) / 1e6:.0f} MB")
    corpus(scratch / "epochs", STORM_REPEATS, STORM, epochs=True)
    pairs = [[usage([*EXPORTER, "scan", scratch / name])[0] for name in ("storm", "epochs")] for _ in range(ROUNDS)]
    without, cost = map(statistics.median, zip(*pairs, strict=True))
    size = (scratch / "epochs" / "epoch_history").stat().st_size / 1e6
    print(f"  with {size:.0f} MB of epoch history, scan takes {cost:.2f} CPU s: {100 * (cost / without - 1):.0f}% more")


def site(scratch):
    day = simulated(scratch / "day", "--runs", 50_000)
    pairs = [(mtail(day), usage([*EXPORTER, "explain", day])[0]) for _ in range(ROUNDS)]
    peer, own = map(statistics.median, zip(*pairs, strict=True))
    print(f"a simulated day: mtail {peer:.2f} CPU s, explain {own:.2f} CPU s: {peer / own:.1f} times mtail")
    tenth = simulated(scratch / "tenth", "--runs", 5000)
    small, large = (usage([*EXPORTER, "backfill", logs])[0] for logs in (tenth, day))
    print(f"  backfill {large:.1f} CPU s, {large / small:.1f} times that for a tenth of the runs")


def following(scratch, *flags):
    """Two hours of a simulated site are on disk, and its next minutes are written as they come."""
    scratch, end = Path(tempfile.mkdtemp(dir=scratch)), int(time.time()) + FOLLOWED_SECONDS + 45
    whole = simulated(scratch / "busy", "--runs", 52_000, "--hours", 2, "--end", end)
    (live := scratch / "followed").mkdir()
    later = defaultdict(list)
    for file in whole.iterdir():
        for at, text in by_second(file):
            later[max(at, end - FOLLOWED_SECONDS)].append((file.name, text))

    def write(second):
        for name, text in later[second]:
            with (live / name).open("a") as file:
                file.write(text)

    write(end - FOLLOWED_SECONDS)
    with serving(live, *flags) as (process, url):
        time.sleep(max(0, end - FOLLOWED_SECONDS - time.time()))
        before = total(get(url), "htcondor_job_runs_total"), written_bytes(process.pid), cpu_seconds(process.pid)
        for second in range(end - FOLLOWED_SECONDS + 1, end + 1):
            time.sleep(max(0, second - time.time()))
            write(second)
        after = total(get(url), "htcondor_job_runs_total"), written_bytes(process.pid), cpu_seconds(process.pid)
    runs, written, cpu = ((new - old) / FOLLOWED_SECONDS for new, old in zip(after, before, strict=True))
    print(f"following {runs:.1f} runs a second: {written / 1e6:.3f} MB/s written, {100 * cpu:.1f}% of a core")


def full_disk(scratch):
    """The same, with no room for the state."""
    if os.geteuid():
        print("a full state disk: not measured, since only root can mount one")
        return
    (disk := scratch / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", disk], check=True)
    try:
        print("with a full state disk, ", end="")
        following(scratch, "--state-dir", disk)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def written_bytes(pid):
    return int(re.search(r"(?m)^write_bytes: (\d+)", Path(f"/proc/{pid}/io").read_text())[1])


def growth(scratch):
    size = corpus(scratch / "tenfold", 10 * REPEATS)
    (small, small_peak), (large, large_peak) = (
        usage([*EXPORTER, "scan", scratch / name]) for name in ("logs", "tenfold")
    )
    print(f"at {size / 1e6:.0f} MB: {large / small:.1f} times the CPU, peak {small_peak:.0f} to {large_peak:.0f} MB")
    scrapes_during_backlog(scratch / "tenfold", scratch)


def write_holds(folder, count):
    """Jobs whose output cannot be written, all within 100 s, as three logs tell of them."""
    with contextlib.ExitStack() as stack:
        shadow, schedd, events = (
            stack.enter_context((folder / name).open("a")) for name in ("ShadowLog", "SchedLog", "EventLog")
        )
        first = int(time.time()) - 200
        for n in range(count):
            at = time.strftime("%m/%d/%y %H:%M:%S", time.localtime(first + n * 100 // count))
            job, pid, slot = (
                f"{n // 1000 + 1}.{n % 1000}",
                1000 + n,
                f"slot1_{n % 64}@ep{n % 900}.example.org <192.0.2.7:9618>",
            )
            error = f"SHADOW at 192.0.2.1 failed to write to file /data/out{n}.bin: (errno 28) No space left on device"
            for text in (
                f"Request to run on {slot} was ACCEPTED",
                "File transfer completed successfully.",
                f"DoDownload: {error}",
                f"**** condor_shadow (condor_SHADOW) pid {pid} EXITING WITH STATUS 107",
            ):
                print(at, f"({job}) ({pid}):", text, file=shadow)
            for text in (
                f"Started shadow for job {job} on {slot} for user{n % 50}, (shadow pid = {pid})",
                f"Shadow pid {pid} for job {job} exited with status 107",
                f"Putting job {job} on hold",
            ):
                print(at, "(pid:16)", text, file=schedd)
            for number, text in (
                ("001", "Job executing on host: <192.0.2.7:9618>"),
                ("004", "Job was evicted. Code 12 Subcode 28\n\t(0) CPU times"),
                ("012", f"Job was held.\n\tTransfer output files failure: {error}\n\tCode 12 Subcode 28"),
            ):
                print(number, f"({n // 1000 + 1:03}.{n % 1000:03}.000)", at[:5] + at[8:], f"{text}\n...", file=events)


def burst(scratch):
    costs = []
    for count in (BURST // 10, BURST):
        prepared, live = Path(tempfile.mkdtemp(dir=scratch)), Path(tempfile.mkdtemp(dir=scratch))
        write_holds(prepared, count)
        (live / "MasterLog").touch()
        with serving(live) as (process, url):
            before, delays = cpu_seconds(process.pid), []
            for file in list(prepared.iterdir()):
                file.rename(live / file.name)
            while total(get(url), "htcondor_job_runs_total") < count:
                with (live / "MasterLog").open("a") as file:
                    print(time.strftime("%m/%d/%y %H:%M:%S"), "The SCHEDD (pid 5) died due to signal 11", file=file)
                started = time.perf_counter()
                while total(get(url), "htcondor_daemon_crashes_total") <= len(delays):
                    time.sleep(0.1)
                delays.append(time.perf_counter() - started)
                time.sleep(0.5)
            costs.append(cpu_seconds(process.pid) - before)
            holds, peak = total(get(url), "htcondor_job_holds_total"), megabytes(process.pid, "VmHWM")
    print(f"a burst of {holds:,.0f} holds: {costs[1]:.1f} CPU s, {costs[1] / costs[0]:.1f} times a tenth of it")
    print(f"  peak {peak:.0f} MB; {len(delays)} crashes meanwhile reached /metrics within {max(delays):.1f} s")


def total(scrape, name):
    return sum(map(float, re.findall(rf"(?m)^{name}\S* (\S+)", scrape)))


def scrapes_during_backlog(backlog, scratch):
    (scratch / "live").mkdir()
    with serving(scratch / "live") as (_, url):
        for file in list(backlog.iterdir()):
            file.rename(scratch / "live" / file.name)
        times, behind = [], 0
        while behind or not times:
            started = time.perf_counter()
            text = get(url)
            if behind := total(text, "htcondor_exporter_behind_bytes"):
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


def quiet(scratch):
    (node := scratch / "node").mkdir()
    for name, data in recording("pool-healthy", "Master|Start|Xfer|SharedPort").items():
        (node / name).write_bytes(data)
    with serving(node) as (process, url):
        idle(process, url, "execute node")
        latency(node / "StartLog", url)
    (folder := scratch / "starters").mkdir()
    data = recording("pool-healthy")["StarterLog.slot1_1"][:3000].rpartition(b"\n")[0] + b"\n"
    for job in range(10_000):
        (folder / f"StarterLog.{job}.0").write_bytes(data)
    with serving(folder) as (process, url):
        idle(process, url, "with 10,000 StarterLogs")
        latency(folder / "StarterLog.7777.0", url)


def main():
    parts = {part.__name__: part for part in (speed, site, following, full_disk, growth, burst, quiet)}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(__doc__)
    if not shutil.which("mtail") or not Path("/usr/bin/time").exists():
        sys.exit("The benchmark needs mtail and GNU time: apt-get install mtail time")
    print(subprocess.run(["mtail", "--version"], capture_output=True, text=True).stdout.strip())
    print("Python", sys.version)
    os.environ["TZ"] = "UTC"  # As the simulator writes.
    time.tzset()
    compileall.compile_dir(ROOT / "exporter", quiet=1)  # As pip does when it installs.
    with tempfile.TemporaryDirectory() as name:
        print(f"{corpus(Path(name, 'logs'), REPEATS) / 1e6:.0f} MB of logs on the good day; medians of {ROUNDS} rounds")
        for part in sys.argv[1:] or parts:
            parts[part](Path(name))


if __name__ == "__main__":
    main()
