"""Settings as a script or the command line words them, applied to a project."""

from collections.abc import Iterable, Mapping
from typing import Any, get_type_hints

import msgspec
import numpy as np

from ..engine.catalogue import METHODS, all_parameters
from ..engine.ward import WARD
from ..model import edits
from ..model.library import grouped_by
from ..model.messages import ArchClustError, listing
from ..model.project import Project
from ..model.recipe import Recipe
from .rules import choose


def steps(transform: str | Iterable[str] | None) -> tuple[str, ...]:
    """Read a transform that is given as names, as one text with commas, or as None or "none"."""
    if transform is None:
        return ()
    names = [name.lower() for name in _names(transform)]
    return tuple(name for name in names if name not in ("", "none"))


def configured(project: Project, settings: Mapping[str, Any]) -> Project:
    """Apply the recipe's fields and parameters, with `variables`, `start_from` (ids) and `groups` (a column)."""
    changes = {name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()}
    if "variables" in changes:
        project = edits.use_only(project, _names(changes.pop("variables")))
    if "groups" in changes:
        project = grouped_by(project, changes.pop("groups"))
    if "start_from" in changes:
        changes["start"] = "seeds"
        changes["seeds"] = [_key(project, name) for name in _names(changes.pop("start_from"))]
    if "transform" in changes:
        changes["transform"] = steps(changes["transform"])
    if "grid_transforms" in changes:
        changes["grid_transforms"] = [steps(transform) for transform in changes["grid_transforms"]]
    if "weights" in changes:
        weights = dict(changes["weights"])
        changes["weights"] = [(project.table.column(name).name, float(weight)) for name, weight in weights.items()]
        changes.setdefault("distance", "weighted")
        changes.setdefault("weighting", "own")
    return choose(project, **_with_method(project.recipe, _typed(changes)))


def _with_method(recipe: Recipe, changes: dict[str, Any]) -> dict[str, Any]:
    """A method with its own transform and distance gives way to Ward if those, or K, are named and no method is."""
    method = METHODS[changes.get("method", recipe.method)]
    if method.own_transform is None:
        return changes
    names_distances = "transform" in changes or "distance" in changes
    if "method" in changes:
        if names_distances:
            raise ArchClustError(
                f"The method “{method.name}” chooses its own transform and distance. "
                "Leave those out, or name another method."
            )
        return changes
    if names_distances or changes.get("k") is not None:
        return changes | {"method": WARD.name}
    return changes


def _typed(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The values as the recipe holds them: lists become tuples, and whole numbers fractions where those are meant."""
    types = {name: type(parameter.default) for name, parameter in all_parameters().items()}
    types |= get_type_hints(Recipe)
    del types["parameters"]  # each is set by its own name
    typed = {}
    for name, value in changes.items():
        if name not in types:
            known = sorted({"variables", "groups", *types} - {"ticks"})
            raise ArchClustError(f"There is no setting “{name}”. Choose from {listing(known, 40)}.")
        try:
            typed[name] = msgspec.convert(value, types[name])
        except msgspec.ValidationError as error:
            raise ArchClustError(f"The setting “{name}” has the wrong kind of value: {error}.") from error
    return typed


def _names(names: str | Iterable[object]) -> list[str]:
    if isinstance(names, str):
        names = names.split(",")
    return [str(name).strip() for name in names]


def _key(project: Project, name: str) -> int:
    keys = project.table.keys[project.table.ids == name]
    if len(keys) != 1:
        raise ArchClustError(f"The id “{name}” belongs to {len(keys)} objects. Give an id that names exactly one.")
    return int(keys[0])
