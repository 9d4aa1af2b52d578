"""Settings as a script or the command line words them, applied to a project."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec
import numpy as np

from ..model import edits, groups
from ..model.messages import ArchClustError, listing
from ..model.project import Project
from ..model.recipe import Recipe
from .rules import choose


def steps(transform: str | Iterable[str] | None) -> tuple[str, ...]:
    names = transform.split(",") if isinstance(transform, str) else transform or ()
    return tuple(step for name in names if (step := name.strip().lower()) not in ("", "none"))


def configured(project: Project, settings: Mapping[str, Any]) -> Project:
    """Takes the recipe's fields, with `variables`, `start_from` (ids) and `groups` (a column)."""
    changes = {name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()}
    if "variables" in changes:
        project = edits.use_only(project, _names(changes.pop("variables")))
    if "groups" in changes:
        project = grouped_by(project, changes.pop("groups"))
    if "start_from" in changes:
        changes |= {"start": "seeds", "seeds": [_key(project, name) for name in _names(changes.pop("start_from"))]}
    if "transform" in changes:
        changes["transform"] = steps(changes["transform"])
    if "grid_transforms" in changes:
        changes["grid_transforms"] = [steps(transform) for transform in changes["grid_transforms"]]
    if "weights" in changes:
        changes["weights"] = [
            (project.table.column(name).name, float(q)) for name, q in dict(changes["weights"]).items()
        ]
        changes = {"distance": "weighted", "weighting": "own"} | changes
    known = [field.name for field in fields(Recipe)]
    for name in changes.keys() - known:
        raise ArchClustError(
            f"There is no setting “{name}”. Choose from {listing(['variables', 'groups', *known[1:]], 40)}."
        )
    try:
        typed = msgspec.convert(changes, Recipe)
    except msgspec.ValidationError as error:
        raise ArchClustError(f"A setting has the wrong kind of value: {error}.") from error
    return choose(project, **{name: getattr(typed, name) for name in changes})


def grouped_by(project: Project, name: str) -> Project:
    """Groups from a column, whose blanks are the unknowns."""
    table, column = project.table, project.table.column(name)
    texts = [column.text(row) for row in range(len(table))]
    blank = frozenset(key for key, text in zip(table.keys.tolist(), texts) if not text.strip())
    project = edits.set_groups(
        replace(project, unknowns=blank),
        groups.from_texts(texts, table.keys),
        edits.FROM_COLUMN.format(name),
        afresh=True,
    )
    return edits.tick_variables(project, [name], False)


def _names(names: str | Iterable[object]) -> list[str]:
    return [str(name).strip() for name in (names.split(",") if isinstance(names, str) else names)]


def _key(project: Project, name: str) -> int:
    keys = project.table.keys[project.table.ids == name]
    if len(keys) != 1:
        raise ArchClustError(f"The id “{name}” belongs to {len(keys)} objects. Give an id that names exactly one.")
    return int(keys[0])
