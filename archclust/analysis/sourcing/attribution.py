"""The source of each find as it is published: the user's decision where there is one, and otherwise the verdict."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Ints, Texts
from ...model.project import Project
from ...model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED, Decision
from .outcome import Membership

NOT_SOURCES = (AMBIGUOUS, MATCHES_NONE, UNTESTED)


@dataclass(frozen=True, eq=False)
class Attribution:
    places: Ints  # of the finds, among the objects of the `Membership`
    keys: Ints
    sources: Texts  # a group's name, or one of NOT_SOURCES
    decisions: list[Decision | None]

    def classes(self) -> list[str]:
        """List the sources that have finds, the commonest first, and then the other verdicts that occur."""
        names, counts = np.unique(self.sources, return_counts=True)
        by_count = names[np.argsort(-counts, kind="stable")].tolist()
        return [name for name in by_count if name not in NOT_SOURCES] + [n for n in NOT_SOURCES if n in by_count]


def attribution(project: Project, found: Membership) -> Attribution:
    places = np.flatnonzero(found.is_find)
    keys = found.keys[places]
    by_key = {decision.key: decision for decision in project.decisions}
    decisions = [by_key.get(key) for key in keys.tolist()]
    sources = found.verdicts[places]
    for place, decision in enumerate(decisions):
        if decision:
            sources[place] = decision.source
    return Attribution(places, keys, sources, decisions)
