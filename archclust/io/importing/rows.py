"""Which rows below the header are objects, and why the others are not."""

from collections.abc import Sequence

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import ArchClustError
from ...model.table import Role
from ...model.units import unit_named
from . import vocabulary as known
from .plan import ColumnPlan
from .sheet import Kind, Sheet, View

TITLE = "above the header"
NO_MEASUREMENTS = "no measurements"
STATISTICS = "a mean, total, limit or other statistic"
SECOND_TABLE = "under a second header with other columns or units"


def rows_to_skip(view: View, header_rows: Sequence[int], columns: Sequence[ColumnPlan]) -> dict[int, str]:
    """The reason for each row that is not blank, not in the header and not an object."""
    measured = [plan.index for plan in columns if plan.role == Role.MEASUREMENT]
    start = max(header_rows, default=-1) + 1
    filled = np.flatnonzero(view.kinds.any(axis=1)).tolist()
    skipped = {row: TITLE for row in filled if row < start and row not in header_rows}
    has_results = (view.kinds[:, measured] >= Kind.RESULT).any(axis=1)
    body = [row for row in filled if row >= start]
    for position, row in enumerate(body):
        if not has_results[row]:
            if position and _is_another_header(view, row, header_rows, measured):
                skipped |= dict.fromkeys(body[position:], SECOND_TABLE)
                break
            skipped[row] = NO_MEASUREMENTS
    candidates = [row for row in body if row not in skipped]
    return skipped | dict.fromkeys(_statistics(view, candidates, columns), STATISTICS)


def check_field_counts(sheet: Sheet, header_rows: Sequence[int], data_rows: Sequence[int]) -> None:
    """A stray separator shifts the rest of its row under the wrong names."""
    if not sheet.lengths or not header_rows:
        return
    width = max(sheet.lengths[row] for row in header_rows)
    for row in data_rows:
        if sheet.separator == " " and sheet.lengths[row] != width:
            remedy = "Spaces can't mark empty cells or stand in names: save the table as .csv or with tabs."
        elif sheet.lengths[row] > width and (sheet.kinds[row, width:] >= Kind.RESULT).any():
            remedy = "Name every column, and put quotation marks around any name or number that holds the separator."
        else:
            continue
        raise ArchClustError(f"Row {row + 1} has {sheet.lengths[row]} fields, but the header has {width}. {remedy}")


def _is_another_header(view: View, row: int, header_rows: Sequence[int], measured: Sequence[int]) -> bool:
    def meaning(text: object) -> str:
        analyte = recognise(str(text))
        return unit_named(str(text)) or (analyte.formula + analyte.unit if analyte else "")

    named = {column: meaning(view.cells[row, column]) for column in measured if view.kinds[row, column] == Kind.TEXT}
    named = {column: name for column, name in named.items() if name}
    return len(named) > 1 and any(
        all(name != meaning(view.cells[above, column]) for above in header_rows) for column, name in named.items()
    )


def _statistics(view: View, rows: Sequence[int], columns: Sequence[ColumnPlan]) -> set[int]:
    certain: dict[int, str] = {}
    possible: dict[int, str] = {}
    for plan in columns:
        if known.FREE_TEXT & set(known.words(plan.header)) and plan.role != Role.ID and plan.index:
            continue
        labelled = np.array(rows, int)[np.isin(view.kinds[rows, plan.index], (Kind.TEXT, Kind.RESULT))].tolist()
        if plan.role and plan.role.is_numeric:
            labelled = [row for row in labelled if view.kinds[row, plan.index] == Kind.TEXT] if not plan.index else []
        for row in labelled:
            label = str(view.cells[row, plan.index]).lower()
            if known.STATISTIC.fullmatch(label) or (plan.role == Role.ID and known.STATISTIC_IN_NAME.search(label)):
                certain[row] = label
            elif len(label) < 40 and known.SHORT_STATISTIC.fullmatch(label):
                possible[row] = label
    found = _with_neighbours(set(certain), possible)
    means = {row for row, label in certain.items() if known.MEAN.search(label)}
    # Where means outnumber single analyses, as in a published table, they are the objects.
    return found - means if len(means) > len(rows) - len(found) else found


def _with_neighbours(certain: set[int], possible: dict[int, str]) -> set[int]:
    """'SD' or 'Max' is a statistic only next to another one, and not as the label of several rows running."""
    alone = {row for row, label in possible.items() if label not in (possible.get(row - 1), possible.get(row + 1))}
    found = certain | {
        row + step
        for row in alone
        if possible[row].startswith("min") and possible.get(row + 1, "").startswith("max")
        for step in (0, 1)
    }
    for row in sorted(alone) + sorted(alone, reverse=True):
        if row - 1 in found or (row + 1 in found and len(possible[row]) > 2):
            found.add(row)
    return found
