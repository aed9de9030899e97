"""Logs as people really save them give the same result as clean ones."""

import gzip
import re

import pytest

from htcondor_exporter.reading.tail import BLOCK_BYTES
from support import cli, died, scan, unpack, write

FORMS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "double crlf": lambda data: data.replace(b"\n", b"\r\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16 from powershell": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda data: ("\ufeff" + data.decode()).encode("utf-16-be"),
    "utf-16 with no bom": lambda data: data.decode().encode("utf-16-le"),
    "cp1252": lambda data: data.replace(b"alice", b"ren\xe9e\x81"),
    "no-break spaces": lambda data: data.replace(b"going into", "going\xa0into".encode()).replace(
        b"The ", "The\xa0".encode()
    ),
    "grep's colours": lambda data: data.replace(b"died", b"\x1b[01;31m\x1b[Kdied\x1b[m\x1b[K"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
    "trailing spaces": lambda data: data.replace(b"\n", b" \n"),
    "nul runs": lambda data: re.sub(
        rb"\n(?=12/25|0\d\d \()", lambda _: b"\n" + b"\0" * (BLOCK_BYTES + 9), data, count=2
    ),
    "no final newline": lambda data: data.rstrip(b"\n"),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    logs = unpack("pool-faults", tmp_path_factory.mktemp("clean"))
    return logs, scan(logs).counters()


@pytest.mark.parametrize("form", FORMS)
def test_encodings_and_line_ends(form, clean, logs):
    for file in clean[0].iterdir():
        (logs / file.name).write_bytes(FORMS[form](file.read_bytes()))
    assert scan(logs).counters() == clean[1]


@pytest.mark.parametrize(
    "rename",
    [
        str.lower,
        lambda name: name.replace("SchedLog", "ScheddLog") + ".txt",
        lambda name: f"{name}.gz",
        lambda name: f"{name}.1.gz",
        lambda name: f"{name}-20261225",
        lambda name: f"copy of {name[::-1]}.txt",
        lambda name: f"ap1_{name}",
    ],
)
def test_names(rename, clean, tmp_path):
    logs = tmp_path / "a folder é"
    logs.mkdir()
    for file in clean[0].glob("*Log*"):
        name = rename(file.name)
        (logs / name).write_bytes(gzip.compress(file.read_bytes()) if name.endswith(".gz") else file.read_bytes())
    assert scan(logs).counters() == clean[1]


def test_copies_and_a_jobs_own_log_count_nothing_twice(clean, logs):
    for file in clean[0].glob("*Log*"):
        data = file.read_bytes()
        (logs / file.name).write_bytes(data)
        (logs / f"{file.name}.1").write_bytes(
            data[: data.rfind(b"\n", 0, len(data) // 2) + 1] if file.name != "EventLog" else data
        )
        (logs / f"{file.name}.2.gz").write_bytes(gzip.compress(data))
    (logs / "job.log").write_bytes((clean[0] / "EventLog").read_bytes().partition(b"...\n")[2][5000:])
    assert scan(logs, logs / "MasterLog").counters() == clean[1]


def test_a_file_is_read_with_its_generations_and_standard_input_is_a_file(logs):
    write(logs / "MasterLog.old", died(0, 1))
    write(logs / "MasterLog", died(1, 2))
    assert (scan(logs / "MasterLog")("daemon_crashes_total"), scan(logs / "MasterLog.old")("daemon_crashes_total")) == (
        2,
        1,
    )
    assert 'exception="SIGSEGV"} 1.0' in cli("scan", "-", input=died(0, 1)).stdout


def test_a_gzip_file_that_is_cut_short_gives_what_it_has_and_fails(logs):
    data = gzip.compress("".join(died(n, n) for n in range(3000)).encode())
    write(logs / "MasterLog.1.gz", data[: len(data) // 2])
    done = cli("scan", logs)
    assert done.returncode == 1
    assert "cannot read" in done.stderr
    assert "MasterLog.1.gz" in done.stderr
    assert 'htcondor_daemon_crashes_total{daemon="schedd"' in done.stdout
