"""Typing into cells, with the keys that Excel has."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QWidget

from archclust.model.messages import ArchClustError

from ..dialogs.messages import tell

if TYPE_CHECKING:
    from .editor import Editor

Key = Qt.Key
STEPS: dict[int, tuple[int, int]] = {
    Key.Key_Return: (1, 0),
    Key.Key_Enter: (1, 0),
    Key.Key_Tab: (0, 1),
    Key.Key_Backtab: (0, -1),
}
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (0, -1),
    Key.Key_Right: (0, 1),
    Key.Key_Up: (-1, 0),
    Key.Key_Down: (1, 0),
}


class Typing(QStyledItemDelegate):
    def __init__(self, grid: "Editor") -> None:
        super().__init__(grid)
        self.grid, self._was_refused = grid, False
        self.is_replacing = False  # begun by typing over a cell, so that the arrows leave it
        self._tabbed: tuple[tuple[int, int], int] | None = None  # where Tab led, and the column that it started from

    def finish(self) -> bool:
        """Enters what has been typed, and says whether it was taken."""
        self._was_refused = False
        if field := self.grid.indexWidget(self.grid.currentIndex()):
            self.commitData.emit(field)
            self.closeEditor.emit(field, QStyledItemDelegate.EndEditHint.NoHint)
        return not self._was_refused

    def step(self, key: int) -> None:
        """After a run of Tab, Enter goes back to the column where that began."""
        here, (down, across) = self.grid.currentIndex(), (STEPS | ARROWS)[key]
        row, column = here.row(), here.column()
        start = self._tabbed[1] if self._tabbed and self._tabbed[0] == (row, column) else column
        goal = self.grid.source.index(row + down, start if key in STEPS and down else column + across)
        if goal.isValid():
            self.grid.selectionModel().setCurrentIndex(goal, self.grid.selectionModel().SelectionFlag.ClearAndSelect)
            self._tabbed = ((goal.row(), goal.column()), start) if key == Key.Key_Tab else None

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else 0
        if key not in STEPS and not (key in ARROWS and self.is_replacing):
            return super().eventFilter(field, event)
        if self.finish():
            self.step(key)
        return True

    def setModelData(self, field: QWidget, model: Any, index: Any) -> None:
        try:
            self.grid.source.enter(index.row(), index.column(), field.property("text"))
        except ArchClustError as refusal:
            self._was_refused, text = True, str(refusal)
            self.grid.presenter.later(lambda: tell(self.grid, text, warning=True))  # once the field has closed
