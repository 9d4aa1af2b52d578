"""Nearest objects, and the estimates of missing values that come from them."""

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .compiled import compiled
from .parallel import blocks, in_parallel
from .progress import ProgressMonitor
from .space import Space
from .transforms import rank_columns

DONORS = 5


def nearest_among(
    space: Space, rows: Ints, allowed: Bools, count: int, monitor: ProgressMonitor
) -> tuple[Ints, Floats]:
    """Give the `count` nearest others of the objects in `rows`, among those that are `allowed`, and their distances.

    Both are (len(rows), count), with the nearest first.
    """
    neighbours = np.empty((len(rows), count), np.int64)
    distances = np.empty((len(rows), count))

    def search(block: slice) -> int:
        seekers = rows[block]
        lines = np.arange(len(seekers))
        squares = space.squares_between(seekers)
        squares[lines, seekers] = np.inf  # no object is its own neighbour
        neighbours[block] = _smallest(squares, lines, allowed, count)
        nearest_squares = np.take_along_axis(squares, neighbours[block], axis=1)
        distances[block] = np.sqrt(np.maximum(nearest_squares, 0))
        return block.stop

    for done in in_parallel(search, blocks(len(rows), len(space))):
        monitor.report("Finding the nearest objects", done / len(rows))
    return neighbours, distances


def count_within(space: Space, rows: Ints, others: Ints, radius: float, monitor: ProgressMonitor) -> Ints:
    """Count for each of `rows` how many of `others` lie within the radius. It counts itself, if it is one of them."""

    def count(block: slice) -> Ints:
        monitor.check()
        return np.count_nonzero(space.squares_between(rows[block], others) <= radius**2, axis=1)

    counts = list(in_parallel(count, blocks(len(rows), len(others))))
    return np.concatenate(counts) if counts else np.zeros(0, np.int64)


def fill_gaps(values: Floats, fitted: int, monitor: ProgressMonitor) -> Floats:
    """Give each NaN in the (n, p) `values` the median of its variable among the nearest objects that have it.

    Only the first `fitted` objects are donors. Nearness is the mean squared difference in rank over the variables
    that both objects have, so units play no part.
    """
    known = ~np.isnan(values)
    incomplete = np.flatnonzero(~known.all(axis=1))
    if not incomplete.size:
        return values
    ranks = np.nan_to_num(rank_columns(values, fitted) / (known[:fitted].sum(axis=0) + 1) - 0.5)
    present = known.astype(float)
    # Σ (a − b)² over the shared variables is Σ a² − 2·Σ ab + Σ b², and so one product with these terms.
    donor_terms = np.hstack([present, ranks, ranks**2])[:fitted].T
    can_give = np.ascontiguousarray(known[:fitted].T)  # (p, fitted)
    filled = values.copy()

    def distances_to_donors(rows: Ints) -> Floats:
        shared = present[rows] @ present[:fitted].T
        squares = np.hstack([ranks[rows] ** 2, -2 * ranks[rows], present[rows]]) @ donor_terms
        squares[shared == 0] = 1  # farther than any two ranks can be
        squares /= np.maximum(shared, 1, out=shared)
        return squares

    def fill(block: slice) -> int:
        rows = incomplete[block]
        distances = distances_to_donors(rows)
        for variable in np.flatnonzero(~known[rows].all(axis=0)):
            lacking = np.flatnonzero(~known[rows, variable])
            count = min(DONORS, int(can_give[variable].sum()))
            donors = _smallest(distances, lacking, can_give[variable], count)
            # Of an even number the upper middle one, so that the estimate is a value that was seen.
            filled[rows[lacking], variable] = np.sort(values[donors, variable])[:, count // 2]
        return block.stop

    for done in in_parallel(fill, blocks(len(incomplete), fitted)):
        monitor.report("Estimating missing values", done / len(incomplete))
    return filled


@compiled
def _smallest(distances: Floats, rows: Ints, allowed: Bools, count: int) -> Ints:
    """Give for each of these rows the `count` allowed columns with the least distance, the least first."""
    columns = np.zeros((len(rows), count), np.int64)
    least = np.empty(count)
    for i in range(len(rows)):
        row = distances[rows[i]]
        least[:] = np.inf
        worst_kept = np.inf
        for column in range(len(row)):
            if row[column] < worst_kept and allowed[column]:
                place = count - 1
                while place > 0 and row[column] < least[place - 1]:
                    least[place] = least[place - 1]
                    columns[i, place] = columns[i, place - 1]
                    place -= 1
                least[place] = row[column]
                columns[i, place] = column
                worst_kept = least[count - 1]
    return columns
