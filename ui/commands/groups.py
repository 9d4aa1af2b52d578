"""Making and changing the user's own groups."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog

from archclust.analysis import findings
from archclust.analysis.provenance import MEMBERSHIP, Membership
from archclust.analysis.results import Results
from archclust.model import edits, groups
from archclust.model.arrays import Bools
from archclust.model.groups import Group, Groups
from archclust.model.messages import ArchClustError
from archclust.model.project import Project
from archclust.model.table import Role
from archclust.model.view import GROUPS

from ..dialogs.form import Checklist, ask_form, ask_name
from ..presenter import ProjectPresenter
from ..theme import screen_style
from ..widgets import Chooser
from .selection import at_k_of

MOST_GROUPS = 200


def has_groups(presenter: ProjectPresenter) -> bool:
    return bool(presenter.project.groups)


def from_clusters(presenter: ProjectPresenter) -> None:
    results = _clustered_objects(presenter)
    _from_labels(presenter, results, np.ones(len(results.keys), bool), "clusters")


def from_cores(presenter: ProjectPresenter) -> None:
    results = _clustered_objects(presenter)
    cores = findings.cores(at_k_of(results))
    if not cores.any():
        raise ArchClustError("No cluster is stable at this K, so there is no core. Try another K or recipe.")
    _from_labels(presenter, results, cores, "members of at least 80% reliability in the stable clusters")


def _from_labels(presenter: ProjectPresenter, results: Results, wanted: Bools, source: str) -> None:
    """The groups of objects outside this analysis stay, so a subset's clusters can refine them."""
    kept = tuple(group for group in groups.move(presenter.project.groups, results.keys.tolist(), None) if group.keys)
    for label in np.unique(results.labels[wanted]).tolist():
        name = (
            groups.free_name("Group", (g.name for g in kept)) if presenter.project.analysis.subset else f"Group {label}"
        )
        kept = groups.move(
            kept,
            results.keys[wanted & (results.labels == label)].tolist(),
            groups.unused_name(name, (g.name for g in kept)),
        )
        if presenter.project.analysis.subset is None and all(group.mark != label - 1 for group in kept[:-1]):
            kept = (*kept[:-1], replace(kept[-1], mark=label - 1))  # the cluster's own colour
    how = f"Groups were made from the {source} {_of(results)}."
    _set(presenter, "Make groups", kept, how, afresh=presenter.project.analysis.subset is None)


def from_column(presenter: ProjectPresenter) -> None:
    table = presenter.project.table
    names = [column.name for column in table.having(Role.DESCRIPTION)]
    if not names:
        raise ArchClustError("The table has no descriptive column, such as a site. Make groups from the clusters.")
    chooser = Chooser(letters=20).offer({name: name for name in names})
    about = "Each different entry becomes a group, in place of any present groups. Blanks stay unassigned."
    ask_form(presenter.window, "Groups from a column", about, {"Column": chooser}, "Make groups")
    known = ~np.isin(table.keys, list(presenter.project.unknowns))
    found = groups.from_texts(table.column(chooser.value).texts[known], table.keys[known])
    _set(presenter, "Make groups", found, edits.FROM_COLUMN.format(chooser.value), afresh=True)


def from_selection(presenter: ProjectPresenter) -> None:
    name = ask_name(
        presenter.window, "New group", groups.free_name("Group", (g.name for g in presenter.project.groups))
    )
    move_selection(presenter, name)


def move_selection(presenter: ProjectPresenter, name: str | None) -> None:
    moved = groups.move(presenter.project.groups, presenter.controller.selected_objects, name)
    _set(presenter, "Move objects", moved, "Some objects were assigned to groups, or taken out of them, by inspection.")


def rename(presenter: ProjectPresenter, name: str = "") -> None:
    name = name or _ask_group(presenter, "Rename a group").name
    _set(
        presenter,
        "Rename a group",
        groups.rename(presenter.project.groups, name, ask_name(presenter.window, "Rename", name)),
    )


def recolour(presenter: ProjectPresenter, name: str = "") -> None:
    group = next((group for group in presenter.project.groups if group.name == name), None) or _ask_group(
        presenter, "Colour"
    )
    colour = QColorDialog.getColor(
        QColor(group.colour or screen_style().colour(group.mark)), presenter.window, "Colour"
    )
    if colour.isValid():
        _set(presenter, "Colour a group", groups.recolour(presenter.project.groups, group.name, colour.name()))


def merge(presenter: ProjectPresenter) -> None:
    names = _ask_groups(presenter, "Merge groups", "The ticked groups become one, with the name of the first.", "Merge")
    if len(names) < 2:
        raise ArchClustError("Merging needs at least two groups. Tick more of them.")
    _set(presenter, "Merge groups", groups.merge(presenter.project.groups, names), "Some groups were merged.")


