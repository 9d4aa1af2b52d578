"""Agglomerative trees from a distance matrix, by the Lance-Williams updates.

Written here because no library takes masses or can be cancelled. Ties go to the first pair in the table, as in R.
"""

from functools import partial

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)


def _linkage(rule: int, space: Space, monitor: ProgressMonitor) -> Tree:
    matrix, on_squares = space.square(monitor), rule in (CENTROID, WARD)
    if on_squares:
        matrix **= 2
    pairs, heights = _agglomerate(matrix, space.sample_weight.copy(), rule, monitor.stop)
    monitor.check()
    return Tree(pairs, np.sqrt(np.maximum(heights, 0)) if on_squares else heights)


single = partial(_linkage, SINGLE)
complete = partial(_linkage, COMPLETE)
average = partial(_linkage, AVERAGE)
centroid = partial(_linkage, CENTROID)
generalised_ward = partial(_linkage, WARD)


@compiled
def _updated(rule: int, to_a: float, to_b: float, apart: float, a: float, b: float, own: float) -> float:
    """The distance of a cluster of mass `own` to the union of two clusters of masses `a` and `b`."""
    if rule == SINGLE:
        return min(to_a, to_b)
    if rule == COMPLETE:
        return max(to_a, to_b)
    if rule == AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    if rule == CENTROID:
        return (a * to_a + b * to_b - a * b * apart / (a + b)) / (a + b)
    return ((a + own) * to_a + (b + own) * to_b - own * apart) / (a + b + own)


@compiled
def _agglomerate(d: Floats, sample_weight: Floats, rule: int, stop: Codes) -> tuple[Ints, Floats]:
    """Uses the upper triangle. Each row keeps a lower bound on its least entry, and is searched only when it leads."""
    n = len(d)
    if rule == WARD:
        for i in range(n):
            for j in range(i + 1, n):
                d[i, j] *= 2 * sample_weight[i] * sample_weight[j] / (sample_weight[i] + sample_weight[j])
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    clusters, nearest, least = np.arange(n), np.full(n, -1), np.full(n, -np.inf)
    searched = 0
    for merge in range(n - 1):
        live = n - merge
        while not stop[0]:
            slot = searched
            if searched == n - 1:
                slot, lowest = 0, np.inf
                for other in range(live - 1):
                    if least[clusters[other]] < lowest:
                        slot, lowest = other, least[clusters[other]]
            a = clusters[slot]
            if nearest[a] >= 0:
                break
            searched, partner, lowest = min(searched + 1, n - 1), -1, np.inf
            for other in range(slot + 1, live):
                if d[a, clusters[other]] < lowest:
                    partner, lowest = clusters[other], d[a, clusters[other]]
            nearest[a], least[a] = partner, lowest
        if stop[0]:
            break
        b, apart = nearest[a], least[a]
        pairs[merge, 0], pairs[merge, 1], heights[merge] = a, b, apart
        kept = 0
        for other in range(live):
            c = clusters[other]
            if c == b:
                continue
            clusters[kept] = c
            kept += 1
            if c == a:
                continue
            low, high = min(a, c), max(a, c)
            new = _updated(
                rule, d[low, high], d[min(b, c), max(b, c)], apart, sample_weight[a], sample_weight[b], sample_weight[c]
            )
            d[low, high] = new
            if nearest[c] == a or nearest[c] == b:
                nearest[c] = -1
            if new < least[low]:
                nearest[low], least[low] = high, new
        sample_weight[a] += sample_weight[b]
        nearest[a] = -1
    return pairs, heights
