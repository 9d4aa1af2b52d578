"""Choosing objects, and what can be done with those chosen."""

from collections.abc import Callable

import numpy as np

from archclust.analysis import findings
from archclust.analysis.results import Results
from archclust.engine.stability import StabilityAtK
from archclust.model import edits
from archclust.model.arrays import Bools
from archclust.model.messages import ArchClustError

from ..presenter import ProjectPresenter


def has_any(presenter: ProjectPresenter) -> bool:
    """Tells whether anything is selected, be it objects or variables."""
    return len(presenter.controller.selection) > 0


def has_objects(presenter: ProjectPresenter) -> bool:
    """Tells whether objects are selected. Variables have negative keys."""
    return has_any(presenter) and bool(presenter.controller.selection[-1] >= 0)


def has_unknowns(presenter: ProjectPresenter) -> bool:
    """Tells whether any selected object is marked as unknown."""
    return not presenter.project.unknowns.isdisjoint(presenter.controller.selected_objects)


def any_left_out(presenter: ProjectPresenter) -> bool:
    return not presenter.project.table.included.all()


def has_stability(presenter: ProjectPresenter) -> bool:
    return bool(presenter.results and presenter.results.stability_at_k)


def select_all(presenter: ProjectPresenter) -> None:
    presenter.controller.select(presenter.current_results().keys)


def select_none(presenter: ProjectPresenter) -> None:
    presenter.controller.select([])


def invert(presenter: ProjectPresenter) -> None:
    keys = presenter.current_results().keys
    presenter.controller.select(np.setdiff1d(keys, presenter.controller.selection))


def select_cores(presenter: ProjectPresenter) -> None:
    _select_by_trust(presenter, findings.cores, "No cluster is stable at this K, so there is no core.")


def select_doubtful(presenter: ProjectPresenter) -> None:
    _select_by_trust(presenter, findings.doubtful, "No object is doubtful at this K.")


def _select_by_trust(presenter: ProjectPresenter, rule: Callable[[StabilityAtK], Bools], if_none: str) -> None:
    results = presenter.current_results()
    keys = results.keys[rule(at_k_of(results))]
    presenter.controller.select(keys)
    if len(keys) == 0:
        presenter.said.emit(if_none)


def at_k_of(results: Results) -> StabilityAtK:
    """Returns the stability of the chosen K, or refuses if it has not been tested."""
    if not results.stability_at_k:
        raise ArchClustError("Stability has not been tested for this K. Test it in the Stability tab.")
    return results.stability_at_k


def leave_out(presenter: ProjectPresenter) -> None:
    presenter.edit("Leave out objects", edits.tick_objects, presenter.controller.selected_objects, False)


def take_in(presenter: ProjectPresenter) -> None:
    presenter.edit("Take in objects", edits.tick_objects, presenter.controller.selected_objects, True)


def take_in_all(presenter: ProjectPresenter) -> None:
    presenter.edit("Take in all objects", edits.tick_objects, presenter.project.table.keys, True)


def mark_unknown(presenter: ProjectPresenter) -> None:
    presenter.edit("Mark as unknown", edits.mark_unknown, presenter.controller.selected_objects, True)
    presenter.controller.select([])


def unmark_unknown(presenter: ProjectPresenter) -> None:
    presenter.edit("Mark as known", edits.mark_unknown, presenter.controller.selected_objects, False)
