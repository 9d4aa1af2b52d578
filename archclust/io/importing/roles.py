"""What each column holds, from its header and the kinds of its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.table import Role
from . import vocabulary as known
from .closure import HOLDS_ALL_IRON, mark_total_iron
from .lookalikes import ALSO_DIMENSIONS, LENGTHS, drop_false_analytes
from .quantities import Quantity, quantities_of
from .raw_column import RawColumn
from .sheet import is_mostly

_BOOKKEEPING = "totals, limits, coordinates or settings"
_INITIALS_OF_DIMENSIONS = {"l", "w", "h"}


@dataclass(frozen=True)
class RoleGuess:
    role: Role | None
    quantity: Quantity = Quantity.VALUE
    reason: str = ""  # for the report


@dataclass(frozen=True)
class _TableTraits:
    is_chemical: bool
    has_names: bool
    concentrations: set[str]  # the elements and ratios that have one
    is_of_signals: bool  # few of its analytes have a concentration
    depth_is_a_position: bool
    has_latitude: bool


def guess_roles(columns: Sequence[RawColumn]) -> list[RoleGuess]:
    """Guess each column's role. The id is still among the descriptions."""
    drop_false_analytes(columns)
    of_all_iron = mark_total_iron(columns)
    is_chemical = _is_chemical(columns)
    if not is_chemical:
        for column in columns:
            column.analyte = None
    quantities = quantities_of(columns)
    if not is_chemical:
        _drop_false_error(columns, quantities)

    def analytes_with(wanted: Quantity) -> set[str]:
        having = [column for column, quantity in zip(columns, quantities) if quantity == wanted]
        return {column.element or column.formula for column in having if column.analyte and column.result_count}

    concentrations = analytes_with(Quantity.VALUE)
    traits = _TableTraits(
        is_chemical=is_chemical,
        has_names=any(column.header.text for column in columns),
        concentrations=concentrations,
        is_of_signals=len(analytes_with(Quantity.SIGNAL)) > 2 * len(concentrations),
        depth_is_a_position=_depth_is_a_position(columns),
        has_latitude=any(column.words and column.words <= known.LATITUDE for column in columns),
    )
    guesses = []
    for column, quantity in zip(columns, quantities):
        role, reason = _role(column, quantity, traits)
        if role == Role.MEASUREMENT and column in of_all_iron:
            reason = HOLDS_ALL_IRON
        guesses.append(RoleGuess(role, quantity, reason))
    return guesses


def _drop_false_error(columns: Sequence[RawColumn], quantities: list[Quantity]) -> None:
    """A lone SD of the size of the measurement before it is one too, such as a bone's smallest diameter."""
    errors = [place for place, quantity in enumerate(quantities) if quantity == Quantity.ERROR]
    if len(errors) != 1 or errors[0] == 0 or columns[errors[0]].label.upper() not in ("SD", "SE"):
        return
    place = errors[0]
    if is_mostly(columns[place].numbers > np.abs(columns[place - 1].numbers) / 3):
        quantities[place] = Quantity.VALUE


def _is_chemical(columns: Sequence[RawColumn]) -> bool:
    """Variables called A, B, C or H and W are no chemistry, though some spell elements."""
    candidates = [column for column in columns if column.is_numeric and (column.analyte or not _is_reserved(column))]
    formulas = [column.formula for column in candidates if column.analyte]
    if set(formulas) <= ALSO_DIMENSIONS and len(formulas) < len(candidates):
        return False
    if _are_counts_of_finds(candidates):
        return False
    convincing = {formula for formula in formulas if not re.fullmatch(r"[A-Z]\d*", formula)}
    if len(formulas) == len(candidates) or (convincing and len(formulas) * 2 >= len(candidates)):
        return bool(formulas)
    least_share = 0.25 if len(convincing) == 2 else 0.1
    return len(convincing) > 1 and len(formulas) >= least_share * len(candidates)


