"""Agglomerative trees from a distance matrix, by the updates of Lance & Williams (1967).

Written here because no library takes weights or can be cancelled. Ties go to the first pair in the table, as in R.
"""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .method import Method
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)
UNKNOWN = -1  # a nearest cluster that has still to be searched for


def single(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build the tree in which two clusters are as far apart as their nearest members."""
    return _tree(SINGLE, space.square(monitor), space, monitor)


def complete(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build the tree in which two clusters are as far apart as their farthest members."""
    return _tree(COMPLETE, space.square(monitor), space, monitor)


def average(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build the tree in which two clusters are the mean distance of their members apart (UPGMA)."""
    return _tree(AVERAGE, space.square(monitor), space, monitor)


def centroid(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build the tree in which two clusters are as far apart as their centres. Its heights may fall as well as rise."""
    return _tree_on_squares(CENTROID, space, monitor)


def generalised_ward(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build Ward's tree from any distances, as R's `ward.D2` does."""
    return _tree_on_squares(WARD, space, monitor)


def _tree_on_squares(rule: int, space: Space, monitor: ProgressMonitor) -> Tree:
    squares = space.square(monitor)
    squares **= 2
    tree = _tree(rule, squares, space, monitor)
    return Tree(tree.pairs, np.sqrt(np.maximum(tree.heights, 0)))


def _tree(rule: int, distances: Floats, space: Space, monitor: ProgressMonitor) -> Tree:
    pairs, heights = _agglomerate(distances, space.sample_weight.copy(), rule, monitor.stop)
    monitor.check()
    return Tree(pairs, heights)


@compiled
def _agglomerate(distances: Floats, weights: Floats, rule: int, stop: Codes) -> tuple[Ints, Floats]:
    """Give the (n − 1, 2) merged pairs and their heights. Overwrites `weights` and the upper triangle of `distances`.

    A cluster bears the number of its first object. Each keeps in `least` a lower bound on its distance to any later
    cluster, and its row is searched again only when that bound is the lowest of all.
    """
    n = len(distances)
    if rule == WARD:
        _weigh_pairs(distances, weights)
    pairs = np.empty((n - 1, 2), np.int64)
    heights = np.empty(n - 1)
    clusters = np.arange(n)  # the live ones come first, in table order
    nearest = np.full(n, UNKNOWN)
    least = np.empty(n)
    for slot in range(n):
        if stop[0]:
            return pairs, heights
        _search_row(distances, clusters, slot, nearest, least)
    for merge in range(n - 1):
        live = clusters[: n - merge]
        slot = _leading_slot(live, least)
        while nearest[live[slot]] == UNKNOWN and not stop[0]:
            _search_row(distances, live, slot, nearest, least)
            slot = _leading_slot(live, least)
        if stop[0]:
            break
        a = live[slot]
        pairs[merge, 0] = a
        pairs[merge, 1] = nearest[a]
        heights[merge] = least[a]
        _merge_with_nearest(a, rule, distances, weights, live, nearest, least)
    return pairs, heights


@compiled
def _weigh_pairs(squares: Floats, weights: Floats) -> None:
    """Turn each squared distance into twice the cost of merging two objects with these weights."""
    for i in range(len(squares)):
        for j in range(i + 1, len(squares)):
            squares[i, j] *= 2 * weights[i] * weights[j] / (weights[i] + weights[j])


@compiled
def _leading_slot(live: Ints, least: Floats) -> int:
    leader = 0
    lowest = np.inf
    for slot in range(len(live) - 1):
        if least[live[slot]] < lowest:
            leader = slot
            lowest = least[live[slot]]
    return leader


@compiled
def _search_row(distances: Floats, live: Ints, slot: int, nearest: Ints, least: Floats) -> None:
    """Find the nearest of the later clusters to the one in `slot`."""
    own = live[slot]
    partner = UNKNOWN
    lowest = np.inf
    for other in live[slot + 1 :]:
        if distances[own, other] < lowest:
            partner = other
            lowest = distances[own, other]
    nearest[own] = partner
    least[own] = lowest


@compiled
def _merge_with_nearest(
    a: int, rule: int, distances: Floats, weights: Floats, live: Ints, nearest: Ints, least: Floats
) -> None:
    """Merge cluster a's nearest into it, take that one out of `live`, and update the distances to the rest."""
    b = nearest[a]
    apart = least[a]
    kept = 0
    for slot in range(len(live)):
        other = live[slot]
        if other == b:
            continue
        live[kept] = other
        kept += 1
        if other == a:
            continue
        low = min(a, other)
        high = max(a, other)
        to_a = distances[low, high]
        to_b = distances[min(b, other), max(b, other)]
        to_union = _lance_williams(rule, to_a, to_b, apart, weights[a], weights[b], weights[other])
        distances[low, high] = to_union
        if nearest[other] == a or nearest[other] == b:
            nearest[other] = UNKNOWN
        if to_union < least[low]:
            nearest[low] = high
            least[low] = to_union
    weights[a] += weights[b]
    nearest[a] = UNKNOWN


@compiled
def _lance_williams(rule: int, to_a: float, to_b: float, apart: float, a: float, b: float, own: float) -> float:
    """Give the distance from a cluster of weight `own` to the union of two clusters of weights `a` and `b`."""
    if rule == SINGLE:
        return min(to_a, to_b)
    if rule == COMPLETE:
        return max(to_a, to_b)
    if rule == AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    if rule == CENTROID:
        return (a * to_a + b * to_b - a * b * apart / (a + b)) / (a + b)
    return ((a + own) * to_a + (b + own) * to_b - own * apart) / (a + b + own)


AVERAGE_LINKAGE = Method(
    name="average",
    title="Average linkage",
    help="Joins the groups that are nearest on average (UPGMA). Sets outliers apart.",
    prose="average linkage (UPGMA)",
    tree=average,
    pairwise=True,
)
COMPLETE_LINKAGE = Method(
    name="complete",
    title="Complete linkage",
    help="Keeps every group narrow.",
    prose="complete linkage",
    tree=complete,
    pairwise=True,
    takes_sample_weight=False,
)
SINGLE_LINKAGE = Method(
    name="single",
    title="Single linkage",
    help="Follows chains of near neighbours. Good for spotting outliers.",
    prose="single linkage",
    tree=single,
    pairwise=True,
    takes_sample_weight=False,
)
CENTROID_LINKAGE = Method(
    name="centroid",
    title="Centroid linkage",
    help="Joins the groups with the nearest centres (UPGMC). Branches may cross.",
    prose="centroid linkage (UPGMC)",
    tree=centroid,
    needs="euclidean",
    pairwise=True,
)
