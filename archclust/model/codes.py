"""Numbers that are no measurements: codes for a gap, zeros, and concentrations that can't be.

Each `mark_` function changes the cells of columns that have just been read, and returns which cells it changed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats
from .cells import Status, format_number, limit_text
from .chemistry import recognise
from .table import Column, Role
from .units import SIGNAL_UNITS, whole

_SMALL_CODES = (-99, -99.9, -99.99)
_LARGE_CODES = (-999, -999.9, -999.99, -999.999, -9999, -9999.9, -9999.99, -99999, -999999, -9999999, -8888, -7777)
_PURE_WITHIN = 1.05  # a pure substance may be measured this far over the whole
_FAR_FROM_THE_REST = 3  # times
_FAR_OVER_A_LIMIT = 100  # times
_FEWEST_IN_A_SET = 3  # elements that are zero together
_FEWEST_IN_A_RARE_SET = 5  # where most objects have zeros for them


def is_concentration(column: Column) -> bool:
    """Tell whether the column holds an element or an oxide, and not as a raw signal."""
    analyte = recognise(column.name)
    return analyte is not None and bool(analyte.element) and column.unit not in SIGNAL_UNITS


def with_codes_read(column: Column) -> Column:
    """Read the numbers of a column that was entered, or has a new role, as those of a file are read."""
    if column.role is not Role.MEASUREMENT or not is_concentration(column):
        return column
    column = without_impossible(column)
    mark_gap_codes(column, is_analyte=True)
    mark_zeros(column)
    return column


def without_impossible(column: Column) -> Column:
    """Copy a column, with any concentration over the whole set aside."""
    column = replace(column, values=column.values.copy(), status=column.status.copy(), texts=column.texts.copy())
    if column.role is Role.MEASUREMENT and is_concentration(column):
        mark_impossible(column)
    return column


def mark_gap_codes(column: Column, is_analyte: bool) -> Bools:
    """Make -999 and its like missing, unless the variable has other values of that order below zero."""
    is_measured = column.status == Status.MEASURED
    is_code = is_measured & np.isin(column.values, _SMALL_CODES + _LARGE_CODES)
    if not is_code.any():
        return is_code
    if not (is_analyte and is_concentration(column)):
        lowest_other = column.values[is_measured & ~is_code].min(initial=0)
        is_code &= (column.values < 3 * lowest_other) & (is_analyte or lowest_other == 0)
    _set_aside(column, is_code, Status.MISSING)
    return is_code


def has_impossible_unit(column: Column) -> bool:
    """Tell whether most of the values are more than the whole, so that the stated unit can't be theirs."""
    most = whole(column.unit)
    values = column.values[column.status == Status.MEASURED]
    return most is not None and 2 * int((values > _PURE_WITHIN * most).sum()) > len(values)


def mark_impossible(column: Column) -> Bools:
    """Make a concentration over the whole unreadable, but one just over it, as in quartz, the whole itself."""
    most = whole(column.unit) or np.inf
    is_over = column.values > most
    is_pure = is_over & (column.status == Status.MEASURED) & (column.values <= _PURE_WITHIN * most)
    _set_aside(column, is_over, Status.UNREADABLE)
    column.values[is_pure] = most
    column.status[is_pure] = Status.MEASURED
    return is_over


def mark_unmeasured_zeros(columns: Sequence[Column], has_error: Bools) -> Bools:
    """Make a row's zeros missing, if they are of a set of elements that are otherwise far above zero.

    `has_error` and the result are objects × columns. A zero with an error of its own was measured.
    """
    is_zero = np.column_stack([_zeros(column) for column in columns]) & ~has_error
    if not is_zero.any():
        return is_zero
    is_far = np.array([is_zero[:, place].any() and _is_far_above_zero(own) for place, own in enumerate(columns)])
    is_usually_given = is_zero.mean(axis=0) <= 0.5
    in_a_set = (is_zero & is_far & is_usually_given).sum(axis=1) >= _FEWEST_IN_A_SET
    in_a_set |= (is_zero & is_far).sum(axis=1) >= _FEWEST_IN_A_RARE_SET
    rows = in_a_set & ~_is_whole_without(columns, is_zero & is_far)
    if rows.all():  # then the zeros are what tells the objects apart
        rows[:] = False
    rows &= ~_are_of_another_material(columns, rows)
    is_usually_zero_anyway = is_zero[~rows].mean(axis=0) > 0.5
    unmeasured = is_zero & rows[:, None] & ~is_usually_zero_anyway
    for column, cells in zip(columns, unmeasured.T):
        _set_aside(column, cells, Status.MISSING)
    return unmeasured


