"""Opening, saving and closing. What is open stays as it is until its successor has been read."""

from enum import Enum, auto
from pathlib import Path

from PySide6.QtWidgets import QApplication

from archclust.analysis.pipeline import Cache
from archclust.controller.disk_file import DiskFile
from archclust.io.accepted_values import with_kept_values
from archclust.io.examples import open_example
from archclust.io.importing import read_sheets, sheet_from_text
from archclust.io.opening import is_project_file
from archclust.io.project_file import SUFFIX, open_project, save_project
from archclust.model.messages import ArchClustError
from archclust.model.project import Project

from ..dialogs.importing import import_sheets
from ..dialogs.messages import ask_which, refusals_shown
from ..dialogs.paths import file_to_open, file_to_write
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..project_window import ProjectWindow
from .other_files import project_with_sheets, started_project


class _Answer(Enum):
    SAVE = auto()
    DISCARD = auto()
    SAVE_ELSEWHERE = auto()
    OVERWRITE = auto()


def choose_and_open(window: ProjectWindow) -> None:
    open_path(window, file_to_open(window, window.preferences, "Open", projects=True))


def open_path(window: ProjectWindow, path: Path) -> None:
    """Opens a project, or imports a table as a new one."""
    if is_project_file(path):
        _open_project_file(window, path)
    else:
        _import_table(window, path)
    window.preferences.remember(path)


def _open_project_file(window: ProjectWindow, path: Path) -> None:
    if window.presenter and window.presenter.controller.path == path.absolute():
        close(window)  # first, as saving would change the file
    file = DiskFile.as_it_is(path)  # before reading, so that a save made meanwhile counts as a change
    project, cache = wait_for(window, "Opening", lambda _: open_project(path))
    close(window)
    presenter = window.show_project(project, cache)
    presenter.controller.mark_saved(project, file)


def _import_table(window: ProjectWindow, path: Path) -> None:
    sheets = wait_for(window, "Reading", lambda _: read_sheets(path))
    imported, title = import_sheets(window, window.preferences, sheets, path.stem)
    project = project_with_sheets(window, imported, title, sheets)
    close(window)
    _show_new(window, project)


def _show_new(window: ProjectWindow, project: Project) -> ProjectPresenter:
    """Its standards get any accepted values that the lab has given before. It opens even if those are damaged."""
    with refusals_shown(window):
        project = with_kept_values(project, window.preferences.folder)
    return window.show_project(project, Cache())


def open_clipboard(window: ProjectWindow) -> None:
    text = QApplication.clipboard().text()
    if not text.strip():
        raise ArchClustError("The clipboard holds no table. Copy the cells, with their headers, in the spreadsheet.")
    sheet = wait_for(window, "Reading", lambda _: sheet_from_text(text))
    imported, title = import_sheets(window, window.preferences, [sheet], "Pasted table")
    project = started_project(window, imported, title)
    close(window)
    presenter = _show_new(window, project)
    presenter.controller.mark_unsaved()


def show_example(window: ProjectWindow, name: str) -> None:
    project = wait_for(window, "Opening", lambda _: open_example(name))
    close(window)
    window.show_project(project, Cache())


def close(window: ProjectWindow) -> None:
    """Closes the open project, after asking whether to save any changes."""
    presenter = window.presenter
    if presenter and presenter.controller.is_modified:
        question = f"Save the changes to “{presenter.project.title}”?"
        if ask_which(window, question, {_Answer.SAVE: "Save", _Answer.DISCARD: "Don't save"}) is _Answer.SAVE:
            save(presenter)
    window.show_welcome()


def save(presenter: ProjectPresenter) -> None:
    """Saves the project to its own file, or asks for a name if it has none or may not overwrite it."""
    file = presenter.controller.file
    if file and _may_overwrite(presenter, file):
        save_to(presenter, file.path)
    else:
        save_as(presenter)


def _may_overwrite(presenter: ProjectPresenter, file: DiskFile) -> bool:
    if not file.has_changed:
        return True
    question = f"{file.path.name} has been changed by someone else, or in another window, since you opened or saved it."
    answers = {_Answer.SAVE_ELSEWHERE: "Save under another name…", _Answer.OVERWRITE: "Overwrite it"}
    return ask_which(presenter.window, question, answers) is _Answer.OVERWRITE


def save_as(presenter: ProjectPresenter) -> None:
    own_path = presenter.controller.path
    stem = own_path.stem if own_path else presenter.project.title
    kinds = {SUFFIX: "ArchClust project"}
    save_to(presenter, file_to_write(presenter.window, presenter.preferences, "Save the project", stem, kinds))


def save_to(presenter: ProjectPresenter, path: Path) -> None:
    project = presenter.project
    cache = presenter.computing.cache
    wait_for(presenter.window, "Saving", lambda _: save_project(project, cache, path), cancellable=False)
    presenter.controller.mark_saved(project, DiskFile.as_it_is(path))
    presenter.preferences.remember(path)
    presenter.said.emit(f"Saved {path}")
