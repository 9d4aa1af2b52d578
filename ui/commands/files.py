"""Opening, saving and closing. What is open stays as it is until its successor has been read."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from archclust.analysis.pipeline import Cache
from archclust.io.examples import open_example
from archclust.io.importing import read_sheets, sheet_from_text
from archclust.io.opening import is_project_file, new_project
from archclust.io.project_file import SUFFIX, open_project, save_project
from archclust.model.messages import ArchClustError

from ..dialogs.importing import import_sheets
from ..dialogs.messages import ask
from ..dialogs.paths import file_to_open, file_to_write
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter

if TYPE_CHECKING:
    from ..window import Window


def choose_and_open(window: "Window") -> None:
    open_path(window, file_to_open(window, window.preferences, "Open", projects=True))


def open_path(window: "Window", path: Path) -> None:
    if is_project_file(path):
        if window.presenter and window.presenter.controller.path == path.absolute():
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
    presenter = window.presenter
    if presenter and presenter.controller.is_modified:
        question = f"Save the changes to “{presenter.project.title}”?"
        if ask(window, question, "Save", "Don't save") == "Save":
            save(presenter)
    window.show_welcome()


def save(presenter: ProjectPresenter) -> None:
    path = presenter.controller.path
    if path and presenter.controller.changed_on_disk:
        question = f"{path.name} has been changed by someone else, or in another window, since you opened or saved it."
        path = (
            path
            if ask(presenter.window, question, "Save under another name…", "Overwrite it") == "Overwrite it"
            else None
        )
    save_to(presenter, path) if path else save_as(presenter)


def save_as(presenter: ProjectPresenter) -> None:
    stem = presenter.controller.path.stem if presenter.controller.path else presenter.project.title
    save_to(
        presenter,
        file_to_write(presenter.window, presenter.preferences, "Save the project", stem, {SUFFIX: "ArchClust project"}),
    )


def save_to(presenter: ProjectPresenter, path: Path) -> None:
    project, cache = presenter.project, presenter.computing.cache
    wait_for(presenter.window, "Saving", lambda _: save_project(project, cache, path), cancellable=False)
    presenter.controller.mark_saved(project, path.absolute())
    presenter.preferences.remember(path)
    presenter.said.emit(f"Saved {path}")
