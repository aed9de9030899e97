"""Which of the paths given to a command are one host's."""

import json
import shutil
from collections import Counter

import pytest

from htcondor_exporter.reading.hosts import hosts_of
from support import Metrics, accepted, cli, died, exiting, line, restarting, scan, started, unpack, write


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


def rows(command, *args):
    done = cli(command, *args, "--format", "json")
    assert done.returncode == 0, done.stderr
    return [json.loads(each) for each in done.stdout.splitlines()]


def explained(*paths):
    return json.loads(cli("explain", *paths, "--all", "--format", "json").stdout)


def tops(*paths):
    return [each for each in rows("incidents", *paths) if not each["caused_by"]]


def pool(name, into):
    return [unpack(name, into), *sorted(into.glob("nodes/*"))]


def test_a_node_that_fails_jobs_and_its_own_fault_are_one_incident_with_evidence_from_both(tmp_path):
    folders = pool("read-only-scratch", tmp_path / "ap")
    [finding] = explained(*folders)["findings"]
    assert "on ep3.pool.example" in finding["title"]
    assert "Read-only file system" in finding["summary"]
    assert {each["file"].partition("/")[0] for each in finding["evidence"]} == {"ap", "ep3.pool.example"}
    blame, own = rows("incidents", *folders)
    assert (blame["host"], own["host"], own["caused_by"]) == ("ap", "ep3.pool.example", blame["id"])
    assert [blame["id"], own["id"]] == [rows("incidents", folders[n])[0]["id"] for n in (0, 3)]
    assert rows("incidents", *reversed(folders)) == [blame, own]


def test_the_nodes_complaints_go_with_the_holds_that_they_are_about(tmp_path):
    found = rows("incidents", *pool("endpoint-outage", tmp_path))
    outage, mistake = (each for each in found if not each["caused_by"])
    assert (outage["endpoint"], mistake["user"], mistake["severity"]) == ("origin.example.org", "bob", "info")
    plugins = [each for each in found if each["kind"] == "transfer_plugin"]
    assert {("refused" in each["title"], each["caused_by"]) for each in plugins} == {
        (False, outage["id"]),
        (True, mistake["id"]),
    }
    assert len({each["id"] for each in found}) == len(found)  # Two nodes saw it begin in the same second.


@pytest.mark.parametrize(("name", "kind"), [("claims-refused", "claim_failed"), ("slow-origin", "slow_transfer")])
def test_what_both_sides_see_is_one_incident(tmp_path, name, kind):
    top, *others = rows("incidents", *pool(name, tmp_path / "ap"))
    assert (top["host"], top["kind"]) == ("ap", kind)
    assert {each["caused_by"] for each in others} == {top["id"]}


def daemons(folder, *names, alias=""):
    """A host whose master has started these daemons."""
    folder.mkdir()
    pid = 10 + sum(folder.name.encode())
    address = f"<192.0.2.1:9618?alias={alias or folder.name}.example.org&noUDP>"
    write(
        folder / "MasterLog",
        line(0, "** condor_master (CONDOR_MASTER) STARTING UP"),
        line(0, f"** PID = {pid}"),
        line(0, f"DaemonCore: command socket at {address}"),
        *(started(1, pid + n, f"/usr/sbin/condor_{name}") for n, name in enumerate(names, 1)),
    )
    return pid


def cannot_reach(folder, collector, since=600, until=1200):
    daemons(folder, "startd")
    error = f"ERROR: SECMAN:2003:TCP connection to collector {collector} failed."
    write(folder / "StartLog", *(line(at, error) for at in range(since, until, 20)))
    return folder


def test_a_collector_that_crashes_is_the_cause_only_for_those_who_called_it_then(tmp_path):
    pid = daemons(tmp_path / "cm", "collector", "negotiator")
    for number, at in enumerate(range(590, 1200, 60)):
        write(tmp_path / "cm/MasterLog", died(at, pid + 1 + 100 * number, name="COLLECTOR"))
        write(tmp_path / "cm/MasterLog", restarting(at, path="/usr/sbin/condor_collector"))
        write(tmp_path / "cm/MasterLog", started(at + 55, pid + 101 + 100 * number, "/usr/sbin/condor_collector"))
    write(tmp_path / "cm/MasterLog", line(91_000, "Preen pid is 77"))
    nodes = [cannot_reach(tmp_path / name, "cm.example.org") for name in ("ep1", "ep2")]
    nodes.append(cannot_reach(tmp_path / "flocks", "other.example.net"))
    nodes.append(cannot_reach(tmp_path / "later", "cm.example.org", 90_000, 90_600))
    assert sorted((each["host"].partition(".")[0], each["kind"]) for each in tops(tmp_path / "cm", *nodes)) == [
        ("cm", "crash_loop"),
        ("flocks", "collector_unreachable"),
        ("later", "collector_unreachable"),
    ]


