"""What a column tells of its analyte: its concentration, the signal behind it, its error, its limit or a flag."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from ...model.cells import Status, read_cell, says_not_detected
from ...model.units import SIGNAL_UNITS
from . import vocabulary as known
from .raw_column import RawColumn
from .sheet import CellKind

_BARE_SIGNS = {"<", "<=", "≤", ">", ">=", "≥"}
_UNDETECTED = {"u", "uj", "lt"}
_YES = {"true", "yes", "y", "1"}
_NO = {"false", "no", "n", "0"}
_ASKS_IF_CENSORED = {"censored", "censor", "cens", "bdl", "nondetect", "nondetects", "undetected", "non", "not"}
_LONGEST_FLAG = 5


class Quantity(Enum):
    VALUE = auto()
    SIGNAL = auto()
    ERROR = auto()
    RELATIVE_ERROR = auto()
    LIMIT = auto()
    FLAG = auto()
    BY_PRODUCT = auto()


def quantities_of(columns: Sequence[RawColumn]) -> list[Quantity]:
    """Tell each column's quantity from its header's other words, its unit and its cells."""
    quantities = [_stated_quantity(column) for column in columns]
    valued = {column.element for column, quantity in zip(columns, quantities) if quantity == Quantity.VALUE}
    for place, column in enumerate(columns):
        if column.element and column.element not in valued and _only_mentions(column, quantities[place]):
            quantities[place] = Quantity.VALUE
    return quantities


def flagged_status(flag: str, header: str) -> Status:
    """Tell what a cell of a column of flags says of the value beside it."""
    flag = flag.lower()
    if flag in _UNDETECTED or says_not_detected(flag) or _answers_undetected(flag, header):
        return Status.BELOW_DETECTION
    status = read_cell(flag).status
    return status if status in (Status.BELOW_DETECTION, Status.ABOVE_RANGE) else Status.MEASURED


def _answers_undetected(flag: str, header: str) -> bool:
    """Yes under 'Censored', or no under 'Detected'."""
    words = set(known.words(header))
    if words & _ASKS_IF_CENSORED:
        return flag in _YES
    return bool(words & known.DETECTED) and flag in _NO


def _stated_quantity(column: RawColumn) -> Quantity:
    words = column.qualifiers
    if _holds_flags(column):
        return Quantity.FLAG
    if words & known.RELATIVE and (column.analyte or words & known.ERROR):
        return Quantity.RELATIVE_ERROR
    if words & known.ERROR:
        return Quantity.ERROR
    if words & known.LIMIT:
        return Quantity.LIMIT
    if not column.analyte:
        return Quantity.VALUE
    is_internal_standard = "IS" in column.qualifier.split()  # in capitals, as "Fe as is" is a concentration
    is_crystal_position = words == {"l", "value"}  # of a microprobe's spectrometer
    if column.element and (words & known.BY_PRODUCT or is_internal_standard or is_crystal_position):
        return Quantity.BY_PRODUCT
    if column.unit in SIGNAL_UNITS or (words & known.SIGNAL and column.unit in ("", "%")):
        return Quantity.SIGNAL
    return Quantity.VALUE


def _only_mentions(column: RawColumn, quantity: Quantity) -> bool:
    """'Fe ± SD' over cells such as 12 ± 3, and 'Fe (LOD 0.01)', head the values themselves."""
    if quantity == Quantity.LIMIT:
        return any(word.isdigit() for word in column.qualifiers)
    if quantity == Quantity.ERROR:
        written = column.cells[column.kinds == CellKind.RESULT][:20].tolist()
        return any(isinstance(cell, str) and not np.isnan(read_cell(cell, ".").error) for cell in written)
    return False


def _holds_flags(column: RawColumn) -> bool:
    asks_if_detected = bool(column.qualifiers & known.DETECTED) and not column.number_count
    is_named_so = bool(column.qualifiers & known.FLAG) or asks_if_detected
    if not column.filled_count or (column.number_count and not is_named_so):
        return False
    if is_named_so and column.analyte:
        return True
    flags = set(column.texts)
    if any(len(flag) > _LONGEST_FLAG for flag in flags):
        return False
    if is_named_so:
        return any(flagged_status(flag, column.label) != Status.MEASURED for flag in flags)
    return bool(flags & _BARE_SIGNS)
