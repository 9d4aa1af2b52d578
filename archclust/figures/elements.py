"""The plot of one pair of elements, and what it shares with the grid of pairs and the ternary diagram."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.elements import QuantitiesSetting, Quantity, plotted_rows, quantity
from ..analysis.results import Results
from ..analysis.tables.shape import with_unit
from ..analysis.view_settings import SwitchSetting
from ..model.arrays import Bools, Floats
from ..model.messages import count
from .dividing_lines import DIVIDING_LINES, draw_dividing_lines
from .figure import Figure
from .labels import Placer
from .layers import Layer
from .outlines import ELLIPSE, outline_setting
from .scatter import POINT_SETTINGS, ScatterPlot
from .scene import Axis, NothingToDraw, Viewport
from .style import Style

AXES = QuantitiesSetting(key="elements.axes", title="Axes", axes=("Across", "Up"))
LOG_ACROSS = SwitchSetting(key="elements.log_across", title="Log across", default=True)
LOG_UP = SwitchSetting(key="elements.log_up", title="Log up", default=True)
LOG_REMARKS = {
    (True, True): "Both axes are logarithmic.",
    (True, False): "The horizontal axis is logarithmic.",
    (False, True): "The vertical axis is logarithmic.",
}
OUTLINE = outline_setting("elements.outline", default=ELLIPSE)


@dataclass(frozen=True, eq=False)
class PanelPoints:
    """The points of one panel, with a row for each of the `plotted_rows`."""

    points: Floats  # NaN where a value is missing
    replaced: Bools


class ElementScatter(ScatterPlot):
    """Leaves out the points that lack a value, draws replaced ones hollow, and remarks on both."""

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
        self.explain_hollow("Replaced")
        if (self.hollow & self.shown).any():
            self.remarks.append("Hollow points are replaced values, which were beyond a limit or zero.")
        if left_out := len(np.unique(keys[~complete])):
            self.remarks.append(f"Not drawn, for a missing value: {count(left_out, 'object')}.")


class PairScatter(ElementScatter):
    """A plot of one quantity against another, on which the user can draw dividing lines."""

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """The lines come first, so that their names have the best places."""
        lines = DIVIDING_LINES.lines(self.results.project, self.x, self.y)
        yield from draw_dividing_lines(lines, self.x, self.y, view, placer, self.style)
        yield from super().draw_names(view, placer)


def axis_quantities(results: Results, axes: QuantitiesSetting, logs: Sequence[bool], fewest: int) -> list[Quantity]:
    """Evaluate the quantity of each axis, as logarithms where `logs` says so. There must be at least `fewest`."""
    formulas = axes.formulas(results)
    if len(formulas) < fewest:
        raise NothingToDraw(f"This plot needs objects with at least {fewest} measurements.")
    quantities = []
    for formula, log in zip(formulas, logs):
        each = quantity(results, formula, positive=log)
        quantities.append(replace(each, values=np.log10(each.values)) if log else each)
    return quantities


def chose_over_two_axes(results: Results) -> bool:
    """Tell whether the user has set up a plot of more than one pair."""
    return len(AXES.chosen(results.project)) > 2


class ElementPlot(PairScatter):
    def __init__(self, results: Results, style: Style) -> None:
        logs = (LOG_ACROSS.value(results.project), LOG_UP.value(results.project))
        across, up = axis_quantities(results, AXES, logs, fewest=2)
        panel = PanelPoints(np.column_stack([across.values, up.values]), across.replaced | up.replaced)
        super().__init__(results, style, [panel])
        self.outline_classes(OUTLINE)
        self.fit_axes(with_unit(across.title, across.unit), with_unit(up.title, up.unit))
        self.x = _showing(self.x, across, log=logs[0])
        self.y = _showing(self.y, up, log=logs[1])
        self.caption = f"{up.title} against {across.title}."
        if any(logs) and not style.on_screen:  # there the ticked boxes say so
            self.remarks.insert(0, LOG_REMARKS[logs])


def _showing(axis: Axis, shown: Quantity, log: bool) -> Axis:
    """The unit is part of the subject, since limits and lines that were typed for another would be wrong."""
    (formula,) = AXES.value_for([shown.formula])
    return replace(axis, scale="log" if log else "linear", subject=(*formula, shown.unit))


ELEMENT_PLOT = Figure(
    title="Element plot",
    build=ElementPlot,
    caption="Two variables as measured.",
    settings=(AXES, LOG_ACROSS, LOG_UP, OUTLINE, *POINT_SETTINGS, DIVIDING_LINES),
)
