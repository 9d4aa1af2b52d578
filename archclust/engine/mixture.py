"""EM for a Gaussian mixture of objects with masses. Here `x` is variables × objects, and the rest groups × objects.

Written here because library mixtures take no masses, and let a group with fewer objects than variables collapse.
"""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum

SPHERICAL, DIAGONAL, POOLED, FREE, CLASSIFICATION = range(5)
MOST_STEPS = 300
TOLERANCE = 1e-5  # in log-likelihood per object
RIDGE = 1e-3  # of the pooled variances, so that tied values cannot make a group infinitely narrow
LEAST_RIDGE = 1e-9  # of the total variances
NEGLIGIBLE = -40.0  # log-odds that rounding would lose


@compiled
def fit_mixture(x: Floats, sample_weight: Floats, groups: Ints, k: int, form: int, stop: Codes) -> tuple[float, Floats]:
    """From centred `x` and starting `groups`: the log-likelihood, and the log-odds of each object in each group."""
    (p, n), mass = x.shape, sample_weight.sum()
    scatter, weights, totals, floors = (
        _scatter(x, np.zeros(p), sample_weight),
        np.zeros((k, n)),
        np.empty(k),
        np.empty(p),
    )
    for v in range(p):
        floors[v] = LEAST_RIDGE * scatter[v, v] / mass
    _assign(groups, sample_weight, weights)
    likelihood, logs = -np.inf, np.zeros((k, n))
    for _ in range(MOST_STEPS):
        if stop[0]:
            break
        means = np.dot(weights, x.T)
        for g in range(k):
            totals[g] = weights[g].sum() + 1e-300
            for v in range(p):
                means[g, v] /= totals[g]
        if form == POOLED:
            logs = _pooled(x, scatter, means, totals, mass, floors)
        elif form < POOLED:
            logs = _along_axes(x, weights, means, totals, mass, floors, form == SPHERICAL)
        else:
            logs = _free(x, weights, means, totals, mass, floors)
        for g in range(k):
            prior = 0.0 if form == CLASSIFICATION else np.log(totals[g] / mass)
            for i in range(n):
                logs[g, i] = prior - (logs[g, i] + p * np.log(2 * np.pi)) / 2
        previous = likelihood
        likelihood = (
            _classify(logs, sample_weight, weights) if form == CLASSIFICATION else _share(logs, sample_weight, weights)
        )
        if likelihood - previous < TOLERANCE * mass:
            break
    return likelihood, logs


@compiled
def most_likely(logs: Floats) -> Ints:
    """Each object's best group, except that a group left empty takes the object that loses least by it."""
    k, n = logs.shape
    groups, sizes = np.zeros(n, np.int64), np.zeros(k, np.int64)
    for i in range(n):
        for g in range(k):
            if logs[g, i] > logs[groups[i], i]:
                groups[i] = g
        sizes[groups[i]] += 1
    for g in range(k):
        if not sizes[g]:
            chosen, least = 0, np.inf
            for i in range(n):
                if sizes[groups[i]] > 1 and logs[groups[i], i] - logs[g, i] < least:
                    chosen, least = i, logs[groups[i], i] - logs[g, i]
            sizes[groups[chosen]] -= 1
            groups[chosen], sizes[g] = g, 1
    return groups


@compiled
def _assign(groups: Ints, sample_weight: Floats, weights: Floats) -> None:
    for g in range(len(weights)):
        for i in range(len(groups)):
            weights[g, i] = sample_weight[i] * (groups[i] == g)


@compiled
def _classify(logs: Floats, sample_weight: Floats, weights: Floats) -> float:
    groups, likelihood = most_likely(logs), 0.0
    _assign(groups, sample_weight, weights)
    for i in range(len(groups)):
        likelihood += sample_weight[i] * logs[groups[i], i]
    return likelihood


@compiled
def _share(logs: Floats, sample_weight: Floats, weights: Floats) -> float:
    """Divide each object's mass among the groups, and give the log-likelihood."""
    (k, n), likelihood = logs.shape, 0.0
    for i in range(n):
        top, total = -np.inf, 0.0
        for g in range(k):
            top = max(top, logs[g, i])
        for g in range(k):
            weights[g, i] = np.exp(logs[g, i] - top) if logs[g, i] - top > NEGLIGIBLE else 0.0
            total += weights[g, i]
        for g in range(k):
            weights[g, i] *= sample_weight[i] / total
        likelihood += sample_weight[i] * (top + np.log(total))
    return likelihood


# Each of the next three gives the squared Mahalanobis distances plus the log-determinants. A group with too few
# objects for a covariance of its own takes the pooled one in place of those that it lacks.


