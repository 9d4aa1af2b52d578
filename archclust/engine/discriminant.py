"""Views in which known groups lie apart: canonical axes, and the best pair of variables."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .labels import UNGROUPED, cluster_members
from .partition import cluster_means
from .projection import principal_components
from .transforms import rank_columns

FEWEST_DEGREES_OF_FREEDOM = 4
BORROWED_OBJECTS = 3  # worth of the typical spread, which steadies that of a small group


@dataclass(frozen=True, eq=False)
class Discriminant:
    scores: Floats  # (points, 2)
    shares: Floats  # (2,): of the separation, on each axis


@dataclass(frozen=True, eq=False)
class _Normal:
    mean: Floats  # (p,)
    covariance: Floats  # (p, p)


def discriminant(points: Floats, labels: Ints) -> Discriminant | None:
    """Project (points, p) on Fisher's first two discriminant axes, or give None if the groups are too few or small.

    Points in no group, or alone in theirs, are projected but not fitted. So that the picture shows no separation that
    is mere overfitting, it keeps one principal component for every two degrees of freedom within the groups.
    """
    is_fitted = (labels != UNGROUPED) & (np.bincount(labels)[labels] > 1)
    groups = np.unique(labels[is_fitted], return_inverse=True)[1]
    sizes = np.bincount(groups)
    freedom = len(groups) - len(sizes)
    if len(sizes) < 2 or freedom < FEWEST_DEGREES_OF_FREEDOM:
        return None
    points = points - points[is_fitted].mean(axis=0)
    leading = principal_components(points[is_fitted]).loadings
    if leading is None or leading.shape[1] < 2:
        return None
    points = points @ leading[:, : freedom // 2]

    means = cluster_means(points[is_fitted], groups + 1)
    within = principal_components(points[is_fitted] - means[groups])
    if within.loadings is None or len(within.variances) < 2:
        return None
    whiten = within.loadings / np.sqrt(within.variances * (len(groups) - 1) / freedom)
    _, strengths, axes = np.linalg.svd(means @ whiten * np.sqrt(sizes)[:, None])
    separation = max(float(np.sum(strengths**2)), 1e-300)
    return Discriminant(points @ whiten @ axes[:2].T, strengths[:2] ** 2 / separation)


def best_pairs(values: Floats, labels: Ints) -> list[tuple[int, int]]:
    """List the pairs of columns of (objects, p) values, those first on which the groups overlap least.

    The overlap is the sum, over pairs of groups, of the Bhattacharyya coefficient of their normal distributions.
    """
    first, second = np.triu_indices(values.shape[1], 1)
    members = [values[labels == label] for label in np.unique(labels[labels != UNGROUPED])]
    floor = _floor(values)
    shapes = [_Normal(own.mean(axis=0), np.cov(own, rowvar=False) + floor) for own in members if len(own) > 2]
    overlap = np.zeros(len(first))
    for one, other in combinations(shapes, 2):
        overlap += np.exp(_log_overlaps(one, other, first, second))
    return [(int(first[pair]), int(second[pair])) for pair in np.argsort(overlap, kind="stable")]


def best_pair_of_each(values: Floats, labels: Ints) -> list[tuple[int, ...]]:
    """Give for each cluster the two columns of (n, p) values on which it overlaps the other clusters least.

    `labels` (n,) run from 1, and a gap is NaN. A cluster is given no column that half of its members lack, and so
    perhaps no pair. The overlap is that of `best_pairs`.
    """
    members = cluster_members(labels)
    if len(members) < 2 or values.shape[1] < 2:
        return [()] * len(members)
    is_known = _is_mostly_known(values, labels)
    filled = _filled_by_cluster(values, labels)
    means = cluster_means(filled, labels)
    residuals = filled - means[labels - 1]
    borrowed = BORROWED_OBJECTS * np.diag(residuals.var(axis=0))
    floor = _floor(filled)
    shapes = []
    for mean, rows in zip(means, members):
        scatter = residuals[rows].T @ residuals[rows] + borrowed
        shapes.append(_Normal(mean, scatter / (len(rows) - 1 + BORROWED_OBJECTS) + floor))

    first, second = np.triu_indices(values.shape[1], 1)
    log_overlaps = np.full((len(members), len(first)), -np.inf)
    for a, b in combinations(range(len(members)), 2):
        log_overlaps[[a, b]] = np.logaddexp(log_overlaps[[a, b]], _log_overlaps(shapes[a], shapes[b], first, second))
    can_be_plotted = is_known[:, first] & is_known[:, second]
    best = np.where(can_be_plotted, log_overlaps, np.inf).argmin(axis=1)
    return [
        (int(first[pair]), int(second[pair])) if can_be_plotted[place, pair] else () for place, pair in enumerate(best)
    ]


def exceedances(values: Floats, labels: Ints) -> Floats:
    """Give the (K, p) chances that a cluster's member has a higher value than an object of another cluster.

    That is the Mann–Whitney U over its largest possible value, with a tie as half. `labels` (n,) run from 1, and a gap
    in the (n, p) values is NaN. The chance is 0.5 where half of the members lack the value, or all the others do.
    """
    ranks = rank_columns(values)
    known_in_all = np.count_nonzero(~np.isnan(values), axis=0)
    is_known = _is_mostly_known(values, labels)
    chances = np.full(is_known.shape, 0.5)
    for place, rows in enumerate(cluster_members(labels)):
        known = np.count_nonzero(~np.isnan(values[rows]), axis=0)
        wins = np.nansum(ranks[rows], axis=0) - known * (known + 1) / 2
        comparisons = known * (known_in_all - known)
        np.divide(wins, comparisons, out=chances[place], where=is_known[place] & (comparisons > 0))
    return chances


def _is_mostly_known(values: Floats, labels: Ints) -> Bools:
    """Mark, as (K, p), the variables that over half of a cluster's members have."""
    return cluster_means(np.isnan(values).astype(float), labels) < 0.5


def _filled_by_cluster(values: Floats, labels: Ints) -> Floats:
    """Each gap takes the mean of its cluster or, if that has none, of all the objects."""
    is_known = ~np.isnan(values)
    known_or_zero = np.where(is_known, values, 0)
    overall = known_or_zero.sum(axis=0) / np.maximum(is_known.sum(axis=0), 1)
    shares_known = cluster_means(is_known.astype(float), labels)
    means = np.tile(overall, (len(shares_known), 1))
    np.divide(cluster_means(known_or_zero, labels), shares_known, out=means, where=shares_known > 0)
    return np.where(is_known, values, means[labels - 1])


def _floor(values: Floats) -> Floats:
    """A little spread, which keeps a group that is constant in some variable from being infinitely thin."""
    return np.diag(1e-4 * values.var(axis=0) + 1e-100)


def _log_overlaps(one: _Normal, other: _Normal, first: Ints, second: Ints) -> Floats:
    """The logarithm of the Bhattacharyya coefficient of two distributions, on each pair of columns."""

    def log_determinants(covariance: Floats) -> Floats:
        return np.log(covariance[first, first] * covariance[second, second] - covariance[first, second] ** 2)

    x = (one.mean - other.mean)[first]
    y = (one.mean - other.mean)[second]
    both = (one.covariance + other.covariance) / 2
    log_spread = log_determinants(both)
    squares = x**2 * both[second, second] - 2 * x * y * both[first, second] + y**2 * both[first, first]
    log_likeness = (log_determinants(one.covariance) + log_determinants(other.covariance)) / 4 - log_spread / 2
    return log_likeness - squares / np.exp(log_spread) / 8
