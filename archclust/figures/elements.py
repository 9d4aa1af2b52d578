"""The plot of one pair of elements, and what it shares with the grid of pairs and the ternary diagram."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.elements import QuantitiesSetting, Quantity, plotted_rows, quantity
from ..analysis.results import Results
from ..analysis.tables.shape import with_unit
from ..analysis.view_settings import ChoiceSetting, SwitchSetting
from ..engine.membership import ellipse
from ..model.arrays import Bools, Floats
from ..model.messages import count, listing
from .figure import Figure
from .layers import Layer, Text
from .scatter import POINT_LABEL_COLUMN, POINT_LABELS, SYMBOL_COLUMN, Outline, ScatterPlot, hull
from .scene import Axis, Margins, NothingToDraw, Viewport, padded
from .style import Style

AXES = QuantitiesSetting(key="elements.axes", title="Axes", axes=("Across", "Up"))
LOG_AXES = SwitchSetting(key="elements.log_axes", title="Log axes", default=True)
ELLIPSE = "ellipse"
HULL = "hull"
NO_OUTLINE = "none"
OUTLINE = ChoiceSetting(
    key="elements.outline",
    title="Outlines",
    titles={ELLIPSE: "90% ellipses", HULL: "Hulls", NO_OUTLINE: "No outlines"},
    default=ELLIPSE,
    letters=10,
    shows_title=False,
)


@dataclass(frozen=True, eq=False)
class PanelPoints:
    """The points of one panel, with a row for each of the `plotted_rows`."""

    points: Floats  # NaN where a value is missing
    replaced: Bools


class ElementScatter(ScatterPlot):
    """Leaves out the points that lack a value, draws replaced ones hollow, and says so above the plot."""

    def __init__(self, results: Results, style: Style, panels: list[PanelPoints]) -> None:
        object_keys = results.project.table.keys[plotted_rows(results)]
        keys = np.tile(object_keys, len(panels))
        points = np.vstack([panel.points for panel in panels])
        complete = np.isfinite(points).all(axis=1)
        if not complete.any():
            raise NothingToDraw("No object has all of these values. Choose other variables.")
        super().__init__(results, style, keys[complete], points[complete])
        self.hollow = np.concatenate([panel.replaced for panel in panels])[complete]
        self.panel = np.repeat(np.arange(len(panels)), len(object_keys))[complete]  # of each point
        self.objects_left_out = len(np.unique(keys[~complete]))
        self.outline_kind = OUTLINE.value(results.project)
        self.classes_without_outline: list[str] = []

    def outline_classes(self, among: Bools | None = None) -> list[Outline]:
        """Make the chosen outline of each class, and note the classes that can have none."""
        if self.outline_kind == NO_OUTLINE:
            return []
        outlines = []
        for members in self.classes(among):
            vertices = ellipse(members.points) if self.outline_kind == ELLIPSE else hull(members.points)
            if vertices is not None:
                outlines.append(Outline(vertices, members.look.colour))
            elif members.look.text not in self.classes_without_outline:
                self.classes_without_outline.append(members.look.text)
        return outlines

    def remarks(self) -> list[str]:
        """List the lines that stand above the plot."""
        about_points = []
        if self.hollow.any():
            about_points.append("Hollow: below detection or zero, and replaced.")
        if self.objects_left_out:
            about_points.append(f"{count(self.objects_left_out, 'object')} with a missing value not drawn.")
        lines = [" ".join(about_points)] if about_points else []
        if self.classes_without_outline:
            shape = "an ellipse" if self.outline_kind == ELLIPSE else "a hull"
            lines.append(f"Too small or too flat for {shape}: {listing(self.classes_without_outline)}.")
        return lines

    def remarks_height(self) -> float:
        return len(self.remarks()) * self.style.row

    def margins(self, width: float, height: float) -> Margins:
        return Margins(top=self.remarks_height())

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        for line, text in enumerate(self.remarks()):
            yield Text(view.left, (line + 0.7) * style.row, style.shortened(text, view.width), style.soft, "left")


def axis_quantities(results: Results, axes: QuantitiesSetting, log: bool, fewest: int) -> list[Quantity]:
    """Evaluate the quantity of each axis, as logarithms if `log`. There must be at least `fewest`."""
    formulas = axes.formulas(results)
    if len(formulas) < fewest:
        raise NothingToDraw(f"This plot needs objects with at least {fewest} measurements.")
    quantities = [quantity(results, formula, positive=log) for formula in formulas]
    if log:
        return [replace(each, values=np.log10(each.values)) for each in quantities]
    return quantities


def chose_over_two_axes(results: Results) -> bool:
    """Tell whether the user has set up a plot of more than one pair."""
    return len(AXES.chosen(results.project)) > 2


class ElementPlot(ElementScatter):
    def __init__(self, results: Results, style: Style) -> None:
        log = LOG_AXES.value(results.project)
        across, up = axis_quantities(results, AXES, log, fewest=2)
        panel = PanelPoints(np.column_stack([across.values, up.values]), across.replaced | up.replaced)
        super().__init__(results, style, [panel])
        self.outlines = self.outline_classes()
        self.fit_axes(with_unit(across.title, across.unit), with_unit(up.title, up.unit), log)
        self.x = _kept_near(self.x, self.points[:, 0])
        self.y = _kept_near(self.y, self.points[:, 1])


def _kept_near(axis: Axis, values: Floats) -> Axis:
    """The vast ellipse of a tiny group must not shrink the points to a speck."""
    low, high = padded(values, 0.6)
    return replace(axis, span=(max(axis.span[0], low), min(axis.span[1], high)))


ELEMENT_PLOT = Figure(
    title="Element plot",
    build=ElementPlot,
    caption="Two variables as measured. An ellipse holds 90% of new members.",
    settings=(AXES, LOG_AXES, POINT_LABELS, POINT_LABEL_COLUMN, OUTLINE, SYMBOL_COLUMN),
)
