"""Running the recipe's method: on the table, and on any replicate of it."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from ..engine.catalogue import METHODS, Method
from ..engine.memory import threads_that_fit
from ..engine.partition import Partition, Tuning
from ..engine.space import Space
from ..engine.tree import Tree
from ..engine.ward import ward
from ..engine.watch import THREADS, Watch, in_parallel
from ..model.arrays import Ints
from ..model.messages import ArchClustError
from .rules import uses_seeds
from .spaces import MEASURED_BY, SPACE, items
from .work import Stage, Work, fields

CLUSTERED_BY = (*MEASURED_BY, "method", "start", "starts", "seeds", "covariance")
MOST_K_IN_STABILITY = 250  # a replicate's labels are stored as bytes


def tested_ks(work: Work) -> tuple[int, ...]:
    """From 2 to the largest K, and the chosen K if it lies beyond."""
    recipe, n = work.recipe, len(items(work)[0])
    if uses_seeds(recipe):
        return (len(recipe.seeds),)
    beyond = [recipe.k] if recipe.k and recipe.max_k < recipe.k <= MOST_K_IN_STABILITY else []
    return tuple(k for k in [*range(2, recipe.max_k + 1), *beyond] if k < n)


def seed_rows(work: Work) -> Ints | None:
    if not uses_seeds(work.recipe):
        return None
    row_of = {key: row for row, key in enumerate(items(work)[0].tolist())}
    if any(key not in row_of for key in work.recipe.seeds):
        raise ArchClustError(
            "An object that k-means starts from is no longer in the analysis. Choose the starts again."
        )
    return np.array([row_of[key] for key in work.recipe.seeds])


def tuning_of(work: Work) -> Tuning:
    recipe = work.recipe
    return Tuning(recipe.seed, recipe.starts, recipe.start == "ward", seed_rows(work), recipe.covariance)


def most_threads(work: Work) -> int | None:
    """Where each thread holds matrices of its own, as many as memory allows."""
    space = work.get(SPACE)
    return (
        None
        if space.is_euclidean and not METHODS[work.recipe.method].pairwise
        else max(threads_that_fit(len(space)), 1)
    )


def partitions(work: Work, ks: tuple[int, ...]) -> list[Partition]:
    """For several K: a partitioning method shares them among the cores, and its preparations among them."""
    missing = tuple(k for k in ks if not work.at(k).find(PARTITION))
    if METHODS[work.recipe.method].partitions and len(missing) > 1:
        threads, quiet = min(most_threads(work) or THREADS, THREADS, len(missing)), work.watched(work.watch.silent())
        work.watch.report(f"Finding {missing[0]} to {missing[-1]} clusters")
        shares = [missing[start::threads] for start in range(threads)]
        for found in chain.from_iterable(in_parallel(partial(_partitioned, quiet), shares)):
            work.cache.store(PARTITION, work.at(found.k).key(PARTITION), found)
    return [work.at(k).get(PARTITION) for k in ks]


def labels_for(method: Method, space: Space, ks: tuple[int, ...], tuning: Tuning, watch: Watch) -> Ints:
    """A row for each K. A replicate with no more objects than K has each alone."""
    labels = np.tile(np.arange(1, len(space) + 1), (len(ks), 1))
    possible = tuple(k for k in ks if k < len(space))
    if possible and method.tree:
        labels[: len(possible)] = method.tree(space, watch).cuts(possible)
    elif possible and method.partitions:
        labels[: len(possible)] = [found.labels for found in method.partitions(space, possible, tuning, watch)]
    return labels


def _tree(work: Work) -> Tree:
    """A partitioning method is shown beside Ward's tree."""
    space = work.get(SPACE)
    work.watch.report("Building the tree")
    return (METHODS[work.recipe.method].tree or ward)(space, work.watch)


def _partition(work: Work) -> Partition:
    method, k = METHODS[work.recipe.method], work.recipe.k
    assert k
    if not method.partitions:
        return Partition(work.get(TREE).cut(k))
    work.watch.report(f"Finding {k} clusters")
    return _partitioned(work, (k,))[0]


def _partitioned(work: Work, ks: tuple[int, ...]) -> list[Partition]:
    method = METHODS[work.recipe.method]
    assert method.partitions
    each = method.partitions(work.get(SPACE), ks, tuning_of(work), work.watch)
    return [replace(found, remark=found.remark and f"{method.title}: {found.remark}") for found in each]


TREE = Stage("tree", lambda p: (fields(*MEASURED_BY)(p), METHODS[p.recipe.method].tree or ward), _tree)
PARTITION = Stage("partition", fields(*CLUSTERED_BY, "seed", "k"), _partition, kept=120)
