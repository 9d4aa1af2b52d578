"""From the objects' cells and each column's plan to a table. Files and data frames share this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from ...model import codes
from ...model.arrays import Bools, Floats
from ...model.iron import iron_columns
from ...model.messages import ArchClustError
from ...model.table import MAX_OBJECTS, Column, Role, Table
from .companions import absolute_unit
from .naming import error_name, unique
from .numeric import ColumnCells, Numbers, mark_negative_limits, read_numbers
from .plan import ColumnPlan, Layout
from .sheet import TOO_LARGE, Values, as_text
from .ticks import completed_iron, unticked


class Change(Enum):
    """What was made of a number that is not what it seems."""

    GAP_CODE = auto()
    COMMON_CODE = auto()
    IMPOSSIBLE = auto()
    UNMEASURED_ZERO = auto()
    ZERO = auto()
    NEGATIVE_LIMIT = auto()
    LIMIT_TAKEN = auto()


@dataclass(eq=False)
class Assembly:
    """A table, and what was decided in making it. Columns are known by the index of their plan."""

    table: Table
    numbers: dict[int, Numbers]
    changes: dict[Change, dict[int, Bools]] = field(default_factory=dict)
    impossible_units: dict[str, str] = field(default_factory=dict)  # by name
    unticked: dict[str, str] = field(default_factory=dict)  # the reason, by name
    total_iron: str = ""  # the name of a column that was added or completed


def check_usable(plans: Sequence[ColumnPlan], size: int) -> None:
    """Refuse a table without objects or measurements, or with too many objects."""
    if size > MAX_OBJECTS:
        raise ArchClustError(TOO_LARGE)
    if not any(plan.role == Role.MEASUREMENT for plan in plans):
        raise ArchClustError(
            "No column of measurements was found. The table needs a row of names, with numbers under them."
        )
    if not size:
        raise ArchClustError("No row under the header holds an object's measurements. Add a row for each object.")


def assemble(
    layout: Layout, cells: Sequence[ColumnCells], limits: Mapping[int, float], headings: Sequence[str] = ()
) -> Assembly:
    """Make the table from the cells of each of the layout's columns.

    `limits` has the limit of detection that a row states for a column, and `headings` the line above each object.
    """
    numbers = {}
    for plan in layout.columns:
        if plan.is_numeric:
            given = cells[plan.index]
            decimal = layout.decimal if given.cells.dtype == object else "."
            numbers[plan.index] = read_numbers(
                plan, _with_companions(plan, layout, cells), decimal, layout.not_detected
            )
    size = len(layout.data_rows)
    assembly = Assembly(Table.of([Column.blank("", Role.ID, size)]), numbers)
    _read_codes(assembly, layout, limits)

    columns = _columns(layout, cells, assembly.numbers, headings)
    if not layout.is_stated and any(plan.is_analyte for plan in layout.columns):
        columns = _with_ticks(assembly, columns, layout)
    assembly.table = Table.of(columns)
    return assembly


def _with_companions(plan: ColumnPlan, layout: Layout, cells: Sequence[ColumnCells]) -> ColumnCells:
    given = cells[plan.index]
    if plan.units_in is not None:
        given = replace(given, units=cells[plan.units_in].cells)
    if plan.flags_in is not None:
        given = replace(given, flags=cells[plan.flags_in].cells, flags_header=layout.columns[plan.flags_in].header)
    return given


def _read_codes(assembly: Assembly, layout: Layout, limits: Mapping[int, float]) -> None:
    numbers = assembly.numbers
    concentrations = [
        plan.index
        for plan in layout.having(Role.MEASUREMENT)
        if plan.is_analyte and codes.is_concentration(numbers[plan.index].column)
    ]
    changes = assembly.changes
    changes[Change.GAP_CODE] = {
        plan.index: codes.mark_gap_codes(numbers[plan.index].column, plan.is_analyte)
        for plan in layout.having(Role.MEASUREMENT, Role.ERROR)
    }
    if not concentrations:
        return
    for index in concentrations:
        column = numbers[index].column
        if codes.has_impossible_unit(column):
            assembly.impossible_units[column.name] = column.unit
            numbers[index] = replace(numbers[index], column=replace(column, unit=""))
    columns = {index: numbers[index].column for index in concentrations}
    stated_limits = {index: _limits(layout.columns[index], numbers, limits) for index in concentrations}
    changes[Change.IMPOSSIBLE] = {index: codes.mark_impossible(column) for index, column in columns.items()}
    changes[Change.LIMIT_TAKEN] = {index: codes.take_limits(columns[index], stated_limits[index]) for index in columns}
    if not layout.is_stated:
        changes[Change.COMMON_CODE] = dict(zip(columns, codes.mark_common_code(list(columns.values()))))
        changes[Change.NEGATIVE_LIMIT] = {index: mark_negative_limits(column) for index, column in columns.items()}
        has_error = np.column_stack([_limits(layout.columns[index], numbers, {}) > 0 for index in columns])
        unmeasured = codes.mark_unmeasured_zeros(list(columns.values()), has_error)
        changes[Change.UNMEASURED_ZERO] = dict(zip(columns, unmeasured.T))
    changes[Change.ZERO] = {index: codes.mark_zeros(column) for index, column in columns.items()}


def _limits(plan: ColumnPlan, numbers: Mapping[int, Numbers], of_row: Mapping[int, float]) -> Floats:
    """Each object's limit of detection: from a column of limits or errors, or else from a row of limits."""
    limits = np.full(len(numbers[plan.index].errors), of_row.get(plan.index, np.nan))
    if plan.limits_in is not None and plan.limits_in in numbers:
        stated = numbers[plan.limits_in].column.values
        limits = np.where(stated > 0, stated, limits)
    return limits


