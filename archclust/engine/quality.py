"""Measures of a clustering: sums of squares, silhouettes, and how well a tree keeps the distances."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from .parallel import blocks
from .partition import cluster_means
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

EXACT_UP_TO = 5000  # past this, measures over all pairs use a sample of the objects


@dataclass(frozen=True, eq=False)
class SumsOfSquares:
    sizes: Ints
    sums: Floats  # of squares, within each cluster
    tss: float

    @property
    def wss(self) -> float:
        return float(self.sums.sum())

    @property
    def bss(self) -> float:
        return self.tss - self.wss

    @property
    def variances(self) -> Floats:
        return self.sums / np.where(self.sizes > 1, self.sizes - 1, np.nan)


def scatter(space: Space, labels: Ints) -> SumsOfSquares:
    return SumsOfSquares(np.bincount(labels)[1:], _sums(space, labels), float(_sums(space, np.ones_like(labels))[0]))


def _sums(space: Space, labels: Ints) -> Floats:
    if space.is_euclidean:
        squares = ((space.points - cluster_means(space.points, labels)[labels - 1]) ** 2).sum(axis=1)
    else:  # the same quantity from the pairs, as generalised Ward has it
        squares = np.empty(len(space))
        for block in blocks(len(space), len(space)):
            squares[block] = (space.squares_between(block) * (labels[block, None] == labels)).sum(axis=1)
        squares /= 2 * np.bincount(labels)[labels]
    return np.bincount(labels, squares)[1:].astype(float)


def sampled_rows(n: int) -> Ints:
    return np.arange(n) if n <= EXACT_UP_TO else np.sort(np.random.default_rng(0).choice(n, EXACT_UP_TO, replace=False))


def silhouettes(space: Space, partitions: Ints, monitor: ProgressMonitor) -> Floats:
    """Widths for each row of labels; NaN for objects outside the sample. A cluster of one has width 0."""
    from scipy.sparse import csr_array

    n, ks = len(space), partitions.max(axis=1)
    offsets = np.cumsum(ks) - ks
    places = ((partitions + offsets[:, None] - 1).ravel(), np.tile(np.arange(n), len(ks)))
    members = csr_array((np.ones(partitions.size), places))
    widths, rows = np.full(partitions.shape, np.nan), sampled_rows(n)
    for block in blocks(len(rows), n):
        monitor.report("Measuring silhouettes", block.start / len(rows))
        here, columns = rows[block], np.arange(block.stop - block.start)
        distances = space.between(slice(None), here)
        distances[here, columns] = 0
        for labels, width, sums in zip(partitions, widths, np.split(members @ distances, offsets[1:])):
            own, sizes = labels[here] - 1, np.bincount(labels)[1:]
            inside = sums[own, columns] / np.maximum(sizes[own] - 1, 1)
            sums[own, columns] = np.inf
            outside = (sums / sizes[:, None]).min(axis=0)
            width[here] = (sizes[own] > 1) * (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
    return widths


def cophenetic_correlation(space: Space, tree: Tree, monitor: ProgressMonitor) -> float:
    places = np.sort(tree.nodes.starts[sampled_rows(len(space))])
    objects, joins = tree.order[places], np.maximum.reduceat(tree.joins[: places[-1]], places[:-1])
    moments = np.zeros((3, 3))
    for block in blocks(len(joins), len(objects)):
        monitor.check()
        for place, distances in enumerate(space.between(objects[block], objects), block.start):
            heights = tree.heights[np.maximum.accumulate(joins[place:])]
            terms = np.stack([np.ones(len(heights)), heights, distances[place + 1 :]])
            moments += terms @ terms.T
    (heights_var, covariance), (_, distances_var) = (
        moments[1:, 1:] - np.outer(moments[0, 1:], moments[0, 1:]) / moments[0, 0]
    )
    defined = min(heights_var / moments[1, 1], distances_var / moments[2, 2]) > 1e-12 if moments[1, 1] else False
    return float(covariance / np.sqrt(heights_var) / np.sqrt(distances_var)) if defined else np.nan


def separation(values: Floats, labels: Ints) -> Floats:
    """For each variable, the share of its sum of squares that lies between the clusters."""
    total = ((values - values.mean(axis=0)) ** 2).sum(axis=0)
    within = ((values - cluster_means(values, labels)[labels - 1]) ** 2).sum(axis=0)
    return np.where(total > 0, 1 - within / np.where(total > 0, total, 1), 0)


def variation_matrix(values: Floats) -> Floats:
    """var ln(xᵢ/xⱼ) for each pair of variables. Its sum over 2p is the total variation."""
    covariance = np.atleast_2d(np.cov(np.log(values), rowvar=False))
    variances = np.diag(covariance)
    return np.maximum(variances[:, None] + variances - 2 * covariance, 0)
