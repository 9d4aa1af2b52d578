"""Which combinations of settings make sense. The window greys out, and the command line refuses, by the same rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS, SCHEMES, TRANSFORMS, all_parameters
from ..engine.distances import EUCLIDEAN, Distance
from ..engine.memory import bytes_needed, threads_that_fit
from ..engine.transforms import Transform
from ..engine.ward import WARD
from ..model.arrays import Bools
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import FIELDS, Recipe
from ..model.table import Column, Role
from .choices import forced_k, in_effect, starting_objects, steps_of


@dataclass(frozen=True)
class Coding:
    """The few values that a distance for coded data allows."""

    values: tuple[int, ...]
    words: str


CODINGS = {"binary": Coding((0, 1), "0 and 1"), "counts": Coding((0, 1, 2), "0, 1 and 2")}  # by a distance's need


def objection(project: Project) -> str:
    """Give the first thing wrong with the project's recipe, with its remedy, or nothing."""
    return _first(_objections(project))


def invalid_setting(recipe: Recipe) -> str:
    """Give the first unknown name or impossible value in a recipe, whatever its table, or nothing."""
    return _first(_invalid_settings(recipe))


def check(project: Project) -> None:
    """Refuse a project whose recipe cannot run."""
    if reason := objection(project):
        raise ArchClustError(reason)


def choose(project: Project, **changes: Any) -> Project:
    """Change fields or parameters of the recipe, and drop what the change rules out unless that was also chosen."""
    changes = _implied_by_method(project.recipe, changes) | changes
    distance = DISTANCES.get(changes.get("distance", ""))
    if distance and (distance.needs == "shares" or distance.needs in CODINGS):
        changes.setdefault("transform", ())
    if changes.get("k") is not None:
        changes = _freeing_k(project.recipe, changes["k"]) | changes
    return project.with_analysis(recipe=project.recipe.with_settings(**changes))


def size_limit(size: int, most: int) -> str:
    """Say why all the distances between so many objects cannot be held, or nothing."""
    if size > most:
        return f"stops at {most:,} objects; here are {size:,}"
    if size and threads_that_fit(size) < 1:
        return f"for {size:,} objects needs a computer with {bytes_needed(size) / 1e9:.1f} GB"
    return ""


def _implied_by_method(recipe: Recipe, changes: dict[str, Any]) -> dict[str, Any]:
    """A method that chooses K starts from its own answer. One with its own distance gives way to Ward for another."""
    present = METHODS.get(recipe.method)
    chosen = METHODS.get(changes.get("method", recipe.method))
    if chosen is None:
        return {}
    if chosen is not present:
        return {"k": None, "subject": "objects"} if chosen.chooses_k else {}
    wants_other_distance = changes.get("distance", EUCLIDEAN.name) != EUCLIDEAN.name
    wants_variables = not recipe.with_settings(**changes).of_objects
    if chosen.own_transform is not None and (wants_other_distance or wants_variables):
        return {"method": WARD.name}
    return {}


def _freeing_k(recipe: Recipe, k: int) -> dict[str, Any]:
    """The change that stops a method from growing its clusters from some other number of objects."""
    if recipe.method not in METHODS or forced_k(recipe) == k:
        return {}
    parameter = starting_objects(recipe)
    if parameter is None or parameter.only_if is None:
        return {}
    switch, _ = parameter.only_if
    return {switch.name: switch.default}


def _first(reasons: Iterator[str]) -> str:
    for reason in reasons:
        if reason:
            return reason
    return ""


def _objections(project: Project) -> Iterator[str]:
    """Each check may rely on those before it having passed. An empty reason is no objection."""
    yield from _invalid_settings(project.recipe)
    project = in_effect(project)
    if project.table.holds_distances:
        yield from _with_ready_distances(project.recipe)
    else:
        yield from _order_of_steps(project.recipe)
        yield from _distance_after_steps(project.recipe)
        yield from _distance_on_values(project)
    yield from _method_on_distance(project.recipe)
    yield from _size(project)
    yield from _subject(project.recipe)
    yield from _scheme(project)


def _invalid_settings(recipe: Recipe) -> Iterator[str]:
    for transform in (recipe.transform, *recipe.grid_transforms):
        for name in transform:
            yield TRANSFORMS.objection(name)
    for name in (recipe.method, *recipe.grid_methods):
        yield METHODS.objection(name)
    yield DISTANCES.objection(recipe.distance)
    declared = all_parameters()
    for name, _ in recipe.parameters:
        if name not in declared or name in FIELDS:
            yield f"This version of ArchClust has no parameter “{name}”. Update the program."
    for parameter in declared.values():
        yield parameter.objection(parameter.value(recipe))


def _with_ready_distances(recipe: Recipe) -> Iterator[str]:
    method = METHODS[recipe.method]
    if method.needs != "any":
        yield f"{method.title} needs measurements, and this table holds distances. Use Ward, a linkage or k-medoids."
    if recipe.transform or DISTANCES[recipe.distance] is not EUCLIDEAN or not recipe.of_objects:
        yield "This table holds ready distances, so no transform or other distance applies to it."


