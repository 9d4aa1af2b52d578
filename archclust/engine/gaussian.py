"""Model-based clustering: Gaussian mixtures started from Ward's cuts, the form of the covariances chosen by BIC."""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints
from .mixture import fit_mixture, most_likely
from .parallel import ONE_BLAS_THREAD
from .partition import Partition, Tuning, in_table_order
from .progress import ProgressMonitor
from .projection import principal_components
from .space import Space
from .ward import ward

FORMS = ("spherical", "diagonal", "pooled", "free")
CLASSIFICATION = "classification"


class Mixture(NamedTuple):
    bic: float  # higher is better, as in mclust
    logs: Floats  # clusters × objects: the log-odds


def gaussian(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    components = principal_components(space.points, space.sample_weight)
    if not components.variances.size:
        return [Partition(labels) for labels in ward(space, monitor).cuts(ks)]
    singular = len(components.variances) < space.points.shape[1]
    points = components.scores if singular else space.points - np.average(space.points, 0, space.sample_weight)
    variables = np.ascontiguousarray(points.T)
    # The second start finds long parallel groups, which Ward's method cuts across.
    cuts = [ward(start, monitor).cuts(ks) for start in (space, space.moved_to(components.whitened))]
    partitions = []
    for k, *starts in zip(ks, *cuts):
        wanted = tuning.covariance_by_k.get(k, tuning.covariance)
        fits = {
            form: max(
                (_fit(variables, space.sample_weight, start, form, monitor) for start in starts),
                key=lambda fit: fit.bic,
            )
            for form in (FORMS if wanted == "best" else (wanted,))
        }
        form = max(fits, key=lambda name: fits[name].bic)
        labels, old = in_table_order(most_likely(fits[form].logs))
        odds = np.exp(fits[form].logs[old] - fits[form].logs.max(axis=0))
        partitions.append(
            Partition(
                labels,
                f"Covariances: {form}{', chosen by BIC' if len(fits) > 1 else ''} (BIC {fits[form].bic:,.1f}).",
                posteriors=(odds / odds.sum(axis=0)).T,
                covariance=form,
                bics={name: fit.bic for name, fit in fits.items()},
            )
        )
    return partitions


def _fit(variables: Floats, sample_weight: Floats, start: Ints, form: str, monitor: ProgressMonitor) -> Mixture:
    k = int(start.max())
    with ONE_BLAS_THREAD:
        likelihood, logs = fit_mixture(
            variables, sample_weight, start - 1, k, (*FORMS, CLASSIFICATION).index(form), monitor.stop
        )
    monitor.check()
    return Mixture(float(2 * likelihood - _parameters(form, k, len(variables)) * np.log(sample_weight.sum())), logs)


def _parameters(form: str, k: int, p: int) -> int:
    full = p * (p + 1) // 2
    covariances = {"spherical": k, "diagonal": k * p, "pooled": full}.get(form, k * full)
    return k * p + covariances + (0 if form == CLASSIFICATION else k - 1)
