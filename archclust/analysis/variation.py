"""The variation matrix: the variance of the log-ratio of each pair of variables."""

from dataclasses import dataclass

import numpy as np

from ..engine.quality import variation_matrix
from ..engine.transforms import Frame
from ..model.arrays import Floats

MOST_VARIABLES = 200


@dataclass(frozen=True, eq=False)
class Variation:
    names: list[str]
    matrix: Floats  # variables × variables

    @property
    def total(self) -> float:
        return float(self.matrix.sum()) / (2 * len(self.names))


def variation_in(measured: Frame, limit_share: float) -> Variation | None:
    """Compute the matrix for the variables in use that are mostly positive. None if they are too few or too many.

    A zero is replaced as it is for a logarithm.
    """
    if not 2 <= len(measured.names) <= MOST_VARIABLES:
        return None
    positive = measured.values > 0
    usable = np.flatnonzero(positive.mean(axis=0) >= 0.5)
    if len(usable) < 2:
        return None
    floors = limit_share * np.where(positive, measured.values, np.inf).min(axis=0)
    values = np.where(positive, measured.values, floors)[:, usable]
    return Variation([measured.names[column] for column in usable], variation_matrix(values))