def _order_of_steps(recipe: Recipe) -> Iterator[str]:
    earlier = None  # the last step that did more than rescale
    for step in steps_of(recipe.transform):
        takes_negatives = step.needs == "any" and step.gives != "rescaled"
        if earlier and earlier.gives == "signed" and not takes_negatives:
            yield f"“{step.title}” cannot follow “{earlier.title}”, which gives negative values. Remove one of them."
        if earlier and step.needs_units:
            yield f"“{step.title}” needs values in their own units. Put it first."
        if step.gives != "rescaled":
            earlier = step


def _distance_after_steps(recipe: Recipe) -> Iterator[str]:
    distance = DISTANCES[recipe.distance]
    steps = steps_of(recipe.transform)
    if signed := _signed_step(steps):
        yield distance.signed_objection(signed, **distance.arguments(recipe))
        if distance.needs == "non-negative":
            yield f"{distance.title} needs values of zero or more, which “{signed.title}” does not give. Change either."
    if distance.needs == "shares" and not all(step.keeps_shares for step in steps):
        yield f"{distance.title} works on the counts or shares as they are. Set the transform to None."
    if distance.needs in CODINGS and steps:
        yield f"{distance.title} works on the values as they are. Set the transform to None."


def _signed_step(steps: list[Transform]) -> Transform | None:
    """The step that is to blame, if the transformed values can be negative."""
    signed = [step for step in steps if step.gives == "signed"]
    if not signed or steps[-1].gives == "positive":
        return None
    return signed[0]


def _distance_on_values(project: Project) -> Iterator[str]:
    table = project.table
    distance = DISTANCES[project.recipe.distance]
    if distance.needs == "any" or any(step.is_ordinal for step in steps_of(project.recipe.transform)):
        return
    allowed = CODINGS[distance.needs].words if distance.needs in CODINGS else "values of zero or more"
    for column in project.recipe.variables(table):
        for row in np.flatnonzero(_unfit_cells(column, distance) & project.ticked_samples).tolist():
            cell = f"{column.name} of object {table.ids[row]} is {column.text(row)}"
            yield f"{distance.title} needs only {allowed}, but {cell}. Choose another distance, or correct the cell."


def _unfit_cells(column: Column, distance: Distance) -> Bools:
    measured = column.status == Status.MEASURED
    if distance.needs not in CODINGS:
        return measured & (column.values < 0)
    is_code = measured & np.isin(column.values, CODINGS[distance.needs].values)
    return ~is_code & ~column.absent


def _method_on_distance(recipe: Recipe) -> Iterator[str]:
    method = METHODS[recipe.method]
    distance = DISTANCES[recipe.distance]
    if method.needs == "euclidean" and not distance.euclidean:
        yield f"{method.title} needs a distance of Euclidean type, not {distance.title}. Use Ward or k-medoids with it."
    if method.needs == "variables" and distance is not EUCLIDEAN:
        yield f"{method.title} sets the weights itself, so it needs the plain Euclidean distance."
    k = forced_k(recipe)
    if k is not None and (k < 2 or recipe.k not in (None, k)):
        yield f"Select one object for each cluster, at least two, for {method.title} to start from."


def _size(project: Project) -> Iterator[str]:
    method = METHODS[project.recipe.method]
    distance = DISTANCES[project.recipe.distance]
    if distance.euclidean and not method.pairwise:
        return
    culprit = method.title if distance.euclidean else f"The {distance.title} distance"
    if limit := size_limit(_most_items(project), method.most_pairwise):
        yield f"{culprit} holds every distance in memory, and {limit}. Use Ward with the Euclidean distance."


def _most_items(project: Project) -> int:
    if not project.recipe.of_objects:
        return len(project.recipe.variables(project.table))
    if project.analysis.subset is not None:
        return len(project.analysis.subset)
    return int(project.ticked_samples.sum())


def _subject(recipe: Recipe) -> Iterator[str]:
    if recipe.of_objects:
        return
    method = METHODS[recipe.method]
    distance = DISTANCES[recipe.distance]
    if not distance.clusters_variables:
        yield f"The {distance.title} distance applies to objects only. Use Euclidean to cluster variables."
    if not method.clusters_variables:
        yield f"{method.title} applies to objects only. Use Ward or a linkage to cluster variables."


def _scheme(project: Project) -> Iterator[str]:
    recipe = project.recipe
    scheme = SCHEMES[recipe.scheme]
    method = METHODS[recipe.method]
    distance = DISTANCES[recipe.distance]
    if scheme.needs_sample_weight and not (method.takes_sample_weight and recipe.of_objects):
        culprit = method.title if recipe.of_objects else "Clustering variables"
        need = f"which the {scheme.title.lower()} needs"
        yield f"{culprit} takes no weights for the objects, {need}. Choose another scheme."
    if scheme.remeasures:
        if distance.needs in CODINGS:
            yield f"{distance.title} works on codes, which have no errors of measurement. Choose another scheme."
        used = {column.name for column in recipe.variables(project.table)}
        if not any(column.error_of in used for column in project.table.having(Role.ERROR)):
            yield f"“{scheme.title}” needs a column of errors for a variable in use. Choose another scheme."
