"""A private Python with the exporter in it, which needs only the C library.

It is an ordinary interpreter with whole packages, not a frozen program. So a lazy import or a template cannot be left
out, and HTCondor's tools, which the exporter starts, inherit no library path.
"""

import json
import platform
import re
import shutil
from pathlib import Path
from typing import Any

from common import GLIBC_MINOR, PREFIX, PYTHON, ROOT, BuildError, run

LIBRARY = Path(f"lib/python{PYTHON}")
_GLIBC = re.compile(r"(lib(c|m|dl|rt|util|pthread)|ld-linux[\w-]*)\.so\.\d+")
# For terminals, windows and developers. readline and _uuid, which Python can do without, would bring more GPL.
_UNUSED = (
    *("site-packages", "test", "idlelib", "ensurepip", "venv", "pydoc_data", "config-*", "__pycache__"),
    *("tkinter", "turtle*", "_tkinter.*", "curses", "_curses*", "readline.*", "_pyrepl", "_uuid.*"),
    *("_test*", "_ctypes_test.*", "xx*", "_xxtestfuzz.*"),
)


def assemble(prefix: Path, scratch: Path) -> list[dict[str, Any]]:
    """Fills the prefix, and gives conda's records of its packages."""
    conda = scratch / "conda"
    # Relocated, or OpenSSL would look for its configuration in the build's temporary folder, which anyone can make.
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(conda), "--relocate-prefix", str(PREFIX)]
    run(*create, "--override-channels", "--channel", "conda-forge", f"python={PYTHON}", "pip")
    shutil.copytree(conda / LIBRARY, prefix / LIBRARY, ignore=shutil.ignore_patterns(*_UNUSED))
    shutil.copytree(conda / "share/zoneinfo", prefix / "share/zoneinfo", ignore=shutil.ignore_patterns("build"))
    (prefix / "bin").mkdir()
    shutil.copy(conda / "bin/python3", prefix / "bin/python3")
    _install_exporter(conda / "bin/python3", prefix / LIBRARY / "site-packages", scratch)
    _add_libraries(conda, prefix)

    # The files are read-only where they run. Timestamps are no guide to staleness, since packing changes them.
    compile_all = [prefix / "bin/python3", "-I", "-B", "-m", "compileall", "-q", "-f", "-j0"]
    run(*compile_all, "--invalidation-mode=checked-hash", "-s", prefix, "-p", PREFIX, prefix / LIBRARY)
    return [json.loads(file.read_text()) for file in sorted(conda.glob("conda-meta/*.json"))]


def _install_exporter(python: Path, target: Path, scratch: Path) -> None:
    pip = [python, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", scratch / "wheel", ROOT)
    # Left to itself, pip takes the newest wheels that the builder's own C library can run.
    tags = [*(f"manylinux_2_{minor}" for minor in range(GLIBC_MINOR, 16, -1)), "manylinux2014"]
    options = [f"--platform={tag}_{platform.machine()}" for tag in tags]
    options += ["--only-binary=:all:", "--no-compile", f"--constraint={ROOT / 'constraints.txt'}"]
    run(*pip, "install", *options, "--target", target, *(scratch / "wheel").glob("*.whl"))
    shutil.rmtree(target / "bin")
    for record in target.glob("*.dist-info/direct_url.json"):  # It names the build's folder.
        record.unlink()


def _add_libraries(conda: Path, prefix: Path) -> None:
    """Copies what the binaries link to, and proves that nothing else is needed but an old enough C library."""
    waiting = [prefix / "bin/python3", *prefix.rglob("*.so")]
    while waiting:
        binary = waiting.pop()
        run("strip", "--strip-debug", binary)
        headers = run("readelf", "--dynamic", "--version-info", "--wide", binary)
        newest = max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", headers)), default=0)
        if newest > GLIBC_MINOR:
            raise BuildError(f"{binary.name} needs glibc 2.{newest}, and the packages promise 2.{GLIBC_MINOR}")
        for name in re.findall(r"\(NEEDED\).*\[(.+)\]", headers):
            if _GLIBC.fullmatch(name) or (prefix / "lib" / name).exists():
                continue
            if not (conda / "lib" / name).exists():
                raise BuildError(f"{binary.name} needs {name}, which conda-forge's Python does not bring")
            waiting.append(Path(shutil.copy(conda / "lib" / name, prefix / "lib" / name)))
