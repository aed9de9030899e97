"""Which of the paths given to a command are one host's."""

import shutil

import pytest

from htcondor_exporter.reading.hosts import hosts_of
from support import died, line, scan, started, write


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def add(folder, alias="", pid=1, name="MasterLog"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        address = f"<192.0.2.1:9618?addrs=192.0.2.1-9618&alias={alias}&noUDP>" if alias else "<192.0.2.1:9618>"
        lives = (started(n, pid * 100 + n) + died(n, pid * 100 + n) for n in range(5))
        write(tmp_path / folder / name, line(0, f"DaemonCore: command socket at {address}"), *lives)

    return add


def test_each_masterlog_is_a_host_named_by_its_logs_or_else_its_folder(host):
    host("a", "AP.example.org")
    host("ep3/var/log/condor", "localhost", pid=2)
    assert hosts_of(["a", "ep3/var/log/condor"]) == [("ap.example.org", ("a",)), ("ep3", ("ep3/var/log/condor",))]


def test_hosts_that_give_one_name_are_told_apart(host):
    host("one/log", "ap.example.org")
    host("two/log", "ap.example.org", pid=2)
    assert [each.name for each in hosts_of(["one/log", "two/log"])] == ["one", "two"]


def test_files_given_one_by_one_go_with_their_folder(host):
    for folder, pid in (("a", 1), ("b", 2)):
        host(folder, pid=pid)
        host(folder, name="StartLog")
    paths = ["a/MasterLog", "b/StartLog", "a/StartLog", "b/MasterLog"]
    assert hosts_of(paths) == [("a", ("a/MasterLog", "a/StartLog")), ("b", ("b/StartLog", "b/MasterLog"))]
    assert len(hosts_of(["a/MasterLog", "b/StartLog", "-", "missing"])) == 1


def test_rotated_logs_in_another_folder_stay_with_their_host(host):
    host("ap", "ap.example.org")
    host("ep", "ep.example.org", pid=2)
    host("archive", "ep.example.org", pid=3, name="MasterLog.1")
    host("ap/old", pid=4, name="MasterLog.old")
    assert hosts_of(["archive", "ep"]) == [("ep.example.org", ("archive", "ep"))]
    assert [each.paths for each in hosts_of(["ap", "ep", "archive", "ap/old"])] == [("ap", "ap/old"), ("ep", "archive")]


def test_an_earlier_copy_of_a_folder_is_the_same_host_and_counts_once(host, tmp_path):
    host("now")
    shutil.copytree("now", "backup")
    (tmp_path / "now/MasterLog").rename("now/MasterLog.old")
    write(tmp_path / "now/MasterLog", started(60, 7), died(61, 7))
    assert hosts_of(["backup", "now"]) == [("backup", ("backup", "now"))]
    assert scan("backup", "now")("daemon_crashes_total") == scan("now")("daemon_crashes_total") == 6
