"""The licence of everything in the packages. The build fails for a part that has none."""

import re
import shutil
from importlib import metadata
from pathlib import Path
from typing import Any

from common import NAME, PREFIX, BuildError, put
from runtime import LIBRARY

_HEAD = f"""\
{NAME} is under the MIT licence. This package also holds the parts below.
Their licence texts are in /usr/share/licenses/{NAME}/.
"""
_PYGTAIL = f"""
pygtail is under the GNU General Public License, version 2, and the exporter imports it. Whoever passes this
package on must meet that licence. The source of both is in {PREFIX / LIBRARY}/site-packages/.
"""
_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)


def collect(folder: Path, prefix: Path, conda_packages: list[dict[str, Any]]) -> str:
    """Copies the texts into the folder, and gives their index."""
    shipped = [record for record in conda_packages if any((prefix / file).is_file() for file in record["files"])]
    parts = [_of_conda(record, folder) for record in shipped]
    if (folder / "libgcc").exists():  # It comes with the text of its exception only. readline has that of the GPL 3.
        [readline] = (record for record in conda_packages if record["name"] == "readline")
        shutil.copy(Path(readline["link"]["source"], "info/licenses/COPYING"), folder / "libgcc")
    site = str(prefix / LIBRARY / "site-packages")
    parts += [_of_wheel(distribution, folder) for distribution in metadata.distributions(path=[site])]
    for name, _, _ in parts:
        if not any(file.is_file() for file in (folder / name).rglob("*")):
            raise BuildError(f"found no licence text for {name}")
    rows = "".join(f"{name:20} {version:12} {licence}\n" for name, version, licence in sorted(parts))
    index = f"{_HEAD}\n{rows}{_PYGTAIL if (folder / 'pygtail').exists() else ''}"
    put(folder / "README", index)
    return index


def _of_conda(record: dict[str, Any], folder: Path) -> tuple[str, str, str]:
    name, unpacked = record["name"], Path(record["link"]["source"])
    for texts in (unpacked / "info/licenses", unpacked / "share/licenses"):
        if texts.is_dir():
            shutil.copytree(texts, folder / name, dirs_exist_ok=True)
    if name == "libsqlite":  # In the public domain: the dedication is the comment that its header opens with.
        put(folder / name / "LICENSE", (unpacked / "include/sqlite3.h").read_text().partition("*" * 20)[0])
    return name, record["version"], record["license"]


def _of_wheel(distribution: metadata.Distribution, folder: Path) -> tuple[str, str, str]:
    name, fields = distribution.name.lower().replace("_", "-"), distribution.metadata
    for file in distribution.files or ():
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file)):
            put(folder.joinpath(name, *(part for part in file.parts[1:] if part != "licenses")), file.read_binary())
    classified = [text.rpartition(" :: ")[2] for text in fields.get_all("Classifier", []) if text.startswith("License")]
    licence = fields.get("License-Expression") or fields.get("License", "").partition("\n")[0] or ", ".join(classified)
    return name, distribution.version, licence