def mark_common_code(columns: Sequence[Column]) -> list[Bools]:
    """Make 0 of a whole negative number that stands in several concentrations, if they have no other below zero.

    It must be unfit for the limit of one of them, which has smaller values or far larger ones.
    """
    negatives = [column.measured_values < 0 for column in columns]
    coded = [column for column, is_negative in zip(columns, negatives) if is_negative.any()]
    values = {value for column in coded for value in column.values[column.measured_values < 0].tolist()}
    if len(coded) < _FEWEST_IN_A_SET or len(values) > 1:
        return [np.zeros_like(is_negative) for is_negative in negatives]
    (code,) = values
    is_code = code.is_integer() and any(_is_unfit_limit(-code, column) for column in coded)
    for column, is_negative in zip(columns, negatives):
        is_negative &= is_code
        column.values[is_negative] = 0
    return negatives


def _is_unfit_limit(limit: float, column: Column) -> bool:
    least = column.values.min(where=column.measured_values > 0, initial=np.inf)
    return bool(least < limit or _FAR_OVER_A_LIMIT * limit < least < np.inf)


def mark_zeros(column: Column) -> Bools:
    """Make the zeros of a concentration below detection."""
    is_zero = _zeros(column)
    _set_aside(column, is_zero, Status.BELOW_DETECTION)
    return is_zero


def take_limits(column: Column, limits: Floats) -> Bools:
    """Give each cell that says only <LOD its limit from `limits` (objects), where that has one."""
    lacks_limit = (column.status == Status.BELOW_DETECTION) & np.isnan(column.values) & (limits > 0)
    column.values[lacks_limit] = limits[lacks_limit]
    column.texts[lacks_limit] = [limit_text(limit, Status.BELOW_DETECTION) for limit in limits[lacks_limit]]
    return lacks_limit


def _zeros(column: Column) -> Bools:
    """The zeros, unless the column holds only the codes of presence or of genotypes."""
    is_measured = column.status == Status.MEASURED
    is_zero = is_measured & (column.values == 0)
    if is_zero.any() and not column.unit and np.isin(column.values[is_measured], (0, 1, 2)).all():
        is_zero[:] = False
    return is_zero


def _is_far_above_zero(column: Column) -> bool:
    """Values that come near to their limit trail down towards it, and have few digits."""
    positive = column.values[(column.status == Status.MEASURED) & (column.values > 0)]
    if len(positive) < 2 or np.any(column.status == Status.BELOW_DETECTION):
        return False
    low, middle = np.quantile(positive, (0.05, 0.5), method="lower")
    has_one_digit = float(f"{low:.1g}") == low and low < 10
    return bool(low >= middle / 10 and not has_one_digit)


def _are_of_another_material(columns: Sequence[Column], rows: Bools) -> Bools:
    """Those of the rows whose other values are far from all the rest too, so that their zeros may well be true."""
    far = np.zeros(len(rows))
    compared = np.zeros(len(rows))
    for column in columns:
        values = column.measured_values
        others = values[~rows & (values > 0)]
        if len(others):
            low, high = np.quantile(others, (0.05, 0.95))
            compared += values > 0
            far += (values > 0) & ((values < low / _FAR_FROM_THE_REST) | (values > high * _FAR_FROM_THE_REST))
    return rows & (far > 0.2 * compared)


def _is_whole_without(columns: Sequence[Column], is_zero: Bools) -> Bools:
    """The rows that add up to 100% though major components are zero, as copper does among bronzes."""
    shares = np.column_stack([column.measured_values / (whole(column.unit) or 100) for column in columns])
    positive = np.ma.masked_array(shares, ~(shares > 0))
    lacking = (is_zero * np.ma.median(positive, axis=0).filled(0)).sum(axis=1)
    return (np.abs(np.nansum(shares, axis=1) - 1) < 0.02) & (lacking > 0.04)


def _set_aside(column: Column, cells: Bools, status: Status) -> None:
    for row in np.flatnonzero(cells):
        column.texts[row] = column.texts[row] or format_number(column.values[row])
    column.values[cells] = np.nan
    column.status[cells] = status
