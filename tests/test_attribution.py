"""Who is blamed, in seeded simulations of pools, and the gauges that show it."""

import sys
from dataclasses import dataclass

import pytest

from htcondor_exporter.blame.attribution import Attribution
from htcondor_exporter.records.record import Hold, Run
from htcondor_exporter.settings.config import Config
from pools import T0, Pool, exits

SEEDS = range(5)
URL = "Transfer input files failure at execution point ep using protocol http. Details: {} ( URL file = http://s/f )"
MISSING = "Transfer input files failure at access point ap. Details: reading from file /f: (errno 2) No such file"


def busy(seed, nodes=3, slots=4, seconds=60, jobs=600, size=None):
    return Pool(nodes, slots, seed).submit("alice", jobs, seconds, size).submit("bob", jobs, seconds, size)


def held(detail, code=13, subcode=256, **more):
    return {"outcome": "hold", "code": code, "subcode": subcode, "detail": detail, "seconds": 1, **more}


def unreachable():
    return held(URL.format("Failed to connect to s port 80: Connection refused"), endpoint="s", fault="site")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("seconds", "size", "names"), [(6, None, True), (6, 1, False), (9000, None, True)])
def test_a_black_hole_is_named(seconds, size, names, seed):
    """Also among DAG nodes with no owners, and while every other job is still running."""
    pool = busy(seed, seconds=seconds, jobs=50, size=size)
    pool.play(lambda run, _: run.execute_host == "ep2" and exits(127), until=300, names=names)
    assert (pool.named(), list(pool.sides())) == ({"ep2"}, ["execute_host"])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("seconds", [60, 1500])
