"""The data itself: as reported, as prepared, and summed up by variable."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools, Floats
from ...model.cells import Status, limit_text, parse_cell
from ...model.groups import labels_of
from ...model.not_detected import undefined_cells
from ...model.project import Batch, Project
from ...model.quality import Kind
from ...model.table import DATA_SHEET, EXCLUDED, ROLES_HEADER, ROLES_SHEET, STATE_HEADER, UNKNOWN, Column, Role
from ..results import Results
from .shape import (
    NOT_CLUSTERED,
    Field,
    ResultTable,
    TableDefinition,
    cluster_field,
    reliability_field,
    variable_field,
    with_unit,
)

ONLY_DISTANCES = "A distance matrix has no variables."
TICKED_COLUMN = 1  # in the table of variables


def _reported(results: Results) -> ResultTable:
    table = results.project.table
    fields = [as_reported(column) for column in table.columns]
    if results.has_variables:
        fields.extend(_result_fields(results))
    states = _states(results.project)
    if any(states):
        fields.append(Field(STATE_HEADER, states))
    return ResultTable(DATA_SHEET, fields, keys=table.keys)


def _states(project: Project) -> list[str]:
    """Which objects are excluded, unknown, standards or blanks, so that they are so again when it is read back."""
    states = []
    kinds = project.quality.kinds_of(project.table.keys)
    for key, is_included, kind in zip(project.table.keys.tolist(), project.table.included, kinds):
        words = [] if is_included else [EXCLUDED]
        if kind != Kind.SAMPLE:
            words.append(kind)
        if key in project.unknowns:
            words.append(UNKNOWN)
        states.append(", ".join(words))
    return states


def _result_fields(results: Results) -> list[Field]:
    """The cluster, group and reliability of each row of the whole table."""
    project = results.project
    table = project.table
    clustered_rows = results.pipeline.scope.rows
    taken = {name.casefold() for name in table.names}

    def header(name: str) -> str:
        return f"{name} (ArchClust)" if name.casefold() in taken else name

    labels = np.full(len(table), NOT_CLUSTERED)
    labels[clustered_rows] = results.labels
    fields = [cluster_field(labels, header("Cluster"))]
    if project.groups:
        names = np.array(["", *(group.name for group in project.groups)], object)
        fields.append(Field(header("Group"), names[labels_of(project.groups, table.keys)]))
    if results.stability_at_k:
        reliability = np.full(len(table), np.nan)
        reliability[clustered_rows] = results.stability_at_k.reliability
        fields.append(reliability_field(header("Reliability %"), reliability))
    return fields


def imported(batch: Batch) -> ResultTable:
    """Tabulate a file as it was imported, before any edit."""
    return ResultTable(f"Imported {batch.title}", [as_reported(column) for column in batch.table.columns])


def as_reported(column: Column) -> Field:
    """Give a column in a spelling that reads back the same, whatever the lab's own was."""
    if not column.role.is_numeric:
        return Field(column.name, column.texts)
    cells = column.values.astype(object)
    for row in np.flatnonzero(np.isin(column.status, (Status.BELOW_DETECTION, Status.ABOVE_RANGE))):
        cells[row] = limit_text(column.values[row], Status(column.status[row]))
    as_written = (column.status == Status.UNREADABLE) | undefined_cells(column)
    cells[as_written] = column.texts[as_written]
    # An impossible value stays a number, and so does a zero, which as <LOD would take its error for a limit.
    for row in np.flatnonzero(np.isnan(column.values) & (column.status != Status.MISSING)):
        written = parse_cell(column.texts[row])
        if written.status == Status.MEASURED and not written.text:
            cells[row] = written.value
    return Field(_header(column), cells)


def _header(column: Column) -> str:
    return with_unit(column.name, column.unit) if column.role.is_numeric else column.name


def _roles(results: Results) -> ResultTable | None:
    """What each column is, so that the workbook reads back as the same project."""
    table = results.project.table
    if table.holds_distances:
        return None
    ticks = _ticks(results.project)
    rows = [
        (_header(column), column.name, column.role.value, column.unit, column.error_of, ticks.get(column.name, ""))
        for column in table.columns
    ]
    return ResultTable(ROLES_SHEET, [Field(header, cells) for header, cells in zip(ROLES_HEADER, zip(*rows))])


