"""Ward's tree, held to have given groups as its branches."""

import numpy as np

from ..model.arrays import Floats, Ints
from .labels import UNGROUPED, cluster_members
from .partition import cluster_means
from .progress import ProgressMonitor
from .space import Space
from .tree import Tree
from .ward import ward


def nested_tree(space: Space, labels: Ints, monitor: ProgressMonitor) -> Tree:
    """Merge by Ward's method inside each group of `labels` (n,), and then merge the groups and the strays.

    A merge that is cheaper than one below it is raised to that one's height, so that every cut is a level one.
    """
    pairs = [np.empty((0, 2), np.int64)]
    heights = [np.empty(0)]
    firsts = []
    tops = []
    for members in cluster_members(labels):
        firsts.append(members[0])
        tops.append(0.0)
        if len(members) > 1:
            inside = ward(space.sample(members, space.sample_weight[members]), monitor)
            pairs.append(members[inside.pairs])
            heights.append(inside.heights)
            tops[-1] = inside.heights[-1]

    strays = np.flatnonzero(labels == UNGROUPED)
    branches = np.array([*firsts, *strays])
    if len(branches) > 1:
        above = ward(_branches_as_points(space, labels, strays), monitor)
        pairs.append(branches[above.pairs])
        heights.append(_raised(above, tops + [0.0] * len(strays)))

    all_heights = np.concatenate(heights)
    order = np.argsort(all_heights, kind="stable")  # which keeps a raised merge after the one below it
    return Tree(np.concatenate(pairs)[order], all_heights[order])


def _branches_as_points(space: Space, labels: Ints, strays: Ints) -> Space:
    """Each group is its centre, with the weight of its members, and each stray is itself."""
    branch_labels = labels.copy()
    branch_labels[strays] = labels.max() + 1 + np.arange(len(strays))
    centres = Space.of_points(cluster_means(space.points, branch_labels, space.sample_weight))
    weights = np.bincount(branch_labels, space.sample_weight).astype(float)
    return centres.sample(centres.rows, weights[1:])


def _raised(tree: Tree, heights_of_leaves: list[float]) -> Floats:
    heights = list(heights_of_leaves)
    for (left, right), height in zip(tree.nodes.children.tolist(), tree.heights.tolist()):
        heights.append(max(height, heights[left], heights[right]))
    return np.array(heights[len(tree) :])
