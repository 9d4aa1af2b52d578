"""The results workbook: one sheet for each table."""

import io
import math
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ..analysis.tables.shape import Field, ResultTable
from ..engine.progress import ProgressMonitor
from .safe_write import replacing

Shade = Callable[[Field, int], str]  # a cell's colour, or nothing

MOST_COLUMNS = 16_384  # Excel's limit
WIDEST = 110  # characters; longer text wraps


def write_workbook(tables: Iterable[ResultTable], shade: Shade, path: Path, monitor: ProgressMonitor) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    tables = [table for table in tables if len(table.fields) <= MOST_COLUMNS]
    cells, done, content = sum(len(table) * len(table.fields) for table in tables), 0, io.BytesIO()
    with replacing(path) as stream, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": scratch, "use_zip64": cells > 2e7})

        @cache
        def look(decimals: int | None, colour: str, is_text: bool, wraps: bool) -> Any:
            number = {} if decimals is None else {"num_format": f"{0:.{decimals}f}"}
            text = {"align": "left", "indent": 1, "text_wrap": wraps} if is_text else {}
            return book.add_format({"valign": "top"} | number | text | ({"bg_color": colour} if colour else {}))

        for table in tables:
            sheet = _new_sheet(book, table)
            columns = [(field, list(field.values), _is_text(field)) for field in table.fields]
            for row in range(len(table)):
                if row % 100 == 0:
                    monitor.report("Writing the workbook", (done + row * len(table.fields)) / cells)
                for column, (field, values, is_text) in enumerate(columns):
                    value, colour = values[row], shade(field, row) if field.tone else ""
                    if isinstance(value, str):
                        _write_text(sheet, row + 1, column, value, look(None, colour, is_text, len(value) > WIDEST))
                    elif math.isfinite(value := float(value)):
                        decimals = _decimals(value) if field.decimals is None else field.decimals
                        sheet.write_number(row + 1, column, value, look(decimals, colour, is_text, False))
            _write_text(sheet, len(table) + 2, 0, table.note, book.add_format({"italic": True}))
            done += len(table) * len(table.fields)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        stream.write(content.getvalue())


def _new_sheet(book: Any, table: ResultTable) -> Any:
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", table.title)[:27].strip("' ")
    taken = [sheet.name.casefold() for sheet in book.worksheets()]
    sheet = book.add_worksheet(f"{name} {len(taken)}" if name.casefold() in taken else name)
    filtered, header = table.keys is not None, {"bold": True, "bottom": 1, "bg_color": "#eef1f4"}
    left = book.add_format(header | {"align": "left", "indent": 1})
    right = book.add_format(header | {"align": "right", "indent": 2 * filtered})
    for column, field in enumerate(table.fields):
        title = field.header.replace("\n", " ")
        sample = range(0, len(table), 1 + len(table) // 200)
        width = max([len(title) + 1 + 3 * filtered, 7, *(len(field.text(row)) for row in sample)]) + 3
        sheet.set_column(column, column, min(width, WIDEST))
        _write_text(sheet, 0, column, title, left if _is_text(field) else right)
    sheet.freeze_panes(1, 1)
    if filtered:
        sheet.autofilter(0, 0, len(table), len(table.fields) - 1)
    return sheet


def _is_text(field: Field) -> bool:
    return 2 * sum(isinstance(value, str) and not value.startswith("<") for value in field.values[:50]) >= len(
        field.values[:50]
    )


def _decimals(value: float) -> int | None:
    """A reported number shows as it is, and a computed one to five digits. The cell holds all of either."""
    if not 1e-7 < abs(value) < 1e12 or float(f"{value:.8g}") == value:
        return None
    return max(0, 4 - math.floor(math.log10(abs(value))))


def _write_text(sheet: Any, row: int, column: int, text: str, look: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # which the library would pass on as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], look)
    elif text:
        sheet.write_string(row, column, text, look)
