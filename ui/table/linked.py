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
    keys: Ints | None = None  # of the objects, where the rows are objects
    linked: Bools = np.empty(0, bool)
    sorted_by: tuple[Any, bool] | None = None  # a column, and whether it falls

    def is_linked(self, row: int) -> bool:
        return self.keys is not None and bool(self.linked[self.rows[row]])

    def arrow(self, column: Any) -> str:
        return "" if not self.sorted_by or self.sorted_by[0] != column else "▼" if self.sorted_by[1] else "▲"


class LinkedGrid(Grid):
    source: LinkedModel

    def __init__(self, presenter: ProjectPresenter, source: LinkedModel) -> None:
        super().__init__(source)
        self.presenter, self._is_the_cause = presenter, False
        presenter.selected.connect(self._follow_selection)

    def redraw(self) -> None:
        if self.source.keys is not None:
            self.source.linked = np.isin(self.source.keys, self.presenter.controller.selection)
        super().redraw()

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if self.selectionModel().hasSelection():
            self._is_the_cause = True
            self.select_objects(*self.selected())
            self._is_the_cause = False

    def select_objects(self, rows: Ints, columns: Ints) -> None:
        if self.source.keys is not None:
            self.presenter.controller.select(self.source.keys[self.source.rows[rows]])

    def reveal(self, column: int = 0) -> None:
        """Bring the first of the selected objects into sight."""
        if self.source.keys is not None and len(self.source.rows):
            first = self.source.linked[self.source.rows].argmax()
            self.scrollTo(self.source.index(int(first), column))

    def _follow_selection(self) -> None:
        if not self._is_the_cause:
            self.clearSelection()
        if self.source.keys is not None:
            self.source.linked = np.isin(self.source.keys, self.presenter.controller.selection)
            self.viewport().update()
            if not self._is_the_cause and self.source.linked.any():
                self.reveal()


def decimal_mark() -> str:
    """That of this computer's spreadsheets."""
    return "," if QLocale().decimalPoint() == "," else "."


def copy_cells(rows: Sequence[Sequence[Any]]) -> None:
    QApplication.clipboard().setText(delimited(rows, "\t", decimal_mark()))
