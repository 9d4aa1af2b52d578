"""The results workbook: one sheet for each table."""

import io
import math
import re
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ..analysis.tables.shape import Field, ResultTable
from ..engine.progress import ProgressMonitor
from .safe_write import replacing

Shade = Callable[[Field, int], str]  # a cell's colour, or nothing

MOST_COLUMNS = 16_384  # Excel's limit
LONGEST_NAME = 27  # of a sheet: Excel's 31, less room for a number
NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
ZIP64_FROM = 20_000_000  # cells, past which a sheet may outgrow a plain zip archive
NARROWEST = 7  # characters
WIDEST = 110  # longer text wraps
HEADER_FORMAT = {"bold": True, "bottom": 1, "bg_color": "#eef1f4"}


def write_workbook(tables: Iterable[ResultTable], shade: Shade, path: Path, monitor: ProgressMonitor) -> None:
    """Write each table to a sheet of its own. Text stays text, and numbers keep every digit."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    tables = [part for table in tables for part in _in_sheets(table)]
    all_cells = sum(len(table) * len(table.fields) for table in tables)
    written_cells = 0
    content = io.BytesIO()
    with replacing(path) as stream, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": all_cells > ZIP64_FROM}
        book = xlsxwriter.Workbook(content, options)
        for table in tables:
            sheet = _SheetWriter(book, table, shade)
            sheet.write_header()
            for row in range(len(table)):
                monitor.report("Writing the workbook", written_cells / all_cells)
                sheet.write_row(row)
                written_cells += len(table.fields)
            sheet.write_note()
        try:
            book.close()
        except FileCreateError as error:  # which wraps the OSError that names the cause
            raise error.args[0] from error
        stream.write(content.getvalue())


def _in_sheets(table: ResultTable) -> list[ResultTable]:
    """A table with more columns than a sheet holds is cut into several, each of which repeats the first column."""
    if len(table.fields) <= MOST_COLUMNS:
        return [table]
    first, *others = table.fields
    starts = range(0, len(others), MOST_COLUMNS - 1)
    note = f"A sheet holds {MOST_COLUMNS:,} columns, so this table runs over {len(starts)} sheets. {table.note}"
    parts = []
    for number, start in enumerate(starts, 1):
        fields = [first, *others[start : start + MOST_COLUMNS - 1]]
        parts.append(
            replace(table, title=f"{table.title}, {number} of {len(starts)}", fields=fields, note=note.strip())
        )
    return parts


class _SheetWriter:
    """Writes one table. The library keeps only one row in memory, so the parts must come from the top down."""

    def __init__(self, book: Any, table: ResultTable, shade: Shade) -> None:
        self.book = book
        self.table = table
        self.shade = shade
        self.sheet = book.add_worksheet(_sheet_name(table.title, book))
        self.values = [list(field.values) for field in table.fields]
        self.holds_text = [_is_mostly_text(field) for field in table.fields]
        self.cell_format = cache(self._new_cell_format)

    def write_header(self) -> None:
        has_filters = self.table.keys is not None
        over_text = self.book.add_format(HEADER_FORMAT | {"align": "left", "indent": 1})
        # A filter's button would hide the end of a header that stands to the right.
        over_numbers = self.book.add_format(HEADER_FORMAT | {"align": "right", "indent": 2 if has_filters else 0})
        for column, field in enumerate(self.table.fields):
            self.sheet.set_column(column, column, _column_width(field, has_filters))
            header_format = over_text if self.holds_text[column] else over_numbers
            self._write_text(0, column, field.header.replace("\n", " "), header_format)
        self.sheet.freeze_panes(1, 1)
        if has_filters:
            self.sheet.autofilter(0, 0, len(self.table), len(self.table.fields) - 1)

    def write_row(self, row: int) -> None:
        for column, field in enumerate(self.table.fields):
            value = self.values[column][row]
            colour = self.shade(field, row) if field.tone else ""
            to_the_left = self.holds_text[column]
            if isinstance(value, str):
                wraps = len(value) > WIDEST
                self._write_text(row + 1, column, value, self.cell_format(None, colour, to_the_left, wraps))
            elif math.isfinite(value):
                number = float(value)
                decimals = field.decimals_in(row)
                if decimals is None:
                    decimals = _decimals(number)
                self.sheet.write_number(row + 1, column, number, self.cell_format(decimals, colour, to_the_left))

    def write_note(self) -> None:
        self._write_text(len(self.table) + 2, 0, self.table.note, self.book.add_format({"italic": True}))

    def _new_cell_format(self, decimals: int | None, colour: str, to_the_left: bool, wraps: bool = False) -> Any:
        properties: dict[str, object] = {"valign": "top"}
        if decimals is not None:
            properties["num_format"] = f"{0:.{decimals}f}"
        if to_the_left:
            properties |= {"align": "left", "indent": 1, "text_wrap": wraps}
        if colour:
            properties["bg_color"] = colour
        return self.book.add_format(properties)

    def _write_text(self, row: int, column: int, text: str, cell_format: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # which the library would pass on as markup
            self.sheet.write_rich_string(row, column, text[0], text[1], text[2:], cell_format)
        elif text:
            self.sheet.write_string(row, column, text, cell_format)


def _sheet_name(title: str, book: Any) -> str:
    name = NOT_IN_A_NAME.sub(" ", title)[:LONGEST_NAME].strip("' ")
    taken = [sheet.name.casefold() for sheet in book.worksheets()]
    if name.casefold() in taken:
        return f"{name} {len(taken)}"
    return name


def _column_width(field: Field, has_filter: bool) -> int:
    """Give a width, in characters, that holds the header and the cells of some 200 rows spread over the table."""
    header_width = len(field.header) + 1
    if has_filter:
        header_width += 3
    rows = len(field.values)
    cell_widths = [len(field.text(row)) for row in range(0, rows, 1 + rows // 200)]
    return min(max(NARROWEST, header_width, *cell_widths) + 3, WIDEST)


def _is_mostly_text(field: Field) -> bool:
    """Judge by the first rows. A limit, such as `<0.5` or `>10000`, stands among numbers."""
    first_values = field.values[:50]
    texts = [value for value in first_values if isinstance(value, str) and not value.startswith(("<", ">"))]
    return len(texts) >= len(first_values) / 2


def _decimals(value: float) -> int | None:
    """Give the decimals that show a computed number to five digits, or None to show a reported one as it is."""
    is_short = float(f"{value:.8g}") == value
    if is_short or not 1e-7 < abs(value) < 1e12:
        return None
    return max(0, 4 - math.floor(math.log10(abs(value))))
