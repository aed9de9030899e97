"""Data flows one way, so no two of the source's folders import each other, directly or not."""

import graphlib
import re
from collections import defaultdict

from support import ROOT

SOURCE = ROOT / "exporter" / "htcondor_exporter"


def test_folders_import_each_other_in_no_cycle():
    imports = defaultdict(set)
    for file in SOURCE.rglob("*.py"):
        own = file.relative_to(SOURCE).parts[0].removesuffix(".py")
        imports[own] |= set(re.findall(r"from htcondor_exporter\.(\w+)", file.read_text())) - {own}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("parsing") < order.index("detectors") < order.index("engine") < order.index("web")
