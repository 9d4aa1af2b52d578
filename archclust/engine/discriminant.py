"""How well known groups can be told apart: canonical axes, and the best pair of variables."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..model.arrays import Floats, Ints
from .partition import cluster_means
from .projection import principal_components


@dataclass(frozen=True, eq=False)
class Discriminant:
    scores: Floats  # of every point, on two axes
    shares: Floats  # of the separation, on each axis
    confusion: Ints  # true × assigned group, each object left out in turn


def discriminant(points: Floats, labels: Ints) -> Discriminant | None:
    """Linear, with equal priors. Label 0 is projected but not fitted; every group has at least two objects."""
    known, groups = points[labels > 0], labels[labels > 0]
    means, sizes = cluster_means(known, groups), np.bincount(groups)[1:]
    within = principal_components(known - means[groups - 1])
    if within.loadings is None or len(within.variances) < 2:
        return None
    to_unit_scatter = within.loadings / np.sqrt(within.variances * (len(known) - 1))
    origin = known.mean(axis=0)
    white, centres = (points - origin) @ to_unit_scatter, (means - origin) @ to_unit_scatter
    _, strengths, axes = np.linalg.svd(centres * np.sqrt(sizes)[:, None])
    assigned = _left_out(white[labels > 0], centres, groups - 1, sizes)
    confusion = np.bincount((groups - 1) * len(sizes) + assigned, minlength=len(sizes) ** 2).reshape(len(sizes), -1)
    scores = white @ axes[:2].T * np.sqrt(len(known) - len(sizes))
    return Discriminant(scores, strengths[:2] ** 2 / ((strengths**2).sum() or 1), confusion)


def _left_out(white: Floats, centres: Floats, groups: Ints, sizes: Ints) -> Ints:
    """The nearest group once the object is taken from its mean and, by a rank-one update, from the scatter."""
    residuals, stretch = white - centres[groups], sizes[groups] / (sizes[groups] - 1)
    gain = stretch / np.maximum(1 - stretch * (residuals**2).sum(axis=1), 1e-12)
    squares = np.empty((len(white), len(centres)))
    for group, centre in enumerate(centres):
        gaps = (white - centre) * np.where(groups == group, stretch, 1)[:, None]
        squares[:, group] = (gaps**2).sum(axis=1) + gain * (gaps * residuals).sum(axis=1) ** 2
    return squares.argmin(axis=1)


def best_pairs(values: Floats, labels: Ints) -> list[tuple[int, int]]:
    """Pairs of columns, those first on which the groups overlap least (summed Bhattacharyya coefficients)."""
    first, second = np.triu_indices(values.shape[1], 1)
    floor = np.diag(1e-4 * values.var(axis=0) + 1e-100)
    members = [values[labels == label] for label in np.unique(labels[labels > 0])]
    shapes = [(own.mean(axis=0), np.cov(own, rowvar=False) + floor) for own in members if len(own) > 2]

    def determinant(c: Floats) -> Floats:
        return c[first, first] * c[second, second] - c[first, second] ** 2

    overlap = np.zeros(len(first))
    for (mean_a, a), (mean_b, b) in combinations(shapes, 2):
        x, y, both = (mean_a - mean_b)[first], (mean_a - mean_b)[second], (a + b) / 2
        apart = x**2 * both[second, second] - 2 * x * y * both[first, second] + y**2 * both[first, first]
        spread = determinant(both)
        overlap += np.exp(-apart / spread / 8) * np.sqrt(np.sqrt(determinant(a)) * np.sqrt(determinant(b)) / spread)
    return [(int(first[pair]), int(second[pair])) for pair in np.argsort(overlap, kind="stable")]
