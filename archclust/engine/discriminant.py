"""Views in which known groups lie apart: canonical axes, and the best pair of variables."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..model.arrays import Floats, Ints
from .labels import UNGROUPED
from .partition import cluster_means
from .projection import principal_components

FEWEST_DEGREES_OF_FREEDOM = 4


@dataclass(frozen=True, eq=False)
class Discriminant:
    scores: Floats  # (points, 2)
    shares: Floats  # (2,): of the separation, on each axis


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
    floor = np.diag(1e-4 * values.var(axis=0) + 1e-100)
    members = [values[labels == label] for label in np.unique(labels[labels != UNGROUPED])]
    shapes = [(own.mean(axis=0), np.cov(own, rowvar=False) + floor) for own in members if len(own) > 2]

    def determinants(covariance: Floats) -> Floats:
        return covariance[first, first] * covariance[second, second] - covariance[first, second] ** 2

    overlap = np.zeros(len(first))
    for (mean_a, covariance_a), (mean_b, covariance_b) in combinations(shapes, 2):
        x = (mean_a - mean_b)[first]
        y = (mean_a - mean_b)[second]
        both = (covariance_a + covariance_b) / 2
        spread = determinants(both)
        squares = (x**2 * both[second, second] - 2 * x * y * both[first, second] + y**2 * both[first, first]) / spread
        likeness = np.sqrt(np.sqrt(determinants(covariance_a)) * np.sqrt(determinants(covariance_b)) / spread)
        overlap += np.exp(-squares / 8) * likeness
    return [(int(first[pair]), int(second[pair])) for pair in np.argsort(overlap, kind="stable")]
