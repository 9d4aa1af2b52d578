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
from archclust.model.project import GROUPS, Project
from archclust.model.table import Role

from ..dialogs.form import Checklist, ask_form, ask_name
from ..link import Link
from ..theme import screen_style
from ..widgets import Chooser
from .selection import level_of

MOST_GROUPS = 200


def has_groups(link: Link) -> bool:
    return bool(link.project.groups)


def from_clusters(link: Link) -> None:
    results = _clustered_objects(link)
    _from_labels(link, results, np.ones(len(results.keys), bool), "clusters")


def from_cores(link: Link) -> None:
    results = _clustered_objects(link)
    cores = findings.cores(level_of(results))
    if not cores.any():
        raise ArchClustError("No cluster is stable at this K, so there is no core. Try another K or recipe.")
    _from_labels(link, results, cores, "members of at least 80% reliability in the stable clusters")


def _from_labels(link: Link, results: Results, wanted: Bools, source: str) -> None:
    """The groups of objects outside this analysis stay, so a subset's clusters can refine them."""
    kept = tuple(group for group in groups.move(link.project.groups, results.keys.tolist(), None) if group.keys)
    for label in np.unique(results.labels[wanted]).tolist():
        name = groups.free_name("Group", (g.name for g in kept)) if link.project.analysis.subset else f"Group {label}"
        kept = groups.move(
            kept,
            results.keys[wanted & (results.labels == label)].tolist(),
            groups.unused_name(name, (g.name for g in kept)),
        )
        if link.project.analysis.subset is None and all(group.mark != label - 1 for group in kept[:-1]):
            kept = (*kept[:-1], replace(kept[-1], mark=label - 1))  # the cluster's own colour
    how = f"Groups were made from the {source} {_of(results)}."
    _set(link, "Make groups", kept, how, afresh=link.project.analysis.subset is None)


def from_column(link: Link) -> None:
    table = link.project.table
    names = [column.name for column in table.having(Role.DESCRIPTION)]
    if not names:
        raise ArchClustError("The table has no descriptive column, such as a site. Make groups from the clusters.")
    chooser = Chooser(letters=20).offer({name: name for name in names})
    about = "Each different entry becomes a group, in place of any present groups. Blanks stay unassigned."
    ask_form(link.window, "Groups from a column", about, {"Column": chooser}, "Make groups")
    known = ~np.isin(table.keys, list(link.project.unknowns))
    found = groups.from_texts(table.column(chooser.value).texts[known], table.keys[known])
    _set(link, "Make groups", found, edits.FROM_COLUMN.format(chooser.value), afresh=True)


def from_selection(link: Link) -> None:
    name = ask_name(link.window, "New group", groups.free_name("Group", (g.name for g in link.project.groups)))
    move_selection(link, name)


def move_selection(link: Link, name: str | None) -> None:
    moved = groups.move(link.project.groups, link.controller.selected_objects, name)
    _set(link, "Move objects", moved, "Some objects were assigned to groups, or taken out of them, by inspection.")


def rename(link: Link, name: str = "") -> None:
    name = name or _ask_group(link, "Rename a group").name
    _set(link, "Rename a group", groups.rename(link.project.groups, name, ask_name(link.window, "Rename", name)))


def recolour(link: Link, name: str = "") -> None:
    group = next((group for group in link.project.groups if group.name == name), None) or _ask_group(link, "Colour")
    colour = QColorDialog.getColor(QColor(group.colour or screen_style().colour(group.mark)), link.window, "Colour")
    if colour.isValid():
        _set(link, "Colour a group", groups.recolour(link.project.groups, group.name, colour.name()))


def merge(link: Link) -> None:
    names = _ask_groups(link, "Merge groups", "The ticked groups become one, with the name of the first.", "Merge")
    if len(names) < 2:
        raise ArchClustError("Merging needs at least two groups. Tick more of them.")
    _set(link, "Merge groups", groups.merge(link.project.groups, names), "Some groups were merged.")


