"""Stages of computation, and the cache that spares those whose inputs have not changed."""

import copy
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..engine.progress import ProgressMonitor
from ..model.project import Project
from .rules import check
from .scope import Scope, scope_of

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Stage(Generic[Outcome]):
    name: str
    reads: Callable[[Project], Hashable]  # all that the outcome depends on, besides the numbers in scope
    run: Callable[["Pipeline"], Outcome]
    kept: int = 8  # how many outcomes the cache holds


class Cache:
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
        """For good: a result read from a project file is never computed again."""
        self._saved[stage, key] = outcome


class Pipeline:
    """A checked project, whose stages are computed when they are first asked for."""

    def __init__(
        self,
        project: Project,
        cache: Cache | None = None,
        monitor: ProgressMonitor | None = None,
        scope: Scope | None = None,
    ) -> None:
        check(project)
        self.project, self.recipe, self.table = project, project.recipe, project.table
        self.cache, self.monitor = cache or Cache(), monitor or ProgressMonitor()
        self.scope = scope or scope_of(project)

    def key(self, stage: Stage[Any]) -> Hashable:
        return self.scope.digest, stage.reads(self.project)

    def find(self, stage: Stage[Outcome]) -> Outcome | None:
        return self.cache.find(stage, self.key(stage))

    def get(self, stage: Stage[Outcome]) -> Outcome:
        outcome = self.find(stage)
        if outcome is None:
            self.monitor.check()
            outcome = stage.run(self)
            self.cache.store(stage, self.key(stage), outcome)
        return outcome

    def monitored(self, monitor: ProgressMonitor) -> "Pipeline":
        other = copy.copy(self)
        other.monitor = monitor
        return other

    def at(self, k: int | None) -> "Pipeline":
        other = copy.copy(self)
        other.project = self.project.with_recipe(k=k)
        other.recipe = other.project.recipe
        return other

    def about(self, project: Project) -> "Pipeline":
        """For a project that has the same table and recipe, but perhaps other groups or another view."""
        other = copy.copy(self)
        other.project = project
        return other.at(self.recipe.k)

    def variant(self, project: Project) -> "Pipeline":
        """Another recipe on the same objects, which neither reports progress nor crowds the cache."""
        return Pipeline(project, None, self.monitor.silent(), scope_of(project, self.scope.rows))


def fields(*names: str) -> Callable[[Project], tuple[Any, ...]]:
    return lambda project: tuple(getattr(project.recipe, name) for name in names)
