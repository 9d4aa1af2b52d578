"""The principal components: the objects' scores, and the variables' loadings."""

import numpy as np

from ...model.arrays import Floats
from ..automatic import is_only_standardised
from ..results import Results
from .shape import Field, ResultTable, TableDefinition, cluster_field, id_field, variable_field

MOST_COMPONENTS = 50
WHITENED = "The variables are in the learned metric: whitened by the covariance within a typical group (ZCA-cor)."
STANDARDISED = "The variables are standardised, as one population has no metric to learn."


def _scores(results: Results) -> ResultTable:
    fields = [id_field(results), cluster_field(results.labels), *_component_fields(results.projection.scores)]
    return ResultTable("PCA scores", fields, keys=results.keys)


def _loadings(results: Results) -> ResultTable:
    projection = results.projection
    names = ["Variance", "% of variance"]
    rows = [projection.variances, 100 * projection.shares]
    if projection.loadings is not None:
        names.extend(results.prepared.transformed.names)
        rows.extend(projection.loadings)
    note = ""
    if results.method.chooses_k:
        note = STANDARDISED if is_only_standardised(results) else WHITENED
    return ResultTable("PCA loadings", [variable_field(names), *_component_fields(np.array(rows))], note)


def _component_fields(values: Floats) -> list[Field]:
    return [Field(f"PC{number}", column) for number, column in enumerate(values.T[:MOST_COMPONENTS], 1)]


SCORES_TABLE = TableDefinition(_scores)
LOADINGS_TABLE = TableDefinition(_loadings)
