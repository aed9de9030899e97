"""The stored totals equal the sums over every run that was ever stored."""

import contextlib
import random
import sqlite3
from collections import Counter, defaultdict

import pytest
from msgspec import structs

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.observations.failure_groups import lost_core_seconds
from htcondor_exporter.records.record import Run
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import totals
from htcondor_exporter.storage.checkpoint import Checkpoint
from htcondor_exporter.storage.database import Records, reader
from htcondor_exporter.storage.history import CREATE_INDEXES, CREATE_TABLES, SCHEMA, History, Stored
from htcondor_exporter.storage.retention import retention
from htcondor_exporter.storage.totals import DAY, ENDPOINT, FAULT, HOUR, NODE, OWNER, Sums
from support import T0, Live, accepted, died, exiting, line, reaped, started, write

# An outcome, a blame, and whose fault that is.
ENDS = [
    *[("succeeded", "", "")] * 6,
    ("finished", "", ""),
    ("failed", "user:exit_1", "user"),
    ("failed", "unknown:exit_1", "user"),
    ("failed", "execute_host:exit_127", "site"),
    ("hold", "endpoint:http_503", "site"),
    ("hold", "user:memory_limit", "user"),
    ("eviction", "planned:StartdDraining", "policy"),
    ("eviction", "policy:StartdPreemptExpression", "policy"),
    ("exception", "unknown:shadow_4", "unknown"),
]
WHOSE = {blame: whose for _, blame, whose in ENDS}
DAY0 = T0 // DAY * DAY


def made_up(rng, id, ended):
    outcome, blame, _ = rng.choice(ENDS)
    seconds = rng.choice([None, 0, rng.randrange(9000)])
    run = Run(f"{id}.0", ended, outcome, f"user{rng.randrange(4)}", rng.choice(["", "n1", "n2", "n3"]), id=id)
    run.seconds, run.cpus, run.blame = seconds, rng.choice([None, 1, 8]), blame
    run.lost_seconds = seconds if outcome in ("hold", "eviction", "exception") else 0
    run.endpoint = "data.example.org" if outcome == "hold" else ""
    return run


def expected(runs, column, since, until):
    found = defaultdict(Counter)
    for run in runs:
        name = WHOSE[run.blame] if column == FAULT else getattr(run, column)
        if since <= run.ended < until and (name or column == FAULT):
            blamed = WHOSE[run.blame] == "user" if column == OWNER else run.blame.startswith(f"{column}:")
            found[name].update(
                {"runs": 1, run.outcome: 1, "seconds": run.seconds or 0, "lost_seconds": run.lost_seconds or 0},
                core_seconds=(run.seconds or 0) * (run.cpus or 1),
                lost_core_seconds=lost_core_seconds(run),
                blamed=int(blamed),
                blamed_core_seconds=blamed * lost_core_seconds(run),
            )
    return {name: Sums(**sums) for name, sums in found.items()}


def stored(path=":memory:", schema=SCHEMA):
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA synchronous = OFF")
    for statement in schema:
        connection.execute(statement)
    return History(connection)


def check(history, runs, rng, end):
    for column in (FAULT, NODE, OWNER, ENDPOINT):
        spans = [(0, totals.END), *(sorted(rng.randrange(T0 - DAY, end + DAY) for _ in "ab") for _ in range(3))]
        for since, until in spans:
            right = expected(runs, column, history.totals.edge(since, column), history.totals.edge(until, column))
            assert history.totals.by(column, since, until) == right
            worst = sorted((name for name in right if right[name].bad), key=lambda name: (-right[name].bad, name))[:2]
            assert list(history.totals.worst(column, since, until, 2).items()) == [(n, right[n]) for n in worst]


@pytest.mark.parametrize("seed", range(6))
def test_totals_are_exact_through_new_blame_deletion_and_an_older_release(seed):
    rng, history, runs, now = random.Random(seed), stored(), {}, T0
    most = rng.choice([150, 10**6])
    for _ in range(40):
        now += rng.randrange(8 * HOUR)
        new = [made_up(rng, len(runs) + n + 1, now - rng.randrange(1800)) for n in range(rng.randrange(60))]
        again = [run for run in history.runs("outcome = 'failed' ORDER BY id DESC LIMIT 30") if rng.random() < 0.3]
        again = [structs.replace(run, blame=rng.choice(["user:exit_1", "execute_host:exit_127"])) for run in again]
        runs |= {run.id: run for run in new + again}
        history.add(new + again)
        if rng.random() < 0.3:  # All that the last release does besides.
            history.connection.execute("DELETE FROM runs WHERE ended < ?", (now - DAY,))
        else:
            history.totals.bring_up_to_date(rng.choice([1, 100]))
            history.forget(now - 2 * DAY, most, now - HOUR)
        if rng.random() < 0.2:
            check(history, runs.values(), rng, now)
    assert history.rows("SELECT count(*) FROM runs")[0][0] < len(runs) / 2
    check(history, runs.values(), rng, now)


def test_a_span_is_exact_while_its_runs_are_kept_and_then_by_hours_and_days():
    history = stored()
    history.add([Run(f"{n}.0", DAY0 + n * 600, "succeeded", "alice", id=n + 1) for n in range(6 * 24 * 5)])
    history.forget(DAY0 + 3 * DAY + 5 * HOUR, 10**6, DAY0 + 5 * DAY)
    edge, late, early = history.totals.edge, DAY0 + 3 * DAY + 5 * HOUR + 7, DAY0 + DAY + 5 * HOUR + 7
    assert (edge(late), edge(late, OWNER)) == (late, late)
    assert (edge(early), edge(early, OWNER)) == (early - 7, DAY0 + DAY)
    assert history.totals.total(early).runs == 6 * (24 * 4 - 5)
    assert history.totals.total(early, column=OWNER, name="alice").runs == 6 * 24 * 4
    assert history.totals.first() == DAY0


