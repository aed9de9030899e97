import itertools
import json
import os
import shutil
import sqlite3
import subprocess

import msgspec
import pytest

from htcondor_exporter.errors import Failure
from htcondor_exporter.storage import format2, history, state
from servers import exporter
from support import RECORDINGS, T0, Live, accepted, cli, died, exiting, line, need_root, reaped, shadow, succeed, write


@pytest.fixture
def saved(live, logs):
    write(logs / "MasterLog", died(0, 1))
    live.poll()
    return live.state_dir / "state.db"


def files(folder):
    return {file.name: (file.stat().st_mtime_ns, file.read_bytes()) for file in folder.iterdir()}


def finish(logs, *jobs):
    for at, job in jobs:
        write(
            logs / "ShadowLog",
            accepted(at - 5, job),
            shadow(at, f"Job {job} terminated: exited with status 3", job),
            exiting(at, 100, job),
        )
        write(logs / "SchedLog", reaped(at, 100, job))


def test_counters_outlive_the_logs(live, logs, saved):
    live.kill()
    (logs / "MasterLog").unlink()
    assert live.poll()("daemon_crashes_total") == 1
    assert {file.stat().st_mode & 0o777 for file in saved.parent.iterdir()} == {0o600}


def test_an_idle_exporter_does_not_write(live, logs, saved):
    before = files(saved.parent)
    os.utime(logs / "MasterLog")
    live.settle()
    assert files(saved.parent) == before


def test_a_new_line_rewrites_only_a_few_pages(live, logs):
    write(logs / "ShadowLog", *(accepted(0, f"{n}.0", n) for n in range(5000)))
    write(logs / "SchedLog", line(0, "Sent ad to central manager"))
    live.poll()
    write(logs / "SchedLog", line(1, "Sent ad to central manager"))
    live.poll()
    assert (live.state_dir / "state.db").stat().st_size > 400_000
    assert 0 < (live.state_dir / "state.db-wal").stat().st_size < 50_000


def without_a_row(data):
    connection = sqlite3.connect(":memory:")
    connection.deserialize(data[:18] + b"\1\1" + data[20:])  # Out of WAL mode, which needs a file.
    with connection:
        connection.execute("DELETE FROM parts WHERE key LIKE 'counts%crashes%'")
    return connection.serialize()


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: b"",
        lambda d: d[:9000],
        lambda d: d.replace(b'SIGSEGV":1', b'SIGSEGV":7'),
        lambda d: b"\xff" + d,
        without_a_row,
    ],
)
def test_corrupt_state_is_set_aside_and_rebuilt(live, saved, damage, caplog):
    live.kill()
    saved.write_bytes(damaged := damage(saved.read_bytes()))
    metrics = live.poll()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_rebuilt_timestamp_seconds")) == (1, live.now)
    assert [file.read_bytes() for file in saved.parent.glob("state.db.corrupt-*")] == [damaged]
    assert "corrupt" in caplog.text


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:99], lambda d: d.replace(b'"lines":', b'"lines":1'), lambda d: b"[]"]
)
def test_so_is_a_corrupt_file_of_format_1(live, logs, damage):
    write(logs / "MasterLog", died(0, 1))
    live.state_dir.mkdir()
    (live.state_dir / "state.json").write_bytes(damaged := damage((RECORDINGS / "state-format-1.json").read_bytes()))
    metrics = live.poll()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_rebuilt_timestamp_seconds")) == (1, live.now)
    assert [file.read_bytes() for file in live.state_dir.glob("state.json.corrupt-*")] == [damaged]


def test_corrupt_runs_found_while_serving_cost_no_counter(live, logs, saved):
    finish(logs, *((10 + n, f"{n}.0") for n in range(300)))
    live.poll(400)
    live.kill()
    with sqlite3.connect(saved) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'runs_by_host'")
        [(size,)] = connection.execute("PRAGMA page_size")
    connection.close()
    with saved.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    finish(logs, (400, "400.0"))
    live.poll()
    live.poll()
    live.kill()
    (logs / "ShadowLog").unlink()
    metrics = live.poll()
    assert (metrics("job_runs_total"), metrics("exporter_state_writable")) == (301, 1)
    assert list(saved.parent.glob("state.db.corrupt-*"))


def test_state_from_a_newer_version_is_refused_untouched(live, saved):
    live.kill()
    saved.with_name("state.json").write_text(json.dumps({"version": 3, "anything": []}))
    before = files(saved.parent)
    with pytest.raises(Failure, match="newer exporter"):
        live.poll()
    assert files(saved.parent) == before


