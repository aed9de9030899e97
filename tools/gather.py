"""Gathers the faults' files into the one that the product loads. Usage: python -m tools.gather."""

import json
from pathlib import Path

import msgspec

from htcondor_exporter import faults
from htcondor_exporter.faults import files

# Not imported from `faults.catalogue`, which loads the file that this one makes.
FOLDER = Path(faults.__file__).parent


def text():
    """One line for each fault, so that git can merge changes to different ones."""
    lines = (json.dumps(msgspec.to_builtins(files.read(path))) for path in files.paths_in(FOLDER / "known"))
    return "[\n" + "\n,\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    (FOLDER / "known.json").write_text(text())
