"""Reads a folder with one YAML file for each fault."""

import re
from pathlib import Path

from msgspec import structs

from htcondor_exporter import yamlfile
from htcondor_exporter.errors import UsageError, reason
from htcondor_exporter.faults.fault import Fault

MAX_FILES = 500


def paths_in(folder: Path) -> list[Path]:
    """Hidden files, such as an editor's, and files of other types are passed over."""
    try:
        found = sorted(p for p in folder.iterdir() if p.suffix.lower() in (".yaml", ".yml") and p.name[0] not in ".#")
    except OSError as error:
        raise UsageError(f"cannot read the faults in {folder}: {reason(error)}") from None
    if len(found) > MAX_FILES:
        raise UsageError(f"{folder} has more than {MAX_FILES} YAML files; check the path")
    return found


def read(path: Path) -> Fault:
    if not re.fullmatch(r"[A-Za-z][\w-]{0,63}", path.stem, re.ASCII):
        raise UsageError(f"{path}: a file is named after its kind, in letters, digits and _, such as cvmfs_stale.yaml")
    fault = yamlfile.load(str(path), Fault)
    if fault.kind not in ("", path.stem):
        raise UsageError(f"{path}: kind {fault.kind!r} is not the file's name; remove the key")
    return structs.replace(fault, kind=path.stem)
