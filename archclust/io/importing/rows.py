"""Which rows below the header are objects, and why the others are not."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import ArchClustError
from ...model.table import Role
from ...model.units import unit_named
from .plan import ColumnPlan, SkipReason
from .row_labels import Statistic, statistic_label
from .sheet import CellKind, OrientedSheet, Sheet, as_text
from .statistics import find_statistics


def rows_to_skip(
    sheet: OrientedSheet, header_rows: Sequence[int], columns: Sequence[ColumnPlan]
) -> dict[int, SkipReason]:
    """Give the reason for each row that is not blank, not in the header and not an object."""
    measured = [plan.index for plan in columns if plan.role == Role.MEASUREMENT]
    start = max(header_rows, default=-1) + 1
    filled = sheet.filled_rows.tolist()
    skipped = {row: _reason_above_data(sheet, row) for row in filled if row < start and row not in header_rows}
    has_results = sheet.is_result[:, measured].sum(axis=1) > 0
    has_texts = sheet.is_text[:, measured].sum(axis=1) > 1
    body = [row for row in filled if row >= start]
    for position, row in enumerate(body):
        names = _names_in(sheet, row, measured) if has_texts[row] else {}
        if len(names) > 1 and position and _differs_from_header(sheet, names, header_rows):
            skipped |= dict.fromkeys(body[position:], SkipReason.SECOND_TABLE)
            break
        if len(names) > 1 or not has_results[row]:
            skipped[row] = SkipReason.NO_MEASUREMENTS
    return skipped | find_statistics(sheet, [row for row in body if row not in skipped], columns)


def heading_rows(sheet: OrientedSheet, skipped: Mapping[int, SkipReason], data_rows: Sequence[int]) -> tuple[int, ...]:
    """Find the lines of one label that name the rows under them, if every object stands under one."""
    objects = set(data_rows)
    filled = sheet.filled_rows.tolist()
    headings = []
    for row, following in pairwise(filled):
        if skipped.get(row) is not SkipReason.NO_MEASUREMENTS or following not in objects:
            continue
        if len(sheet.labels(row)) == 1 and np.count_nonzero(sheet.kinds[row]) <= 2:  # a running number may go with it
            headings.append(row)
    return tuple(headings) if len(headings) > 1 and headings[0] < data_rows[0] else ()


def check_field_counts(sheet: Sheet, header_rows: Sequence[int], data_rows: Sequence[int]) -> None:
    """Refuse a row with a stray separator, which shifts the rest of it under the wrong names."""
    if not sheet.lengths or not header_rows:
        return
    width = max(sheet.lengths[row] for row in header_rows)
    for row in data_rows:
        if sheet.separator == " " and sheet.lengths[row] != width:
            remedy = "Spaces can't mark empty cells or stand in names: save the table as .csv or with tabs."
        elif sheet.lengths[row] > width and (sheet.kinds[row, width:] >= CellKind.RESULT).any():
            remedy = "Name every column, and put quotation marks around any name or number that holds the separator."
        else:
            continue
        raise ArchClustError(f"Row {row + 1} has {sheet.lengths[row]} fields, but the header has {width}. {remedy}")


def _reason_above_data(sheet: OrientedSheet, row: int) -> SkipReason:
    label = statistic_label(as_text(sheet.cells[row, sheet.kinds[row].astype(bool).argmax()]))
    states_limits = label and label.statistic == Statistic.LIMIT and sheet.is_result[row].sum() > 2
    return SkipReason.LIMIT if states_limits else SkipReason.TITLE


def _names_in(sheet: OrientedSheet, row: int, columns: Sequence[int]) -> dict[int, str]:
    """The analytes and units that stand where numbers should, as in a header."""
    names = {column: _meaning(sheet.cells[row, column]) for column in columns if sheet.is_text[row, column]}
    return {column: name for column, name in names.items() if name}


def _differs_from_header(sheet: OrientedSheet, names: dict[int, str], header_rows: Sequence[int]) -> bool:
    in_header = {(column, _meaning(sheet.cells[row, column])) for column in names for row in header_rows}
    return not in_header.issuperset(names.items())


def _meaning(cell: object) -> str:
    analyte = recognise(str(cell))
    return unit_named(str(cell)) or (analyte.formula + analyte.unit if analyte else "")
