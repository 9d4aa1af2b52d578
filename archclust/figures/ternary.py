"""Three elements, as shares of their sum."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.elements import Quantity
from ..analysis.results import Results
from ..model.arrays import Floats
from ..model.units import conversion
from .elements import AXES, OUTLINE, ElementScatter, PanelPoints, axis_quantities, chose_over_two_axes
from .figure import Figure
from .labels import Placer
from .layers import Curve, Layer, Segments, Text
from .outlines import HULL, NO_OUTLINE, outline_setting
from .scatter import POINT_SETTINGS
from .scene import Axis, Viewport
from .style import Style

TRIANGLE = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])  # the top, the left and the right
GRID_SHARES = np.array([0.2, 0.4, 0.6, 0.8])

CORNERS = replace(AXES, axes=("Top", "Left", "Right"))
# An ellipse would spill out of the triangle.
HULLS_ONLY = outline_setting(OUTLINE.key, default=HULL, kinds=(HULL, NO_OUTLINE))


class Ternary(ElementScatter):
    framed = False
    takes_legend_below = False
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        self.quantities = axis_quantities(results, CORNERS, logs=(False, False, False), fewest=3)
        super().__init__(results, style, [_in_triangle(self.quantities)])
        self.outline_classes(HULLS_ONLY)
        self.x = Axis((-0.1, 1.1), scale="none", zooms=True)
        self.y = Axis((-0.13, 0.96), scale="none", zooms=True)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        yield from self._draw_triangle(view)
        yield from super().draw(view)

    def placer(self, view: Viewport) -> Placer:
        placer = super().placer(view)
        placer.reserve(layer for layer in self._draw_triangle(view) if isinstance(layer, Text))
        return placer

    def _draw_triangle(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        corners = np.column_stack([view.x(TRIANGLE[:, 0]), view.y(TRIANGLE[:, 1])])
        for corner, each in enumerate(self.quantities):
            yield from self._draw_grid(np.roll(corners, -corner, axis=0))
            x, y = corners[corner]
            ems_below = -0.9 if corner == 0 else 1.1
            yield Text(x, y + ems_below * style.em, each.title, style.ink)
        ring = corners[[0, 1, 2, 0]]
        yield Curve(ring[:, 0], ring[:, 1], style.soft, style.line)

    def _draw_grid(self, corners: Floats) -> Iterator[Layer]:
        """The lines of equal share of the first corner's quantity, each with its percentage."""
        style = self.style
        apex, following, preceding = corners
        starts = preceding + GRID_SHARES[:, None] * (apex - preceding)
        ends = following + GRID_SHARES[:, None] * (apex - following)
        yield Segments(np.hstack([starts, ends]), style.faint, style.line)
        outward = (preceding - following) / np.linalg.norm(preceding - following)
        for (x, y), share in zip(starts + 1.1 * style.em * outward, GRID_SHARES):
            yield Text(x, y, f"{100 * share:.0f}", style.soft)


def _in_triangle(quantities: list[Quantity]) -> PanelPoints:
    """All three are put in the first one's unit. A negative value counts as a replaced zero."""
    unit = quantities[0].unit
    parts = np.column_stack([each.values * (conversion(each.unit, unit) or 1) for each in quantities])
    replaced = np.any([each.replaced for each in quantities], axis=0) | (parts < 0).any(axis=1)
    parts = parts.clip(0)
    totals = parts.sum(axis=1, keepdims=True)
    shares = parts / np.where(totals > 0, totals, np.nan)
    return PanelPoints(shares @ TRIANGLE, replaced)


TERNARY = Figure(
    title="Ternary diagram",
    build=Ternary,
    caption="Three variables, as percentages of their sum.",
    settings=(CORNERS, HULLS_ONLY, *POINT_SETTINGS),
    exported_if=chose_over_two_axes,
)
