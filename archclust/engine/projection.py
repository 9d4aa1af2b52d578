"""Principal components of points, and principal coordinates of distances."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats
from .parallel import ONE_BLAS_THREAD, blocks
from .progress import ProgressMonitor

ALL_COORDINATES_UP_TO = 1000  # objects; finding all of them takes cubic time
LEADING_COORDINATES = 12


@dataclass(frozen=True, eq=False)
class Projection:
    """Only the components with any variance. Principal coordinates have no loadings."""

    scores: Floats
    variances: Floats
    loadings: Floats | None = None
    rest: float = 0.0  # the variance of any components that were not computed

    @property
    def shares(self) -> Floats:
        return self.variances / (self.variances.sum() + self.rest)

    @property
    def whitened(self) -> Floats:
        return self.scores / np.sqrt(self.variances)


def principal_components(points: Floats, sample_weight: Floats | None = None) -> Projection:
    sample_weight = np.ones(len(points)) if sample_weight is None else sample_weight
    points = points * (np.ptp(points, axis=0) > 0)  # or a large constant would make the rest pass for rounding
    centred = points - np.average(points, 0, sample_weight)
    weighed = centred * np.sqrt(sample_weight)[:, None]
    with ONE_BLAS_THREAD:
        _, singular, axes = np.linalg.svd(weighed, full_matrices=False)
    real = singular > max(points.shape) * np.finfo(float).eps * np.linalg.norm(points)
    loadings = _largest_positive(axes[real].T)
    return Projection(centred @ loadings, singular[real] ** 2 / max(sample_weight.sum() - 1, 1), loadings)


def principal_coordinates(matrix: Floats, monitor: ProgressMonitor | None = None) -> Projection:
    from scipy.sparse.linalg import LinearOperator, eigsh

    n, monitor = len(matrix), monitor or ProgressMonitor()
    squares, total = np.empty((n, n)), 0.0
    for block in blocks(n, n):
        monitor.check()
        total += np.square(matrix[block], out=squares[block]).sum() / (2 * n)

    def products(vectors: Floats) -> Floats:
        """With the doubly centred matrix, scaled to a trace of 1."""
        monitor.check()
        found = squares @ (vectors - vectors.mean(axis=0))
        return (found.mean(axis=0) - found) / (2 * total)

    if n <= ALL_COORDINATES_UP_TO:
        shares, vectors = np.linalg.eigh(products(np.eye(n)))
    else:
        start, operator = np.random.default_rng(0).normal(size=n), LinearOperator((n, n), products, dtype=float)
        shares, vectors = eigsh(operator, LEADING_COORDINATES, which="LA", v0=start, tol=1e-8)
    real = np.flatnonzero(shares > 1e-10 * shares[-1])[::-1]
    sums = total * shares[real]
    rest = max(total - sums.sum(), 0) / (n - 1)
    return Projection(_largest_positive(vectors[:, real]) * np.sqrt(sums), sums / (n - 1), rest=rest)


def _largest_positive(vectors: Floats) -> Floats:
    """A component's sign is arbitrary: fix it, so that the picture is the same on every machine."""
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])
