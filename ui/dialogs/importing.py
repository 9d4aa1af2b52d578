"""The import preview: every guess about a file is shown, and can be overridden."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QPlainTextEdit, QVBoxLayout, QWidget

from archclust.engine.progress import Cancelled
from archclust.figures.style import ALERT
from archclust.io.distance_matrix import distances_in
from archclust.io.importing import Imported, Layout, Sheet, build_table, choose_sheet, overrides
from archclust.io.importing.reading import layout_in, with_unread_sheets
from archclust.model.messages import ArchClustError, count
from archclust.model.table import Role

from ..pane import named
from ..table.data_model import ROLES
from ..table.editor_menus import UNITS
from ..table.grid import Grid
from ..theme import em
from ..widgets import Chooser, button, chip, fill, flow, label, row, split, tip
from .form import dialog_buttons
from .messages import refusals_shown, run_dialog
from .sheet_model import COLOURS, HEADER, SheetModel, tint
from .waiting import wait_for

MEANINGS = {None: "Choose…", "below": "not detected (below the limit)", "missing": "not determined (missing)"}
MARKS = {"": "Choose…", ".": "Point: 1.5", ",": "Comma: 1,5"}
KEEP = object()  # stands for several columns that differ


def import_sheets(parent: QWidget, sheets: Sequence[Sheet], title: str) -> tuple[Imported, str]:
    """The table, and a title for it. A file with nothing to preview is refused at once."""
    dialog = ImportDialog(parent, sheets, title)
    try:
        dialog.read(wait_for(parent, "Reading", lambda _: choose_sheet(sheets)))
        if not dialog.plan and not dialog.imported and not any(sheet.kinds.any() for sheet in sheets):
            raise ArchClustError(dialog.verdict.text())
        if not run_dialog(dialog) or not dialog.imported:
            raise Cancelled
    finally:
        dialog.deleteLater()
    return dialog.imported, f"{title}, {dialog.sheet.name}" if dialog.has_other_sheet else title


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, sheets: Sequence[Sheet], title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {title}")
        self.resize(
            min(em(84), parent.screen().availableSize().width() - 40),
            min(em(50), parent.screen().availableSize().height() - 60),
        )
        self.sheets, self.has_other_sheet = sheets, False
        self.plan: Layout | None = None
        self._plans: dict[Sheet, Layout | None] = {}  # so that a look at another sheet loses no choice
        self.imported: Imported | None = None

        self.sheet_choice = Chooser(self._take_sheet, 16)
        self.transposed, self.distances = QCheckBox("Objects are in columns"), QCheckBox("A distance matrix")
        self.transposed.clicked.connect(lambda: self._guarded(self.read, self.sheet, self.transposed.isChecked()))
        self.distances.clicked.connect(
            lambda: self._guarded(self.read, self.sheet, None if self.distances.isChecked() else False)
        )
        self.decimal = Chooser(lambda mark: self._change(lambda plan: replace(plan, decimal=mark)), 11)
        self.meaning = Chooser(lambda meaning: self._change(lambda plan: replace(plan, not_detected=meaning)), 25)
        self.questions = (
            named("Sheet", self.sheet_choice),
            named("Decimal mark", self.decimal),
            named("“n.d.” means", self.meaning),
        )

        self.model = SheetModel()
        self.grid = Grid(self.model, frozen=False)
        self.grid.setFrameShape(QFrame.Shape.StyledPanel)
        self.grid.side.thickness = em(4)
        self.grid.selectionModel().selectionChanged.connect(self._show_selection)
        self.role = Chooser(lambda role: self._change_columns(overrides.with_role, role), 12)
        self.unit = Chooser(lambda unit: self._change_columns(overrides.with_unit, unit), 7)
        self.fill_down = QCheckBox("Fill blanks down")
        self.fill_down.setToolTip(tip("For a site or ware that is written once for a block of rows."))
        self.fill_down.clicked.connect(
            lambda: self._change_columns(
                lambda plan, columns, on: overrides.with_plans(plan, columns, fill_down=on), self.fill_down.isChecked()
            )
        )
        self.for_selection = flow(
            row(named("Selected columns are", self.role), named("in", self.unit), self.fill_down),
            row(
                label("Selected rows are"),
                button(
                    "Header",
                    lambda: self._guarded(self.read, self.sheet, self.transposed.isChecked(), self._rows()[:10]),
                ),
                button("Objects", lambda: self._change(lambda plan: overrides.with_objects(plan, self._rows(), True))),
                button("Ignored", lambda: self._change(lambda plan: overrides.with_objects(plan, self._rows(), False))),
            ),
        )

        self.report, self.verdict = QPlainTextEdit(readOnly=True, tabChangesFocus=True), label(wrap=True, bold=True)
        self.buttons = dialog_buttons(self, "Import")
        colours = (
            {"Header": HEADER} | {ROLES[role]: colour for role, colour in COLOURS.items()} | {"Not a number": ALERT}
        )
        key = row(*(chip(text, tint(colour)) for text, colour in colours.items()), label("Ignored", soft=True))
        foot = row(self.verdict, self.buttons, grows=self.verdict)
        top = flow(self.questions[0], self.transposed, self.distances, *self.questions[1:])
        body = split(self.grid, self.report, shares=(4, 1), down=True)
        fill(QVBoxLayout(self), top, self.for_selection, body, key, foot, gap=0.6, margin=0.9)

    def read(self, sheet: Sheet, transposed: bool | None = None, header_rows: Sequence[int] | None = None) -> None:
        def guess(_: object) -> Imported | Layout:
            matrix = distances_in(sheet) if transposed is None else None
            return matrix or layout_in(self.sheets, sheet, transposed, header_rows)

        try:
            found: Imported | Layout | ArchClustError = wait_for(self, "Reading", guess)
        except ArchClustError as refusal:
            found = refusal
        if transposed is None:
            self.distances.setVisible(isinstance(found, Imported))
        self.sheet = sheet
        self.distances.setChecked(isinstance(found, Imported))
        self.transposed.setChecked(found.transposed if isinstance(found, Layout) else bool(transposed))
        self._build(found) if isinstance(found, Layout) else self._show(None, found)

    def _build(self, plan: Layout) -> None:
        try:
            self._show(
                plan,
                wait_for(
                    self,
                    "Reading",
                    lambda _: with_unread_sheets(build_table(self.sheet, plan), self.sheets, self.sheet),
                ),
            )
        except ArchClustError as refusal:
            self._show(plan, refusal)

    def _show(self, plan: Layout | None, outcome: Imported | ArchClustError) -> None:
        self.plan, self.imported = plan, outcome if isinstance(outcome, Imported) else None
        self._plans[self.sheet] = plan
        self.model.show(self.sheet, plan, self.transposed.isChecked())
        self.grid.redraw()
        self.sheet_choice.offer(
            {place: sheet.name for place, sheet in enumerate(self.sheets)}, self.sheets.index(self.sheet)
        )
        self.decimal.offer(
            {mark: title for mark, title in MARKS.items() if mark or not (plan and plan.decimal)}, plan and plan.decimal
        )
        self.meaning.offer(MEANINGS, plan and plan.not_detected)
        asks = (
            len(self.sheets) > 1,
            bool(plan and (self.sheet.separator or plan.decimal != "." or self.decimal.isVisible())),
            bool(plan and plan.holds_not_detected),
        )
        for question, asked in zip(self.questions, asks):
            question.setVisible(asked)
        self.transposed.setEnabled(not self.distances.isChecked())
        self.report.setPlainText("\n".join(note.text for note in self.imported.report) if self.imported else "")
        if plan and plan.must_ask_not_detected and self.imported:
            outcome = ArchClustError("Labs use “n.d.” in two ways. Choose above what it means in this file.")
        self.verdict.setText(
            _summary(outcome) if isinstance(outcome, Imported) else str(outcome).split(" (on the command line")[0]
        )
        self.buttons.buttons()[0].setEnabled(isinstance(outcome, Imported))
        self._show_selection()

    def _show_selection(self) -> None:
        plans = [self.plan.columns[column] for column in self.grid.selected()[1]] if self.plan else []
        self.for_selection.setEnabled(bool(plans))
        self._offer(self.role, {**ROLES, None: "Ignored"}, {plan.role for plan in plans})
        self._offer(
            self.unit,
            {unit: unit or "no unit" for unit in (*UNITS, *(plan.unit for plan in plans))},
            {plan.unit for plan in plans},
        )
        self.unit.setEnabled(any(plan.role and plan.role.is_numeric for plan in plans))
        self.fill_down.setEnabled(any(plan.role in (Role.ID, Role.DESCRIPTION) for plan in plans))
        self.fill_down.setChecked(bool(plans) and all(plan.fill_down for plan in plans))

    def _offer(self, chooser: Chooser, options: dict[Any, str], present: set[Any]) -> None:
        if len(present) == 1:
            chooser.offer(options, *present)
        else:
            chooser.offer({KEEP: "various" * bool(present)} | options, KEEP)

    def _rows(self) -> list[int]:
        return self.grid.selected()[0].tolist()

    def _take_sheet(self, place: int) -> None:
        self.has_other_sheet = True
        if plan := self._plans.get(self.sheets[place]):
            self.sheet = self.sheets[place]
            self.transposed.setChecked(plan.transposed)
            self.distances.setChecked(False)
            self._guarded(self._build, plan)
        else:
            self._guarded(self.read, self.sheets[place])

    def _change_columns(self, change: Callable[[Layout, set[int], Any], Layout], value: Any) -> None:
        if value is not KEEP:
            self._change(lambda plan: change(plan, set(self.grid.selected()[1].tolist()), value))

    def _change(self, change: Callable[[Layout], Layout]) -> None:
        if plan := self.plan:
            self._guarded(lambda: self._build(change(plan)))
        self._show_selection()

    def _guarded(self, act: Callable[..., None], *arguments: Any) -> None:
        with refusals_shown(self):
            act(*arguments)


def _summary(imported: Imported) -> str:
    objects = count(len(imported.table), "object")
    if imported.table.holds_distances:
        return f"The distances between {objects}."
    return f"{objects} and {count(len(imported.table.having(Role.MEASUREMENT)), 'measurement')}."
