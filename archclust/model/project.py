"""Everything that a user's work consists of, as one immutable value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Bools, Ints, Texts
from .groups import Groups
from .messages import Note
from .quality import QualitySetup
from .recipe import Recipe
from .sourcing import Decisions, Library, MembershipRecipe
from .steps import AnyStep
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
    keys: frozenset[int]  # that its objects have in the project's table


@dataclass(frozen=True)
class Absentee:
    """Where an object stood when it was deleted or averaged, so that Restore can put it back there."""

    key: int
    sample: int | None = None  # the key of the mean that it went into, and whose standing it then shares
    group_mark: int | None = None
    is_unknown: bool = False
    analyses: tuple[str, ...] = ()  # the names of those that were confined to a subset with it


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    title: str = "Untitled"
    credit: str = ""
    import_report: tuple[Note, ...] = ()
    batches: tuple[Batch, ...] = ()  # the first file, then each that was appended
    batch_column: str = ""  # the description that shows each object's batch, once there are several
    steps: tuple[AnyStep, ...] = ()  # what has been done to the first batch to make the table, in order
    absentees: tuple[Absentee, ...] = ()
    analyses: tuple[Analysis, ...] = (Analysis(),)
    current: int = 0
    groups: Groups = ()
    grouping: tuple[str, ...] = ()  # how the groups came about, in sentences for the methods paragraph
    unknowns: frozenset[int] = frozenset()
    membership: MembershipRecipe = MembershipRecipe()
    libraries: tuple[Library, ...] = ()
    decisions: Decisions = ()
    quality: QualitySetup = QualitySetup()
    pin: Pin | None = None
    view: View = View()
    page: Page = Page()

    @classmethod
    def imported(cls, table: Table, title: str, report: tuple[Note, ...] = ()) -> "Project":
        """Start a project from a table that has just been read."""
        batch = Batch(title, table, frozenset(table.keys.tolist()))
        project = cls(table, title, import_report=report, batches=(batch,))
        if table.holds_distances:
            return project.with_recipe(transform=(), method="ward")
        return project

    @cached_property
    def history(self) -> tuple[str, ...]:
        """The steps in sentences, for people to read."""
        sentences = [step.wording or step.describe(self.table) for step in self.steps]
        return tuple(sentence for sentence in sentences if sentence)

    @cached_property
    def is_sample(self) -> Bools:
        """The rows that are neither standards nor blanks."""
        return self.quality.are_samples(self.table.keys)

    @property
    def ticked_samples(self) -> Bools:
        """The rows that may be clustered, sourced or used as references."""
        return self.table.included & self.is_sample

    @cached_property
    def sample_names(self) -> Texts:
        """The name of each row's sample, which its other readings share."""
        if self.quality.sample_column not in self.table.names:
            return self.table.ids
        names = self.table.column(self.quality.sample_column).texts
        return np.where(names == "", self.table.ids, names)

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

    def with_quality(self, **changes: Any) -> "Project":
        return replace(self, quality=replace(self.quality, **changes))

    def batch_of_rows(self) -> Ints:
        """Give the place among the batches of each row's own, or -1 for a row that was typed or pasted."""
        places = np.full(len(self.table), -1)
        for place, batch in enumerate(self.batches):
            places[np.isin(self.table.keys, list(batch.keys))] = place
        return places

    def free_keys(self, number: int) -> Ints:
        """Give keys for new objects, beyond those of every object that the project has held."""
        used = [int(self.table.keys.max())]
        used += [max(batch.keys, default=0) for batch in self.batches]
        used += [absentee.key for absentee in self.absentees]
        return max(used) + 1 + np.arange(number)

    def with_view(self, **changes: Any) -> "Project":
        return replace(self, view=replace(self.view, **changes))
