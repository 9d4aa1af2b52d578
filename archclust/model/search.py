"""Sorting, filtering and finding. None of them changes the table."""

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Bools, Floats, Ints
from .cells import Status, parse_cell
from .table import Column

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_DIGITS = re.compile(r"\d+")


def ordering(values: Sequence[Any] | np.ndarray, falling: bool = False) -> Ints:
    """Give the order that sorts numbers or texts. Blanks come last, and S2 before S10."""
    if any(isinstance(value, str) for value in values[:50]):
        numbers = _ranks([value if isinstance(value, str) else f"{value:.15g}" for value in values])
    else:
        numbers = np.array(values, float)
    return np.argsort(-numbers if falling else numbers, kind="stable")


def column_ordering(column: Column, falling: bool) -> Ints:
    """Give the order that sorts a column, with cells below detection lowest and those above range highest."""
    if not column.role.is_numeric:
        return ordering(column.texts, falling)
    beyond = [column.status == Status.BELOW_DETECTION, column.status == Status.ABOVE_RANGE]
    return ordering(np.select(beyond, [-np.inf, np.inf], column.values), falling)


def matches(column: Column, query: str) -> Bools:
    """Find the cells that match a query.

    Text matches anywhere in a cell, or after = the whole cell. A number may have >, <, >= or <= before it.
    """
    query = query.strip().casefold()
    sign = _sign_of(query)
    rest = query.removeprefix(sign).strip()

    is_measured = column.status == Status.MEASURED
    texts = column.texts[~is_measured].tolist()
    if sign == "=":
        matching = {text for text in set(texts) if text.casefold() == rest}
    else:
        matching = {text for text in set(texts) if query in text.casefold()}
    found = np.zeros(len(column.texts), bool)
    found[~is_measured] = [text in matching for text in texts]

    number = parse_cell(rest, "." if "." in rest else ",")
    if number.status == Status.MEASURED:
        compare = COMPARISONS[sign or "="]
        found |= is_measured & compare(column.values, number.value)
    return found


def _sign_of(query: str) -> str:
    for sign in COMPARISONS:
        if query.startswith(sign):
            return sign
    return ""


def _ranks(texts: list[str]) -> Floats:
    distinct = sorted(set(texts) - {""}, key=_natural_key)
    ranks = {text: rank for rank, text in enumerate(distinct)}
    return np.array([ranks.get(text, np.nan) for text in texts], float)


def _natural_key(text: str) -> str:
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), text.casefold())
