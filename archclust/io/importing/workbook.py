"""The sheets of an Excel or OpenDocument workbook."""

import datetime
import io
import math
import zipfile
from dataclasses import replace
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...model.messages import ArchClustError
from .markup import Markup, Place, binary_excel_formats, excel_markup, old_excel_markup, open_document_markup
from .number_formats import as_shown, changes_meaning
from .sheet import TOO_LARGE, Sheet, Value, check_size, tidy

ZIP = b"PK\x03\x04"
COMPOUND = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 1_000_000_000
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_BINARY_STYLES = "xl/styles.bin"
_MANIFEST = "META-INF/manifest.xml"
_NO_MARKUP = "Number formats and hidden rows could not be read. If there are any, save the workbook again as .xlsx."

Grid = list[list[Value]]


def read_workbook(data: bytes) -> list[Sheet]:
    """Read every worksheet, with its cells as the spreadsheet shows them."""
    try:
        markups = _markups(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            sheets = []
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = _sheet(workbook, about.name, markups.get(about.name, Markup()))
                    remarks = () if about.name in markups else (_NO_MARKUP,)
                    sheets.append(replace(sheet, hidden=about.visible != SheetVisibleEnum.Visible, remarks=remarks))
            return sheets
    except (ArchClustError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the reader's Rust code is no Exception
        if isinstance(error, PasswordError) or _ENCRYPTED in data:
            raise ArchClustError("The workbook is protected by a password. Save a copy without one.") from error
        raise ArchClustError(
            "The file is damaged, or is not a workbook. Open it in a spreadsheet and save it again as .xlsx or .csv."
        ) from error


def _markups(data: bytes) -> dict[str, Markup]:
    """Empty where the formats can't be read: in .xlsb, and where the stricter libraries reject an instrument's file."""
    archive = _checked_archive(data) if data.startswith(ZIP) else None
    if archive and "content.xml" in archive.namelist():
        return open_document_markup(archive.open("content.xml"))
    if archive and _BINARY_STYLES in archive.namelist():
        if any(map(changes_meaning, binary_excel_formats(archive.read(_BINARY_STYLES)))):
            raise ArchClustError("This .xlsb workbook has percent or < formats, which can't be read. Save it as .xlsx.")
        return {}
    try:
        return excel_markup(data, archive) if archive else old_excel_markup(data)
    except Exception:
        return {}


def _checked_archive(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise ArchClustError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB. {TOO_LARGE}")
    if archive.testzip():  # which also holds each member to its stated size
        raise zipfile.BadZipFile
    if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
        raise PasswordError
    return archive


def _sheet(workbook: CalamineWorkbook, name: str, markup: Markup) -> Sheet:
    try:
        check_size(*markup.size)  # first, as the reader allocates the whole rectangle
        source = workbook.get_sheet_by_name(name, load_merged_cells=markup.may_have_merges)
        last_row, last_column = source.end or (0, 0)
        check_size(last_row + 1, last_column + 1)
    except ArchClustError as error:
        return Sheet(name, [], refusal=str(error))
    rows = source.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [[cell if type(cell) is float and math.isfinite(cell) else _value(cell) for cell in row] for row in rows]
    _show_formulas(grid, markup)
    for (row, column), number_format in markup.formats.items():
        if _has_cell(grid, (row, column)) and isinstance(value := grid[row][column], float):
            grid[row][column] = as_shown(value, number_format)
    merges = source.merged_cell_ranges if markup.may_have_merges else markup.merges
    for (top, left), (bottom, _) in merges:
        if _has_cell(grid, (top, left)):
            for cells in grid[top + 1 : bottom + 1]:
                cells[left] = grid[top][left]
    return Sheet(name, grid, hidden_rows=frozenset(markup.hidden_rows))


def _has_cell(grid: Grid, place: Place) -> bool:
    return place[0] < len(grid) and place[1] < len(grid[0])


def _show_formulas(grid: Grid, markup: Markup) -> None:
    """Programs that can't calculate leave every formula's value out, or store 0 for all of them."""
    if not markup.formulas:
        return
    height, width = markup.size
    grid.extend([] for _ in range(height - len(grid)))
    width = max(width, len(grid[0]))
    for cells in grid:
        cells.extend([""] * (width - len(cells)))
    if all(grid[row][column] in ("", 0) for row, column in markup.formulas):
        for (row, column), formula in markup.formulas.items():
            grid[row][column] = formula


def _value(value: Any) -> Value:
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value) if math.isfinite(value) else "#NUM!"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
