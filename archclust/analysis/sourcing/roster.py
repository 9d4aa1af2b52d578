"""Which objects are references and which are finds."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools, Ints
from ...model.groups import labels_of
from ...model.messages import ArchClustError
from ...model.project import Project

NO_GROUPS = "Membership needs measurements and groups. Make groups from the clusters or from a column."


@dataclass(frozen=True, eq=False)
class Roster:
    """Every ticked sample of the table, whichever subset is being clustered."""

    rows: Ints
    groups: tuple[str, ...]  # those that are used as references
    labels: Ints  # each object's place among them, from 1, or 0
    is_find: Bools


def roster_of(project: Project) -> Roster:
    table = project.table
    if table.holds_distances or not any(group.keys for group in project.groups):
        raise ArchClustError(NO_GROUPS)
    rows = np.flatnonzero(project.ticked_samples)
    keys = table.keys[rows]
    sources = tuple(group for group in project.groups if group.is_reference)
    labels = labels_of(sources, keys)
    if not labels.any():
        raise ArchClustError("No group with ticked objects is used as a reference. Tick one under References.")
    return Roster(
        rows=rows,
        groups=tuple(group.name for group in sources),
        labels=labels,
        is_find=np.isin(keys, list(find_keys(project))),
    )


def find_keys(project: Project) -> frozenset[int]:
    """Give the objects to be sourced: the unknowns, and the members of any group that is not a reference."""
    finds = project.unknowns.union(*(group.keys for group in project.groups if not group.is_reference))
    return finds - project.quality.control_keys


def is_sourcing(project: Project) -> bool:
    """Tell whether the project has both references and finds."""
    return bool(find_keys(project)) and any(group.is_reference and group.keys for group in project.groups)
