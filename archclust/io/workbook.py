"""The results workbook: one sheet for each table."""

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from ..analysis.tables.shape import Field, ResultTable
from ..engine.progress import ProgressMonitor
from ..model.arrays import Floats, Ints, Texts
from .safe_write import replacing
from .sheet_rows import SheetColumn, rows_in_blocks

Shade = Callable[[Field, int], str]  # a cell's colour, or nothing

MOST_COLUMNS = 16_384  # Excel's limit
LONGEST_NAME = 31  # of a sheet, in Excel
NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
ZIP64_FROM = 20_000_000  # cells, past which a sheet may outgrow a plain zip archive
COMPRESSION = 2  # of 9: the usual 6 takes three times as long, to save a fifth
AS_IT_IS = -1  # in place of a number of decimals
NARROWEST = 7  # characters
WIDEST = 110  # longer text wraps
HEADER_FORMAT = {"bold": True, "bottom": 1, "bg_color": "#eef1f4"}


def write_workbook(tables: Iterable[ResultTable], shade: Shade, path: Path, monitor: ProgressMonitor) -> None:
    """Write each table to a sheet of its own. Text stays text, and numbers keep every digit."""
    import xlsxwriter

    tables = [part for table in tables for part in _in_sheets(table)]
    frame = io.BytesIO()
    bodies = {}
    with xlsxwriter.Workbook(frame, {"in_memory": True}) as book:
        for number, table in enumerate(tables, 1):
            monitor.report("Laying out the workbook", None)
            sheet = _SheetWriter(book, table, shade)
            sheet.write_header()
            sheet.write_note()
            bodies[f"xl/worksheets/sheet{number}.xml"] = [sheet.column_of(field) for field in table.fields]
    with replacing(path) as stream, ZipFile(frame) as source:
        stream.write(_with_bodies(source, bodies, monitor))


def _with_bodies(frame: ZipFile, bodies: dict[str, list[SheetColumn]], monitor: ProgressMonitor) -> bytes:
    """Copy a workbook whose sheets have only their headers and notes, and put each one's rows after its header."""
    all_cells = sum(len(column.numbers) for columns in bodies.values() for column in columns)
    written_cells = 0
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=COMPRESSION) as whole:
        for name in frame.namelist():
            if name not in bodies:
                whole.writestr(name, frame.read(name))
                continue
            header, end_of_row, rest = frame.read(name).partition(b"</row>")
            with whole.open(name, "w", force_zip64=all_cells > ZIP64_FROM) as sheet:
                sheet.write(header + end_of_row)
                for rows, cell_count in rows_in_blocks(bodies[name]):
                    monitor.report("Writing the workbook", written_cells / all_cells)
                    sheet.write(rows)
                    written_cells += cell_count
                sheet.write(rest)
    return content.getvalue()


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
    """Gives XlsxWriter one table's header, note and formats."""

    def __init__(self, book: Any, table: ResultTable, shade: Shade) -> None:
        self.book = book
        self.table = table
        self.shade = shade
        self.sheet = book.add_worksheet(_sheet_name(table.title, book))
        self.style = cache(self._new_style)

    def write_header(self) -> None:
        has_filters = self.table.keys is not None
        over_text = self.book.add_format(HEADER_FORMAT | {"align": "left", "indent": 1})
        # A filter's button would hide the end of a header that stands to the right.
        over_numbers = self.book.add_format(HEADER_FORMAT | {"align": "right", "indent": 2 if has_filters else 0})
        for column, field in enumerate(self.table.fields):
            self.sheet.set_column(column, column, _column_width(field, has_filters))
            header_format = over_text if _is_mostly_text(field) else over_numbers
            self._write_text(0, column, field.header.replace("\n", " "), header_format)
        self.sheet.freeze_panes(1, 1)
        if has_filters:
            self.sheet.autofilter(0, 0, len(self.table), len(self.table.fields) - 1)

    def column_of(self, field: Field) -> SheetColumn:
        """Sort a field's cells into numbers and texts, and give each its format."""
        numbers, texts = _numbers_and_texts(field)
        colours, colour_of_row = _colours(field, self.shade)
        wraps = np.fromiter(map(len, texts), int) > WIDEST
        decimals = np.where(np.isfinite(numbers), _decimals(field, numbers), AS_IT_IS)
        parts = np.array([colour_of_row, decimals - AS_IT_IS, wraps])
        looks = np.ravel_multi_index(tuple(parts), parts.max(axis=1, initial=0) + 1)  # one number for all three
        _, examples, look_of_row = np.unique(looks, return_index=True, return_inverse=True)
        to_the_left = _is_mostly_text(field)
        styles = [
            self.style(int(decimals[row]), colours[colour_of_row[row]], to_the_left, bool(wraps[row]))
            for row in examples
        ]
        return SheetColumn(numbers, texts, np.array(styles, int)[look_of_row])

    def write_note(self) -> None:
        self._write_text(len(self.table) + 2, 0, self.table.note, self.book.add_format({"italic": True}))

    def _new_style(self, decimals: int, colour: str, to_the_left: bool, wraps: bool) -> int:
        properties: dict[str, object] = {"valign": "top"}
        if decimals != AS_IT_IS:
            properties["num_format"] = f"{0:.{decimals}f}"
        if to_the_left:
            properties |= {"align": "left", "indent": 1, "text_wrap": wraps}
        if colour:
            properties["bg_color"] = colour
        return self.book.add_format(properties)._get_xf_index()

    def _write_text(self, row: int, column: int, text: str, cell_format: Any) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # which the library would pass on as markup
            self.sheet.write_rich_string(row, column, text[0], text[1], text[2:], cell_format)
        elif text:
            self.sheet.write_string(row, column, text, cell_format)
        else:  # the header's row must be there, and the sheet's stated size must reach the note's
            self.sheet.write_blank(row, column, None, cell_format)


