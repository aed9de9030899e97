"""`report`, `incidents` and `runs`, on logs and on the state folder of a `serve`."""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest

from browsing import chromium
from htcondor_exporter.cli import main
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.records.record import Run
from htcondor_exporter.storage.history import History, Stored
from support import (
    EXPORTER,
    ROOT,
    T0,
    Live,
    cli,
    died,
    need_root,
    restarting,
    started,
    succeed,
    unpack,
    write,
)

DAY = 86400
END = T0 + 14 * DAY
PLANTS = ("black-hole:126:1", "endpoint:85:1", "user:20:1")


def said(*args):
    """In this process, which spares the time of starting one."""
    with contextlib.redirect_stdout(io.StringIO()) as out, pytest.MonkeyPatch.context() as patch:
        patch.setattr("gc.set_threshold", lambda _: None)
        patch.setattr("htcondor_exporter.cli.messages.configure", lambda *_: None)
        patch.setattr("gc.freeze", lambda: None)
        assert main([str(arg) for arg in args]) == 0
    return out.getvalue()


def rows(*args):
    return [json.loads(each) for each in said(*args, "--format", "json").splitlines()]


def report(*args):
    return json.loads(said("report", *args, "--format", "json"))


def at(text):
    return datetime.fromisoformat(text).timestamp()


