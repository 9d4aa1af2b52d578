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
from ..link import Link
from ..theme import em
from ..widgets import Chooser, Number


def has_measurements(link: Link) -> bool:
    return not link.project.table.holds_distances


def is_edited(link: Link) -> bool:
    return bool(link.project.sources and link.project.history)


def convert_units(link: Link) -> None:
    names = preparation.convertible(link.project)
    if not names:
        raise ArchClustError("No variable has a known unit. Right-click its header in the Data tab, and choose Unit.")
    table, unit = link.project.table, Chooser().offer({unit: unit for unit in FRACTIONS}, "ppm")
    chosen = Checklist({name: f"{pretty(name)} ({table.column(name).unit})" for name in names}, names)
    about = "Limits of detection and errors are converted too."
    ask_form(link.window, "Convert units", about, {"To": unit, "": chosen}, "Convert")
    _prepare(link, "Convert units", preparation.convert_units, chosen.ticked, unit.value)


def to_elements(link: Link) -> None:
    _convert_forms(link, "Oxides to elements", preparation.other_forms(link.project, oxides=False))


def to_oxides(link: Link) -> None:
    _convert_forms(link, "Elements to oxides", preparation.other_forms(link.project, oxides=True))


def _convert_forms(link: Link, title: str, forms: dict[str, str]) -> None:
    if not forms:
        raise ArchClustError(f"The table has no {title.split()[0].lower()} that can be converted. Check their names.")
    chosen = Checklist({name: f"{pretty(name)} → {pretty(form)}" for name, form in forms.items()}, forms)
    ask_form(link.window, title, "By atomic weights. The units stay the same.", {"": chosen}, "Convert")
    _prepare(link, title, preparation.convert_forms, {name: forms[name] for name in chosen.ticked})


def check_totals(link: Link) -> None:
    low, high = Number(0, 1000, 98.0), Number(0, 1000, 102.0)
    about = "Adds up the ticked concentrations and any LOI in a new column, and selects the objects outside this range."
    ask_form(link.window, "Check totals", about, {"From (wt%)": low, "To (wt%)": high}, "Check")
    project, outside = preparation.add_totals(link.project, low.number, high.number)
    link.controller.apply("Check totals", project)
    link.controller.select(outside)
    link.revealed.emit(preparation.TOTAL)
    names, bounds = list(project.table.ids[project.table.rows_of(outside)]), f"{low.number:g} to {high.number:g} wt%"
    text = f"Outside {bounds}, and now selected: {count(len(names), 'object')} ({listing(names, 8)})."
    tell(link.window, text if names else f"Every total is within {bounds}.")


def add_ratio(link: Link) -> None:
    names = {column.name: pretty(column.name) for column in link.project.table.having(Role.MEASUREMENT)}
    if len(names) < 2:
        raise ArchClustError("A ratio needs two measurements, and the table has fewer. Check the columns' roles.")
    above, below = (
        Chooser().offer(names, "Rb"),
        Chooser().offer(names, "Sr" if "Sr" in names else next(reversed(names))),
    )
    about = "The ratio becomes a variable, ticked for clustering. To plot a ratio only, use the Elements tab."
    ask_form(link.window, "Add a ratio", about, {"Divide": above, "By": below}, "Add")
    _prepare(link, "Add a ratio", preparation.add_ratio, above.value, below.value)


def average_repeats(link: Link) -> None:
    by = Chooser(letters=20).offer({c.name: c.name for c in link.project.table.having(Role.ID, Role.DESCRIPTION)})
    about = "Rows of one sample become one row: their mean, with their standard deviation as its error."
    ask_form(link.window, "Average repeat readings", about, {"The sample is named in": by}, "Average")
    _prepare(link, "Average repeats", repeats.average_repeats, by.value)


def correct_carbonate(link: Link) -> None:
    about = (
        "For pottery tempered with shell or limestone. All calcium is taken to be calcite, and the other "
        "concentrations are raised to what they would be without it. Ca and Sr are then unticked."
    )
    ask_form(link.window, "Carbonate correction", about, {}, "Correct")
    _prepare(link, "Correct for carbonate", preparation.correct_carbonate)


def append(link: Link, as_unknowns: bool = False) -> None:
    title = "Add unknowns" if as_unknowns else "Append a batch"
    path = file_to_open(link.window, link.preferences, title)
    imported, name = import_sheets(
        link.window, wait_for(link.window, "Reading", lambda _: read_sheets(path)), path.stem
    )
    before = link.project.table.keys
    _prepare(link, title, combining.append, Source(name, imported.table), imported.report, as_unknowns)
    link.controller.select(link.project.table.keys[len(before) :] if not as_unknowns else [])
    tell(link.window, link.project.history[-1])


def add_unknowns(link: Link) -> None:
    append(link, as_unknowns=True)


def join(link: Link) -> None:
    path, ids = file_to_open(link.window, link.preferences, "Join a find catalogue"), link.project.table.ids

    def best_sheet(_: object) -> list[list[str]]:
        sheets = (
            [[as_text(cell) for cell in row] for row in sheet.grid] for sheet in read_sheets(path, by_spaces=False)
        )
        return combining.likeliest_catalogue(sheets, ids)

    _prepare(link, "Join a catalogue", combining.join, path.stem, wait_for(link.window, "Reading", best_sheet))
    tell(link.window, link.project.history[-1])


def show_import_report(link: Link) -> None:
    project = link.project
    lines = [*filter(None, [project.credit]), *(note.text for note in project.import_report), *project.history]
    text = QPlainTextEdit("\n\n".join(lines), readOnly=True)
    text.setMinimumSize(em(50), em(26))
    ask_form(link.window, "What was read and done", "", {"": text}, "Close", way_out="")


def restore_imported(link: Link) -> None:
    ask(link.window, "Go back to the table as it was imported? Every edit and preparation is taken back.", "Restore")
    link.edit("Restore the imported table", table_edits.restore_imported)


def _prepare(link: Link, title: str, change: Callable[..., Project], *arguments: Any) -> None:
    project = link.project
    link.controller.apply(title, wait_for(link.window, title, lambda _: change(project, *arguments)))
    link.said.emit(link.project.history[-1])
