"""The user's splits and joins of automatic groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Ints
from ..model.recipe import AdjustmentKind
from .labels import UNGROUPED


@dataclass(frozen=True, eq=False)
class RowAdjustment:
    kind: AdjustmentKind
    rows: Ints  # of the whole table: the members of the group that was split, or of those that were joined


def adjusted(groups: Ints, subgroups: Ints, rows: Ints, adjustments: Sequence[RowAdjustment]) -> Ints:
    """Apply each adjustment in turn to the groups that lie mostly among its objects.

    An adjustment so keeps its meaning in a replicate, and after an edit. `groups`, `subgroups` and the table's `rows`
    are (n,). The labels that result may have gaps in their numbering.
    """
    labels = groups.copy()
    for adjustment in adjustments:
        inside = np.bincount(labels, np.isin(rows, adjustment.rows))
        is_meant = 2 * inside > np.bincount(labels)
        is_meant[UNGROUPED] = False
        affected = is_meant[labels]
        unused = labels.max() + 1
        if adjustment.kind is AdjustmentKind.SPLIT:
            labels[affected] = unused + subgroups[affected]
        else:
            labels[affected] = unused
    return labels
