"""Calibration: a line, and perhaps a drift, for each variable and batch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, structs

from ..arrays import Bools, Floats
from ..chemistry import element_share, pretty, recognise
from ..groups import Groups
from ..messages import ArchClustError, listing
from ..runs import batches_by
from ..table import Column, Table
from ..units import conversion
from .step import CellEdit, Step

FAR_OUTSIDE = 2  # times the highest standard, or under the lowest by as much
REMEDY = "On the Quality page under Data, take the calibration back, make the change, and calibrate again."


@dataclass(frozen=True)
class Drift:
    """Readings have risen by the factor exp(rate × (t − middle)), with t held between `first` and `last`."""

    rate: float
    first: float
    middle: float
    last: float

    def factors(self, times: Floats) -> Floats:
        return np.exp(self.rate * (times.clip(self.first, self.last) - self.middle))

    @property
    def total(self) -> float:
        """The share by which readings changed from the first standard to the last."""
        return float(np.expm1(self.rate * (self.last - self.first)))


@dataclass(frozen=True)
class Line:
    """Turns a reading that is free of drift into slope × reading + intercept."""

    slope: Annotated[float, Meta(gt=0)] = 1.0
    intercept: float = 0.0
    is_ratio: bool = True


@dataclass(frozen=True)
class CalibrationPoint:
    """A standard, or a sample that another batch also measured."""

    name: str
    measured: float  # the mean of its readings, free of drift
    target: float
    is_accepted: bool  # otherwise its target is what the other batches give


class Outcome(StrEnum):
    """Whether a line is used, and if not, why."""

    USED = "used"
    NO_BETTER = "no better"  # on the materials left out
    UNCHECKED = "unchecked"  # it rests on one reading
    NO_TARGETS = "no targets"
    REFERENCE = "reference"  # the other batches are brought to this one
    WITHHELD = "withheld"  # another batch of samples has no line


@dataclass(frozen=True)
class Correction:
    """What was found for one variable in one batch. Errors are root mean squares, as shares of the targets."""

    batch: str
    points: tuple[CalibrationPoint, ...]
    drift: Drift | None = None
    line: Line | None = None  # as it was fitted, whether or not it is used
    outcome: Outcome = Outcome.NO_TARGETS
    error_before: float | None = None
    error_left_out: float | None = None

    @property
    def uses_line(self) -> bool:
        return self.outcome is Outcome.USED

    @property
    def line_in_use(self) -> Line:
        return self.line if self.line and self.uses_line else Line()

    @property
    def changes_values(self) -> bool:
        return self.uses_line or self.drift is not None


@dataclass(frozen=True)
class VariableCalibration:
    """Its numbers are in the form and unit that the variable had when it was calibrated."""

    column: str  # the variable's present name, or '' once it is deleted
    name: str
    unit: str
    corrections: tuple[Correction, ...]

    @property
    def changes_values(self) -> bool:
        return any(correction.changes_values for correction in self.corrections)

    def scale_in(self, column: Column) -> float:
        """Give the factor by which later conversions have multiplied the variable."""
        return (conversion(self.unit, column.unit) or 1.0) * _share(self.name) / _share(column.name)


@dataclass(frozen=True, eq=False)
class _RowLines:
    """For each row of one column, calibrated = gain × reading + offset."""

    gain: Floats
    offset: Floats

    def inverse(self) -> "_RowLines":
        return _RowLines(1 / self.gain, -self.offset / self.gain)

    def only_in(self, rows: Bools) -> "_RowLines":
        return _RowLines(np.where(rows, self.gain, 1.0), np.where(rows, self.offset, 0.0))


class Calibrate(Step, frozen=True, tag="calibrate"):
    """Corrects each variable for drift, and then by its line. Limits and errors go through both."""

    batch_columns: tuple[str, ...]
    batches: tuple[str, ...]
    variables: tuple[VariableCalibration, ...]
    times: tuple[tuple[int, float], ...] = ()  # the key and time of each row, if any drift is corrected
    is_by_clock: bool = False  # otherwise the times are the order of the readings
    exempt: frozenset[int] = frozenset()  # the keys of references that another project had already prepared

    def apply(self, table: Table) -> Table:
        return _through(table, self._lines(table))

    def taken_back(self, table: Table) -> Table:
        """Give the table with the values that the instrument reported."""
        return _through(table, {name: lines.inverse() for name, lines in self._lines(table).items()})

    def describe(self, table: Table) -> str:
        sentences = [self._lines_sentence(), self._drift_sentence()]
        kept = [pretty(variable.name) for variable in self.variables if not variable.changes_values]
        if kept:
            sentences.append(f"No correction was made to {listing(kept, 100)}.")
        return " ".join(sentence for sentence in sentences if sentence)

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        self._check_is_covered(rows)
        return self.apply(rows)

    def apply_to_edit(self, edit: CellEdit) -> Table:
        """A number as the lab reported it is calibrated. A row with calibrated values stays in its batch."""
        calibrated = [variable.column for variable in self._in_use(edit.before)]
        for name in edit.entered.keys() & set(self.batch_columns):
            if any((edit.entered[name] & ~edit.before.column(each).absent).any() for each in calibrated):
                raise ArchClustError(f"The rows were calibrated by their {name}, so nothing was changed. {REMEDY}")
        entered = {name: edit.entered[name] for name in edit.entered.keys() & self.adjusts(edit.after)}
        if not edit.as_reported or not entered:
            return edit.after
        self._check_is_covered(edit.after.take(np.flatnonzero(np.any(list(entered.values()), axis=0))))
        lines = self._lines(edit.after)
        changed = []
        for name, is_new in entered.items():
            column = edit.after.column(name)
            changed.append(_column_through(column, lines[column.error_of or name].only_in(is_new)))
        return edit.after.with_columns(changed)

    def adjusts(self, table: Table) -> set[str]:
        names = {variable.column for variable in self._in_use(table)}
        errors = [column for column in table.columns if column.error_of in names and not column.is_relative_error]
        return names | {column.name for column in errors}

    def check_later_step(self, before: Table, after: Table, new_names: Mapping[str, str]) -> None:
        """Each row must keep its batch, and each line must still be known in its variable's new form and unit."""
        for name in self.batch_columns:
            if not new_names.get(name, name):
                raise ArchClustError(f"The rows were calibrated by their {name}, so it must stay. {REMEDY}")
        for variable in self._in_use(before):
            if not new_names.get(variable.column, variable.column) or after.keys is not before.keys:
                continue
            old = before.column(variable.column)
            new = after.column(new_names.get(variable.column, variable.column))
            if (old.name, old.unit) != (new.name, new.unit):
                expected = old.values * variable.scale_in(new) / variable.scale_in(old)
                if not np.allclose(new.values, expected, rtol=1e-6, atol=0, equal_nan=True):
                    raise ArchClustError(f"{old.name} was calibrated in its present form and unit. {REMEDY}")

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        variables = tuple(replace(each, column=new_names.get(each.column, each.column)) for each in self.variables)
        batch_columns = tuple(new_names.get(name, name) for name in self.batch_columns)
        return structs.replace(self, batch_columns=batch_columns, variables=variables)

    def outside_range(self, table: Table) -> dict[str, Bools]:
        """Mark, for each variable, the calibrated values that lie far outside the range of their line's points."""
        rows_of_batch = self._rows_by_batch(table)
        marks = {}
        for variable in self._in_use(table):
            column = table.column(variable.column)
            values = column.measured_values / variable.scale_in(column)
            is_outside = np.zeros(len(table), bool)
            for correction in variable.corrections:
                if correction.uses_line and correction.batch in rows_of_batch:
                    targets = [point.target for point in correction.points]
                    is_far = (values < min(targets) / FAR_OUTSIDE) | (values > max(targets) * FAR_OUTSIDE)
                    is_outside |= rows_of_batch[correction.batch] & is_far
            marks[variable.column] = is_outside
        return marks

    def _in_use(self, table: Table) -> list[VariableCalibration]:
        present = [variable for variable in self.variables if variable.column in table.names]
        return [each for each in present if each.changes_values and table.column(each.column).role.is_numeric]

    def _rows_by_batch(self, table: Table) -> dict[str, Bools]:
        batches = batches_by(table, self.batch_columns)
        is_own = ~np.isin(table.keys, list(self.exempt))
        rows = {name: is_own & (batches.labels == place) for place, name in enumerate(batches.names)}
        return {name: marks for name, marks in rows.items() if marks.any()}

    def _times_of(self, table: Table) -> Floats:
        times = dict(self.times)
        return np.array([times.get(key, np.nan) for key in table.keys.tolist()])

    def _lines(self, table: Table) -> dict[str, _RowLines]:
        rows_of_batch = self._rows_by_batch(table)
        times = self._times_of(table)
        lines = {}
        for variable in self._in_use(table):
            gain = np.ones(len(table))
            offset = np.zeros(len(table))
            for correction in variable.corrections:
                rows = rows_of_batch.get(correction.batch)
                if rows is None:
                    continue
                gain[rows] = correction.line_in_use.slope
                offset[rows] = correction.line_in_use.intercept * variable.scale_in(table.column(variable.column))
                if correction.drift:
                    gain[rows] /= np.nan_to_num(correction.drift.factors(times[rows]), nan=1.0)
            lines[variable.column] = _RowLines(gain, offset)
        return lines

    def _check_is_covered(self, rows: Table) -> None:
        """Refuse rows of a batch that has no lines, and rows that were not read in a run whose drift is corrected."""
        drifting = {each.batch for variable in self.variables for each in variable.corrections if each.drift}
        has_no_time = np.isnan(self._times_of(rows))
        for batch, is_in_batch in self._rows_by_batch(rows).items():
            if self.batch_columns and (not batch or batch not in self.batches):
                by = listing(self.batch_columns)
                which = f"are from “{batch}”, which has no calibration" if batch else "belong to none of these"
                raise ArchClustError(f"The table is calibrated for each {by}, and the new values {which}. {REMEDY}")
            if batch in drifting and (is_in_batch & has_no_time).any():
                raise ArchClustError(
                    "The table is corrected for drift by the standards that were read among its rows, and the new "
                    f"values were not part of that run. {REMEDY}"
                )

    def _lines_sentence(self) -> str:
        used = {each.name: [one for one in each.corrections if one.uses_line] for each in self.variables}
        names = [pretty(name) for name, corrections in used.items() if corrections]
        if not names:
            return ""
        points = [point for corrections in used.values() for each in corrections for point in each.points]
        standards = list(dict.fromkeys(point.name for point in points if point.is_accepted))
        shared = {point.name for point in points if not point.is_accepted}
        bases = []
        if standards:
            bases.append(f"against the accepted values of {listing(standards, 30)}")
        if shared:
            bases.append(f"through the materials that were measured in more than one batch (n = {len(shared):,})")
        apart = ""
        if len(self.batches) > 1:
            apart = f", separately for each {listing(self.batch_columns)} (n = {len(self.batches)}),"
        return (
            f"Readings of {listing(names, 100)} were calibrated{apart} {' and '.join(bases)}, by least squares of the "
            "target on the mean reading, or by their mean ratio where the materials gave no useful line. A "
            "correction was used only where it lowered the relative error of the materials, each left out in turn."
        )

    def _drift_sentence(self) -> str:
        names = [pretty(each.name) for each in self.variables if any(one.drift for one in each.corrections)]
        if not names:
            return ""
        against = "time" if self.is_by_clock else "reading order"
        return (
            f"Drift in {listing(names, 100)} was first removed by the common slope of the standards' log readings "
            f"against {against}, in each batch where that was significant (p < 0.01)."
        )


