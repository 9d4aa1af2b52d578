"""A grid of transforms × methods on the same objects and the same draws, and their consensus."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..engine.agreement import adjusted_rand, matched
from ..engine.catalogue import METHODS, TRANSFORMS, grid_methods, parameters_of
from ..engine.consensus import CONSENSUS, consensus
from ..engine.distances import EUCLIDEAN
from ..engine.stability import Stability
from ..engine.tree import Tree
from ..model.arrays import Floats, Ints
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import Recipe
from .artefacts import Artefact, followed_by
from .choices import shows_own_partition
from .clustering import PARTITION
from .keys import clustered_by, drawn_by, ks_tested_by
from .largest_k import ALWAYS_AFFORDABLE
from .outliers import OUTLIERS, Outlier
from .pipeline import Pipeline, Stage
from .replicates import Resampler
from .rules import size_limit

COMPARED_REPLICATES = 30
REPLICATES_WITHOUT_CONSENSUS = 4  # a table too large for one takes seconds for each replicate of each recipe


@dataclass(frozen=True, eq=False)
class Entry:
    """One recipe of the grid. Its arrays have a row for each K."""

    transform: tuple[str, ...]
    method: str
    labels: Ints
    aris: Floats
    totals: Floats
    outliers: tuple[Outlier, ...]

    @property
    def title(self) -> str:
        return _entry_title(self.transform, self.method)


@dataclass(frozen=True, eq=False)
class Comparison:
    ks: tuple[int, ...]
    entries: tuple[Entry, ...]
    skipped: tuple[str, ...]  # the reason for each recipe that could not run
    tree: Tree | None = None  # of the consensus
    stability: Stability | None = None  # of the consensus

    def labels(self, k: int) -> Ints:
        """Give the (recipes, n) labels for one K."""
        row = self.ks.index(k)
        return np.array([entry.labels[row] for entry in self.entries])

    def reference(self, k: int) -> Ints:
        """Give the partition that the others are drawn against: the consensus, or else the first recipe's."""
        if self.tree is not None:
            return self.tree.cut(k)
        return self.labels(k)[0]

    def aligned(self, k: int) -> Ints:
        """Give the (recipes, n) labels, renumbered to match the reference."""
        reference = self.reference(k)
        return np.array([matched(reference, labels) for labels in self.labels(k)])

    def most_stable(self, k: int, artefacts: tuple[Artefact, ...]) -> Entry | None:
        """Give the recipe with the highest mean ARI, of those whose clusters follow no artefact."""
        row = self.ks.index(k)
        sound = [entry for entry in self.entries if not followed_by(entry.labels[row], artefacts)]
        return max(sound, key=lambda entry: np.nan_to_num(entry.aris[row]), default=None)

    def loyalty(self, k: int) -> Floats:
        """Give, for each object, the share of the recipes that put it with its cluster in the reference."""
        return (self.aligned(k) == self.reference(k)).mean(axis=0)

    def agreement(self, k: int) -> Floats:
        """Give the (recipes, recipes) adjusted Rand indices."""
        partitions = self.labels(k)
        return np.array([[adjusted_rand(these, those) for those in partitions] for these in partitions])


def transform_title(transform: tuple[str, ...]) -> str:
    """Name a transform briefly. An unknown step is named as it stands."""
    titles = []
    for name in transform:
        step = TRANSFORMS.get(name)
        if step is None:
            titles.append(name)
        else:
            titles.append(step.short_title or step.title)
    return ", ".join(titles) or "No transform"


def grid_recipe(project: Project, transform: tuple[str, ...], method_name: str) -> Project:
    """Give the project with one recipe of the grid, exactly as it is compared."""
    method = METHODS[method_name]
    defaults = {parameter.name: parameter.default for parameter in parameters_of([method])}
    settings = defaults | dict(method.grid_settings)
    recipe = project.recipe.with_settings(transform=transform, distance=EUCLIDEAN.name, method=method_name, **settings)
    return project.with_analysis(recipe=recipe)


