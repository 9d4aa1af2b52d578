"""What moving the misfits would change."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...model.groups import UNASSIGNED, Groups, move
from ...model.project import Project
from .outcome import Membership


@dataclass(frozen=True)
class Move:
    key: int
    group: str
    to: str | None  # None for out of every group
    reason: str


def moves_of_misfits(found: Membership) -> list[Move]:
    """Send each misfit to the group that its verdict names, and to none if it names none."""
    moves = []
    for place in np.flatnonzero(found.misfits):
        own = found.labels[place]
        named = found.matched[place]
        to = found.groups[named - 1] if named not in (0, own) else None
        moves.append(Move(int(found.keys[place]), found.groups[own - 1], to, found.assessment.reasons[place]))
    return moves


def moved(groups: Groups, moves: list[Move]) -> Groups:
    for to in dict.fromkeys(each.to for each in moves):
        groups = move(groups, [each.key for each in moves if each.to == to], to)
    return groups


def preview(project: Project, moves: list[Move]) -> str:
    """List each move with its reason, and then each group's size before and after."""
    table = project.table
    ids = table.ids[table.rows_of(np.array([each.key for each in moves], np.int64))]
    lines = [f"{name}: {each.group} → {each.to or UNASSIGNED}. {each.reason}" for name, each in zip(ids, moves)]
    leaving = Counter(each.group for each in moves)
    joining = Counter(each.to for each in moves)
    lines.append("")
    for group in project.groups:
        if leaving[group.name] or joining[group.name]:
            after = len(group.keys) - leaving[group.name] + joining[group.name]
            lines.append(f"{group.name} goes from {len(group.keys):,} objects to {after:,}.")
    return "\n".join(lines)
