"""The shape of a typical group, learned from pieces of the table (after Art, Gnanadesikan & Kettenring 1982)."""

import numpy as np

from ..model.arrays import Floats, Ints
from .compiled import compiled, compiled_sum

TAILS = 4  # degrees of freedom of the t distribution by which far objects are given less weight
REWEIGHTINGS = 2
SHRINKAGE = 0.6  # objects' worth of the diagonal, for each variable
LEAST_SPREAD = 1e-3  # as a share of a variable's spread in the whole table


@compiled
def residuals_of(points: Floats, pieces: Ints) -> Floats:
    """Give each of the (n, p) points less the mean of its piece, scaled to have the piece's variance.

    `pieces` (n,) are numbered from 0. An object that is alone in its piece gets zeros.
    """
    n, p = points.shape
    sizes = np.zeros(n)
    sums = np.zeros((n, p))
    for i in range(n):
        sizes[pieces[i]] += 1
        for v in range(p):
            sums[pieces[i], v] += points[i, v]
    residuals = np.zeros((n, p))
    for i in range(n):
        size = sizes[pieces[i]]
        if size > 1:
            stretch = np.sqrt(size / (size - 1))
            for v in range(p):
                residuals[i, v] = (points[i, v] - sums[pieces[i], v] / size) * stretch
    return residuals


def pooled_covariance(points: Floats, pieces: Ints) -> Floats:
    """Estimate the (p, p) covariance within the `pieces` (n,) of (n, p) points.

    It is robust, by the weights of a multivariate t, and is shrunk to its diagonal where objects are few.
    """
    p = points.shape[1]
    sizes = np.bincount(pieces)
    residuals = residuals_of(points, pieces)[sizes[pieces] > 1]
    floor = LEAST_SPREAD**2 * (points - points[0]).var(axis=0)  # which is then exactly 0 for a constant
    floor[floor == 0] = 1  # a constant variable tells nothing apart, whatever its scale
    if not len(residuals):
        return np.diag(floor)
    freedom = len(points) - np.count_nonzero(sizes)
    shrinkage = SHRINKAGE * p / (SHRINKAGE * p + freedom)

    covariance = _shrunken(residuals, np.ones(len(residuals)), shrinkage, floor)
    middle = len(residuals) // 2
    for _ in range(REWEIGHTINGS):
        squares = _squared_lengths(residuals, whitening(covariance))
        median = np.partition(squares, middle)[middle]
        if median > 0:
            covariance = _shrunken(residuals, (TAILS + p) / (TAILS + p / median * squares), shrinkage, floor)
    return covariance


@compiled_sum
def whitening(covariance: Floats) -> Floats:
    """Give the upper triangular (p, p) matrix W for which `points @ W` has unit covariance.

    It is the transposed inverse of the Cholesky factor. For so small a matrix, LAPACK's calls cost more than the sums.
    """
    p = len(covariance)
    factor = np.zeros((p, p))
    whiten = np.zeros((p, p))
    for i in range(p):
        for j in range(i + 1):
            rest = covariance[i, j]
            for v in range(j):
                rest -= factor[i, v] * factor[j, v]
            factor[i, j] = np.sqrt(rest) if i == j else rest / factor[j, j]
        for j in range(i):
            total = 0.0
            for v in range(j, i):
                total += factor[i, v] * whiten[j, v]
            whiten[j, i] = -total / factor[i, i]
        whiten[i, i] = 1 / factor[i, i]
    return whiten


def faithful_whitening(covariance: Floats) -> Floats:
    """Give the whitening whose columns are most like the variables: standardise, then apply R^(−1/2) (ZCA-cor)."""
    deviations = np.sqrt(np.diag(covariance))
    variances, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
    return (axes / np.sqrt(variances)) @ axes.T / deviations[:, None]


def _shrunken(residuals: Floats, weights: Floats, shrinkage: float, floor: Floats) -> Floats:
    covariance = residuals.T @ (residuals * weights[:, None]) / len(residuals)
    variances = covariance.diagonal() + floor
    covariance *= 1 - shrinkage
    np.fill_diagonal(covariance, variances)
    return covariance


def _squared_lengths(residuals: Floats, whiten: Floats) -> Floats:
    whitened = residuals @ whiten
    return np.vecdot(whitened, whitened)
