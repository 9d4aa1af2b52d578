"""Each class's mean of each transformed variable."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import Results
from ..analysis.summaries import SUMMARISED, plural_title, separation_of
from ..analysis.tables.separating import NO_VARIABLES
from ..engine.transforms import spread
from ..model.chemistry import pretty
from .class_choices import SUMMARY_GROUP_CONTROL
from .figure import Figure
from .labels import column_labels
from .layers import Curve, Layer, Points, Segments, quads
from .rows import nearest_place
from .scene import Axis, Margins, NothingToDraw, Pick, Scene, Viewport, padded
from .style import Style
from .summarised import summarised

MOST_VARIABLES = 60


class Profiles(Scene):
    """A line for each class, in standard deviations from the mean of all."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        if not results.has_variables:
            raise NothingToDraw(NO_VARIABLES)
        transformed = results.prepared.transformed
        shown = summarised(results, style)
        self.colouring = shown.colouring
        self.shown_labels = shown.labels
        self.legend = shown.legend
        self.remarks = shown.remarks
        shares = separation_of(transformed.values, self.colouring.labels)
        best_separating = np.argsort(-shares, kind="stable")[:MOST_VARIABLES]
        columns = np.sort(best_separating)
        values = transformed.values[:, columns]
        centred = np.nan_to_num(values - np.nanmean(values, axis=0))

        self.keys = results.keys
        means = [centred[self.colouring.labels == label].mean(axis=0) for label in self.shown_labels]
        self.means = np.array(means) / spread(centred)  # classes × variables
        self.names = [pretty(transformed.names[column]) for column in columns]
        self.label_room = style.widest(self.names, 11)
        self.x = Axis((-0.5, len(columns) - 0.5), scale="none")
        # The means of a class that holds every object are all 0, but for rounding, which must not set the scale.
        extent = self.means if np.abs(self.means).max() > 1e-9 else [-1, 1]
        self.y = Axis(padded(extent), "Mean (SDs from overall)")
        self.caption = (
            f"The means of the {plural_title(self.colouring.classes)} in each transformed variable, "
            "in standard deviations from the mean of all objects."
        )
        if len(columns) < len(transformed.names):
            self.caption += f" Only the {len(columns)} variables that separate them best are shown."

    def margins(self, width: float, height: float) -> Margins:
        return Margins(bottom=self.label_room)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        x = view.x(np.arange(len(self.names)))
        yield Segments(quads(x, view.top, x, view.bottom), style.faint, 0.6 * style.line)
        yield Segments(quads(view.left, view.y(0), view.right, view.y(0)), style.soft, style.line)
        for label, means in zip(self.shown_labels, self.means):
            look = self.colouring.looks[label]
            yield Curve(x, view.y(means), look.colour, 1.3 * style.line)
            yield Points(x, view.y(means), look.colour, look.symbol or 0, 0.55 * style.em)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        return column_labels(view, self.names, view.bottom + 0.3 * self.style.em, self.label_room, self.style)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        column = nearest_place(view.value_at(x, y)[0], len(self.names))
        line = np.abs(view.y(self.means[:, column]) - y).argmin()
        label = self.shown_labels[line]
        tip = f"{self.colouring.classes.full_name(label)}, {self.names[column]}: {self.means[line, column]:+.2f} SD"
        return Pick(tip, self.keys[self.colouring.labels == label])


PROFILES = Figure(
    title="Profiles",
    build=Profiles,
    caption="Each class's mean of each transformed variable.",
    settings=(SUMMARISED, SUMMARY_GROUP_CONTROL),
    report_height=70,
)
