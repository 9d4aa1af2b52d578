"""The commands of the Quality page."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication

from archclust.analysis.quality import advice
from archclust.analysis.quality.review import calibrated, review_of
from archclust.figures.quality import QualityFigure
from archclust.io import accepted_values
from archclust.io.safe_write import write_bytes
from archclust.model import calibrating, kinds, repeat_pairing
from archclust.model.accepted import add_accepted, fault_sentence
from archclust.model.chemistry import pretty
from archclust.model.messages import ArchClustError, count, listing
from archclust.model.project import Project
from archclust.model.quality import AcceptedValue, Kind
from archclust.model.repeat_pairing import Family
from archclust.publish.quality import quality_figure_bytes, write_quality_workbook

from ..dialogs.form import Checklist, ask_form, ask_name
from ..dialogs.messages import tell
from ..dialogs.paths import file_to_open, file_to_write
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from .exports import FIGURE_KINDS, proposed_stem

NO_FAMILIES = (
    "No names end as repeats do, like S12_01, S12-a, S12 dup or S12 (2). Rows with the same id are already taken as "
    "readings of one sample. If another column names the sample, choose it beside this button."
)
ABOUT_PAIRING = (
    "Tick the names that are readings of one sample. Those that may as well be different objects, as A1 and A2 may, "
    "are left for you to tick. The percentage is how much their values typically differ."
)


def mark_as(presenter: ProjectPresenter, kind: Kind) -> None:
    presenter.edit(f"Mark as {kind.value}", kinds.set_kind, presenter.controller.selection.tolist(), kind)


def has_selected_controls(presenter: ProjectPresenter) -> bool:
    return not presenter.project.quality.are_samples(presenter.controller.selection).all()


def name_material(presenter: ProjectPresenter) -> None:
    """Give the selected standards or blanks one name, which makes them readings of one material."""
    selected = set(presenter.controller.selection.tolist())
    controls = [control for control in presenter.project.quality.controls if control.key in selected]
    name = ask_name(presenter.window, "Name the material", controls[0].material)
    keys = [control.key for control in controls]
    presenter.edit("Name the material", kinds.set_kind, keys, controls[0].kind, name)


def open_accepted(presenter: ProjectPresenter) -> None:
    path = file_to_open(presenter.window, presenter.preferences, "Open accepted values")
    _take_accepted(presenter, wait_for(presenter.window, "Reading", lambda _: accepted_values.read_accepted(path)))


def paste_accepted(presenter: ProjectPresenter) -> None:
    text = QApplication.clipboard().text()
    _take_accepted(presenter, wait_for(presenter.window, "Reading", lambda _: accepted_values.accepted_from_text(text)))


def _take_accepted(presenter: ProjectPresenter, accepted: Sequence[AcceptedValue]) -> None:
    project = add_accepted(presenter.project, accepted)
    run = wait_for(presenter.window, "Matching the standards", lambda _: review_of(project).run)
    presenter.controller.apply("Add accepted values", project)
    accepted_values.keep_values(presenter.preferences.folder, accepted)
    targets = run.targets
    matched = {identity for values in targets.values.values() for identity in values}
    materials = [each for each in run.materials if each.kind is Kind.STANDARD]
    lacking = [material.name for material in materials if material.identity not in matched]
    sentences = [
        f"There are now accepted values of {count(len(targets.values), 'variable')} for "
        f"{count(len(matched), 'standard')}. They are kept on this computer for your later projects."
    ]
    if lacking:
        sentences.append(f"There are none for {listing(lacking, 8)}.")
    sentences.append(fault_sentence(targets))
    tell(presenter.window, " ".join(sentences).strip(), warning=bool(targets.faults))


def use_kept_values(presenter: ProjectPresenter) -> None:
    project = accepted_values.with_kept_values(presenter.project, presenter.preferences.folder)
    if project is presenter.project:
        raise ArchClustError("No further values are kept for this table's standards. Open or paste them.")
    presenter.controller.apply("Add accepted values", project)


def remove_accepted(presenter: ProjectPresenter) -> None:
    presenter.edit("Remove accepted values", Project.with_quality, accepted=())


def pair_repeats(presenter: ProjectPresenter) -> None:
    """Show which names seem to be repeats, and pair those that the user leaves ticked."""
    project = presenter.project
    families = wait_for(presenter.window, "Comparing the names", lambda _: review_of(project).families)
    if not families:
        raise ArchClustError(NO_FAMILIES)
    ticked = repeat_pairing.paired_stems(project) or {family.stem for family in families if family.is_likely}
    chosen = Checklist({family.stem: _family_words(project, family) for family in families}, ticked)
    chosen.setMinimumSize(em(44), em(22))
    ask_form(presenter.window, "Pair repeat readings", ABOUT_PAIRING, {"": chosen}, "Pair")
    stems = set(chosen.ticked)
    _change(presenter, "Pair repeats", lambda project: repeat_pairing.pair_repeats(project, stems))


def _family_words(project: Project, family: Family) -> str:
    words = f"{family.stem}:  {listing(project.table.ids[family.rows].tolist(), 3)}"
    return f"{words}  ({family.spread:.1%})" if family.spread >= 0 else words


def calibrate(presenter: ProjectPresenter) -> None:
    _change(presenter, "Calibrate", calibrated)


def take_back_calibration(presenter: ProjectPresenter) -> None:
    _change(presenter, "Take the calibration back", calibrating.take_back_calibration)


def follow_advice(presenter: ProjectPresenter) -> None:
    names = [pretty(name) for name in advice.to_untick(presenter.project)]
    presenter.controller.apply("Follow the advice", advice.follow_advice(presenter.project))
    presenter.said.emit(f"Unticked {listing(names, 20)}.")


def export_tables(presenter: ProjectPresenter) -> None:
    project = presenter.project
    path = _ask_where(presenter, "quality", {".xlsx": "Excel workbook"})
    wait_for(presenter.window, "Exporting", lambda monitor: write_quality_workbook(project, path, monitor))
    presenter.said.emit(f"Exported to {path}")


def save_figure(presenter: ProjectPresenter, figure: QualityFigure) -> None:
    """Save a figure where there are no clusters, and so no dialog to set it up in."""
    project = presenter.project
    path = _ask_where(presenter, figure.figure.title.lower(), FIGURE_KINDS)
    content = wait_for(presenter.window, "Printing", lambda _: quality_figure_bytes(figure, project, path.suffix))
    write_bytes(path, content)
    presenter.said.emit(f"Exported to {path}")


def _ask_where(presenter: ProjectPresenter, ending: str, file_kinds: dict[str, str]) -> Path:
    return file_to_write(presenter.window, presenter.preferences, "Save", proposed_stem(presenter, ending), file_kinds)


def _change(presenter: ProjectPresenter, title: str, change: Callable[[Project], Project]) -> None:
    project = presenter.project
    presenter.controller.apply(title, wait_for(presenter.window, title, lambda _: change(project)))
