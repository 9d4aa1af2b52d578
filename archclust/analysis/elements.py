"""The quantities on the axes of element plots: a variable, or the ratio of two."""

from dataclasses import dataclass

import numpy as np

from ..engine.discriminant import best_pairs
from ..model.arrays import Bools, Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Column, Role
from ..model.units import conversion
from .categories import categories
from .prepare import Replaced, replace_low
from .provenance import unknown_rows
from .results import Results

MOST_SEARCHED = 100  # variables
MOST_CLUSTERS_TOLD_APART = 20


@dataclass(frozen=True, eq=False)
class Quantity:
    title: str
    values: Floats  # NaN where missing: a plot shows nothing that was estimated
    replaced: Bools
    unit: str = ""


def plotted_rows(results: Results) -> Ints:
    """The objects of the analysis, then the unknowns."""
    return np.concatenate([results.pipeline.scope.rows, unknown_rows(results.project)])


def parts_of(project: Project, name: str) -> list[Column]:
    """The column of that name, or else the two that "A/B" names; none if there are no such."""
    numeric = {column.name: column for column in project.table.having(Role.MEASUREMENT, Role.AUXILIARY)}
    splits = [[name], *([name[:at].strip(), name[at + 1 :].strip()] for at, letter in enumerate(name) if letter == "/")]
    return next(([numeric[part] for part in parts] for parts in splits if all(part in numeric for part in parts)), [])


def quantity(results: Results, name: str, positive: bool) -> Quantity:
    parts, rows = parts_of(results.project, name), plotted_rows(results)
    recipe = Recipe(limit_share=results.recipe.limit_share, transform=("log10",) if positive or len(parts) > 1 else ())
    values, codes = zip(*(replace_low(column, rows, len(results.pipeline.scope.rows), recipe) for column in parts))
    replaced = np.any([~np.isin(code, (Replaced.NO, Replaced.ESTIMATED)) for code in codes], axis=0)
    if len(parts) == 1:
        return Quantity(pretty(name), values[0], replaced, parts[0].unit)
    factor = conversion(parts[0].unit, parts[1].unit) or 1.0
    return Quantity("/".join(pretty(column.name) for column in parts), factor * values[0] / values[1], replaced)


def chosen_elements(results: Results, wanted: int) -> list[str]:
    """Those that the user chose, filled up with the variables that best separate the clusters."""
    project = results.project
    chosen = [name for name in project.view.elements if parts_of(project, name)]
    names, step = results.prepared.measured.names, 1 + len(results.keys) // 1000
    sample = results.prepared.measured.values[::step, :MOST_SEARCHED]
    if len(chosen) < wanted and results.k <= MOST_CLUSTERS_TOLD_APART and np.isfinite(sample).all():
        pairs = best_pairs(np.log(sample, where=(sample > 0).all(axis=0), out=sample.copy()), results.labels[::step])
        names = tuple(dict.fromkeys(names[j] for pair in pairs for j in pair)) or names
    return [*chosen, *(name for name in names[: 2 * wanted] if name not in chosen)][:wanted]


def best_elements(results: Results, wanted: int) -> tuple[str, ...]:
    """The pair that best separates the classes on show, then the variables of the next best pairs."""
    view, frame = results.project.view, results.prepared.measured
    classes = categories(results, view.colour_by)
    labels, names = classes.labels if classes else results.labels, frame.names[:MOST_SEARCHED]
    if not 2 <= (np.bincount(labels)[1:] > 2).sum() <= 100 or len(names) < 2:
        raise ArchClustError("This needs two variables, and from 2 to 100 groups of at least three objects.")
    values = np.column_stack([quantity(results, name, view.log_axes).values[: len(labels)] for name in names])
    able = np.flatnonzero(~np.isnan(values).all(axis=0))
    values = np.log10(values[:, able]) if view.log_axes else values[:, able]
    pairs = best_pairs(np.where(np.isnan(values), np.nanmedian(values, axis=0), values), labels)
    return tuple(dict.fromkeys(names[able[j]] for pair in pairs for j in pair))[:wanted]
