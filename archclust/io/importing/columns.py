"""The plan of each column: its role, name and unit, and how it relates to the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...model.cells import Status, read_cell
from ...model.chemistry import LOI
from ...model.table import Role
from ...model.units import as_concentration, unit_named
from . import vocabulary as known
from .headers import only_unit
from .identity import find_id, is_written_once_a_block
from .plan import ColumnPlan
from .roles import Source, guess_roles
from .sheet import Kind, letters


def plan_columns(sources: Sequence[Source], transposed: bool = False, id_index: int | None = None) -> list[ColumnPlan]:
    guesses = guess_roles(sources)
    plans = [
        ColumnPlan(source.index, source.header.text, "", role, reason=reason)
        for source, (role, reason) in zip(sources, guesses)
    ]
    if id_index is None:
        id_index = find_id(sources, [plan.role for plan in plans])
    if id_index is not None:
        plans[id_index] = replace(plans[id_index], role=Role.ID, reason="")
        _ignore_second_table(plans, sources, id_index)
    _name(plans, sources, transposed)
    _assign_units(plans, sources, transposed)
    _pair_errors(plans, sources)
    _untick(plans, sources)
    for plan, source in zip(plans, sources):
        if plan.role == Role.MEASUREMENT:
            break
        if plan.role in (Role.ID, Role.DESCRIPTION) and is_written_once_a_block(source):
            plans[plan.index] = replace(plan, fill_down=True)
    return plans


def unique(name: str, taken: set[str]) -> str:
    """The name, numbered if need be, and now taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(free)
    return free


def _ignore_second_table(plans: list[ColumnPlan], sources: Sequence[Source], id_index: int) -> None:
    """Other objects under the same header again, with the same variables, are a table beside this one."""
    ids = sources[id_index]
    for other in sources[id_index + 1 :]:
        if ids.header.text and other.header.text == ids.header.text and other.texts != ids.texts:
            before = {plan.header for plan in plans[: other.index] if plan.role == Role.MEASUREMENT}
            if sum(plan.header in before for plan in plans[other.index :]) > 1:
                for plan in plans[other.index :]:
                    plans[plan.index] = replace(plan, role=None, reason="part of a second table")
                return


def _name(plans: list[ColumnPlan], sources: Sequence[Source], transposed: bool) -> None:
    measured = [source for source in sources if plans[source.index].role == Role.MEASUREMENT]
    formulas = Counter(source.analyte.formula for source in measured if source.analyte)
    taken: set[str] = set()
    for plan in sorted(plans, key=lambda plan: (plan.role != Role.MEASUREMENT, plan.role is None)):
        source = sources[plan.index]
        if plan.role == Role.MEASUREMENT and source.analyte:
            formula, _, _, qualifier = source.analyte
            name = formula if formulas[formula] == 1 else f"{formula} {qualifier}".strip()
        else:
            name = source.label if plan.role and plan.role.is_numeric and source.label else plan.header
        place = f"Row {plan.index + 1}" if transposed else f"Column {letters(plan.index)}"
        plans[plan.index] = replace(plan, name=unique(name or ("ID" if plan.role == Role.ID else place), taken))


def _assign_units(plans: list[ColumnPlan], sources: Sequence[Source], transposed: bool) -> None:
    """A unit stands in the header, in a column of units, or (samples in columns) in a heading above the variable."""
    stating = [source for source in sources if source.states_units]
    section_unit, below_ids = "", False
    for plan, source in zip(plans, sources):
        if transposed and below_ids and plan.header and not source.filled and not source.analyte:
            section_unit = only_unit(plan.header)
        below_ids = below_ids or source.filled > 0
        if not plan.role or not plan.role.is_numeric:
            continue
        unit, units_in = source.unit, None
        is_concentration = source.analyte and (source.analyte.element or source.analyte.formula == LOI)
        if not unit and is_concentration and plan.role != Role.AUXILIARY:
            if column := _units_column(source, stating, sources):
                stated = Counter(unit_named(text) for text in column.cells[column.kinds == Kind.TEXT])
                unit, units_in = stated.most_common(1)[0][0], column.index
            unit = unit or section_unit
        plans[plan.index] = replace(plan, unit=as_concentration(unit) if source.analyte else unit, units_in=units_in)


def _units_column(source: Source, stating: Sequence[Source], sources: Sequence[Source]) -> Source | None:
    """One column of units serves the whole row; of several, each serves the analyte before it."""
    assert source.analyte
    if len(stating) == 1 and not stating[0].analyte:
        return stating[0]
    following = next((column for column in stating if column.index > source.index), None)
    between = sources[source.index : following.index + 1] if following else []
    same = all(other.analyte.formula == source.analyte.formula for other in between if other.analyte)
    return following if same else None


def _pair_errors(plans: list[ColumnPlan], sources: Sequence[Source]) -> None:
    taken, paired = {plan.name for plan in plans if plan.role != Role.ERROR}, set()
    measured = [source for source in sources if plans[source.index].role == Role.MEASUREMENT]
    for plan, source in zip(plans, sources):
        if plan.role != Role.ERROR:
            continue
        found = _owner(source, measured)
        owner = plans[found.index] if found else None
        relative = source.words & known.RELATIVE or (found and source.unit == "%" != found.unit)
        if owner and owner.name not in paired and not relative and plan.unit in ("", owner.unit):
            paired.add(owner.name)
            name = unique(f"{owner.name} error", taken)
            plans[plan.index] = replace(plan, name=name, error_of=owner.name, unit=owner.unit, units_in=owner.units_in)
        else:
            reason = "errors that are relative, repeated or of no measurement"
            plans[plan.index] = replace(plan, role=Role.AUXILIARY, name=unique(plan.name, taken), reason=reason)


def _owner(error: Source, measured: Sequence[Source]) -> Source | None:
    """The measurement that the header names, or the one just before a bare '±' or 'SD'."""
    subject = {word for word in error.words - known.ERROR if word not in ("1", "2", "3", "of", "standard", "abs")}
    if not subject and not error.analyte:
        return next((source for source in measured if source.index == error.index - 1), None)
    matching = [
        source
        for source in measured
        if (error.analyte and source.analyte and error.analyte.formula == source.analyte.formula)
        or (not error.analyte and source.words and source.words == error.words - (known.ERROR - source.words))
    ]
    return min(matching, key=lambda s: (not s.words <= error.words, abs(error.index - s.index - 0.5)), default=None)


def _untick(plans: list[ColumnPlan], sources: Sequence[Source]) -> None:
    """An element given twice would weigh twice, so only its fullest column is ticked."""
    by_element: dict[str, list[Source]] = {}
    for plan, source in zip(plans, sources):
        if plan.role == Role.MEASUREMENT and source.analyte:
            if source.analyte.formula == LOI:
                plans[plan.index] = replace(plan, used=False, reason="loss on ignition")
            elif source.analyte.element:
                by_element.setdefault(source.analyte.element, []).append(source)
    for rivals in by_element.values():
        best = max(rivals, key=_measured_count) if len(rivals) > 1 else rivals[0]
        for source in rivals:
            if source is not best:
                plans[source.index] = replace(plans[source.index], used=False, reason="the element is given twice")


def _measured_count(source: Source) -> int:
    results = source.cells[source.kinds == Kind.RESULT].tolist()
    return source.results - sum(isinstance(x, str) and read_cell(x, ".").status != Status.MEASURED for x in results)
