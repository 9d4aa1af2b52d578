"""The main window: the welcome page or one open project, with the menus and the status bar."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from .arrivals import Arrivals
from .commands import files
from .menus import Menus
from .preferences import Preferences
from .project_window import ProjectWindow
from .status import StatusBar
from .theme import em, icon
from .welcome import Welcome

MODIFIED_MARK = "[*]"  # where Qt shows that a window has unsaved changes; doubled, it stands for itself


class Window(ProjectWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.setWindowIcon(icon("archclust"))
        self.setAcceptDrops(True)
        self.arrivals = Arrivals(self)
        self.menus = Menus(self)
        self.status = StatusBar()
        self.setStatusBar(self.status)
        self._restore_size()
        self.project_replaced.connect(self._follow_project)
        self.show_welcome()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        self.run(files.close)
        event.setAccepted(self.presenter is None)
        self.preferences.setValue("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.arrivals.add(_local_files(event.mimeData())[0])

    def _restore_size(self) -> None:
        if not self.restoreGeometry(self.preferences.value("geometry", QByteArray())):  # type: ignore[arg-type]
            room = self.screen().availableSize()
            self.resize(min(em(122), room.width()), min(em(74), room.height() - em(3)))

    def _follow_project(self) -> None:
        if self.presenter and self.workspace:
            self.setCentralWidget(self.workspace)
            self.workspace.tabs.setFocus()
            self.presenter.changed.connect(self._update)
            self.presenter.selected.connect(self._update)
        else:
            self.setCentralWidget(Welcome(self))
        self.status.follow(self.presenter)
        self._update()

    def _update(self) -> None:
        self.setWindowTitle(self._title())
        self.setWindowModified(self.presenter is not None and self.presenter.controller.is_modified)
        self.menus.update()

    def _title(self) -> str:
        if self.presenter is None:
            return f"ArchClust{MODIFIED_MARK}"
        path = self.presenter.controller.path
        name = path.name if path else self.presenter.project.title
        return f"{name.replace(MODIFIED_MARK, 2 * MODIFIED_MARK)}{MODIFIED_MARK} – ArchClust"


def _local_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
