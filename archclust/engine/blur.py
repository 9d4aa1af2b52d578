"""Rounding and detection limits make gaps that are not in the material, so values are spread out again."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Floats
from .cutting import rough_pieces
from .group_shape import residuals_of
from .progress import ProgressMonitor
from .space import Bounds

MEAN_DEVIATION_TO_SD = 1.25


@dataclass(frozen=True, eq=False)
class Blurred:
    """Values (n, p) that are known only roughly. A draw gives values that the lab might have reported as these."""

    values: Floats  # the lower end of a rounded value's range, or the limit of a value that lies beyond one
    widths: Floats  # of each rounded value's range
    tails: Floats  # the scale on which a value lies beyond its limit: negative below it, and 0 if it has none

    @classmethod
    def of(cls, bounds: Bounds, monitor: ProgressMonitor) -> "Blurred":
        """Take a value to lie as far beyond its limit as the measured values scatter within small pieces."""
        is_below = np.isinf(bounds.lower)
        is_above = np.isinf(bounds.upper)
        is_measured = ~is_below & ~is_above
        spreads = np.zeros(is_measured.shape[1])
        if not is_measured.all():
            middles = bounds.middles()
            deviations = np.abs(residuals_of(middles, rough_pieces(middles, monitor)))
            times_measured = np.maximum(is_measured.sum(axis=0), 1)
            spreads = MEAN_DEVIATION_TO_SD * deviations.sum(axis=0, where=is_measured) / times_measured
        return cls(
            values=np.where(is_below, bounds.upper, bounds.lower),
            widths=np.where(is_measured, bounds.upper - bounds.lower, 0),
            tails=spreads * is_above - spreads * is_below,
        )

    def draw(self, rng: Generator) -> Floats:
        values = self.values + self.widths * rng.random(self.values.shape)
        beyond = self.tails != 0
        values[beyond] += self.tails[beyond] * np.abs(rng.normal(size=np.count_nonzero(beyond)))
        return values
