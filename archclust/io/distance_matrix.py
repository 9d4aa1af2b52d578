"""Recognising a ready distance matrix: full or triangular, with labels on either side or none."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model.arrays import Floats
from ..model.cells import Status, parse_cell
from ..model.groups import unused_name
from ..model.messages import ArchClustError, Note, count
from ..model.table import Column, Role, Table
from .importing import Imported, Sheet
from .importing.sheet import Kind, Value, Values, as_text

MOST_TITLE_ROWS = 4


def distances_in(sheet: Sheet) -> Imported | None:
    """None if the sheet holds anything else."""
    filled = sheet.kinds != Kind.BLANK
    cells = sheet.cells[filled.any(axis=1)][:, filled.any(axis=0)]
    if min(cells.shape) < 3 or abs(cells.shape[0] - cells.shape[1]) > MOST_TITLE_ROWS + 2:
        return None
    for titles in range(min(MOST_TITLE_ROWS, len(cells) - 3) + 1):
        for names, body, is_certain in _readings(cells[titles:]):
            matrix = np.array([[_number(cell) for cell in row] for row in body.tolist()])
            zero_diagonal = not np.nan_to_num(np.diag(matrix)).any()
            mirrored = np.where(np.isnan(matrix), matrix.T, matrix)
            np.fill_diagonal(mirrored, 0)
            if is_certain and not zero_diagonal:
                raise ArchClustError(
                    "The rows and columns have the same names, but the diagonal is not 0, so these are not distances. "
                    "If they are similarities, subtract each from the largest."
                )
            if is_certain or (zero_diagonal and np.isfinite(mirrored).all() and np.allclose(mirrored, mirrored.T)):
                return _imported(names, mirrored)
        if (cells[titles, 1:] != "").any():
            break
    return None


def matrix_table(names: list[str], matrix: Floats) -> Table:
    headers: dict[str, None] = {"ID": None}
    for name in names:
        headers[unused_name(name, headers)] = None
    distances = (
        Column.of_numbers(header, Role.MEASUREMENT, row) for header, row in zip(list(headers)[1:], matrix.T.copy())
    )
    return replace(Table.of([Column.of_texts("ID", Role.ID, names), *distances]), holds_distances=True)


def _imported(names: list[str], matrix: Floats) -> Imported:
    matrix[np.isinf(matrix)] = np.nan
    return Imported(
        matrix_table(names, matrix), (Note(f"Read as the distances between {count(len(names), 'object')}."),)
    )


def _readings(cells: Values) -> Iterator[tuple[list[str], Values, bool]]:
    """Ways to see the cells as names and a square, and whether the names alone prove it one."""
    top, side = [as_text(cell) for cell in cells[0]], [as_text(cell) for cell in cells[:, 0]]
    rows, columns = cells.shape
    if rows == columns and all(side[1:]):
        if side[1:] in (top[1:], top[:-1]):
            yield side[1:], cells[1:, 1:], not all(isinstance(cell, float) for cell in cells[0, 1:]) or not top[0]
        elif top[2:] == side[1:-1]:  # a lower triangle without its diagonal
            yield [top[1], *side[1:]], np.pad(cells[1:, 1:], ((1, 0), (0, 1)), constant_values=""), False
        elif top[1:-1] == side[2:]:
            yield [side[1], *top[1:]], np.pad(cells[1:, 1:], ((0, 1), (1, 0)), constant_values=""), False
    if columns in (rows, rows + 1):
        yield side, np.pad(cells[:, 1:], ((0, 0), (0, rows + 1 - columns)), constant_values=""), False
    if rows == columns + 1:
        yield top, cells[1:], False
    if rows == columns:
        yield [str(number) for number in range(1, rows + 1)], cells, False


def _number(cell: Value) -> float:
    """NaN for a blank, and infinity for anything else that is no number."""
    if not isinstance(cell, str):
        return cell
    value, status = parse_cell(cell, "," if "," in cell and "." not in cell else ".")[:2]
    return value if status in (Status.MEASURED, Status.MISSING) else math.inf
