"""Every object against every other. Only the cells in sight are computed, and no more of them than can be seen."""

from collections.abc import Iterator

import numpy as np

from ..analysis.categories import object_labels
from ..analysis.findings import distance_title
from ..analysis.results import Results
from ..model.arrays import Floats, Ints
from .colouring import colouring
from .dendrogram import selected_rows
from .labels import column_labels, row_labels, visible
from .layers import Boxes, Image, Layer, Segments, Text, quads
from .layout import ticks
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Span, Viewport, runs
from .style import Style, hexadecimal, translucent

MOST_CELLS_ACROSS = {True: 520, False: 2100}  # on screen, and in print
MOST_SQUARES_ACROSS = {True: 110, False: 320}
MOST_TOGETHER_ACROSS = 320
VECTOR_CELLS_ACROSS = 110
STRIP, BAR, LARGEST_SQUARE = 1.25, 5.6, 1.7  # ems


class Heatmap(Scene):
    sweeps = "box"

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        view, n = results.project.view, len(results.keys)
        self.results, self.mode, self.colouring = results, view.heatmap_mode, colouring(results, style)
        if self.mode == "together" and not results.stability_at_k:
            raise NothingToDraw("How often objects stay together is known once stability has been tested.")
        self.order = results.tree.order
        if view.heatmap_order == "cluster":
            self.order = self.order[np.argsort(self.colouring.labels[self.order], kind="stable")]
        self.names = object_labels(results)[self.order]
        self.label_room = style.widest(self.names.tolist(), 9) * style.labels
        self.x, self.y = (
            Axis((-0.5, n - 0.5), scale="none", zooms=True),
            Axis((n - 0.5, -0.5), scale="none", zooms=True),
        )
        # The far end of the scale passes over a few outliers, which would leave all else one colour.
        sample = self.order[:: 1 + n // 300]
        distances = results.space.between(sample, sample)
        far, farthest = np.quantile(distances, [0.9, 0.99 if n > 50 else 1])
        self.top = 1.0 if self.mode == "together" else float(min(1.6 * far, farthest) or distances.max() or 1)
        if not style.on_screen:
            self.legend = [LegendEntry(key.text, key.colour) for key in self.colouring.legend()]

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        """Whatever keeps the cells square."""
        em = self.style.em
        legend = (
            self.style.widest([key.text for key in self.legend], 11) + 2.2 * em
            if self.legend and self.style.legend
            else 0
        )
        across, down = width - legend - (1.4 + STRIP + BAR) * em, height - (1.4 + STRIP) * em
        side = min(across, down) - self.label_room
        labelled = side >= len(self.order) * self.style.row or (self.style.on_screen and side > 22 * em)
        self.room = self.label_room + 0.3 * em if labelled and self.style.labels else 0
        side = max(min(across, down) - self.room, em)
        spare = (across - side - self.room) / 2
        return STRIP * em + spare, STRIP * em, self.room + BAR * em + spare, down - side

    def values(self, rows: Ints, columns: Ints) -> Floats:
        these, those, at_k = self.order[rows], self.order[columns], self.results.stability_at_k
        return (
            at_k.together(these, those)
            if self.mode == "together" and at_k
            else self.results.space.between(these, those)
        )

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        most = (MOST_SQUARES_ACROSS if self.mode == "squares" else MOST_CELLS_ACROSS)[style.on_screen]
        most = min(most, MOST_TOGETHER_ACROSS) if self.mode == "together" and style.on_screen else most
        (rows, down), (columns, across) = (
            self._sampled(span, min(most, int(view.width / style.grain))) for span in (view.ys, view.xs)
        )
        shares = np.minimum(self.values(rows, columns) / self.top, 1)
        xs, ys = view.x(across), view.y(down)
        if self.mode == "squares":
            x, y = np.meshgrid((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2)
            half = self._largest_square(view) / 2 * shares
            yield Boxes(quads(x - half, y - half, x + half, y + half), style.ink)
        else:
            pixels = style.ramp(1 - shares if self.mode == "together" else shares)
            yield from cells(pixels, xs, ys, style)
        labels = self.colouring.labels[self.order]
        borders = runs(labels)[0][1:] - 0.5
        if len(borders) < 2 * len(self.colouring.looks) < 100:
            lines = [
                quads(view.x(borders), view.top, view.x(borders), view.bottom),
                quads(view.left, view.y(borders), view.right, view.y(borders)),
            ]
            yield Segments(np.vstack(lines), style.soft if self.mode == "squares" else "#ffffff", 0.8 * style.line)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em = self.style, self.style.em
        (rows, down), (columns, across) = (
            self._sampled(span, int(view.width / style.grain)) for span in (view.ys, view.xs)
        )
        ys, xs = view.y(down).clip(view.top, view.bottom), view.x(across).clip(view.left, view.right)
        for items, edges, side, is_down in ((rows, ys, view.left, True), (columns, xs, view.top, False)):
            near, far = side - STRIP * em, side - 0.2 * em
            yield from self.colouring.strip(self.order[items], edges, near, far, is_down)
            yield from self.colouring.strip_names(self.order[items], edges, (near + far) / 2, is_down, style)
        if self.room:
            yield from row_labels(view, self.names, view.right + 0.3 * em, self.label_room, style)
            yield from column_labels(view, self.names, view.bottom + 0.3 * em, self.label_room, style)
        title = (
            "Share of replicates together"
            if self.mode == "together"
            else f"{distance_title(self.results.project)} distance"
        )
        left = view.right + self.room + 0.9 * em
        yield from scale_bar(
            left, view.top, min(view.height, 16 * em), self.top, title, style, self.mode, self._largest_square(view)
        )

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen, em = np.isin(self.results.keys[self.order], selected), self.style.em
        if not chosen.any():
            return
        yield from selected_rows(view, chosen, self.style, view.right, view.right + max(self.room, 0.7 * em))
        rows, columns = (self._sampled(span, int(view.width)) for span in (view.ys, view.xs))
        spans = []
        for (places, edges), to_page, ends in (
            (rows, view.y, (view.top, view.bottom)),
            (columns, view.x, (view.left, view.right)),
        ):
            starts, stops = runs(chosen[places])
            others = ~chosen[places][starts]
            spans.append((to_page(edges[starts[others]]).clip(*ends), to_page(edges[stops[others]]).clip(*ends)))
        veil = translucent(self.style.paper, 0.45)
        yield Boxes(quads(view.left, spans[0][0], view.right, spans[0][1]), veil)
        yield Boxes(quads(spans[1][0], view.top, spans[1][1], view.bottom), veil)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        column, row = (np.clip([round(value)], 0, len(self.order) - 1) for value in view.value_at(x, y))
        edge = STRIP * self.style.em
        if not view.holds(x, y):
            if not (view.left - edge <= x <= view.right and view.top - edge <= y <= view.bottom):
                return None
            label = self.colouring.labels[self.order[row if x < view.left else column][0]]
            return Pick(
                f"{self.colouring.title} {self.colouring.looks[label].text}",
                self.results.keys[self.colouring.labels == label],
            )
        value, pair = self.values(row, column)[0, 0], self.order[np.concatenate([row, column])]
        words = (
            f"Together in {value:.0%} of the replicates"
            if self.mode == "together"
            else f"Distance {value * (row != column)[0]:.4g}"
        )
        return Pick("\n".join([" and ".join(self.results.names[pair]), words]), self.results.keys[pair])

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        places = (
            visible((values.min() - 0.5, values.max() + 0.5), len(self.order)) for values in view.value_at(*outline.T)
        )
        return self.results.keys[self.order[np.union1d(*places)]]

    def _largest_square(self, view: Viewport) -> float:
        """The same in the cells and in their key."""
        most = min(MOST_SQUARES_ACROSS[self.style.on_screen], int(view.width / self.style.grain))
        return float(min(0.94 * np.diff(view.x(self._sampled(view.xs, most)[1]))[0], LARGEST_SQUARE * self.style.em))

    def _sampled(self, span: Span, most: int) -> tuple[Ints, Floats]:
        """The places to draw along one side, and the edges between them."""
        places = visible((min(span) - 0.499, max(span) + 0.499), len(self.order))
        edges = np.linspace(places[0] - 0.5, places[-1] + 0.5, min(len(places), max(most, 2)) + 1)
        return np.round((edges[1:] + edges[:-1]) / 2).astype(int), edges


def cells(pixels: np.ndarray, xs: Floats, ys: Floats, style: Style) -> Iterator[Layer]:
    """A grid of colours between the edges `xs` and `ys`: in print as shapes, unless it is large."""
    if style.on_screen or pixels.shape[0] * pixels.shape[1] > VECTOR_CELLS_ACROSS**2:
        yield Image(pixels, (xs[0], ys[0], xs[-1], ys[-1]))
        return
    colours, kinds = np.unique(pixels.reshape(-1, 3), axis=0, return_inverse=True)
    seam = 0.03 * style.em  # neighbours overlap, or a viewer would show hairlines between them
    boxes = quads(xs[:-1], ys[:-1, None], np.minimum(xs[1:] + seam, xs[-1]), np.minimum(ys[1:, None] + seam, ys[-1]))
    yield from (Boxes(boxes[kinds.ravel() == kind], hexadecimal(colour)) for kind, colour in enumerate(colours))


def scale_bar(
    left: float, top: float, length: float, most: float, title: str, style: Style, mode: str = "", square: float = 0
) -> Iterator[Layer]:
    em, shares = style.em, np.linspace(1, 0, 64)[:, None]
    marks = ticks(Axis((0, most)), (0, most), length / (2.5 * em))
    ys = top + length * (1 - np.array([value for value, _ in marks]) / most)
    if mode == "squares":
        half = square / 2 * (1 - (ys - top) / length)
        yield Boxes(quads(left + 0.9 * em - 2 * half, ys - half, left + 0.9 * em, ys + half), style.ink)
    else:
        pixels = style.ramp(1 - shares if mode == "together" else shares)
        yield from cells(pixels, np.array([left, left + 0.9 * em]), np.linspace(top, top + length, 65), style)
    yield from (Text(left + 1.2 * em, y, text, style.ink, "left") for y, (_, text) in zip(ys, marks))
    x = left + 2.1 * em + style.widest([text for _, text in marks], 3)
    yield Text(x, top + length / 2, style.shortened(title, length + 2 * em), style.ink, upright=True)
