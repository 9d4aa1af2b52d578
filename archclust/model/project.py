"""Everything that a user's work consists of, as one immutable value."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arrays import Ints
from .groups import Groups
from .messages import Note
from .recipe import Recipe
from .sourcing import MembershipRecipe
from .table import Table
from .view import Page, View


@dataclass(frozen=True)
class Analysis:
    name: str = "All objects"
    recipe: Recipe = Recipe()
    subset: frozenset[int] | None = None  # the keys of the objects that it is confined to


@dataclass(frozen=True)
class Pin:
    """An earlier result, kept to compare with."""

    title: str
    keys: tuple[int, ...]
    labels: tuple[int, ...]


@dataclass(frozen=True)
class Batch:
    """A table as it was imported, which no edit touches."""

    title: str
    table: Table


Source = Batch


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    title: str = "Untitled"
    credit: str = ""
    import_report: tuple[Note, ...] = ()
    sources: tuple[Batch, ...] = ()  # the first file, then each appended batch
    analyses: tuple[Analysis, ...] = (Analysis(),)
    current: int = 0
    groups: Groups = ()
    grouping: tuple[str, ...] = ()  # how the groups came about, in sentences for the methods paragraph
    unknowns: frozenset[int] = frozenset()
    membership: MembershipRecipe = MembershipRecipe()
    pin: Pin | None = None
    history: tuple[str, ...] = ()  # what was done to the data, in sentences for the methods paragraph
    view: View = View()
    page: Page = Page()

    @classmethod
    def imported(cls, table: Table, title: str, report: tuple[Note, ...] = ()) -> "Project":
        """Start a project from a table that has just been read."""
        return cls(table, title, import_report=report, sources=(Batch(title, table),))

    @property
    def batches(self) -> tuple[Batch, ...]:
        return self.sources

    @property
    def analysis(self) -> Analysis:
        return self.analyses[self.current]

    @property
    def recipe(self) -> Recipe:
        return self.analysis.recipe

    def with_analysis(self, **changes: Any) -> "Project":
        analyses = list(self.analyses)
        analyses[self.current] = replace(self.analysis, **changes)
        return replace(self, analyses=tuple(analyses))

    def with_recipe(self, **changes: Any) -> "Project":
        return self.with_analysis(recipe=replace(self.recipe, **changes))

    def recording(self, sentence: str) -> "Project":
        return replace(self, history=(*self.history, sentence))

    def free_keys(self, number: int) -> Ints:
        """For new objects: beyond those of the table, and of the imported one, which may be restored."""
        tables = [self.table, *(source.table for source in self.sources[:1])]
        return max(table.keys.max() for table in tables) + 1 + np.arange(number)

    def with_view(self, **changes: Any) -> "Project":
        return replace(self, view=replace(self.view, **changes))