def _columns(
    layout: Layout, cells: Sequence[ColumnCells], numbers: Mapping[int, Numbers], headings: Sequence[str]
) -> list[Column]:
    """The ids come first, and errors written inside cells follow their measurement as a column."""
    taken: set[str] = set()
    given = {}
    for plan in layout.columns:
        if plan.role:
            column = (
                _numeric_column(plan, layout, numbers)
                if plan.is_numeric
                else _text_column(plan, cells[plan.index].cells)
            )
            given[plan.index] = replace(column, name=unique(column.name, taken))

    id_plans = layout.having(Role.ID)
    if id_plans:
        columns = [given.pop(id_plans[0].index)]
        if headings:
            columns.append(Column.of_texts(unique("Section", taken), Role.DESCRIPTION, headings))
    else:
        ids = headings or [str(row + 1) for row in range(len(layout.data_rows))]
        columns = [replace(Column.of_texts(unique("ID", taken), Role.ID, ids), header="")]

    with_errors = {column.error_of for column in given.values()}
    for index, column in given.items():
        columns.append(replace(column, role=Role.DESCRIPTION) if column.role is Role.ID else column)
        lacks_errors = column.role is Role.MEASUREMENT and column.name not in with_errors
        if lacks_errors and not np.isnan(numbers[index].errors).all():
            sigmas = layout.columns[index].sigmas or layout.sigmas
            errors = Column.of_numbers(
                unique(error_name(column.name, sigmas), taken), Role.ERROR, numbers[index].errors
            )
            columns.append(replace(errors, unit=absolute_unit(column.unit), error_of=column.name, sigmas=sigmas))
    return columns


def _numeric_column(plan: ColumnPlan, layout: Layout, numbers: Mapping[int, Numbers]) -> Column:
    column = replace(numbers[plan.index].column, used=plan.used is not False)
    if plan.role is not Role.ERROR:
        return column
    sigmas = plan.sigmas or layout.sigmas
    has_usual_name = plan.name == error_name(plan.error_of)
    return replace(column, sigmas=sigmas, name=error_name(plan.error_of, sigmas) if has_usual_name else plan.name)


def _text_column(plan: ColumnPlan, cells: Values) -> Column:
    assert plan.role
    texts = [as_text(value) for value in cells.tolist()]
    if plan.fill_down:
        for row in range(1, len(texts)):
            texts[row] = texts[row] or texts[row - 1]
    return replace(Column.of_texts(plan.name, plan.role, texts), header=plan.header)


def _with_ticks(assembly: Assembly, columns: list[Column], layout: Layout) -> list[Column]:
    """The user's own ticks stand. A new column of total iron goes after the last column of iron."""
    chosen = {plan.name for plan in layout.columns if plan.used is not None}
    reasons = {name: reason for name, reason in unticked(columns).items() if name not in chosen}
    ticked = [replace(column, used=False) if column.name in reasons else column for column in columns]
    assembly.unticked = reasons
    if total := completed_iron(ticked):
        assembly.total_iron = total.name
        names = [column.name for column in ticked]
        if total.name in names:
            ticked[names.index(total.name)] = total
        else:
            ticked.insert(names.index(iron_columns(ticked)[-1].name) + 1, total)
    return ticked
