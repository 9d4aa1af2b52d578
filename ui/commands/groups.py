"""Making and changing the user's own groups."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QWidget

from archclust.analysis import findings
from archclust.analysis.adjusting import adjustments_in_force
from archclust.analysis.automatic import counted_adjustments
from archclust.analysis.references import cited
from archclust.analysis.results import Results
from archclust.engine.labels import UNGROUPED
from archclust.model import edits, groups
from archclust.model.arrays import Bools
from archclust.model.groups import Group, Groups
from archclust.model.library import grouped_by, source_columns
from archclust.model.messages import ArchClustError
from archclust.model.project import Project
from archclust.model.sourcing import with_sources_renamed
from archclust.model.view import GROUPS

from ..dialogs.form import Checklist, ask_form, ask_name
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import screen_style
from ..widgets import Chooser
from .selection import at_k_of


def has_groups(presenter: ProjectPresenter) -> bool:
    return bool(presenter.project.groups)


def apply_groups(presenter: ProjectPresenter, title: str, changed: Groups, how: str = "", afresh: bool = False) -> None:
    """Make `changed` the project's groups, and colour by them. `how` is a sentence for the methods paragraph."""
    groups.check_number(changed)
    project = edits.set_groups(presenter.project, changed, how, afresh)
    if changed:
        project = project.with_view(colour_by=GROUPS)
    presenter.controller.apply(title, project)


def from_clusters(presenter: ProjectPresenter) -> None:
    results = _clustered_objects(presenter)
    _from_labels(presenter, results, np.ones(len(results.keys), bool), "clusters")


def from_cores(presenter: ProjectPresenter) -> None:
    results = _clustered_objects(presenter)
    cores = findings.cores(at_k_of(results))
    if not cores.any():
        raise ArchClustError("No cluster is stable at this K, so there is no core. Try another K or recipe.")
    _from_labels(presenter, results, cores, "members of at least 80% reliability in the stable clusters")


def _from_labels(presenter: ProjectPresenter, results: Results, wanted: Bools, origin: str) -> None:
    """The groups of objects outside this analysis stay, so a subset's clusters can refine them."""
    is_whole_table = presenter.project.analysis.subset is None
    emptied = groups.move(presenter.project.groups, results.keys.tolist(), None)
    made = tuple(group for group in emptied if group.keys)
    wanted = wanted & (results.labels != UNGROUPED)
    if not wanted.any():
        raise ArchClustError("No object is in a cluster, so there is no group to make. Try another method or K.")
    for label in np.unique(results.labels[wanted]).tolist():
        keys = frozenset(results.keys[wanted & (results.labels == label)].tolist())
        cluster_mark = label - 1
        if not is_whole_table:
            made = groups.move(made, keys, groups.free_name("Group", groups.names_of(made)))
        elif any(group.mark == cluster_mark for group in made):
            made = groups.add(made, Group(f"Group {label}", keys, cluster_mark))
        else:
            name = groups.unused_name(f"Group {label}", groups.names_of(made))
            made = (*made, Group(name, keys, cluster_mark))
    how = f"Groups were made from the {origin} {_of_what(results)}."
    apply_groups(presenter, "Make groups", made, how, afresh=is_whole_table)


def from_column(presenter: ProjectPresenter) -> None:
    about = (
        "Each different entry becomes a group, in place of any present groups. "
        "Objects with a blank, “unknown” or “?” become the finds, and “outlier” makes no group."
    )
    name = ask_source_column(presenter.window, presenter.project, about, "Make groups")
    presenter.controller.apply("Make groups", grouped_by(presenter.project, name).with_view(colour_by=GROUPS))


def ask_source_column(parent: QWidget, project: Project, about: str, verb: str) -> str:
    """Ask which description holds the groups, proposing the one that best accounts for the chemistry."""
    names = wait_for(parent, "Reading the columns", lambda _: source_columns(project))
    if not names:
        raise ArchClustError(
            f"“{project.title}” has no descriptive column, such as a source or a site. "
            "Give a column that role, or make groups from the clusters."
        )
    chooser = Chooser(letters=20).offer({name: name for name in names})
    ask_form(parent, "Groups from a column", about, {"Column": chooser}, verb)
    return chooser.value


def from_selection(presenter: ProjectPresenter) -> None:
    proposed = groups.free_name("Group", groups.names_of(presenter.project.groups))
    move_selection(presenter, ask_name(presenter.window, "New group", proposed))


