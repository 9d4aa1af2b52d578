"""Divisive analysis (DIANA): the widest cluster is split first, and its height is its diameter."""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree


def divisive(space: Space, monitor: ProgressMonitor) -> Tree:
    pairs, heights = _divide(space.square(monitor), space.sample_weight, monitor.stop)
    monitor.check()
    return Tree(pairs, heights)


@compiled
def _measure(d: Floats, sample_weight: Floats, members: Ints, sums: Floats) -> float:
    """The cluster's diameter. Leaves in `sums` each member's total distance to the others."""
    diameter = 0.0
    for i in members:
        total = 0.0
        for j in members:
            total += sample_weight[j] * d[i, j]
            diameter = max(diameter, d[i, j])
        sums[i] = total
    return diameter


@compiled
def _split(d: Floats, sample_weight: Floats, members: Ints, sums: Floats, stop: Codes) -> int:
    """Reorder `members` so that those who stay come before the splinter group, and count them."""
    staying, staying_mass, splinter_mass = len(members), 0.0, 0.0
    to_splinter = np.zeros(len(d))
    for i in members:
        staying_mass += sample_weight[i]
    while staying > 1 and not stop[0]:
        leaver, most = -1, 0.0 if splinter_mass else -1.0
        for slot in range(staying):
            i = members[slot]
            gain = (sums[i] - to_splinter[i]) / (staying_mass - 1) - to_splinter[i] / max(splinter_mass, 1.0)
            if gain > most:
                leaver, most = slot, gain
        if leaver < 0:
            break
        gone = members[leaver]
        staying -= 1
        for slot in range(leaver, staying):
            members[slot] = members[slot + 1]
        members[staying] = gone
        staying_mass, splinter_mass = staying_mass - sample_weight[gone], splinter_mass + sample_weight[gone]
        for i in members:
            to_splinter[i] += sample_weight[gone] * d[gone, i]
    return staying


@compiled
def _divide(d: Floats, sample_weight: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """Each cluster is a run of `order`, known by the place where it starts."""
    n = len(d)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    order, ends, diameters, sums = np.arange(n), np.full(n, n), np.full(n, -1.0), np.empty(n)
    diameters[0] = _measure(d, sample_weight, order, sums)
    for merge in range(n - 2, -1, -1):
        start = np.argmax(diameters)
        end = ends[start]
        middle = start + _split(d, sample_weight, order[start:end], sums, stop)
        if stop[0]:
            break
        pairs[merge, 0], pairs[merge, 1], heights[merge] = order[start], order[middle], diameters[start]
        ends[start], ends[middle] = middle, end
        for first in (start, middle):
            members = order[first : ends[first]]
            diameters[first] = _measure(d, sample_weight, members, sums) if len(members) > 1 else -1.0
    return pairs, heights
