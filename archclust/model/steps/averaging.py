"""Averaging the repeat readings of each sample."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from msgspec import structs

from ..arrays import Bools, Floats, Ints, Texts
from ..cells import Status
from ..groups import Groups, labels_of, unused_name
from ..messages import count
from ..not_detected import check_defined
from ..table import Column, Role, Table, absolute_errors
from ..units import as_concentration
from .step import Step


class AverageRepeats(Step, frozen=True, tag="average repeats"):
    """Makes one row of each sample's readings. Unticked readings do not count, unless a sample has no other."""

    by: str  # the column that names the sample
    first_rows: tuple[int, ...]  # for each row, the first row of its sample
    readings: str  # the column that it adds, of how many readings were averaged
    kept_apart: tuple[str, ...] = ()  # in words, the readings of one name that were not averaged together

    def apply(self, table: Table) -> Table:
        return _averaged(table, table.column(self.by).texts, np.array(self.first_rows), self.readings)

    def describe(self, table: Table) -> str:
        samples = count(len(set(self.first_rows)), "sample")
        sentence = (
            f"Repeat readings with the same {self.by or 'name'} were averaged ({len(self.first_rows):,} readings, "
            f"{samples}), with their standard deviation kept as the error; only readings above detection were "
            "averaged, and a value counted as below detection where most of its readings were."
        )
        if self.kept_apart:
            sentence += f" Readings {' or '.join(self.kept_apart)} were kept apart."
        return sentence

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        """New readings are averaged among themselves, never with the table's, and never across groups."""
        names = rows.ids
        if self.by in rows.names and rows.column(self.by).texts.any():
            names = rows.column(self.by).texts
        return _averaged(rows, names, first_rows_of(names, labels_of(groups, rows.keys)), self.readings)

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        by = new_names.get(self.by, self.by)
        return structs.replace(self, by=by, readings=new_names.get(self.readings, self.readings))


def first_rows_of(names: Texts, *classes: Ints | Bools) -> Ints:
    """Find, for each row, the first row that has its name and is in its class of every kind. A blank name is alone."""
    identities = zip(names.tolist(), *(each.tolist() for each in classes))
    seen: dict[tuple[object, ...], int] = {}
    first_rows = np.arange(len(names))
    for row, identity in enumerate(identities):
        if names[row]:
            first_rows[row] = seen.setdefault(identity, row)
    return first_rows


@dataclass(frozen=True, eq=False)
class _Samples:
    first_rows: Ints  # (samples,)
    of_row: Ints  # (readings,): the number of each reading's sample
    counted: Bools  # (readings,)

    def sum(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.of_row, values).astype(float)

    def measured(self, column: Column) -> Bools:
        return self.counted & (column.status == Status.MEASURED)


def _averaged(table: Table, names: Texts, first_rows: Ints, readings: str) -> Table:
    firsts, of_row = np.unique(first_rows, return_inverse=True)
    check_defined(table, table.having(Role.MEASUREMENT), np.arange(len(table)))
    included = np.bincount(of_row, table.included) > 0
    samples = _Samples(firsts, of_row, counted=table.included | ~included[of_row])

    ids = np.where(names[firsts] == "", table.ids[firsts], names[firsts])
    columns = [replace(table.columns[0].take(firsts), texts=ids)]
    for column in table.columns[1:]:
        if column.role is Role.DESCRIPTION:
            columns.append(_joined_texts(column, samples))
        elif column.role is not Role.ERROR and column.name != readings:
            means = _means(column, samples)
            columns.append(means)
            if column.role is Role.MEASUREMENT:
                columns.append(_errors(table, column, means, samples))
    if readings:
        columns.append(Column.of_numbers(readings, Role.AUXILIARY, samples.sum(samples.counted)))
    return Table(tuple(columns), table.keys[firsts], included)


def _means(column: Column, samples: _Samples) -> Column:
    """The mean of the measured readings, or the highest limit where most readings are below detection.

    A reading above range counts as its limit, which makes the mean a limit too.
    """
    above = samples.counted & (column.status == Status.ABOVE_RANGE)
    below = samples.counted & (column.status == Status.BELOW_DETECTION)
    detected = samples.measured(column) | above
    averaged = detected & ~np.isnan(column.values)
    number = samples.sum(averaged)
    means = samples.sum(np.where(averaged, column.values, 0)) / np.where(number > 0, number, np.nan)
    limits = np.full(len(number), np.nan)
    np.fmax.at(limits, samples.of_row[below], column.values[below])

    is_below = samples.sum(below) > samples.sum(detected)
    cases = [is_below, samples.sum(above) > 0, number > 0]
    status = np.select(cases, [Status.BELOW_DETECTION, Status.ABOVE_RANGE, Status.MEASURED], Status.MISSING)
    values = np.where(is_below, limits, means)
    return replace(column.blanked(len(number)), values=values, status=status.astype(np.uint8)).with_fresh_texts()


def _errors(table: Table, column: Column, means: Column, samples: _Samples) -> Column:
    """The standard deviation of the readings, with n − 1. A single reading keeps the error that the lab stated."""
    measured = samples.measured(column)
    number = samples.sum(measured)
    deviations = np.where(measured, column.values - means.measured_values[samples.of_row], 0)
    errors = np.sqrt(samples.sum(deviations**2) / np.where(number > 1, number - 1, np.nan))

    name = unused_name(f"{column.name} error", table.names)
    stated = table.errors_of(column.name)
    if stated:
        name = stated.name
        is_alone = measured & ((number == 1) & (means.status == Status.MEASURED))[samples.of_row]
        errors[samples.of_row[is_alone]] = absolute_errors(stated, column)[is_alone]
    return replace(
        Column.of_numbers(name, Role.ERROR, errors), unit=as_concentration(column.unit), error_of=column.name
    )


def _joined_texts(column: Column, samples: _Samples) -> Column:
    distinct: list[dict[str, None]] = [{} for _ in samples.first_rows]
    for sample, text in zip(samples.of_row.tolist(), column.texts.tolist()):
        if text:
            distinct[sample][text] = None
    texts = np.array([" / ".join(each) for each in distinct], object)
    return replace(column.take(samples.first_rows), texts=texts)
