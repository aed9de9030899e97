"""Every detector but that of bad runs, which are not all in the store. Their order does not matter."""

from collections.abc import Callable, Iterable

from htcondor_exporter.detectors import (
    claims,
    crashes,
    dags,
    errors,
    format1,
    jobs,
    master,
    outages,
    transfers,
    waiting,
)
from htcondor_exporter.detectors.situation import Situation
from htcondor_exporter.incidents.found import Found

DETECTORS: tuple[Callable[[Situation], Iterable[Found]], ...] = (
    master.deaths,
    master.unclean_starts,
    master.unfinished_reloads,
    crashes.crashes,
    crashes.start_failures,
    crashes.fatal_errors,
    crashes.dumps,
    crashes.starter_deaths,
    outages.silent_master,
    outages.frozen,
    outages.down,
    outages.stalled_negotiation,
    outages.stuck_slots,
    outages.disconnected,
    outages.grid_resources,
    errors.known_errors,
    errors.bad_settings,
    errors.unknown_errors,
    waiting.no_matchmaking,
    waiting.held_back,
    waiting.blocked_limits,
    waiting.never_matching,
    waiting.nothing_starts,
    claims.failing,
    dags.failures,
    dags.restarts,
    dags.stuck,
    transfers.failures,
    transfers.slow,
    transfers.stalled,
    jobs.repeated,
    format1.runs,
)
