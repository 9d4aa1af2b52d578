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

    scores: Floats  # (n, components)
    variances: Floats  # (components,), the largest first
    loadings: Floats | None = None  # (p, components)
    rest: float = 0.0  # the variance of any components that were not computed

    @property
    def shares(self) -> Floats:
        return self.variances / (self.variances.sum() + self.rest)

    @property
    def whitened(self) -> Floats:
        return self.scores / np.sqrt(self.variances)


def principal_components(points: Floats, sample_weight: Floats | None = None) -> Projection:
    """Find the principal components of (n, p) points with (n,) weights, by the SVD of the centred points."""
    if sample_weight is None:
        sample_weight = np.ones(len(points))
    # A large constant column would make the rest pass for rounding.
    points = np.where(np.ptp(points, axis=0) > 0, points, 0)
    centred = points - np.average(points, axis=0, weights=sample_weight)
    weighted = centred * np.sqrt(sample_weight)[:, None]
    with ONE_BLAS_THREAD:
        _, singular_values, axes = np.linalg.svd(weighted, full_matrices=False)
    rounding = max(points.shape) * np.finfo(float).eps * np.linalg.norm(points)
    kept = singular_values > rounding
    loadings = _largest_positive(axes[kept].T)
    variances = singular_values[kept] ** 2 / max(sample_weight.sum() - 1, 1)
    return Projection(scores=centred @ loadings, variances=variances, loadings=loadings)


def principal_coordinates(matrix: Floats, monitor: ProgressMonitor | None = None) -> Projection:
    """Find the principal coordinates of (n, n) distances (Gower 1966).

    They are the eigenvectors of −½·J·D²·J, where J centres a vector, that have a positive eigenvalue.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    monitor = monitor or ProgressMonitor()
    n = len(matrix)
    squares = np.empty((n, n))
    total = 0.0  # the sum of squares, and the trace of that matrix
    for block in blocks(n, n):
        monitor.check()
        np.square(matrix[block], out=squares[block])
        total += squares[block].sum() / (2 * n)

    def multiply(vectors: Floats) -> Floats:
        """Multiply by that matrix over its trace, so that each eigenvalue is a share of the total."""
        monitor.check()
        product = squares @ (vectors - vectors.mean(axis=0))
        return (product.mean(axis=0) - product) / (2 * total)

    if n <= ALL_COORDINATES_UP_TO:
        shares, vectors = np.linalg.eigh(multiply(np.eye(n)))
    else:
        operator = LinearOperator((n, n), multiply, dtype=float)
        start = np.random.default_rng(0).normal(size=n)
        shares, vectors = eigsh(operator, LEADING_COORDINATES, which="LA", v0=start, tol=1e-8)
    kept = np.flatnonzero(shares > 1e-10 * shares[-1])[::-1]  # both routines give the largest last
    sums = total * shares[kept]
    return Projection(
        scores=_largest_positive(vectors[:, kept]) * np.sqrt(sums),
        variances=sums / (n - 1),
        rest=max(total - sums.sum(), 0) / (n - 1),
    )


def _largest_positive(vectors: Floats) -> Floats:
    """Fix each column's arbitrary sign by its largest entry, so that the picture is the same on every machine."""
    largest_rows = np.abs(vectors).argmax(axis=0)
    largest = vectors[largest_rows, np.arange(vectors.shape[1])]
    return vectors * np.sign(largest)
