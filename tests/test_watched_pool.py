"""A real 25.14 pool with an exporter for each host, under the shipped Prometheus and Alertmanager configurations.

One run of about ten minutes serves all the tests: a node breaks and is fixed; a mount is lost and its jobs are
released; the node breaks again, and the collector stops.
"""

import contextlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from bench.common import free_port
from live_pool import live_pool
from servers import alerting, exporter, firing, follow, forky, until  # noqa: F401
from support import ROOT, cli, tool

pytestmark = pytest.mark.slow

EATS = "HTCondorExecuteHostEatsJobs"
NODE = "ep2.pool.example"
HELD = "condor_q -all -hold -af:j TransferInput"


@pytest.fixture(scope="module")
def story(trees, forky, tmp_path_factory):  # noqa: F811
    folder, tree, port = tmp_path_factory.mktemp("watched"), trees("forky"), free_port()
    url = f"http://127.0.0.1:{port}"
    logs = {"ap": tree / "var/log/condor"} | {f"ep{n}": tree / f"var/nodes/ep{n}/log" for n in (1, 2, 3)}
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(live_pool(tree, (ROOT / "tests/alerts-live.sh").read_text(), folder))
        hosts = {
            f"{name}.pool.example:19618": stack.enter_context(
                exporter(None, "--log-dir", path, "--state-dir", folder / name, "--prometheus.url", url).ready()
            )
            for name, path in logs.items()
        }
        received = stack.enter_context(alerting(folder, hosts, forky, port))
        stack.callback(lambda: print(*(told(*each) for each in received), sep="\n"))
        seen = SimpleNamespace(received=received, ap=hosts["ap.pool.example:19618"], url=url, state=folder / "ap")
        until(lambda: re.match("HTCONDOR OK .* on 4 hosts", status(seen).stdout), 120, 5)
        break_and_fix_a_node(pool, seen)
        lose_a_mount(pool, seen, folder)
        break_the_node_again_and_stop_the_collector(pool, seen)
    return seen


def status(seen):
    return cli("status", "--prometheus.url", seen.url)


def told(at, receiver, note):
    texts = "\n  ".join(alert["annotations"]["description"] for alert in note["alerts"])
    return f"{time.strftime('%T', time.gmtime(at))} {receiver} {note['status']} {note['commonLabels']}\n  {texts}"


def of_the_node(seen):
    return [(at, note) for at, _, note in seen.received if note["commonLabels"]["alertname"] == EATS]


def break_and_fix_a_node(pool, seen):
    pool.run("touch /tmp/broken")
    seen.broken = time.time()
    until(lambda: of_the_node(seen), 400, 1)
    pool.run("rm /tmp/broken")
    seen.fixed = time.time()


