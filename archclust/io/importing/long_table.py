"""A long table, which has a row for each element of each sample, pivoted to a row for each sample."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import ArchClustError, listing
from ...model.units import FRACTIONS, as_concentration, unit_named
from . import vocabulary as known
from .header_rows import analyte_count, find_header_rows
from .headers import read_headers
from .quantities import Quantity, quantities_of
from .raw_column import RawColumn
from .rearranging import Rearrangement
from .rows import check_field_counts
from .sheet import Sheet, letters

_SAMPLED_CELLS = 1000
_NAMES_OF_LISTS = known.VARIABLE | {"name", "code", "symbol", "label"}


@dataclass(frozen=True)
class _LongColumns:
    ids: RawColumn
    names: RawColumn  # of the variables
    values: RawColumn
    companions: list[RawColumn]  # each value's error, limit, flag or unit
    others: list[RawColumn]


@dataclass(frozen=True)
class _Slot:
    """Where one row of the long table goes."""

    item: tuple[str, str, int]  # the id, the depth if any, and which reading of them this is
    variable: tuple[str, int]  # the name, and which of an object's values of it this is


def pivoted(sheet: Sheet) -> Sheet | None:
    """Pivot the sheet, if it is a long table."""
    upright = sheet.oriented()
    header_rows = find_header_rows(upright)
    if not header_rows or any(analyte_count(upright.labels(row)) > 2 for row in header_rows):
        return None
    rows = np.flatnonzero(np.count_nonzero(upright.kinds, axis=1) > 1)
    rows = rows[rows > header_rows[-1]]
    cells = upright.cells[rows]
    kinds = upright.kinds[rows]
    headers = read_headers(upright, header_rows)
    columns = [RawColumn(place, header, cells[:, place], kinds[:, place]) for place, header in enumerate(headers)]
    _refuse_single_analysis(columns)
    found = _long_columns(columns)
    if not found:
        return None
    check_field_counts(sheet, header_rows, rows.tolist())
    return _pivot(sheet, rows.tolist(), found)


def _refuse_single_analysis(columns: Sequence[RawColumn]) -> None:
    """Read as samples in columns, an instrument's report on one spot would make an object of each of its quantities."""
    names = columns[0]
    if not names.words or not names.words <= known.VARIABLE | {"formula"} or len(set(names.texts)) < len(names.texts):
        return
    numeric = [column for column in columns if column.result_count]
    values = [column for column in numeric if _is_headed_as_values(column)]
    if len(values) == 1 and len(numeric) > 1 and analyte_count(names.texts) > 2:
        raise ArchClustError(
            f"The table is the report of a single analysis: it lists the elements, with their values in column "
            f"{letters(values[0].index)}. Gather those of all analyses in one table, each under its sample's name."
        )


def _is_headed_as_values(column: RawColumn) -> bool:
    """Whether the header is only a unit of concentration, or that word."""
    return unit_named(column.header.text) in FRACTIONS or column.words in ({"conc"}, {"concentration"})


def _long_columns(columns: Sequence[RawColumn]) -> _LongColumns | None:
    lists = [column for column in columns if _lists_variables(column)]
    if not lists:
        return None
    rest = [column for column in columns if column not in lists and column.filled_count]
    companions = [
        column
        for column, quantity in zip(rest, quantities_of(rest))
        if quantity != Quantity.VALUE or column.states_units or (column.words & known.SIGNAL and column.is_numeric)
    ]
    rest = [column for column in rest if column not in companions]
    ids = _column_of_ids(rest)
    values = _column_of_values([column for column in rest if column is not ids])
    if not ids or not values:
        _refuse_if_surely_long(lists[0], ids, values)
        return None
    # One row for each object is a long table only if it says that its numbers are concentrations.
    has_unit = as_concentration(values.unit) in FRACTIONS or any(column.states_units for column in companions)
    if len(set(ids.texts)) == len(ids.texts) and not has_unit:
        return None
    others = [column for column in rest if column not in (ids, values)]
    if not _is_of_the_solution(values):
        companions = [column for column in companions if not _is_of_the_solution(column)]
    return _LongColumns(ids, lists[0], values, companions, others)


def _refuse_if_surely_long(names: RawColumn, ids: RawColumn | None, values: RawColumn | None) -> None:
    """Read as it stands, it would make an object of each single value."""
    if not names.words & known.VARIABLE:
        return
    start = f"The table has a row for each “{names.header.text}” of each object, but"
    if values and values.words & known.CONCENTRATION:
        raise ArchClustError(f"{start} no column says which object. Add one, and call it Sample.")
    if ids and ids.words & known.OBJECT and 2 * len(set(ids.texts)) <= len(ids.texts):
        raise ArchClustError(f"{start} it is unclear which column holds the values. Call that one Value.")


