"""The made-up day that `demo` plays, in the words of HTCondor 25.

A data server failed some hours ago, and was fixed. Now one node eats jobs, and one cluster waits for a slot that no
node has. As the demo starts, the spool disk is full and the schedd crashes. Two minutes later it stays up again.
"""

import heapq
import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

EVENT_LOG = "EventLog"
_SCHEDD = "/usr/sbin/condor_schedd"
_MINUTE, _HOUR = 60, 3600
_START, _OUTAGE, _OUTAGE_ENDS = -23 * _HOUR, -6 * _HOUR, -5 * _HOUR
_BLACK_HOLE, _WAITING, _DISK_FULL, _FIRST_CRASH = -50 * _MINUTE, -40 * _MINUTE, -14 * _MINUTE, -22
_CRASHES, _FIXED = 6, 2 * _MINUTE
_ADDRESS = "<192.0.2.10:9618?addrs=192.0.2.10-9618&alias=ap1.example.org&noUDP&sock=schedd_4000_10d8>"
_USERS = ("alice", "bob", "carol", "dmitri")
_BAD_NODE, _GOOD_NODES = 4, (1, 2, 3, 5, 6)
_MEMORY_ERROR = "Job has gone over cgroup memory limit of 2048 megabytes. Peak usage: 2046 megabytes."
_HTTP_ERROR = "The requested URL returned error: 503 ( URL file = https://data.example.org/survey/tile{}.fits )"


class Entry(NamedTuple):
    offset: int  # Seconds from the demo's start. What is negative is already history.
    file: str
    message: str
    lead: str = ""  # What stands before the time, as an event's number does.


class _Job(NamedTuple):
    id: str
    user: str
    node: int
    pid: int
    start: int
    end: int

    @property
    def slot(self) -> str:
        return f"slot1_{self.pid % 16 + 1}@ep{self.node}.example.org"

    @property
    def address(self) -> str:
        return f"<192.0.2.{10 + self.node}:9618?addrs=192.0.2.{10 + self.node}-9618&alias=ep{self.node}.example.org>"

    def shadow(self, at: int, message: str) -> Entry:
        return Entry(at, "ShadowLog", f"({self.id}) ({self.pid}): {message}")

    def event(self, at: int, number: int, *lines: str) -> Entry:
        cluster, proc = map(int, self.id.split("."))
        return Entry(at, EVENT_LOG, "\n\t".join(lines) + "\n...", f"{number:03} ({cluster:03}.{proc:03}.000) ")


def entries() -> Iterator[Entry]:
    """In time order, without end."""
    planned = sorted([*_start_up(), *_jobs()], key=lambda e: e.offset)
    return heapq.merge(planned, _crash_loop(), _cycles(), _later_jobs(), key=lambda e: e.offset)


def _banner(at: int, file: str, daemon: str, pid: int) -> Iterator[Entry]:
    tag = f"(pid:{pid}) " if daemon == "schedd" else ""
    yield Entry(at, file, f"{tag}** condor_{daemon} (CONDOR_{daemon.upper()}) STARTING UP")
    yield Entry(at, file, f"{tag}** $CondorVersion: 25.14.1 2026-10-16 $")
    yield Entry(at, file, f"{tag}** $CondorPlatform: x86_64_AlmaLinux9 $")
    yield Entry(at, file, f"{tag}** PID = {pid} RealUID = 0")


def _start_up() -> Iterator[Entry]:
    yield from _banner(_START, "MasterLog", "master", 4000)
    address = "192.0.2.10:9618?addrs=192.0.2.10-9618&alias=ap1.example.org&noUDP&sock=master_4000_10d8"
    yield Entry(_START, "MasterLog", f"DaemonCore: command socket at <{address}>")
    for pid, (daemon, file) in enumerate((("schedd", "SchedLog"), ("negotiator", "NegotiatorLog")), 4100):
        started = f'Started DaemonCore process "/usr/sbin/condor_{daemon}", pid and pgroup = {pid}'
        yield Entry(_START, "MasterLog", started)
        yield from _banner(_START, file, daemon, pid)


