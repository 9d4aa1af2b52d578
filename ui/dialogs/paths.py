"""Asking which file to read or write."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from archclust.engine.progress import Cancelled

from ..preferences import Preferences
from .messages import ask

TABLES = "*.xlsx *.xlsm *.xlsb *.xls *.ods *.csv *.tsv *.txt"


def file_to_open(parent: QWidget, preferences: Preferences, title: str, projects: bool = False) -> Path:
    kinds = f"Tables and projects ({TABLES} *.archclust)" if projects else f"Tables ({TABLES})"
    return _chosen(
        preferences,
        QFileDialog.getOpenFileName(parent, title, str(preferences.last_folder), f"{kinds};;All files (*)")[0],
    )


def file_to_write(parent: QWidget, preferences: Preferences, title: str, stem: str, kinds: Mapping[str, str]) -> Path:
    """`kinds` has the title of each suffix. A name that ends in none of them gets that of the chosen kind."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    proposed = preferences.last_folder / f"{file_stem(stem)}{next(iter(kinds))}"
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(proposed), ";;".join(filters))
    path = _chosen(preferences, name)
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
        if path.exists():
            ask(parent, f"{path.name} already exists. Replace it?", "Replace")
    _spare_opened_table(parent, preferences, path)
    return path


def folder_to_write(parent: QWidget, preferences: Preferences, title: str, stem: str) -> Path:
    """A folder of its own inside the chosen one, so that none of the user's other files is replaced."""
    place = _chosen(preferences, QFileDialog.getExistingDirectory(parent, title, str(preferences.last_folder)))
    preferences.setValue("folder", str(place))
    folder = place / file_stem(stem)
    if folder.exists():
        ask(parent, f"The folder “{folder.name}” already exists there. Replace the exported files in it?", "Replace")
    return folder


def file_stem(title: str) -> str:
    return " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", title).split())[:80].strip(" .") or "Untitled"


def _spare_opened_table(parent: QWidget, preferences: Preferences, path: Path) -> None:
    if path.suffix.lower() != ".archclust" and path.exists() and path.absolute() in preferences.recent:
        ask(parent, f"{path.name} is a table of data that you opened. Really replace it with this export?", "Replace")


def _chosen(preferences: Preferences, name: str) -> Path:
    if not name:
        raise Cancelled
    preferences.setValue("folder", str(Path(name).parent))
    return Path(name)
