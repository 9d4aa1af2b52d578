"""Ward's method on points with masses, without a distance matrix.

Each round merges all pairs of clusters that are each other's cheapest partner. Partners are screened by a
single-precision matrix product that gives a lower bound on each squared distance, and every candidate that the
bound cannot rule out is costed in double precision, so the tree is the exact one.
"""

import numpy as np
from numpy.typing import NDArray

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum
from .linkage import generalised_ward
from .parallel import ONE_BLAS_THREAD
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

Singles = NDArray[np.float32]

SCREENED_AT_ONCE = 128
FEWEST_SEEKERS = 12  # that make a round worth its cost
MARGIN = 1.00001  # for the rounding of a bound
UNKNOWN, LAST = -1, 2**31 - 1


def ward(space: Space, monitor: ProgressMonitor) -> Tree:
    if not space.is_euclidean:
        return generalised_ward(space, monitor)
    # A power of two brings any data into the range of single precision without changing a digit.
    scale = 2.0 ** np.frexp(np.abs(space.points).max())[1]
    points = space.points / scale
    with ONE_BLAS_THREAD:
        pairs, costs = _merge_in_rounds(points, points.mean(axis=0), space.sample_weight.copy(), monitor.stop)
    monitor.check()
    order = np.argsort(costs, kind="stable")
    return Tree(pairs[order], scale * np.sqrt(2 * costs[order]))


@compiled_sum
def _squared_distance(centres: Floats, a: int, b: int) -> float:
    total = 0.0
    for v in range(centres.shape[1]):
        total += (centres[a, v] - centres[b, v]) ** 2
    return total


@compiled
def _cost(centres: Floats, sample_weight: Floats, a: int, b: int) -> float:
    return (
        _squared_distance(centres, a, b) * (sample_weight[a] * sample_weight[b]) / (sample_weight[a] + sample_weight[b])
    )


@compiled
def _write_screen(screen: Singles, slot: int, centres: Floats, cluster: int, origin: Floats) -> None:
    """(x, 1, |x|²), with the norm lowered by more than single precision can lose in the product."""
    p = len(origin)
    norm = 0.0
    for v in range(p):
        screen[slot, v] = centres[cluster, v] - origin[v]
        norm += (centres[cluster, v] - origin[v]) ** 2
    screen[slot, p], screen[slot, p + 1] = 1, norm * (1 - (p + 8) * 2.5e-7) - 1e-30


@compiled
def _lowest(bounds: Singles) -> np.float32:
    """Compared as integers, eight at a time. That misorders only negative bounds, which all rule out nothing."""
    bits = np.int32(LAST)
    for slot in range(len(bounds)):
        bits = min(bits, np.float32(bounds[slot]).view(np.int32))
    return np.int32(bits).view(np.float32)


@compiled
def _first_within(bounds: Singles, cutoff: np.float32) -> int:
    first = np.int32(LAST)
    for slot in range(len(bounds)):
        first = min(first, np.int32(slot) if bounds[slot] <= cutoff else np.int32(LAST))
    return int(first)


@compiled
def _cheapest_partner(
    slot: int, bounds: Singles, lightness: Singles, clusters: Ints, centres: Floats, sample_weight: Floats
) -> tuple[int, float]:
    """Of equally cheap partners, the first in the table. `bounds` come on squared distances, and become on costs."""
    own, own_lightness, bounds[slot] = clusters[slot], lightness[slot], np.inf
    for other in range(len(bounds)):
        bounds[other] /= own_lightness + lightness[other]
    likeliest = _first_within(bounds, _lowest(bounds))
    partner, bounds[likeliest] = clusters[likeliest], np.inf
    least = _cost(centres, sample_weight, own, partner)
    if _lowest(bounds) <= least * MARGIN:
        for other in range(len(bounds)):
            if bounds[other] <= least * MARGIN:
                cost = _cost(centres, sample_weight, own, clusters[other])
                if cost < least or (cost == least and clusters[other] < partner):
                    partner, least = clusters[other], cost
                if cost == 0:
                    break
    return partner, least


