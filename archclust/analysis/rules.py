"""Which combinations of settings make sense. The window greys out, and the command line refuses, by the same rules."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS, MOST_PAIRWISE, SCHEMES, TRANSFORMS, Choice
from ..engine.memory import bytes_needed, threads_that_fit
from ..engine.options import OPTIONS
from ..model.cells import Status
from ..model.messages import ArchClustError, listing
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Role

MOST_IN_CONSENSUS = 5000
ALLOWED_VALUES = {"binary": ("0 and 1", (0, 1)), "counts": ("0, 1 and 2", (0, 1, 2))}


def objection(project: Project) -> str:
    """The first thing wrong with the project's recipe, with its remedy, or nothing."""
    checks = (_transform(project.recipe), _distance(project), _method(project), _subject(project), _scheme(project))
    return next(chain(_names(project.recipe), *checks), "")


def check(project: Project) -> None:
    if reason := objection(project):
        raise ArchClustError(reason)


def choose(project: Project, **changes: Any) -> Project:
    """Change the recipe. A distance that works on the values as they are drops a transform that was not also chosen."""
    distance = DISTANCES.get(changes.get("distance", ""))
    if distance and distance.needs in ("shares", *ALLOWED_VALUES):
        changes.setdefault("transform", ())
    if changes.get("k") is not None and project.recipe.start == "seeds" and changes["k"] != len(project.recipe.seeds):
        changes.setdefault("start", "random")
    return project.with_recipe(**changes)


def uses_seeds(recipe: Recipe) -> bool:
    return recipe.start == "seeds" and "seeds" in METHODS[recipe.method].options


def _names(recipe: Recipe) -> Iterator[str]:
    steps = chain(recipe.transform, *recipe.grid_transforms)
    named: list[tuple[str, str, Mapping[str, Choice]]] = [("transform", step, TRANSFORMS) for step in steps]
    named += [("method", name, METHODS) for name in (recipe.method, *recipe.grid_methods)]
    named += [("distance", recipe.distance, DISTANCES)]
    named += [(name, getattr(recipe, name), option.choices) for name, option in OPTIONS.items() if option.choices]
    for kind, name, choices in named:
        if name not in choices:
            yield f"There is no {kind} “{name}”. Choose from {listing(list(choices), 20)}."
    for name, option in OPTIONS.items():
        (least, most), value = option.bounds, getattr(recipe, name)
        if not option.choices and not least <= value <= most:
            yield f"“{option.title}” must be from {least:,} to {most:,}, not {value}."
    if not all(0 <= weight < np.inf for _, weight in recipe.weights):
        yield "A weight must be zero or a positive number."


def _transform(recipe: Recipe) -> Iterator[str]:
    earlier = None  # the last step that did more than rescale
    for step in (TRANSFORMS[name] for name in recipe.transform):
        if earlier and earlier.gives == "signed" and (step.needs != "any" or step.gives == "rescaled"):
            yield f"“{step.title}” cannot follow “{earlier.title}”, which gives negative values. Remove one of them."
        if earlier and step.name == "proportions":
            yield f"“{step.title}” needs values in their own units. Put it first."
        earlier = earlier if step.gives == "rescaled" else step


def _distance(project: Project) -> Iterator[str]:
    recipe, table, distance = project.recipe, project.table, DISTANCES[project.recipe.distance]
    if table.holds_distances:
        if recipe.transform or recipe.distance != "euclidean" or recipe.subject != "objects":
            yield "This table holds ready distances, so no transform or other distance applies to it."
        return
    steps = [TRANSFORMS[name] for name in recipe.transform]
    signed = (
        next((step for step in steps if step.gives == "signed"), None) if "ranks" not in recipe.transform[-1:] else None
    )
    if signed and distance.name == "weighted" and recipe.weighting == "mean":
        yield f"Weights of 1/mean² mean nothing after “{signed.title}”. Choose other weights, or another transform."
    if signed and distance.needs == "non-negative":
        yield f"{distance.title} needs values of zero or more, which “{signed.title}” does not give. Change either."
    if distance.needs == "shares" and any(step.name not in ("proportions", "closure") for step in steps):
        yield f"{distance.title} works on the counts or shares as they are. Set the transform to None."
    if distance.needs in ALLOWED_VALUES and steps:
        yield f"{distance.title} works on the values as they are. Set the transform to None."
    if distance.needs == "any" or "ranks" in recipe.transform:
        return
    words, allowed = ALLOWED_VALUES.get(distance.needs, ("values of zero or more", ()))
    for column in recipe.variables(table):
        measured = column.status == Status.MEASURED
        wrong = measured & (~np.isin(column.values, allowed) if allowed else column.values < 0)
        wrong |= bool(allowed) & (column.status == Status.BELOW_DETECTION)
        for row in np.flatnonzero(wrong & table.included)[:1]:
            cell = f"{column.name} of object {table.ids[row]} is {column.text(row)}"
            yield f"{distance.title} needs only {words}, but {cell}. Choose another distance, or correct the cell."


