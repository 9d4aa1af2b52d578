"""The comparison of recipes, and what the clusters hang on."""

from collections.abc import Iterator

import numpy as np

from ..analysis.compare import COMPARISON, Comparison
from ..analysis.results import Results
from ..analysis.sensitivity import SENSITIVITY
from ..model.arrays import Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import count, listing
from .colouring import describe
from .distributions import Matrix
from .labels import row_labels, visible
from .layers import STAR, Boxes, Layer, Points, Text, quads
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport, runs
from .style import Style, legible_on, translucent

MOST_TRIALS = 40


def _comparison(results: Results) -> Comparison:
    found = results.find(COMPARISON)
    if not found or results.k not in found.ks:
        raise NothingToDraw("The recipes have not been compared for this K.")
    return found


class RecipeStrips(Scene):
    """A row for each recipe and a column for each object, so that an object that moves shows as a stripe."""

    sweeps = "box"

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        found, k = _comparison(results), results.k
        aligned, reference, at_k = found.aligned(k), found.reference(k), found.ks.index(k)
        self.results, self.entries = results, found.entries
        self.order = np.lexsort((*aligned, -found.loyalty(k), reference))
        self.titles, self.totals = (
            [entry.title for entry in found.entries],
            [entry.totals[at_k] for entry in found.entries],
        )
        if found.stability:
            aligned = np.vstack([aligned, reference])
            self.titles.append("Consensus")
            self.totals.append(found.stability.levels[at_k].total)
        self.labels, self.room = aligned[:, self.order], style.widest(self.titles, 19)
        self.x = Axis((-0.5, len(self.order) - 0.5), scale="none", zooms=True)
        self.y = Axis((len(self.titles) - 0.5, -0.5), scale="none")
        if not style.on_screen:
            self.legend = [
                LegendEntry("Cluster"),
                *(LegendEntry(str(n + 1), style.colour(n)) for n in range(k)),
                LegendEntry("Outlier", style.ink, STAR),
            ]

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return self.room, self.style.em, 3.6 * self.style.em, 0

    def draw(self, view: Viewport) -> Iterator[Layer]:
        for row, labels in enumerate(self.labels):
            starts, stops = runs(labels)
            boxes = quads(view.x(starts - 0.5), view.y(row - 0.42), view.x(stops - 0.5), view.y(row + 0.42))
            yield from (
                Boxes(boxes[labels[starts] == label], self.style.colour(label - 1)) for label in np.unique(labels)
            )

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style, em, places = self.style, self.style.em, np.argsort(self.order)
        yield from row_labels(view, self.titles, view.left - 0.5 * em, self.room, style, before=True)
        yield Text(view.right + 2.2 * em, view.top - 0.7 * em, "Jaccard", style.soft)
        yield Text(
            view.left,
            view.top - 0.7 * em,
            style.shortened("Objects, coloured by cluster; a star marks an outlier", view.width),
            style.soft,
            "left",
        )
        for row, total in enumerate(self.totals):
            yield Boxes(
                quads(view.right + 0.7 * em, view.y(row - 0.42), view.right + 3.7 * em, view.y(row + 0.42)),
                style.trust(total),
            )
            if view.y(1) - view.y(0) >= em:
                yield Text(view.right + 2.2 * em, view.y(row), f"{total:.2f}", legible_on(style.trust(total)))
        for row, entry in enumerate(self.entries):
            x = view.x(places[[far.item for far in entry.outliers]])
            x = x[view.holds(x, view.top)]
            yield Points(x, np.full(len(x), view.y(row)), "#ffffff", 0, 1.2 * em)
            yield Points(x, np.full(len(x), view.y(row)), "#000000", STAR, 0.7 * em)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.results.keys[self.order], selected)
        if chosen.any():
            starts, stops = runs(chosen)
            left, right = (view.x(ends[~chosen[starts]] - 0.5).clip(view.left, view.right) for ends in (starts, stops))
            yield Boxes(quads(left, view.top, right, view.bottom), translucent(self.style.paper, 0.65))

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        column, row = (round(value) for value in view.value_at(x, y))
        if not 0 <= row < len(self.titles):
            return None
        if x < view.left:
            return Pick(f"Click to adopt {self.titles[row]}", choice=row)
        if not view.holds(x, y):
            return None
        column = int(np.clip(column, 0, len(self.order) - 1))
        key = self.results.keys[self.order[column]]
        return Pick(
            f"{describe(self.results, key)}\nHere, under {self.titles[row]}: {self.labels[row, column]}",
            np.array([key]),
        )

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        columns = view.value_at(*outline.T)[0]
        return self.results.keys[self.order[visible((columns.min() - 0.5, columns.max() + 0.5), len(self.order))]]


def agreement_map(results: Results, style: Style) -> Scene:
    found = _comparison(results)
    return Matrix(
        style,
        [entry.title for entry in found.entries],
        found.agreement(results.k),
        "Agreement (ARI)",
        high_is_alike=True,
    )


class Dependence(Scene):
    """How many objects move when one thing is changed."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        trials = results.find(SENSITIVITY)
        if not trials:
            raise NothingToDraw("Not tested yet.")
        self.results, self.trials = results, sorted(trials, key=lambda trial: -len(trial.movers))[:MOST_TRIALS]
        self.titles, self.moved = (
            [pretty(trial.title) for trial in self.trials],
            np.array([len(t.movers) for t in self.trials]),
        )
        self.room, self.rows = style.widest(self.titles, 18), len(self.trials)
        self.x = Axis((0, 1.08 * max(self.moved.max(), 5)), "Objects that change cluster", "whole")
        self.y = Axis((self.rows - 0.5, -0.5), scale="none", zooms=True)

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        return self.room, 0, 0, 0

    def draw(self, view: Viewport) -> Iterator[Layer]:
        rows, right = np.arange(self.rows), np.maximum(view.x(self.moved), view.left + self.style.line)
        yield Boxes(quads(view.left, view.y(rows - 0.38), right, view.y(rows + 0.38)), self.style.colour(0))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        return row_labels(view, self.titles, view.left - 0.4 * self.style.em, self.room, self.style, before=True)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        trial = self.trials[int(np.clip(round(view.value_at(x, y)[1]), 0, self.rows - 1))]
        names = list(self.results.names[trial.movers])
        tip = f"{trial.title} moves {count(len(names), 'object')}\n{listing(names)}"
        return Pick(tip.strip(), self.results.keys[trial.movers]) if view.top <= y <= view.bottom else None
