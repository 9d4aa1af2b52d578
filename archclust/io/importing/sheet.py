"""A sheet as it stands in the file, and the same sheet turned so that it has one object in each row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...model.arrays import Bools, Codes, Floats, Ints
from ...model.cells import Status, format_number, is_a_code, read_cell, says_not_detected
from ...model.messages import ArchClustError, listing
from ...model.table import MAX_CELLS, MAX_OBJECTS

Value = float | str
Values = NDArray[np.object_]

MAX_ROWS = MAX_OBJECTS + 1000  # with room for titles, headers and notes
TOO_LARGE = (
    f"The table is too large: the limits are {MAX_OBJECTS:,} objects and {MAX_CELLS:,} cells. "
    "Save a part of it, and delete any stray cells far from the data."
)

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(?:(?P<mark>[.,])[0-9]{0,30})?(?:[eE][+-]?[0-9]{1,2})?")
_MOST_DIGITS = 30
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0_]+[!?]|=.+")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u200b\ufeff\xad]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class Percent(float):
    """A number formatted as a percentage, as it is shown: 7.1 where the workbook holds 0.071."""


class CellKind(IntEnum):
    BLANK = 0
    TEXT = 1
    MARK = 2  # stands where a number is missing: NA, -, #DIV/0!
    RESULT = 3  # 1,234.5 or <0.1 or n.d. or 12 ± 3
    NUMBER = 4  # a float, or bare digits
    WITH_POINT = 5  # bare digits with one point, which may be a decimal or a thousands mark
    WITH_COMMA = 6


MARKED_KINDS = {".": CellKind.WITH_POINT, ",": CellKind.WITH_COMMA}


@dataclass(frozen=True)
class TextOrigin:
    """What a sheet of text was made from, so that it can be read again in another way."""

    content: bytes | str  # of a file, or of the clipboard
    separator: str
    encoding: str = ""


@dataclass(frozen=True, eq=False)
class Sheet:
    """`grid` starts at A1, its rows are of one length, and each cell is a float or a trimmed string ('' if blank)."""

    name: str
    grid: Sequence[Sequence[Value]]
    text: TextOrigin | None = None
    lengths: tuple[int, ...] = ()  # the fields in each row of a text file, before padding
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    remarks: tuple[str, ...] = ()  # what was assumed in reading it
    refusal: str = ""  # why it could not be read; the workbook's other sheets still can
    origins: Ints | None = None  # of a rearranged sheet: each cell's row and column in the file, or -1

    @property
    def separator(self) -> str:
        return self.text.separator if self.text else ""

    @property
    def is_unicode(self) -> bool:
        """Whether its letters are beyond doubt, as in all but a file in an old code page."""
        if not self.text or isinstance(self.text.content, str):
            return True
        return self.text.encoding.lower().startswith("utf") or self.text.content.isascii()

    @cached_property
    def cells(self) -> Values:
        width = len(self.grid[0]) if self.grid else 0
        return np.array(self.grid, object).reshape(len(self.grid), width)

    @cached_property
    def kinds(self) -> Codes:
        return kinds_of(self.cells)

    @property
    def result_count(self) -> int:
        return int(np.count_nonzero(self.kinds >= CellKind.RESULT))

    def oriented(self, transposed: bool = False) -> "OrientedSheet":
        if transposed:
            return OrientedSheet(self.cells.T, self.kinds.T, transposed, self.origins)
        return OrientedSheet(self.cells, self.kinds, transposed, self.origins)


@dataclass(frozen=True, eq=False)
class OrientedSheet:
    """Rows are objects and columns variables; addresses and labels are those of the sheet itself."""

    cells: Values
    kinds: Codes
    transposed: bool
    origins: Ints | None

    @cached_property
    def is_result(self) -> Bools:
        return self.kinds >= CellKind.RESULT

    @cached_property
    def is_text(self) -> Bools:
        return self.kinds == CellKind.TEXT

    @cached_property
    def filled_rows(self) -> Ints:
        return np.flatnonzero(self.kinds.any(axis=1))

    def texts(self, row: int) -> list[str]:
        """Give every cell of the row as text."""
        return [as_text(value) for value in self.cells[row]]

    def labels(self, row: int) -> list[str]:
        """Give those cells of the row that are words."""
        return self.cells[row, self.is_text[row]].tolist()

    def address(self, row: int, column: int) -> str:
        """Name the cell as the file's spreadsheet would: B7."""
        place = (column, row) if self.transposed else (row, column)
        if self.origins is not None and self.origins[place][0] >= 0:
            place = tuple(self.origins[place].tolist())
        return f"{letters(place[1])}{place[0] + 1}"

    def rows_label(self, rows: Iterable[int]) -> str:
        return _label(rows, lettered=self.transposed)

    def columns_label(self, columns: Iterable[int]) -> str:
        return _label(columns, lettered=not self.transposed)


