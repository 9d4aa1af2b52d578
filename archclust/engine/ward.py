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
from .space import Space
from .tree import Tree
from .watch import Watch

Singles = NDArray[np.float32]

SCREENED_AT_ONCE = 64
LANE = 32  # candidates ruled out together
UNKNOWN = -1


def ward(space: Space, watch: Watch) -> Tree:
    if not space.is_euclidean:
        return generalised_ward(space, watch)
    # A power of two brings any data into the range of single precision without changing a digit.
    scale = 2.0 ** np.frexp(np.abs(space.points).max())[1]
    points = space.points / scale
    pairs, costs = _merge_in_rounds(points, points.mean(axis=0), space.masses.copy(), watch.stop)
    watch.check()
    order = np.argsort(costs, kind="stable")
    return Tree(pairs[order], scale * np.sqrt(2 * costs[order]))


@compiled_sum
def _squared_distance(centres: Floats, a: int, b: int) -> float:
    total = 0.0
    for v in range(centres.shape[1]):
        total += (centres[a, v] - centres[b, v]) ** 2
    return total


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
def _cheapest_partner(
    slot: int, bounds: Singles, row: int, lightness: Singles, clusters: Ints, centres: Floats, masses: Floats
) -> tuple[int, float]:
    """Of equally cheap partners, the first in the table."""
    own, live = clusters[slot], bounds.shape[1]
    partner, least, cutoff = UNKNOWN, np.inf, np.float32(np.inf)
    own_lightness = lightness[slot]
    for start in range(0, live, LANE):
        if start + LANE <= live:
            hopeful = False
            for step in range(LANE):
                j = np.uint64(start + step)  # unsigned, so that the loop has no test for a negative index
                hopeful |= bounds[row, j] <= cutoff * (own_lightness + lightness[j])
            if not hopeful:
                continue
        for other in range(start, min(start + LANE, live)):
            if bounds[row, other] <= cutoff * (own_lightness + lightness[other]) and other != slot:
                rival = clusters[other]
                cost = _squared_distance(centres, own, rival) * (masses[own] * masses[rival])
                cost /= masses[own] + masses[rival]
                if cost == 0:
                    return rival, cost
                if cost < least:
                    partner, least, cutoff = rival, cost, np.float32(cost * 1.00001)
    return partner, least


@compiled
def _merge_in_rounds(centres: Floats, origin: Floats, masses: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """A cluster bears the number of its first object; the live ones fill the first slots of `clusters` in order."""
    n, p = centres.shape
    pairs, costs = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    clusters, partners, partner_costs = np.arange(n), np.full(n, UNKNOWN), np.empty(n)
    screen, lightness = np.empty((n, p + 2), np.float32), np.empty(n, np.float32)
    queries, buffer = np.empty((SCREENED_AT_ONCE, p + 2), np.float32), np.empty(SCREENED_AT_ONCE * n, np.float32)
    waiting, changed = np.empty(SCREENED_AT_ONCE, np.int64), np.ones(n, np.bool_)
    live = n
    while live > 1:
        kept = 0
        for slot in range(live):
            cluster = clusters[slot]
            if masses[cluster] > 0:
                if changed[cluster]:
                    _write_screen(screen, kept, centres, cluster, origin)
                else:
                    for v in range(p + 2):
                        screen[kept, v] = screen[slot, v]
                if changed[cluster] or changed[partners[cluster]]:
                    partners[cluster] = UNKNOWN
                clusters[kept], lightness[kept] = cluster, 1 / masses[cluster]
                kept += 1
        live = kept
        changed[:] = False

        count = 0
        for slot in range(live):
            if partners[clusters[slot]] == UNKNOWN:
                for v in range(p):
                    queries[count, v] = -2 * screen[slot, v]
                queries[count, p], queries[count, p + 1], waiting[count] = screen[slot, p + 1], 1, slot
                count += 1
            if count == SCREENED_AT_ONCE or (count and slot == live - 1):
                if stop[0]:
                    return pairs, costs
                bounds = buffer[: count * live].reshape(count, live)
                np.dot(queries[:count], screen[:live].T, bounds)
                for row in range(count):
                    partners[clusters[waiting[row]]], partner_costs[clusters[waiting[row]]] = _cheapest_partner(
                        waiting[row], bounds, row, lightness, clusters, centres, masses
                    )
                count = 0

        merged = n - live
        for b in clusters[:live]:
            a = partners[b]
            # Copies of one point all name the first of them, and join it in one round.
            if 0 <= a < b and masses[a] > 0 and (partners[a] == b or partner_costs[b] == 0):
                pairs[merged, 0], pairs[merged, 1], costs[merged] = a, b, partner_costs[b]
                merged += 1
                masses[a] += masses[b]
                for v in range(p):
                    centres[a, v] += (centres[b, v] - centres[a, v]) * (masses[b] / masses[a])
                masses[b], changed[a], changed[b] = 0, True, True
        if merged == n - live:  # rounding has left a ring of partners: look afresh
            changed[:] = True
    return pairs, costs