def served(logs, folder, now, **settings):
    live = Live(logs, folder, **settings)
    live.now = now
    live.give_up()
    live.service.close(live.now)
    os.utime(folder, (now, now))
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two weeks of a small site, with three faults in the second."""
    folder = tmp_path_factory.mktemp("site")
    size = ("--runs", 12_000, "--hours", 336, "--nodes", 60, "--users", 20, "--end", END, "--seed", 1)
    succeed(sys.executable, ROOT / "tests/simulate_site.py", folder, *size, *(f"--plant={each}" for each in PLANTS))
    served(folder / "log", folder / "state", END, keep_days=30)
    return folder


@pytest.fixture(scope="module")
def runs(site):
    return rows("runs", site / "state")


def sums(runs, since, until):
    chosen = [run for run in runs if at(since) <= at(run["ended"]) < at(until)]
    keys = ("seconds", "core_seconds", "lost_seconds", "lost_core_seconds")
    return {"runs": len(chosen), **{key: sum(run[key] or 0 for run in chosen) for key in keys}}


def test_the_totals_of_a_week_equal_the_sums_over_its_runs(site, runs):
    week = report(site / "state")
    assert len(runs) == sum(json.loads((site / "truth.json").read_text())["outcomes"].values())
    assert (round((at(week["until"]) - at(week["since"])) / DAY), week["complete"]) == (7, True)
    assert week["previous"]["until"] == week["since"]
    for part in (week, week["previous"], *week["over_time"]):
        assert part.items() >= sums(runs, part["since"], part["until"]).items()
    assert week["lost_core_seconds"] > 0
    assert week["lost_core_seconds"] == sum(each["lost_core_seconds"] for each in week["by_fault"].values())
    assert week["runs"] == sum(each["runs"] for each in week["over_time"])
    for column, key in (("execute_host", "execute_hosts"), ("owner", "users"), ("endpoint", "endpoints")):
        for each in week["worst"][key]:
            its = [run for run in runs if run[column] == each["name"]]
            assert each.items() >= sums(its, week["since"], week["until"]).items()


def test_the_incidents_of_a_week_are_the_planted_ones(site):
    week, plants = report(site / "state"), json.loads((site / "truth.json").read_text())["plants"]
    names = [plant["names"][0] for plant in plants]
    ours = [each for each in week["incidents"] if each["fault"] == "site"]
    assert sorted(each["execute_host"] or each["endpoint"] for each in ours) == sorted(names[:2])
    for plant in plants:
        [found] = [each for each in week["incidents"] if plant["names"] == [c["name"] for c in each["culprits"]]]
        assert plant["start"] <= at(found["began"]) < plant["end"]
        assert found["count"] == pytest.approx(plant["runs"], rel=0.05)
        assert found["seconds"] == at(found["ended"]) - at(found["began"])
        assert len(rows("runs", site / "state", "--incident", found["id"])) == found["count"]
    assert [week["worst"][key][0]["name"] for key in ("execute_hosts", "endpoints")] == names[:2]
    assert week["by_fault"]["site"]["runs"] == pytest.approx(plants[0]["runs"] + plants[1]["runs"], rel=0.1)


def test_logs_and_a_state_whose_runs_are_gone_give_the_same_totals(site, tmp_path):
    span = ("--since", "2025-03-12T00:00", "--until", "2025-03-20T00:00")
    short = served(site / "log", tmp_path / "state", END, keep_days=1)
    assert not rows("runs", short, *span)
    whole, *others = (report(source, *span) for source in (site / "log", site / "state", short))
    for other in others:
        assert all(other[key] == whole[key] for key in ("runs", "by_fault", "worst", "over_time"))
    odd = report(short, "--since", "2025-03-12T00:20", "--until", "2025-03-20T00:00")
    assert (odd["since"], odd["runs"]) == (whole["since"], whole["runs"])
    assert "rounded to whole hours" in " ".join(odd["notes"])


def test_it_says_when_the_records_cover_less_than_was_asked_for(site):
    month = report(site / "state", "--since", "30d")
    assert (month["complete"], month["previous"]) == (False, None)
    for form in ("text", "html"):
        assert re.search(
            r"cover only (13\.\d|14) days of the 30 days",
            said("report", site / "state", "--since=30d", "--format", form),
        )
    for span in (("--until", "2020-01-01"), ("--since", "2030-01-01")):
        text = said("report", site / "state", *span)
        assert "cover none of this period" in text
        assert "no incident" not in text


def test_runs_by_day_endpoint_and_time(site, runs):
    zone = ("--log-timezone", "Asia/Kolkata")
    days = Counter(time.strftime("%Y-%m-%d", time.gmtime(at(run["ended"]) + 19800)) for run in runs)
    assert [(row["day"], row["runs"]) for row in rows("runs", site / "state", "--by", "day", *zone)] == sorted(
        days.items()
    )
    bars = report(site / "state", *zone)["over_time"][1:-1]
    assert [(bar["since"][10:], bar["runs"]) for bar in bars] == [
        ("T00:00:00+05:30", days[bar["since"][:10]]) for bar in bars
    ]
    assert rows("runs", site / "state", "--endpoint", "DATA0.example.org") == [
        run for run in runs if run["endpoint"] == "data0.example.org"
    ]
    middle = runs[500]["ended"]
    assert rows("runs", site / "state", "--until", middle) == [run for run in runs if run["ended"] < middle]
    worst = rows("runs", site / "state", "--by", "owner")[0]
    its = [run for run in runs if run["owner"] == worst["owner"]]
    assert worst.items() >= sums(its, "2000-01-01", "2100-01-01").items()
    heading, first = (text.split() for text in said("runs", site / "state", "--by", "owner").splitlines()[:2])
    assert float(dict(zip(heading, first, strict=True))["CORE_HOURS"].replace(",", "")) == pytest.approx(
        worst["core_seconds"] / 3600, abs=0.5
    )


def test_incidents_in_every_format(tmp_path):
    logs = unpack("endpoint-outage", tmp_path)
    outage, mistake = found = rows("incidents", logs)
    assert outage.items() >= {"state": "open", "ended": None, "endpoint": "origin.example.org", "jobs": 24}.items()
    assert outage["began"].endswith("+00:00")
    sheet = list(csv.DictReader(io.StringIO(said("incidents", logs, "--format", "csv"))))
    assert [(row["id"], row["culprits"]) for row in sheet] == [
        (outage["id"], "origin.example.org"),
        (mistake["id"], "bob"),
    ]
    assert [text.split()[0] for text in said("incidents", logs).splitlines()] == ["ID", *(each["id"] for each in found)]
    assert rows("incidents", logs, "--until", mistake["began"]) == [outage]
    assert said("incidents", logs, "--until", "2020-01-01") == "No incident matches.\n"
    assert {run["owner"] for run in rows("runs", logs, "--incident", mistake["id"])} == {"bob"}
    for form in ("table", "json", "csv"):
        assert "bob" not in said("incidents", logs, "--format", form, "--no-user-names")
    assert "there is no incident 'nope'" in cli("runs", logs, "--incident", "nope").stderr


def test_incidents_are_chosen_by_overlap_and_state(logs):
    write(logs / "MasterLog", started(0, 5), died(1, 5), restarting(1), started(11, 6), died(DAY, 6), restarting(DAY))
    now, earlier = rows("incidents", logs)
    assert (now["state"], earlier["state"], now["previous"]) == ("open", "over", earlier["id"])
    assert rows("incidents", logs, "--open") == rows("incidents", logs, "--since", "1h") == [now]
    assert rows("incidents", logs, "--until", "2h") == [earlier]


@pytest.mark.parametrize(("daemon", "pages"), [("schedd", 1), ("startd", 0)])
def test_a_crash_loop_pages_unless_it_is_only_an_execute_nodes(logs, daemon, pages):
    path = f"/usr/sbin/condor_{daemon}"
    for n in range(5):
        write(logs / "MasterLog", started(n * 20, n + 5, path), died(n * 20 + 1, n + 5, name=daemon.upper()))
        write(logs / "MasterLog", restarting(n * 20 + 1, path=path))
    told = report(logs)
    assert told["alerts"] == [{"alert": "HTCondorDaemonCrashLooping", "pages": bool(pages), "times": 1}]
    assert (told["pages"], told["lost_core_seconds"], told["lost_share"]) == (pages, 0, None)
    assert "No job run is on record" in said("report", logs, "--format", "html")


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_no_user_is_named_when_names_are_off(site, form):
    assert "mallory" in said("report", site / "state", "--format", form)
    assert not re.search(r"mallory|user\d", said("report", site / "state", "--format", form, "--no-user-names"))


def test_runs_of_a_state_that_has_names_name_nobody_when_names_are_off(site):
    assert not re.search(r"mallory|user\d", said("runs", site / "state", "--format", "csv", "--no-user-names"))


@pytest.fixture
def state(logs, tmp_path):
    write(logs / "MasterLog", started(0, 5), died(1, 5), restarting(1), started(11, 6))
    return served(logs, tmp_path / "state", T0 + 60)


def test_names_stay_text(state):
    name = '<b onclick="x">\x1b[2J'
    with contextlib.closing(sqlite3.connect(state / "state.db")) as connection, connection:
        History(connection).add([Run("1.0", T0, "failed", name, name, endpoint=name, blame="user:exit_1", id=1)])
        words = {"kind": "crash", "subject": "", "severity": "critical", "summary": "", "title": name}
        History(connection).record([Stored(Incident(id="a", began=T0, last=T0, **words), [])])
    os.utime(state, (T0 + 60, T0 + 60))
    page, text = (said("report", state, "--format", form) for form in ("html", "text"))
    assert (page.count("&lt;b onclick"), text.count("<b onclick")) == (4, 4)
    assert "<b " not in page
    assert "\x1b" not in page + text + said("incidents", state) + said("runs", state)


@pytest.mark.slow
def test_the_page_fits_a_phone_and_prints_on_two_sheets(site, tmp_path):
    (tmp_path / "report.html").write_text(page := said("report", site / "state", "--format", "html"))
    assert not re.search(r"<script|src=|url\(|https?:", page)
    with chromium(tmp_path) as browser:
        browser.open((tmp_path / "report.html").as_uri())
        assert browser.flaws() == []
        assert min(browser.each(".plot", "children.length")) >= 7
        sheets = [sheet for sheet in browser.printed() if sheet]
    assert len(sheets) == 2
    assert "node30.example.org" in sheets[0]
    assert "Theworstservers" in sheets[1]


COMMANDS = ("incidents", "runs", "report")


@pytest.mark.parametrize("how", ["running", "killed", "stopped"])
def test_reading_writes_nothing_to_the_state_folder(logs, tmp_path, how):
    live = Live(logs, tmp_path / "state")
    for n in range(3):
        write(logs / "MasterLog", started(n * 20, n + 5), died(n * 20 + 1, n + 5), restarting(n * 20 + 1))
        live.poll(20)
    folder = live.state_dir
    if how == "killed":  # Another process copies it, since closing a file here would drop this one's locks.
        succeed("cp", "-a", folder, folder := tmp_path / "left")
    elif how == "stopped":
        live.service.close(live.now)
    look = ("sh", "-c", 'cd "$0" && stat -c "%n %y" . * && sha1sum *', folder)
    before = succeed(*look)
    assert json.loads(succeed(*EXPORTER, "incidents", folder, "--format", "json").splitlines()[0])["count"] == 3
    succeed(*EXPORTER, "report", folder)
    assert succeed(*look) == before
    live.kill()


def as_nobody(*args):
    """Everything is imported first, since that user may not be able to read this checkout."""
    script = f"""import os, sys, htcondor_exporter.cli as cli, htcondor_exporter.commands.incidents, encodings.idna
