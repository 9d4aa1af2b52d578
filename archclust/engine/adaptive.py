"""Adaptive weights: weigh each variable by 1/its pooled variance within the clusters, and cluster again."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.messages import count
from .kmeans import KMEANS, kmeans, kmeans_from
from .labels import per_object
from .method import Method
from .partition import Partition, cluster_means
from .progress import ProgressMonitor
from .space import Space
from .ward import ward

MOST_ROUNDS = 30
LEAST_VARIANCE = 1e-6  # of the total, so that a variable that is constant within every cluster has a finite weight

Recluster = Callable[[Space, Ints], Partition]  # from the reweighted space and the last labels


def adaptive_ward(space: Space, ks: tuple[int, ...], monitor: ProgressMonitor) -> list[Partition]:
    """For each K, reweigh the variables and cut a new Ward tree until the partition stands."""

    def recluster(weighted: Space, labels: Ints) -> Partition:
        tree = ward(weighted, monitor)
        return Partition(tree.cut(int(labels.max())), tree=tree)

    return [_adapt(space, labels, recluster) for labels in ward(space, monitor).cuts(ks)]


def adaptive_kmeans(space: Space, ks: tuple[int, ...], monitor: ProgressMonitor, **start: Any) -> list[Partition]:
    """For each K, reweigh the variables and run k-means on from the last clusters until the partition stands."""

    def recluster(weighted: Space, labels: Ints) -> Partition:
        centres = cluster_means(weighted.points, labels, weighted.sample_weight)
        return kmeans_from(weighted, centres, monitor)

    return [_adapt(space, first.labels, recluster) for first in kmeans(space, ks, monitor, **start)]


def _adapt(space: Space, labels: Ints, recluster: Recluster) -> Partition:
    """Recluster until a partition comes up a second time: at once if it stands, or later if the rounds go in a ring."""
    seen: list[bytes] = []
    while labels.tobytes() not in seen and len(seen) < MOST_ROUNDS:
        seen.append(labels.tobytes())
        weights = _variable_weights(space, labels)
        weighted = space.moved_to(space.points * np.sqrt(weights))
        partition = recluster(weighted, labels)
        labels = partition.labels
    outcome = "stood" if labels.tobytes() == seen[-1] else "had not settled"
    remark = f"The partition {outcome} after {count(len(seen), 'reweighting')}."
    return replace(partition, weights=weights, remark=remark)


def _variable_weights(space: Space, labels: Ints) -> Floats:
    """Give the (p,) weights (n − K) / Σ wᵢ·(xᵢ − its cluster's mean)². A constant variable gets 0."""
    means = cluster_means(space.points, labels, space.sample_weight)
    residuals = space.points - per_object(means, labels)
    degrees_of_freedom = max(space.sample_weight.sum() - labels.max(), 1)
    pooled = space.sample_weight @ residuals**2 / degrees_of_freedom
    pooled = np.maximum(pooled, LEAST_VARIANCE * space.points.var(axis=0))
    return 1 / np.where(pooled > 0, pooled, np.inf)


ADAPTIVE_WARD = Method(
    name="adaptive",
    title="Adaptive Ward",
    help="Repeats Ward, giving more weight to variables that are tight within groups.",
    prose="Ward's method with adaptive weights (1/pooled within-cluster variance)",
    cites="Ward 1963",
    partitions=adaptive_ward,
    needs="variables",
    clusters_variables=False,
    automatic_up_to=200,
)
ADAPTIVE_KMEANS = Method(
    name="adaptive-kmeans",
    title="Adaptive k-means",
    help="Repeats k-means, giving more weight to variables that are tight within groups.",
    prose="k-means with adaptive weights (1/pooled within-cluster variance)",
    cites="Hartigan 1975",
    partitions=adaptive_kmeans,
    parameters=KMEANS.parameters,
    replicate_arguments=KMEANS.replicate_arguments,
    needs="variables",
    clusters_variables=False,
    automatic_up_to=1000,
)