def calibration_in(steps: tuple[Step, ...]) -> Calibrate | None:
    for step in steps:
        if isinstance(step, Calibrate):
            return step
    return None


def _share(name: str) -> float:
    analyte = recognise(name)
    return element_share(analyte.formula) if analyte else 1.0


def _through(table: Table, lines: dict[str, _RowLines]) -> Table:
    changed = []
    for column in table.columns:
        owner = column.error_of or column.name
        if owner not in lines:
            continue
        if column.is_relative_error:
            changed.append(column.scaled(_change_of_relative_error(table.column(owner).values, lines[owner])))
        else:
            changed.append(_column_through(column, lines[owner]))
    return table.with_columns(changed)


def _change_of_relative_error(readings: Floats, lines: _RowLines) -> Floats:
    """An intercept moves a value and not its error."""
    scaled = readings * lines.gain
    calibrated = scaled + lines.offset
    return np.abs(np.divide(scaled, calibrated, out=np.ones(len(scaled)), where=np.abs(calibrated * scaled) > 0))


def _column_through(column: Column, lines: _RowLines) -> Column:
    """A limit that the line takes to zero or below is no longer known."""
    if column.error_of:
        return column.scaled(lines.gain)
    values = column.values * lines.gain + lines.offset
    values[column.has_limit & (values <= 0)] = np.nan
    return replace(column, values=values).with_fresh_texts()
