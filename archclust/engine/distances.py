"""Distances between objects. Those of Euclidean type are given as coordinates, so that they need no matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from ..model.arrays import Floats, Texts
from .parallel import blocks
from .parameters import Catalogue, Choice, ChoiceParameter, NumberParameter, WeightsParameter
from .progress import ProgressMonitor
from .projection import principal_components
from .space import Space, pairwise
from .transforms import Frame, Transform, closure, spread


def _no_objection(*_: Any, **arguments: Any) -> str:
    return ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Distance(Choice):
    """Each of the three functions also takes the distance's parameters, as keyword arguments.

    `measure(frame, monitor)` gives the space of the frame's rows.
    `frame_objection(frame, row_names)` says why these values cannot be measured, or nothing.
    `signed_objection(step)` says why it cannot follow this step, which gives negative values, or nothing.
    """

    measure: Callable[..., Space]
    frame_objection: Callable[..., str] = _no_objection
    signed_objection: Callable[..., str] = _no_objection
    needs: Literal["any", "non-negative", "shares", "binary", "counts"] = "any"
    euclidean: bool = False  # whether it is the Euclidean distance in some coordinates
    weighs_variables: bool = False  # whether those coordinates are the variables, each rescaled
    ignores_scale: bool = False  # whether a variable with large numbers has no more say for that
    keeps_gaps: bool = False  # whether it passes over missing values, which then need no estimate
    clusters_variables: bool = True


POWER = NumberParameter(
    name="power",
    title="Power",
    help="Of the Minkowski distance: 1 is Manhattan, and 2 is Euclidean.",
    prose="with power {}",
    default=3.0,
    bounds=(1.0, 20.0),
)
WEIGHTING = ChoiceParameter(
    name="weighting",
    title="Weights",
    help="Of the weighted distance.",
    default="variance",
    choices=Catalogue(
        "weighting",
        Choice(
            name="variance", title="1/variance", help="Every variable gets the same say.", prose="(weights: 1/variance)"
        ),
        Choice(name="mean", title="1/mean²", help="Relative differences count.", prose="(weights: 1/mean²)"),
        Choice(name="own", title="My own", help="You give each variable its weight."),
    ),
)
WEIGHTS = WeightsParameter(
    name="weights",
    title="Weights",
    help="Each squared difference is multiplied by its variable's weight.",
    prose="(weights: {})",
    only_if=(WEIGHTING, "own"),
)


def euclidean(frame: Frame, monitor: ProgressMonitor) -> Space:
    return Space.of_points(frame.values)


def weighted(
    frame: Frame,
    monitor: ProgressMonitor,
    weighting: str = WEIGHTING.default,
    weights: tuple[tuple[str, float], ...] = (),
) -> Space:
    """Measure √Σ q (x − y)², where q is 1/variance, 1/mean² or the variable's entry in `weights`."""
    if weighting == "variance":
        return Space.of_points(frame.values / spread(frame.reference))
    if weighting == "mean":
        return Space.of_points(frame.values / np.abs(frame.reference.mean(axis=0)))
    weight_of = dict(weights)
    return Space.of_points(frame.values * np.sqrt([weight_of.get(name, 1.0) for name in frame.names]))


def _zero_mean(frame: Frame, row_names: Texts, weighting: str, **_: Any) -> str:
    if weighting != "mean":
        return ""
    for name, values in zip(frame.names, frame.values.T):
        if abs(values.mean()) < 1e-9 * values.std():
            return f"The mean of {name} is zero, so 1/mean² cannot weigh it. Choose other weights."
    return ""


def _mean_of_signed(step: Transform, weighting: str, **_: Any) -> str:
    if weighting != "mean":
        return ""
    return f"Weights of 1/mean² mean nothing after “{step.title}”. Choose other weights, or another transform."


def chisquared(frame: Frame, monitor: ProgressMonitor) -> Space:
    """Measure √Σ (x − y)² / m between rows closed to 1, where m is the variable's mean share."""
    closed = closure(frame)
    return Space.of_points(closed.values / np.sqrt(closed.reference.mean(axis=0)))


def _no_profile(frame: Frame, row_names: Texts) -> str:
    empty = row_names[frame.values.sum(axis=1) == 0]
    if empty.size:
        return f"{empty[0]} is zero throughout, so it has no profile. Untick it, or change the distance."
    return ""


def mahalanobis(frame: Frame, monitor: ProgressMonitor) -> Space:
    """Measure the Euclidean distance on the non-null principal components, each scaled to variance 1."""
    standard = frame.values / spread(frame.values)  # or a trace element beside a major one would pass for null
    return Space.of_points(principal_components(standard).whitened)


def _all_equally_far(frame: Frame, row_names: Texts) -> str:
    n, p = frame.values.shape
    if n > p + 1 or len(principal_components(frame.values).variances) != n - 1:
        return ""
    return f"With {p} variables, all {n} objects are equally far apart by Mahalanobis. Use fewer, or another distance."


def minkowski(frame: Frame, monitor: ProgressMonitor, power: float = POWER.default) -> Space:
    """Measure (Σ |x − y|^power)^(1/power)."""
    # Scaling keeps a high power from overflowing, and a power of two does so without rounding.
    _, exponent = np.frexp(np.ptp(frame.values, axis=0).max() or 1.0)
    scale = 2.0**exponent
    matrix = pairwise(frame.values / scale, "minkowski", monitor, p=power)
    matrix *= scale
    return Space.of_matrix(matrix)


