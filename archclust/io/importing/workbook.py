"""The sheets of an Excel or OpenDocument workbook."""

import datetime
import io
import math
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...model.messages import ArchClustError
from .markup import Markup, read_markup
from .sheet import TOO_LARGE, Percent, Sheet, Value, check_size, tidy

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 1_000_000_000
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        markup = _markup(data) if data.startswith(ZIP) else {}
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return [
                _sheet(
                    workbook,
                    about.name,
                    about.visible != SheetVisibleEnum.Visible,
                    markup.get(about.name, Markup(is_unknown=True)),
                )
                for about in workbook.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            ]
    except (ArchClustError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the reader's Rust code is no Exception
        if isinstance(error, PasswordError) or _ENCRYPTED in data or b"manifest:encryption-data" in data:
            raise ArchClustError("The workbook is protected by a password. Save a copy without one.") from error
        raise ArchClustError(
            "The file is damaged, or is not a workbook. Open it in a spreadsheet and save it again as .xlsx or .csv."
        ) from error


def _markup(data: bytes) -> dict[str, Markup]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ArchClustError(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB. {TOO_LARGE}")
        if archive.testzip():  # which also holds each member to its stated size
            raise zipfile.BadZipFile
        if "META-INF/manifest.xml" in archive.namelist() and b"encryption-data" in archive.read(
            "META-INF/manifest.xml"
        ):
            raise PasswordError
        return read_markup(archive)


def _sheet(workbook: CalamineWorkbook, name: str, hidden: bool, markup: Markup) -> Sheet:
    try:
        check_size(*markup.size)  # first, as the reader allocates the whole rectangle
        source = workbook.get_sheet_by_name(name, load_merged_cells=markup.has_merges)
        last_row, last_column = source.end or (0, 0)
        check_size(last_row + 1, last_column + 1)
    except ArchClustError as error:
        return Sheet(name, [], hidden=hidden, refusal=str(error))
    rows = source.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [[value if type(value) is float and value - value == 0 else _value(value) for value in row] for row in rows]
    _apply(markup, grid)
    for (top, left), (bottom, _) in source.merged_cell_ranges if markup.has_merges else ():
        if top < len(grid) and left < len(grid[0]) and isinstance(grid[top][left], str):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return Sheet(
        name, grid, hidden=hidden, hidden_rows=frozenset(markup.hidden_rows), formats_unknown=markup.is_unknown
    )


def _apply(markup: Markup, grid: list[list[Value]]) -> None:
    for row, column in markup.percentages:
        if row < len(grid) and column < len(grid[row]) and isinstance(share := grid[row][column], float):
            grid[row][column] = Percent(f"{share * 100:.15g}")
    if markup.uncalculated:
        height = max(len(grid), *(row + 1 for row, _ in markup.uncalculated))
        width = max(len(grid[0]) if grid else 0, *(column + 1 for _, column in markup.uncalculated))
        check_size(height, width)
        grid.extend([] for _ in range(height - len(grid)))
        for cells in grid:
            cells.extend([""] * (width - len(cells)))
        for (row, column), formula in markup.uncalculated.items():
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
