"""Gaussian mixtures by EM, with masses, the form of the covariances chosen by BIC.

Written here because library mixtures take no masses, and let a group with fewer objects than variables collapse.
"""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints
from .partition import Partition, Tuning, in_table_order, memberships
from .projection import principal_components
from .space import Space
from .ward import ward
from .watch import Watch

FORMS = ("spherical", "diagonal", "pooled", "free")
CLASSIFICATION = "classification"
MOST_STEPS = 300
TOLERANCE = 1e-5  # in log-likelihood per object
RIDGE = 1e-3  # of the pooled variances, so that tied values cannot make a group infinitely narrow


class Mixture(NamedTuple):
    bic: float  # higher is better, as in mclust
    posteriors: Floats  # clusters × objects


def gaussian(space: Space, ks: tuple[int, ...], tuning: Tuning, watch: Watch) -> list[Partition]:
    components = principal_components(space.points)
    if not components.variances.size:
        return [Partition(labels) for labels in ward(space, watch).cuts(ks)]
    singular = len(components.variances) < space.points.shape[1]
    points = components.scores if singular else space.points - space.points.mean(axis=0)
    # The second start finds long parallel groups, which Ward's method cuts across.
    cuts = [ward(start, watch).cuts(ks) for start in (space, space.moved_to(components.whitened))]
    partitions = []
    for k, *starts in zip(ks, *cuts):
        wanted = tuning.covariance_by_k.get(k, tuning.covariance)
        fits = {
            form: max((_fit(points, space.masses, start, form, watch) for start in starts), key=lambda fit: fit.bic)
            for form in (FORMS if wanted == "best" else (wanted,))
        }
        form = max(fits, key=lambda name: fits[name].bic)
        labels, old = in_table_order(_most_likely(fits[form].posteriors))
        partitions.append(
            Partition(
                labels,
                f"Covariances: {form}{', chosen by BIC' if len(fits) > 1 else ''} (BIC {fits[form].bic:,.1f}).",
                posteriors=fits[form].posteriors[old].T,
                covariance=form,
                bics={name: fit.bic for name, fit in fits.items()},
            )
        )
    return partitions


def _fit(points: Floats, masses: Floats, start: Ints, form: str, watch: Watch) -> Mixture:
    shares, previous = memberships(start).T, -np.inf
    for _ in range(MOST_STEPS):
        watch.check()
        logs = _log_densities(points, masses, shares, form)
        top = logs.max(axis=0)
        odds = np.exp(logs - top)
        shares = posteriors = odds / odds.sum(axis=0)
        likelihood = masses @ (top + np.log(odds.sum(axis=0)))
        if form == CLASSIFICATION:
            shares, likelihood = memberships(_most_likely(logs) + 1).T, masses @ top
        if likelihood - previous < TOLERANCE * masses.sum():
            break
        previous = likelihood
    return Mixture(
        float(2 * likelihood - _parameters(form, len(shares), points.shape[1]) * np.log(masses.sum())), posteriors
    )


def _log_densities(points: Floats, masses: Floats, shares: Floats, form: str) -> Floats:
    """Estimate each group from the objects' shares in it, and weigh every object against every group."""
    p = points.shape[1]
    weights = shares * masses + 1e-300
    totals = weights.sum(axis=1)
    means = weights @ points / totals[:, None]
    if form == "pooled":
        scatter = (points.T * masses) @ points - (means.T * totals) @ means
        covariance = scatter / totals.sum()
        whitener, log_det = _whiten(covariance + np.diag(_ridge(np.diag(covariance), points)))
        white, centres = points @ whitener, means @ whitener
        squares = (white**2).sum(axis=1) - 2 * centres @ white.T + (centres**2).sum(axis=1)[:, None]
    elif form in ("spherical", "diagonal"):
        variances = np.maximum(weights @ points**2 / totals[:, None] - means**2, 0)
        pooled = totals @ variances / totals.sum()
        variances = _borrow(variances, pooled, shares, enough=4) + _ridge(pooled, points)
        if form == "spherical":
            variances = np.repeat(variances.mean(axis=1, keepdims=True), p, axis=1)
        log_det = np.log(variances).sum(axis=1, keepdims=True)
        squares = (1 / variances) @ (points**2).T - 2 * (means / variances) @ points.T
        squares += (means**2 / variances).sum(axis=1, keepdims=True)
    else:
        groups = list(zip(means, weights, totals))
        covariances = np.array([((points - mean).T * w) @ (points - mean) / total for mean, w, total in groups])
        pooled = np.tensordot(totals, covariances, 1) / totals.sum()
        ridge = np.diag(_ridge(np.diag(pooled), points))
        whiteners, log_det = _whiten(_borrow(covariances, pooled, shares, enough=2 * (p + 1)) + ridge)
        squares = np.array([(((points - mean) @ w) ** 2).sum(axis=1) for mean, w in zip(means, whiteners)])
    priors = 0 if form == CLASSIFICATION else np.log(totals / totals.sum())[:, None]
    return priors - (squares + log_det + p * np.log(2 * np.pi)) / 2


def _borrow(own: Floats, pooled: Floats, shares: Floats, enough: int) -> Floats:
    """A group with too few objects takes the pooled estimate in place of those that it lacks."""
    trust = np.minimum(shares.sum(axis=1) / enough, 1).reshape(-1, *[1] * pooled.ndim)
    return trust * own + (1 - trust) * pooled


def _ridge(pooled_variances: Floats, points: Floats) -> Floats:
    return RIDGE * pooled_variances + 1e-9 * np.einsum("ij,ij->j", points, points) / len(points)


def _whiten(covariances: Floats) -> tuple[Floats, Floats]:
    roots = np.linalg.cholesky(covariances)
    log_det = 2 * np.log(np.diagonal(roots, axis1=-2, axis2=-1)).sum(axis=-1, keepdims=True)
    return np.linalg.inv(roots).mT, log_det


def _parameters(form: str, k: int, p: int) -> int:
    full = p * (p + 1) // 2
    covariances = {"spherical": k, "diagonal": k * p, "pooled": full}.get(form, k * full)
    return k * p + covariances + (0 if form == CLASSIFICATION else k - 1)


def _most_likely(fit: Floats) -> Ints:
    """Each object's best group, except that a group left empty takes the object that suits it most."""
    groups = fit.argmax(axis=0)
    for empty in np.setdiff1d(np.arange(len(fit)), groups):
        spare = np.flatnonzero(np.bincount(groups)[groups] > 1)
        groups[spare[fit[empty, spare].argmax()]] = empty
    return groups
