"""Each variable's figures of merit: precision, recovery, detection limit, signal to noise and batch effect."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools, Floats
from ...model.cells import Status
from ...model.quality import Kind
from ...model.table import Column
from ..detection import DEVIATIONS_IN_A_LIMIT
from .planning import names_mean_the_same, rows_in_several_batches
from .readings import Run
from .sets import Moments, ReadingSets, repeated_samples, sets_of

FEWEST_BLANKS = 3
FEWEST_SAMPLES = 3
FEWEST_DEGREES = 3  # of freedom, for a noise that an element may be left out on
ROUNDS = 50  # of fitting the materials' levels and the batches' offsets in turn


@dataclass(frozen=True, eq=False)
class Gathered:
    """The run's ticked readings, in sets of one material and batch."""

    standards: ReadingSets
    blanks: ReadingSets
    repeats: ReadingSets
    shared: ReadingSets  # of the standards and samples that several batches measured

    @classmethod
    def of(cls, run: Run) -> "Gathered":
        is_sample = run.rows_of_kind(Kind.SAMPLE)
        is_shared = rows_in_several_batches(run, run.rows_of_kind(Kind.STANDARD))
        shared_samples = rows_in_several_batches(run, is_sample)
        if shared_samples.any() and names_mean_the_same(run, shared_samples):
            is_shared |= shared_samples
        return cls(
            standards=sets_of(run, run.rows_of_kind(Kind.STANDARD)),
            blanks=sets_of(run, run.rows_of_kind(Kind.BLANK)),
            repeats=repeated_samples(run, is_sample),
            shared=sets_of(run, is_shared),
        )


@dataclass(frozen=True, eq=False)
class Merit:
    """A figure that the run cannot give is NaN. Shares and RSDs are of 1."""

    column: Column
    standards: Moments  # as measured, in each of the sets of standards
    accepted: Floats  # for each of those sets
    recoveries: Floats  # as measured
    calibrated_recoveries: Floats
    standards_rsd: float
    repeats_rsd: float
    detection_limit: float
    below_detection: float  # the share of the samples' cells
    signal_to_noise: float
    batch_effect: float  # the share of the samples' variance
    is_batch_effect_measured: bool  # on the same materials in several batches, and not inferred from different ones

    @property
    def has_figures(self) -> bool:
        """Whether its precision, recovery or detection limit is known."""
        return not np.isnan([self.rsd, self.detection_limit, *self.recoveries]).all()

    @property
    def rsd(self) -> float:
        """That of the samples' repeats, or else of the standards."""
        return self.standards_rsd if np.isnan(self.repeats_rsd) else self.repeats_rsd


def merit_of(run: Run, sets: Gathered, column: Column) -> Merit:
    """Recovery is of the values as measured. The other figures are of the values in use, which may be calibrated."""
    in_use = run.calibrated.column(column.name)
    standards = sets.standards.moments(run.measured, column)
    standards_in_use = sets.standards.moments(run.calibrated, in_use)
    repeats = sets.repeats.moments(run.calibrated, in_use)
    by_identity = run.targets.values.get(column.name, {})
    accepted = np.array([by_identity.get(run.materials[each].identity, np.nan) for each in sets.standards.materials])

    limit = _detection_limit(run, sets.blanks, in_use)
    is_sample = run.rows_of_kind(Kind.SAMPLE)
    offsets = _batch_offsets(run, sets.shared, in_use)
    return Merit(
        column=column,
        standards=standards,
        accepted=accepted,
        recoveries=standards.means / accepted,
        calibrated_recoveries=standards_in_use.means / accepted,
        standards_rsd=standards_in_use.pooled(standards_in_use.relative_deviations),
        repeats_rsd=repeats.pooled(repeats.relative_deviations),
        detection_limit=limit,
        below_detection=_share_below(in_use, is_sample, limit),
        signal_to_noise=_signal_to_noise(run, in_use, repeats, standards_in_use),
        batch_effect=_batch_effect(run, in_use, offsets),
        is_batch_effect_measured=offsets is not None,
    )


