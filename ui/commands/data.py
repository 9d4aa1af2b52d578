"""The Data menu: preparing the table, and bringing in other files."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit

from archclust.io.importing import read_sheets
from archclust.io.importing.sheet import as_text
from archclust.model import combining, preparation, repeats, table_edits
from archclust.model.chemistry import pretty
from archclust.model.messages import ArchClustError, count, listing
from archclust.model.project import Project, Source
from archclust.model.table import Role
from archclust.model.units import FRACTIONS

from ..dialogs.form import Checklist, ask_form
from ..dialogs.importing import import_sheets
from ..dialogs.messages import ask, tell
from ..dialogs.paths import file_to_open
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Chooser, Number


def has_measurements(presenter: ProjectPresenter) -> bool:
    return not presenter.project.table.holds_distances


def is_edited(presenter: ProjectPresenter) -> bool:
    return bool(presenter.project.sources and presenter.project.history)


def convert_units(presenter: ProjectPresenter) -> None:
    names = preparation.convertible(presenter.project)
    if not names:
        raise ArchClustError("No variable has a known unit. Right-click its header in the Data tab, and choose Unit.")
    table, unit = presenter.project.table, Chooser().offer({unit: unit for unit in FRACTIONS}, "ppm")
    chosen = Checklist({name: f"{pretty(name)} ({table.column(name).unit})" for name in names}, names)
    about = "Limits of detection and errors are converted too."
    ask_form(presenter.window, "Convert units", about, {"To": unit, "": chosen}, "Convert")
    _prepare(presenter, "Convert units", preparation.convert_units, chosen.ticked, unit.value)


def to_elements(presenter: ProjectPresenter) -> None:
    _convert_forms(presenter, "Oxides to elements", preparation.other_forms(presenter.project, oxides=False))


def to_oxides(presenter: ProjectPresenter) -> None:
    _convert_forms(presenter, "Elements to oxides", preparation.other_forms(presenter.project, oxides=True))


def _convert_forms(presenter: ProjectPresenter, title: str, forms: dict[str, str]) -> None:
    if not forms:
        raise ArchClustError(f"The table has no {title.split()[0].lower()} that can be converted. Check their names.")
    chosen = Checklist({name: f"{pretty(name)} → {pretty(form)}" for name, form in forms.items()}, forms)
    ask_form(presenter.window, title, "By atomic weights. The units stay the same.", {"": chosen}, "Convert")
    _prepare(presenter, title, preparation.convert_forms, {name: forms[name] for name in chosen.ticked})


def check_totals(presenter: ProjectPresenter) -> None:
    low, high = Number(0, 1000, 98.0), Number(0, 1000, 102.0)
    about = "Adds up the ticked concentrations and any LOI in a new column, and selects the objects outside this range."
    ask_form(presenter.window, "Check totals", about, {"From (wt%)": low, "To (wt%)": high}, "Check")
    project, outside = preparation.add_totals(presenter.project, low.number, high.number)
    presenter.controller.apply("Check totals", project)
    presenter.controller.select(outside)
    presenter.revealed.emit(preparation.TOTAL)
    names, bounds = list(project.table.ids[project.table.rows_of(outside)]), f"{low.number:g} to {high.number:g} wt%"
    text = f"Outside {bounds}, and now selected: {count(len(names), 'object')} ({listing(names, 8)})."
    tell(presenter.window, text if names else f"Every total is within {bounds}.")


def add_ratio(presenter: ProjectPresenter) -> None:
    names = {column.name: pretty(column.name) for column in presenter.project.table.having(Role.MEASUREMENT)}
    if len(names) < 2:
        raise ArchClustError("A ratio needs two measurements, and the table has fewer. Check the columns' roles.")
    above, below = (
        Chooser().offer(names, "Rb"),
        Chooser().offer(names, "Sr" if "Sr" in names else next(reversed(names))),
    )
    about = "The ratio becomes a variable, ticked for clustering. To plot a ratio only, use the Elements tab."
    ask_form(presenter.window, "Add a ratio", about, {"Divide": above, "By": below}, "Add")
    _prepare(presenter, "Add a ratio", preparation.add_ratio, above.value, below.value)


def average_repeats(presenter: ProjectPresenter) -> None:
    by = Chooser(letters=20).offer({c.name: c.name for c in presenter.project.table.having(Role.ID, Role.DESCRIPTION)})
    about = "Rows of one sample become one row: their mean, with their standard deviation as its error."
    ask_form(presenter.window, "Average repeat readings", about, {"The sample is named in": by}, "Average")
    _prepare(presenter, "Average repeats", repeats.average_repeats, by.value)


def correct_carbonate(presenter: ProjectPresenter) -> None:
    about = (
        "For pottery tempered with shell or limestone. All calcium is taken to be calcite, and the other "
        "concentrations are raised to what they would be without it. Ca and Sr are then unticked."
    )
    ask_form(presenter.window, "Carbonate correction", about, {}, "Correct")
    _prepare(presenter, "Correct for carbonate", preparation.correct_carbonate)


def append(presenter: ProjectPresenter, as_unknowns: bool = False) -> None:
    title = "Add unknowns" if as_unknowns else "Append a batch"
    path = file_to_open(presenter.window, presenter.preferences, title)
    imported, name = import_sheets(
        presenter.window, wait_for(presenter.window, "Reading", lambda _: read_sheets(path)), path.stem
    )
    before = presenter.project.table.keys
    _prepare(presenter, title, combining.append, Source(name, imported.table), imported.report, as_unknowns)
    presenter.controller.select(presenter.project.table.keys[len(before) :] if not as_unknowns else [])
    tell(presenter.window, presenter.project.history[-1])


def add_unknowns(presenter: ProjectPresenter) -> None:
    append(presenter, as_unknowns=True)


def join(presenter: ProjectPresenter) -> None:
    path, ids = (
        file_to_open(presenter.window, presenter.preferences, "Join a find catalogue"),
        presenter.project.table.ids,
    )

    def best_sheet(_: object) -> list[list[str]]:
        sheets = (
            [[as_text(cell) for cell in row] for row in sheet.grid] for sheet in read_sheets(path, by_spaces=False)
        )
        return combining.likeliest_catalogue(sheets, ids)

    _prepare(
        presenter, "Join a catalogue", combining.join, path.stem, wait_for(presenter.window, "Reading", best_sheet)
    )
    tell(presenter.window, presenter.project.history[-1])


def show_import_report(presenter: ProjectPresenter) -> None:
    project = presenter.project
    lines = [*filter(None, [project.credit]), *(note.text for note in project.import_report), *project.history]
    text = QPlainTextEdit("\n\n".join(lines), readOnly=True)
    text.setMinimumSize(em(50), em(26))
    ask_form(presenter.window, "What was read and done", "", {"": text}, "Close", way_out="")


def restore_imported(presenter: ProjectPresenter) -> None:
    ask(
        presenter.window,
        "Go back to the table as it was imported? Every edit and preparation is taken back.",
        "Restore",
    )
    presenter.edit("Restore the imported table", table_edits.restore_imported)


def _prepare(presenter: ProjectPresenter, title: str, change: Callable[..., Project], *arguments: Any) -> None:
    project = presenter.project
    presenter.controller.apply(title, wait_for(presenter.window, title, lambda _: change(project, *arguments)))
    presenter.said.emit(presenter.project.history[-1])
