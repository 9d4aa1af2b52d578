"""Flowing headings, paragraphs, tables and figures down A4 pages."""

import math
from collections.abc import Iterator

import numpy as np

from ..analysis.tables.shape import Field, ResultTable
from ..figures.layers import Boxes, Segments, Text, quads
from ..figures.layout import compose, viewport
from ..figures.scene import Scene
from ..figures.style import Style, cell_colour
from .figures import grown_height
from .printer import POINTS_IN_MM, Paper

WIDTH, HEIGHT, MARGIN = 210 * POINTS_IN_MM, 297 * POINTS_IN_MM, 18 * POINTS_IN_MM
MEASURE, DEPTH = WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN
HEADING_SCALE = 1.3
MOST_ROWS, MOST_COLUMNS = 80, 45


class Document:
    def __init__(self, style: Style, footer: str) -> None:
        self.style, self.footer, self.leading = style, footer, 1.45 * style.em
        self.pages: list[Paper] = []
        self.y = HEIGHT

    def heading(self, text: str, kept_with: float = 0) -> None:
        self.y += self.leading
        for line in self._wrapped(text, MEASURE / HEADING_SCALE / 1.15):
            self._need(2 * self.leading + max(kept_with, 4 * self.leading))
            self._put(
                Text(MARGIN, self.y + self.leading / 2, line, self.style.ink, "left", scale=HEADING_SCALE, bold=True)
            )
            self.y += 1.6 * self.leading

    def paragraph(self, text: str, soft: bool = False) -> None:
        for line in self._wrapped(text, MEASURE):
            self._need(self.leading)
            self._put(
                Text(MARGIN, self.y + self.leading / 2, line, self.style.soft if soft else self.style.ink, "left")
            )
            self.y += self.leading
        self.y += 0.4 * self.leading

    def figure(self, scene: Scene, height: float, caption: str) -> None:
        """One with more labelled rows than a page holds goes on over several."""
        caption_room = (len(list(self._wrapped(caption, MEASURE))) + 1) * self.leading
        full, frame = grown_height(scene, MEASURE, height), height - viewport(scene, MEASURE, height).height
        parts = math.ceil((full - frame) / (DEPTH - caption_room - frame))
        edges = np.unique(np.linspace(0, scene.rows, parts + 1).round()) - 0.5
        for part in range(parts):
            zoom = (scene.x.span, (edges[part + 1], edges[part])) if parts > 1 else None
            own = grown_height(scene, MEASURE, height, zoom)
            self._need(own + caption_room - self.leading)
            self.pages[-1].put_picture(compose(scene, MEASURE, own, zoom), MARGIN, self.y)
            self.y += own
            self.paragraph(caption + f" ({part + 1} of {parts})" * (parts > 1), soft=True)
        self.y += self.leading

    def table(self, table: ResultTable, caption: str) -> None:
        """One too wide for the page is cut into several, each with the first column."""
        rows, fields = range(min(len(table), MOST_ROWS)), table.fields[:MOST_COLUMNS]
        texts = [[*field.header.split("\n"), *(field.text(row) for row in rows)] for field in fields]
        widths = [self.style.widest(own, 24) + 1.2 * self.style.em for own in texts]
        cut = len(table) > len(rows) or len(table.fields) > len(fields)
        self._need((min(len(rows), 12) + 6) * self.leading)
        self.paragraph(f"{caption} {table.note}{' The workbook has the rest.' * cut}", soft=True)
        start, tops = 1, [*(field.header.split("\n")[0] for field in fields), None]
        while start < len(fields):
            stop = start + max(1, int((np.cumsum(widths[start:]) <= MEASURE - widths[0]).sum()))
            whole = [end for end in range(start + 1, stop + 1) if tops[end - 1] != tops[end]]
            stop = max(whole, default=stop)  # the columns of one cluster stay together
            self._grid([fields[0], *fields[start:stop]], [widths[0], *widths[start:stop]], rows)
            start = stop

    def _grid(self, fields: list[Field], widths: list[float], rows: range) -> None:
        edges = MARGIN + np.concatenate([[0], np.cumsum(widths)])
        headers = [["", *field.header.split("\n")][-2:] for field in fields]
        worded = [any(isinstance(field.values[row], str) for row in rows) for field in fields]

        def line(texts: list[str]) -> None:
            for text, left, right, is_text in zip(
                texts, edges + 0.5 * self.style.em, edges[1:] - 0.5 * self.style.em, worded
            ):
                text = self.style.shortened(text, right - left)
                self._put(
                    Text(
                        left if is_text else right,
                        self.y + self.leading / 2,
                        text,
                        self.style.ink,
                        "left" if is_text else "right",
                    )
                )
            self.y += self.leading

        for row in rows:
            if self._need(self.leading * (1 if row else min(len(rows), 12) + 2)) or not row:
                for texts in filter(any, zip(*headers)):
                    line(list(texts))
                self._put(Segments(quads(edges[0], self.y, edges[-1], self.y), self.style.ink, 0.6 * self.style.line))
            for field, left, right in zip(fields, edges, edges[1:]):
                if not self.style.greyscale and (colour := cell_colour(field, row)):
                    self._put(Boxes(quads(left, self.y + 0.5, right, self.y + self.leading), colour))
            line([field.text(row) for field in fields])
        self.y += self.leading

    def _put(self, layer: Text | Boxes | Segments) -> None:
        self.pages[-1].put([layer])

    def _need(self, height: float) -> bool:
        """Turn the page unless this much is left on it, and say whether it was turned."""
        if self.y + height <= HEIGHT - MARGIN + 1e-6 or self.y == MARGIN:
            return False
        self.pages.append(Paper(WIDTH, HEIGHT, self.style))
        self.y, foot = MARGIN, HEIGHT - MARGIN / 1.7
        self._put(Text(MARGIN, foot, self.style.shortened(self.footer, 0.9 * MEASURE), self.style.soft, "left"))
        self._put(Text(WIDTH - MARGIN, foot, str(len(self.pages)), self.style.soft, "right"))
        return True

    def _wrapped(self, text: str, width: float) -> Iterator[str]:
        line = ""
        for word in (self.style.shortened(word, width) for word in text.split()):
            if line and self.style.measure(f"{line} {word}") > width:
                yield line
                line = ""
            line = f"{line} {word}".strip()
        yield line
