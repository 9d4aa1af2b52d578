"""Ward's method on weighted points, without a distance matrix.

Each round merges all pairs of clusters that are each other's cheapest partner. Partners are screened by a
single-precision matrix product that gives a lower bound on each squared distance, and every candidate that the
bound cannot rule out is costed in double precision, so the tree is the exact one.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.arrays import Bools, Codes, Floats, Ints
from .compiled import compiled, compiled_in_place, compiled_sum
from .linkage import generalised_ward
from .method import Method
from .parallel import ONE_BLAS_THREAD, THREADS
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

Singles = NDArray[np.float32]

SCREENED_AT_ONCE = 256
TILE = 1024  # clusters, whose bounds then fit the processor's cache; a power of two
SHARED_PAST = 10_000  # objects, past which one tree uses several cores
FEWEST_SEEKERS = 12  # that make a round worth its cost
MARGIN = 1.00001  # for the rounding of a bound
TILE_MARGIN = MARGIN * (1 + TILE / 2**23)  # and for the last of its 23 bits: see _bound_costs
UNKNOWN = -1  # a partner that has still to be found
LARGEST_INT32 = 2**31 - 1


class _Clusters(NamedTuple):
    """A row for each cluster, which bears the number of its first object."""

    centres: Floats  # (n, p), divided by `scale`
    weights: Floats  # 0 once the cluster has been merged into another
    partners: Ints  # the cheapest cluster to merge with
    partner_costs: Floats
    changed: Bools  # by the last round
    scale: float  # a power of two, which brings any data into the range of single precision and changes no digit


class _Screen(NamedTuple):
    """A slot for each live cluster. They fill the first slots, in table order."""

    clusters: Ints
    rows: Singles  # (n, p + 2): see _write_screen_row
    inverse_weights: Singles
    origin: Floats  # (p,), taken from every centre so that single precision loses less
    bounds: Singles  # room for the bounds from SCREENED_AT_ONCE clusters to a tile


def ward(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build Ward's (1963) tree, with the heights of R's `ward.D2`.

    Merging clusters of weights a and b, whose centres are d apart, costs d²·ab/(a + b): the rise in the sum of
    squares. Its height is √(2·cost). Distances that are not Euclidean go to `generalised_ward`.
    """
    if not space.is_euclidean:
        return generalised_ward(space, monitor)
    with ONE_BLAS_THREAD:
        if len(space) > SHARED_PAST:
            pairs, heights = _merge_on_every_core(space.points, space.sample_weight, monitor)
        else:
            pairs, heights = _merge_in_rounds(space.points, space.sample_weight, monitor.stop)
    monitor.check()
    order = np.argsort(heights, kind="stable")
    return Tree(pairs[order], heights[order])


