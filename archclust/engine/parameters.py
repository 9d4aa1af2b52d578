"""The kinds of parameter that a transform, distance or method can declare.

The panels, the command line, the checks, the cache keys and the methods paragraph are made from these declarations.
"""

import math
from dataclasses import dataclass
from typing import Any, TypeVar

from ..model.messages import ArchClustError, listing
from ..model.recipe import Recipe

Arguments = dict[str, Any]  # the values of parameters, by name, as a function takes them


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice:
    """Something that the user can pick from a list."""

    name: str  # in scripts and project files
    title: str
    help: str
    prose: str = ""  # for the methods paragraph
    cites: str = ""  # a key of analysis/references.py
    parameters: tuple["Parameter", ...] = ()

    def parameters_in_use(self, recipe: Recipe) -> list["Parameter"]:
        return [parameter for parameter in self.parameters if parameter.applies(recipe)]

    def arguments(self, recipe: Recipe) -> Arguments:
        """Give the value of each parameter in use. These, and nothing else of the recipe, reach the algorithm."""
        return {parameter.name: parameter.value(recipe) for parameter in self.parameters_in_use(recipe)}


SomeChoice = TypeVar("SomeChoice", bound=Choice)


class Catalogue(dict[str, SomeChoice]):
    """Choices by name. Looking up an unknown name is a refusal that lists the known ones."""

    def __init__(self, kind: str, *choices: SomeChoice) -> None:
        super().__init__({choice.name: choice for choice in choices})
        self.kind = kind

    def __missing__(self, name: str) -> SomeChoice:
        raise ArchClustError(self.objection(name))

    def objection(self, name: str) -> str:
        if name in self:
            return ""
        return f"There is no {self.kind} “{name}”. Choose from {listing(list(self), 20)}."

    def title(self, name: str) -> str:
        """Give the choice's title, or an unknown name as it stands."""
        return self[name].title if name in self else name


@dataclass(frozen=True, eq=False, kw_only=True)
class Parameter:
    name: str  # of the keyword argument, in scripts, and with dashes on the command line
    title: str
    help: str
    default: Any
    prose: str = ""  # for the methods paragraph, with {} for the value
    only_if: tuple["Parameter", str] | None = None  # another parameter, and the value that brings this one into use

    def value(self, recipe: Recipe) -> Any:
        return recipe.setting(self.name, self.default)

    def applies(self, recipe: Recipe) -> bool:
        if self.only_if is None:
            return True
        switch, wanted = self.only_if
        return bool(switch.value(recipe) == wanted)

    def objection(self, value: Any) -> str:
        """Say what is wrong with a value, or nothing."""
        return ""


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberParameter(Parameter):
    """A whole number if the default is one."""

    default: Any  # an int or a float
    bounds: tuple[float, float]
    step: float = 1  # of the arrows beside it in the window

    def objection(self, value: Any) -> str:
        least, most = self.bounds
        if not isinstance(value, int | float) or not least <= value <= most:
            return f"“{self.title}” must be from {least:,} to {most:,}, not {value}."
        if isinstance(self.default, int) and not isinstance(value, int):
            return f"“{self.title}” must be a whole number, not {value}."
        return ""


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceParameter(Parameter):
    """One of several named choices, each with its own words for the methods paragraph."""

    default: str
    choices: Catalogue[Any]

    def objection(self, value: Any) -> str:
        return self.choices.objection(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class VariableParameter(Parameter):
    """The name of a variable in use. Empty means the last one."""

    default: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightsParameter(Parameter):
    """Pairs of a variable's name and its weight. A variable that is not named weighs 1."""

    default: tuple[tuple[str, float], ...] = ()

    def objection(self, value: Any) -> str:
        if all(0 <= weight < math.inf for _, weight in value):
            return ""
        return "A weight must be zero or a positive number."


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectsParameter(Parameter):
    """One object for each cluster, which so settles K. The recipe holds their keys, and the method gets their rows."""

    default: tuple[int, ...] = ()
