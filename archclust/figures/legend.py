"""A figure's legend, in as many columns as its entries need and the page can spare."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .layers import Boxes, Layer, Points, Text, quads
from .scene import LegendEntry, Scene
from .shortening import shortened_apart
from .style import Style

# In ems
WIDEST_TEXT = 11
NARROWEST_TEXT = 5  # to which names may be cut, to make room for another column
SWATCH_ROOM = 2.2
LOOSE_LINE = 1.3
TIGHT_LINE = 1.1
LOWEST_TOP = 2.0

# Shares of the page's width
ROOM_FOR_ONE_TEXT = 0.25
ROOM_FOR_COLUMNS = 0.45


@dataclass(frozen=True, eq=False)
class Legend:
    """Lengths are on the page."""

    style: Style
    columns: list[list[LegendEntry]]
    widths: list[float]  # of each column
    line_height: float

    @classmethod
    def of(cls, scene: Scene, page_width: float, page_height: float) -> "Legend":
        """Fit the scene's legend to a page. Entries for which there is no room even so are counted in its last line."""
        style = scene.style
        em = style.em
        entries = list(scene.legend) if style.legend else []
        room_down = page_height - LOWEST_TOP * em
        line_height = em * (LOOSE_LINE if len(entries) * LOOSE_LINE * em <= room_down else TIGHT_LINE)
        most_lines = max(int(room_down / line_height), 2)
        widest_text = min(WIDEST_TEXT, ROOM_FOR_ONE_TEXT * page_width / em)
        if len(entries) <= most_lines:
            columns = [entries] if entries else []
            return cls(style, columns, _widths(columns, widest_text, style), line_height)

        room_across = ROOM_FOR_COLUMNS * page_width / em
        narrowest = style.widest([entry.text for entry in entries if entry.colour], NARROWEST_TEXT) / em
        most_columns = max(int(room_across / (narrowest + SWATCH_ROOM)), 1)
        if len(entries) > most_columns * most_lines:
            kept = most_columns * most_lines - 1
            entries = [*entries[:kept], LegendEntry(f"and {len(entries) - kept} more")]
        count = math.ceil(len(entries) / most_lines)
        lines = math.ceil(len(entries) / count)
        columns = [entries[start : start + lines] for start in range(0, len(entries), lines)]
        widest_text = min(widest_text, room_across / count - SWATCH_ROOM)
        return cls(style, columns, _widths(columns, widest_text, style), line_height)

    @property
    def width(self) -> float:
        return sum(self.widths)

    def draw(self, page_width: float, plot_top: float) -> Iterator[Layer]:
        """Draw the legend at the right of the page, level with the top of the plot unless that is low."""
        top = min(plot_top, LOWEST_TOP * self.style.em)
        left = page_width - self.width
        for column, width in zip(self.columns, self.widths):
            for line, entry in enumerate(_cut_to(column, width, self.style)):
                yield from _draw_entry(entry, left, top + (line + 0.5) * self.line_height, self.style)
            left += width


def _widths(columns: list[list[LegendEntry]], most_ems: float, style: Style) -> list[float]:
    return [style.widest([entry.text for entry in column], most_ems) + SWATCH_ROOM * style.em for column in columns]


def _cut_to(column: list[LegendEntry], width: float, style: Style) -> list[LegendEntry]:
    """A heading also has the room of a swatch."""
    texts = shortened_apart([entry.text for entry in column], width - 2.1 * style.em, style)
    return [
        replace(entry, text=text if entry.colour else style.shortened(entry.text, width - 0.8 * style.em))
        for entry, text in zip(column, texts)
    ]


def _draw_entry(entry: LegendEntry, left: float, y: float, style: Style) -> Iterator[Layer]:
    if entry.colour:
        yield _swatch(entry, left + 0.8 * style.em, y, style)
        x = left + 1.7 * style.em
        ink = style.ink
    else:
        x = left + 0.4 * style.em
        ink = style.soft
    yield Text(x, y, entry.text, ink, align="left")


def _swatch(entry: LegendEntry, x: float, y: float, style: Style) -> Layer:
    if entry.symbol is None:
        half = 0.45 * style.em
        return Boxes(quads(x - half, y - half, x + half, y + half), entry.colour)
    return Points(np.array([x]), np.array([y]), entry.colour, entry.symbol, 0.72 * style.em, entry.hollow)
