"""Divisive analysis (DIANA), after Kaufman & Rousseeuw (1990), chapter 6."""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .method import Method
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree

INDIVISIBLE = -1.0  # in place of a diameter


def divisive(space: Space, monitor: ProgressMonitor) -> Tree:
    """Build the tree from the top, always splitting the widest cluster. A split's height is that cluster's diameter."""
    pairs, heights = _divide(space.square(monitor), space.sample_weight, monitor.stop)
    monitor.check()
    return Tree(pairs, heights)


@compiled
def _divide(distances: Floats, sample_weight: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """From (n, n) distances, give the splits as (n − 1, 2) merges, the last split first, and their heights.

    Each cluster is a run of `order`. Its end and its diameter are kept at the place where it starts.
    """
    n = len(distances)
    pairs = np.empty((n - 1, 2), np.int64)
    heights = np.empty(n - 1)
    order = np.arange(n)
    ends = np.full(n, n)
    diameters = np.full(n, INDIVISIBLE)
    to_cluster = np.empty(n)
    diameters[0] = _measure(distances, sample_weight, order, to_cluster)
    for merge in range(n - 2, -1, -1):
        start = np.argmax(diameters)
        end = ends[start]
        middle = start + _split(distances, sample_weight, order[start:end], to_cluster, stop)
        if stop[0]:
            break
        pairs[merge, 0] = order[start]
        pairs[merge, 1] = order[middle]
        heights[merge] = diameters[start]
        ends[start] = middle
        ends[middle] = end
        for first in (start, middle):
            if ends[first] - first == 1:
                diameters[first] = INDIVISIBLE
            else:
                diameters[first] = _measure(distances, sample_weight, order[first : ends[first]], to_cluster)
    return pairs, heights


@compiled
def _measure(distances: Floats, sample_weight: Floats, members: Ints, to_cluster: Floats) -> float:
    """Give the cluster's diameter, and write each member's total distance to the others in `to_cluster`."""
    diameter = 0.0
    for i in members:
        total = 0.0
        for j in members:
            total += sample_weight[j] * distances[i, j]
            diameter = max(diameter, distances[i, j])
        to_cluster[i] = total
    return diameter


@compiled
def _split(distances: Floats, sample_weight: Floats, members: Ints, to_cluster: Floats, stop: Codes) -> int:
    """Reorder `members` so that those who stay come before the splinter group, and give the number who stay.

    An object's gain is its mean distance to those who stay, less that to the splinter group. The one that gains
    most leaves, until none gains.
    """
    staying = len(members)
    staying_weight = 0.0
    for i in members:
        staying_weight += sample_weight[i]
    splinter_weight = 0.0
    to_splinter = np.zeros(len(distances))
    while staying > 1 and not stop[0]:
        leaving_slot = -1
        best_gain = 0.0
        if splinter_weight == 0:  # the first must leave, even from a cluster of identical objects
            best_gain = -1.0
        for slot in range(staying):
            i = members[slot]
            mean_to_staying = (to_cluster[i] - to_splinter[i]) / (staying_weight - 1)
            mean_to_splinter = to_splinter[i] / max(splinter_weight, 1.0)
            gain = mean_to_staying - mean_to_splinter
            if gain > best_gain:
                leaving_slot = slot
                best_gain = gain
        if leaving_slot < 0:
            break
        leaver = members[leaving_slot]
        staying -= 1
        for slot in range(leaving_slot, staying):
            members[slot] = members[slot + 1]
        members[staying] = leaver
        weight = sample_weight[leaver]
        staying_weight -= weight
        splinter_weight += weight
        for i in members:
            to_splinter[i] += weight * distances[leaver, i]
    return staying


DIVISIVE = Method(
    name="divisive",
    title="Divisive (DIANA)",
    help="Splits from the top down, so it minds the largest divisions most.",
    prose="divisive analysis (DIANA)",
    cites="Kaufman & Rousseeuw 1990",
    tree=divisive,
    pairwise=True,
    takes_sample_weight=False,
)
