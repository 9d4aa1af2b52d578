"""Running the recipe's method: on the table, and on any replicate of it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from ..engine.catalogue import METHODS
from ..engine.memory import threads_that_fit
from ..engine.method import Method
from ..engine.parallel import THREADS, in_parallel
from ..engine.parameters import Arguments
from ..engine.partition import Partition
from ..engine.progress import ProgressMonitor
from ..engine.space import Space
from ..engine.tree import Tree
from ..engine.ward import WARD, ward
from ..model.arrays import Ints
from ..model.project import Project
from .choices import forced_k
from .keys import clustered_by, measured_by
from .pipeline import Pipeline, Stage
from .spaces import GROUPING, MEASURED_SPACE, items, method_arguments

MOST_K_IN_STABILITY = 250  # a replicate's labels are stored as bytes


def tested_ks(pipeline: Pipeline) -> tuple[int, ...]:
    """List the K from 2 to the largest, and the chosen K if it lies beyond. None would split identical objects."""
    recipe = pipeline.recipe
    if only_k := forced_k(recipe):
        return (only_k,)
    ks = list(range(2, recipe.max_k + 1))
    if recipe.k and recipe.max_k < recipe.k <= MOST_K_IN_STABILITY:
        ks.append(recipe.k)
    keys, _ = items(pipeline)
    most = min(len(keys) - 1, pipeline.get(DISTINCT))
    return tuple(k for k in ks if k <= most)


def most_threads(pipeline: Pipeline) -> int | None:
    """Count the threads that memory allows where each holds matrices of its own. None is no limit."""
    space = pipeline.get(MEASURED_SPACE)
    if space.is_euclidean and not pipeline.method.pairwise:
        return None
    return max(threads_that_fit(len(space)), 1)


def partitions(pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
    """Give the partition for each of several K."""
    missing = tuple(k for k in ks if pipeline.at(k).find(PARTITION) is None)
    if pipeline.method.partitions and len(missing) > 1:
        _partition_in_parallel(pipeline, missing)
    return [pipeline.at(k).get(PARTITION) for k in ks]


def labels_for(
    method: Method, space: Space, ks: tuple[int, ...], arguments: Arguments, monitor: ProgressMonitor
) -> Ints:
    """Cluster a replicate, giving a row of labels for each K, and a last one for the method's own K if it chooses one.

    Where there are no more objects than K, each is alone.
    """
    labels = np.tile(np.arange(1, len(space) + 1), (len(ks), 1))
    possible = tuple(k for k in ks if k < len(space))
    if method.find_groups:
        grouping = method.find_groups(space, monitor, **arguments)
        if possible:
            labels[: len(possible)] = grouping.tree.cuts(possible)
        return np.vstack([labels, grouping.partition.labels])
    if possible and method.tree:
        labels[: len(possible)] = method.tree(space, monitor, **arguments).cuts(possible)
    elif possible and method.partitions:
        found = method.partitions(space, possible, monitor, **arguments)
        labels[: len(possible)] = [partition.labels for partition in found]
    return labels


def _partition_in_parallel(pipeline: Pipeline, ks: tuple[int, ...]) -> None:
    """Each thread takes several K at once, which then share the method's preparations."""
    threads = min(most_threads(pipeline) or THREADS, THREADS, len(ks))
    shares = [ks[start::threads] for start in range(threads)]
    pipeline.monitor.report(f"Finding {ks[0]} to {ks[-1]} clusters")
    quiet = pipeline.monitored(pipeline.monitor.silent())
    for found in in_parallel(partial(_run_partitioning, quiet), shares):
        for partition in found:
            pipeline.cache.store(PARTITION, pipeline.at(partition.k).key(PARTITION), partition)


def _run_partitioning(pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
    method = pipeline.method
    assert method.partitions
    found = method.partitions(pipeline.get(MEASURED_SPACE), ks, pipeline.monitor, **method_arguments(pipeline))
    return [_with_titled_remark(partition, method) for partition in found]


def _with_titled_remark(partition: Partition, method: Method) -> Partition:
    if not partition.remark:
        return partition
    return replace(partition, remark=f"{method.title}: {partition.remark}")


def _tree(pipeline: Pipeline) -> Tree:
    method = pipeline.method
    if method.chooses_k:
        return pipeline.get(GROUPING).tree
    space = pipeline.get(MEASURED_SPACE)
    pipeline.monitor.report("Building the tree")
    if method.tree:
        return method.tree(space, pipeline.monitor, **method_arguments(pipeline))
    return ward(space, pipeline.monitor)


def _tree_built_by(project: Project) -> Hashable:
    """A method with no tree of its own is shown beside Ward's."""
    method = METHODS[project.recipe.method]
    if method.tree or method.chooses_k:
        return clustered_by(project)
    return clustered_by(project.with_recipe(method=WARD.name))


def _partition(pipeline: Pipeline) -> Partition:
    """With no K, it is the partition that the method chose."""
    k = pipeline.recipe.k
    if k is None:
        return _with_titled_remark(pipeline.get(GROUPING).partition, pipeline.method)
    if not pipeline.method.partitions:
        return Partition(pipeline.get(TREE).cut(k))
    pipeline.monitor.report(f"Finding {k} clusters")
    (partition,) = _run_partitioning(pipeline, (k,))
    return partition


def _partitioned_by(project: Project) -> Hashable:
    return clustered_by(project), project.recipe.k


def _distinct(pipeline: Pipeline) -> int:
    return pipeline.get(MEASURED_SPACE).count_distinct()


DISTINCT = Stage("distinct", measured_by, _distinct)
TREE = Stage("tree", _tree_built_by, _tree)
PARTITION = Stage("partition", _partitioned_by, _partition, kept=120)
