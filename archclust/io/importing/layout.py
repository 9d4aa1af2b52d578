"""Guesses how a sheet is laid out."""

from collections.abc import Sequence

import numpy as np

from ...model.cells import says_not_detected
from ...model.chemistry import recognise
from ...model.messages import ArchClustError
from ...model.table import Role
from .columns import plan_columns
from .header_rows import find_header_rows, is_transposed
from .headers import Header, read_headers
from .notation import defined_not_detected, distinct_texts, guess_decimal
from .plan import ColumnPlan, Layout, SkippedRow
from .roles import Source
from .rows import check_field_counts, rows_to_skip
from .sheet import Kind, Sheet, View

_LISTS_ANALYTES = {"element", "analyte", "oxide", "component", "compound", "parameter", "variable"}


def guess_layout(sheet: Sheet, *, transposed: bool | None = None, header_rows: Sequence[int] | None = None) -> Layout:
    """Given the orientation or the header rows, the rest is guessed to suit them."""
    _check_has_numbers(sheet)
    _check_one_object_a_row(sheet)
    view = sheet.view(is_transposed(sheet) if transposed is None else transposed)
    header_rows = find_header_rows(view) if header_rows is None else tuple(header_rows)
    headers = read_headers(view, header_rows)
    start = max(header_rows, default=-1) + 1

    # Roles tell which rows are objects, and are then guessed again from those rows alone.
    rows = (np.flatnonzero((view.kinds[start:] >= Kind.RESULT).any(axis=1)) + start).tolist()
    skipped = rows_to_skip(view, header_rows, columns := _plans(view, headers, rows))
    data_rows = [row for row in rows if row not in skipped]
    if data_rows and data_rows != rows:
        columns = _plans(view, headers, data_rows)
    if not view.transposed:
        check_field_counts(sheet, header_rows, rows)

    auxiliary = [plan.index for plan in columns if plan.role == Role.AUXILIARY]
    measured = [plan.index for plan in columns if plan.role in (Role.MEASUREMENT, Role.ERROR)]
    texts = distinct_texts(view.cells[np.ix_(data_rows, measured)])
    decimal = guess_decimal(texts, sheet.separator)
    if not decimal or not any("." in text or "," in text for text in texts):
        decimal = guess_decimal(texts | distinct_texts(view.cells[np.ix_(data_rows, auxiliary)]), sheet.separator)
    holds_not_detected = any(says_not_detected(text) for text in texts if len(text) < 6)
    return Layout(
        view.transposed,
        header_rows,
        tuple(data_rows),
        tuple(SkippedRow(row, reason) for row, reason in sorted(skipped.items())),
        tuple(columns),
        decimal,
        defined_not_detected([sheet]) if holds_not_detected else None,
        holds_not_detected,
    )


def _plans(view: View, headers: Sequence[Header], rows: Sequence[int]) -> list[ColumnPlan]:
    cells, kinds = view.cells[list(rows)], view.kinds[list(rows)]
    sources = [Source(index, header, cells[:, index], kinds[:, index]) for index, header in enumerate(headers)]
    return plan_columns(sources, view.transposed)


def _check_has_numbers(sheet: Sheet) -> None:
    subject = "The table" if sheet.separator or not sheet.name else f"The sheet “{sheet.name}”"
    if sheet.refusal:
        raise ArchClustError(f"{subject} was not read. {sheet.refusal}")
    if not sheet.kinds.any():
        raise ArchClustError(f"{subject} is empty. Choose a sheet or file that holds the measurements.")
    if (sheet.kinds >= Kind.RESULT).any():
        return
    if any(text.startswith("=") for text in sheet.cells[sheet.kinds == Kind.MARK]):
        raise ArchClustError(f"{subject} holds formulas that were never calculated. Open it in a spreadsheet and save.")
    raise ArchClustError(
        f"{subject} holds a header or text, but no numbers. It needs a row of names, then a row for each object."
    )


def _check_one_object_a_row(sheet: Sheet) -> None:
    view = sheet.view()
    for row, column in np.argwhere(view.kinds[:20] == Kind.TEXT).tolist():
        if view.cells[row, column].lower() in _LISTS_ANALYTES:
            below = view.cells[row + 1 :, column][view.kinds[row + 1 :, column] == Kind.TEXT][:1000].tolist()
            analytes = [label for label in below if recognise(label)]
            if len(analytes) > 0.8 * len(below) and 1 < len(set(analytes)) <= len(analytes) / 2:
                raise ArchClustError(
                    f"The elements repeat down {view.columns_label([column])}, so an object fills several rows. "
                    "Make a pivot table with a row for each object and a column for each element."
                )
