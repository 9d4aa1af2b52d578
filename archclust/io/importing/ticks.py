"""Which measurements are ticked for clustering. An element given twice would weigh twice."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.cells import Status
from ...model.chemistry import LOI, element_share, isotopes_in_ratio, recognise
from ...model.iron import factor_to_ferric, iron_columns, partial_iron, total_iron
from ...model.table import Column, Role
from ...model.units import FRACTIONS
from . import vocabulary as known
from .naming import unique
from .sheet import is_mostly

LOSS_ON_IGNITION = "loss on ignition"
GIVEN_TWICE = "the element is given twice"
PART_OF_IRON = "only a part of the iron"
RATIO_TWICE = "the ratio is given twice"
SHARE_OF_ISOTOPE = "an isotope's share, which its ratios give too"
OF_THE_INSTRUMENT = "from the air, or the instrument's tube or collimator"
_X_RAY_LINE = re.compile(r"[KLM](?:[abαβAB]\d?|\d{1,2})")
_INITIAL = {"ini", "init", "initial", "i", "0", "t"}  # a ratio worked back to the rock's age
_CLEARLY_MORE = 1.15


def unticked(columns: Sequence[Column]) -> dict[str, str]:
    """Give the reason for each measurement, by name, that is not to be ticked."""
    reasons = {column.name: PART_OF_IRON for column in partial_iron(columns)}
    elements: dict[str, list[Column]] = {}
    ratios: dict[tuple[frozenset[str], frozenset[str]], list[Column]] = {}
    for column in columns:
        analyte = recognise(column.name)
        if column.role is not Role.MEASUREMENT or not analyte or column.name in reasons:
            continue
        if analyte.formula == LOI:
            reasons[column.name] = LOSS_ON_IGNITION
        elif _is_of_the_instrument(column):
            reasons[column.name] = OF_THE_INSTRUMENT
        elif isotopes := isotopes_in_ratio(analyte.formula):
            # The same ratio in bone and in enamel is two variables.
            subject = frozenset(known.words(analyte.qualifier)) - _INITIAL
            ratios.setdefault((isotopes, subject), []).append(column)
        elif analyte.element:
            # Bound and adsorbed water are different things.
            elements.setdefault(analyte.formula if analyte.element == "H" else analyte.element, []).append(column)
    in_ratios = {part for isotopes, _ in ratios for part in isotopes}
    for element in [element for element, same in elements.items() if _are_shares_of_isotopes(same)]:
        shares = elements.pop(element)
        if element.lower() in in_ratios:
            reasons |= {column.name: SHARE_OF_ISOTOPE for column in shares}
    for reason, rivals in ((GIVEN_TWICE, elements), (RATIO_TWICE, ratios)):
        for same in rivals.values():
            best = _most_informative(same) if len(same) > 1 else same[0]
            reasons |= {column.name: reason for column in same if column is not best}
    return reasons


def completed_iron(columns: Sequence[Column]) -> Column | None:
    """Fill the ticked total iron's gaps from the other columns of iron, or make a new column if none is ticked.

    None where that would add no value.
    """
    iron = iron_columns(columns)
    total = total_iron(iron) if len(iron) > 1 else None
    if total is None:
        return None
    ticked = [column for column in iron if column.used]
    if not ticked:
        name = unique(total.name, {column.name for column in columns})
        return replace(total, name=name, header=name)
    stated = ticked[0]
    gaps = np.flatnonzero((stated.status == Status.MISSING) & ~total.absent)
    factor = factor_to_ferric(stated, total.unit)
    if not len(gaps) or factor is None or stated in partial_iron(iron):
        return None
    return stated.with_rows(gaps, total.scaled(1 / factor).take(gaps))


def _is_of_the_instrument(column: Column) -> bool:
    """An X-ray spectrum has peaks of the air's argon, and of the rhodium and palladium in the instrument."""
    analyte = recognise(column.header)
    if not analyte or column.unit in FRACTIONS:
        return False
    is_peak = bool(_X_RAY_LINE.match(analyte.qualifier)) or analyte.qualifier.lower() in ("area", "peak")
    return analyte.formula == "Ar" or (analyte.formula in ("Rh", "Pd") and is_peak)


def _are_shares_of_isotopes(same: list[Column]) -> bool:
    """Whether the columns are three or more isotopes that add up to 100%, but for a rare one that may be left out."""
    given = [column for column in same if not column.absent.all()]
    if len({_formula(column) for column in given}) < 3 or any(element_share(_formula(column)) < 1 for column in given):
        return False
    sums = np.nansum([column.measured_values for column in given], axis=0)
    return is_mostly(np.abs(sums[sums > 0] - 99.25) < 1.25)


def _most_informative(rivals: list[Column]) -> Column:
    """The first that is by mass, unless another tells clearly more."""
    originals = [column for column in rivals if not any(_pads(column, other) for other in rivals)] or rivals
    ordered = sorted(originals, key=lambda column: not _is_by_mass(column))
    best = ordered[0]
    for column in ordered[1:]:
        may_replace = _is_by_mass(column) or not _is_by_mass(best) or best.absent.all()
        if may_replace and _information(column) > _CLEARLY_MORE * _information(best):
            best = column
    return best


def _is_by_mass(column: Column) -> bool:
    if column.unit:
        return column.unit in FRACTIONS
    analyte = recognise(column.header)
    return analyte is None or set(known.words(analyte.qualifier)) <= known.CONCENTRATION


def _formula(column: Column) -> str:
    analyte = recognise(column.name)
    return analyte.formula if analyte else ""


def _information(column: Column) -> int:
    """How many values are above zero, where the commonest counts once."""
    positive = column.values[(column.status == Status.MEASURED) & (column.values > 0)]
    _, repeats = np.unique(positive, return_counts=True)
    return len(positive) - int(repeats.max(initial=1)) + 1 if len(positive) else 0


def _pads(column: Column, other: Column) -> bool:
    """Whether the column is computed from the other, and holds a stand-in where that one is below detection."""
    is_measured = column.status == Status.MEASURED
    padded = is_measured & (other.status == Status.BELOW_DETECTION)
    shared = is_measured & (other.status == Status.MEASURED) & (other.values > 0)
    if not padded.any():
        return False
    if np.count_nonzero(shared) < 2:
        return bool(np.count_nonzero(padded) > 1 and np.ptp(column.values[padded]) == 0)
    ratios = column.values[shared] / other.values[shared]
    if _formula(column) == _formula(other) and column.unit == other.unit:
        return bool((ratios == 1).all())  # a copy, and not a second line or isotope that agrees well
    return bool(np.ptp(ratios) <= 0.01 * abs(ratios.mean()))
