"""Assigning objects to groups that were found without them."""

import numpy as np

from ..model.arrays import Floats, Ints
from .group_shape import whitening
from .labels import UNGROUPED, cluster_members
from .partition import cluster_means
from .space import Space

TAILS = 8  # degrees of freedom of the t distribution that a group's members follow
CANDIDATES = 3  # the groups with the nearest centres, among which an object's likeliest is sought

# A typical member lies √p standard deviations from its centre. A stray lies beyond STRAY_FACTOR·√p + STRAY_MARGIN.
STRAY_FACTOR = 2.0
STRAY_MARGIN = 2.5


def assigned(members: Floats, labels: Ints, points: Floats) -> Ints:
    """Give each of the (m, p) whitened `points` the label of its likeliest group, or 0 if it lies far from that group.

    The groups are the `labels` (n,), from 1, of the (n, p) whitened `members`. Each is a multivariate t, weighted by
    its size. Its covariance is its own scatter, with p + 2 objects' worth of the typical one.
    """
    m, p = points.shape
    centres = cluster_means(members, labels)
    to_centres = Space.of_points(np.vstack([points, centres])).squares_between(slice(m), slice(m, None))
    candidates = np.argsort(to_centres, axis=1)[:, :CANDIDATES]
    borrowed = p + 2

    best_labels = np.zeros(m, np.int64)
    best_densities = np.full(m, -np.inf)
    best_squares = np.zeros(m)
    for place, rows in enumerate(cluster_members(labels)):
        tried, _ = np.nonzero(candidates == place)
        if not tried.size:
            continue
        n = len(rows)
        residuals = members[rows] - centres[place]
        scatter = residuals.T @ residuals + borrowed * np.eye(p)
        whiten = whitening(scatter * ((n + 1) / n / (n - 1 + borrowed)))
        offsets = (points[tried] - centres[place]) @ whiten
        squares = np.vecdot(offsets, offsets)
        densities = np.log(n) + np.log(whiten.diagonal()).sum() - (TAILS + p) / 2 * np.log1p(squares / TAILS)

        is_better = densities > best_densities[tried]
        improved = tried[is_better]
        best_labels[improved] = place + 1
        best_densities[improved] = densities[is_better]
        best_squares[improved] = squares[is_better]
    is_stray = np.sqrt(best_squares) > STRAY_FACTOR * np.sqrt(p) + STRAY_MARGIN
    return np.where(is_stray, UNGROUPED, best_labels)
