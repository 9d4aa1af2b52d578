"""The diagrams that name volcanic rocks: total alkali against silica, and potash against silica."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.elements import plotted_rows
from ..analysis.results import Results
from ..analysis.view_settings import SwitchSetting
from ..analysis.volatile_free import oxides_of
from ..model.arrays import Floats
from ..model.chemistry import pretty
from ..model.messages import ArchClustError
from .class_choices import CLASS_NAMES
from .dividing_lines import DIVIDING_LINES
from .elements import PairScatter, PanelPoints
from .figure import Figure
from .labels import Placer
from .layers import Boxes, Curve, Layer, Text, quads
from .outlines import NO_OUTLINE, outline_setting
from .rock_fields import ALKALI_SILICA, POTASSIUM_SILICA, Classification
from .scatter import POINT_SETTINGS
from .scene import Axis, NothingToDraw, Span, Viewport, padded
from .style import Style, translucent

LARGEST_NAMES = 0.9  # of the style's type
SMALLEST_NAMES = 0.7

VOLATILE_FREE = SwitchSetting(
    key="rocks.volatile_free",
    title="Volatile-free",
    default=True,
    help="Recalculate the major oxides to 100% without water and carbon dioxide, as the classification asks",
)
SHOW_FIELDS = SwitchSetting(key="rocks.fields", title="Fields", default=True)
ROCK_CLASS_NAMES = replace(CLASS_NAMES, key="rocks.class_names", default=False)  # they would hide the boundaries
ROCK_OUTLINE = outline_setting("rocks.outline", default=NO_OUTLINE)


class RockDiagram(PairScatter):
    class_names = ROCK_CLASS_NAMES

    def __init__(self, results: Results, style: Style, classification: Classification) -> None:
        project = results.project
        elements = ["Si", *classification.elements]
        volatile_free = VOLATILE_FREE.value(project)
        try:
            oxides = oxides_of(
                project.table, plotted_rows(results), elements, volatile_free, results.recipe.limit_share
            )
        except ArchClustError as refusal:
            raise NothingToDraw(str(refusal)) from refusal
        silica, *alkalis = oxides.per_cent.values()
        points = np.column_stack([silica, np.sum(alkalis, axis=0)])
        super().__init__(results, style, [PanelPoints(points, oxides.has_limit)])
        self.remarks[:0] = oxides.remarks
        self.classification = classification
        self.shows_fields = SHOW_FIELDS.value(project)
        self.outline_classes(ROCK_OUTLINE)

        corners = np.array(classification.corners)
        alkali_title = " + ".join(map(pretty, list(oxides.per_cent)[1:]))
        self.x = _oxide_axis("SiO₂", corners[:, 0], self.points[self.shown, 0])
        self.y = _oxide_axis(alkali_title, corners[:, 1], self.points[self.shown, 1])

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """The fields lie over the points, and every other name keeps clear of theirs."""
        if self.shows_fields:
            for boundary in self.classification.boundaries:
                x, y = np.array(boundary).T
                yield Curve(view.x(x), view.y(y), self.style.ink, 0.8 * self.style.line)
            yield from self._draw_field_names(view, placer)
        yield from super().draw_names(view, placer)

    def _draw_field_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """All have one size. If that would be too small to read, all are short."""
        style = self.style
        names = self.classification.names
        per_cent = view.x(1) - view.x(0)
        fitting = [name.room * per_cent / max(map(style.measure, name.text.split("\n"))) for name in names]
        scale = min(LARGEST_NAMES, *fitting)
        are_short = scale < SMALLEST_NAMES
        if are_short:
            scale = SMALLEST_NAMES
        height = scale * style.em
        for name in names:
            lines = [name.short] if are_short else name.text.split("\n")
            x = view.x(name.at[0])
            for number, line in enumerate(lines):
                y = view.y(name.at[1]) + (number - (len(lines) - 1) / 2) * height
                half_width = scale * style.measure(line) / 2
                if view.holds(x - half_width, y) and view.holds(x + half_width, y):
                    text = Text(x, y, line, style.ink, scale=scale)
                    placer.reserve([text])
                    box = quads(x - half_width, y - height / 2, x + half_width, y + height / 2)
                    yield Boxes(box, translucent(style.paper, 0.6))
                    yield text


def _oxide_axis(name: str, always_shown: Floats, values: Floats) -> Axis:
    low, high = padded(values, 0.03)
    span: Span = (max(0, min(always_shown[0], low)), max(always_shown[1], high))
    return Axis(span, f"{name} (wt%)", zooms=True, subject=("rocks", name))


ROCK_POINT_SETTINGS = [ROCK_CLASS_NAMES if setting is CLASS_NAMES else setting for setting in POINT_SETTINGS]
SETTINGS = (VOLATILE_FREE, SHOW_FIELDS, ROCK_OUTLINE, *ROCK_POINT_SETTINGS, DIVIDING_LINES)
ALKALI_SILICA_PLOT = Figure(
    title="Alkali–silica diagram",
    build=lambda results, style: RockDiagram(results, style, ALKALI_SILICA),
    caption="Total alkali against silica, with the fields of volcanic rocks (Le Bas et al. 1986).",
    settings=SETTINGS,
    report_height=115,
)
POTASSIUM_SILICA_PLOT = Figure(
    title="Potash–silica diagram",
    build=lambda results, style: RockDiagram(results, style, POTASSIUM_SILICA),
    caption="K₂O against SiO₂, with the series of volcanic rocks (Peccerillo & Taylor 1976).",
    settings=SETTINGS,
)
