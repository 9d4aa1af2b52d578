"""The variables themselves: their spread before and after the transform, and the histogram of one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.results import Results
from ..analysis.tables.shape import with_unit
from ..model.arrays import Floats, Ints
from ..model.cells import Status
from ..model.chemistry import pretty
from ..model.project import Project
from .layers import Boxes, Layer, Segments, Text, quads
from .rows import nearest_place
from .scene import Axis, NothingToDraw, Pick, Scene, Viewport, padded
from .style import SELECTED, Style

MOST_VARIABLES = 200
MOST_OBJECTS = 1000
LOG_SCALE_FROM = 30  # the ratio of the largest value to the smallest


@dataclass(frozen=True, eq=False)
class Spreads:
    """One half of `BeforeAndAfter`."""

    title: str
    colour: str
    names: tuple[str, ...]
    quantiles: Floats  # 4 × variables: the least, the lower and upper quartiles, and the most


def _quantiles(values: Floats) -> Floats:
    sample = values[:: 1 + len(values) // MOST_OBJECTS, :MOST_VARIABLES]
    return np.quantile(np.nan_to_num(sample), [0, 0.25, 0.75, 1], axis=0)


class BeforeAndAfter(Scene):
    """A box for each variable, on one scale: those that are tall decide the clusters."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        measured = results.prepared.measured
        transformed = results.prepared.transformed
        if not measured.names:
            raise NothingToDraw("Ready distances are not transformed.")
        self.halves = (
            Spreads("Before", style.soft, measured.names, _quantiles(measured.values)),
            Spreads("After", style.colour(0), transformed.names, _quantiles(transformed.values)),
        )
        self.x = Axis((0, 1), scale="none")
        self.y = Axis((0, 1), scale="none")

    def _panels(self, view: Viewport) -> Iterator[tuple[Spreads, Viewport]]:
        width = 0.47 * view.width
        top = view.top - 0.5 * self.style.em
        bottom = view.bottom - 0.6 * self.style.em
        for left, half in zip((view.left, view.right - width), self.halves):
            xs = (-0.5, half.quantiles.shape[1] - 0.5)
            yield half, Viewport(left, top, left + width, bottom, xs, padded(half.quantiles, 0.01))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        for half, panel in self._panels(view):
            least, lower, upper, most = panel.y(half.quantiles)
            places = np.arange(len(least))
            yield Segments(quads(panel.x(places), least, panel.x(places), most), half.colour, 0.6 * style.line)
            tops = np.minimum(upper, lower - style.line)
            yield Boxes(quads(panel.x(places - 0.36), tops, panel.x(places + 0.36), lower), half.colour)
            yield Text((panel.left + panel.right) / 2, panel.bottom + 0.7 * style.em, half.title, style.soft)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        for half, panel in self._panels(view):
            if panel.left <= x <= panel.right:
                variable = nearest_place(panel.value_at(x, y)[0], half.quantiles.shape[1])
                least, lower, upper, most = half.quantiles[:, variable]
                name = pretty(half.names[variable])
                return Pick(f"{name}: {least:.3g} to {most:.3g}\nMiddle half: {lower:.3g} to {upper:.3g}")
        return None


class Histogram(Scene):
    """Of the measured values of one variable; on a log scale if they span a wide range."""

    def __init__(self, project: Project, name: str, style: Style) -> None:
        super().__init__(style)
        column = project.table.column(name)
        measured = project.ticked_samples & (column.status == Status.MEASURED)
        if not measured.any():
            raise NothingToDraw(f"{name} has no measured value.")
        values = column.values[measured]
        self.keys = project.table.keys[measured]
        self.log = bool(values.min() > 0 and values.max() > LOG_SCALE_FROM * values.min())
        if self.log:
            values = np.log10(values)
        bin_count = int(np.clip(2 * np.sqrt(len(values)), 6, 50))
        self.edges = np.linspace(*padded(values, 1e-6), bin_count + 1)
        self.bins = np.searchsorted(self.edges[1:-1], values)  # of each value
        self.x = Axis(padded(self.edges, 0.03), with_unit(pretty(name), column.unit), "log" if self.log else "linear")
        self.y = Axis((0, 1.08 * np.bincount(self.bins).max()), "Objects", "whole")

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield self._bars(view, self.bins, self.style.colour(0))

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        yield self._bars(view, self.bins[np.isin(self.keys, selected)], SELECTED)

    def _bars(self, view: Viewport, bins: Ints, colour: str) -> Boxes:
        counts = np.bincount(bins, minlength=len(self.edges) - 1)
        edges = view.x(self.edges)
        bars = quads(edges[:-1] + self.style.line, view.y(counts), edges[1:], view.bottom)
        return Boxes(bars[counts > 0], colour)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        place = np.searchsorted(self.edges[1:-1], view.value_at(x, y)[0])
        keys = self.keys[self.bins == place]
        ends = self.edges[place : place + 2]
        low, high = 10**ends if self.log else ends
        return Pick(f"{low:.3g} to {high:.3g}: {len(keys):,}", keys)
