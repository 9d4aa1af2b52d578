"""How a worker thread hands a call to the window's thread."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal, Slot


class Bridge(QObject):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], None]) -> None:
        """Has the call made on the window's thread, at the next turn of its event loop."""
        self._posted.emit(call)

    @Slot(object)
    def _run(self, call: Callable[[], None]) -> None:
        call()


@cache
def bridge() -> Bridge:
    """Returns the one bridge, which lasts as long as the program and so outlives every worker."""
    return Bridge()
