import gzip
import os
import shutil
from pathlib import Path

import pytest

from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.reading import tail
from support import Live, died, event, held, line, need, succeed, write


class Log:
    """A MasterLog in which every line is a crash."""

    def __init__(self, logs):
        self.path, self.written = logs / "MasterLog", 0

    def add(self, count, name="MasterLog"):
        write(self.path.with_name(name), *(died(n, n) for n in range(self.written, self.written + count)))
        self.written += count

    def rotate(self, suffix=".old"):
        self.path.replace(f"{self.path}{suffix}")
        self.path.touch()


@pytest.fixture
def log(logs):
    return Log(logs)


@pytest.fixture(params=[3, 200], ids=["small", "large"])
def size(request):
    """Lines: fewer and more than the start of a file that identifies it."""
    return request.param


def complete(live, log):
    metrics = live.settle()
    return (metrics("daemon_crashes_total"), metrics("exporter_gaps_total")) == (log.written, 0)


def test_logs_that_appear_later(live, log):
    assert live.poll()("daemon_crashes_total") is None
    log.add(2)
    assert complete(live, log)


@pytest.mark.parametrize("stopped", [False, True])
def test_several_rotations_between_polls(live, log, size, stopped):
    log.add(size)
    live.poll()
    if stopped:
        live.kill()
    for second in range(3):
        log.add(size)
        log.rotate(f".20250310T10000{second}")
    log.add(size)
    assert complete(live, log)


def test_a_late_write_into_the_renamed_file(live, log, size):
    log.add(size)
    log.rotate()
    log.add(size)
    live.poll()
    log.add(1, "MasterLog.old")
    assert complete(live, log)


@pytest.mark.parametrize("regrown", [1, 500])
def test_truncation(live, log, size, regrown):
    log.add(size)
    live.poll()
    os.truncate(log.path, 0)
    log.add(regrown)
    assert complete(live, log)


@pytest.mark.parametrize("poll_between", [False, True])
def test_copy_and_truncate(live, log, size, poll_between):
    log.add(size)
    live.poll()
    log.add(size)
    shutil.copy(log.path, f"{log.path}.old")
    if poll_between:
        log.add(1)
        live.poll()
    os.truncate(log.path, 0)
    log.add(3 * size)
    assert complete(live, log)


@pytest.mark.parametrize("how", ["renamed", "copied"])
def test_a_rotation_between_two_blocks_of_a_backlog(live, log, monkeypatch, how):
    lines, feed = 2 * tail.BLOCK_BYTES // len(died(0, 0)), Pipeline.feed

    def feed_and_rotate(pipeline, block):
        feed(pipeline, block)
        if log.written == lines:
            (shutil.move if how == "renamed" else shutil.copy)(log.path, f"{log.path}.1")
            log.path.write_text("")
            log.add(lines)

    monkeypatch.setattr(Pipeline, "feed", feed_and_rotate)
    log.add(lines)
    assert complete(live, log)
    assert log.written == 2 * lines


def test_windows_copies_over_the_same_old_file_again_and_again(live, log):
    for _ in range(4):
        write(log.path, line(log.written, "Now in new log file MasterLog"))
        log.add(100)
        live.poll()
        log.add(100)
        shutil.copy(log.path, f"{log.path}.old")
        os.truncate(log.path, 0)
    assert complete(live, log)


def test_a_log_cut_back_by_a_power_cut_goes_on_by_time(live, log):
    log.add(200)
    live.poll()
    os.truncate(log.path, 150 * len(died(0, 100)))
    write(log.path, "\n")
    log.add(100)
    assert complete(live, log)


def test_a_new_log_with_the_same_lines_as_the_rotated_one(live, log):
    write(log.path, died(0, 1) * 2)
    live.poll()
    log.rotate()
    write(log.path, died(0, 1) * 2)
    assert live.settle()("daemon_crashes_total") == 4


@pytest.mark.parametrize(
    "options", ["compress", "compress\ndelaycompress", "compress\ncopytruncate", "dateext\ndateformat -%Y%m%d%s"]
)
def test_logrotate(live, log, tmp_path, options):
    (tmp_path / "conf").write_text(f'"{log.path}" {{\nrotate 9\n{options}\n}}\n')
    (tmp_path / "conf").chmod(0o644)
    for _ in range(1 if "dateext" in options else 3):
        log.add(100)
        live.poll()
        log.add(100)
        succeed(need("logrotate", "/usr/sbin/logrotate"), "--force", "--state", tmp_path / "status", tmp_path / "conf")
    log.add(1)
    assert complete(live, log)


def test_a_gzip_file_seen_while_it_is_written(live, log, logs):
    log.add(300)
    data = gzip.compress(log.path.read_bytes())
    log.rotate(".1")
    live.poll()
    for part in (data[:5], data[5:150], data[150:900], data[900:]):
        write(logs / "MasterLog.1.gz", part)
        os.utime(logs / "MasterLog.1.gz", (0, live.now))
        live.poll()
    (logs / "MasterLog.1").unlink()
    assert complete(live, log)
    assert live.poll()("exporter_read_errors_total") == 0


def test_a_folder_that_was_copied(live, log, logs, tmp_path, size):
    log.add(size)
    log.rotate()
    log.add(size)
    live.poll()
    live.kill()
    live.logs = shutil.copytree(logs, tmp_path / "copy")
    log.path = live.logs / "MasterLog"
    log.add(1)
    assert complete(live, log)


