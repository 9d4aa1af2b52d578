"""Variables as a paper names them: Fe₂O₃ for "Fe2O3", As for "As K12", ⁸⁸Sr for "88Sr"."""

import re
from collections import Counter
from collections.abc import Iterable

from .chemistry import pretty, recognise
from .messages import listing
from .table import Role, Table

MOST_NAMED = 100
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# What an instrument adds to an element: an X-ray line, a wavelength, or a word that says nothing.
_INSTRUMENTAL = re.compile(r"([KLM][abαβAB]?\d{0,2}|\d{3}[\d.]*|(?i:conc\w*))?")


def prose_names(table: Table, names: Iterable[str]) -> list[str]:
    """Name variables for a paper. One keeps its header's other words if another would then have the same name."""
    uses = Counter(_short_name(column.name) for column in table.having(Role.MEASUREMENT))
    return [_short_name(name) if uses[_short_name(name)] <= 1 else pretty(name) for name in names]


def prose_listing(table: Table, names: Iterable[str]) -> str:
    return listing(prose_names(table, names), MOST_NAMED)


def _short_name(name: str) -> str:
    analyte = recognise(name)
    if analyte is None or not analyte.element or not _INSTRUMENTAL.fullmatch(analyte.qualifier):
        return pretty(name)
    mass = analyte.formula.replace(analyte.element, "")
    if mass.isdecimal():
        return mass.translate(SUPERSCRIPTS) + analyte.element
    return pretty(analyte.formula)
