"""Placing text so that none of it overlaps."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..model.arrays import Bools, Floats, Ints, Texts
from .layers import Boxes, Layer, Segments, Text, quads
from .scene import Span, Viewport
from .shortening import shortened_apart
from .style import Style, translucent

SMALLEST_TYPE = 0.7  # of the style's
TURNS = np.radians([0, 25, -25, 55, -55, 90, -90, 135, -135, 180])  # from the best direction, the best first
REACHES = np.array([0.3, 1.0, 1.9, 2.9, 4.0])  # ems from an anchor to its label
RAY_TURNS = np.radians([0, 12, -12, 25, -25, 45, -45, 80, -80])
RAY_REACHES = np.arange(0.25, 9, 0.6)
COST_OF_REACH = 0.4  # one em further from the anchor is as bad as hiding this many points
WIDEST_LABEL = 12  # ems
# In ems: the side of the cells in which points are counted, and how far a symbol reaches from its point.
CELL = 0.2
SYMBOL_REACH = 0.25


@dataclass(frozen=True, eq=False)
class Spots:
    """Places where a label might stand. Its edge, not its middle, lies a reach away from an anchor."""

    anchors: Floats  # (spots, 2)
    angles: Floats  # in radians
    reaches: Floats  # in ems
    costs: Floats  # in points hidden

    @classmethod
    def around(
        cls, x: float, y: float, heading: float = 0, reaches: Floats = REACHES, turns: Floats = TURNS
    ) -> "Spots":
        """All round one anchor, best near it and in the direction `heading`."""
        angles = np.tile(heading + turns, len(reaches))
        ems_away = np.repeat(reaches, len(turns))
        return cls(np.tile([x, y], (len(angles), 1)), angles, ems_away, COST_OF_REACH * ems_away)

    @classmethod
    def beyond(cls, x: float, y: float, heading: float) -> "Spots":
        """Fanning out from the tip of an arrow, best in line with it."""
        spots = cls.around(x, y, heading, RAY_REACHES, RAY_TURNS)
        return replace(spots, costs=spots.costs * (1 + np.abs(spots.angles - heading)))

    @classmethod
    def along(cls, ring: Floats) -> "Spots":
        """Outside a convex ring of (corners, 2), best touching it."""
        sides = np.diff(ring, axis=0)
        shares = np.linspace(0, 1, max(120 // len(sides), 1) + 2)[1:-1]
        anchors = (ring[:-1] + shares[:, None, None] * sides).reshape(-1, 2)
        normals = np.tile(sides[:, ::-1] * [1, -1], (len(shares), 1))
        is_inward = ((anchors - ring.mean(axis=0)) * normals).sum(axis=1) < 0
        angles = np.arctan2(normals[:, 1], normals[:, 0]) + np.pi * is_inward
        reaches = np.repeat([0.15, 1.2, 2.5], len(anchors))
        return cls(np.tile(anchors, (3, 1)), np.tile(angles, 3), reaches, 2 * COST_OF_REACH * reaches)


class Placer:
    """Puts each label at the free spot that hides fewest points, and leaves out one that has none."""

    def __init__(self, view: Viewport, style: Style, points: Floats | None = None) -> None:
        self.view = view
        self.style = style
        self.taken = np.empty((0, 4))  # the left, top, right and bottom of each label so far
        self.points = np.empty((0, 2)) if points is None else points

    def reserve(self, texts: Iterable[Text]) -> None:
        """Keep labels off some centred texts that are already there."""
        for text in texts:
            half_size = self._half_size(text.text)
            middle = np.array([text.x, text.y])
            self.taken = np.vstack([self.taken, np.hstack([middle - half_size, middle + half_size])])

    def place(
        self, x: float, y: float, text: str, colour: str, heading: float = 0, reaches: Floats = REACHES
    ) -> list[Layer]:
        """Return the layers of a label for the anchor at x and y, best in the direction `heading` (in radians)."""
        return self.place_among(Spots.around(x, y, heading, reaches), text, colour)

    def place_among(
        self, spots: Spots, text: str, colour: str = "", ground: str = "", must_hide_none: bool = False
    ) -> list[Layer]:
        """Return the layers of a label at the best of the spots. It lies on `ground`, or else on a veil of paper."""
        style = self.style
        text = style.shortened(text, WIDEST_LABEL * style.em)
        half_size = self._half_size(text)
        directions = np.column_stack([np.cos(spots.angles), np.sin(spots.angles)])
        edges = spots.anchors + directions * spots.reaches[:, None] * style.em
        edge_to_middle = (half_size / (np.abs(directions) + 1e-9)).min(axis=1)
        middles = edges + directions * edge_to_middle[:, None]
        boxes = np.hstack([middles - half_size, middles + half_size])

        hidden = self._points_hidden(boxes)
        is_allowed = self._are_free(boxes)
        if must_hide_none:
            is_allowed &= hidden == 0
        if not is_allowed.any():
            return []
        best = np.where(is_allowed, hidden + spots.costs, np.inf).argmin()
        self.taken = np.vstack([self.taken, boxes[best]])

        layers: list[Layer] = []
        if spots.reaches[best] > 0.7:
            layers.append(Segments(quads(*spots.anchors[best], *edges[best]), style.soft, 0.5 * style.line))
        layers.append(Boxes(boxes[[best]], ground or translucent(style.paper, 0.72)))
        layers.append(Text(middles[best, 0], middles[best, 1], text, colour or style.ink))
        return layers

    def place_clear_if_possible(self, spots: Spots, text: str, ground: str = "") -> list[Layer]:
        """Return the layers of a label that hides no point, however far that is, or else of one that hides fewest."""
        clear = self.place_among(spots, text, ground=ground, must_hide_none=True)
        return clear or self.place_among(spots, text, ground=ground)

    def _half_size(self, text: str) -> Floats:
        return np.array([self.style.measure(text) / 2 + 0.12 * self.style.em, 0.56 * self.style.em])

    def _are_free(self, boxes: Floats) -> Bools:
        """Whether each box lies in the plot, clear of the labels so far."""
        left, top, right, bottom = boxes.T
        in_plot = self.view.holds(left, top) & self.view.holds(right, bottom)
        taken_left, taken_top, taken_right, taken_bottom = self.taken.T[:, :, None]
        overlaps = (left < taken_right) & (right > taken_left) & (top < taken_bottom) & (bottom > taken_top)
        return np.asarray(in_plot & ~overlaps.any(axis=0))

    def _points_hidden(self, boxes: Floats) -> Ints:
        """How many points lie in each box, or so close that their symbols would."""
        rim = SYMBOL_REACH * self.style.em
        left, top = self._cells(boxes[:, :2] - rim).T
        right, bottom = self._cells(boxes[:, 2:] + rim).T + 1
        counts = self._points_before
        return np.asarray(counts[right, bottom] - counts[left, bottom] - counts[right, top] + counts[left, top])

    def _cells(self, places: Floats) -> Ints:
        """The column and the row of the cell that each of (n, 2) places lies in, or of the nearest."""
        view = self.view
        within = (places - [view.left, view.top]).clip(0, [view.width, view.height])
        return (within / (CELL * self.style.em)).astype(np.int64)

    @cached_property
    def _points_before(self) -> Ints:
        """A summed-area table: how many points lie both left of each column and above each row."""
        last_cell = self._cells(np.array([[self.view.right, self.view.bottom]]))[0]
        counts = np.zeros(last_cell + 2, np.int64)
        np.add.at(counts, tuple(self._cells(self.points).T + 1), 1)
        return counts.cumsum(axis=0).cumsum(axis=1)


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
    for row, text in zip(rows, shortened_apart([names[row] for row in rows], room / scale, style)):
        yield Text(x, view.y(row), text, style.ink, align="right" if before else "left", scale=scale)


def column_labels(view: Viewport, names: Sequence[str] | Texts, y: float, room: float, style: Style) -> Iterator[Layer]:
    """Yield the names of the columns at x = 0, 1, 2 and so on, hanging down from y."""
    columns, scale = legible(view.xs, len(names), view.x(1) - view.x(0), style)
    for column, text in zip(columns, shortened_apart([names[place] for place in columns], room / scale, style)):
        yield Text(view.x(column), y, text, style.ink, align="right", upright=True, scale=scale)
