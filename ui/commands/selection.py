"""Choosing objects, and what can be done with those chosen."""

from collections.abc import Callable

import numpy as np

from archclust.analysis import findings
from archclust.analysis.results import Results
from archclust.engine.stability import Level
from archclust.model import edits
from archclust.model.arrays import Bools
from archclust.model.messages import ArchClustError, count

from ..dialogs.form import ask_name
from ..link import Link


def has_objects(link: Link) -> bool:
    return bool(len(link.controller.selection)) and link.controller.selection[-1] >= 0


def has_stability(link: Link) -> bool:
    return bool(link.results and link.results.level)


def select_all(link: Link) -> None:
    link.controller.select(link.current_results().keys)


def select_none(link: Link) -> None:
    link.controller.select([])


def invert(link: Link) -> None:
    keys = link.current_results().keys
    link.controller.select(np.setdiff1d(keys, link.controller.selection))


def select_cores(link: Link) -> None:
    _select_by_trust(link, findings.cores, "No cluster is stable at this K, so there is no core.")


def select_doubtful(link: Link) -> None:
    _select_by_trust(link, findings.doubtful, "No object is doubtful at this K.")


def _select_by_trust(link: Link, rule: Callable[[Level], Bools], if_none: str) -> None:
    results = link.current_results()
    keys = results.keys[rule(level_of(results))]
    link.controller.select(keys)
    if not len(keys):
        link.said.emit(if_none)


def level_of(results: Results) -> Level:
    if not results.level:
        raise ArchClustError("Stability has not been tested for this K. Test it in the Stability tab.")
    return results.level


def leave_out(link: Link) -> None:
    link.edit("Leave out objects", edits.tick_objects, link.controller.selected_objects, False)


def take_in(link: Link) -> None:
    link.edit("Take in objects", edits.tick_objects, link.controller.selected_objects, True)


def take_in_all(link: Link) -> None:
    link.edit("Take in all objects", edits.tick_objects, link.project.table.keys, True)


def mark_unknown(link: Link) -> None:
    link.edit("Mark as unknown", edits.mark_unknown, link.controller.selected_objects, True)
    link.controller.select([])


def unmark_unknown(link: Link) -> None:
    link.edit("Mark as known", edits.mark_unknown, link.controller.selected_objects, False)


def analyse_alone(link: Link) -> None:
    keys = frozenset(link.controller.selected_objects)
    name = next((group.name for group in link.project.groups if group.keys == keys), count(len(keys), "object"))
    link.edit("Analyse alone", edits.add_analysis, name, keys)
    link.controller.select([])


def copy_analysis(link: Link) -> None:
    name = ask_name(link.window, "New analysis with these settings", link.project.analysis.name)
    link.edit("New analysis", edits.add_analysis, name, link.project.analysis.subset)


def rename_analysis(link: Link) -> None:
    name = ask_name(link.window, "Rename the analysis", link.project.analysis.name)
    link.edit("Rename the analysis", edits.rename_analysis, name)


def remove_analysis(link: Link) -> None:
    link.edit("Delete the analysis", edits.remove_analysis)
