"""Entering text in the table, by typing or from the clipboard. Rows are those of the table, not of the view."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from PySide6.QtWidgets import QApplication

from archclust.io.plain_text import as_text
from archclust.model import table_edits
from archclust.model.arrays import Ints
from archclust.model.cells import says_not_detected
from archclust.model.messages import ArchClustError, count
from archclust.model.project import Project
from archclust.model.table import Role

from ..dialogs.messages import ask_which, tell
from ..dialogs.not_detected import ask_if_below
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from .linked import decimal_mark

MOST_CELLS_AT_ONCE = 5000  # more are read on a worker

Block = list[list[str]]  # rows of texts, all of one length


def type_in_cell(presenter: ProjectPresenter, row: int, name: str, text: str) -> bool:
    """Enter a text, and tell whether it was taken at once. Any message or question waits until the field has closed.

    In a corrected table, a number typed in an empty cell is the lab's. One typed over another may be either.
    """
    column = presenter.project.table.column(name)
    replaces_a_number = bool(text.strip()) and not column.absent[row] and text != column.text(row)
    if replaces_a_number and name in table_edits.adjusted_columns(presenter.project):
        presenter.later(lambda: presenter.run(_type_after_asking, row, name, text))
        return False
    try:
        _type(presenter, row, name, text, as_reported=True)
    except ArchClustError as refusal:
        message = str(refusal)
        presenter.later(lambda: tell(presenter.window, message, warning=True))
        return False
    return True


def fill_cells(
    presenter: ProjectPresenter, title: str, rows: Mapping[str, Ints], texts: Mapping[str, str], as_reported: bool
) -> None:
    """Put one text for each named column in its given rows. Derived variables among other columns are passed over."""
    table = presenter.project.table
    names = [name for name in rows if not table.column(name).formula] or list(rows)
    comma = decimal_mark() == ","

    def fill(project: Project) -> Project:
        for name in names:
            cells = {name: [texts[name]] * len(rows[name])}
            project = table_edits.set_cells(project, rows[name], cells, comma, as_reported)
        return project

    _apply(presenter, title, fill, cells=sum(len(own) for own in rows.values()))


def paste_block(presenter: ProjectPresenter, block: Block, rows: Ints, first_column: int) -> None:
    """Paste over the rows, and add any further rows of the block below the table."""
    names = list(presenter.project.table.names)[first_column : first_column + len(block[0])]
    if len(names) < len(block[0]):
        raise ArchClustError(
            f"The clipboard has {count(len(block[0]), 'column')}, and there is room for {len(names)} from here. "
            "Insert columns first, or paste further left."
        )
    block = _with_not_detected_defined(presenter, block, names)
    as_reported = ask_if_as_reported(presenter, names)
    comma = decimal_mark() == ","
    over = dict(zip(names, zip(*block[: len(rows)])))
    below = dict(zip(names, zip(*block[len(rows) :])))

    def paste(project: Project) -> Project:
        project = table_edits.set_cells(project, rows, over, comma, as_reported)
        if below:
            project = table_edits.paste_rows(project, below, comma, as_reported)
        return project

    _apply(presenter, "Paste", paste, cells=len(block) * len(names))


def ask_if_as_reported(presenter: ProjectPresenter, names: Iterable[str]) -> bool:
    """Ask whether numbers for these columns are the lab's own, if it makes any difference."""
    if table_edits.adjusted_columns(presenter.project).isdisjoint(names):
        return True
    question = "The values in this table have been corrected. Are the new ones as the lab reported them?"
    return ask_which(presenter.window, question, {True: "Yes, correct them too", False: "No, they are corrected"})


def clipboard_block() -> Block:
    """Read the cells on the clipboard."""
    try:
        rows = list(csv.reader(io.StringIO(QApplication.clipboard().text(), newline=None), delimiter="\t"))
    except csv.Error:
        rows = []
    if not rows:
        raise ArchClustError("The clipboard holds no cells. Copy a range in the spreadsheet first.")
    width = max(1, *(len(row) for row in rows))
    return [[_unguarded(text) for text in row] + [""] * (width - len(row)) for row in rows]


def _with_not_detected_defined(presenter: ProjectPresenter, block: Block, names: list[str]) -> Block:
    """Ask what any n.d. among the measurements means, and write that in its place."""
    measurements = {column.name for column in presenter.project.table.having(Role.MEASUREMENT)}
    texts = {text for row in block for name, text in zip(names, row) if name in measurements}
    doubtful = {text for text in texts if says_not_detected(text.strip())}
    if not doubtful:
        return block
    meaning = "<LOD" if ask_if_below(presenter.window, "The clipboard") else ""
    return [
        [meaning if name in measurements and text in doubtful else text for name, text in zip(names, row)]
        for row in block
    ]


def _unguarded(text: str) -> str:
    """Without the apostrophe that copying puts before a text that looks like a formula."""
    return text[1:] if as_text(text[1:]) == text else text


def _type_after_asking(presenter: ProjectPresenter, row: int, name: str, text: str) -> None:
    _type(presenter, row, name, text, ask_if_as_reported(presenter, [name]))


def _type(presenter: ProjectPresenter, row: int, name: str, text: str, as_reported: bool) -> None:
    project = presenter.project
    edited = table_edits.set_cells(project, np.array([row]), {name: [text]}, decimal_mark() == ",", as_reported)
    presenter.controller.apply("Edit a cell", edited)
    if as_reported and text.strip() and edited is not project and name in table_edits.adjusted_columns(project):
        presenter.said.emit(f"{name} of {edited.table.ids[row]} was taken as the lab's value, and is shown corrected.")


def _apply(presenter: ProjectPresenter, title: str, change: Callable[[Project], Project], cells: int) -> None:
    def patiently(project: Project) -> Project:
        return wait_for(presenter.window, "Editing", lambda _: change(project))

    presenter.edit(title, change if cells <= MOST_CELLS_AT_ONCE else patiently)