def median_of(values: Floats) -> float:
    """Give the median of the values that are not NaN, or NaN."""
    known = values[~np.isnan(values)]
    return float(np.median(known)) if known.size else np.nan


def _detection_limit(run: Run, sets: ReadingSets, column: Column) -> float:
    """3 SD of the blanks: within each blank and batch where those have enough readings, and else over all."""
    blanks = sets.moments(run.calibrated, column)
    deviation = blanks.pooled(np.where(blanks.counts >= FEWEST_BLANKS, blanks.deviations, np.nan))
    if np.isnan(deviation) and blanks.counts.sum() >= FEWEST_BLANKS:
        deviation = float(np.nanstd(column.measured_values[sets.rows], ddof=1))
    return DEVIATIONS_IN_A_LIMIT * deviation if deviation > 0 else np.nan


def _share_below(column: Column, is_sample: Bools, limit: float) -> float:
    """Cells that the lab gave as below detection, and measurements under the limit from the blanks."""
    is_below = (column.status == Status.BELOW_DETECTION) | (column.measured_values < limit)
    counted = is_sample & ~column.absent
    return float(is_below[counted].mean()) if counted.any() else np.nan


def _signal_to_noise(run: Run, column: Column, repeats: Moments, standards: Moments) -> float:
    """The SD of the samples' means over that of their repeats. With few repeats, the standards' RSD stands in."""
    counted = run.rows_of_kind(Kind.SAMPLE) & (column.status == Status.MEASURED)
    counts = np.bincount(run.material_of[counted])
    means = np.bincount(run.material_of[counted], column.values[counted])[counts > 0] / counts[counts > 0]
    if len(means) < FEWEST_SAMPLES:
        return np.nan
    noise = np.nan
    if repeats.degrees_of_freedom >= FEWEST_DEGREES:
        noise = repeats.pooled(repeats.deviations)
    elif standards.degrees_of_freedom >= FEWEST_DEGREES:
        noise = standards.pooled(standards.relative_deviations) * abs(means.mean())
    return float(means.std(ddof=1) / noise) if noise > 0 else np.nan


def _batch_offsets(run: Run, shared: ReadingSets, column: Column) -> Floats | None:
    """Fit ln(mean) = the material's level + the batch's offset. None unless every batch of samples is covered."""
    means = shared.moments(run.calibrated, column).means
    known = means > 0
    known &= np.bincount(shared.materials, known, len(run.materials))[shared.materials] > 1
    materials = shared.materials[known]
    batches = shared.batches[known]
    if not known.any() or not np.isin(run.batches.labels[run.rows_of_kind(Kind.SAMPLE)], batches).all():
        return None
    logs = np.log(means[known])
    size = len(run.batches.names)
    offsets = np.zeros(size)
    for _ in range(ROUNDS):
        levels = np.bincount(materials, logs - offsets[batches]) / np.bincount(materials).clip(1)
        offsets = np.bincount(batches, logs - levels[materials], size) / np.bincount(batches, minlength=size).clip(1)
    return offsets


def _batch_effect(run: Run, column: Column, offsets: Floats | None) -> float:
    """The offsets' share of the variance of the samples' logarithms, or else their adjusted R² on batch."""
    counted = run.rows_of_kind(Kind.SAMPLE) & (column.measured_values > 0)
    logs = np.log(column.values[counted])
    present, labels = np.unique(run.batches.labels[counted], return_inverse=True)
    if not 1 < len(present) < len(logs) or np.ptp(logs) == 0:
        return np.nan
    if offsets is not None:
        shifts = offsets[present][labels]
        return float(shifts.var() / (shifts.var() + (logs - shifts).var()))
    residuals = logs - (np.bincount(labels, logs) / np.bincount(labels))[labels]
    return max(0.0, float(1 - residuals @ residuals / (len(logs) - len(present)) / logs.var(ddof=1)))
