"""Which elements to trust: a recommendation for each, with its reason. Nothing here unticks anything."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ...engine.transforms import Frame
from ...model import edits
from ...model.cells import Status
from ...model.messages import ArchClustError
from ...model.project import Project
from ...model.quality import Kind
from ..detection import Detections, only_noise
from ..tables.variation import variation_in
from .merits import Merit
from .review import Review, review_of

LEAST_SIGNAL = 1.5  # samples that are all the same give about 1
GOOD_SIGNAL = 3
POOR_RSD = 0.2
LARGE_BATCH_EFFECT = 0.25
OFTEN_BELOW = 0.2
POOR_RECOVERY = 0.2  # away from 1
DOMINANT = 0.5  # the share of the total variation
FEWEST_TO_DOMINATE = 5  # variables
FEWEST_KEPT = 2


class Verdict(StrEnum):
    USE = "Use"
    CARE = "Use with care"
    LEAVE_OUT = "Leave out"


@dataclass(frozen=True, eq=False)
class Advice:
    merit: Merit
    is_ticked: bool
    tau: float  # the sum of its column of the variation matrix; NaN if it is not in use
    variation_over_tau: float
    verdict: Verdict
    reason: str


def advice_on(project: Project, in_use: Frame | None) -> list[Advice]:
    """Judge each variable. `in_use` holds the values that are clustered, if any are, for the variation matrix."""
    review = review_of(project)
    ticked = {column.name for column in project.recipe.variables(project.table)}
    variation = variation_in(in_use, project.recipe.limit_share) if in_use else None
    taus = dict(zip(variation.names, variation.matrix.sum(axis=0))) if variation else {}
    total = variation.total if variation else np.nan
    noise = _only_noise(review)
    advice = []
    for merit in review.merits:
        name = merit.column.name
        tau = taus.get(name, np.nan)
        share = np.nan
        if len(taus) >= FEWEST_TO_DOMINATE and total > 0:
            share = (tau - total) / len(taus) / total  # τ.i = p × var(clr i) + the total variation
        fault = _fault(merit, name in noise)
        doubt = _doubt(merit, share)
        verdict = Verdict.USE
        if fault:
            verdict = Verdict.LEAVE_OUT
        elif doubt:
            verdict = Verdict.CARE
        advice.append(Advice(merit, name in ticked, tau, total / tau if tau > 0 else np.nan, verdict, fault or doubt))
    return advice


def to_untick(project: Project) -> list[str]:
    """Name the ticked variables that are best left out."""
    advice = advice_on(project, None)
    return [each.merit.column.name for each in advice if each.is_ticked and each.verdict is Verdict.LEAVE_OUT]


def follow_advice(project: Project) -> Project:
    """Untick the variables that are best left out. None is ticked."""
    names = to_untick(project)
    if names and len(project.recipe.variables(project.table)) - len(names) < FEWEST_KEPT:
        raise ArchClustError(
            f"That would leave fewer than {FEWEST_KEPT} variables, so nothing was unticked. Check that the repeats "
            "are paired rightly, and calibrate any batches that differ."
        )
    return edits.tick_variables(project, names, False)


def _only_noise(review: Review) -> set[str]:
    """By the rule that the clustering follows, but also counting the values under the blanks' limit as undetected."""
    rows = review.run.rows_of_kind(Kind.SAMPLE)
    variables = {}
    for merit in review.merits:
        column = review.run.calibrated.column(merit.column.name)
        values = column.values[rows]
        is_below = column.status[rows] == Status.BELOW_DETECTION
        is_undetected = is_below | (values < merit.detection_limit)
        variables[column.name] = Detections(
            values=np.where(is_undetected, np.nan, values),
            is_detected=~is_undetected & ~column.absent[rows],
            is_undetected=is_undetected,
            limits=np.fmax(np.where(is_below, values, np.nan), merit.detection_limit),
            deviations=np.full(len(values), np.nan),
        )
    return only_noise(variables)


def _fault(merit: Merit, is_noise: bool) -> str:
    if is_noise:
        return "Mostly below detection"
    if merit.signal_to_noise < LEAST_SIGNAL:
        return "Samples differ little more than repeats do"
    if merit.is_batch_effect_measured and merit.batch_effect > LARGE_BATCH_EFFECT:
        return "The batches read it differently"
    return ""


def _doubt(merit: Merit, share_of_variation: float) -> str:
    if merit.below_detection > OFTEN_BELOW:
        return "Often below detection"
    if merit.rsd > POOR_RSD:
        return "Poor precision"
    if merit.signal_to_noise < GOOD_SIGNAL:
        return "Noise is a large part of its spread"
    if merit.batch_effect > LARGE_BATCH_EFFECT:
        return "It follows the batches, as may their samples"
    recoveries = merit.calibrated_recoveries[np.isfinite(merit.calibrated_recoveries)]
    if recoveries.size and abs(np.median(recoveries) - 1) > POOR_RECOVERY:
        return "Far from the accepted values"
    if share_of_variation > DOMINANT:
        return "Most of the variation: check for alteration"
    return ""
