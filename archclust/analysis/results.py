"""The results of a project's current analysis, and the slower studies that can be added to them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.method import Method
from ..engine.partition import Partition
from ..engine.progress import ProgressMonitor
from ..engine.projection import Projection
from ..engine.quality import SumsOfSquares, cophenetic_correlation, silhouettes, sums_of_squares
from ..engine.space import Space
from ..engine.stability import Stability, StabilityAtK
from ..engine.tree import Tree
from ..model.arrays import Floats, Ints, Texts
from ..model.messages import ArchClustError, Note
from ..model.project import Project
from ..model.recipe import Recipe
from .artefacts import ARTEFACTS, Artefact
from .baseline import BASELINE, has_baseline
from .choices import forced_k
from .clustering import DISTINCT, PARTITION, tested_ks
from .keys import resampled_by, tested_by
from .outliers import OUTLIERS
from .pipeline import Cache, Outcome, Pipeline, Stage
from .prepare import Prepared, replacement_notes
from .procedures import procedure_of
from .quality.words import quality_notes
from .spaces import MEASURED_SPACE, PREPARED, PROJECTION, SPACE, items
from .suggestion import Suggestion


@dataclass(frozen=True, eq=False)
class Results:
    pipeline: Pipeline  # with K settled, or None where the method chose its own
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
    artefacts: tuple[Artefact, ...]  # that clusters might follow
    studies: Mapping[Stage[Any], Any] = field(default_factory=dict)  # those that are done, or drafts of them

    @cached_property
    def recipe(self) -> Recipe:
        """The recipe in effect, with K as the user left it."""
        return replace(self.pipeline.recipe, k=self.project.recipe.k)

    @property
    def method(self) -> Method:
        return self.pipeline.method

    @property
    def k(self) -> int:
        return self.partition.k

    @property
    def labels(self) -> Ints:
        return self.partition.labels

    @property
    def of_objects(self) -> bool:
        return self.recipe.of_objects

    @property
    def has_variables(self) -> bool:
        """Whether what is clustered has measurements to show."""
        return self.of_objects and not self.project.table.holds_distances

    @property
    def is_own_partition(self) -> bool:
        """Whether the method chose K, so that the groups may lie at different heights and leave objects out."""
        return self.pipeline.recipe.k is None

    @property
    def cut_k(self) -> int | None:
        """The K at which the views by K are marked: none for a method's own partition, which is none of theirs."""
        return None if self.is_own_partition else self.k

    @property
    def cuts_the_tree(self) -> bool:
        """Whether the clusters are branches of the tree that is shown."""
        return self.method.partitions is None or self.partition.tree is not None

    @cached_property
    def stability_at_k(self) -> StabilityAtK | None:
        """The stability of the partition that is shown. One population has none, as it would be perfect."""
        stability = self.find(STABILITY)
        if stability is None:
            return None
        if self.is_own_partition:
            return stability.own if self.k > 1 else None
        return stability.at(self.k)

    @cached_property
    def stability_by_k(self) -> Stability | None:
        """The stability for scripts, whose entry at this K is always that of the partition that is shown."""
        stability = self.find(STABILITY)
        if stability is None or stability.own is None or not self.is_own_partition:
            return stability
        cuts = [at_k for at_k in stability.by_k if at_k.k != self.k]
        return replace(stability, by_k=tuple(sorted([*cuts, stability.own], key=lambda at_k: at_k.k)))

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """Which K is suggested and which are supported. It is None until stability has been tested."""
        stability = self.find(STABILITY)
        if stability is None:
            return None
        return Suggestion.of(stability, self.find(BASELINE), self.artefacts, self.recipe.max_k)

    def find(self, stage: Stage[Outcome]) -> Outcome | None:
        """Give a study, or its draft, if there is one yet."""
        if stage in self.studies:
            return self.studies[stage]
        return self.pipeline.find(stage)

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
    own_silhouettes: Floats | None = None  # of the partition that the method found, if it chooses K