@compiled
def _choose_seekers(clusters: Ints, partners: Ints, seekers: Ints) -> tuple[int, bool]:
    """Put into `seekers` the slots whose partner is to be found now. Gives their number, and whether any must wait.

    A cluster that no other names is unlikely to merge yet, and its partner would often be gone before it did.
    """
    named, lacking, urgent = np.zeros(len(partners), np.bool_), 0, 0
    for cluster in clusters:
        if partners[cluster] != UNKNOWN:
            named[partners[cluster]] = True
    for cluster in clusters:
        lacking += partners[cluster] == UNKNOWN
        urgent += partners[cluster] == UNKNOWN and named[cluster]
    count = 0
    for slot, cluster in enumerate(clusters):
        if partners[cluster] == UNKNOWN and (named[cluster] or urgent < FEWEST_SEEKERS):
            seekers[count] = slot
            count += 1
    return count, count < lacking


@compiled
def _merge_in_rounds(centres: Floats, origin: Floats, sample_weight: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """A cluster bears the number of its first object; the live ones fill the first slots of `clusters` in order."""
    n, p = centres.shape
    pairs, costs = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    clusters, partners, partner_costs = np.arange(n), np.full(n, UNKNOWN), np.empty(n)
    screen, lightness = np.empty((n, p + 2), np.float32), np.empty(n, np.float32)
    queries, buffer = np.empty((SCREENED_AT_ONCE, p + 2), np.float32), np.empty(SCREENED_AT_ONCE * n, np.float32)
    seekers, changed = np.empty(n, np.int64), np.full(n, True)
    live, merged = n, 0
    while merged < n - 1:
        kept = 0
        for slot, cluster in enumerate(clusters[:live]):
            if sample_weight[cluster] > 0:
                if changed[cluster]:
                    _write_screen(screen, kept, centres, cluster, origin)
                else:
                    target, source = screen[kept], screen[slot]
                    for v in range(p + 2):
                        target[v] = source[v]
                if changed[cluster] or changed[partners[cluster]]:
                    partners[cluster] = UNKNOWN
                clusters[kept], lightness[kept] = cluster, 1 / sample_weight[cluster]
                kept += 1
        live = kept
        changed[:] = False

        seeking, some_wait = _choose_seekers(clusters[:live], partners, seekers)
        for start in range(0, seeking, SCREENED_AT_ONCE):
            if stop[0]:
                return pairs, costs
            slots = seekers[start : min(start + SCREENED_AT_ONCE, seeking)]
            for row, slot in enumerate(slots):
                for v in range(p):
                    queries[row, v] = -2 * screen[slot, v]
                queries[row, p], queries[row, p + 1] = screen[slot, p + 1], 1
            bounds = buffer[: len(slots) * live].reshape(len(slots), live)
            np.dot(queries[: len(slots)], screen[:live].T, bounds)
            for row, slot in enumerate(slots):
                found = _cheapest_partner(slot, bounds[row], lightness, clusters, centres, sample_weight)
                partners[clusters[slot]], partner_costs[clusters[slot]] = found

        for b in clusters[:live]:
            a = partners[b]
            # Copies of one point all name the first of them, and join it in one round.
            if 0 <= a < b and sample_weight[a] > 0 and (partners[a] == b or partner_costs[b] == 0):
                pairs[merged, 0], pairs[merged, 1], costs[merged] = a, b, partner_costs[b]
                merged += 1
                sample_weight[a] += sample_weight[b]
                for v in range(p):
                    centres[a, v] += (centres[b, v] - centres[a, v]) * (sample_weight[b] / sample_weight[a])
                sample_weight[b], changed[a], changed[b] = 0, True, True
        if merged == n - live and not some_wait:  # rounding has left a ring of partners: look afresh
            changed[:] = True
    return pairs, costs