def test_a_run_that_is_stored_again_after_its_deletion_counts_once():
    history, run = stored(), Run("1.0", T0, "failed", blame="user:exit_1", id=1)
    for _ in range(2):
        history.add([run])
        history.forget(T0 + DAY, 10, T0 + DAY)
    assert history.totals.total().runs == 1


def test_the_runs_of_an_older_release_are_totalled_before_and_after_it_is_written_to(tmp_path):
    rng, old = random.Random(1), stored(tmp_path / "db", (*CREATE_TABLES, *CREATE_INDEXES))
    runs = [made_up(rng, n + 1, T0 + n * 200) for n in range(1200)]
    old.add(runs[:-20])
    old.close()
    for step in range(2):
        with contextlib.closing(reader(tmp_path / "db", Records(runs[-20:]))) as history:
            check(history, runs, rng, runs[-1].ended)
        if not step:
            with contextlib.closing(stored(tmp_path / "db", SCHEMA[len(CREATE_TABLES) + len(CREATE_INDEXES) :])) as new:
                new.forget(T0 + DAY, 10**6, T0 + 3 * DAY)


def test_totals_are_bounded_and_keep_the_worst_names(monkeypatch):
    monkeypatch.setattr(totals, "MAX_NAMES", 5)
    history = stored()
    for day in range(30):
        now = DAY0 + day * DAY
        runs = [Run("1.0", now + n * 800, "succeeded", "a", f"n{day}-{n}", id=day * 100 + n + 1) for n in range(100)]
        runs[77] = structs.replace(runs[77], outcome="failed", execute_host="zz", blame="execute_host:exit_1")
        history.add(runs)
        history.forget(now, 10**6, now + DAY)
        history.forget_incidents(now - 19 * DAY, 100)
    assert history.totals.total().runs == 20 * 100
    assert {name: sums.blamed for name, sums in history.totals.worst(NODE).items()} == {"zz": 20}
    assert len(history.totals.by(NODE, until=now - DAY)) == 18 * 4 + 1
    assert history.rows("SELECT count(*) FROM totals WHERE start < ?", (now - DAY,))[0][0] < 18 * 40


def incident(id, ended, **fields):
    fields = {"severity": "warning", "title": "", "summary": "", "end_reason": "quiet"} | fields
    return Stored(Incident(id=id, kind="crash", subject=id, began=ended, last=ended, ended=ended, **fields), [])


def test_old_incidents_go_and_many_small_ones_push_out_no_outage():
    history = stored()
    history.record([incident("old", T0 - 401 * DAY), incident("outage", T0 - 399 * DAY)])
    history.record([incident("open", T0 - 500 * DAY, end_reason="")])
    history.record(incident(f"user{n}", T0 + n, fault="user", summary="x" * 1000) for n in range(10))
    history.forget_incidents(T0 - 400 * DAY, 4)
    assert {each.id for each in history.incidents()} == {"open", "outage", "user7", "user8", "user9"}
    history.forget_incidents(T0 - 400 * DAY, 4, most_bytes=2000)
    assert {each.id for each in history.incidents()} == {"open", "outage", "user9"}


def test_a_new_time_counts_once_it_has_held_for_a_day():
    checkpoint, config = Checkpoint(), Config()

    def aged(at):
        return retention(checkpoint, config, at).incidents_since + 400 * DAY

    assert [aged(T0 + days * DAY) for days in (0, 30, 60, 90)] == [T0] * 4
    assert [aged(T0 + 90 * DAY + hours * HOUR) - T0 for hours in (5, 23, 24)] == [0, 0, 91 * DAY]


def run_at(logs, at, job):
    write(logs / "ShadowLog", accepted(at, job), exiting(at + 5, 107, job))
    write(logs / "SchedLog", reaped(at + 5, 107, job))


@pytest.mark.parametrize("leaps", [[9], [500], [9, 500]])
def test_a_clock_that_is_briefly_ahead_deletes_nothing(logs, tmp_path, leaps):
    def kept():
        with contextlib.closing(live.service.published.history()) as history:
            first = {each.id for each in history.incidents(until=T0 + 60)}
            return first, [run.job for run in history.runs("ended < ?", (T0 + 60,))], history.totals.total(0, T0 + 60)

    live = Live(logs, tmp_path / "state")
    write(logs / "MasterLog", started(0, 5), died(1, 5), started(11, 6))
    run_at(logs, 20, "1.0")
    live.now = T0 + 30
    live.give_up()
    before = kept()
    assert (bool(before[0]), before[1], before[2].runs) == (True, ["1.0"], 1)
    for number, at in enumerate([*(days * DAY for days in leaps), 2 * HOUR], 2):
        live.now = T0 + at + 10
        write(logs / "MasterLog", line(at, "Preen pid is 77"))
        run_at(logs, at, f"{number}.0")
        live.give_up()
        live.kill()
        live.poll(HOUR)
        assert kept() == before
    live.kill()


def test_serve_keeps_exact_totals_through_kills(logs, tmp_path, monkeypatch):
    monkeypatch.setattr(totals.Totals.bring_up_to_date, "__defaults__", (4,))
    live, rng = Live(logs, tmp_path / "state", keep_runs=5), random.Random(3)
    for number in range(40):
        run_at(logs, live.now - T0, f"{number + 1}.0")
        live.poll(1200)
        if rng.random() < 0.4:
            live.kill()
    live.give_up()
    with contextlib.closing(live.service.published.history()) as history:
        assert (history.totals.total().eviction, history.totals.total().seconds) == (40, 200)
    assert len(live.runs()) < 10
    live.kill()
