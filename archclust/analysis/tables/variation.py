"""The variation matrix: the variance of the log-ratio of each pair of variables."""

from dataclasses import dataclass

import numpy as np

from ...engine.quality import variation_matrix
from ...engine.transforms import Frame
from ...model.arrays import Floats
from ..results import Results
from .shape import Field, ResultTable, TableDefinition, variable_field

MOST_VARIABLES = 200


@dataclass(frozen=True, eq=False)
class Variation:
    names: list[str]
    matrix: Floats  # variables × variables

    @property
    def total(self) -> float:
        return float(self.matrix.sum()) / (2 * len(self.names))


def variation_of(results: Results) -> Variation | None:
    return variation_in(results.prepared.measured, results.recipe.limit_share)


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


def _variation(results: Results) -> ResultTable | None:
    variation = variation_of(results)
    if not variation:
        return None
    columns = [Field(name, values, decimals=3) for name, values in zip(variation.names, variation.matrix)]
    note = f"Variance of each log-ratio. Total variation: {variation.total:.4g}."
    return ResultTable("Variation", [variable_field(variation.names), *columns], note)


VARIATION_TABLE = TableDefinition(_variation)
