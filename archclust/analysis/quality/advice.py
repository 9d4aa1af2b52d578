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
from ..variation import variation_in
from .merits import Merit, median_of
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
    CALIBRATE = "Calibrate"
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
    disputed = {each.variable for each in review.disagreements}
    mendable = set()
    if not review.objection_to_calibrating:
        mendable = {variable.column for variable in review.calibration.variables if variable.changes_values}
    advice = []
    for merit in review.merits:
        name = merit.column.name
        tau = taus.get(name, np.nan)
        share = np.nan
        if len(taus) >= FEWEST_TO_DOMINATE and total > 0:
            share = (tau - total) / len(taus) / total  # τ.i = p × var(clr i) + the total variation
        verdict, reason = _judged(merit, share, is_disputed=name in disputed, is_mendable=name in mendable)
        if name in noise:
            verdict = Verdict.LEAVE_OUT
            reason = "Mostly below detection"
        advice.append(Advice(merit, name in ticked, tau, total / tau if tau > 0 else np.nan, verdict, reason))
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


def _judged(merit: Merit, share_of_variation: float, is_disputed: bool, is_mendable: bool) -> tuple[Verdict, str]:
    """One wild reading is a reason to look at that reading, and none to lose the element."""
    if merit.signal_to_noise < LEAST_SIGNAL and not is_disputed:
        return Verdict.LEAVE_OUT, "Samples differ little more than repeats do"
    if merit.is_batch_effect_measured and merit.batch_effect > LARGE_BATCH_EFFECT:
        return Verdict.CALIBRATE if is_mendable else Verdict.LEAVE_OUT, "The batches read it differently"
    if abs(median_of(merit.calibrated_recoveries) - 1) > POOR_RECOVERY:
        return Verdict.CALIBRATE if is_mendable else Verdict.CARE, "Far from the accepted values"
    doubts = {
        "Some repeat readings disagree": is_disputed,
        "Often below detection": merit.below_detection > OFTEN_BELOW,
        "Poor precision": merit.rsd > POOR_RSD,
        "Noise is a large part of its spread": merit.signal_to_noise < GOOD_SIGNAL,
        "It follows the batches, as may their samples": merit.batch_effect > LARGE_BATCH_EFFECT,
        "Most of the variation: check for alteration": share_of_variation > DOMINANT,
    }
    for reason, applies in doubts.items():
        if applies:
            return Verdict.CARE, reason
    return Verdict.USE, ""
