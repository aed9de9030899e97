"""However late each log arrives, and whenever the exporter is killed, `serve` ends with the counters and runs of `scan`."""

import bisect
import random
import shutil
from collections import Counter

import msgspec
import pytest

from htcondor_exporter.condor.lognames import kind_by_name
from htcondor_exporter.settings.config import Config
from support import (
    Live,
    accepted,
    event,
    exiting,
    held,
    line,
    put_on_hold,
    reaped,
    runs_in,
    scan,
    shadow,
    unpack,
    write,
)

SOURCES = ("ShadowLog", "SchedLog", "EventLog", "epoch_history")
RECORDED = ("pool-faults", "maintenance", "loops-and-dag", "read-only-scratch", "endpoint-outage")
RECORDED_ON = 1_798_200_000


def timed(path):
    """A log's text, and its records' times and ends."""
    text, kind = path.read_text(), kind_by_name(path.name) or "epoch_history"
    starts, times = zip(*Config().parser(RECORDED_ON).records(kind, text), strict=True)
    return text, [max(times[: n + 1]) if n < 2 else at for n, at in enumerate(times)], [*starts[1:], len(text)]


def comparable(runs):
    return Counter(msgspec.json.encode(msgspec.structs.replace(run, id=0, blame="", evidence=())) for run in runs)


@pytest.mark.parametrize("seed", range(20))
def test_each_log_is_up_to_10_minutes_late(seed, logs, tmp_path):
    rng = random.Random(seed)
    recorded = unpack(RECORDED[seed % len(RECORDED)], tmp_path / "recorded")
    names = [name for name in SOURCES if (recorded / name).exists() and (seed < 10 or rng.random() < 0.75)] or [
        "ShadowLog"
    ]
    texts = {name: timed(recorded / name) for name in names}
    delays, written = {name: rng.choice([0, rng.randint(0, 600), 600]) for name in names}, dict.fromkeys(names, 0)
    for name in names:
        (logs / name).touch()
    live, seen = Live(logs, tmp_path / "state"), {}
    live.now = min(times[0] for _, times, _ in texts.values()) - 5
    live.poll(0)
    while any(written[name] < len(texts[name][0]) for name in names):
        live.now += rng.choice([1, 2, 5, 11, 30])
        for name, (text, times, ends) in texts.items():
            if rng.random() < 0.05:
                delays[name] = rng.randint(0, 570)
            due = bisect.bisect_right(times, live.now - delays[name])
            if due and ends[due - 1] > written[name]:
                write(logs / name, text[written[name] : ends[due - 1]])
                written[name] = ends[due - 1]
        if rng.random() < 0.1:
            live.kill()
        before, seen = seen, live.poll(0).counters()
        assert all(seen.get(key, 0) >= value for key, value in before.items())
    assert live.give_up().counters() == scan(logs).counters()
    assert comparable(live.runs()) == comparable(runs_in(logs))
    assert len(live.runs()) > 20
    live.kill()


def test_a_schedd_that_reaps_late_turns_no_hold_into_an_eviction(logs, live):
    write(logs / "SchedLog", line(0, "Starting"))
    write(logs / "ShadowLog", accepted(0), exiting(60, 107))
    write(logs / "EventLog", event(60, 4, "Job was evicted.", form="%F %T"))
    assert live.poll(60)("shadow_exits_total") == 1
    write(logs / "SchedLog", line(300, "Busy"))
    live.poll(300)
    write(logs / "SchedLog", reaped(600, 107), put_on_hold(600))
    write(logs / "EventLog", held(600, 6, 2, form="%F %T"))
    metrics = live.poll(240)
    assert (metrics.by("job_runs_total", "outcome"), metrics.by("job_holds_total", "code")) == ({"hold": 1}, {"6": 1})


@pytest.mark.parametrize("late", SOURCES)
def test_a_log_that_is_turned_on_later_counts_nothing_again(late, logs, tmp_path):
    recorded = unpack("loops-and-dag", tmp_path / "recorded")
    for name in {*SOURCES} - {late}:
        shutil.copy(recorded / name, logs)
    live = Live(logs, tmp_path / "state")
    live.now = RECORDED_ON + 5000
    before = live.give_up()
    live.kill()
    shutil.copy(recorded / late, logs)
    after = live.give_up()
    for name in ("job_holds_total", "job_runs_total", "job_lost_seconds_total", "shadow_exits_total"):
        assert after(name) == before(name) > 0
    live.kill()


def test_a_log_that_has_stopped_is_waited_for_once(logs, live):
    def finish(at, job):
        write(
            logs / "ShadowLog",
            accepted(at, job),
            shadow(at, f"Job {job} terminated: exited with status 0", job),
            exiting(at, 100, job),
        )
        write(logs / "SchedLog", reaped(at, 100, job))

    write(logs / "EventLog", event(-86400, 0, "Job submitted", form="%F %T"))
    finish(1, "1.0")
    assert (live.poll(1)("job_runs_total", outcome="succeeded"), live.runs()) == (1, [])
    live.give_up()
    finish(1100, "2.0")
    live.poll(100)
    assert [run.job for run in live.runs()] == ["1.0", "2.0"]


def test_a_run_that_might_be_held_is_counted_once_the_schedd_has_moved_on(logs, live):
    """No later line names the job, so only the time of SchedLog's last line can end the wait."""
    failure = "DoUpload: (Condor error code 13, subcode 2) SHADOW at 192.0.2.1 failed to send file(s)"
    write(logs / "ShadowLog", accepted(0), shadow(1, failure), exiting(1, 107))
    write(logs / "SchedLog", reaped(1, 107))
    assert live.settle()("job_runs_total") == 0
    write(logs / "SchedLog", line(120, "(pid:9) Number of Active Workers 0"))
    assert live.settle()("job_runs_total") == scan(logs)("job_runs_total") == 1