def _ticks(project: Project) -> dict[str, str]:
    """For each measurement, by name: "yes" if it is ticked, or else "no"."""
    ticked = set(project.recipe.variables(project.table))
    return {column.name: "yes" if column in ticked else "no" for column in project.table.having(Role.MEASUREMENT)}


def _prepared(results: Results) -> ResultTable | None:
    measured = results.prepared.measured
    if not measured.names:
        return None
    fields = [_ids_in_scope(results)]
    for column, name in enumerate(measured.names):
        header = with_unit(name, measured.units[column])
        replaced = results.prepared.replaced[:, column]
        fields.append(Field(header, measured.values[:, column], tone="flag", toned_by=replaced))
    return ResultTable("Prepared data", fields, "Shaded cells were replaced.", keys=results.pipeline.scope.keys)


def _transformed(results: Results) -> ResultTable | None:
    transformed = results.prepared.transformed
    if not transformed.names:
        return None
    fields = [Field(name, values) for name, values in zip(transformed.names, transformed.values.T)]
    return ResultTable("Transformed data", [_ids_in_scope(results), *fields], keys=results.pipeline.scope.keys)


def _ids_in_scope(results: Results) -> Field:
    table = results.project.table
    return Field(table.columns[0].name, table.ids[results.pipeline.scope.rows])


@dataclass(frozen=True, eq=False)
class Readings:
    """The cells of one variable, sorted by what they hold."""

    measured: Floats
    limits: Floats  # of the cells below detection; NaN where the limit is unknown
    above_range: int
    missing: int

    @classmethod
    def of(cls, column: Column, included: Bools) -> "Readings":
        values = column.values[included]
        status = column.status[included]
        measured = values[status == Status.MEASURED]
        limits = values[status == Status.BELOW_DETECTION]
        above_range = int((status == Status.ABOVE_RANGE).sum())
        return cls(measured, limits, above_range, missing=int(column.absent[included].sum()))

    @property
    def not_positive(self) -> int:
        return int((self.measured <= 0).sum())

    def quantile(self, share: float) -> float:
        return float(np.quantile(self.measured, share)) if self.measured.size else np.nan

    def replacement(self, limit_share: float) -> str:
        """Say which rules of replacement bear on these cells."""
        limit_is_known = self.limits > 0
        rules = []
        if limit_is_known.any():
            rules.append(f"below detection: {limit_share:g} × limit")
        if not limit_is_known.all():
            rules.append(f"unknown limit: {limit_share:g} × smallest")
        if self.not_positive:
            rules.append(f"zero, under a logarithm: {limit_share:g} × smallest")
        if self.above_range:
            rules.append("above range: its limit")
        if self.missing:
            rules.append("missing: nearest objects")
        return "; ".join(rules)


def variables(project: Project) -> ResultTable:
    """Tabulate each measurement's range and gaps. This needs no results, as it helps to choose the variables."""
    table = project.table
    columns = table.having(Role.MEASUREMENT)
    readings = [Readings.of(column, project.ticked_samples) for column in columns]
    objects = max(int(project.ticked_samples.sum()), 1)

    def percentages(header: str, counts: list[int]) -> Field:
        return Field(header, [float(f"{100 * count / objects:.3g}") for count in counts], tone="flag")

    fields = [
        variable_field([with_unit(column.name, column.unit) for column in columns]),
        Field("Ticked", list(_ticks(project).values())),
        Field("Least", [each.quantile(0) for each in readings]),
        Field("Median", [each.quantile(0.5) for each in readings]),
        Field("Most", [each.quantile(1) for each in readings]),
        percentages("Below detection\n%", [len(each.limits) for each in readings]),
        percentages("Missing\n%", [each.missing for each in readings]),
        percentages("Zero or less\n%", [each.not_positive for each in readings]),
        Field("Replacement", [each.replacement(project.recipe.limit_share) for each in readings]),
    ]
    return ResultTable("Variables", fields)


REPORTED_TABLE = TableDefinition(_reported)
ROLES_TABLE = TableDefinition(_roles)
PREPARED_TABLE = TableDefinition(_prepared, if_empty=ONLY_DISTANCES)
TRANSFORMED_TABLE = TableDefinition(_transformed, if_empty=ONLY_DISTANCES)
