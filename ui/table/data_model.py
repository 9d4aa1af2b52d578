"""The project's table as the editor shows it. Sorting and filtering change only the order of the rows in sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from archclust.analysis.results import Results
from archclust.figures.colouring import Colouring, colouring
from archclust.figures.layers import STAR
from archclust.figures.scene import LegendEntry
from archclust.figures.style import ALERT, mix
from archclust.model.arrays import Bools
from archclust.model.cells import Status
from archclust.model.chemistry import pretty
from archclust.model.search import column_ordering, matches, ordering
from archclust.model.table import Column, Role
from archclust.model.table_edits import set_cells

from ..presenter import ProjectPresenter
from ..theme import screen_style
from .grid import Look
from .linked import LinkedModel, decimal_mark

BELOW, MISSING, REPLACED = "#56b4e9", "#8c8c8c", "#9b7fe0"
SHADES = {Status.BELOW_DETECTION: BELOW, Status.MISSING: MISSING, Status.UNREADABLE: ALERT}
STATES = {
    Status.MEASURED: "Too low for a logarithm",
    Status.BELOW_DETECTION: "Below detection",
    Status.MISSING: "Missing",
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
BY_CLASS = None  # in place of a column's name, to sort by cluster or group


def shade(colour: str) -> str:
    return mix(colour, screen_style().paper, 0.32)


class DataModel(LinkedModel):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.presenter, self.table = presenter, presenter.project.table
        self.query, self.scope, self.filters = "", "", False
        self._results: Results | None = None
        self._classes: Colouring | None = None
        self._used = self._unused = set[str]()

    def follow(self, arrange: bool = False) -> None:
        """Rows stay where they are while cells are edited, unless asked to `arrange` themselves."""
        project, results = self.presenter.project, self.presenter.results
        arrange = arrange or self.keys is not project.table.keys
        self.table, self.keys = project.table, project.table.keys
        self._used = {column.name for column in project.recipe.variables(self.table)}
        self._unused = {column.name for column in self.table.having(Role.MEASUREMENT)} - self._used
        self._results = results if results and results.project.table is self.table else None
        if self._results or arrange or not results:
            objects = self._results if self._results and self._results.of_objects else None
            self._classes = colouring(objects, screen_style(), keys=self.keys) if objects else None
        if self._results:
            self._places = np.full(len(self.table), -1)
            self._places[self._results.pipeline.scope.rows] = np.arange(len(self._results.pipeline.scope.rows))
            self._variables = {name: j for j, name in enumerate(self._results.prepared.measured.names)}
        self.reshape(self._arranged() if arrange else self.rows, len(self.table.columns))

    def found(self) -> Bools:
        """The cells that match the query, for each row of the table."""
        nothing = np.zeros(len(self.table), bool)
        searched = [
            self.query and (self.scope not in self.table.names or self.scope == c.name) for c in self.table.columns
        ]
        return np.column_stack(
            [matches(c, self.query) if on else nothing for c, on in zip(self.table.columns, searched)]
        )

    def look(self, row: int, column: int) -> Look:
        own, row = self.table.columns[column], self.rows[row]
        soft = not self.table.included[row] or self._is_unused(own)
        if not own.role.is_numeric:
            text = own.texts[row]
            return Look(
                text, "", soft, tick=None if column else bool(self.table.included[row]), tip=text * (len(text) > 20)
            )
        status, text = own.status[row], own.texts[row] or ("" if own.status[row] else f"{own.values[row]:.7g}")
        used = self._replacement(row, own)
        if not (status or used) or own.role is not Role.MEASUREMENT:
            return Look(text, "", soft, True)
        about = STATES[status] + (f"; {used} is used in its place" if used else "")
        return Look(
            text or (used and f"≈ {used}"), shade(SHADES.get(status, REPLACED)), soft or not text, True, tip=about
        )

    def heading(self, column: int) -> Look:
        own = self.table.columns[column]
        under = (
            own.unit if own.role is Role.MEASUREMENT else " · ".join(filter(None, [own.unit, ROLES[own.role].lower()]))
        )
        about = [ROLES[own.role] + (f" of {own.error_of}" if own.error_of else "")]
        about += [f"In the file: {own.header}"] * bool(own.header not in ("", own.name))
        about += ["Not ticked for clustering"] * self._is_unused(own) + [
            "Double-click to sort; right-click to rename and more"
        ]
        name = pretty(own.name) if own.role.is_numeric else own.name
        return Look(
            f"{name}{self.arrow(own.name)}\n{under}",
            "",
            own.name not in self._used,
            own.role.is_numeric,
            tip="\n".join(about),
        )

    def row_heading(self, row: int) -> LegendEntry:
        if self.table.keys[self.rows[row]] in self.presenter.project.unknowns:
            return LegendEntry("Unknown", screen_style().ink, STAR)
        label = self._classes.labels[self.rows[row]] if self._classes else 0
        return self._classes.looks[label] if self._classes and label else LegendEntry("")

    def side_texts(self) -> list[str]:
        names = [look.text for look in self._classes.looks[1:]] if self._classes else []
        return names + ["Unknown"] * bool(self.presenter.project.unknowns)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return EDITABLE

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.EditRole:
            return self.table.columns[index.column()].text(self.rows[index.row()])
        return super().data(index, role)

    def setData(self, index: Any, text: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.presenter.run(lambda _: self.enter(index.row(), index.column(), text))
        return True

    def enter(self, row: int, column: int, text: str) -> None:
        texts, comma = {self.table.columns[column].name: [text]}, decimal_mark() == ","
        self.presenter.controller.apply(
            "Edit a cell", set_cells(self.presenter.project, self.rows[[row]], texts, comma)
        )

    def _is_unused(self, column: Column) -> bool:
        return column.name in self._unused

    def _replacement(self, row: int, column: Column) -> str:
        if not self._results or self._places[row] < 0 or column.name not in self._variables:
            return ""
        cell, prepared = (self._places[row], self._variables[column.name]), self._results.prepared
        return f"{prepared.measured.values[cell]:.4g}" if prepared.replaced[cell] else ""

    def _arranged(self) -> np.ndarray:
        table = self.table
        rows, (name, falling) = np.arange(len(table)), self.sorted_by or ("", False)
        if name in table.names:
            rows = column_ordering(table.column(name), falling)
        elif name is BY_CLASS and self._classes:
            rows = ordering(np.where(self._classes.labels > 0, self._classes.labels, np.nan), falling)
        return rows[self.found()[rows].any(axis=1)] if self.filters and self.query else rows
