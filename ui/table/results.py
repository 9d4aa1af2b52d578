"""A table of results in the window: sortable, linked to the selection, and ready to copy or save."""

import numpy as np
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from archclust.analysis.results import Results
from archclust.analysis.tables.shape import ResultTable, TableDefinition
from archclust.figures.style import cell_colour
from archclust.io.plain_text import table_text
from archclust.model.arrays import Ints
from archclust.model.chemistry import pretty
from archclust.model.messages import ArchClustError
from archclust.model.search import ordering
from archclust.model.view import View

from ..commands.exports import save_csv
from ..commands.selection_menu import add_selection_items, pop_up
from ..dialogs.waiting import wait_for, wait_while
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.card import Card
from ..widgets import label, tool
from .grid import Look
from .linked import LinkedGrid, LinkedModel, copy_cells, decimal_mark

LONGEST_WITHOUT_TIP = 20  # letters
MOST_CELLS_PICKED = 2000


class ResultModel(LinkedModel):
    table: ResultTable | None = None
    k: int | None = None
    view = View()  # for the colours of clusters

    def show(self, table: ResultTable | None) -> None:
        self.table = table
        if table:
            self.keys = table.keys
            self.reshape(self._sorted_rows(table), len(table.fields))
        else:
            self.keys = None
            self.reshape(np.arange(0), 0)

    def _sorted_rows(self, table: ResultTable) -> Ints:
        """The order is kept from one table to the next, as long as the column that was sorted is still there."""
        if self.sorted_by:
            header, falling = self.sorted_by
            for field in table.fields:
                if field.header == header:
                    return ordering(field.sort_values, falling)
        return np.arange(len(table))

    def look(self, row: int, column: int) -> Look:
        assert self.table
        field = self.table.fields[column]
        place = self.rows[row]
        text = pretty(field.text(place)) if field.names_variables else field.text(place)
        return Look(
            text,
            cell_colour(field, place, screen_style().paper, self.view),
            right=field.is_number(place),
            tip=text if len(text) > LONGEST_WITHOUT_TIP else "",
            link=field.is_link,
        )

    def heading(self, column: int) -> Look:
        assert self.table
        field = self.table.fields[column]
        holds_numbers = len(field.values) > 0 and field.is_number(0)
        return Look(pretty(field.header) + self.arrow(field.header), right=holds_numbers, tip="Click to sort")

    def is_linked(self, row: int) -> bool:
        if self.table and self.table.ks:
            return self.table.ks[self.rows[row]] == self.k
        return super().is_linked(row)


class ResultGrid(LinkedGrid):
    source: ResultModel

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, ResultModel())
        self.side.hide()
        self.top.sectionPressed.disconnect()
        self.top.sectionEntered.disconnect()
        self.top.sectionClicked.connect(self._sort)

    def select_objects(self, rows: Ints, columns: Ints) -> None:
        table = self.source.table
        places = self.source.rows[rows]
        if table and table.ks and len(places) == 1:
            self.presenter.choose_k(table.ks[places[0]])
        if table and table.pick and len(rows) * len(columns) <= MOST_CELLS_PICKED:
            picked = [table.pick(place, column) for place in places for column in columns]
            self.presenter.controller.select(np.concatenate(picked))
        super().select_objects(rows, columns)

    def _sort(self, column: int) -> None:
        """Clicks on a heading go round: rising, falling, and the table's own order."""
        model = self.source
        assert model.table
        header = model.table.fields[column].header
        if model.sorted_by == (header, False):
            model.sorted_by = (header, True)
        elif model.sorted_by == (header, True):
            model.sorted_by = None
        else:
            model.sorted_by = (header, False)
        self.clearSelection()
        model.show(model.table)
        header_width = max(screen_style().measure(line) for line in header.split("\n"))
        width_with_arrow = round(header_width) + em(2.3)
        self.setColumnWidth(column, max(self.columnWidth(column), width_with_arrow))
        self.redraw()


class ResultCard(Card):
    def __init__(self, presenter: ProjectPresenter, definition: TableDefinition) -> None:
        super().__init__(presenter, "", definition.needs)
        self.definition = definition
        self.grid = ResultGrid(presenter)
        self.note = label(soft=True, wrap=True)
        self.note.setContentsMargins(em(0.5), em(0.2), em(0.5), em(0.2))
        self.tools = [
            tool("copy", "Copy the table, to paste into Excel", self.copy_all),
            tool("export", "Save as CSV…", self.save),
        ]
        self.frame(self.tools, self.grid, self.note)

    def table_of(self, results: Results | None) -> ResultTable | None:
        return self.definition.build(results) if results else None

    def present(self, results: Results | None) -> None:
        table = self.table_of(results)
        model = self.grid.source
        k_before = model.k
        model.k = results.cut_k if results else None
        model.view = self.presenter.project.view
        model.show(table)
        self.grid.redraw()
        if table and model.k != k_before and model.k in table.ks:
            place = table.ks.index(model.k)
            self.grid.scrollTo(model.index(model.rows.tolist().index(place), 0))
        if table:
            self._set_words(table.title, hint="", note=table.note)
        else:
            self._set_words("", hint=self.waiting_words() or self.definition.if_empty, note="")
        for each in self.tools:
            each.setEnabled(bool(table))

    def _set_words(self, title: str, hint: str, note: str) -> None:
        self.title.setText(title)
        self.grid.setAccessibleName(title)
        self.hint.setText(hint)
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def copy(self) -> None:
        self.presenter.run(self._copy_selection)

    def copy_all(self) -> None:
        self.presenter.run(self._copy_table)

    def save(self) -> None:
        self.presenter.run(self._save_table)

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

    def _copy_selection(self, presenter: ProjectPresenter) -> None:
        """With nothing selected, or everything, the table is copied with its headings."""
        table = self._settled_table()
        rows, columns = self.grid.selected()
        is_everything = len(rows) == len(table) and len(columns) == len(table.fields)
        if len(rows) == 0 or is_everything:
            self._copy_table(presenter)
        else:
            places = self.grid.source.rows[rows]
            copy_cells([[table.fields[column].values[place] for column in columns] for place in places])

    def _copy_table(self, presenter: ProjectPresenter) -> None:
        table = self._settled_table()
        order = self.grid.source.rows
        mark = decimal_mark()
        text = wait_for(self, "Copying", lambda _: table_text(table, "\t", mark, order))
        QApplication.clipboard().setText(text)
        presenter.said.emit(f"Copied “{table.title}”.")

    def _save_table(self, presenter: ProjectPresenter) -> None:
        table = self._settled_table()
        save_csv(presenter, table, self.grid.source.rows, decimal_mark())
