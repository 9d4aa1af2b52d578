"""The share of the variance on each principal component."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import Results
from ..analysis.view_settings import SwitchSetting
from .biplot import COMPONENTS
from .figure import Figure
from .layers import Boxes, Curve, Layer, Points, quads
from .scene import Axis, Pick, Scene, Viewport
from .style import Style, translucent

MOST_COMPONENTS = 12

SHOW_SCREE = SwitchSetting(
    key="scree.shown", title="Scree", default=False, help="The share of the variance on each component"
)


class Scree(Scene):
    """The bars of the biplot's two components are in colour."""

    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        self.shares = 100 * results.projection.shares[:MOST_COMPONENTS]
        self.numbers = np.arange(1, len(self.shares) + 1)
        self.chosen = np.isin(self.numbers, COMPONENTS.among(results.project, len(results.projection.shares)))
        self.x = Axis((0.4, len(self.shares) + 0.6), "Component", "whole")
        self.y = Axis((0, 104), "% of variance, and cumulative")

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        bars = quads(view.x(self.numbers - 0.38), view.y(self.shares), view.x(self.numbers + 0.38), view.bottom)
        yield Boxes(bars[self.chosen], style.colour(0))
        yield Boxes(bars[~self.chosen], translucent(style.ink, 0.3))
        x = view.x(self.numbers)
        cumulative = view.y(self.shares.cumsum())
        yield Curve(x, cumulative, style.ink, style.line)
        yield Points(x, cumulative, style.ink, 0, 0.4 * style.em)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        place = np.abs(view.x(self.numbers) - x).argmin()
        so_far = self.shares.cumsum()[place]
        return Pick(f"Component {self.numbers[place]}: {self.shares[place]:.1f}%, and {so_far:.1f}% so far")


SCREE_PLOT = Figure(
    title="Scree plot",
    build=Scree,
    caption="The share of the variance on each principal axis.",
    settings=(COMPONENTS,),
    report_height=55,
)
