"""An unexpected error goes to the log and to one dialog, and the program stays open so that the work can be saved."""

import traceback
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from .dialogs.messages import tell


class ErrorReporter:
    """Serves as `sys.excepthook`. An error that comes again is reported only once."""

    def __init__(self, window: QWidget, log: Path) -> None:
        self.window = window
        self.log = log
        self._reported: set[str] = set()
        self._is_telling = False

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if details in self._reported:
            return
        self._reported.add(details)
        self._write_to_log(details)
        if not self._is_telling:
            self._is_telling = True
            QTimer.singleShot(0, self.window, lambda: self._tell(details))  # not in the middle of painting

    def _write_to_log(self, details: str) -> None:
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8") as stream:
                stream.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} ArchClust {version('archclust')}\n{details}\n")

    def _tell(self, details: str) -> None:
        text = "Something went wrong that should not have. Your work is still open: save it now."
        tell(self.window, f"{text}\n\nPlease send us the details, which are also in {self.log}", details, warning=True)
        self._is_telling = False
