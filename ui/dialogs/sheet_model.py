"""A sheet in the import preview, coloured by what each cell will be read as."""

import numpy as np

from archclust.figures.scene import LegendEntry
from archclust.figures.style import ALERT, SERIES, mix
from archclust.io.importing import ColumnPlan, Layout, Sheet
from archclust.io.importing.sheet import Value, as_text, letters
from archclust.model.table import Role

from ..table.data_model import ROLES
from ..table.grid import GridModel, Look
from ..theme import screen_style

HEADER = "#8c8c8c"
COLOURS = {
    Role.MEASUREMENT: SERIES[0],
    Role.ID: SERIES[1],
    Role.DESCRIPTION: SERIES[2],
    Role.ERROR: SERIES[3],
    Role.AUXILIARY: SERIES[7],
}


def tint(colour: str) -> str:
    """Make the colour pale enough to stand behind text."""
    return mix(colour, screen_style().paper, 0.2 if colour in SERIES else 0.42)


class SheetModel(GridModel):
    """Objects are always shown in rows, with the sheet's own letters and numbers."""

    layout: Layout | None = None

    def show(self, sheet: Sheet, layout: Layout | None, transposed: bool) -> None:
        self.sheet = sheet.oriented(transposed)
        self.layout = layout
        self.objects = set(layout.data_rows) if layout else set()
        self.reasons = {row.index: row.reason.value for row in layout.skipped_rows} if layout else {}
        height, width = self.sheet.cells.shape
        self.reshape(np.arange(height), width)

    def look(self, row: int, column: int) -> Look:
        text = _shown(self.sheet.cells[row, column])
        if not self.layout:
            return Look(text, right=bool(self.sheet.is_result[row, column]))
        plan = self.layout.columns[column]
        if row in self.layout.header_rows:
            return Look(text, tint(HEADER), tip=text)
        if row in self.layout.heading_rows and text:
            role = Role.DESCRIPTION if self.layout.having(Role.ID) else Role.ID
            return Look(text, tint(COLOURS[role]), tip=f"{text}\nIt names the objects under it")
        if row not in self.objects or not plan.role:
            reason = self.reasons.get(row, plan.reason)
            return Look(text, soft=True, tip=f"{text}\nIgnored: {reason}" if text and reason else text)
        if plan.role is Role.MEASUREMENT and self.sheet.is_text[row, column]:
            return Look(text, tint(ALERT), right=True, tip=f"{text}\nNot a number: it will count as missing")
        return Look(text, tint(COLOURS[plan.role]), right=plan.is_numeric)

    def heading(self, column: int) -> Look:
        place = str(column + 1) if self.sheet.transposed else letters(column)
        if not self.layout:
            return Look(place)
        plan = self.layout.columns[column]
        if not plan.role:
            return Look(f"{place}\nignored", soft=True, tip=plan.reason)
        if plan.role is Role.MEASUREMENT:
            text = f"{place} · {plan.name}\n{plan.unit}"
        else:
            text = f"{place}\n{ROLES[plan.role].lower()}"
        return Look(text, tint(COLOURS[plan.role]), tip=_about(plan, plan.role))

    def row_heading(self, row: int) -> LegendEntry:
        return LegendEntry(letters(row) if self.sheet.transposed else str(row + 1))


def _shown(value: Value) -> str:
    if type(value) is float and not value.is_integer():
        return f"{value:.8g}"
    return as_text(value)


def _about(plan: ColumnPlan, role: Role) -> str:
    about = ROLES[role]
    if plan.error_of:
        about += f" of {plan.error_of}"
    return f"{about}: {plan.reason}" if plan.reason else about
