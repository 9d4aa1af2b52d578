"""EM for a Gaussian mixture of weighted objects (Dempster, Laird & Rubin 1977).

Written here because library mixtures take no weights, and let a group with fewer objects than variables collapse.
Groups are numbered from 0. The arrays that recur are:

    x            (p, n)  the centred values, a row for each variable
    memberships  (K, n)  each object's weight, divided among the groups
    deviances    (K, n)  the squared Mahalanobis distance to each group, plus the log-determinant of its covariance
    log_odds     (K, n)  the log of each group's proportion times its density
"""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum

SPHERICAL, DIAGONAL, POOLED, FREE, CLASSIFICATION = range(5)
MOST_STEPS = 300
TOLERANCE = 1e-5  # in log-likelihood per object
RIDGE = 1e-3  # of the pooled variances, so that tied values cannot make a group infinitely narrow
LEAST_RIDGE = 1e-9  # of the total variances
NEGLIGIBLE = -40.0  # log-odds that rounding would lose
FEWEST_FOR_VARIANCES = 4.0  # objects; a smaller group makes up the number with the pooled variances


class _Sample(NamedTuple):
    """What stays the same through all the steps."""

    x: Floats
    total_weight: float
    cross_products: Floats  # (p, p), about the overall mean
    variance_floors: Floats  # (p,)


@compiled
def fit_mixture(x: Floats, sample_weight: Floats, groups: Ints, k: int, form: int, stop: Codes) -> tuple[float, Floats]:
    """Fit K groups to `x`, starting from the (n,) `groups`. Give the log-likelihood and the log-odds.

    CLASSIFICATION has free covariances and no proportions, and gives each object wholly to one group at each step.
    """
    p, n = x.shape
    sample = _sample(x, sample_weight)
    memberships = np.zeros((k, n))
    _give_wholly(groups, sample_weight, memberships)
    log_likelihood = -np.inf
    log_odds = np.zeros((k, n))
    for _ in range(MOST_STEPS):
        if stop[0]:
            break
        means, sizes = _means_and_sizes(x, memberships)
        if form == POOLED:
            deviances = _pooled_deviances(sample, means, sizes)
        elif form in (SPHERICAL, DIAGONAL):
            deviances = _diagonal_deviances(sample, memberships, means, sizes, form == SPHERICAL)
        else:
            deviances = _free_deviances(sample, memberships, means, sizes)
        for g in range(k):
            log_proportion = 0.0 if form == CLASSIFICATION else np.log(sizes[g] / sample.total_weight)
            for i in range(n):
                log_odds[g, i] = log_proportion - (deviances[g, i] + p * np.log(2 * np.pi)) / 2
        previous = log_likelihood
        if form == CLASSIFICATION:
            log_likelihood = _classification_step(log_odds, sample_weight, memberships)
        else:
            log_likelihood = _expectation_step(log_odds, sample_weight, memberships)
        if log_likelihood - previous < TOLERANCE * sample.total_weight:
            break
    return log_likelihood, log_odds


@compiled
def most_likely(log_odds: Floats) -> Ints:
    """Give each object's best group, except that a group left empty takes the object that loses least by it."""
    k, n = log_odds.shape
    groups = np.zeros(n, np.int64)
    sizes = np.zeros(k, np.int64)
    for i in range(n):
        for g in range(k):
            if log_odds[g, i] > log_odds[groups[i], i]:
                groups[i] = g
        sizes[groups[i]] += 1
    for g in range(k):
        if sizes[g] > 0:
            continue
        chosen = 0
        least_loss = np.inf
        for i in range(n):
            loss = log_odds[groups[i], i] - log_odds[g, i]
            if sizes[groups[i]] > 1 and loss < least_loss:
                chosen = i
                least_loss = loss
        sizes[groups[chosen]] -= 1
        groups[chosen] = g
        sizes[g] = 1
    return groups


@compiled
def _sample(x: Floats, sample_weight: Floats) -> _Sample:
    p = len(x)
    total_weight = sample_weight.sum()
    cross_products = _cross_products(x, np.zeros(p), sample_weight)
    variance_floors = np.empty(p)
    for v in range(p):
        variance_floors[v] = LEAST_RIDGE * cross_products[v, v] / total_weight
    return _Sample(x, total_weight, cross_products, variance_floors)


@compiled
def _means_and_sizes(x: Floats, memberships: Floats) -> tuple[Floats, Floats]:
    """Give the groups' (K, p) means and their (K,) total weights, which are never quite 0."""
    means = np.dot(memberships, x.T)
    sizes = np.empty(len(means))
    for g in range(len(means)):
        sizes[g] = memberships[g].sum() + 1e-300
        for v in range(len(x)):
            means[g, v] /= sizes[g]
    return means, sizes


@compiled
def _give_wholly(groups: Ints, sample_weight: Floats, memberships: Floats) -> None:
    for g in range(len(memberships)):
        for i in range(len(groups)):
            memberships[g, i] = sample_weight[i] if groups[i] == g else 0.0


@compiled
def _classification_step(log_odds: Floats, sample_weight: Floats, memberships: Floats) -> float:
    """Give each object's weight wholly to its best group, and return the log-likelihood."""
    groups = most_likely(log_odds)
    _give_wholly(groups, sample_weight, memberships)
    log_likelihood = 0.0
    for i in range(len(groups)):
        log_likelihood += sample_weight[i] * log_odds[groups[i], i]
    return log_likelihood