def compared_methods(recipe: Recipe) -> list[str]:
    """List those of the recipe's grid methods that can be paired with a transform."""
    possible = grid_methods()
    return [name for name in recipe.grid_methods if name in possible]


def compared_by(project: Project) -> Hashable:
    """Give all that the comparison depends on: each of its recipes, and the draws that they share."""
    project = _with_ks_compared(project)
    recipe = project.recipe
    recipes = tuple(clustered_by(grid_recipe(project, transform, method)) for transform, method in _grid(recipe))
    fewer = project.with_recipe(replicates=min(recipe.replicates, COMPARED_REPLICATES))
    own_partition = clustered_by(project) if shows_own_partition(recipe) else None
    return recipes, ks_tested_by(project), own_partition, drawn_by(fewer)


def replicates_compared(pipeline: Pipeline) -> int:
    has_consensus = len(pipeline.scope.rows) <= CONSENSUS.most_pairwise
    most = COMPARED_REPLICATES if has_consensus else REPLICATES_WITHOUT_CONSENSUS
    return min(pipeline.recipe.replicates, most)


def _with_ks_compared(project: Project) -> Project:
    """Recipes are compared for K up to 10, and the K that is shown: more would be slow, and blur their consensus."""
    recipe = project.recipe
    if METHODS[recipe.method].combines_recipes:
        return project
    return project.with_recipe(max_k=min(recipe.max_k, ALWAYS_AFFORDABLE))


def _grid(recipe: Recipe) -> list[tuple[tuple[str, ...], str]]:
    return list(product(recipe.grid_transforms, compared_methods(recipe)))


def _entry_title(transform: tuple[str, ...], method: str) -> str:
    return f"{transform_title(transform)} · {METHODS.title(method)}"


def _comparison(pipeline: Pipeline) -> Comparison:
    if pipeline.table.holds_distances or not pipeline.recipe.of_objects:
        raise ArchClustError("Recipes can be compared only when objects are clustered on their measurements.")
    grid = _grid(pipeline.recipe)
    project = _with_ks_compared(pipeline.project)
    if shows_own_partition(project.recipe):
        project = project.with_recipe(k=pipeline.get(PARTITION).k or None)
    entries = []
    studies = []
    skipped = []
    for done, (transform, method) in enumerate(grid):
        pipeline.monitor.report("Comparing recipes", done / len(grid))
        try:
            variant = pipeline.variant(grid_recipe(project, transform, method))
            study = Resampler.of(variant).stability(replicates_compared(pipeline))
        except ArchClustError as refusal:
            skipped.append(f"{_entry_title(transform, method)}: {refusal}")
        else:
            entries.append(_entry(variant, study))
            studies.append(study)
    if len(entries) < 2:
        message = "A comparison needs two recipes that can run. Add to the grid."
        if skipped:
            message += f" {skipped[0]}"
        raise ArchClustError(message)

    ks = studies[0].ks
    if size_limit(len(pipeline.scope.rows), CONSENSUS.most_pairwise):
        return Comparison(ks=ks, entries=tuple(entries), skipped=tuple(skipped))
    tree, stability = consensus(studies, pipeline.samples, pipeline.monitor)
    return Comparison(ks=ks, entries=tuple(entries), skipped=tuple(skipped), tree=tree, stability=stability)


def _entry(variant: Pipeline, study: Stability) -> Entry:
    return Entry(
        transform=variant.recipe.transform,
        method=variant.recipe.method,
        labels=np.array([at_k.labels for at_k in study.by_k]),
        aris=np.array([at_k.ari for at_k in study.by_k]),
        totals=np.array([at_k.total for at_k in study.by_k]),
        outliers=variant.get(OUTLIERS),
    )


COMPARISON = Stage("comparison", compared_by, _comparison, kept=4)
