"""Adaptive weights: weigh each variable by 1/its pooled variance within the clusters, and cluster again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.messages import count
from .kmeans import kmeans, kmeans_from
from .partition import Partition, Tuning, cluster_means
from .progress import ProgressMonitor
from .space import Space
from .ward import ward

MOST_ROUNDS = 30


def adaptive_ward(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    def again(weighted: Space, labels: Ints) -> Partition:
        tree = ward(weighted, monitor)
        return Partition(tree.cut(int(labels.max())), tree=tree)

    return [_adapt(space, labels, again) for labels in ward(space, monitor).cuts(ks)]


def adaptive_kmeans(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    def again(weighted: Space, labels: Ints) -> Partition:
        return kmeans_from(weighted, cluster_means(weighted.points, labels, weighted.sample_weight), monitor)

    return [_adapt(space, first.labels, again) for first in kmeans(space, ks, tuning, monitor)]


def _adapt(space: Space, labels: Ints, again: Callable[[Space, Ints], Partition]) -> Partition:
    seen: list[bytes] = []
    while labels.tobytes() not in seen and len(seen) < MOST_ROUNDS:
        seen.append(labels.tobytes())
        weights = _weights(space, labels)
        partition = again(space.moved_to(space.points * np.sqrt(weights)), labels)
        labels = partition.labels
    outcome = "stood" if labels.tobytes() == seen[-1] else "had not settled"
    return replace(
        partition, weights=weights, remark=f"The partition {outcome} after {count(len(seen), 'reweighting')}."
    )


def _weights(space: Space, labels: Ints) -> Floats:
    residuals = space.points - cluster_means(space.points, labels, space.sample_weight)[labels - 1]
    pooled = space.sample_weight @ residuals**2 / max(space.sample_weight.sum() - labels.max(), 1)
    # A variable that is constant within every cluster gets a large weight, not an infinite one.
    pooled = np.maximum(pooled, 1e-6 * space.points.var(axis=0))
    return 1 / np.where(pooled > 0, pooled, np.inf)
