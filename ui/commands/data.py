"""The Data menu: preparing the table."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from archclust.model import preparation, repeats, restoring
from archclust.model.chemistry import pretty
from archclust.model.messages import ArchClustError, count, listing
from archclust.model.not_detected import undefined_in
from archclust.model.project import Project
from archclust.model.steps import JoinMeasurements, conversions
from archclust.model.steps.deriving import TOTAL
from archclust.model.table import Role
from archclust.model.units import FRACTIONS

from ..dialogs.form import Checklist, ask_form
from ..dialogs.formula import ask_formula
from ..dialogs.messages import ask, ask_which, tell
from ..dialogs.not_detected import ask_if_below
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Chooser, Number

APART_OR_TOGETHER = {False: "Keep them apart", True: "Average them together"}


def has_measurements(presenter: ProjectPresenter) -> bool:
    return not presenter.project.table.holds_distances


def is_edited(presenter: ProjectPresenter) -> bool:
    return bool(presenter.project.batches and presenter.project.steps)


def convert_units(presenter: ProjectPresenter) -> None:
    table = presenter.project.table
    names = conversions.convertible(table)
    if not names:
        raise ArchClustError("No variable has a known unit. Right-click its header in the Data tab, and choose Unit.")
    unit = Chooser().offer({unit: unit for unit in FRACTIONS}, "ppm")
    chosen = Checklist({name: f"{pretty(name)} ({table.column(name).unit})" for name in names}, names)
    about = "Limits of detection and errors are converted too."
    ask_form(presenter.window, "Convert units", about, {"To": unit, "": chosen}, "Convert")
    _prepare(presenter, "Convert units", preparation.convert_units, chosen.ticked, unit.value)


def to_elements(presenter: ProjectPresenter) -> None:
    _convert_forms(presenter, "Oxides to elements", "oxides", conversions.as_elements(presenter.project.table))


def to_oxides(presenter: ProjectPresenter) -> None:
    _convert_forms(presenter, "Elements to oxides", "elements", conversions.as_oxides(presenter.project.table))


def _convert_forms(presenter: ProjectPresenter, title: str, kind: str, forms: dict[str, str]) -> None:
    if not forms:
        raise ArchClustError(f"The table has no {kind} that can be converted. Check their names.")
    chosen = Checklist({name: f"{pretty(name)} → {pretty(form)}" for name, form in forms.items()}, forms)
    ask_form(presenter.window, title, "By atomic weights. The units stay the same.", {"": chosen}, "Convert")
    _prepare(presenter, title, preparation.convert_forms, {name: forms[name] for name in chosen.ticked})


def check_totals(presenter: ProjectPresenter) -> None:
    low = Number(0, 1000, 98.0)
    high = Number(0, 1000, 102.0)
    about = "Adds up the ticked concentrations and any LOI in a new column, and selects the objects outside this range."
    ask_form(presenter.window, "Check totals", about, {"From (wt%)": low, "To (wt%)": high}, "Check")
    presenter.controller.apply("Check totals", preparation.add_totals(presenter.project))
    table = presenter.project.table
    outside = preparation.totals_outside(table, low.number, high.number)
    presenter.controller.select(table.keys[outside])
    presenter.revealed.emit(TOTAL)

    bounds = f"{low.number:g} to {high.number:g} wt%"
    ids = table.ids[outside].tolist()
    if ids:
        tell(presenter.window, f"Outside {bounds}, and now selected: {count(len(ids), 'object')} ({listing(ids, 8)}).")
    else:
        tell(presenter.window, f"Every total is within {bounds}.")


def add_ratio(presenter: ProjectPresenter) -> None:
    names = {column.name: pretty(column.name) for column in presenter.project.table.having(Role.MEASUREMENT)}
    if len(names) < 2:
        raise ArchClustError("A ratio needs two measurements, and the table has fewer. Check the columns' roles.")
    above = Chooser().offer(names, "Rb")
    below = Chooser().offer(names, "Sr" if "Sr" in names else list(names)[-1])
    about = (
        "The ratio becomes a variable, ticked for clustering, and follows every change to its inputs. "
        "To plot a ratio only, use the Elements tab."
    )
    ask_form(presenter.window, "Add a ratio", about, {"Divide": above, "By": below}, "Add")
    _prepare(presenter, "Add a ratio", preparation.add_ratio, above.value, below.value)


def add_formula(presenter: ProjectPresenter) -> None:
    text, name = ask_formula(presenter.window, presenter.project)
    _prepare(presenter, "Add a formula", preparation.add_formula, text, name)


def average_repeats(presenter: ProjectPresenter) -> None:
    project = presenter.project
    names = {column.name: column.name for column in project.table.having(Role.ID, Role.DESCRIPTION)}
    by = Chooser(letters=20).offer(names, project.quality.sample_column)
    about = (
        "Rows of one sample become one row: their mean, with their standard deviation as its error. "
        "A find is never averaged with a reference, and standards keep every reading."
    )
    ask_form(presenter.window, "Average repeat readings", about, {"The sample is named in": by}, "Average")
    column = by.value

    across_batches = _ask_to_cross(
        presenter,
        repeats.crossings(project, column).batches,
        "batches",
        "Two batches may give one name to different objects.",
    )
    across_groups = _ask_to_cross(
        presenter,
        repeats.crossings(project, column, across_batches).groups,
        "groups",
        "The mean of readings from two groups is put in neither.",
    )
    _prepare(presenter, "Average repeats", repeats.average_repeats, column, across_batches, across_groups)


def _ask_to_cross(presenter: ProjectPresenter, samples: list[str], kind: str, advice: str) -> bool:
    if not samples:
        return False
    question = f"The readings of {count(len(samples), 'sample')} ({listing(samples)}) are in different {kind}. {advice}"
    return ask_which(presenter.window, question, APART_OR_TOGETHER)


def correct_carbonate(presenter: ProjectPresenter) -> None:
    about = (
        "For pottery tempered with shell or limestone. All calcium is taken to be calcite, and the other "
        "concentrations are raised to what they would be without it. Ca, Sr and what is derived from them are "
        "then unticked. Objects that you add later are corrected in the same way."
    )
    ask_form(presenter.window, "Carbonate correction", about, {}, "Correct")
    _prepare(presenter, "Correct for carbonate", preparation.correct_carbonate)


def holds_undefined_nd(presenter: ProjectPresenter) -> bool:
    return bool(undefined_in(presenter.project.table))


def define_not_detected(presenter: ProjectPresenter) -> None:
    is_below = ask_if_below(presenter.window, "The table")
    _prepare(presenter, "Say what n.d. means", preparation.define_not_detected, is_below)


def show_import_report(presenter: ProjectPresenter) -> None:
    project = presenter.project
    paragraphs = [project.credit, *(note.text for note in project.import_report), *project.history]
    text = QPlainTextEdit("\n\n".join(paragraphs).strip(), readOnly=True)
    text.setMinimumSize(em(50), em(26))
    ask_form(presenter.window, "What was read and done", "", {"": text}, "Close", way_out="")


def restore_imported(presenter: ProjectPresenter) -> None:
    question = "Go back to the table as it was imported? Every edit and preparation is taken back."
    added = [f"“{batch.title}”" for batch in presenter.project.batches[1:]]
    if added:
        question += f" The objects of {listing(added)} are taken out."
    joined = [f"“{step.title}”" for step in presenter.project.steps if isinstance(step, JoinMeasurements)]
    if joined:
        question += f" The measurements of {listing(joined)} are taken out."
    ask(presenter.window, question, "Restore")
    presenter.edit("Restore the imported table", restoring.restore_imported)


def _prepare(presenter: ProjectPresenter, title: str, change: Callable[..., Project], *arguments: Any) -> None:
    """Make the change on a worker, and show its sentence in the status bar."""
    project = presenter.project
    prepared = wait_for(presenter.window, title, lambda _: change(project, *arguments))
    presenter.controller.apply(title, prepared)
    room = presenter.window.width() - em(4)
    presenter.said.emit(
        presenter.window.fontMetrics().elidedText(prepared.history[-1], Qt.TextElideMode.ElideRight, room)
    )
