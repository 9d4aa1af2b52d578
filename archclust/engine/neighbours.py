"""Nearest objects, and the estimates of missing values that come from them."""

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .compiled import compiled
from .space import Space
from .transforms import rank_columns
from .watch import Watch, blocks

DONORS = 5


def nearest(space: Space, count: int, watch: Watch) -> tuple[Ints, Floats]:
    """Each object's `count` nearest others, the nearest first, and their distances."""
    found, gaps = np.empty((len(space), count), np.int64), np.empty((len(space), count))
    everyone = np.ones(len(space), bool)
    for block in blocks(len(space), len(space)):
        watch.report("Looking for outliers", block.start / len(space))
        distances = space.between(block)
        np.fill_diagonal(distances[:, block], np.inf)
        found[block] = _smallest(distances, np.arange(len(distances)), everyone, count)
        gaps[block] = np.take_along_axis(distances, found[block], axis=1)
    return found, gaps


def fill_gaps(values: Floats, fitted: int, watch: Watch) -> Floats:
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
    for block in blocks(len(incomplete), fitted):
        watch.report("Estimating missing values", block.start / len(incomplete))
        rows = incomplete[block]
        shared = present[rows] @ present[:fitted].T
        squares = np.hstack([scaled[rows] ** 2, -2 * scaled[rows], present[rows]]) @ donors
        gaps = np.where(shared > 0, squares / np.maximum(shared, 1), 1.0)
        for j in np.flatnonzero(~known[rows].all(axis=0)):
            lacking, able = np.flatnonzero(~known[rows, j]), known[:fitted, j].copy()
            offers = np.sort(values[_smallest(gaps, lacking, able, min(DONORS, able.sum())), j], axis=1)
            filled[rows[lacking], j] = offers[:, offers.shape[1] // 2]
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
