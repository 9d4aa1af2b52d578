"""The comparison of recipes: each object's cluster under each, and how far they agree."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.categories import clusters_of, labels_in_use
from ..analysis.compare import COMPARISON, Comparison
from ..analysis.results import Results
from ..analysis.tables.comparison import comparison_at_k, recipe_rows
from ..model.arrays import Floats, Ints
from .colouring import numbered_looks
from .figure import Figure
from .labels import row_labels
from .layers import STAR, Boxes, Layer, Points, Text, quads
from .matrix import Matrix
from .objects import describe
from .rows import nearest_place, places_touched
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Viewport, runs
from .style import Style, legible_on, translucent

HALF_HEIGHT = 0.42  # of a strip, in rows


def _comparison(results: Results) -> Comparison:
    comparison = comparison_at_k(results)
    if not comparison:
        raise NothingToDraw("The recipes have not been compared for this K.")
    return comparison


class RecipeStrips(Scene):
    """A row for each recipe and a column for each object, so that an object that moves shows as a stripe.

    A click on a recipe's name gives its row as the `choice`.
    """

    sweeps = "box"

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        comparison = _comparison(results)
        k = results.k
        self.results = results
        self.recipes = recipe_rows(results, comparison)
        self.titles = [recipe.title for recipe in self.recipes]
        labels = np.array([recipe.labels for recipe in self.recipes])
        # By cluster, and within it the most loyal objects first.
        reference = results.labels if results.is_own_partition else comparison.reference(k)
        self.order = np.lexsort((*labels, -comparison.loyalty(k), reference))
        self.labels = labels[:, self.order]
        self.keys = results.keys[self.order]
        self.looks = numbered_looks(clusters_of(results), style)
        self.label_room = style.widest(self.titles, 19)
        self.x = Axis((-0.5, len(self.order) - 0.5), scale="none", zooms=True)
        self.y = Axis((len(self.titles) - 0.5, -0.5), scale="none")
        if not style.on_screen:
            patches = [replace(self.looks[label], symbol=None) for label in labels_in_use(labels.ravel())]
            self.legend = [LegendEntry("Cluster"), *patches, LegendEntry("Outlier", style.ink, STAR)]

    def margins(self, width: float, height: float) -> Margins:
        return Margins(left=self.label_room, top=self.style.em, right=3.6 * self.style.em)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        for row, labels in enumerate(self.labels):
            starts, stops = runs(labels)
            top = view.y(row - HALF_HEIGHT)
            bottom = view.y(row + HALF_HEIGHT)
            boxes = quads(view.x(starts - 0.5), top, view.x(stops - 0.5), bottom)
            for label in np.unique(labels):
                yield Boxes(boxes[labels[starts] == label], self.looks[label].colour)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        yield from row_labels(view, self.titles, view.left - 0.5 * style.em, self.label_room, style, before=True)
        heading = style.shortened("Objects, coloured by cluster; a star marks an outlier", view.width)
        yield Text(view.left, view.top - 0.7 * style.em, heading, style.soft, "left")
        yield from self._draw_jaccards(view)
        yield from self._draw_outliers(view)

    def _draw_jaccards(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        em = style.em
        middle = view.right + 2.2 * em
        yield Text(middle, view.top - 0.7 * em, "Jaccard", style.soft)
        for row, recipe in enumerate(self.recipes):
            colour = style.trust(recipe.rated_jaccard)
            box = quads(middle - 1.5 * em, view.y(row - HALF_HEIGHT), middle + 1.5 * em, view.y(row + HALF_HEIGHT))
            yield Boxes(box, colour)
            if view.y(1) - view.y(0) >= em and not np.isnan(recipe.total_jaccard):
                yield Text(middle, view.y(row), f"{recipe.total_jaccard:.2f}", legible_on(colour))

    def _draw_outliers(self, view: Viewport) -> Iterator[Layer]:
        column_of = np.argsort(self.order)
        for row, recipe in enumerate(self.recipes):
            x = view.x(column_of[list(recipe.outliers)])
            x = x[view.holds(x, view.top)]
            y = np.full(len(x), view.y(row))
            yield Points(x, y, "#ffffff", 0, 1.2 * self.style.em)
            yield Points(x, y, "#000000", STAR, 0.7 * self.style.em)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        """Veil the columns of the objects that are not selected."""
        chosen = np.isin(self.keys, selected)
        if not chosen.any():
            return
        starts, stops = runs(chosen)
        veiled = ~chosen[starts]
        lefts = view.x(starts[veiled] - 0.5).clip(view.left, view.right)
        rights = view.x(stops[veiled] - 0.5).clip(view.left, view.right)
        yield Boxes(quads(lefts, view.top, rights, view.bottom), translucent(self.style.paper, 0.65))

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        across, down = view.value_at(x, y)
        row = round(down)
        if not 0 <= row < len(self.titles):
            return None
        if x < view.left:
            if self.results.is_own_partition and self.recipes[row].method == self.results.method.name:
                return Pick("The clusters that the other tabs show")
            return Pick(f"Click to adopt {self.titles[row]}", choice=row)
        if not view.holds(x, y):
            return None
        column = nearest_place(across, len(self.keys))
        cluster = self.looks[self.labels[row, column]].text
        tip = f"{describe(self.results, self.keys[column])}\nHere, under {self.titles[row]}: {cluster}"
        return Pick(tip, self.keys[[column]])

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        columns, _ = view.value_at(outline[:, 0], outline[:, 1])
        return self.keys[places_touched(columns, len(self.keys))]


def _agreement_map(results: Results, style: Style) -> Scene:
    comparison = _comparison(results)
    titles = [entry.title for entry in comparison.entries]
    return Matrix(style, titles, comparison.agreement(results.k), "Agreement (ARI)", high_is_alike=True)


RECIPE_STRIPS = Figure(
    title="Recipes",
    build=RecipeStrips,
    caption="Each object's cluster under each recipe, with the total Jaccard.",
    needs=(COMPARISON,),
)
AGREEMENT_MAP = Figure(
    title="Agreement of recipes",
    build=_agreement_map,
    caption="The adjusted Rand index of each pair of recipes.",
    needs=(COMPARISON,),
    report_height=120,
)
