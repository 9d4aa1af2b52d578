"""The stability of the partition at each K, beside that of one cloud with no groups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.baseline import BASELINE
from ..analysis.results import STABILITY, Results
from ..engine.stability import Stability
from ..model.arrays import Floats
from .curves import AgainstK
from .figure import Figure
from .labels import Placer
from .layers import STAR, Boxes, Curve, Layer, Points, Segments, Text, quads
from .scene import Axis, NothingToDraw, Viewport
from .style import Style, translucent

MARK_REACHES = np.array([0.55, 1.2])  # ems from a marked point to its label


def tested_stability(results: Results) -> Stability:
    """Give the stability, for a figure that cannot be drawn without it."""
    stability = results.find(STABILITY)
    if not stability:
        raise NothingToDraw("Stability has not been tested yet.")
    return stability


class StabilityCurve(AgainstK):
    def __init__(self, results: Results, style: Style) -> None:
        stability = tested_stability(results)
        self.aris = np.array([at_k.ari for at_k in stability.by_k])
        if np.isnan(self.aris).all():
            raise NothingToDraw("No replicate drew enough objects to be compared. Use more replicates.")
        self.deviations = np.array([at_k.ari_sd for at_k in stability.by_k])
        super().__init__(results, style, "Stability (mean ARI ± SD)", stability.ks, {"Mean ARI": self.aris})
        self.cloud = results.find(BASELINE)
        self.own = stability.own
        self.suggested = results.suggestion.k if results.suggestion else None
        if self.own and self.own.k > self.ks[-1]:
            self.x = replace(self.x, span=(self.x.span[0], self.own.k + 0.5))
        self.y = Axis((min(0, np.nanmin(self.aris) - 0.05), 1.14), self.y.title)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        if self.cloud:
            yield from self._draw_cloud(view, self.cloud.low, self.cloud.high)
        x = view.x(self.ks)
        tops = view.y(np.minimum(self.aris + self.deviations, 1))
        bottoms = view.y(self.aris - self.deviations)
        yield Segments(quads(x, tops, x, bottoms)[np.isfinite(self.aris)], self.style.soft, self.style.line)
        yield from super().draw(view)
        yield from self._draw_suggestion(view)
        yield from self._draw_own_partition(view)

    def _draw_own_partition(self, view: Viewport) -> Iterator[Layer]:
        """The automatic clusters are no cut of the tree, so they have a mark of their own beside the curve."""
        if self.own is None or self.own.k < 2:
            return
        style = self.style
        x = view.x(np.array([self.own.k]))
        y = view.y(np.array([self.own.ari]))
        yield Points(x, y, style.alert, STAR, 0.85 * style.em)
        placer = Placer(view, style)
        yield from placer.place(x[0], y[0], "Automatic", style.alert, heading=-np.pi / 2, reaches=MARK_REACHES)

    def _draw_cloud(self, view: Viewport, low: Floats, high: Floats) -> Iterator[Layer]:
        style = self.style
        em = style.em
        x = view.x(np.concatenate([[self.ks[0] - 0.5], self.ks, [self.ks[-1] + 0.5]]))
        upper = view.y(np.pad(high, 1, "edge"))
        lower = view.y(np.pad(low, 1, "edge"))
        yield Curve(np.append(x, x[::-1]), np.append(upper, lower[::-1]), fill=translucent(style.ink, 0.13))
        key_x = view.left + 0.6 * em
        key_y = view.bottom - 0.9 * em
        yield Boxes(quads(key_x, key_y - 0.4 * em, key_x + em, key_y + 0.4 * em), translucent(style.ink, 0.18))
        yield Text(key_x + 1.3 * em, key_y, "One cloud, with no groups", style.soft, "left")

    def _draw_suggestion(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        marked = (self.ks == self.suggested) & np.isfinite(self.aris)
        if not marked.any():
            return
        x = view.x(self.ks[marked])
        y = view.y(self.aris[marked])
        yield Points(x, y, style.alert, 0, 0.85 * style.em)
        placer = Placer(view, style)
        title = "Suggested" if self.cloud else "Most stable"
        yield from placer.place(x[0], y[0], title, style.alert, heading=-np.pi / 2, reaches=MARK_REACHES)


STABILITY_CURVE = Figure(
    title="Stability by K",
    build=StabilityCurve,
    caption="Mean adjusted Rand index between the partition and its replicates. "
    "The grey band, where drawn, is what one unstructured cloud gives.",
    needs=(STABILITY, BASELINE),
    report_height=70,
)