def _jobs() -> Iterator[Entry]:
    chance, pids = random.Random(7), itertools.count(10_000)
    procs = {cluster: itertools.count() for cluster in range(7100, 7150)}

    def job(cluster: int, user: str, node: int, end: int, length: int) -> _Job:
        return _Job(f"{cluster}.{next(procs[cluster])}", user, node, next(pids), end - length, end)

    def usual(node: int, end: int, length: int) -> _Job:
        user = chance.randrange(len(_USERS))
        return job(7100 + user, _USERS[user], node, end, length)

    end = _START + _HOUR
    while (end := end + chance.randint(20, 100 if end > -9 * _HOUR else 220)) < _DISK_FULL:
        node = chance.choice(_GOOD_NODES if end > _BLACK_HOLE else (*_GOOD_NODES, _BAD_NODE))
        yield from _ended(usual(node, end, chance.randint(600, 3000)), int(chance.random() < 0.01))
    for end in range(_BLACK_HOLE, -2 * _MINUTE, 45):
        yield from _ended(usual(_BAD_NODE, end, 2), 127)
    for number, end in enumerate(range(_OUTAGE, _OUTAGE_ENDS, 145)):
        cluster, user = ((7131, "bob"), (7132, "carol"), (7133, "alice"))[number % 3]
        held = job(cluster, user, chance.choice(_GOOD_NODES), end, 4)
        yield from _download_failed(held, _HTTP_ERROR.format(number))
        yield from _released(held._replace(pid=next(pids)), _OUTAGE_ENDS + number, 300)
    for number in range(4):
        held = job(7140, "carol", _GOOD_NODES[number], -11 * _HOUR + 300 * number, 1500)
        yield from _started(held)
        yield from _held(held, 34, 102, f"Error from {held.slot}: {_MEMORY_ERROR}")
    for number in range(5):
        cluster, user = ((7142, "dmitri"), (7143, "alice"))[number % 2]
        held = job(cluster, user, _GOOD_NODES[number], _DISK_FULL + 60 + number * 150, 3 * _HOUR)
        yield from _spool_full(held)
        yield from _released(held._replace(pid=next(pids)), _FIXED + number, 40)
    for _ in range(3):
        yield _submitted(job(7149, "erin", 0, _WAITING, 0), _WAITING)


def _later_jobs() -> Iterator[Entry]:
    """Once the schedd is back. Nobody has fixed the bad node."""
    for number, start in enumerate(itertools.count(_FIXED + 10, 30)):
        node, user = _BAD_NODE if number % 2 else _GOOD_NODES[number % 5], number // 2 % len(_USERS)
        end = start + (2 if node == _BAD_NODE else 25)
        job = _Job(f"{7100 + user}.{1000 + number}", _USERS[user], node, 20_000 + number, start, end)
        yield from _ended(job, 127 if node == _BAD_NODE else 0)


def _submitted(job: _Job, at: int) -> Entry:
    return job.event(at, 0, f"Job submitted from host: {_ADDRESS}")


def _released(job: _Job, at: int, length: int) -> Iterator[Entry]:
    yield job.event(at, 13, "Job was released.", "via condor_release (by user root)")
    yield from _ended(job._replace(start=at + 20, end=at + 20 + length), 0)


def _schedd(at: int, message: str) -> Entry:
    return Entry(at, "SchedLog", f"(pid:4100) {message}")


def _started(job: _Job, executes: bool = True) -> Iterator[Entry]:
    place = f"{job.slot} {job.address}"
    yield _schedd(job.start, f"Started shadow for job {job.id} on {place} for {job.user}, (shadow pid = {job.pid})")
    yield job.shadow(job.start, f"Request to run on {place} was ACCEPTED")
    if executes:
        cpus = 4 if job.user == "dmitri" else 1
        yield job.shadow(job.start, "File transfer completed successfully.")
        yield job.event(
            job.start, 1, f"Job executing on host: {job.address}", f"SlotName: {job.slot}", f"Cpus = {cpus}"
        )


def _shadow_exits(job: _Job, status: int) -> Iterator[Entry]:
    yield job.shadow(job.end, f"**** condor_shadow (condor_SHADOW) pid {job.pid} EXITING WITH STATUS {status}")
    yield _schedd(job.end, f"Shadow pid {job.pid} for job {job.id} exited with status {status}")


def _ended(job: _Job, code: int) -> Iterator[Entry]:
    yield from _started(job)
    yield job.shadow(job.end, f"Job {job.id} terminated: exited with status {code}")
    yield job.event(job.end, 5, "Job terminated.", f"(1) Normal termination (return value {code})")
    yield from _shadow_exits(job, 100)


