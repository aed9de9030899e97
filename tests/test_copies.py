"""However a log is copied, cut, renamed or packed, each record counts once, and a loss is reported."""

import bz2
import gzip
import io
import lzma
import os
import random
import shutil
import zipfile

import pytest
import zstandard

from htcondor_exporter.condor.lognames import split_rotation
from htcondor_exporter.reading.follower import Follower, FollowerState
from htcondor_exporter.reading.sources import of_host
from htcondor_exporter.settings.config import Config
from support import T0, died, event, held, line, scan, started, write


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log", data)
    return packed.getvalue()


PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zst": zstandard.compress, "zip": zipped}


def fatal(n):
    return line(n, f'ERROR "number {n}" at line 3 in file a.cpp')


def epoch(n):
    """Every ad starts alike for longer than the start that identifies a file."""
    banner = f'*** EPOCH ClusterId={n + 1} ProcId=0 RunInstanceId=0 Owner="alice" CurrentTime={T0 + n}\n'
    return f'Environment = "{"A=hidden " * 600}"\nExitCode = 0\nJobCurrentStartDate = {T0 + n - 9}\n{banner}'


RECORDS = {
    "MasterLog": lambda n: died(n, n),
    "StarterLog.slot1_1": fatal,
    "LibrarianLog": fatal,
    "a.dag.dagman.out": fatal,
    "EventLog": lambda n: held(n, 3, 0, job=f"{n}.0"),
    "epoch_history": epoch,
}
COPIES = {
    "whole": lambda records: "".join(records).encode(),
    "head": lambda records: "".join(records[:40]).encode(),
    "tail": lambda records: "".join(records[-30:]).encode(),
    "grep": lambda records: "".join(records[1::7]).encode(),
    "edited": lambda records: "".join(records[:90] + records[95:]).encode(),
    "crlf": lambda records: "".join(records).replace("\n", "\r\n").encode(),
    "packed": lambda records: lzma.compress("".join(records).encode()),
}


class Reader:
    """The follower alone: every line that it gives out."""

    def __init__(self, logs, once=False):
        self.config, self.once = Config(log_dir=str(logs)), once
        self.state, self.now, self.lines, self.troubles = FollowerState(), T0 + 3000, [], []
        self.follower = None
        self.restart()

    def restart(self):
        if self.follower:
            self.follower.close()
        self.follower = Follower(of_host(self.config), self.config.parser(self.now), self.state, self.once)

    def poll(self, times=3, seconds=20):
        for _ in range(1 if self.once else times):
            self.now += seconds
            self.follower.refresh(self.now)
            while block := self.follower.read():
                self.lines += filter(None, block.text.split("\n"))
            self.troubles += self.follower.take_troubles()
        return sorted(self.lines)


@pytest.fixture
def reader(logs):
    made = Reader(logs)
    yield made
    made.follower.close()


def lines(records):
    return sorted("".join(records).splitlines())


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("name", ["{}.save", "{}.bak", "for the ticket.txt"])
@pytest.mark.parametrize("log", RECORDS)
def test_a_copy_gives_no_line_again(log, name, copy, logs, reader):
    records = [RECORDS[log](n) for n in range(130)]
    write(logs / log, *records[:100])
    reader.poll()
    write(logs / log, *records[100:120])
    write(logs / name.format(log), COPIES[copy](records[:120]))
    assert reader.poll() == lines(records[:120])
    reader.restart()
    write(logs / log, *records[120:])
    assert (reader.poll(), reader.troubles) == (lines(records), [])
    assert Reader(logs, once=True).poll() == lines(records)


@pytest.mark.parametrize("log", RECORDS)
@pytest.mark.parametrize("name", ["{}.crash", "saved.txt"])
def test_a_copy_of_a_generation_that_is_gone(log, name, logs, reader):
    records = [RECORDS[log](n) for n in range(20)]
    write(logs / log, *records[:10])
    reader.poll()
    (logs / log).rename(logs / f"{log}.old")
    write(logs / log, *records[10:])
    reader.poll()
    (logs / f"{log}.old").rename(logs / name.format(log))
    assert reader.poll() == lines(records)


@pytest.mark.parametrize("name", ["MasterLog.error", "MasterErrorLog", "errors.log"])
def test_a_per_level_log_is_a_copy(name, logs, reader):
    records = []
    for n in range(0, 300, 3):
        records += [fatal(n), line(n + 1, "Preen pid is 5")]
        write(logs / "MasterLog", records[-2])
        write(logs / name, records[-2])
        if n % 30 == 0:
            reader.poll()
        write(logs / "MasterLog", records[-1])
        if n == 150:
            (logs / "MasterLog").rename(logs / "MasterLog.old")
            write(logs / "MasterLog", "")
    assert reader.poll() == Reader(logs, once=True).poll() == lines(records)


