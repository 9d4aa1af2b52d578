"""A grid of small plots, each with its own axes, in which every point stands for some readings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats, Ints
from .layers import Curve, Layer, Points, Segments, Text, quads
from .scene import Axis, LegendEntry, Pick, Scene, Viewport, padded
from .style import SELECTED, Style, translucent
from .ticks import ticks

BEST_SHAPE = 1.4  # a panel's width over its height
SMALLEST_WIDTH = 8  # ems, of a panel with its axes
SMALLEST_HEIGHT = 6


@dataclass(frozen=True, eq=False)
class Series:
    """Points that look alike."""

    x: Floats
    y: Floats
    look: LegendEntry
    tips: Sequence[str]
    keys: Sequence[Ints]  # for each point, the objects that a click selects


@dataclass(frozen=True, eq=False)
class Trace:
    """A line that is drawn under the points."""

    x: Floats
    y: Floats
    colour: str
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    series: Sequence[Series]
    traces: Sequence[Trace]

    @property
    def x(self) -> Axis:
        return Axis(padded(np.concatenate([each.x for each in self.series] + [each.x for each in self.traces])))

    @property
    def y(self) -> Axis:
        return Axis(padded(np.concatenate([each.y for each in self.series] + [each.y for each in self.traces]), 0.1))


class PanelGrid(Scene):
    """The panels share the titles of their axes, and a legend."""

    def __init__(
        self, style: Style, panels: Sequence[Panel], x_title: str, y_title: str, legend: Sequence[LegendEntry]
    ) -> None:
        super().__init__(style)
        self.panels = panels
        self.x = Axis((0, 1), x_title, "none")
        self.y = Axis((0, 1), y_title, "none")
        self.legend = legend

    def places(self, view: Viewport) -> list[Viewport]:
        """Give each panel its rectangle, in as many columns as bring its shape nearest to the best.

        On a small page, only the first few have one.
        """
        em = self.style.em
        width = view.width - 1.4 * em
        height = view.height - 1.3 * em
        most_columns = max(1, int(width / (SMALLEST_WIDTH * em)))
        most_lines = max(1, int(height / (SMALLEST_HEIGHT * em)))
        number = min(len(self.panels), most_columns * most_lines)

        def panel_size(columns: int) -> float:
            return min(width / columns, BEST_SHAPE * height / math.ceil(number / columns))

        columns = max(range(math.ceil(number / most_lines), min(number, most_columns) + 1), key=panel_size)
        cell_width = width / columns
        cell_height = height / math.ceil(number / columns)
        labels = [tick.label for panel in self.panels for tick in ticks(panel.y, panel.y.span, 4)]
        indent = self.style.widest(labels, 5) + 0.7 * em
        places = []
        for place, panel in enumerate(self.panels[:number]):
            line, column = divmod(place, columns)
            left = view.left + 1.4 * em + column * cell_width + indent
            top = view.top + line * cell_height + 1.3 * em
            right = left + max(cell_width - indent - 0.9 * em, em)
            bottom = top + max(cell_height - 3.0 * em, em)
            places.append(Viewport(left, top, right, bottom, panel.x.span, panel.y.span))
        return places

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        places = self.places(view)
        for panel, place in zip(self.panels, places):
            yield from self._axes(panel, place)
        x_title = self.x.title
        if len(places) < len(self.panels):
            x_title += f" ({len(places)} of {len(self.panels)} plots fit)"
        x_title = style.shortened(x_title, view.width)
        y_title = style.shortened(self.y.title, view.height)
        yield Text((view.left + view.right) / 2, view.bottom - 0.5 * style.em, x_title, style.ink)
        yield Text(view.left + 0.3 * style.em, (view.top + view.bottom) / 2, y_title, style.ink, upright=True)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        size = style.em * (0.6 if len(self.panels) == 1 else 0.42)
        for panel, place in zip(self.panels, self.places(view)):
            for trace in panel.traces:
                yield Curve(place.x(trace.x), place.y(trace.y), trace.colour, style.line, dashed=trace.dashed)
            for series in panel.series:
                look = series.look
                yield Points(place.x(series.x), place.y(series.y), look.colour, look.symbol or 0, size, look.hollow)

    def _axes(self, panel: Panel, place: Viewport) -> Iterator[Layer]:
        style = self.style
        em = style.em
        lines = [
            quads(place.left, place.top, place.left, place.bottom),
            quads(place.left, place.bottom, place.right, place.bottom),
        ]
        label_width = style.widest([tick.label for tick in ticks(panel.x, place.xs, 4)], 6)
        free_from = -math.inf
        for tick in ticks(panel.x, place.xs, place.width / (label_width + 1.5 * em)):
            x = place.x(tick.value)
            lines.append(quads(x, place.bottom, x, place.bottom + em / 4))
            if x >= free_from:
                free_from = x + label_width + 0.3 * em
                yield Text(x, place.bottom + 0.85 * em, tick.label, style.ink, scale=0.85)
        for tick in ticks(panel.y, place.ys, place.height / (2 * em)):
            y = place.y(tick.value)
            lines.append(quads(place.left - em / 4, y, place.left, y))
            yield Text(place.left - 0.45 * em, y, tick.label, style.ink, align="right", scale=0.85)
        yield Segments(np.vstack(lines), style.soft, style.line)
        title = style.shortened(panel.title, place.width + em)
        yield Text(place.left, place.top - 0.7 * em, title, style.ink, align="left")

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = set(selected.tolist())
        if not chosen:
            return
        for panel, place in zip(self.panels, self.places(view)):
            for series in panel.series:
                is_chosen = np.array([not chosen.isdisjoint(keys.tolist()) for keys in series.keys], bool)
                x = place.x(series.x[is_chosen])
                yield Points(x, place.y(series.y[is_chosen]), translucent(SELECTED, 0.5), 0, 1.2 * self.style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        nearest = None
        least_gap = 0.7 * self.style.em
        for panel, place in zip(self.panels, self.places(view)):
            for series in panel.series:
                gaps = np.hypot(place.x(series.x) - x, place.y(series.y) - y)
                if gaps.size and gaps.min() < least_gap:
                    least_gap = gaps.min()
                    nearest = Pick(series.tips[gaps.argmin()], series.keys[gaps.argmin()])
        return nearest
