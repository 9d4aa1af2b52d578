"""The project's table as the editor shows it. Sorting and filtering change only the order of the rows in sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from archclust.analysis.results import Results
from archclust.engine.labels import UNGROUPED
from archclust.figures.colouring import Colouring, colouring
from archclust.figures.layers import STAR
from archclust.figures.scene import LegendEntry
from archclust.figures.style import ALERT, AMBER, mix
from archclust.model.arrays import Bools, Ints
from archclust.model.calibrating import outside_range
from archclust.model.cells import Status, parse_cell
from archclust.model.chemistry import pretty
from archclust.model.formula import written
from archclust.model.quality import Kind
from archclust.model.search import column_ordering, matches, ordering
from archclust.model.table import Column, Role
from archclust.model.units import whole
from archclust.model.view import CLUSTERS

from ..presenter import ProjectPresenter
from ..theme import screen_style
from .entering import type_in_cell
from .grid import Look
from .linked import LinkedModel

# A measured cell has a colour and a word only where the analysis replaces it.
STATUS_COLOURS = {
    Status.BELOW_DETECTION: "#56b4e9",
    Status.ABOVE_RANGE: "#e69f00",
    Status.MISSING: "#8c8c8c",
    Status.MEASURED: "#9b7fe0",
    Status.UNREADABLE: ALERT,
}
STATUS_WORDS = {
    Status.BELOW_DETECTION: "Below detection",
    Status.ABOVE_RANGE: "Above range",
    Status.MISSING: "Missing",
    Status.MEASURED: "Too low for a logarithm",
    Status.UNREADABLE: "Not a number",
}
ROLES = {
    Role.ID: "Id",
    Role.DESCRIPTION: "Description",
    Role.MEASUREMENT: "Measurement",
    Role.ERROR: "Error",
    Role.AUXILIARY: "Other number",
}
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
EDITABLE_AND_TICKABLE = EDITABLE | Qt.ItemFlag.ItemIsUserCheckable  # so that a screen reader speaks of the tick
BY_CLASS = None  # in place of a column's name, to sort by cluster or group
UNKNOWN = "Unknown"
OUTSIDE_RANGE = "Far outside the range of the calibration"
LONG_TEXT = 20  # letters; a longer text may be cut short, and so is also a tooltip


def shade(status: Status) -> str:
    """Give the background of a cell that is not used as it stands."""
    return mix(STATUS_COLOURS[status], screen_style().paper, 0.32)


class Replacements:
    """The values that an analysis uses in place of some of the table's cells."""

    def __init__(self, results: Results) -> None:
        self._prepared = results.prepared
        rows = results.pipeline.scope.rows
        self._place_of_row = np.full(len(results.project.table), -1)
        self._place_of_row[rows] = np.arange(len(rows))
        self._place_of_variable = {name: place for place, name in enumerate(results.prepared.measured.names)}

    def text(self, row: int, variable: str) -> str:
        """Write the value that is used for a cell, or '' if the cell is not replaced."""
        if self._place_of_row[row] < 0 or variable not in self._place_of_variable:
            return ""
        cell = (self._place_of_row[row], self._place_of_variable[variable])
        if not self._prepared.replaced[cell]:
            return ""
        return f"{self._prepared.measured.values[cell]:.4g}"


