"""What sets the clusters apart: their profiles, box plots of the variables, and silhouettes."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import Results
from ..analysis.tables.clusters import separation_of, silhouettes_of
from ..analysis.tables.data import with_unit
from ..engine.quality import separation
from ..engine.transforms import rank_columns, spread
from ..model.arrays import Floats, Ints
from ..model.chemistry import pretty
from ..model.view import CLUSTERS
from .colouring import colouring, describe
from .dendrogram import selected_rows
from .labels import column_labels
from .layers import Boxes, Curve, Layer, Points, Segments, Text, quads
from .layout import ticks
from .scene import Axis, NothingToDraw, Pick, Scene, Viewport, padded, runs
from .style import Style, mix

NO_VARIABLES = "This needs objects with measurements."
MOST_PROFILED, MOST_BOXED, MOST_CLUSTERS = 60, 6, 30


class Profile(Scene):
    """Each cluster's mean of each transformed variable, in standard deviations from the mean of all."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        if not results.has_variables:
            raise NothingToDraw(NO_VARIABLES)
        self.results, self.colouring, frame = results, colouring(results, style, CLUSTERS), results.prepared.transformed
        kept = np.sort(np.argsort(-separation_of(results), kind="stable")[:MOST_PROFILED])
        values, self.names = frame.values[:, kept], [pretty(frame.names[j]) for j in kept]
        values = np.nan_to_num(values - np.nanmean(values, axis=0))
        clusters = range(1, min(results.k, MOST_CLUSTERS) + 1)
        self.means = np.array([values[results.labels == label].mean(axis=0) for label in clusters]) / spread(values)
        self.room = style.widest(self.names, 11)
        self.x, self.y = (
            Axis((-0.5, len(kept) - 0.5), scale="none"),
            Axis(padded(self.means), "Mean (SDs from overall)"),
        )
        self.legend = [] if style.on_screen else self.colouring.legend()

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return 0, 0, 0, self.room

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, x = self.style, view.x(np.arange(len(self.names)))
        yield Segments(quads(x, view.top, x, view.bottom), style.faint, 0.6 * style.line)
        yield Segments(quads(view.left, view.y(0), view.right, view.y(0)), style.soft, style.line)
        for look, means in zip(self.colouring.looks[1:], self.means):
            yield Curve(x, view.y(means), look.colour, 1.3 * style.line)
            yield Points(x, view.y(means), look.colour, look.symbol or 0, 0.55 * style.em)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        return column_labels(view, self.names, view.bottom + 0.3 * self.style.em, self.room, self.style)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        j = int(np.clip(round(view.value_at(x, y)[0]), 0, len(self.names) - 1))
        cluster = np.abs(view.y(self.means[:, j]) - y).argmin()
        tip = f"Cluster {cluster + 1}, {self.names[j]}: {self.means[cluster, j]:+.2f} SD"
        return Pick(tip, self.results.keys[self.results.labels == cluster + 1]) if view.holds(x, y) else None


