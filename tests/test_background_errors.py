"""Error lines are judged against what the host usually logs."""

import random

import msgspec
import pytest

from support import T0, Live, accepted, exiting, incidents_in, line, replayed, shadow, write

HOUR, DAY = 3600, 86400
ODD = "ERROR: widget {} broke"
REFUSED = "DC_AUTHENTICATE: required authentication of 10.0.{}.{} failed: AUTHENTICATE:1003:Failed"
NO_COLLECTOR = "ERROR: SECMAN:2003:TCP connection to collector {} failed."


def now_and_then(start, end, pause, seed=1):
    """The times of something that comes by chance, `pause` seconds apart on average."""
    chance, times = random.Random(seed), []
    while (start := start + chance.expovariate(1 / pause)) < end:
        times.append(int(start))
    return times


def refusals(times, peers):
    chance = random.Random(2)
    return [(at, REFUSED.format(*divmod(chance.randrange(peers), 250))) for at in times]


def odd(times, message=ODD):
    return [(at, message.format(at)) for at in times]


def lines(end, *entries):
    """With a routine line every ten minutes."""
    routine = [(at, "Housekeeper:  Done cleaning") for at in range(0, end + 1, 600)]
    return sorted([*routine, *(entry for each in entries for entry in each)], key=lambda entry: entry[0])


def found(logs, entries, name="CollectorLog"):
    write(logs / name, *(line(*entry) for entry in entries))
    return incidents_in(logs)


