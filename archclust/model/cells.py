"""One cell of a numeric column, and how text is read as one."""

import math
from enum import IntEnum
from typing import NamedTuple


class Status(IntEnum):
    MEASURED = 0
    BELOW_DETECTION = 1
    MISSING = 2
    UNREADABLE = 3


class Cell(NamedTuple):
    """`value` is the measurement, or the limit of a cell below detection, or NaN.

    `text` is what the lab wrote, kept wherever the cell is not a plain number.
    """

    value: float
    status: Status
    text: str = ""


def format_number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.15g}"


def parse_cell(text: str, decimal: str = ".") -> Cell:
    text = text.strip()
    if not text:
        return Cell(math.nan, Status.MISSING)
    try:
        value = float(text.removeprefix("<").replace(decimal, "."))
    except ValueError:
        return Cell(math.nan, Status.UNREADABLE, text)
    return Cell(value, Status.BELOW_DETECTION, text) if text.startswith("<") else Cell(value, Status.MEASURED)
