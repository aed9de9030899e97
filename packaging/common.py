"""What the steps of the build share."""

import runpy
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME = "htcondor-exporter"
VERSION: str = runpy.run_path(str(ROOT / "exporter/htcondor_exporter/__init__.py"))["__version__"]
PREFIX = Path("/usr/lib", NAME)
PYTHON = "3.13"
GLIBC_MINOR = 28  # EL8's is 2.28.


class BuildError(Exception):
    pass


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"{' '.join(map(str, command))} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def put(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)
