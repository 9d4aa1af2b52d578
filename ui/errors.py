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
    def __init__(self, window: QWidget, log: Path) -> None:
        self.window, self.log, self._told, self._is_telling = window, log, set[str](), False

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if details not in self._told:
            with suppress(OSError):
                self.log.parent.mkdir(parents=True, exist_ok=True)
                with self.log.open("a", encoding="utf-8") as stream:
                    stream.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} ArchClust {version('archclust')}\n{details}\n")
            self._told.add(details)
            if not self._is_telling:
                self._is_telling = True
                QTimer.singleShot(0, self.window, lambda: self._tell(details))  # not in the middle of painting

    def _tell(self, details: str) -> None:
        text = "Something went wrong that should not have. Your work is still open: save it now."
        tell(self.window, f"{text}\n\nPlease send us the details, which are also in {self.log}", details, warning=True)
        self._is_telling = False
