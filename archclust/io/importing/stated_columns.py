"""A workbook that ArchClust exported states what each column of its data is, so nothing need be guessed."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.table import DATA_SHEET, ROLES_HEADER, ROLES_SHEET, Role
from .plan import ColumnPlan, Layout
from .rows import NO_MEASUREMENTS
from .sheet import Sheet, as_text

STATED = f"as the sheet “{ROLES_SHEET}” says"


def as_stated(layout: Layout, chosen: Sheet, sheets: Sequence[Sheet]) -> Layout:
    """Columns that the user has added or renamed since keep their guesses."""
    grid = next((sheet.grid for sheet in sheets if sheet.name == ROLES_SHEET), None)
    if chosen.name != DATA_SHEET or not grid or tuple(grid[0]) != ROLES_HEADER or layout.header_rows != (0,):
        return layout
    stated = {header: rest for header, *rest in ([as_text(cell) for cell in row] for row in grid[1:])}
    plans = list(layout.columns)
    for place, header in enumerate(chosen.view().texts(0)):
        name, role, unit, error_of, ticked = stated.get(header, [""] * 5)
        if role in list(Role):
            plans[place] = ColumnPlan(place, header, name, Role(role), unit, ticked != "no", error_of, reason=STATED)
        elif plans[place].role is Role.ID:
            plans[place] = replace(plans[place], role=Role.DESCRIPTION)
    named = {
        row.index for row in layout.skipped_rows if chosen.cells[row.index, 0] != "" and row.reason == NO_MEASUREMENTS
    }
    skipped = tuple(row for row in layout.skipped_rows if row.index not in named)
    return replace(
        layout, columns=tuple(plans), data_rows=tuple(sorted({*layout.data_rows, *named})), skipped_rows=skipped
    )
