"""A document as a list of blocks, from which both a PDF and a Word file are laid out. Lengths are in points."""

import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm

from ..analysis.tables.shape import Field, ResultTable
from ..figures.style import Style, cell_colour
from ..model.chemistry import pretty
from ..model.view import View

if TYPE_CHECKING:
    from .printer import Paper  # Matplotlib is slow to load

PAGE_WIDTH, PAGE_HEIGHT = A4
MARGIN = 18 * mm
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
TABLE_TYPE = 7.5
CELL_PADDING = 3.0  # on each side
BOLD_WIDENING = 1.15
SLACK = 4.0  # beside a header, since a few letters are wider in Word's font
ROWS_KEPT_TOGETHER = 45  # a table of no more is not split between pages
WIDEST_COLUMN = 0.25 * TEXT_WIDTH  # longer text wraps, in this and whatever width the other columns leave
NARROWEST_WRAPPED = 0.15 * TEXT_WIDTH  # to which such a column shrinks, if that keeps its table in one piece
LONGEST_CELL = 1000  # letters; a row must fit on a page
MOST_ROWS = 2000
MOST_COLUMNS = 100


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Literal["title", "heading", "body", "list", "remark", "reference"] = "body"
    lead: str = ""  # opening words, in bold


@dataclass(frozen=True)
class PrintedColumn:
    header: str  # of one line or two
    cells: list[str]
    shades: list[str]  # each cell's colour, or ''
    width: float
    cells_width: float  # that it would need under an upright header
    holds_text: bool  # if so it is set to the left, and otherwise to the right


@dataclass(frozen=True)
class PrintedTable:
    caption: Paragraph
    columns: list[PrintedColumn]
    note: str = ""
    header_height: float = 0  # where the headers after the first stand upright, and otherwise 0


@dataclass(frozen=True)
class PrintedFigure:
    paper: "Paper"
    scale: float  # under 1 for a figure that is too tall for a page
    caption: Paragraph


Block = Paragraph | PrintedTable | PrintedFigure


@dataclass(frozen=True)
class Document:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class DirectedText:
    text: str
    right_to_left: bool


def printed_tables(table: ResultTable, label: str, style: Style, view: View) -> list[PrintedTable]:
    """Fit a table to the page. One that is too wide is cut into parts, each of which repeats the first column."""
    rows = range(min(len(table), MOST_ROWS))
    first, *others = (_printed_column(field, rows, style, view) for field in table.fields[:MOST_COLUMNS])
    first = replace(first, holds_text=True)
    caption = Paragraph(f"{table.title}.", "remark", f"{label}.")
    parts = _in_one_piece(caption, first, others, style) or _in_parts(caption, label, first, others)
    note = table.note
    if len(table) > MOST_ROWS or len(table.fields) > MOST_COLUMNS:
        note = f"{note} Only the first {MOST_ROWS:,} rows and {MOST_COLUMNS} columns are printed. The workbook has all."
    return [replace(part, note=note.strip()) for part in parts]


def _in_one_piece(
    caption: Paragraph, first: PrintedColumn, others: list[PrintedColumn], style: Style
) -> list[PrintedTable]:
    """A table of numbers with upright headers, if it needs them to fit and then does. Otherwise nothing."""
    room = TEXT_WIDTH - first.width
    if any(column.holds_text for column in others):
        return []
    if sum(column.width for column in others) <= room or sum(column.cells_width for column in others) > room:
        return []
    narrow = [replace(column, header=column.header.replace("\n", " "), width=column.cells_width) for column in others]
    height = BOLD_WIDENING * max(style.measure(column.header) for column in narrow) + SLACK
    if height > WIDEST_COLUMN:
        return []
    return [PrintedTable(caption, _widened([first, *narrow]), header_height=height)]


def _in_parts(caption: Paragraph, label: str, first: PrintedColumn, others: list[PrintedColumn]) -> list[PrintedTable]:
    columns = [first, *others]
    least_widths = [NARROWEST_WRAPPED if column.width == WIDEST_COLUMN else column.width for column in columns]
    if sum(least_widths) <= TEXT_WIDTH:
        return [PrintedTable(caption, _widened(columns))]
    parts: list[PrintedTable] = []
    while others or not parts:
        fitting = _columns_that_fit(others, TEXT_WIDTH - first.width)
        parts.append(PrintedTable(caption, _widened([first, *others[:fitting]])))
        others = others[fitting:]
        caption = replace(caption, lead=f"{label}, continued.")
    return parts


def _printed_column(field: Field, rows: range, style: Style, view: View) -> PrintedColumn:
    cells = [field.text(row)[:LONGEST_CELL] for row in rows]
    if field.names_variables:
        cells = [pretty(cell) for cell in cells]
    shades = ["" if style.greyscale else cell_colour(field, row, view=view) for row in rows]
    header = field.header[:LONGEST_CELL]
    header_width = BOLD_WIDENING * max(map(style.measure, _unbroken_parts(header))) + 2 * CELL_PADDING + SLACK
    cells_width = max([style.row, *map(style.measure, cells)]) + 2 * CELL_PADDING + 1
    width = min(max(header_width, cells_width), WIDEST_COLUMN)
    holds_text = sum(map(field.is_number, rows)) < len(rows) / 2
    return PrintedColumn(header, cells, shades, width, cells_width, holds_text)


def _unbroken_parts(header: str) -> list[str]:
    """A header of one line may wrap between words. One of two has chosen its lines."""
    return header.split("\n") if "\n" in header else header.split(" ")


def _columns_that_fit(columns: Sequence[PrintedColumn], width: float) -> int:
    ends = itertools.accumulate(column.width for column in columns)
    return sum(end <= width for end in ends)


def _widened(columns: list[PrintedColumn]) -> list[PrintedColumn]:
    """Width that is left, or lacking, is shared by the columns that wrap. With none, each gets a little air."""
    spare = TEXT_WIDTH - sum(column.width for column in columns)
    wrapping = sum(column.width == WIDEST_COLUMN for column in columns)
    widened = []
    for column in columns:
        if not wrapping:
            widened.append(replace(column, width=column.width + min(spare / len(columns), 3 * TABLE_TYPE)))
        elif column.width == WIDEST_COLUMN:
            widened.append(replace(column, width=column.width + spare / wrapping))
        else:
            widened.append(column)
    return widened


def by_direction(text: str) -> list[DirectedText]:
    """Split one line where Arabic or Hebrew begins and ends, and turn control characters into spaces.

    A number that follows such words belongs to them, as in Unicode's algorithm.
    """
    letters = [" " if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in text]
    if text.isascii():
        return [DirectedText("".join(letters), False)]
    classes = [unicodedata.bidirectional(letter) for letter in letters]
    is_leftward = [False] * len(letters)
    last = None  # the place of the last right-to-left letter, while only spaces, dashes and points have followed it
    for place, kind in enumerate(classes):
        if kind in ("R", "AL") or (last is not None and kind in ("NSM", "EN", "AN")):
            start = place if last is None else last
            is_leftward[start : place + 1] = [True] * (place + 1 - start)
            last = place
        elif kind not in ("WS", "ES") and letters[place] != ".":
            last = None
    runs = itertools.groupby(zip(letters, is_leftward), key=lambda pair: pair[1])
    return [DirectedText("".join(letter for letter, _ in run), leftward) for leftward, run in runs]
