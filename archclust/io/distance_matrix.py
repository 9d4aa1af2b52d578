"""Recognising a ready distance matrix: full or triangular, with labels on either side or none."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ..model.arrays import Floats
from ..model.cells import Status, parse_cell
from ..model.messages import ArchClustError, Note, count, listing
from ..model.table import Column, Role, Table
from .importing import Imported, Sheet
from .importing.naming import unique
from .importing.row_labels import statistic_label
from .importing.sheet import CellKind, Value, Values, as_text, is_mostly

MOST_TITLE_ROWS = 4


@dataclass(frozen=True)
class _Square:
    """One way to see the cells as names and a square."""

    names: list[str]
    cells: Values
    is_certain: bool = False  # the names alone prove it one


def distances_in(sheet: Sheet) -> Imported | None:
    """Read the sheet as distances. None if it holds anything else."""
    filled = sheet.kinds != CellKind.BLANK
    cells = sheet.cells[filled.any(axis=1)][:, filled.any(axis=0)]
    if min(cells.shape) < 3 or abs(cells.shape[0] - cells.shape[1]) > MOST_TITLE_ROWS + 2:
        return None
    for titles in range(min(MOST_TITLE_ROWS, len(cells) - 3) + 1):
        for square in _squares(cells[titles:]):
            matrix = _distances(square)
            if matrix is not None:
                note = Note(f"Read as the distances between {count(len(square.names), 'object')}.")
                return Imported(matrix_table(square.names, matrix), (note,))
        is_title = (cells[titles, 1:] == "").all()
        if not is_title:
            break
    names = int((sheet.kinds == CellKind.TEXT).sum(axis=0)[filled.any(axis=0)].argmax())
    with_names_first = np.column_stack([cells[:, names], np.delete(cells, names, axis=1)])
    return _paired_by_name(cells) or _paired_by_name(with_names_first)


def _paired_by_name(cells: Values) -> Imported | None:
    """Read a matrix with its columns in another order or case than its rows, or with other cells around it."""
    row_of = _places_of_names(cells[:, 0])
    for header in range(min(MOST_TITLE_ROWS + 1, len(cells))):
        column_of = _places_of_names(cells[header])
        shared = [name for name in row_of if row_of[name] > header and column_of.get(name)]
        if len(shared) < 3 or 2 * len(shared) < len(cells) - header - 1:
            continue
        rows = [row_of[name] for name in shared]
        columns = [column_of[name] for name in shared]
        has_zero = [not np.nan_to_num(_number(cell)) for cell in cells[rows, columns]]
        if not is_mostly(has_zero):
            return None
        rows = list(compress(rows, has_zero))
        columns = list(compress(columns, has_zero))
        _check_rows_are_paired(cells, [row for row in range(header + 1, len(cells)) if row not in rows])
        names = [as_text(cell) for cell in cells[rows, 0]]
        matrix = _distances(_Square(names, cells[np.ix_(rows, columns)], is_certain=True))
        assert matrix is not None
        text = f"Read as the distances between {count(len(names), 'object')}, with rows and columns paired by name."
        others = [f"“{as_text(cell)}”" for cell in np.delete(cells[header], [0, *columns]) if cell != ""]
        if others:
            text += f" These columns are of no object, and were left out: {listing(others)}."
        return Imported(matrix_table(names, matrix), (Note(text),))
    return None


def _places_of_names(cells: Values) -> dict[str, int]:
    """Numbers are no names here, as the first row and column of the distances themselves are the same."""
    texts = [as_text(cell) for cell in cells]
    return {text.casefold(): place for place, text in enumerate(texts) if text and not math.isfinite(_number(text))}


def _is_statistic(name: str) -> bool:
    label = statistic_label(name)
    return label is not None and not label.is_short and not label.rest


def _check_rows_are_paired(cells: Values, unpaired: list[int]) -> None:
    """Only a row without numbers, or one of totals or means, may be left out."""
    for row in unpaired:
        name = as_text(cells[row, 0])
        if not _is_statistic(name) and any(math.isfinite(_number(cell)) for cell in cells[row, 1:]):
            raise ArchClustError(
                f"This looks like a table of distances, but the row “{name}” has no column of its own with a "
                "distance of 0. Give each object one row and one column, with the same name."
            )


def matrix_table(names: list[str], matrix: Floats) -> Table:
    """Make the table whose measurement j is the distance to object j."""
    taken = {"ID"}
    columns = [Column.of_texts("ID", Role.ID, names)]
    for name, distances in zip(names, matrix.T.copy()):
        columns.append(Column.of_numbers(unique(name, taken), Role.MEASUREMENT, distances))
    return replace(Table.of(columns), holds_distances=True)


def mirrored(matrix: Floats) -> Floats:
    """Fill each gap of a square matrix from across the diagonal."""
    return np.where(np.isnan(matrix), matrix.T, matrix)


def _distances(square: _Square) -> Floats | None:
    given = np.array([[_number(cell) for cell in row] for row in square.cells.tolist()])
    has_zero_diagonal = not np.nan_to_num(np.diag(given)).any()
    if square.is_certain and not has_zero_diagonal:
        raise ArchClustError(
            "The rows and columns have the same names, but the diagonal is not 0, so these are not distances. "
            "If they are similarities, subtract each from the largest."
        )
    matrix = mirrored(given)
    np.fill_diagonal(matrix, 0)
    if square.is_certain or (has_zero_diagonal and np.isfinite(matrix).all() and np.allclose(matrix, matrix.T)):
        return np.where(np.isinf(matrix), np.nan, matrix)
    return None


def _squares(cells: Values) -> Iterator[_Square]:
    top = [as_text(cell) for cell in cells[0]]
    side = [as_text(cell) for cell in cells[:, 0]]
    rows, columns = cells.shape
    inner = cells[1:, 1:]
    if rows == columns and all(side[1:]):
        if side[1:] in (top[1:], top[:-1]):
            are_numbers = all(isinstance(cell, float) for cell in cells[0, 1:])
            is_certain = (not are_numbers or not top[0]) and not _is_statistic(side[-1])
            yield _Square(side[1:], inner, is_certain)
        elif top[2:] == side[1:-1]:  # a lower triangle without its diagonal
            yield _Square([top[1], *side[1:]], np.pad(inner, ((1, 0), (0, 1)), constant_values=""))
        elif top[1:-1] == side[2:]:  # an upper one
            yield _Square([side[1], *top[1:]], np.pad(inner, ((0, 1), (1, 0)), constant_values=""))
    if columns in (rows, rows + 1):
        yield _Square(side, np.pad(cells[:, 1:], ((0, 0), (0, rows + 1 - columns)), constant_values=""))
    if rows == columns + 1:
        yield _Square(top, cells[1:])
    if rows == columns:
        yield _Square([str(number) for number in range(1, rows + 1)], cells)


def _number(cell: Value) -> float:
    """NaN for a blank, and infinity for anything else that is no number."""
    if not isinstance(cell, str):
        return cell
    parsed = parse_cell(cell, "," if "," in cell and "." not in cell else ".")
    return parsed.value if parsed.status in (Status.MEASURED, Status.MISSING) else math.inf
