"""The alert rules, runbooks and dashboards that ship inside the package."""

import re
from pathlib import Path

FOLDERS = ("alerts", "grafana")


def root() -> Path:
    """A wheel holds them under `bundled`. An editable install uses the checkout's."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def runbook(name: str) -> bytes | None:
    """One runbook, or with no name all of them."""
    folder = root() / "alerts" / "runbooks"
    if not name:
        return b"\n".join(file.read_bytes() for file in sorted(folder.glob("*.md")))
    file = folder / f"{name.removesuffix('.md')}.md"
    return file.read_bytes() if re.fullmatch(r"[A-Za-z]{1,80}(\.md)?", name) and file.is_file() else None
