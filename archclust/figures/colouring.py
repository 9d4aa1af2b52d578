"""The colour and symbol of each object, the same in every view."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.categories import Categories, categories, clusters_of
from ..analysis.results import Results
from ..model.arrays import Floats, Ints
from ..model.groups import Group
from ..model.view import GROUPS
from .layers import Boxes, Layer, Text, quads
from .scene import LegendEntry, runs
from .style import Style, legible_on, mix, symbol

MOST_LOOKS = 99  # that differ; classes beyond them repeat the series


@dataclass(frozen=True, eq=False)
class Colouring:
    """Classes of objects, with the look of each."""

    classes: Categories
    looks: tuple[LegendEntry, ...]  # by label, so the first is for objects with no class

    @property
    def source(self) -> str:
        return self.classes.source

    @property
    def title(self) -> str:
        return self.classes.title

    @property
    def labels(self) -> Ints:
        return self.classes.labels

    def present(self) -> list[int]:
        """List the labels in use, in the order of the legend."""
        return self.classes.present()

    def legend(self) -> list[LegendEntry]:
        return [LegendEntry(self.title), *(self.looks[label] for label in self.present()[:MOST_LOOKS])]

    def strip(self, order: Ints, edges: Floats, near: float, far: float, down: bool) -> Iterator[Layer]:
        """Draw a band of colour, from `near` to `far`, beside objects that lie in `order` between `edges`."""
        labels = self.labels[order]
        starts, stops = runs(labels)
        colours = np.array([look.colour for look in self.looks])[labels[starts]]
        for colour in dict.fromkeys(colours.tolist()):
            begins = edges[starts[colours == colour]]
            ends = edges[stops[colours == colour]]
            yield Boxes(quads(near, begins, far, ends) if down else quads(begins, near, ends, far), colour)

    def strip_names(self, order: Ints, edges: Floats, middle: float, down: bool, style: Style) -> Iterator[Layer]:
        """Write its class's name on each stretch of a strip that has room for it."""
        labels = self.labels[order]
        starts, stops = runs(labels)
        lengths = edges[stops] - edges[starts]
        for run in np.flatnonzero(lengths > style.em):
            look = self.looks[labels[starts[run]]]
            if style.measure(look.text) < lengths[run]:
                along = edges[starts[run]] + lengths[run] / 2
                x = middle if down else along
                y = along if down else middle
                yield Text(x, y, look.text, legible_on(look.colour), upright=down, scale=0.85)


def colouring(results: Results, style: Style, source: str = "", keys: Ints | None = None) -> Colouring:
    """Colour the objects with the given keys, or those that were clustered.

    The classes are those of `source`, or else those that the window is coloured by, or else the clusters.
    """
    classes = categories(results, source or results.project.view.colour_by, keys) or clusters_of(results, keys)
    if classes.source != GROUPS:
        return Colouring(classes, numbered_looks(classes, style))
    looks = [group_look(group, style) for group in results.project.groups]
    return Colouring(classes, _as_chosen(classes, looks, style))


def group_look(group: Group, style: Style) -> LegendEntry:
    colour = group.colour if group.colour and not style.greyscale else style.colour(group.mark)
    return LegendEntry(group.name, colour, symbol(group.mark))


def numbered_looks(classes: Categories, style: Style) -> tuple[LegendEntry, ...]:
    """Give each label the next colour and symbol of the series, and label 0 a neutral grey."""
    looks = [LegendEntry(name, style.colour(mark), symbol(mark)) for mark, name in enumerate(classes.names)]
    return _as_chosen(classes, looks, style)


def _as_chosen(classes: Categories, looks: list[LegendEntry], style: Style) -> tuple[LegendEntry, ...]:
    """The look of no class, and then these looks with any colour and symbol that the user has chosen."""
    final = [LegendEntry(classes.name_of_none, neutral_grey(style), symbol=0)]
    for look in looks:
        chosen = classes.chosen_looks.get(look.text)
        if chosen and chosen.colour and not style.greyscale:
            look = replace(look, colour=chosen.colour)
        if chosen and chosen.symbol is not None:
            look = replace(look, symbol=symbol(chosen.symbol))
        final.append(look)
    return tuple(final)


def neutral_grey(style: Style) -> str:
    """Give the colour of objects that are in no cluster, group or class."""
    return mix(style.ink, style.paper, 0.3)
