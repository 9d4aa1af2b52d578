"""Objects as points: what the biplot, the element plots, the ternary diagram and the discriminant plot share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..analysis.categories import labels_in_use
from ..analysis.results import Results
from ..analysis.view_settings import ColumnSetting, SwitchSetting
from ..model.arrays import Bools, Floats, Ints
from ..model.table import Role
from .colouring import MOST_LOOKS, Colouring, colouring
from .finds import colouring_of_finds
from .labels import REACHES, Placer
from .layers import STAR, Boxes, Curve, Layer, Points, quads
from .objects import LABEL_COLUMN, describe
from .scene import Axis, LegendEntry, Pick, Scene, Viewport, padded
from .style import SELECTED, Style, mix, translucent

MOST_LABELLED = 150
MOST_UNKNOWNS_NAMED = 20
MOST_UNKNOWNS_IN_FRONT = 20
MOST_OUTLINED = 40  # classes
MOST_CLASSES_NAMED = 60
EMS_SQUARED_FOR_A_NAME = 15
MOST_WITH_HALOS = 12  # selected points

SYMBOL_COLUMN = ColumnSetting(
    key="points.symbol_column",
    title="Symbols",
    columns=lambda table: table.having(Role.DESCRIPTION),
    title_of_none=lambda table: "As the colours",
)
POINT_LABELS = SwitchSetting(
    key="points.labels",
    title="Labels",
    default=False,
    help=f"Name the objects, once {MOST_LABELLED} or fewer are in sight",
)
POINT_LABEL_COLUMN = replace(LABEL_COLUMN, title="Names from", shown_with=POINT_LABELS)
CLASS_NAMES = SwitchSetting(
    key="points.class_names", title="Group names", default=True, help="Write each colour's name beside its points"
)


@dataclass(frozen=True, eq=False)
class Outline:
    vertices: Floats  # rows of x and y, in the values of the axes
    colour: str
    filled: bool = True


@dataclass(frozen=True, eq=False)
class ClassPoints:
    """The points of one class."""

    look: LegendEntry
    points: Floats


class ScatterPlot(Scene):
    """`points` has a row of x and y for each of the `keys`. An object may have several, as in a grid of plots."""

    sweeps = "lasso"
    framed = True
    names_classes = False  # whether it follows CLASS_NAMES

    def __init__(self, results: Results, style: Style, keys: Ints, points: Floats, source: str = "") -> None:
        super().__init__(style)
        self.results = results
        self.keys = keys
        self.points = points
        self.colouring = colouring(results, style, source, keys)
        self.unknown = np.isin(keys, list(results.project.unknowns))
        self.find_colouring = colouring_of_finds(results, style, keys, self.colouring)
        # A few finds stand in front. Many would bury the references, so they lie under them.
        self.in_front = self.unknown & (len(np.unique(keys[self.unknown])) <= MOST_UNKNOWNS_IN_FRONT)
        self.hollow: Bools = np.zeros(len(keys), bool)
        self.outlines: list[Outline] = []
        # The more points there are, the smaller each is.
        self.size = style.em * float(np.interp(np.log10(len(keys)), [1.7, 2.5, 3.3, 4.3], [0.72, 0.6, 0.42, 0.25]))
        by_symbol = self._classes_by_symbol()
        symbol_classes = by_symbol or self.colouring
        self.symbols = np.array([look.symbol for look in symbol_classes.looks])[symbol_classes.labels]
        self.legend = self._legend(by_symbol)

    def _classes_by_symbol(self) -> Colouring | None:
        """The classes that the symbols stand for, if they are not those of the colours."""
        source = SYMBOL_COLUMN.value(self.results.project)
        if not source:
            return None
        found = colouring(self.results, self.style, source, self.keys)
        return found if found.source == source else None

    def _legend(self, by_symbol: Colouring | None) -> list[LegendEntry]:
        style = self.style
        entries = []
        window_source = colouring(self.results, style, keys=self.keys[:1]).source
        if not style.on_screen or self.colouring.source != window_source:  # otherwise the window's legend serves
            labels = labels_in_use(self.colouring.labels[~self.unknown])
            entries.append(LegendEntry(self.colouring.title))
            entries.extend(self.colouring.looks[label] for label in labels if label < MOST_LOOKS)
        if by_symbol:
            entries = [LegendEntry(entry.text, entry.colour) for entry in entries]
            heading, *shapes = by_symbol.legend()
            entries.append(heading)
            entries.extend(replace(shape, colour=style.soft) for shape in shapes)
        find_labels = labels_in_use(self.find_colouring.labels[self.unknown])
        if any(find_labels):
            entries.append(LegendEntry("Finds"))
        entries.extend(replace(self.find_colouring.looks[label], symbol=STAR) for label in find_labels[:MOST_LOOKS])
        return entries

    @property
    def names_all(self) -> bool:
        """Whether every object is to be named, and not just the unknowns."""
        return POINT_LABELS.value(self.results.project)

    def explain_hollow(self, meaning: str) -> None:
        """Add a line to the legend for the hollow points, if there are any."""
        if self.hollow.any():
            self.legend = [*self.legend, LegendEntry(meaning, self.style.soft, 0, hollow=True)]

    def fit_axes(self, x_title: str, y_title: str, log: bool = False, also: Floats | None = None) -> None:
        """Set the axes so that they hold the points, the outlines and `also`."""
        parts = [self.points, *(outline.vertices for outline in self.outlines)]
        if also is not None:
            parts.append(also)
        extent = np.vstack(parts)
        scale: Literal["log", "linear"] = "log" if log else "linear"
        self.x = Axis(padded(extent[:, 0]), x_title, scale, zooms=True)
        self.y = Axis(padded(extent[:, 1]), y_title, scale, zooms=True)

    def classes(self, among: Bools | None = None) -> list[ClassPoints]:
        """List the classes to outline: none if they are too many. Unknowns, and objects with no class, are in none."""
        counted = ~self.unknown if among is None else among & ~self.unknown
        labels = np.where(counted, self.colouring.labels, 0)
        present = np.unique(labels[labels > 0])
        if len(present) > MOST_OUTLINED:
            return []
        return [ClassPoints(self.colouring.looks[label], self.points[labels == label]) for label in present]

    def hulls(self) -> list[Outline]:
        outlines = []
        for members in self.classes():
            vertices = hull(members.points)
            if vertices is not None:
                outlines.append(Outline(vertices, members.look.colour))
        return outlines

    def on_page(self, view: Viewport) -> tuple[Floats, Floats]:
        return view.x(self.points[:, 0]), view.y(self.points[:, 1])

    def placer(self, view: Viewport) -> Placer:
        x, y = self.on_page(view)
        return Placer(view, self.style, np.column_stack([x, y])[view.holds(x, y)])

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield from self.draw_outlines(view)
        yield from self.draw_points(view, ~self.in_front)
        yield from self.draw_names(view, self.placer(view))
        yield from self.draw_points(view, self.in_front)  # over any label

    def draw_outlines(self, view: Viewport) -> Iterator[Layer]:
        for outline in self.outlines:
            x = view.x(outline.vertices[:, 0])
            y = view.y(outline.vertices[:, 1])
            if outline.filled:
                yield Curve(x, y, outline.colour, self.style.line, fill=translucent(outline.colour, 0.08))
            else:
                yield Curve(x, y, outline.colour, 0.7 * self.style.line)

    def draw_points(self, view: Viewport, wanted: Bools, scale: float = 1) -> Iterator[Layer]:
        """Draw the wanted points, as one layer for each appearance."""
        x, y = self.on_page(view)
        shown = np.flatnonzero(wanted & view.holds(x, y))
        appearances = self._appearances[shown]
        size = self.size * scale
        for appearance in np.unique(appearances):
            alike = shown[appearances == appearance]
            first = alike[0]
            if self.unknown[first]:
                yield from self._draw_finds(x[alike], y[alike], first, size)
            else:
                colour = self.colouring.looks[self.colouring.labels[first]].colour
                yield Points(x[alike], y[alike], colour, self.symbols[first], size, self.hollow[first])

    def _draw_finds(self, x: Floats, y: Floats, first: int, size: float) -> Iterator[Layer]:
        """Stars in front have an edge of ink, to stand out from references of the same colour."""
        colour = self.find_colouring.looks[self.find_colouring.labels[first]].colour
        if self.in_front[first]:
            size = max(size, 0.6 * self.style.em)
            if not self.hollow[first] and colour != self.style.ink:
                yield Points(x, y, self.style.ink, STAR, 1.45 * size)
        yield Points(x, y, colour, STAR, size, self.hollow[first])

    @cached_property
    def _appearances(self) -> Ints:
        """A number for each point, which is the same for those of one colour, symbol and filling. Finds are lowest."""
        colours = [look.colour for look in self.colouring.looks]
        number_of = {colour: number for number, colour in enumerate(dict.fromkeys(colours))}
        colour_numbers = np.array([number_of[colour] for colour in colours])[self.colouring.labels]
        marks = np.where(self.unknown, -1 - self.find_colouring.labels, colour_numbers * STAR + self.symbols)
        return 2 * marks + self.hollow

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        if self.names_classes:
            yield from self.draw_class_names(view, placer)
        yield from self.draw_object_names(view, placer)

    def draw_class_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """Name each class beside the most central of its points in sight. Where names crowd, the larger classes win."""
        x, y = self.on_page(view)
        labels = np.where(view.holds(x, y) & ~self.unknown, self.colouring.labels, 0)
        present = [label for label in self.colouring.present() if label]
        if not CLASS_NAMES.value(self.results.project) or not 2 <= len(present) <= MOST_CLASSES_NAMED:
            return
        members = {label: np.flatnonzero(labels == label) for label in present}
        most = int(view.width * view.height / self.style.em**2 / EMS_SQUARED_FOR_A_NAME)
        for label in sorted(present, key=lambda label: -len(members[label]))[:most]:
            rows = members[label]
            if rows.size:
                central = rows[np.hypot(x[rows] - np.median(x[rows]), y[rows] - np.median(y[rows])).argmin()]
                look = self.colouring.looks[label]
                ground = mix(look.colour, self.style.paper, 0.35)
                yield from placer.place(x[central], y[central], look.text, self.style.ink, ground=ground)

    def draw_object_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """Name the unknowns, or every object if that is asked for, once few enough are in sight."""
        x, y = self.on_page(view)
        named = view.holds(x, y)
        if not self.names_all or named.sum() > MOST_LABELLED:
            named &= self.unknown
        if named.sum() > (MOST_LABELLED if self.names_all else MOST_UNKNOWNS_NAMED):
            return
        table = self.results.project.table
        column = LABEL_COLUMN.column(self.results.project) or table.columns[0]
        for point, row in zip(np.flatnonzero(named), table.rows_of(self.keys[named])):
            text = column.text(row) if self.results.of_objects else self.results.names[point]
            yield from placer.place(x[point], y[point], text, self.style.ink, reaches=REACHES[:2] + 0.25)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.keys, selected)
        if not chosen.any():
            return
        inside_frame = quads(view.left + 1, view.top + 1, view.right - 1, view.bottom - 1)
        yield Boxes(inside_frame, translucent(self.style.paper, 0.62))
        x, y = self.on_page(view)
        seen = chosen & view.holds(x, y)
        if seen.sum() <= MOST_WITH_HALOS:
            yield Points(x[seen], y[seen], translucent(SELECTED, 0.6), 0, self.size + self.style.em)
        yield from self.draw_points(view, chosen, scale=1.2)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        xs, ys = self.on_page(view)
        gaps = np.hypot(xs - x, ys - y)
        if gaps.min() > 0.7 * self.style.em or not view.holds(x, y):
            return None
        key = self.keys[gaps.argmin()]
        return Pick(describe(self.results, key), np.array([key]))

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        from matplotlib.path import Path  # slow to load, so not at the start

        x, y = self.on_page(view)
        inside = Path(outline).contains_points(np.column_stack([x, y]))
        return np.unique(self.keys[inside & view.holds(x, y)])


def hull(points: Floats) -> Floats | None:
    """Give the convex hull of (n, 2) points as a closed ring. None for under three points, or for points in a line."""
    from scipy.spatial import ConvexHull, QhullError

    scaled = (points - points.mean(axis=0)) / (np.ptp(points, axis=0) + 1e-300)
    try:
        corners = ConvexHull(scaled).vertices
    except QhullError:
        return None
    return points[np.append(corners, corners[0])]
