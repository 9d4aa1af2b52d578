"""Look-ups by label. Clusters are numbered from 1, and label 0 is an object in no group."""

import numpy as np

from ..model.arrays import Floats, Ints

UNGROUPED = 0


def per_object(cluster_values: Floats, labels: Ints, fill: float = np.nan) -> Floats:
    """Give each object the value of its cluster, or `fill` if it is in no group.

    `cluster_values` is (K,) or (K, p), and `labels` is (n,). The result is (n,) or (n, p).
    """
    for_ungrouped = np.full((1, *cluster_values.shape[1:]), fill)
    return np.concatenate([for_ungrouped, cluster_values])[labels]


def cluster_members(labels: Ints) -> list[Ints]:
    """List the rows of cluster 1, of cluster 2, and so on. Objects in no group are in none of them."""
    return [np.flatnonzero(labels == label) for label in range(1, int(labels.max(initial=UNGROUPED)) + 1)]


def cluster_sizes(labels: Ints) -> Ints:
    """Count the members of each cluster, as a (K,) array. Objects in no group are not counted."""
    return np.bincount(labels)[1:]
