"""Distances between objects. Those of Euclidean type are given as coordinates, so that they need no matrix."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats
from .parallel import blocks
from .progress import ProgressMonitor
from .projection import principal_components
from .space import Space, pairwise
from .transforms import Frame, closure, spread


@dataclass(frozen=True, eq=False)
class Metric:
    """The settings that some distances take."""

    power: float = 3.0
    weighting: str = "variance"
    weights: Floats | None = None


def euclidean(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_points(frame.values)


def weighted(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    if metric.weights is not None:
        return Space.of_points(frame.values * np.sqrt(metric.weights))
    scales = spread(frame.reference) if metric.weighting == "variance" else np.abs(frame.reference.mean(axis=0))
    return Space.of_points(frame.values / scales)


def chisquared(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    closed = closure(frame)
    return Space.of_points(closed.values / np.sqrt(closed.reference.mean(axis=0)))


def mahalanobis(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    standard = frame.values / spread(frame.values)  # or a trace element beside a major one would pass for null
    return Space.of_points(principal_components(standard).whitened)


def manhattan(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "cityblock", monitor))


def minkowski(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    scale = np.ptp(frame.values, axis=0).max() or 1.0  # keeps a high power from overflowing
    scale = 2.0 ** np.frexp(scale)[1]
    matrix = pairwise(frame.values / scale, "minkowski", monitor, p=metric.power)
    return Space.of_matrix(np.multiply(matrix, scale, out=matrix))


def canberra(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "canberra", monitor))


def braycurtis(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "braycurtis", monitor))


def matching(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "hamming", monitor))


def russellrao(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "russellrao", monitor))


def jaccard(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, "jaccard", monitor))


def allelesharing(frame: Frame, metric: Metric, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(allele_distances(frame.values, monitor, unshared=0))


def allele_distances(counts: np.ndarray, monitor: ProgressMonitor, unshared: float = np.nan) -> Floats:
    """Gaps are NaN or negative; the result is `unshared` for two objects that share no variable.

    |x − y| is the number of the thresholds ≥ 1 and ≥ 2 on which two counts disagree, so matrix products over a few
    variables at a time do the work, however many variables there are.
    """
    n, p = counts.shape
    differences, shared = np.zeros((n, n)), np.zeros((n, n), np.float32)
    for block in blocks(p, min(n, 1000)):
        known, one, two = ((counts[:, block] >= at_k).astype(np.float32) for at_k in (0, 1, 2))
        above, below = np.hstack([one, two]), np.hstack([known - one, known - two])
        for rows in blocks(n, n):
            monitor.report("Measuring distances", block.start / p)
            differences[rows] += above[rows] @ below.T + below[rows] @ above.T
            shared[rows] += known[rows] @ known.T
    for rows in blocks(n, n):
        monitor.check()
        differences[rows] = np.where(shared[rows] > 0, differences[rows] / np.maximum(shared[rows], 1), unshared)
    return differences
