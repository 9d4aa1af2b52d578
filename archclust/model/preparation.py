"""Chemistry done to the table: units, oxides, totals, ratios and the carbonate correction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints
from .cells import Status
from .chemistry import LOI, element_share, pretty, recognise
from .edits import tick_variables
from .messages import ArchClustError, listing
from .project import Project
from .table import Column, Role
from .table_edits import insert_column, rename_column
from .units import FRACTIONS, as_concentration, conversion

CALCITE_FOR_CALCIUM = 2.497
CARBONATE = "Concentrations were corrected for carbonate"
TOTAL = "Computed total"
USUAL_OXIDES = (
    "SiO2 TiO2 Al2O3 Fe2O3 MnO MgO CaO Na2O K2O P2O5 SO3 Li2O B2O3 V2O5 Cr2O3 CoO NiO CuO ZnO As2O3 Rb2O SrO Y2O3 ZrO2 "
    "Nb2O5 Ag2O SnO2 Sb2O5 Cs2O BaO La2O3 CeO2 Nd2O3 PbO Bi2O3 ThO2 UO2"
)


def convertible(project: Project) -> list[str]:
    return [c.name for c in project.table.having(Role.MEASUREMENT) if as_concentration(c.unit) in FRACTIONS]


def convert_units(project: Project, names: Sequence[str], unit: str) -> Project:
    factors = {name: _factor(project.table.column(name), unit) for name in names}
    changed = {name: factor for name, factor in factors.items() if factor != 1}
    if not changed:
        raise ArchClustError(f"No ticked variable needs converting to {unit}. Tick others, or choose another unit.")
    return _scaled(project, changed, unit).recording(f"{_listed(list(changed))} converted to {unit}.")


def other_forms(project: Project, oxides: bool) -> dict[str, str]:
    """The usual oxide of each element in the table, or else the element of each oxide."""
    usual = {analyte.element: oxide for oxide in USUAL_OXIDES.split() if (analyte := recognise(oxide))}
    forms = {}
    for column in project.table.having(Role.MEASUREMENT):
        analyte = recognise(column.name)
        if not analyte or (column.unit and as_concentration(column.unit) not in FRACTIONS):
            continue
        if oxides and analyte.formula in usual:
            forms[column.name] = usual[analyte.formula]
        elif not oxides and element_share(analyte.formula) < 1:
            forms[column.name] = analyte.element
    return forms


def convert_forms(project: Project, forms: Mapping[str, str]) -> Project:
    """Each named variable becomes the given oxide or element, by mass."""
    if not forms:
        raise ArchClustError("No variable is ticked. Tick those to convert.")
    shares = {name: element_share(analyte.formula) for name in forms if (analyte := recognise(name))}
    project = _scaled(project, {name: shares[name] / element_share(form) for name, form in forms.items()})
    for name, form in forms.items():
        project = rename_column(project, name, f"{form} from {name}" if form in project.table.names else form)
    pairs = listing([f"{pretty(name)} to {pretty(form)}" for name, form in forms.items()], 100)
    return project.recording(f"Concentrations were converted by atomic weights: {pairs}.")


def add_totals(project: Project, low: float, high: float) -> tuple[Project, Ints]:
    """A column of each object's total in wt%, and the keys of the objects outside the bounds.

    It adds the ticked concentrations and any loss on ignition. With no units stated, all are taken for wt%.
    """
    table, ticked = project.table, project.recipe.variables(project.table)
    parts = [c for c in table.having(Role.MEASUREMENT) if c.name == LOI or (c in ticked and _is_concentration(c))]
    if not parts:
        raise ArchClustError("No element or oxide is ticked, so there is nothing to add up. Tick them under Variables.")
    stated = any(column.unit for column in parts)
    totals = np.nansum([_measured(c) * (_factor(c, "wt%") if stated else 1) for c in parts], axis=0)
    column = replace(Column.of_numbers(TOTAL, Role.AUXILIARY, totals), unit="wt%")
    if TOTAL in table.names:
        project = replace(project, table=table.with_columns([column]))
    else:
        project = insert_column(project, len(table.columns), column)
    return project, table.keys[(totals < low) | (totals > high)]


def add_ratio(project: Project, above: str, below: str) -> Project:
    """In one unit where both are known. A limit over a measurement is a limit; anything over a limit is missing."""
    top, bottom = project.table.column(above), project.table.column(below)
    if above == below:
        raise ArchClustError("A ratio needs two different variables. Choose another divisor.")
    divisors = _measured(bottom) / (conversion(top.unit, bottom.unit) or 1)
    values = top.values / np.where(divisors > 0, divisors, np.nan)
    ratio = Column.of_numbers(f"{above}/{below}", Role.MEASUREMENT, values)
    ratio = replace(ratio, status=np.where(np.isnan(values), ratio.status, top.status)).scaled(1)
    project = insert_column(project, len(project.table.columns), ratio)
    return project.recording(f"The ratio {pretty(ratio.name)} was added as a variable.")


def correct_carbonate(project: Project) -> Project:
    table = project.table
    if any(sentence.startswith(CARBONATE) for sentence in project.history):
        raise ArchClustError("The table has already been corrected for carbonate. Undo that to correct it afresh.")
    elements = {c.name: a for c in table.having(Role.MEASUREMENT) if (a := recognise(c.name)) and a.element}
    calcium = next((name for name, a in elements.items() if a.element == "Ca" and a.formula != "CaCO3"), None)
    if not calcium:
        raise ArchClustError("The correction needs a column of Ca or CaO, and the table has none. Name it so.")
    column = table.column(calcium)
    ppm = _measured(column).clip(0) * _factor(column, "ppm") * element_share(elements[calcium].formula)
    rest = 1 - CALCITE_FOR_CALCIUM * np.nan_to_num(ppm) / 1e6
    for row in np.flatnonzero(rest <= 0)[:1]:
        raise ArchClustError(f"Object {table.ids[row]} has more {calcium} than pure calcite. Check its value and unit.")
    left_out = [name for name, analyte in elements.items() if analyte.element in ("Ca", "Sr")]
    project = _scaled(project, {name: 1 / rest for name in elements if name not in left_out})
    unticked = project.table.with_columns(replace(project.table.column(name), used=False) for name in left_out)
    lacking = list(table.ids[column.absent])
    return tick_variables(replace(project, table=unticked), left_out, False).recording(
        f"{CARBONATE} as e × 10⁶/(10⁶ − {CALCITE_FOR_CALCIUM} Ca), with Ca in ppm, and {_listed(left_out)} left out"
        + (f"; for want of Ca, {listing(lacking, 12)} stayed uncorrected." if lacking else ".")
    )


def _scaled(project: Project, factors: Mapping[str, float | Floats], unit: str = "") -> Project:
    """Errors are scaled with their measurement."""
    table = project.table
    owned = ((column, column.error_of or column.name) for column in table.columns)
    changed = (replace(c.scaled(factors[owner]), unit=unit or c.unit) for c, owner in owned if owner in factors)
    return replace(project, table=table.with_columns(changed))


def _factor(column: Column, unit: str) -> float:
    factor = conversion(column.unit, unit)
    if factor is None:
        state = f"is in {column.unit}, which cannot be converted to {unit}" if column.unit else "has no unit"
        raise ArchClustError(f"{column.name} {state}. Right-click its header in the Data tab, and choose Unit.")
    return factor


def _measured(column: Column) -> Floats:
    return np.where(column.status == Status.MEASURED, column.values, np.nan)


def _is_concentration(column: Column) -> bool:
    analyte = recognise(column.name)
    return bool(analyte and analyte.element)


def _listed(names: list[str]) -> str:
    return f"{listing([pretty(name) for name in names], 100)} {'was' if len(names) == 1 else 'were'}"
