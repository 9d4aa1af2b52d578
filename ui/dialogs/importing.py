"""The import preview: every guess about a file is shown, and can be overridden."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QPlainTextEdit, QVBoxLayout, QWidget

from archclust.engine.progress import Cancelled
from archclust.figures.style import ALERT
from archclust.io.importing import ColumnPlan, Imported, Sheet, choose_sheet
from archclust.io.importing.delimited import SEPARATORS
from archclust.io.preview import (
    Corrections,
    Guess,
    Preview,
    Shape,
    guess_sheet,
    header_key,
    preview_of,
    remembered,
    to_remember,
)
from archclust.model.messages import ArchClustError, count, listing
from archclust.model.table import Role

from ..pane import named
from ..preferences import Preferences
from ..table.data_model import ROLES
from ..table.editor_menus import UNITS
from ..table.grid import Grid
from ..theme import em
from ..widgets import Chooser, button, chip, fill, flow, label, row, split, tip
from .form import dialog_buttons
from .messages import refusals_shown, run_dialog
from .sheet_model import COLOURS, HEADER, SheetModel, tint
from .waiting import wait_for

MEANINGS = {"below": "not detected (below the limit)", "missing": "not determined (missing)"}
MARKS = {".": "Point: 1.5", ",": "Comma: 1,5"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (old Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
VARIOUS = object()  # stands for several columns that differ
MOST_HEADER_ROWS = 10


def import_sheets(
    parent: QWidget, preferences: Preferences, sheets: Sequence[Sheet], title: str, first: Sheet | None = None
) -> tuple[Imported, str]:
    """Show the preview, at the `first` sheet or the likeliest, and give the table and a title for it.

    A file with nothing to preview is refused at once.
    """
    dialog = ImportDialog(parent, preferences, sheets, title)
    try:
        likeliest = wait_for(parent, "Reading", lambda _: choose_sheet(sheets))
        dialog.show_sheet(first or likeliest)
        if not any(sheet.kinds.any() for sheet in sheets):
            raise ArchClustError(dialog.preview.refusal)
        if not run_dialog(dialog) or not dialog.preview.imported:
            raise Cancelled
        dialog.remember()
    finally:
        dialog.deleteLater()
    if dialog.sheet is not likeliest:
        title = f"{title}, {dialog.sheet.name}"
    return dialog.preview.imported, title


@dataclass(eq=False)
class _Visit:
    """A sheet that has been looked at. A look at another loses none of its corrections."""

    first_guess: Guess
    preview: Preview
    is_remembered: bool  # its corrections came from an earlier file


class ImportDialog(QDialog):
    sheet: Sheet

    def __init__(self, parent: QWidget, preferences: Preferences, sheets: Sequence[Sheet], title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {title}")
        screen = parent.screen().availableSize()
        self.resize(min(em(84), screen.width() - 40), min(em(50), screen.height() - 60))
        self.preferences = preferences
        self.sheets = sheets
        self._visits: dict[Sheet, _Visit] = {}

        self.model = SheetModel()
        self.grid = Grid(self.model, frozen=False)
        self.grid.setFrameShape(QFrame.Shape.StyledPanel)
        self.grid.side.thickness = em(4)
        self.grid.selectionModel().selectionChanged.connect(self._show_selection)
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.verdict = label(wrap=True, bold=True)
        self.buttons = dialog_buttons(self, "Import")
        fill(
            QVBoxLayout(self),
            self._controls_of_sheet(),
            self._controls_of_selection(),
            *self._offers(),
            split(self.grid, self.report, shares=(4, 1), down=True),
            _colour_key(),
            row(self.verdict, self.buttons, grows=self.verdict),
            gap=0.6,
            margin=0.9,
        )

    @property
    def preview(self) -> Preview:
        return self._visits[self.sheet].preview

    def show_sheet(self, sheet: Sheet) -> None:
        """Show one of the sheets, with the corrections that were made to it or to an earlier file like it."""
        if sheet not in self._visits:
            guess = wait_for(self, "Reading", lambda _: guess_sheet(self.sheets, sheet, Shape()))
            corrections = remembered(self.preferences.corrections(header_key(guess)), guess)
            as_guessed = Preview(guess, Corrections())
            try:
                preview = self._previewed(sheet, as_guessed, corrections)
            except ArchClustError:  # they don't suit this file after all
                preview = self._previewed(sheet, as_guessed, Corrections())
            self._visits[sheet] = _Visit(guess, preview, is_remembered=preview.corrections != Corrections())
        self.sheet = sheet
        self._show()

    def remember(self) -> None:
        """Keep the corrections for the next file with this header."""
        visit = self._visits[self.sheet]
        text = to_remember(visit.preview.corrections, visit.first_guess)
        self.preferences.remember_corrections(header_key(visit.first_guess), text)

    # The controls

    def _controls_of_sheet(self) -> QWidget:
        self.sheet_choice = Chooser(self._take_sheet, 16)
        self.encoding = Chooser(lambda name: self._reshape(encoding=name), 17)
        self.separator = Chooser(lambda mark: self._reshape(separator=mark, transposed=None, header_rows=None), 9)
        self.decimal = Chooser(lambda mark: self._correct(replace(self.preview.corrections, decimal=mark)), 11)
        self.meaning = Chooser(
            lambda meaning: self._correct(replace(self.preview.corrections, not_detected=meaning)), 25
        )
        self.questions = {
            self.sheet_choice: named("Sheet", self.sheet_choice),
            self.encoding: named("Encoding", self.encoding),
            self.separator: named("Separator", self.separator),
            self.decimal: named("Decimal mark", self.decimal),
            self.meaning: named("“n.d.” means", self.meaning),
        }
        self.transposed = QCheckBox("Objects are in columns")
        self.transposed.clicked.connect(lambda: self._reshape(transposed=self.transposed.isChecked(), header_rows=None))
        self.distances = QCheckBox("A distance matrix")
        self.distances.clicked.connect(lambda: self._reshape(may_be_distances=self.distances.isChecked()))
        self.rearranged = QCheckBox("Rearranged")
        self.rearranged.setToolTip(tip("A long table is pivoted, and blocks are joined, to one row for each object."))
        self.rearranged.clicked.connect(
            lambda: self._reshape(may_be_rearranged=self.rearranged.isChecked(), transposed=None, header_rows=None)
        )
        return flow(*self.questions.values(), self.transposed, self.distances, self.rearranged)

    def _controls_of_selection(self) -> QWidget:
        self.role = Chooser(self._set_role, 12)
        self.unit = Chooser(self._set_unit, 7)
        self.fill_down = QCheckBox("Fill blanks down")
        self.fill_down.setToolTip(tip("For a site or ware that is written once for a block of rows."))
        self.fill_down.clicked.connect(lambda: self._fill_down(self._columns(), self.fill_down.isChecked()))
        self.for_selection = flow(
            row(named("Selected columns are", self.role), named("in", self.unit), self.fill_down),
            row(
                label("Selected rows are"),
                button("Header", self._set_header),
                button("Objects", lambda: self._set_objects(True)),
                button("Ignored", lambda: self._set_objects(False)),
            ),
        )
        return self.for_selection

    def _offers(self) -> list[QWidget]:
        self.blanks = label(wrap=True)
        fill_all = button("Fill down", lambda: self._fill_down([plan.index for plan in self._written_once()], True))
        self.fill_offer = row(self.blanks, fill_all, grows=self.blanks)
        earlier = label("Your corrections to an earlier file with this header have been applied.", wrap=True)
        self.forget_offer = row(earlier, button("Forget them", self._forget), grows=earlier)
        return [self.forget_offer, self.fill_offer]

    # What they do

    def _take_sheet(self, place: int) -> None:
        with refusals_shown(self):
            self.show_sheet(self.sheets[place])
        self._show()

    def _reshape(self, **changes: Any) -> None:
        corrections = self.preview.corrections
        shape = replace(corrections.shape, **changes)
        keeps_columns = changes.keys() == {"encoding"}
        self._correct(replace(corrections, shape=shape) if keeps_columns else corrections.with_shape(shape))

    def _set_header(self) -> None:
        self._reshape(transposed=self.transposed.isChecked(), header_rows=tuple(self._rows()[:MOST_HEADER_ROWS]))

    def _set_role(self, role: Any) -> None:
        if role is not VARIOUS:
            self._correct(self.preview.corrections.with_role(self._columns(), role))

    def _set_unit(self, unit: Any) -> None:
        if unit is not VARIOUS:
            corrections = self.preview.corrections
            self._correct(replace(corrections, units=corrections.units | dict.fromkeys(self._columns(), unit)))

    def _fill_down(self, columns: list[int], on: bool) -> None:
        corrections = self.preview.corrections
        self._correct(replace(corrections, fill_down=corrections.fill_down | dict.fromkeys(columns, on)))

    def _set_objects(self, are_objects: bool) -> None:
        corrections = self.preview.corrections
        self._correct(replace(corrections, objects=corrections.objects | dict.fromkeys(self._rows(), are_objects)))

    def _forget(self) -> None:
        self._visits[self.sheet].is_remembered = False
        self._correct(Corrections())
        self.remember()

    def _correct(self, corrections: Corrections) -> None:
        with refusals_shown(self):
            self._visits[self.sheet].preview = self._previewed(self.sheet, self.preview, corrections)
        self._show()

    def _previewed(self, sheet: Sheet, before: Preview, corrections: Corrections) -> Preview:
        def read(_: object) -> Preview:
            guess = before.guess
            if corrections.shape != before.corrections.shape:
                guess = guess_sheet(self.sheets, sheet, corrections.shape)
            return preview_of(self.sheets, sheet, guess, corrections)

        return wait_for(self, "Reading", read)

    def _rows(self) -> list[int]:
        rows, _ = self.grid.selected()
        return rows.tolist()

    def _columns(self) -> list[int]:
        _, columns = self.grid.selected()
        return columns.tolist()

    # What they show

    def _show(self) -> None:
        preview = self.preview
        guess = preview.guess
        transposed = preview.layout.transposed if preview.layout else bool(preview.corrections.shape.transposed)
        self.model.show(guess.sheet, preview.layout, transposed)
        self.grid.redraw()
        self.transposed.setChecked(transposed)
        self.transposed.setEnabled(not guess.distances)
        self.distances.setVisible(guess.could_be_distances)
        self.distances.setChecked(guess.distances is not None)
        self.rearranged.setVisible(guess.could_be_rearranged)
        self.rearranged.setChecked(preview.corrections.shape.may_be_rearranged)
        self._show_questions()
        self._show_offers()
        self.report.setPlainText("\n".join(note.text for note in preview.imported.report) if preview.imported else "")
        self.verdict.setText(_verdict(preview))
        self.buttons.buttons()[0].setEnabled(preview.imported is not None and not preview.must_ask_not_detected)
        self._show_selection()

    def _show_questions(self) -> None:
        preview = self.preview
        shape = preview.corrections.shape
        layout = preview.layout
        text = self.sheet.text
        names = {place: sheet.name for place, sheet in enumerate(self.sheets)}
        self._ask(self.sheet_choice, names, self.sheets.index(self.sheet), len(self.sheets) > 1)
        is_plain_ascii = not text or isinstance(text.content, str) or text.content.isascii()
        self._ask(self.encoding, {None: "As detected", **ENCODINGS}, shape.encoding, not is_plain_ascii)
        separator = shape.separator or self.sheet.separator
        separators = {separator: separator} | {mark: name.capitalize() for mark, name in SEPARATORS.items()}
        self._ask(self.separator, separators, separator, text is not None)
        is_usual = text is None and preview.guess.layout is not None and preview.guess.layout.decimal == "."
        self._ask(self.decimal, MARKS, layout.decimal if layout else None, layout is not None and not is_usual)
        holds_nd = preview.imported is not None and preview.imported.holds_not_detected
        self._ask(self.meaning, MEANINGS, layout.not_detected if layout else None, holds_nd)

    def _ask(self, chooser: Chooser, options: dict[Any, str], answer: Any, applies: bool) -> None:
        self.questions[chooser].setVisible(applies)
        if answer in options:
            chooser.offer(options, answer)
        else:
            chooser.offer({None: "Choose…", **options})

    def _show_offers(self) -> None:
        names = [f"“{plan.name}”" for plan in self._written_once()]
        self.blanks.setText(
            f"Mostly blank: {listing(names)}. If each entry stands for the rows under it, fill them down. "
            "Leave them if the blanks are unknowns."
        )
        self.fill_offer.setVisible(bool(names))
        self.forget_offer.setVisible(self._visits[self.sheet].is_remembered)

    def _written_once(self) -> list[ColumnPlan]:
        texts = self.preview.layout.having(Role.ID, Role.DESCRIPTION) if self.preview.layout else []
        return [plan for plan in texts if plan.looks_written_once and not plan.fill_down]

    def _show_selection(self) -> None:
        layout = self.model.layout
        plans = [layout.columns[column] for column in self._columns()] if layout else []
        self.for_selection.setEnabled(bool(plans))
        _offer_common(self.role, {**ROLES, None: "Ignored"}, {plan.role for plan in plans})
        units = [*UNITS, *(plan.unit for plan in plans)]
        _offer_common(self.unit, {unit: unit or "no unit" for unit in units}, {plan.unit for plan in plans})
        self.unit.setEnabled(any(plan.is_numeric for plan in plans))
        self.fill_down.setEnabled(any(plan.role in (Role.ID, Role.DESCRIPTION) for plan in plans))
        self.fill_down.setChecked(bool(plans) and all(plan.fill_down for plan in plans))


def _offer_common(chooser: Chooser, options: dict[Any, str], present: set[Any]) -> None:
    """Show the value that the selected columns have in common, if they do."""
    if len(present) == 1:
        chooser.offer(options, present.pop())
    else:
        chooser.offer({VARIOUS: "various" if present else "", **options}, VARIOUS)


def _colour_key() -> QWidget:
    colours = {"Header": HEADER, **{ROLES[role]: colour for role, colour in COLOURS.items()}, "Not a number": ALERT}
    return row(*(chip(text, tint(colour)) for text, colour in colours.items()), label("Ignored", soft=True))


def _verdict(preview: Preview) -> str:
    if preview.layout and not preview.layout.decimal:
        return f"{preview.refusal} Choose the decimal mark above."
    if not preview.imported:
        return preview.refusal
    if preview.must_ask_not_detected:
        return "Labs use “n.d.” in two ways. Choose above what it means in this file."
    table = preview.imported.table
    if table.holds_distances:
        return f"The distances between {count(len(table), 'object')}."
    return f"{count(len(table), 'object')} and {count(len(table.having(Role.MEASUREMENT)), 'measurement')}."
