"""Running the recipe's method: on the table, and on any replicate of it."""

from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from ..engine.catalogue import METHODS, Method
from ..engine.memory import threads_that_fit
from ..engine.parallel import THREADS, in_parallel
from ..engine.partition import Partition, Tuning
from ..engine.progress import ProgressMonitor
from ..engine.space import Space
from ..engine.tree import Tree
from ..engine.ward import ward
from ..model.arrays import Ints
from ..model.messages import ArchClustError
from .pipeline import Pipeline, Stage, fields
from .rules import uses_seeds
from .spaces import MEASURED_BY, SPACE, items

CLUSTERED_BY = (*MEASURED_BY, "method", "start", "starts", "seeds", "covariance")
MOST_K_IN_STABILITY = 250  # a replicate's labels are stored as bytes


def tested_ks(pipeline: Pipeline) -> tuple[int, ...]:
    """From 2 to the largest K, and the chosen K if it lies beyond."""
    recipe, n = pipeline.recipe, len(items(pipeline)[0])
    if uses_seeds(recipe):
        return (len(recipe.seeds),)
    beyond = [recipe.k] if recipe.k and recipe.max_k < recipe.k <= MOST_K_IN_STABILITY else []
    return tuple(k for k in [*range(2, recipe.max_k + 1), *beyond] if k < n)


def seed_rows(pipeline: Pipeline) -> Ints | None:
    if not uses_seeds(pipeline.recipe):
        return None
    row_of = {key: row for row, key in enumerate(items(pipeline)[0].tolist())}
    if any(key not in row_of for key in pipeline.recipe.seeds):
        raise ArchClustError(
            "An object that k-means starts from is no longer in the analysis. Choose the starts again."
        )
    return np.array([row_of[key] for key in pipeline.recipe.seeds])


def tuning_of(pipeline: Pipeline) -> Tuning:
    recipe = pipeline.recipe
    return Tuning(recipe.seed, recipe.starts, recipe.start == "ward", seed_rows(pipeline), recipe.covariance)


def most_threads(pipeline: Pipeline) -> int | None:
    """Where each thread holds matrices of its own, as many as memory allows."""
    space = pipeline.get(SPACE)
    return (
        None
        if space.is_euclidean and not METHODS[pipeline.recipe.method].pairwise
        else max(threads_that_fit(len(space)), 1)
    )


def partitions(pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
    """For several K: a partitioning method shares them among the cores, and its preparations among them."""
    missing = tuple(k for k in ks if not pipeline.at(k).find(PARTITION))
    if METHODS[pipeline.recipe.method].partitions and len(missing) > 1:
        threads, quiet = (
            min(most_threads(pipeline) or THREADS, THREADS, len(missing)),
            pipeline.monitored(pipeline.monitor.silent()),
        )
        pipeline.monitor.report(f"Finding {missing[0]} to {missing[-1]} clusters")
        shares = [missing[start::threads] for start in range(threads)]
        for found in chain.from_iterable(in_parallel(partial(_partitioned, quiet), shares)):
            pipeline.cache.store(PARTITION, pipeline.at(found.k).key(PARTITION), found)
    return [pipeline.at(k).get(PARTITION) for k in ks]


def labels_for(method: Method, space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> Ints:
    """A row for each K. A replicate with no more objects than K has each alone."""
    labels = np.tile(np.arange(1, len(space) + 1), (len(ks), 1))
    possible = tuple(k for k in ks if k < len(space))
    if possible and method.tree:
        labels[: len(possible)] = method.tree(space, monitor).cuts(possible)
    elif possible and method.partitions:
        labels[: len(possible)] = [found.labels for found in method.partitions(space, possible, tuning, monitor)]
    return labels


def _tree(pipeline: Pipeline) -> Tree:
    """A partitioning method is shown beside Ward's tree."""
    space = pipeline.get(SPACE)
    pipeline.monitor.report("Building the tree")
    return (METHODS[pipeline.recipe.method].tree or ward)(space, pipeline.monitor)


def _partition(pipeline: Pipeline) -> Partition:
    method, k = METHODS[pipeline.recipe.method], pipeline.recipe.k
    assert k
    if not method.partitions:
        return Partition(pipeline.get(TREE).cut(k))
    pipeline.monitor.report(f"Finding {k} clusters")
    return _partitioned(pipeline, (k,))[0]


def _partitioned(pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
    method = METHODS[pipeline.recipe.method]
    assert method.partitions
    each = method.partitions(pipeline.get(SPACE), ks, tuning_of(pipeline), pipeline.monitor)
    return [replace(found, remark=found.remark and f"{method.title}: {found.remark}") for found in each]


TREE = Stage("tree", lambda p: (fields(*MEASURED_BY)(p), METHODS[p.recipe.method].tree or ward), _tree)
PARTITION = Stage("partition", fields(*CLUSTERED_BY, "seed", "k"), _partition, kept=120)
