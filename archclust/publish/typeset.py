"""Flowing headings, paragraphs, tables and figures down A4 pages. Lengths are in points."""

import math
from dataclasses import dataclass

import numpy as np

from ..analysis.tables.shape import Field, ResultTable
from ..figures.layers import Boxes, Segments, Text, quads
from ..figures.layout import compose, viewport
from ..figures.scene import Scene
from ..figures.style import Style, cell_colour
from .figures import grown_height
from .printer import POINTS_IN_MM, Paper

PAGE_WIDTH = 210 * POINTS_IN_MM
PAGE_HEIGHT = 297 * POINTS_IN_MM
MARGIN = 18 * POINTS_IN_MM
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
TEXT_HEIGHT = PAGE_HEIGHT - 2 * MARGIN
HEADING_SCALE = 1.3
BOLD_WIDENING = 1.15
MOST_ROWS = 80
MOST_COLUMNS = 45
ROWS_KEPT_WITH_HEADER = 12


@dataclass(frozen=True, eq=False)
class _PrintedColumn:
    field: Field
    width: float
    holds_text: bool

    @property
    def top_line(self) -> str:
        return self.field.header.split("\n")[0]

    @property
    def header_lines(self) -> list[str]:
        """Always two. A header of one line stands on the lower."""
        return ["", *self.field.header.split("\n")][-2:]


