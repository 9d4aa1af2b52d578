"""Cells that say n.d., which one lab writes for "not detected" and the next for "not determined"."""

from collections.abc import Iterable

import numpy as np

from .arrays import Bools, Ints
from .cells import Status, says_not_detected
from .messages import ArchClustError, listing
from .table import Column, Table


def undefined_cells(column: Column) -> Bools:
    """Mark the cells that say n.d., if nobody has said what that means."""
    marks = np.zeros(len(column.values), bool)
    if column.undefined_nd:
        for row in np.flatnonzero(column.status == Status.MISSING):
            marks[row] = says_not_detected(column.texts[row])
    return marks


def undefined_in(table: Table) -> list[str]:
    """Name the columns that hold an n.d. of unknown meaning."""
    return [column.name for column in table.columns if undefined_cells(column).any()]


def check_defined(table: Table, columns: Iterable[Column], rows: Ints) -> None:
    """Refuse to use these rows of the columns, or of their inputs, while they hold an n.d. of unknown meaning."""
    ids_by_name = {}
    for column in columns:
        for name in column.formula.inputs if column.formula else [column.name]:
            source = table.column(name)
            if source.undefined_nd and (marks := undefined_cells(source)[rows]).any():
                ids_by_name[name] = table.ids[rows[marks]]
    if ids_by_name:
        name, ids = next(iter(ids_by_name.items()))
        others = list(ids_by_name)[1:]
        also = f", as do cells of {listing(others)}" if others else ""
        raise ArchClustError(
            f"{name} of object {ids[0]} says “n.d.”{also}. That may mean not detected or not determined. Say which, "
            "with --nd below or --nd missing (not_detected= in Python), or in the window by Data ▸ Say what n.d. means."
        )
