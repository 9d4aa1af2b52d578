"""A hierarchy of merges, and its cuts."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints
from .compiled import compiled


class Nodes(NamedTuple):
    """Leaves are nodes 0 to n − 1, and merge i makes node n + i, as in SciPy."""

    children: Ints  # of each merge
    sizes: Ints  # of each node
    starts: Ints  # of each node, the position of its first leaf when the tree is drawn
    middles: Floats  # of each node, the position halfway between its children


@dataclass(frozen=True, eq=False)
class Tree:
    """Merge i joins the two clusters that hold the objects `pairs[i]`, at `heights[i]`."""

    pairs: Ints  # (n − 1, 2)
    heights: Floats  # (n − 1,)

    def __len__(self) -> int:
        return len(self.pairs) + 1

    def cuts(self, ks: tuple[int, ...]) -> Ints:
        """Give a row of n labels for each of the ascending `ks`.

        The clusters are those after the first n − K merges, numbered from 1 in the order of their first objects.
        """
        return _cuts(self.pairs, np.array(ks))

    def cut(self, k: int) -> Ints:
        return self.cuts((k,))[0]

    @cached_property
    def nodes(self) -> Nodes:
        return _nodes(self.pairs)

    @cached_property
    def order(self) -> Ints:
        """The objects from the first leaf to the last."""
        return np.argsort(self.nodes.starts[: len(self)])

    @cached_property
    def joins(self) -> Ints:
        """The merge that joins each leaf to the next one."""
        return np.argsort(self.nodes.starts[self.nodes.children[:, 1]])

    def leaves(self, node: int) -> Ints:
        """Give the objects under a node, in the order in which they are drawn."""
        start = self.nodes.starts[node]
        return self.order[start : start + self.nodes.sizes[node]]

    def widest_gap(self, ks: tuple[int, ...]) -> int:
        """Give the K whose cut has the most room between two merges."""

        def room(k: int) -> float:
            next_merge = len(self) - k
            return self.heights[next_merge] - self.heights[next_merge - 1]

        return max(ks, key=room)


# In these loops, `parents` leads from each object to an earlier one of its cluster, and so to its first: its root.


@compiled
def _root(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@compiled
def _join(parents: Ints, one: int, other: int) -> tuple[int, int]:
    """Join the clusters of two objects, and give their roots, the earlier first."""
    one_root = _root(parents, one)
    other_root = _root(parents, other)
    earlier = min(one_root, other_root)
    later = max(one_root, other_root)
    parents[later] = earlier
    return earlier, later


@compiled
def _cuts(pairs: Ints, ks: Ints) -> Ints:
    n = len(pairs) + 1
    parents = np.arange(n)
    labels = np.empty((len(ks), n), np.int64)
    merged = 0
    for row in range(len(ks) - 1, -1, -1):
        while merged < n - ks[row]:
            _join(parents, pairs[merged, 0], pairs[merged, 1])
            merged += 1
        clusters = 0
        for item in range(n):
            if parents[item] == item:
                clusters += 1
                labels[row, item] = clusters
            else:
                labels[row, item] = labels[row, parents[item]]
    return labels


@compiled
def _nodes(pairs: Ints) -> Nodes:
    n = len(pairs) + 1
    parents = np.arange(n)
    node_of_root = np.arange(n)
    children = np.empty((n - 1, 2), np.int64)
    sizes = np.ones(2 * n - 1, np.int64)
    for merge in range(n - 1):
        earlier, later = _join(parents, pairs[merge, 0], pairs[merge, 1])
        left = node_of_root[earlier]
        right = node_of_root[later]
        children[merge, 0] = left
        children[merge, 1] = right
        sizes[n + merge] = sizes[left] + sizes[right]
        node_of_root[earlier] = n + merge

    starts = np.zeros(2 * n - 1, np.int64)
    for merge in range(n - 2, -1, -1):
        left, right = children[merge]
        starts[left] = starts[n + merge]
        starts[right] = starts[n + merge] + sizes[left]

    middles = starts.astype(np.float64)
    for merge in range(n - 1):
        left, right = children[merge]
        middles[n + merge] = (middles[left] + middles[right]) / 2
    return Nodes(children, sizes, starts, middles)
