"""What a host does for its pool."""

from collections.abc import Iterator, Mapping

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SCHEDD, STARTD
from htcondor_exporter.trackers.daemons import DaemonsState

ACCESS_POINT, CENTRAL_MANAGER, EXECUTE_NODE = "access_point", "central_manager", "execute_node"
COLLECTOR = "collector"
# How far a live daemon's last line can be behind the host's newest. An idle startd writes little.
_QUIET_SECONDS = {SCHEDD: 3600, NEGOTIATOR: 3600, COLLECTOR: 3600, STARTD: 86400}
_TOUCH_SECONDS = 180


def daemons_here(
    state: DaemonsState, last_record: Mapping[str, int], touched: Mapping[str, float], now: float
) -> set[str]:
    """Those that the last master ran, up or not. Where its start is not in the log, also those whose logs are live."""
    names = {name for name, daemon in state.daemons.items() if not daemon.retired} - {MASTER}
    if state.saw_master_start:
        return names
    newest = min(now, max(last_record.values(), default=0))
    for name, quiet in _QUIET_SECONDS.items():
        if name in last_record and (
            newest - last_record[name] <= quiet or abs(now - touched.get(name, 0)) <= _TOUCH_SECONDS
        ):
            names.add(name)
    return names


def roles(daemons: set[str]) -> Iterator[str]:
    if SCHEDD in daemons:
        yield ACCESS_POINT
    # A CE, and many an access point, runs a collector of its own.
    if NEGOTIATOR in daemons or (COLLECTOR in daemons and not daemons & {SCHEDD, STARTD}):
        yield CENTRAL_MANAGER
    if STARTD in daemons:
        yield EXECUTE_NODE
