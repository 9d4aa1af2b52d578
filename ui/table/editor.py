"""The spreadsheet: typing, ticking, sorting and the clipboard."""

import csv
import io
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from archclust.io.plain_text import as_text
from archclust.model import edits, table_edits
from archclust.model.arrays import Ints
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError, count
from archclust.model.project import Project
from archclust.model.table import Column

from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from .cell_entry import STEPS, Typing
from .data_model import DataModel
from .grid import TICK
from .linked import LinkedGrid, copy_cells, decimal_mark

MOST_CELLS_AT_ONCE = 5000  # more are read on a worker


class Editor(LinkedGrid):
    source: DataModel

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, DataModel(presenter))
        self.setAccessibleName("Data")
        self.typing = Typing(self)
        self.setItemDelegate(self.typing)
        self.setTabKeyNavigation(True)
        self.top.sectionDoubleClicked.connect(self._sort_by_header)
        presenter.changed.connect(self._keep_up)

    def follow(self, arrange: bool = False) -> None:
        row, column = self.currentIndex().row(), self.currentIndex().column()
        self.source.follow(arrange)
        if row >= 0 and not self.currentIndex().isValid():
            place = self.source.index(min(row, len(self.source.rows) - 1), min(column, self.source.columns - 1))
            self.selectionModel().setCurrentIndex(place, self.selectionModel().SelectionFlag.NoUpdate)
        width = round(screen_style().widest(self.source.side_texts(), 9)) + em(2.6)
        if width != self.side.thickness:
            self.side.thickness = width
            self.updateGeometries()
        self.redraw()

    def sort(self, by: tuple[str | None, bool] | None) -> None:
        self.source.sorted_by = by
        self.clearSelection()
        self.follow(arrange=True)

    def find_next(self) -> bool:
        found = np.flatnonzero(self.source.found()[self.source.rows])
        if found.size:
            here = self.currentIndex().row() * self.source.columns + self.currentIndex().column()
            place = self.source.index(
                *divmod(int(found[np.searchsorted(found, here, "right") % len(found)]), self.source.columns)
            )
            self.selectionModel().setCurrentIndex(place, self.selectionModel().SelectionFlag.ClearAndSelect)
        return bool(found.size)

    def copy(self) -> None:
        rows, columns = self.chosen()
        copy_cells(list(zip(*(_cells(column, rows) for column in columns))))

    def cut(self) -> None:
        self.copy()
        self.clear()

    def clear(self) -> None:
        self._write_selected("Clear cells", lambda column, rows: "")

    def fill_down(self) -> None:
        self._write_selected("Fill down", lambda column, rows: column.text(rows[0]))

    def paste(self) -> None:
        self.presenter.run(self._paste)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear()
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().column() == 0:
            self._toggle(self.currentIndex().row())
        elif event.key() in STEPS:
            self.typing.step(event.key())
        else:
            self.typing.is_replacing = bool(event.text())
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_on_tick(event):
            self._toggle(self.rowAt(event.position().toPoint().y()))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.typing.is_replacing = False
        if self._is_on_tick(event):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def select_objects(self, rows: Ints, columns: Ints) -> None:
        """A click on a header means the column, not every object."""
        if len(rows) < len(self.source.table) or len(columns) == self.source.columns:
            super().select_objects(rows, columns)

    def sort_by_current(self, falling: bool) -> None:
        self.sort((self.source.table.columns[max(self.currentIndex().column(), 0)].name, falling))

    def _keep_up(self) -> None:
        """Edits name rows by their place, so the editor may never lag behind the table."""
        if self.source.table is not self.presenter.project.table:
            self.follow()

    def _is_on_tick(self, event: QMouseEvent) -> bool:
        at = event.position().toPoint()
        return event.button() == Qt.MouseButton.LeftButton and at.x() < em(TICK + 0.2) and self.rowAt(at.y()) >= 0

    def _toggle(self, row: int) -> None:
        """With the others, if it is one of the selected objects."""
        table, place = self.source.table, self.source.rows[row]
        keys = self.presenter.controller.selection if self.source.is_linked(row) else [table.keys[place]]
        self.presenter.edit("Tick objects", edits.tick_objects, keys, not table.included[place])

    def chosen(self) -> tuple[Ints, list[Column]]:
        rows, columns = self.selected()
        return self.source.rows[rows], [self.source.table.columns[column] for column in columns]

    def _sort_by_header(self, column: int) -> None:
        name = self.source.table.columns[column].name
        self.sort((name, self.source.sorted_by == (name, False)))

    def _write_selected(self, title: str, text_for: Callable[[Column, Ints], str]) -> None:
        """Only the selected cells, where the selection is several blocks."""
        table, chosen = self.source.table, np.zeros((len(self.source.rows), self.source.columns), bool)
        for block in self.blocks():
            chosen[block] = True
        parts = [(table.columns[j], self.source.rows[chosen[:, j]]) for j in np.flatnonzero(chosen.any(axis=0))]

        def write(project: Project) -> Project:
            for column, rows in parts:
                project = table_edits.set_cells(project, rows, {column.name: [text_for(column, rows)] * len(rows)})
            return project

        self.presenter.edit(title, self._patiently, write, int(chosen.sum()))

    def _patiently(self, project: Project, change: Callable[[Project], Project], cells: int) -> Project:
        return change(project) if cells <= MOST_CELLS_AT_ONCE else wait_for(self, "Editing", lambda _: change(project))

    def _paste(self, presenter: ProjectPresenter) -> None:
        block, (rows, columns), table = _clipboard_block(), self.selected(), self.source.table
        if not rows.size:
            raise ArchClustError("Click the cell to paste at. To open the clipboard as a new table, use the File menu.")
        if len(block) == len(block[0]) == 1:
            return self._write_selected("Paste", lambda column, rows: block[0][0])
        names = [column.name for column in table.columns[columns[0] : columns[0] + len(block[0])]]
        if len(names) < len(block[0]):
            raise ArchClustError(
                f"The clipboard has {count(len(block[0]), 'column')}, and there is room for {len(names)} from here. "
                "Insert columns first, or paste further left."
            )
        targets, comma = self.source.rows[rows[0] : rows[0] + len(block)], decimal_mark() == ","
        lacking = len(block) - len(targets)
        if lacking and len(self.source.rows) < len(table):
            raise ArchClustError(
                f"The clipboard has {count(len(block), 'row')}, and the filter shows {len(targets)} from here. "
                "Untick “Only matching rows” first."
            )

        def write(project: Project) -> Project:
            project = table_edits.insert_rows(project, len(table), lacking) if lacking else project
            places = np.append(targets, len(table) + np.arange(lacking))
            return table_edits.set_cells(project, places, dict(zip(names, zip(*block))), comma)

        return presenter.edit("Paste", self._patiently, write, len(block) * len(names))


def _cells(column: Column, rows: Ints) -> list[float | str]:
    return np.where(
        column.status[rows] == Status.MEASURED, column.values[rows].astype(object), column.texts[rows]
    ).tolist()


def _clipboard_block() -> list[list[str]]:
    try:
        rows = list(csv.reader(io.StringIO(QApplication.clipboard().text(), newline=None), delimiter="\t"))
    except csv.Error:
        rows = []
    if not rows:
        raise ArchClustError("The clipboard holds no cells. Copy a range in the spreadsheet first.")
    width = max(1, *map(len, rows))
    return [
        [*(text[1:] if as_text(text[1:]) == text else text for text in row), *[""] * (width - len(row))] for row in rows
    ]
