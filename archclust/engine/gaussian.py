"""Model-based clustering: Gaussian mixtures started from Ward's cuts, the form of the covariances chosen by BIC."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from . import mixture
from .parallel import ONE_BLAS_THREAD
from .partition import Partition, Tuning, in_table_order
from .progress import ProgressMonitor
from .projection import principal_components
from .space import Space
from .ward import ward

FORMS = ("spherical", "diagonal", "pooled", "free")  # among which BIC chooses
CLASSIFICATION = "classification"
FORM_CODES = {
    "spherical": mixture.SPHERICAL,
    "diagonal": mixture.DIAGONAL,
    "pooled": mixture.POOLED,
    "free": mixture.FREE,
    CLASSIFICATION: mixture.CLASSIFICATION,
}


@dataclass(frozen=True, eq=False)
class MixtureFit:
    form: str
    bic: float  # higher is better, as in mclust
    log_odds: Floats  # (K, n)


def gaussian(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    """Fit a Gaussian mixture for each K, and put each object in its likeliest group (Fraley & Raftery 2002).

    BIC is 2·log-likelihood − parameters·ln n.
    """
    components = principal_components(space.points, space.sample_weight)
    ward_cuts = ward(space, monitor).cuts(ks)
    rank = len(components.variances)
    if rank == 0:  # all the objects are identical
        return [Partition(labels) for labels in ward_cuts]
    if rank < space.points.shape[1]:  # as with centred log-ratios, whose covariance has no inverse
        centred = components.scores
    else:
        centred = space.points - np.average(space.points, axis=0, weights=space.sample_weight)
    variables = np.ascontiguousarray(centred.T)
    # The second start finds long parallel groups, which Ward's method cuts across.
    whitened_cuts = ward(space.moved_to(components.whitened), monitor).cuts(ks)

    partitions = []
    for k, ward_cut, whitened_cut in zip(ks, ward_cuts, whitened_cuts):
        wanted = tuning.covariance_by_k.get(k, tuning.covariance)
        forms = FORMS if wanted == "best" else (wanted,)
        fits = []
        for form in forms:
            from_ward = _fit(variables, space.sample_weight, ward_cut, form, monitor)
            from_whitened = _fit(variables, space.sample_weight, whitened_cut, form, monitor)
            fits.append(_best([from_ward, from_whitened]))
        partitions.append(_partition_of_best(fits))
    return partitions


def _best(fits: list[MixtureFit]) -> MixtureFit:
    return max(fits, key=lambda fit: fit.bic)


def _partition_of_best(fits: list[MixtureFit]) -> Partition:
    best = _best(fits)
    labels, group_of_label = in_table_order(mixture.most_likely(best.log_odds))
    odds = np.exp(best.log_odds[group_of_label] - best.log_odds.max(axis=0))
    how_chosen = ", chosen by BIC" if len(fits) > 1 else ""
    return Partition(
        labels,
        remark=f"Covariances: {best.form}{how_chosen} (BIC {best.bic:,.1f}).",
        posteriors=(odds / odds.sum(axis=0)).T,
        covariance=best.form,
        bics={fit.form: fit.bic for fit in fits},
    )


def _fit(variables: Floats, sample_weight: Floats, start: Ints, form: str, monitor: ProgressMonitor) -> MixtureFit:
    """Fit one form to the centred (p, n) `variables`, from the labels `start`."""
    k = int(start.max())
    with ONE_BLAS_THREAD:
        log_likelihood, log_odds = mixture.fit_mixture(
            variables, sample_weight, start - 1, k, FORM_CODES[form], monitor.stop
        )
    monitor.check()
    penalty = _parameter_count(form, k, len(variables)) * np.log(sample_weight.sum())
    return MixtureFit(form, float(2 * log_likelihood - penalty), log_odds)


def _parameter_count(form: str, k: int, p: int) -> int:
    in_one_matrix = p * (p + 1) // 2
    covariances = {
        "spherical": k,
        "diagonal": k * p,
        "pooled": in_one_matrix,
        "free": k * in_one_matrix,
        CLASSIFICATION: k * in_one_matrix,
    }
    means = k * p
    proportions = 0 if form == CLASSIFICATION else k - 1
    return means + covariances[form] + proportions