def _lists_variables(column: RawColumn) -> bool:
    if column.text_count * 2 <= column.filled_count:
        return False
    names = [text for text in column.texts[:_SAMPLED_CELLS] if text]
    if not 1 < len(set(names)) <= 0.75 * len(names) and len(column.texts) <= _SAMPLED_CELLS:
        return False
    if column.words & known.VARIABLE and column.words <= _NAMES_OF_LISTS:
        return True
    analytes = [analyte for analyte in map(recognise, names) if analyte]
    formulas = {analyte.formula for analyte in analytes if len(analyte.formula) > 1}
    return (
        len(analytes) > 0.7 * len(names)
        and len(formulas) > 1
        and not column.words & (known.OBJECT | known.CODE) - _NAMES_OF_LISTS
    )


def _column_of_ids(columns: Sequence[RawColumn]) -> RawColumn | None:
    """The most varied of those that are called so, or else of those that repeat."""
    named = [
        column for column in columns if column.words & known.OBJECT and column.words <= known.OBJECT | known.SERIAL
    ]
    repeating = [
        column
        for column in named or columns
        if len(set(column.texts)) <= 0.75 * len(column.texts)
        and (named or not column.is_numeric or column.words <= known.SERIAL | known.CODE)
    ]
    return max(repeating or named, key=lambda column: len(set(column.texts)), default=None)


def _column_of_values(columns: Sequence[RawColumn]) -> RawColumn | None:
    """The fullest of those that are called so, or else the only column of numbers that is no code."""
    numeric = [column for column in columns if column.is_numeric and not column.analyte]
    named = [c for c in numeric if c.words & known.CONCENTRATION or as_concentration(c.unit) in FRACTIONS]
    if named:
        of_the_sample = [column for column in named if not _is_of_the_solution(column)] or named
        return max(of_the_sample, key=lambda column: (bool(column.words & {"final", "reported"}), column.result_count))
    unexplained = [column for column in numeric if not column.words & (known.SERIAL | known.CODE | known.SETTING)]
    return unexplained[0] if len(unexplained) == 1 else None


def _is_of_the_solution(column: RawColumn) -> bool:
    """'Conc (Calib)' is in the units of the calibration, before the sample's weight and dilution are allowed for."""
    return "calib" in column.words


def _in_one_spelling(names: Sequence[str]) -> list[str]:
    """RB and Rb. are the variable that was first written Rb."""
    first: dict[str, str] = {}
    spellings = {
        name: first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        for name in dict.fromkeys(names)
    }
    return [spellings[name] for name in names]


def _depths(columns: _LongColumns) -> list[str]:
    """The samples of a core or profile share its name, and differ in their depth."""
    for column in columns.others:
        if column.is_depth and all(column.texts):
            return column.texts
    return [""] * len(columns.ids.texts)


def _slots(ids: Sequence[str], depths: Sequence[str], names: Sequence[str]) -> list[_Slot]:
    """When most of a sample's variables come again, that is another reading. A few are another method or line."""
    seen: Counter[tuple[str, str, str]] = Counter()
    items: list[tuple[str, str, int]] = []
    for name, depth, variable in zip(ids, depths, names):
        name = name or (items[-1][0] if items else "")  # an id may be written once for its rows
        items.append((name, depth, seen[name, depth, variable]))
        seen[name, depth, variable] += 1
    sizes = Counter(items)
    slots = []
    for (name, depth, repeat), variable in zip(items, names):
        if 2 * sizes[name, depth, repeat] > sizes[name, depth, 0]:
            slots.append(_Slot((name, depth, repeat), (variable, 0)))
        else:
            slots.append(_Slot((name, depth, 0), (variable, repeat)))
    return slots


def _pivot(sheet: Sheet, rows: list[int], columns: _LongColumns) -> Sheet:
    slots = _slots(columns.ids.texts, _depths(columns), _in_one_spelling(columns.names.texts))
    descriptions = [column for column in columns.others if _is_same_within_objects(column, slots)]
    unit = f" ({columns.values.unit})" if columns.values.unit else ""
    first_rows: dict[str, int] = {}
    arranged = Rearrangement(sheet)
    for row, slot in zip(rows, slots):
        id_row = first_rows.setdefault(slot.item[0], row)
        arranged.put(slot.item, columns.ids.index, columns.ids.header.text, (id_row, columns.ids.index))
        for column in descriptions:
            arranged.put(slot.item, column.index, column.header.text, (row, column.index))
    for row, slot in zip(rows, slots):
        name = slot.variable[0]
        if not name or name == columns.names.header.text:
            continue
        arranged.put(slot.item, slot.variable, name + unit, (row, columns.values.index))
        for column in columns.companions:
            header = f"{name} {column.header.text or 'unit'}"
            arranged.put(slot.item, (slot.variable, column.index), header, (row, column.index))

    remarks = [f"The table had a row for each “{columns.names.header.text}” of each object, and was pivoted."]
    if left_out := [f"“{column.header.text}”" for column in columns.others if column not in descriptions]:
        remarks.append(f"Left out, as they differ among one object's rows: {listing(left_out, 20)}.")
    return arranged.sheet(*remarks)


def _is_same_within_objects(column: RawColumn, slots: Sequence[_Slot]) -> bool:
    first: dict[tuple[str, str, int], str] = {}
    return all(first.setdefault(slot.item, text) == text or not text for slot, text in zip(slots, column.texts))