def _are_counts_of_finds(columns: Sequence[RawColumn]) -> bool:
    """Gold, Iron and Beads: materials named in words beside other things, in whole numbers with zeros."""
    materials = [column for column in columns if column.analyte]
    if len(materials) == len(columns) or any(column.formula.lower() in column.words for column in materials):
        return False
    if any(column.unit or column.result_count > column.number_count for column in columns):
        return False
    if any(column.formula != column.element or re.search(r"\d", column.label) for column in materials):
        return False
    numbers = np.concatenate([column.numbers for column in columns])
    numbers = numbers[~np.isnan(numbers)]
    return bool((numbers == numbers.round()).all() and (numbers == 0).any())


def _depth_is_a_position(columns: Sequence[RawColumn]) -> bool:
    """Beside a length or a width, a depth is a dimension of the object. Beside other variables, it is where it lay."""
    others = [column for column in columns if column.is_numeric and not column.is_depth and not _is_reserved(column)]
    dimensions = known.DIMENSION | _INITIALS_OF_DIMENSIONS
    has_dimensions = any(column.words & dimensions or column.unit in LENGTHS for column in others)
    return len(others) > 1 and not has_dimensions


def _is_reserved(column: RawColumn) -> bool:
    return not column.words or _is_code(column) or _is_bookkeeping(column) or bool(column.words & known.ERROR)


def _is_code(column: RawColumn) -> bool:
    return bool(column.words) and column.words <= known.CODE | known.OBJECT | known.SERIAL | known.FREE_TEXT


def _may_be_longitude(column: RawColumn) -> bool:
    return len(column.words) == 1 and column.words <= known.LENGTH_OR_LONGITUDE and column.unit not in LENGTHS


def _is_bookkeeping(column: RawColumn) -> bool:
    if column.words & known.COORDINATE:
        return True
    return bool(column.words) and column.words <= known.TOTAL | known.SETTING | known.SERIAL


def _role(column: RawColumn, quantity: Quantity, table: _TableTraits) -> tuple[Role | None, str]:
    is_plain_analyte = column.analyte is not None and column.qualifiers <= known.CONCENTRATION
    if not column.filled_count:
        if is_plain_analyte and quantity == Quantity.VALUE:
            return Role.MEASUREMENT, ""
        return None, "empty" if column.header.text else ""
    if column.states_units:
        return None, ""
    if quantity == Quantity.FLAG:
        return Role.DESCRIPTION, ""
    if not column.is_numeric and not (is_plain_analyte and not column.text_count):
        could_be_variable = not table.is_chemical and column.result_count * 4 > column.filled_count
        return Role.DESCRIPTION, "more text than numbers" if is_plain_analyte or could_be_variable else ""
    if quantity in (Quantity.ERROR, Quantity.RELATIVE_ERROR):
        return Role.ERROR, ""
    if column.analyte:
        return _analyte_role(column, quantity, table)
    if _is_code(column):
        return Role.DESCRIPTION, ""
    if _is_bookkeeping(column) or (table.is_chemical and column.words & (known.TOTAL | known.SETTING | known.LIMIT)):
        return Role.AUXILIARY, _BOOKKEEPING
    if column.is_depth and table.depth_is_a_position:
        return Role.AUXILIARY, _BOOKKEEPING
    if table.has_latitude and _may_be_longitude(column):
        return Role.AUXILIARY, _BOOKKEEPING
    if table.is_chemical and column.words & (known.CODE | known.OBJECT) and not column.unit:
        return Role.DESCRIPTION, "numbers read as codes"
    if table.has_names and not column.header.text:
        return Role.AUXILIARY, "no name"
    if table.is_chemical:
        return Role.AUXILIARY, "not an element, oxide or isotope"
    return Role.MEASUREMENT, ""


def _analyte_role(column: RawColumn, quantity: Quantity, table: _TableTraits) -> tuple[Role, str]:
    if quantity in (Quantity.LIMIT, Quantity.BY_PRODUCT):
        return Role.AUXILIARY, _BOOKKEEPING
    has_concentration = (column.element or column.formula) in table.concentrations
    if quantity == Quantity.SIGNAL and (has_concentration or not table.is_of_signals):
        return Role.AUXILIARY, "signals, in a table of concentrations"
    return Role.MEASUREMENT, ""
