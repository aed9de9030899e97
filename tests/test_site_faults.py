"""A site's own faults and harmless lines, from their files to incidents, alerts and runbooks."""

import argparse
import contextlib
import gzip
import json
import time

import pytest
import yaml

import promtool
from htcondor_exporter.commands import serve
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults import templates
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import paste, sources
from htcondor_exporter.settings import config
from htcondor_exporter.settings.config import Config, Harmless
from htcondor_exporter.web.routes import Routes
from servers import exporter, follow, until
from support import ROOT, T0, Live, cli, died, held, line, scan, started, write

PATTERN = r"CVMFS: (?P<repository>\S+) is stale"
STALE = "CVMFS: sw.example.org is stale"
FAULT = {
    "summary": "A CVMFS repository is stale.",
    "title": "CVMFS repository {{ repository }} is stale",
    "advice": "Run `cvmfs_config reload {{ repository }}`.",
    "by": ["repository"],
    "per_hour": {"warning": 3, "alert": 3},
    "alert": {"name": "SiteCvmfsStale", "severity": "warning"},
}


def message(log="startd", pattern=PATTERN, sample=STALE):
    return {"messages": [{"log": log, "pattern": pattern, "sample": sample}]}


@pytest.fixture
def faults(tmp_path):
    """Writes a fault's file, and gives its folder."""

    def add(log="startd", name="cvmfs_stale.yaml", encoding="utf-8", **changes):
        (tmp_path / "faults").mkdir(exist_ok=True)
        text = yaml.safe_dump(FAULT | message(log) | changes)
        (tmp_path / "faults" / name).write_text(text, encoding, newline="\r\n")
        return str(tmp_path / "faults")

    return add


@pytest.fixture
def seen(monkeypatch):
    """The site's errors that any parser gives, as seconds after T0 and the repository."""
    found, parse = [], Parser.parse

    def spy(self, excerpt):
        events = parse(self, excerpt)
        found.extend((e.origin.at - T0, *e.groups.values()) for e in events if getattr(e, "groups", None))
        return events

    monkeypatch.setattr(Parser, "parse", spy)
    return found


def parse(kind, *lines, **settings):
    return Config(**settings).parser(T0).parse(Excerpt("".join(lines), kind, file="Log"))


def syslog(at, repository):
    return line(at, f"ep1 cvmfs2[7]: CVMFS: {repository} is stale", "%b %d %H:%M:%S")


def spots(live):
    live.settle()
    return {(s.log, s.cause): s for s in live.service.published.coverage.blind_spots if s.serious}


@pytest.mark.parametrize("log", ["startd", "StartLog", "any", "daemons", ["schedd", "STARTD"]])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_line_gives_the_fault_in_place_of_an_unknown_error(faults, log, encoding):
    lines = line(0, "ERROR: something else"), line(5, f"(pid:44) ERROR: {STALE}")
    assert [type(e) for e in parse("startd", *lines)] == [ev.UnknownError] * 2
    other, error = parse("startd", *lines, faults_dir=faults(log, encoding=encoding))
    assert other.message == "ERROR: something else"
    assert (error.kind, error.groups) == ("cvmfs_stale", {"repository": "sw.example.org"})
    origin = error.origin
    assert (origin.at, origin.daemon, origin.pid) == (T0 + 5, "startd", "44")
    assert origin.line == ev.Line("Log", 2, lines[1].strip())


def incidents_in(logs, *flags):
    done = cli("incidents", logs, "--format", "json", *flags)
    assert done.returncode == 0, done.stderr
    return [json.loads(row) for row in done.stdout.splitlines()]


