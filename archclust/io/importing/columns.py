"""The plan of each column: its role, name and unit, and how it relates to the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...model.table import Role
from ...model.units import as_concentration, stated_sigmas, unit_named
from . import vocabulary as known
from .companions import BY_ATOMS, pair_companions
from .headers import Header, only_unit
from .identity import find_id, looks_written_once
from .naming import unique
from .plan import ColumnPlan
from .raw_column import RawColumn
from .roles import guess_roles
from .sheet import CellKind, letters


def plan_columns(
    columns: Sequence[RawColumn], transposed: bool = False, id_index: int | None = None
) -> list[ColumnPlan]:
    """Guess what each column is."""
    columns = _with_headers_over_values(columns)
    guesses = guess_roles(columns)
    plans = [
        ColumnPlan(
            column.index,
            column.header.text,
            name="",
            role=guess.role,
            is_analyte=column.analyte is not None,
            sigmas=stated_sigmas(column.qualifier),
            reason=guess.reason,
        )
        for column, guess in zip(columns, guesses)
    ]
    if id_index is None:
        id_index = find_id(columns, [plan.role for plan in plans])
    if id_index is not None:
        plans[id_index] = replace(plans[id_index], role=Role.ID, reason="")
        _ignore_second_table(plans, columns, id_index)
    _name(plans, columns, transposed)
    _assign_units(plans, columns, transposed)
    pair_companions(plans, columns, [guess.quantity for guess in guesses])
    for plan, column in zip(plans, columns):
        if plan.role in (Role.ID, Role.DESCRIPTION) and looks_written_once(column):
            plans[plan.index] = replace(plan, looks_written_once=True)
    return plans


def _with_headers_over_values(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Name the numbers that follow a column of signs: a header over < is theirs, and after ± they are errors."""
    named = list(columns)
    for signs, numbers in pairwise(columns):
        if signs.number_count or numbers.header.text or not numbers.number_count:
            continue
        written = set(signs.texts) - {""}
        if signs.analyte and written <= {"<", ">"}:
            named[numbers.index] = replace(numbers, header=signs.header)
            named[signs.index] = replace(signs, header=Header(""))
        elif written in ({"±"}, {"+/-"}) and signs.index:
            named[numbers.index] = replace(numbers, header=Header(f"{columns[signs.index - 1].label} ±"))
    return named


def _ignore_second_table(plans: list[ColumnPlan], columns: Sequence[RawColumn], id_index: int) -> None:
    """Other objects under the same header again, with the same variables, are a table beside this one."""
    ids = columns[id_index]
    for other in columns[id_index + 1 :]:
        if ids.header.text and other.header.text == ids.header.text and other.texts != ids.texts:
            before = {plan.header for plan in plans[: other.index] if plan.role == Role.MEASUREMENT}
            if sum(plan.header in before for plan in plans[other.index :]) > 1:
                for plan in plans[other.index :]:
                    plans[plan.index] = replace(plan, role=None, reason="part of a second table")
            return


def _name(plans: list[ColumnPlan], columns: Sequence[RawColumn], transposed: bool) -> None:
    """Measurements have the first claim to a name, and ignored columns the last."""
    formulas = Counter(column.formula for column in columns if plans[column.index].role == Role.MEASUREMENT)
    taken: set[str] = set()
    for plan in sorted(plans, key=lambda plan: (plan.role != Role.MEASUREMENT, plan.role is None)):
        column = columns[plan.index]
        if plan.role == Role.MEASUREMENT and column.analyte:
            name = column.formula
            if formulas[name] > 1:
                name = f"{name} {column.unit if column.unit in BY_ATOMS else column.qualifier}".strip()
        elif plan.is_numeric and column.qualifier:
            name = column.label
        elif plan.role == Role.ID and column.words <= known.UNIT | known.VARIABLE:  # the corner of a turned table
            name = "ID"
        elif plan.header:
            name = plan.header
        else:
            name = f"Row {plan.index + 1}" if transposed else f"Column {letters(plan.index)}"
        plans[plan.index] = replace(plan, name=unique(name, taken))


def _assign_units(plans: list[ColumnPlan], columns: Sequence[RawColumn], transposed: bool) -> None:
    """A unit stands in the header, in a column of units, or (samples in columns) in a heading above the variable."""
    of_units = [column for column in columns if column.states_units_of_analytes]
    section_unit = ""
    is_below_ids = False
    for plan, column in zip(plans, columns):
        if transposed and is_below_ids and plan.header and not column.filled_count and not column.analyte:
            section_unit = only_unit(plan.header)
        is_below_ids = is_below_ids or column.filled_count > 0
        if not plan.is_numeric:
            continue
        unit = column.unit
        units_in = None
        if not unit and column.analyte and column.analyte.is_concentration and plan.role != Role.AUXILIARY:
            unit = section_unit
            if units := _units_column(column, of_units, columns):
                stated = Counter(unit_named(text) for text in units.cells[units.kinds == CellKind.TEXT])
                unit = max(stated, key=lambda each: stated[each])
                units_in = units.index
        plans[plan.index] = replace(plan, unit=as_concentration(unit) if column.analyte else unit, units_in=units_in)


def _units_column(column: RawColumn, of_units: Sequence[RawColumn], columns: Sequence[RawColumn]) -> RawColumn | None:
    """One column of units serves the whole row; of several, each serves the analyte before it."""
    if len(of_units) == 1 and not of_units[0].analyte:
        return of_units[0]
    following = [units for units in of_units if units.index > column.index]
    if not following:
        return None
    between = columns[column.index : following[0].index + 1]
    return following[0] if all(other.formula == column.formula for other in between if other.analyte) else None
