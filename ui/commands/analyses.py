"""Commands about a project's analyses, and the computing of their results."""

from archclust.analysis.baseline import BASELINE
from archclust.analysis.results import STABILITY
from archclust.model import edits
from archclust.model.messages import count

from ..dialogs.form import ask_name
from ..presenter import ProjectPresenter


def has_several(presenter: ProjectPresenter) -> bool:
    return len(presenter.project.analyses) > 1


def is_computing(presenter: ProjectPresenter) -> bool:
    return presenter.computing.job is not None


def lacks_stability(presenter: ProjectPresenter) -> bool:
    """Tells whether the test of stability, or its comparison with an unstructured cloud, is still to be run."""
    if presenter.results is None:
        return False
    computing = presenter.computing
    lacks_clouds = bool(computing.why_stopped(BASELINE)) or computing.waits_to_be_asked(BASELINE)
    return presenter.results.find(STABILITY) is None or lacks_clouds


def compute_stability(presenter: ProjectPresenter) -> None:
    presenter.computing.ask(STABILITY)


def cancel_computing(presenter: ProjectPresenter) -> None:
    presenter.computing.cancel()


def analyse_selection(presenter: ProjectPresenter) -> None:
    """Adds an analysis of the selected objects alone. If they are exactly a group, it takes the group's name."""
    keys = frozenset(presenter.controller.selected_objects)
    name = count(len(keys), "object")
    for group in presenter.project.groups:
        if group.keys == keys:
            name = group.name
    presenter.edit("Analyse alone", edits.add_analysis, name, keys)
    presenter.controller.select([])


def copy(presenter: ProjectPresenter) -> None:
    name = ask_name(presenter.window, "New analysis with these settings", presenter.project.analysis.name)
    presenter.edit("New analysis", edits.add_analysis, name, presenter.project.analysis.subset)


def rename(presenter: ProjectPresenter) -> None:
    name = ask_name(presenter.window, "Rename the analysis", presenter.project.analysis.name)
    presenter.edit("Rename the analysis", edits.rename_analysis, name)


def remove(presenter: ProjectPresenter) -> None:
    presenter.edit("Delete the analysis", edits.remove_analysis)