def _sheet_name(title: str, book: Any) -> str:
    name = NOT_IN_A_NAME.sub(" ", title)[:LONGEST_NAME].strip("' ")
    taken = [sheet.name.casefold() for sheet in book.worksheets()]
    if name.casefold() in taken:
        number = f" {len(taken)}"
        return name[: LONGEST_NAME - len(number)] + number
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


def _numbers_and_texts(field: Field) -> tuple[Floats, Texts]:
    texts = np.full(len(field.values), "", object)
    if isinstance(field.values, np.ndarray) and field.values.dtype.kind in "biuf":
        return field.values.astype(float), texts
    cells = np.array(field.values, object)
    is_text = np.array([isinstance(cell, str) for cell in cells.tolist()], bool)
    texts[is_text] = cells[is_text]
    cells[is_text] = np.nan
    return cells.astype(float), texts


def _colours(field: Field, shade: Shade) -> tuple[list[str], Ints]:
    """Give the colour of each different value that sets one, and each row's place among those."""
    if not field.tone:
        return [""], np.zeros(len(field.values), int)
    toning = field.values if field.toned_by is None else field.toned_by
    _, examples, value_of_row = np.unique(np.array(toning, float), return_index=True, return_inverse=True)
    colours, colour_of_value = np.unique([shade(field, row) for row in examples.tolist()], return_inverse=True)
    return colours.tolist(), colour_of_value[value_of_row]


def _decimals(field: Field, numbers: Floats) -> Ints:
    """Unless the field states them, a computed number is shown to five digits, and a reported one as it is."""
    if field.row_decimals is not None:
        return np.array(field.row_decimals, int)
    if field.decimals is not None:
        return np.full(len(numbers), field.decimals)
    is_moderate = (np.abs(numbers) > 1e-7) & (np.abs(numbers) < 1e12)
    sizes = np.where(is_moderate, np.abs(numbers), 1)
    exponents = np.floor(np.log10(sizes)).astype(int)
    eight_digits = sizes * 10.0 ** (7 - exponents)
    is_short = np.isclose(eight_digits, np.round(eight_digits), rtol=1e-15, atol=0)
    return np.where(is_short, AS_IT_IS, np.maximum(0, 4 - exponents))