@pytest.mark.parametrize("once", [False, True])
def test_a_second_daemon_of_a_kind_is_no_copy(once, logs):
    records = {
        name: [line(n, f"(pid:{pid}) Putting job {n}.0 on hold") for n in range(99)]
        for name, pid in (("SchedLog", 1), ("SchedLog.second", 2))
    }
    for name, each in records.items():
        write(logs / name, *each)
    reader = Reader(logs, once)
    assert reader.poll() == lines(records["SchedLog"] + records["SchedLog.second"])
    reader.follower.close()


def test_an_old_log_is_history_to_scan_but_no_news_to_serve(live, logs):
    write(logs / "MasterLog", started(0, 9))
    live.poll()
    write(logs / "MasterLog.from-march", died(-9000, 1), died(-8000, 2))
    assert (live.settle()("daemon_crashes_total"), live.poll()("daemon_up", daemon="schedd")) == (None, 1)
    assert (scan(logs)("daemon_crashes_total"), scan(logs)("daemon_up", daemon="schedd")) == (2, 1)


def test_a_log_replaced_by_its_own_copy_goes_on(logs, reader):
    records = [fatal(n) for n in range(9)]
    write(logs / "SchedLog", *records[:5])
    reader.poll()
    (logs / "SchedLog").rename(logs / "SchedLog.bak")
    reader.poll()
    shutil.copy(logs / "SchedLog.bak", logs / "SchedLog")
    write(logs / "SchedLog", *records[5:])
    assert reader.poll() == lines(records)


def test_the_heartbeat_is_the_live_logs(live, logs):
    write(logs / "MasterLog", started(0, 9))
    shutil.copy(logs / "MasterLog", logs / "MasterLog.save")
    os.utime(logs / "MasterLog.save", (0, 4_000_000_000))
    assert live.poll()("master_heartbeat_timestamp_seconds") == pytest.approx(
        (logs / "MasterLog").stat().st_ctime, abs=1
    )


@pytest.mark.parametrize("suffix", [".1", "-20250310", "-2025-03-10-1741600800", "_20250310", ".1.log", ".monday"])
@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("log", ["MasterLog", "StarterLog.slot1_1", "epoch_history"])
def test_lines_packed_away_while_stopped(log, packer, suffix, logs, reader):
    records = [RECORDS[log](n) for n in range(220)]
    write(logs / log, *records[:100])
    reader.poll()
    write(logs / f"{log}{suffix}.{packer}", PACKERS[packer]("".join(records[:150]).encode()))
    (logs / log).unlink()
    write(logs / log, *records[150:])
    reader.restart()
    assert (reader.poll(), reader.troubles) == (lines(records), [])


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: data[:40] + b"\xff" * 400])
def test_a_damaged_file_is_reported(packer, damage, logs):
    write(logs / f"SchedLog.1.{packer}", damage(PACKERS[packer]("".join(map(fatal, range(3000))).encode())))
    reader = Reader(logs, once=True)
    reader.poll()
    assert [(trouble.gap, f"SchedLog.1.{packer}" in trouble.message) for trouble in reader.troubles] == [(False, True)]


def test_a_compression_that_we_lack_is_reported(logs, reader):
    write(logs / "SchedLog.1.lz4", b"\x04\x22\x4d\x18" + bytes(99))
    assert reader.poll() == []
    assert "not one of gzip" in reader.troubles[0].message


@pytest.mark.parametrize(("unread", "stopped", "gaps"), [(0, False, 0), (1, False, 1), (1, True, 1)])
def test_a_log_rotated_into_another_folder(unread, stopped, gaps, logs, tmp_path, reader):
    write(logs / "SchedLog", fatal(0))
    reader.poll()
    if unread:
        write(logs / "SchedLog", fatal(1))
    (logs / "SchedLog").rename(tmp_path / "SchedLog.1")
    write(logs / "SchedLog", fatal(2))
    if stopped:
        reader.restart()
    reader.poll()
    assert [trouble.gap for trouble in reader.troubles] == [True] * gaps


