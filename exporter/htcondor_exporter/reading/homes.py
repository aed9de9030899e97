"""Finds the log that a file was copied from, when neither its name nor its kind of content tells."""

from collections.abc import Iterable

from htcondor_exporter.condor.lognames import CORE, EPOCHS, EVENTS, OTHER, SITE, STARTER
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import repeats, sampling
from htcondor_exporter.reading.cursor import Head
from htcondor_exporter.reading.family import ROTATION_MARK, Family
from htcondor_exporter.reading.member import Rank

_SAMPLE_BYTES = 8192
_SAMPLE_RECORDS = 20
MAX_SEARCHED = 300


def find(path: str, kind: str, families: Iterable[Family], parser: Parser) -> Family | None:
    possible = [f for f in families if f.kind == kind or (kind == OTHER and f.kind not in (EVENTS, EPOCHS, CORE, SITE))]
    with sampling.opened(path) as tail:
        head = Head(tail, kind)
        for family in possible:
            if any(cursor.marks == head.marks(cursor.head_length) for cursor in family.state.cursors):
                return family  # Even if the file that was read is gone, as after a rename.
    text = parser.usual(kind, sampling.beginning(path, _SAMPLE_BYTES).rpartition("\n")[0])
    if kind == OTHER and ") STARTING UP" in text:
        return None  # A daemon that we have no name for.
    # Daemons that start in the same second share their rows of stars.
    sample = [r for r in repeats.records(parser, kind, text) if "**" not in r.key and ROTATION_MARK not in r.key]
    keys = {record.key for record in sample[:_SAMPLE_RECORDS]}
    of_starters = set[str]()
    for family in sorted(possible, key=lambda f: "/" in f.key)[: MAX_SEARCHED if keys else 0]:
        own = [file for file, rank in family.paths.items() if rank is not Rank.OTHER]
        found = set[str]().union(*(repeats.also_in(file, 0, kind, parser, sample[:_SAMPLE_RECORDS]) for file in own))
        if family.kind == STARTER:  # One per-level log has the lines of every slot.
            found = of_starters = of_starters | found
        if len(found) >= 0.9 * len(keys):
            return family
    return None
