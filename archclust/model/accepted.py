"""Matches the accepted values of standards to a table, by the standards' names and the variables' chemistry."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .chemistry import element_share, pretty, recognise
from .iron import partial_iron
from .messages import ArchClustError, listing
from .project import Project
from .quality import AcceptedValue, Control, Kind
from .reference_names import identity_of
from .table import Column, Role, Table
from .units import conversion

SURELY_ANOTHER_UNIT = 300  # times


@dataclass(frozen=True, eq=False)
class Targets:
    """What the table's standards should read."""

    values: dict[str, dict[str, float]]  # by variable and then by the standard's identity, in the variable's unit
    faults: dict[str, str]  # why each of the other variables that has accepted values cannot use them


def accepted_in(table: Table) -> tuple[AcceptedValue, ...]:
    """List the accepted values in a table with a row for each standard. A limit is no value."""
    columns = table.having(Role.MEASUREMENT)
    parts = partial_iron(columns)
    wholes = [column for column in columns if column not in parts]
    accepted = []
    for column in sorted(wholes, key=lambda column: not column.used):
        for row in np.flatnonzero(column.measured_values > 0):
            accepted.append(AcceptedValue(table.ids[row], column.name, float(column.values[row]), column.unit))
    return tuple(accepted)


def merged(old: Iterable[AcceptedValue], new: Sequence[AcceptedValue]) -> tuple[AcceptedValue, ...]:
    """Add accepted values, each in place of any earlier one for that element of that standard."""
    replaced = {_what_is_given(value) for value in new}
    return (*(value for value in old if _what_is_given(value) not in replaced), *new)


def for_standards_of(project: Project, accepted: Iterable[AcceptedValue]) -> tuple[AcceptedValue, ...]:
    """Pick the values of the standards that the table holds."""
    present = {identity_of(control.material) for control in _standards(project)}
    return tuple(value for value in accepted if identity_of(value.standard) in present)


def add_accepted(project: Project, accepted: Sequence[AcceptedValue]) -> Project:
    """Give the project the accepted values of its standards, or refuse values of which it can use none."""
    own = for_standards_of(project, accepted)
    if not own:
        theirs = listing(list(dict.fromkeys(value.standard for value in accepted)), 8)
        ours = listing(list(dict.fromkeys(control.material for control in _standards(project))), 8)
        raise ArchClustError(
            f"The accepted values are for {theirs}, and none of these is a standard in this table, which has "
            f"{ours or 'none'}. Spell the names as the table does, or mark the rows that are standards."
        )
    targets = targets_of(project.with_quality(accepted=own), project.table)
    if targets.faults and not targets.values:
        raise ArchClustError(f"None of the accepted values can be used. {fault_sentence(targets)}")
    if not targets.values:
        theirs = listing([pretty(name) for name in dict.fromkeys(value.analyte for value in own)], 8)
        raise ArchClustError(f"The accepted values are of {theirs}, and this table has none of these. Check the names.")
    return project.with_quality(accepted=merged(project.quality.accepted, own))


def fault_sentence(targets: Targets) -> str:
    """Say which variables cannot use their accepted values, and what to do. It is empty if all can."""
    if not targets.faults:
        return ""
    first, *others = targets.faults
    sentence = f"{pretty(first)} {targets.faults[first]}."
    if others:
        sentence += f" Nor do the units agree for {listing([pretty(name) for name in others], 8)}."
    return f"{sentence} State each unit in its header, as in “Rb (ppm)”, in both the table and the accepted values."


def targets_of(project: Project, table: Table) -> Targets:
    """Restate the accepted values in the forms and units of the table, which has the project's rows."""
    rows_by_identity = defaultdict(list)
    standards = _standards(project)
    for control, row in zip(standards, table.rows_of(np.array([control.key for control in standards], np.int64))):
        rows_by_identity[identity_of(control.material)].append(row)
    by_element = defaultdict(list)
    for value in for_standards_of(project, project.quality.accepted):
        by_element[_element(value.analyte)].append(value)

    targets = Targets({}, {})
    parts = partial_iron(table.columns)
    for column in table.having(Role.MEASUREMENT):
        offered = by_element[_element(column.name)]
        if column.formula or column in parts or not offered:
            continue
        values: dict[str, float] = {}
        for value in sorted(offered, key=lambda value: _formula(value.analyte) != _formula(column.name)):
            if factor := _factor(value, column):
                values.setdefault(identity_of(value.standard), value.value * factor)
        measured = column.measured_values
        fault = _unit_fault(column, offered[0], [measured[rows_by_identity[key]] / values[key] for key in values])
        if fault:
            targets.faults[column.name] = fault
        else:
            targets.values[column.name] = values
    return targets


def _standards(project: Project) -> list[Control]:
    present = set(project.table.keys.tolist())
    return [each for each in project.quality.controls if each.kind is Kind.STANDARD and each.key in present]


def _what_is_given(value: AcceptedValue) -> tuple[str, str]:
    return identity_of(value.standard), _element(value.analyte)


def _formula(name: str) -> str:
    analyte = recognise(name)
    return analyte.formula if analyte else name.casefold()


def _element(name: str) -> str:
    """What a variable measures, whatever its form: Fe for Fe2O3. Anything else, such as LOI, is only itself."""
    analyte = recognise(name)
    if analyte and analyte.element not in ("", "H") and analyte.formula != "CaCO3":
        return analyte.element
    return _formula(name)


def _factor(value: AcceptedValue, column: Column) -> float | None:
    """An unstated unit is taken to be the other's, except between an oxide and its element."""
    theirs = element_share(_formula(value.analyte))
    ours = element_share(_formula(column.name))
    if not (value.unit and column.unit):
        return theirs / ours if (theirs < 1) == (ours < 1) else None
    by_unit = conversion(value.unit, column.unit)
    return by_unit * theirs / ours if by_unit else None


def _unit_fault(column: Column, example: AcceptedValue, ratios: list[Floats]) -> str:
    """`ratios` are each standard's readings over its accepted value."""
    if not ratios:
        return (
            f"is in {column.unit or 'no stated unit'} here, and is given as {pretty(example.analyte)} in "
            f"{example.unit or 'no stated unit'}, which cannot be converted"
        )
    pooled = np.concatenate(ratios)
    if not (pooled > 0).any():
        return ""
    ratio = float(np.median(pooled[pooled > 0]))
    if ratio > SURELY_ANOTHER_UNIT:
        return f"reads {ratio:,.0f} times its accepted values, so the units must differ"
    if ratio < 1 / SURELY_ANOTHER_UNIT:
        return f"has accepted values {1 / ratio:,.0f} times its readings, so the units must differ"
    return ""
