"""An element's concentrations in a wanted form and unit, whichever form and unit the lab reported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from ..model.cells import Status
from ..model.chemistry import element_share, pretty, recognise
from ..model.iron import iron_columns, total_iron
from ..model.messages import listing, was_or_were
from ..model.table import Column, Role, Table
from ..model.units import conversion

# The wt% of each major element in an ordinary rock or clay, to within a factor of a few.
TYPICAL_PER_CENT = {"Si": 30, "Ti": 0.4, "Al": 8, "Fe": 4, "Mn": 0.1, "Mg": 2, "Ca": 3, "Na": 2, "K": 2, "P": 0.1}
MOST_TIMES_TYPICAL = 10
MOST_NAMED = 3  # columns


@dataclass(frozen=True, eq=False)
class Concentrations:
    """The arrays share one shape: (objects,), or (objects, elements)."""

    values: Floats  # the limit where a cell lies beyond one, and NaN where it is missing
    is_below: Bools
    is_above: Bools

    @classmethod
    def side_by_side(cls, columns: Sequence["Concentrations"]) -> "Concentrations":
        return cls(
            np.column_stack([each.values for each in columns]),
            np.column_stack([each.is_below for each in columns]),
            np.column_stack([each.is_above for each in columns]),
        )

    @property
    def is_measured(self) -> Bools:
        return np.asarray(np.isfinite(self.values) & ~self.is_below & ~self.is_above)

    def take(self, objects: Ints | Bools) -> "Concentrations":
        return Concentrations(self.values[objects], self.is_below[objects], self.is_above[objects])

    def quantile(self, share: float) -> "Concentrations":
        """Give a quantile of each element, as one row. It is marked as a limit where it depends on one.

        That is so where it moves when the cells below detection are lowered, or those above range raised.
        """
        at_limits = _quantile(self.values, share)
        lowered = at_limits
        raised = at_limits
        if self.is_below.any():
            lowered = _quantile(np.where(self.is_below, 0 * self.values, self.values), share)
        if self.is_above.any():
            raised = _quantile(np.where(self.is_above, 2 * self.values, self.values), share)
        return Concentrations(at_limits, is_below=lowered < at_limits, is_above=raised > at_limits)


def _quantile(values: Floats, share: float) -> Floats:
    """The same as NumPy's nanquantile, which loops over the columns and so takes too long for forty groups."""
    ordered = np.sort(values, axis=0)  # with NaN last
    last = np.maximum(np.isfinite(values).sum(axis=0, keepdims=True) - 1, 0)
    place = share * last
    lower = np.take_along_axis(ordered, np.floor(place).astype(int), axis=0)
    upper = np.take_along_axis(ordered, np.ceil(place).astype(int), axis=0)
    return np.asarray(lower + (place % 1) * (upper - lower))


class ConcentrationReader:
    """Reads elements from some columns of a table, and keeps account of the units that it had to assume."""

    def __init__(self, columns: Iterable[Column]) -> None:
        reported = [column for column in columns if not column.formula and not column.absent.all()]
        self.columns = sorted(reported, key=lambda column: not column.used)
        self.assumed_units: dict[str, str] = {}  # by the column's name
        self.unconvertible: list[str] = []

    @classmethod
    def of(cls, table: Table) -> "ConcentrationReader":
        return cls(table.having(Role.MEASUREMENT))

    def read(self, element: str, form: str, unit: str, rows: Ints) -> Concentrations | None:
        """Give an element in some rows, as an oxide or as itself. None if no column holds it in a known unit.

        Where several columns hold it, ticked ones go first and the others fill their gaps. Iron is the total.
        """
        columns = self._with_units(self.columns_of(element))
        if element == "Fe":
            total = total_iron(iron_columns(columns))
            columns = [total] if total else []
        if not columns:
            return None
        merged = columns[0].blanked(len(columns[0].values))
        for column in columns:
            factor = (conversion(column.unit, unit) or 1) * element_share(_formula(column.name)) / element_share(form)
            gaps = merged.absent
            merged.values[gaps] = factor * column.values[gaps]
            merged.status[gaps] = column.status[gaps]
        return as_concentrations(merged).take(rows)

    def columns_of(self, element: str) -> list[Column]:
        analytes = [recognise(column.name) for column in self.columns]
        return [column for column, analyte in zip(self.columns, analytes) if analyte and analyte.element == element]

    def remarks(self) -> list[str]:
        """Say which units were assumed, and which columns could not be used."""
        sentences = []
        for unit in dict.fromkeys(self.assumed_units.values()):
            names = [name for name, assumed in self.assumed_units.items() if assumed == unit]
            sentences.append(f"{_subject(names, unit)} taken to be in {unit}.")
        if self.unconvertible:
            names = [pretty(name) for name in self.unconvertible]
            sentences.append(f"{listing(names, 30)} {was_or_were(len(names))} not used, for want of a unit by weight.")
        return sentences

    def _with_units(self, columns: list[Column]) -> list[Column]:
        usable = []
        for column in columns:
            unit = column.unit or evident_unit(column)
            if not unit or conversion(unit, "ppm") is None:
                self.unconvertible.append(column.name)
                continue
            if not column.unit:
                self.assumed_units[column.name] = unit
            usable.append(replace(column, unit=unit))
        return usable


def _subject(names: list[str], unit: str) -> str:
    """Many columns that all have their customary unit are not named one by one."""
    are_oxides = [element_share(_formula(name)) < 1 for name in names]
    if len(names) > MOST_NAMED and unit == "wt%" and all(are_oxides):
        return "Oxides with no stated unit were"
    if len(names) > MOST_NAMED and unit == "ppm" and not any(are_oxides):
        return "Elements with no stated unit were"
    return f"{listing([pretty(name) for name in names], 30)} {was_or_were(len(names))}"


def as_concentrations(column: Column) -> Concentrations:
    """Give a column's values with its limits. An unstated limit is the smallest or largest measurement.

    A zero or a negative value has no logarithm, and counts as below detection.
    """
    values = np.where(column.absent, np.nan, column.values)
    is_below = (column.status == Status.BELOW_DETECTION) | (values <= 0)
    is_above = column.status == Status.ABOVE_RANGE
    detected = values[~is_below & (values > 0)]
    is_unstated = ~(values > 0)
    values[is_below & is_unstated] = np.fmin.reduce(detected, initial=np.nan)
    values[is_above & is_unstated] = np.fmax.reduce(detected, initial=np.nan)
    return Concentrations(values, is_below, is_above)


def evident_unit(column: Column) -> str:
    """Give the unit of a column that states none, or '' if wt% and ppm are both believable.

    A trace element is in ppm and a major oxide in wt%, by custom, and nothing over 100 is in wt%. A major element, such
    as K, is in wt% if that makes it no more than ten times as abundant as is usual.
    """
    analyte = recognise(column.name)
    values = column.values[column.values > 0]
    if analyte is None or not values.size:
        return ""
    is_oxide = element_share(analyte.formula) < 1
    if np.median(values) > 100:
        return "ppm"
    if analyte.element not in TYPICAL_PER_CENT:
        if not is_oxide:
            return "ppm"
        return "wt%" if np.median(values) < 1 else ""
    if values.max() > 100:
        return "ppm"
    if is_oxide or np.median(values) <= MOST_TIMES_TYPICAL * TYPICAL_PER_CENT[analyte.element]:
        return "wt%"
    return ""


def _formula(name: str) -> str:
    analyte = recognise(name)
    return analyte.formula if analyte else ""
