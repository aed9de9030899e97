"""Damaged logs crash nothing, and no repeated text takes more than linear time."""

import random
import time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from htcondor_exporter import yamlfile
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.errors import UsageError
from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.reading import paste
from htcondor_exporter.reading.framing import frame
from htcondor_exporter.settings.config import Config
from support import T0, accepted, died, exiting, held, line, reaped, runs_in, scan, started, write

AD = f'JobCurrentStartDate = {T0}\nExitCode = 1\n*** EPOCH ClusterId=7 ProcId=0 RunInstanceId=0 Owner="a" CurrentTime={T0 + 9}\n'
JSON = '{\n "EventTypeNumber": 12,\n "Cluster": 7,\n "Proc": 0,\n "EventTime": "2025-03-10T10:00:00"\n}\n'
LOGS = {
    "MasterLog": started(0, 1) + died(1, 1),
    "ShadowLog": accepted(0) + line(1, 'ERROR "a\nb" at line 3 in file c') + exiting(9, 107),
    "SchedLog": reaped(9, 107),
    "EventLog": held(9, 12, 2) + JSON,
    "epoch_history": AD,
    "a.dag.dagman.out": line(0, "DAG status: 2 (DAG_STATUS_NODE_FAILED)"),
}
PIECES = [
    *(
        "\n",
        " ",
        "\t",
        "\0",
        "\r",
        "9",
        "0",
        "a",
        "(",
        ")",
        "(a ",
        "{",
        "\n{",
        "}",
        "<c>",
        "\n<c>",
        '"',
        "\\",
        "/",
        ":",
        "#",
    ),
    *(
        "...\n",
        "*** ",
        "\n*** ",
        "\x1b[",
        "\x1b[1;",
        "://",
        "@",
        "> ",
        "[0x",
        "Z",
        " CET",
        "token=",
        "\ufeff",
        "A = 1\n",
    ),
    *("0000-00-00 00:00:00", "9999-12-31 23:59:59", "0001-01-01 00:00:00+23:59", "02/29 01:30:00", "9999999999"),
    *("11/02/25 01:30:00 ", "Feb 30 10:00:00 h htcondor[1]: ", ' ERROR "', "012 (1.0.0) ", "x" * 70 + "\n"),
]


def damaged(rng, text):
    for _ in range(rng.randrange(6)):
        at = rng.randrange(len(text) + 1)
        at = text.rfind("\n", 0, at) + 1 if rng.random() < 0.4 else at
        text = text[:at] + rng.choice(PIECES) * rng.choice([1, 1, 30]) + text[at + rng.choice([0, 1, 17]) :]
    return text


@pytest.mark.parametrize("seed", range(60))
def test_damaged_logs(seed, logs):
    rng = random.Random(seed)
    for name, text in LOGS.items():
        write(logs / name, text, damaged(rng, text * 2))
        write(logs / f"{name}{rng.choice(['.old', '.save'])}", damaged(rng, text * 2))
    paste.split(damaged(rng, "".join(LOGS.values())), Clock(anchor=T0))
    assert scan(logs, log_timezone="America/Chicago")("daemon_crashes_total") >= 1


STAMPS = [
    "11/02/25 01:30:00",
    "2/9 1:00:00.123Z",
    "2025-03-10T10:00:00+01:00",
    "(1741600800)",
    "Mon Mar 10 10:00:00 2025",
]


@pytest.mark.parametrize("form", STAMPS)
def test_any_stamp_is_a_time_or_none(form):
    rng, clock, read = random.Random(form), Clock(ZoneInfo("America/Chicago"), anchor=T0), 0
    for _ in range(2000):
        stamp = "".join(rng.choice("0001129") if c.isdigit() and rng.random() < 0.3 else c for c in form)
        at = clock.parse(stamp)
        assert at == clock.parse(stamp) == (clock.readings(stamp) or [None])[0]
        read += at is not None
    assert read > 500


@given(st.lists(st.sampled_from([*PIECES, *LOGS.values()])), st.sampled_from(["master", "events", "epoch_history"]))
def test_frames_take_whole_lines_and_lose_none(pieces, kind):
    raw = "".join(pieces).replace("\r", "").replace("\0", "").encode()
    first = frame(raw, "", kind, final=False)
    assert raw[: first.used].endswith(b"\n") or not first.used
    assert first.lines + frame(raw[first.used :], "", kind).lines == raw.count(b"\n")


YAML = [
    "a: ",
    "- ",
    "\n",
    "  ",
    "&x ",
    "*x",
    "[",
    "]",
    "{",
    "}",
    "? ",
    "<<: ",
    "!!bool ",
    "!!int ",
    "!!set ",
    "!!float ",
]
YAML += ["!!timestamp ", "!!binary ", "!!map ", "2026-13-45", "1", "x", "'", '"\\U99999999"', "counters: ", "log_dir: "]


@given(pieces=st.lists(st.sampled_from(YAML), max_size=8))
def test_any_yaml_is_settings_or_one_line_of_error(pieces, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "fuzz.yml"
    path.write_text("".join(pieces))
    try:
        outcome = yamlfile.load(str(path), Config)
    except UsageError as error:
        outcome = str(error)
    assert isinstance(outcome, Config) or (outcome.startswith(str(path)) and "\n" not in outcome)


def read_every_way(folder, text):
    folder.mkdir()
    for name, log in LOGS.items():
        write(folder / name, log, log[:18], text, "\n", log, text)
    write(folder / "unknown.txt", text)
    start = time.process_time()
    runs_in(folder)
    paste.split(LOGS["MasterLog"] + text, Clock(anchor=T0))
    redact(text)
    return time.process_time() - start


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_repeated_text_takes_linear_time(piece, tmp_path):
    # CPU time, and a margin that only a square exceeds: that would cost 64 times as much.
    small, large = (read_every_way(tmp_path / str(size), piece * (size // len(piece))) for size in (5000, 40_000))
    assert large < 24 * small + 0.5
