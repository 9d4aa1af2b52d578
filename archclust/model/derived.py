"""Computes derived variables from their inputs.

Limits are carried by interval arithmetic (Moore 1966, Interval Analysis): each cell is the range in which
its true value lies. A measurement is a point, a value below detection runs from 0 to its limit, and one above range
from its limit to infinity. Where no limit is stated, the smallest or the largest measurement stands for it.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats
from .cells import Status
from .formula import Constant, Expression, Formula, Operation, Operator, Total, Variable, written
from .messages import ArchClustError
from .table import Column, Table
from .units import FRACTIONS, as_concentration, conversion

NARROW = 0.3  # a range that reaches no further than this share from its middle counts as that value

# The power of each unit in a quantity: {"ppm": 1} for a concentration, {} for a ratio, None if a unit is not stated.
Powers = dict[str, int] | None


@dataclass(frozen=True, eq=False)
class Interval:
    """The bounds of each row's value, of shape (objects,). Both are NaN where nothing is known."""

    low: Floats
    high: Floats
    powers: Powers


def formula_for(expression: Expression, table: Table) -> Formula:
    """Fix the unit that an expression works in: wt% for a total, or else that of its first concentration."""
    if isinstance(expression, Total):
        return Formula(expression, "wt%")
    for name in Formula(expression).inputs:
        unit = as_concentration(table.column(name).unit)
        if unit in FRACTIONS:
            return Formula(expression, unit)
    return Formula(expression)


def dependants(table: Table, names: set[str]) -> list[Column]:
    """Find the derived variables that read any of the named columns."""
    return [column for column in table.columns if column.formula and names.intersection(column.formula.inputs)]


def recomputed(table: Table) -> Table:
    """Bring every derived variable up to date."""
    fresh = [computed(column, column.formula, table) for column in table.columns if column.formula]
    if not fresh:
        return table
    return table.with_columns(fresh)


def computed(column: Column, formula: Formula, table: Table) -> Column:
    """Fill a column by a formula. It keeps its unit if the result can be converted to that."""
    with np.errstate(all="ignore"):
        interval = _evaluate(formula.expression, formula.unit, table)
        cells = _cells(interval, column)
    unit = _unit_text(interval.powers)
    factor = conversion(unit, column.unit)
    if factor is None:
        return replace(cells, formula=formula, unit=unit).with_fresh_texts()
    return replace(cells, formula=formula).scaled(factor)


def _cells(interval: Interval, column: Column) -> Column:
    """A narrow range is a value. A wider one is a limit, unless it reaches below zero: then it is missing."""
    middle = interval.low + (interval.high - interval.low) / 2
    is_value = np.isfinite(middle) & (interval.high - middle <= NARROW * np.abs(middle))
    is_below = np.isfinite(middle) & (interval.low >= 0)
    is_above = np.isfinite(interval.low) & (interval.low > 0) & np.isposinf(interval.high)
    cases = [is_value, is_below, is_above]
    values = np.select(cases, [middle, interval.high, interval.low], np.nan)
    status = np.select(cases, [Status.MEASURED, Status.BELOW_DETECTION, Status.ABOVE_RANGE], Status.MISSING)
    return replace(column.blanked(len(values)), values=values, status=status.astype(np.uint8))


def _evaluate(expression: Expression, unit: str, table: Table) -> Interval:
    match expression:
        case Constant(value):
            values = np.full(len(table), value)
            return Interval(values, values, {})
        case Variable():
            return _variable(expression, unit, table)
        case Total(parts):
            return _total(parts, unit, table)
    left = _evaluate(expression.left, unit, table)
    right = _evaluate(expression.right, unit, table)
    if expression.operator.is_additive:
        return _sum(expression, left, right)
    if expression.operator is Operator.MULTIPLY:
        return _product(left, right)
    return _product(left, _reciprocal(right, may_be_negative=not isinstance(expression.right, Variable)))


def _variable(variable: Variable, unit: str, table: Table) -> Interval:
    column = table.column(variable.name)
    to_unit = conversion(column.unit, unit)
    values = _with_all_limits(column) * variable.factor * (to_unit or 1.0)
    is_known = ~np.isnan(values)
    low = np.where(is_known & (column.status == Status.BELOW_DETECTION), 0.0, values)
    high = np.where(is_known & (column.status == Status.ABOVE_RANGE), np.inf, values)
    if not column.unit:
        return Interval(low, high, None)
    return Interval(low, high, {unit if to_unit else column.unit: 1})


def _with_all_limits(column: Column) -> Floats:
    """The values and limits, with one for each cell that states none."""
    values = np.where(column.absent, np.nan, column.values)
    positive = values[column.measured_values > 0]
    if positive.size:
        values[np.isnan(values) & (column.status == Status.BELOW_DETECTION)] = positive.min()
        values[np.isnan(values) & (column.status == Status.ABOVE_RANGE)] = positive.max()
    return values


def _total(parts: tuple[Variable, ...], unit: str, table: Table) -> Interval:
    """What is missing or below detection adds nothing, and a part above range makes the total a lower limit."""
    intervals = [_variable(part, unit, table) for part in parts]
    totals = np.nansum([interval.low for interval in intervals], axis=0)
    is_open = np.any([np.isposinf(interval.high) for interval in intervals], axis=0)
    return Interval(totals, np.where(is_open, np.inf, totals), {unit: 1})


def _sum(operation: Operation, left: Interval, right: Interval) -> Interval:
    if left.powers and right.powers and left.powers != right.powers:
        raise ArchClustError(
            f"{written(operation)} joins {_unit_text(left.powers)} with {_unit_text(right.powers)}, which cannot be "
            "converted. Check the units: right-click a header in the Data tab, and choose Unit."
        )
    powers = left.powers or right.powers
    if not powers and None in (left.powers, right.powers):
        powers = None
    if operation.operator is Operator.ADD:
        return Interval(left.low + right.low, left.high + right.high, powers)
    return Interval(left.low - right.high, left.high - right.low, powers)


def _product(left: Interval, right: Interval) -> Interval:
    corners = [left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high]
    powers = None
    if left.powers is not None and right.powers is not None:
        summed = Counter(left.powers)
        summed.update(right.powers)
        powers = {unit: power for unit, power in summed.items() if power}
    return Interval(np.min(corners, axis=0), np.max(corners, axis=0), powers)


def _reciprocal(divisor: Interval, may_be_negative: bool) -> Interval:
    """A range across 0 has no reciprocal. Nor has a negative reading of a variable, which is noise about 0."""
    is_usable = (divisor.low >= 0) & (divisor.high > 0)
    if may_be_negative:
        is_usable |= divisor.high < 0
    powers = None
    if divisor.powers is not None:
        powers = {unit: -power for unit, power in divisor.powers.items()}
    low = np.where(is_usable, 1 / divisor.high, np.nan)
    high = np.where(is_usable, 1 / divisor.low, np.nan)
    return Interval(low, high, powers)


def _unit_text(powers: Powers) -> str:
    """Write ppm, ppm/cps or ppm·ppm."""
    if not powers:
        return ""
    above = "·".join(Counter(powers).elements())
    below = "·".join((-Counter(powers)).elements())
    if not below:
        return above
    return f"{above or 1}/{below}"
