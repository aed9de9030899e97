import re

import pytest
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from support import T0, Metrics, cli, died, scan, unpack, write


def samples(text, name):
    return [(int(at) - T0, float(value)) for value, at in re.findall(rf"(?m)^htcondor_{name}\S* (\S+) (\d+)$", text)]


def test_it_is_strict_openmetrics_that_starts_at_0_and_ends_as_scan_does(tmp_path):
    logs = unpack("pool-faults", tmp_path)
    text = cli("backfill", logs, "--job", "j", "--instance", "i").stdout
    assert len(list(text_string_to_metric_families(text))) > 30
    first, last = {}, {}
    for name, value in re.findall(r"(?m)^(h\S+) (\S+) \d+$", re.sub(r'job="j",instance="i",?', "", text)):
        first.setdefault(name, value)
        last[name] = value
    first, last = (Metrics("\n".join(f"{k} {v}" for k, v in values.items())) for values in (first, last))
    assert first.counters(own=True) == {}
    assert last.counters(own=True) == scan(logs).counters(own=True)
    assert last("host_role_info", role="access_point") == 1
    assert last("recent_job_holds") == 13


def test_with_old_days_left_out_it_still_ends_where_the_live_counter_begins(logs):
    write(logs / "MasterLog", died(-9 * 86400, 1), died(0, 2))
    done = cli("backfill", logs, "--days", "1", "--step", "300")
    crashes = samples(done.stdout, "daemon_crashes_total")
    assert (crashes[0], crashes[-1], len(crashes)) == ((-86400, 1), (0, 2), 289)
    assert scan(logs)("daemon_crashes_total") == 2
    assert samples(done.stdout, "recent_daemon_crashes") == [(0, 1)]
    assert "--days" in done.stderr


def test_the_last_hours_gauge_lasts_an_hour(logs):
    write(logs / "MasterLog", died(0, 1), died(7200, 2))
    recent = samples(cli("backfill", logs, "--step", "300").stdout, "recent_daemon_crashes")
    assert recent == [(at, 1) for at in (*range(0, 3601, 300), 7200)]


def test_it_stops_before_the_first_scrape(logs):
    write(logs / "MasterLog", died(0, 1), died(500, 2), died(7200, 3))
    text = cli("backfill", logs, "--step", "300", "--until", "2025-03-10T11:15:00+01:00").stdout
    assert samples(text, "daemon_crashes_total") == [(-300, 0), (0, 1), (300, 1), (600, 2)]
    assert "begin after --until" in cli("backfill", logs, "--until", "2025-03-01").stderr


def test_target_labels_are_on_every_sample_and_win_as_in_a_scrape(logs):
    write(logs / "MasterLog", died(0, 1))
    text = cli("backfill", logs, "--instance", "i", "--label", 'rack=r"1=', "--label", "daemon=mine").stdout
    found = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    assert {(sample.labels["rack"], sample.labels["daemon"]) for sample in found} == {('r"1=', "mine")}
    assert "schedd" in {sample.labels.get("exported_daemon") for sample in found}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--label", "rack"), "such as rack=r1"),
        (("--label", "__name__=x"), "such as rack=r1"),
        (("--label", "job=x"), "flags of their own"),
        (("--until", "yesterday"), "must be a time"),
    ],
)
def test_bad_flags(logs, flags, message):
    write(logs / "MasterLog", died(0, 1))
    done = cli("backfill", logs, *flags)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)
