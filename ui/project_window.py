"""The part of the main window that commands work on: which project is open, the manual and the theme.

It knows nothing of the menus or the welcome page, which call those commands. `Window` adds them.
"""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QMainWindow

from archclust.analysis.pipeline import Cache
from archclust.model.project import Project

from .autosave import Autosave
from .dialogs.manual import TUTORIAL, Manual
from .dialogs.messages import refusals_shown
from .preferences import Preferences
from .presenter import ProjectPresenter
from .table.editor import Editor
from .theme import apply_theme
from .workspace import Workspace


class ProjectWindow(QMainWindow):
    """A window that holds one open project, or none."""

    project_replaced = Signal()  # by another, or by none

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.presenter: ProjectPresenter | None = None
        self.workspace: Workspace | None = None
        self.autosave: Autosave | None = None
        self.manual: Manual | None = None
        self._apply_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def run(self, command: Callable[..., object], *arguments: Any) -> None:
        """Calls a command with this window, and shows any refusal."""
        with refusals_shown(self):
            command(self, *arguments)

    def finish_typing(self) -> None:
        """Enters what is being typed into a cell or a number, so that it counts before any command."""
        field = self.focusWidget()
        if isinstance(field, QAbstractSpinBox):
            field.interpretText()
        for editor in self.findChildren(Editor):
            editor.typing.finish()

    def show_welcome(self) -> None:
        """Closes any open project, with no question."""
        self._close_project()
        self.project_replaced.emit()

    def show_project(self, project: Project, cache: Cache) -> ProjectPresenter:
        """Puts the project in place of any open one, with no question."""
        self._close_project()
        self.presenter = ProjectPresenter(self, self.preferences, project, cache)
        self.workspace = Workspace(self.presenter)
        self.autosave = Autosave(self.presenter)
        self.project_replaced.emit()
        return self.presenter

    def show_manual(self, page: str = "") -> None:
        """Opens the manual at the given page, or else at the one about what is in sight."""
        if self.manual is None:
            self.manual = Manual(self)
        if page:
            self.manual.open_page(page)
        elif self.workspace:
            self.manual.open_page(self.workspace.tabs.current.manual_page)
        else:
            self.manual.open_page(TUTORIAL)

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.theme)
        if self.presenter:
            self.presenter.changed.emit()

    def _close_project(self) -> None:
        if self.autosave:
            self.autosave.close()
        if self.presenter:
            self.presenter.close()
        self.presenter = None
        self.workspace = None
        self.autosave = None
