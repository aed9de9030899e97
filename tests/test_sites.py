"""A quick part of `make bench-accuracy`, and what only a large simulated site shows."""

import re

import pytest

from bench import accuracy
from bench.common import simulated
from support import T0, incidents_in


@pytest.mark.parametrize(("seed", "flags"), [(1, ()), (2, ("--glideins",))])
def test_a_healthy_day_raises_nothing_but_users_own_mistakes(seed, flags):
    assert accuracy.false_alarms(seed, "small", *flags) == []


@pytest.mark.slow
@pytest.mark.parametrize("day", [(2, "medium", "--glideins"), (4, "large")])
def test_a_long_streak_from_a_cluster_that_fails_half_the_time_blames_no_node(day):
    assert accuracy.false_alarms(*day) == []


@pytest.mark.slow
def test_a_cluster_that_fails_nine_times_in_ten_blames_none_of_the_nodes_that_were_unlucky():
    assert accuracy.false_alarms(510, "small", *accuracy.shape_of(510)) == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", accuracy.PLANTS)
def test_a_planted_fault_comes_first_with_its_names_and_its_start(kind):
    assert accuracy.miss(1, "large" if kind in ("rack", "endpoint") else "medium", kind) == ""


def test_glideins_that_fail_jobs_are_named_by_their_site_on_request(tmp_path):
    shape = "--runs", 1500, "--hours", 3, "--nodes", 100, "--users", 10, "--end", T0
    history = simulated(tmp_path, *shape, "--plant", "rack:2") / "epoch_history"

    def with_site(host):
        number = int(host[1])
        return f'{host[0]}MachineAttrGLIDEIN_Site0 = "{"Bad_1" if 50 <= number < 70 else f"Good_{number % 4}"}"\n'

    history.write_text(re.sub(r'RemoteHost = ".*@node(\d+).*\n', with_site, history.read_text()))
    by_node, by_site = (incidents_in(history.parent, by_site=each)[0] for each in (False, True))
    assert len(by_node.culprits) > 10
    assert (by_site.kind, by_site.execute_host) == ("bad_node", "site:Bad_1")
    assert "condor_off" not in by_site.advice
