"""What the editor does to cells, rows and columns: each takes a project and gives a new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from .arrays import Bools, Ints
from .cells import Cell, Status, parse_cell, says_not_detected
from .codes import is_concentration, with_codes_read
from .derived import recomputed
from .formula import written
from .groups import with_added_rows
from .kinds import with_kinds_proposed
from .messages import ArchClustError
from .performing import perform, prepare_new_rows
from .project import Project
from .steps import AddRows, DeleteColumns, DeleteRows, EditCells, InsertColumn, RenameColumn, SetRole, SetUnit
from .steps.step import CellEdit
from .table import Column, Role, Table, check_reshapeable, check_size

CellTexts = Mapping[str, Sequence[str]]  # for each named column, a text for each of some rows


def set_cells(project: Project, rows: Ints, texts: CellTexts, comma: bool = False, as_reported: bool = True) -> Project:
    """Enter texts in the given rows. With `comma`, 1,234 has a decimal comma.

    Numbers `as_reported` by the lab go through the table's steps, such as a correction. Others are kept as they are.
    """
    table = project.table
    before = table.take(rows)
    after = _with_texts(before, texts, comma, table)
    entered = {}
    for name in texts:
        is_new = _differing_cells(before.column(name), after.column(name))
        if is_new.any():
            entered[name] = is_new
    if not entered:
        return project

    for step in project.steps:
        after = step.apply_to_edit(CellEdit(before, after, entered, as_reported))
    changed = [column for column in after.columns if column is not before.column(column.name)]
    table = table.with_columns(table.column(column.name).with_rows(rows, column) for column in changed)
    edited = replace(project, table=recomputed(table))

    keys = before.keys.tolist()
    is_from_file = any(not batch.keys.isdisjoint(keys) for batch in project.batches)
    is_measurement = any(table.column(name).role is Role.MEASUREMENT for name in entered)
    record = EditCells(of_measurements=is_from_file and is_measurement)
    if record in project.steps:
        return edited
    return replace(edited, steps=(*project.steps, record))


def adjusted_columns(project: Project) -> set[str]:
    """Name the columns in which it matters whether an entered number is as the lab reported it."""
    return set().union(*(step.adjusts(project.table) for step in project.steps))


def insert_rows(project: Project, at: int, number: int) -> Project:
    """Insert empty rows before the row `at`."""
    return _with_new_rows(project, at, _empty_rows(project, number))


def paste_rows(project: Project, texts: CellTexts, comma: bool = False, as_reported: bool = True) -> Project:
    """Add rows with these texts below the table. The arguments are those of `set_cells`."""
    number = max(len(own) for own in texts.values())
    rows = _with_texts(_empty_rows(project, number), texts, comma, project.table)
    if as_reported:
        rows = prepare_new_rows(project, rows)
    longer = _with_new_rows(project, len(project.table), rows)
    longer = with_kinds_proposed(longer, rows.keys)
    samples = rows.keys[longer.quality.are_samples(rows.keys)]
    return replace(longer, groups=with_added_rows(project.groups, longer.table, samples))


def delete_rows(project: Project, keys: Iterable[int]) -> Project:
    """Delete objects. Deletions in a run are recorded as one."""
    table = project.table
    is_deleted = np.isin(table.keys, list(keys))
    if not is_deleted.any():
        return project
    is_from_file = project.batch_of_rows() >= 0
    step = DeleteRows(tuple(table.keys[is_deleted].tolist()), tuple(table.ids[is_deleted & is_from_file]))
    shorter = perform(project, step)
    previous = project.steps[-1] if project.steps else None
    if isinstance(previous, DeleteRows):
        both = DeleteRows(previous.keys + step.keys, previous.ids + step.ids)
        return replace(shorter, steps=(*project.steps[:-1], both))
    return shorter


def insert_column(project: Project, at: int, name: str, role: Role) -> Project:
    return perform(project, InsertColumn(name, role, at))


def delete_columns(project: Project, names: Sequence[str]) -> Project:
    """Delete columns, with their errors and the variables that are derived from them."""
    return perform(project, DeleteColumns.of(project.table, names))


def rename_column(project: Project, old: str, new: str) -> Project:
    if new.strip() == old:
        return project
    return perform(project, RenameColumn.of(project.table, old, new))


def set_role(project: Project, names: Sequence[str], role: Role) -> Project:
    if all(project.table.column(name).role is role for name in names):
        return project
    return perform(project, SetRole(tuple(names), role))


def set_unit(project: Project, names: Sequence[str], unit: str) -> Project:
    """State the unit that the numbers are in, and leave them as they are."""
    return perform(project, SetUnit(tuple(names), unit.strip()))


def _with_texts(rows: Table, texts: CellTexts, comma: bool, table: Table) -> Table:
    """A block may span derived variables, which are computed instead; but nothing can be entered in those alone."""
    columns = [rows.column(name) for name in texts]
    reported = [column for column in columns if not column.formula]
    if not reported and columns[0].formula:
        raise ArchClustError(
            f"{columns[0].name} is computed as {written(columns[0].formula.expression)}, and follows its inputs. "
            "Edit those instead."
        )
    filled = []
    for column in reported:
        cells = [_typed_cell(rows, column, row, text, comma) for row, text in enumerate(texts[column.name])]
        typed = column.with_cells(Column.of_cells(column.name, column.role, cells))
        filled.append(_with_codes_read(typed, rows, table))
    return rows.with_columns(filled)


def _typed_cell(table: Table, column: Column, row: int, text: str, comma: bool) -> Cell:
    if not column.role.is_numeric:
        return Cell(np.nan, Status.MISSING, text.strip())
    decimal = "," if comma and "." not in text else ""
    cell = parse_cell(text, decimal, column.unit)
    is_now_read = column.status[row] == Status.UNREADABLE and cell.status == Status.ABOVE_RANGE  # from format 1
    if text == column.text(row) and not is_now_read:
        return Cell(column.values[row], Status(column.status[row]), column.texts[row])
    if cell.status == Status.UNREADABLE:
        raise ArchClustError(
            f"“{text[:60]}” cannot be read as {column.name} of object {table.ids[row]}, so nothing was changed. "
            "Give a number such as 1.25, a limit such as <0.5, or a blank."
        )
    if column.role is Role.MEASUREMENT and says_not_detected(text.strip()):
        raise ArchClustError(
            f"“{text}” as {column.name} of object {table.ids[row]} may mean not detected or not determined, so nothing "
            "was changed. Give <LOD for the first, or a blank for the second."
        )
    return cell


def _with_codes_read(typed: Column, rows: Table, table: Table) -> Column:
    """New cells mean what they would in a file: a 0 is below detection, and −999 missing. Impossible ones are refused.

    `typed` has a cell for each of `rows`. It is judged with the table's column, which may hold only codes such as 0.
    """
    if typed.role is not Role.MEASUREMENT or not is_concentration(typed):
        return typed
    new = np.flatnonzero(_differing_cells(rows.column(typed.name), typed))
    read = with_codes_read(table.column(typed.name).followed_by(typed)).take(len(table) + new)
    impossible = new[read.status == Status.UNREADABLE]
    if impossible.size:
        row = impossible[0]
        raise ArchClustError(
            f"{typed.name} of object {rows.ids[row]} cannot be {typed.text(row)} {typed.unit}, which is more than the "
            "whole, so nothing was changed. If it is in another unit, type that too, as in 9500 ppm."
        )
    return typed.with_rows(new, read)


def _differing_cells(old: Column, new: Column) -> Bools:
    texts_differ = np.array([old.text(row) != new.text(row) for row in range(len(old.texts))], bool)
    return texts_differ | (old.status != new.status)


def _empty_rows(project: Project, number: int) -> Table:
    table = project.table
    check_reshapeable(table)
    check_size(len(table) + number, len(table.columns))
    rows = table.blank_rows(project.free_keys(number))
    ids = np.array([f"New {key + 1}" for key in rows.keys], object)
    return rows.with_columns([replace(rows.columns[0], texts=ids)])


def _with_new_rows(project: Project, at: int, rows: Table) -> Project:
    size = len(project.table)
    order = np.insert(np.arange(size), at, size + np.arange(len(rows)))
    table = recomputed(project.table.followed_by(rows).take(order))
    steps = project.steps
    keys = tuple(rows.keys.tolist())
    if steps and isinstance(steps[-1], AddRows):
        keys = steps[-1].keys + keys
        steps = steps[:-1]
    return replace(project, table=table, steps=(*steps, AddRows(keys)))
