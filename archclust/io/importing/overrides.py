"""The user's corrections to a guessed layout."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...model.messages import ArchClustError
from ...model.table import Role
from ...model.table_edits import owner_of_errors
from .plan import Layout, SkippedRow

BY_CHOICE = "by your choice"


def with_role(layout: Layout, columns: Collection[int], role: Role | None) -> Layout:
    if role is Role.ID and len(columns) > 1:
        raise ArchClustError("Only one column can hold the ids. Select just that one.")
    reason = BY_CHOICE if role in (None, Role.AUXILIARY) else ""
    plans = list(with_plans(layout, columns, role=role, reason=reason, used=True, error_of="").columns)
    measured = [plan.name for plan in plans if plan.role is Role.MEASUREMENT]
    for place, plan in enumerate(plans):
        if plan.role is Role.ID and role is Role.ID and plan.index not in columns:
            plans[place] = replace(plan, role=Role.DESCRIPTION)
        elif plan.role is Role.ERROR and plan.index in columns:
            before = [other.name for other in plans[:place] if other.role is Role.MEASUREMENT]
            owner = owner_of_errors(plan.name, measured, before)
            plans[place] = replace(plan, error_of=owner, unit=next(p.unit for p in plans if p.name == owner))
        elif plan.role is Role.ERROR and plan.error_of not in measured:
            plans[place] = replace(plan, role=Role.AUXILIARY, error_of="", reason="errors of no measurement")
    return replace(layout, columns=tuple(plans))


def with_unit(layout: Layout, columns: Collection[int], unit: str) -> Layout:
    """Errors follow their measurement."""
    names = [plan.name for plan in layout.columns if plan.index in columns]
    errors = [plan.index for plan in layout.columns if plan.error_of in names]
    return with_plans(layout, [*columns, *errors], unit=unit, units_in=None)


def with_plans(layout: Layout, columns: Collection[int], **changes: Any) -> Layout:
    plans = (replace(plan, **changes) if plan.index in columns else plan for plan in layout.columns)
    return replace(layout, columns=tuple(plans))


def with_objects(layout: Layout, rows: Collection[int], are_objects: bool) -> Layout:
    changed, data = set(rows) - set(layout.header_rows), set(layout.data_rows)
    skipped = [row for row in layout.skipped_rows if not (are_objects and row.index in changed)]
    if not are_objects:
        skipped += [SkippedRow(row, BY_CHOICE) for row in changed & data]
    data = data | changed if are_objects else data - changed
    return replace(
        layout, data_rows=tuple(sorted(data)), skipped_rows=tuple(sorted(skipped, key=lambda row: row.index))
    )
