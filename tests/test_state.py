import errno
import json
import os

import pytest

from htcondor_exporter.errors import Failure
from servers import exporter
from support import Live, cli, died, write


@pytest.fixture
def saved(live, logs):
    write(logs / "MasterLog", died(0, 1))
    live.poll()
    return live.state_dir / "state.json"


def test_counters_outlive_the_logs(live, logs, saved):
    live.kill()
    (logs / "MasterLog").unlink()
    assert live.poll()("daemon_crashes_total") == 1
    assert saved.stat().st_mode & 0o777 == 0o600


def test_an_idle_exporter_does_not_write(live, logs, saved):
    before = saved.stat().st_ctime_ns, saved.read_bytes()
    os.utime(logs / "MasterLog")
    live.settle()
    assert (saved.stat().st_ctime_ns, saved.read_bytes()) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: b"",
        lambda d: d[:99],
        lambda d: d.replace(b'SIGSEGV":1', b'SIGSEGV":7'),
        lambda d: b"[]",
        lambda d: b"\xff" + d,
    ],
)
def test_corrupt_state_is_set_aside_and_rebuilt(live, saved, damage, caplog):
    live.kill()
    saved.write_bytes(damaged := damage(saved.read_bytes()))
    metrics = live.poll()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_rebuilt_timestamp_seconds")) == (1, live.now)
    assert [file.read_bytes() for file in saved.parent.glob("state.json.corrupt-*")] == [damaged]
    assert "corrupt" in caplog.text


def test_state_from_a_newer_version_is_refused_untouched(live, saved):
    live.kill()
    saved.write_text(newer := json.dumps({"version": 2, "anything": []}))
    with pytest.raises(Failure, match="newer exporter"):
        live.poll()
    assert [file.read_text() for file in saved.parent.iterdir()] == [newer]


def test_a_second_exporter_is_refused(logs):
    write(logs / "MasterLog", died(0, 1))
    with exporter(logs).ready():
        done = cli(
            "serve", "--log-dir", logs, "--state-dir", logs.with_name("state"), "--web.listen-address", "127.0.0.1:0"
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "another exporter" in done.stderr


def test_a_full_disk_keeps_the_old_checkpoint_and_the_exporter_serving(live, logs, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    write(logs / "MasterLog", died(1, 2))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        metrics = live.poll()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_writable")) == (2, 0)
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]
    assert live.poll()("exporter_state_writable") == 1


def test_a_state_folder_that_cannot_be_made(logs):
    write(logs / "MasterLog", died(0, 1))
    live = Live(logs, logs / "MasterLog" / "state")
    metrics = live.poll()
    live.kill()
    assert (metrics("daemon_crashes_total"), metrics("exporter_state_writable")) == (1, 0)
