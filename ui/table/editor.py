"""The spreadsheet: its keys and clicks, for typing, ticking, sorting and the clipboard."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QAccessible, QAccessibleStateChangeEvent, QKeyEvent, QMouseEvent

from archclust.model import edits
from archclust.model.arrays import Ints
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError, count
from archclust.model.table import Column

from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from . import entering
from .cell_entry import ENTRY_KEYS, Typing
from .data_model import DataModel
from .grid import TICK
from .linked import LinkedGrid, copy_cells


class Editor(LinkedGrid):
    source: DataModel

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, DataModel(presenter))
        self.setAccessibleName("Data")
        self.typing = Typing(self, self.source.enter)
        self.setItemDelegate(self.typing)
        self.setTabKeyNavigation(True)
        self.top.sectionDoubleClicked.connect(self._sort_by_header)
        presenter.changed.connect(self._keep_up)

    def follow(self, arrange: bool = False) -> None:
        """Show the project's present table, with the current cell as near as can be to where it was."""
        row = self.currentIndex().row()
        column = self.currentIndex().column()
        self.source.follow(arrange)
        if row >= 0 and not self.currentIndex().isValid():
            nearest = self.source.index(min(row, len(self.source.rows) - 1), min(column, self.source.columns - 1))
            self.selectionModel().setCurrentIndex(nearest, QItemSelectionModel.SelectionFlag.NoUpdate)
        width = round(screen_style().widest(self.source.side_texts(), 9)) + em(2.6)
        if width != self.side.thickness:
            self.side.thickness = width
            self.updateGeometries()
        self.redraw()

    def sort(self, by: tuple[str | None, bool] | None) -> None:
        """Sort by a column's name and whether it falls, or with None go back to the file's order."""
        self.source.sorted_by = by
        self.clearSelection()
        self.follow(arrange=True)

    def sort_by_current(self, falling: bool) -> None:
        column = self.source.table.columns[max(self.currentIndex().column(), 0)]
        self.sort((column.name, falling))

    def find_next(self) -> bool:
        """Go to the next cell that matches the query, and tell whether there is one."""
        matching = np.flatnonzero(self.source.found()[self.source.rows])  # cells are numbered row by row
        if not matching.size:
            return False
        here = self.currentIndex().row() * self.source.columns + self.currentIndex().column()
        later = matching[matching > here]
        row, column = divmod(int(later[0] if later.size else matching[0]), self.source.columns)
        goal = self.source.index(row, column)
        self.selectionModel().setCurrentIndex(goal, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        return True

    def chosen(self) -> tuple[Ints, list[Column]]:
        """Give the table's rows and columns that the selection touches."""
        rows, columns = self.selected()
        return self.source.rows[rows], [self.source.table.columns[column] for column in columns]

    def copy(self) -> None:
        rows, columns = self.chosen()
        by_column = [_cells_to_copy(column, rows) for column in columns]
        copy_cells(list(zip(*by_column)))

    def cut(self) -> None:
        self.copy()
        self.clear()

    def clear(self) -> None:
        rows = self._selected_rows_by_column()
        entering.fill_cells(self.presenter, "Clear cells", rows, dict.fromkeys(rows, ""), as_reported=False)

    def fill_down(self) -> None:
        rows = self._selected_rows_by_column()
        texts = {name: self.source.table.column(name).text(own[0]) for name, own in rows.items()}
        entering.fill_cells(self.presenter, "Fill down", rows, texts, as_reported=False)

    def paste(self) -> None:
        self.presenter.run(self._paste)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear()
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().column() == 0:
            self._toggle(self.currentIndex().row())
        elif event.key() == Qt.Key.Key_F2:  # which Qt leaves unused on macOS
            self.typing.is_replacing = False
            self.edit(self.currentIndex())
        elif event.key() in ENTRY_KEYS:
            self.typing.move_on(event.key())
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
        """Select the rows' objects, unless a header was clicked: that means the column, not every object."""
        if len(rows) < len(self.source.table) or len(columns) == self.source.columns:
            super().select_objects(rows, columns)

    def _keep_up(self) -> None:
        """Edits name rows by their place, so the editor may never lag behind the table."""
        if self.source.table is not self.presenter.project.table:
            self.follow()

    def _is_on_tick(self, event: QMouseEvent) -> bool:
        at = event.position().toPoint()
        return event.button() == Qt.MouseButton.LeftButton and at.x() < em(TICK + 0.2) and self.rowAt(at.y()) >= 0

    def _toggle(self, row: int) -> None:
        """Tick or untick an object, with the others if it is one of those selected."""
        table = self.source.table
        place = self.source.rows[row]
        keys = self.presenter.controller.selection if self.source.is_linked(row) else [table.keys[place]]
        self.presenter.edit("Tick objects", edits.tick_objects, keys, not table.included[place])
        QAccessible.updateAccessibility(self._tick_changed(row))

    def _tick_changed(self, row: int) -> QAccessibleStateChangeEvent:
        """Make the event at which a screen reader speaks the row's new state."""
        changed = QAccessible.State()
        changed.checked = True
        event = QAccessibleStateChangeEvent(self, changed)
        event.setChild((row + 1) * (self.source.columns + 1) + 1)  # the headings count as a row and a column
        return event

    def _sort_by_header(self, column: int) -> None:
        name = self.source.table.columns[column].name
        was_rising = self.source.sorted_by == (name, False)
        self.sort((name, was_rising))

    def _selected_rows_by_column(self) -> dict[str, Ints]:
        """The selection may be several blocks, so each column has its own rows."""
        is_selected = np.zeros((len(self.source.rows), self.source.columns), bool)
        for block in self.blocks():
            is_selected[block] = True
        rows = {}
        for place in np.flatnonzero(is_selected.any(axis=0)):
            rows[self.source.table.columns[place].name] = self.source.rows[is_selected[:, place]]
        return rows

    def _paste(self, presenter: ProjectPresenter) -> None:
        block = entering.clipboard_block()
        rows, columns = self.selected()
        if not rows.size:
            raise ArchClustError("Click the cell to paste at. To open the clipboard as a new table, use the File menu.")
        if len(block) == 1 and len(block[0]) == 1:
            selected = self._selected_rows_by_column()
            as_reported = entering.ask_if_as_reported(presenter, selected)
            entering.fill_cells(presenter, "Paste", selected, dict.fromkeys(selected, block[0][0]), as_reported)
            return
        targets = self.source.rows[rows[0] : rows[0] + len(block)]
        is_filtered = len(self.source.rows) < len(self.source.table)
        if len(targets) < len(block) and is_filtered:
            raise ArchClustError(
                f"The clipboard has {count(len(block), 'row')}, and the filter shows {len(targets)} from here. "
                "Untick “Only matching rows” first."
            )
        entering.paste_block(presenter, block, targets, int(columns[0]))


def _cells_to_copy(column: Column, rows: Ints) -> list[float | str]:
    cells = column.texts[rows]
    is_measured = column.status[rows] == Status.MEASURED
    cells[is_measured] = column.values[rows][is_measured]
    return cells.tolist()
