"""Objects as points: what the biplot, the element plots, the ternary diagram and the discriminant plot share."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..analysis.results import Results
from ..model.arrays import Bools, Floats, Ints
from ..model.view import COLUMN
from .colouring import MOST_LOOKS, colouring, describe
from .labels import REACHES, Placer
from .layers import STAR, Boxes, Curve, Layer, Points, quads
from .scene import Axis, LegendEntry, Pick, Scene, Viewport, padded
from .style import SELECTED, Style, translucent

MOST_LABELLED, MOST_UNKNOWNS_NAMED = 150, 20
MOST_OUTLINED = 40


class ScatterPlot(Scene):
    """An object may have several points, as in a grid of plots."""

    sweeps = "lasso"
    framed = True

    def __init__(self, results: Results, style: Style, keys: Ints, points: Floats, source: str = "") -> None:
        super().__init__(style)
        self.results, self.keys, self.points = results, keys, points
        self.colouring = colouring(results, style, source, keys)
        self.unknown = np.isin(keys, list(results.project.unknowns))
        self.hollow: Bools = np.zeros(len(keys), bool)
        self.outlines: list[tuple[Floats, str, bool]] = []  # vertices, colour, and whether it is filled
        self.symbols = np.array([look.symbol for look in self.colouring.looks])[self.colouring.labels]
        self.size = style.em * float(np.interp(np.log10(len(keys)), [1.7, 2.5, 3.3, 4.3], [0.72, 0.6, 0.42, 0.25]))

        by_column = colouring(results, style, COLUMN + results.project.view.symbol_column, keys)
        is_own = not style.on_screen or self.colouring.source != colouring(results, style, keys=keys[:1]).source
        known = self.colouring.labels[~self.unknown]
        keys_shown = [look for label, look in enumerate(self.colouring.looks[:MOST_LOOKS]) if (known == label).any()]
        self.legend = (
            [LegendEntry(self.colouring.title), *sorted(keys_shown, key=self.colouring.looks[0].__eq__)]
            if is_own
            else []
        )
        if by_column.source.startswith(COLUMN):
            self.symbols = np.array([look.symbol for look in by_column.looks])[by_column.labels]
            shapes = [LegendEntry(key.text, key.colour and style.soft, key.symbol) for key in by_column.legend()]
            self.legend = [*(LegendEntry(key.text, key.colour) for key in self.legend), *shapes]
        if self.unknown.any():
            self.legend = [*self.legend, LegendEntry("Unknown", style.ink, STAR)]

    def fit_axes(self, x_title: str, y_title: str, log: bool = False, also: Floats | None = None) -> None:
        extent = np.vstack(
            [self.points, *(vertices for vertices, _, _ in self.outlines), *([] if also is None else [also])]
        )
        self.x = Axis(padded(extent[:, 0]), x_title, "log" if log else "linear", zooms=True)
        self.y = Axis(padded(extent[:, 1]), y_title, "log" if log else "linear", zooms=True)

    def classes(self, among: Bools | None = None) -> Iterator[tuple[LegendEntry, Floats]]:
        """Each class's look and points, where there are few enough classes to outline."""
        labels = np.where(~self.unknown if among is None else among & ~self.unknown, self.colouring.labels, 0)
        present = np.unique(labels[labels > 0])
        return (
            (self.colouring.looks[label], self.points[labels == label])
            for label in present
            if len(present) <= MOST_OUTLINED
        )

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield from self.draw_outlines(view)
        yield from self.draw_points(view, ~self.unknown)
        yield from self.draw_names(view, self.placer(view))
        yield from self.draw_points(view, self.unknown)  # over any label

    def placer(self, view: Viewport) -> Placer:
        x, y = self.on_page(view)
        return Placer(view, self.style, np.column_stack([x, y])[view.holds(x, y)])

    def draw_outlines(self, view: Viewport) -> Iterator[Layer]:
        for vertices, colour, filled in self.outlines:
            fill = translucent(colour, 0.08) if filled else ""
            yield Curve(
                view.x(vertices[:, 0]), view.y(vertices[:, 1]), colour, self.style.line * (1 if filled else 0.7), fill
            )

    def draw_points(self, view: Viewport, wanted: Bools, scale: float = 1) -> Iterator[Layer]:
        x, y = self.on_page(view)
        shown, (palette, kinds) = np.flatnonzero(wanted & view.holds(x, y)), self._kinds
        for kind in np.unique(kinds[shown]):
            these = shown[kinds[shown] == kind]
            first, size = these[0], self.size * scale
            if self.unknown[first]:
                yield Points(
                    x[these], y[these], self.style.ink, STAR, max(size, 0.6 * self.style.em), self.hollow[first]
                )
            else:
                yield Points(
                    x[these],
                    y[these],
                    palette[self.colouring.labels[first]],
                    self.symbols[first],
                    size,
                    self.hollow[first],
                )

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """Of the unknowns, and of every object if that is asked for, once few enough are in sight."""
        x, y = self.on_page(view)
        project, seen = self.results.project, view.holds(x, y)
        named = np.flatnonzero(
            seen if project.view.point_labels and seen.sum() <= MOST_LABELLED else seen & self.unknown
        )
        if len(named) > (MOST_LABELLED if project.view.point_labels else MOST_UNKNOWNS_NAMED):
            return
        column = project.table.columns[project.table.names.get(project.view.label_column, 0)]
        for point, row in zip(named, project.table.rows_of(self.keys[named])):
            text = column.text(row) if row >= 0 else self.results.names[point]
            yield from placer.place(x[point], y[point], text, self.style.ink, reaches=REACHES[:2] + 0.25)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.keys, selected)
        if chosen.any():
            inside = quads(view.left + 1, view.top + 1, view.right - 1, view.bottom - 1)
            yield Boxes(inside, translucent(self.style.paper, 0.62))
            x, y = self.on_page(view)
            seen = chosen & view.holds(x, y)
            if seen.sum() <= 12:
                yield Points(x[seen], y[seen], translucent(SELECTED, 0.6), 0, self.size + self.style.em)
            yield from self.draw_points(view, chosen, 1.2)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        xs, ys = self.on_page(view)
        gaps = np.hypot(xs - x, ys - y)
        if gaps.min() > 0.7 * self.style.em or not view.holds(x, y):
            return None
        key = self.keys[gaps.argmin()]
        return Pick(describe(self.results, key), np.array([key]))

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        x, y = self.on_page(view)
        inside = np.zeros(len(x), bool)
        for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0)):
            crossing = np.flatnonzero((y0 > y) != (y1 > y))
            inside[crossing] ^= x[crossing] < x0 + (y[crossing] - y0) * (x1 - x0) / ((y1 - y0) or 1)
        return np.unique(self.keys[inside & view.holds(x, y)])

    def on_page(self, view: Viewport) -> tuple[Floats, Floats]:
        return view.x(self.points[:, 0]), view.y(self.points[:, 1])

    @cached_property
    def _kinds(self) -> tuple[list[str], Ints]:
        """Each label's colour, and a number for each point that is the same for those that look the same."""
        palette = [look.colour for look in self.colouring.looks]
        places = {colour: place for place, colour in enumerate(dict.fromkeys(palette))}
        shades = np.array([places[colour] for colour in palette])[self.colouring.labels]
        return palette, 2 * np.where(self.unknown, len(places) * STAR, shades * STAR + self.symbols) + self.hollow


def hull(points: Floats) -> Floats | None:
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull((points - points.mean(axis=0)) / (np.ptp(points, axis=0) + 1e-300)).vertices
    except QhullError:  # under three points, or all in a line
        return None
    return points[np.append(corners, corners[0])]
