"""The calibrated test of membership, from measurements to verdicts. docs/methods.md defines it."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .progress import ProgressMonitor
from .source_distance import Distances, Objects, compare, measure
from .source_model import SourceModel, fit_sources
from .source_scale import Measurements, References, fit_scale
from .source_verdicts import Judge, Verdicts, fit_spread

FOLDS = 5
NO_SOURCE = -1


@dataclass(frozen=True, eq=False)
class SourcingProblem:
    measurements: Measurements
    sources: Ints  # (objects,): each reference's source from 0, or NO_SOURCE. Every source has two samples or more.
    samples: Ints  # (objects,): the same number for readings of one sample, which are held out together
    diluted: Bools  # (variables,): what a dilution may scale; none, unless dilution is allowed for
    limit_share: float  # of its limit, at which a reference below detection is put


@dataclass(frozen=True, eq=False)
class Findings:
    """What a test found. A reference is judged as a find would be, with itself left out."""

    verdicts: Verdicts
    distances: Floats  # (objects, sources): Mahalanobis distances
    without_own: Ints  # (objects,): the `Verdict` on a reference when its whole source is left out
    deviations: Floats  # (objects, variables), from the likeliest source, in its standard deviations
    second_deviations: Floats  # the same from the next likeliest
    separations: Floats  # (sources, variables): the centres, in pooled standard deviations
    points: Floats  # (objects, dimensions), in which plain distances tell which objects are alike
    dilutions: Floats  # (objects,): the factor that brings the object to its likeliest source, or NaN


def calibrated_test(problem: SourcingProblem, monitor: ProgressMonitor) -> Findings:
    """Judge every object against every source."""
    n_sources = int(problem.sources.max()) + 1
    known = _reference_rows(problem)
    others = np.flatnonzero(problem.sources == NO_SOURCE)
    sources = problem.sources[known]
    measured = problem.measurements.take(known)
    scale = fit_scale(measured, sources, problem.limit_share, logarithms=problem.diluted)
    references = scale.references(measured, sources, problem.limit_share)
    scaled = scale.of(problem.measurements)

    held_out = _held_out(references, scaled.take(known), problem.samples[known], problem.diluted, monitor)
    monitor.report("Testing the finds", FOLDS / (FOLDS + 1))
    model = fit_sources(references)
    distances = Distances.far(len(problem.sources), n_sources)
    distances.put(known, held_out)
    distances.put(others, measure(model, n_sources, scaled.take(others), problem.diluted, monitor))

    spread = fit_spread(held_out, sources)
    verdicts = Judge(spread, held_out, sources, np.ones(n_sources, bool)).verdicts(distances)
    without_own = np.zeros(len(problem.sources), np.int64)
    if n_sources > 1:
        for source in range(n_sources):
            monitor.check()
            judge = Judge(spread, held_out, sources, np.arange(n_sources) != source)
            without_own[known[sources == source]] = judge.verdicts(held_out.take(sources == source)).kinds

    first = _against(model, scaled, verdicts.likeliest, problem.diluted)
    second = _against(model, scaled, verdicts.second, problem.diluted)
    centres = np.array([shape.centre for shape in model.shapes.values()])
    whitening = np.linalg.inv(np.linalg.cholesky(model.pooled)).T
    return Findings(
        verdicts=verdicts,
        distances=np.sqrt(distances.squares * distances.dimensions / spread.scale),
        without_own=without_own,
        deviations=first.deviations,
        second_deviations=second.deviations,
        separations=centres / np.sqrt(np.diag(model.pooled)),
        points=(first.completed - centres.mean(axis=0)) @ whitening,
        dilutions=np.where(problem.diluted.any(), np.exp(-first.log_dilutions), np.nan),
    )


def _reference_rows(problem: SourcingProblem) -> Ints:
    """Sorted by source and then by value, so that no verdict depends on the order of the rows."""
    rows = np.flatnonzero(problem.sources != NO_SOURCE)
    return rows[np.lexsort([*problem.measurements.values[rows].T[::-1], problem.sources[rows]])]


def _held_out(
    references: References, scaled: Measurements, samples: Ints, diluted: Bools, monitor: ProgressMonitor
) -> Distances:
    """The pooled shape is learned again in each fold. Without that, a small table rejects its own members."""
    n_sources = int(references.sources.max()) + 1
    _, first_rows, sample_of = np.unique(samples, return_index=True, return_inverse=True)
    folds = np.argsort(np.argsort(first_rows))[sample_of] % FOLDS
    distances = Distances.far(len(samples), n_sources)
    for fold in np.unique(folds):
        monitor.report("Testing the references", fold / (FOLDS + 1))
        model = fit_sources(references.take(folds != fold))
        distances.put(folds == fold, measure(model, n_sources, scaled.take(folds == fold), diluted, monitor))
    return distances


@dataclass(frozen=True, eq=False)
class _Against:
    deviations: Floats
    completed: Floats
    log_dilutions: Floats


def _against(model: SourceModel, scaled: Measurements, chosen: Ints, diluted: Bools) -> _Against:
    """Compare each object with the one source that is chosen for it."""
    found = _Against(np.zeros(scaled.values.shape), np.zeros(scaled.values.shape), np.zeros(len(chosen)))
    for source in np.unique(chosen).tolist():
        rows = chosen == source
        comparison = compare(Objects(scaled.take(rows)), model.shapes[source], diluted)
        found.deviations[rows] = comparison.deviations
        found.completed[rows] = comparison.completed
        found.log_dilutions[rows] = comparison.log_dilutions
    return found