@pytest.mark.parametrize("pause", [6, 60, 600])
def test_an_unknown_error_that_the_log_has_always_had_is_background(logs, pause):
    assert found(logs, lines(DAY // 2, odd(now_and_then(0, DAY // 2, pause)))) == []
    with replayed(logs) as (replay, _):
        rates = replay.pipeline.state.errors.usual_rates(T0 + DAY // 2)
    assert rates == {"unknown_error": pytest.approx(HOUR / pause, rel=0.25)}


def test_the_same_error_is_an_incident_if_it_is_new_and_background_after_a_day(logs):
    [new] = found(logs, lines(20 * HOUR, odd(range(2 * HOUR, 20 * HOUR, 60))))
    assert (new.severity, new.state, new.began, "is new" in new.summary) == ("warning", "open", T0 + 2 * HOUR, True)
    [old] = found(logs, odd(range(20 * HOUR + 60, 2 * DAY, 60)))
    assert (old.id, old.state, old.advice, "background" in old.summary) == (new.id, "over", "", True)


def test_an_error_that_comes_back_the_next_day_is_not_usual(logs):
    outages = [*range(HOUR, 4 * HOUR, 30), *range(30 * HOUR, 33 * HOUR, 30)]
    assert [(each.severity, each.count) for each in found(logs, lines(33 * HOUR, odd(outages)))] == [
        ("warning", 360)
    ] * 2


def test_a_burst_that_comes_every_night_is_usual_by_the_fourth(logs):
    nights = [day * DAY + 3 * HOUR + second for day in range(7) for second in range(50)]
    assert sorted((each.began - T0) // DAY for each in found(logs, lines(7 * DAY, odd(nights)))) == [0, 1, 2]


def test_one_line_a_day_is_no_incident(logs):
    assert found(logs, lines(12 * DAY, odd(range(0, 12 * DAY, DAY + 700)))) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("errors", [odd, lambda times: refusals(times, 2000)], ids=["unknown", "known"])
def test_strays_do_not_stretch_an_outage(logs, errors, seed):
    strays, outage = now_and_then(0, DAY, 60, seed), now_and_then(14 * HOUR, 15 * HOUR, 3, seed)
    [incident] = found(logs, lines(DAY, errors(strays + outage)))
    assert (incident.severity, incident.state) == ("warning", "over")
    assert (incident.began - T0, incident.ended - T0) == pytest.approx((14 * HOUR, 15 * HOUR), abs=300)
    assert incident.count == pytest.approx(len(outage) + 60, rel=0.03)


def test_a_long_outage_does_not_become_the_usual(logs):
    errors = refusals(now_and_then(0, 3 * HOUR, 60) + now_and_then(3 * HOUR, 15 * HOUR, 4), 2000)
    [incident] = found(logs, lines(15 * HOUR, errors))
    assert (incident.state, incident.alert) == ("open", "HTCondorAuthenticationFailures")
    assert incident.began - T0 == pytest.approx(3 * HOUR, abs=300)


@pytest.mark.parametrize(("peers", "pause", "alerts"), [(2000, 60, 0), (2, 60, 1), (50, 6, 1)])
def test_refusals_all_day_are_background_only_if_the_peers_do_not_repeat(logs, peers, pause, alerts):
    incidents = found(logs, lines(DAY, refusals(now_and_then(0, DAY, pause), peers)))
    assert [(each.state, each.alert) for each in incidents] == [("open", "HTCondorAuthenticationFailures")] * alerts


def test_a_small_pools_steady_error_is_one_incident_and_is_not_counted_twice_over(logs):
    [incident] = found(logs, lines(DAY, refusals(range(0, DAY, 300), 1)))
    assert (incident.severity, incident.count, incident.began, incident.alert) == ("warning", 288, T0, "")


def test_a_short_excerpt_of_many_refusals_is_a_fault(logs):
    assert [each.severity for each in found(logs, refusals(range(100), 2000))] == ["warning"]


@pytest.mark.parametrize(("runs_an_hour", "incidents"), [(900, 0), (20, 2)])
def test_the_same_errors_count_on_a_quiet_access_point_and_not_on_a_busy_one(logs, runs_an_hour, incidents):
    for number, at in enumerate(range(0, 4 * HOUR, HOUR // runs_an_hour), 1):
        run = {"job": f"{number}.0", "pid": number}
        ended = shadow(at + 2, f"Job {number}.0 terminated: exited with status 0", **run)
        write(logs / "ShadowLog", accepted(at, **run), ended, exiting(at + 2, 100, **run))
        if at % 360 == 0:
            write(logs / "ShadowLog", line(at + 2, 'ERROR "lost the starter" at line 1 in file a.cpp'))
    seen = found(logs, lines(4 * HOUR, refusals(range(0, 4 * HOUR, 60), 1)), "SchedLog")
    assert sum(not each.of_runs for each in seen) == incidents


def test_an_unknown_error_that_storms_in_several_daemons_is_one_warning(logs):
    storm = odd(range(40), "Failed to frobnicate {}")
    assert [each.severity for each in found(logs, storm)] == ["info"]
    [incident] = found(logs, storm, "SchedLog")
    assert (incident.severity, incident.count) == ("warning", 80)
    assert incident.title == "The collector and the schedd keep logging an error that is not known"


@pytest.mark.parametrize(("users", "severity"), [(["alice"], "info"), (["alice", "bob", "carol"], "warning")])
def test_so_is_one_that_storms_for_several_users(logs, users, severity):
    storm = [(at, f"Failed to frobnicate for {users[at % len(users)]}: no luck") for at in range(60)]
    assert [(each.severity, each.count) for each in found(logs, storm, "SchedLog")] == [(severity, 60)]


def test_the_history_of_rates_is_bounded(logs):
    def word(number):
        return "".join(chr(97 + int(digit)) for digit in str(number))

    found(logs, lines(20 * DAY, odd(range(0, 20 * DAY, 900)), [(DAY + n, f"ERROR: {word(n)}") for n in range(2000)]))
    with replayed(logs) as (replay, _):
        state = replay.pipeline.state.errors
    assert len(msgspec.json.encode(state)) < 60_000
    assert state.usual_rates(T0 + 20 * DAY) == {"unknown_error": 4}


@pytest.mark.parametrize(("seed", "slots"), [(0, 0), (1, 0), (2, 3)])
def test_a_replay_and_a_tail_with_kills_judge_alike(logs, tmp_path, seed, slots):
    """A replay reads the slots' logs one after the other."""
    end, chance = 32 * HOUR, random.Random(seed)
    names = [f"StarterLog.slot{number}" for number in range(1, slots + 1)] or ["CollectorLog"]
    entries = lines(
        end,
        odd(now_and_then(0, end, 200, seed) + now_and_then(12 * HOUR, 12 * HOUR + 900, 5, seed)),
        odd(now_and_then(3 * HOUR, end, 240, seed), "ERROR: gadget {} is new"),
        refusals(now_and_then(0, end, 200, seed + 5) + now_and_then(20 * HOUR, 20 * HOUR + 900, 5, seed), 2000),
    )
    for name in names:
        write(logs / name, line(0, f"This is {name}"))
    live = Live(logs, tmp_path / "state")
    while entries:
        step = chance.choice((20, 300, 1800))
        while entries and T0 + entries[0][0] <= live.now + step:
            write(logs / chance.choice(names), line(*entries.pop(0)))
        live.poll(step)
        if entries and chance.random() < 0.1:
            live.kill()
    live.poll(5)
    tailed, once = (
        sorted(
            (each.began, each.ended, each.count, each.id, each.kind, each.severity, each.end_reason) for each in seen
        )
        for seen in (live.incidents(), incidents_in(logs))
    )
    live.kill()
    assert len(once) == 3
    if slots:  # A surge is judged in each slot's log apart, so its start, id and count can differ. Nothing else may.
        tailed, once = ([seen[0], *((each[1], *each[4:]) for each in seen[1:])] for seen in (tailed, once))
    assert tailed == once


# A collector that the schedd only flocks to


def schedd_fails(logs, minutes, served_until):
    errors = [(at, NO_COLLECTOR.format("far.example.org")) for at in range(0, 60 * minutes + 1, 300)]
    served = "Finished negotiating for alice in local pool: 1 matched, 0 rejected"
    incidents = found(logs, lines(0, errors, [(at, served) for at in range(20, 60 * served_until, 60)]), "SchedLog")
    return [(each.kind, each.alert) for each in incidents]


@pytest.mark.parametrize("minutes", [10, 15, 45])
def test_a_collector_is_not_the_pools_own_while_the_local_negotiator_serves_the_schedd(logs, minutes):
    assert schedd_fails(logs, minutes, minutes) == [("flock_collector", "")]


def test_it_is_the_pools_own_if_negotiation_stops_when_the_ad_expires(logs):
    assert schedd_fails(logs, 45, 14) == [("collector_unreachable", "HTCondorCollectorUnreachable")]


def test_or_if_the_master_cannot_reach_it_either(logs):
    write(logs / "MasterLog", *(line(at, NO_COLLECTOR.format("far.example.org")) for at in (100, 400, 700)))
    assert schedd_fails(logs, 10, 10) == [("collector_unreachable", "HTCondorCollectorUnreachable")]


def test_an_idle_schedds_flock_collector_shows_by_the_masters_silence(logs):
    write(logs / "MasterLog", line(0, "** condor_master (CONDOR_MASTER) STARTING UP"))
    assert schedd_fails(logs, 20, 0) == [("flock_collector", "")]
