"""What the editor does to cells, rows and columns: each takes a project and gives a new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .arrays import Ints
from .cells import Cell, Status, parse_cell
from .chemistry import recognise
from .messages import ArchClustError
from .project import Project
from .table import MAX_CELLS, MAX_OBJECTS, Column, Role, Table
from .view import COLUMN

EDITED = "Some reported values were edited."


def set_cells(project: Project, rows: Ints, texts: Mapping[str, Sequence[str]], comma: bool = False) -> Project:
    """`texts` has, for each named column, one for each of the rows. With `comma`, 1,234 has a decimal comma."""
    table, changed = project.table, []
    for name, own in texts.items():
        column = table.column(name)
        cells = [_typed(table, column, row, text, comma) for row, text in zip(rows.tolist(), own)]
        new = Column.of_cells(name, column.role, cells)
        if [new.text(place) for place in range(len(rows))] != [column.text(row) for row in rows]:
            changed.append(column.with_rows(rows, new))
    if not changed:
        return project
    if any(column.role is Role.MEASUREMENT for column in changed) and EDITED not in project.history:
        project = project.recording(EDITED)
    return replace(project, table=table.with_columns(changed))


def _typed(table: Table, column: Column, row: int, text: str, comma: bool) -> Cell:
    if not column.role.is_numeric:
        return Cell(np.nan, Status.MISSING, text.strip())
    if text == column.text(row):
        return Cell(column.values[row], Status(column.status[row]), column.texts[row])
    cell = parse_cell(text, "," if comma and "." not in text else "", column.unit)
    if cell.status == Status.UNREADABLE:
        raise ArchClustError(
            f"“{text[:60]}” cannot be read as {column.name} of object {table.ids[row]}, so nothing was changed. "
            "Give a number such as 1.25, a limit such as <0.5, or a blank."
        )
    return cell


def insert_rows(project: Project, at: int, number: int) -> Project:
    table = _reshapeable(project.table)
    check_size(len(table) + number, len(table.columns))
    keys = project.free_keys(number)
    order = np.insert(np.arange(len(table)), at, len(table) + np.arange(number))
    ids = Column.of_texts("", Role.ID, [f"New {key + 1}" for key in keys])
    columns = tuple(
        c.followed_by(ids if c.role is Role.ID else Column.blank("", c.role, number)) for c in table.columns
    )
    longer = Table(columns, np.append(table.keys, keys), np.append(table.included, np.ones(number, bool)))
    return replace(project, table=longer.take(order))


def delete_rows(project: Project, keys: Iterable[int]) -> Project:
    kept = np.flatnonzero(~np.isin(_reshapeable(project.table).keys, list(keys)))
    if not kept.size:
        raise ArchClustError("A table needs at least one row. To start afresh, open another file.")
    return with_table(project, project.table.take(kept))


def with_table(project: Project, table: Table) -> Project:
    """Forgets the objects that the table no longer has, as their keys may be given out again."""
    alive, pin = frozenset(table.keys.tolist()), project.pin
    if pin and not alive.issuperset(key for key in pin.keys if key >= 0):
        pairs = [pair for pair in zip(pin.keys, pin.labels) if pair[0] in alive]
        pin = replace(pin, keys=tuple(p[0] for p in pairs), labels=tuple(p[1] for p in pairs)) if pairs else None
    groups = tuple(replace(group, keys=group.keys & alive) for group in project.groups)
    analyses = tuple(replace(a, subset=None if a.subset is None else a.subset & alive) for a in project.analyses)
    return replace(project, table=table, groups=groups, analyses=analyses, unknowns=project.unknowns & alive, pin=pin)


def insert_column(project: Project, at: int, column: Column) -> Project:
    table, at = project.table, max(at, 1)
    if column.role is Role.MEASUREMENT:
        _reshapeable(table)
    check_size(len(table), len(table.columns) + 1)
    column = replace(column, name=_new_name(table, column.name))
    return replace(project, table=replace(table, columns=(*table.columns[:at], column, *table.columns[at:])))


def delete_columns(project: Project, names: Iterable[str]) -> Project:
    """A measurement's errors go with it."""
    table, gone = _reshapeable(project.table), set(names)
    if table.columns[0].name in gone:
        raise ArchClustError("The ids cannot be deleted. Give another column the role of id first.")
    columns = tuple(column for column in table.columns if column.name not in gone and column.error_of not in gone)
    return _renamed_in_settings(replace(project, table=replace(table, columns=columns)), dict.fromkeys(gone, ""))


