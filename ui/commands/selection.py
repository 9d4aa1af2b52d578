"""Choosing objects, and what can be done with those chosen."""

from collections.abc import Callable

import numpy as np

from archclust.analysis import findings
from archclust.analysis.results import Results
from archclust.engine.stability import StabilityAtK
from archclust.model import edits
from archclust.model.arrays import Bools
from archclust.model.messages import ArchClustError, count

from ..dialogs.form import ask_name
from ..presenter import ProjectPresenter


def has_objects(presenter: ProjectPresenter) -> bool:
    return bool(len(presenter.controller.selection)) and presenter.controller.selection[-1] >= 0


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
    if not len(keys):
        presenter.said.emit(if_none)


def at_k_of(results: Results) -> StabilityAtK:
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


def analyse_alone(presenter: ProjectPresenter) -> None:
    keys = frozenset(presenter.controller.selected_objects)
    name = next((group.name for group in presenter.project.groups if group.keys == keys), count(len(keys), "object"))
    presenter.edit("Analyse alone", edits.add_analysis, name, keys)
    presenter.controller.select([])


def copy_analysis(presenter: ProjectPresenter) -> None:
    name = ask_name(presenter.window, "New analysis with these settings", presenter.project.analysis.name)
    presenter.edit("New analysis", edits.add_analysis, name, presenter.project.analysis.subset)


def rename_analysis(presenter: ProjectPresenter) -> None:
    name = ask_name(presenter.window, "Rename the analysis", presenter.project.analysis.name)
    presenter.edit("Rename the analysis", edits.rename_analysis, name)


def remove_analysis(presenter: ProjectPresenter) -> None:
    presenter.edit("Delete the analysis", edits.remove_analysis)
