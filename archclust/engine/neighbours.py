"""Nearest objects, and the estimates of missing values that come from them."""

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .compiled import compiled
from .parallel import blocks, in_parallel
from .progress import ProgressMonitor
from .space import Space
from .transforms import rank_columns

DONORS = 5


def nearest(space: Space, count: int, monitor: ProgressMonitor) -> tuple[Ints, Floats]:
    """Each object's `count` nearest others, the nearest first, and their distances."""
    return nearest_among(space, np.arange(len(space)), np.ones(len(space), bool), count, monitor)


def nearest_among(
    space: Space, rows: Ints, allowed: Bools, count: int, monitor: ProgressMonitor
) -> tuple[Ints, Floats]:
    def search(block: slice) -> tuple[Ints, Floats]:
        squares, lines = space.squares_between(rows[block]), np.arange(block.stop - block.start)
        squares[lines, rows[block]] = np.inf
        found = _smallest(squares, lines, allowed, count)
        return found, np.sqrt(np.maximum(np.take_along_axis(squares, found, axis=1), 0))

    parts, each = list[tuple[Ints, Floats]](), list(blocks(len(rows), len(space)))
    for part in in_parallel(search, each):
        monitor.report("Finding the nearest objects", len(parts) / len(each))
        parts.append(part)
    return np.vstack([found for found, _ in parts]), np.vstack([gaps for _, gaps in parts])


def fill_gaps(values: Floats, fitted: int, monitor: ProgressMonitor) -> Floats:
    """Each gap takes the median of its variable among the nearest of the first `fitted` objects that have it.

    Nearness is the mean squared difference in rank over the variables that both have, so units play no part.
    """
    known = ~np.isnan(values)
    incomplete = np.flatnonzero(~known.all(axis=1))
    if not incomplete.size:
        return values
    scaled = np.nan_to_num(rank_columns(values, fitted) / (known[:fitted].sum(axis=0) + 1) - 0.5)
    present, filled = known.astype(float), values.copy()
    donors = np.hstack([present, scaled, scaled**2])[:fitted].T
    able = np.ascontiguousarray(known[:fitted].T)

    def fill(block: slice) -> int:
        rows = incomplete[block]
        shared = present[rows] @ present[:fitted].T
        gaps = np.hstack([scaled[rows] ** 2, -2 * scaled[rows], present[rows]]) @ donors
        gaps[shared == 0] = 1
        gaps /= np.maximum(shared, 1, out=shared)
        for j in np.flatnonzero(~known[rows].all(axis=0)):
            lacking, count = np.flatnonzero(~known[rows, j]), min(DONORS, int(able[j].sum()))
            filled[rows[lacking], j] = np.sort(values[_smallest(gaps, lacking, able[j], count), j])[:, count // 2]
        return block.stop

    for done in in_parallel(fill, blocks(len(incomplete), fitted)):
        monitor.report("Estimating missing values", done / len(incomplete))
    return filled


@compiled
def _smallest(distances: Floats, rows: Ints, allowed: Bools, count: int) -> Ints:
    found, least = np.zeros((len(rows), count), np.int64), np.empty(count)
    for row in range(len(rows)):
        line, worst = distances[rows[row]], np.inf
        least[:] = np.inf
        for j in range(len(line)):
            if line[j] < worst and allowed[j]:
                place = count - 1
                while place and line[j] < least[place - 1]:
                    least[place], found[row, place] = least[place - 1], found[row, place - 1]
                    place -= 1
                least[place], found[row, place] = line[j], j
                worst = least[count - 1]
    return found
