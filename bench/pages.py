"""How long the status pages take on a busy access point, and whether they hold up a scrape."""

import argparse
import contextlib
import heapq
import os
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

from msgspec import structs

from bench.common import EXPORTER, free_port, get, megabytes, running
from htcondor_exporter.incidents.links import id_of
from htcondor_exporter.storage.history import History, Stored

LIMIT_MS = 200
# The logs hold the last few hours. Their runs are then copied back in time, which is quicker than reading a week.
_SPAN, _COPIES = 5 * 3600, 32
_NODES, _USERS = 5000, 500
_YEAR = 365 * 86400
_PAGES = (
    *("/?last=hour", "/", "/?last=week"),
    *("/incidents", "/incidents?whose=all&sort=-cost&from=25000", "/incidents?whose=user&sort=kind&last=month"),
    *(
        "/incidents/{id}",
        "/findings/bad_node",
        "/findings/{kind}?at={began}",
        "/findings/crash_loop",
        "/api/v1/incidents",
    ),
    *("/jobs", "/jobs?state=running&sort=user&from=25000", "/jobs?user=user0", "/jobs/1", "/jobs/2.5"),
    *("/runs?last=week", "/runs?last=week&sort=job&from=5000", "/runs?last=week&outcome=removed", "/holds?last=week"),
    *("/nodes", "/nodes?last=week&sort=-cost", "/users?last=week", "/endpoints?last=week"),
    *("/nodes/ep7.example.org?last=week", "/users/user0?last=week", "/endpoints/data.example.org?last=week"),
    *("/search?q=ep49", "/search?q=nothing", "/runbooks/HTCondorDaemonCrashLooping"),
)


def write_logs(folder, ended, still_running):
    """One run in ten ends badly, and one in ten is of one user and one cluster. A node went bad an hour ago."""
    folder.mkdir()
    now, chance, due = int(time.time()), random.Random(1), []
    files = {name: (folder / name).open("w") for name in ("MasterLog", "SchedLog", "ShadowLog")}

    def log(name, at, text):
        files[name].write(f"{time.strftime('%m/%d/%y %H:%M:%S', time.localtime(at))} {text}\n")

    def end(at, job, pid, ending):
        tag, status = f"({job}) ({pid}):", {"hold": 112, "eviction": 107}.get(ending, 100)
        if ending == "hold":
            error = f"The requested URL returned error: 503 ( URL file = https://data.example.org/{pid} )"
            why = f"Transfer input files failure at execution point slot1 using protocol https. Details: {error}"
            log("ShadowLog", at, f"{tag} Job {job} going into Hold state (code 13,256): {why}")
        elif status == 100:
            log("ShadowLog", at, f"{tag} Job {job} terminated: exited with status {ending}")
        log("ShadowLog", at, f"{tag} **** condor_shadow (condor_SHADOW) pid {pid} EXITING WITH STATUS {status}")
        log("SchedLog", at, f"(pid:9) Shadow pid {pid} for job {job} exited with status {status}")
        if ending == "hold":
            log("SchedLog", at, f"(pid:9) Putting job {job} on hold")

    total = ended + still_running
    log("MasterLog", now - _SPAN, "** condor_master (CONDOR_MASTER) STARTING UP")
    for number in range(total):
        at, pid = int(now - 100 - _SPAN * (1 - number / total)), 1000 + number
        while due and due[0][0] <= at:
            end(*heapq.heappop(due))
        big = chance.random() < 0.1
        job = f"1.{number}" if big else f"{2 + number // 200}.{number % 200}"
        user, node = 0 if big else 1 + number // 200 % _USERS, chance.randrange(_NODES)
        ending = chance.choices(("0", "1", "hold", "eviction"), (90, 6, 2, 2))[0]
        if at > now - 3600 and chance.random() < 0.05:
            node, ending = 7, "127"
        slot = f"slot1_1@ep{node}.example.org <10.0.{node // 250}.{node % 250}:9618>"
        log("SchedLog", at, f"(pid:9) Started shadow for job {job} on {slot} for user{user}, (shadow pid = {pid})")
        log("ShadowLog", at, f"({job}) ({pid}): Request to run on {slot} was ACCEPTED")
        if (number + 1) * still_running // total == number * still_running // total:
            heapq.heappush(due, (at + chance.randint(2, 90), job, pid, ending))
    while due:
        end(*heapq.heappop(due))
    for file in files.values():
        file.close()


