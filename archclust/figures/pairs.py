"""A grid with a plot for each pair of up to four elements."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ..analysis.elements import Quantity, plotted_rows
from ..analysis.results import Results
from ..analysis.tables.shape import with_unit
from ..analysis.view_settings import SwitchSetting
from .class_choices import HIDDEN, NOT_OUTLINED, SHOW_FINDS, classes_in_colour, shown_objects
from .elements import AXES, OUTLINE, ElementScatter, PanelPoints, axis_quantities, chose_over_two_axes
from .figure import Figure
from .layers import Curve, Layer, Text
from .scatter import SYMBOL_COLUMN
from .scene import Axis, Margins, Span, Viewport, padded
from .style import Style
from .ticks import Tick, ticks

GRID_AXES = replace(AXES, axes=("1", "2", "3", "4"))
LOG_AXES = SwitchSetting(key="elements.log_axes", title="Log axes", default=True)
GRID_GROUP_CONTROL = replace(HIDDEN, companions=(NOT_OUTLINED, SHOW_FINDS))
INSET = 0.02  # between a panel and the edge of its unit square


class PairGrid(ElementScatter):
    """The lower triangle of pairs. Quantity i runs across from x = i to i + 1, and up from y = i to i − 1."""

    framed = False
    takes_legend_below = False
    has_names = False

    def __init__(self, results: Results, style: Style) -> None:
        self.log = LOG_AXES.value(results.project)
        self.quantities = axis_quantities(results, GRID_AXES, [self.log] * len(GRID_AXES.axes), fewest=2)
        self.spans = _spans_in_show(results, self.quantities)
        self.pairs = list(combinations(range(len(self.quantities)), 2))
        super().__init__(results, style, [self._panel_points(across, up) for across, up in self.pairs])
        self.outline_classes(OUTLINE, self.panel)
        self.outlines = [
            replace(outline, vertices=outline.vertices.clip(*_corners(*self.pairs[outline.panel])))
            for outline in self.outlines
        ]
        self.size = min(self.size, 0.45 * style.em)
        self.side = len(self.quantities) - 1  # in panels
        self.x = Axis((0, self.side), scale="none")
        self.y = Axis((self.side, 0), scale="none")

    def _panel_points(self, across: int, up: int) -> PanelPoints:
        x = self.quantities[across]
        y = self.quantities[up]
        points = np.column_stack([across + self._share(across, x.values), up - self._share(up, y.values)])
        return PanelPoints(points, x.replaced | y.replaced)

    def _share(self, index: int, values: Any) -> Any:
        """How far into its unit square each value of a quantity lies."""
        low, high = self.spans[index]
        return INSET + (1 - 2 * INSET) * (values - low) / (high - low)

    def margins(self, width: float, height: float) -> Margins:
        return Margins(left=4.6 * self.style.em, bottom=2.2 * self.style.em)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        for across, up in self.pairs:
            (left, top), (right, bottom) = _corners(across, up)
            x = view.x(np.array([left, right, right, left, left]))
            y = view.y(np.array([bottom, bottom, top, top, bottom]))
            yield Curve(x, y, self.style.soft, self.style.line)
        for index in range(self.side):
            yield from self._draw_bottom_axis(view, index)
            yield from self._draw_left_axis(view, index + 1)

    def _ticks(self, index: int, most: float) -> list[Tick]:
        span = self.spans[index]
        return ticks(Axis(span, scale="log" if self.log else "linear"), padded(span, -0.08), most)

    def _title(self, index: int, room: float) -> str:
        each = self.quantities[index]
        return self.style.shortened(with_unit(each.title, each.unit), room)

    def _draw_bottom_axis(self, view: Viewport, index: int) -> Iterator[Layer]:
        style = self.style
        width = view.width / self.side
        label_width = style.widest([tick.label for tick in self._ticks(index, 3)], 8)
        marks = self._ticks(index, width / max(label_width + 0.6 * style.em, 5 * style.em))
        xs = [view.x(index + self._share(index, tick.value)) for tick in marks]
        # A log axis keeps three ticks however narrow it is, so their type may have to shrink.
        needed = style.widest([tick.label for tick in marks], 8) + 0.3 * style.em
        scale = min(np.diff(xs).min(initial=np.inf) / needed, 1)
        for x, tick in zip(xs, marks):
            yield Text(x, view.bottom + 0.6 * style.em, tick.label, style.ink, scale=scale)
        yield Text(view.x(index + 0.5), view.bottom + 1.9 * style.em, self._title(index, width), style.ink)

    def _draw_left_axis(self, view: Viewport, index: int) -> Iterator[Layer]:
        style = self.style
        height = view.height / self.side
        for tick in self._ticks(index, height / (2.5 * style.em)):
            yield Text(view.left, view.y(index - self._share(index, tick.value)), tick.label, style.ink, "right")
        yield Text(0.9 * style.em, view.y(index - 0.5), self._title(index, height), style.ink, upright=True)


def _spans_in_show(results: Results, quantities: list[Quantity]) -> list[Span]:
    """The range of each quantity among the objects that are not hidden."""
    project = results.project
    keys = project.table.keys[plotted_rows(results)]
    shown = shown_objects(project, classes_in_colour(results, keys), np.isin(keys, list(project.unknowns)))
    values = [each.values[shown & np.isfinite(each.values)] for each in quantities]
    return [padded(known if known.size else [0], 0.14) for known in values]


def _corners(across: int, up: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """The top left and the bottom right of the panel of two quantities."""
    return (across + INSET, up - 1 + INSET), (across + 1 - INSET, up - INSET)


PAIR_GRID = Figure(
    title="Grid of pairs",
    build=PairGrid,
    caption="Pairs of variables as measured.",
    settings=(GRID_AXES, LOG_AXES, OUTLINE, GRID_GROUP_CONTROL, SYMBOL_COLUMN),
    report_height=140,
    exported_if=chose_over_two_axes,
)
