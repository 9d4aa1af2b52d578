"""A grid whose rows are objects, and share the selection of every other view."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from archclust.io.plain_text import delimited
from archclust.model.arrays import Bools, Ints

from ..presenter import ProjectPresenter
from .grid import Grid, GridModel


class LinkedModel(GridModel):
    """A grid's model that knows which object each row is, and how the rows are sorted."""

    keys: Ints | None = None  # of the objects; None where the rows are not objects
    linked: Bools = np.empty(0, bool)  # for each of the keys, whether it is selected
    sorted_by: tuple[Any, bool] | None = None  # a column, and whether its values fall

    def is_linked(self, row: int) -> bool:
        return self.keys is not None and bool(self.linked[self.rows[row]])

    def mark_selection(self, selection: Ints) -> None:
        """Note which of the objects are selected."""
        if self.keys is not None:
            self.linked = np.isin(self.keys, selection)

    def arrow(self, column: Any) -> str:
        """Return the arrow for a column's heading, if the rows are sorted by that column."""
        if self.sorted_by is None:
            return ""
        sorted_column, falls = self.sorted_by
        if column != sorted_column:
            return ""
        return "▼" if falls else "▲"


class LinkedGrid(Grid):
    """Selecting its cells selects their objects, and objects that are selected elsewhere are tinted here."""

    source: LinkedModel

    def __init__(self, presenter: ProjectPresenter, source: LinkedModel) -> None:
        super().__init__(source)
        self.presenter = presenter
        self._is_selecting = False  # whether the change of selection that is under way began in this grid
        presenter.selected.connect(self._follow_selection)

    def redraw(self) -> None:
        self.source.mark_selection(self.presenter.controller.selection)
        super().redraw()

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if self.selectionModel().hasSelection():
            rows, columns = self.selected()
            self._is_selecting = True
            self.select_objects(rows, columns)
            self._is_selecting = False

    def select_objects(self, rows: Ints, columns: Ints) -> None:
        """Select, in every view, the objects that these selected rows and columns stand for."""
        if self.source.keys is not None:
            self.presenter.controller.select(self.source.keys[self.source.rows[rows]])

    def reveal(self, column: int = 0) -> None:
        """Bring the first of the selected objects into sight."""
        if self.source.keys is not None and len(self.source.rows):
            first = self.source.linked[self.source.rows].argmax()
            self.scrollTo(self.source.index(int(first), column))

    def _follow_selection(self) -> None:
        self.source.mark_selection(self.presenter.controller.selection)
        self.viewport().update()
        if self._is_selecting:
            return
        self.clearSelection()
        if self.source.linked.any():
            self.reveal()


def decimal_mark() -> str:
    """Return the decimal mark of this computer's spreadsheets."""
    return "," if QLocale().decimalPoint() == "," else "."


def copy_cells(rows: Sequence[Sequence[Any]]) -> None:
    """Put cells on the clipboard, as a spreadsheet would."""
    QApplication.clipboard().setText(delimited(rows, "\t", decimal_mark()))
