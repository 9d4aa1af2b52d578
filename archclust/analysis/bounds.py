"""How exactly each value is known: to its rounding step, or only as lying beyond a limit."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from ..engine.space import Bounds
from ..model.arrays import Floats
from ..model.cells import Status
from ..model.table import Column
from .pipeline import Pipeline
from .prepare import Prepared, Replaced, transform
from .zeros import estimates_of_false_zeros

STEPS = 10.0 ** np.arange(-6, 3)  # to which a lab may have rounded
ON_THE_STEP = 0.8  # the share of a variable's values that must be multiples of its step
FEWEST_TIES = 3
FEWEST_FOR_A_SPREAD = 5
DEVIATIONS_TO_QUANTIFY = 10
ABOVE_USUAL_LIMITS = 1000  # in any unit that a lab reports
CHANCE_IN_SHAPE = 1.2  # about two standard errors of (mean − smallest)/SD, relative and for one object
PILE_GAP = 1.5  # steps between a pile of equal lowest values and the next, past which the pile is a replaced limit
MOST_PILES = 4


def bounds_of(pipeline: Pipeline, prepared: Prepared) -> Bounds:
    """Give the bounds of each transformed value. The transform must be increasing, and treat each variable alone."""
    scope = pipeline.scope
    measured = prepared.measured
    lower = measured.values.copy()
    upper = measured.values.copy()
    for j, column in enumerate(scope.columns):
        pipeline.monitor.check()
        own = column.take(scope.rows)
        lower[:, j], upper[:, j] = _bounds_as_measured(own, measured.values[:, j], prepared.replaced[:, j])
    estimates = estimates_of_false_zeros(scope.columns, scope.rows, measured.values, pipeline.monitor)
    lower = np.where(np.isnan(estimates), lower, estimates)
    upper = np.where(np.isnan(estimates), upper, estimates)

    # The steps are fitted to the values themselves, and then applied to the finite bounds too.
    pipeline.monitor.check()
    n = len(lower)
    finite = [np.where(np.isinf(bound), measured.values, bound) for bound in (lower, upper)]
    stacked = replace(measured, values=np.vstack([measured.values, *finite]), fitted=n)
    moved = transform(stacked, pipeline.recipe, np.tile(pipeline.table.ids[scope.rows], 3)).values
    return Bounds(
        lower=np.where(np.isinf(lower), lower, moved[n : 2 * n]),
        upper=np.where(np.isinf(upper), upper, moved[2 * n :]),
    )


def _bounds_as_measured(column: Column, values: Floats, replaced: np.ndarray) -> tuple[Floats, Floats]:
    is_measured = column.status == Status.MEASURED
    measured = values[is_measured]
    step = rounding_step(measured)
    widths = np.full(len(values), step)
    widths[is_measured] = np.maximum(step, _steps_between_ties(measured))
    lower = values - widths / 2
    upper = values + widths / 2
    if not measured.size:
        return lower, upper

    has_limit = replaced == Replaced.BELOW_LIMIT
    is_below = column.status == Status.BELOW_DETECTION
    lower[is_below] = -np.inf
    upper[has_limit] = column.values[has_limit]
    if (is_below & ~has_limit).any():
        upper[is_below & ~has_limit] = _highest_limit(measured, int(is_below.sum()), step)

    is_above = column.status == Status.ABOVE_RANGE
    lower[is_above] = np.where(np.isnan(column.values), measured.max(), column.values)[is_above]
    upper[is_above] = np.inf

    least_real = _least_real_value(measured, step)
    is_stand_in = is_measured & (values < least_real)
    lower[is_stand_in] = -np.inf
    upper[is_stand_in] = _limits_behind(values[is_stand_in], least_real)
    return lower, upper


def _steps_between_ties(measured: Floats) -> Floats:
    """Give each value that several objects share the distance to the nearest other value, and the rest 0.

    That is its rounding step where the lab rounded to fives or to two digits, or the values were converted afterwards.
    The lowest and the highest may lie across a real gap, so they take the next gap if that is smaller.
    """
    distinct, places, ties = np.unique(measured, return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return np.zeros(len(measured))
    gaps = np.pad(np.diff(distinct), 1, mode="reflect")
    nearest = np.minimum(gaps[:-1], gaps[1:])
    return np.where(ties >= FEWEST_TIES, nearest, 0)[places]


def _least_real_value(measured: Floats, step: float) -> float:
    """Many labs write one small number, such as half the limit, for whatever was not detected.

    It shows as a pile of equal values that stands apart below the rest. Several batches may each have their own.
    """
    distinct, ties = np.unique(measured, return_counts=True)
    gaps = np.diff(distinct)
    least = distinct[0]
    for pile in range(min(MOST_PILES, len(distinct) - FEWEST_TIES)):
        if ties[pile] < FEWEST_TIES or gaps[pile] <= PILE_GAP * step:
            break
        is_alone = pile == 0 and gaps[0] > PILE_GAP * gaps[1]
        if is_alone or _ties_are_rare(measured[measured > distinct[pile]]):
            least = distinct[pile + 1]
    return float(least)


def _limits_behind(stand_ins: Floats, least_real: float) -> Floats:
    """A limit is at most twice its stand-in, and the lowest limit is at most the least real value."""
    lowest = stand_ins.min(initial=least_real)
    if lowest <= 0:
        return np.full(len(stand_ins), least_real)
    return stand_ins * min(2, least_real / lowest)


def _highest_limit(measured: Floats, number_below: int, step: float) -> float:
    """An unstated limit is under the smallest measurement, and under the limit of quantification of 10 SD.

    Values as alike as 5,600 ± 300 were measured with an error of at most 300, so they are far above their limit.
    Smaller ones may instead be the top of one population that the lab cut off, unless they tail off towards the limit.
    """
    smallest = float(measured.min())
    if smallest < 0:  # the lab reports its noise about zero, and no limit lies below zero
        return 0.0
    if len(measured) < FEWEST_FOR_A_SPREAD or smallest <= 0:
        return smallest
    error = max(float(measured.std(ddof=1)), step)
    if not error or (smallest < ABOVE_USUAL_LIMITS and _seems_cut_off(measured, number_below)):
        return smallest
    return min(smallest, DEVIATIONS_TO_QUANTIFY * error)


def _seems_cut_off(measured: Floats, number_below: int) -> bool:
    """Say whether the mean is as near the smallest value as in a normal sample that has lost so many of its lowest."""
    normal = NormalDist()
    share_kept = len(measured) / (len(measured) + number_below)
    cut = normal.inv_cdf(1 - share_kept)
    mean = normal.pdf(cut) / share_kept
    expected = (mean - cut) / np.sqrt(1 + cut * mean - mean**2)
    by_chance = 1 + CHANCE_IN_SHAPE / np.sqrt(len(measured))
    return bool(measured.mean() - measured.min() <= expected * by_chance * measured.std(ddof=1))


def rounding_step(values: Floats) -> float:
    """Find the largest power of ten of which most values are multiples, or 0."""
    if not values.size:
        return 0.0
    multiples = values[:, None] / STEPS
    is_whole = np.abs(multiples - np.round(multiples)) < 1e-6
    is_whole &= np.round(multiples) != 0
    fits = is_whole.sum(axis=0) > ON_THE_STEP * np.count_nonzero(values)
    return float(STEPS[fits].max(initial=0))


def _ties_are_rare(values: Floats) -> bool:
    return 2 * len(np.unique(values)) > len(values)
