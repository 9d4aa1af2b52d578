"""Setting a figure up, and keeping it under a name."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from archclust.analysis.results import Results
from archclust.figures.catalogue import untyped_scene_of
from archclust.figures.figure import Figure
from archclust.figures.kept import PLATE_NAME, keep, kept_figures
from archclust.figures.scene import NothingToDraw
from archclust.model.groups import unused_name
from archclust.model.messages import ArchClustError

from ..dialogs.axes import AxesDialog
from ..dialogs.form import ask_form
from ..dialogs.messages import ask, run_dialog
from ..presenter import ProjectPresenter
from ..theme import screen_style
from .exports import export_figure

ABOUT_KEEPING = (
    "The figure is kept with its present settings, and is drawn again when the data change. "
    "It is kept whole: to keep a part, type its limits. Export it, or several as a plate, from File ▸ Export."
)


def _present_results(presenter: ProjectPresenter) -> Results:
    return replace(presenter.current_results(), project=presenter.project)


def edit_axes(presenter: ProjectPresenter, figure: Figure) -> None:
    """Asks for the titles and the limits of a figure's axes."""
    try:
        scene = untyped_scene_of(figure, _present_results(presenter), screen_style())
    except NothingToDraw as reason:
        raise ArchClustError(str(reason)) from reason
    run_dialog(AxesDialog(presenter, scene))


def keep_figure(presenter: ProjectPresenter, figure: Figure) -> None:
    """Asks for a name, and keeps the figure under it."""
    names = [kept.name for kept in presenter.project.view.kept]
    line = QLineEdit(unused_name(figure.title, names))
    line.selectAll()
    ask_form(presenter.window, "Keep this figure", ABOUT_KEEPING, {"Name": line}, "Keep")
    name = " ".join(line.text().split())
    if name in names:
        ask(presenter.window, f"A figure is already kept as “{name}”. Replace it with this one?", "Replace")
    view = keep(_present_results(presenter), figure, name).view
    presenter.controller.show(kept=view.kept, plate=view.plate)
    presenter.said.emit(f"Kept “{name}”. It is under File ▸ Export ▸ Kept figures and plates.")


def export_kept(presenter: ProjectPresenter) -> None:
    """Opens the export dialog on the plate, or on the only figure that is kept."""
    names = [name for name in kept_figures(presenter.project) if name != PLATE_NAME]
    if not names:
        raise ArchClustError("No figure is kept yet. Set one up, and click the bookmark at its top right to keep it.")
    export_figure(presenter, PLATE_NAME if len(names) > 1 else names[0], None)