import htcondor_exporter.settings.config as config
config.Config().parser()
os.setgid(65534); os.setuid(65534); sys.exit(cli.main({list(map(str, args))}))"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)


def test_a_user_who_cannot_write_there_can_read_a_running_serves_state(logs):
    need_root()
    with tempfile.TemporaryDirectory() as folder:
        live = Live(logs, Path(folder))
        for n in range(3):
            write(logs / "MasterLog", started(n * 20, n + 5), died(n * 20 + 1, n + 5), restarting(n * 20 + 1))
            live.poll(20)
        succeed("chmod", "755", folder)
        refused = as_nobody("incidents", folder)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "Permission denied; run this as the exporter's user" in refused.stderr
        succeed("chmod", "-R", "a+r", folder)
        assert "crash-looping" in as_nobody("incidents", folder).stdout
        live.service.close(live.now)
        assert "crash-looping" in as_nobody("incidents", folder).stdout


def test_a_reader_that_pauses_holds_nothing_open(site, tmp_path):
    folder = shutil.copytree(site / "state", tmp_path / "state")
    with contextlib.closing(sqlite3.connect(folder / "state.db", timeout=0, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("UPDATE runs SET cpus = 2 WHERE id = 1")
        with subprocess.Popen([*EXPORTER, "runs", folder, "--format", "json"], stdout=subprocess.PIPE) as pager:
            pager.stdout.readline()  # The pipe fills long before the first page of runs is written.
            writer.execute("UPDATE runs SET cpus = 3 WHERE id = 1")
            assert writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall() == [(0, 0, 0)]
            assert pager.poll() is None
            pager.kill()


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("file", "content", "words"),
    [("state.json", '{"version": 99}', "from a newer exporter"), ("state.db", "x" * 5000, "is corrupt")],
    ids=["newer", "corrupt"],
)
def test_a_newer_or_damaged_state_gets_a_clear_error(state, command, file, content, words):
    (state / file).write_text(content)
    done = cli(command, state)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert words in done.stderr


def test_a_damaged_record_gets_a_clear_error(state):
    with contextlib.closing(sqlite3.connect(state / "state.db")) as connection, connection:
        connection.execute("UPDATE incidents SET record = 'x'")
    assert "cannot read the records in" in cli("incidents", state).stderr


def test_with_no_source_it_reads_this_hosts_state(state, logs, tmp_path):
    (tmp_path / "settings.yml").write_text(f"state_dir: {state}\n")
    assert rows("incidents", "--config.file", tmp_path / "settings.yml") == rows("incidents", state) != []
    (tmp_path / "settings.yml").write_text(f"log_dir: {logs}\n")
    command = ("incidents", "--config.file", tmp_path / "settings.yml")
    assert "crash" in cli(*command, env=os.environ | {"STATE_DIRECTORY": str(state)}).stdout
    missing = cli(*command, env=os.environ | {"STATE_DIRECTORY": str(tmp_path)})
    assert (missing.returncode, "no `serve` keeps its state in" in missing.stderr) == (2, True)
