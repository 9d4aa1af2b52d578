"""The folder of licences that every bundle carries: one subfolder a component, and an index."""

import re
import shutil
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from .conda import Package
from .launch import SetUpError
from .targets import FILES

LICENCE_NAME = re.compile("licen[cs]e|copying|notice|copyright", re.IGNORECASE)
QT_WHEELS = ("pyside6", "shiboken6")  # offered under the LGPL, whose text they lack
QT_TEXTS = [FILES / "LGPL-3.0.txt", FILES / "GPL-3.0.txt"]
ICONV_TEXT = FILES / "LGPL-2.1.txt"  # which lxml names, but lacks
QT_NOTICES = FILES / "Qt-third-party.txt"
PREFACE = """\
ArchClust is made of the components below. Each has a folder here with its licence.

Qt, PySide6 and Shiboken are used, unmodified, under the GNU LGPL version 3. They are separate
libraries in site-packages, which you may replace with other builds. The Qt Company publishes
their source code at these addresses:

    https://download.qt.io/archive/qt/{series}/{version}/single/
    https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{version}-src/

Qt contains code by others, whose notices are in {notices}.

lxml contains GNU libiconv, under the GNU LGPL version 2.1. You may replace lxml in site-packages
with a build of your own. The sources are at https://lxml.de/ and https://www.gnu.org/software/libiconv/.

"""


def write_licences(folder: Path, packages: list[Package], site_packages: Path) -> None:
    """Copy the licences of the conda packages and of the wheels in `site_packages` to `folder`, and index them."""
    index = []
    for package in packages:
        texts = [path for path in package.licence_folder.rglob("*") if path.is_file()]
        _copy(texts, package.licence_folder, folder / package.name)
        index.append(f"{package.name} {package.version}: {package.licence}")
    for wheel in distributions(path=[str(site_packages)]):
        if wheel.name.lower().startswith(QT_WHEELS):
            _copy(QT_TEXTS, FILES, folder / wheel.name)
        else:
            _copy(list(_licence_files(wheel)), site_packages, folder / wheel.name)
        index.append(f"{wheel.name} {wheel.version}: {_licence_name(wheel)}")
    index.sort(key=str.lower)
    for text in (QT_NOTICES, ICONV_TEXT):
        shutil.copy(text, folder)
    (folder / "README.txt").write_text(_preface(site_packages) + "\n".join(index) + "\n", encoding="utf-8")


def _preface(site_packages: Path) -> str:
    (shiboken,) = distributions(name="shiboken6", path=[str(site_packages)])
    major, minor, patch, *_ = shiboken.version.split(".")  # a fourth number marks a new build for the same Qt
    return PREFACE.format(series=f"{major}.{minor}", version=f"{major}.{minor}.{patch}", notices=QT_NOTICES.name)


def _licence_files(wheel: Distribution) -> Iterator[Path]:
    for file in wheel.files or ():
        path = Path(str(file.locate()))
        if LICENCE_NAME.search(str(file)) and path.suffix != ".py" and path.is_file():
            yield path


def _licence_name(wheel: Distribution) -> str:
    """Give the most exact of the three statements that a wheel may make. The last may be a whole licence text."""
    fields = wheel.metadata
    classified = [each.split(" :: ")[-1] for each in fields.get_all("Classifier", []) if each.startswith("License")]
    statements = [*fields.get_all("License-Expression", []), *classified, *fields.get_all("License", [])]
    if not statements:
        return "see its folder"
    first_line, _, _ = statements[0].strip().partition("\n")
    return first_line


def _copy(texts: list[Path], root: Path, folder: Path) -> None:
    if not texts:
        raise SetUpError(f"{folder.name} comes with no licence text, so it cannot be shipped.")
    folder.mkdir(parents=True, exist_ok=True)
    for text in texts:
        parts = [part for part in text.relative_to(root).parts if not part.endswith((".dist-info", "licenses"))]
        shutil.copyfile(text, folder / "-".join(parts[-3:]))  # flat and short, as Windows limits a path's length