class Typesetter:
    """Sets each thing below the last, and turns the page when it is full. The result is `pages`."""

    def __init__(self, style: Style, footer: str) -> None:
        self.style = style
        self.footer = footer
        self.line_height = 1.45 * style.em
        self.pages: list[Paper] = []
        self._y = PAGE_HEIGHT  # down from the top; as if a page were full, so that the first thing starts one

    def blank_line(self) -> None:
        self._y += self.line_height

    def heading(self, text: str, lines_kept_with: int = 4) -> None:
        """Set a heading, on a new page unless this many lines would fit below it."""
        self.blank_line()
        for line in self._wrapped(text, TEXT_WIDTH / HEADING_SCALE / BOLD_WIDENING):
            self._make_room((2 + lines_kept_with) * self.line_height)
            self._put(Text(MARGIN, self._middle, line, self.style.ink, "left", scale=HEADING_SCALE, bold=True))
            self._y += 1.6 * self.line_height

    def paragraph(self, text: str, soft: bool = False) -> None:
        colour = self.style.soft if soft else self.style.ink
        for line in self._wrapped(text, TEXT_WIDTH):
            self._make_room(self.line_height)
            self._put(Text(MARGIN, self._middle, line, colour, "left"))
            self._y += self.line_height
        self._y += 0.4 * self.line_height

    def figure(self, scene: Scene, height: float, caption: str) -> None:
        """Set a figure above its caption. One with more labelled rows than a page holds goes on over several."""
        caption_height = len(self._wrapped(caption, TEXT_WIDTH)) * self.line_height
        axes_height = height - viewport(scene, TEXT_WIDTH, height).height
        rows_height = grown_height(scene, TEXT_WIDTH, height) - axes_height
        room_for_rows = TEXT_HEIGHT - axes_height - caption_height - self.line_height
        parts = math.ceil(rows_height / room_for_rows)
        row_edges = np.unique(np.linspace(0, scene.rows, parts + 1).round()) - 0.5
        for part in range(parts):
            zoom = None
            part_caption = caption
            if parts > 1:
                zoom = (scene.x.span, (row_edges[part + 1], row_edges[part]))
                part_caption = f"{caption} ({part + 1} of {parts})"
            part_height = grown_height(scene, TEXT_WIDTH, height, zoom)
            self._make_room(part_height + caption_height)
            self.pages[-1].put_picture(compose(scene, TEXT_WIDTH, part_height, zoom), MARGIN, self._y)
            self._y += part_height
            self.paragraph(part_caption, soft=True)
        self.blank_line()

    def table(self, table: ResultTable, caption: str) -> None:
        """Set a table below its caption. One too wide for the page is cut into several, each with the first column."""
        rows = range(min(len(table), MOST_ROWS))
        first, *others = (self._printed_column(field, rows) for field in table.fields[:MOST_COLUMNS])
        caption = f"{caption} {table.note}"
        if len(table) > MOST_ROWS or len(table.fields) > MOST_COLUMNS:
            caption += " The workbook has the rest."
        self._make_room((min(len(rows), ROWS_KEPT_WITH_HEADER) + 6) * self.line_height)
        self.paragraph(caption, soft=True)
        while others:
            fitting = _columns_that_fit(others, TEXT_WIDTH - first.width)
            self._grid([first, *others[:fitting]], rows)
            others = others[fitting:]

    def _printed_column(self, field: Field, rows: range) -> _PrintedColumn:
        texts = field.header.split("\n") + [field.text(row) for row in rows]
        width = self.style.widest(texts, 24) + 1.2 * self.style.em
        holds_text = any(isinstance(field.values[row], str) for row in rows)
        return _PrintedColumn(field, width, holds_text)

    def _grid(self, columns: list[_PrintedColumn], rows: range) -> None:
        edges = MARGIN + np.cumsum([0, *(column.width for column in columns)])
        for row in rows:
            if row == 0:
                self._make_room((min(len(rows), ROWS_KEPT_WITH_HEADER) + 2) * self.line_height)
                self._header(columns, edges)
            elif not self._has_room(self.line_height):
                self._turn_page()
                self._header(columns, edges)
            if not self.style.greyscale:
                self._shade_row(columns, edges, row)
            self._cells(columns, edges, [column.field.text(row) for column in columns])
        self.blank_line()

    def _header(self, columns: list[_PrintedColumn], edges: np.ndarray) -> None:
        for line in range(2):
            texts = [column.header_lines[line] for column in columns]
            if any(texts):
                self._cells(columns, edges, texts)
        rule = quads(edges[0], self._y, edges[-1], self._y)
        self._put(Segments(rule, self.style.ink, 0.6 * self.style.line))

    def _shade_row(self, columns: list[_PrintedColumn], edges: np.ndarray, row: int) -> None:
        for column, left, right in zip(columns, edges, edges[1:]):
            colour = cell_colour(column.field, row)
            if colour:
                self._put(Boxes(quads(left, self._y + 0.5, right, self._y + self.line_height), colour))

    def _cells(self, columns: list[_PrintedColumn], edges: np.ndarray, texts: list[str]) -> None:
        """Set one line of a table, with text to the left of its cell and numbers to the right."""
        padding = 0.5 * self.style.em
        for column, text, left, right in zip(columns, texts, edges + padding, edges[1:] - padding):
            shown = self.style.shortened(text, right - left)
            if column.holds_text:
                self._put(Text(left, self._middle, shown, self.style.ink, "left"))
            else:
                self._put(Text(right, self._middle, shown, self.style.ink, "right"))
        self._y += self.line_height

    @property
    def _middle(self) -> float:
        """The y of the middle of the next line."""
        return self._y + self.line_height / 2

    def _put(self, layer: Text | Boxes | Segments) -> None:
        self.pages[-1].put([layer])

    def _has_room(self, height: float) -> bool:
        is_empty = self._y == MARGIN  # then a new page would be no better
        return is_empty or self._y + height <= PAGE_HEIGHT - MARGIN + 1e-6

    def _make_room(self, height: float) -> None:
        if not self._has_room(height):
            self._turn_page()

    def _turn_page(self) -> None:
        self.pages.append(Paper(PAGE_WIDTH, PAGE_HEIGHT, self.style))
        self._y = MARGIN
        foot = PAGE_HEIGHT - MARGIN / 1.7
        footer = self.style.shortened(self.footer, 0.9 * TEXT_WIDTH)
        self._put(Text(MARGIN, foot, footer, self.style.soft, "left"))
        self._put(Text(PAGE_WIDTH - MARGIN, foot, str(len(self.pages)), self.style.soft, "right"))

    def _wrapped(self, text: str, width: float) -> list[str]:
        """Break the text into lines between words. A word too long for a line is shortened."""
        lines = [""]
        for whole_word in text.split():
            word = self.style.shortened(whole_word, width)
            if not lines[-1]:
                lines[-1] = word
            elif self.style.measure(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines


def _columns_that_fit(columns: list[_PrintedColumn], width: float) -> int:
    """Count the leading columns that fit, at least one, without parting those whose headers share a top line."""
    ends = np.cumsum([column.width for column in columns])
    fitting = max(1, int(np.count_nonzero(ends <= width)))
    if fitting == len(columns):
        return fitting
    for count in range(fitting, 0, -1):
        if columns[count - 1].top_line != columns[count].top_line:
            return count
    return fitting