def test_a_second_exporter_is_refused(logs):
    write(logs / "MasterLog", died(0, 1))
    with exporter(logs).ready():
        done = cli(
            "serve", "--log-dir", logs, "--state-dir", logs.with_name("state"), "--web.listen-address", "127.0.0.1:0"
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "another exporter" in done.stderr


@pytest.fixture
def small_disk(live):
    need_root()
    live.state_dir.mkdir()
    succeed("mount", "-t", "tmpfs", "-o", "size=1m", "none", live.state_dir)
    yield live.state_dir
    live.kill()
    succeed("umount", "--lazy", live.state_dir)


@pytest.mark.parametrize("restarted", [False, True])
def test_a_full_disk_keeps_the_old_checkpoint_and_the_exporter_serving(live, logs, small_disk, restarted):
    finish(logs, (0, "1.0"))
    live.poll()
    if restarted:
        live.kill()
    subprocess.run(["dd", "if=/dev/zero", f"of={small_disk}/filler", "bs=1k"], capture_output=True)
    finish(logs, (1, "2.0"))
    metrics = live.poll()
    assert (metrics("job_runs_total"), metrics("exporter_state_writable")) == (2, 0)
    assert sorted(run.job for run in live.runs()) == ["1.0", "2.0"]
    (small_disk / "filler").unlink()
    assert live.poll()("exporter_state_writable") == 1
    live.kill()
    (logs / "ShadowLog").unlink()
    assert (live.poll()("job_runs_total"), len(live.runs())) == (2, 2)


def test_a_read_only_disk_opens_what_a_killed_exporter_left(live, logs, small_disk, tmp_path):
    for at in (0, 1):
        finish(logs, (at, f"{at}.0"))
        live.poll()
    left = shutil.copytree(small_disk, tmp_path / "left")
    live.kill()
    shutil.copytree(left, small_disk, dirs_exist_ok=True)
    assert (small_disk / "state.db-wal").stat().st_size > 0
    succeed("mount", "-o", "remount,ro", small_disk)
    (logs / "ShadowLog").unlink()
    metrics = live.poll()
    assert (metrics("job_runs_total"), metrics("exporter_state_writable"), len(live.runs())) == (2, 0, 2)


def test_a_state_folder_that_cannot_be_made(logs):
    write(logs / "MasterLog", died(0, 1))
    live = Live(logs, logs / "MasterLog" / "state")
    metrics = live.poll()
    live.kill()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_writable")) == (1, 0)


def test_verifying_changes_nothing(live, saved):
    live.kill()
    before = files(saved.parent)
    state.verify(saved.parent)
    assert files(saved.parent) == before


@pytest.mark.parametrize(
    ("settings", "kept"),
    [({}, [3, 9, 10]), ({"keep_days": 2}, [9, 10]), ({"keep_runs": 2}, [9, 10]), ({"keep_runs": 0}, [10])],
)
def test_runs_are_kept_by_age_and_number_and_always_for_an_hour(logs, tmp_path, settings, kept):
    finish(logs, *((day * 86400, f"{day}.0") for day in (1, 3, 9, 10)))
    live = Live(logs, tmp_path / "state", **settings)
    live.now = T0 + 10 * 86400
    assert live.settle()("job_runs_total") == 4
    assert [run.job for run in live.runs()] == [f"{day}.0" for day in kept]
    live.kill()


def test_counts_follow_their_labels_names():
    rows = format2.few_rows(format2.Checkpoint())
    rows["counts\thtcondor_daemon_crashes_total"] = (
        b'{"labels": ["exception", "daemon"], "values": {"SIGSEGV|schedd": 2}}'
    )
    assert format2.checkpoint_of(rows).pipeline.counts == {"htcondor_daemon_crashes_total": {"schedd|SIGSEGV": 2}}


def stored_fields(info, path=""):
    """Every place in the stored JSON, with its type."""
    if isinstance(info, msgspec.inspect.StructType):
        for position, field in enumerate(info.fields):
            yield from stored_fields(field.type, f"{path}.{f'{position}:' * info.array_like}{field.encode_name}")
    elif isinstance(info, msgspec.inspect.UnionType):
        yield from itertools.chain.from_iterable(
            stored_fields(each, path) for each in info.types if not isinstance(each, msgspec.inspect.NoneType)
        )
    elif isinstance(info, msgspec.inspect.DictType):
        yield from stored_fields(info.value_type, path + "{}")
    elif isinstance(info, msgspec.inspect.CollectionType):
        yield from stored_fields(info.item_type, path + "[]")
    elif isinstance(info, msgspec.inspect.TupleType):
        for position, each in enumerate(info.item_types):
            yield from stored_fields(each, f"{path}[{position}]")
    else:
        yield f"{path[1:]} {type(info).__name__.removesuffix('Type').lower()}"


def test_no_stored_field_of_format_2_goes_or_changes_its_type(request):
    """`--update-golden` adds new fields to the list, and never takes one away."""
    file = RECORDINGS / "state-format-2.schema"
    today = {
        *stored_fields(msgspec.inspect.type_info(format2.Checkpoint)),
        *(" ".join(each.split()) for each in history.SCHEMA),
    }
    if request.config.getoption("--update-golden"):
        file.write_text("\n".join(sorted(today | set(file.read_text().splitlines()))) + "\n")
    assert today == set(file.read_text().splitlines())
