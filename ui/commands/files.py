"""Opening, saving and closing. What is open stays as it is until its successor has been read."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from archclust.analysis.work import Cache
from archclust.io.examples import open_example
from archclust.io.importing import read_sheets, sheet_from_text
from archclust.io.opening import is_project_file, new_project
from archclust.io.project_file import SUFFIX, open_project, save_project
from archclust.model.messages import ArchClustError

from ..dialogs.importing import import_sheets
from ..dialogs.messages import ask
from ..dialogs.paths import file_to_open, file_to_write
from ..dialogs.waiting import wait_for
from ..link import Link

if TYPE_CHECKING:
    from ..window import Window


def choose_and_open(window: "Window") -> None:
    open_path(window, file_to_open(window, window.preferences, "Open", projects=True))


def open_path(window: "Window", path: Path) -> None:
    if is_project_file(path):
        if window.link and window.link.controller.path == path.absolute():
            close(window)  # first, as saving would change the file
        project, cache = wait_for(window, "Opening", lambda _: open_project(path))
        close(window)
        window.show_project(project, cache).controller.mark_saved(project, path.absolute())
    else:
        imported, title = import_sheets(window, wait_for(window, "Reading", lambda _: read_sheets(path)), path.stem)
        close(window)
        window.show_project(new_project(imported, title), Cache())
    window.preferences.remember(path)


def open_clipboard(window: "Window") -> None:
    text = QApplication.clipboard().text()
    if not text.strip():
        raise ArchClustError("The clipboard holds no table. Copy the cells, with their headers, in the spreadsheet.")
    imported, title = import_sheets(
        window, [wait_for(window, "Reading", lambda _: sheet_from_text(text))], "Pasted table"
    )
    close(window)
    window.show_project(new_project(imported, title), Cache()).controller.mark_saved(None, None)


def show_example(window: "Window", name: str) -> None:
    project = wait_for(window, "Opening", lambda _: open_example(name))
    close(window)
    window.show_project(project, Cache())


def close(window: "Window") -> None:
    link = window.link
    if link and link.controller.is_modified:
        question = f"Save the changes to “{link.project.title}”?"
        if ask(window, question, "Save", "Don't save") == "Save":
            save(link)
    window.show_welcome()


def save(link: Link) -> None:
    path = link.controller.path
    if path and link.controller.changed_on_disk:
        question = f"{path.name} has been changed by someone else, or in another window, since you opened or saved it."
        path = (
            path if ask(link.window, question, "Save under another name…", "Overwrite it") == "Overwrite it" else None
        )
    save_to(link, path) if path else save_as(link)


def save_as(link: Link) -> None:
    stem = link.controller.path.stem if link.controller.path else link.project.title
    save_to(link, file_to_write(link.window, link.preferences, "Save the project", stem, {SUFFIX: "ArchClust project"}))


def save_to(link: Link, path: Path) -> None:
    project, cache = link.project, link.computing.cache
    wait_for(link.window, "Saving", lambda _: save_project(project, cache, path), cancellable=False)
    link.controller.mark_saved(project, path.absolute())
    link.preferences.remember(path)
    link.said.emit(f"Saved {path}")
