"""Asks the HTCondor on this host, through its own tools."""

import shutil
import subprocess
import time
from collections.abc import Iterable

from htcondor_exporter.errors import Failure, reason

USUAL_LOG_DIRS = ("/var/log/condor", "/var/lib/condor/log", "/usr/local/condor/local/log", "C:/condor/log")
USUAL_EPOCH_HISTORIES = ("/var/lib/condor/spool/epoch_history", "/var/spool/condor/epoch_history")
CONFIG_TOOL = "condor_config_val"


def _start(*command: str) -> "subprocess.Popen[str]":
    try:
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {reason(error)}; is HTCondor's bin folder on PATH?") from None


def _answers(commands: Iterable[tuple[str, ...]], timeout: float) -> list[tuple[int, str, str]]:
    """The status, output and errors of each. They run side by side, since each may wait for the same slow DNS."""
    deadline, running, answers = time.monotonic() + timeout, [], []
    try:
        for command in commands:
            running.append((command[0], _start(*command)))
        for name, process in running:
            try:
                output, errors = process.communicate(timeout=max(0.1, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                raise Failure(f"{name} gave no answer in {timeout:.0f} s") from None
            answers.append((process.returncode, output, " ".join(errors.split())[:300]))
    finally:
        for _, process in running:
            with process:
                process.kill()
    return answers


def ask(*command: str, timeout: float = 60) -> str:
    [(status, output, errors)] = _answers([command], timeout)
    if status:
        raise Failure(f"{command[0]} failed: {errors or status}")
    return output


def is_installed() -> bool:
    return shutil.which(CONFIG_TOOL) is not None


def settings(names: list[str], timeout: float) -> dict[str, str]:
    """Configuration values, with "" for those that are not set."""
    values = {}
    for name, (status, output, errors) in zip(names, _answers([(CONFIG_TOOL, n) for n in names], timeout), strict=True):
        if status and (status != 1 or (errors and "Not defined" not in errors)):
            raise Failure(f"{CONFIG_TOOL} failed: {errors or status}")
        values[name] = "" if status else output.strip()
    return values
