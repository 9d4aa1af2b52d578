"""What a method clusters: weighted objects, and the distances between them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .parallel import blocks
from .progress import ProgressMonitor

ROUNDING = 1e-14  # of the largest distance


@dataclass(frozen=True, eq=False)
class Bounds:
    """The (n, p) limits between which the true coordinates lie. One is infinite for a value beyond a limit."""

    lower: Floats
    upper: Floats

    def middles(self) -> Floats:
        """Give the middle of each range, or its one finite end."""
        lower = np.where(np.isinf(self.lower), self.upper, self.lower)
        upper = np.where(np.isinf(self.upper), self.lower, self.upper)
        return (lower + upper) / 2


@dataclass(frozen=True, eq=False)
class Space:
    """The objects are `rows` of `coordinates` (where the distance is Euclidean) or of a square `matrix`."""

    coordinates: Floats | None  # (all objects, p)
    matrix: Floats | None  # (all objects, all objects)
    rows: Ints  # (n,): a sample shares the whole table's arrays, and differs only in this and the next
    sample_weight: Floats  # (n,): an object of weight 2 counts as two copies
    samples: Ints | None = None  # (all objects,): readings of one sample share a number; None if there are no repeats
    bounds: Bounds | None = None  # of all objects, for a method that allows for rounding and detection limits

    @classmethod
    def of_points(cls, points: Floats) -> "Space":
        n = len(points)
        coordinates = np.ascontiguousarray(points, float)
        return cls(coordinates=coordinates, matrix=None, rows=np.arange(n), sample_weight=np.ones(n))

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Space":
        n = len(matrix)
        matrix = np.ascontiguousarray(matrix, float)
        return cls(coordinates=None, matrix=matrix, rows=np.arange(n), sample_weight=np.ones(n))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_euclidean(self) -> bool:
        return self.coordinates is not None

    @cached_property
    def points(self) -> Floats:
        """The (n, p) coordinates of the objects."""
        assert self.coordinates is not None
        return self.coordinates[self.rows]

    def sample(self, rows: Ints, sample_weight: Floats | None = None) -> "Space":
        """Take these of the objects, each with the given weight or else 1."""
        if sample_weight is None:
            sample_weight = np.ones(len(rows))
        return replace(self, rows=self.rows[rows], sample_weight=sample_weight)

    def bounds_of(self, rows: Ints, variables: Ints) -> Bounds:
        """Give the bounds of some objects on some coordinates. Where none are known, the coordinates are exact."""
        if self.bounds is None:
            exact = self.points[np.ix_(rows, variables)]
            return Bounds(exact, exact)
        cells = np.ix_(self.rows[rows], variables)
        return Bounds(self.bounds.lower[cells], self.bounds.upper[cells])

    def moved_to(self, points: Floats) -> "Space":
        """Put the same objects, with their weights, at other (n, p) coordinates."""
        return replace(Space.of_points(points), sample_weight=self.sample_weight)

    def count_distinct(self) -> int:
        """Count the objects, taking as one those that lie on the same spot."""
        if self.coordinates is not None:
            return len({hash((point + 0.0).tobytes()) for point in self.points})  # adding 0 turns −0 into 0
        rounding = ROUNDING * self.between(slice(1)).max()
        distinct = 0
        for block in blocks(len(self), len(self)):
            first_on_the_spot = (self.between(block) <= rounding).argmax(axis=1)
            distinct += int(np.count_nonzero(first_on_the_spot == np.arange(block.start, block.stop)))
        return distinct

    def tabulated(self, monitor: ProgressMonitor) -> "Space":
        """Work out every distance once, for methods that will ask for them again and again."""
        if self.matrix is not None:
            return self
        assert self.coordinates is not None
        return replace(self, matrix=pairwise(self.coordinates, "euclidean", monitor))

    def square(self, monitor: ProgressMonitor) -> Floats:
        """Give the (n, n) distances, in a new matrix that the caller may write to."""
        if self.matrix is None:
            return pairwise(self.points, "euclidean", monitor)
        square = _gather(self.matrix, self.rows, self.rows, monitor.stop)
        monitor.check()
        return square

    def between(self, these: Ints | slice, those: Ints | slice = slice(None)) -> Floats:
        """Give the distances from `these` objects (rows) to `those` (columns).

        They are quick, and good to about eight digits: for pictures and summaries, not for breaking ties.
        """
        if self.matrix is not None:
            return _gather(self.matrix, self.rows[these], self.rows[those], ProgressMonitor().stop)
        squares = self.squares_between(these, those)
        np.maximum(squares, 0, out=squares)
        return np.sqrt(squares, out=squares)

    def squares_between(self, these: Ints | slice, those: Ints | slice = slice(None)) -> Floats:
        """Give the squares of `between`. Rounding may leave one a little below zero."""
        if self.matrix is not None:
            return self.between(these, those) ** 2
        left, right = self._factors
        return left[these] @ right[those].T

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """Rows of (−2x, |x|², 1) and of (y, 1, |y|²), whose products are the squared distances |x − y|²."""
        centred = self.points - np.median(self.points, axis=0)
        norms = (centred**2).sum(axis=1)
        ones = np.ones(len(self))
        left = np.column_stack([-2 * centred, norms, ones])
        right = np.column_stack([centred, ones, norms])
        return left, right


def pairwise(points: Floats, metric: str, monitor: ProgressMonitor, **options: float) -> Floats:
    """Give the (n, n) distances between (n, p) points by one of SciPy's metrics. An undefined distance is 0."""
    from scipy.spatial.distance import cdist

    points = np.ascontiguousarray(points)
    n = len(points)
    matrix = np.empty((n, n))
    work_in_a_row = max(n, points.size // 4)  # with many variables the blocks are shorter, so a cancel is seen soon
    for block in blocks(n, work_in_a_row):
        monitor.report("Measuring distances", (block.start / n) ** 2)
        to_earlier = cdist(points[block], points[: block.stop], metric, **options)
        to_earlier[np.isnan(to_earlier)] = 0
        matrix[block, : block.stop] = to_earlier
        matrix[: block.stop, block] = to_earlier.T
    np.fill_diagonal(matrix, 0)
    return matrix


@compiled
def _gather(matrix: Floats, rows: Ints, columns: Ints, stop: Codes) -> Floats:
    """Give `matrix[np.ix_(rows, columns)]`, without the interpreter's lock and ready to be cancelled."""
    part = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        if stop[0]:
            break
        source = matrix[rows[i]]
        for j in range(len(columns)):
            part[i, j] = source[columns[j]]
    return part
