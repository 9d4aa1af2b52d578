"""Typing into cells, with the keys that Excel has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QTableView, QWidget

Key = Qt.Key

# How many rows down and columns across each key moves.
ENTRY_KEYS: dict[int, tuple[int, int]] = {
    Key.Key_Return: (1, 0),
    Key.Key_Enter: (1, 0),
    Key.Key_Tab: (0, 1),
    Key.Key_Backtab: (0, -1),
}
ARROW_KEYS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (0, -1),
    Key.Key_Right: (0, 1),
    Key.Key_Up: (-1, 0),
    Key.Key_Down: (1, 0),
}


@dataclass(frozen=True)
class TabRun:
    """The cell that a run of Tab has led to, and the column that it started from."""

    row: int
    column: int
    first_column: int


class Typing(QStyledItemDelegate):
    """Hands what is typed to `enter`, which takes a row, a column and a text, and tells whether it was taken."""

    def __init__(self, grid: QTableView, enter: Callable[[int, int, str], bool]) -> None:
        super().__init__(grid)
        self.grid = grid
        self.is_replacing = False  # begun by typing over a cell, so that the arrows leave it
        self._enter = enter
        self._was_taken = True
        self._tab_run: TabRun | None = None

    def finish(self) -> bool:
        """Enter what has been typed, and tell whether it was taken."""
        self._was_taken = True
        field = self.grid.indexWidget(self.grid.currentIndex())
        if field:
            self.commitData.emit(field)
            self.closeEditor.emit(field, QStyledItemDelegate.EndEditHint.NoHint)
        return self._was_taken

    def move_on(self, key: int) -> None:
        """Go to the next cell. After a run of Tab, Enter goes back to the column where that began."""
        here = self.grid.currentIndex()
        first_column = here.column()
        run = self._tab_run
        if run and run.row == here.row() and run.column == here.column():
            first_column = run.first_column

        down, across = (ENTRY_KEYS | ARROW_KEYS)[key]
        column = first_column if key in ENTRY_KEYS and down else here.column() + across
        goal = self.grid.model().index(here.row() + down, column)
        if goal.isValid():
            self.grid.selectionModel().setCurrentIndex(goal, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self._tab_run = TabRun(goal.row(), goal.column(), first_column) if key == Key.Key_Tab else None

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self._leaves_cell(event.key()):
            if self.finish():
                self.move_on(event.key())
            return True
        return super().eventFilter(field, event)

    def setModelData(self, field: QWidget, model: Any, index: Any) -> None:
        self._was_taken = self._enter(index.row(), index.column(), field.property("text"))

    def _leaves_cell(self, key: int) -> bool:
        return key in ENTRY_KEYS or (key in ARROW_KEYS and self.is_replacing)
