"""The user's corrections to a guessed layout."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...model.messages import ArchClustError
from ...model.steps.columns import owner_of_errors
from ...model.table import Role
from ...model.units import split_unit
from .companions import absolute_unit
from .plan import ColumnPlan, Layout, SkippedRow, SkipReason


def with_role(layout: Layout, columns: Collection[int], role: Role | None) -> Layout:
    """Give the columns a role, or ignore them. The former id becomes a description, and orphaned errors auxiliary."""
    if role is Role.ID and len(columns) > 1:
        raise ArchClustError("Only one column can hold the ids. Select just that one.")
    reason = SkipReason.BY_CHOICE.value if role in (None, Role.AUXILIARY) else ""
    plans = list(with_plans(layout, columns, role=role, reason=reason, used=True, error_of="").columns)
    measured = {plan.name for plan in plans if plan.role is Role.MEASUREMENT}
    for plan in plans:
        if plan.role is Role.ID and role is Role.ID and plan.index not in columns:
            plans[plan.index] = replace(plan, role=Role.DESCRIPTION)
        elif plan.role is Role.ERROR and plan.index in columns:
            plans[plan.index] = _as_errors(plan, plans)
        elif plan.role is Role.ERROR and plan.error_of not in measured:
            plans[plan.index] = replace(plan, role=Role.AUXILIARY, error_of="", reason="errors of no measurement")
    return replace(layout, columns=tuple(plans))


def with_unit(layout: Layout, columns: Collection[int], unit: str) -> Layout:
    """State the unit of the columns. Absolute errors follow their measurement."""
    names = [plan.name for plan in layout.columns if plan.index in columns]
    errors = [plan.index for plan in layout.columns if plan.error_of in names and plan.unit != "%"]
    layout = with_plans(layout, columns, unit=unit, units_in=None)
    return with_plans(layout, errors, unit=absolute_unit(unit), units_in=None)


def with_plans(layout: Layout, columns: Collection[int], **changes: Any) -> Layout:
    """Change some fields in the plans of the columns."""
    plans = (replace(plan, **changes) if plan.index in columns else plan for plan in layout.columns)
    return replace(layout, columns=tuple(plans))


def with_objects(layout: Layout, rows: Collection[int], are_objects: bool) -> Layout:
    """Take the rows for objects, or skip them. Header rows stay what they are."""
    changed = set(rows) - set(layout.header_rows)
    objects = set(layout.data_rows)
    if are_objects:
        skipped = [row for row in layout.skipped_rows if row.index not in changed]
        objects |= changed
    else:
        skipped = [*layout.skipped_rows, *(SkippedRow(row, SkipReason.BY_CHOICE) for row in changed & objects)]
        objects -= changed
    skipped.sort(key=lambda row: row.index)
    return replace(layout, data_rows=tuple(sorted(objects)), skipped_rows=tuple(skipped))


def _as_errors(plan: ColumnPlan, plans: list[ColumnPlan]) -> ColumnPlan:
    """Errors that are in per cent, while their measurement is not, are relative."""
    units = {other.name: other.unit for other in plans if other.role is Role.MEASUREMENT}
    before = [other.name for other in plans[: plan.index] if other.role is Role.MEASUREMENT]
    owner = owner_of_errors(plan.name, list(units), before)
    _, stated_unit = split_unit(plan.header)
    is_relative = plan.unit == "%" or (stated_unit == "%" and units[owner] not in ("%", "wt%"))
    return replace(plan, error_of=owner, unit="%" if is_relative else absolute_unit(units[owner]))