def lose_a_mount(pool, seen, folder):
    """bob's own mistake gets the same hold code and subcode as the outage."""
    pool.run("""
        rm -rf /cvmfs; mkdir -p /cvmfs/ref
        for user in alice bob; do
          submit $user executable=s.sh priority=9 transfer_input_files=/cvmfs/ref/hg38.fa 'queue 6'
        done
        submit bob executable=s.sh priority=9 transfer_input_files=typo.dat 'queue 2'""")
    until(lambda: len(pool.run(HELD).splitlines()) == 14, 300, 3)

    def outage():
        findings = json.loads(cli("explain", seen.state, "--all", "--format", "json").stdout)["findings"]
        return next((each for each in findings if each["fault"] == "site" and each["count"] == 12), None)

    [seen.release] = set(re.findall("`(condor_release .*?)`", until(outage, 300, 5)["advice"]))
    pool.run("echo genome >/cvmfs/ref/hg38.fa")
    environment = tool(folder, "condor_release", pool.reach("condor_release"))
    environment["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
    seen.released = subprocess.run(["sh", "-c", seen.release], env=environment, capture_output=True, text=True)
    seen.still_held = pool.run(HELD)
    assert seen.released.returncode == 0, seen.release + seen.released.stderr


def break_the_node_again_and_stop_the_collector(pool, seen):
    until(lambda: len(of_the_node(seen)) > 1, 400, 1)
    until(lambda: status(seen).returncode == 0, 400, 5)
    pool.run("touch /tmp/broken")
    until(lambda: f"({NODE})" in status(seen).stdout, 300, 5)
    pool.run('kill -STOP "$(condor_config_val -collector PID)"')
    seen.frozen = time.time()
    until(lambda: firing(seen.received, "DaemonFrozen") and len(of_the_node(seen)) > 2, 420, 1)
    seen.status, seen.own_status, seen.pool_page = status(seen), cli("status", seen.state), seen.ap.request("/pool")
    seen.pages = [follow(seen.ap, note["alerts"][0]["annotations"]["status_url"]) for _, note in of_the_node(seen)]
    incidents = map(json.loads, cli("incidents", seen.state, "--format", "json").stdout.splitlines())
    seen.incidents = sorted((each for each in incidents if each["kind"] == "bad_node"), key=lambda each: each["began"])
    print(seen.status.stdout, seen.own_status.stdout, sep="\n")


def test_a_node_that_breaks_twice_is_notified_twice_and_resolved_between(story):
    (named, first), (resolved, _), *_ = notes = of_the_node(story)
    print(f"Named {named - story.broken:.0f} s after it broke; resolved {resolved - story.fixed:.0f} s after the fix.")
    assert [(note["receiver"], note["status"]) for _, note in notes] == [
        ("tickets", "firing"),
        ("tickets", "resolved"),
        ("tickets", "firing"),
    ]
    assert named - story.broken < 180
    assert resolved - story.fixed < 300
    assert (first["commonLabels"]["execute_host"], first["commonLabels"]["cause"]) == (NODE, "exit_127")


def test_the_first_notifications_link_still_shows_its_own_incident_as_over(story):
    first, second = story.incidents
    assert (first["state"], second["state"], second["previous"]) == ("over", "open", first["id"])
    for (code, page, _), incident in zip(story.pages, (first, first, second), strict=True):
        assert code == 200
        assert incident["id"] in page
        assert ('class="verdict over"' in page) == (incident["state"] == "over")
        assert (f"condor_off -peaceful -startd -name {NODE}" in page) == (incident["state"] == "open")


def test_a_notification_is_enough_to_act_on(story):
    [ticket], [page] = (firing(story.received, name)[0][2] for name in ("ExecuteHostEatsJobs", "DaemonFrozen"))
    for words in (f"failed on {NODE}", "a command or a shared library was not found", f"-startd -name {NODE}`"):
        assert words in ticket["annotations"]["description"]
    for words in ("The collector on ap.pool.example", "-C condor_collector`"):
        assert words in page["annotations"]["description"]


def test_only_the_three_faults_notify_and_the_collector_pages_in_time(story):
    [(paged, receiver, _)] = firing(story.received, "DaemonFrozen")
    print(f"Paged {paged - story.frozen:.0f} s after the collector stopped.")
    assert (receiver, paged - story.frozen < 300) == ("pager", True)
    of_the_mount = {"HTCondorSiteFaultHoldSurge", "HTCondorAccessPointFailingJobs"}
    names = {note["commonLabels"]["alertname"] for _, to, note in story.received if to != "users"}
    assert names - of_the_mount == {EATS, "HTCondorDaemonFrozen"}


def test_the_printed_command_releases_the_outages_jobs_and_no_others(story):
    assert story.release.startswith("condor_release $(htcondor-exporter jobs ")
    assert story.released.stdout.count("released") == 12
    assert story.still_held.split()[1::2] == ["typo.dat"] * 2


def test_a_bad_node_and_a_stopped_collector_are_two_rows(story):
    """A real pool now and then refuses a start by chance. That is a row for information, which names neither."""
    rows = [row for row in story.status.stdout.splitlines()[1:] if not row.startswith("[user]")]
    rows = [row for row in rows if not row.startswith("[info]") or "collector" in row or f"({NODE})" in row]
    assert (story.status.returncode, story.own_status.returncode, len(rows)) == (2, 2, 2), story.status.stdout
    assert re.match(r"\[critical\] The collector .*, seen on ap\.pool\.example", rows[0])
    assert re.match(rf"\[warning\] .*\({NODE}\), seen on ap\.pool\.example", rows[1])
    code, page, _ = story.pool_page
    rows = re.findall(r'(?s)<td class="id"><span class="tag (?!mistake|info)(\w+)">.*?/findings/(\w+)', page)
    assert (code, rows) == (200, [("critical", "daemon_frozen"), ("warning", "bad_node")])
