"""Element plots: one pair, a grid of pairs, a ternary diagram; and the discriminant plot."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..analysis.elements import Quantity, chosen_elements, plotted_rows, quantity
from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..analysis.tables.data import with_unit
from ..engine.membership import ellipse
from ..model.arrays import Bools, Floats
from ..model.messages import count, listing
from ..model.units import conversion
from ..model.view import GROUPS
from .layers import Curve, Layer, Segments, Text, quads
from .layout import ticks
from .scatter import ScatterPlot, hull
from .scene import Axis, LegendEntry, NothingToDraw, Viewport, padded
from .style import Style

GRID_SIZE = 4
TRIANGLE = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])


class ElementScatter(ScatterPlot):
    """Leaves out the points that lack a value, draws replaced ones hollow, and says so beneath the plot."""

    def __init__(self, results: Results, style: Style, panels: list[Floats], replaced: list[Bools]) -> None:
        points, keys = np.vstack(panels), results.project.table.keys[plotted_rows(results)]
        whole = np.isfinite(points).all(axis=1)
        if not whole.any():
            raise NothingToDraw("No object has all of these values. Choose other variables.")
        super().__init__(results, style, np.tile(keys, len(panels))[whole], points[whole])
        self.hollow, self.panel = np.concatenate(replaced)[whole], np.repeat(np.arange(len(panels)), len(keys))[whole]
        self.lacking, self.unoutlined = len(np.unique(np.tile(keys, len(panels))[~whole])), dict[str, None]()

    def outline(self, among: Bools | None = None) -> Iterator[tuple[Floats, str, bool]]:
        kind = self.results.project.view.outline
        for look, own in self.classes(among) if kind != "none" else ():
            vertices = ellipse(own) if kind == "ellipse" else hull(own)
            if vertices is None:
                self.unoutlined[look.text] = None
            else:
                yield vertices, look.colour, True

    def remarks(self) -> list[str]:
        shape = "an ellipse" if self.results.project.view.outline == "ellipse" else "a hull"
        parts = ["Hollow: below detection or zero, and replaced."] * bool(self.hollow.any())
        parts += [f"{count(self.lacking, 'object')} with a missing value not drawn."] * bool(self.lacking)
        unoutlined = [f"Too small or too flat for {shape}: {listing(list(self.unoutlined))}."]
        return [" ".join(parts)] * bool(parts) + unoutlined * bool(self.unoutlined)

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return 0, len(self.remarks()) * self.style.row, 0, 0

    def trim(self, view: Viewport) -> Iterator[Layer]:
        for line, text in enumerate(self.remarks()):
            yield Text(
                view.left,
                (line + 0.7) * self.style.row,
                self.style.shortened(text, view.width),
                self.style.soft,
                "left",
            )


def _quantities(results: Results, wanted: int, log: bool, fewest: int) -> tuple[list[Quantity], list[Floats]]:
    names = chosen_elements(results, wanted) if results.has_variables else []
    if len(names) < fewest:
        raise NothingToDraw(f"This plot needs objects with at least {fewest} measurements.")
    found = [quantity(results, name, log) for name in names]
    return found, [np.log10(each.values) if log else each.values for each in found]


class ElementPlot(ElementScatter):
    def __init__(self, results: Results, style: Style) -> None:
        log = results.project.view.log_axes
        (x, y), values = _quantities(results, 2, log, 2)
        super().__init__(results, style, [np.column_stack(values)], [x.replaced | y.replaced])
        self.outlines = list(self.outline())
        self.fit_axes(with_unit(x.title, x.unit), with_unit(y.title, y.unit), log)
        self.x, self.y = (_reined(axis, own) for axis, own in zip((self.x, self.y), self.points.T))


def _reined(axis: Axis, values: Floats) -> Axis:
    """The vast ellipse of a tiny group must not shrink the points to a speck."""
    low, high = padded(values, 0.6)
    return Axis((max(axis.span[0], low), min(axis.span[1], high)), axis.title, axis.scale, axis.zooms)


class PairGrid(ElementScatter):
    """The lower triangle of pairs. Each panel is a unit square of the scene."""

    framed = False

    def __init__(self, results: Results, style: Style) -> None:
        self.log = results.project.view.log_axes
        self.quantities, values = _quantities(results, GRID_SIZE, self.log, 2)
        self.spans = [padded(own if np.isfinite(own).any() else [0], 0.14) for own in values]
        self.pairs = list(combinations(range(len(values)), 2))
        panels = [np.column_stack([self._along(a, values[a]), self._down(b, values[b])]) for a, b in self.pairs]
        super().__init__(
            results, style, panels, [self.quantities[a].replaced | self.quantities[b].replaced for a, b in self.pairs]
        )
        for panel, (a, b) in enumerate(self.pairs):
            corners = np.array([a + 0.02, b - 0.98]), np.array([a + 0.98, b - 0.02])
            self.outlines += [(vertices.clip(*corners), *rest) for vertices, *rest in self.outline(self.panel == panel)]  # type: ignore[misc]
        self.size = min(self.size, 0.45 * style.em)
        self.x, self.y = Axis((0, len(values) - 1), scale="none"), Axis((len(values) - 1, 0), scale="none")

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return 4.6 * self.style.em, super().margins(width, height)[1], 0, 2.2 * self.style.em

    def draw_names(self, view: Viewport, placer: object) -> Iterator[Layer]:
        return iter(())

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em, last = self.style, self.style.em, len(self.quantities) - 1
        yield from super().trim(view)
        for a, b in self.pairs:
            x, y = (
                view.x(a + np.array([0.02, 0.98, 0.98, 0.02, 0.02])),
                view.y(b - np.array([0.02, 0.02, 0.98, 0.98, 0.02])),
            )
            yield Curve(x, y, style.soft, style.line)
        for j, (own, span) in enumerate(zip(self.quantities, self.spans)):
            axis, title = Axis(span, scale="log" if self.log else "linear"), with_unit(own.title, own.unit)
            inner = padded(span, -0.08)
            if j < last:
                marks = ticks(axis, inner, view.width / last / (5 * em))
                gap = np.diff([view.x(self._along(j, at)) for at, _ in marks]).min(initial=np.inf)
                marks = marks[:: 1 + int((style.widest([text for _, text in marks], 8) + 0.3 * em) / gap)]
                yield from (
                    Text(view.x(self._along(j, at)), view.bottom + 0.6 * em, text, style.ink) for at, text in marks
                )
                yield Text(
                    view.x(j + 0.5), view.bottom + 1.9 * em, style.shortened(title, view.width / last), style.ink
                )
            if j:
                marks = ticks(axis, inner, view.height / last / (2.5 * em))
                yield from (Text(view.left, view.y(self._down(j, at)), text, style.ink, "right") for at, text in marks)
                yield Text(
                    0.9 * em, view.y(j - 0.5), style.shortened(title, view.height / last), style.ink, upright=True
                )

    def _share(self, j: int, values: Floats | float) -> Floats:
        return np.asarray(0.02 + 0.96 * (values - self.spans[j][0]) / (self.spans[j][1] - self.spans[j][0]))

    def _along(self, j: int, values: Floats | float) -> Floats:
        return j + self._share(j, values)

    def _down(self, j: int, values: Floats | float) -> Floats:
        return j - self._share(j, values)


class Ternary(ElementScatter):
    framed = False
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        self.quantities, values = _quantities(results, 3, False, 3)
        parts = np.column_stack(
            [own * (conversion(q.unit, self.quantities[0].unit) or 1) for q, own in zip(self.quantities, values)]
        )
        replaced = np.any([each.replaced for each in self.quantities], axis=0) | (parts < 0).any(axis=1)
        parts = parts.clip(0)
        totals = parts.sum(axis=1, keepdims=True)
        super().__init__(results, style, [parts / np.where(totals > 0, totals, np.nan) @ TRIANGLE], [replaced])
        if results.project.view.outline != "none":  # an ellipse would spill out of the triangle
            self.outlines = [(h, look.colour, True) for look, own in self.classes() if (h := hull(own)) is not None]
        self.x, self.y = Axis((-0.1, 1.1), scale="none", zooms=True), Axis((-0.13, 0.96), scale="none", zooms=True)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, em = self.style, self.style.em
        corners, steps = np.column_stack([view.x(TRIANGLE[:, 0]), view.y(TRIANGLE[:, 1])]), np.arange(1, 5)[:, None] / 5
        for corner, each in enumerate(self.quantities):
            apex, following, third = np.roll(corners, -corner, axis=0)
            starts, ends = third + steps * (apex - third), following + steps * (apex - following)
            yield Segments(quads(*starts.T, *ends.T), style.faint, style.line)
            outward = (starts[0] - ends[0]) / np.hypot(*(starts[0] - ends[0]))
            for (x, y), step in zip(starts + 1.1 * em * outward, steps[:, 0]):
                yield Text(x, y, f"{100 * step:.0f}", style.soft)
            yield Text(apex[0], apex[1] + (1.1 if corner else -0.9) * em, each.title, style.ink)
        yield Curve(corners[[0, 1, 2, 0], 0], corners[[0, 1, 2, 0], 1], style.soft, style.line)
        yield from super().draw(view)


class DiscriminantPlot(ScatterPlot):
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        found = results.find(MEMBERSHIP)
        if not found or not found.discriminant:
            raise NothingToDraw(
                "A discriminant plot needs two groups, with six objects and two variables between them."
            )
        super().__init__(results, style, found.keys, found.discriminant.scores, GROUPS)
        first, second = found.discriminant.shares
        self.fit_axes(f"Discriminant 1 ({first:.1%})", f"Discriminant 2 ({second:.1%})")
        self.outlines = [
            (e, look.colour, True) for look, own in self.classes() if len(own) > 3 and (e := ellipse(own)) is not None
        ]
        self.hollow = found.misfits
        if self.hollow.any():
            self.legend = [*self.legend, LegendEntry("Misfit", style.soft, 0, hollow=True)]