@pytest.mark.parametrize("own_file", [False, True], ids=["in StartLog", "in a file that is not HTCondor's"])
def test_a_fault_goes_from_its_line_to_an_incident_an_alert_and_a_runbook(faults, logs, tmp_path, own_file):
    file, begin = (tmp_path / "messages" if own_file else logs / "StartLog"), int(time.time()) - T0 - 300
    flags = ["--faults-dir", faults(str(file) if own_file else "startd")]
    write(logs / "MasterLog", line(begin - 60, "hello"), line(begin + 240, "hello"))
    for at, name in enumerate(["sw.example.org", "rare.example.org", "sw.example.org", "sw.example.org"]):
        write(file, syslog(begin + at, name) if own_file else line(begin + at, f"CVMFS: {name} is stale"))
    found = {(each["title"], each["severity"], each["count"], each["alert"]) for each in incidents_in(logs, *flags)}
    assert found == {
        ("CVMFS repository sw.example.org is stale", "warning", 3, "SiteCvmfsStale"),
        ("CVMFS repository rare.example.org is stale", "info", 1, None),
    }
    assert cli("assets", tmp_path / "out", *flags).returncode == 0
    series, _ = promtool.backfilled({"ap": logs}, step=60, before=0, after=1, flags=flags)
    [alert] = promtool.annotated(series, [("SiteCvmfsStale", 5)], folder=tmp_path / "out")
    assert (alert["repository"], alert["severity"]) == ("sw.example.org", "warning")
    assert "Run `cvmfs_config reload sw.example.org`." in alert["description"]
    with exporter(logs, *flags).ready() as process:
        until(lambda: process.metrics()("alert_verdict", alert="SiteCvmfsStale"))
        code, runbook, _ = follow(process, alert["runbook_url"].replace("ap.pool.example:19618", process.address))
    assert (code, "cvmfs_config reload" in runbook, "happens 3 times in an hour" in runbook) == (200, True, True)


@pytest.mark.parametrize(("threshold", "severity", "alerts"), [(4, "warning", 1), (5, "info", 0)])
def test_a_sites_threshold_moves_the_incident_and_the_alert_alike(logs, tmp_path, threshold, severity, alerts):
    """The shipped threshold is higher than both. The exporter or the rules may be given the file, or both."""
    slow = next(each.sample for each in FAULTS["slow_dns"].messages)
    write(logs / "SchedLog", *(line(30 * n, slow) for n in range(4)))
    (tmp_path / "site.yml").write_text(f"thresholds: {{HTCondorSlowDNS: {threshold}}}")
    flags = ["--site", tmp_path / "site.yml"]
    assert [each["alert"] for each in incidents_in(logs)] == [None]
    [incident] = incidents_in(logs, *flags)
    assert (incident["severity"], incident["alert"]) == (severity, "HTCondorSlowDNS" if alerts else None)
    assert cli("assets", tmp_path / "out", *flags).returncode == 0
    for given, folder in ((flags, tmp_path / "out"), (flags, ROOT), ([], tmp_path / "out")):
        series = promtool.backfilled({"ap": logs}, step=60, before=0, after=1, flags=given)
        assert [each.name for each in promtool.fired(*series, folder=folder)] == ["SlowDNS"] * alerts


def test_only_the_named_log_is_searched_and_a_line_counts_once(faults):
    folder = faults(messages=message()["messages"] * 2)
    assert parse("schedd", line(0, STALE), faults_dir=folder) == []
    assert len(parse("startd", line(0, STALE), faults_dir=folder)) == 1


def test_a_line_of_an_event_has_the_events_time(faults, seen):
    parse("events", held(3, 1, 0), held(9, 1, 0, STALE), held(20, 1, 0), faults_dir=faults("EventLog"))
    assert seen == [(9, "sw.example.org")]


