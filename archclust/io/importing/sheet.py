"""A sheet as it stands in the file, and the view of it that has one object in each row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...model.arrays import Codes, Floats
from ...model.cells import Status, format_number, read_cell, says_not_detected
from ...model.messages import ArchClustError, listing
from ...model.table import MAX_CELLS, MAX_OBJECTS

Value = float | str
Values = NDArray[np.object_]

MAX_ROWS = MAX_OBJECTS + 1000  # with room for titles, headers and notes
TOO_LARGE = (
    f"The table is too large: the limits are {MAX_OBJECTS:,} objects and {MAX_CELLS:,} cells. "
    "Save a part of it, and delete any stray cells far from the data."
)

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:[eE][+-]?[0-9]{1,2})?")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u200b\ufeff\xad]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class Percent(float):
    """A number formatted as a percentage, as it is shown: 7.1 where the workbook holds 0.071."""


class Kind(IntEnum):
    BLANK = 0
    TEXT = 1
    MARK = 2  # stands where a number is missing: NA, -, #DIV/0!
    RESULT = 3  # 1,234.5 or <0.1 or n.d. or 12 ± 3
    NUMBER = 4  # a float, or bare digits with one mark at most


@dataclass(frozen=True, eq=False)
class Sheet:
    """`grid` starts at A1, its rows are of one length, and each cell is a float or a trimmed string ('' if blank)."""

    name: str
    grid: Sequence[Sequence[Value]]
    separator: str = ""  # of a text file
    lengths: tuple[int, ...] = ()  # the fields in each row of a text file, before padding
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    formats_unknown: bool = False  # so a cell shown as 7.1% is 0.071
    remarks: tuple[str, ...] = ()  # what was assumed in reading it
    refusal: str = ""  # why it could not be read; the workbook's other sheets still can

    @cached_property
    def cells(self) -> Values:
        return np.array(self.grid, object).reshape(len(self.grid), len(self.grid[0]) if self.grid else 0)

    @cached_property
    def kinds(self) -> Codes:
        return kinds_of(self.cells)

    def view(self, transposed: bool = False) -> "View":
        return View(self.cells.T, self.kinds.T, True) if transposed else View(self.cells, self.kinds)


@dataclass(frozen=True, eq=False)
class View:
    """Rows are objects and columns variables; addresses and labels are those of the sheet itself."""

    cells: Values
    kinds: Codes
    transposed: bool = False

    def texts(self, row: int) -> list[str]:
        return [as_text(value) for value in self.cells[row]]

    def address(self, row: int, column: int) -> str:
        return f"{letters(row)}{column + 1}" if self.transposed else f"{letters(column)}{row + 1}"

    def rows_label(self, rows: Iterable[int]) -> str:
        return _label(rows, lettered=self.transposed)

    def columns_label(self, columns: Iterable[int]) -> str:
        return _label(columns, lettered=not self.transposed)


def kinds_of(cells: Values) -> Codes:
    number, plain = int(Kind.NUMBER), _PLAIN_NUMBER.fullmatch
    kinds = [
        number if type(value) is float else _kind(value) if type(value) is not str or not plain(value) else number
        for value in cells.ravel().tolist()
    ]
    return np.array(kinds, np.uint8).reshape(cells.shape)


@lru_cache(maxsize=65536, typed=True)
def _kind(value: Value) -> int:
    if not isinstance(value, str) or says_not_detected(value):
        return Kind.RESULT
    if not value:
        return Kind.BLANK
    status = read_cell(value, ".").status
    if status == Status.MISSING or re.fullmatch(r"#[A-Z/0_]+[!?]|=.+", value):
        return Kind.MARK
    return Kind.TEXT if status == Status.UNREADABLE else Kind.RESULT


def plain_numbers(cells: Values) -> Floats:
    """Cells of the kind NUMBER, with either mark taken for the decimal one."""
    return np.array([float(cell.replace(",", ".")) if type(cell) is str else cell for cell in cells.tolist()], float)


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", _CONTROL.sub(" ", _INVISIBLE.sub("", text))).strip()


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return format_number(value) + ("%" if isinstance(value, Percent) else "")


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS * 1.02:
        raise ArchClustError(TOO_LARGE)


def _label(indices: Iterable[int], lettered: bool) -> str:
    """'row 3', or 'columns B–D and F'."""
    runs: list[list[int]] = []
    for index in sorted(indices):
        if runs and runs[-1][-1] == index - 1:
            runs[-1][1:] = [index]
        else:
            runs.append([index])
    spans = ["–".join(letters(index) if lettered else str(index + 1) for index in run) for run in runs]
    plural = "s" if sum(map(len, runs)) > 1 else ""
    return f"{'column' if lettered else 'row'}{plural} {listing(spans, 30)}"
