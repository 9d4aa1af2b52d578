"""One cell of a numeric column, and how text is read as one."""

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from .units import conversion, unit_named


class Status(IntEnum):
    MEASURED = 0
    BELOW_DETECTION = 1
    MISSING = 2
    UNREADABLE = 3
    ABOVE_RANGE = 4


class Cell(NamedTuple):
    """`value` is the measurement, or the limit of a cell below detection or above range, or NaN.

    `text` is what the lab wrote, kept wherever the cell is not a plain number.
    """

    value: float
    status: Status
    text: str = ""


@dataclass(frozen=True)
class CellContent:
    """All that a cell's text states: `12 ± 3 ppm` has an error and a unit too."""

    value: float
    status: Status
    error: float = math.nan
    unit: str = ""


@dataclass(frozen=True)
class DecimalEvidence:
    """What one number tells of its file's decimal mark. Either mark may be ''."""

    proved: str = ""  # `1,5` proves the comma
    doubted: str = ""  # the comma of `1,234` may be a decimal or a thousands mark


# The patterns match simplified text, which is in lower case.
_NUMBER = r"[+-]?(?:\d+(?:[.,' ]\d+)*[.,]?|[.,]\d+)(?:e[+-]?\d+)?"
_LIMIT = r"(?:l\.?o\.?[dq]|[mi]?d\.?l|l\.?l?\.?d|l\.?q|m?rl|nwg|(?:detection )?limit)\.?"
_NOT_DETECTED = r"n[./]? ?d\.?|н[./]? ?о\.?"
_BELOW_WORDS = (
    rf"(?:b\.?|below |under )? ?{_LIMIT}|b\.? ?d\.?(?: ?l\.?)?|b\.?l\.?[dq]\.?|below detection"
    r"|(?:not |un|non.?)detect(?:ed)?"
    r"|tr\.?|traces?|trazas?|tracce|spur(?:en)?|n\. ?n\.?|u\. ?n\.?|nicht nachweisbar|nicht nachgewiesen"
    r"|non d[ée]tect[ée]e?|n[oã]o? detectado|non rilevabile|сл\.?|следы|не обн\w*\.?|нпо|未检出|不検出"
)
_ABOVE_WORDS = r"(?:over|above)[ -]?(?:range|limit)?|overflow|saturated|sat\.|o/r|u\.?l\.?o\.?[dq]\.?"
_LESS_THAN = r"<=?|=<|≤|≦|&lt;|less than|lt"
_MORE_THAN = r">=?|=>|≥|≧|&gt;|(?:more|greater) than|gt"

_QUANTITY = re.compile(
    rf"(?P<value>{_NUMBER}) ?(?P<first_unit>%|ppm|ppb)??"
    rf" ?(?:(?:±|\+/?-) ?(?P<error>{_NUMBER})|\((?:± ?(?P<signed>{_NUMBER})|(?P<bracketed>{_NUMBER}))\))?"
    r" ?(?P<unit>[^\d\s].*)?"
)
# Each of these may state its limit, as the group `limit`.
_BELOW_FORMS = (
    re.compile(rf"(?:{_LESS_THAN}) ?(?:{_LIMIT}[ :=(]*)?(?P<limit>-?[.,]?\d.*?)(?:\)| ?[u*])?"),  # <0.5, <LOD: 0.5
    re.compile(rf"(?:{_NOT_DETECTED}|{_BELOW_WORDS})[ :,(]*[<(] ?(?P<limit>[\d.,].*?)\)?"),  # ND<0.5, bdl (0.5)
    re.compile(rf"\(< ?(?P<limit>{_NUMBER})\)"),
    re.compile(rf"(?P<limit>{_NUMBER}) ?uj?"),  # U is the usual flag for "undetected"
    re.compile(rf"(?P<limit>)(?:{_BELOW_WORDS}|[<≤] ?(?!na>)[\w. ]{{0,20}}(?<![\d]))"),  # bdl, <LOD, <ПО
)
_ABOVE_FORMS = (
    re.compile(rf"(?:{_MORE_THAN}) ?(?P<limit>[\d.,].*?)\*?"),
    re.compile(rf"(?P<limit>)(?:{_ABOVE_WORDS}|[>≥] ?[^\W\d]{{0,20}}\.?)"),
)
_MISSING = re.compile(
    rf"[-–—_.?*/]*|#?n[./]? ?a\.?|nan|<na>|null|none|missing|no data|n\.? ?[mrb]\.?|k\. ?a\.?|{_NOT_DETECTED}"
    r"|not (?:analy[sz]ed|determined|measured|available|reported)|nicht (?:bestimmt|gemessen)"
    r"|non (?:dosé|déterminé|determinato)|no determinado|не опр\w*\.?"
    r"|i[./]? ?s\.?|ins|n\.?s\.?s\.?|l\.?n\.?r\.?|insufficient(?: sample)?"  # assay labs: too little, or not received
)
_SAYS_NOT_DETECTED = re.compile(_NOT_DETECTED, re.IGNORECASE)
_CODE = re.compile(r"(?![lg]t)[a-z]+[0-9_-]*[0-9]", re.IGNORECASE | re.ASCII)  # lt5 is "less than 5"
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_PLAINLY_DECIMAL = re.compile(r"[0-9]{1,20}([.,])(?:[0-9]{1,2}|[0-9]{4,20})")
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<grouping>[.,' ])\d{3}(?:(?P=grouping)\d{3})*)"
    r"(?:(?!(?P=grouping))(?P<decimal>[.,])(?P<fraction>\d*))?"
)
_OTHER_MARK = {".": ",", ",": "."}
_LONGEST = 60
_UNREADABLE = CellContent(math.nan, Status.UNREADABLE)


