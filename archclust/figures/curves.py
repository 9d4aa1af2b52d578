"""Measures of fit against K."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..analysis.results import DIAGNOSTICS, Diagnostics, Results
from ..model.arrays import Floats
from .figure import Figure
from .layers import Boxes, Curve, Layer, Points, quads
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport, padded
from .style import Style, symbol, translucent

UNMEASURED = "Not measured yet."


class AgainstK(Scene):
    """One or more named series, each with a value for each K. A click chooses K."""

    def __init__(
        self, results: Results, style: Style, title: str, ks: Sequence[int], series: Mapping[str, Floats]
    ) -> None:
        super().__init__(style)
        self.k = results.cut_k
        self.ks = np.array(ks)
        self.series = series
        self.x = Axis((ks[0] - 0.5, ks[-1] + 0.5), k_title(results), "whole")
        self.y = Axis(padded(list(series.values()), 0.1), title)
        self.colours = [style.ink]
        if len(series) > 1:
            self.colours = [style.colour(mark) for mark in range(len(series))]
            self.legend = [
                LegendEntry(name.capitalize(), self.colours[mark], symbol(mark)) for mark, name in enumerate(series)
            ]

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        if self.k:
            yield chosen_k_band(view, self.k, 0.35, style)
        for mark, values in enumerate(self.series.values()):
            known = np.isfinite(values)
            x = view.x(self.ks[known])
            y = view.y(values[known])
            yield Curve(x, y, self.colours[mark], 1.4 * style.line)
            yield Points(x, y, self.colours[mark], symbol(mark), 0.6 * style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        place = np.abs(view.x(self.ks) - x).argmin()
        k = int(self.ks[place])
        lines = [f"{name}: {values[place]:.4g}" for name, values in self.series.items()]
        return Pick("\n".join([f"K = {k} (click to choose)", *lines]), k=k)


def k_title(results: Results) -> str:
    """Give the title of an axis of K, which must not pass for the answer of a method that chooses K itself."""
    return "Cut of the tree into K clusters" if results.method.chooses_k else "Number of clusters, K"


def chosen_k_band(view: Viewport, k: int, half_width: float, style: Style) -> Layer:
    """Draw the tint behind the K in force."""
    band = quads(view.x(k - half_width), view.top, view.x(k + half_width), view.bottom)
    return Boxes(band, translucent(style.colour(0), 0.13))


def _diagnostics(results: Results) -> Diagnostics:
    diagnostics = results.find(DIAGNOSTICS)
    if not diagnostics:
        raise NothingToDraw(UNMEASURED)
    return diagnostics


def _wss_curve(results: Results, style: Style) -> Scene:
    diagnostics = _diagnostics(results)
    percentages = 100 * diagnostics.wss / results.scatter.tss
    return AgainstK(results, style, "WSS (% of total)", diagnostics.ks, {"WSS %": percentages})


def _silhouette_curve(results: Results, style: Style) -> Scene:
    diagnostics = _diagnostics(results)
    means = np.nanmean(diagnostics.silhouettes, axis=1)
    return AgainstK(results, style, "Mean silhouette", diagnostics.ks, {"Silhouette": means})


def _bic_curve(results: Results, style: Style) -> Scene:
    diagnostics = _diagnostics(results)
    forms = diagnostics.bics[0]
    if not forms:
        raise NothingToDraw("BIC belongs to a model. Choose the method “Gaussian model” to see it.")
    series = {form: np.array([bics[form] for bics in diagnostics.bics]) for form in forms}
    return AgainstK(results, style, "BIC (higher is better)", diagnostics.ks, series)


WSS_CURVE = Figure(
    title="WSS by K",
    build=_wss_curve,
    caption="The within-cluster sum of squares.",
    needs=(DIAGNOSTICS,),
    report_height=48,
)
SILHOUETTE_CURVE = Figure(
    title="Silhouette by K",
    build=_silhouette_curve,
    caption="The mean silhouette width.",
    needs=(DIAGNOSTICS,),
    report_height=48,
)
BIC_CURVE = Figure(
    title="BIC by K",
    build=_bic_curve,
    caption="The Bayesian information criterion of each form of the model.",
    needs=(DIAGNOSTICS,),
    report_height=55,
)
