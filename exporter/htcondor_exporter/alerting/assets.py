"""The alert rules, runbooks and dashboards that ship inside the package."""

from pathlib import Path

FOLDERS = ("alerts", "grafana")


def root() -> Path:
    """A wheel holds them under `bundled`. An editable install uses the checkout's."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]
