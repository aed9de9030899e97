"""Asks the HTCondor on this host, through its own tools."""

import subprocess
from pathlib import Path

from htcondor_exporter.errors import Failure, reason

USUAL_LOG_DIRS = ("/var/log/condor", "/var/lib/condor/log", "/usr/local/condor/local/log", "C:/condor/log")


def ask(*command: str, timeout: float = 60) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} gave no answer in {timeout:.0f} s") from None
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {reason(error)}; is HTCondor's bin folder on PATH?") from None
    if done.returncode:
        raise Failure(f"{command[0]} failed: {' '.join(done.stderr.split())[:300] or done.returncode}")
    return done.stdout


def setting(name: str) -> str:
    """A configuration value, or "" if it is not set or HTCondor is not installed."""
    try:
        return ask("condor_config_val", name, timeout=10).strip()
    except Failure:
        return ""


def find_log_dir() -> str:
    found = setting("LOG") or next((folder for folder in USUAL_LOG_DIRS if Path(folder).is_dir()), "")
    if not found:
        raise Failure("no log folder found with condor_config_val or in the usual places; name it with --log-dir")
    return found
