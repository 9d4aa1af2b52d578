"""How figures name and describe single objects, with the settings that they share for it."""

from collections.abc import Sequence

import numpy as np

from ..analysis.categories import cluster_name
from ..analysis.results import Results
from ..analysis.view_settings import ColumnSetting, SwitchSetting
from ..engine.labels import UNGROUPED, per_object
from ..model.arrays import Texts
from ..model.messages import count
from ..model.table import Column, Role, Table

MOST_DESCRIPTIONS = 5
LONGEST_DESCRIPTION = 80  # letters


def _naming_columns(table: Table) -> Sequence[Column]:
    return table.having(Role.DESCRIPTION) if table.holds_distances else table.columns[1:]


LABEL_COLUMN = ColumnSetting(
    key="objects.label_column",
    title="Labels",
    columns=_naming_columns,
    title_of_none=lambda table: table.columns[0].name,
)
SHOW_TRUST = SwitchSetting(
    key="objects.show_trust",
    title="Show trust",
    default=True,
    help="Each cluster's Jaccard at the cut, and each object's reliability",
)


def object_labels(results: Results) -> Texts:
    """Name each thing that was clustered, from the chosen column if there is one."""
    column = LABEL_COLUMN.column(results.project)
    if column is None or not results.of_objects:
        return results.names
    rows = results.pipeline.scope.rows
    if column.role.is_numeric:
        return np.array([column.text(row) for row in rows], object)
    return column.texts[rows]


def count_clustered(results: Results, number: int) -> str:
    """Write "3 objects", or "3 variables" if those are what was clustered."""
    return count(number, "object" if results.of_objects else "variable")


def describe(results: Results, key: int) -> str:
    """Write the tooltip of an object: its name, its cluster, its group and its first few descriptions."""
    project = results.project
    table = project.table
    places = np.flatnonzero(results.keys == key)
    if key < 0:  # a variable; element plots show objects even while the variables are clustered
        return f"{results.names[places[0]]}\n{_cluster_line(results, places[0])}"
    row = table.rows_of(np.array([key]))[0]
    lines = [table.ids[row]]
    if places.size:
        lines.append(_cluster_line(results, places[0]))
    lines.extend(f"Group: {group.name}" for group in project.groups if key in group.keys)
    if key in project.unknowns:
        lines.append("Unknown")
    for column in table.having(Role.DESCRIPTION)[:MOST_DESCRIPTIONS]:
        if column.texts[row]:
            lines.append(f"{column.name}: {column.texts[row][:LONGEST_DESCRIPTION]}")
    return "\n".join(lines)


def _cluster_line(results: Results, place: int) -> str:
    label = results.labels[place]
    stability = results.stability_at_k
    line = cluster_name(label)
    if not stability:
        return line
    if label != UNGROUPED:
        line += f" (Jaccard {per_object(stability.jaccard, results.labels)[place]:.2f})"
    return f"{line}, reliability {stability.reliability[place]:.0%}"
