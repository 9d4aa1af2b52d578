"""The usual sets of elements, by which variables are ticked together."""

from enum import StrEnum

from .steps.conversions import element_of
from .table import Role, Table

_MAJORS = frozenset({"Si", "Ti", "Al", "Fe", "Mn", "Mg", "Ca", "Na", "K", "P"})
_RARE_EARTHS = frozenset({"La", "Ce", "Pr", "Nd", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu"})
_VOLATILES = frozenset({"H", "C", "N", "O"})


class ElementSet(StrEnum):
    MAJORS = "Majors"
    TRACES = "Traces"  # with the rare earths
    RARE_EARTHS = "Rare earths"

    def holds(self, element: str) -> bool:
        if self is ElementSet.MAJORS:
            return element in _MAJORS
        if self is ElementSet.RARE_EARTHS:
            return element in _RARE_EARTHS
        return bool(element) and element not in _MAJORS | _VOLATILES


def variables_in(table: Table, wanted: ElementSet) -> list[str]:
    """Name the set's variables. Where an element has several columns, those that the table ticks stand for it."""
    columns = [column for column in table.having(Role.MEASUREMENT) if wanted.holds(element_of(column))]
    has_ticked_column = {element_of(column) for column in columns if column.used}
    return [column.name for column in columns if column.used or element_of(column) not in has_ticked_column]
