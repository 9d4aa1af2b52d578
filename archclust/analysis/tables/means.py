"""The mean and spread of each variable in each class."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats, Ints
from ...model.cells import Status, limit_text
from ...model.recipe import Recipe
from ...model.table import Column
from ...model.view import GROUPS
from ..categories import Categories, categories, cluster_name, clusters_of, labels_in_use
from ..prepare import replace_limits
from ..results import Results
from ..view_settings import ChoiceSetting
from .shape import Field, ResultTable, TableDefinition, variable_field, with_unit

UNDETECTED = limit_text(np.nan, Status.BELOW_DETECTION)
MOSTLY_UNDETECTED = f"mostly {UNDETECTED}"
NOTE = (
    "Values below detection count as replaced; missing values do not count. "
    "The mean is a limit where most values are below detection, or any is above range."
)
MEASURED = "measured"
UNITS = ChoiceSetting(
    key="summaries.units",
    title="Show",
    titles={MEASURED: "The measured units", "transformed": "The transformed values"},
    default=MEASURED,
    letters=18,
)


@dataclass(frozen=True, eq=False)
class Moments:
    """For each variable: how many values it has, their mean, and their standard deviation (over n − 1)."""

    n: Ints
    mean: Floats
    sd: Floats

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        """Sum up an array of objects × variables, in which NaN is a missing value."""
        n = (~np.isnan(values)).sum(axis=0)
        mean = np.nansum(values, axis=0) / np.where(n > 0, n, np.nan)
        variance = np.nansum((values - mean) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan)
        return cls(n, mean, np.sqrt(variance))


def measured_means(results: Results, title: str, rows: Ints, classes: Categories, labels: list[int]) -> ResultTable:
    """Tabulate the ticked variables, as measured, for the classes with the given labels.

    `classes` has a label for each of the table's `rows`.
    """
    columns = results.recipe.variables(results.project.table)
    untransformed = Recipe(limit_share=results.recipe.limit_share, transform=())
    values = np.column_stack([replace_limits(column, rows, len(rows), untransformed)[0] for column in columns])
    fields = [variable_field([with_unit(column.name, column.unit) for column in columns])]
    for label in labels:
        name = classes.full_name(label)
        is_member = classes.labels == label
        moments = Moments.of(values[is_member])
        limits = [_as_limit(column.take(rows[is_member]), mean) for column, mean in zip(columns, moments.mean)]
        sd = np.where([bool(limit) for limit in limits], np.nan, moments.sd)
        relative_sd = 100 * sd / np.where(moments.mean > 0, moments.mean, np.nan)
        fields.append(Field(f"{name}\nn", moments.n, decimals=0))
        fields.append(Field(f"{name}\nmean", [limit or mean for limit, mean in zip(limits, moments.mean)]))
        fields.append(Field(f"{name}\nSD", sd))
        fields.append(Field(f"{name}\nRSD %", relative_sd, decimals=1))
    return ResultTable(title, fields, NOTE)


def _as_limit(members: Column, mean: float) -> str:
    """Write the limit that stands for a class's mean where it has no true one, and otherwise nothing."""
    if (members.status == Status.ABOVE_RANGE).any():
        return limit_text(float(f"{mean:.5g}"), Status.ABOVE_RANGE)
    is_below = members.status == Status.BELOW_DETECTION
    if 2 * np.count_nonzero(is_below) <= np.count_nonzero(~members.absent):
        return ""
    limits = members.values[is_below]
    if np.isnan(limits).any():
        return MOSTLY_UNDETECTED if (members.status == Status.MEASURED).any() else UNDETECTED
    # The mean is less than it would be with each of those values at its limit.
    return limit_text(float(f"{np.nanmean(members.values):.3g}"), Status.BELOW_DETECTION)


def _cluster_means(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    rows = results.pipeline.scope.rows
    return measured_means(results, "Cluster means", rows, clusters_of(results), labels_in_use(results.labels))


def _group_means(results: Results) -> ResultTable | None:
    table = results.project.table
    rows = np.flatnonzero(table.included)
    groups = categories(results, GROUPS, table.keys[rows])
    if not groups or not results.has_variables:
        return None
    return measured_means(results, "Group means", rows, groups, list(range(1, len(groups.names) + 1)))


def _transformed_means(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    transformed = results.prepared.transformed
    fields = [variable_field(transformed.names)]
    for label in labels_in_use(results.labels):
        moments = Moments.of(transformed.values[results.labels == label])
        fields.append(Field(f"{cluster_name(label)}\nmean", moments.mean))
        fields.append(Field(f"{cluster_name(label)}\nSD", moments.sd))
    return ResultTable("Transformed means", fields)


def _means_in_chosen_units(results: Results) -> ResultTable | None:
    if UNITS.value(results.project) == MEASURED:
        return _cluster_means(results)
    return _transformed_means(results)


CLUSTER_MEANS_TABLE = TableDefinition(_cluster_means)
GROUP_MEANS_TABLE = TableDefinition(_group_means)
TRANSFORMED_MEANS_TABLE = TableDefinition(_transformed_means)
MEANS_IN_CHOSEN_UNITS_TABLE = TableDefinition(_means_in_chosen_units, settings=(UNITS,))
