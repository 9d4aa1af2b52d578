"""Every object against every other. Only the cells in sight are computed, and no more of them than can be seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.findings import shown_distance_title, space_sentence
from ..analysis.results import Results
from ..analysis.summaries import plural_title
from ..analysis.view_settings import ChoiceSetting
from ..model.arrays import Bools, Floats, Ints
from ..model.messages import count
from .colouring import colouring
from .figure import Figure
from .labels import column_labels, row_labels, visible
from .layers import Boxes, Layer, Segments, quads
from .legend import legend_of
from .matrix import SCALE_WIDTH, ValueScale, colour_cells
from .objects import LABEL_COLUMN, object_labels
from .rows import nearest_place, places_touched, tinted_rows
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Span, Viewport, runs
from .style import Style, translucent

COLOUR = "colour"
SQUARES = "squares"
TOGETHER = "together"
MODE = ChoiceSetting(
    key="heatmap.mode",
    title="Show",
    titles={COLOUR: "Distance, by colour", SQUARES: "Distance, by size of square", TOGETHER: "How often together"},
    default=COLOUR,
    letters=22,
)
BY_CLASS = "cluster"
ORDER = ChoiceSetting(
    key="heatmap.order",
    title="Order",
    titles={"tree": "As the tree", BY_CLASS: "By cluster or colour"},
    default="tree",
    letters=16,
)

MOST_ACROSS_ON_SCREEN = {COLOUR: 520, SQUARES: 110, TOGETHER: 320}  # cells
MOST_ACROSS_IN_PRINT = {COLOUR: 2100, SQUARES: 320, TOGETHER: 2100}
MOST_BORDERS = 100
STRIP = 1.25  # ems
LARGEST_SQUARE = 1.7  # ems


@dataclass(frozen=True, eq=False)
class Bands:
    """The rows or the columns that are drawn. Where many share a pixel, one stands for them all."""

    places: Ints  # in the heatmap's order
    edges: Floats  # around them, in the values of the axis


class Heatmap(Scene):
    sweeps = "box"
    takes_legend_below = True

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        self.results = results
        self.mode = MODE.value(results.project)
        if self.mode == TOGETHER and results.is_own_partition and results.k < 2:
            raise NothingToDraw("In one population all objects are together. Show their distances, or choose a K.")
        if self.mode == TOGETHER and not results.stability_at_k:
            raise NothingToDraw("How often objects stay together is known once stability has been tested.")
        self.colouring = colouring(results, style)
        self.order = results.tree.order
        if ORDER.value(results.project) == BY_CLASS:
            self.order = self.order[np.argsort(self.colouring.labels[self.order], kind="stable")]
        self.names = object_labels(results)[self.order]
        self.label_room = style.widest(self.names.tolist(), 9) if style.labels else 0
        self.names_margin = 0.0  # set with the margins, as it depends on the page's size
        self.scale = self._scale()
        last = len(self.order) - 0.5
        self.x = Axis((-0.5, last), scale="none", zooms=True)
        self.y = Axis((last, -0.5), scale="none", zooms=True)
        if not style.on_screen:
            self.legend = [LegendEntry(entry.text, entry.colour) for entry in self.colouring.legend()]
        self.caption = self._caption()

    def _caption(self) -> str:
        results = self.results
        subject = count(len(self.order), "object" if results.of_objects else "variable")
        order = "in the order of the tree"
        if ORDER.value(results.project) == BY_CLASS:
            order = "in the order of the strips' colours"
        strips = f"The strips show the {plural_title(self.colouring.classes)}."
        if self.mode == TOGETHER:
            return f"The share of the replicates in which each two of the {subject} lay together, {order}. {strips}"
        return (
            f"The distance between each two of the {subject}, {order}. {space_sentence(results)} {strips} "
            "Distances beyond the scale are drawn as its end."
        )

    def _scale(self) -> ValueScale:
        if self.mode == TOGETHER:
            return ValueScale("Share of replicates together", 1.0, high_is_alike=True)
        # The far end passes over a few outliers, which would leave all else one colour.
        sample = self.order[:: 1 + len(self.order) // 300]
        distances = self.results.space.between(sample, sample)
        far, farthest = np.quantile(distances, [0.9, 0.99 if len(self.order) > 50 else 1])
        most = min(1.6 * far, farthest) or distances.max() or 1
        return ValueScale(f"{shown_distance_title(self.results)} distance", float(most))

    def margins(self, width: float, height: float) -> Margins:
        """Return whatever keeps the cells square. The names get room only where they would be legible."""
        style = self.style
        em = style.em
        legend = legend_of(self, width, height)
        across = width - (1.4 + STRIP + SCALE_WIDTH) * em - legend.width
        down = height - (1.4 + STRIP) * em - legend.height
        side_if_named = min(across, down) - self.label_room
        legible = side_if_named >= len(self.order) * style.row or (style.on_screen and side_if_named > 22 * em)
        self.names_margin = self.label_room + 0.3 * em if legible and style.labels else 0
        side = max(min(across, down) - self.names_margin, em)
        spare = (across - side - self.names_margin) / 2
        return Margins(
            left=STRIP * em + spare,
            top=STRIP * em,
            right=self.names_margin + SCALE_WIDTH * em + spare,
            bottom=down - side,
        )

    def values(self, rows: Ints, columns: Ints) -> Floats:
        """Compute the cells in the given rows and columns, as an array of rows × columns."""
        stability = self.results.stability_at_k
        if self.mode == TOGETHER and stability:
            return stability.together(self.order[rows], self.order[columns])
        return self.results.space.between(self.order[rows], self.order[columns])

    def _bands(self, span: Span, most: float) -> Bands:
        places = visible((min(span) - 0.499, max(span) + 0.499), len(self.order))
        bands = min(len(places), max(int(most), 2))
        edges = np.linspace(places[0] - 0.5, places[-1] + 0.5, bands + 1)
        return Bands(np.round(_middles(edges)).astype(int), edges)

    def _most_cells_across(self, view: Viewport) -> float:
        limits = MOST_ACROSS_ON_SCREEN if self.style.on_screen else MOST_ACROSS_IN_PRINT
        return min(limits[self.mode], view.width / self.style.grain)

    def _largest_square(self, view: Viewport) -> float:
        """The same in the cells and in their scale."""
        edges = view.x(self._bands(view.xs, self._most_cells_across(view)).edges)
        return float(min(0.94 * (edges[1] - edges[0]), LARGEST_SQUARE * self.style.em))

    def draw(self, view: Viewport) -> Iterator[Layer]:
        rows = self._bands(view.ys, self._most_cells_across(view))
        columns = self._bands(view.xs, self._most_cells_across(view))
        shares = self.scale.shares(self.values(rows.places, columns.places))
        xs = view.x(columns.edges)
        ys = view.y(rows.edges)
        if self.mode == SQUARES:
            x, y = np.meshgrid(_middles(xs), _middles(ys))
            half = self._largest_square(view) / 2 * shares
            yield Boxes(quads(x - half, y - half, x + half, y + half), self.style.ink)
        else:
            yield from colour_cells(self.scale.pixels(shares, self.style), xs, ys, self.style)
        yield from self._draw_borders(view)

    def _draw_borders(self, view: Viewport) -> Iterator[Layer]:
        """Lines between the classes, unless the classes are very many or lie scattered."""
        starts, _ = runs(self.colouring.labels[self.order])
        borders = starts[1:] - 0.5
        if len(borders) < 2 * len(self.colouring.looks) < MOST_BORDERS:
            upright = quads(view.x(borders), view.top, view.x(borders), view.bottom)
            level = quads(view.left, view.y(borders), view.right, view.y(borders))
            colour = self.style.soft if self.mode == SQUARES else "#ffffff"
            yield Segments(np.vstack([upright, level]), colour, 0.8 * self.style.line)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        em = style.em
        rows = self._bands(view.ys, view.width / style.grain)
        columns = self._bands(view.xs, view.width / style.grain)
        ys = view.y(rows.edges).clip(view.top, view.bottom)
        xs = view.x(columns.edges).clip(view.left, view.right)
        yield from self._draw_strip(rows.places, ys, view.left, down=True)
        yield from self._draw_strip(columns.places, xs, view.top, down=False)
        if self.names_margin:
            yield from row_labels(view, self.names, view.right + 0.3 * em, self.label_room, style)
            yield from column_labels(view, self.names, view.bottom + 0.3 * em, self.label_room, style)
        largest_square = self._largest_square(view) if self.mode == SQUARES else None
        yield from self.scale.draw(view.right + self.names_margin + 0.9 * em, view, style, largest_square)

    def _draw_strip(self, places: Ints, edges: Floats, plot_edge: float, down: bool) -> Iterator[Layer]:
        outer = plot_edge - STRIP * self.style.em
        inner = plot_edge - 0.2 * self.style.em
        yield from self.colouring.strip(self.order[places], edges, outer, inner, down)
        yield from self.colouring.strip_names(self.order[places], edges, (outer + inner) / 2, down, self.style)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        """Tint the names of the selected objects, and veil the rows and columns of the others."""
        chosen = np.isin(self.results.keys[self.order], selected)
        if not chosen.any():
            return
        yield from tinted_rows(view, chosen, view.right, view.right + max(self.names_margin, 0.7 * self.style.em))
        veil = translucent(self.style.paper, 0.45)
        tops, bottoms = view.y(_stretches(self._bands(view.ys, view.width), ~chosen)).clip(view.top, view.bottom)
        yield Boxes(quads(view.left, tops, view.right, bottoms), veil)
        lefts, rights = view.x(_stretches(self._bands(view.xs, view.width), ~chosen)).clip(view.left, view.right)
        yield Boxes(quads(lefts, view.top, rights, view.bottom), veil)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        across, down = view.value_at(x, y)
        column = nearest_place(across, len(self.order))
        row = nearest_place(down, len(self.order))
        if view.holds(x, y):
            return self._pick_cell(row, column)
        strip = STRIP * self.style.em
        if view.left - strip <= x <= view.right and view.top - strip <= y <= view.bottom:
            return self._pick_class(row if x < view.left else column)
        return None

    def _pick_cell(self, row: int, column: int) -> Pick:
        value = self.values(np.array([row]), np.array([column])).item()
        if self.mode == TOGETHER:
            words = f"Together in {value:.0%} of the replicates"
        else:
            words = f"Distance {0 if row == column else value:.4g}"
        pair = self.order[[row, column]]
        return Pick(f"{' and '.join(self.results.names[pair])}\n{words}", self.results.keys[pair])

    def _pick_class(self, place: int) -> Pick:
        label = self.colouring.labels[self.order[place]]
        name = self.colouring.looks[label].text
        tip = f"{self.colouring.title} {name}" if label else name
        return Pick(tip, self.results.keys[self.colouring.labels == label])

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        across, down = view.value_at(outline[:, 0], outline[:, 1])
        places = np.union1d(places_touched(across, len(self.order)), places_touched(down, len(self.order)))
        return self.results.keys[self.order[places]]


def _middles(edges: Floats) -> Floats:
    return (edges[1:] + edges[:-1]) / 2


def _stretches(bands: Bands, wanted: Bools) -> Floats:
    """Where each unbroken stretch of wanted bands starts (the first row), and where it ends (the second)."""
    is_wanted = wanted[bands.places]
    starts, stops = runs(is_wanted)
    return bands.edges[np.array([starts, stops])[:, is_wanted[starts]]]


HEATMAP = Figure(
    title="Heatmap",
    build=Heatmap,
    caption="Every object against every other; the strips show their classes. "
    "Distances beyond the scale are drawn as its end.",
    settings=(MODE, ORDER, LABEL_COLUMN),
    names_rows=True,
    report_height=135,
)
