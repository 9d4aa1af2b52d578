"""Readings that disagree with the other readings of their sample or standard."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats, Ints
from ...model.table import Column, Table, absolute_errors
from .sets import Moments, ReadingSets

LEAST_RSD = 0.15  # a smaller difference is never worth a flag
ALWAYS_FLAGGED_RSD = 0.7  # where too few sets show what is usual: two readings that differ threefold
TIMES_USUAL = 4
TIMES_STATED_ERROR = 3
FEWEST_SETS = 3  # from which the usual spread is known


@dataclass(frozen=True, eq=False)
class Disagreement:
    material: int  # its place among the run's materials
    variable: str
    rows: Ints  # of all the readings
    odd_row: int | None  # the one that stands apart from the rest, if one does
    mean: float
    deviation: float
    usual_rsd: float  # NaN where too few sets show it


def disagreements_in(table: Table, column: Column, sets: ReadingSets) -> list[Disagreement]:
    """Find the sets whose spread is far above the usual, both as an RSD and as an SD, and above any stated errors.

    Near its detection limit every sample has a large RSD, and a rich one has a large SD: neither is a fault.
    """
    moments = sets.moments(table, column)
    rsds = moments.relative_deviations
    usual_rsd = _usual(rsds, moments.counts)
    usual_sd = _usual(moments.deviations, moments.counts)
    widest_rsd = ALWAYS_FLAGGED_RSD if np.isnan(usual_rsd) else max(LEAST_RSD, TIMES_USUAL * usual_rsd)
    is_wide = (rsds > widest_rsd) & (moments.deviations > TIMES_USUAL * np.nan_to_num(usual_sd))

    found = []
    for place in np.flatnonzero(is_wide).tolist():
        rows = sets.rows_in(place)
        if not _is_within_stated_errors(table, column, rows, moments, place):
            found.append(
                Disagreement(
                    material=int(sets.materials[place]),
                    variable=column.name,
                    rows=rows,
                    odd_row=_odd_row(column, rows, widest_rsd),
                    mean=float(moments.means[place]),
                    deviation=float(moments.deviations[place]),
                    usual_rsd=usual_rsd,
                )
            )
    return found


def _usual(spreads: Floats, counts: Floats) -> float:
    """The median, freed of the bias of few readings: the median of χ²/ν is about (1 − 2/9ν)³ (Wilson–Hilferty)."""
    known = np.isfinite(spreads)
    if np.count_nonzero(known) < FEWEST_SETS:
        return np.nan
    return float(np.median(spreads[known] / (1 - 2 / (9 * (counts[known] - 1))) ** 1.5))


def _is_within_stated_errors(table: Table, column: Column, rows: Ints, moments: Moments, place: int) -> bool:
    errors = table.errors_of(column.name)
    if not errors or len(rows) == 1:  # the error of a mean is the very spread that is being judged
        return False
    stated = absolute_errors(errors.take(rows), column.take(rows))
    return bool(moments.deviations[place] <= TIMES_STATED_ERROR * np.nan_to_num(stated).max())


def _odd_row(column: Column, rows: Ints, widest_rsd: float) -> int | None:
    """The reading furthest from the median, if the others agree without it."""
    rows = rows[~np.isnan(column.take(rows).measured_values)]
    if len(rows) < 3:
        return None
    values = column.values[rows]
    furthest = np.abs(values - np.median(values)).argmax()
    others = np.delete(values, furthest)
    if others.std(ddof=1) > min(widest_rsd * others.mean(), values.std(ddof=1) / 2):
        return None
    return int(rows[furthest])
