"""The variables themselves: their spread before and after the transform, histograms, and labelled matrices."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import Results
from ..analysis.tables.data import variation_values, with_unit
from ..model.arrays import Floats, Ints
from ..model.cells import Status
from ..model.chemistry import pretty
from ..model.project import Project
from .heatmap import BAR, cells, scale_bar
from .labels import column_labels, row_labels
from .layers import Boxes, Layer, Segments, Text, quads
from .scene import Axis, NothingToDraw, Pick, Scene, Viewport, padded
from .style import SELECTED, Style, hexadecimal, legible_on

MOST_VARIABLES = 200


class BeforeAndAfter(Scene):
    """A box for each variable, on one scale: those that are tall decide the clusters."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        self.frames = results.prepared.measured, results.prepared.transformed
        if not self.frames[0].names:
            raise NothingToDraw("Ready distances are not transformed.")
        step = 1 + len(self.frames[0].values) // 1000
        samples = (frame.values[::step, :MOST_VARIABLES] for frame in self.frames)
        self.quantiles = [np.quantile(np.nan_to_num(sample), [0, 0.25, 0.75, 1], axis=0) for sample in samples]
        self.x = self.y = Axis((0, 1), scale="none")

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        for title, (least, lower, upper, most), panel in zip(("Before", "After"), self.quantiles, self._panels(view)):
            places, colour = np.arange(len(least)), style.colour(0) if title == "After" else style.soft
            yield Segments(
                quads(panel.x(places), panel.y(least), panel.x(places), panel.y(most)), colour, 0.6 * style.line
            )
            tops = np.minimum(panel.y(upper), panel.y(lower) - style.line)
            yield Boxes(quads(panel.x(places - 0.36), tops, panel.x(places + 0.36), panel.y(lower)), colour)
            yield Text((panel.left + panel.right) / 2, panel.bottom + 0.7 * style.em, title, style.soft)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        for frame, quantiles, panel in zip(self.frames, self.quantiles, self._panels(view)):
            if panel.left <= x <= panel.right:
                j = int(np.clip(round(panel.value_at(x, y)[0]), 0, quantiles.shape[1] - 1))
                least, lower, upper, most = quantiles[:, j]
                return Pick(
                    f"{pretty(frame.names[j])}: {least:.3g} to {most:.3g}\nMiddle half: {lower:.3g} to {upper:.3g}"
                )
        return None

    def _panels(self, view: Viewport) -> Iterator[Viewport]:
        width, bottom = 0.47 * view.width, view.bottom - 0.6 * self.style.em
        for left, quantiles in zip((view.left, view.right - width), self.quantiles):
            yield Viewport(
                left,
                view.top - 0.5 * self.style.em,
                left + width,
                bottom,
                (-0.5, quantiles.shape[1] - 0.5),
                padded(quantiles, 0.01),
            )


class Histogram(Scene):
    """Of the measured values of one variable; on a log scale if they span over a factor of 30."""

    def __init__(self, project: Project, name: str, style: Style) -> None:
        super().__init__(style)
        column = project.table.column(name)
        measured = project.table.included & (column.status == Status.MEASURED)
        if not measured.any():
            raise NothingToDraw(f"{name} has no measured value.")
        values, self.keys = column.values[measured], project.table.keys[measured]
        self.log = bool(values.min() > 0 and values.max() > 30 * values.min())
        values = np.log10(values) if self.log else values
        self.edges = np.linspace(*padded(values, 1e-6), int(np.clip(2 * np.sqrt(len(values)), 6, 50)) + 1)
        self.bins = np.searchsorted(self.edges[1:-1], values)
        self.x = Axis(padded(self.edges, 0.03), with_unit(pretty(name), column.unit), "log" if self.log else "linear")
        self.y = Axis((0, 1.08 * np.bincount(self.bins).max()), "Objects", "whole")

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield self._bars(view, self.bins, self.style.colour(0))

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        yield self._bars(view, self.bins[np.isin(self.keys, selected)], SELECTED)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        place = np.searchsorted(self.edges[1:-1], view.value_at(x, y)[0])
        keys, ends = self.keys[self.bins == place], self.edges[place : place + 2]
        low, high = 10**ends if self.log else ends
        return Pick(f"{low:.3g} to {high:.3g}: {len(keys):,}", keys) if view.holds(x, y) else None

    def _bars(self, view: Viewport, bins: Ints, colour: str) -> Boxes:
        counts, edges = np.bincount(bins, minlength=len(self.edges) - 1), view.x(self.edges)
        return Boxes(quads(edges[:-1] + self.style.line, view.y(counts), edges[1:], view.bottom)[counts > 0], colour)


class Matrix(Scene):
    """A small symmetric table in colour, with its numbers where they fit. Dark is alike."""

    def __init__(self, style: Style, names: list[str], values: Floats, title: str, high_is_alike: bool = False) -> None:
        super().__init__(style)
        self.names, self.values, self.title, self.high_is_alike = names, values, title, high_is_alike
        self.room, self.most = style.widest(names, 18), float(values.max()) or 1.0
        self.x, self.y = Axis((-0.5, len(names) - 0.5), scale="none"), Axis((len(names) - 0.5, -0.5), scale="none")

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return min(self.room, width / 3), 0, BAR * self.style.em, min(self.room, height / 3)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, edges, shares = self.style, np.arange(len(self.names) + 1) - 0.5, self.values.clip(0) / self.most
        pixels = style.ramp(1 - shares if self.high_is_alike else shares)
        yield from cells(pixels, view.x(edges), view.y(edges), style)
        if view.width / len(self.names) > 2.5 * style.em and view.height / len(self.names) > style.row:
            for (row, column), value in np.ndenumerate(self.values):
                yield Text(view.x(column), view.y(row), f"{value:z.2f}", legible_on(hexadecimal(pixels[row, column])))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em = self.style, self.style.em
        yield from row_labels(view, self.names, view.left - 0.3 * em, view.left - 0.5 * em, style, before=True)
        yield from column_labels(view, self.names, view.bottom + 0.3 * em, min(self.room, view.height / 2), style)
        mode = "together" if self.high_is_alike else ""
        yield from scale_bar(
            view.right + 0.9 * em, view.top, min(view.height, 16 * em), self.most, self.title, style, mode
        )

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        column, row = (int(np.clip(round(value), 0, len(self.names) - 1)) for value in view.value_at(x, y))
        return (
            Pick(f"{self.names[row]} and {self.names[column]}: {self.values[row, column]:.3g}")
            if view.holds(x, y)
            else None
        )


def variation_map(results: Results, style: Style) -> Scene:
    names, matrix = (
        variation_values(results) if len(results.prepared.measured.names) <= MOST_VARIABLES else ([], np.empty(0))
    )
    if len(names) < 2:
        raise NothingToDraw(f"The variation matrix needs from 2 to {MOST_VARIABLES} variables with positive values.")
    return Matrix(
        style, [pretty(name) for name in names], matrix, f"Variation (total {matrix.sum() / (2 * len(names)):.3g})"
    )
