"""The results that are saved with a project, so that no later library or version can change them unseen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..engine.cloud import Band
from ..engine.partition import Partition
from ..engine.stability import Stability
from ..engine.tree import Tree
from ..model.messages import ArchClustError
from ..model.project import Project
from .baseline import BASELINE
from .clustering import PARTITION, TREE
from .compare import COMPARISON, Comparison
from .pipeline import Cache, Pipeline, Stage
from .results import STABILITY
from .sensitivity import SENSITIVITY, Trial
from .spaces import items

WHOLE: tuple[Stage[Any], ...] = (TREE, STABILITY, BASELINE, COMPARISON)


@dataclass(frozen=True, eq=False)
class SavedK:
    partition: Partition
    sensitivity: tuple[Trial, ...] | None = None


@dataclass(frozen=True, eq=False)
class Saved:
    """Whatever had been computed for one analysis. The first fields are named after their stages."""

    tree: Tree | None = None
    stability: Stability | None = None
    baseline: Band | None = None
    comparison: Comparison | None = None
    by_k: tuple[SavedK, ...] = ()


def collect(project: Project, cache: Cache) -> tuple[Saved, ...]:
    def of(pipeline: Pipeline) -> Saved:
        ks = sorted({*range(2, pipeline.recipe.max_k + 1), pipeline.recipe.k or len(pipeline.recipe.seeds)})
        by_k = tuple(
            SavedK(found, at.find(SENSITIVITY)) for at in map(pipeline.at, ks) if (found := at.find(PARTITION))
        )
        return Saved(
            pipeline.find(TREE), pipeline.find(STABILITY), pipeline.find(BASELINE), pipeline.find(COMPARISON), by_k
        )

    return tuple(of(pipeline) if pipeline else Saved() for pipeline in _pipelines(project, cache))


def hold(pipeline: Pipeline) -> None:
    """Keeps an analysis's results from being crowded out of the cache, and so out of the file, by another's."""
    for stage in (*WHOLE, PARTITION, SENSITIVITY):
        if (outcome := pipeline.find(stage)) is not None:
            pipeline.cache.keep(stage, pipeline.key(stage), outcome)


def restore(project: Project, results: tuple[Saved, ...]) -> Cache:
    cache = Cache()
    for pipeline, saved in zip(_pipelines(project, cache), results):
        if pipeline:
            _check(saved, pipeline)
            found = [(pipeline, stage, getattr(saved, stage.name)) for stage in WHOLE]
            for at in saved.by_k:
                at_k = pipeline.at(at.partition.k)
                found += [(at_k, PARTITION, at.partition), (at_k, SENSITIVITY, at.sensitivity)]
            for owner, stage, outcome in found:
                if outcome is not None:
                    cache.keep(stage, owner.key(stage), outcome)
    return cache


def _check(saved: Saved, pipeline: Pipeline) -> None:
    """Compiled loops trust these arrays, so one that does not fit its table must never reach them."""
    comparison = saved.comparison or Comparison((), (), ())
    trees = [tree for tree in (saved.tree, comparison.tree, *(at.partition.tree for at in saved.by_k)) if tree]
    levels = [at_k for found in (saved.stability, comparison.stability) if found for at_k in found.levels]
    partitions = [*(at.partition.labels for at in saved.by_k), *(at_k.labels for at_k in levels)]
    partitions += [labels for entry in comparison.entries for labels in entry.labels]
    n = len(items(pipeline)[0]) if trees or partitions else 0
    fits = (
        all(
            t.pairs.shape == (n - 1, 2) == (len(t.heights), 2) and 0 <= t.pairs.min() <= t.pairs.max() < n
            for t in trees
        )
        and all(each.shape == (n,) and each.min() == 1 and each.max() == len(np.unique(each)) for each in partitions)
        and all(at.found.shape[1:] == (n,) and at.found.max() <= at.k == at.labels.max() for at in levels)
    )
    if not fits:
        raise ValueError("the saved results do not fit the table")


def _pipelines(project: Project, cache: Cache) -> list[Pipeline | None]:
    def pipeline(current: int) -> Pipeline | None:
        try:
            return Pipeline(replace(project, current=current), cache)
        except ArchClustError:  # an analysis that cannot run has no results, and is saved all the same
            return None

    return [pipeline(current) for current in range(len(project.analyses))]