class BoxPlots(Scene):
    """A small plot for each of the variables that separate the clusters best, or for those chosen."""

    def __init__(self, results: Results, style: Style, first: str = "") -> None:
        super().__init__(style)
        if not results.has_variables:
            raise NothingToDraw(NO_VARIABLES)
        measured, transformed = results.prepared.measured, results.prepared.transformed
        frame = measured if results.project.view.measured_units else transformed
        shares = (
            separation_of(results)
            if frame.names == transformed.names
            else separation(rank_columns(frame.values), results.labels)
        )
        order = sorted(np.argsort(-shares, kind="stable"), key=lambda j: frame.names[j] != first)[:MOST_BOXED]
        self.results, self.colouring = results, colouring(results, style, CLUSTERS)
        self.titles = [with_unit(pretty(frame.names[j]), frame.units[j]) for j in order]
        self.values, self.k = frame.values[:, order].T, min(results.k, MOST_CLUSTERS)
        self.x = self.y = Axis((0, 1), scale="none")

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em = self.style, self.style.em
        for title, values, panel in zip(self.titles, self.values, self._panels(view)):
            marks = ticks(Axis(panel.ys), panel.ys, panel.height / (2 * em))
            ys = panel.y(np.array([value for value, _ in marks]))
            yield Segments(quads(panel.left, ys, panel.right, ys), style.faint, 0.7 * style.line)
            yield from (Text(panel.left - 0.3 * em, y, text, style.soft, "right") for y, (_, text) in zip(ys, marks))
            yield Text(
                (panel.left + panel.right) / 2,
                panel.top - 0.8 * em,
                style.shortened(title, panel.width + em),
                style.ink,
            )
            for label in range(1, self.k + 1):
                yield from self._box(panel, label, values[(self.results.labels == label) & ~np.isnan(values)])
                if panel.width / self.k >= style.measure(str(self.k)):
                    yield Text(panel.x(label), panel.bottom + 0.7 * em, str(label), style.ink)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        for title, values, panel in zip(self.titles, self.values, self._panels(view)):
            if panel.holds(x, y):
                label = int(np.clip(round(panel.value_at(x, y)[0]), 1, self.k))
                members = self.results.labels == label
                known = values[members & ~np.isnan(values)]
                median = f"median {np.median(known):.4g}" if known.size else "no values"
                return Pick(f"Cluster {label}, {title}: {median}", self.results.keys[members])
        return None

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.results.keys, selected) & (self.results.labels <= self.k)
        for values, panel in zip(self.values, self._panels(view)):
            shown = chosen & ~np.isnan(values)
            yield Points(
                panel.x(self.results.labels[shown]), panel.y(values[shown]), self.style.ink, 0, 0.35 * self.style.em
            )

    def _panels(self, view: Viewport) -> Iterator[Viewport]:
        em, count = self.style.em, len(self.titles)
        columns = min(
            count, 6 if view.width > 3.2 * view.height and self.k < 7 else 3 if view.width > 0.9 * view.height else 2
        )
        width, height = view.width / columns, view.height / np.ceil(count / columns)
        for place, values in enumerate(self.values):
            left, top, span = (
                view.left + width * (place % columns),
                view.top + height * (place // columns),
                padded(values),
            )
            gutter = self.style.widest([text for _, text in ticks(Axis(span), span, height / (2 * em))], 5) + 0.8 * em
            yield Viewport(
                left + gutter,
                top + 1.5 * em,
                left + max(width, gutter + em),
                top + max(height - 1.5 * em, 2 * em),
                (0.4, self.k + 0.6),
                span,
            )

    def _box(self, panel: Viewport, label: int, values: Floats) -> Iterator[Layer]:
        if not values.size:
            return
        style, look = self.style, self.colouring.looks[label]
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75])
        near = np.abs(values - (lower + upper) / 2) <= 2 * (upper - lower)
        left, middle, right = panel.x(label + np.array([-0.33, 0, 0.33]))
        yield Segments(
            quads(middle, panel.y(values[near].min(initial=lower)), middle, panel.y(values[near].max(initial=upper))),
            look.colour,
            style.line,
        )
        yield Boxes(quads(left, panel.y(upper), right, panel.y(lower)), mix(look.colour, style.paper, 0.55))
        yield Segments(quads(left, panel.y(median), right, panel.y(median)), style.ink, 1.2 * style.line)
        yield Points(
            np.full((~near).sum(), middle), panel.y(values[~near]), look.colour, look.symbol or 0, 0.3 * style.em
        )


class Silhouettes(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        widths = silhouettes_of(results)
        if widths is None:
            raise NothingToDraw("Not measured yet." if results.k > 1 else "Silhouettes need at least two clusters.")
        order = np.lexsort((-widths, results.labels))
        self.results, self.colouring, self.order = (
            results,
            colouring(results, style, CLUSTERS),
            order[~np.isnan(widths[order])],
        )
        self.widths = widths[self.order]
        self.x = Axis(
            (min(self.widths.min(), 0) - 0.03, min(1, self.widths.max() + 0.08)),
            f"Silhouette width (mean {self.widths.mean():.2f})",
        )
        self.y = Axis((len(self.order) - 0.5, -0.5), scale="none")

    def draw(self, view: Viewport) -> Iterator[Layer]:
        labels = self.results.labels[self.order]
        for label in np.unique(labels)[:200]:
            rows = np.flatnonzero(labels == label)
            rows = rows[np.unique(np.linspace(0, len(rows) - 1, 200).astype(int))]
            edges, widths = (
                np.append(rows, rows[-1] + 1) - 0.5,
                np.concatenate([[0], np.repeat(self.widths[rows], 2), [0]]),
            )
            yield Curve(view.x(widths), view.y(np.repeat(edges, 2)), fill=self.colouring.looks[label].colour)
        x = np.full(2, view.x(self.widths.mean()))
        yield Curve(x, np.array([view.top, view.bottom]), self.style.ink, self.style.line, dashed=True)

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return 1.5 * self.style.em, 0, 0, 0

    def trim(self, view: Viewport) -> Iterator[Layer]:
        labels = self.results.labels[self.order]
        for start, stop in zip(*runs(labels)):
            if view.y(stop) - view.y(start) >= self.style.em:
                y = view.y((start + stop - 1) / 2)
                yield Text(view.left - 0.3 * self.style.em, y, str(labels[start]), self.style.ink, "right")

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        return selected_rows(view, np.isin(self.results.keys[self.order], selected), self.style, view.left, view.right)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        row = int(np.clip(round(view.value_at(x, y)[1]), 0, len(self.order) - 1))
        key = self.results.keys[self.order[row]]
        return (
            Pick(f"{describe(self.results, key)}\nSilhouette {self.widths[row]:.2f}", np.array([key]))
            if view.holds(x, y)
            else None
        )
