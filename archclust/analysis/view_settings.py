"""The kinds of setting that a figure or a table can declare. The window makes a control for each kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from ..model.project import Project
from ..model.table import Column, Table
from ..model.view import COLUMN
from .results import Results

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False, kw_only=True)
class ViewSetting(ABC, Generic[Value]):
    """One thing that the user can choose about a figure or a table. Settings with the same key share their value."""

    key: str  # under which the project saves it, as "owner.name"
    title: str
    default: Value
    help: str = ""
    shown_with: "SwitchSetting | None" = None  # the switch without which this setting has no control
    objection: Callable[[Project], str] | None = None  # says why it has no effect for now, if it has none
    companions: "tuple[ViewSetting[Any], ...]" = ()  # rare settings, whose controls are behind this one's

    def value(self, project: Project) -> Value:
        """Give what the user chose, or the default if that is nothing that this setting can take."""
        chosen: Any = project.view.settings.get(self.key)
        return chosen if self.accepts(chosen) else self.default

    def in_force(self, results: Results) -> Value:
        """Give the value with anything that is chosen automatically written down, for a figure that is kept."""
        return self.value(results.project)

    def choose(self, project: Project, value: Any) -> Project:
        """Give the project with this setting changed."""
        return replace(project, view=project.view.with_setting(self.key, value))

    @abstractmethod
    def accepts(self, value: object) -> bool: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class SwitchSetting(ViewSetting[bool]):
    def accepts(self, value: object) -> bool:
        return isinstance(value, bool)


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberSetting(ViewSetting[float]):
    least: float
    most: float
    step: float

    def accepts(self, value: object) -> bool:
        return isinstance(value, int | float) and self.least <= value <= self.most


@dataclass(frozen=True, eq=False, kw_only=True)
class TextSetting(ViewSetting[str]):
    """A text with no control of its own, which a tab sets from what the user clicks."""

    default: str = ""

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)


@dataclass(frozen=True)
class Offer:
    """What a list shows: the title of each value, and the value in force."""

    titles: Mapping[str, str]
    chosen: str


@dataclass(frozen=True, eq=False, kw_only=True)
class ListSetting(ViewSetting[str]):
    """A setting whose value is picked from a list."""

    default: str = ""
    letters: int = 12  # the width of the list
    shows_title: bool = True  # not needed where the values explain themselves

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)

    @abstractmethod
    def offer(self, project: Project, results: Results | None) -> Offer: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceSetting(ListSetting):
    """One of a fixed list of values."""

    titles: Mapping[str, str]

    def accepts(self, value: object) -> bool:
        return value in self.titles

    def offer(self, project: Project, results: Results | None) -> Offer:
        return Offer(self.titles, self.value(project))


@dataclass(frozen=True, eq=False, kw_only=True)
class ColumnSetting(ListSetting):
    """A column of the table, or none."""

    columns: Callable[[Table], Sequence[Column]]  # those on offer
    title_of_none: Callable[[Table], str]

    def column(self, project: Project) -> Column | None:
        """Give the chosen column, if the table still has it."""
        name = self.value(project).removeprefix(COLUMN)
        return project.table.column(name) if name in project.table.names else None

    def offer(self, project: Project, results: Results | None) -> Offer:
        titles = {COLUMN + column.name: column.name for column in self.columns(project.table)}
        return Offer({"": self.title_of_none(project.table), **titles}, self.value(project))


@dataclass(frozen=True, eq=False, kw_only=True)
class RowsSetting(ViewSetting[tuple[tuple[str, ...], ...]]):
    """Rows of texts, each at least `width` long. A subclass says what they mean."""

    default: tuple[tuple[str, ...], ...] = ()
    width: int = 1

    def accepts(self, value: object) -> bool:
        return isinstance(value, tuple) and all(isinstance(row, tuple) and len(row) >= self.width for row in value)


@dataclass(frozen=True, eq=False, kw_only=True)
class VariablesSetting(RowsSetting):
    """Some of the variables that were clustered."""

    def names(self, project: Project) -> list[str]:
        return [row[0].removeprefix(COLUMN) for row in self.value(project)]

    @staticmethod
    def value_for(names: Sequence[str]) -> tuple[tuple[str, ...], ...]:
        return tuple((COLUMN + name,) for name in names)


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectsSetting(ViewSetting[tuple[int, ...]]):
    """Some objects, by their keys. The user chooses them by selecting them."""

    default: tuple[int, ...] = ()
    title_of_clearing: str

    def accepts(self, value: object) -> bool:
        return isinstance(value, tuple) and all(isinstance(key, int) for key in value)


@dataclass(frozen=True, eq=False, kw_only=True)
class ComponentsSetting(ViewSetting[tuple[int, int]]):
    """Two principal components, numbered from 1: the one across, and the one up."""

    def accepts(self, value: object) -> bool:
        if not isinstance(value, tuple) or len(value) != 2:
            return False
        return all(isinstance(number, int) and number >= 1 for number in value)

    def among(self, project: Project, count: int) -> tuple[int, int]:
        """Give the chosen pair, or the default if it lies beyond the `count` components that there are."""
        chosen = self.value(project)
        return chosen if max(chosen) <= count else self.default
