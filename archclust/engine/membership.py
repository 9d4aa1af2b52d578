"""Mahalanobis tests of membership in a normal group, and what follows from them."""

import numpy as np

from ..model.arrays import Bools, Floats

ELLIPSE_LEVEL = 0.9


def whitener(members: Floats) -> Floats | None:
    """The map that gives the group unit covariance, or None if the group is flat in some direction."""
    n, p = members.shape
    if n <= p:
        return None
    scales = members.std(axis=0, ddof=1)
    if (scales <= 1e-12 * np.abs(members).max(axis=0)).any():
        return None
    _, singular, axes = np.linalg.svd((members - members.mean(axis=0)) / scales, full_matrices=False)
    return axes.T / scales[:, None] * (np.sqrt(n - 1) / singular) if singular[-1] > 1e-7 * singular[0] else None


def probabilities(points: Floats, is_member: Bools) -> Floats | None:
    """Of each point in the group, a member being left out of it first. None if the group is too small or flat."""
    from scipy.special import fdtrc

    members = points[is_member]
    (n, p), whiten = members.shape, whitener(members)
    if whiten is None or n - 1 <= p:
        return None
    squares = (((points - members.mean(axis=0)) @ whiten) ** 2).sum(axis=1)
    own = squares[is_member]
    squares[is_member] = n**2 * (n - 2) * own / ((n - 1) * np.maximum((n - 1) ** 2 - n * own, 1e-100))
    others = n - is_member
    return fdtrc(p, others - p, squares * others / (others + 1) * (others - p) / (p * (others - 1)))


def ellipse(members: Floats, vertices: int = 121) -> Floats | None:
    """The outline inside which 90% of new members fall, or None if the group is too small or flat."""
    from scipy.special import fdtri

    n, whiten = len(members), whitener(members)
    if whiten is None:
        return None
    radius = np.sqrt(2 * (n - 1) * (n + 1) / (n * (n - 2)) * fdtri(2, n - 2, ELLIPSE_LEVEL))
    angles = np.linspace(0, 2 * np.pi, vertices)
    return members.mean(axis=0) + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.inv(whiten)


def dilution_factors(values: Floats, members: Floats) -> Floats:
    """What each row must be multiplied by to fit the group's mean best."""
    variances = np.log(members).var(axis=0, ddof=1)
    weights = 1 / np.where(variances > 1e-20, variances, np.inf)
    return np.exp(np.log(members.mean(axis=0) / values) @ weights / (weights.sum() or np.nan))
