"""A job that its shadow holds before it executes has the event log's reason, with no ShadowLog."""

import json

import pytest

from support import cli, held, line, write

REASON = "Cannot access initial working directory /home/al: No such file or directory"


@pytest.mark.parametrize(("at", "its_own"), [(60, True), (61, True), (55, False)])
def test_a_run_takes_the_reason_of_a_hold_that_came_after_its_start(at, its_own, logs):
    write(logs / "EventLog", held(at, 14, 2, REASON, form="%Y-%m-%d %H:%M:%S"))
    write(
        logs / "SchedLog",
        line(60, "Started shadow for job 7.0 on slot1@ep1 <192.0.2.7:9618> for al, (shadow pid = 70)"),
        line(61, "Shadow pid 70 for job 7.0 exited with status 112"),
    )
    run = json.loads(cli("runs", str(logs), "--format", "json").stdout)
    assert (run["code"] == 14) == its_own
