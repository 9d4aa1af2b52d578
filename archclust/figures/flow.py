"""How the clusters split as K grows, each coloured by its stability."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import STABILITY, Results
from ..engine.agreement import cross_table
from ..engine.stability import READINGS, reading
from ..model.arrays import Floats, Ints
from ..model.messages import count
from .curves import UNTESTED
from .layers import Boxes, Curve, Layer, Text, quads
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport
from .style import Style, legible_on, translucent

HALF_WIDTH = 0.24
GAPS = 0.12  # of the height, shared between the clusters of the largest K
MOST_KS = 15


class Flow(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        found = results.find(STABILITY)
        if not found:
            raise NothingToDraw(UNTESTED)
        self.results, self.levels = results, [at_k for at_k in found.levels if at_k.k <= found.ks[0] + MOST_KS - 1]
        places, n = results.tree.nodes.starts[: len(results.keys)], len(results.keys)
        self.x = Axis((self.levels[0].k - 0.4, self.levels[-1].k + 0.4), "Number of clusters, K", "whole")
        self.y = Axis((1 + GAPS + 0.015, -0.015), scale="none")
        self.legend = [
            LegendEntry("Jaccard"),
            *(LegendEntry(word.capitalize(), style.trust(min(top, 1) - 0.01)) for top, word in READINGS[::-1]),
        ]
        self.sizes, self.tops = [], []
        for at_k in self.levels:
            sizes = np.bincount(at_k.labels)[1:] / n
            order, gap = np.argsort(np.bincount(at_k.labels, places)[1:] / sizes), GAPS / (self.levels[-1].k - 1)
            tops = np.empty(at_k.k)
            tops[order] = np.cumsum(sizes[order] + gap) - sizes[order] - gap + (GAPS - gap * (at_k.k - 1)) / 2
            self.sizes.append(sizes)
            self.tops.append(tops)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, k = self.style, self.results.k
        yield Boxes(
            quads(view.x(k - 0.36), view.top, view.x(k + 0.36), view.bottom), translucent(style.colour(0), 0.13)
        )
        for step in range(len(self.levels) - 1):
            yield from self._ribbons(view, step)
        for at_k, tops, sizes in zip(self.levels, self.tops, self.sizes):
            left, right = view.x(at_k.k - HALF_WIDTH), view.x(at_k.k + HALF_WIDTH)
            for number, (top, size, jaccard) in enumerate(zip(tops, sizes, at_k.jaccard), 1):
                y0, y1, colour = view.y(top), view.y(top + size), style.trust(jaccard)
                yield Boxes(quads(left, y0, right, max(y1, y0 + style.line)), colour)
                if y1 - y0 >= style.em and right - left >= 0.9 * style.measure(str(number)):
                    yield Text(view.x(at_k.k), (y0 + y1) / 2, str(number), legible_on(colour))

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        k, place = view.value_at(x, y)
        for at_k, tops, sizes in zip(self.levels, self.tops, self.sizes):
            for cluster in np.flatnonzero((abs(k - at_k.k) <= HALF_WIDTH) & (tops <= place) & (place <= tops + sizes)):
                keys, jaccard = self.results.keys[at_k.labels == cluster + 1], at_k.jaccard[cluster]
                size = count(len(keys), self.results.recipe.subject[:-1])
                return Pick(
                    f"K = {at_k.k}, cluster {cluster + 1}: {size}\nJaccard {jaccard:.2f}, {reading(jaccard)}", keys
                )
        return None

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.results.keys, selected)
        for at_k, tops in zip(self.levels, self.tops):
            shares = np.bincount(at_k.labels, chosen)[1:] / len(chosen)
            y0, y1, left = view.y(tops[shares > 0]), view.y((tops + shares)[shares > 0]), view.x(at_k.k - HALF_WIDTH)
            yield Boxes(quads(left - 0.3 * self.style.em, y0, left, np.maximum(y1, y0 + 2)), self.style.ink)

    def _ribbons(self, view: Viewport, step: int) -> Iterator[Layer]:
        before, after = self.levels[step : step + 2]
        shares = cross_table(before.labels, after.labels) / len(before.labels)
        leaving, arriving = self.tops[step].copy(), self.tops[step + 1].copy()
        along = np.linspace(0, 1, 12)
        ease: Floats = along**2 * (3 - 2 * along)
        x = view.x(before.k + HALF_WIDTH + along * (after.k - before.k - 2 * HALF_WIDTH))
        for source in np.argsort(self.tops[step]):
            for target in (t for t in np.argsort(self.tops[step + 1]) if shares[source, t]):
                top, share = leaving[source] + (arriving[target] - leaving[source]) * ease, shares[source, target]
                fill = translucent(self.style.trust(after.jaccard[target]), 0.4)
                yield Curve(np.append(x, x[::-1]), view.y(np.append(top, top[::-1] + share)), fill=fill)
                leaving[source] += share
                arriving[target] += share
