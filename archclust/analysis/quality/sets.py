"""Sets of readings of one material in one batch, with the count, mean and SD of each."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools, Floats, Ints
from ...model.steps import AverageRepeats
from ...model.table import Column, Table, absolute_errors
from ..samples import MOST_READINGS
from .readings import Run


@dataclass(frozen=True, eq=False)
class Moments:
    """One variable in each of some sets. Only measurements count, and no limit does."""

    counts: Floats
    means: Floats  # NaN with no reading
    deviations: Floats  # with n − 1; NaN with under two readings

    @property
    def relative_deviations(self) -> Floats:
        return self.deviations / np.where(self.means > 0, self.means, np.nan)

    @property
    def degrees_of_freedom(self) -> float:
        return float((self.counts - 1)[np.isfinite(self.deviations)].sum())

    def pooled(self, spreads: Floats) -> float:
        """Pool a spread of each set as √(Σ (n − 1) s² / Σ (n − 1)). NaN if no set has one."""
        known = np.isfinite(spreads)
        if not known.any():
            return np.nan
        return float(np.sqrt(np.average(spreads[known] ** 2, weights=self.counts[known] - 1)))


@dataclass(frozen=True, eq=False)
class ReadingSets:
    rows: Ints  # of the table
    set_of: Ints  # for each of those rows
    materials: Ints  # for each set, its place among the run's materials
    batches: Ints  # for each set, its place among the run's batches
    averaged: Floats  # for each set, how many readings its one row is the mean of, or 1

    def __len__(self) -> int:
        return len(self.materials)

    @property
    def sizes(self) -> Floats:
        return np.bincount(self.set_of, minlength=len(self)) * self.averaged

    def rows_in(self, place: int) -> Ints:
        return self.rows[self.set_of == place]

    def moments(self, table: Table, column: Column) -> Moments:
        """A row that is already a mean has the SD of its readings as its error."""
        values = column.measured_values[self.rows]
        is_known = ~np.isnan(values)
        counts = np.bincount(self.set_of, is_known, len(self)).astype(float)
        means = np.bincount(self.set_of, np.nan_to_num(values), len(self)) / np.where(counts > 0, counts, np.nan)
        squares = np.bincount(self.set_of, np.nan_to_num(values - means[self.set_of]) ** 2, len(self))
        deviations = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
        is_mean = (self.averaged > 1)[self.set_of]
        errors = table.errors_of(column.name) if is_mean.any() else None
        if errors:
            deviations[self.set_of[is_mean]] = absolute_errors(errors, column)[self.rows[is_mean]]
        return Moments(counts * self.averaged, means, deviations)


def sets_of(run: Run, wanted: Bools) -> ReadingSets:
    """Gather the wanted rows by material and batch."""
    rows = np.flatnonzero(wanted)
    averaged = _readings_averaged(run)[rows]
    pairs = run.material_of[rows] * len(run.batches.names) + run.batches.labels[rows]
    alone = np.where(averaged > 1, rows, -1)
    _, firsts, set_of = np.unique(pairs * (len(wanted) + 1) + alone + 1, return_index=True, return_inverse=True)
    return ReadingSets(rows, set_of, run.material_of[rows[firsts]], run.batches.labels[rows[firsts]], averaged[firsts])


def repeated_samples(run: Run, is_sample: Bools) -> ReadingSets:
    """Gather the samples that have several readings. Names that repeat too often for that are those of sites."""
    every = sets_of(run, is_sample)
    is_repeated = np.zeros(len(is_sample), bool)
    if len(every) and np.median(every.sizes) <= MOST_READINGS:
        is_repeated[every.rows] = every.sizes[every.set_of] > 1
    return sets_of(run, is_repeated)


def _readings_averaged(run: Run) -> Floats:
    table = run.measured
    for step in reversed(run.project.steps):
        if isinstance(step, AverageRepeats) and step.readings in table.names:
            return np.fmax(table.column(step.readings).values, 1)
    return np.ones(len(table))