@compiled
def _pooled(x: Floats, scatter: Floats, means: Floats, totals: Floats, mass: float, floors: Floats) -> Floats:
    """The term that is an object's own, the same in every group, is replaced by its mean: only its sum matters."""
    p, n = x.shape
    covariance = _scatter(means.T.copy(), np.zeros(p), totals)
    for u in range(p):
        for v in range(p):
            covariance[u, v] = (scatter[u, v] - covariance[u, v]) / mass
        covariance[u, u] += RIDGE * covariance[u, u] + floors[u]
    whitener, log_det = _whiten(covariance)
    precision = np.dot(whitener.T, whitener)
    slopes, shared = np.dot(means, precision), log_det + _dot(precision.ravel(), scatter.ravel()) / mass
    squares = np.dot(slopes, x)
    for g in range(len(means)):
        offset = shared + _dot(slopes[g], means[g])
        for i in range(n):
            squares[g, i] = offset - 2 * squares[g, i]
    return squares


@compiled
def _along_axes(
    x: Floats, weights: Floats, means: Floats, totals: Floats, mass: float, floors: Floats, spherical: bool
) -> Floats:
    (k, p), n = means.shape, x.shape[1]
    sums, pooled, variances, squares = np.empty((k, p)), np.zeros(p), np.empty(p), np.zeros((k, n))
    for g in range(k):
        for v in range(p):
            sums[g, v] = _sum_of_squares(x[v], means[g, v], weights[g])
            pooled[v] += sums[g, v] / mass
    for g in range(k):
        counted, mean_variance = max(totals[g], 4.0), 0.0
        for v in range(p):
            variances[v] = (sums[g, v] + (counted - totals[g]) * pooled[v]) / counted + RIDGE * pooled[v] + floors[v]
            mean_variance += variances[v] / p
        for v in range(p):
            variance = mean_variance if spherical else variances[v]
            mean, precision, log_det = means[g, v], 1 / variance, np.log(variance)
            for i in range(n):
                squares[g, i] += (x[v, i] - mean) ** 2 * precision + log_det
    return squares


@compiled
def _free(x: Floats, weights: Floats, means: Floats, totals: Floats, mass: float, floors: Floats) -> Floats:
    (k, p), n = means.shape, x.shape[1]
    scatters = [_scatter(x, means[g], weights[g]) for g in range(k)]
    pooled, squares = np.zeros((p, p)), np.zeros((k, n))
    for own in scatters:
        for u in range(p):
            for v in range(p):
                pooled[u, v] += own[u, v] / mass
    for g, own in enumerate(scatters):
        counted = max(totals[g], 2.0 * (p + 1))
        for u in range(p):
            for v in range(p):
                own[u, v] = (own[u, v] + (counted - totals[g]) * pooled[u, v]) / counted
            own[u, u] += RIDGE * pooled[u, u] + floors[u]
        whitener, log_det = _whiten(own)
        white = np.dot(whitener, x)
        for v in range(p):
            centre = _dot(whitener[v], means[g])
            for i in range(n):
                squares[g, i] += (white[v, i] - centre) ** 2 + log_det / p
    return squares


@compiled
def _scatter(x: Floats, mean: Floats, weights: Floats) -> Floats:
    counted = np.nonzero(weights)[0]
    spread = np.empty((len(counted), len(x)))
    for row, i in enumerate(counted):
        root = np.sqrt(weights[i])
        for v in range(len(x)):
            spread[row, v] = (x[v, i] - mean[v]) * root
    return np.dot(spread.T, spread)


@compiled
def _whiten(covariance: Floats) -> tuple[Floats, float]:
    """The inverse of its Cholesky factor, and its log-determinant, by an elimination that overwrites it."""
    p = len(covariance)
    whitener, log_det = np.zeros((p, p)), 0.0
    for u in range(p):
        pivot, whitener[u, u] = covariance[u, u], 1
        for below in range(u + 1, p):
            factor = covariance[u, below] / pivot
            for v in range(below, p):
                covariance[below, v] -= factor * covariance[u, v]
            for v in range(u + 1):
                whitener[below, v] -= factor * whitener[u, v]
        for v in range(u + 1):
            whitener[u, v] /= np.sqrt(pivot)
        log_det += np.log(pivot)
    return whitener, log_det


@compiled_sum
def _dot(these: Floats, those: Floats) -> float:
    total = 0.0
    for i in range(len(these)):
        total += these[i] * those[i]
    return total


@compiled_sum
def _sum_of_squares(values: Floats, mean: float, weights: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += weights[i] * (values[i] - mean) ** 2
    return total