def _from_scipy(metric: str, frame: Frame, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(pairwise(frame.values, metric, monitor))


def allelesharing(frame: Frame, monitor: ProgressMonitor) -> Space:
    return Space.of_matrix(allele_distances(frame.values, monitor, unshared=0))


def allele_distances(counts: np.ndarray, monitor: ProgressMonitor, unshared: float = np.nan) -> Floats:
    """Give the (n, n) mean of |x − y| over the variables that two rows of (n, p) counts both have.

    Gaps are NaN or negative, and two objects that share no variable are `unshared` apart. |x − y| is the number of
    the thresholds ≥ 1 and ≥ 2 on which two counts disagree, so matrix products over a few variables at a time do the
    work, however many variables there are.
    """
    n, p = counts.shape
    differences = np.zeros((n, n))
    shared = np.zeros((n, n), np.float32)
    for block in blocks(p, min(n, 1000)):
        known = (counts[:, block] >= 0).astype(np.float32)
        one_or_more = (counts[:, block] >= 1).astype(np.float32)
        two = (counts[:, block] >= 2).astype(np.float32)
        above = np.hstack([one_or_more, two])
        below = np.hstack([known - one_or_more, known - two])
        for rows in blocks(n, n):
            monitor.report("Measuring distances", block.start / p)
            differences[rows] += above[rows] @ below.T + below[rows] @ above.T
            shared[rows] += known[rows] @ known.T
    for rows in blocks(n, n):
        monitor.check()
        differences[rows] = np.where(shared[rows] > 0, differences[rows] / np.maximum(shared[rows], 1), unshared)
    return differences


def _nothing_shared(frame: Frame, row_names: Texts) -> str:
    known = (~np.isnan(frame.values)).astype(np.float32)
    gappy = np.flatnonzero(2 * known.sum(axis=1) <= known.shape[1])  # one of any two that share nothing is among these
    pairs = np.argwhere(known[gappy] @ known.T == 0)
    if not pairs.size:
        return ""
    first, second = pairs[0]
    return f"{row_names[gappy[first]]} and {row_names[second]} share no value to be compared on. Untick one."


EUCLIDEAN = Distance(
    name="euclidean",
    title="Euclidean",
    help="The straight-line distance: the usual choice.",
    prose="Euclidean distance",
    measure=euclidean,
    euclidean=True,
)

DISTANCES = Catalogue(
    "distance",
    EUCLIDEAN,
    Distance(
        name="weighted",
        title="Weighted Euclidean",
        help="Gives each variable a weight: by its spread, its mean, or your own.",
        prose="weighted Euclidean distance",
        parameters=(WEIGHTING, WEIGHTS),
        measure=weighted,
        frame_objection=_zero_mean,
        signed_objection=_mean_of_signed,
        euclidean=True,
        weighs_variables=True,
        ignores_scale=True,
        clusters_variables=False,
    ),
    Distance(
        name="chisquared",
        title="Chi-squared",
        help="Compares profiles of counts or shares, as correspondence analysis does.",
        prose="chi-squared distance",
        measure=chisquared,
        frame_objection=_no_profile,
        needs="shares",
        euclidean=True,
        weighs_variables=True,
        ignores_scale=True,
    ),
    Distance(
        name="mahalanobis",
        title="Mahalanobis",
        help="Removes the correlations between variables. It can blur real groups.",
        prose="Mahalanobis distance on the non-null principal components",
        measure=mahalanobis,
        frame_objection=_all_equally_far,
        euclidean=True,
        ignores_scale=True,
        clusters_variables=False,
    ),
    Distance(
        name="manhattan",
        title="Manhattan",
        help="Adds up the differences, so one wild value counts for less.",
        prose="Manhattan distance",
        measure=partial(_from_scipy, "cityblock"),
    ),
    Distance(
        name="minkowski",
        title="Minkowski",
        help="The higher the power, the more the largest difference decides.",
        prose="Minkowski distance",
        parameters=(POWER,),
        measure=minkowski,
    ),
    Distance(
        name="canberra",
        title="Canberra",
        help="Adds up relative differences. Sensitive to values near zero.",
        prose="Canberra distance",
        measure=partial(_from_scipy, "canberra"),
        ignores_scale=True,
    ),
    Distance(
        name="braycurtis",
        title="Bray-Curtis",
        help="For abundances, such as counts of finds.",
        prose="Bray-Curtis dissimilarity",
        measure=partial(_from_scipy, "braycurtis"),
        needs="non-negative",
    ),
    Distance(
        name="matching",
        title="Simple matching",
        help="For presence/absence, where a shared absence is a likeness.",
        prose="simple matching distance",
        measure=partial(_from_scipy, "hamming"),
        needs="binary",
    ),
    Distance(
        name="russellrao",
        title="Russell-Rao",
        help="For presence/absence: shared presences among all the variables.",
        prose="Russell-Rao distance",
        measure=partial(_from_scipy, "russellrao"),
        needs="binary",
    ),
    Distance(
        name="jaccard",
        title="Jaccard",
        help="For presence/absence, where a shared absence says nothing.",
        prose="Jaccard distance",
        measure=partial(_from_scipy, "jaccard"),
        needs="binary",
    ),
    Distance(
        name="allelesharing",
        title="Allele sharing",
        help="For genotypes coded 0, 1 and 2. Gaps are passed over.",
        prose="allele-sharing distance",
        measure=allelesharing,
        frame_objection=_nothing_shared,
        needs="counts",
        keeps_gaps=True,
    ),
)
