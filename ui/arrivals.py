"""Files that come from outside the menus: dropped on the window, or double-clicked in the Finder."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent

from .commands import files
from .dialogs.messages import user_is_occupied
from .project_window import ProjectWindow

RETRY_INTERVAL = 100  # ms


class Arrivals(QObject):
    """Opens each file once the user is free, since a dialog or a command under way relies on the open project."""

    def __init__(self, window: ProjectWindow) -> None:
        super().__init__(window)
        self.window = window
        self.waiting: list[Path] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._open_next)

    def add(self, path: Path) -> None:
        """Queues the file. It never opens within this call, which would keep the file manager waiting."""
        if path.absolute() not in self.waiting:
            self.waiting.append(path.absolute())
        self._timer.start(0)

    def _open_next(self) -> None:
        if self.waiting and not user_is_occupied():
            self.window.finish_typing()
            self.window.run(files.open_path, self.waiting.pop(0))
        if self.waiting:
            self._timer.start(RETRY_INTERVAL)


class FinderFilter(QObject):
    """Receives the files that macOS hands over as events.

    Cocoa also sends each path on the process's command line in that way. `launch_words` are the words of that line
    which started the program, and so are nothing to open.
    """

    def __init__(self, arrivals: Arrivals, launch_words: Iterable[str]) -> None:
        super().__init__(arrivals)
        self._arrivals = arrivals
        self._own_paths = {Path(word).resolve() for word in launch_words}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        path = Path(event.file())
        if path.resolve() not in self._own_paths:
            self._arrivals.add(path)
        return True
