"""Placing text so that none of it overlaps."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrays import Bools, Floats, Ints, Texts
from .layers import Boxes, Layer, Segments, Text, quads
from .scene import Span, Viewport
from .style import Style, translucent

SMALLEST_TYPE = 0.7  # of the style's
MOST_AVOIDED = 1000  # points; among more, a label hides some wherever it goes
TURNS = np.radians([0, 25, -25, 55, -55, 90, -90, 135, -135, 180])  # from the best direction, the best first
REACHES = np.array([0.3, 1.0, 1.9, 2.9, 4.0])  # ems from an anchor to its label
COST_OF_REACH = 0.4  # one em further from the anchor is as bad as hiding this many points


class Placer:
    """Puts each label at the free spot near its anchor that hides fewest points, and leaves out one that has none."""

    def __init__(self, view: Viewport, style: Style, points: Floats | None = None) -> None:
        self.view = view
        self.style = style
        self.taken = np.empty((0, 4))  # the left, top, right and bottom of each label so far
        self.points = np.empty((0, 2))
        if points is not None and len(points) <= MOST_AVOIDED:
            self.points = points

    def place(
        self,
        x: float,
        y: float,
        text: str,
        colour: str,
        heading: float = 0,
        reaches: Floats = REACHES,
        ground: str = "",
    ) -> list[Layer]:
        """Return the layers of a label for the anchor at x and y, best in the direction `heading` (in radians).

        It lies on the colour `ground`, or else on a veil of the paper's.
        """
        style = self.style
        text = style.shortened(text, 12 * style.em)
        half_size = np.array([style.measure(text) / 2 + 0.12 * style.em, 0.56 * style.em])

        # Each spot is a direction and a reach. The label's edge, not its middle, lies at that reach.
        angles = np.tile(heading + TURNS, len(reaches))
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        ems_away = np.repeat(reaches, len(TURNS))
        edges = (x, y) + directions * ems_away[:, None] * style.em
        edge_to_middle = (half_size / (np.abs(directions) + 1e-9)).min(axis=1)
        middles = edges + directions * edge_to_middle[:, None]
        boxes = np.hstack([middles - half_size, middles + half_size])

        free = np.flatnonzero(self._are_free(boxes))
        if len(free) == 0:
            return []
        costs = self._points_hidden(boxes[free]) + COST_OF_REACH * ems_away[free]
        best = free[costs.argmin()]
        self.taken = np.vstack([self.taken, boxes[best]])

        layers: list[Layer] = []
        if ems_away[best] > 0.7:
            layers.append(Segments(quads(x, y, *edges[best]), style.soft, 0.5 * style.line))
        layers.append(Boxes(boxes[[best]], ground or translucent(style.paper, 0.72)))
        layers.append(Text(middles[best, 0], middles[best, 1], text, colour))
        return layers

    def _are_free(self, boxes: Floats) -> Bools:
        """Whether each box lies in the plot, clear of the labels so far."""
        left, top, right, bottom = boxes.T
        in_plot = self.view.holds(left, top) & self.view.holds(right, bottom)
        taken_left, taken_top, taken_right, taken_bottom = self.taken.T[:, :, None]
        overlaps = (left < taken_right) & (right > taken_left) & (top < taken_bottom) & (bottom > taken_top)
        return np.asarray(in_plot & ~overlaps.any(axis=0))

    def _points_hidden(self, boxes: Floats) -> Ints:
        """How many points lie in each box, or so close that their symbols would."""
        rim = 0.25 * self.style.em
        left, top, right, bottom = (boxes + np.array([-rim, -rim, rim, rim])).T
        x, y = self.points.T[:, :, None]
        return np.asarray(((x > left) & (x < right) & (y > top) & (y < bottom)).sum(axis=0))


def visible(span: Span, size: int) -> Ints:
    """Return those of the places 0 to size − 1 whose middle lies in the span."""
    first = max(math.ceil(min(span)), 0)
    last = min(math.floor(max(span)), size - 1)
    return np.arange(first, last + 1)


def legible(span: Span, size: int, pitch: float, style: Style) -> tuple[Ints, float]:
    """Return the places that there is room to label, when they lie `pitch` apart, and the scale of the type.

    In print it is all or none. On screen the type shrinks a little, and past that only every few are labelled.
    """
    places = visible(span, size)
    lines_to_a_place = abs(pitch) / (0.98 * style.row)
    if lines_to_a_place >= 1:
        return places, 1
    if not style.on_screen:
        return np.empty(0, np.int64), 1
    if lines_to_a_place >= SMALLEST_TYPE:
        return places, lines_to_a_place
    every = math.ceil(1.3 / lines_to_a_place)
    is_in_step = places % every == every // 2
    is_clear_of_the_edge = places >= min(span) + every / 3
    return places[is_in_step & is_clear_of_the_edge], 1


def row_labels(
    view: Viewport, names: Sequence[str] | Texts, x: float, room: float, style: Style, before: bool = False
) -> Iterator[Layer]:
    """Yield the names of the rows at y = 0, 1, 2 and so on. They start at x, or if `before` they end there."""
    rows, scale = legible(view.ys, len(names), view.y(1) - view.y(0), style)
    for row in rows:
        text = style.shortened(names[row], room / scale)
        yield Text(x, view.y(row), text, style.ink, align="right" if before else "left", scale=scale)


def column_labels(view: Viewport, names: Sequence[str] | Texts, y: float, room: float, style: Style) -> Iterator[Layer]:
    """Yield the names of the columns at x = 0, 1, 2 and so on, hanging down from y."""
    columns, scale = legible(view.xs, len(names), view.x(1) - view.x(0), style)
    for column in columns:
        text = style.shortened(names[column], room / scale)
        yield Text(view.x(column), y, text, style.ink, align="right", upright=True, scale=scale)
