"""Pairs the columns of another table with this one's, by chemistry, and converts them to this one's terms."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from .arrays import Floats
from .chemistry import element_share, pretty, recognise
from .groups import unused_name
from .messages import ArchClustError, listing
from .table import Column, Role, Table, error_scale
from .units import as_concentration, conversion

SURELY_ANOTHER_UNIT = 300  # times


class Likeness(IntEnum):
    """How a column is known for another's counterpart. The lowest is the surest."""

    SAME_NAME = 0
    SAME_FORMULA = 1
    SAME_ELEMENT = 2


@dataclass(frozen=True)
class Pair:
    own: Column
    offered: Column
    likeness: Likeness
    factor: float  # from the offered column to the own


@dataclass(frozen=True)
class PairedRows:
    rows: Table  # with every column of this table, and then those that only the other has
    remarks: list[str]


def pair_columns(table: Table, other: Table, title: str) -> PairedRows:
    """Restate the rows of `other`, which is called `title`, in the columns of `table`."""
    pairs = _measurement_pairs(table, other)
    if not pairs:
        theirs = listing([pretty(column.name) for column in other.having(Role.MEASUREMENT)])
        raise ArchClustError(
            f"“{title}” has {theirs}, and none of these is in this table in a unit that can be converted. "
            "Check the names and units of both."
        )
    columns = {column.name: column.blanked(len(other)) for column in table.columns}
    taken: set[str] = set()  # of the other's columns

    def put(own: Column, offered: Column) -> None:
        columns[own.name] = replace(own.with_cells(offered), undefined_nd=offered.undefined_nd)
        taken.add(offered.name)

    put(table.columns[0], other.columns[0])
    for pair in pairs:
        _check_scale(pair)
        put(pair.own, pair.offered if pair.factor == 1 else pair.offered.scaled(pair.factor))
        errors = other.errors_of(pair.offered.name)
        if errors:
            own_errors = table.errors_of(pair.own.name) or _new_errors(pair, errors, list(columns))
            put(own_errors, errors.scaled(_error_factor(pair, errors, own_errors)))
    for own in table.having(Role.DESCRIPTION, Role.AUXILIARY):
        for offered in other.having(own.role):
            if offered.name.casefold() == own.name.casefold() and offered.unit == own.unit:
                put(own, offered)
    for own in table.columns:
        if own.formula and own.name in other.names and own.name not in {pair.offered.name for pair in pairs}:
            stale = other.errors_of(own.name)
            taken.update([own.name, stale.name] if stale else [own.name])

    extra = _remaining_columns(other, taken, list(columns))
    rows = Table((*columns.values(), *extra), other.keys, other.included)
    return PairedRows(rows, _remarks(table, pairs, extra))


def _measurement_pairs(table: Table, other: Table) -> list[Pair]:
    """The likeliest counterpart of each measurement. A derived variable needs none."""
    pairs = []
    for own in table.having(Role.MEASUREMENT):
        candidates = [_pair(own, offered) for offered in other.having(Role.MEASUREMENT, Role.AUXILIARY)]
        possible = [pair for pair in candidates if pair]
        if possible and not own.formula:
            pairs.append(min(possible, key=lambda pair: (pair.likeness, not pair.offered.used)))
    return pairs


def _pair(own: Column, offered: Column) -> Pair | None:
    both_state_units = bool(own.unit and offered.unit)
    factor = conversion(offered.unit, own.unit) if both_state_units else 1.0
    if factor is None:
        return None
    if own.name.casefold() == offered.name.casefold():
        return Pair(own, offered, Likeness.SAME_NAME, factor)
    mine = recognise(own.name)
    theirs = recognise(offered.name)
    if not mine or not theirs or offered.role is not Role.MEASUREMENT:
        return None
    if mine.formula == theirs.formula:
        return Pair(own, offered, Likeness.SAME_FORMULA, factor)
    if not mine.element or mine.element != theirs.element or "CaCO3" in (mine.formula, theirs.formula):
        return None
    by_mass = element_share(theirs.formula) / element_share(mine.formula)
    # An oxide and its element are seldom in one unit, so neither may be assumed.
    can_convert = both_state_units and conversion(own.unit, "ppm") is not None
    if by_mass != 1 and not can_convert:
        return None
    return Pair(own, offered, Likeness.SAME_ELEMENT, factor * by_mass)


def _check_scale(pair: Pair) -> None:
    """Where the unit has to be assumed, numbers this far apart show that it is not the same."""
    own = pair.own.values[pair.own.measured_values > 0]
    offered = pair.offered.values[pair.offered.measured_values > 0]
    if (pair.own.unit and pair.offered.unit) or not own.size or not offered.size:
        return
    here = np.median(own)
    there = np.median(offered)
    if max(here / there, there / here) > SURELY_ANOTHER_UNIT:
        raise ArchClustError(
            f"{pair.own.name} is about {here:.4g} here and {there:.4g} in the other table, and they do not both state "
            "its unit. Set the units here (right-click a header in the Data tab) and in the import preview."
        )


def _new_errors(pair: Pair, errors: Column, names: list[str]) -> Column:
    unit = errors.unit if errors.is_relative_error else as_concentration(pair.own.unit)
    return replace(errors, name=unused_name(f"{pair.own.name} error", names), unit=unit, error_of=pair.own.name)


def _error_factor(pair: Pair, errors: Column, own_errors: Column) -> float | Floats:
    """Either table's errors may be relative or absolute, and of one or two standard deviations."""
    to_deviations = error_scale(errors, pair.offered) * pair.factor
    from_deviations = error_scale(own_errors, replace(pair.own, values=pair.offered.values * pair.factor))
    return to_deviations / np.where(from_deviations > 0, from_deviations, np.nan)


def _remaining_columns(other: Table, taken: set[str], names: list[str]) -> list[Column]:
    """The other table's unpaired columns, under names that are free, and with their cells as they stand."""
    remaining = [column for column in other.columns if column.name not in taken and column.error_of not in taken]
    new_names: dict[str, str] = {}
    for column in remaining:
        used = [*names, *new_names.values()]
        name = f"{column.name} ({column.unit})" if column.name in used and column.unit else column.name
        new_names[column.name] = unused_name(name, used)
    return [
        replace(column, name=new_names[column.name], error_of=new_names.get(column.error_of, ""), formula=None)
        for column in remaining
    ]


def _remarks(table: Table, pairs: list[Pair], extra: list[Column]) -> list[str]:
    converted = [f"{_with_unit(pair.offered)} to {_with_unit(pair.own)}" for pair in pairs if pair.factor != 1]
    assumed = [pretty(pair.own.name) for pair in pairs if bool(pair.own.unit) != bool(pair.offered.unit)]
    paired = {pair.own.name for pair in pairs}
    reported = [column.name for column in table.having(Role.MEASUREMENT) if not column.formula]
    lacking = [pretty(name) for name in reported if name not in paired]
    only_there = [pretty(column.name) for column in extra if column.role is Role.MEASUREMENT]

    remarks = []
    if converted:
        remarks.append(f"values were converted from {listing(converted, 30)}")
    if assumed:
        remarks.append(f"one table states no unit for {listing(assumed, 30)}, so the same was assumed")
    if lacking:
        remarks.append(f"that table lacks {listing(lacking, 30)}")
    if only_there:
        remarks.append(f"only that table has {listing(only_there, 30)}")
    return remarks


def _with_unit(column: Column) -> str:
    return f"{pretty(column.name)} ({column.unit})"
