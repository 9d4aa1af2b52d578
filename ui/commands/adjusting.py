"""Splitting and joining the automatic clusters, and going between the automatic method and Ward's."""

from archclust.analysis import adjusting
from archclust.analysis.rules import choose, objection
from archclust.engine.auto import AUTO
from archclust.engine.distances import EUCLIDEAN
from archclust.engine.ward import WARD
from archclust.model.project import Project

from ..presenter import ProjectPresenter


def split(presenter: ProjectPresenter, label: int) -> None:
    presenter.controller.apply("Split a cluster", adjusting.split(presenter.current_results(), label))


def join(presenter: ProjectPresenter, labels: list[int]) -> None:
    presenter.controller.apply("Join clusters", adjusting.join(presenter.current_results(), labels))


def selected_clusters(presenter: ProjectPresenter) -> list[int]:
    """Lists the automatic clusters that hold any selected object."""
    results = presenter.results
    if results is None or not adjusting.is_adjustable(results):
        return []
    return adjusting.clusters_holding(results, presenter.controller.selection)


def can_split_selected(presenter: ProjectPresenter) -> bool:
    labels = selected_clusters(presenter)
    return len(labels) == 1 and presenter.results is not None and adjusting.can_split(presenter.results, labels[0])


def can_join_selected(presenter: ProjectPresenter) -> bool:
    return len(selected_clusters(presenter)) > 1


def split_selected(presenter: ProjectPresenter) -> None:
    (label,) = selected_clusters(presenter)
    split(presenter, label)


def join_selected(presenter: ProjectPresenter) -> None:
    join(presenter, selected_clusters(presenter))


def has_adjustments(presenter: ProjectPresenter) -> bool:
    return presenter.results is not None and bool(adjusting.adjustments_in_force(presenter.results))


def clear(presenter: ProjectPresenter) -> None:
    presenter.controller.apply("Clear splits and joins", adjusting.cleared(presenter.project))


def use_ward_on_ranks(presenter: ProjectPresenter) -> None:
    ward = choose(presenter.project, method=WARD.name, transform=("ranks",), distance=EUCLIDEAN.name, k=None)
    presenter.controller.apply("Use Ward on ranks", ward)


def could_be_automatic(presenter: ProjectPresenter) -> bool:
    """Tells whether another method is in use, on a table that the automatic one can take."""
    return presenter.project.recipe.method != AUTO.name and not objection(_automatic(presenter.project))


def use_automatic(presenter: ProjectPresenter) -> None:
    presenter.controller.apply("Use the automatic method", _automatic(presenter.project))


def _automatic(project: Project) -> Project:
    return choose(project, method=AUTO.name)
