"""One tree of files as a deb and as an rpm, with the same scripts around it."""

import hashlib
import platform
import shutil
from pathlib import Path

from common import GLIBC_MINOR, HERE, NAME, PREFIX, ROOT, VERSION, put, run

_SUMMARY = "Prometheus exporter for HTCondor's logs"
_DESCRIPTION = "Reads HTCondor's logs and reports crashes, holds and lost work.\nIt carries its own Python."
_CONFIG = f"/etc/{NAME}/config.yml"
_DEBIAN_MACHINES = {"x86_64": "amd64", "aarch64": "arm64", "ppc64le": "ppc64el"}


def _script(name: str) -> str:
    """The body of a script. The units that a venv install may have copied to /etc are known by their checksums."""
    units = [*HERE.glob("units-*/*.service"), *ROOT.glob("deploy/systemd/*.service")]
    checksums = " ".join(sorted(hashlib.sha256(unit.read_bytes()).hexdigest() for unit in units))
    return (HERE / "scripts" / f"{name}.sh").read_text().replace("@CHECKSUMS@", checksums)


def deb(tree: Path, revision: str, output: Path, scratch: Path) -> Path:
    root, machine = scratch / "deb", _DEBIAN_MACHINES[platform.machine()]
    shutil.copytree(tree, root, symlinks=True)
    files = sorted(path for path in root.glob("usr/**/*") if path.is_file())
    control = {
        "Package": NAME,
        "Version": f"{VERSION}-{revision}",
        "Architecture": machine,
        "Maintainer": f"The {NAME} authors",
        "Installed-Size": sum(file.stat().st_size for file in files) // 1024,
        "Depends": f"libc6 (>= 2.{GLIBC_MINOR})",
        "Section": "net",
        "Priority": "optional",
        "Description": f"{_SUMMARY}\n{_DESCRIPTION}".replace("\n", "\n "),
    }
    put(root / "DEBIAN/control", "".join(f"{key}: {value}\n" for key, value in control.items()))
    put(root / "DEBIAN/conffiles", f"{_CONFIG}\n")
    sums = (f"{hashlib.md5(file.read_bytes()).hexdigest()}  {file.relative_to(root)}\n" for file in files)
    put(root / "DEBIAN/md5sums", "".join(sums))
    for name, when, script in (
        ("postinst", "configure", "installed"),
        ("prerm", "remove", "removing"),
        ("postrm", "remove", "removed"),
        ("postrm", "purge", "purged"),
    ):
        path = root / "DEBIAN" / name
        before = path.read_text() if path.exists() else "#!/bin/sh\nset -e\n"
        put(path, f'{before}if [ "$1" = {when} ]; then\n{_script(script)}fi\n', 0o755)
    (root / "DEBIAN").chmod(0o755)
    package = output / f"{NAME}_{VERSION}-{revision}_{machine}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", root, package)  # Older dpkg cannot read zstd.
    return package


def rpm(tree: Path, revision: str, output: Path, scratch: Path) -> Path:
    spec = f"""\
Name: {NAME}
Version: {VERSION}
Release: {revision}
Summary: {_SUMMARY}
License: MIT and others, listed in /usr/share/licenses/{NAME}/README
# The bundled libraries are private: they satisfy no other package, and need none.
AutoReqProv: no
Requires: libc.so.6(GLIBC_2.{GLIBC_MINOR})(64bit)

# The files are final, so rpm must not strip, compile or rewrite them.
%global __os_install_post %{{nil}}
%global debug_package %{{nil}}
%global _build_id_links none
%global _binary_payload w3.xzdio
%global _binary_filedigest_algorithm 8

%description
{_DESCRIPTION}

%install
cp -a '{tree}/.' %{{buildroot}}

%post
{_script("installed").replace("%", "%%")}
%preun
if [ "$1" = 0 ]; then
{_script("removing").replace("%", "%%")}fi

%postun
{_script("removed").replace("%", "%%")}
%files
%defattr(-,root,root,-)
%dir /etc/{NAME}
%config(noreplace) {_CONFIG}
/usr/bin/{NAME}
{PREFIX}
/usr/lib/systemd/system/*
/usr/share/{NAME}
/usr/share/bash-completion/completions/*
%doc /usr/share/man/man1/*
%doc /usr/share/doc/{NAME}
%license /usr/share/licenses/{NAME}
"""
    put(scratch / "package.spec", spec)
    run("rpmbuild", "-bb", "--quiet", "--define", f"_topdir {scratch / 'rpm'}", scratch / "package.spec")
    [package] = scratch.glob("rpm/RPMS/*/*.rpm")
    return Path(shutil.copy(package, output))