def test_a_stopped_collector_that_several_hosts_cannot_reach_is_one_incident(tmp_path):
    pid = daemons(tmp_path / "cm", "collector", "negotiator")
    write(tmp_path / "cm/MasterLog", line(590, f"Sent SIGTERM to COLLECTOR (pid {pid + 1})"))
    write(tmp_path / "cm/MasterLog", died(591, pid + 1, "exited with status 0", "COLLECTOR"))
    folders = [tmp_path / "cm", *(cannot_reach(tmp_path / f"ep{n}", "cm.example.org") for n in range(3))]
    said = explained(*folders)
    [finding] = said["findings"]
    assert "ep1.example.org" in finding["summary"]
    assert "The collector on cm.example.org was stopped on purpose" in finding["summary"]
    assert "cm.example.org: The collector is stopped." in said["verdict"]
    assert len(rows("incidents", *folders)) == 3


def test_one_kind_of_fault_on_two_hosts_is_two_incidents(tmp_path):
    for name in ("ap1", "ap2"):
        write(tmp_path / name / "MasterLog", died(60, daemons(tmp_path / name, "schedd") + 1), restarting(60))
    found = tops(tmp_path / "ap1", tmp_path / "ap2")
    assert sorted((each["host"], each["kind"]) for each in found) == [(f"ap{n}.example.org", "crash") for n in (1, 2)]
    assert len({each["id"] for each in [*found, *tops(tmp_path / "ap1")]}) == 3


def test_two_access_points_jobs_are_never_merged(tmp_path):
    for name, status in (("ap1", 107), ("ap2", 112)):
        daemons(tmp_path / name, "schedd")
        write(tmp_path / name / "ShadowLog", accepted(10, "1.0"), exiting(50, status, "1.0"))
    both = tmp_path / "ap1", tmp_path / "ap2"
    assert [(run["host"], run["job"], run["outcome"]) for run in rows("runs", *both)] == [
        ("ap1.example.org", "1.0", "eviction"),
        ("ap2.example.org", "1.0", "hold"),
    ]
    assert [(row["runs"], row["jobs"]) for row in rows("runs", *both, "--by", "execute_host")] == [(2, 2)]
    clusters = {row["cluster"] for row in rows("runs", *both, "--by", "cluster", "--job", "1")}
    assert clusters == {"ap1.example.org#1", "ap2.example.org#1"}
    assert Metrics(cli("scan", *both).stdout).by("job_runs_total", "instance", "outcome") == {
        "ap1.example.org/eviction": 1,
        "ap2.example.org/hold": 1,
    }


def test_a_node_that_two_access_points_blame_is_one_incident(tmp_path):
    folders = [unpack("black-hole", tmp_path / name) for name in ("ap1", "ap2")]
    for folder in folders:
        (folder / "MasterLog").unlink()
        daemons(folder / "made", "schedd", alias=folder.parent.name)
        (folder / "made/MasterLog").rename(folder / "MasterLog")
    found = [each for each in rows("incidents", *folders) if each["kind"] == "bad_node"]
    assert [each["caused_by"] for each in found] == [None, found[0]["id"]]
    runs = rows("runs", *folders, "--incident", found[0]["id"])
    assert Counter(run["host"] for run in runs) == {each["host"]: each["count"] for each in found}


def test_a_named_event_log_is_read_once_for_the_access_point(tmp_path):
    folders = pool("black-hole", tmp_path)
    whole = rows("runs", *folders)
    (tmp_path / "elsewhere").mkdir()
    moved = (folders[0] / "EventLog").rename(tmp_path / "elsewhere/events")
    assert rows("runs", *folders, "--event-log", moved) == whole
