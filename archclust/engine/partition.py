"""A division of the objects into clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..model.arrays import Floats, Ints
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Partition:
    """`labels` (n,) run from 1 in the order of each cluster's first object, with 0 for an object in no group.

    The other fields are what some methods add.
    """

    labels: Ints
    remark: str = ""
    tree: Tree | None = None  # of which the labels are a cut, where each K has a tree of its own
    medoids: Ints | None = None  # (K,) rows
    weights: Floats | None = None  # (p,) of the variables
    posteriors: Floats | None = None  # (n, K)
    covariance: str = ""
    bics: Mapping[str, float] = field(default_factory=dict)  # by the form of the covariances

    @property
    def k(self) -> int:
        return int(self.labels.max())


@dataclass(frozen=True, eq=False)
class LearnedMetric:
    """Distances under which a typical group is round. Each whitened column still stands for its variable."""

    variables: Ints  # (q,) the columns that count
    whitening: Floats  # (q, q)

    def apply(self, points: Floats) -> Floats:
        """Whiten (n, p) points. The columns that do not count become 0."""
        whitened = np.zeros(points.shape)
        whitened[:, self.variables] = points[:, self.variables] @ self.whitening
        return whitened


@dataclass(frozen=True, eq=False)
class Grouping:
    """The answer of a method that chooses K itself.

    The partition need not be a level cut of the tree, and may have one group or none.
    """

    partition: Partition
    tree: Tree
    metric: LearnedMetric
    subgroups: Ints  # (n,) labels of a finer partition: a group with several can be split into them


def in_table_order(groups: Ints) -> tuple[Ints, Ints]:
    """Number the (n,) groups from 1 in order of first appearance. Also give the (K,) old group of each new label."""
    old_groups, first_rows, old_places = np.unique(groups, return_index=True, return_inverse=True)
    order = np.argsort(first_rows)
    new_labels = np.argsort(order) + 1
    return new_labels[old_places], old_groups[order]


def cluster_means(points: Floats, labels: Ints, sample_weight: Floats | None = None) -> Floats:
    """Give the (K, p) weighted means of the clusters of (n, p) points. Objects in no group are passed over.

    A cluster with no member here, as one of the user's groups may be, gets NaN.
    """
    if sample_weight is None:
        sample_weight = np.ones(len(points))
    sums = np.column_stack([np.bincount(labels, column * sample_weight)[1:] for column in points.T])
    totals = np.bincount(labels, sample_weight)[1:]
    return sums / np.where(totals > 0, totals, np.nan)[:, None]