@pytest.mark.parametrize(
    "form",
    [
        "Mar 10 10:00:07 ep1 cvmfs2[7]: {}",
        "2025-03-10T11:00:07.123456+01:00 ep1 cvmfs2: {}",
        "2025-03-10 10:00:07,123 {}",
        "[2025-03-10 10:00:07] {}",
        "Mon Mar 10 10:00:07 2025 {}",
        "{}    [03-10-2025 10:00:07 UTC]",
        "{}    [10 Mar 2025 10:00:07 CET]",
        "[10/Mar/2025:04:00:07 -0600] {}",
        "03/10/25 10:00:07 (pid:3) {}",
        f"{T0 + 7}.250 {{}}",
        '{} time="2025-03-10T10:00:07Z"',
        "Mar 10 10:00:07 ep1 cvmfs2: in detail:\n{}",
    ],
)
def test_another_programs_lines_are_dated_by_their_own_stamps(faults, logs, tmp_path, seen, form):
    write(logs / "MasterLog", line(0, "hello"))
    write(tmp_path / "messages", form.format(STALE) + "\n")
    scan(logs, faults_dir=faults(**message(str(tmp_path / "messages"), f"^{PATTERN}")))
    assert seen == [(7, "sw.example.org")]


@pytest.mark.parametrize("inside", [True, False])
def test_such_a_file_meets_none_of_htcondors_rules(faults, logs, tmp_path, seen, inside):
    write(logs / "MasterLog", line(0, "hello"))
    before = scan(logs).counters()
    file = (logs if inside else tmp_path) / "cvmfs.log"
    write(file, started(1, 9), died(2, 9), line(3, "ERROR: x"), "junk\n" * 50, "25/03/25 10:00:00 x\n", syslog(4, "a"))
    metrics = scan(logs, faults_dir=faults(file.name if inside else str(file)))
    assert seen == [(4, "a")]
    assert {key: n for key, n in metrics.counters().items() if "cvmfs_stale" not in str(key)} == before
    assert metrics("exporter_unrecognised_lines_total") == 0


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("place", ["elsewhere", "log folder", "by name"])
def test_it_is_followed_through_rotation_and_restarts(faults, logs, tmp_path, seen, dated, place):
    def add(*numbers):
        write(file, *(syslog(n, f"r{n}")[0 if dated else 16 :] for n in numbers))

    write(logs / "MasterLog", line(0, "hello"))
    file = (tmp_path if place == "elsewhere" else logs) / "messages"
    live = Live(logs, tmp_path / "state", faults_dir=faults(file.name if place == "by name" else str(file)))
    assert str(file) in spots(live)["site", "missing"].seen
    add(*range(10))
    assert not spots(live)
    add(10)
    file.rename(file.with_name("messages-20250310"))
    assert not spots(live)
    add(11)
    live.settle()
    live.kill()
    add(12)
    file.with_name("messages.1.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.write_text("")
    add(13)
    assert not spots(live)
    assert [name for _, name in seen] == [f"r{n}" for n in range(14)]
    assert all(at == int(name[1:]) if dated else 0 < at <= live.now - T0 for at, name in seen)
    file.unlink()
    assert ("site", "missing") in spots(live)
    file.symlink_to(file)
    assert ("site", "unreadable") in spots(live)
    live.kill()


def test_among_copied_logs_a_file_of_that_name_stands_in(faults, logs, tmp_path, seen):
    write(logs / "MasterLog", line(0, "hello"))
    write(tmp_path / "messages", syslog(1, "here"))
    folder = faults(str(tmp_path / "messages"))
    scan(logs / "MasterLog", faults_dir=folder)
    assert seen == []
    write(logs / "messages", syslog(2, "copied"))
    scan(logs, faults_dir=folder)
    scan(logs / "MasterLog", logs / "messages", faults_dir=folder)
    assert seen == [(2, "copied")] * 2
    parser = Config(faults_dir=folder).parser()
    with sources.of_paths([str(logs / "messages")], None) as [given]:
        assert list(paste.unpasted(given, tmp_path, parser.clock, parser.site.files)) == [given]


def test_a_slow_pattern_is_given_up_and_reported(faults, logs, tmp_path, seen):
    faults(name="slow.yaml", **message(pattern=r"^(a|aa)+$", sample="aa"), by=[], title="", advice="x", alert=None)
    write(logs / "MasterLog", line(0, "hello"))
    write(logs / "StartLog", line(0, "a" * 80 + "!") * 5000, line(1, STALE))
    live = Live(logs, tmp_path / "state", faults_dir=faults())
    assert "the fault slow is too slow" in spots(live)["startd", "pattern"].seen
    assert seen == [(1, "sw.example.org")]
    live.kill()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"sumary": "x"}, "did you mean summary"),
        ({"messages": []}, "messages must list"),
        (message(pattern="(x"), "not a regular expression"),
        (message(sample="fine"), "does not match its sample"),
        (message(pattern=r"^03/10.*(?P<repository>x)", sample="03/10/25 10:00:00 x"), "does not match its sample"),
        (message(pattern="(?P<repository>.*)"), "matches every line"),
        (message(pattern="^(?P<repository>a|aa)+$", sample="a" * 80 + "!"), "too slow"),
        (message("stardt"), "no kind of log"),
        (message("StarLog"), "did you mean StartLog"),
        (message("logs/x.log"), "absolute path"),
        (message("/var/log/*.log"), "wildcard"),
        (message("/var/log/condor/StartLog"), "write `log: startd`"),
        (message("epoch_history"), "environment"),
        (message([]), "log is empty"),
        ({"by": ["repo"]}, "repo needs a group"),
        *(({"by": [name], **message(pattern=f"(?P<{name}>CV)")}, "reserved") for name in ("job", "why", "__x")),
        ({"title": "{{ repository"}, "title: the template does not work"),
        ({"title": "{{ repo }}"}, "no pattern has a group called repo"),
        ({"title": "{{ repository.__class__ }}"}, "cannot use"),
        ({"advice": "{% for a in repository %}x{% endfor %}"}, "advice: a template cannot use"),
        ({"advice": "{{ 9 ** 999999999 }}"}, "cannot use"),
        ({"advice": "{{ repository | center(999999999) }}"}, "cannot use center"),
        ({"diagnosis": ["{% include 'x' %}"]}, "cannot use"),
        ({"advice": "{{ " + "(" * 900 + "1" + ")" * 900 + " }}"}, "does not work"),
        ({"summary": "{{ repository }} is stale"}, "fixed sentence"),
        ({"causes": ["disk_ful"]}, "no other fault is called 'disk_ful'"),
        ({"seconds": 5}, "use per_hour"),
        ({"alert": {"name": "HTCondorAccessPointDown"}}, "taken by a built-in fault"),
        ({"name": "disk_full.yaml"}, "taken by a built-in fault"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_reason(faults, changes, reason):
    with pytest.raises(UsageError) as refusal:
        config.load(argparse.Namespace(faults_dir=faults(**changes)))
    assert changes.get("name", "cvmfs_stale.yaml") in str(refusal.value)
    assert reason in str(refusal.value)


def test_two_files_cannot_share_a_kind_or_an_alert(faults):
    faults()
    with pytest.raises(UsageError, match=r"other\.yml: the alert name SiteCvmfsStale is taken by another file"):
        _ = Config(faults_dir=faults(name="other.yml")).faults
    with pytest.raises(UsageError, match=r"cvmfs_stale\.yml: the kind cvmfs_stale is taken by another file"):
        _ = Config(faults_dir=faults(name="cvmfs_stale.yml", alert=None)).faults


def test_a_template_that_fails_on_some_value_still_gives_its_words():
    text = "Stale{% if name == 'b' %} {{ 1 in name }}{% endif %}"
    templates.check(text, ["name"])
    assert (templates.prose(text, name="a"), templates.prose(text, name="b")) == ("Stale", "Stale ?")


def test_a_name_inside_the_writers_own_quotes_cannot_become_a_command():
    text = 'Look. Run `grep "repo {{ name }}" x`.'
    assert templates.advice(text, name="sw.org") == 'Look. Run `grep "repo sw.org" x`.'
    assert templates.advice(text, name="$(date)") == "Look."
    assert templates.advice("Run `grep 'a' {{ name }}`.", name="$(date)") == "Run `grep 'a' '$(date)'`."


def test_cvmfs_writes_local_time_even_where_it_says_utc(faults, logs, seen):
    write(logs / "cvmfs.log", f"[10 Mar 2025 11:00:07 UTC] {STALE}\x07\n")
    scan(logs, faults_dir=faults(**message("cvmfs.log", "(?P<repository>stale.*)")), log_timezone="+01:00")
    [(at, value)] = seen
    assert at == 7
    assert value.isprintable()


def test_a_relative_path_is_beside_the_file_that_gives_it(faults, tmp_path, monkeypatch):
    faults()
    (tmp_path / "config.yml").write_text("faults_dir: faults\n")
    monkeypatch.chdir(tmp_path / "faults")
    assert "cvmfs_stale" in config.load(argparse.Namespace(config_file="../config.yml")).faults
    assert "cvmfs_stale" in config.load(argparse.Namespace(config_file="../config.yml", faults_dir=".")).faults


def test_a_reload_takes_a_new_fault_and_keeps_the_old_set_if_one_is_bad(faults, logs, tmp_path, seen):
    def load():
        return sources.discover(config.load(argparse.Namespace(log_dir=str(logs), faults_dir=folder)))

    def reload(running):
        running = serve._reload(live.service, Routes(live.service, running), running, load, supervision, "")
        write(logs / "StartLog", line(len(seen), STALE))
        live.settle()
        return running

    folder, supervision = faults("schedd"), argparse.Namespace(interruptible=contextlib.nullcontext, tell=dict)
    write(logs / "MasterLog", line(0, "hello"))
    live, running = Live(logs, tmp_path / "state", faults_dir=folder), load()
    live.poll()
    faults("startd")
    running = reload(running)
    (tmp_path / "faults" / "cvmfs_stale.yaml").write_text("summary: [")
    assert reload(running) is running
    assert (len(seen), live.service.config_loaded) == (2, False)
    assert "cvmfs_stale" in running.changed(users=1).faults
    assert [(each["kind"], each["count"]) for each in live.findings()] == [("cvmfs_stale", 2)]
    live.kill()


def test_check_lists_the_sites_faults_and_their_missing_files(faults, logs, tmp_path):
    write(logs / "MasterLog", line(time.time() - T0, "hello"))
    gone = tmp_path / "no" / "cvmfs.log"
    told = cli("check", "--log-dir", logs, "--state-dir", tmp_path / "state", "--faults-dir", faults(str(gone))).stdout
    assert f"cvmfs_stale: in {gone}; alert SiteCvmfsStale at 3 an hour" in told
    assert f"{gone} is not a file here" in told


def test_harmless_lines_are_no_errors_but_a_crash_still_counts(faults):
    lines = [
        line(0, "ERROR: the test rig is odd"),
        line(1, "ERROR: failed to write the test rig's file: No space left on device"),
        line(2, "CVMFS: test is stale"),
        line(3, 'ERROR "the test rig broke" at line 7 in file rig.cpp'),
        line(4, "ERROR: real"),
    ]

    def errors(*harmless):
        return sorted(
            (e.origin.at - T0, type(e)) for e in parse("startd", *lines, faults_dir=faults(), harmless=harmless)
        )

    everything = [(0, ev.UnknownError), (1, ev.KnownError), (2, ev.KnownError), (3, ev.Fatal), (4, ev.UnknownError)]
    assert errors() == errors(Harmless("test", "schedd")) == everything
    assert errors(Harmless("test", "StartLog")) == errors(Harmless("test")) == everything[3:]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [("pattern: '('", "regular expression"), ("pattern: 'x|'", "every line"), ("log: x, pattern: x", "no kind of log")],
)
def test_a_bad_harmless_entry_is_refused(tmp_path, entry, reason):
    (tmp_path / "config.yml").write_text(f"harmless: [{{{entry}}}]")
    with pytest.raises(UsageError, match=rf"config\.yml: harmless\[0\]: .*{reason}"):
        config.load(argparse.Namespace(config_file=str(tmp_path / "config.yml")))
