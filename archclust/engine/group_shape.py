"""The shape of a typical group, learned from pieces of the table (after Art, Gnanadesikan & Kettenring 1982)."""

import numpy as np

from ..model.arrays import Floats, Ints
from .compiled import compiled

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
    sizes = np.bincount(pieces)
    sums = np.zeros((len(sizes), p))
    for i in range(n):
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
    floor = (LEAST_SPREAD * points.std(axis=0)) ** 2
    floor[floor == 0] = 1  # a constant variable tells nothing apart, whatever its scale
    if not residuals.any():
        return np.diag(floor)
    freedom = len(points) - np.count_nonzero(sizes)
    shrinkage = SHRINKAGE * p / (SHRINKAGE * p + freedom)

    covariance = _shrunken(residuals, np.ones(len(residuals)), shrinkage, floor)
    for _ in range(REWEIGHTINGS):
        squares = np.einsum("ij,ij->i", residuals @ np.linalg.inv(covariance), residuals)
        typical = np.median(squares[squares > 0])
        weights = (TAILS + p) / (TAILS + p * squares / typical)
        covariance = _shrunken(residuals, weights, shrinkage, floor)
    return covariance


def whitening(covariance: Floats) -> Floats:
    """Give a (p, p) matrix W such that `points @ W` has unit covariance. It is the inverse of the Cholesky factor."""
    return np.linalg.inv(np.linalg.cholesky(covariance)).T


def faithful_whitening(covariance: Floats) -> Floats:
    """Give the whitening whose columns are most like the variables: standardise, then apply R^(−1/2) (ZCA-cor)."""
    deviations = np.sqrt(np.diag(covariance))
    variances, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
    return (axes / np.sqrt(variances)) @ axes.T / deviations[:, None]


def _shrunken(residuals: Floats, weights: Floats, shrinkage: float, floor: Floats) -> Floats:
    covariance = (residuals.T * weights) @ residuals / len(residuals)
    variances = covariance.diagonal() + floor
    covariance *= 1 - shrinkage
    np.fill_diagonal(covariance, variances)
    return covariance
