"""The two ways to a tree, partitions and their stability: by running a method, or by combining Compare's recipes."""

from collections.abc import Hashable
from typing import Protocol

from ..engine.catalogue import METHODS
from ..engine.partition import Partition
from ..engine.stability import Stability
from ..engine.tree import Tree
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import Recipe
from .clustering import PARTITION, TREE, partitions
from .compare import COMPARISON, compared_by
from .pipeline import Pipeline
from .replicates import Resampler


class Procedure(Protocol):
    def tree(self, pipeline: Pipeline) -> Tree: ...

    def partition(self, pipeline: Pipeline) -> Partition:
        """Give the partition for the pipeline's K."""

    def partitions(self, pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]: ...

    def stability(self, pipeline: Pipeline) -> Stability: ...

    def also_reads(self, project: Project) -> Hashable:
        """Give what its results depend on, beyond the recipe's transform, distance, method and scheme."""


def procedure_of(recipe: Recipe) -> Procedure:
    if METHODS[recipe.method].combines_recipes:
        return _CombiningRecipes()
    return _RunningTheMethod()


class _RunningTheMethod:
    def tree(self, pipeline: Pipeline) -> Tree:
        return pipeline.get(TREE)

    def partition(self, pipeline: Pipeline) -> Partition:
        return pipeline.get(PARTITION)

    def partitions(self, pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
        return partitions(pipeline, ks)

    def stability(self, pipeline: Pipeline) -> Stability:
        return Resampler.of(pipeline).stability(pipeline.recipe.replicates)

    def also_reads(self, project: Project) -> Hashable:
        return None


class _CombiningRecipes:
    def tree(self, pipeline: Pipeline) -> Tree:
        tree, _ = self._consensus(pipeline)
        return tree

    def partition(self, pipeline: Pipeline) -> Partition:
        assert pipeline.recipe.k
        return Partition(self.tree(pipeline).cut(pipeline.recipe.k))

    def partitions(self, pipeline: Pipeline, ks: tuple[int, ...]) -> list[Partition]:
        return [Partition(labels) for labels in self.tree(pipeline).cuts(ks)]

    def stability(self, pipeline: Pipeline) -> Stability:
        _, stability = self._consensus(pipeline)
        return stability

    def also_reads(self, project: Project) -> Hashable:
        return compared_by(project)

    def _consensus(self, pipeline: Pipeline) -> tuple[Tree, Stability]:
        comparison = pipeline.get(COMPARISON)
        if comparison.tree is None or comparison.stability is None:
            raise ArchClustError("The recipes were compared with too little memory for a consensus. Use Ward.")
        return comparison.tree, comparison.stability
