"""The main window: the welcome page or one open project, with the menus and the status bar."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QMainWindow

from archclust.analysis.pipeline import Cache
from archclust.model.project import Project

from .autosave import Autosave
from .commands import files
from .dialogs.manual import Manual
from .dialogs.messages import refusals_shown
from .menus import Menus
from .preferences import Preferences
from .presenter import ProjectPresenter
from .status import StatusBar
from .table.editor import Editor
from .theme import apply_theme, em, icon
from .welcome import Welcome
from .workspace import Workspace

PAGES_OF_TABS = {
    "Data": "preparing.md",
    "Stability": "stability.md",
    "Compare": "stability.md",
    "Clusters": "methods.md",
    "Elements": "provenance.md",
    "Membership": "provenance.md",
}


class Window(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.presenter: ProjectPresenter | None = None
        self.workspace: Workspace | None = None
        self.autosave: Autosave | None = None
        self.manual: Manual | None = None
        self._apply_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowIcon(icon("archclust"))
        self.setAcceptDrops(True)
        self.menus, self.status = Menus(self), StatusBar()
        self.setStatusBar(self.status)
        if not self.restoreGeometry(preferences.value("geometry", QByteArray())):  # type: ignore[arg-type]
            room = self.screen().availableSize()
            self.resize(min(em(122), room.width()), min(em(74), room.height() - em(3)))
        self.show_welcome()

    def run(self, command: Callable[..., object], *arguments: Any) -> None:
        with refusals_shown(self):
            command(self, *arguments)

    def finish_typing(self) -> None:
        """What has been typed into a cell or a number, but not entered, counts before any command."""
        field = self.focusWidget()
        if isinstance(field, QAbstractSpinBox):
            field.interpretText()
        for editor in self.findChildren(Editor):
            editor.typing.finish()

    def show_welcome(self) -> None:
        self._let_go()
        self.setCentralWidget(Welcome(self))
        self._update()

    def show_project(self, project: Project, cache: Cache) -> ProjectPresenter:
        self._let_go()
        presenter = self.presenter = ProjectPresenter(self, self.preferences, project, cache)
        self.workspace, self.autosave = Workspace(presenter), Autosave(presenter)
        self.setCentralWidget(self.workspace)
        self.workspace.tabs.setFocus()
        self.status.follow(presenter)
        presenter.changed.connect(self._update)
        presenter.selected.connect(self._update)
        self._update()
        return presenter

    def show_manual(self, page: str = "") -> None:
        self.manual = self.manual or Manual(self)
        here = PAGES_OF_TABS.get(self.workspace.tabs.title, "window.md") if self.workspace else "tutorial.md"
        self.manual.open_page(page or here)

    def set_theme(self, name: str) -> None:
        self.preferences.setValue("theme", name)
        self._apply_theme()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        self.run(files.close)
        event.setAccepted(not self.presenter)
        self.preferences.setValue("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, lambda: self.run(files.open_path, path))  # once the file manager has been let go

    def _apply_theme(self) -> None:
        apply_theme(str(self.preferences.value("theme", "system")))
        if self.presenter:
            self.presenter.changed.emit()

    def _let_go(self) -> None:
        if self.presenter and self.autosave:
            self.autosave.close()
            self.presenter.close()
        self.presenter = self.workspace = self.autosave = None
        self.status.follow(None)

    def _update(self) -> None:
        controller = self.presenter.controller if self.presenter else None
        name = controller and (controller.path.name if controller.path else controller.project.title)
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – ArchClust" if name else "ArchClust[*]")
        self.setWindowModified(bool(controller and controller.is_modified))
        self.menus.update()