def split(link: Link, name: str = "") -> None:
    results = _clustered_objects(link)
    name = name or _ask_group(link, "Split a group by the present clusters").name
    members = next(group.keys for group in link.project.groups if group.name == name)
    inside = np.isin(results.keys, list(members))
    parts = [results.keys[inside & (results.labels == label)].tolist() for label in np.unique(results.labels[inside])]
    if len(parts) < 2:
        raise ArchClustError(
            f"The clusters do not divide “{name}”. Raise K or analyse the group alone, and split it again; "
            "or select a part of it, and make that a new group."
        )
    _set(
        link,
        "Split a group",
        groups.split(link.project.groups, name, parts),
        f"A group was split by the clusters {_of(results)}.",
    )


def delete(link: Link, name: str = "") -> None:
    names = [name] if name else _ask_groups(link, "Delete groups", "Their objects stay, unassigned.", "Delete")
    _set(link, "Delete groups", groups.remove(link.project.groups, names))


def membership_of(link: Link) -> Membership | None:
    return link.results.find(MEMBERSHIP) if link.results and link.computing.is_current else None


def has_misfits(link: Link) -> bool:
    found = membership_of(link)
    return bool(found and found.misfits.any())


def select_misfits(link: Link) -> None:
    if found := membership_of(link):
        link.controller.select(found.keys[found.misfits])


def move_misfits(link: Link) -> None:
    if found := membership_of(link):
        _set(
            link,
            "Move the misfits",
            _to_likeliest(link.project, found, found.misfits),
            "Members that failed the test were moved to the group that they fitted best, or unassigned.",
        )


def unassign_misfits(link: Link) -> None:
    if found := membership_of(link):
        _set(
            link,
            "Unassign the misfits",
            groups.move(link.project.groups, found.keys[found.misfits].tolist(), None),
            "Members that failed the test were unassigned.",
        )


def has_matched_unknowns(link: Link) -> bool:
    found = membership_of(link)
    return bool(found and _matched_unknowns(found).any())


def assign_unknowns(link: Link) -> None:
    if found := membership_of(link):
        _set(
            link,
            "Assign the unknowns",
            _to_likeliest(link.project, found, _matched_unknowns(found)),
            "Unknowns that matched only one group were added to it.",
        )


def _matched_unknowns(found: Membership) -> Bools:
    return (np.arange(len(found.keys)) >= found.references) & (found.matches.sum(axis=1) == 1)


def _to_likeliest(project: Project, found: Membership, wanted: Bools) -> Groups:
    changed = project.groups
    for label, name in enumerate((None, *found.groups)):
        changed = groups.move(changed, found.keys[wanted & (found.likeliest == label)].tolist(), name)
    return changed


def _set(link: Link, title: str, changed: Groups, how: str = "", afresh: bool = False) -> None:
    if len(changed) > MOST_GROUPS:
        raise ArchClustError(f"That would make {len(changed):,} groups, and the most is {MOST_GROUPS}. Make fewer.")
    project = edits.set_groups(link.project, changed, how, afresh)
    link.controller.apply(title, project.with_view(colour_by=GROUPS) if changed else project)


def _of(results: Results) -> str:
    return f"of {len(results.keys):,} objects ({findings.recipe_title(results.project)}, K = {results.k})"


def _clustered_objects(link: Link) -> Results:
    results = link.current_results()
    if not results.of_objects:
        raise ArchClustError("These are clusters of variables, and groups hold objects. Cluster the objects.")
    return results


def _touched(link: Link) -> list[str]:
    return [group.name for group in link.project.groups if not group.keys.isdisjoint(link.controller.selected_objects)]


def _ask_group(link: Link, title: str) -> Group:
    chooser = Chooser(letters=20).offer({g.name: g.name for g in link.project.groups}, next(iter(_touched(link)), ""))
    ask_form(link.window, title, "", {"Group": chooser})
    return link.project.groups[chooser.currentIndex()]


def _ask_groups(link: Link, title: str, about: str, verb: str) -> list[str]:
    names = Checklist({group.name: group.name for group in link.project.groups}, _touched(link))
    ask_form(link.window, title, about, {"": names}, verb)
    return names.ticked
