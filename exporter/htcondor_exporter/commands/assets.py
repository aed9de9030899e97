"""`assets`: writes out the rules, runbooks and dashboards."""

import argparse
from pathlib import Path

from htcondor_exporter.alerting import assets, dashboards, files
from htcondor_exporter.errors import Failure, UsageError, reason
from htcondor_exporter.settings.site import is_url, load


def run(args: argparse.Namespace) -> int:
    if args.runbook_url and not is_url(args.runbook_url):
        raise UsageError(f"--runbook-url {args.runbook_url!r} must be an http or https address")
    site, faults = load(args.site_file or "", args.faults_dir or "")
    site.runbook_url = args.runbook_url or site.runbook_url
    source, target = assets.root(), Path(args.directory)
    if target.resolve() == source:
        raise UsageError(f"{target} is where the assets come from; name another folder")
    texts = files.made(site, faults)
    try:
        for file in (file for folder in assets.FOLDERS for file in sorted((source / folder).rglob("*"))):
            if file.is_file() and file.parent.name != "runbooks":
                text = file.read_text(encoding="utf-8")
                name = file.relative_to(source).as_posix()
                texts.setdefault(name, dashboards.fitted(text, site) if file.suffix == ".json" else text)
        for name, text in texts.items():
            _write(target / name, text.encode())
    except OSError as error:
        raise Failure(f"cannot write {error.filename}: {reason(error)}") from None
    print(f"Wrote {len(texts)} files to {target / 'alerts'} and {target / 'grafana'}")
    return 0


def _write(path: Path, data: bytes) -> None:
    """An operator may have tuned the file that is there, so it is kept beside the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.read_bytes() != data:
        backups = (path.with_name(f"{path.name}.bak{number or ''}") for number in range(10_000))
        print(f"Kept the different {path} as {path.rename(next(b for b in backups if not b.exists())).name}")
    path.write_bytes(data)
