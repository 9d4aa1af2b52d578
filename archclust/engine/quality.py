"""Measures of a clustering: sums of squares, silhouettes, and how well a tree keeps the distances."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from .labels import UNGROUPED, cluster_sizes, per_object
from .parallel import blocks, in_parallel
from .partition import cluster_means
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

EXACT_UP_TO = 5000  # past this, measures over all pairs use a sample of the objects
ONLY_ROUNDING = 1e-12  # a variance below this share of the mean square


@dataclass(frozen=True, eq=False)
class SumsOfSquares:
    """TSS is of all the objects, so it is more than WSS + BSS when some are in no group."""

    sizes: Ints  # (K,)
    sums: Floats  # (K,): of the squared distances to each cluster's centre
    bss: float  # between the clusters
    tss: float

    @property
    def wss(self) -> float:
        return float(self.sums.sum())

    @property
    def variances(self) -> Floats:
        return self.sums / np.where(self.sizes > 1, self.sizes - 1, np.nan)


def sums_of_squares(space: Space, labels: Ints) -> SumsOfSquares:
    """Divide the objects' sum of squares into that within each cluster and that between the clusters."""
    within = _within_clusters(space, labels)
    total = _within_clusters(space, np.ones_like(labels)).sum()
    is_grouped = labels != UNGROUPED
    total_of_grouped = total if is_grouped.all() else _within_clusters(space, is_grouped.astype(int)).sum()
    return SumsOfSquares(
        sizes=cluster_sizes(labels), sums=within, bss=float(total_of_grouped - within.sum()), tss=float(total)
    )


def _within_clusters(space: Space, labels: Ints) -> Floats:
    """Give Σ |x − centre|² for each cluster. With no coordinates, it is Σ d² over the ordered pairs / (2·size)."""
    if space.is_euclidean:
        squares = (_residuals(space.points, labels) ** 2).sum(axis=1)
    else:
        squares = np.empty(len(space))
        for block in blocks(len(space), len(space)):
            same_cluster = labels[block, None] == labels
            squares[block] = (space.squares_between(block) * same_cluster).sum(axis=1)
        squares /= 2 * per_object(cluster_sizes(labels).astype(float), labels)
    return np.bincount(labels, squares)[1:].astype(float)


def _residuals(values: Floats, labels: Ints) -> Floats:
    return values - per_object(cluster_means(values, labels), labels)


def sampled_rows(n: int) -> Ints:
    """Give all n rows or, past EXACT_UP_TO, a sample that is the same each time."""
    if n <= EXACT_UP_TO:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, EXACT_UP_TO, replace=False))


def silhouettes(space: Space, partitions: Ints, monitor: ProgressMonitor) -> Floats:
    """Give each object's silhouette width (Rousseeuw 1987) in each row of the (partitions, n) labels.

    It is (b − a) / max(a, b), where a is the mean distance to the rest of its cluster and b that to the nearest other
    cluster. A cluster of one has 0. It is NaN outside the sample, in no group, and where there is no other cluster.
    """
    from scipy.sparse import csr_array, vstack

    n = len(space)
    # Distances are summed first over each set of objects that no partition parts, and then over the sets of each label.
    set_of_object = np.zeros(n, np.int64)
    for labels in partitions:
        _, set_of_object = np.unique(set_of_object * (labels.max() + 1) + labels, return_inverse=True)
    labels_of_sets = np.empty((len(partitions), set_of_object.max() + 1), np.int64)
    labels_of_sets[:, set_of_object] = partitions
    sets = np.arange(labels_of_sets.shape[1])
    in_set = csr_array((np.ones(n), (set_of_object, np.arange(n))))
    indicators = [csr_array((np.ones(len(sets)), (labels, sets))) for labels in labels_of_sets]
    stacked = vstack(indicators, format="csr")
    ends = np.cumsum([indicator.shape[0] for indicator in indicators])
    widths = np.full(partitions.shape, np.nan)
    sizes_by_partition = [np.bincount(labels) for labels in partitions]
    rows = sampled_rows(n)

    def measure(block: slice) -> int:
        objects = rows[block]
        distances = space.between(slice(None), objects)
        distances[objects, np.arange(len(objects))] = 0  # exactly, whatever the rounding
        sums_by_partition = np.split(stacked @ (in_set @ distances), ends[:-1])
        for labels, sums, sizes, own_widths in zip(partitions, sums_by_partition, sizes_by_partition, widths):
            if len(sizes) > 2:
                own_widths[objects] = _widths(sums, labels[objects], sizes)
        return block.stop

    for done in in_parallel(measure, blocks(len(rows), n)):
        monitor.report("Measuring silhouettes", done / len(rows))
    return widths


def _widths(sums: Floats, own: Ints, sizes: Ints) -> Floats:
    """Give m objects' widths from their labels, their (1 + K, m) total distances to each label, and its size."""
    objects = np.arange(len(own))
    inside = sums[own, objects] / np.maximum(sizes[own] - 1, 1)
    means = sums / np.maximum(sizes, 1)[:, None]
    means[UNGROUPED] = np.inf
    means[own, objects] = np.inf
    outside = means.min(axis=0)
    larger = np.maximum(inside, outside)
    widths = (outside - inside) / np.where(larger > 0, larger, 1)
    widths[sizes[own] == 1] = 0
    widths[own == UNGROUPED] = np.nan
    return widths


def cophenetic_correlation(space: Space, tree: Tree, monitor: ProgressMonitor) -> float:
    """Correlate the distance of each pair with the height at which the tree joins it; NaN if either is constant."""
    places = np.sort(tree.nodes.starts[sampled_rows(len(space))])
    objects = tree.order[places]
    # Two leaves are joined by the latest of the merges that join the neighbours between them.
    joins = np.maximum.reduceat(tree.joins[: places[-1]], places[:-1])
    products = np.zeros((3, 3))  # of (1, height, distance), summed over the pairs
    for block in blocks(len(joins), len(objects)):
        monitor.check()
        for place, distances in enumerate(space.between(objects[block], objects), block.start):
            heights = tree.heights[np.maximum.accumulate(joins[place:])]
            terms = np.stack([np.ones(len(heights)), heights, distances[place + 1 :]])
            products += terms @ terms.T
    pairs = products[0, 0]
    sums = products[0, 1:]
    about_zero = products[1:, 1:]
    about_means = about_zero - np.outer(sums, sums) / pairs
    if (np.diag(about_means) <= ONLY_ROUNDING * np.diag(about_zero)).any():
        return np.nan
    return float(about_means[0, 1] / np.sqrt(about_means[0, 0]) / np.sqrt(about_means[1, 1]))


def separation(values: Floats, labels: Ints) -> Floats:
    """Give for each column of the (n, p) `values` the share of its sum of squares that lies between the clusters.

    Objects in no group are left out. A constant column has 0, and so has every column with fewer than two clusters.
    """
    if labels.max() < 2:
        return np.zeros(values.shape[1])
    is_grouped = labels != UNGROUPED
    grouped = values[is_grouped]
    total = ((grouped - grouped.mean(axis=0)) ** 2).sum(axis=0)
    within = (_residuals(grouped, labels[is_grouped]) ** 2).sum(axis=0)
    return 1 - np.divide(within, total, out=np.ones(len(total)), where=total > 0)


def variation_matrix(values: Floats) -> Floats:
    """Give the (p, p) variances of ln(xᵢ/xⱼ), from (n, p) values. Their sum over 2p is the total variation."""
    covariance = np.atleast_2d(np.cov(np.log(values), rowvar=False))
    variances = np.diag(covariance)
    return np.maximum(variances[:, None] + variances - 2 * covariance, 0)