def kinds_of(cells: Values) -> Codes:
    """Tell the kind of each cell."""
    number = int(CellKind.NUMBER)
    with_point = int(CellKind.WITH_POINT)
    with_comma = int(CellKind.WITH_COMMA)
    kinds = bytearray()
    # The commonest cells are told here, as they are too many for a call each and too various for its cache.
    for value in cells.ravel().tolist():
        if type(value) is float:
            kinds.append(number)
        elif type(value) is not str or len(value) > _MOST_DIGITS:
            kinds.append(_kind(value))
        elif value.replace(".", "", 1).isdecimal():
            kinds.append(with_point if "." in value else number)
        elif value.replace(",", "", 1).isdecimal():
            kinds.append(with_comma)
        else:
            kinds.append(_kind(value))
    return np.array(kinds, np.uint8).reshape(cells.shape)


@lru_cache(maxsize=65536, typed=True)
def _kind(value: Value) -> int:
    if not isinstance(value, str):
        return CellKind.RESULT
    if not value:
        return CellKind.BLANK
    if is_a_code(value):
        return CellKind.TEXT
    if says_not_detected(value):
        return CellKind.RESULT
    if plain := _PLAIN_NUMBER.fullmatch(value):
        return MARKED_KINDS.get(plain["mark"], CellKind.NUMBER)
    status = read_cell(value, ".").status
    if status == Status.MISSING or _SPREADSHEET_ERROR.fullmatch(value):
        return CellKind.MARK
    return CellKind.TEXT if status == Status.UNREADABLE else CellKind.RESULT


def plain_numbers(cells: Values) -> Floats:
    """Read cells of the kinds from NUMBER on, with either mark taken for the decimal one."""
    try:
        return cells.astype(float)
    except ValueError:  # there is a comma
        return np.array([cell.replace(",", ".") if type(cell) is str else cell for cell in cells.tolist()], float)


def rough_numbers(cells: Values, kinds: Codes) -> Floats:
    """Read the measured values of one column or row before the decimal mark is known. The rest are NaN."""
    if cells.dtype != object:
        return cells.astype(float)
    values = np.full(len(cells), np.nan)
    is_plain = kinds >= CellKind.NUMBER
    values[is_plain] = plain_numbers(cells[is_plain])
    is_written = kinds == CellKind.RESULT
    values[is_written] = [_measured_value(cell) for cell in cells[is_written].tolist()]
    return values


@lru_cache(maxsize=65536)
def _measured_value(cell: Value) -> float:
    if not isinstance(cell, str):
        return float(cell)
    content = read_cell(cell, "." if "." in cell else ",")
    return content.value if content.status == Status.MEASURED else np.nan


def is_mostly(answers: Sequence[bool] | Bools, share: float = 0.5) -> bool:
    """Tell whether more than this share of the answers are true."""
    return bool(np.count_nonzero(answers) > share * len(answers))


def is_round(number: float) -> bool:
    """Tell whether the number has one significant digit, as limits of detection do."""
    return float(f"{number:.1g}") == number


def tidy(text: str) -> str:
    """Trim the text, and take out control characters and invisible ones."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text))).strip()


def tidy_all(texts: list[str]) -> list[str]:
    """Tidy each text. One look at them all usually shows that there is nothing to take out."""
    joined = "".join(texts)
    if not (joined.isascii() and joined.isprintable()):
        return list(map(tidy, texts))
    if " " in joined:
        return list(map(str.strip, texts))
    return texts


def as_text(value: Value) -> str:
    """Write a cell as the spreadsheet shows it."""
    if isinstance(value, str):
        return value
    return format_number(value) + ("%" if isinstance(value, Percent) else "")


def letters(column: int) -> str:
    """Name a column as a spreadsheet does: 0 is A, and 26 is AA."""
    leading = letters(column // 26 - 1) if column >= 26 else ""
    return leading + chr(ord("A") + column % 26)


def fits(rows: int, columns: int) -> bool:
    """Tell whether a sheet of this size is within the limits."""
    return rows <= MAX_ROWS and rows * columns <= MAX_CELLS * 1.02


def check_size(rows: int, columns: int) -> None:
    """Refuse a sheet that is past the limits."""
    if not fits(rows, columns):
        raise ArchClustError(TOO_LARGE)


def _label(indices: Iterable[int], lettered: bool) -> str:
    """'row 3', or 'columns B–D and F'."""

    def named(index: int) -> str:
        return letters(index) if lettered else str(index + 1)

    ordered = sorted(indices)
    runs: list[range] = []
    for index in ordered:
        if runs and runs[-1].stop == index:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    spans = [named(run[0]) if len(run) == 1 else f"{named(run[0])}–{named(run[-1])}" for run in runs]
    noun = "column" if lettered else "row"
    plural = "s" if len(ordered) > 1 else ""
    return f"{noun}{plural} {listing(spans, 30)}"