class DataModel(LinkedModel):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.presenter = presenter
        self.table = presenter.project.table
        self.query = ""
        self.searched_column = ""  # or all of them
        self.hides_other_rows = False
        self._replacements: Replacements | None = None
        self._colouring: Colouring | None = None
        self._is_stray: Bools = np.empty(0, bool)  # of each row, while the colours are those of the clusters
        self._ticked: set[str] = set()
        self._kinds = presenter.project.quality.kinds_of(self.table.keys)
        self._outside_range = outside_range(presenter.project)

    def follow(self, arrange: bool = False) -> None:
        """Take up the project's table. Rows stay where they are while cells are edited, unless asked to `arrange`."""
        project = self.presenter.project
        results = self.presenter.results
        arrange = arrange or self.keys is not project.table.keys
        if self.table is not project.table:
            self._outside_range = outside_range(project)
        self.table = project.table
        self.keys = project.table.keys
        self._ticked = {column.name for column in project.recipe.variables(self.table)}
        self._kinds = project.quality.kinds_of(self.keys)

        self._replacements = None
        if results and results.project.table is self.table:
            self._replacements = Replacements(results)
            self._colouring = colouring(results, screen_style(), keys=self.keys) if results.of_objects else None
            self._is_stray = np.zeros(len(self.keys), bool)
            if self._colouring and self._colouring.source == CLUSTERS:
                self._is_stray = np.isin(self.keys, results.keys[results.labels == UNGROUPED])
        elif arrange or not results:  # otherwise the old colours stay until the new results come, and do not flicker
            self._colouring = None
        self.reshape(self._arranged() if arrange else self.rows, len(self.table.columns))

    def found(self) -> Bools:
        """Find the cells that match the query, as an array of (rows of the table, columns)."""
        found = np.zeros((len(self.table), len(self.table.columns)), bool)
        searches_all = self.searched_column not in self.table.names
        for place, column in enumerate(self.table.columns):
            if self.query and (searches_all or column.name == self.searched_column):
                found[:, place] = matches(column, self.query)
        return found

    def look(self, row: int, column: int) -> Look:
        own = self.table.columns[column]
        place = self.rows[row]
        is_included = bool(self.table.included[place])
        if own.role.is_numeric:
            return self._look_of_number(own, place, soft=not is_included or self._is_unticked(own))
        text = own.texts[place]
        tick = is_included if own.role is Role.ID else None
        return Look(text, soft=not is_included, tick=tick, tip=text if len(text) > LONG_TEXT else "")

    def heading(self, column: int) -> Look:
        own = self.table.columns[column]
        name = pretty(own.name) if own.role.is_numeric else own.name
        return Look(
            f"{name}{self.arrow(own.name)}\n{_second_line(own)}",
            soft=own.name not in self._ticked,
            right=own.role.is_numeric,
            tip=self._about(own),
        )

    def row_heading(self, row: int) -> LegendEntry:
        place = self.rows[row]
        if self._kinds[place] != Kind.SAMPLE:
            return LegendEntry(self._kinds[place].capitalize(), screen_style().soft, 0, hollow=True)
        if self.table.keys[place] in self.presenter.project.unknowns:
            return LegendEntry(UNKNOWN, screen_style().ink, STAR)
        if self._colouring and (self._colouring.labels[place] > 0 or self._is_stray[place]):
            return self._colouring.looks[self._colouring.labels[place]]
        return LegendEntry("")

    def side_texts(self) -> list[str]:
        """List every text that may head a row."""
        texts = []
        if self._colouring:
            texts += [look.text for look in self._colouring.looks[1:]]
            if self._is_stray.any():
                texts.append(self._colouring.looks[UNGROUPED].text)
        if self.presenter.project.unknowns:
            texts.append(UNKNOWN)
        return texts + [kind.capitalize() for kind in set(self._kinds) - {Kind.SAMPLE}]

    def flags(self, index: Any) -> Qt.ItemFlag:
        return EDITABLE_AND_TICKABLE if index.column() == 0 else EDITABLE

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.EditRole:
            return self.table.columns[index.column()].text(self.rows[index.row()])
        return super().data(index, role)

    def setData(self, index: Any, text: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        return self.enter(index.row(), index.column(), text)

    def enter(self, row: int, column: int, text: str) -> bool:
        """Enter a text in a cell in sight, and tell whether it was taken at once."""
        return type_in_cell(self.presenter, int(self.rows[row]), self.table.columns[column].name, text)

    def _look_of_number(self, column: Column, row: int, soft: bool) -> Look:
        status = column.status[row]
        text = column.texts[row]
        if status == Status.MEASURED and not text:
            text = f"{column.values[row]:.7g}"
        used = self._replacements.text(row, column.name) if self._replacements else ""
        is_outside = column.name in self._outside_range and self._outside_range[column.name][row]
        if is_outside and not used and self._kinds[row] == Kind.SAMPLE:
            return Look(text, mix(AMBER, screen_style().paper, 0.45), soft=soft, right=True, tip=OUTSIDE_RANGE)
        if column.role is not Role.MEASUREMENT or (status == Status.MEASURED and not used):
            return Look(text, soft=soft, right=True)

        about = STATUS_WORDS[status]
        if status == Status.UNREADABLE and parse_cell(text).value > (whole(column.unit) or np.inf):
            about = f"Impossible: {text} {column.unit} is more than the whole"
        if used:
            about += f"; {used} is used in its place"
        if used and not text:
            return Look(f"≈ {used}", shade(status), soft=True, right=True, tip=about)
        return Look(text, shade(status), soft=soft, right=True, tip=about)

    def _about(self, column: Column) -> str:
        lines = [f"{ROLES[column.role]} of {column.error_of}" if column.error_of else ROLES[column.role]]
        if column.sigmas != 1:
            lines.append(f"Stated as {column.sigmas:g}σ, and divided by {column.sigmas:g} for use")
        if column.formula:
            lines.append(f"Computed as {pretty(written(column.formula.expression))}")
        elif column.header not in ("", column.name):
            lines.append(f"In the file: {column.header}")
        if self._is_unticked(column):
            lines.append("Not ticked for clustering")
        lines.append("Double-click to sort; right-click to rename and more")
        return "\n".join(lines)

    def _is_unticked(self, column: Column) -> bool:
        return column.role is Role.MEASUREMENT and column.name not in self._ticked

    def _arranged(self) -> Ints:
        rows = self._sorted_rows()
        if self.hides_other_rows and self.query:
            return rows[self.found()[rows].any(axis=1)]
        return rows

    def _sorted_rows(self) -> Ints:
        if self.sorted_by:
            name, falling = self.sorted_by
            if name in self.table.names:
                return column_ordering(self.table.column(name), falling)
            if name is BY_CLASS and self._colouring:
                labels = self._colouring.labels
                return ordering(np.where(labels > 0, labels, np.nan), falling)
        return np.arange(len(self.table))


def _second_line(column: Column) -> str:
    """The unit, and the kind of column if it is no plain measurement."""
    words = [column.unit] if column.unit else []
    if column.formula:
        words.append("derived")
    elif column.role is not Role.MEASUREMENT:
        words.append(ROLES[column.role].lower())
    return " · ".join(words)
