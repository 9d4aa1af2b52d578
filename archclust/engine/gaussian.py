"""Model-based clustering: Gaussian mixtures started from Ward's cuts, the form of the covariances chosen by BIC."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from . import mixture
from .method import Method
from .parallel import ONE_BLAS_THREAD
from .parameters import Arguments, Catalogue, Choice, ChoiceParameter
from .partition import Partition, in_table_order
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

COVARIANCE = ChoiceParameter(
    name="covariance",
    title="Shape",
    help="Of the groups in the Gaussian model.",
    default="best",
    choices=Catalogue(
        "covariance",
        Choice(
            name="best",
            title="Chosen by BIC",
            help="Tries the next four, and keeps the one that the data supports best.",
        ),
        Choice(
            name="spherical", title="Spherical", help="Round groups of any size.", prose="with spherical covariances"
        ),
        Choice(
            name="diagonal",
            title="Diagonal",
            help="Groups stretched along the variables.",
            prose="with diagonal covariances",
        ),
        Choice(
            name="pooled",
            title="Pooled",
            help="Groups of one shape, lying in any one direction.",
            prose="with pooled covariances",
        ),
        Choice(
            name="free",
            title="Free",
            help="Each group has its own shape. Needs many objects.",
            prose="with free covariances",
        ),
        Choice(
            name=CLASSIFICATION,
            title="Free, hard assignment",
            help="Minimises Σ nₖ log det(Wₖ/nₖ).",
            prose="with free covariances and hard assignment",
        ),
    ),
)


@dataclass(frozen=True, eq=False)
class MixtureFit:
    form: str
    bic: float  # higher is better, as in mclust
    log_odds: Floats  # (K, n)


def gaussian(
    space: Space,
    ks: tuple[int, ...],
    monitor: ProgressMonitor,
    covariance: str = COVARIANCE.default,
    covariance_by_k: Mapping[int, str] | None = None,
) -> list[Partition]:
    """Fit a Gaussian mixture for each K, and put each object in its likeliest group (Fraley & Raftery 2002).

    BIC is 2·log-likelihood − parameters·ln n. For a K in `covariance_by_k`, that form is fitted instead.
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
        wanted = (covariance_by_k or {}).get(k, covariance)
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


def _with_forms_as_found(arguments: Arguments, originals: Sequence[Partition]) -> Arguments:
    """A replicate keeps the form that the whole table chose for each K."""
    forms = {partition.k: partition.covariance for partition in originals if partition.covariance}
    return arguments | {"covariance_by_k": forms}


def _details(partition: Partition) -> str:
    if len(partition.bics) > 1:
        return f"with {partition.covariance} covariances chosen by BIC, started from Ward's method"
    return "started from Ward's method"


GAUSSIAN = Method(
    name="gaussian",
    title="Gaussian model",
    help="Allows long, thin groups, and gives each object's probability in each.",
    prose="Gaussian model-based clustering",
    cites="Fraley & Raftery 2002",
    partitions=gaussian,
    parameters=(COVARIANCE,),
    replicate_arguments=_with_forms_as_found,
    grid_settings={COVARIANCE.name: "pooled"},
    details=_details,
    needs="euclidean",
    clusters_variables=False,
    gives_bic=True,
    automatic_up_to=600,
)
