"""Two toy methods, to show that declaring one is all that it takes."""

import numpy as np

from archclust.engine.labels import cluster_sizes, per_object
from archclust.engine.method import Method
from archclust.engine.parameters import NumberParameter
from archclust.engine.partition import Grouping, LearnedMetric, Partition, in_table_order
from archclust.engine.ward import ward

STRETCH = NumberParameter(
    name="first_stretch",
    title="Stretch",
    help="Of the first variable.",
    prose="with the first variable stretched {} times",
    default=1.0,
    bounds=(0.0, 1000.0),
)


def stretched_ward(space, monitor, first_stretch):
    points = space.points.copy()
    points[:, 0] *= first_stretch
    return ward(space.moved_to(points), monitor)


STRETCHED = Method(
    name="stretched",
    title="Stretched Ward",
    help="A toy.",
    prose="a toy",
    tree=stretched_ward,
    parameters=(STRETCH,),
    needs="euclidean",
)

BRANCHES = NumberParameter(name="branches", title="Branches", help="To cut.", default=4, bounds=(1, 99))


def large_branches(space, monitor, branches):
    """Learn z-scores as the metric, cut Ward's tree, and leave branches of under three objects in no group."""
    whitening = np.diag(1 / space.points.std(axis=0))
    tree = ward(space.moved_to(space.points @ whitening), monitor)
    cut = tree.cut(min(branches, len(space)))
    grouped = per_object(cluster_sizes(cut), cut) >= 3
    labels = np.zeros(len(space), int)
    labels[grouped] = in_table_order(cut[grouped])[0]
    metric = LearnedMetric(np.arange(len(whitening)), whitening)
    return Grouping(partition=Partition(labels), tree=tree, metric=metric, subgroups=labels)


CHOOSING = Method(
    name="choosing",
    title="Large branches",
    help="A toy that chooses K.",
    prose="a toy",
    find_groups=large_branches,
    parameters=(BRANCHES,),
    own_transform=("log10",),
    needs="measurements",
    leaves_ungrouped=True,
    clusters_variables=False,
)


def three_groups_and_a_stray():
    """Simulated: a stray in the first row, then three groups of twelve."""
    rng = np.random.default_rng(0)
    centres = np.repeat([[6, 6, -3], [0, 1, 2], [2, 0, 1], [1, 2, 0]], [1, 12, 12, 12], axis=0)
    return np.exp(4 + centres + 0.05 * rng.standard_normal(centres.shape))
