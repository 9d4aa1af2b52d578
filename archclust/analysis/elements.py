"""The quantities on the axes of element plots: a variable, or the ratio of two."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..engine.discriminant import best_pairs
from ..engine.labels import cluster_sizes
from ..model.arrays import Bools, Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Column, Role, Table
from ..model.units import conversion
from ..model.view import COLUMN
from .categories import categories, clusters_of
from .prepare import Replaced, replace_limits
from .provenance import unknown_rows
from .results import Results
from .view_settings import ViewSetting

MOST_VARIABLES_SEARCHED = 100
MOST_OBJECTS_SEARCHED = 1000
MOST_CLUSTERS_TOLD_APART_UNASKED = 20
MOST_CLASSES_TOLD_APART = 100

Formula = tuple[str, ...]  # the name of a column, or those of a numerator and a denominator


@dataclass(frozen=True, eq=False)
class Quantity:
    """The values on one axis, for each of the `plotted_rows`."""

    title: str
    values: Floats  # NaN where missing: a plot shows nothing that was estimated
    replaced: Bools
    unit: str = ""
    formula: Formula = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class QuantitiesSetting(ViewSetting[tuple[Formula, ...]]):
    """A formula for each axis of a plot. Plots with fewer axes use the first few."""

    default: tuple[Formula, ...] = ()
    axes: tuple[str, ...]  # the title of each

    def accepts(self, value: object) -> bool:
        if not isinstance(value, tuple):
            return False
        return all(isinstance(formula, tuple) and len(formula) in (1, 2) for formula in value)

    def chosen(self, project: Project) -> list[Formula]:
        """List the formulas that the user chose, except any whose columns can no longer be plotted."""
        plottable = {column.name for column in plottable_columns(project.table)}
        formulas = [tuple(part.removeprefix(COLUMN) for part in saved) for saved in self.value(project)]
        return [formula for formula in formulas if plottable.issuperset(formula)]

    def formulas(self, results: Results) -> list[Formula]:
        """List the formula of each axis: the chosen ones, then the variables that best separate the clusters."""
        if not results.has_variables:
            return []
        wanted = len(self.axes)
        formulas = self.chosen(results.project)
        if len(formulas) < wanted:
            best = _best_for_clusters(results)[: 2 * wanted]
            formulas += [(name,) for name in best if (name,) not in formulas]
        return formulas[:wanted]

    def in_force(self, results: Results) -> tuple[Formula, ...]:
        return self.value_for(self.formulas(results))

    @staticmethod
    def value_for(formulas: Iterable[Formula]) -> tuple[Formula, ...]:
        """Write formulas as the setting saves them."""
        return tuple(tuple(COLUMN + name for name in formula) for formula in formulas)


def plottable_columns(table: Table) -> Sequence[Column]:
    return table.having(Role.MEASUREMENT, Role.AUXILIARY)


def plotted_rows(results: Results) -> Ints:
    """List the table's rows that element plots show: the objects of the analysis, then the unknowns."""
    return np.concatenate([results.pipeline.scope.rows, unknown_rows(results.project)])


def quantity(results: Results, formula: Formula, positive: bool) -> Quantity:
    """Evaluate a formula. Values beyond a limit are replaced; so are zeros, in a ratio or if it must be `positive`."""
    if len(formula) == 1:
        return _variable(results, formula[0], positive)
    above = _variable(results, formula[0], positive=True)
    below = _variable(results, formula[1], positive=True)
    factor = conversion(above.unit, below.unit) or 1.0
    ratios = factor * above.values / below.values
    return Quantity(f"{above.title}/{below.title}", ratios, above.replaced | below.replaced, formula=formula)


def _variable(results: Results, name: str, positive: bool) -> Quantity:
    column = results.project.table.column(name)
    recipe = Recipe(limit_share=results.recipe.limit_share, transform=("log10",) if positive else ())
    values, codes = replace_limits(column, plotted_rows(results), len(results.pipeline.scope.rows), recipe)
    replaced = ~np.isin(codes, (Replaced.NO, Replaced.ESTIMATED))
    return Quantity(pretty(name), values, replaced, column.unit, (name,))


def best_for_colours(results: Results, log: bool) -> list[str]:
    """List the pair of variables that best separates the classes in colour, then those of the next best pairs."""
    classes = categories(results, results.project.view.colour_by) or clusters_of(results)
    names = _proposable(results)[:MOST_VARIABLES_SEARCHED]
    large_classes = np.count_nonzero(cluster_sizes(classes.labels) >= 3)
    if not 2 <= large_classes <= MOST_CLASSES_TOLD_APART or len(names) < 2:
        raise ArchClustError(
            f"This needs two variables, and from 2 to {MOST_CLASSES_TOLD_APART} groups of at least three objects."
        )
    values = np.column_stack([_variable(results, name, log).values[: len(classes.labels)] for name in names])
    usable = np.flatnonzero(~np.isnan(values).all(axis=0))
    values = np.log10(values[:, usable]) if log else values[:, usable]
    filled = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
    return _by_best_pairs([names[column] for column in usable], filled, classes.labels)


def _best_for_clusters(results: Results) -> list[str]:
    """A quick ranking, from a sample of the largest clusters. Where none can be made, it is the table's order."""
    measured = results.prepared.measured
    names = _proposable(results)
    columns = [measured.names.index(name) for name in names[:MOST_VARIABLES_SEARCHED]]
    step = 1 + len(results.keys) // MOST_OBJECTS_SEARCHED
    sample = measured.values[::step, columns]
    if sample.shape[1] < 2 or not np.isfinite(sample).all():
        return names
    logged_if_positive = np.log(sample, where=(sample > 0).all(axis=0), out=sample.copy())
    largest = 1 + np.argsort(-cluster_sizes(results.labels), kind="stable")[:MOST_CLUSTERS_TOLD_APART_UNASKED]
    labels = results.labels[::step]
    return _by_best_pairs(names, logged_if_positive, np.where(np.isin(labels, largest), labels, 0))


def _proposable(results: Results) -> list[str]:
    """The clustered variables that most finds have too, or a plot would open without its finds."""
    names = list(results.prepared.measured.names)
    table = results.project.table
    finds = unknown_rows(results.project)
    if not len(finds):
        return names
    shared = [name for name in names if np.mean(table.column(name).absent[finds]) <= 0.5]
    return shared if len(shared) >= 2 else names


def _by_best_pairs(names: Sequence[str], values: Floats, labels: Ints) -> list[str]:
    return list(dict.fromkeys(names[column] for pair in best_pairs(values, labels) for column in pair))
