"""Sorting, filtering and finding. None of them changes the table."""

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Bools, Ints
from .cells import Status, parse_cell
from .table import Column

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "": operator.eq,
}
_DIGITS = re.compile(r"\d+")


def ordering(values: Sequence[Any] | np.ndarray, falling: bool = False) -> Ints:
    """Blanks come last, and S2 before S10."""
    if any(isinstance(value, str) for value in values[:50]):
        texts = [value if isinstance(value, str) else f"{value:.15g}" for value in values]
        distinct = sorted(set(texts) - {""}, key=lambda text: _DIGITS.sub(lambda m: m[0].zfill(12), text.casefold()))
        ranks = {text: rank for rank, text in enumerate(distinct)}
        values = [ranks.get(text, np.nan) for text in texts]
    return np.argsort(np.array(values, float) * (-1 if falling else 1), kind="stable")


def column_ordering(column: Column, falling: bool) -> Ints:
    if not column.role.is_numeric:
        return ordering(column.texts, falling)
    return ordering(np.where(column.status == Status.BELOW_DETECTION, -np.inf, column.values), falling)


def matches(column: Column, query: str) -> Bools:
    """Text matches anywhere in a cell, or after = the whole cell. A number may have >, <, >= or <= before it."""
    query = query.strip().casefold()
    sign = next(sign for sign in COMPARISONS if query.startswith(sign))
    rest, found = query.removeprefix(sign).strip(), np.zeros(len(column.texts), bool)
    worded = np.flatnonzero(column.status != Status.MEASURED)
    texts = column.texts[worded].tolist()
    verdicts = {text: text.casefold() == rest if sign == "=" else query in text.casefold() for text in set(texts)}
    found[worded] = [verdicts[text] for text in texts]
    if (number := parse_cell(rest, "," if "." not in rest else ".")).status == Status.MEASURED:
        found |= (column.status == Status.MEASURED) & COMPARISONS[sign](column.values, number.value)
    return found
