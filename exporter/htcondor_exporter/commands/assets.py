"""`assets`: writes out the rules, runbooks and dashboards."""

import argparse
import re
from pathlib import Path

from htcondor_exporter.alerting import assets
from htcondor_exporter.errors import Failure, UsageError, reason


def run(args: argparse.Namespace) -> int:
    if args.runbook_url and not re.fullmatch(r"https?://[^\s\"'\\#]+", args.runbook_url):
        raise UsageError(f"--runbook-url {args.runbook_url!r} must be an http or https address")
    source, target = assets.root(), Path(args.directory)
    if target.resolve() == source:
        raise UsageError(f"{target} is where the assets come from; name another folder")
    files = [file for folder in assets.FOLDERS for file in sorted((source / folder).rglob("*")) if file.is_file()]
    try:
        for file in files:
            data = file.read_bytes()
            for default in (assets.RUNBOOK_URL, assets.DASHBOARD_RUNBOOK_URL) if args.runbook_url else ():
                data = data.replace(default.encode(), args.runbook_url.rstrip("/").encode() + b"/")
            _write(target / file.relative_to(source), data)
    except OSError as error:
        raise Failure(f"cannot write {error.filename}: {reason(error)}") from None
    print(f"Wrote {len(files)} files to {target / 'alerts'} and {target / 'grafana'}")
    return 0


def _write(path: Path, data: bytes) -> None:
    """An operator may have tuned the file that is there, so it is kept beside the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.read_bytes() != data:
        backups = (path.with_name(f"{path.name}.bak{number or ''}") for number in range(10_000))
        print(f"Kept the different {path} as {path.rename(next(b for b in backups if not b.exists())).name}")
    path.write_bytes(data)
