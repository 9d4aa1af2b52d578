"""The consensus of several recipes, by evidence accumulation (Fred & Jain 2005)."""

from collections.abc import Sequence

import numpy as np

from ..model.arrays import Codes, Ints
from .agreement import disagreements
from .memory import threads_that_fit
from .method import Method
from .progress import ProgressMonitor
from .space import Space
from .stability import Stability, stability
from .tree import Tree
from .ward import ward


def consensus(studies: Sequence[Stability], samples: Ints, monitor: ProgressMonitor) -> tuple[Tree, Stability]:
    """Build Ward's tree of how seldom two objects share a cluster, over every recipe, replicate and K.

    `studies` has the stability of each recipe, all on the same draws of the (n,) `samples`. The stability of the
    consensus is that of the same construction from each single draw, so that it never grades its own averages.
    """
    ks = studies[0].ks
    by_k = list(zip(*(study.by_k for study in studies)))
    whole = np.array([[at_k.labels for at_k in recipes] for recipes in by_k], np.uint8)  # (K, recipes, n)
    drawn = np.array([[at_k.found for at_k in recipes] for recipes in by_k])  # (K, recipes, replicates, n)
    n = whole.shape[-1]
    tree = _tree_of(np.concatenate([whole, drawn.reshape(len(ks), -1, n)], axis=1), monitor)

    def replicate(number: int) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(drawn[0, 0, number])
        return rows, _tree_of(drawn[:, :, number, rows], monitor.silent()).cuts(ks)

    replicates = studies[0].replicates
    return tree, stability(tree.cuts(ks), replicate, replicates, monitor.silent(), threads_that_fit(n), samples=samples)


def _tree_of(partitions: Codes, monitor: ProgressMonitor) -> Tree:
    """The last axis of `partitions` is the objects."""
    stacked = partitions.reshape(-1, partitions.shape[-1])
    return ward(Space.of_matrix(disagreements(stacked, monitor)), monitor)


CONSENSUS = Method(
    name="consensus",
    title="Consensus of recipes",
    help="Joins the objects that the recipes of the Compare tab keep together.",
    prose="Ward's method on the co-clustering frequencies of several recipes",
    cites="Fred & Jain 2005",
    combines_recipes=True,
    needs="measurements",
    clusters_variables=False,
    pairwise=True,
    most_pairwise=5000,
    automatic_up_to=5000,
)
