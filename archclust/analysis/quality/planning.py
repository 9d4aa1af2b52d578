"""Works out a calibration from the standards, and from the materials that several batches measured."""

from dataclasses import dataclass, replace

import numpy as np

from ...engine import calibration as fitting
from ...engine.calibration import FEWEST_FOR_A_LINE, Readings
from ...model.arrays import Bools, Floats, Ints
from ...model.calibrating import batch_columns
from ...model.quality import Kind
from ...model.steps.calibration import (
    Calibrate,
    CalibrationPoint,
    Correction,
    Drift,
    Line,
    Outcome,
    VariableCalibration,
)
from ...model.table import Column
from .readings import Run
from .sets import sets_of

LEAST_LIKENESS = 0.5  # the median correlation, over the variables, of two batches' readings of the same samples
FEWEST_TO_JUDGE_LIKENESS = 4
CLEAR_GAIN = 0.8  # of the error before: a ratio is a second try, and must not succeed by chance
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class _BatchReadings:
    """One variable's positive readings of the standards and shared samples in one batch."""

    place: int  # of the batch
    materials: Ints  # among the run's
    raw: Readings
    steady: Readings  # free of drift
    drift: Drift | None


def plan_calibration(run: Run) -> Calibrate:
    """Fit every variable in every batch, and decide which corrections to use. Nothing is applied."""
    is_usable = run.rows_of_kind(Kind.STANDARD) | _shared_samples(run)
    variables = []
    if is_usable.any():
        for column in run.variables:
            corrections = _corrections(run, column, is_usable)
            if any(correction.points or correction.drift for correction in corrections):
                variables.append(VariableCalibration(column.name, column.name, column.unit, corrections))
    times: tuple[tuple[int, float], ...] = ()
    if any(correction.drift for variable in variables for correction in variable.corrections):
        times = tuple(zip(run.measured.keys.tolist(), run.times.tolist()))
    return Calibrate(batch_columns(run.project), run.batches.names, tuple(variables), times, run.is_by_clock)


