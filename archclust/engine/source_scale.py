"""The scale on which finds are compared with sources, and what a limit or a rounded value says on it."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats, Ints

# Where the scale turns from linear to logarithmic, in medians of the variable. The first gives a plain logarithm.
KNEES = (1e-4, 0.1, 0.3, 1.0, 3.0, 30.0)
SPREAD_BEYOND_LIMIT = 0.2  # the SD of a value that is only known to lie beyond a limit, as a share of that limit


@dataclass(frozen=True, eq=False)
class Measurements:
    """Each array is (objects, variables). A value is NaN for a gap, and the limit where it is below or above one."""

    values: Floats
    below: Bools
    above: Bools

    def take(self, rows: Ints | Bools) -> "Measurements":
        return Measurements(self.values[rows], self.below[rows], self.above[rows])


@dataclass(frozen=True, eq=False)
class References:
    """The reference objects on the common scale, with a stand-in for each value beyond a limit."""

    values: Floats  # (objects, variables), NaN for a gap
    doubt: Floats  # (objects, variables): the variance that rounding or a limit hides in each value
    below: Bools
    above: Bools
    sources: Ints  # (objects,), numbered from 0

    def take(self, rows: Ints | Bools) -> "References":
        return References(self.values[rows], self.doubt[rows], self.below[rows], self.above[rows], self.sources[rows])


@dataclass(frozen=True, eq=False)
class Scale:
    """The generalised logarithm, asinh(x / knee), of Durbin et al. (2002).

    It is a logarithm well above the knee, where errors are proportional, and linear below it, where they are constant.
    """

    knees: Floats  # (variables,)

    def of(self, measurements: Measurements) -> Measurements:
        return Measurements(np.arcsinh(measurements.values / self.knees), measurements.below, measurements.above)

    def references(self, measurements: Measurements, sources: Ints, limit_share: float) -> References:
        values = _with_stand_ins(measurements, limit_share)
        limited = measurements.below | measurements.above
        rounding = np.array([_rounding_sd(column) for column in measurements.values.T])
        doubt = np.where(limited, SPREAD_BEYOND_LIMIT * measurements.values, rounding) / np.hypot(values, self.knees)
        return References(
            values=np.arcsinh(values / self.knees),
            doubt=np.nan_to_num(doubt**2),
            below=measurements.below,
            above=measurements.above,
            sources=sources,
        )


def fit_scale(measurements: Measurements, sources: Ints, limit_share: float, logarithms: Bools) -> Scale:
    """Choose each variable's knee, so that its spread is most alike in sources of high and of low concentration.

    It maximises the likelihood of Laplace errors about each source's mean, with the transform's Jacobian, as Box & Cox
    (1964) do for normal errors. Variables marked in `logarithms` (variables,) keep the plain logarithm.
    """
    values = _with_stand_ins(measurements, limit_share)
    sizes = np.where(values == 0, np.nan, np.abs(values))
    sizes[:, np.isnan(sizes).all(axis=0)] = 1  # no tested reference gives this variable a scale
    medians = np.nanmedian(sizes, axis=0)
    telling = telling_cells(~np.isnan(values), measurements.below | measurements.above, sources)
    likelihoods = np.array([_log_likelihoods(values, telling, sources, knee * medians) for knee in KNEES])
    likelihoods[0] += 1  # the logarithm is kept unless the references speak against it
    best = np.where(logarithms, 0, likelihoods.argmax(axis=0))
    return Scale(np.array(KNEES)[best] * medians)


def sums_by_source(values: Floats | Bools, sources: Ints, n_sources: int) -> Floats:
    """Add up the rows (objects, variables) of each source, giving (sources, variables)."""
    return np.column_stack([np.bincount(sources, column, n_sources) for column in values.T])


def telling_cells(present: Bools, limited: Bools, sources: Ints) -> Bools:
    """Mark the cells that show a source's spread: those of a variable that it has twice, and mostly not as a limit."""
    n_sources = int(sources.max()) + 1
    counts = sums_by_source(present, sources, n_sources)
    return present & ((counts > 1) & (2 * sums_by_source(limited, sources, n_sources) <= counts))[sources]


def _log_likelihoods(values: Floats, telling: Bools, sources: Ints, knees: Floats) -> Floats:
    n_sources = int(sources.max()) + 1
    scaled = np.nan_to_num(np.arcsinh(values / knees))
    counts = sums_by_source(~np.isnan(values), sources, n_sources)[sources]
    means = sums_by_source(scaled, sources, n_sources)[sources] / np.maximum(counts, 1)
    deviations = np.abs(scaled - means) * np.sqrt(counts / np.maximum(counts - 1, 1))
    n = telling.sum(axis=0)
    mean_deviation = np.sum(deviations, axis=0, where=telling) / np.maximum(n, 1)
    log_jacobian = -np.sum(np.log(np.hypot(values, knees)), axis=0, where=telling)
    likelihoods = log_jacobian - n * np.log(np.maximum(mean_deviation, 1e-300))
    return np.where(mean_deviation > 1e-12, likelihoods, 0)


def _with_stand_ins(measurements: Measurements, limit_share: float) -> Floats:
    return np.where(measurements.below, limit_share * measurements.values, measurements.values)


def _rounding_sd(values: Floats) -> float:
    """The smallest step between values is taken for the rounding. With one value only, nothing shows its precision."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 2:
        return float(SPREAD_BEYOND_LIMIT * np.abs(distinct).sum())
    return float(np.diff(distinct).min() / np.sqrt(12))
