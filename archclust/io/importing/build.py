"""Reads a sheet by its layout."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...model.cells import decimal_evidence
from ...model.messages import ArchClustError, Note
from ...model.table import MAX_OBJECTS, Column, Role, Table
from .columns import unique
from .numeric import Numbers, read_numbers
from .plan import ColumnPlan, Layout
from .report import write_report
from .sheet import TOO_LARGE, Sheet, Values, View, as_text


@dataclass(frozen=True)
class Imported:
    table: Table
    report: tuple[Note, ...]  # what was read, skipped and assumed


def build_table(sheet: Sheet, layout: Layout) -> Imported:
    view, rows = sheet.view(layout.transposed), list(layout.data_rows)
    plans = [plan for plan in layout.columns if plan.role]
    check_usable(plans, len(rows))
    if layout.must_ask_decimal:
        raise _decimal_question(view, layout)
    cells, kinds = view.cells[rows], view.kinds[rows]
    parts: dict[int, Column | Numbers] = {}
    for plan in plans:
        if plan.role and plan.role.is_numeric:
            units = None if plan.units_in is None else cells[:, plan.units_in]
            source = cells[:, plan.index], kinds[:, plan.index]
            parts[plan.index] = read_numbers(plan, *source, layout.decimal, layout.not_detected, units)
        else:
            parts[plan.index] = text_column(plan, cells[:, plan.index])
    table = assemble(list(parts.values()), len(rows))
    numbers = {index: part for index, part in parts.items() if isinstance(part, Numbers)}
    return Imported(table, write_report(sheet, layout, table, numbers))


def check_usable(plans: Sequence[ColumnPlan], size: int) -> None:
    if size > MAX_OBJECTS:
        raise ArchClustError(TOO_LARGE)
    if not any(plan.role == Role.MEASUREMENT for plan in plans):
        raise ArchClustError(
            "No column of measurements was found. The table needs a row of names, with numbers under them."
        )
    if not size:
        raise ArchClustError("No row under the header holds an object's measurements. Add a row for each object.")


def text_column(plan: ColumnPlan, cells: Values) -> Column:
    assert plan.role
    texts = [as_text(value) for value in cells.tolist()]
    if plan.fill_down:
        for row in range(1, len(texts)):
            texts[row] = texts[row] or texts[row - 1]
    return replace(Column.of_texts(plan.name, plan.role, texts), header=plan.header)


def assemble(parts: Sequence[Column | Numbers], size: int) -> Table:
    """The ids come first, and errors written inside cells follow their measurement as a column."""
    given = [part.column if isinstance(part, Numbers) else part for part in parts]
    taken: set[str] = set()
    given = [replace(column, name=unique(column.name, taken)) for column in given]
    with_errors = {column.error_of for column in given}
    ids = next((column for column in given if column.role == Role.ID), None)
    columns = [ids or Column.of_texts(unique("ID", taken), Role.ID, [str(row + 1) for row in range(size)])]
    for part, column in zip(parts, given):
        if column is not ids:
            columns.append(replace(column, role=Role.DESCRIPTION) if column.role == Role.ID else column)
        lacks_errors = column.role == Role.MEASUREMENT and column.name not in with_errors
        if lacks_errors and isinstance(part, Numbers) and not np.isnan(part.errors).all():
            errors = Column.of_numbers(unique(f"{column.name} error", taken), Role.ERROR, part.errors)
            columns.append(replace(errors, unit=column.unit, error_of=column.name))
    return Table.of(columns)


def _decimal_question(view: View, layout: Layout) -> ArchClustError:
    numeric = [plan.index for plan in layout.columns if plan.role and plan.role.is_numeric]
    cells = ((row, column, view.cells[row, column]) for row in layout.data_rows for column in numeric)
    doubtful = (cell for cell in cells if isinstance(cell[2], str) and decimal_evidence(cell[2]).doubted)
    example = next((f"“{text}” in cell {view.address(row, column)}" for row, column, text in doubtful), "A number")
    return ArchClustError(
        f"{example} may have a decimal mark or a thousands mark, and the other numbers don't tell which. "
        "Choose the decimal mark (on the command line, --decimal , or --decimal .)."
    )
