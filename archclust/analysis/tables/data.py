"""The data itself: as reported, as prepared, and summed up by variable."""

import numpy as np

from ...engine.quality import variation_matrix
from ...model.arrays import Floats, Ints
from ...model.cells import Status, format_number
from ...model.groups import labels_of
from ...model.project import Project, Source
from ...model.recipe import Recipe
from ...model.table import DATA_SHEET, ROLES_HEADER, ROLES_SHEET, Column, Role
from ...model.view import CLUSTERS, GROUPS
from ..categories import categories
from ..prepare import replace_low
from ..results import Results
from .shape import Field, ResultTable, cluster_field, id_field


def reported(results: Results) -> ResultTable:
    project, table, added = results.project, results.project.table, []

    def header(name: str) -> str:
        return f"{name} (ArchClust)" if name.casefold() in map(str.casefold, table.names) else name

    clusters = categories(results, CLUSTERS, table.keys)
    if clusters and results.of_objects and not table.holds_distances:
        added.append(cluster_field(clusters.labels, header("Cluster")))
        if project.groups:
            names = np.array(["", *(group.name for group in project.groups)], object)
            added.append(Field(header("Group"), names[labels_of(project.groups, table.keys)]))
        if results.stability_at_k:
            reliability = np.full(len(table), np.nan)
            reliability[results.pipeline.scope.rows] = 100 * results.stability_at_k.reliability
            added.append(Field(header("Reliability %"), reliability, 0, "reliability"))
    return ResultTable(DATA_SHEET, [*map(_as_reported, table.columns), *added], keys=table.keys)


def roles(results: Results) -> ResultTable | None:
    table, ticked = results.project.table, set(results.recipe.variables(results.project.table))
    ticks = {c: "yes" if c in ticked else "no" for c in table.having(Role.MEASUREMENT)}
    rows = [(_header(c), c.name, c.role.value, c.unit, c.error_of, ticks.get(c, "")) for c in table.columns]
    return None if table.holds_distances else ResultTable(ROLES_SHEET, list(map(Field, ROLES_HEADER, zip(*rows))))


def imported(source: Source) -> ResultTable:
    return ResultTable(f"Imported {source.title}", [_as_reported(column) for column in source.table.columns])


def _as_reported(column: Column) -> Field:
    """In a spelling that reads back the same, whatever the lab's own was."""
    if not column.role.is_numeric:
        return Field(column.name, column.texts)
    cells = column.values.astype(object)
    for row in np.flatnonzero(column.status == Status.BELOW_DETECTION):
        cells[row] = f"<{format_number(column.values[row]) or 'LOD'}"
    unreadable = column.status == Status.UNREADABLE
    cells[unreadable] = column.texts[unreadable]
    return Field(_header(column), cells)


def _header(column: Column) -> str:
    return with_unit(column.name, column.unit) if column.role.is_numeric else column.name


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def prepared(results: Results) -> ResultTable | None:
    frame, scope, table = results.prepared.measured, results.pipeline.scope, results.project.table
    fields = [
        Field(with_unit(name, unit), values, None, "flag", codes)
        for name, unit, values, codes in zip(frame.names, frame.units, frame.values.T, results.prepared.replaced.T)
    ]
    ids = Field(table.columns[0].name, table.ids[scope.rows])
    return ResultTable("Prepared data", [ids, *fields], "Shaded cells were replaced.", scope.keys) if fields else None


def transformed(results: Results) -> ResultTable | None:
    frame, scope, table = results.prepared.transformed, results.pipeline.scope, results.project.table
    fields = [Field(name, values) for name, values in zip(frame.names, frame.values.T)]
    ids = Field(table.columns[0].name, table.ids[scope.rows])
    return ResultTable("Transformed data", [ids, *fields], keys=scope.keys) if fields else None


def measured_values(project: Project, columns: list[Column], rows: Ints, positive: bool = False) -> Floats:
    """With what is below detection replaced, but nothing estimated."""
    recipe = Recipe(limit_share=project.recipe.limit_share, transform=("log10",) if positive else ())
    return np.column_stack([replace_low(column, rows, len(rows), recipe)[0] for column in columns])


def cluster_means(results: Results) -> ResultTable | None:
    return _measured_means(results, CLUSTERS, results.pipeline.scope.rows, "Cluster means")


def group_means(results: Results) -> ResultTable | None:
    return _measured_means(results, GROUPS, np.flatnonzero(results.project.table.included), "Group means")