def _method(project: Project) -> Iterator[str]:
    recipe, table = project.recipe, project.table
    method, distance = METHODS[recipe.method], DISTANCES[recipe.distance]
    if table.holds_distances and (method.needs != "any" or method.name == "consensus"):
        yield f"{method.title} needs measurements, and this table holds distances. Use Ward, a linkage or k-medoids."
    if method.needs == "euclidean" and not distance.euclidean:
        yield f"{method.title} needs a distance of Euclidean type, not {distance.title}. Use Ward or k-medoids with it."
    if method.needs == "variables" and distance.name != "euclidean":
        yield f"{method.title} sets the weights itself, so it needs the plain Euclidean distance."
    if uses_seeds(recipe) and (len(recipe.seeds) < 2 or recipe.k not in (None, len(recipe.seeds))):
        yield "Select one object for each cluster, at least two, for k-means to start from."
    size = _most_items(project)
    if method.pairwise or method.name == "consensus" or not distance.euclidean:
        culprit = method.title if distance.euclidean else f"The {distance.title} distance"
        if limit := size_limit(size, MOST_IN_CONSENSUS if method.name == "consensus" else MOST_PAIRWISE):
            yield f"{culprit} holds every distance in memory, and {limit}. Use Ward with the Euclidean distance."


def size_limit(size: int, most: int) -> str:
    """Why all the distances between so many objects cannot be held, or nothing."""
    if size > most:
        return f"stops at {most:,} objects; here are {size:,}"
    if size and threads_that_fit(size) < 1:
        return f"for {size:,} objects needs a computer with {bytes_needed(size) / 1e9:.1f} GB"
    return ""


def _subject(project: Project) -> Iterator[str]:
    recipe = project.recipe
    if recipe.subject == "variables":
        method, distance = METHODS[recipe.method], DISTANCES[recipe.distance]
        if distance.name in ("weighted", "mahalanobis"):
            yield f"The {distance.title} distance applies to objects only. Use Euclidean to cluster variables."
        if method.needs == "variables" or method.name in ("gaussian", "consensus"):
            yield f"{method.title} applies to objects only. Use Ward or a linkage to cluster variables."


def _scheme(project: Project) -> Iterator[str]:
    recipe, method = project.recipe, METHODS[project.recipe.method]
    if recipe.scheme == "soft" and not (method.takes_sample_weight and recipe.subject == "objects"):
        culprit = method.title if recipe.subject == "objects" else "Clustering variables"
        yield f"{culprit} takes no weights for the objects, which the soft bootstrap needs. Choose another scheme."
    if recipe.scheme == "errors":
        if (distance := DISTANCES[recipe.distance]).needs in ALLOWED_VALUES:
            yield f"{distance.title} works on codes, which have no errors of measurement. Choose another scheme."
        used = {column.name for column in recipe.variables(project.table)}
        if not any(column.error_of in used for column in project.table.having(Role.ERROR)):
            yield f"“{SCHEMES['errors'].title}” needs a column of errors for a variable in use. Choose another scheme."


def _most_items(project: Project) -> int:
    if project.recipe.subject == "variables":
        return len(project.recipe.variables(project.table))
    subset = project.analysis.subset
    return int(project.table.included.sum()) if subset is None else len(subset)