def split(presenter: ProjectPresenter, name: str = "") -> None:
    results = _clustered_objects(presenter)
    name = name or _ask_group(presenter, "Split a group by the present clusters").name
    members = next(group.keys for group in presenter.project.groups if group.name == name)
    inside = np.isin(results.keys, list(members))
    parts = [results.keys[inside & (results.labels == label)].tolist() for label in np.unique(results.labels[inside])]
    if len(parts) < 2:
        raise ArchClustError(
            f"The clusters do not divide “{name}”. Raise K or analyse the group alone, and split it again; "
            "or select a part of it, and make that a new group."
        )
    _set(
        presenter,
        "Split a group",
        groups.split(presenter.project.groups, name, parts),
        f"A group was split by the clusters {_of(results)}.",
    )


def delete(presenter: ProjectPresenter, name: str = "") -> None:
    names = [name] if name else _ask_groups(presenter, "Delete groups", "Their objects stay, unassigned.", "Delete")
    _set(presenter, "Delete groups", groups.remove(presenter.project.groups, names))


def membership_of(presenter: ProjectPresenter) -> Membership | None:
    return presenter.results.find(MEMBERSHIP) if presenter.results and presenter.computing.is_current else None


def has_misfits(presenter: ProjectPresenter) -> bool:
    found = membership_of(presenter)
    return bool(found and found.misfits.any())


def select_misfits(presenter: ProjectPresenter) -> None:
    if found := membership_of(presenter):
        presenter.controller.select(found.keys[found.misfits])


def move_misfits(presenter: ProjectPresenter) -> None:
    if found := membership_of(presenter):
        _set(
            presenter,
            "Move the misfits",
            _to_likeliest(presenter.project, found, found.misfits),
            "Members that failed the test were moved to the group that they fitted best, or unassigned.",
        )


def unassign_misfits(presenter: ProjectPresenter) -> None:
    if found := membership_of(presenter):
        _set(
            presenter,
            "Unassign the misfits",
            groups.move(presenter.project.groups, found.keys[found.misfits].tolist(), None),
            "Members that failed the test were unassigned.",
        )


def has_matched_unknowns(presenter: ProjectPresenter) -> bool:
    found = membership_of(presenter)
    return bool(found and _matched_unknowns(found).any())


def assign_unknowns(presenter: ProjectPresenter) -> None:
    if found := membership_of(presenter):
        _set(
            presenter,
            "Assign the unknowns",
            _to_likeliest(presenter.project, found, _matched_unknowns(found)),
            "Unknowns that matched only one group were added to it.",
        )


def _matched_unknowns(found: Membership) -> Bools:
    return (np.arange(len(found.keys)) >= found.references) & (found.matches.sum(axis=1) == 1)


def _to_likeliest(project: Project, found: Membership, wanted: Bools) -> Groups:
    changed = project.groups
    for label, name in enumerate((None, *found.groups)):
        changed = groups.move(changed, found.keys[wanted & (found.likeliest == label)].tolist(), name)
    return changed


def _set(presenter: ProjectPresenter, title: str, changed: Groups, how: str = "", afresh: bool = False) -> None:
    if len(changed) > MOST_GROUPS:
        raise ArchClustError(f"That would make {len(changed):,} groups, and the most is {MOST_GROUPS}. Make fewer.")
    project = edits.set_groups(presenter.project, changed, how, afresh)
    presenter.controller.apply(title, project.with_view(colour_by=GROUPS) if changed else project)


def _of(results: Results) -> str:
    return f"of {len(results.keys):,} objects ({findings.recipe_title(results.project)}, K = {results.k})"


def _clustered_objects(presenter: ProjectPresenter) -> Results:
    results = presenter.current_results()
    if not results.of_objects:
        raise ArchClustError("These are clusters of variables, and groups hold objects. Cluster the objects.")
    return results


def _touched(presenter: ProjectPresenter) -> list[str]:
    return [
        group.name
        for group in presenter.project.groups
        if not group.keys.isdisjoint(presenter.controller.selected_objects)
    ]


def _ask_group(presenter: ProjectPresenter, title: str) -> Group:
    chooser = Chooser(letters=20).offer(
        {g.name: g.name for g in presenter.project.groups}, next(iter(_touched(presenter)), "")
    )
    ask_form(presenter.window, title, "", {"Group": chooser})
    return presenter.project.groups[chooser.currentIndex()]


def _ask_groups(presenter: ProjectPresenter, title: str, about: str, verb: str) -> list[str]:
    names = Checklist({group.name: group.name for group in presenter.project.groups}, _touched(presenter))
    ask_form(presenter.window, title, about, {"": names}, verb)
    return names.ticked