def move_selection(presenter: ProjectPresenter, name: str | None) -> None:
    moved = groups.move(presenter.project.groups, presenter.controller.selected_objects, name)
    how = "Some objects were assigned to groups, or taken out of them, by inspection."
    apply_groups(presenter, "Move objects", moved, how)


def rename(presenter: ProjectPresenter, name: str = "") -> None:
    if not name:
        name = _ask_group(presenter, "Rename a group")
    new_name = ask_name(presenter.window, "Rename", name)
    project = _with_decisions_following(presenter.project, [name], new_name)
    project = edits.set_groups(project, groups.rename(project.groups, name, new_name))
    project = replace(project, view=project.view.with_group_renamed(name, new_name))
    presenter.controller.apply("Rename a group", project.with_view(colour_by=GROUPS))


def _with_decisions_following(project: Project, old_names: list[str], name: str) -> Project:
    return replace(project, decisions=with_sources_renamed(project.decisions, old_names, name))


def recolour(presenter: ProjectPresenter, name: str = "") -> None:
    if not name:
        name = _ask_group(presenter, "Colour")
    group = groups.named(presenter.project.groups, name)
    present = QColor(group.colour or screen_style().colour(group.mark))
    colour = QColorDialog.getColor(present, presenter.window, "Colour")
    if colour.isValid():
        apply_groups(presenter, "Colour a group", groups.recolour(presenter.project.groups, name, colour.name()))


def merge(presenter: ProjectPresenter) -> None:
    names = _ask_groups(presenter, "Merge groups", "The ticked groups become one, with the name of the first.", "Merge")
    if len(names) < 2:
        raise ArchClustError("Merging needs at least two groups. Tick more of them.")
    project = _with_decisions_following(presenter.project, names, names[0])
    project = edits.set_groups(project, groups.merge(project.groups, names), "Some groups were merged.")
    presenter.controller.apply("Merge groups", project.with_view(colour_by=GROUPS))


def split(presenter: ProjectPresenter, name: str = "") -> None:
    results = _clustered_objects(presenter)
    if not name:
        name = _ask_group(presenter, "Split a group by the present clusters")
    members = groups.named(presenter.project.groups, name).keys
    inside = np.isin(results.keys, list(members)) & (results.labels != UNGROUPED)
    parts = [results.keys[inside & (results.labels == label)].tolist() for label in np.unique(results.labels[inside])]
    if len(parts) < 2:
        raise ArchClustError(
            f"The clusters do not divide “{name}”. Raise K or analyse the group alone, and split it again; "
            "or select a part of it, and make that a new group."
        )
    how = f"A group was split by the clusters {_of_what(results)}."
    apply_groups(presenter, "Split a group", groups.split(presenter.project.groups, name, parts), how)


def delete(presenter: ProjectPresenter, name: str = "") -> None:
    names = [name]
    if not name:
        names = _ask_groups(presenter, "Delete groups", "Their objects stay, unassigned.", "Delete")
    apply_groups(presenter, "Delete groups", groups.remove(presenter.project.groups, names))


def _of_what(results: Results) -> str:
    objects = f"of {len(results.keys):,} objects"
    if not results.is_own_partition:
        return f"{objects} ({findings.recipe_title(results.project, separator=', ')}, K = {results.k})"
    found = f"{objects} found by {cited(results.method.prose, results.method.cites)}"
    if adjustments := adjustments_in_force(results):
        return f"{found}, after {counted_adjustments(adjustments)} by the analyst"
    return found


def _clustered_objects(presenter: ProjectPresenter) -> Results:
    results = presenter.current_results()
    if not results.of_objects:
        raise ArchClustError("These are clusters of variables, and groups hold objects. Cluster the objects.")
    return results


def _groups_in_selection(presenter: ProjectPresenter) -> list[str]:
    selected = presenter.controller.selected_objects
    return [group.name for group in presenter.project.groups if not group.keys.isdisjoint(selected)]


def _ask_group(presenter: ProjectPresenter, title: str) -> str:
    names = groups.names_of(presenter.project.groups)
    likeliest = _groups_in_selection(presenter) or names
    chooser = Chooser(letters=20).offer({name: name for name in names}, likeliest[0])
    ask_form(presenter.window, title, "", {"Group": chooser})
    return chooser.value


def _ask_groups(presenter: ProjectPresenter, title: str, about: str, verb: str) -> list[str]:
    names = groups.names_of(presenter.project.groups)
    checklist = Checklist({name: name for name in names}, _groups_in_selection(presenter))
    ask_form(presenter.window, title, about, {"": checklist}, verb)
    return checklist.ticked