@pytest.mark.parametrize("what", ["file", "folder"])
def test_missing_for_a_while(live, log, logs, tmp_path, what):
    log.add(5)
    live.poll()
    path = log.path if what == "file" else logs
    path.rename(tmp_path / "away")
    assert live.settle()("exporter_unreadable_files", log="folder") == (what == "folder")
    (tmp_path / "away").rename(path)
    log.add(1)
    assert complete(live, log)


def test_unreadable_for_a_while(live, log, monkeypatch):
    def refuse(path, _):
        raise PermissionError(13, "Permission denied", path)

    log.add(5)
    live.poll()
    log.add(5)
    with monkeypatch.context() as patch:  # Root, as in CI, can read a file of any mode.
        patch.setattr(tail, "open", refuse, raising=False)
        metrics = live.settle()
    assert metrics("exporter_unreadable_files", log="master") == metrics("exporter_read_errors_total") == 1
    assert metrics("master_heartbeat_timestamp_seconds") is None
    assert complete(live, log)
    assert live.poll()("exporter_unreadable_files") == 0


def test_a_generation_deleted_unread_is_a_gap(live, log):
    log.add(5)
    live.poll()
    for _ in range(2):
        log.add(5)
        log.rotate()
    metrics = live.settle()
    assert (metrics("daemon_crashes_total"), metrics("exporter_gaps_total")) == (10, 1)


def test_a_generation_deleted_after_it_was_read_is_no_gap(live, log):
    for _ in range(40):
        log.add(5)
        log.rotate()
        live.poll()
    assert complete(live, log)


@pytest.mark.parametrize(
    ("name", "text", "metric"),
    [
        ("MasterLog", died(0, 1, "exited with status 44"), "daemon_crashes_total"),
        ("SchedLog", line(0, 'ERROR "two\nlines" at line 12 in file a.cpp'), "fatal_errors_total"),
        ("EventLog", held(0, 12, 28), "job_holds_total"),
    ],
)
def test_a_record_counts_only_when_it_is_whole(live, logs, name, text, metric):
    for character in text[:-1]:
        write(logs / name, character)
        assert not live.poll(30)(metric)
    write(logs / name, text[-1])
    assert live.poll()(metric) == 1


def test_a_rotated_files_unfinished_line_is_taken_in_the_end(live, log, logs):
    write(logs / "MasterLog.old", died(0, 1).strip())
    os.utime(logs / "MasterLog.old", (0, live.now))
    assert live.poll()("daemon_crashes_total") is None
    assert live.settle()("daemon_crashes_total") == 1


@pytest.mark.parametrize("events", [1, 60])
def test_the_event_log_shifts_and_its_header_is_rewritten(live, logs, events):
    def header(text):
        return event(0, 8, f"Global JobLog: ctime=1741600800 {text}".ljust(256), job="-1.-1")

    for turn in range(4):
        write(logs / "EventLog", header(f"id=a.{turn} sequence={turn} size=0"))
        for half in range(2):
            live.poll()
            write(logs / "EventLog", *(held(turn, 3, 0, job=f"{turn}.{half * events + n}") for n in range(events)))
        with (logs / "EventLog").open("r+") as file:
            file.write(header("id= sequence=0 size=12345"))
        for number in range(turn, 0, -1):
            (logs / f"EventLog.{number}").rename(logs / f"EventLog.{number + 1}")
        (logs / "EventLog").rename(logs / "EventLog.1")
    metrics = live.settle()
    assert metrics.by("job_events_total", "event") == {"held": 8 * events}
    assert metrics("exporter_gaps_total") == 0


def test_an_event_log_elsewhere_replaces_the_one_in_the_folder(logs, tmp_path):
    write(logs / "EventLog", held(0, 1, 0))
    write(tmp_path / "events.txt.old", held(0, 6, 2))
    live = Live(logs, tmp_path / "state", event_log=str(tmp_path / "events.txt"))
    assert live.poll().by("job_holds_total", "code") == {"6": 1}
    live.kill()


def test_no_log_stays_open_or_is_changed(live, log, logs):
    log.add(3)
    write(logs / "MasterLog.1.gz", gzip.compress(died(-9, 99).encode()))
    before = {path: (path.stat().st_ctime_ns, path.read_bytes()) for path in logs.iterdir()}
    assert live.poll()("daemon_crashes_total") == 4
    held_open = {os.path.realpath(f"/dev/fd/{fd}") for fd in range(256)}
    assert not held_open & set(map(str, before))
    assert before == {path: (path.stat().st_ctime_ns, path.read_bytes()) for path in logs.iterdir()}


def test_few_files_are_open_during_a_backlog_in_many(live, logs, monkeypatch):
    for slot in range(100):
        write(logs / f"StarterLog.slot{slot}", line(slot, "Job 1.0 " + "x" * 9000) * 60)

    def held_open():
        return sum(os.path.realpath(fd).startswith(f"{logs}/") for fd in Path("/dev/fd").iterdir())

    seen, feed = [], Pipeline.feed
    monkeypatch.setattr(Pipeline, "feed", lambda *given: (feed(*given), seen.append(held_open())))
    assert live.settle()("exporter_lines_total", log="starter") == 6000
    assert (max(seen), held_open()) == (32, 0)


def test_a_log_in_another_zone_shows_as_a_clock_offset(live, logs):
    write(logs / "MasterLog", died(-9000, 2))
    os.utime(logs / "MasterLog", (0, live.now))
    assert live.poll(0)("exporter_log_clock_offset_seconds") is None
    write(logs / "MasterLog", died(-7200, 1))
    os.utime(logs / "MasterLog", (0, live.now))
    assert live.poll()("exporter_log_clock_offset_seconds") == -7200