@compiled
def _expectation_step(log_odds: Floats, sample_weight: Floats, memberships: Floats) -> float:
    """Divide each object's weight among the groups by its odds, and return the log-likelihood."""
    k, n = log_odds.shape
    log_likelihood = 0.0
    for i in range(n):
        highest = -np.inf
        for g in range(k):
            highest = max(highest, log_odds[g, i])
        total = 0.0
        for g in range(k):
            relative = log_odds[g, i] - highest
            memberships[g, i] = np.exp(relative) if relative > NEGLIGIBLE else 0.0
            total += memberships[g, i]
        for g in range(k):
            memberships[g, i] *= sample_weight[i] / total
        log_likelihood += sample_weight[i] * (highest + np.log(total))
    return log_likelihood


@compiled
def _pooled_deviances(sample: _Sample, means: Floats, sizes: Floats) -> Floats:
    """Give the deviances when all groups share one covariance, whose inverse is P.

    The squared distance to a mean m is x'Px − 2m'Px + m'Pm. The first term is the same in every group, so only its
    sum over the objects matters, and its mean stands in for it.
    """
    p, n = sample.x.shape
    between = _cross_products(means.T.copy(), np.zeros(p), sizes)
    covariance = np.empty((p, p))
    for u in range(p):
        for v in range(p):
            covariance[u, v] = (sample.cross_products[u, v] - between[u, v]) / sample.total_weight
        covariance[u, u] += RIDGE * covariance[u, u] + sample.variance_floors[u]
    whitener, log_determinant = _whitener(covariance)
    precision = np.dot(whitener.T, whitener)
    mean_first_term = _dot(precision.ravel(), sample.cross_products.ravel()) / sample.total_weight
    slopes = np.dot(means, precision)
    deviances = np.dot(slopes, sample.x)
    for g in range(len(means)):
        offset = log_determinant + mean_first_term + _dot(slopes[g], means[g])
        for i in range(n):
            deviances[g, i] = offset - 2 * deviances[g, i]
    return deviances


@compiled
def _diagonal_deviances(sample: _Sample, memberships: Floats, means: Floats, sizes: Floats, spherical: bool) -> Floats:
    """Give the deviances when each group has a variance for each variable or, if `spherical`, one for them all."""
    x = sample.x
    p, n = x.shape
    k = len(means)
    sums = np.empty((k, p))
    pooled = np.zeros(p)
    for g in range(k):
        for v in range(p):
            sums[g, v] = _sum_of_squares(x[v], means[g, v], memberships[g])
            pooled[v] += sums[g, v] / sample.total_weight
    variances = np.empty(p)
    deviances = np.zeros((k, n))
    for g in range(k):
        counted = max(sizes[g], FEWEST_FOR_VARIANCES)
        borrowed = counted - sizes[g]
        mean_variance = 0.0
        for v in range(p):
            estimate = (sums[g, v] + borrowed * pooled[v]) / counted
            variances[v] = estimate + RIDGE * pooled[v] + sample.variance_floors[v]
            mean_variance += variances[v] / p
        for v in range(p):
            variance = mean_variance if spherical else variances[v]
            mean = means[g, v]
            precision = 1 / variance
            log_variance = np.log(variance)
            for i in range(n):
                deviances[g, i] += (x[v, i] - mean) ** 2 * precision + log_variance
    return deviances


@compiled
def _free_deviances(sample: _Sample, memberships: Floats, means: Floats, sizes: Floats) -> Floats:
    """Give the deviances when each group has its own covariance.

    A group of fewer than 2(p + 1) objects makes up the number with the pooled covariance.
    """
    p, n = sample.x.shape
    k = len(means)
    within = [_cross_products(sample.x, means[g], memberships[g]) for g in range(k)]
    pooled = np.zeros((p, p))
    for products in within:
        for u in range(p):
            for v in range(p):
                pooled[u, v] += products[u, v] / sample.total_weight
    covariance = np.empty((p, p))
    deviances = np.zeros((k, n))
    for g, products in enumerate(within):
        counted = max(sizes[g], 2.0 * (p + 1))
        borrowed = counted - sizes[g]
        for u in range(p):
            for v in range(p):
                covariance[u, v] = (products[u, v] + borrowed * pooled[u, v]) / counted
            covariance[u, u] += RIDGE * pooled[u, u] + sample.variance_floors[u]
        whitener, log_determinant = _whitener(covariance)
        whitened = np.dot(whitener, sample.x)
        for v in range(p):
            centre = _dot(whitener[v], means[g])
            for i in range(n):
                deviances[g, i] += (whitened[v, i] - centre) ** 2 + log_determinant / p
    return deviances


@compiled
def _cross_products(x: Floats, mean: Floats, weights: Floats) -> Floats:
    """Give the (p, p) matrix Σ wᵢ·(xᵢ − mean)(xᵢ − mean)'."""
    counted = np.nonzero(weights)[0]
    deviations = np.empty((len(counted), len(x)))
    for row, i in enumerate(counted):
        root = np.sqrt(weights[i])
        for v in range(len(x)):
            deviations[row, v] = (x[v, i] - mean[v]) * root
    return np.dot(deviations.T, deviations)


@compiled
def _whitener(covariance: Floats) -> tuple[Floats, float]:
    """Give the inverse of the Cholesky factor, and the log-determinant. The elimination overwrites `covariance`."""
    p = len(covariance)
    whitener = np.zeros((p, p))
    log_determinant = 0.0
    for u in range(p):
        pivot = covariance[u, u]
        whitener[u, u] = 1
        for below in range(u + 1, p):
            factor = covariance[u, below] / pivot
            for v in range(below, p):
                covariance[below, v] -= factor * covariance[u, v]
            for v in range(u + 1):
                whitener[below, v] -= factor * whitener[u, v]
        for v in range(u + 1):
            whitener[u, v] /= np.sqrt(pivot)
        log_determinant += np.log(pivot)
    return whitener, log_determinant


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
