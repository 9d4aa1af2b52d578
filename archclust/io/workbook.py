"""The results workbook: one sheet for each table."""

import io
import math
import re
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..analysis.tables.shape import Field, ResultTable
from ..engine.watch import Watch
from .safe_write import replacing

Shade = Callable[[Field, int], str]  # a cell's colour, or nothing

MOST_COLUMNS = 16_384  # Excel's limit
WIDEST = 110  # characters; longer text wraps


def write_workbook(tables: Iterable[ResultTable], shade: Shade, path: Path, watch: Watch) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    tables = [table for table in tables if len(table.fields) <= MOST_COLUMNS]
    cells, done, content = sum(len(table) * len(table.fields) for table in tables), 0, io.BytesIO()
    with replacing(path) as stream, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch, "use_zip64": cells > 2e7})
        formats: dict[tuple[int | None, str], Any] = {}

        def format_of(decimals: int | None, colour: str) -> Any:
            if (decimals, colour) not in formats:
                number = {} if decimals is None else {"num_format": f"{0:.{decimals}f}"}
                formats[decimals, colour] = book.add_format(number | ({"bg_color": colour} if colour else {}))
            return formats[decimals, colour]

        for table in tables:
            sheet = _new_sheet(book, table)
            for row in range(len(table)):
                if row % 100 == 0:
                    watch.report("Writing the workbook", (done + row * len(table.fields)) / cells)
                for column, field in enumerate(table.fields):
                    look = (
                        format_of(field.decimals, shade(field, row))
                        if field.tone or field.decimals is not None
                        else None
                    )
                    _write(sheet, row + 1, column, field.values[row], look)
            if table.note:
                _write(sheet, len(table) + 2, 0, table.note, book.add_format({"italic": True}))
            done += len(table) * len(table.fields)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        stream.write(content.getbuffer())


def _new_sheet(book: Any, table: ResultTable) -> Any:
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", table.title)[:27].strip("' ")
    taken = [sheet.name.casefold() for sheet in book.worksheets()]
    sheet = book.add_worksheet(f"{name} {len(taken)}" if name.casefold() in taken else name)
    header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#eef1f4"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    for column, field in enumerate(table.fields):
        title = field.header.replace("\n", " ")
        sample = range(0, len(table), 1 + len(table) // 200)
        width = max([len(title) + 2, 8, *(len(field.text(row)) for row in sample)]) + 2
        sheet.set_column(column, column, min(width, WIDEST), wrapped if width > WIDEST else None)
        _write(sheet, 0, column, title, header)
    sheet.freeze_panes(1, 1)
    if table.keys is not None:
        sheet.autofilter(0, 0, len(table), len(table.fields) - 1)
    return sheet


def _write(sheet: Any, row: int, column: int, value: Any, look: Any) -> None:
    if not isinstance(value, str):
        if math.isfinite(value):
            sheet.write_number(row, column, value, look)
    elif value.startswith("<r>") and value.endswith("</r>"):  # which the library would pass on as markup
        sheet.write_rich_string(row, column, value[0], value[1], value[2:])
    elif value:
        sheet.write_string(row, column, value, look)
