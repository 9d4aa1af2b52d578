"""Acting on the verdicts."""

import numpy as np

from archclust.analysis.provenance import MEMBERSHIP, Membership
from archclust.model import groups
from archclust.model.arrays import Bools
from archclust.model.groups import Groups
from archclust.model.project import Project

from ..presenter import ProjectPresenter
from .groups import apply_groups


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
        apply_groups(
            presenter,
            "Move the misfits",
            _to_likeliest(presenter.project, found, found.misfits),
            "Members that failed the test were moved to the group that they fitted best, or unassigned.",
        )


def unassign_misfits(presenter: ProjectPresenter) -> None:
    if found := membership_of(presenter):
        apply_groups(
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
        apply_groups(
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
