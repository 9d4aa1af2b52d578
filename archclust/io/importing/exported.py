"""A workbook that ArchClust exported states what each row and column of its data is, so nothing need be guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.chemistry import recognise
from ...model.quality import Control, Kind
from ...model.reference_names import material_named
from ...model.table import DATA_SHEET, EXCLUDED, ROLES_HEADER, ROLES_SHEET, STATE_HEADER, UNKNOWN, Role, Table
from ...model.units import stated_sigmas
from .plan import ColumnPlan, Layout, SkipReason
from .sheet import Sheet, as_text

_AS_STATED = f"as the sheet “{ROLES_SHEET}” says"


def stated_columns(chosen: Sheet, sheets: Sequence[Sheet]) -> dict[str, ColumnPlan]:
    """Give the plans that the workbook states for the sheet's columns, by header. Empty for any other sheet."""
    grids = [sheet.grid for sheet in sheets if sheet.name == ROLES_SHEET and sheet.grid]
    if chosen.name != DATA_SHEET or not chosen.grid or not grids or tuple(grids[0][0]) != ROLES_HEADER:
        return {}
    plans = {}
    for row in grids[0][1:]:
        header, name, role, unit, error_of, ticked = map(as_text, row)
        if role in list(Role) and header in chosen.grid[0]:
            plans[header] = ColumnPlan(
                index=list(chosen.grid[0]).index(header),
                header=header,
                name=name,
                role=Role(role),
                unit=unit,
                used=ticked != "no",
                is_analyte=recognise(name) is not None,
                error_of=error_of,
                sigmas=stated_sigmas(name.removeprefix(error_of)),
                reason=_AS_STATED,
            )
    return plans


def as_stated(layout: Layout, chosen: Sheet, stated: dict[str, ColumnPlan]) -> Layout:
    """Put the stated plans in place of the guesses. Columns that the user has added or renamed since keep theirs."""
    plans = [replace(plan, role=Role.DESCRIPTION) if plan.role is Role.ID else plan for plan in layout.columns]
    for plan in stated.values():
        plans[plan.index] = plan
    if not any(plan.role is Role.ID for plan in plans):
        plans[0] = replace(plans[0], role=Role.ID)
    # Of the rows with an id, only a statistic that the user has put under the table since is no object.
    last_object = max(layout.data_rows, default=0)
    named = {
        row.index
        for row in layout.skipped_rows
        if chosen.cells[row.index, 0] != "" and (row.index < last_object or row.reason is SkipReason.NO_MEASUREMENTS)
    }
    return replace(
        layout,
        columns=tuple(plans),
        data_rows=tuple(sorted({*layout.data_rows, *named})),
        skipped_rows=tuple(row for row in layout.skipped_rows if row.index not in named),
        heading_rows=(),
        is_stated=True,
    )


def stated_controls(table: Table) -> tuple[Control, ...]:
    """List the rows that the column of states calls standards or blanks."""
    if STATE_HEADER not in table.names:
        return ()
    controls = []
    for key, name, state in zip(table.keys.tolist(), table.ids, table.column(STATE_HEADER).texts):
        controls += [Control(key, kind, material_named(name)) for kind in (Kind.STANDARD, Kind.BLANK) if kind in state]
    return tuple(controls)


def with_states(table: Table) -> tuple[Table, frozenset[int]]:
    """Take out the column that says which objects are excluded or unknown, and give the unknowns' keys."""
    if STATE_HEADER not in table.names or table.column(STATE_HEADER).role is not Role.DESCRIPTION:
        return table, frozenset()
    states = table.column(STATE_HEADER).texts
    is_excluded = np.array([EXCLUDED in state for state in states])
    is_unknown = np.array([UNKNOWN in state for state in states])
    columns = tuple(column for column in table.columns if column.name != STATE_HEADER)
    return replace(table, columns=columns, included=~is_excluded), frozenset(table.keys[is_unknown].tolist())
