"""The colours of finds: those of their sources, or of a description."""

import numpy as np

from ..analysis.categories import Categories
from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..analysis.sourcing.attribution import attribution
from ..model.arrays import Ints
from ..model.project import Project
from ..model.sourcing import AMBIGUOUS, MATCHES_NONE
from ..model.table import places_of
from ..model.view import COLUMN, GROUPS
from .colouring import Colouring, group_look, neutral_grey
from .scene import LegendEntry
from .style import Style, mix


def source_looks(project: Project, sources: list[str], style: Style) -> dict[str, LegendEntry]:
    """Give each source its group's look, and each other verdict a grey of its own."""
    looks = {group.name: group_look(group, style) for group in project.groups}
    greys = {AMBIGUOUS: neutral_grey(style), MATCHES_NONE: style.ink}
    palest = mix(style.ink, style.paper, 0.12)
    return {source: looks.get(source, LegendEntry(source, greys.get(source, palest))) for source in sources}


def colouring_of_finds(results: Results, style: Style, keys: Ints, others: Colouring) -> Colouring:
    """Colour finds as the `others` are coloured: by the same description or, in place of groups, by their sources."""
    plain = LegendEntry("Unknown", style.ink)
    if others.source.startswith(COLUMN):
        return Colouring(others.classes, (plain, *others.looks[1:]))
    found = results.find(MEMBERSHIP)
    if others.source != GROUPS or not found or not found.is_find.any():
        return Colouring(Categories(others.source, "", np.zeros(len(keys), np.int64), ()), (plain,))
    finds = attribution(results.project, found)
    looks = source_looks(results.project, finds.classes(), style)
    label_of = {source: label for label, source in enumerate(looks, 1)}
    labels = np.array([label_of[source] for source in finds.sources])
    places = places_of(keys, finds.keys)
    classes = Categories(GROUPS, "Source", np.where(places >= 0, labels[places], 0), tuple(looks))
    return Colouring(classes, (plain, *looks.values()))
