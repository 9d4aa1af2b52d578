"""The variation matrix as a table."""

from ..results import Results
from ..variation import Variation, variation_in
from .shape import Field, ResultTable, TableDefinition, variable_field


def variation_of(results: Results) -> Variation | None:
    return variation_in(results.prepared.measured, results.recipe.limit_share)


def _variation(results: Results) -> ResultTable | None:
    variation = variation_of(results)
    if not variation:
        return None
    columns = [Field(name, values, decimals=3) for name, values in zip(variation.names, variation.matrix)]
    note = f"Variance of each log-ratio. Total variation: {variation.total:.4g}."
    return ResultTable("Variation", [variable_field(variation.names), *columns], note)


VARIATION_TABLE = TableDefinition(_variation)
