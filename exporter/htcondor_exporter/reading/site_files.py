"""Finds the files that a site's faults name and that are not HTCondor's."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace

from htcondor_exporter.condor.lognames import SITE, split_rotation
from htcondor_exporter.reading.folder import Source


def added(sources: Sequence[Source], files: Sequence[str]) -> tuple[list[Source], list[str]]:
    """The sources with those files, and the files that should be there, each as its log is called.

    A file in a log folder is called by its name, and one elsewhere by its path. Among copied logs, a file of the
    right name stands in for the path.
    """
    folders = [source for source in sources if source.only is None]
    names, elsewhere, expected = set[str](), list[Source](), list[str]()
    for file in files:
        folder, name = os.path.split(file)
        inside = not folder or any(_has(source, folder, name) for source in sources if not source.kind)
        if inside or not any(source.this_host for source in folders):
            names.add(name)
            expected.append(name)
        else:
            elsewhere.append(Source(folder, kind=SITE, only=frozenset([name]), site_names=frozenset([name])))
            expected.append(file)
    given = [source if source.kind else replace(source, site_names=frozenset(names)) for source in sources]
    return [*given, *elsewhere], list(dict.fromkeys(expected)) if folders else []


def _has(source: Source, folder: str, name: str) -> bool:
    if source.only is None and os.path.realpath(source.folder) == os.path.realpath(folder):
        return True
    with contextlib.suppress(OSError):
        listed = () if source.followed else source.only or os.listdir(source.folder)
        return any(name in (each, split_rotation(each)[0]) for each in listed)
    return False
