"""An open project as the widgets see it: its controller, and signals for what changes."""

from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import Results
from archclust.analysis.rules import choose
from archclust.controller.controller import Controller, Mode
from archclust.model.messages import ArchClustError
from archclust.model.project import Project

from .bridge import bridge
from .dialogs.messages import refusals_shown
from .preferences import Preferences


class ProjectPresenter(QObject):
    changed = Signal()  # the project, or its results
    selected = Signal()
    behind_changed = Signal()
    revealed = Signal(str)  # a variable, or none, to show in the table with the selected objects
    element_plot_wanted = Signal()
    said = Signal(str)  # for the status bar

    def __init__(self, window: QWidget, preferences: Preferences, project: Project, cache: Cache) -> None:
        super().__init__(window)
        self.window = window
        self.preferences = preferences
        self.shows_sourcing = False  # whether the job in sight is sourcing, and not clustering
        self.is_behind = False  # whether what is drawn has been out of date for long enough to say so
        self._chores: dict[Callable[[], None], None] = {}  # a set that keeps its order
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._do_a_chore)
        self.controller = Controller(project, cache, bridge().post, self.changed.emit, self.selected.emit)
        self.computing = self.controller.computing

    @property
    def project(self) -> Project:
        return self.controller.project

    @property
    def results(self) -> Results | None:
        return self.controller.results

    @property
    def is_settled(self) -> bool:
        """Tells whether nothing is left to compute or to redraw."""
        return not self._chores and not self.computing.job

    def set_behind(self, is_behind: bool) -> None:
        """Says whether the figures are out of date, which turns them pale."""
        if is_behind != self.is_behind:
            self.is_behind = is_behind
            self.behind_changed.emit()

    def current_results(self) -> Results:
        """Returns the results of the project as it is now, or refuses if they are not ready."""
        if not self.results or not self.computing.is_current:
            reason = self.computing.refusal or "Try again in a moment."
            raise ArchClustError(f"There are no results yet. {reason}")
        return self.results

    def edit(self, label: str, change: Callable[..., Project], *arguments: Any, **named: Any) -> None:
        """Applies `change(project, ...)` as one edit, which Undo lists under the label. A refusal is shown."""
        with refusals_shown(self.window):
            self.controller.apply(label, change(self.project, *arguments, **named))
        self.changed.emit()  # a refused control goes back to what holds

    def run(self, command: Callable[..., object], *arguments: Any) -> None:
        """Calls a command with this presenter, and shows any refusal."""
        with refusals_shown(self.window):
            command(self, *arguments)

    def choose_k(self, k: int | None, gesture: Hashable = None) -> None:
        self.controller.apply("Choose K", choose(self.project, k=k), gesture)

    def later(self, chore: Callable[[], None]) -> None:
        """Queues a piece of redrawing. One is done at each turn of the event loop, so that input is heard between."""
        if not self.signalsBlocked():
            self._chores[chore] = None
            self._timer.start()

    def close(self) -> None:
        self.computing.close()
        self._chores.clear()
        self.blockSignals(True)
        self.deleteLater()

    def _do_a_chore(self) -> None:
        if not self._chores:
            self._timer.stop()
            return
        chore = next(iter(self._chores))
        del self._chores[chore]
        owner = getattr(chore, "__self__", self)
        if isValid(owner):  # a dialog may have closed while its redrawing waited
            chore()


def selection_mode(modifiers: Qt.KeyboardModifier) -> Mode:
    """Tells how a click combines with the selection, from the keys that are held down."""
    control = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
    shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
    if control and shift:  # as well as Alt, which many desktops keep for themselves
        return Mode.SUBTRACT
    if control:
        return Mode.TOGGLE
    if shift:
        return Mode.ADD
    if modifiers & Qt.KeyboardModifier.AltModifier:
        return Mode.SUBTRACT
    return Mode.REPLACE
