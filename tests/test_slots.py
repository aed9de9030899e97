from support import T0, died, line, scan, started, write

CLAIM = "Changing state: Owner -> Claimed"


def startd(logs, *entries):
    write(logs / "StartLog", *(line(at, message) for at, message in entries))
    return scan(logs)


def test_a_stuck_slot_ages_with_the_clock(logs, live):
    startd(
        logs,
        (0, f"slot1: {CLAIM}"),
        (1, "slot1: Changing activity: Idle -> Busy"),
        (9, "slot1: Changing activity: Busy -> Idle"),
    )
    metrics = live.poll(1009)
    assert metrics("slot_oldest_claimed_idle_seconds") == 1000
    assert metrics("slot_oldest_claimed_idle_timestamp_seconds") == T0 + 9


def test_a_dynamic_slot_is_deleted_and_its_name_used_again(logs):
    life = [
        f"slot1_1: {CLAIM}",
        "slot1_1: Changing activity: Idle -> Busy",
        "slot1_1: Changing state: Unclaimed -> Delete",
    ]
    assert startd(logs, *enumerate(life * 2)).by("slots", "state") == {}
    assert startd(logs, (9, life[0])).by("slots", "state", "activity") == {"claimed/idle": 1}


def test_a_claimed_partitionable_slot_is_not_stuck(logs):
    metrics = startd(logs, (0, "slot1: New pSlot allocated"), (1, f"slot1: {CLAIM}"))
    assert metrics("slot_oldest_claimed_idle_timestamp_seconds") is None


def test_a_restarted_startd_forgets_its_slots(logs):
    metrics = startd(
        logs,
        (0, f"slot9: {CLAIM}"),
        (5, "** condor_startd (CONDOR_STARTD) STARTING UP"),
        (6, "Changing state: Owner -> Unclaimed"),
    )
    assert metrics.by("slots", "state", "activity") == {"unclaimed/idle": 1}


def test_a_dead_startd_has_no_slots(logs):
    write(logs / "MasterLog", died(5, 1, name="STARTD"))
    assert startd(logs, (0, f"slot1: {CLAIM}"))("slots") == 0


def test_a_claim_that_was_rotated_away_shows_in_the_activity(logs):
    metrics = startd(
        logs, (0, "slot1: Changing activity: Busy -> Idle"), (1, "slot2: Changing activity: Benchmarking -> Idle")
    )
    assert metrics.by("slots", "state", "activity") == {"claimed/idle": 1, "unclaimed/idle": 1}


def test_starter_exits(logs):
    ends = ["exited with status 0"] * 3 + ["exited with status 4", "died on signal 11 (Segmentation fault)"]
    metrics = startd(logs, *((at, f"Starter pid {at} {end}") for at, end in enumerate(ends)))
    assert metrics.by("starter_exits_total", "status") == {"0": 3, "4": 1, "signal": 1}


def test_slots_of_any_name_and_the_activity_cleaning(logs):
    metrics = startd(logs, (0, f"gpu1: {CLAIM}"), (1, "data1_2[7.0]: Changing activity: Busy -> Cleaning"))
    assert metrics.by("slots", "state", "activity") == {"claimed/idle": 1, "claimed/cleaning": 1}


def test_a_death_with_a_date_in_the_future_does_not_hide_the_next_startds_slots(logs):
    write(logs / "MasterLog", died(9000, 1, name="STARTD"), started(5, 2, "/usr/sbin/condor_startd"))
    assert startd(logs, (6, f"slot1: {CLAIM}"))("slots") == 1
