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

    pairs: Ints
    heights: Floats

    def __len__(self) -> int:
        return len(self.pairs) + 1

    def cuts(self, ks: tuple[int, ...]) -> Ints:
        """A row of labels for each of the ascending `ks`: the first n − K merges, numbered from 1 in table order."""
        return _cuts(self.pairs, np.array(ks))

    def cut(self, k: int) -> Ints:
        return self.cuts((k,))[0]

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes(*_nodes(self.pairs))

    @cached_property
    def order(self) -> Ints:
        """The objects from the first leaf to the last."""
        return np.argsort(self.nodes.starts[: len(self)])

    @cached_property
    def joins(self) -> Ints:
        """The merge that joins each leaf to the next one."""
        return np.argsort(self.nodes.starts[self.nodes.children[:, 1]])

    def leaves(self, node: int) -> Ints:
        start = self.nodes.starts[node]
        return self.order[start : start + self.nodes.sizes[node]]

    def widest_gap(self, ks: tuple[int, ...]) -> int:
        """The K whose cut has the most room between two merges."""
        return max(ks, key=lambda k: self.heights[1 - k] - self.heights[-k])


@compiled
def _root(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@compiled
def _cuts(pairs: Ints, ks: Ints) -> Ints:
    n = len(pairs) + 1
    parents, labels = np.arange(n), np.empty((len(ks), n), np.int64)
    merged = 0
    for row in range(len(ks) - 1, -1, -1):
        while merged < n - ks[row]:
            a, b = _root(parents, pairs[merged, 0]), _root(parents, pairs[merged, 1])
            parents[max(a, b)] = min(a, b)
            merged += 1
        found = 0
        for item in range(n):
            found += parents[item] == item
            labels[row, item] = found if parents[item] == item else labels[row, parents[item]]
    return labels


@compiled
def _nodes(pairs: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    n = len(pairs) + 1
    parents, node_of = np.arange(n), np.arange(n)
    children, sizes, starts = (
        np.empty((n - 1, 2), np.int64),
        np.ones(2 * n - 1, np.int64),
        np.zeros(2 * n - 1, np.int64),
    )
    for merge in range(n - 1):
        a, b = _root(parents, pairs[merge, 0]), _root(parents, pairs[merge, 1])
        a, b = min(a, b), max(a, b)
        children[merge, 0], children[merge, 1] = node_of[a], node_of[b]
        sizes[n + merge] = sizes[node_of[a]] + sizes[node_of[b]]
        parents[b], node_of[a] = a, n + merge
    for merge in range(n - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        starts[left], starts[right] = starts[n + merge], starts[n + merge] + sizes[left]
    middles = starts.astype(np.float64)
    for merge in range(n - 1):
        middles[n + merge] = (middles[children[merge, 0]] + middles[children[merge, 1]]) / 2
    return children, sizes, starts, middles
