"""How far objects lie from each source, on whichever variables each of them has."""

from dataclasses import dataclass, fields

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .progress import ProgressMonitor
from .source_model import SourceModel, SourceShape
from .source_scale import Measurements

TOWARDS_NEAREST = 0.5  # of the way from a source's centre to its nearest member: real sources are seldom ellipsoids
ONE_VARIABLE_SQUARE = 10.0  # beyond this, the worst variable's part in a squared distance grows only as its logarithm
DILUTION_SD = 0.5  # of the natural logarithm of a dilution factor, where dilution is allowed for
CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Distances:
    """Each array is (objects, sources). A source with no references is infinitely far."""

    squares: Floats  # the squared Mahalanobis distance, for each variable that the object has
    log_volumes: Floats  # the log determinant of the source's covariance on those variables, for each of them
    worst_deviations: Floats  # the largest deviation of one variable, in the source's standard deviations
    dimensions: Floats  # how many variables were measured in the object; a limit only adds to the distance

    @classmethod
    def far(cls, n_objects: int, n_sources: int) -> "Distances":
        shape = (n_objects, n_sources)
        return cls(np.full(shape, np.inf), np.zeros(shape), np.full(shape, np.inf), np.ones(shape))

    def take(self, rows: Ints | Bools) -> "Distances":
        return Distances(*(getattr(self, field.name)[rows] for field in fields(self)))

    def put(self, rows: Ints | Bools, part: "Distances") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(part, field.name)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Some objects against one source."""

    squares: Floats  # (objects,), as in `Distances` but summed over the variables
    log_determinants: Floats  # (objects,)
    deviations: Floats  # (objects, variables), in standard deviations, and 0 for a gap
    completed: Floats  # (objects, variables): the values, with what this source leads one to expect in the gaps
    log_dilutions: Floats  # (objects,)


class Objects:
    """Objects on the common scale, sorted once by their gaps so that each source is quick to compare with."""

    def __init__(self, measurements: Measurements) -> None:
        self.measurements = measurements
        self.missing = np.isnan(measurements.values)
        self.limited = measurements.below | measurements.above
        self.gaps = _Gaps(self.missing)
        self.gaps_and_limits = _Gaps(self.missing | self.limited)


def measure(
    model: SourceModel, n_sources: int, scaled: Measurements, diluted: Bools, monitor: ProgressMonitor
) -> Distances:
    """Measure every object against every source. `diluted` (variables,) marks what a dilution may scale."""
    n, p = scaled.values.shape
    found = Distances.far(n, n_sources)
    step = max(1, CELLS_AT_ONCE // p)
    for start in range(0, n, step):
        rows = np.arange(start, min(start + step, n))
        objects = Objects(scaled.take(rows))
        dimensions = np.maximum(p - objects.gaps_and_limits.missing.sum(axis=1), 1)
        found.dimensions[rows] = dimensions[:, None]
        for source, shape in model.shapes.items():
            monitor.check()
            comparison = compare(objects, shape, diluted)
            found.squares[rows, source] = comparison.squares / dimensions
            found.log_volumes[rows, source] = comparison.log_determinants / dimensions
            found.worst_deviations[rows, source] = np.abs(comparison.deviations).max(axis=1)
    return found


def compare(objects: Objects, shape: SourceShape, diluted: Bools) -> Comparison:
    """Compare objects with one source.

    Nothing is fitted again for an object with gaps. With each gap at its conditional mean, the Mahalanobis distance
    is exactly that of the marginal distribution of the other variables.
    """
    covariance = shape.covariance + DILUTION_SD**2 * np.outer(diluted, diluted)
    precision = np.linalg.inv(covariance)
    gaps = objects.gaps.given(precision)
    unmeasured = objects.gaps_and_limits.given(precision) if objects.limited.any() else gaps
    offsets = gaps.filled(_offsets(objects.measurements, shape, unmeasured))

    anchors = TOWARDS_NEAREST * shape.anchors
    pulls = anchors @ precision
    nearest = np.argmin(np.sum(pulls * anchors, axis=1) - 2 * offsets @ pulls.T, axis=1)
    residuals = gaps.filled(offsets - anchors[nearest])
    gradients = residuals @ precision
    squares = np.sum(gradients * residuals, axis=1)

    # Sources differ in several variables, whereas contamination and slips of the pen strike one.
    worst = np.max(gradients**2 / np.diag(precision), axis=1)
    squares = np.maximum(squares - worst, 0) + ONE_VARIABLE_SQUARE * np.log1p(worst / ONE_VARIABLE_SQUARE)

    log_dilutions = DILUTION_SD**2 * offsets @ precision @ diluted
    undiluted = offsets - np.outer(log_dilutions, diluted)
    return Comparison(
        squares=np.maximum(squares, 1e-9),
        log_determinants=np.linalg.slogdet(covariance)[1] + unmeasured.log_determinants,
        deviations=np.where(objects.missing, 0, undiluted / np.sqrt(np.diag(shape.covariance))),
        completed=shape.centre + undiluted,
        log_dilutions=log_dilutions,
    )


def _offsets(measurements: Measurements, shape: SourceShape, unmeasured: "_ConditionalGaps") -> Floats:
    """A value beyond a limit is put where the source expects it, as far as the limit allows."""
    offsets = np.nan_to_num(measurements.values - shape.centre)
    expected = unmeasured.filled(offsets)
    offsets = np.where(measurements.below, np.minimum(expected, offsets), offsets)
    offsets = np.where(measurements.above, np.maximum(expected, offsets), offsets)
    offsets[:, shape.mostly_below] = np.maximum(offsets[:, shape.mostly_below], 0)
    offsets[:, shape.mostly_above] = np.minimum(offsets[:, shape.mostly_above], 0)
    return offsets


@dataclass(frozen=True, eq=False)
class _GapBatch:
    """The objects that have the same number of gaps."""

    rows: Ints  # (objects,)
    patterns: Ints  # (patterns, gaps): the variables that are lacking
    pattern_of: Ints  # (objects,)


class _Gaps:
    def __init__(self, missing: Bools) -> None:
        self.missing = missing
        self.batches = []
        counts = missing.sum(axis=1)
        for count in np.unique(counts[counts > 0]):
            rows = np.flatnonzero(counts == count)
            lacking = np.nonzero(missing[rows])[1].reshape(len(rows), count)
            patterns, pattern_of = np.unique(lacking, axis=0, return_inverse=True)
            self.batches.append(_GapBatch(rows, patterns, pattern_of))

    def given(self, precision: Floats) -> "_ConditionalGaps":
        return _ConditionalGaps(self, precision)


class _ConditionalGaps:
    """With m the gaps and o the rest, E[x_m | x_o] = −P_mm⁻¹ P_mo x_o, and det Σ_oo = det Σ · det P_mm."""

    def __init__(self, gaps: _Gaps, precision: Floats) -> None:
        self.gaps = gaps
        self.precision = precision
        self.inverses = []
        self.log_determinants = np.zeros(len(gaps.missing))
        for batch in gaps.batches:
            blocks = precision[batch.patterns[:, :, None], batch.patterns[:, None, :]]
            self.inverses.append(np.linalg.inv(blocks))
            self.log_determinants[batch.rows] = np.linalg.slogdet(blocks)[1][batch.pattern_of]

    def filled(self, offsets: Floats) -> Floats:
        offsets = np.where(self.gaps.missing, 0, offsets)
        for batch, inverses in zip(self.gaps.batches, self.inverses):
            lacking = batch.patterns[batch.pattern_of]
            pulls = np.take_along_axis(offsets[batch.rows] @ self.precision, lacking, axis=1)
            offsets[batch.rows[:, None], lacking] = -np.einsum("nij,nj->ni", inverses[batch.pattern_of], pulls)
        return offsets
