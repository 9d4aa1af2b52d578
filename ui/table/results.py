"""A table of results in the window: sortable, linked to the selection, and ready to copy or save."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from archclust.analysis.pipeline import Stage
from archclust.analysis.results import Results
from archclust.analysis.tables import TABLES
from archclust.analysis.tables.shape import ResultTable
from archclust.figures.style import cell_colour
from archclust.io.plain_text import table_text
from archclust.model.arrays import Ints
from archclust.model.chemistry import pretty
from archclust.model.messages import ArchClustError
from archclust.model.search import ordering

from ..commands.exports import save_csv
from ..commands.selection_menu import add_selection_items, pop_up
from ..dialogs.waiting import wait_for, wait_while
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.card import Card
from ..widgets import label, tool
from .grid import Look
from .linked import LinkedGrid, LinkedModel, copy_cells, decimal_mark


class ResultModel(LinkedModel):
    table: ResultTable | None = None
    k: int | None = None

    def show(self, table: ResultTable | None) -> None:
        self.table, self.keys = table, table.keys if table else None
        headers, rows = [field.header for field in table.fields] if table else [], np.arange(len(table) if table else 0)
        if table and self.sorted_by and self.sorted_by[0] in headers:
            rows = ordering(table.fields[headers.index(self.sorted_by[0])].values, self.sorted_by[1])
        self.reshape(rows, len(headers))

    def look(self, row: int, column: int) -> Look:
        assert self.table
        field, place = self.table.fields[column], self.rows[row]
        text, is_text = field.text(place), isinstance(field.values[place], str)
        text = pretty(text) if field.header in ("Variable", "Change") else text
        return Look(
            text, cell_colour(field, place, screen_style().paper), right=not is_text, tip=text * (len(text) > 20)
        )

    def heading(self, column: int) -> Look:
        assert self.table
        field = self.table.fields[column]
        is_number = len(field.values) > 0 and not isinstance(field.values[0], str)
        return Look(pretty(field.header) + self.arrow(field.header), right=is_number, tip="Click to sort")

    def is_linked(self, row: int) -> bool:
        return self.table.ks[self.rows[row]] == self.k if self.table and self.table.ks else super().is_linked(row)


class ResultGrid(LinkedGrid):
    source: ResultModel

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, ResultModel())
        self.side.hide()
        self.top.sectionPressed.disconnect()
        self.top.sectionEntered.disconnect()
        self.top.sectionClicked.connect(self._sort)

    def select_objects(self, rows: Ints, columns: Ints) -> None:
        table, places = self.source.table, self.source.rows[rows]
        if table and table.ks and len(places) == 1:
            self.presenter.choose_k(table.ks[places[0]])
        if table and table.pick and len(rows) * len(columns) <= 2000:
            self.presenter.controller.select(
                np.concatenate([table.pick(row, column) for row in places for column in columns])
            )
        super().select_objects(rows, columns)

    def _sort(self, column: int) -> None:
        assert self.source.table
        header = self.source.table.fields[column].header
        self.source.sorted_by = {(header, False): (header, True), (header, True): None}.get(
            self.source.sorted_by or ("", False), (header, False)
        )
        self.clearSelection()
        self.source.show(self.source.table)
        self.setColumnWidth(
            column, max(self.columnWidth(column), em(2.3) + round(max(map(screen_style().measure, header.split("\n")))))
        )
        self.redraw()


class ResultCard(Card):
    def __init__(
        self,
        presenter: ProjectPresenter,
        table: str | Callable[[Results], ResultTable | None],
        needs: Sequence[Stage[Any]] = (),
        empty: str = "",
    ) -> None:
        super().__init__(presenter, "", needs)
        self.make, self.empty = TABLES[table] if isinstance(table, str) else table, empty
        self.grid, self.note = ResultGrid(presenter), label(soft=True, wrap=True)
        self.note.setContentsMargins(em(0.5), em(0.2), em(0.5), em(0.2))
        self.tools = [
            tool("copy", "Copy the table, to paste into Excel", self.copy_all),
            tool("export", "Save as CSV…", self.save),
        ]
        self.frame(self.tools, self.grid, self.note)

    def table_of(self, results: Results | None) -> ResultTable | None:
        return self.make(results) if results else None

    def present(self, results: Results | None) -> None:
        table = self.table_of(results)
        self.grid.source.k = results.k if results else None
        self.grid.source.show(table)
        self.grid.redraw()
        self.title.setText(table.title if table else "")
        self.grid.setAccessibleName(self.title.text())
        self.hint.setText("" if table else self.waiting_words() or self.empty)
        self.note.setText(table.note if table else "")
        self.note.setVisible(bool(self.note.text()))
        for each in self.tools:
            each.setEnabled(bool(table))

    def copy(self) -> None:
        self.presenter.run(self._copy, False)

    def copy_all(self) -> None:
        self.presenter.run(self._copy, True)

    def save(self) -> None:
        self.presenter.run(
            lambda presenter: save_csv(presenter, self._settled_table(), self.grid.source.rows, decimal_mark())
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        add_selection_items(menu, self.presenter)
        for text, act in (("Copy", self.copy), ("Copy the whole table", self.copy_all), ("Save as CSV…", self.save)):
            menu.addAction(text, act).setEnabled(bool(self.grid.source.table))
        pop_up(menu, event.globalPos())

    def _settled_table(self) -> ResultTable:
        """Never a draft, or the table of an earlier recipe."""
        wait_while(self, lambda: self.presenter.computing.job)
        self.refresh()
        if not self.grid.source.table:
            raise ArchClustError("This table has no results for the present settings.")
        return self.grid.source.table

    def _copy(self, presenter: ProjectPresenter, whole: bool) -> None:
        table, (rows, columns), order = self._settled_table(), self.grid.selected(), self.grid.source.rows
        if not whole and (len(rows), len(columns)) not in ((0, 0), (len(table), len(table.fields))):
            return copy_cells([[table.fields[column].values[place] for column in columns] for place in order[rows]])
        mark = decimal_mark()
        QApplication.clipboard().setText(wait_for(self, "Copying", lambda _: table_text(table, "\t", mark, order)))
        return presenter.said.emit(f"Copied “{table.title}”.")