def format_number(value: float) -> str:
    """Write a number with all its digits, and NaN as ''."""
    return "" if math.isnan(value) else f"{value:.15g}"


def limit_text(limit: float, status: Status) -> str:
    """Write a cell below detection or above range so that it reads back: `<0.5`, `<LOD`, `>10000` or `>range`."""
    if status == Status.ABOVE_RANGE:
        return f">{format_number(limit) or 'range'}"
    return f"<{format_number(limit) or 'LOD'}"


def parse_cell(text: str, decimal: str = "", unit: str = "") -> Cell:
    """Read typed text as a cell of a column in `unit`.

    `1,5` and `1.5` are the same whatever `decimal` is. It settles only the likes of `1,234`, which without it is
    unreadable, while `1.234` then has a decimal point, as the program itself writes numbers.
    """
    text = text.strip()
    content = read_cell(text, decimal)
    factor = conversion(content.unit, unit) if content.unit and unit else 1.0
    if factor is None:
        return Cell(math.nan, Status.UNREADABLE, text)
    is_plain = content.status == Status.MEASURED and math.isnan(content.error) and not content.unit
    return Cell(content.value * factor, content.status, "" if is_plain else text)


def read_cell(text: str, decimal: str = "") -> CellContent:
    """Read all that a cell's text states."""
    text = _simplified(text)
    if len(text) > _LONGEST:
        return _UNREADABLE
    content = _quantity(text, decimal)
    if content.status == Status.MEASURED:
        return content
    if _MISSING.fullmatch(text):
        return CellContent(math.nan, Status.MISSING)
    for status, forms in ((Status.BELOW_DETECTION, _BELOW_FORMS), (Status.ABOVE_RANGE, _ABOVE_FORMS)):
        for form in forms:
            if found := form.fullmatch(text):
                return _beyond_limit(status, found["limit"], decimal)
    return _UNREADABLE


def is_a_code(text: str) -> bool:
    """Tell at a glance whether a text is a code such as KX-012, as most ids are. `read_cell` reads none of them."""
    return bool(_CODE.fullmatch(text))


def says_not_detected(text: str) -> bool:
    """Tell whether it is `n.d.`, which one lab writes for "not detected" and the next for "not determined"."""
    return bool(_SAYS_NOT_DETECTED.fullmatch(text))


def decimal_evidence(text: str) -> DecimalEvidence:
    """Tell which decimal mark a cell proves, or leaves in doubt."""
    if plain := _PLAINLY_DECIMAL.fullmatch(text):
        return DecimalEvidence(proved=plain[1])
    found = re.search(r"[.,]?\d[\d.,' ]*(?:e[+-]?\d+)?", _simplified(text))
    if not found or read_cell(text, ".").status == Status.UNREADABLE:
        return DecimalEvidence()
    number = found[0].strip()
    if doubtful := _AMBIGUOUS.fullmatch(number):
        return DecimalEvidence(doubted=doubtful[1])
    if grouped := _GROUPED.fullmatch(number):
        return DecimalEvidence(proved=grouped["decimal"] or _OTHER_MARK.get(grouped["grouping"], ""))
    for mark in ".,":
        if mark in number:
            return DecimalEvidence(proved=mark)
    return DecimalEvidence()


def _simplified(text: str) -> str:
    if not text.isascii():
        # Normalising would turn a footnote's ¹ or the power in 10³ into one more digit.
        text = re.sub("[²³¹⁰⁴-⁹₀-₉①-⑳]", "^", text)
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
        text = re.sub(r"^–(?=\d)", "-", text)
    return " ".join(text.lower().split())


def _beyond_limit(status: Status, written_limit: str, decimal: str) -> CellContent:
    if not written_limit:
        return CellContent(math.nan, status)
    limit = _quantity(written_limit, decimal)
    if limit.status != Status.MEASURED:
        return _UNREADABLE
    return CellContent(limit.value if limit.value > 0 else math.nan, status, unit=limit.unit)


def _quantity(text: str, decimal: str) -> CellContent:
    """A number, perhaps with an error and a unit."""
    found = _QUANTITY.fullmatch(text)
    if not found:
        return _UNREADABLE
    written_unit = found["unit"] or found["first_unit"]
    unit = unit_named(written_unit) if written_unit else ""
    value = _number(found["value"], decimal)
    if not math.isfinite(value) or (written_unit and not unit):
        return _UNREADABLE
    written_error = found["error"] or found["signed"] or found["bracketed"]
    if not written_error:
        return CellContent(value, Status.MEASURED, unit=unit)
    error = _number(written_error, decimal)
    if (found["bracketed"] or "").isdigit() and "e" not in found["value"]:
        decimals = _ungrouped(found["value"], decimal).partition(".")[2]
        error /= 10 ** len(decimals)  # 12.34(5) is 12.34 ± 0.05
    elif found["unit"] == "%" and found["first_unit"] != "%":
        return CellContent(value, Status.MEASURED, unit=found["first_unit"] or "")  # ± 3% may be relative or absolute
    return CellContent(value, Status.MEASURED, error if math.isfinite(error) else math.nan, unit)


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
        return f"{grouped['whole'].replace(grouped['grouping'], '')}.{grouped['fraction'] or ''}"
    return text.replace(",", ".")