def _held(job: _Job, code: int, subcode: int, reason: str) -> Iterator[Entry]:
    yield job.shadow(job.end, f"Job {job.id} is being evicted from {job.slot}")
    yield job.event(job.end, 4, f"Job was evicted. Code {code} Subcode {subcode}", "(0) CPU times", f"Reason: {reason}")
    yield from _shadow_exits(job, 107)
    yield _schedd(job.end, f"Putting job {job.id} on hold")
    yield job.event(job.end, 12, "Job was held.", reason, f"Code {code} Subcode {subcode}")


def _download_failed(job: _Job, error: str) -> Iterator[Entry]:
    yield from _started(job, executes=False)
    yield job.shadow(
        job.end,
        "DoUpload: (Condor error code 12, subcode 256) SHADOW at 192.0.2.10 failed to send file(s) to "
        f"<192.0.2.{10 + job.node}:44157>; FILETRANSFER:1:non-zero exit (1) from /usr/libexec/condor/curl_plugin. "
        f"|Error: {error}|",
    )
    yield job.shadow(job.end, "File transfer failed (status=0).")
    where = f"at execution point {job.slot} using protocol https"
    yield from _held(job, 13, 256, f"Transfer input files failure {where}. Details: {error}")


def _spool_full(job: _Job) -> Iterator[Entry]:
    cluster, proc = job.id.split(".")
    file = f"/var/lib/condor/spool/{cluster}/{proc}/cluster{cluster}.proc{proc}.subproc0.tmp/result.h5"
    error = f"writing to file {file}: (errno 28) No space left on device"
    yield from _started(job)
    yield job.shadow(job.end, "get_file(): consumed 734003200 bytes of file transmission")
    yield job.shadow(
        job.end,
        "DoDownload: consuming rest of transfer and failing after encountering the following error "
        f"(rc=-3,hold_subcode=28): SHADOW at 192.0.2.10 - |Error: {error}",
    )
    yield job.shadow(job.end, "File transfer failed (status=0).")
    where = f"at access point ap1.example.org while receiving files from execution point {job.slot}"
    yield from _held(job, 12, 28, f"Transfer output files failure {where}. Details: {error}")


def _crash_loop() -> Iterator[Entry]:
    at, pid = _FIRST_CRASH, 4100
    for failures in range(_CRASHES):
        wait = 9 + 2**failures
        error = "write to /var/lib/condor/spool/job_queue.log failed, errno = 28"
        yield Entry(at, "SchedLog", f'(pid:{pid}) ERROR "{error}" at line 548 in file ./src/condor_utils/classad_log.h')
        yield Entry(at, "MasterLog", f"The SCHEDD (pid {pid}) exited with status 4")
        yield Entry(at, "MasterLog", f"restarting {_SCHEDD} in {wait} seconds")
        at, pid = at + wait, 6000 + failures
        yield Entry(at, "MasterLog", f'Started DaemonCore process "{_SCHEDD}", pid and pgroup = {pid}')
        yield from _banner(at, "SchedLog", "schedd", pid)
        at += 2


def _requests(at: int) -> Iterator[str]:
    """Erin's jobs are turned down, and a job that is offered after them gets a free slot."""
    yield f"  Negotiating with erin@example.org at {_ADDRESS}"
    yield "    Request 07149.00000: autocluster 9 (request count 1 of 3)"
    yield f"      Rejected 7149.0 erin@example.org {_ADDRESS}: no match found"
    job = _Job(f"7100.{900 + at // _MINUTE % 100}", "alice", _GOOD_NODES[0], 0, at, at)
    yield f"  Negotiating with alice@example.org at {_ADDRESS}"
    yield f"    Request 07100.00{job.id[5:]}: autocluster 1 (request count 1 of 1)"
    yield f"      Matched {job.id} alice@example.org {_ADDRESS} preempting none {job.address} {job.slot}"


def _cycles() -> Iterator[Entry]:
    for at in itertools.count(_WAITING + 10, 60):
        yield Entry(at, "NegotiatorLog", "---------- Started Negotiation Cycle ----------")
        if not _FIRST_CRASH <= at < _FIXED:
            yield from (Entry(at + 1, "NegotiatorLog", message) for message in _requests(at))
        yield Entry(at + 2, "NegotiatorLog", "---------- Finished Negotiation Cycle ----------")
