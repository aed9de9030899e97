"""Tells which of the paths given to a command hold one host's logs, and what each host is called."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SCHEDD, STARTD, kind_by_name, split_rotation
from htcondor_exporter.patterns import lazy
from htcondor_exporter.reading import sampling

_OWN_NAME = lazy(
    r"DaemonCore: (?:\w+ )?command socket at <[^>\n]{0,1000}?[?&]alias=(?!localhost\b)([A-Za-z0-9_][\w.-]{0,252})[&>]"
)
_NAMING = (MASTER, SCHEDD, STARTD, NEGOTIATOR, "collector")  # Each gives its own address when it starts.
_SAMPLE_BYTES = 65536
_MAX_SAMPLED = 12
_HEAD = 512  # Characters with times and pids in them, which two hosts' MasterLogs do not share.
_GENERIC = ("log", "logs", "condor", "htcondor", "var", "lib", "local", "")


class Host(NamedTuple):
    name: str  # No other host of the same call has it.
    paths: tuple[str, ...]


@dataclass
class _Place:
    """A folder, with those of its files that were given."""

    folder: Path
    paths: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    name: str = ""
    heads: set[str] = field(default_factory=set)

    def of_kind(self, kind: str) -> list[str]:
        return sorted(name for name in self.files if kind_by_name(split_rotation(name)[0]) == kind)

    @property
    def has_master_log(self) -> bool:
        """A rotated one may have been moved here from another folder."""
        return any(split_rotation(name)[0] == name.removesuffix(".gz") for name in self.of_kind(MASTER))


def hosts_of(paths: Sequence[str]) -> list[Host]:
    """Folders that each have a MasterLog of their own are several hosts. Every other path joins the likeliest."""
    places = _places(paths)
    groups: list[list[_Place]] = []
    for place in sorted(places, key=lambda place: not place.has_master_log):
        group = next((group for group in groups if any(place.heads & other.heads for other in group)), None)
        if group is None and groups and not place.has_master_log:
            named = [group for group in groups if not place.name or group[0].name in ("", place.name)]
            # Logs that name another host are that host's, once it is plain that there are several.
            likely = named or (groups if len(groups) == 1 and not place.heads else [])
            group = max(likely, key=lambda group: _likeness(place, group[0]), default=None)
        if group is None:
            groups.append([place])
        else:
            group.append(place)
    names = [next((place.name for place in group if place.name), _folder_name(group[0].folder)) for group in groups]
    folders = [_folder_name(group[0].folder) for group in groups]
    hosts = []
    for name, folder, group in zip(names, folders, groups, strict=True):
        apart = folder if folders.count(folder) == 1 and folder not in names else str(group[0].folder)
        given = {path for place in group for path in place.paths}
        hosts.append(Host(name if names.count(name) == 1 else apart, tuple(p for p in paths if p in given)))
    return hosts


def originals(paths: Sequence[str]) -> dict[Path, Path]:
    """For each folder whose MasterLog is a copy of one in an earlier folder, that folder."""
    places, found = _places(paths), dict[Path, Path]()
    for index, place in enumerate(places):
        if first := next((other for other in places[:index] if other.heads & place.heads), None):
            found[place.folder] = found.get(first.folder, first.folder)
    return found


def _places(paths: Sequence[str]) -> list[_Place]:
    places: dict[Path, _Place] = {}
    for given in paths:
        is_folder = given != "-" and os.path.isdir(given)
        folder = Path(os.path.realpath(given if is_folder else Path(given).absolute().parent))
        place = places.setdefault(folder, _Place(folder))
        place.paths.append(given)
        with contextlib.suppress(OSError):  # Reading it reports the cause.
            place.files.update(os.listdir(folder) if is_folder else [os.path.basename(given)])
    for place in places.values():
        logs = [(kind, str(place.folder / name)) for kind in _NAMING for name in place.of_kind(kind)[:_MAX_SAMPLED]]
        for kind, path in logs:
            if not os.path.isfile(path) or (place.name and kind != MASTER):
                continue
            start = sampling.beginning(path, _SAMPLE_BYTES)
            if kind == MASTER and len(start) >= _HEAD:
                place.heads.add(start[:_HEAD])
            if found := None if place.name else _OWN_NAME.search(start + sampling.ending(path, _SAMPLE_BYTES)):
                place.name = found[1].lower()
        # Hosts that start in the same second from one image can write the same banner.
        place.heads = {f"{place.name} {head}" for head in place.heads}
    return list(places.values())


def _likeness(place: _Place, host: _Place) -> tuple[bool, int, bool]:
    """The same name, then the nearest folder. Jobs' own logs and DAGs belong with a schedd."""
    shared = len({place.folder, *place.folder.parents} & {host.folder, *host.folder.parents})
    return bool(place.name) and place.name == host.name, shared, bool(host.of_kind(SCHEDD))


def _folder_name(folder: Path) -> str:
    """Of ep3/var/log/condor, ep3."""
    return next((part for part in reversed(folder.parts[1:]) if part.lower() not in _GENERIC), str(folder))
