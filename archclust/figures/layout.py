"""Fitting a scene to a page: its axes, margins and legend. The screen and the printer both draw what this gives."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .layers import Boxes, Layer, Points, Segments, Text, quads
from .scene import Axis, LegendEntry, Scene, Span, Viewport, Zoom
from .style import Style

LEGEND_EMS = 11
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Picture:
    view: Viewport
    inside: list[Layer]  # cut off at the viewport's edge
    outside: list[Layer]


def viewport(scene: Scene, width: float, height: float, zoom: Zoom = None) -> Viewport:
    style, (xs, ys) = scene.style, zoom or (scene.x.span, scene.y.span)
    left, top, right, bottom = (margin + 0.7 * style.em for margin in scene.margins(width, height))
    right += _legend_width(scene, width)
    if scene.x.scale != "none":
        bottom += (2.4 if scene.x.title else 1.2) * style.em
        right, left = max(right, 1.5 * style.em), max(left, 1.5 * style.em)
    if scene.y.scale != "none":
        labels = [text for _, text in ticks(scene.y, scene.y.span, height / (3 * style.em))]
        left = max(style.widest(labels, 6), 2 * style.em) + (2.6 if scene.y.title else 1.2) * style.em
    across, down = max(width - left - right, style.em), max(height - top - bottom, style.em)
    if scene.equal_scales:
        per_unit = max(abs(xs[1] - xs[0]) / across, abs(ys[1] - ys[0]) / down)
        xs, ys = _widened(xs, per_unit * across), _widened(ys, per_unit * down)
    return Viewport(left, top, left + across, top + down, xs, ys)


def compose(scene: Scene, width: float, height: float, zoom: Zoom = None) -> Picture:
    view = viewport(scene, width, height, zoom)
    legend = _legend(scene, width - _legend_width(scene, width), width, view.top, height)
    return Picture(view, list(scene.draw(view)), [*_axes(scene, view), *scene.trim(view), *legend])


def ticks(axis: Axis, span: Span, most: float) -> list[tuple[float, str]]:
    low, high, most = min(span), max(span), max(most, 2.5)
    if axis.scale == "log" and high - low < 0.7:
        return [(math.log10(value), text) for value, text in ticks(Axis(span), (10**low, 10**high), most)]
    if axis.scale == "log":
        decades = range(math.floor(low), math.ceil(high) + 1)
        steps = next((steps for steps in ((1, 2, 5), (1, 3)) if len(steps) * (high - low) <= most), (1,))
        places = [
            (d + math.log10(step), _power(step, d))
            for d in decades[:: math.ceil((high - low) / most)]
            for step in steps
        ]
        return [(place, text) for place, text in places if low <= place <= high]
    rough = max((high - low) / most, 1 if axis.scale == "whole" else 0)
    decade = math.floor(math.log10(rough))
    step = next(factor * 10.0**decade for factor in (1, 2, 5, 10) if factor * 10.0**decade >= rough)
    values = np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    plain = decimals <= 6 and max(-low, high) < 1e7
    return [(float(v), (f"{v:z.{decimals}f}" if plain else f"{v:z.6g}").replace("-", "−")) for v in values]


def _power(step: int, decade: int) -> str:
    if -4 <= decade <= 5:
        return f"{step * 10.0**decade:.{max(0, -decade)}f}"
    return f"{f'{step}×' * (step > 1)}10{str(decade).translate(SUPERSCRIPTS)}"


def _widened(span: Span, length: float) -> Span:
    middle, half = sum(span) / 2, math.copysign(length / 2, span[1] - span[0])
    return middle - half, middle + half


def _axes(scene: Scene, view: Viewport) -> Iterator[Layer]:
    style, em = scene.style, scene.style.em
    lines = [
        quads(view.left, view.top, view.right, view.top),
        quads(view.right, view.top, view.right, view.bottom),
    ] * scene.framed
    if scene.x.scale != "none":
        widest = style.widest([text for _, text in ticks(scene.x, view.xs, 5)], 8)
        marks = ticks(scene.x, view.xs, view.width / (widest + (0.6 if scene.x.scale == "whole" else 2.2) * em))
        places = view.x(np.array([value for value, _ in marks]))
        lines += [
            quads(view.left, view.bottom, view.right, view.bottom),
            quads(places, view.bottom, places, view.bottom + em / 3),
        ]
        yield from (Text(x, view.bottom + 1.05 * em, text, style.ink) for x, (_, text) in zip(places, marks))
        title = style.shortened(scene.x.title, view.width + 2 * view.left)
        yield Text((view.left + view.right) / 2, view.bottom + 2.3 * em, title, style.ink)
    if scene.y.scale != "none":
        marks = ticks(scene.y, view.ys, view.height / (2.6 * em))
        places = view.y(np.array([value for value, _ in marks]))
        lines += [
            quads(view.left, view.top, view.left, view.bottom),
            quads(view.left - em / 3, places, view.left, places),
        ]
        yield from (Text(view.left - 0.6 * em, y, text, style.ink, "right") for y, (_, text) in zip(places, marks))
        yield Text(
            0.9 * em,
            (view.top + view.bottom) / 2,
            style.shortened(scene.y.title, view.height + em),
            style.ink,
            upright=True,
        )
    if lines:
        yield Segments(np.vstack(lines), style.soft, style.line)


def _legend_width(scene: Scene, width: float) -> float:
    style = scene.style
    if not scene.legend or not style.legend:
        return 0
    return style.widest([key.text for key in scene.legend], min(LEGEND_EMS, 0.25 * width / style.em)) + 2.2 * style.em


def _legend(scene: Scene, left: float, right: float, top: float, bottom: float) -> Iterator[Layer]:
    style, em = scene.style, scene.style.em
    keys, room = list(scene.legend) if style.legend else [], max(int((bottom - top) / (1.3 * em)), 2)
    if len(keys) > room:
        keys[room - 1 :] = [LegendEntry(f"and {len(keys) - room + 1} more")]
    for line, key in enumerate(keys):
        y = top + (line + 0.5) * 1.3 * em
        yield from _swatch(key, left + 0.8 * em, y, style)
        x = left + (1.7 if key.colour else 0.4) * em
        yield Text(
            x, y, style.shortened(key.text, right - 0.4 * em - x), style.ink if key.colour else style.soft, "left"
        )


def _swatch(key: LegendEntry, x: float, y: float, style: Style) -> Iterator[Layer]:
    half = 0.45 * style.em
    if key.symbol is not None:
        yield Points(np.array([x]), np.array([y]), key.colour, key.symbol, 0.72 * style.em, key.hollow)
    elif key.colour:
        yield Boxes(quads(x - half, y - half, x + half, y + half), key.colour)
