"""Placing text so that none of it overlaps."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..model.arrays import Floats, Ints, Texts
from .layers import Boxes, Layer, Segments, Text, quads
from .scene import Span, Viewport
from .style import Style, translucent

SMALLEST_TYPE = 0.7
MOST_AVOIDED = 1000  # points
TURNS = np.radians([0, 25, -25, 55, -55, 90, -90, 135, -135, 180])
REACHES = np.array([0.3, 1.0, 1.9, 2.9, 4.0])  # ems


class Placer:
    """Puts each label at the free spot near its anchor that hides fewest points, and leaves out one that has none."""

    def __init__(self, view: Viewport, style: Style, points: Floats | None = None) -> None:
        self.view, self.style, self.taken = view, style, np.empty((0, 4))
        self.points = np.empty((0, 2)) if points is None or len(points) > MOST_AVOIDED else points

    def place(
        self, x: float, y: float, text: str, colour: str, heading: float = 0, reaches: Floats = REACHES
    ) -> list[Layer]:
        style, view = self.style, self.view
        text = style.shortened(text, 12 * style.em)
        half_width, half_height = style.measure(text) / 2 + 0.12 * style.em, 0.56 * style.em
        angles, reach = np.tile(heading + TURNS, len(reaches)), np.repeat(reaches, len(TURNS)) * style.em
        cosines, sines = np.cos(angles), np.sin(angles)
        to_edge = np.minimum(half_width / (np.abs(cosines) + 1e-9), half_height / (np.abs(sines) + 1e-9))
        xs, ys = x + (reach + to_edge) * cosines, y + (reach + to_edge) * sines
        boxes = quads(xs - half_width, ys - half_height, xs + half_width, ys + half_height)
        overlaps = (boxes[:, None, :2] < self.taken[:, 2:]) & (boxes[:, None, 2:] > self.taken[:, :2])
        clash = (overlaps[..., 0] & overlaps[..., 1]).any(axis=1)
        free, (px, py), rim = (
            np.flatnonzero(~clash & view.holds(*boxes.T[:2]) & view.holds(*boxes.T[2:])),
            self.points.T,
            0.25 * style.em,
        )
        hidden = ((abs(xs[free, None] - px) < half_width + rim) & (abs(ys[free, None] - py) < half_height + rim)).sum(
            axis=1
        )
        for spot in free[np.argsort(hidden + 0.4 * reach[free] / style.em, kind="stable")[:1]]:
            self.taken = np.vstack([self.taken, boxes[spot]])
            leader = quads(x, y, x + reach[spot] * cosines[spot], y + reach[spot] * sines[spot])
            lines = [Segments(leader, style.soft, 0.5 * style.line)] if reach[spot] > 0.7 * style.em else []
            backing = Boxes(boxes[[spot]], translucent(style.paper, 0.72))
            return [*lines, backing, Text(xs[spot], ys[spot], text, colour)]
        return []


def visible(span: tuple[float, float], size: int) -> Ints:
    """Of the places 0 to size − 1, those whose middle lies in the span."""
    return np.arange(max(0, int(np.ceil(min(span)))), min(size, int(np.floor(max(span))) + 1))


def legible(span: Span, size: int, pitch: float, style: Style) -> tuple[Ints, float]:
    """The places that there is room to label, and the scale of the type.

    In print it is all or none. On screen the type shrinks a little, and past that only every few are labelled.
    """
    places, room = visible(span, size), abs(pitch) / (0.98 * style.row)
    if room < 1 and not style.on_screen:
        return places[:0], 1
    if room >= SMALLEST_TYPE:
        return places, min(room, 1)
    every = int(np.ceil(1.3 / room))
    return places[(places % every == every // 2) & (places >= min(span) + every / 3)], 1


def row_labels(
    view: Viewport, names: Sequence[str] | Texts, x: float, room: float, style: Style, before: bool = False
) -> Iterator[Layer]:
    """For rows at y = 0, 1, 2 …"""
    rows, scale = legible(view.ys, len(names), view.y(1) - view.y(0), style)
    for row in rows:
        text = style.shortened(names[row], room / scale)
        yield Text(x, view.y(row), text, style.ink, "right" if before else "left", scale=scale)


def column_labels(view: Viewport, names: Sequence[str] | Texts, y: float, room: float, style: Style) -> Iterator[Layer]:
    """Hanging below columns at x = 0, 1, 2 …"""
    columns, scale = legible(view.xs, len(names), view.x(1) - view.x(0), style)
    for column in columns:
        yield Text(view.x(column), y, style.shortened(names[column], room / scale), style.ink, "right", True, scale)