def rename_column(project: Project, old: str, new: str) -> Project:
    if new.strip() == old:
        return project
    table, new = project.table, _new_name(project.table, new)
    columns = [replace(column, name=new) if column.name == old else column for column in table.columns]
    for place, column in enumerate(columns):
        if column.error_of == old:
            follows = column.name == f"{old} error" and f"{new} error" not in table.names
            columns[place] = replace(column, error_of=new, name=f"{new} error" if follows else column.name)
    return _renamed_in_settings(replace(project, table=replace(table, columns=tuple(columns))), {old: new})


def set_role(project: Project, names: Sequence[str], role: Role) -> Project:
    table = _reshapeable(project.table)
    if table.columns[0].name in names and role is not Role.ID:
        raise ArchClustError("The table needs its ids. Give another column the role of id, and this one is freed.")
    if role is Role.ID and len(names) > 1:
        raise ArchClustError("Only one column can hold the ids. Select just that one.")
    columns = [_in_role(column, role) if column.name in names else column for column in table.columns]
    if role is Role.ID and (place := table.names[names[0]]):
        columns = [columns.pop(place), _in_role(columns[0], Role.DESCRIPTION), *columns[1:]]
    measured = [column.name for column in columns if column.role is Role.MEASUREMENT]
    for place, column in enumerate(columns):
        if column.role is Role.ERROR and column.error_of not in measured:
            before = [other.name for other in columns[:place] if other.role is Role.MEASUREMENT]
            owner = owner_of_errors(column.name, measured, before) if column.name in names else ""
            columns[place] = replace(column, error_of=owner, role=Role.ERROR if owner else Role.AUXILIARY)
    return replace(project, table=replace(table, columns=tuple(columns)))


def owner_of_errors(name: str, measurements: Sequence[str], before: Sequence[str]) -> str:
    """The measurement of the same analyte, or else the last one `before` the column."""
    analyte = recognise(name)
    owner = analyte.formula if analyte and analyte.formula in measurements else next(reversed(before), "")
    if not owner:
        raise ArchClustError(f"“{name}” has no measurement before it to be the errors of. Put it after one.")
    return owner


def set_unit(project: Project, names: Sequence[str], unit: str) -> Project:
    """States the unit that the numbers are in, and leaves them as they are."""
    owned = (c for c in project.table.columns if (c.name in names or c.error_of in names) and c.role.is_numeric)
    return replace(project, table=project.table.with_columns(replace(column, unit=unit.strip()) for column in owned))


def restore_imported(project: Project) -> Project:
    return with_table(replace(project, history=(), sources=project.sources[:1]), project.sources[0].table)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_OBJECTS or rows * columns > MAX_CELLS:
        raise ArchClustError(f"A table holds at most {MAX_OBJECTS:,} objects and {MAX_CELLS:,} cells. Add less.")


def _reshapeable(table: Table) -> Table:
    if table.holds_distances:
        raise ArchClustError("A distance matrix keeps its shape. To leave an object out, untick it.")
    return table


def _new_name(table: Table, name: str) -> str:
    name = " ".join(name.split())
    if not name or name in table.names:
        raise ArchClustError(f"A column needs a name of its own, and “{name}” is {'taken' if name else 'empty'}.")
    return name


def _in_role(column: Column, role: Role) -> Column:
    if role.is_numeric == column.role.is_numeric:
        return replace(column, role=role, error_of=column.error_of if role is Role.ERROR else "")
    texts = [column.text(row) for row in range(len(column.texts))]
    if not role.is_numeric:
        return replace(Column.of_texts(column.name, role, texts), header=column.header, unit=column.unit)
    cells = {text: parse_cell(text, unit=column.unit) for text in set(texts)}
    found = Column.of_cells(column.name, role, [cells[text] for text in texts])
    return replace(found, header=column.header, unit=column.unit)


def _renamed_in_settings(project: Project, new: Mapping[str, str]) -> Project:
    """An empty new name is that of a deleted column."""

    def renamed(name: str, prefix: str = "") -> str:
        bare = name.removeprefix(prefix)
        return new[bare] and prefix + new[bare] if name.startswith(prefix) and bare in new else name

    analyses, view = [], project.view
    for analysis in project.analyses:
        recipe = analysis.recipe
        ticks = tuple((renamed(name), tick) for name, tick in recipe.ticks if renamed(name))
        weights = tuple((renamed(name), weight) for name, weight in recipe.weights if renamed(name))
        recipe = replace(recipe, ticks=ticks, weights=weights, divisor=renamed(recipe.divisor))
        analyses.append(replace(analysis, recipe=recipe))
    return replace(project, analyses=tuple(analyses)).with_view(
        colour_by=renamed(view.colour_by, COLUMN),
        known_column=renamed(view.known_column, COLUMN),
        label_column=renamed(view.label_column),
        symbol_column=renamed(view.symbol_column),
        elements=tuple(filter(None, map(renamed, view.elements))),
    )
