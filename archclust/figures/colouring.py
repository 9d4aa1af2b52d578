"""The colour and symbol of each object, the same in every view."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.categories import categories
from ..analysis.results import Results
from ..model.arrays import Ints
from ..model.groups import UNASSIGNED
from ..model.table import Role
from ..model.view import CLUSTERS, GROUPS
from .layers import Boxes, Layer, Text, quads
from .scene import LegendEntry, runs
from .style import Style, legible_on, mix, symbol

MOST_LOOKS = 99  # that differ; classes beyond them repeat the series


@dataclass(frozen=True, eq=False)
class Colouring:
    source: str
    title: str
    labels: Ints  # of each object: its place in `looks`, where 0 is for those with no class
    looks: tuple[LegendEntry, ...]

    def present(self) -> list[int]:
        """The labels in use, that for no class last."""
        return sorted(np.flatnonzero(np.bincount(self.labels)).tolist(), key=lambda label: label == 0)

    def legend(self) -> list[LegendEntry]:
        return [LegendEntry(self.title), *(self.looks[label] for label in self.present()[:MOST_LOOKS])]

    def strip(self, order: Ints, edges: np.ndarray, near: float, far: float, down: bool) -> Iterator[Layer]:
        """A band of colour beside objects that lie between `edges`."""
        labels = self.labels[order]
        starts, stops = runs(labels)
        colours = np.array([look.colour for look in self.looks])[labels[starts]]
        for colour in dict.fromkeys(colours.tolist()):
            first, last = edges[starts[colours == colour]], edges[stops[colours == colour]]
            yield Boxes(quads(near, first, far, last) if down else quads(first, near, last, far), colour)

    def strip_names(self, order: Ints, edges: np.ndarray, middle: float, down: bool, style: Style) -> Iterator[Layer]:
        """On each stretch of a strip that has room for its name."""
        labels = self.labels[order]
        starts, stops = runs(labels)
        for start, stop in zip(*(ends[edges[stops] - edges[starts] > style.em] for ends in (starts, stops))):
            look, at = self.looks[labels[start]], (edges[start] + edges[stop]) / 2
            if style.measure(look.text) < edges[stop] - edges[start]:
                x, y = (middle, at) if down else (at, middle)
                yield Text(x, y, look.text, legible_on(look.colour), upright=down, scale=0.85)


def colouring(results: Results, style: Style, source: str = "", keys: Ints | None = None) -> Colouring:
    classes = categories(results, source or results.project.view.colour_by, keys) or categories(results, CLUSTERS, keys)
    assert classes
    looks = [LegendEntry(UNASSIGNED if classes.source == GROUPS else "(none)", mix(style.ink, style.paper, 0.3), 0)]
    for place, name in enumerate(classes.names):
        group = results.project.groups[place] if classes.source == GROUPS else None
        mark, own = (group.mark, group.colour) if group else (place, "")
        looks.append(LegendEntry(name, own if own and not style.greyscale else style.colour(mark), symbol(mark)))
    return Colouring(classes.source, classes.title, classes.labels, tuple(looks))


def describe(results: Results, key: int) -> str:
    """The words for an object under the pointer."""
    project, lines = results.project, []
    table, row = project.table, project.table.rows_of(np.array([key]))[0]
    for item in np.flatnonzero(results.keys == key):
        lines.append(f"Cluster {results.labels[item]}")
        if at_k := results.stability_at_k:
            jaccard, reliability = at_k.jaccard[results.labels[item] - 1], at_k.reliability[item]
            lines[-1] += f" (Jaccard {jaccard:.2f}), reliability {reliability:.0%}"
        if row < 0:
            return "\n".join([results.names[item], *lines])
    lines += [f"Group: {group.name}" for group in project.groups if key in group.keys] + ["Unknown"] * (
        key in project.unknowns
    )
    lines += [f"{c.name}: {c.texts[row][:80]}" for c in table.having(Role.DESCRIPTION)[:5] if c.texts[row]]
    return "\n".join([table.ids[row], *lines])
