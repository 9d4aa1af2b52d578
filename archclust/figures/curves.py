"""Measures against K, and the scree plot."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..analysis.baseline import BASELINE
from ..analysis.findings import supported_ks
from ..analysis.results import DIAGNOSTICS, STABILITY, Diagnostics, Results, suggested_k
from ..model.arrays import Floats
from .labels import Placer
from .layers import Boxes, Curve, Layer, Points, Segments, Text, quads
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport, padded
from .style import Style, symbol, translucent

UNTESTED = "Stability has not been tested yet."
MOST_COMPONENTS = 12


class AgainstK(Scene):
    """A click chooses K."""

    def __init__(
        self, results: Results, style: Style, title: str, ks: Sequence[int], series: Mapping[str, Floats]
    ) -> None:
        super().__init__(style)
        self.k, self.ks, self.series = results.k, np.array(ks), series
        self.x = Axis((ks[0] - 0.5, ks[-1] + 0.5), "Number of clusters, K", "whole")
        self.y = Axis(padded(list(series.values()), 0.1), title)
        self.colours = [style.ink] if len(series) == 1 else [style.colour(mark) for mark in range(len(series))]
        if len(series) > 1:
            self.legend = [
                LegendEntry(name.capitalize(), self.colours[mark], symbol(mark)) for mark, name in enumerate(series)
            ]

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        yield Boxes(
            quads(view.x(self.k - 0.35), view.top, view.x(self.k + 0.35), view.bottom),
            translucent(style.colour(0), 0.13),
        )
        for mark, values in enumerate(self.series.values()):
            x, y = view.x(self.ks[np.isfinite(values)]), view.y(values[np.isfinite(values)])
            yield Curve(x, y, self.colours[mark], 1.4 * style.line)
            yield Points(x, y, self.colours[mark], symbol(mark), 0.6 * style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        place = np.abs(view.x(self.ks) - x).argmin()
        lines = [f"{name}: {values[place]:.4g}" for name, values in self.series.items()]
        return (
            Pick("\n".join([f"K = {self.ks[place]} (click to choose)", *lines]), k=int(self.ks[place]))
            if view.holds(x, y)
            else None
        )


class AriCurve(AgainstK):
    def __init__(self, results: Results, style: Style) -> None:
        found = results.find(STABILITY)
        if not found:
            raise NothingToDraw(UNTESTED)
        self.aris, self.spreads = np.array([(at_k.ari, at_k.ari_sd) for at_k in found.levels]).T
        super().__init__(results, style, "Stability (mean ARI ± SD)", found.ks, {"Mean ARI": self.aris})
        self.band = results.find(BASELINE)
        self.suggested = None if supported_ks(results) == [] else suggested_k(found, results.recipe)
        self.y = Axis((min(0, np.nanmin(self.aris) - 0.05), 1.14), self.y.title)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, x = self.style, view.x(self.ks)
        if self.band:
            along = np.concatenate([[view.left], x, [view.right]])
            high, low = (view.y(np.pad(edge, 1, "edge")) for edge in (self.band.high, self.band.low))
            yield Curve(np.append(along, along[::-1]), np.append(high, low[::-1]), fill=translucent(style.ink, 0.13))
            left, y, em = view.left + 0.6 * style.em, view.bottom - 0.9 * style.em, style.em
            yield Boxes(quads(left, y - 0.4 * em, left + em, y + 0.4 * em), translucent(style.ink, 0.18))
            yield Text(left + 1.3 * em, y, "One cloud, with no groups", style.soft, "left")
        bars = quads(x, view.y(np.minimum(self.aris + self.spreads, 1)), x, view.y(self.aris - self.spreads))
        yield Segments(bars[np.isfinite(self.aris)], style.soft, style.line)
        yield from super().draw(view)
        for place in np.flatnonzero((self.ks == self.suggested) & np.isfinite(self.aris)):
            at = x[place : place + 1], view.y(self.aris[place : place + 1])
            yield Points(*at, style.alert, 0, 0.85 * style.em)
            yield from Placer(view, style).place(
                at[0][0], at[1][0], "Suggested", style.alert, -np.pi / 2, np.array([0.55, 1.2])
            )


def _diagnostics(results: Results) -> Diagnostics:
    found = results.find(DIAGNOSTICS)
    if not found:
        raise NothingToDraw("Not measured yet.")
    return found


def wss_curve(results: Results, style: Style) -> Scene:
    found = _diagnostics(results)
    return AgainstK(results, style, "WSS (% of total)", found.ks, {"WSS %": 100 * found.wss / results.scatter.tss})


def silhouette_curve(results: Results, style: Style) -> Scene:
    found = _diagnostics(results)
    return AgainstK(results, style, "Mean silhouette", found.ks, {"Silhouette": np.nanmean(found.silhouettes, axis=1)})


def bic_curve(results: Results, style: Style) -> Scene:
    found = _diagnostics(results)
    if not found.bics[0]:
        raise NothingToDraw("BIC belongs to a model. Choose the method “Gaussian model” to see it.")
    series = {form: np.array([bics[form] for bics in found.bics]) for form in found.bics[0]}
    return AgainstK(results, style, "BIC (higher is better)", found.ks, series)


class Scree(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        self.shares, self.chosen = 100 * results.projection.shares[:MOST_COMPONENTS], results.project.view.components
        self.x = Axis((0.4, len(self.shares) + 0.6), "Component", "whole")
        self.y = Axis((0, 104), "% of variance, and cumulative")

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, numbers = self.style, np.arange(1, len(self.shares) + 1)
        bars, chosen = (
            quads(view.x(numbers - 0.38), view.y(self.shares), view.x(numbers + 0.38), view.bottom),
            np.isin(numbers, self.chosen),
        )
        yield from (Boxes(bars[chosen], style.colour(0)), Boxes(bars[~chosen], translucent(style.ink, 0.3)))
        yield Curve(view.x(numbers), view.y(self.shares.cumsum()), style.ink, style.line)
        yield Points(view.x(numbers), view.y(self.shares.cumsum()), style.ink, 0, 0.4 * style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        j = int(np.clip(round(view.value_at(x, y)[0]), 1, len(self.shares)))
        return Pick(f"Component {j}: {self.shares[j - 1]:.1f}%, and {self.shares[:j].sum():.1f}% so far")
