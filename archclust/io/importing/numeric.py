"""The cells of one numeric column, as values, states and errors."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ...model.arrays import Bools, Codes, Floats
from ...model.cells import CellContent, Status, read_cell, says_not_detected
from ...model.chemistry import recognise
from ...model.table import Column
from ...model.units import as_concentration, conversion, unit_named
from .plan import ColumnPlan, NotDetected
from .sheet import Kind, Value, Values, as_text, plain_numbers


@dataclass(frozen=True, eq=False)
class Numbers:
    column: Column
    errors: Floats  # from cells such as 12 ± 3
    converted: Bools  # cells stated in another unit than the column's


def read_numbers(
    plan: ColumnPlan,
    cells: Values,
    kinds: Codes,
    decimal: str,
    not_detected: NotDetected | None,
    row_units: Values | None = None,
) -> Numbers:
    assert plan.role
    size = len(cells)
    plain = kinds == Kind.NUMBER
    if cells.dtype == object:
        other_mark = "." if decimal == "," else ","
        plain &= np.array([type(cell) is not str or other_mark not in cell for cell in cells.tolist()], bool)
    values, errors = np.full(size, np.nan), np.full(size, np.nan)
    values[plain] = plain_numbers(cells[plain]) if cells.dtype == object else cells[plain]
    status = np.where(plain, Status.MEASURED, Status.MISSING).astype(np.uint8)
    texts, units = np.full(size, "", object), np.full(size, "", object)
    if row_units is not None:
        named = {text: unit_named(as_text(text)) for text in set(row_units.tolist())}
        units[:] = [named[text] for text in row_units.tolist()]

    readings: dict[Value, CellContent] = {}
    for row in np.flatnonzero(~plain & (kinds != Kind.BLANK)).tolist():
        cell = cells[row]
        reading = readings.get(cell) or readings.setdefault(cell, _read(cell, decimal, not_detected))
        values[row], status[row], errors[row], units[row] = (
            reading.value,
            reading.status,
            reading.error,
            reading.unit or units[row],
        )
        if reading.status != Status.MEASURED:
            texts[row] = as_text(cell)

    unit = plan.unit or _commonest_unit(units[~np.isnan(values)], plan)
    converted = np.zeros(size, bool)
    for stated in set(units.tolist()) - {""}:
        if (factor := conversion(stated, unit)) == 1:
            continue
        rows = (units == stated) & ~np.isnan(values)
        texts[rows] = [_with_unit(as_text(cell), stated, decimal) for cell in cells[rows]]
        if factor is None:
            values[rows], errors[rows], status[rows] = math.nan, math.nan, Status.UNREADABLE
        else:
            values[rows], errors[rows], converted[rows] = values[rows] * factor, errors[rows] * factor, True
    column = Column(plan.name, plan.role, values, status, texts, plan.header)
    return Numbers(replace(column, unit=unit, used=plan.used, error_of=plan.error_of), errors, converted)


def _read(cell: Value, decimal: str, not_detected: NotDetected | None) -> CellContent:
    if not isinstance(cell, str):
        return CellContent(float(cell), Status.MEASURED, unit="%")
    if not_detected == "below" and says_not_detected(cell):
        return CellContent(math.nan, Status.BELOW_DETECTION)
    return read_cell(cell, decimal)


def _commonest_unit(units: Values, plan: ColumnPlan) -> str:
    """Bare numbers count too: a few cells in % among them say nothing of the column's unit."""
    unit = Counter(units.tolist()).most_common(1)[0][0] if len(units) else ""
    return as_concentration(unit) if unit and recognise(plan.name) else unit


def _with_unit(text: str, unit: str, decimal: str) -> str:
    return text if read_cell(text, decimal).unit else f"{text} {unit}"
