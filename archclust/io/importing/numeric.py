"""The cells of one numeric column, as values, states and errors."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ...model.arrays import Bools, Codes, Floats, Texts
from ...model.cells import CellContent, Status, limit_text, read_cell, says_not_detected
from ...model.chemistry import recognise
from ...model.table import Column, Role
from ...model.units import as_concentration, conversion, unit_named
from .plan import ColumnPlan, NotDetected
from .quantities import flagged_status
from .sheet import MARKED_KINDS, CellKind, Value, Values, as_text, is_round, plain_numbers


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """A column's cells for the objects, with those of the columns that qualify it."""

    cells: Values
    kinds: Codes
    units: Values | None = None
    flags: Values | None = None
    flags_header: str = ""


@dataclass(frozen=True, eq=False)
class Numbers:
    column: Column
    errors: Floats  # from cells such as 12 ± 3
    converted: Bools  # cells stated in another unit than the column's
    not_detected: Bools  # cells that say n.d.


def read_numbers(plan: ColumnPlan, given: ColumnCells, decimal: str, not_detected: NotDetected | None) -> Numbers:
    """Read a numeric column, and bring all its cells to one unit."""
    assert plan.role
    size = len(given.cells)
    column = replace(Column.blank(plan.name, plan.role, size), header=plan.header, error_of=plan.error_of)
    is_plain = (given.kinds == CellKind.NUMBER) | (given.kinds == MARKED_KINDS[decimal or "."])
    column.values[is_plain] = plain_numbers(given.cells[is_plain])
    column.status[is_plain] = Status.MEASURED
    errors = np.full(size, np.nan)
    says_nd = np.zeros(size, bool)
    units = _units_of_rows(given)

    contents: dict[Value, CellContent] = {}
    for row in np.flatnonzero(~is_plain & (given.kinds != CellKind.BLANK)).tolist():
        cell = given.cells[row]
        if cell not in contents:
            contents[cell] = _read(cell, decimal, not_detected)
        content = contents[cell]
        column.values[row] = content.value
        column.status[row] = content.status
        errors[row] = content.error
        units[row] = content.unit or units[row]
        if content.status != Status.MEASURED:
            column.texts[row] = as_text(cell)
            says_nd[row] = says_not_detected(column.texts[row])
    _apply_flags(column, given)

    stated_units = set(units[units != ""].tolist())
    unit = plan.unit
    if stated_units and not unit:
        unit = _commonest_unit(units[~np.isnan(column.values)], plan)
    is_in_doubt = plan.role is Role.MEASUREMENT and not_detected is None and bool(says_nd.any())
    numbers = Numbers(replace(column, unit=unit, undefined_nd=is_in_doubt), errors, np.zeros(size, bool), says_nd)
    for stated in stated_units:
        _convert(numbers, given, units == stated, stated)
    return numbers


def mark_negative_limits(column: Column) -> Bools:
    """Read -5 as <5, as some labs write it, and give those cells. Noise around zero is neither round nor set apart."""
    values = column.measured_values
    is_negative = values < 0
    limits = -np.unique(values[is_negative])
    are_limits = 0 < len(limits) <= 2 and all(map(is_round, limits)) and not (values[values >= 0] < limits.min()).any()
    if not are_limits:
        return np.zeros(len(values), bool)
    column.values[is_negative] *= -1
    column.status[is_negative] = Status.BELOW_DETECTION
    column.texts[is_negative] = [limit_text(limit, Status.BELOW_DETECTION) for limit in column.values[is_negative]]
    return is_negative


def _units_of_rows(given: ColumnCells) -> Texts:
    if given.units is None:
        return np.full(len(given.cells), "", object)
    named = {text: unit_named(as_text(text)) for text in set(given.units.tolist())}
    return np.array([named[text] for text in given.units.tolist()], object)


def _read(cell: Value, decimal: str, not_detected: NotDetected | None) -> CellContent:
    if not isinstance(cell, str):
        return CellContent(float(cell), Status.MEASURED, unit="%")
    if not_detected == "below" and says_not_detected(cell):
        return CellContent(math.nan, Status.BELOW_DETECTION)
    return read_cell(cell, decimal)


def _apply_flags(column: Column, given: ColumnCells) -> None:
    """The number beside a < or a > is the limit."""
    if given.flags is None:
        return
    for flag in set(given.flags.tolist()):
        status = flagged_status(as_text(flag), given.flags_header)
        if status == Status.MEASURED:
            continue
        is_open = (column.status == Status.MEASURED) | (given.kinds == CellKind.BLANK)
        for row in np.flatnonzero((given.flags == flag) & is_open):
            column.status[row] = status
            column.texts[row] = ("<" if status == Status.BELOW_DETECTION else ">") + as_text(given.cells[row])
            if not column.values[row] > 0:
                column.values[row] = math.nan


def _convert(numbers: Numbers, given: ColumnCells, rows: Bools, stated: str) -> None:
    """Bring the rows from the unit that they state to the column's, in place. They keep their text."""
    column = numbers.column
    factor = conversion(stated, column.unit)
    if factor == 1:
        return
    rows = rows & ~np.isnan(column.values)
    for row in np.flatnonzero(rows):
        text = column.texts[row] or as_text(given.cells[row])
        column.texts[row] = text if read_cell(text, ".").unit else f"{text} {stated}"
    column.values[rows] *= factor or math.nan
    numbers.errors[rows] *= factor or math.nan
    if factor is None:
        column.status[rows] = Status.UNREADABLE
    else:
        numbers.converted[rows] = True


def _commonest_unit(units: Texts, plan: ColumnPlan) -> str:
    """Bare numbers count too: a few cells in % among them say nothing of the column's unit."""
    counts = Counter(units.tolist())
    unit = max(counts, key=lambda each: counts[each], default="")
    return as_concentration(unit) if plan.role is not Role.ERROR and recognise(plan.name) else unit
