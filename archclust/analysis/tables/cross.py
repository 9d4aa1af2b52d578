"""The clusters against classes that are already known."""

import numpy as np

from ...engine.agreement import adjusted_rand
from ...model.arrays import Ints
from ..categories import KNOWN_CLASSES, Categories, cluster_name, known_classes, labels_in_use
from ..results import Results
from .shape import Field, ResultTable, TableDefinition


def agreement_with(labels: Ints, classes: Categories) -> float:
    """Give the adjusted Rand index of a partition and the classes, over the objects that have a class."""
    classed = classes.labels > 0
    if classed.sum() < 2:
        return np.nan
    return adjusted_rand(labels[classed], classes.labels[classed])


def _cross(results: Results) -> ResultTable | None:
    classes = known_classes(results)
    if not classes or not classes.labels.any():
        return None
    row_labels = labels_in_use(classes.labels)
    column_labels = labels_in_use(results.labels)

    def count_by_class(class_labels: Ints) -> Ints:
        return np.bincount(class_labels, minlength=len(classes.names) + 1)[row_labels]

    fields = [Field(classes.title, [classes.name(label) for label in row_labels])]
    for label in column_labels:
        counts = count_by_class(classes.labels[results.labels == label])
        fields.append(Field(cluster_name(label), np.where(counts > 0, counts, np.nan), decimals=0, tone="flag"))
    fields.append(Field("Total", count_by_class(classes.labels), decimals=0))
    cluster_of_column = dict(enumerate(column_labels, 1))

    def pick(row: int, column: int) -> Ints:
        members = classes.labels == row_labels[row]
        if column in cluster_of_column:
            members &= results.labels == cluster_of_column[column]
        return results.keys[members]

    ari = agreement_with(results.labels, classes)
    note = f"ARI with {classes.title}: {ari:z.2f} (1 is the same partition, 0 is chance)."
    return ResultTable(f"By {classes.title}", fields, note, pick=pick)


CROSS_TABLE = TableDefinition(
    _cross,
    settings=(KNOWN_CLASSES,),
    if_empty="There is nothing to compare with. Choose a column above, or pin a result and then change the recipe.",
)