def test_a_node_that_was_healthy_for_50_minutes_is_named_within_20_failures(seconds, seed):
    pool = busy(seed, seconds=seconds)
    pool.play(
        lambda run, at: at > 3000 and run.execute_host == "ep2" and exits(127),
        until=9000,
        stop=lambda: pool.now > 3000 and pool.sides().total() == 20,
    )
    assert pool.gauges()["execute_host_recent_blamed_runs", "ep2", "exit_127"] == 20


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("seconds", "since"), [(6, -1), (600, -1), (30, 600)])
def test_two_bad_nodes_of_three_are_both_named(seconds, since, seed):
    pool = busy(seed, seconds=seconds, jobs=300)
    pool.play(lambda run, at: at > since and run.execute_host != "ep1" and exits(127))
    assert pool.named() == {"ep2", "ep3"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_node_that_breaks_half_its_jobs_or_each_in_another_way_is_named(seed):
    half, mixed = busy(seed, jobs=200), busy(seed, jobs=40)
    half.play(lambda run, _: run.execute_host == "ep2" and half.random.random() < 0.5 and exits(1, 30))
    mixed.play(lambda run, _: run.execute_host == "ep2" and exits(mixed.random.randrange(1, 9), 20))
    assert half.named() == mixed.named() == {"ep2"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_node_and_a_bad_user_with_the_same_exit_code_are_told_apart(seed):
    pool = busy(seed, seconds=6, jobs=100)
    pool.play(lambda run, _: (run.execute_host == "ep2" or run.owner == "bob") and exits(1))
    assert (list(pool.sides(owner="alice")), list(pool.sides(owner="bob"))) == (["execute_host"], ["user"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_node_is_named_in_spite_of_an_outage(seed):
    pool = busy(seed, nodes=5, jobs=2000)
    pool.play(lambda run, at: (run.execute_host == "ep2" or 300 < at < 420) and exits(1, 10), until=900)
    assert pool.named() == {"ep2"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("rate", "size", "nodes"), [(0.1, None, 10), (0.5, None, 10), (0.5, 1, 10), (0.95, None, 40)])
def test_a_users_random_failures_name_no_node(rate, size, nodes, seed):
    pool = busy(seed, nodes, slots=40 // nodes, size=size)
    pool.play(lambda run, _: run.owner == "bob" and pool.random.random() < rate and exits(1))
    assert list(pool.sides()) == ["user"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_cluster_that_only_found_room_on_one_node_does_not_blame_it(seed):
    pool = Pool(seed=seed).submit("bob", 11, 5000).submit("bob", 200, 60)
    pool.play(lambda run, _: run.job.startswith("2.") and exits(1), until=1000)
    assert len({run.execute_host for run in pool.runs}) == 1
    assert pool.sides() == {"unknown": 200}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("seconds", "live", "at_the_end"), [(60, False, False), (1500, True, False), (100, False, True)]
)
def test_a_two_minute_outage_of_everything_is_shared(seconds, live, at_the_end, seed):
    def fate(run, at):
        length = run.seconds if at_the_end else 2
        return 2000 < at + length < 2120 and exits(1, length)

    pool = busy(seed, nodes=10, seconds=seconds, jobs=2000).play(fate, until=2500, live=live)
    assert len({run.execute_host for run in pool.runs if run.blame}) > 1  # Or it would look just like a bad node.
    assert pool.named() == set()
    assert pool.sides()["shared"] > 0.9 * pool.sides().total()
    assert pool.gauges()["shared_recent_blamed_runs", "exit_1"] == pool.sides()["shared"]


@pytest.mark.parametrize("seed", range(12))
def test_an_outage_that_few_nodes_had_room_to_meet_names_none_once_it_is_over(seed):
    pool = busy(seed, seconds=900, jobs=2000).play(lambda _, at: 2000 < at < 2120 and exits(1), until=3000, live=True)
    assert pool.sides().keys() <= {"shared", "unknown"}


def test_a_server_that_all_fail_to_reach_is_blamed_and_one_that_a_single_node_cannot_is_not():
    everywhere = busy(0, jobs=20).play(lambda *_: unreachable())
    alone = busy(0, jobs=10).play(lambda run, _: run.execute_host == "ep3" and unreachable())
    assert everywhere.gauges()["endpoint_recent_blamed_runs", "s", "refused"] == 40
    assert (everywhere.named(), alone.named(), list(alone.sides())) == (set(), {"ep3"}, ["execute_host"])


@pytest.mark.parametrize(
    ("status", "refused", "side"), [(403, 2, "user"), (403, 3, "endpoint"), (404, 3, "user"), (404, 4, "endpoint")]
)
def test_a_server_that_refuses_several_users_at_once_is_blamed_while_the_others_work(status, refused, side):
    pool = Pool(10, 4, 0)
    for user in range(10):
        pool.submit(f"u{user}", 8, 5)
    answer = held(URL.format(f"The requested URL returned error: {status}"), endpoint="s", fault="user")
    pool.play(lambda run, _: int(run.owner[1:]) < refused and answer)
    assert pool.sides() == {side: 8 * refused}


def test_a_job_that_fills_the_scratch_disk_of_every_node_is_its_owners_doing():
    full = held("Transfer input files failure at ep. Details: writing to file /s/f: (errno 28) No space", subcode=28)
    greedy = busy(0, jobs=30).play(lambda run, _: run.owner == "bob" and full)
    small = busy(0, jobs=30).play(lambda run, _: run.execute_host == "ep1" and full)
    assert (list(greedy.sides()), small.named()) == (["user"], {"ep1"})


@pytest.mark.parametrize("code", [3, 47])
def test_a_node_that_trips_a_policy_is_named_and_a_policy_that_holds_everywhere_is_not(code):
    fields = held("The job's own rule", code, 0)
    on_one = busy(0, jobs=30).play(lambda run, _: run.execute_host == "ep2" and fields)
    assert (on_one.named(), list(busy(0, jobs=30).play(lambda *_: fields).sides())) == ({"ep2"}, ["policy"])


def test_a_job_that_one_node_keeps_refusing_and_another_runs_names_it():
    fine = [Run(f"1.{n}", T0 + 9 + n * 5, "succeeded", "bob", "ep1", T0 + n * 5) for n in range(10)]
    refused = [Run("1.9", T0 + n * 2, "not_started", "bob", "ep2") for n in range(20)]
    Watched(sorted(fine + refused, key=lambda run: run.ended))
    assert {run.blame for run in refused} == {"execute_host:claim_refused"}


def test_one_job_that_keeps_failing_on_one_node_does_not_blame_it():
    fine = [Run(f"1.{n + 1}", T0 + n, "succeeded", "bob", "ep1", T0 + n - 1) for n in range(100)]
    again = [Run("1.0", T0 + n, "failed", "bob", "ep2", T0 + n, exit_code=1) for n in range(100)]
    Watched(sorted(fine + again, key=lambda run: run.ended))
    assert {run.blame for run in again} == {"unknown:exit_1"}


def test_blame_stays_when_the_witnesses_have_left_the_window():
    pool = busy(0, seconds=6, jobs=50).play(lambda run, _: run.execute_host == "ep2" and exits(127))
    later = [Run(f"9.{n}", T0 + 200 + n, "succeeded", "carol", "ep1", T0 + 199 + n) for n in range(5000)]
    for start in range(0, 5000, 100):
        pool.attribution.add(later[start : start + 100])
        assert pool.attribution.judge(later[start + 99].ended) == []
    assert list(pool.sides()) == ["execute_host"]


def test_sparse_logs_are_judged():
    """A job a day for three months."""
    runs = [
        Run(f"{day}.0", T0 + day * 86400, "succeeded", "", f"ep{day % 4}", T0 + day * 86400 - 5) for day in range(90)
    ]
    for run in runs[::4]:
        run.outcome, run.signal = "failed", 4
    Watched(runs)
    assert {run.blame for run in runs[::4]} == {"execute_host:SIGILL"}


def test_live_judging_waits_at_most_ten_seconds_and_returns_what_changed():
    runs = busy(0, seconds=6, jobs=50).play(lambda run, _: run.execute_host == "ep2" and exits(127)).runs
    for run in runs:
        run.blame = ""
    attribution, now = Attribution(Config(), tuple), runs[-1].ended
    attribution.add(runs[:1])
    attribution.judge(now)
    attribution.add(runs[1:])
    assert {run.blame for run in attribution.judge(now + 1)} == {"unknown:exit_127"}
    assert {run.blame for run in attribution.judge(now + 10)} == {"execute_host:exit_127"}
    assert attribution.judge(now + 20) == []


def test_a_restart_keeps_the_stored_blame():
    stored = [
        Run(f"1.{n}", T0, "failed", "bob", "ep2", T0, exit_code=127, blame="execute_host:exit_127") for n in (0, 1)
    ]
    watched = Watched(stored)
    assert (watched.changed, watched.gauges()["execute_host_recent_blamed_runs", "ep2", "exit_127"]) == ([], 2)


@dataclass
class Watched:
    runs: list
    holds: tuple = ()
    settings: dict | None = None

    def __post_init__(self):
        self.attribution = Attribution(Config(**self.settings or {}), tuple)
        self.attribution.add(self.runs, self.holds)
        self.changed = self.attribution.judge(float("inf"), force=True)

    def gauges(self, now=T0 + 60):
        samples = self.attribution.gauges(now)
        return {(metric.name.removeprefix("htcondor_"), *labels): value for metric, labels, value in samples}


def test_the_gauges_of_a_few_runs():
    runs = [
        Run("1.0", T0, "succeeded", "alice", "ep1"),
        Run("1.1", T0, "finished", "alice", "ep1"),
        Run("2.0", T0, owner="bob", execute_host="ep1", lost_seconds=10, cpus=4, **unreachable()),
        Run("3.0", T0, "eviction", "bob", "ep1", lost_seconds=5, code=1014),
        Run("4.0", T0, "exception", "bob", "ep1", status="signal"),
    ]
    watched = Watched(runs, (Hold("2.0", T0, "bob", ended_run=True), Hold("5.0", T0, "bob")))
    assert {key: value for key, value in watched.gauges().items() if value} == {
        ("user_recent_runs", "alice"): 2,
        ("user_recent_runs", "bob"): 3,
        ("user_recent_failures", "bob"): 2,
        ("user_recent_holds", "bob"): 2,
        ("user_recent_lost_seconds", "bob"): 15,
        ("user_recent_lost_core_seconds", "bob"): 45,
        ("execute_host_recent_runs", "ep1"): 5,
        ("execute_host_recent_failures", "ep1"): 2,
        ("execute_host_recent_failed_runs", "ep1"): 2,
        ("execute_host_recent_holds", "ep1"): 1,
        ("execute_host_recent_lost_seconds", "ep1"): 15,
        ("execute_host_recent_lost_core_seconds", "ep1"): 45,
        ("endpoint_recent_runs", "s"): 1,
        ("endpoint_recent_failures", "s"): 1,
        ("endpoint_recent_holds", "s"): 1,
        ("endpoint_recent_lost_seconds", "s"): 10,
        ("endpoint_recent_lost_core_seconds", "s"): 40,
        ("endpoint_recent_blamed_runs", "s", "refused"): 1,
        ("access_point_recent_blamed_runs", "shadow_killed"): 1,
    }
    assert watched.gauges(T0 + 3700) == {}


@pytest.mark.parametrize(
    ("setting", "label"),
    [("users", "user"), ("user_names", "user"), ("execute_hosts", "execute_host"), ("endpoints", "endpoint")],
)
def test_a_dimension_can_be_turned_off(setting, label):
    run = Run("2.0", T0, owner="bob", execute_host="ep1", **unreachable())
    left = {key[0].partition("_recent")[0] for key in Watched([run], settings={setting: 0}).gauges()}
    assert left == {"user", "execute_host", "endpoint"} - {label}


def test_names_that_cannot_be_labels_are_left_out():
    names = ['a"b', "a b", "a\nb", "x" * 101, "é", "", "ok"]
    runs = [Run("1.0", T0, "exception", name, name, endpoint=name, code=1024) for name in names]
    assert {key[1] for key in Watched(runs).gauges() if not key[0].startswith("shared")} == {"ok"}


def test_the_counts_of_format_1_are_added_until_they_age_out():
    watched = Watched([Run("1.0", T0, "exception", "", "ep1", status="4")])
    watched.attribution.earlier = {T0 // 3600 - 1: {"ep1": [3, 5], "ep2": [1, 1]}}
    both = [("execute_host_recent_failed_runs", "ep1"), ("execute_host_recent_runs", "ep1")]
    assert [watched.gauges()[key] for key in both] == [4, 6]
    assert watched.gauges()["execute_host_recent_runs", "ep2"] == 1
    assert [watched.gauges(T0 + 3600)[key] for key in both] == [1, 1]


def test_the_worst_of_20000_nodes_and_5000_users_is_shown_however_late_it_comes():
    runs = [
        Run(f"{n % 50}.{n}", T0 + n // 1000, "succeeded", f"u{n % 5000}", f"n{n % 20000}", T0 + n // 1000 - 1)
        for n in range(60_000)
    ]
    runs += [Run(f"1.{n}", T0 + 59, "failed", "u1", "late", T0 + 57 + n % 3, exit_code=127) for n in range(30)]
    runs += [Run(f"99.{n}", T0 + 59, owner="newcomer", **held(MISSING, subcode=2)) for n in range(9)]
    gauges = Watched(runs).gauges()
    assert gauges["execute_host_recent_blamed_runs", "late", "exit_127"] == 30
    assert gauges["user_recent_blamed_runs", "newcomer", "missing_input"] == 9
    for metric in ("user_recent_runs", "execute_host_recent_runs"):
        assert sum(key[0] == metric for key in gauges) == 20


def test_a_burst_of_holds_is_counted_whole_and_not_kept():
    attribution = Attribution(Config(), tuple)
    before = sys.getallocatedblocks()
    for block in range(30):
        fields = held(f"{MISSING} {block}", subcode=2)
        attribution.add([Run(f"1.{n}", T0, owner="bob", execute_host=f"n{n}", **fields) for n in range(1000)])
        attribution.judge(float("inf"))
    assert sys.getallocatedblocks() - before < 30_000  # Each run that is kept takes several.
    assert [value for metric, _, value in attribution.gauges(T0) if "blamed" in metric.name] == [30_000]


def missing(path):
    return held(MISSING.replace("/f:", f"{path}:"), subcode=2)


def no_program(path):
    return held(f"Error from slot1@ep: Failed to execute '{path}': (errno=2: 'No such file or directory')", 6, 2)


def no_folder(path):
    return held(f"Cannot access initial working directory {path}: No such file or directory", 14, 2)


def no_output_folder(path):
    details = f"Details: writing to file {path}: (errno 2) No such file or directory"
    return held(f"Transfer output files failure at access point ap. {details}", 12, 2)


def crowd(seed):
    pool = Pool(10, 4, seed)
    for owner in ("alice", "bob", "carol", "dave", "erin", "frank", "gina", "hal"):
        pool.submit(owner, 200, 60)
    return pool


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("fails", "side"),
    [
        (missing, "access_point"),
        (no_folder, "access_point"),
        (no_output_folder, "access_point"),
        (no_program, "shared"),
    ],
)
@pytest.mark.parametrize(
    ("path", "users"),
    [("/cvmfs/ref/hg38.fa", "alice bob"), ("/data/{job}.in", "alice bob"), ("/scratch/{owner}/f", "alice bob carol")],
)
def test_a_path_that_several_users_lose_at_once_is_the_sites_fault(path, users, fails, side, live):
    def fate(run, at):
        return 300 < at < 480 and run.owner in users and fails(path.format(job=run.job, owner=run.owner))

    assert list(crowd(1).play(fate, until=900, live=live).sides()) == [side]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("fails", [missing, no_program])
@pytest.mark.parametrize("path", ["/home/{}/typo", "/data/project/{}.typo"])
@pytest.mark.parametrize(("make", "rate"), [(busy, 1), (crowd, 1), (crowd, 0.1)])
def test_two_users_who_each_mistype_their_own_file_stay_to_blame(make, rate, path, fails, seed):
    pool = make(seed)
    pool.play(lambda run, _: run.owner < "c" and pool.random.random() < rate and fails(path.format(run.owner)), 600)
    assert list(pool.sides()) == ["user"]


def test_a_program_that_one_node_lacks_is_that_nodes_fault():
    pool = crowd(0).play(lambda run, _: run.execute_host == "ep2" and no_program("/opt/bin/blast"), 600, live=True)
    assert (pool.named(), list(pool.sides())) == ({"ep2"}, ["execute_host"])


def killed_for_memory(seconds):
    return held("Job has gone over cgroup memory limit of 4096 megabytes.", 34, 102, seconds=seconds)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_node_that_kills_the_jobs_of_several_users_together_ran_out_of_memory(seed):
    def fate(run, at):
        return run.execute_host == "ep2" and at < 300 < at + run.seconds and killed_for_memory(300 - at)

    pool = crowd(seed)
    pool.slots *= 2
    assert list(pool.play(fate, 600).sides()) == ["execute_host"]


def test_users_whose_jobs_go_over_their_memory_on_every_node_stay_to_blame():
    pool = crowd(0).play(lambda run, _: run.owner < "e" and killed_for_memory(10), 600)
    assert list(pool.sides()) == ["user"]


@pytest.mark.parametrize("live", [False, True])
def test_every_node_of_a_rack_is_named_and_no_user(live):
    pool, rack = Pool(60, 2, 3), {f"ep{node}" for node in range(1, 21)}
    for user in range(12):
        pool.submit(f"user{user}", 300, 300, 20)
    pool.play(lambda run, at: 600 < at < 1100 and run.execute_host in rack and exits(127, 20), 1500, live)
    assert (pool.named(), list(pool.sides())) == (rack, ["execute_host"])


def test_long_runs_that_outlast_a_flaky_clusters_failures_do_not_blame_the_node_of_its_next_streak():
    going = [(f"1.{n}", "bob", f"ep{n}", T0) for n in range(40)]
    attribution = Attribution(Config(), lambda: [*going, ("1.40", "bob", "ep40", T0 + 9003)])
    good = [Run(f"2.{n}", T0 + 7000 + n, "succeeded", "alice", f"ep{n % 99}", T0 + 6900 + n) for n in range(2100)]
    streak = [Run(f"1.{100 + n}", T0 + 9001 + n, "failed", "bob", "ep7", T0 + 9000 + n, exit_code=1) for n in range(9)]
    attribution.add([*good, *streak])
    attribution.judge(T0 + 9200, force=True)
    assert "execute_host:exit_1" not in {run.blame for run in streak}


def test_two_users_of_many_who_fail_in_the_same_minute_are_no_outage():
    good = [Run(f"{n}.0", T0, "succeeded", f"user{n}", f"ep{n}", T0 - 99) for n in range(40)]
    bad = [
        Run(f"{n % 2}.{n}", T0 + 600 + n, "failed", f"user{n % 2}", f"ep{n}", T0 + 590, exit_code=3) for n in range(12)
    ]
    attribution = Attribution(Config(), list)
    attribution.add([*good, *bad])
    attribution.judge(T0 + 700, force=True)
    assert {run.blame for run in bad} == {"user:exit_3"}


def claims(streaks, passes, cluster=1, at=T0):
    """One cluster's runs: so many quick failures in a row on each of some nodes, and a long good run on others."""
    starts = sorted((at + 6 * n + len(node), node) for node, count in streaks.items() for n in range(count))
    runs = [Run("", start + 5, "failed", "bob", node, start, 5, exit_code=127) for start, node in starts]
    runs += [Run("", at + 900, "succeeded", "bob", node, at + 10 + n, 890 - n) for n, node in enumerate(passes)]
    for number, run in enumerate(runs):
        run.job = f"{cluster}.{number}"
    return runs


def named_among(runs):
    attribution = Attribution(Config(), list)
    attribution.add(sorted(runs, key=lambda run: run.ended))
    attribution.judge(float("inf"), force=True)
    return named_among_the_judged(runs)


def named_among_the_judged(runs):
    return {run.execute_host for run in runs if run.blame.startswith("execute_host:")}


RACK = dict.fromkeys(("r1", "r2", "r3", "r4", "r5", "r6"), 7)


def test_a_rack_that_eats_most_of_a_small_cluster_is_named():
    assert named_among(claims(RACK, ["ep1", "ep2", "ep3", "ep4", "ep5", "ep6", "ep7"])) == set(RACK)


@pytest.mark.parametrize("passes", [[], ["ep1"], [*RACK, "ep1"]], ids=["broken", "one pass", "flaky"])
def test_the_same_streaks_name_no_node_without_clean_nodes_beside_them(passes):
    assert named_among(claims(RACK, passes)) == set()


def rack_among_200(at=T0):
    """Of node100 to node112, all but node105 eat jobs, while the nodes on both sides run them."""
    others = [f"node{n}" for n in range(200) if not 100 <= n <= 112]
    return claims({f"node{n}": 40 for n in range(100, 113) if n != 105}, others, at=at)


@pytest.mark.parametrize(
    ("node", "failures", "named"),
    [("node105", 1, True), ("node105", 7, True), ("node300", 1, False), ("node300", 7, False)],
)
def test_a_cluster_that_ran_nowhere_else_names_only_a_node_that_stands_in_the_rack(node, failures, named):
    assert (node in named_among(rack_among_200() + claims({node: failures}, [], 2, T0 + 100))) == named


def test_a_node_in_the_rack_is_not_named_for_a_cluster_that_fails_everywhere_or_if_it_runs_others():
    broken = claims(dict.fromkeys(["node105", *(f"node{n}" for n in range(300, 310))], 2), [], 2, T0 + 100)
    assert len(named_among(rack_among_200() + broken)) == 12
    stray = claims({"node105": 1}, [], 2, T0 + 100) + claims({}, ["node105"], 3, T0 + 150)
    assert len(named_among(rack_among_200() + stray)) == 12


def test_a_node_elsewhere_is_named_beside_a_rack_for_two_jobs_of_clusters_that_do_well():
    def two_jobs(at=T0):
        sound = [f"node{n}" for n in range(20)]
        return [run for cluster in (2, 3) for run in claims({"node300": 1}, sound, cluster, at + 100 * cluster)]

    assert "node300" in named_among(rack_among_200() + two_jobs())
    assert "node300" not in named_among(rack_among_200() + two_jobs(T0 + 1200))
    assert named_among(two_jobs()) == set()


def test_an_outage_of_every_node_soon_after_a_racks_is_not_put_down_to_the_nodes():
    everywhere = [f"node{n}" for n in range(300, 330)]
    before = claims({}, everywhere * 30, cluster=2, at=T0 - 3000)
    outage = claims(dict.fromkeys(everywhere, 3), [], cluster=2, at=T0 + 900)
    assert len(named_among(before + rack_among_200() + outage)) == 12


@pytest.mark.parametrize("the_rack_ran_jobs_since", [False, True])
def test_one_failure_long_before_a_racks_outage_does_not_begin_it(the_rack_ran_jobs_since):
    [stray, *sound] = claims({"node101": 1}, [f"node{n}" for n in range(20)], 2, T0 - 1500)
    since = claims({}, ["node102", "node103"] * the_rack_ran_jobs_since, 3, T0 - 1000)
    assert len(named_among([stray, *sound, *since, *rack_among_200()])) == 12
    assert stray.blame.startswith("execute_host") != the_rack_ran_jobs_since


@pytest.mark.parametrize(
    ("jobs", "later", "ran_well_between", "the_holes"),
    [(3, 3000, False, True), (3, 3000, True, False), (6, 3000, True, True), (6, 5000, True, False)],
)
def test_a_cluster_that_only_met_a_black_hole_is_not_blamed_for_it(jobs, later, ran_well_between, the_holes):
    eaten = claims({"hole": jobs}, [], cluster=2, at=T0 + later)
    between = [Run("3.0", T0 + 2900, "succeeded", "bob", "hole", T0 + 2000, 900)] * ran_well_between
    assert named_among(claims({"hole": 40}, [f"ep{n}" for n in range(20)]) + between + eaten) == {"hole"}
    assert {run.blame == "execute_host:exit_127" for run in eaten} == {the_holes}


def test_a_short_streak_that_ended_in_a_good_run_long_before_does_not_begin_a_black_holes_outage():
    sound = [f"ep{n}" for n in range(20)]
    early = claims({"hole": 5}, sound, 2, T0 - 2600) + claims({}, ["hole"], 3, T0 - 2500)
    assert named_among(early + claims({"hole": 40}, sound)) == {"hole"}
    assert named_among_the_judged(early) == set()


def test_a_black_holes_odd_failures_of_other_kinds_are_not_its_fault():
    sound = [f"ep{n}" for n in range(20)]
    odd = [run for code in range(1, 7) for run in claims({"hole": 1}, sound, 1 + code, T0 + 30 * code)]
    for code, run in enumerate((each for each in odd if each.exit_code), 1):
        run.exit_code = code
    assert named_among(claims({"hole": 40}, sound) + odd) == {"hole"}
    assert named_among_the_judged(odd) == set()


def test_one_users_storm_and_anothers_stray_failure_are_no_outage():
    good = [Run(f"{n % 2}.{n}", T0, "succeeded", f"user{n % 2}", f"ep{n % 9}", T0 - 99) for n in range(40)]
    bad = [Run(f"0.{99 + n}", T0 + 600 + n, "failed", "user0", f"ep{n % 9}", T0 + 500, exit_code=3) for n in range(30)]
    bad.append(Run("1.99", T0 + 630, "failed", "user1", "ep1", T0 + 500, exit_code=3))
    attribution = Attribution(Config(), list)
    attribution.add([*good, *bad])
    attribution.judge(T0 + 700, force=True)
    assert not any(run.blame.startswith("shared") for run in bad)


@pytest.mark.parametrize("seed", SEEDS)
def test_two_flaky_clusters_that_start_together_are_no_outage(seed):
    pool = Pool(200, 1, seed).submit("alice", 150, 1800).submit("bob", 150, 1800)
    pool.play(lambda *_: pool.random.random() < 0.5 and exits(1, 5), until=6000)
    assert list(pool.sides()) == ["user"]


@pytest.mark.parametrize(("seconds", "named"), [(5, {"ep"}), (600, set())])
def test_long_runs_that_fail_do_not_complete_a_short_streak_of_quick_failures(seconds, named):
    runs = claims({"ep": 3}, [f"ep{n}" for n in range(20)])
    for cluster in (2, 3):
        runs += claims({}, [f"ep{n}" for n in range(20)], cluster)
        runs.append(Run(f"{cluster}.99", T0 + 20 + seconds, "failed", "bob", "ep", T0 + 20, seconds, exit_code=127))
    assert named_among(runs) == named
