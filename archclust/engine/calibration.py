"""Calibration lines and drift, for one variable in one batch."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.steps.calibration import Drift, Line

FEWEST_FOR_A_LINE = 3
LEAST_CORRELATION = 0.9  # below it, the points span too little to fix a slope, which least squares then flattens
DRIFT_LEVEL = 0.01
LEAST_DRIFT = 0.01  # over the run
FEWEST_DEGREES = 3


@dataclass(frozen=True, eq=False)
class Readings:
    """Positive readings of m materials. Every material has at least one."""

    values: Floats  # (n,)
    materials: Ints  # (n,), from 0

    def mean_of_each(self, values: Floats) -> Floats:
        """Average (n,) values over each material's readings."""
        return np.bincount(self.materials, values) / np.bincount(self.materials)

    @property
    def means(self) -> Floats:
        return self.mean_of_each(self.values)


def fit_drift(readings: Readings, times: Floats) -> Drift | None:
    """Fit ln(reading) = a + rate × time, with an a for each material. None unless the rate is significant.

    This is R's lm(log(value) ~ material + time), and its t test of the last coefficient.
    """
    from scipy.special import stdtr

    logs = np.log(readings.values)
    x = times - readings.mean_of_each(times)[readings.materials]
    y = logs - readings.mean_of_each(logs)[readings.materials]
    degrees = len(logs) - len(readings.means) - 1
    if degrees < FEWEST_DEGREES or x @ x < 1e-12:
        return None
    rate = float(x @ y / (x @ x))
    standard_error = float(np.sqrt(np.sum((y - rate * x) ** 2) / degrees / (x @ x)))
    p_value = 2 * stdtr(degrees, -abs(rate) / max(standard_error, 1e-100))
    repeated = times[np.bincount(readings.materials)[readings.materials] > 1]
    drift = Drift(rate, first=float(repeated.min()), middle=float(repeated.mean()), last=float(repeated.max()))
    if p_value >= DRIFT_LEVEL or abs(drift.total) < LEAST_DRIFT:
        return None
    return drift


def correlation(x: Floats, y: Floats) -> float:
    """Give Pearson's r of two (m,) arrays, or 0 if either is constant."""
    if min(np.ptp(x), np.ptp(y)) <= 1e-12 * np.abs(x).max():
        return 0.0
    return float(np.corrcoef(x, y)[0, 1])


def fit_ratio(measured: Floats, targets: Floats) -> Line:
    """Take the mean ratio of the (m,) targets to the (m,) measured values."""
    return Line(float(np.mean(targets / measured)))


def fit_line(measured: Floats, targets: Floats) -> Line:
    """Fit the (m,) targets on the (m,) measured values by least squares, or by their mean ratio if they fix no line."""
    if len(measured) < FEWEST_FOR_A_LINE or correlation(measured, targets) < LEAST_CORRELATION:
        return fit_ratio(measured, targets)
    x = measured - measured.mean()
    slope = (x @ targets) / (x @ x)
    return Line(float(slope), float(targets.mean() - slope * measured.mean()), is_ratio=False)


def relative_error(readings: Readings, estimates: Floats, targets: Floats) -> float:
    """Give the root mean square of estimate / target − 1 for (n,) estimates. Each of the m materials counts alike."""
    squares = (estimates / targets[readings.materials] - 1) ** 2
    return float(np.sqrt(readings.mean_of_each(squares).mean()))


def left_out_estimates(readings: Readings, targets: Floats, is_ratio: bool) -> Floats | None:
    """Calibrate each of the (n,) readings by a fit without its material. None where there is only one reading.

    With one material, each reading is left out instead. For a line, the sums of squares are downdated, which gives
    what refitting would.
    """
    values = readings.values
    means = readings.means
    others = len(means) - 1
    if len(values) == 1:
        return None
    if others == 0:
        return values * targets[0] / ((values.sum() - values) / (len(values) - 1))
    if is_ratio:
        ratios = targets / means
        return values * ((ratios.sum() - ratios) / others)[readings.materials]

    x = means - means.mean()
    y = targets - targets.mean()
    weight = len(means) / others
    spreads = np.maximum(x @ x - weight * x * x, 1e-12 * (x @ x))
    slopes = (x @ y - weight * x * y) / spreads
    intercepts = (targets.mean() - y / others) - slopes * (means.mean() - x / others)
    return slopes[readings.materials] * values + intercepts[readings.materials]