def analyse(project: Project, cache: Cache | None = None, monitor: ProgressMonitor | None = None) -> Results:
    """Cluster the project's current analysis, without the slower studies."""
    pipeline = Pipeline(project, cache, monitor)
    pipeline = pipeline.at(_k_to_show(pipeline))
    procedure = procedure_of(pipeline.recipe)
    partition = procedure.partition(pipeline)
    tree = partition.tree or procedure.tree(pipeline)
    _ = tree.order  # laid out here, and not on the thread that draws it

    prepared = pipeline.get(PREPARED)
    notes = [*quality_notes(project), *pipeline.scope.notes]
    notes += replacement_notes(pipeline.scope, prepared, pipeline.recipe)
    if partition.remark:
        notes.append(Note(partition.remark))
    notes += _identical_notes(pipeline, project.recipe.k)
    keys, names = items(pipeline)
    space = pipeline.get(SPACE)
    return Results(
        pipeline=pipeline,
        project=project,
        keys=keys,
        names=names,
        prepared=prepared,
        space=space,
        projection=pipeline.get(PROJECTION),
        tree=tree,
        partition=partition,
        scatter=sums_of_squares(space, partition.labels),
        notes=tuple(notes),
        artefacts=pipeline.get(ARTEFACTS),
    )


def analyse_fully(
    project: Project, cache: Cache, monitor: ProgressMonitor, stability: bool, baseline: bool = True
) -> Results:
    """Cluster, and run the studies that a finished result has, as the command line and the exports want it."""
    results = analyse(project, cache, monitor)
    if stability:
        results.pipeline.get(STABILITY)
        if baseline and has_baseline(project.recipe) and not results.is_own_partition:
            results.pipeline.get(BASELINE)
        results = analyse(project, cache, monitor)  # as the suggested K is now known
    results.pipeline.get(OUTLIERS)
    return results


def stability_is_automatic(results: Results) -> bool:
    """Say whether stability is quick enough to be tested without being asked for."""
    return len(results.keys) <= results.method.automatic_up_to


def _k_to_show(pipeline: Pipeline) -> int | None:
    """None is the method's own choice. Until stability suggests a K, the tree's widest gap stands in."""
    recipe = pipeline.recipe
    size = len(pipeline.get(MEASURED_SPACE))
    if recipe.k is not None:
        if not 1 <= recipe.k <= size:
            raise ArchClustError(f"K must be from 1 to the {size:,} {recipe.subject}, not {recipe.k}.")
        if pipeline.find(PARTITION) is None:  # one that was saved with the project is shown as it was
            return min(recipe.k, pipeline.get(DISTINCT))
        return recipe.k
    if pipeline.method.chooses_k:
        return None
    if only_k := forced_k(recipe):
        return only_k
    if stability := pipeline.find(STABILITY):
        return Suggestion.of(stability, pipeline.find(BASELINE), pipeline.get(ARTEFACTS), recipe.max_k).k_to_show
    return procedure_of(recipe).tree(pipeline).widest_gap(tested_ks(pipeline))


def _identical_notes(pipeline: Pipeline, chosen_k: int | None) -> list[Note]:
    if chosen_k is None or chosen_k <= pipeline.get(DISTINCT):
        return []
    distinct = pipeline.get(DISTINCT)
    size = len(pipeline.get(MEASURED_SPACE))
    text = (
        f"Some of the {size:,} {pipeline.recipe.subject} are identical, and only {distinct:,} differ, "
        f"so there can be {distinct:,} clusters and not {chosen_k:,}."
    )
    return [Note(text)]


def _stability(pipeline: Pipeline) -> Stability:
    return procedure_of(pipeline.recipe).stability(pipeline)


def _stability_reads(project: Project) -> Hashable:
    return resampled_by(project), procedure_of(project.recipe).also_reads(project)


def _diagnostics(pipeline: Pipeline) -> Diagnostics:
    procedure = procedure_of(pipeline.recipe)
    space = pipeline.get(SPACE)
    ks = tested_ks(pipeline)
    shown_k = pipeline.recipe.k
    if shown_k and shown_k > 1 and shown_k not in ks:
        ks = (*ks, shown_k)
    found = procedure.partitions(pipeline, ks)
    labels = np.array([partition.labels for partition in found])
    own_silhouettes = None
    if pipeline.method.chooses_k:
        own_labels = procedure.partition(pipeline.at(None)).labels
        own_silhouettes = silhouettes(space, own_labels[np.newaxis], pipeline.monitor)[0]
    return Diagnostics(
        ks=ks,
        wss=np.array([sums_of_squares(space, row).wss for row in labels]),
        silhouettes=silhouettes(space, labels, pipeline.monitor),
        bics=tuple(partition.bics for partition in found),
        cophenetic=cophenetic_correlation(space, procedure.tree(pipeline), pipeline.monitor),
        own_silhouettes=own_silhouettes,
    )


def _diagnostics_reads(project: Project) -> Hashable:
    return tested_by(project), procedure_of(project.recipe).also_reads(project)


STABILITY = Stage("stability", _stability_reads, _stability, kept=6)
DIAGNOSTICS = Stage("diagnostics", _diagnostics_reads, _diagnostics)
