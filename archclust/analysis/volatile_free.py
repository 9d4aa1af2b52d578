"""Major oxides as volcanic rocks are classified by them: recalculated to 100% without water and carbon dioxide."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import ArchClustError, count, listing
from ..model.table import Table
from .concentrations import ConcentrationReader, Concentrations

# The oxide that each element is counted as. FeO stands for all the iron.
MAJOR_OXIDES = {"Si": "SiO2", "Na": "Na2O", "K": "K2O", "Al": "Al2O3", "Fe": "FeO", "Mg": "MgO", "Ca": "CaO"}
MINOR_OXIDES = {"Ti": "TiO2", "Mn": "MnO", "P": "P2O5"}  # counted where they were measured
BELIEVABLE_TOTALS = (60, 110)  # wt%; outside these, a unit is wrong or the object is no silicate rock


@dataclass(frozen=True, eq=False)
class Oxides:
    """The wt% of some oxides in each object, with NaN where it can't be given."""

    per_cent: dict[str, Floats]  # by formula
    has_limit: Bools  # whether one of them is below detection or above range
    remarks: list[str]


def oxides_of(table: Table, rows: Ints, elements: list[str], volatile_free: bool, limit_share: float) -> Oxides:
    """Give the oxides of some elements, as reported or as 100 × oxide / the sum of the ten major oxides.

    A value below detection counts as `limit_share` of its limit.
    """
    reader = ConcentrationReader.of(table)
    wanted = _read_all(reader, elements, rows, remedy="")
    per_cent = {MAJOR_OXIDES[element]: _amounts(own, limit_share) for element, own in zip(elements, wanted)}
    has_limit = np.any([own.is_below | own.is_above for own in wanted], axis=0)
    if not volatile_free:
        return Oxides(per_cent, has_limit, ["Oxides are as reported.", *reader.remarks()])

    totals = _totals(reader, rows, limit_share)
    lowest, highest = BELIEVABLE_TOTALS
    is_unbelievable = (totals < lowest) | (totals > highest)
    remarks = ["Oxides are recalculated to 100% on a volatile-free basis, with total iron as FeO."]
    if is_unbelievable.any():
        fault = (
            f"The major oxides of {count(is_unbelievable.sum(), 'object')} sum to under {lowest}% or over {highest}%"
        )
        if np.array_equal(is_unbelievable, np.isfinite(totals)):
            raise ArchClustError(f"{fault}. Check their units, or untick Volatile-free.")
        remarks.append(f"{fault}, which is not drawn.")
    totals[is_unbelievable] = np.nan
    recalculated = {oxide: 100 * values / totals for oxide, values in per_cent.items()}
    return Oxides(recalculated, has_limit, [*remarks, *reader.remarks()])


def _totals(reader: ConcentrationReader, rows: Ints, limit_share: float) -> Floats:
    """An object that lacks a major oxide has no total."""
    majors = _read_all(
        reader, list(MAJOR_OXIDES), rows, remedy=" To plot the oxides as reported, untick Volatile-free."
    )
    totals = np.sum([_amounts(own, limit_share) for own in majors], axis=0)
    for element, oxide in MINOR_OXIDES.items():
        minor = reader.read(element, oxide, "wt%", rows)
        if minor:
            totals += np.nan_to_num(_amounts(minor, limit_share))
    return np.asarray(totals)


def _read_all(reader: ConcentrationReader, elements: list[str], rows: Ints, remedy: str) -> list[Concentrations]:
    found = {element: reader.read(element, MAJOR_OXIDES[element], "wt%", rows) for element in elements}
    lacking = [element for element, own in found.items() if own is None]
    without_unit = [column.name for element in lacking for column in reader.columns_of(element)]
    if without_unit:
        raise ArchClustError(
            f"This diagram needs {listing(without_unit, 10)} in wt% or ppm, and iron as a total. To state a unit, "
            f"right-click the header in the Data tab, and choose Unit.{remedy}"
        )
    if lacking:
        oxides = [pretty(MAJOR_OXIDES[element]) for element in lacking]
        raise ArchClustError(f"This diagram needs {listing(oxides, 10)}, which the table lacks in any form.{remedy}")
    return [own for own in found.values() if own]


def _amounts(own: Concentrations, limit_share: float) -> Floats:
    """An oxide that was never detected, and has no stated limit, counts as nothing."""
    return np.where(own.is_below, limit_share * np.nan_to_num(own.values), own.values)
