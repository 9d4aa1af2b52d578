"""A grid of transforms × methods on the same objects and the same draws, and their consensus."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..engine.agreement import adjusted_rand, disagreements, matched
from ..engine.catalogue import METHODS, TRANSFORMS
from ..engine.memory import threads_that_fit
from ..engine.progress import ProgressMonitor
from ..engine.space import Space
from ..engine.stability import Stability, stability
from ..engine.tree import Tree
from ..engine.ward import ward
from ..model.arrays import Codes, Floats, Ints
from ..model.messages import ArchClustError
from ..model.project import Project
from .outliers import OUTLIERS, Outlier
from .pipeline import Pipeline, Stage, fields
from .replicates import Resampler, resampled_by
from .rules import MOST_IN_CONSENSUS, size_limit

COMPARED_REPLICATES = 30
REPLICATES_WITHOUT_CONSENSUS = 4  # a table too large for one takes seconds for each replicate of each recipe
SHORT_TITLES = {"clr": "clr", "alr": "alr", "ilr": "ilr", "proportions": "Proportions"}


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
        return f"{transform_title(self.transform)} · {METHODS[self.method].title}"


@dataclass(frozen=True, eq=False)
class Comparison:
    ks: tuple[int, ...]
    entries: tuple[Entry, ...]
    skipped: tuple[str, ...]  # the reason for each recipe that could not run
    tree: Tree | None = None  # of the consensus
    stability: Stability | None = None

    def labels(self, k: int) -> Ints:
        return np.array([entry.labels[self.ks.index(k)] for entry in self.entries])

    def reference(self, k: int) -> Ints:
        """The partition that the others are drawn against."""
        return self.tree.cut(k) if self.tree else self.labels(k)[0]

    def aligned(self, k: int) -> Ints:
        reference = self.reference(k)
        return np.array([matched(reference, labels) for labels in self.labels(k)])

    def loyalty(self, k: int) -> Floats:
        """For each object, the share of the recipes that put it with its cluster in the reference."""
        return (self.aligned(k) == self.reference(k)).mean(axis=0)

    def agreement(self, k: int) -> Floats:
        partitions = self.labels(k)
        return np.array([[adjusted_rand(these, those) for those in partitions] for these in partitions])


def transform_title(transform: tuple[str, ...]) -> str:
    return ", ".join(SHORT_TITLES.get(name, TRANSFORMS[name].title) for name in transform) or "No transform"


def grid_recipe(project: Project, transform: tuple[str, ...], method: str) -> Project:
    """The project with one recipe of the grid, exactly as it is compared."""
    return project.with_recipe(
        transform=transform,
        method=method,
        distance="euclidean",
        covariance="pooled",
        start="random",
        starts=100,
        seeds=(),
    )


def compared_by(project: Project) -> Hashable:
    neutral = grid_recipe(project, (), "ward").with_recipe(
        replicates=min(project.recipe.replicates, COMPARED_REPLICATES)
    )
    return resampled_by(neutral), fields("grid_transforms", "grid_methods")(project)


def replicates_compared(pipeline: Pipeline) -> int:
    most = COMPARED_REPLICATES if len(pipeline.scope.rows) <= MOST_IN_CONSENSUS else REPLICATES_WITHOUT_CONSENSUS
    return min(pipeline.recipe.replicates, most)


def _comparison(pipeline: Pipeline) -> Comparison:
    recipe = pipeline.recipe
    if pipeline.table.holds_distances or recipe.subject != "objects":
        raise ArchClustError("Recipes can be compared only when objects are clustered on their measurements.")
    grid = list(product(recipe.grid_transforms, (name for name in recipe.grid_methods if name != "consensus")))
    too_large = size_limit(len(pipeline.scope.rows), MOST_IN_CONSENSUS)
    entries, studies, skipped = [], [], []
    for done, (transform, method) in enumerate(grid):
        pipeline.monitor.report("Comparing recipes", done / len(grid))
        try:
            variant = pipeline.variant(grid_recipe(pipeline.project, transform, method))
            found = Resampler.of(variant).stability(replicates_compared(pipeline))
        except ArchClustError as refusal:
            skipped.append(f"{transform_title(transform)} · {METHODS[method].title}: {refusal}")
            continue
        labels, aris, totals = (
            np.array([getattr(at, name) for at in found.levels]) for name in ("labels", "ari", "total")
        )
        entries.append(Entry(transform, method, labels, aris, totals, variant.get(OUTLIERS)))
        studies.append(found)
    if len(entries) < 2:
        raise ArchClustError(" ".join(["A comparison needs two recipes that can run. Add to the grid.", *skipped[:1]]))
    consensus = (None, None) if too_large else _consensus(studies, pipeline.monitor)
    return Comparison(studies[0].ks, tuple(entries), tuple(skipped), *consensus)


def _consensus(studies: list[Stability], monitor: ProgressMonitor) -> tuple[Tree, Stability]:
    """Ward's tree of how seldom two objects share a cluster, over every recipe, replicate and K.

    Its stability is that of the same construction from each single draw, so that it never grades its own averages.
    """
    ks = studies[0].ks
    found = np.array([[study.levels[at_k].found for study in studies] for at_k in range(len(ks))])
    whole = np.array([[study.levels[at_k].labels for study in studies] for at_k in range(len(ks))], np.uint8)

    def tree_of(partitions: Codes, monitor: ProgressMonitor) -> Tree:
        return ward(Space.of_matrix(disagreements(partitions.reshape(-1, partitions.shape[-1]), monitor)), monitor)

    def replicate(number: int) -> tuple[Ints, Ints]:
        rows = np.flatnonzero(found[0, 0, number])
        return rows, tree_of(found[:, :, number, rows], monitor.silent()).cuts(ks)

    tree = tree_of(np.concatenate([whole, found.reshape(len(ks), -1, found.shape[-1])], axis=1), monitor)
    return tree, stability(tree.cuts(ks), replicate, found.shape[2], monitor.silent(), threads_that_fit(len(tree)))


COMPARISON = Stage("comparison", compared_by, _comparison, kept=4)
