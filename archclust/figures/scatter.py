"""Objects as points: what the biplot, the element plots, the ternary diagram and the discriminant plot share."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..analysis.categories import labels_in_use
from ..analysis.results import Results
from ..analysis.view_settings import ChoiceSetting, ColumnSetting
from ..model.arrays import Bools, Floats, Ints
from ..model.messages import count
from ..model.table import Role
from .class_choices import (
    ALL_HIDDEN,
    CLASS_NAMES,
    GROUP_CONTROL,
    NOT_OUTLINED,
    SHOW_FINDS,
    hidden_remarks,
    shown_objects,
)
from .colouring import MOST_LOOKS, Colouring, colouring
from .finds import colouring_of_finds
from .labels import Placer
from .layers import STAR, Boxes, Curve, Layer, Points, quads
from .objects import describe
from .outlines import NO_OUTLINE, Outline, outline_of, outline_remarks
from .point_names import NAMED_OBJECTS, POINT_LABEL_COLUMN, POINT_LABELS, PointNames
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport, padded
from .style import Style, translucent

MOST_UNKNOWNS_IN_FRONT = 20
MOST_FIND_COLOURS_REPEATED = 6  # in a legend that has them already for the references
MOST_OUTLINED = 60  # classes
AXIS_ROOM = 0.08  # of the points' range, at each end
MOST_RINGED = 12  # selected points

SYMBOL_COLUMN = ColumnSetting(
    key="points.symbol_column",
    title="Symbols",
    columns=lambda table: table.having(Role.DESCRIPTION),
    title_of_none=lambda table: "As the colours",
)
# What every plot of points reads, unless it is too small for names.
POINT_SETTINGS = (GROUP_CONTROL, CLASS_NAMES, SYMBOL_COLUMN, POINT_LABELS, NAMED_OBJECTS, POINT_LABEL_COLUMN)


class ScatterPlot(Scene):
    """`points` has a row of x and y for each of the `keys`. An object may have several, as in a grid of plots."""

    sweeps = "lasso"
    framed = True
    takes_legend_below = True
    has_names = True  # whether there is room to name objects and classes
    class_names = CLASS_NAMES  # the switch for naming the classes

    def __init__(self, results: Results, style: Style, keys: Ints, points: Floats, source: str = "") -> None:
        super().__init__(style)
        project = results.project
        self.results = results
        self.keys = keys
        self.points = points
        self.colouring = colouring(results, style, source, keys)
        self.unknown = np.isin(keys, list(project.unknowns))
        self.shown = shown_objects(project, self.colouring.classes, self.unknown)
        if not self.shown.any():
            raise NothingToDraw(ALL_HIDDEN)
        self.remarks += hidden_remarks(project, self.colouring.classes, ~self.unknown)
        if (self.unknown & ~self.shown).any() and not SHOW_FINDS.value(project):
            self.remarks.append("The finds are not shown.")
        self.find_colouring = colouring_of_finds(results, style, keys, self.colouring)
        # A few finds stand in front. Many would bury the references, so they lie under them.
        self.in_front = self.unknown & (len(np.unique(keys[self.unknown & self.shown])) <= MOST_UNKNOWNS_IN_FRONT)
        self.hollow: Bools = np.zeros(len(keys), bool)
        self.outlines: list[Outline] = []
        # The more points there are, the smaller each is.
        self.size = style.em * float(
            np.interp(np.log10(self.shown.sum()), [1.7, 2.5, 3.3, 4.3], [0.72, 0.6, 0.42, 0.25])
        )
        self.outlined_labels = self._outlined_labels()
        self.names: PointNames | None = None
        if self.has_names:
            self.names = PointNames(
                results, style, keys, self.colouring, self.shown, self.unknown, self.outlined_labels, self.class_names
            )
            self.remarks += self.names.remarks()
        by_symbol = self._classes_by_symbol()
        symbol_classes = by_symbol or self.colouring
        self.symbols = np.array([look.symbol for look in symbol_classes.looks])[symbol_classes.labels]
        self._class_entries = self._legend_of_classes(by_symbol)
        self._find_entries = self._legend_of_finds()
        self.legend = [*self._class_entries, *self._find_entries]

    def _outlined_labels(self) -> list[int]:
        """The classes that may be outlined and named. Finds count in none."""
        classes = self.colouring.classes
        left_plain = {0, *NOT_OUTLINED.labels(self.results.project, classes)}
        return [label for label in classes.present(self.shown & ~self.unknown) if label not in left_plain]

    def _classes_by_symbol(self) -> Colouring | None:
        """The classes that the symbols stand for, if they are not those of the colours."""
        source = SYMBOL_COLUMN.value(self.results.project)
        if not source:
            return None
        found = colouring(self.results, self.style, source, self.keys)
        return found if found.source == source else None

    def _legend_of_classes(self, by_symbol: Colouring | None) -> list[LegendEntry]:
        style = self.style
        entries = []
        window_source = colouring(self.results, style, keys=self.keys[:1]).source
        if not style.on_screen or self.colouring.source != window_source:  # otherwise the window's legend serves
            named = self.names.labels_in_place_of_legend if self.names else []
            labels = [
                label for label in self.colouring.classes.present(self.shown & ~self.unknown) if label not in named
            ]
            if labels:
                entries.append(LegendEntry(self.colouring.title))
            entries.extend(self.colouring.looks[label] for label in labels[:MOST_LOOKS])
        if by_symbol:
            entries = [LegendEntry(entry.text, entry.colour) for entry in entries]
            entries.append(LegendEntry(by_symbol.title))
            for label in by_symbol.classes.present(self.shown)[:MOST_LOOKS]:
                entries.append(replace(by_symbol.looks[label], colour=style.soft))
        return entries

    def _legend_of_finds(self) -> list[LegendEntry]:
        """Many sources are not listed a second time, for their stars."""
        labels = labels_in_use(self.find_colouring.labels[self.unknown & self.shown])
        entries = [replace(self.find_colouring.looks[label], symbol=STAR) for label in labels[:MOST_LOOKS]]
        if not any(labels):
            return entries
        classes = self.colouring.classes
        explained = {self.colouring.looks[label].text for label in classes.present(self.shown & ~self.unknown)}
        repeated = [entry for entry in entries if entry.text in explained]
        if len(repeated) > MOST_FIND_COLOURS_REPEATED:
            others = [entry for entry in entries if entry.text not in explained]
            entries = [replace(repeated[0], text="In the same colours"), *others]
        return [LegendEntry("Finds"), *entries]

    def explain_hollow(self, meaning: str) -> None:
        """Add a line to the legend for the hollow points, if any are shown. It must not pass for a kind of find."""
        if (self.hollow & self.shown).any():
            hollow = LegendEntry(meaning, self.style.soft, 0, hollow=True)
            self.legend = [*self._class_entries, hollow, *self._find_entries]

    def fit_axes(self, x_title: str, y_title: str, also: Floats | None = None) -> None:
        """Set linear axes that hold the points in show, and `also`. Outlines never widen them."""
        extent = self.points[self.shown]
        if also is not None:
            extent = np.vstack([extent, also])
        self.x = Axis(padded(extent[:, 0], AXIS_ROOM), x_title, zooms=True)
        self.y = Axis(padded(extent[:, 1], AXIS_ROOM), y_title, zooms=True)

    def note_typed_limits(self) -> None:
        super().note_typed_limits()
        x, y = self.points.T
        within = (x >= min(self.x.span)) & (x <= max(self.x.span)) & (y >= min(self.y.span)) & (y <= max(self.y.span))
        if beyond := int(np.count_nonzero(self.shown & ~within)):
            self.remarks.append(f"The limits of the axes leave out {count(beyond, 'object')}.")

    def outline_classes(self, setting: ChoiceSetting, panels: Ints | None = None) -> None:
        """Outline each class as the user chose, and remark on it. `panels` gives each point's plot in a grid."""
        kind = setting.value(self.results.project)
        if kind == NO_OUTLINE:
            return
        if len(self.outlined_labels) > MOST_OUTLINED:
            if self.style.on_screen:
                self.remarks.append(f"At most {MOST_OUTLINED} groups can be outlined. Untick some under Groups….")
            return
        labels = np.where(self.unknown, 0, self.colouring.labels)
        if panels is None:
            panels = np.zeros(len(labels), np.int64)
        outlines = []
        without_outline: dict[str, None] = {}  # a set that keeps its order
        for panel in np.unique(panels).tolist():
            points_in_panel = self.points[panels == panel]
            labels_in_panel = labels[panels == panel]
            for label in self.outlined_labels:
                members = points_in_panel[labels_in_panel == label]
                if outline := outline_of(members, kind, self.colouring.looks[label].colour):
                    outlines.append(replace(outline, label=label, panel=panel))
                else:
                    without_outline[self.colouring.classes.full_name(label)] = None
        self.outlines += outlines
        self.remarks += outline_remarks(kind, outlines, list(without_outline))

    def on_page(self, view: Viewport) -> tuple[Floats, Floats]:
        return view.x(self.points[:, 0]), view.y(self.points[:, 1])

    def _in_sight(self, view: Viewport, x: Floats, y: Floats) -> Bools:
        return np.asarray(self.shown & view.holds(x, y))

    def placer(self, view: Viewport) -> Placer:
        x, y = self.on_page(view)
        return Placer(view, self.style, np.column_stack([x, y])[self._in_sight(view, x, y)])

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield from self.draw_outlines(view)
        yield from self.draw_points(view, ~self.in_front)
        yield from self.draw_names(view, self.placer(view))
        yield from self.draw_points(view, self.in_front)  # over any label

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        if self.names:
            places = np.column_stack(self.on_page(view))
            yield from self.names.of_classes(placer, places, self.outlines)
            yield from self.names.of_singled_out(placer, places)
            yield from self.names.of_the_rest(placer, places)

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
        shown = np.flatnonzero(wanted & self._in_sight(view, x, y))
        appearances = self._appearances[shown]
        size = self._size_in(view) * scale
        for appearance in np.unique(appearances):
            alike = shown[appearances == appearance]
            first = alike[0]
            if self.unknown[first]:
                yield from self._draw_finds(x[alike], y[alike], first, size)
            else:
                colour = self.colouring.looks[self.colouring.labels[first]].colour
                yield Points(x[alike], y[alike], colour, self.symbols[first], size, self.hollow[first])

    def _size_in(self, view: Viewport) -> float:
        """Symbols shrink a little in a small plot, such as one of a plate."""
        side = np.sqrt(view.width * view.height) / self.style.em
        return self.size * float(np.interp(side, [18, 34], [0.72, 1]))

    def _draw_finds(self, x: Floats, y: Floats, first: int, size: float) -> Iterator[Layer]:
        """Stars have an edge of ink, to stand out from references of the same colour."""
        colour = self.find_colouring.looks[self.find_colouring.labels[first]].colour
        if self.in_front[first]:
            size = max(size, 0.55 * self.style.em)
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

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.keys, selected) & self.shown
        if not chosen.any():
            return
        inside_frame = quads(view.left + 1, view.top + 1, view.right - 1, view.bottom - 1)
        yield Boxes(inside_frame, translucent(self.style.paper, 0.62))
        x, y = self.on_page(view)
        seen = chosen & view.holds(x, y)
        if seen.sum() <= MOST_RINGED:
            yield Points(x[seen], y[seen], self.style.ink, 0, 1.2 * self.size + 0.8 * self.style.em, hollow=True)
        yield from self.draw_points(view, chosen, scale=1.2)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        xs, ys = self.on_page(view)
        gaps = np.where(self.shown, np.hypot(xs - x, ys - y), np.inf)
        if gaps.min() > 0.7 * self.style.em or not view.holds(x, y):
            return None
        key = self.keys[gaps.argmin()]
        return Pick(describe(self.results, key), np.array([key]))

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        from matplotlib.path import Path  # slow to load, so not at the start

        x, y = self.on_page(view)
        inside = Path(outline).contains_points(np.column_stack([x, y]))
        return np.unique(self.keys[inside & self._in_sight(view, x, y)])
