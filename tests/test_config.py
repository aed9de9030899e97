import argparse
import signal

import pytest

from htcondor_exporter.errors import UsageError
from htcondor_exporter.settings import config
from servers import exporter, until
from support import ROOT, cli, died, line, scan, write

COUNTER = """\
counters:
  - name: site_scitoken_failures_total
    log: SchedLog
    pattern: '^Token from (?P<issuer>.*) refused'
    labels: [issuer]
"""


def load(tmp_path, data, **flags):
    (tmp_path / "c.yml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return config.load(argparse.Namespace(config_file=str(tmp_path / "c.yml"), **flags))


PLAIN = "# Réglages\nlog_dir: /var/log/condor\nexecute_hosts: 5\n"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        f"---\n{PLAIN}counters:\n...\n",
        PLAIN.replace("5", "'5'").strip(),
        '{"log_dir": "/var/log/condor", "execute_hosts": 5}',
    ],
)
def test_yaml_as_people_save_it(tmp_path, data):
    assert load(tmp_path, data) == config.Config(log_dir="/var/log/condor", execute_hosts=5)


def test_an_empty_file_is_the_defaults_and_flags_win(tmp_path):
    assert load(tmp_path, "# nothing\n") == config.Config()
    assert load(tmp_path, PLAIN, log_dir="/x", execute_hosts=None) == config.Config(log_dir="/x", execute_hosts=5)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("log-dir: /x", "did you mean log_dir?"),
        ("zebra: 1", "the keys are log_dir, event_log"),
        ("zebra:", "the keys are log_dir, event_log"),
        ("log_dir: /a\nlog_dir: /b", "line 2: log_dir is set twice"),
        ("counters:\n\t- name: x", "indent with spaces"),
        ('log_dir: "C:\\condor\\log"', "single quotes"),
        ("time_format: %d/%m %T", "single quotes"),
        ("execute_hosts: many", "execute_hosts: Expected a whole number, got text"),
        ("log_timezone: Mars/Olympus", "such as America/Chicago"),
        ("listen_address: localhost", "HOST:PORT"),
        ("time_format: '%Q'", "%Q is not supported"),
        ("- a list", "Expected keys with values"),
        ("a: 1\n---\nb: 2", "several YAML documents"),
        (COUNTER.replace("labels", "lables"), "counters[0]: unknown key 'lables'; did you mean labels?"),
        (COUNTER.replace("_total", ""), "end in _total"),
        (COUNTER.replace("site_scitoken_failures", "htcondor_job_holds"), "built-in"),
        (COUNTER.replace("SchedLog", "nope"), "is not one of master"),
        (COUNTER.replace("[issuer]", "[user]"), "(?P<user>"),
        (COUNTER.replace("issuer", "job"), "reserved"),
        (COUNTER.replace("^Token", "(Token"), "not a regular expression"),
        ("counters: [{name: a_total}]", "add the key log"),
        (COUNTER.replace("^Token", "a{99999999999}"), "not a regular expression"),
        (COUNTER.replace("^Token", "((a{999}){999}){999}"), "repeats too much"),
        (COUNTER.replace("SchedLog", "epoch_history"), "is not one of master"),
        ("log_dir: 2026-13-45", "line 1: not a valid timestamp"),
        ("show_evidence: !!bool maybe", "line 1: not a valid bool"),
        ("counters: &a [*a]", "refer to themselves"),
        ('log_dir: "a\\0b"', "no path can have"),
    ],
)
def test_a_mistake_names_its_fix(tmp_path, text, fix):
    with pytest.raises(UsageError) as error:
        load(tmp_path, text)
    assert fix in str(error.value)
    assert "\n" not in str(error.value)


def test_the_example_in_the_docs_loads(tmp_path):
    example = (ROOT / "docs" / "configuration.md").read_text().split("```yaml\n")[1].partition("```")[0]
    assert load(tmp_path, example).counters


def test_own_counters_are_capped_and_keep_free_text_out_of_labels(tmp_path, logs):
    write(logs / "SchedLog", line(0, "(pid:9) Token from two words refused"), line(0, "Job 1.0: Token from x refused"))
    write(logs / "SchedLog", *(line(0, f"Token from host{n}.example refused") for n in range(1000)))
    samples = scan(logs, counters=load(tmp_path, COUNTER).counters).samples
    found = {
        dict(labels)["issuer"]: n for (name, labels), n in samples.items() if name == "site_scitoken_failures_total"
    }
    assert (sum(found.values()), len(found), found["host0.example"]) == (1001, 200, 1)


def test_sighup_reloads_and_keeps_the_old_configuration_if_the_new_is_bad(tmp_path, logs):
    file = tmp_path / "c.yml"
    file.write_text("")
    write(logs / "MasterLog", died(0, 1))
    with exporter(logs, "--config.file", file).ready() as process:
        for count, (text, good) in enumerate(((COUNTER, 1), ("nonsense: 1", 0), (COUNTER, 1)), 1):
            file.write_text(text)
            process.popen.send_signal(signal.SIGHUP)
            until(lambda count=count: process.output().count("configuration") == count)
            write(logs / "SchedLog", line(count, "Token from a refused"))
            until(lambda count=count: f'{{issuer="a"}} {count}.0' in process.metrics().text)
            assert process.metrics()("exporter_config_last_reload_successful") == good
        assert process.metrics()("daemon_crashes_total") == 1


def test_a_bad_file_stops_start_up_with_status_2(tmp_path):
    (tmp_path / "c.yml").write_text("log-dir: /x")
    done = cli("serve", "--config.file", tmp_path / "c.yml")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_the_files_listen_address_beats_the_containers(tmp_path, monkeypatch):
    monkeypatch.setenv("HTCONDOR_EXPORTER_LISTEN_ADDRESS", ":19618")
    assert load(tmp_path, "users: 1").listen_address == ":19618"
    assert load(tmp_path, f"listen_address: {config.DEFAULT_ADDRESS}").listen_address == config.DEFAULT_ADDRESS
