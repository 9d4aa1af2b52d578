"""Asking which file to read or write. Each function raises Cancelled if the user chooses none."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from archclust.engine.progress import Cancelled
from archclust.io.opening import is_project_file
from archclust.io.project_file import SUFFIX

from ..preferences import Preferences
from .messages import ask

TABLES = "*.xlsx *.xlsm *.xlsb *.xls *.ods *.csv *.tsv *.txt"
FORBIDDEN_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')  # by Windows, which is the strictest
LONGEST_STEM = 80


def file_to_open(parent: QWidget, preferences: Preferences, title: str, projects: bool = False) -> Path:
    """Asks for a table, or with `projects` for a table or a project."""
    kinds = f"Tables and projects ({TABLES} *{SUFFIX})" if projects else f"Tables ({TABLES})"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(preferences.last_folder), f"{kinds};;All files (*)")
    path = _chosen(name)
    preferences.last_folder = path.parent
    return path


def files_to_open(parent: QWidget, preferences: Preferences, title: str) -> list[Path]:
    """Asks for one table or several."""
    kinds = f"Tables ({TABLES});;All files (*)"
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(preferences.last_folder), kinds)
    if not names:
        raise Cancelled
    preferences.last_folder = Path(names[0]).parent
    return [Path(name) for name in names]


def file_to_write(parent: QWidget, preferences: Preferences, title: str, stem: str, kinds: Mapping[str, str]) -> Path:
    """Asks where to write. `kinds` gives each suffix its title, and a name with none of them gets the chosen one."""
    suffix_of_filter = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    first_suffix = next(iter(kinds))
    proposed = preferences.last_folder / f"{file_stem(stem)}{first_suffix}"
    name, chosen_filter = QFileDialog.getSaveFileName(parent, title, str(proposed), ";;".join(suffix_of_filter))
    path = _chosen(name)
    preferences.last_folder = path.parent
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + suffix_of_filter.get(chosen_filter, first_suffix))
        if path.exists():  # the dialog asked only about the name as it was typed
            ask(parent, f"{path.name} already exists. Replace it?", "Replace")
    if _is_opened_table(path, preferences):
        ask(parent, f"{path.name} is a table of data that you opened. Really replace it with this export?", "Replace")
    return path


def folder_to_write(parent: QWidget, preferences: Preferences, title: str, stem: str) -> Path:
    """Asks for a place, and returns a folder inside it, so that none of the user's other files is replaced."""
    place = _chosen(QFileDialog.getExistingDirectory(parent, title, str(preferences.last_folder)))
    preferences.last_folder = place
    folder = place / file_stem(stem)
    if folder.exists():
        ask(parent, f"The folder “{folder.name}” already exists there. Replace the exported files in it?", "Replace")
    return folder


def file_stem(title: str) -> str:
    """Turns a title into a file's name that every system allows."""
    words = FORBIDDEN_IN_NAMES.sub(" ", title).split()
    stem = " ".join(words)[:LONGEST_STEM].strip(" .")
    return stem or "Untitled"


def _is_opened_table(path: Path, preferences: Preferences) -> bool:
    return not is_project_file(path) and path.exists() and path.absolute() in preferences.recent


def _chosen(name: str) -> Path:
    if not name:
        raise Cancelled
    return Path(name)