def rows_in_several_batches(run: Run, wanted: Bools) -> Bools:
    """Mark those of the wanted rows whose material is also among the wanted rows of another batch."""
    batches = len(run.batches.names)
    pairs = np.unique(run.material_of[wanted] * batches + run.batches.labels[wanted])
    return wanted & (np.bincount(pairs // batches, minlength=len(run.materials)) > 1)[run.material_of]


def _shared_samples(run: Run) -> Bools:
    shared = rows_in_several_batches(run, run.rows_of_kind(Kind.SAMPLE))
    return shared if names_mean_the_same(run, shared) else np.zeros(len(shared), bool)


def names_mean_the_same(run: Run, shared: Bools) -> bool:
    """Tell whether samples with one name in two batches are alike, as two labs' own “1”, “2” and “3” are not."""
    sets = sets_of(run, shared)
    follows = np.flatnonzero(np.diff(sets.materials) == 0)  # the sets are in order of material
    correlations = []
    for column in run.variables:
        means = sets.moments(run.measured, column).means
        pairs = follows[(means[follows] > 0) & (means[follows + 1] > 0)]
        if len(pairs) >= FEWEST_TO_JUDGE_LIKENESS:
            correlations.append(fitting.correlation(np.log(means[pairs]), np.log(means[pairs + 1])))
    return not correlations or bool(np.median(correlations) >= LEAST_LIKENESS)


def _corrections(run: Run, column: Column, is_usable: Bools) -> tuple[Correction, ...]:
    """The batches with enough standards go first. Each of the others is then tied to all those before it."""
    is_usable = is_usable & (column.measured_values > 0)
    in_use = np.unique(run.batches.labels[run.measured.included & ~column.absent]).tolist()
    waiting = [_batch_readings(run, column, is_usable & (run.batches.labels == place), place) for place in in_use]
    by_identity = run.targets.values.get(column.name, {})
    accepted = {}
    for material in np.unique(run.material_of[is_usable & run.rows_of_kind(Kind.STANDARD)]).tolist():
        if run.materials[material].identity in by_identity:
            accepted[material] = by_identity[run.materials[material].identity]

    def known_in(batch: _BatchReadings, known: dict[int, float]) -> int:
        return len(known.keys() & batch.materials.tolist())

    enough = min(FEWEST_FOR_A_LINE, max((known_in(batch, accepted) for batch in waiting), default=0))
    calibrated: dict[int, list[float]] = {}  # each material's mean in every batch that is done
    done: dict[int, Correction] = {}
    while waiting:
        targets = {material: float(np.mean(means)) for material, means in calibrated.items()} | accepted
        batch = max(waiting, key=lambda each: (min(known_in(each, accepted), enough), known_in(each, targets)))
        waiting.remove(batch)
        if enough and known_in(batch, accepted) >= enough:
            targets = accepted
        correction = _correction(run, batch, targets, accepted)
        if not done and not accepted and waiting:
            correction = replace(correction, outcome=Outcome.REFERENCE)
        if correction.outcome is not Outcome.NO_TARGETS:
            line = correction.line_in_use
            for material, mean in zip(batch.materials.tolist(), batch.steady.means * line.slope + line.intercept):
                if mean > 0:
                    calibrated.setdefault(material, []).append(mean)
        done[batch.place] = correction
    return _for_all_or_none(run, column, done)


def _for_all_or_none(run: Run, column: Column, done: dict[int, Correction]) -> tuple[Correction, ...]:
    """To calibrate some batches of samples and not another would set that one apart."""
    with_samples = set(run.batches.labels[run.rows_of_kind(Kind.SAMPLE) & ~column.absent].tolist())
    corrections = [done[place] for place in sorted(done)]
    if all(done[place].outcome not in (Outcome.NO_TARGETS, Outcome.UNCHECKED) for place in with_samples):
        return tuple(corrections)
    return tuple(replace(each, outcome=Outcome.WITHHELD) if each.uses_line else each for each in corrections)


def _batch_readings(run: Run, column: Column, wanted: Bools, place: int) -> _BatchReadings:
    materials, own = np.unique(run.material_of[wanted], return_inverse=True)
    raw = Readings(column.values[wanted], own)
    is_standard = wanted & run.rows_of_kind(Kind.STANDARD)
    standards = Readings(column.values[is_standard], np.unique(run.material_of[is_standard], return_inverse=True)[1])
    drift = fitting.fit_drift(standards, run.times[is_standard])
    steady = Readings(raw.values / drift.factors(run.times[wanted]), own) if drift else raw
    return _BatchReadings(place, materials, raw, steady, drift)


def _correction(run: Run, batch: _BatchReadings, known: dict[int, float], accepted: dict[int, float]) -> Correction:
    name = run.batches.names[batch.place]
    has_target = np.isin(batch.materials, list(known))
    if not has_target.any():
        return Correction(name, points=(), drift=batch.drift)
    materials = batch.materials[has_target].tolist()
    targets: Floats = np.array([known[material] for material in materials])
    steady = _of_materials(batch.steady, has_target)
    points = [
        CalibrationPoint(run.materials[material].name, mean, known[material], material in accepted)
        for material, mean in zip(materials, steady.means.tolist())
    ]
    error_before = fitting.relative_error(steady, _of_materials(batch.raw, has_target).values, targets)
    unfitted = Correction(name, tuple(points), batch.drift, error_before=error_before)
    by_line = _judged(unfitted, fitting.fit_line(steady.means, targets), steady, targets)
    # Over a wide range the highest standards set the intercept, which may swamp the lowest.
    by_ratio = _judged(unfitted, fitting.fit_ratio(steady.means, targets), steady, targets)
    if not by_line.uses_line and by_ratio.uses_line and (by_ratio.error_left_out or 0) < CLEAR_GAIN * error_before:
        return by_ratio
    return by_line


def _judged(correction: Correction, line: Line, readings: Readings, targets: Floats) -> Correction:
    """A line is used if the materials that are left out come nearer to their targets with it than without."""
    estimates = fitting.left_out_estimates(readings, targets, line.is_ratio)
    if estimates is None:
        return replace(correction, line=line, outcome=Outcome.UNCHECKED)
    error = fitting.relative_error(readings, estimates, targets)
    is_better = error < fitting.relative_error(readings, readings.values, targets) - ROUNDING
    return replace(
        correction, line=line, error_left_out=error, outcome=Outcome.USED if is_better else Outcome.NO_BETTER
    )


def _of_materials(readings: Readings, is_wanted: Bools) -> Readings:
    kept = is_wanted[readings.materials]
    return Readings(readings.values[kept], (np.cumsum(is_wanted) - 1)[readings.materials[kept]])
