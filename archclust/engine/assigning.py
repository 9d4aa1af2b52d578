"""Assigning objects to groups that were found without them."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from .group_shape import whitening
from .labels import UNGROUPED, cluster_members

TAILS = 8  # degrees of freedom of the t distribution that a group's members follow

# A typical member lies √p standard deviations from its centre. A stray lies beyond STRAY_FACTOR·√p + STRAY_MARGIN.
STRAY_FACTOR = 2.0
STRAY_MARGIN = 2.5


@dataclass(frozen=True, eq=False)
class Assignment:
    groups: Ints  # (n,) from 1, and 0 for a stray
    subgroups: Ints  # (n,) likewise


def assigned(points: Floats, core: Ints, groups: Ints, subgroups: Ints) -> Assignment:
    """Label (n, p) whitened points, given the groups and subgroups, from 1, of the rows `core`.

    Each other row joins the subgroup where it is likeliest, unless it is far from that subgroup's whole group.
    """
    n, p = points.shape
    others = np.setdiff1d(np.arange(n), core)
    group_of_subgroup = np.zeros(subgroups.max() + 1, np.int64)
    group_of_subgroup[subgroups] = groups

    labels = np.zeros(n, np.int64)
    labels[core] = subgroups
    if others.size:
        densities = [_fit(points[core[members]], points[others]).log_density for members in cluster_members(subgroups)]
        labels[others] = 1 + np.argmax(densities, axis=0)
    for group, members in enumerate(cluster_members(groups), 1):
        joining = others[group_of_subgroup[labels[others]] == group]
        if joining.size:
            distances = _fit(points[core[members]], points[joining]).distances
            labels[joining[distances > STRAY_FACTOR * np.sqrt(p) + STRAY_MARGIN]] = UNGROUPED
    return Assignment(groups=group_of_subgroup[labels], subgroups=labels)


@dataclass(frozen=True, eq=False)
class _Fit:
    distances: Floats  # Mahalanobis's
    log_density: Floats  # but for a constant, and weighted by the group's size


def _fit(members: Floats, points: Floats) -> _Fit:
    """The group's covariance is its own scatter, with p + 2 objects' worth of the typical one."""
    n, p = members.shape
    centre = members.mean(axis=0)
    borrowed = p + 2
    scatter = (members - centre).T @ (members - centre) + borrowed * np.eye(p)
    whiten = whitening(scatter / (n - 1 + borrowed) * (n + 1) / n)
    squares = (((points - centre) @ whiten) ** 2).sum(axis=1)
    log_density = np.log(n) + np.log(whiten.diagonal()).sum() - (TAILS + p) / 2 * np.log1p(squares / TAILS)
    return _Fit(np.sqrt(squares), log_density)
