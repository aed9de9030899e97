"""Fills in the settings that HTCondor's own configuration knows."""

import os
import re
from pathlib import Path

from msgspec import structs

from htcondor_exporter.condor import host
from htcondor_exporter.condor.lognames import FILE_NAMES, LOG_SETTINGS
from htcondor_exporter.errors import Failure
from htcondor_exporter.parsing.clock import expand_format
from htcondor_exporter.settings.config import Config, Discovered

_WAIT_SECONDS = 10
_OTHERS = ["SPOOL", "EVENT_LOG", "JOB_EPOCH_HISTORY", "DEBUG_TIME_FORMAT", "DAEMON_LIST", "LOG_TO_SYSLOG"]


def discover(given: Config, timeout: float = _WAIT_SECONDS) -> Discovered:
    """A folder that was named is only taken for this host's if HTCondor's LOG is the same."""
    found = Discovered(**structs.asdict(given), given=given).with_faults_of(given)
    try:
        folder = host.settings(["LOG"], timeout)["LOG"] if host.is_installed() else ""
        if folder and (not given.log_dir or os.path.realpath(folder) == os.path.realpath(given.log_dir)):
            found.log_dir = given.log_dir or folder
            _take(found, host.settings([*_OTHERS, *LOG_SETTINGS.values()], timeout))
    except Failure as failure:
        found.problem = str(failure)
    if not found.log_dir:
        found.log_dir = next(filter(os.path.isdir, host.USUAL_LOG_DIRS), "")
        found.epoch_history = given.epoch_history or next(filter(os.path.isfile, host.USUAL_EPOCH_HISTORIES), "")
    if not found.log_dir:
        tried = f"({found.problem})" if found.problem else "with condor_config_val"
        raise Failure(f"no log folder found {tried} or in the usual places; name it with --log-dir")
    return found


def _take(found: Discovered, values: dict[str, str]) -> None:
    paths = {name: value for name, value in values.items() if Path(value).is_absolute() and value != os.devnull}
    found.spool_dir = found.spool_dir or paths.get("SPOOL", "")
    found.event_log = found.event_log or paths.get("EVENT_LOG", "")
    found.epoch_history = found.epoch_history or paths.get("JOB_EPOCH_HISTORY", "")
    try:
        expand_format(values["DEBUG_TIME_FORMAT"])
        found.time_format = found.time_format or values["DEBUG_TIME_FORMAT"]
    except ValueError:
        pass  # None is set, or the lines will be reported as having no known header.
    found.daemons = [name for name in re.findall(r"\w+", values["DAEMON_LIST"].lower()) if name in LOG_SETTINGS]
    all_to_syslog = values["LOG_TO_SYSLOG"].lower() in ("true", "t", "1", "yes")
    for kind, setting in LOG_SETTINGS.items():
        if all_to_syslog or values[setting] in ("SYSLOG", "1>", "2>", "NUL", os.devnull):
            found.unwritten[kind] = "LOG_TO_SYSLOG" if all_to_syslog else setting
        elif setting in paths and os.path.realpath(paths[setting]) != os.path.realpath(
            Path(found.log_dir, FILE_NAMES[kind])
        ):
            found.moved[kind] = paths[setting]
