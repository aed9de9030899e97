"""Builds the deb and the rpm: one tree of files, with its own Python, in two archives."""

import argparse
import gzip
import shutil
import sys
import tempfile
from pathlib import Path

import archives
import licences
import runtime
from common import HERE, NAME, PREFIX, ROOT, BuildError, put, run

_PROGRAMS = {
    "micromamba": "conda-forge",
    "readelf": "binutils",
    "strip": "binutils",
    "dpkg-deb": "dpkg",
    "rpmbuild": "rpm, or rpm-build",
}


def stage(tree: Path, scratch: Path) -> None:
    """Lays out every file as it is installed."""
    prefix = tree / PREFIX.relative_to("/")
    conda_packages = runtime.assemble(prefix, scratch)
    python = [prefix / "bin/python3", "-I", "-B"]
    share = tree / "usr/share"

    put(tree / "usr/bin" / NAME, (HERE / "launcher").read_text(), 0o755)
    put(tree / "etc" / NAME / "config.yml", (HERE / "config.yml").read_text())
    for unit in (ROOT / "deploy/systemd").glob("*.service"):
        text = unit.read_text().replace(f"/opt/{NAME}/bin/", "/usr/bin/")
        text = text.replace("serve $ARGS", f"serve --config.file=/etc/{NAME}/config.yml $ARGS")
        put(tree / "usr/lib/systemd/system" / unit.name, text)

    run(*python, "-m", "htcondor_exporter", "assets", share / NAME)
    page = run(*python, HERE / "manual.py", "man")
    put(share / f"man/man1/{NAME}.1.gz", gzip.compress(page.encode(), mtime=0))
    put(share / "bash-completion/completions" / NAME, run(*python, HERE / "manual.py", "bash"))

    docs = share / "doc" / NAME
    shutil.copytree(ROOT / "docs", docs / "docs")
    shutil.copy(ROOT / "README.md", docs)
    put(docs / "examples/ce.yml", (ROOT / "deploy/systemd/ce.yml").read_text())
    # Not under doc/, which minimal systems leave out.
    put(docs / "copyright", licences.collect(share / "licenses" / NAME, prefix, conda_packages))

    for path in [tree, *tree.rglob("*")]:  # Whatever the builder's umask was.
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.stat().st_mode & 0o100 else 0o644)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for the packages")
    parser.add_argument("--revision", default="1", help="raise it to ship a rebuild of one version (default: 1)")
    parser.add_argument("--tree", type=Path, help="pack these files, such as an unpacked deb, and build nothing")
    args = parser.parse_args()
    for program, source in _PROGRAMS.items():
        if not shutil.which(program):
            raise BuildError(f"{program} is not on PATH; it comes with {source}")
    args.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{NAME}-build-") as folder:
        scratch = Path(folder)
        tree = (args.tree or scratch / "tree").resolve()
        if not args.tree:
            stage(tree, scratch)
        for pack in (archives.deb, archives.rpm):
            print(pack(tree, args.revision, args.output.resolve(), scratch))


if __name__ == "__main__":
    try:
        main()
    except BuildError as error:
        sys.exit(f"cannot build the packages: {error}")
