"""What a method clusters: objects with masses, and the distances between them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .parallel import blocks
from .progress import ProgressMonitor


@dataclass(frozen=True, eq=False)
class Space:
    """The objects are `rows` of `coordinates` (where the distance is Euclidean) or of a square `matrix`."""

    coordinates: Floats | None
    matrix: Floats | None
    rows: Ints
    sample_weight: Floats

    @classmethod
    def of_points(cls, points: Floats) -> "Space":
        return cls(np.ascontiguousarray(points, float), None, np.arange(len(points)), np.ones(len(points)))

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Space":
        return cls(None, np.ascontiguousarray(matrix, float), np.arange(len(matrix)), np.ones(len(matrix)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_euclidean(self) -> bool:
        return self.coordinates is not None

    @cached_property
    def points(self) -> Floats:
        assert self.coordinates is not None
        return self.coordinates[self.rows]

    def sample(self, rows: Ints, sample_weight: Floats | None = None) -> "Space":
        return replace(
            self, rows=self.rows[rows], sample_weight=np.ones(len(rows)) if sample_weight is None else sample_weight
        )

    def moved_to(self, points: Floats) -> "Space":
        """The same masses at other coordinates."""
        return replace(Space.of_points(points), sample_weight=self.sample_weight)

    def tabulated(self, monitor: ProgressMonitor) -> "Space":
        """With every distance worked out once, for methods that will ask for them again and again."""
        if self.matrix is not None:
            return self
        assert self.coordinates is not None
        return replace(self, matrix=pairwise(self.coordinates, "euclidean", monitor))

    def square(self, monitor: ProgressMonitor) -> Floats:
        """A matrix of the distances that the caller may write to."""
        if self.matrix is None:
            return pairwise(self.points, "euclidean", monitor)
        square = _gather(self.matrix, self.rows, self.rows, monitor.stop)
        monitor.check()
        return square

    def between(self, these: Ints | slice, those: Ints | slice = slice(None)) -> Floats:
        """Quick, and good to about eight digits: for pictures and summaries, not for breaking ties."""
        if self.matrix is not None:
            return _gather(self.matrix, self.rows[these], self.rows[those], ProgressMonitor().stop)
        squares = self.squares_between(these, those)
        return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)

    def squares_between(self, these: Ints | slice, those: Ints | slice = slice(None)) -> Floats:
        """Likewise. Rounding may leave one a little below zero."""
        if self.matrix is not None:
            return self.between(these, those) ** 2
        left, right = self._factors
        return left[these] @ right[those].T

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """Two matrices whose product is the squared distances."""
        centred = self.points - np.median(self.points, axis=0)
        norms, ones = (centred**2).sum(axis=1), np.ones(len(self))
        return np.column_stack([-2 * centred, norms, ones]), np.column_stack([centred, ones, norms])


def pairwise(points: Floats, metric: str, monitor: ProgressMonitor, **options: float) -> Floats:
    from scipy.spatial.distance import cdist

    points = np.ascontiguousarray(points)
    matrix = np.empty((len(points), len(points)))
    for block in blocks(len(points), max(len(points), points.size // 4)):
        monitor.report("Measuring distances", (block.start / len(points)) ** 2)
        part = cdist(points[block], points[: block.stop], metric, **options)
        part[np.isnan(part)] = 0
        matrix[block, : block.stop], matrix[: block.stop, block] = part, part.T
    np.fill_diagonal(matrix, 0)
    return matrix


@compiled
def _gather(matrix: Floats, rows: Ints, columns: Ints, stop: Codes) -> Floats:
    part = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        if stop[0]:
            break
        source = matrix[rows[i]]
        for j in range(len(columns)):
            part[i, j] = source[columns[j]]
    return part
