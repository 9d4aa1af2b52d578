"""The steps that turn measurements into the values that are clustered."""

from dataclasses import dataclass, replace

import numpy as np

from ..model.arrays import Floats
from ..model.units import FRACTIONS

MAD_TO_SD = 1.4826


@dataclass(frozen=True, eq=False)
class Frame:
    """Values with their variables. A step is fitted to the first `fitted` rows, and applied to all."""

    values: Floats
    names: tuple[str, ...]
    units: tuple[str, ...]
    fitted: int | None = None
    divisor: int = -1  # of alr

    @property
    def reference(self) -> Floats:
        return self.values[: self.fitted]

    def becomes(self, values: Floats, names: tuple[str, ...] | None = None) -> "Frame":
        names = names or self.names
        return replace(self, values=values, names=names, units=("",) * len(names))


def proportions(frame: Frame) -> Frame:
    return frame.becomes(frame.values * [FRACTIONS.get(unit, 0.01) for unit in frame.units])


def closure(frame: Frame) -> Frame:
    known = {FRACTIONS[unit] for unit in frame.units if unit in FRACTIONS}
    parts = proportions(frame).values if len(known) > 1 else frame.values
    return frame.becomes(parts / parts.sum(axis=1, keepdims=True))


def log10(frame: Frame) -> Frame:
    return frame.becomes(np.log10(frame.values))


def log1p(frame: Frame) -> Frame:
    return frame.becomes(np.log1p(frame.values))


def clr(frame: Frame) -> Frame:
    logs = np.log(frame.values)
    return frame.becomes(logs - logs.mean(axis=1, keepdims=True))


def alr(frame: Frame) -> Frame:
    ratios = np.log(frame.values / frame.values[:, [frame.divisor]])
    divisor = frame.names[frame.divisor]
    names = tuple(f"{name}/{divisor}" for name in frame.names if name != divisor)
    return frame.becomes(np.delete(ratios, frame.divisor, axis=1), names)


def ilr(frame: Frame) -> Frame:
    """Pivot coordinates: each variable against the geometric mean of those after it."""
    logs = np.log(frame.values)
    after = np.arange(logs.shape[1] - 1, 0, -1)
    means_after = np.cumsum(logs[:, :0:-1], axis=1)[:, ::-1] / after
    names = tuple(f"{name}/rest" for name in frame.names[:-1])
    return frame.becomes(np.sqrt(after / (after + 1)) * (logs[:, :-1] - means_after), names)


def ranks(frame: Frame) -> Frame:
    return frame.becomes(rank_columns(frame.values, frame.fitted))


def rank_columns(values: Floats, fitted: int | None = None) -> Floats:
    """Ties are averaged. Rows past `fitted` fall between the ranks of the others, and gaps stay gaps."""
    columns = np.array(values.T, float, order="C")
    for column in columns:
        reference, order = column[:fitted], np.argsort(column)  # in order, each value is found without a search
        levels, counts = np.unique(reference[~np.isnan(reference)], return_counts=True)
        column[order] = np.interp(column[order], levels, np.cumsum(counts) - (counts - 1) / 2)
    return np.where(np.isnan(values), np.nan, np.ascontiguousarray(columns.T))


def zscore(frame: Frame) -> Frame:
    return frame.becomes((frame.values - frame.reference.mean(axis=0)) / spread(frame.reference))


def mean1(frame: Frame) -> Frame:
    return frame.becomes(frame.values / frame.reference.mean(axis=0))


def robust(frame: Frame) -> Frame:
    median = np.median(frame.reference, axis=0)
    mad = MAD_TO_SD * np.median(np.abs(frame.reference - median), axis=0)
    # With over half of the values equal, as below a detection limit, the MAD is 0.
    return frame.becomes((frame.values - median) / np.where(mad > 0, mad, spread(frame.reference)))


def spread(values: Floats) -> Floats:
    """Standard deviations to divide by: infinite for a column that varies only by rounding, which so drops out."""
    deviations = values.std(axis=0, ddof=1)
    return np.where(deviations > 1e-13 * np.abs(values).max(axis=0), deviations, np.inf)
