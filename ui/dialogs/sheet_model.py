"""A sheet in the import preview, coloured by what each cell will be read as."""

import numpy as np

from archclust.figures.scene import LegendEntry
from archclust.figures.style import ALERT, SERIES, mix
from archclust.io.importing import Layout, Sheet
from archclust.io.importing.sheet import Kind, as_text, letters
from archclust.model.table import Role

from ..table.data_model import ROLES
from ..table.grid import GridModel, Look
from ..theme import screen_style

HEADER = "#8c8c8c"
COLOURS = dict(zip((Role.MEASUREMENT, Role.ID, Role.DESCRIPTION, Role.ERROR), SERIES)) | {Role.AUXILIARY: SERIES[7]}


def tint(colour: str) -> str:
    return mix(colour, screen_style().paper, 0.2 if colour in SERIES else 0.42)


class SheetModel(GridModel):
    """Objects are always shown in rows, with the sheet's own letters and numbers."""

    layout: Layout | None = None

    def show(self, sheet: Sheet, layout: Layout | None, transposed: bool) -> None:
        self.view, self.layout = sheet.view(transposed), layout
        self.objects = set(layout.data_rows if layout else ())
        self.reasons = {row.index: row.reason for row in layout.skipped_rows} if layout else {}
        self.reshape(np.arange(len(self.view.cells)), self.view.cells.shape[1])

    def look(self, row: int, column: int) -> Look:
        text, kind = as_text(self.view.cells[row, column]), self.view.kinds[row, column]
        text = f"{value:.8g}" if type(value := self.view.cells[row, column]) is float and value % 1 else text
        plan = self.layout.columns[column] if self.layout else None
        if not self.layout or not plan:
            return Look(text, right=kind >= Kind.RESULT)
        if row in self.layout.header_rows:
            return Look(text, tint(HEADER), tip=text)
        if row not in self.objects or not plan.role:
            reason = self.reasons.get(row, plan.reason)
            return Look(text, soft=True, tip=f"{text}\nIgnored: {reason}" if text and reason else text)
        if plan.role is Role.MEASUREMENT and kind == Kind.TEXT:
            return Look(text, tint(ALERT), right=True, tip=f"{text}\nNot a number: it will count as missing")
        return Look(text, tint(COLOURS[plan.role]), right=plan.role.is_numeric)

    def heading(self, column: int) -> Look:
        place = str(column + 1) if self.view.transposed else letters(column)
        if not self.layout:
            return Look(place)
        plan = self.layout.columns[column]
        if not plan.role:
            return Look(f"{place}\nignored", soft=True, tip=plan.reason)
        under = plan.unit if plan.role is Role.MEASUREMENT else ROLES[plan.role].lower()
        about = [ROLES[plan.role] + (f" of {plan.error_of}" if plan.error_of else ""), plan.reason]
        name = f" · {plan.name}" if plan.role is Role.MEASUREMENT else ""
        return Look(f"{place}{name}\n{under}", tint(COLOURS[plan.role]), tip=": ".join(filter(None, about)))

    def row_heading(self, row: int) -> LegendEntry:
        return LegendEntry(letters(row) if self.view.transposed else str(row + 1))
