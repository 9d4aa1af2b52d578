"""Pairs the columns of another table with this one's, by chemistry, and converts them to this one's terms."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from . import iron
from .arrays import Floats
from .chemistry import element_share, pretty, recognise
from .codes import without_impossible
from .groups import unused_name
from .messages import ArchClustError, listing
from .steps import AddTotalIron
from .steps.columns import with_names_of_errors, with_new_names, with_other_numbers
from .substances import substance_of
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
    other = with_iron_as_in(table, other)
    pairs = measurement_pairs(table, other)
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
        for column in in_own_terms(pair, table, other, list(columns)):
            columns[column.name] = column
        taken.add(pair.offered.name)
    for own in table.having(Role.DESCRIPTION, Role.AUXILIARY):
        for offered in other.having(own.role):
            if offered.name.casefold() == own.name.casefold() and offered.unit == own.unit:
                put(own, offered)
    for own in table.columns:
        if own.formula and own.name in other.names and own.name not in {pair.offered.name for pair in pairs}:
            stale = other.errors_of(own.name)
            taken.update([own.name, stale.name] if stale else [own.name])

    extra = _remaining_columns(other, taken, list(columns))
    paired = {substance_of(pair.own.name) for pair in pairs}
    extra = [replace(column, used=False) if substance_of(column.name) in paired else column for column in extra]
    rows = Table((*columns.values(), *extra), other.keys, other.included)
    return PairedRows(rows, _remarks(table, pairs, extra))


def with_iron_as_in(table: Table, other: Table) -> Table:
    """Make sure that another table has its total iron, and that no part of it can pass for the total in `table`."""
    parts = iron.partial_iron(other.columns)
    names = tuple(column.name for column in parts)
    if parts and not iron.stated_totals(other.columns):
        other = AddTotalIron(names).apply(other)
    if not parts or iron.partial_iron(table.columns) or not iron.iron_columns(table.columns):
        return other
    new_names = {}
    for column in parts:
        state = "ferrous" if column.name.startswith(iron.FERROUS) else "ferric"
        new_names[column.name] = unused_name(f"{column.name} ({state})", other.names)
    new_names = with_names_of_errors(other, new_names)
    return with_new_names(with_other_numbers(other, set(names)), new_names)


def measurement_pairs(table: Table, other: Table) -> list[Pair]:
    """Find the likeliest counterpart of each measurement. A derived variable needs none."""
    own_parts = iron.partial_iron(table.columns)
    other_parts = iron.partial_iron(other.columns)
    pairs = []
    for own in table.having(Role.MEASUREMENT):
        offers = [column for column in other.having(Role.MEASUREMENT, Role.AUXILIARY) if column not in other_parts]
        if own in own_parts:
            offers = [column for column in other_parts if element_share(column.name) == element_share(own.name)]
        possible = [pair for offered in offers if (pair := _pair(own, offered))]
        if possible and not own.formula:
            pairs.append(_likeliest(possible))
    return pairs


def in_own_terms(pair: Pair, table: Table, other: Table, taken: list[str]) -> list[Column]:
    """Give the offered cells as the own column, and then any errors as its errors, which get no name that is taken."""
    _check_scale(pair)
    cells = pair.offered if pair.factor == 1 else pair.offered.scaled(pair.factor)
    column = replace(pair.own.with_cells(cells), undefined_nd=cells.undefined_nd)
    if not pair.offered.unit:  # only now is it known what these numbers are of
        column = without_impossible(column)
    errors = other.errors_of(pair.offered.name)
    if not errors:
        return [column]
    own_errors = table.errors_of(pair.own.name) or _new_errors(pair, errors, taken)
    return [column, own_errors.with_cells(errors.scaled(_error_factor(pair, errors, own_errors)))]


def _likeliest(pairs: list[Pair]) -> Pair:
    """Of several totals of iron, the one with fewest gaps goes first, as it may have been combined from the others."""
    likeliest_first = sorted(pairs, key=lambda pair: (pair.likeness, not pair.offered.used))
    if substance_of(pairs[0].own.name) == "Fe":
        return min(likeliest_first, key=lambda pair: int(pair.offered.absent.sum()))
    return likeliest_first[0]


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
    are_oxides = max(element_share(mine.formula), element_share(theirs.formula)) < 1
    if by_mass != 1 and not can_convert and not are_oxides:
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
    for pair in pairs:
        if substance_of(pair.own.name) == "Fe" and pair.factor == 1 and pair.likeness is Likeness.SAME_ELEMENT:
            remarks.append(f"its total iron, {pretty(pair.offered.name)}, was put under {pretty(pair.own.name)}")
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
