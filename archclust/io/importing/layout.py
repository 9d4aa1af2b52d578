"""Guesses how a sheet is laid out."""

from collections.abc import Sequence

import numpy as np

from ...model.arrays import Codes
from ...model.messages import ArchClustError
from ...model.table import Role
from . import vocabulary as known
from .columns import plan_columns
from .header_rows import find_header_rows, is_transposed
from .headers import Header, read_headers
from .notation import defined_sigmas, guess_decimal, has_mark
from .plan import ColumnPlan, Layout, SkippedRow, SkipReason
from .raw_column import RawColumn
from .rows import check_field_counts, heading_rows, rows_to_skip
from .sheet import CellKind, OrientedSheet, Sheet, Values, as_text


def guess_layout(sheet: Sheet, *, transposed: bool | None = None, header_rows: Sequence[int] | None = None) -> Layout:
    """Guess the layout. Given the orientation or the header rows, the rest is guessed to suit them."""
    check_has_numbers(sheet)
    oriented = sheet.oriented(is_transposed(sheet) if transposed is None else transposed)
    header_rows = find_header_rows(oriented) if header_rows is None else tuple(header_rows)
    headers = read_headers(oriented, header_rows)
    start = max(header_rows, default=-1) + 1

    # Roles tell which rows are objects, and are then guessed again from those rows alone.
    rows = (np.flatnonzero(oriented.is_result[start:].any(axis=1)) + start).tolist()
    columns = _plans(oriented, headers, rows)
    skipped = rows_to_skip(oriented, header_rows, columns)
    data_rows = [row for row in rows if row not in skipped]
    if data_rows and data_rows != rows:
        columns = _plans(oriented, headers, data_rows)
    if not oriented.transposed:
        check_field_counts(sheet, header_rows, [row for row in rows if skipped.get(row) is not SkipReason.SECOND_TABLE])

    notes = [label for row in skipped for label in oriented.labels(row) if " " in label]
    return Layout(
        transposed=oriented.transposed,
        header_rows=header_rows,
        data_rows=tuple(data_rows),
        skipped_rows=tuple(SkippedRow(row, skipped[row]) for row in sorted(skipped)),
        columns=tuple(columns),
        decimal=_decimal(oriented, data_rows, columns, sheet.separator),
        sigmas=_sigmas_in_a_column(oriented, data_rows, columns) or defined_sigmas(notes) or 1.0,
        heading_rows=heading_rows(oriented, skipped, data_rows),
    )


def check_has_numbers(sheet: Sheet) -> None:
    """Refuse a sheet that can hold no table, and say why."""
    subject = "The table" if sheet.text or not sheet.name else f"The sheet “{sheet.name}”"
    if sheet.refusal:
        raise ArchClustError(f"{subject} was not read. {sheet.refusal}")
    if not sheet.kinds.any():
        raise ArchClustError(f"{subject} is empty. Choose a sheet or file that holds the measurements.")
    if sheet.result_count:
        return
    if any(text.startswith("=") for text in sheet.cells[sheet.kinds == CellKind.MARK]):
        raise ArchClustError(f"{subject} holds formulas that were never calculated. Open it in a spreadsheet and save.")
    raise ArchClustError(
        f"{subject} holds a header or text, but no numbers. It needs a row of names, then a row for each object."
    )


def _plans(sheet: OrientedSheet, headers: Sequence[Header], rows: list[int]) -> list[ColumnPlan]:
    cells = sheet.cells[rows]
    kinds = sheet.kinds[rows]
    columns = [RawColumn(index, header, cells[:, index], kinds[:, index]) for index, header in enumerate(headers)]
    return plan_columns(columns, sheet.transposed)


def _decimal(sheet: OrientedSheet, rows: list[int], columns: Sequence[ColumnPlan], separator: str) -> str:
    """The measurements decide, and the other numbers only where those can't."""

    def block_of(*roles: Role) -> tuple[Values, Codes]:
        places = np.ix_(rows, [plan.index for plan in columns if plan.role in roles])
        return sheet.cells[places], sheet.kinds[places]

    cells, kinds = block_of(Role.MEASUREMENT, Role.ERROR)
    decimal = guess_decimal(cells, kinds, separator)
    if decimal and any(has_mark(cells, kinds, mark) for mark in ".,"):
        return decimal
    cells, kinds = block_of(Role.MEASUREMENT, Role.ERROR, Role.AUXILIARY)
    return guess_decimal(cells, kinds, separator)


def _sigmas_in_a_column(sheet: OrientedSheet, rows: list[int], columns: Sequence[ColumnPlan]) -> float | None:
    """Some instruments state in a column of its own how many standard deviations all their errors are."""
    for plan in columns:
        words = set(known.words(plan.header))
        if "sigma" in words and words <= {"sigma", "value", "level", "n"}:
            stated = {as_text(cell) for cell in sheet.cells[rows, plan.index]} - {""}
            if stated in ({"1"}, {"2"}, {"3"}):
                return float(stated.pop())
    return None