def multiply(database):
    """Each copy has jobs of its own. Those of cluster 1 stay in it."""
    with contextlib.closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("BEGIN")
        for table, at in (("runs", "ended"), ("holds", "at")):
            query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ?"
            indexes = connection.execute(query, [table]).fetchall()
            for name, _ in indexes:
                connection.execute(f"DROP INDEX {name}")
            connection.execute(f"CREATE TEMP TABLE read_{table} AS SELECT * FROM {table} ORDER BY id")
            connection.execute(f"DELETE FROM {table}")
            columns = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            cluster = "iif(cluster = 1, 1, cluster + ?1 * 1000)"
            job = f"{cluster} || '.' || (substr(job, instr(job, '.') + 1) + (cluster = 1) * ?1 * 1000000)"
            changed = {"id": "NULL", "cluster": cluster, "job": job}
            changed |= {column: f"{column} - ?1 * {_SPAN}" for column in (at, "started")}
            values = ", ".join(changed.get(column, column) for column in columns)
            for copy in reversed(range(_COPIES)):
                connection.execute(f"INSERT INTO {table} SELECT {values} FROM read_{table}", [copy])
            for _, statement in indexes:
                connection.execute(statement)
        for table in ("totals", "changes"):
            connection.execute(f"DELETE FROM {table}")
        connection.execute("UPDATE added_up SET id = 0, whole_from = 0")
        history = History(connection)
        while history.rows("SELECT 1 FROM runs WHERE id > (SELECT id FROM added_up) LIMIT 1"):
            history.totals.bring_up_to_date(1)
        connection.execute("COMMIT")


def add_a_year(database, count):
    """Copies of the incidents that the logs gave, evenly over a year. One in five is the site's."""
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        history, now = History(connection), int(time.time())
        real = [Stored(each, history.own_jobs(each.id)[:200]) for each in history.incidents()]

        def copy(number):
            incident, jobs = real[number % len(real)]
            began = now - _SPAN - 3600 - _YEAR * number // count
            times = {"began": began, "last": began + 900, "ended": began + 900, "end_reason": "quiet"}
            names = {"id": id_of("copy", number), "fault": "user" if number % 5 else "site", "caused_by": ""}
            return Stored(structs.replace(incident, **times, **names), jobs)

        history.record(map(copy, range(count)))


def oldest_incident(database):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        row = connection.execute("SELECT id, kind, began FROM incidents WHERE until > 0 ORDER BY until LIMIT 1")
        return dict(zip(("id", "kind", "began"), row.fetchone(), strict=True))


def process_seconds(pid):
    """With the threads that have ended, as each page's does."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def timed(url):
    started = time.perf_counter()
    body = get(url)
    return 1000 * (time.perf_counter() - started), body


def wait_until(process, url, done):
    while process.poll() is None:
        try:
            if done(get(url)):
                return
        except OSError as error:
            if getattr(error, "code", 503) != 503:
                sys.exit(f"{url}: {error}")
        time.sleep(1)
    sys.exit("the exporter stopped")


def measure(process, url, paths, idle_seconds):
    wait_until(process, f"{url}/metrics", bool)
    print(f"the first page, asked for straight after the first scrape: {timed(url + '/')[0]:.0f} ms")
    print(re.sub("<[^>]*>", "", re.search(r'<p class="figures">.*', get(f"{url}/?last=week"))[0]))
    print(f"{'page':50}{'median ms':>10}{'worst ms':>10}{'CPU ms':>10}")
    worst = 0
    for path in paths:
        before = process_seconds(process.pid)
        times = [timed(url + path)[0] for _ in range(10)]
        cpu = 100 * (process_seconds(process.pid) - before)
        worst = max(worst, *times)
        print(f"{path:50}{statistics.median(times):10.0f}{max(times):10.0f}{cpu:10.0f}")

    def scrapes(label):
        times = [time.sleep(0.05) or timed(f"{url}/metrics")[0] for _ in range(100)]
        print(f"{label:50}{statistics.median(times):10.0f}{max(times):10.0f}")

    def browse():
        while not stop.is_set():
            for path in paths:
                get(url + path)

    scrapes("/metrics alone")
    stop = threading.Event()
    readers = [threading.Thread(target=browse) for _ in range(2)]
    for reader in readers:
        reader.start()
    scrapes("/metrics while two readers never pause")
    stop.set()
    for reader in readers:
        reader.join()
    time.sleep(10)
    before = process_seconds(process.pid)
    time.sleep(idle_seconds)
    share = (process_seconds(process.pid) - before) / idle_seconds
    print(f"with no reader for {idle_seconds} s: {share:.1%} of a core, {megabytes(process.pid):.0f} MB")
    return worst


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--running", type=int, default=50_000)
    parser.add_argument("--idle-seconds", type=int, default=60)
    parser.add_argument("--incidents", type=int, default=49_000, help="just under the most that are kept")
    parser.add_argument("--keep", type=Path, help="a folder for the logs and the state, used again if it has them")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, address = args.keep or Path(scratch), f"127.0.0.1:{free_port()}"
        folders = ["--log-dir", folder / "log", "--state-dir", folder / "state"]
        command = [*EXPORTER, "serve", *folders, "--web.listen-address", address]
        database = folder / "state" / "state.db"
        if not (folder / "log").exists():
            folder.mkdir(exist_ok=True)
            write_logs(folder / "log", args.runs // _COPIES, args.running)
            with running(command) as process:
                wait_until(process, f"http://{address}/-/ready", bool)
            multiply(database)
            add_a_year(database, args.incidents)
        paths = [path.format(**oldest_incident(database)) for path in _PAGES]
        os.utime(folder / "log" / "MasterLog")
        with running(command) as process:
            worst = measure(process, f"http://{address}", paths, args.idle_seconds)
    return 0 if worst < LIMIT_MS else f"a page took {worst:.0f} ms, and the limit is {LIMIT_MS}"


if __name__ == "__main__":
    sys.exit(main())
