"""Hotelling's test of membership in a normal group, and what follows from it."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats

THRESHOLD = 0.01  # the probability under which an object does not match a group


@dataclass(frozen=True, eq=False)
class Hotelling:
    probabilities: Floats  # (points,)
    distances: Floats  # (points,): Mahalanobis distances


def whitener(members: Floats) -> Floats | None:
    """Give the (p, p) map under which (n, p) members have unit covariance, or None if they are flat in a direction."""
    n, p = members.shape
    if n <= p:
        return None
    scales = members.std(axis=0, ddof=1)
    if (scales <= 1e-12 * np.abs(members).max(axis=0)).any():
        return None
    _, singular, axes = np.linalg.svd((members - members.mean(axis=0)) / scales, full_matrices=False)
    if singular[-1] <= 1e-7 * singular[0]:
        return None
    return axes.T / scales[:, None] * (np.sqrt(n - 1) / singular)


def hotelling(points: Floats, is_member: Bools) -> Hotelling | None:
    """Test (points, p) against the group, leaving a member out of it first. None if the group is too small or flat.

    With m other members, D² · m (m − p) / (p (m + 1) (m − 1)) follows F(p, m − p).
    """
    from scipy.special import fdtrc

    members = points[is_member]
    n, p = members.shape
    whiten = whitener(members)
    if whiten is None or n - 1 <= p:
        return None
    squares = np.sum(((points - members.mean(axis=0)) @ whiten) ** 2, axis=1)
    own = squares[is_member]
    squares[is_member] = n**2 * (n - 2) * own / ((n - 1) * np.maximum((n - 1) ** 2 - n * own, 1e-100))
    others = np.where(is_member, n - 1, n)
    ratios = squares * others * (others - p) / (p * (others + 1) * (others - 1))
    return Hotelling(fdtrc(p, others - p, ratios), np.sqrt(squares))


def ellipse(members: Floats, level: float = 0.9, vertices: int = 121) -> Floats | None:
    """Outline where the share `level` of new members fall, given (n, 2) members. None if they are too few or flat."""
    from scipy.special import fdtri

    n = len(members)
    whiten = whitener(members)
    if whiten is None:
        return None
    radius = np.sqrt(2 * (n - 1) * (n + 1) / (n * (n - 2)) * fdtri(2, n - 2, level))
    angles = np.linspace(0, 2 * np.pi, vertices)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return members.mean(axis=0) + circle @ np.linalg.inv(whiten)


def dilution_factors(values: Floats, members: Floats) -> Floats:
    """Give what each of the (objects, p) rows must be multiplied by to fit the mean of the (n, p) members best.

    It is the mean log ratio of the group's mean to the row, weighted by 1 / the variance of the group's logarithms.
    """
    variances = np.log(members).var(axis=0, ddof=1)
    varying = variances > 1e-20
    if not varying.any():
        return np.full(len(values), np.nan)
    log_ratios = np.log(members.mean(axis=0) / values)
    return np.exp(np.average(log_ratios[:, varying], axis=1, weights=1 / variances[varying]))
