"""Fitting a scene to a page: its axes, margins and legend. The screen and the printer both draw what this gives."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .layers import Layer, Segments, Text, quads
from .legend import legend_of
from .scene import Axis, Inset, Scene, Span, Viewport, Zoom
from .style import Style
from .ticks import Tick, ticks

# In ems
PAGE_MARGIN = 0.7
TICK_LENGTH = 1 / 3

SMALLEST_TITLE = 0.85  # of the style's type


@dataclass(frozen=True, eq=False)
class Picture:
    """A scene, laid out for one size and zoom."""

    view: Viewport
    inside: list[Layer]  # cut off at the viewport's edge
    outside: list[Layer]
    insets: "list[tuple[Inset, Picture]]"  # the figures within it, each with its own picture


def compose(scene: Scene, width: float, height: float, zoom: Zoom = None) -> Picture:
    """Lay out a scene, with its axes and legend, on a page of this size."""
    view = viewport(scene, width, height, zoom)
    inside = list(scene.draw(view))
    legend = legend_of(scene, width, height)
    outside = [*_axes(scene, view, width - legend.width), *scene.trim(view), *legend.draw(width, height, view.top)]
    insets = [(inset, compose(inset.scene, inset.width, inset.height)) for inset in scene.insets(view)]
    return Picture(view, inside, outside, insets)


def viewport(scene: Scene, width: float, height: float, zoom: Zoom = None) -> Viewport:
    """Return the rectangle that is left for the plot on a page of this size, and the values at its edges."""
    em = scene.style.em
    xs, ys = zoom or (scene.x.span, scene.y.span)
    left, top, right, bottom = (margin + PAGE_MARGIN * em for margin in scene.margins(width, height))
    legend = legend_of(scene, width, height)
    right += legend.width
    bottom += legend.height
    if scene.x.scale != "none":
        bottom += (2.4 if scene.x.title else 1.2) * em
        left = max(left, 1.5 * em)  # for half of the first and the last label
        right = max(right, 1.5 * em)
    plot_height = max(height - top - bottom, em)
    if scene.y.scale != "none":
        left = _y_axis_width(scene, ys, plot_height)
    plot_width = max(width - left - right, em)

    if scene.equal_scales:
        value_per_length = max(abs(xs[1] - xs[0]) / plot_width, abs(ys[1] - ys[0]) / plot_height)
        xs = _with_length(xs, value_per_length * plot_width)
        ys = _with_length(ys, value_per_length * plot_height)
    return Viewport(left, top, left + plot_width, top + plot_height, xs, ys)


def _with_length(span: Span, length: float) -> Span:
    middle = (span[0] + span[1]) / 2
    half = math.copysign(length / 2, span[1] - span[0])
    return middle - half, middle + half


def _y_axis_width(scene: Scene, ys: Span, plot_height: float) -> float:
    """Zooming may widen the axis, for longer labels, but never narrows it."""
    style = scene.style
    labels = [tick.label for span in {scene.y.span, ys} for tick in _y_ticks(scene.y, span, plot_height, style)]
    title_width = (2.6 if scene.y.title else 1.2) * style.em
    return title_width + max(style.widest(labels, 6), 2 * style.em)


def _x_ticks(axis: Axis, span: Span, length: float, style: Style) -> list[Tick]:
    label_width = style.widest([tick.label for tick in ticks(axis, span, 5)], 8)
    gap = (0.6 if axis.scale == "whole" else 2.2) * style.em
    return ticks(axis, span, length / (label_width + gap))


def _y_ticks(axis: Axis, span: Span, length: float, style: Style) -> list[Tick]:
    return ticks(axis, span, length / (2.6 * style.em))


def _axes(scene: Scene, view: Viewport, free_width: float) -> Iterator[Layer]:
    style = scene.style
    if scene.framed:
        top = quads(view.left, view.top, view.right, view.top)
        right = quads(view.right, view.top, view.right, view.bottom)
        yield Segments(np.vstack([top, right]), style.soft, style.line)
    if scene.x.scale != "none":
        yield from _x_axis(scene.x, view, style)
        yield _x_title(scene.x.title, view, free_width, style)
    if scene.y.scale != "none":
        yield from _y_axis(scene.y, view, style)


def _x_axis(axis: Axis, view: Viewport, style: Style) -> Iterator[Layer]:
    lines = [quads(view.left, view.bottom, view.right, view.bottom)]
    for tick in _x_ticks(axis, view.xs, view.width, style):
        x = view.x(tick.value)
        lines.append(quads(x, view.bottom, x, view.bottom + TICK_LENGTH * style.em))
        yield Text(x, view.bottom + 1.05 * style.em, tick.label, style.ink)
    yield Segments(np.vstack(lines), style.soft, style.line)


def _x_title(title: str, view: Viewport, free_width: float, style: Style) -> Text:
    """A long title moves off centre, and then shrinks a little, before it is cut. The legend ends the free width."""
    edge = 0.2 * style.em
    room = max(free_width - 2 * edge, style.em)
    scale = 1.0
    if style.measure(title) > room:
        scale = SMALLEST_TITLE
    title = style.shortened(title, room / scale)
    half = scale * style.measure(title) / 2
    x = max(min((view.left + view.right) / 2, free_width - edge - half), edge + half)
    return Text(x, view.bottom + 2.3 * style.em, title, style.ink, scale=scale)


def _y_axis(axis: Axis, view: Viewport, style: Style) -> Iterator[Layer]:
    lines = [quads(view.left, view.top, view.left, view.bottom)]
    for tick in _y_ticks(axis, view.ys, view.height, style):
        y = view.y(tick.value)
        lines.append(quads(view.left - TICK_LENGTH * style.em, y, view.left, y))
        yield Text(view.left - 0.6 * style.em, y, tick.label, style.ink, align="right")
    title = style.shortened(axis.title, view.height + style.em)
    yield Text(0.9 * style.em, (view.top + view.bottom) / 2, title, style.ink, upright=True)
    yield Segments(np.vstack(lines), style.soft, style.line)
