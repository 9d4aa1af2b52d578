"""The variables that separate the clusters, the groups or the categories of a column."""

import numpy as np

from ...model.view import CLUSTERS, GROUPS
from ..automatic import contributions
from ..results import Results
from ..summaries import SUMMARISED, plural_title, separation_of, summarised_classes
from .shape import Field, ResultTable, TableDefinition, variable_field

NO_VARIABLES = "This needs objects with measurements."


def _separating(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    classes = summarised_classes(results)
    transformed = results.prepared.transformed
    shares = separation_of(transformed.values, classes.labels)
    order = np.argsort(-shares, kind="stable")
    between = plural_title(classes) if classes.source in (CLUSTERS, GROUPS) else "categories"
    fields = [
        variable_field([transformed.names[column] for column in order]),
        Field(f"Between\n{between} %", 100 * shares[order], decimals=1),
    ]
    if results.partition.weights is not None and classes.source == CLUSTERS:
        fields.append(Field("Adaptive\nweight", results.partition.weights[order]))
    note = f"The share of each variable's variance that lies between {plural_title(classes)}."
    if results.method.chooses_k and results.k > 1 and classes.source == CLUSTERS:
        fields.append(Field("Counted\nfor %", 100 * contributions(results)[order], decimals=1))
        note += " It counted for its share of their differences in the learned metric."
    return ResultTable("Separating variables", fields, note)


SEPARATING_TABLE = TableDefinition(_separating, settings=(SUMMARISED,), if_empty=NO_VARIABLES)
