"""A figure's legend, in columns beside the plot, or in rows under it where those take less of the page."""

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
HEADING_ROOM = 0.9
LOOSE_LINE = 1.3
TIGHT_LINE = 1.1
LOWEST_TOP = 2.0
PADDING = 0.25  # above and below the rows under a plot

# Shares of the page's width
ROOM_FOR_ONE_TEXT = 0.25
ROOM_FOR_COLUMNS = 0.45


@dataclass(frozen=True, eq=False)
class LegendBeside:
    """Columns at the right of the page. Lengths are on the page."""

    style: Style
    columns: list[list[LegendEntry]]
    widths: list[float]  # of each column
    line_height: float
    height: float = 0  # that it takes from the plot

    @classmethod
    def of(cls, scene: Scene, page_width: float, page_height: float) -> "LegendBeside":
        """Fit the scene's legend to a page. Entries for which there is no room even so are counted in its last line."""
        style = scene.style
        em = style.em
        entries = list(scene.legend) if style.legend else []
        room_down = page_height - LOWEST_TOP * em
        most_lines = max(int(room_down / (TIGHT_LINE * em)), 2)
        widest_text = min(WIDEST_TEXT, ROOM_FOR_ONE_TEXT * page_width / em)
        wrapped = [line for entry in entries for line in _wrapped(entry, widest_text * em, style)]
        if len(wrapped) <= most_lines:
            entries = wrapped
        line_height = em * (LOOSE_LINE if len(entries) * LOOSE_LINE * em <= room_down else TIGHT_LINE)
        if len(entries) <= most_lines:
            columns = [entries] if entries else []
            return cls(style, columns, _widths(columns, widest_text, style), line_height)

        room_across = ROOM_FOR_COLUMNS * page_width / em
        columns = _in_columns(entries, most_lines)
        widths = _widths(columns, widest_text, style)
        if sum(widths) <= room_across * em:
            return cls(style, columns, widths, line_height)

        narrowest = style.widest([entry.text for entry in entries if entry.colour], NARROWEST_TEXT) / em
        most_columns = max(int(room_across / (narrowest + SWATCH_ROOM)), 1)
        if len(entries) > most_columns * most_lines:
            kept = most_columns * most_lines - 1
            entries = [*entries[:kept], LegendEntry(f"and {len(entries) - kept} more")]
        columns = _in_columns(entries, most_lines)
        widest_text = min(widest_text, room_across / len(columns) - SWATCH_ROOM)
        return cls(style, columns, _widths(columns, widest_text, style), line_height)

    @property
    def width(self) -> float:
        return sum(self.widths)

    def draw(self, page_width: float, page_height: float, plot_top: float) -> Iterator[Layer]:
        """Draw the legend at the right of the page, level with the top of the plot unless that is low."""
        top = min(plot_top, LOWEST_TOP * self.style.em)
        left = page_width - self.width
        for column, width in zip(self.columns, self.widths):
            for line, entry in enumerate(_cut_to(column, width, self.style)):
                yield from _draw_entry(entry, left, top + (line + 0.5) * self.line_height, self.style)
            left += width


@dataclass(frozen=True, eq=False)
class LegendBelow:
    """Rows at the foot of the page, in which the entries follow each other as words do."""

    style: Style
    rows: list[list[LegendEntry]]
    width: float = 0  # that it takes from the plot

    @classmethod
    def of(cls, scene: Scene, page_width: float) -> "LegendBelow":
        """Break the scene's legend into rows. Each heading starts one."""
        style = scene.style
        rows: list[list[LegendEntry]] = []
        room = 0.0
        for entry in scene.legend:
            width = _width_in_a_row(entry, style)
            if width > room or not entry.colour:
                rows.append([])
                room = page_width
            rows[-1].append(entry)
            room -= width
        return cls(style, rows)

    @property
    def height(self) -> float:
        return (len(self.rows) * LOOSE_LINE + 2 * PADDING) * self.style.em

    def draw(self, page_width: float, page_height: float, plot_top: float) -> Iterator[Layer]:
        top = page_height - self.height + PADDING * self.style.em
        for line, row in enumerate(self.rows):
            left = 0.0
            for entry in row:
                yield from _draw_entry(entry, left, top + (line + 0.5) * LOOSE_LINE * self.style.em, self.style)
                left += _width_in_a_row(entry, self.style)


def legend_of(scene: Scene, page_width: float, page_height: float) -> LegendBeside | LegendBelow:
    """Fit the scene's legend to a page. It goes under the plot if it may, and several columns would cost more."""
    beside = LegendBeside.of(scene, page_width, page_height)
    if len(beside.columns) < 2 or not scene.takes_legend_below:
        return beside
    below = LegendBelow.of(scene, page_width)
    widest = max(_width_in_a_row(entry, scene.style) for entry in scene.legend)
    if widest <= page_width and below.height / page_height < beside.width / page_width:
        return below
    return beside


def _width_in_a_row(entry: LegendEntry, style: Style) -> float:
    return style.measure(entry.text) + (SWATCH_ROOM if entry.colour else HEADING_ROOM) * style.em


def height_for_one_column(scene: Scene) -> float:
    """Give the height of a wide page on which the scene's legend has one column, with every name whole."""
    style = scene.style
    if not style.legend:
        return 0
    lines = sum(len(_wrapped(entry, WIDEST_TEXT * style.em, style)) for entry in scene.legend)
    return (LOWEST_TOP + (lines + 0.5) * TIGHT_LINE) * style.em


def _wrapped(entry: LegendEntry, room: float, style: Style) -> list[LegendEntry]:
    """Break a name that is too wide between its words. A heading stays on one line."""
    if not entry.colour or style.measure(entry.text) <= room:
        return [entry]
    first, *words = entry.text.split(" ")
    lines = [first]
    for word in words:
        longer = f"{lines[-1]} {word}"
        if style.measure(longer) <= room:
            lines[-1] = longer
        else:
            lines.append(word)
    return [replace(entry, text=line, continues=place > 0) for place, line in enumerate(lines)]


def _in_columns(entries: list[LegendEntry], most_lines: int) -> list[list[LegendEntry]]:
    """As few columns as will do, of even lengths."""
    count = math.ceil(len(entries) / most_lines)
    lines = math.ceil(len(entries) / count)
    return [entries[start : start + lines] for start in range(0, len(entries), lines)]


def _widths(columns: list[list[LegendEntry]], most_ems: float, style: Style) -> list[float]:
    widths = []
    for column in columns:
        names = style.widest([entry.text for entry in column if entry.colour], most_ems)
        headings = style.widest([entry.text for entry in column if not entry.colour], most_ems)
        widths.append(max(names + SWATCH_ROOM * style.em, headings + HEADING_ROOM * style.em))
    return widths


def _cut_to(column: list[LegendEntry], width: float, style: Style) -> list[LegendEntry]:
    """A heading also has the room of a swatch."""
    texts = shortened_apart([entry.text for entry in column], width - 2.1 * style.em, style)
    return [
        replace(entry, text=text if entry.colour else style.shortened(entry.text, width - 0.8 * style.em))
        for entry, text in zip(column, texts)
    ]


def _draw_entry(entry: LegendEntry, left: float, y: float, style: Style) -> Iterator[Layer]:
    if entry.colour:
        if not entry.continues:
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
