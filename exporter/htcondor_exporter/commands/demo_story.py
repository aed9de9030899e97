"""The made-up incident that `demo` plays: a full spool disk holds jobs, then the schedd starts to crash."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

_SCHEDD = "/usr/sbin/condor_schedd"
_HOUR = 3600
_FIRST_CRASH = -22


class Entry(NamedTuple):
    offset: int  # Seconds from the demo's start. What is negative is already history.
    file: str
    message: str


def entries() -> Iterator[Entry]:
    """In time order, without end."""
    return heapq.merge(sorted(_jobs(), key=lambda e: e.offset), _crash_loop(), _cycles(), key=lambda e: e.offset)


def _banner(at: int, file: str, daemon: str) -> Iterator[Entry]:
    yield Entry(at, file, f"** condor_{daemon} (CONDOR_{daemon.upper()}) STARTING UP")
    yield Entry(at, file, "** $CondorVersion: 23.9.6 2024-08-08 $")
    yield Entry(at, file, "** $CondorPlatform: x86_64_AlmaLinux9 $")


def _jobs() -> Iterator[Entry]:
    start = -4 * _HOUR
    yield from _banner(start, "MasterLog", "master")
    for pid, (daemon, file) in enumerate((("schedd", "SchedLog"), ("negotiator", "NegotiatorLog")), 4100):
        yield Entry(
            start, "MasterLog", f'Started DaemonCore process "/usr/sbin/condor_{daemon}", pid and pgroup = {pid}'
        )
        yield from _banner(start, file, daemon)
    for number in range(24):
        yield from _run(f"7100.{number}", 5000 + number, start + 60 + number * 420, 1500, 100)
    yield from _run("7130.0", 5100, -2 * _HOUR, 2700, 107)
    for number in range(25):  # Five have met the full disk so far.
        yield from _run(f"7142.{number}", 5200 + number, -3 * _HOUR - 1380 + number * 300, 3 * _HOUR, 112)


def _run(job: str, pid: int, start: int, length: int, status: int) -> Iterator[Entry]:
    tag, end, slot = f"({job}) ({pid}):", start + length, f"slot1_{pid % 8 + 1}@ep{pid % 3 + 1}.example.org"
    yield Entry(start, "ShadowLog", f"{tag} Request to run on {slot} <192.0.2.{pid % 3 + 11}:9618> was ACCEPTED")
    yield Entry(start, "ShadowLog", f"{tag} File transfer completed successfully.")
    if status == 112:
        cluster, proc = job.split(".")
        file = f"/var/lib/condor/spool/{cluster}/{proc}/cluster{cluster}.proc{proc}.subproc0.tmp/result.h5"
        error = f"SHADOW at 192.0.2.10 failed to write to file {file}: (errno 28) No space left on device"
        yield Entry(end, "ShadowLog", f"{tag} get_file(): consumed 734003200 bytes of file transmission")
        yield Entry(end, "ShadowLog", f"{tag} DoDownload: {error}")
        yield Entry(end, "ShadowLog", f"{tag} Job {job} going into Hold state (code 12,28): Error from {slot}: {error}")
    yield Entry(end, "ShadowLog", f"{tag} **** condor_shadow (condor_SHADOW) pid {pid} EXITING WITH STATUS {status}")
    if end < _FIRST_CRASH:
        yield Entry(end, "SchedLog", f"(pid:4100) Shadow pid {pid} for job {job} exited with status {status}")
        if status == 112:
            yield Entry(end, "SchedLog", f"(pid:4100) Putting job {job} on hold")


def _crash_loop() -> Iterator[Entry]:
    at, pid = _FIRST_CRASH, 4100
    for failures in itertools.count():
        wait = min(_HOUR, 9 + 2**failures)
        error = "write to /var/lib/condor/spool/job_queue.log failed, errno = 28"
        yield Entry(at, "SchedLog", f'(pid:{pid}) ERROR "{error}" at line 548 in file ./src/condor_utils/classad_log.h')
        yield Entry(at, "MasterLog", f"The SCHEDD (pid {pid}) exited with status 4")
        yield Entry(at, "MasterLog", f"restarting {_SCHEDD} in {wait} seconds")
        at, pid = at + wait, 6000 + failures
        yield Entry(at, "MasterLog", f'Started DaemonCore process "{_SCHEDD}", pid and pgroup = {pid}')
        yield from _banner(at, "SchedLog", "schedd")
        at += 2


def _cycles() -> Iterator[Entry]:
    for at in itertools.count(-600, 60):
        yield Entry(at, "NegotiatorLog", "---------- Started Negotiation Cycle ----------")
        yield Entry(at + 2, "NegotiatorLog", "---------- Finished Negotiation Cycle ----------")