def transformed_means(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    frame, names = results.prepared.transformed, [f"Cluster {number}" for number in range(1, results.k + 1)]
    fields = [f for f in _summaries(frame.values, results.labels, names) if f.header.endswith(("mean", "SD"))]
    return ResultTable("Transformed means", [Field("Variable", frame.names), *fields])


def _measured_means(results: Results, source: str, rows: Ints, title: str) -> ResultTable | None:
    classes = categories(results, source, results.project.table.keys[rows])
    if not classes or not results.has_variables:
        return None
    columns = results.recipe.variables(results.project.table)
    names = [f"Cluster {name}" if source == CLUSTERS else name for name in classes.names]
    fields = _summaries(measured_values(results.project, columns, rows), classes.labels, names)
    note = "Values below detection count as replaced; missing values do not count."
    return ResultTable(title, [Field("Variable", [with_unit(c.name, c.unit) for c in columns]), *fields], note)


def _summaries(values: Floats, labels: Ints, names: list[str]) -> list[Field]:
    fields = []
    for label, name in enumerate(names, 1):
        own = values[labels == label]
        n = (~np.isnan(own)).sum(axis=0)
        mean = np.nansum(own, axis=0) / np.where(n > 0, n, np.nan)
        sd = np.sqrt(np.nansum((own - mean) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan))
        fields += [Field(f"{name}\nn", n, 0), Field(f"{name}\nmean", mean), Field(f"{name}\nSD", sd)]
        fields.append(Field(f"{name}\nRSD %", 100 * sd / np.where(mean > 0, mean, np.nan), 1))
    return fields


def variables(project: Project) -> ResultTable:
    table, share = project.table, project.recipe.limit_share
    columns, used = table.having(Role.MEASUREMENT), set(project.recipe.variables(table))
    summaries, tallies, rules = [], [], []
    for column in columns:
        values, status = column.values[table.included], column.status[table.included]
        measured, limits = values[status == Status.MEASURED], values[status == Status.BELOW_DETECTION]
        summaries.append(np.quantile(measured, [0, 0.5, 1]) if measured.size else [np.nan] * 3)
        tallies.append(
            100
            * np.array([len(limits), len(values) - len(limits) - len(measured), (measured <= 0).sum()])
            / max(len(values), 1)
        )
        applied = [
            ((limits > 0).any(), f"below detection: {share:g} × limit"),
            ((~(limits > 0)).any(), f"unknown limit: {share:g} × smallest"),
            (tallies[-1][2], f"zero, under a logarithm: {share:g} × smallest"),
            (tallies[-1][1], "missing: nearest objects"),
        ]
        rules.append("; ".join(text for applies, text in applied if applies))
    shares = zip(("Below detection\n%", "Missing\n%", "Zero or less\n%"), np.reshape(tallies, (-1, 3)).T)
    return ResultTable(
        "Variables",
        [
            Field("Variable", [with_unit(column.name, column.unit) for column in columns]),
            Field("Ticked", ["yes" if column in used else "no" for column in columns]),
            *(
                Field(header, values)
                for header, values in zip(("Least", "Median", "Most"), np.array(summaries).reshape(-1, 3).T)
            ),
            *(Field(header, [float(f"{share:.3g}") for share in values], None, "flag") for header, values in shares),
            Field("Replacement", rules),
        ],
    )


def variation_values(results: Results) -> tuple[list[str], Floats]:
    """Of the variables in use that a logarithm can take, with zeros replaced as for one."""
    frame = results.prepared.measured
    positive = frame.values > 0
    able = 2 * positive.sum(axis=0) >= len(positive)
    floors = results.recipe.limit_share * np.where(positive, frame.values, np.inf).min(axis=0)
    names = [name for name, keep in zip(frame.names, able) if keep]
    return names, variation_matrix(np.where(positive, frame.values, floors)[:, able]) if names else np.empty((0, 0))


def variation(results: Results) -> ResultTable | None:
    if not 2 <= len(results.prepared.measured.names) <= 200:
        return None
    names, matrix = variation_values(results)
    note = f"Variance of each log-ratio. Total variation: {matrix.sum() / max(2 * len(names), 1):.4g}."
    return ResultTable(
        "Variation", [Field("Variable", names), *(Field(n, row, 3) for n, row in zip(names, matrix))], note
    )


def scores(results: Results) -> ResultTable:
    fields = [Field(f"PC{number}", values) for number, values in enumerate(results.projection.scores.T[:50], 1)]
    return ResultTable("PCA scores", [id_field(results), cluster_field(results.labels), *fields], keys=results.keys)


def loadings(results: Results) -> ResultTable:
    found = results.projection
    rows = np.vstack([found.variances, 100 * found.shares, *([] if found.loadings is None else [found.loadings])])
    names = ["Variance", "% of variance", *results.prepared.transformed.names][: len(rows)]
    fields = [Field(f"PC{number}", values) for number, values in enumerate(rows.T[:50], 1)]
    return ResultTable("PCA loadings", [Field("Variable", names), *fields])
