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

TITLE = "above the data"
NO_MEASUREMENTS = "no measurements"
STATISTICS = "a mean, total, limit or other statistic"
SECOND_TABLE = "under a second header with other columns or units"


def rows_to_skip(view: View, header_rows: Sequence[int], columns: Sequence[ColumnPlan]) -> dict[int, str]:
    """The reason for each row that is not blank, not in the header and not an object."""
    measured = [plan.index for plan in columns if plan.role == Role.MEASUREMENT]
    start = max(header_rows, default=-1) + 1
    filled = np.flatnonzero(view.kinds.any(axis=1)).tolist()
    skipped = {row: TITLE for row in filled if row < start and row not in header_rows}
    has_results = np.any(view.kinds[:, measured] >= Kind.RESULT, axis=1)
    has_texts = np.sum(view.kinds[:, measured] == Kind.TEXT, axis=1) > 1
    body = [row for row in filled if row >= start]
    for position, row in enumerate(body):
        names = _names_in(view, row, measured) if has_texts[row] else {}
        if len(names) > 1 and position and _differs_from_header(view, names, header_rows):
            skipped |= dict.fromkeys(body[position:], SECOND_TABLE)
            break
        if len(names) > 1 or not has_results[row]:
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


def _names_in(view: View, row: int, columns: Sequence[int]) -> dict[int, str]:
    """The analytes and units that stand where numbers should, as in a header."""
    names = {column: _meaning(view.cells[row, column]) for column in columns if view.kinds[row, column] == Kind.TEXT}
    return {column: name for column, name in names.items() if name}


def _differs_from_header(view: View, names: dict[int, str], header_rows: Sequence[int]) -> bool:
    return any(all(name != _meaning(view.cells[row, column]) for row in header_rows) for column, name in names.items())


def _meaning(cell: object) -> str:
    analyte = recognise(str(cell))
    return unit_named(str(cell)) or (analyte.formula + analyte.unit if analyte else "")


def _statistics(view: View, rows: Sequence[int], columns: Sequence[ColumnPlan]) -> set[int]:
    certain: dict[int, str] = {}
    possible: dict[int, str] = {}
    for plan in columns:
        if known.FREE_TEXT & set(known.words(plan.header)) and plan.role != Role.ID and plan.index:
            continue
        is_numeric = plan.role and plan.role.is_numeric
        if is_numeric and plan.index:
            continue
        kinds = [Kind.TEXT] if is_numeric else [Kind.TEXT, Kind.RESULT]  # LOD reads as a result
        for row in np.array(rows, int)[np.isin(view.kinds[rows, plan.index], kinds)].tolist():
            label = str(view.cells[row, plan.index]).lower()
            if known.STATISTIC.fullmatch(label) or (plan.role == Role.ID and known.STATISTIC_IN_NAME.search(label)):
                certain[row] = label
            elif len(label) < 40 and known.SHORT_STATISTIC.fullmatch(label):
                possible[row] = label
    described = [plan.index for plan in columns if plan.role in (Role.ID, Role.DESCRIPTION)]
    unlabelled = {row for row, kinds in zip(rows, view.kinds[:, described][rows]) if described and not kinds.any()}
    possible |= dict.fromkeys(unlabelled, "")
    found = _with_neighbours(set(certain), possible)
    means = {row for row, label in certain.items() if known.MEAN.search(label)}
    # Where means outnumber single analyses, as in a published table, they are the objects.
    return found - means if len(means) > len(rows) - len(found) else found


def _with_neighbours(certain: set[int], possible: dict[int, str]) -> set[int]:
    """'SD', 'Max' or no label at all is a statistic only next to another one, and not in several rows running."""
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
