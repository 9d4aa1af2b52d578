"""Reads a sheet by its layout."""

import re
from dataclasses import dataclass

import numpy as np

from ...model.cells import Status, decimal_evidence, parse_cell
from ...model.messages import ArchClustError, Note
from ...model.quality import Control
from ...model.table import Role, Table
from .assembly import assemble, check_usable
from .exported import stated_controls, with_states
from .numeric import ColumnCells
from .plan import Layout, SkipReason
from .report import write_report
from .sheet import OrientedSheet, Sheet, as_text

_TIME_STAMP = re.compile(r"\s+\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\s+\d\d?:\d\d.*")


@dataclass(frozen=True)
class Imported:
    table: Table
    report: tuple[Note, ...]  # what was read, skipped and assumed
    unknowns: frozenset[int] = frozenset()  # keys; only a table that ArchClust exported states any
    holds_not_detected: bool = False  # whether a measurement says n.d.
    controls: tuple[Control, ...] | None = None  # the standards and blanks, if the table states which they are
    unread: tuple[Sheet, ...] = ()  # the file's other sheets with numbers, unless the user named this one


class DecimalMarkInDoubt(ArchClustError):
    """Raised with the doubt alone, as the window and the command line each have their own way to settle it."""


def build_table(sheet: Sheet, layout: Layout) -> Imported:
    """Make the table and its report."""
    oriented = sheet.oriented(layout.transposed)
    rows = list(layout.data_rows)
    check_usable(layout.columns, len(rows))
    if not layout.decimal:
        raise DecimalMarkInDoubt(
            f"{_doubtful_number(oriented, layout)} may have a decimal mark or a thousands mark, "
            "and the other numbers don't tell which."
        )
    cells = [ColumnCells(own, kinds) for own, kinds in zip(oriented.cells[rows].T, oriented.kinds[rows].T)]
    assembly = assemble(layout, cells, _limits_in_a_row(oriented, layout), _headings(oriented, layout))
    table, unknowns = with_states(assembly.table)
    holds_not_detected = any(
        assembly.numbers[plan.index].not_detected.any() for plan in layout.having(Role.MEASUREMENT)
    )
    controls = stated_controls(assembly.table) if layout.is_stated else None
    return Imported(table, write_report(sheet, layout, assembly), unknowns, holds_not_detected, controls)


def _limits_in_a_row(sheet: OrientedSheet, layout: Layout) -> dict[int, float]:
    """Of several rows of limits, the lowest are those of detection."""
    limits: dict[int, float] = {}
    for row in layout.skipped_rows:
        if row.reason is not SkipReason.LIMIT:
            continue
        for plan in layout.having(Role.MEASUREMENT):
            cell = parse_cell(as_text(sheet.cells[row.index, plan.index]), layout.decimal)
            if cell.status != Status.ABOVE_RANGE and 0 < cell.value < limits.get(plan.index, np.inf):
                limits[plan.index] = cell.value
    return limits


def _headings(sheet: OrientedSheet, layout: Layout) -> list[str]:
    """The heading that each object stands under, without the time that an instrument adds to it."""
    if not layout.heading_rows:
        return []
    texts = ["", *(_TIME_STAMP.sub("", sheet.labels(row)[0]) for row in layout.heading_rows)]
    return [texts[place] for place in np.searchsorted(layout.heading_rows, layout.data_rows, side="right")]


def _doubtful_number(sheet: OrientedSheet, layout: Layout) -> str:
    numeric = [plan.index for plan in layout.columns if plan.is_numeric]
    for row in layout.data_rows:
        for column in numeric:
            cell = sheet.cells[row, column]
            if isinstance(cell, str) and decimal_evidence(cell).doubted:
                return f"“{cell}” in cell {sheet.address(row, column)}"
    return "A number"
