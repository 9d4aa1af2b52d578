"""The Qt application, and what happens as it starts."""

import gc
import signal
import sys
from itertools import count
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from archclust.controller.jobs import Jobs
from archclust.controller.warm_up import warm_up

from .arrivals import FinderFilter
from .bridge import bridge
from .commands.recovery import offer_recovery
from .errors import ErrorReporter
from .preferences import Preferences
from .window import Window

COLLECTION_INTERVAL = 500  # ms
FULL_COLLECTION_EVERY = 20  # collections


def run(file: Path | None) -> int:
    """Shows the window, opens the file if one is given, and returns the program's exit status."""
    application = make_application()
    window = Window(Preferences(user_data_path("ArchClust", appauthor=False)))
    sys.excepthook = ErrorReporter(window, window.preferences.folder / "errors.log")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "darwin":
        application.installEventFilter(FinderFilter(window.arrivals, launch_words(file)))
    window.show()
    jobs = Jobs(bridge().post)
    QTimer.singleShot(0, window, lambda: _begin(window, jobs, file))
    status = application.exec()
    jobs.close()
    return status


def make_application() -> QApplication:
    """Creates the Qt application if there is none, and sets it up."""
    application = QApplication.instance() or QApplication(["archclust"])
    assert isinstance(application, QApplication)
    application.setApplicationName("ArchClust")
    application.setDesktopFileName("archclust")
    application.setStyle("Fusion")
    font = application.font()
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    application.setFont(font)
    sys.setswitchinterval(switch_interval(sys.platform))
    _collect_garbage_on_this_thread(application)
    return application


def switch_interval(platform: str) -> float:
    """Returns how many seconds the window waits for a busy worker, after each call into Qt."""
    if platform == "win32":
        return 0.001  # Windows waits in whole milliseconds, and with 0 a waiting thread spins
    return 0.0005


def launch_words(file: Path | None) -> list[str]:
    """Returns the process's command line, without the file that it names to be opened."""
    return [word for word in sys.orig_argv if Path(word) != file]


def _begin(window: Window, jobs: Jobs, file: Path | None) -> None:
    def freeze_libraries(_: object) -> None:
        if window.presenter is None:  # a project that was frozen with them would never be freed
            gc.freeze()

    jobs.start("warm-up", None, warm_up, freeze_libraries)
    if file:
        window.arrivals.add(file)
    window.run(offer_recovery)


def _collect_garbage_on_this_thread(owner: QObject) -> None:
    """Left to itself, the collector may destroy a widget on a worker thread. Libraries are frozen, to spare it them."""
    gc.disable()
    gc.freeze()
    ticks = count(1)

    def collect() -> None:
        if next(ticks) % FULL_COLLECTION_EVERY == 0:
            gc.collect()
        else:
            gc.collect(generation=0)

    timer = QTimer(owner, interval=COLLECTION_INTERVAL)
    timer.timeout.connect(collect)
    timer.start()
