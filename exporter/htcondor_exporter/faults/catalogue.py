"""The product's own faults, by kind.

`make generate` gathers the files in `known/` into one JSON file, since reading them as YAML would double the time
that every command takes to start.
"""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from htcondor_exporter.faults.fault import Fault

Faults = Mapping[str, Fault]
_GATHERED = Path(__file__).with_name("known.json")
FAULTS: Faults = {fault.kind: fault for fault in msgspec.json.decode(_GATHERED.read_bytes(), type=list[Fault])}
