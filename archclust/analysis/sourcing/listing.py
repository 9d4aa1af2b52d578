"""The verdicts as a script gets them: a row for each row of the table, tested or not."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats, Texts
from ...model.project import Project
from ...model.sourcing import UNTESTED
from ...model.table import places_of
from .outcome import Membership
from .roster import find_keys


@dataclass(frozen=True, eq=False)
class ListedRows:
    ids: Texts
    probabilities: Floats  # (rows, groups)
    distances: Floats
    verdicts: Texts
    reasons: Texts


def listed_rows(project: Project, found: Membership, only_finds: bool) -> ListedRows:
    table = project.table
    wanted = np.ones(len(table), bool)
    if only_finds:
        copied = frozenset().union(*(library.keys for library in project.libraries))
        wanted = np.isin(table.keys, list(find_keys(project) - copied))
    places = places_of(table.keys[wanted], found.keys)
    is_ticked = places >= 0
    why_not = np.where(project.is_sample[wanted], "It is unticked.", "It is a standard or a blank.")
    return ListedRows(
        ids=table.ids[wanted],
        probabilities=np.where(is_ticked[:, None], found.probabilities[places], np.nan),
        distances=np.where(is_ticked[:, None], found.assessment.distances[places], np.nan),
        verdicts=np.where(is_ticked, found.verdicts[places], UNTESTED),
        reasons=np.where(is_ticked, found.assessment.reasons[places], why_not),
    )