@compiled
def _merge_in_rounds(points: Floats, sample_weight: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """Give the (n − 1, 2) merged pairs and their heights, unsorted."""
    n = len(points)
    clusters, screen = _unmerged(points, sample_weight)
    pairs = np.empty((n - 1, 2), np.int64)
    heights = np.empty(n - 1)
    live = n
    merged = 0
    while merged < n - 1:
        live = _refresh_screen(screen, live, clusters)
        seekers, some_wait = _choose_seekers(screen.clusters[:live], clusters.partners)
        _find_all_partners(seekers, screen, live, clusters, stop)
        if stop[0]:
            break
        merged += _end_round(screen.clusters[:live], clusters, some_wait, pairs[merged:], heights[merged:])
    return pairs, heights


def _merge_on_every_core(points: Floats, sample_weight: Floats, monitor: ProgressMonitor) -> tuple[Ints, Floats]:
    """Do as `_merge_in_rounds` does, with the seekers of each large round shared among threads."""
    n = len(points)
    clusters, screen = _unmerged(points, sample_weight)
    screens = [screen._replace(bounds=np.empty_like(screen.bounds)) for _ in range(THREADS)]
    pairs = np.empty((n - 1, 2), np.int64)
    heights = np.empty(n - 1)
    live = n
    merged = 0
    with ThreadPoolExecutor(len(screens)) as pool:
        while merged < n - 1:
            live = _refresh_screen(screen, live, clusters)
            seekers, some_wait = _choose_seekers(screen.clusters[:live], clusters.partners)
            find = partial(_find_all_partners, live=live, clusters=clusters, stop=monitor.stop)
            if len(seekers) > SCREENED_AT_ONCE:
                list(pool.map(find, np.array_split(seekers, len(screens)), screens))
            else:
                find(seekers, screens[0])
            monitor.check()
            merged += _end_round(screen.clusters[:live], clusters, some_wait, pairs[merged:], heights[merged:])
    return pairs, heights


@compiled
def _unmerged(points: Floats, sample_weight: Floats) -> tuple[_Clusters, _Screen]:
    """Make each point a cluster of its own."""
    n, p = points.shape
    largest = 0.0
    for value in points.ravel():
        largest = max(largest, abs(value))
    _, exponent = math.frexp(largest)
    scale = 2.0**exponent
    centres = np.empty((n, p))
    origin = np.zeros(p)
    for row in range(n):
        for v in range(p):
            centres[row, v] = points[row, v] / scale
            origin[v] += centres[row, v] / n
    clusters = _Clusters(
        centres=centres,
        weights=sample_weight.copy(),
        partners=np.full(n, UNKNOWN),
        partner_costs=np.empty(n),
        changed=np.full(n, True),
        scale=scale,
    )
    screen = _Screen(
        clusters=np.arange(n),
        rows=np.empty((n, p + 2), np.float32),
        inverse_weights=np.empty(n, np.float32),
        origin=origin,
        bounds=np.empty(SCREENED_AT_ONCE * min(n, TILE), np.float32),
    )
    return clusters, screen


@compiled_in_place
def _end_round(live_clusters: Ints, clusters: _Clusters, some_wait: bool, pairs: Ints, heights: Floats) -> int:
    """Make the round's merges, and give their number."""
    merged = _merge_mutual_partners(live_clusters, clusters, pairs, heights)
    if merged == 0 and not some_wait:  # rounding has left a ring of partners: look afresh
        clusters.changed[:] = True
    return merged


@compiled_in_place
def _refresh_screen(screen: _Screen, live: int, clusters: _Clusters) -> int:
    """Close up the slots of merged clusters, and forget partners that have changed. Give the number still live."""
    cluster_in_slot, rows, inverse_weights, origin, _ = screen
    centres, weights, partners, _, changed, _ = clusters
    kept = 0
    for slot in range(live):
        cluster = cluster_in_slot[slot]
        if weights[cluster] == 0:
            continue
        if changed[cluster]:
            _write_screen_row(rows, kept, centres, cluster, origin)
        else:
            source = rows[slot]
            target = rows[kept]
            for v in range(len(source)):
                target[v] = source[v]
        if changed[cluster] or changed[partners[cluster]]:
            partners[cluster] = UNKNOWN
        cluster_in_slot[kept] = cluster
        inverse_weights[kept] = 1 / weights[cluster]
        kept += 1
    changed[:] = False
    return kept


@compiled_in_place
def _write_screen_row(rows: Singles, slot: int, centres: Floats, cluster: int, origin: Floats) -> None:
    """Write (x, 1, |x|²), with the norm lowered by more than single precision can lose in the product."""
    p = len(origin)
    norm = 0.0
    for v in range(p):
        shifted = centres[cluster, v] - origin[v]
        rows[slot, v] = shifted
        norm += shifted**2
    rows[slot, p] = 1
    rows[slot, p + 1] = norm * (1 - (p + 8) * 2.5e-7) - 1e-30


@compiled
def _choose_seekers(live_clusters: Ints, partners: Ints) -> tuple[Ints, bool]:
    """Give the slots whose partner is to be found in this round, and whether any others must wait.

    A cluster that no other names is unlikely to merge yet, and its partner would often be gone before it did.
    """
    named = np.zeros(len(partners), np.bool_)
    for cluster in live_clusters:
        if partners[cluster] != UNKNOWN:
            named[partners[cluster]] = True
    lacking = 0
    urgent = 0
    for cluster in live_clusters:
        if partners[cluster] == UNKNOWN:
            lacking += 1
            if named[cluster]:
                urgent += 1
    seekers = np.empty(lacking, np.int64)
    count = 0
    for slot, cluster in enumerate(live_clusters):
        if partners[cluster] == UNKNOWN and (named[cluster] or urgent < FEWEST_SEEKERS):
            seekers[count] = slot
            count += 1
    return seekers[:count], count < lacking


@compiled
def _find_all_partners(slots: Ints, screen: _Screen, live: int, clusters: _Clusters, stop: Codes) -> None:
    for start in range(0, len(slots), SCREENED_AT_ONCE):
        if not stop[0]:
            _find_partners(slots[start : start + SCREENED_AT_ONCE], screen, live, clusters)


@compiled
def _find_partners(slots: Ints, screen: _Screen, live: int, clusters: _Clusters) -> None:
    """Find the partners of the clusters in `slots`, among one tile of the live clusters after another."""
    queries = _queries(screen.rows, slots)
    for slot in slots:
        clusters.partner_costs[screen.clusters[slot]] = np.inf
    for start in range(0, live, TILE):
        width = min(TILE, live - start)
        bounds = screen.bounds[: len(slots) * width].reshape(len(slots), width)
        np.dot(queries, screen.rows[start : start + width].T, bounds)
        _search_tile(slots, bounds, start, screen, clusters)


@compiled_in_place
def _search_tile(slots: Ints, bounds: Singles, start: int, screen: _Screen, clusters: _Clusters) -> None:
    """Give each seeker any cheaper partner among the slots from `start`, to which `bounds` has a row for each."""
    end = start + bounds.shape[1]
    others = screen.clusters[start:end]
    others_inverses = screen.inverse_weights[start:end]
    for seeker, slot in enumerate(slots):
        own = screen.clusters[slot]
        own_bounds = bounds[seeker]
        if start <= slot < end:
            own_bounds[slot - start] = np.inf
        likeliest = _bound_costs(own_bounds, screen.inverse_weights[slot], others_inverses)
        least = clusters.partner_costs[own]
        if least == 0 or own_bounds[likeliest] > least * TILE_MARGIN:
            continue
        partner, cost = _cheapest_partner(own, others, own_bounds, likeliest, clusters.centres, clusters.weights)
        if cost < least:
            clusters.partners[own] = partner
            clusters.partner_costs[own] = cost


@compiled
def _queries(rows: Singles, slots: Ints) -> Singles:
    """Give (−2y, |y|², 1) for each slot. Its product with the row (x, 1, |x|²) is |x − y|²."""
    p = rows.shape[1] - 2
    queries = np.empty((len(slots), p + 2), np.float32)
    for query, slot in enumerate(slots):
        for v in range(p):
            queries[query, v] = -2 * rows[slot, v]
        queries[query, p] = rows[slot, p + 1]
        queries[query, p + 1] = 1
    return queries


@compiled_in_place
def _bound_costs(bounds: Singles, own_inverse: np.float32, others_inverses: Singles) -> int:
    """Turn bounds on squared distances into bounds on costs, as ab/(a + b) is 1/(1/a + 1/b). Give the lowest's place.

    They are compared as `_lowest` does it, with each one's place written over its last bits. So the one that is
    found may lie above the lowest, by less than TILE_MARGIN.
    """
    lowest = np.int32(LARGEST_INT32)
    for place in range(len(bounds)):
        bound = np.float32(bounds[place] / (own_inverse + others_inverses[place]))
        bounds[place] = bound
        lowest = min(lowest, np.int32((bound.view(np.int32) & -TILE) | place))
    return int(lowest % TILE)


@compiled_in_place
def _cheapest_partner(
    own: int, others: Ints, bounds: Singles, likeliest: int, centres: Floats, weights: Floats
) -> tuple[int, float]:
    """Give the partner among `others`, and its exact cost. Of equally cheap partners, the first is taken."""
    partner = others[likeliest]
    least = _cost(centres, weights, own, partner)
    bounds[likeliest] = np.inf
    if _lowest(bounds) <= least * MARGIN:
        for place, other in enumerate(others):
            if bounds[place] <= least * MARGIN:
                cost = _cost(centres, weights, own, other)
                if cost < least or (cost == least and other < partner):
                    partner = other
                    least = cost
                if cost == 0:
                    break
    return partner, least


@compiled_in_place
def _merge_mutual_partners(live_clusters: Ints, clusters: _Clusters, pairs: Ints, heights: Floats) -> int:
    """Merge the clusters that name each other, writing them at the head of `pairs` and `heights`. Give how many."""
    centres, weights, partners, partner_costs, changed, scale = clusters
    merged = 0
    for b in live_clusters:
        a = partners[b]
        if a == UNKNOWN or a > b or weights[a] == 0:
            continue
        # Copies of one point all name the first of them, and join it in one round.
        is_copy = partner_costs[b] == 0
        if partners[a] == b or is_copy:
            pairs[merged, 0] = a
            pairs[merged, 1] = b
            heights[merged] = scale * np.sqrt(2 * partner_costs[b])
            merged += 1
            weights[a] += weights[b]
            share = weights[b] / weights[a]
            for v in range(centres.shape[1]):
                centres[a, v] += (centres[b, v] - centres[a, v]) * share
            weights[b] = 0
            changed[a] = True
            changed[b] = True
    return merged


@compiled_in_place
def _cost(centres: Floats, weights: Floats, a: int, b: int) -> float:
    return _squared_distance(centres, a, b) * (weights[a] * weights[b]) / (weights[a] + weights[b])


@compiled_sum
def _squared_distance(centres: Floats, a: int, b: int) -> float:
    total = 0.0
    for v in range(centres.shape[1]):
        total += (centres[a, v] - centres[b, v]) ** 2
    return total


@compiled_in_place
def _lowest(bounds: Singles) -> np.float32:
    """Give the least bound, comparing them as integers so that the processor takes eight at a time.

    That misorders only negative bounds, which all rule out nothing.
    """
    bits = np.int32(LARGEST_INT32)
    for slot in range(len(bounds)):
        bits = min(bits, np.float32(bounds[slot]).view(np.int32))
    return np.int32(bits).view(np.float32)


_ON_POINTS = Method(
    name="ward",
    title="Ward",
    help="Finds compact groups, and draws their tree. The usual choice.",
    prose="Ward's minimum-variance method",
    cites="Ward 1963",
    tree=ward,
    automatic_up_to=5000,
)
_ON_A_MATRIX = replace(
    _ON_POINTS,
    title="Generalised Ward",
    details=lambda _: "generalised by applying its update to squared dissimilarities",
    automatic_up_to=2500,
)
WARD = replace(_ON_POINTS, generalised=_ON_A_MATRIX)
