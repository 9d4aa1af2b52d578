"""Stages of computation, and the cache that spares those whose inputs have not changed."""

import copy
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from ..engine.method import Method
from ..engine.options import AUTOMATIC
from ..engine.parallel import ONE_BLAS_THREAD
from ..engine.progress import ProgressMonitor
from ..model.arrays import Ints
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Table
from .choices import in_effect, method_of
from .largest_k import ALWAYS_AFFORDABLE, automatic_largest_k
from .rules import check
from .scope import Scope, scope_of

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Stage(Generic[Outcome]):
    name: str
    reads: Callable[[Project], Hashable]  # all that the outcome depends on, besides the numbers in scope
    run: Callable[["Pipeline"], Outcome]
    kept: int = 8  # how many outcomes the cache holds
    reads_scope: bool = True  # False for a stage of the whole table, whose key is just what it reads


class Cache:
    """The most recent outcomes of each stage, and those that are kept for good. Any thread may use it."""

    def __init__(self) -> None:
        self._recent: dict[Stage[Any], OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
        self._saved: dict[tuple[Stage[Any], Hashable], Any] = {}
        self._lock = threading.Lock()

    def find(self, stage: Stage[Outcome], key: Hashable) -> Outcome | None:
        with self._lock:
            if key not in self._recent[stage]:
                return self._saved.get((stage, key))
            self._recent[stage].move_to_end(key)
            return self._recent[stage][key]

    def store(self, stage: Stage[Outcome], key: Hashable, outcome: Outcome) -> None:
        with self._lock:
            self._recent[stage][key] = outcome
            if len(self._recent[stage]) > stage.kept:
                self._recent[stage].popitem(last=False)

    def keep(self, stage: Stage[Outcome], key: Hashable, outcome: Outcome) -> None:
        """Store an outcome for good: a result read from a project file is never computed again."""
        self._saved[stage, key] = outcome


class Pipeline:
    """A checked project, whose stages are computed when they are first asked for.

    Its project has the recipe that is in effect, so no stage need know that a method may have its own transform, or
    that the largest K and the number of replicates may be automatic.
    """

    def __init__(
        self,
        project: Project,
        cache: Cache | None = None,
        monitor: ProgressMonitor | None = None,
        scope: Scope | None = None,
    ) -> None:
        check(project)
        self.project = in_effect(project)
        self.cache = cache or Cache()
        self.monitor = monitor or ProgressMonitor()
        self.scope = scope or scope_of(project)
        repeats = self.scope.samples
        self.samples: Ints = np.arange(len(self.scope.rows)) if repeats is None else repeats  # of the objects, from 0
        if self.recipe.max_k == AUTOMATIC:
            self.project = self.project.with_recipe(max_k=self._automatic_largest_k())
        if self.recipe.replicates == AUTOMATIC:
            self.project = self.project.with_recipe(replicates=self.method.usual_replicates)

    @property
    def recipe(self) -> Recipe:
        return self.project.recipe

    @property
    def table(self) -> Table:
        return self.project.table

    @property
    def method(self) -> Method:
        return method_of(self.project)

    @property
    def clustered_samples(self) -> Ints | None:
        """The sample of each thing that is clustered, or None if each is its own."""
        if self.recipe.of_objects and self.samples.max() + 1 < len(self.samples):
            return self.samples
        return None

    def key(self, stage: Stage[Any]) -> Hashable:
        if not stage.reads_scope:
            return stage.reads(self.project)
        return self.scope.digest, stage.reads(self.project)

    def find(self, stage: Stage[Outcome]) -> Outcome | None:
        """Give a stage's outcome if it has been computed."""
        return self.cache.find(stage, self.key(stage))

    def get(self, stage: Stage[Outcome]) -> Outcome:
        """Give a stage's outcome, computing it if need be."""
        outcome = self.find(stage)
        if outcome is None:
            self.monitor.check()
            with ONE_BLAS_THREAD:
                outcome = stage.run(self)
            self.cache.store(stage, self.key(stage), outcome)
        return outcome

    def monitored(self, monitor: ProgressMonitor) -> "Pipeline":
        """Copy the pipeline, to report to another monitor."""
        other = copy.copy(self)
        other.monitor = monitor
        return other

    def at(self, k: int | None) -> "Pipeline":
        """Copy the pipeline, with another K."""
        other = copy.copy(self)
        other.project = self.project.with_recipe(k=k)
        return other

    def about(self, project: Project) -> "Pipeline":
        """Copy the pipeline, for a project with the same table and recipe, but perhaps other groups or another view."""
        other = copy.copy(self)
        other.project = project.with_analysis(recipe=self.recipe)
        return other

    def variant(self, project: Project) -> "Pipeline":
        """Start another recipe on the same objects, which neither reports progress nor crowds the cache."""
        return Pipeline(project, Cache(), self.monitor.silent(), scope_of(project, self.scope.rows))

    def _automatic_largest_k(self) -> int:
        if self.recipe.of_objects:
            return automatic_largest_k(self.method, len(self.samples), int(self.samples.max()) + 1)
        # Variables are not drawn, so a pair of them makes a cluster that can be tested.
        variables = len(self.scope.columns)
        return max(min(ALWAYS_AFFORDABLE, variables - 1), automatic_largest_k(self.method, variables, variables))
