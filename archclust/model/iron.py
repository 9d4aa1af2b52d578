"""Iron, which labs report as a total or split into ferric Fe2O3 and ferrous FeO."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from .arrays import Floats
from .cells import Status, limit_text
from .chemistry import element_share, recognise
from .table import Column, Role
from .units import conversion

TOTAL = "Fe2O3t"
FERRIC = "Fe2O3"
FERROUS = "FeO"
FERRIC_PER_FERROUS = 1.1113  # the mass of Fe2O3 that holds the iron of one unit of FeO
_MARKED_TOTALS = ("Fe2O3t", "FeOt", "Fe2O3*", "FeO*")


def iron_columns(columns: Iterable[Column]) -> list[Column]:
    """Pick the measurements of iron, in any form, that hold anything."""
    found = []
    for column in columns:
        analyte = recognise(column.name)
        if column.role is Role.MEASUREMENT and analyte and analyte.element == "Fe" and not column.absent.all():
            found.append(column)
    return found


def partial_iron(columns: Iterable[Column]) -> list[Column]:
    """Pick the columns that hold only the ferric or the ferrous part of the iron.

    A lone Fe2O3 or FeO is the total, as XRF and the microprobe report it. It is a part beside a stated total, and
    beside the other oxide, unless the two are the same iron in two forms.
    """
    iron = iron_columns(columns)
    plain = [column for column in iron if _formula(column) in (FERRIC, FERROUS)]
    has_marked_total = any(_formula(column) in _MARKED_TOTALS for column in iron)
    return plain if has_marked_total or _split_sum(iron) else []


def stated_totals(columns: Iterable[Column]) -> list[Column]:
    """Pick the columns that hold all of the iron, the ticked ones first."""
    iron = iron_columns(columns)
    parts = partial_iron(iron)
    return sorted((column for column in iron if column not in parts), key=lambda column: not column.used)


def total_iron(columns: Iterable[Column]) -> Column | None:
    """Give each object's total iron as Fe2O3: a stated total where it has one, otherwise Fe2O3 + 1.1113 FeO.

    Ticked totals go first. An object with only one of the two parts has no total. None if there is no iron.
    """
    iron = iron_columns(columns)
    totals = stated_totals(iron)
    if summed := _split_sum(iron):
        totals.append(summed)
    if not totals:
        return None
    oxides = [column for column in totals if _formula(column) != "Fe"]
    unit = (oxides or totals)[0].unit
    total = Column.blank(TOTAL, Role.MEASUREMENT, len(totals[0].values))
    for column in totals:
        factor = factor_to_ferric(column, unit)
        if factor is not None:
            rows = np.flatnonzero(total.absent & ~column.absent)
            total = total.with_rows(rows, column.scaled(factor).take(rows))
    return replace(total, unit=unit)


def _formula(column: Column) -> str:
    analyte = recognise(column.name)
    return analyte.formula if analyte else ""


def factor_to_ferric(column: Column, unit: str) -> float | None:
    """Give what turns a column of iron into Fe2O3 in `unit`, or None where its unit can't be converted or assumed."""
    formula = _formula(column)
    factor: float | None = 1.0
    if column.unit and unit:
        factor = conversion(column.unit, unit)
    elif element_share(formula) == 1:  # an element is seldom in the unit of the oxides, so that is not assumed
        factor = None
    if factor is None:
        return None
    if formula.startswith(FERROUS):
        return factor * FERRIC_PER_FERROUS
    return factor * element_share(formula) / element_share(FERRIC)


def _split_sum(iron: list[Column]) -> Column | None:
    """Fe2O3 + 1.1113 FeO, if the two columns are parts. A part below detection adds nothing."""
    by_formula = {_formula(column): column for column in reversed(iron)}
    if FERRIC not in by_formula or FERROUS not in by_formula:
        return None
    ferric = by_formula[FERRIC]
    factor = factor_to_ferric(by_formula[FERROUS], ferric.unit)
    if factor is None:
        return None
    ferrous = by_formula[FERROUS].scaled(factor)
    has_both = ~ferric.absent & ~ferrous.absent
    if np.allclose(_amounts(ferric)[has_both], _amounts(ferrous)[has_both], rtol=0.01, atol=0.011):
        return None

    values = np.where(has_both, _amounts(ferric) + _amounts(ferrous), np.nan)
    summed = replace(Column.of_numbers(TOTAL, Role.MEASUREMENT, values), unit=ferric.unit)
    both_below = (ferric.status == Status.BELOW_DETECTION) & (ferrous.status == Status.BELOW_DETECTION)
    summed.values[both_below] = (ferric.values + ferrous.values)[both_below]
    summed.status[both_below] = Status.BELOW_DETECTION
    either_above = (ferric.status == Status.ABOVE_RANGE) | (ferrous.status == Status.ABOVE_RANGE)
    summed.status[has_both & either_above] = Status.ABOVE_RANGE
    for row in np.flatnonzero(has_both & (summed.status != Status.MEASURED)):
        summed.texts[row] = limit_text(summed.values[row], Status(summed.status[row]))
    return summed


def _amounts(column: Column) -> Floats:
    return np.where(column.status == Status.BELOW_DETECTION, 0.0, column.values)
