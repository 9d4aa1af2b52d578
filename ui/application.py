"""The Qt application, and what happens as it starts."""

import gc
import signal
import sys
from itertools import count
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QFont
from PySide6.QtWidgets import QApplication

from archclust.controller.jobs import Jobs
from archclust.controller.warm_up import warm_up

from .autosave import offer_recovery
from .bridge import bridge
from .commands import files
from .errors import ErrorReporter
from .preferences import Preferences
from .window import Window

SWITCH_INTERVAL = 0.0005  # s; after each call into Qt, the window waits this long for a busy worker


def run(file: Path | None) -> int:
    application = make_application()
    window = Window(Preferences(user_data_path("ArchClust", appauthor=False)))
    sys.excepthook = ErrorReporter(window, window.preferences.folder / "errors.log")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "darwin":
        application.installEventFilter(_FinderOpener(window))
    window.show()
    jobs = Jobs(bridge().post)
    QTimer.singleShot(0, window, lambda: _begin(window, jobs, file))
    status = application.exec()
    jobs.close()
    return status


def make_application() -> QApplication:
    application = QApplication.instance() or QApplication(["archclust"])
    assert isinstance(application, QApplication)
    application.setApplicationName("ArchClust")
    application.setDesktopFileName("archclust")
    application.setStyle("Fusion")
    font = application.font()
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    application.setFont(font)
    sys.setswitchinterval(SWITCH_INTERVAL)
    _collect_garbage_on_this_thread(application)
    return application


def _begin(window: Window, jobs: Jobs, file: Path | None) -> None:
    jobs.start("warm-up", None, warm_up, lambda _: None if window.presenter else gc.freeze())
    window.run(offer_recovery)
    if file and not window.presenter:
        window.run(files.open_path, file)


def _collect_garbage_on_this_thread(owner: QObject) -> None:
    """Left to itself, the collector may destroy a widget on a worker thread. Libraries are frozen, to spare it them."""
    gc.disable()
    gc.freeze()
    timer, ticks = QTimer(owner, interval=500), count(1)
    timer.timeout.connect(lambda: gc.collect(0 if next(ticks) % 20 else 2))
    timer.start()


class _FinderOpener(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window

    def eventFilter(self, monitored: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.window.run(files.open_path, Path(event.file()))
        return isinstance(event, QFileOpenEvent)
