"""The columns that belong to a measurement: its errors, limits and flags."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.chemistry import element_share
from ...model.table import Role
from ...model.units import SIGNAL_UNITS
from . import vocabulary as known
from .naming import error_name, unique
from .plan import ColumnPlan
from .quantities import Quantity
from .raw_column import RawColumn
from .sheet import is_mostly

BY_ATOMS = ("at%", "mol%")
_FILLER = {"1", "2", "3", "95", "of", "standard", "abs", "int", "prop", "ext", "detection", "k", "s"}
_FILLER |= {"absolute", "absolue", "absoluter", "st", "type", "típica", "est", "estándar", "padrão"}
_WORDS_OF_COMPANIONS = known.ERROR | known.RELATIVE | known.LIMIT | known.FLAG
_PER_CENT_ERROR = re.compile(r"(?:sd|dev|err|error)%|(?<![a-z])%(?:sd|std|err)", re.IGNORECASE)


def pair_companions(plans: list[ColumnPlan], columns: Sequence[RawColumn], quantities: Sequence[Quantity]) -> None:
    """Tie each column of errors, limits or flags to its measurement, in `plans`."""
    measured = [column for column in columns if plans[column.index].role == Role.MEASUREMENT]
    _pair_errors(plans, columns, quantities, measured)
    for column, quantity in zip(columns, quantities):
        if quantity == Quantity.LIMIT and plans[column.index].role == Role.AUXILIARY:
            owner = _owner(column, measured)
            # Limits without a unit may be in another one than the values.
            if owner and column.unit in ("", owner.unit) and not _exceed_their_values(column, owner):
                plans[owner.index] = replace(plans[owner.index], limits_in=column.index)
    _pair_flags(plans, [column for column in columns if quantities[column.index] == Quantity.FLAG], measured)


def _pair_errors(
    plans: list[ColumnPlan], columns: Sequence[RawColumn], quantities: Sequence[Quantity], measured: list[RawColumn]
) -> None:
    """Each measurement gets one column of errors, and an absolute one if there is a choice."""
    taken = {plan.name for plan in plans if plan.role != Role.ERROR}
    paired = set()
    errors = [column for column in columns if plans[column.index].role == Role.ERROR]
    for column in sorted(errors, key=lambda column: quantities[column.index] == Quantity.RELATIVE_ERROR):
        found = _owner(column, measured) or _owner_in_other_form(column, quantities[column.index], measured)
        plan = _with_stated_terms(plans[column.index], column, quantities[column.index], found)
        owner = plans[found.index] if found and found.index not in paired else None
        is_of_signal = bool(column.words & known.SIGNAL - {"int"}) or column.unit in SIGNAL_UNITS
        if owner and is_of_signal and quantities[owner.index] != Quantity.SIGNAL:
            owner = None
        if not owner or plan.unit not in ("", "%", owner.unit):
            reason = "errors that are repeated, or of no measurement"
            plans[plan.index] = replace(plan, role=Role.AUXILIARY, name=unique(plan.name, taken), reason=reason)
            continue
        paired.add(owner.index)
        plan = replace(plan, name=unique(error_name(owner.name), taken), error_of=owner.name)
        if plan.unit != "%":
            plan = replace(plan, unit=absolute_unit(owner.unit), units_in=owner.units_in)
            plans[owner.index] = replace(owner, limits_in=plan.index)
        plans[plan.index] = plan


def absolute_unit(unit: str) -> str:
    """Give the unit for the absolute errors of a measurement in this one, as errors in "%" are relative."""
    return "" if unit == "%" else unit


def _with_stated_terms(plan: ColumnPlan, column: RawColumn, quantity: Quantity, owner: RawColumn | None) -> ColumnPlan:
    """Errors have the unit "%" if and only if they are relative. A 95% interval is two standard deviations."""
    is_relative = _is_stated_relative(column, quantity, owner)
    if "95%" in column.header.text.replace(" ", ""):  # that per cent is no unit
        plan = replace(plan, unit="", sigmas=2.0)
    elif column.unit == "%":
        is_in_unit_of_owner = owner is not None and owner.unit in ("%", "wt%")
        is_relative = is_relative or not is_in_unit_of_owner or _exceed_their_values(column, owner)
    return replace(plan, unit="%" if is_relative else absolute_unit(plan.unit), units_in=None)


def _is_stated_relative(column: RawColumn, quantity: Quantity, owner: RawColumn | None) -> bool:
    """A lab that heads its values wt% means another per cent by SD% or %Error."""
    if quantity == Quantity.RELATIVE_ERROR:
        return True
    is_beside_weight = owner is not None and owner.unit == "wt%" and column.unit == "%"
    return is_beside_weight and bool(_PER_CENT_ERROR.search(column.header.text))


def _owner_in_other_form(errors: RawColumn, quantity: Quantity, measured: Sequence[RawColumn]) -> RawColumn | None:
    """An element's relative error is that of its oxide too, which an absolute error is not."""
    if errors.formula != errors.element:
        return None
    for column in measured:
        is_its_oxide = column.element == errors.element and element_share(column.formula) < 1
        if is_its_oxide and column.unit not in BY_ATOMS and _is_stated_relative(errors, quantity, column):
            return column
    return None


def _exceed_their_values(companion: RawColumn, owner: RawColumn | None) -> bool:
    if owner is None:
        return False
    has_both = ~np.isnan(companion.numbers) & ~np.isnan(owner.numbers)
    return is_mostly(companion.numbers[has_both] > owner.numbers[has_both])


def _owner(companion: RawColumn, measured: Sequence[RawColumn]) -> RawColumn | None:
    """The measurement that the header names, or the one just before a bare '±', 'SD' or 'LOD'."""
    subject = companion.words - _WORDS_OF_COMPANIONS - _FILLER
    if companion.analyte:
        matching = [column for column in measured if column.formula == companion.formula]
    elif subject:
        matching = [column for column in measured if column.words - _WORDS_OF_COMPANIONS - _FILLER == subject]
    else:
        matching = [column for column in measured if column.index == companion.index - 1]

    def remoteness(column: RawColumn) -> tuple[bool, bool, float]:
        is_by_atoms = column.unit in BY_ATOMS and column.unit != companion.unit
        return is_by_atoms, not column.words <= companion.words, abs(companion.index - column.index - 0.5)

    return min(matching, key=remoteness, default=None)


def _pair_flags(plans: list[ColumnPlan], flags: list[RawColumn], measured: list[RawColumn]) -> None:
    """A bare < stands before its value, unless the last measurement has one after it and the first none before."""
    if not flags or not measured:
        return
    by_index = {column.index: column for column in measured}
    places = {column.index for column in flags}
    stand_first = measured[0].index - 1 in places
    stand_last = measured[-1].index + 1 in places
    for column in flags:
        follows = not stand_first and (stand_last or bool(column.words & known.FLAG))
        beside = (column.index - 1, column.index + 1) if follows else (column.index + 1, column.index - 1)
        neighbours = [by_index[index] for index in beside if index in by_index]
        owner = _owner(column, measured) if column.analyte else None
        if not column.analyte and neighbours:
            owner = neighbours[0]
        if owner:
            plans[owner.index] = replace(plans[owner.index], flags_in=column.index)
            plans[column.index] = replace(plans[column.index], role=None, reason="marks, read with their values")
