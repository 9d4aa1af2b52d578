"""Each object's silhouette width, by cluster. An object in no group has none."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import DIAGNOSTICS, Results
from ..analysis.tables.clusters import silhouettes_of
from ..model.arrays import Ints
from ..model.view import CLUSTERS
from .class_choices import classes_in_colour
from .colouring import colouring
from .curves import UNMEASURED
from .figure import Figure
from .layers import Curve, Layer, Text
from .objects import describe
from .rows import nearest_place, tinted_rows
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Viewport, runs
from .style import Style

MOST_CLUSTERS = 200
MOST_STEPS = 200  # in the outline of one cluster


class Silhouettes(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        if results.k < 2:
            raise NothingToDraw("Silhouettes need at least two clusters.")
        widths = silhouettes_of(results)
        if widths is None:
            raise NothingToDraw(UNMEASURED)
        order = np.lexsort((-widths, results.labels))
        order = order[~np.isnan(widths[order])]
        self.results = results
        clusters = colouring(results, style, CLUSTERS)
        self.looks = clusters.looks
        if classes_in_colour(results).source != CLUSTERS:  # these colours then mean something else in other figures
            shown = [self.looks[label] for label in clusters.present()[:MOST_CLUSTERS] if label]
            self.legend = [LegendEntry(clusters.title), *(LegendEntry(look.text, look.colour) for look in shown)]
        # Of each row:
        self.keys = results.keys[order]
        self.labels = results.labels[order]
        self.widths = widths[order]
        span = (min(self.widths.min(), 0) - 0.03, min(1, self.widths.max() + 0.08))
        self.x = Axis(span, f"Silhouette width (mean {self.widths.mean():.2f})")
        self.y = Axis((len(order) - 0.5, -0.5), scale="none")

    def margins(self, width: float, height: float) -> Margins:
        return Margins(left=1.5 * self.style.em)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        for label in np.unique(self.labels)[:MOST_CLUSTERS]:
            rows = np.flatnonzero(self.labels == label)
            rows = rows[np.unique(np.linspace(0, len(rows) - 1, MOST_STEPS).astype(int))]
            edges = np.append(rows, rows[-1] + 1) - 0.5
            steps = np.concatenate([[0], np.repeat(self.widths[rows], 2), [0]])
            yield Curve(view.x(steps), view.y(np.repeat(edges, 2)), fill=self.looks[label].colour)
        mean = np.full(2, view.x(self.widths.mean()))
        yield Curve(mean, np.array([view.top, view.bottom]), self.style.ink, self.style.line, dashed=True)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        for start, stop in zip(*runs(self.labels)):
            if view.y(stop) - view.y(start) >= style.em:
                y = view.y((start + stop - 1) / 2)
                yield Text(view.left - 0.3 * style.em, y, str(self.labels[start]), style.ink, "right")

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        return tinted_rows(view, np.isin(self.keys, selected), view.left, view.right)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        row = nearest_place(view.value_at(x, y)[1], len(self.keys))
        return Pick(f"{describe(self.results, self.keys[row])}\nSilhouette {self.widths[row]:.2f}", self.keys[[row]])


SILHOUETTES = Figure(
    title="Silhouettes",
    build=Silhouettes,
    caption="Each object's silhouette width, by cluster.",
    needs=(DIAGNOSTICS,),
    report_height=70,
)
