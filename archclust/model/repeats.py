"""Averaging the repeat readings of each sample."""

from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats, Ints
from .cells import Status
from .groups import unused_name
from .messages import ArchClustError, count
from .project import Project
from .table import Column, Role, Table
from .table_edits import with_table


def average_repeats(project: Project, by: str) -> Project:
    """Rows with the same text in the column `by` become one, which has that text as its id.

    Unticked readings do not count, unless a sample has no other.
    """
    table, names = project.table, project.table.column(by).texts
    firsts: dict[str | int, int] = {}
    leaders = np.array([firsts.setdefault(name or row, row) for row, name in enumerate(names.tolist())])
    heads, sample = np.unique(leaders, return_inverse=True)
    if table.holds_distances or len(heads) == len(table):
        raise ArchClustError(f"No two rows have the same {by}. Choose the column that names the sample.")
    included = np.bincount(sample, table.included) > 0
    counted = table.included | ~included[sample]

    ids = np.where(names[heads] == "", table.ids[heads], names[heads])
    columns, stated = [replace(table.columns[0].take(heads), texts=ids)], {c.error_of: c for c in table.columns}
    for column in table.columns[1:]:
        if column.role is Role.DESCRIPTION:
            columns.append(_described(column, heads, sample))
        elif column.role is not Role.ERROR:
            mean, spread = _averaged(column, heads, sample, counted)
            columns.append(mean)
            if column.role is Role.MEASUREMENT:
                columns.append(_errors(table, column, stated.get(column.name), spread, sample, counted))
    columns.append(Column.of_numbers(unused_name("Readings", table.names), Role.AUXILIARY, _sums(sample, counted)))
    return with_table(project, Table(tuple(columns), table.keys[heads], included)).recording(
        f"Repeat readings with the same {by} were averaged ({len(table):,} readings, {count(len(heads), 'sample')}), "
        "with their standard deviation kept as the error; only readings above detection were averaged, and a value "
        "counted as below detection where most of its readings were."
    )


def _sums(sample: Ints, values: Floats | Bools) -> Floats:
    return np.bincount(sample, values).astype(float)


def _averaged(column: Column, heads: Ints, sample: Ints, counted: Bools) -> tuple[Column, Floats]:
    measured, below = (counted & (column.status == status) for status in (Status.MEASURED, Status.BELOW_DETECTION))
    n, is_below = _sums(sample, measured), _sums(sample, below) > _sums(sample, measured)
    means = _sums(sample, np.where(measured, column.values, 0)) / np.where(n > 0, n, np.nan)
    squares = _sums(sample, np.where(measured, column.values - means[sample], 0) ** 2)
    limits = np.full(len(heads), np.nan)
    np.fmax.at(limits, sample[below], column.values[below])
    status = np.select([is_below, n > 0], [Status.BELOW_DETECTION, Status.MEASURED], Status.MISSING).astype(np.uint8)
    mean = replace(column, values=np.where(is_below, limits, means), status=status, texts=np.full(len(n), "", object))
    return mean.scaled(1), np.sqrt(squares / np.where((n > 1) & ~is_below, n - 1, np.nan))


def _errors(
    table: Table, column: Column, stated: Column | None, spread: Floats, sample: Ints, counted: Bools
) -> Column:
    """A single reading keeps the error that the lab stated."""
    if stated:
        rows = np.flatnonzero(counted & (column.status == Status.MEASURED) & np.isnan(spread[sample]))
        spread[sample[rows]] = stated.values[rows]
    name = stated.name if stated else unused_name(f"{column.name} error", table.names)
    return replace(Column.of_numbers(name, Role.ERROR, spread), unit=column.unit, error_of=column.name)


def _described(column: Column, heads: Ints, sample: Ints) -> Column:
    seen: list[dict[str, None]] = [{} for _ in heads]
    for own, text in zip(sample.tolist(), column.texts.tolist()):
        seen[own][text] = None
    return replace(column.take(heads), texts=np.array([" / ".join(filter(None, texts)) for texts in seen], object))
