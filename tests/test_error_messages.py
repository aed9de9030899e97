"""Messages that look alike and mean different things. Each rule's own sample is run by test_parsing."""

import pytest

from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.health_events import NegotiatedLocally
from htcondor_exporter.settings.config import Config
from support import T0, line

GLIDEIN = "startd slot1@g1 <10.0.0.2:9618?CCBID=192.0.2.2:9618#40&alias=g1.example.org> for alice"
BROKER_SAYS = (
    "CCBClient: received failure message from CCB server 192.0.2.2:9618 in response to (non-blocking) request for "
    f"reversed connection to {GLIDEIN}: "
)
OLD_ROUTES = "JOB_ROUTER_ENTRIES, JOB_ROUTER_ENTRIES_FILE or JOB_ROUTER_ENTRIES_CMD"
DOCKER = "Error running docker job: runc create failed: unable to start container process: "


def parse(log, *messages):
    return Config().parser(T0).parse(Excerpt("".join(line(0, message) for message in messages), log))


@pytest.mark.parametrize(
    ("log", "message", "kind", "about"),
    [
        ("schedd", f"{BROKER_SAYS}CCB server rejecting request for ccbid 40", "ccb_peer_gone", "g1.example.org"),
        ("schedd", f"{BROKER_SAYS}failed to forward request to target", "ccb_peer_gone", "g1.example.org"),
        ("schedd", f"{BROKER_SAYS}failed to connect", "ccb", "g1.example.org"),
        ("schedd", "condor_gridmanager (PID 9, owner alice) exited with return code 4.", "gridmanager", "alice"),
        (
            "schedd",
            f"Aborting registration of socket {GLIDEIN} REQUEST_CLAIM: file descriptor safety level exceeded:  limit 80",
            "out_of_resources",
            "",
        ),
        (
            "schedd",
            "(pid:5) (7.0) job_transforms: ERROR applying transform Site (err=-3,rval=-1,msg=bad)",
            "job_transform",
            "Site",
        ),
        (
            "schedd",
            "Error: Unable to chown /spool/7/0 to from 104 50.50; we're not root.",
            "spool_ownership",
            "/spool/7/0",
        ),
        ("other", "Error: Unable to chown '/spool/7/0/in' from 104 to 50.50", "spool_ownership", "/spool/7/0/in"),
        ("schedd", "ERROR saving to history file (/spool/history): No space left on device", "disk_full", ""),
        ("starter", "(pid:5)     Cgroup memory/htcondor is not writeable, cannot use cgroups", "cgroup", ""),
        ("starter", "Error setting cgroup memory limit of 1024 in cgroup /a: Permission denied", "cgroup", ""),
        ("starter", "Error setting cgroup memory low limit of 1024 in cgroup /a: Invalid argument", "cgroup_limit", ""),
        ("starter", "Error setting cgroup swap limit of 0 in cgroup /a: Permission denied", "cgroup_limit", ""),
        ("starter", f'{DOCKER}exec: "./run": permission denied: unknown, going on hold', "job_exec", "./run"),
        ("starter", f"{DOCKER}error mounting /data to rootfs, going on hold", "docker", ""),
        ("startd", "CronJob: 'gpus' (pid 9) exit_signal=9", "hook", "gpus"),
        (
            "job_router",
            f"JobRouter WARNING: one or more of {OLD_ROUTES} are defined but will be ignored because",
            "bad_config",
            "JOB_ROUTER_ROUTE_NAMES",
        ),
        (
            "job_router",
            f"JobRouter WARNING: none of JOB_ROUTER_ROUTE_NAMES, {OLD_ROUTES} are defined, so job routing will not "
            "take place.",
            "bad_config",
            "JOB_ROUTER_ROUTE_NAMES",
        ),
        ("job_router", "JOB_ROUTER_TRANSFORM_Site load error: bad", "bad_config", "JOB_ROUTER_TRANSFORM_Site"),
    ],
)
def test_a_message_is_of_the_right_kind(log, message, kind, about):
    assert [(type(each), each.kind, each.about) for each in parse(log, message)] == [(ev.KnownError, kind, about)]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("schedd", "Can't find address for negotiator "),
        ("schedd", "condor_gridmanager (PID 9, owner bob) exited with return code 0."),
        (
            "schedd",
            f"CCBClient: no more CCB servers to try for requesting reversed connection to {GLIDEIN}; giving up.",
        ),
        ("schedd", f"Failed to send RELEASE_CLAIM to {GLIDEIN}: SECMAN:2003:TCP connection failed."),
        ("startd", "CronJob: 'health' (pid 9) exit_signal=15"),
        ("startd", "CronJob: 'health' (pid 9) exit_signal=1"),
        ("startd", "CronJob: 'kflops' (pid 9) exit_signal=9"),
        ("startd", "Warning, hook /etc/fetch (pid 9) printed to stderr: no work"),
        ("starter", "    Cgroup /htcondor is usable"),
        ("starter", "error getting family usage for pid 9 in VanillaProc::JobReaper()"),
        ("master", "ERROR: Cannot send email to the admin"),
        ("collector", "WARNING: expired 3 private ads for 4 ads"),
        ("collector", "Failed to receive query on TCP: aborting"),
        ("negotiator", "Could not lookup remote user --- assuming not claimed"),
        ("job_router", "JobRouter WARNING: JOB_ROUTER_DEFAULTS is defined, but will be ignored because"),
        ("job_router", "JobRouter WARNING: JOB_ROUTER_DEFAULTS, JOB_ROUTER_ENTRIES are deprecated and will be removed"),
    ],
)
def test_a_harmless_message_is_no_error(log, message):
    assert parse(log, message) == []


def test_only_the_pools_own_negotiator_shows_that_its_collector_works():
    finished = "Finished negotiating for {} in {}: 1 matched, 0 rejected"
    assert parse("schedd", finished.format("alice", "pool cm.elsewhere.org")) == []
    found = parse("schedd", finished.format("alice", "local pool"), finished.format("bob", "local pool"))
    assert [type(each) for each in found] == [NegotiatedLocally]
