"""One cell of a numeric column, and how text is read as one."""

import math
import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from .units import conversion, unit_named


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


class Reading(NamedTuple):
    """All that a cell's text states: `12 ± 3 ppm` has an error and a unit too."""

    value: float
    status: Status
    error: float = math.nan
    unit: str = ""


_NUMBER = r"[+-]?(?:\d+(?:[.,' ]\d+)*[.,]?|[.,]\d+)(?:e[+-]?\d+)?"
_LIMIT = r"(?:l\.?o\.?[dq]|[mi]?d\.?l|l\.?l?\.?d|l\.?q|(?:detection )?limit)\.?"
_STATEMENT = re.compile(
    rf"(?P<below>(?:<=?|≤) ?(?:{_LIMIT} ?[:=]? ?)?)?(?P<value>{_NUMBER}) ?(?P<first_unit>%|ppm|ppb)??"
    rf" ?(?:(?:±|\+/?-) ?(?P<error>{_NUMBER})|\((?:± ?(?P<signed>{_NUMBER})|(?P<bracketed>{_NUMBER}))\))?"
    r" ?(?P<unit>[^\d\s].*)?"
)
_BELOW = re.compile(
    rf"(?:<|≤|b\.?|below )? ?{_LIMIT}|<|b\.? ?d\.?(?: ?l\.?)?|below detection|not detected|tr\.?|traces?|n\.n\.|<nwg"
)
_MISSING = re.compile(
    r"[-–—_.?*/]*|#?n[./]? ?a\.?|nan|<na>|null|none|missing|no data|n\.? ?[mr]\.?"
    r"|not (?:analy[sz]ed|determined|measured|available|reported)"
)
_NOT_DETECTED = re.compile(r"n[./]? ?d\.?", re.IGNORECASE)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d*))?")
_LONGEST = 60


def format_number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.15g}"


def parse_cell(text: str, decimal: str = "", unit: str = "") -> Cell:
    """Typed text as a cell of a column in `unit`.

    `1,5` and `1.5` are the same whatever `decimal` is. It settles only the likes of `1,234`, which without it is
    unreadable, while `1.234` then has a decimal point, as the program itself writes numbers.
    """
    text = text.strip()
    reading = read_cell(text, decimal)
    factor = conversion(reading.unit, unit) if reading.unit and unit else 1.0
    if factor is None:
        return Cell(math.nan, Status.UNREADABLE, text)
    is_plain = reading.status == Status.MEASURED and math.isnan(reading.error) and not reading.unit
    return Cell(reading.value * factor, reading.status, "" if is_plain else text)


def read_cell(text: str, decimal: str = "") -> Reading:
    text = _simplified(text)
    if len(text) <= _LONGEST:
        if found := _STATEMENT.fullmatch(text):
            return _stated(found, decimal)
        if _BELOW.fullmatch(text):
            return Reading(math.nan, Status.BELOW_DETECTION)
        if _MISSING.fullmatch(text) or says_not_detected(text):
            return Reading(math.nan, Status.MISSING)
    return Reading(math.nan, Status.UNREADABLE)


def says_not_detected(text: str) -> bool:
    """Whether it is `n.d.`, which one lab writes for "not detected" and the next for "not determined"."""
    return bool(_NOT_DETECTED.fullmatch(text))


def decimal_evidence(text: str) -> tuple[str, str]:
    """The decimal mark that a cell proves, and the mark that it leaves in doubt, as `1,234` does. Either may be ''."""
    found = _STATEMENT.fullmatch(_simplified(text)[:_LONGEST])
    if not found or _stated(found, ".").status == Status.UNREADABLE:
        return "", ""
    number = found["value"]
    if doubtful := _AMBIGUOUS.fullmatch(number):
        return "", doubtful[1]
    if grouped := _GROUPED.fullmatch(number):
        return grouped[3] or {".": ",", ",": "."}.get(grouped[2], ""), ""
    return next((mark for mark in ".," if mark in number), ""), ""


def _simplified(text: str) -> str:
    if not text.isascii():
        # Normalising would turn a footnote's ¹ or the power in 10³ into one more digit.
        text = re.sub("[²³¹⁰⁴-⁹₀-₉①-⑳]", "^", text)
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
        text = re.sub(r"^–(?=\d)", "-", text)
    return " ".join(text.lower().split())


def _stated(found: re.Match[str], decimal: str) -> Reading:
    written_unit = found["unit"] or found["first_unit"]
    unit = unit_named(written_unit) if written_unit else ""
    value = _number(found["value"], decimal)
    if not math.isfinite(value) or (written_unit and not unit):
        return Reading(math.nan, Status.UNREADABLE)
    if found["below"]:
        return Reading(value if value > 0 else math.nan, Status.BELOW_DETECTION, unit=unit)
    written_error = found["error"] or found["signed"] or found["bracketed"]
    error = _number(written_error, decimal) if written_error else math.nan
    if (found["bracketed"] or "").isdigit() and "e" not in found["value"]:
        error /= 10 ** len(f"{_ungrouped(found['value'], decimal)}".partition(".")[2])  # 12.34(5) is 12.34 ± 0.05
    elif written_error and found["unit"] == "%" and found["first_unit"] != "%":
        return Reading(value, Status.MEASURED, unit=found["first_unit"] or "")  # ± 3% may be relative or absolute
    return Reading(value, Status.MEASURED, error if math.isfinite(error) else math.nan, unit)


def _number(text: str, decimal: str) -> float:
    try:
        return float(_ungrouped(text, decimal))
    except ValueError:
        return math.nan


def _ungrouped(text: str, decimal: str) -> str:
    """The number with a decimal point and no thousands marks, or '' where that can't be told."""
    if doubtful := _AMBIGUOUS.fullmatch(text):
        if doubtful[1] == (decimal or "."):
            return text.replace(",", ".")
        return text.replace(doubtful[1], "") if decimal else ""
    if grouped := _GROUPED.fullmatch(text):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or ''}"
    return text.replace(",", ".")
