"""Bringing in other files and sheets: objects below the table, and measurements or descriptions beside it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from archclust.engine.progress import Cancelled
from archclust.io.importing import Imported, Sheet, read_sheets
from archclust.io.importing.sheet import as_text
from archclust.io.opening import new_project
from archclust.io.other_tables import Part, likeliest_to_join, parts_to_join, with_sheets_read
from archclust.model import combining, joining
from archclust.model.chemistry import pretty
from archclust.model.joining_measurements import join_measurements
from archclust.model.messages import ArchClustError, count, listing
from archclust.model.not_detected import undefined_in
from archclust.model.project import Project
from archclust.model.steps import DefineNotDetected, JoinMeasurements
from archclust.model.table import Role

from ..dialogs.form import Checklist, ask_form
from ..dialogs.importing import import_sheets
from ..dialogs.messages import tell
from ..dialogs.not_detected import ask_if_below
from ..dialogs.paths import file_to_open, files_to_open
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Chooser

MOST_SENTENCES_TOLD = 4


def append(presenter: ProjectPresenter, as_unknowns: bool = False) -> None:
    """Append one file or several, as one step of undo. Each has its preview."""
    title = "Add unknowns" if as_unknowns else "Append batches"
    window = presenter.window
    before = presenter.project
    project = before
    for path in files_to_open(window, presenter.preferences, title):
        part = _previewed(presenter, path, _read(window, path))
        project = _appended(window, project, part, as_unknowns)
    presenter.controller.apply(title, project)
    presenter.controller.select([] if as_unknowns else project.table.keys[len(before.table) :])

    sentences = project.history[len(before.history) :]
    if len(sentences) <= MOST_SENTENCES_TOLD:
        tell(window, "\n\n".join(sentences))
    else:
        objects = count(len(project.table) - len(before.table), "object")
        files = count(len(project.batches) - len(before.batches), "file")
        tell(window, f"{objects} were added from {files}.", details="\n\n".join(sentences))


def add_unknowns(presenter: ProjectPresenter) -> None:
    append(presenter, as_unknowns=True)


def join(presenter: ProjectPresenter) -> None:
    """Join the measurements of another sheet or file, after showing how its ids pair."""
    window = presenter.window
    project = presenter.project
    path = file_to_open(window, presenter.preferences, "Join measurements")
    sheets = _read(window, path)
    likeliest = wait_for(window, "Reading", lambda _: likeliest_to_join(project.table, sheets))
    part = _previewed(presenter, path, sheets, likeliest)
    joined = _joined(window, project, [part])

    step = joined.steps[-1]
    assert isinstance(step, JoinMeasurements)
    fields: dict[str, QWidget] = {}
    add_unpaired = QCheckBox(f"Add those that only “{part.title.replace('&', '&&')}” has, as new objects")
    if step.lacking or step.unpaired:
        fields["Ids that don't pair"] = _list_of_unpaired([step])
    if step.unpaired:
        fields[""] = add_unpaired
    ask_form(window, "Join measurements", step.describe(joined.table), fields, "Join")
    if add_unpaired.isChecked():
        joined = _joined(window, project, [part], add_unpaired=True)
    presenter.controller.apply("Join measurements", joined)


def started_project(window: QWidget, imported: Imported, title: str) -> Project:
    """Start a project on a worker, as every id is looked at for the names of standards."""
    return wait_for(window, "Reading", lambda _: new_project(imported, title))


def project_with_sheets(window: QWidget, imported: Imported, title: str, sheets: Sequence[Sheet]) -> Project:
    """Start a project, and offer to join any other sheets that plainly hold more variables of its objects."""
    alone = started_project(window, imported, title)
    if not imported.unread:
        return alone
    parts = wait_for(window, "Reading", lambda _: parts_to_join(imported.table, sheets, imported.unread))
    trials = wait_for(window, "Reading", lambda _: _trial_joins(alone, parts))
    if not trials:
        return alone
    chosen = Checklist({sheet: _summary(parts[sheet]) for sheet in trials}, trials)
    chosen.list.setMaximumHeight(em(7))
    fields: dict[str, QWidget] = {"": chosen}
    with_unpaired = [step for step in trials.values() if step.lacking or step.unpaired]
    if with_unpaired:
        fields["Ids that don't pair"] = _list_of_unpaired(with_unpaired)
    about = "These sheets hold other variables of the same objects. Join the ticked ones to the table, by id?"
    try:
        ask_form(window, "Join sheets", about, fields, "Join", way_out="Open the one sheet")
    except Cancelled:
        return alone

    ticked = chosen.ticked
    wanted = []
    for sheet in ticked:
        part = parts[sheet]
        if undefined_in(part.table):
            part = _with_meaning(part, ask_if_below(window, f"The sheet “{part.title}”"))
        wanted.append(part)
    return _joined(window, started_project(window, with_sheets_read(imported, ticked), title), wanted)


def join_catalogue(presenter: ProjectPresenter) -> None:
    """Join descriptions. In a workbook the user chooses the sheet, of which the likeliest is offered."""
    window = presenter.window
    project = presenter.project
    path = file_to_open(window, presenter.preferences, "Join a find catalogue")

    def read_texts(_: object) -> dict[str, Sequence[joining.Row]]:
        sheets = read_sheets(path, by_spaces=False)
        return {sheet.name: [[as_text(cell) for cell in row] for row in sheet.grid] for sheet in sheets}

    sheets = wait_for(window, "Reading", read_texts)
    name = wait_for(window, "Reading", lambda _: joining.likeliest_catalogue(sheets, project.table.ids))
    title = path.stem
    if len(sheets) > 1:
        sheet = Chooser(letters=20).offer({each: each for each in sheets}, name)
        ask_form(window, "Join a find catalogue", "Its columns are added as descriptions.", {"Sheet": sheet}, "Join")
        name = sheet.value
        title = f"{title}, {name}"
    joined = wait_for(window, "Joining", lambda _: joining.join(project, title, sheets[name]))
    presenter.controller.apply("Join a catalogue", joined)
    tell(window, joined.history[-1])


def _read(window: QWidget, path: Path) -> list[Sheet]:
    return wait_for(window, "Reading", lambda _: read_sheets(path))


def _previewed(presenter: ProjectPresenter, path: Path, sheets: Sequence[Sheet], first: Sheet | None = None) -> Part:
    imported, title = import_sheets(presenter.window, presenter.preferences, sheets, path.stem, first)
    return Part(title, imported.table, with_sheets_read(imported, sheets).report)


def _appended(window: QWidget, project: Project, part: Part, as_unknowns: bool) -> Project:
    return wait_for(
        window, "Appending", lambda _: combining.append(project, part.title, part.table, part.report, as_unknowns)
    )


def _joined(window: QWidget, project: Project, parts: Sequence[Part], add_unpaired: bool = False) -> Project:
    def join_all(_: object) -> Project:
        joined = project
        for part in parts:
            joined = join_measurements(joined, part.title, part.table, part.report, add_unpaired)
        return joined

    return wait_for(window, "Joining", join_all)


def _trial_joins(project: Project, parts: Mapping[Sheet, Part]) -> dict[Sheet, JoinMeasurements]:
    """The step that would join each sheet. One that would be refused is not offered, so that the file still opens."""
    trials = {}
    for sheet, part in parts.items():
        with suppress(ArchClustError):
            project = join_measurements(project, part.title, _with_meaning(part, is_below=False).table)
            step = project.steps[-1]
            assert isinstance(step, JoinMeasurements)
            trials[sheet] = step
    return trials


def _with_meaning(part: Part, is_below: bool) -> Part:
    return replace(part, table=DefineNotDetected(is_below).apply(part.table))


def _summary(part: Part) -> str:
    names = [pretty(column.name) for column in part.table.having(Role.MEASUREMENT)]
    return f"{part.title}: {listing(names, 4)}"


def _list_of_unpaired(steps: Sequence[JoinMeasurements]) -> QWidget:
    """Every id is listed, to be copied."""
    paragraphs = []
    for step in steps:
        if step.lacking:
            paragraphs.append(f"Not in “{step.title}”: {', '.join(step.lacking)}")
        if step.unpaired:
            paragraphs.append(f"Only in “{step.title}”: {', '.join(step.unpaired)}")
    text = QPlainTextEdit("\n".join(paragraphs), readOnly=True, tabChangesFocus=True)
    text.setMinimumWidth(em(28))
    text.setMaximumHeight(em(8))
    return text
