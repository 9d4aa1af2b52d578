"""The results of a project's current analysis, and the slower studies that can be added to them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.catalogue import METHODS
from ..engine.partition import Partition
from ..engine.progress import ProgressMonitor
from ..engine.projection import Projection
from ..engine.quality import SumsOfSquares, cophenetic_correlation, scatter, silhouettes
from ..engine.space import Space
from ..engine.stability import Stability, StabilityAtK
from ..engine.tree import Tree
from ..model.arrays import Floats, Ints, Texts
from ..model.messages import ArchClustError, Note
from ..model.project import Project
from ..model.recipe import Recipe
from .baseline import BASELINE, has_baseline
from .clustering import CLUSTERED_BY, PARTITION, TREE, partitions, tested_ks
from .compare import COMPARISON, compared_by
from .outliers import OUTLIERS
from .pipeline import Cache, Outcome, Pipeline, Stage, fields
from .prepare import Prepared, replacement_notes
from .replicates import Resampler, resampled_by
from .rules import uses_seeds
from .spaces import PREPARED, PROJECTION, SPACE, items


@dataclass(frozen=True, eq=False)
class Results:
    pipeline: Pipeline  # with K settled
    project: Project
    keys: Ints
    names: Texts
    prepared: Prepared
    space: Space
    projection: Projection
    tree: Tree
    partition: Partition
    scatter: SumsOfSquares
    notes: tuple[Note, ...]
    studies: Mapping[Stage[Any], Any] = field(default_factory=dict)  # those that are done, or drafts of them

    @property
    def recipe(self) -> Recipe:
        return self.project.recipe

    @property
    def k(self) -> int:
        return self.partition.k

    @property
    def labels(self) -> Ints:
        return self.partition.labels

    @property
    def of_objects(self) -> bool:
        return self.recipe.subject == "objects"

    @property
    def has_variables(self) -> bool:
        """Whether what is clustered has measurements to show."""
        return self.of_objects and not self.project.table.holds_distances

    @property
    def cuts_the_tree(self) -> bool:
        return not METHODS[self.recipe.method].partitions or self.partition.tree is not None

    @cached_property
    def stability_at_k(self) -> StabilityAtK | None:
        """The stability of the chosen K."""
        found = self.find(STABILITY)
        return found.at(self.k) if found else None

    def find(self, stage: Stage[Outcome]) -> Outcome | None:
        return self.studies[stage] if stage in self.studies else self.pipeline.find(stage)

    def adding(self, stage: Stage[Outcome], outcome: Outcome) -> "Results":
        return replace(self, studies={**self.studies, stage: outcome})


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Measures for each K. Silhouettes have a row for each."""

    ks: tuple[int, ...]
    wss: Floats
    silhouettes: Floats
    bics: tuple[Mapping[str, float], ...]
    cophenetic: float


def analyse(project: Project, cache: Cache | None = None, monitor: ProgressMonitor | None = None) -> Results:
    """Without a chosen K, it takes the suggested one if stability is known, and the tree's widest gap until then."""
    pipeline = Pipeline(project, cache, monitor)
    space, (keys, names), prepared = pipeline.get(SPACE), items(pipeline), pipeline.get(PREPARED)
    if project.recipe.k is not None and not 1 <= project.recipe.k <= len(space):
        raise ArchClustError(
            f"K must be from 1 to the {len(space):,} {project.recipe.subject}, not {project.recipe.k}."
        )
    pipeline = pipeline.at(project.recipe.k or _provisional_k(pipeline))
    partition = partition_of(pipeline)
    notes = [*pipeline.scope.notes, *replacement_notes(pipeline.scope, prepared, project.recipe)]
    notes += [Note(partition.remark)] if partition.remark else []
    tree, projection, sums = (
        partition.tree or tree_of(pipeline),
        pipeline.get(PROJECTION),
        scatter(space, partition.labels),
    )
    _ = tree.order  # laid out here, and not on the thread that draws it
    return Results(pipeline, project, keys, names, prepared, space, projection, tree, partition, sums, tuple(notes))


def analyse_fully(
    project: Project, cache: Cache, monitor: ProgressMonitor, stability: bool, baseline: bool = True
) -> Results:
    """With the studies that a finished result has, as the command line and the exports want it."""
    results = analyse(project, cache, monitor)
    if stability:
        results.pipeline.get(STABILITY)
        results = analyse(project, cache, monitor)
    if stability and baseline and has_baseline(project.recipe):
        results.pipeline.get(BASELINE)
    results.pipeline.get(OUTLIERS)
    return results


def stability_is_automatic(results: Results) -> bool:
    name = results.recipe.method
    works_like = "average" if name == "ward" and not results.space.is_euclidean else name
    return len(results.keys) <= METHODS[works_like].automatic_up_to


def tree_of(pipeline: Pipeline) -> Tree:
    return (pipeline.get(COMPARISON).tree if pipeline.recipe.method == "consensus" else None) or pipeline.get(TREE)


def partition_of(pipeline: Pipeline) -> Partition:
    assert pipeline.recipe.k
    return (
        Partition(tree_of(pipeline).cut(pipeline.recipe.k))
        if pipeline.recipe.method == "consensus"
        else pipeline.get(PARTITION)
    )


def suggested_k(stability: Stability, recipe: Recipe) -> int:
    return stability.most_stable(tuple(k for k in stability.ks if k <= recipe.max_k) or stability.ks)


def _provisional_k(pipeline: Pipeline) -> int:
    if uses_seeds(pipeline.recipe):
        return len(pipeline.recipe.seeds)
    found = pipeline.find(STABILITY)
    return suggested_k(found, pipeline.recipe) if found else tree_of(pipeline).widest_gap(tested_ks(pipeline))


def _stability(pipeline: Pipeline) -> Stability:
    consensus = pipeline.get(COMPARISON).stability if pipeline.recipe.method == "consensus" else None
    return consensus or Resampler.of(pipeline).stability(pipeline.recipe.replicates)


def _diagnostics(pipeline: Pipeline) -> Diagnostics:
    space, tree = pipeline.get(SPACE), tree_of(pipeline)
    ks = tuple(sorted({*tested_ks(pipeline), pipeline.recipe.k or 2} - {1}))
    found = (
        [Partition(labels) for labels in tree.cuts(ks)]
        if pipeline.recipe.method == "consensus"
        else partitions(pipeline, ks)
    )
    return Diagnostics(
        ks,
        np.array([scatter(space, partition.labels).wss for partition in found]),
        silhouettes(space, np.array([partition.labels for partition in found]), pipeline.monitor),
        tuple(partition.bics for partition in found),
        cophenetic_correlation(space, tree, pipeline.monitor),
    )


def _grid_if_used(project: Project) -> Hashable:
    return compared_by(project) if project.recipe.method == "consensus" else None


def _diagnosed_by(project: Project) -> Hashable:
    recipe = project.recipe
    return fields(*CLUSTERED_BY, "seed", "max_k")(project), max(recipe.k or 0, recipe.max_k), _grid_if_used(project)


STABILITY = Stage("stability", lambda project: (resampled_by(project), _grid_if_used(project)), _stability, kept=6)
DIAGNOSTICS = Stage("diagnostics", _diagnosed_by, _diagnostics)