def test_a_log_cut_back_while_stopped_is_no_gap(logs, reader):
    records = [fatal(n) for n in range(200)]
    write(logs / "SchedLog", *records[:150])
    reader.poll()
    (logs / "SchedLog").write_text("".join(records[:100] + records[150:]))
    reader.restart()
    assert (reader.poll(), reader.troubles) == (lines(records), [])


def test_an_ad_counts_only_with_its_whole_banner(logs, reader):
    write(logs / "epoch_history", epoch(0), epoch(1)[:-4])
    assert reader.poll() == lines([epoch(0)])
    write(logs / "epoch_history", epoch(1)[-4:])
    assert reader.poll() == lines([epoch(0), epoch(1)])


def test_an_event_counts_once_in_whichever_logs_have_it(logs, tmp_path):
    def events(job, **form):
        twice = event(5, 6, "Image size of job updated: 1", job=job, **form) * 2
        return twice + held(9, 3, 0, job=job, **form)

    iso = {"form": "%Y-%m-%d %H:%M:%S"}
    write(logs / "EventLog", events("1.0"), events("2.0"))
    write(tmp_path / "a.log", events("1.0", **iso))
    write(tmp_path / "b.log", events("3.0", **iso))
    write(tmp_path / "dag.nodes.log", events("3.0", **iso), events("1.0", **iso))
    own = sorted(tmp_path.glob("*.log"))
    assert scan(*own).by("job_events_total", "event") == {"image_size": 4, "held": 2}
    assert scan(logs, *own).by("job_events_total", "event") == {"image_size": 6, "held": 3}
    assert scan(logs, *own)("job_holds_total") == 3


@pytest.mark.parametrize(
    ("name", "live"),
    [
        ("SchedLog.20250310T100000", "SchedLog"),
        ("events.3.log.zst", "events.log"),
        ("StarterLog.12.0", "StarterLog.12.0"),
        ("StarterLog.slot1_1.old", "StarterLog.slot1_1"),
        ("epoch_history.20250310T100000", "epoch_history"),
    ],
)
def test_the_names_of_generations(name, live):
    assert split_rotation(name)[0] == live


@pytest.mark.parametrize("name", ["StarterLog.error", "errors.log"])
def test_a_per_level_log_that_all_starters_write(name, logs, reader):
    records = [fatal(n) for n in range(70)]
    for n, record in enumerate(records):
        write(logs / f"StarterLog.slot1_{n % 3}", record)
        write(logs / name, record)
        if n % 8 == 1:
            reader.poll()
    assert reader.poll() == Reader(logs, once=True).poll() == lines(records)


def test_all_logs_put_into_one_file(logs, reader):
    records = {"MasterLog": [died(n, n) for n in range(30)], "SchedLog": [fatal(n) for n in range(30)]}
    for name, each in records.items():
        write(logs / name, *each)
    reader.poll()
    everything = [record for each in records.values() for record in each]
    write(logs / "all.txt", *everything)
    assert reader.poll() == Reader(logs, once=True).poll() == lines(everything)


@pytest.mark.parametrize("seed", range(40))
def test_random_rotations_copies_and_restarts(seed, logs, reader):
    rng = random.Random(seed)
    log = rng.choice(list(RECORDS))
    path, records, current = logs / log, [], []
    for turn in range(25):
        new = [RECORDS[log](len(records) + n) for n in range(rng.choice([1, 3, 70]))]
        write(path, *new)
        records, current = records + new, current + new
        action = rng.choice(["copy", "copy", "rotate", "pack", "truncate", "nothing"])
        aside = logs / f"{log}.20250101T{turn:06}"
        if action == "copy":
            data = COPIES[rng.choice(list(COPIES))](current)
            copy, cut = logs / rng.choice([f"{log}.copy{turn}x", f"ticket {turn}.txt"]), rng.randrange(len(data) + 1)
            for part in (data[:cut], data[cut:]):
                write(copy, part)
                os.utime(copy, (0, reader.now))
                reader.poll(times=rng.randrange(2), seconds=1)
        elif action == "rotate":
            path.rename(aside)
        elif action == "pack":
            write(aside, PACKERS[rng.choice(list(PACKERS))](path.read_bytes()))
            path.unlink()
        elif action == "truncate":
            shutil.copy(path, aside)
            os.truncate(path, 0)
        current = current if action in ("copy", "nothing") else []
        if rng.random() < 0.2:
            reader.restart()
        reader.poll(times=rng.randrange(2))
    assert reader.poll() == lines(records)
    assert not any(trouble.gap for trouble in reader.troubles)
    assert Reader(logs, once=True).poll() == lines(records)
