"""Number formats that change what a cell says: 0.071 shown as 7.1%, or 5 shown as <5."""

import operator
import re
from functools import lru_cache

from ...model.cells import Status, format_number, read_cell, says_not_detected
from .sheet import Percent, Value

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+|(?<=;)(?=;|$)')
_CONDITION = re.compile(r"\[(?P<comparison><=|>=|<>|<|>|=)(?P<bound>-?\d*\.?\d+)\]")
_BRACKETS_AND_PADDING = re.compile(r"\[[^\]]*\]|[_*].")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|([<>≤≥])')


@lru_cache(maxsize=1024)
def changes_meaning(number_format: str) -> bool:
    """Tell whether any number in this format would be read as something else than itself."""
    bounds = [float(found["bound"]) for found in _CONDITION.finditer(number_format)]
    trials = [-1.0, 0.0, 1.0, *bounds, *(bound / 2 for bound in bounds), *(2 * bound + 1 for bound in bounds)]
    return any(type(as_shown(trial, number_format)) is not float for trial in trials)


def as_shown(value: float, number_format: str) -> Value:
    """Give the percentage or the limit that the format shows, or else the number itself."""
    section = _BRACKETS_AND_PADDING.sub("", _section_for(value, number_format))
    literal = "".join("".join(parts) for parts in _LITERAL.findall(section)).strip()
    pattern = _LITERAL.sub("", section)
    if not re.search(r"[0#?]|general", pattern, re.IGNORECASE):
        states_limit = read_cell(literal, ".").status in (Status.BELOW_DETECTION, Status.ABOVE_RANGE)
        return literal if states_limit or says_not_detected(literal) else value
    is_percent = "%" in pattern  # a quoted % scales nothing
    shown = Percent(f"{value * 100:.15g}") if is_percent else value
    if sign := re.search("[<>≤≥]", literal):
        return f"{sign[0]}{format_number(abs(shown))}{'%' if is_percent else ''}"
    return shown


def _section_for(value: float, number_format: str) -> str:
    """A format has sections for positive numbers, negative ones and zero, unless they state their own conditions."""
    sections = _SECTION.findall(number_format)[:3] or [""]
    if any(_CONDITION.search(section) for section in sections):
        for section in sections:
            condition = _CONDITION.search(section)
            if not condition or _COMPARISONS[condition["comparison"]](value, float(condition["bound"])):
                return section
        return "General"
    if value < 0 and len(sections) > 1:
        return sections[1]
    return sections[2] if value == 0 and len(sections) > 2 else sections[0]
