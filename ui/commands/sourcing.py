"""Bringing in finds and references, acting on the verdicts, and exporting them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from archclust.analysis.saved import credit_for_verdicts
from archclust.analysis.sourcing.misfits import Move, moved, moves_of_misfits, preview
from archclust.analysis.sourcing.outcome import Membership
from archclust.io.importing import read_sheets
from archclust.io.opening import is_project_file
from archclust.io.project_file import open_project
from archclust.model import edits, groups
from archclust.model.arrays import Ints
from archclust.model.combining import append
from archclust.model.library import add_library, as_one_source, grouped_by, source_columns
from archclust.model.messages import ArchClustError, count
from archclust.model.project import Project
from archclust.model.sourcing import AMBIGUOUS, MATCHES_NONE, Decision, with_decisions, without_decisions
from archclust.model.view import GROUPS
from archclust.publish.sourcing import write_sourcing_report, write_sourcing_workbook

from ..dialogs.form import Checklist, ask_form
from ..dialogs.importing import import_sheets
from ..dialogs.paths import file_to_open, file_to_write
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Chooser
from .exports import proposed_stem
from .groups import apply_groups
from .other_files import started_project


def membership_of(presenter: ProjectPresenter) -> Membership | None:
    """Give the verdicts on the project as it is now, if they have been computed."""
    return presenter.computing.verdicts


def use_library(presenter: ProjectPresenter) -> None:
    window = presenter.window
    path = file_to_open(window, presenter.preferences, "Choose the references", projects=True)
    library = _read_project(presenter, path)
    if not any(group.is_reference and group.keys for group in library.groups):
        library = _with_sources(window, library)
    project = presenter.project
    joined = wait_for(window, "Copying the references", lambda _: add_library(project, library))
    presenter.controller.apply("Use a reference library", joined.with_view(colour_by=GROUPS))
    presenter.said.emit(f"Copied the references of “{library.title}”. Its file is not changed.")


def add_finds(presenter: ProjectPresenter) -> None:
    """Source the objects of another file against this table, whose groups are made from a column."""
    window = presenter.window
    project = presenter.project
    finds = _read_project(presenter, file_to_open(window, presenter.preferences, "Choose the finds", projects=True))
    grouped = _with_sources(window, project)
    joined = wait_for(
        window,
        "Adding the finds",
        lambda _: append(grouped, finds.title, finds.table, finds.import_report, as_unknowns=True),
    )
    presenter.controller.apply("Add finds", joined.with_view(colour_by=GROUPS))


def _with_sources(window: QWidget, references: Project) -> Project:
    """Ask which column names the sources. A table from one quarry or kiln may have none."""
    names = wait_for(window, "Reading the columns", lambda _: source_columns(references))
    chooser = Chooser(letters=28).offer({name: name for name in names} | {"": "None: all are from one source"})
    about = f"Which column of “{references.title}” names the source of each reference?"
    ask_form(window, "The sources", about, {"Column": chooser}, "Use as sources")
    return grouped_by(references, chooser.value) if chooser.value else as_one_source(references)


def _read_project(presenter: ProjectPresenter, path: Path) -> Project:
    window = presenter.window
    if is_project_file(path):
        project, _ = wait_for(window, "Opening", lambda _: open_project(path))
        return replace(project, title=path.stem)  # its own title may be that of the finds which it began with
    sheets = wait_for(window, "Reading", lambda _: read_sheets(path))
    imported, title = import_sheets(window, presenter.preferences, sheets, path.stem)
    return started_project(window, imported, title)


def choose_references(presenter: ProjectPresenter) -> None:
    present = presenter.project.groups
    ticked = [group.name for group in present if group.is_reference]
    checklist = Checklist({group.name: group.name for group in present}, ticked)
    about = "Finds are tested against the ticked groups. The members of any other group are tested as finds."
    ask_form(presenter.window, "Use as references", about, {"": checklist})
    tick_references(presenter, checklist.ticked)


def tick_references(presenter: ProjectPresenter, names: list[str]) -> None:
    presenter.edit("Choose the references", edits.set_groups, groups.use_as_references(presenter.project.groups, names))


def has_misfits(presenter: ProjectPresenter) -> bool:
    found = membership_of(presenter)
    return bool(found and found.misfits.any())


def select_misfits(presenter: ProjectPresenter) -> None:
    found = _verdicts(presenter)
    presenter.controller.select(found.keys[found.misfits])


def move_misfits(presenter: ProjectPresenter) -> None:
    how = "Members that failed the test were moved to the group that it named, or unassigned."
    _confirm_and_move(presenter, "Move the misfits", moves_of_misfits(_verdicts(presenter)), how)


def unassign_misfits(presenter: ProjectPresenter) -> None:
    moves = [replace(move, to=None) for move in moves_of_misfits(_verdicts(presenter))]
    _confirm_and_move(presenter, "Unassign the misfits", moves, "Members that failed the test were unassigned.")


def _confirm_and_move(presenter: ProjectPresenter, title: str, moves: list[Move], how: str) -> None:
    text = QPlainTextEdit(preview(presenter.project, moves), readOnly=True)
    text.setMinimumSize(em(50), em(18))
    ask_form(presenter.window, title, f"This changes {count(len(moves), 'object')}:", {"": text}, "Move")
    apply_groups(presenter, title, moved(presenter.project.groups, moves), how)


def has_finds(presenter: ProjectPresenter) -> bool:
    found = membership_of(presenter)
    return bool(found and found.is_find.any())


def has_selected_finds(presenter: ProjectPresenter) -> bool:
    return has_finds(presenter) and len(_selected_finds(presenter)) > 0


def has_selected_decisions(presenter: ProjectPresenter) -> bool:
    decided = {decision.key for decision in presenter.project.decisions}
    return not decided.isdisjoint(presenter.controller.selected_objects)


def accept(presenter: ProjectPresenter) -> None:
    """Record the verdicts on the selected finds or, with none selected, on every match that is not yet decided."""
    found = _verdicts(presenter)
    places = _selected_finds(presenter)
    if not len(places):
        is_decided = np.isin(found.keys, [decision.key for decision in presenter.project.decisions])
        places = np.flatnonzero(found.is_find & (found.matched > 0) & ~is_decided)
    places = places[found.is_tested[places]]
    if not len(places):
        raise ArchClustError("There is no verdict left to accept. Select the finds whose verdicts you mean.")
    _decide(presenter, "Accept verdicts", [Decision(int(found.keys[p]), found.verdicts[p], False) for p in places])


def overrule(presenter: ProjectPresenter) -> None:
    found = _verdicts(presenter)
    places = _selected_finds(presenter)
    choices = [*found.groups, AMBIGUOUS, MATCHES_NONE]
    likeliest = found.groups[found.assessment.verdicts.likeliest[places[0]]]
    source = Chooser(letters=20).offer({name: name for name in choices}, likeliest)
    remark = QLineEdit(placeholderText="such as: green in transmitted light")
    about = f"Your decision on {count(len(places), 'find')} is recorded beside the verdict. No reference group changes."
    ask_form(presenter.window, "Overrule the verdict", about, {"Source": source, "Why": remark}, "Record")
    decisions = [
        Decision(int(found.keys[place]), source.value, source.value != found.verdicts[place], remark.text().strip())
        for place in places
    ]
    _decide(presenter, "Overrule verdicts", decisions)


def withdraw(presenter: ProjectPresenter) -> None:
    kept = without_decisions(presenter.project.decisions, presenter.controller.selected_objects)
    presenter.edit("Withdraw decisions", replace, decisions=kept)


def _decide(presenter: ProjectPresenter, title: str, decisions: list[Decision]) -> None:
    presenter.edit(title, replace, decisions=with_decisions(presenter.project.decisions, decisions))
    presenter.said.emit(f"Recorded {count(len(decisions), 'decision')}.")


def export_sources(presenter: ProjectPresenter) -> None:
    """Write the result of sourcing as a workbook, which waits for no clustering, or as a report."""
    found = _verdicts(presenter)
    project = presenter.project
    cache = presenter.computing.cache
    kinds = {".xlsx": "Excel workbook", ".docx": "Word report", ".pdf": "PDF report"}
    stem = proposed_stem(presenter, "sources")
    path = file_to_write(presenter.window, presenter.preferences, "Export the sources", stem, kinds)
    if path.suffix.lower() == ".xlsx":
        write = partial(write_sourcing_workbook, project, found, credit_for_verdicts(project, cache), path)
    else:
        write = partial(write_sourcing_report, project, cache, None, path)
    wait_for(presenter.window, "Exporting", write)
    presenter.said.emit(f"Exported to {path}")


def _selected_finds(presenter: ProjectPresenter) -> Ints:
    found = _verdicts(presenter)
    return np.flatnonzero(found.is_find & np.isin(found.keys, presenter.controller.selected_objects))


def _verdicts(presenter: ProjectPresenter) -> Membership:
    found = membership_of(presenter)
    if not found:
        raise ArchClustError("There are no verdicts yet. See the Membership tab.")
    return found
