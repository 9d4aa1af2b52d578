"""A small plot for each of the variables that separate the classes best."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.results import Results
from ..analysis.summaries import SUMMARISED, separation_of
from ..analysis.tables.means import MEASURED, UNITS
from ..analysis.tables.separating import NO_VARIABLES
from ..analysis.tables.shape import with_unit
from ..analysis.view_settings import TextSetting
from ..engine.labels import UNGROUPED
from ..engine.quality import separation
from ..engine.transforms import rank_columns
from ..model.arrays import Floats, Ints
from ..model.chemistry import pretty
from .class_choices import SUMMARY_GROUP_CONTROL
from .figure import Figure
from .labels import SMALLEST_TYPE
from .layers import Boxes, Layer, Points, Segments, Text, quads
from .rows import nearest_place
from .scene import Axis, LegendEntry, NothingToDraw, Pick, Scene, Viewport, padded
from .shortening import shortened_apart
from .style import Style, mix
from .summarised import summarised
from .ticks import ticks

MOST_VARIABLES = 6
WIDEST_NAME = 7  # ems under a box

FIRST_VARIABLE = TextSetting(key="boxplots.first", title="The variable that comes first")


@dataclass(frozen=True, eq=False)
class BoxedVariable:
    title: str
    values: Floats  # of each object


@dataclass(frozen=True)
class BoxLayout:
    """How the panels lie on the page, and the names under their boxes."""

    columns: int
    width: float
    height: float
    name_room: float  # 0 if the names cannot be written
    upright: bool
    scale: float = 1


class BoxPlots(Scene):
    """In each panel the boxes stand at x = 0, 1, 2 and so on."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        if not results.has_variables:
            raise NothingToDraw(NO_VARIABLES)
        self.keys = results.keys
        shown = summarised(results, style)
        self.colouring = shown.colouring
        self.shown_labels = shown.labels
        self.remarks = shown.remarks
        labels = np.where(np.isin(self.colouring.labels, shown.labels), self.colouring.labels, UNGROUPED)
        self.variables = _best_variables(results, labels)
        self.is_shown = np.isin(self.colouring.labels, shown.labels)
        self.names = [self.colouring.looks[label].text for label in shown.labels]
        self.x = Axis((0, 1), scale="none")
        self.y = Axis((0, 1), scale="none")
        self.legend = [LegendEntry(entry.text, entry.colour) for entry in shown.legend]

    def _grid(self, view: Viewport) -> BoxLayout:
        """The names stand level under the boxes if they fit, or else upright. Failing that, the legend serves."""
        style = self.style
        columns = min(len(self.variables), self._most_columns(view))
        width = view.width / columns
        height = view.height / np.ceil(len(self.variables) / columns)
        pitch = (width - 4 * style.em) / len(self.names)
        widest = style.widest(self.names, WIDEST_NAME)
        if widest <= pitch - 0.2 * style.em:
            return BoxLayout(columns, width, height, name_room=pitch, upright=False)
        fits_upright = pitch >= SMALLEST_TYPE * style.row and widest <= 0.45 * height
        scale = min(pitch / style.row, 1)
        return BoxLayout(columns, width, height, name_room=widest if fits_upright else 0, upright=True, scale=scale)

    def _panels(self, view: Viewport) -> Iterator[tuple[BoxedVariable, Viewport]]:
        em = self.style.em
        grid = self._grid(view)
        names_height = grid.scale * grid.name_room + 0.7 * em if grid.upright else 1.5 * em
        xs = (-0.6, len(self.shown_labels) - 0.4)
        for place, variable in enumerate(self.variables):
            row, column = divmod(place, grid.columns)
            left = view.left + grid.width * column
            top = view.top + grid.height * row
            bottom = top + max(grid.height - names_height, 2 * em)
            values = variable.values[self.is_shown]
            ys = padded(values if np.isfinite(values).any() else [0])
            numbers = [tick.label for tick in ticks(Axis(ys), ys, (bottom - top) / (2 * em))]
            gutter = self.style.widest(numbers, 5) + 0.8 * em
            right = left + max(grid.width, gutter + em)
            yield variable, Viewport(left + gutter, top + 1.5 * em, right, bottom, xs, ys)

    def _most_columns(self, view: Viewport) -> int:
        if view.width > 3.2 * view.height and len(self.shown_labels) < 7:
            return 6
        return 3 if view.width > 0.9 * view.height else 2

    def _known_values(self, variable: BoxedVariable, label: int) -> Floats:
        return variable.values[(self.colouring.labels == label) & ~np.isnan(variable.values)]

    def trim(self, view: Viewport) -> Iterator[Layer]:
        grid = self._grid(view)
        for variable, panel in self._panels(view):
            yield from self._draw_axis(panel, variable.title)
            for place, label in enumerate(self.shown_labels):
                look = self.colouring.looks[label]
                yield from self._draw_box(panel, place, look, self._known_values(variable, label))
            if grid.name_room:
                yield from self._draw_names(panel, grid)

    def _draw_names(self, panel: Viewport, grid: BoxLayout) -> Iterator[Layer]:
        style = self.style
        for place, name in enumerate(shortened_apart(self.names, grid.name_room, style)):
            x = panel.x(place)
            if grid.upright:
                yield Text(x, panel.bottom + 0.3 * style.em, name, style.ink, "right", upright=True, scale=grid.scale)
            else:
                yield Text(x, panel.bottom + 0.7 * style.em, name, style.ink)

    def _draw_axis(self, panel: Viewport, title: str) -> Iterator[Layer]:
        style = self.style
        em = style.em
        marks = ticks(Axis(panel.ys), panel.ys, panel.height / (2 * em))
        ys = panel.y(np.array([tick.value for tick in marks]))
        yield Segments(quads(panel.left, ys, panel.right, ys), style.faint, 0.7 * style.line)
        for y, tick in zip(ys, marks):
            yield Text(panel.left - 0.3 * em, y, tick.label, style.soft, "right")
        middle = (panel.left + panel.right) / 2
        yield Text(middle, panel.top - 0.8 * em, style.shortened(title, panel.width + em), style.ink)

    def _draw_box(self, panel: Viewport, place: int, look: LegendEntry, values: Floats) -> Iterator[Layer]:
        if not values.size:
            return
        style = self.style
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75])
        # Within 1.5 interquartile ranges of the box is within 2 of its middle.
        within_whiskers = np.abs(values - (lower + upper) / 2) <= 2 * (upper - lower)
        least = values[within_whiskers].min(initial=lower)
        most = values[within_whiskers].max(initial=upper)
        beyond = values[~within_whiskers]
        left, middle, right = panel.x(place + np.array([-0.33, 0, 0.33]))
        yield Segments(quads(middle, panel.y(least), middle, panel.y(most)), look.colour, style.line)
        yield Boxes(quads(left, panel.y(upper), right, panel.y(lower)), mix(look.colour, style.paper, 0.55))
        yield Segments(quads(left, panel.y(median), right, panel.y(median)), style.ink, 1.2 * style.line)
        yield Points(np.full(len(beyond), middle), panel.y(beyond), look.colour, look.symbol or 0, 0.3 * style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        for variable, panel in self._panels(view):
            if panel.holds(x, y):
                label = self.shown_labels[nearest_place(panel.value_at(x, y)[0], len(self.shown_labels))]
                values = self._known_values(variable, label)
                median = f"median {np.median(values):.4g}" if values.size else "no values"
                tip = f"{self.colouring.classes.full_name(label)}, {variable.title}: {median}"
                return Pick(tip, self.keys[self.colouring.labels == label])
        return None

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        place_of_label = np.full(len(self.colouring.looks), np.nan)
        place_of_label[self.shown_labels] = np.arange(len(self.shown_labels))
        places = place_of_label[self.colouring.labels]
        chosen = np.isin(self.keys, selected) & ~np.isnan(places)
        for variable, panel in self._panels(view):
            shown = chosen & ~np.isnan(variable.values)
            x = panel.x(places[shown])
            yield Points(x, panel.y(variable.values[shown]), self.style.ink, 0, 0.35 * self.style.em)


def _best_variables(results: Results, labels: Ints) -> list[BoxedVariable]:
    prepared = results.prepared
    frame = prepared.measured if UNITS.value(results.project) == MEASURED else prepared.transformed
    if frame.names == prepared.transformed.names:
        shares = separation_of(prepared.transformed.values, labels)
    else:  # the transform made new variables, so the measured ones are judged by their ranks
        shares = separation(rank_columns(frame.values), labels)
    columns = np.argsort(-shares, kind="stable").tolist()
    first = FIRST_VARIABLE.value(results.project)
    columns.sort(key=lambda column: frame.names[column] != first)
    return [
        BoxedVariable(with_unit(pretty(frame.names[column]), frame.units[column]), frame.values[:, column])
        for column in columns[:MOST_VARIABLES]
    ]


BOX_PLOTS = Figure(
    title="Box plots",
    build=BoxPlots,
    caption="The variables that best separate the classes: median, quartiles, and whiskers to the last value within "
    "1.5 interquartile ranges.",
    settings=(SUMMARISED, UNITS, FIRST_VARIABLE, SUMMARY_GROUP_CONTROL),
)
