"""A division into K clusters, and what a partitioning method needs to know."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..model.arrays import Floats, Ints
from .tree import Tree


@dataclass(frozen=True, eq=False)
class Tuning:
    seed: int = 1
    starts: int = 100
    from_ward: bool = False
    seeds: Ints | None = None  # the rows of the whole table that k-means starts from
    covariance: str = "best"
    covariance_by_k: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Partition:
    """`labels` run from 1 in the order of each cluster's first object. The rest is what some methods add."""

    labels: Ints
    remark: str = ""
    tree: Tree | None = None
    medoids: Ints | None = None
    weights: Floats | None = None
    posteriors: Floats | None = None
    covariance: str = ""
    bics: Mapping[str, float] = field(default_factory=dict)

    @property
    def k(self) -> int:
        return int(self.labels.max())


def in_table_order(groups: Ints) -> tuple[Ints, Ints]:
    """Labels from 1 in order of first appearance, and the old group of each new label."""
    old, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return np.argsort(order)[inverse] + 1, old[order]


def cluster_means(points: Floats, labels: Ints, sample_weight: Floats | None = None) -> Floats:
    weights = np.ones(len(points)) if sample_weight is None else sample_weight
    sums = np.column_stack([np.bincount(labels, column * weights)[1:] for column in points.T])
    return sums / np.bincount(labels, weights)[1:, None]
