"""Conversions between units, and between oxides and their elements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from .. import iron
from ..chemistry import element_share, pretty, recognise
from ..formula import Variable, substituted
from ..groups import unused_name
from ..messages import ArchClustError, listing, was_or_were
from ..table import Column, Role, Table
from ..units import FRACTIONS, as_concentration, conversion
from .columns import with_names_of_errors, with_new_names, with_other_numbers
from .step import Step

USUAL_OXIDES = (
    "SiO2 TiO2 Al2O3 Fe2O3 MnO MgO CaO Na2O K2O P2O5 SO3 Li2O B2O3 V2O5 Cr2O3 CoO NiO CuO ZnO As2O3 Rb2O SrO Y2O3 ZrO2 "
    "Nb2O5 Ag2O SnO2 Sb2O5 Cs2O BaO La2O3 CeO2 Nd2O3 PbO Bi2O3 ThO2 UO2"
)


class ConvertUnits(Step, frozen=True, tag="convert units"):
    factors: dict[str, Annotated[float, Meta(gt=0, le=1e9)]]  # for each variable, from the unit that it had
    unit: str

    @classmethod
    def of(cls, table: Table, names: Sequence[str], unit: str) -> "ConvertUnits":
        factors = {name: factor_to_unit(table.column(name), unit) for name in names}
        needed = {name: factor for name, factor in factors.items() if factor != 1}
        if not needed:
            raise ArchClustError(f"No ticked variable needs converting to {unit}. Tick others, or choose another unit.")
        return cls(needed, unit)

    def apply(self, table: Table) -> Table:
        converted = []
        for column in table.columns:
            owner = column.error_of or column.name
            if owner in self.factors and not column.is_relative_error:
                factor = conversion(column.unit, self.unit) or self.factors[owner]
                converted.append(replace(column.scaled(factor), unit=self.unit))
        return table.with_columns(converted)

    def describe(self, table: Table) -> str:
        names = [pretty(name) for name in self.factors]
        return f"{listing(names, 100)} {was_or_were(len(names))} converted to {self.unit}."

    def restate(self, incoming: Table, table: Table) -> Table:
        """A column that states no unit is taken to be in the one that the table had."""
        unstated = {column.name for column in incoming.having(Role.MEASUREMENT) if not column.unit}
        return incoming.scaled({name: factor for name, factor in self.factors.items() if name in unstated})


class ConvertForms(Step, frozen=True, tag="convert forms"):
    """Turns oxides into elements, or elements into oxides, by mass."""

    forms: dict[str, str]  # for each variable, the oxide or element that it becomes
    new_names: dict[str, str]

    @classmethod
    def of(cls, table: Table, forms: Mapping[str, str]) -> "ConvertForms":
        if not forms:
            raise ArchClustError("No variable is ticked. Tick those to convert.")
        for part in iron.partial_iron(table.columns):
            if part.name in forms:
                raise ArchClustError(f"{part.name} is only a part of the iron here. Convert the total instead.")
        new_names: dict[str, str] = {}
        for name, form in forms.items():
            taken = [*table.names, *new_names.values()]
            new_names[name] = unused_name(f"{form} from {name}", taken) if form in taken else form
        return cls(dict(forms), with_names_of_errors(table, new_names))

    @property
    def renames(self) -> dict[str, str]:
        return self.new_names

    def apply(self, table: Table) -> Table:
        factors = {name: factor_to_form(name, form) for name, form in self.forms.items()}

        def as_before(variable: Variable) -> Variable:
            return Variable(variable.name, variable.factor / factors.get(variable.name, 1.0))

        derived = []
        for column in table.columns:
            if column.formula:
                expression = substituted(column.formula.expression, as_before)
                derived.append(replace(column, formula=replace(column.formula, expression=expression)))
        converted = with_new_names(table.with_columns(derived).scaled(factors), self.new_names)
        if iron.partial_iron(converted.columns):
            return converted
        # Beside a total that is no longer marked as one, a lone part of the iron would pass for all of it.
        parts = [column for column in iron.partial_iron(table.columns) if column.name in converted.names]
        return with_other_numbers(converted, {column.name for column in parts})

    def describe(self, table: Table) -> str:
        pairs = [f"{pretty(name)} to {pretty(form)}" for name, form in self.forms.items()]
        return f"Concentrations were converted by atomic weights: {listing(pairs, 100)}."

    def restate(self, incoming: Table, table: Table) -> Table:
        offered = {column.name for column in _convertible_forms(incoming)}
        forms = {}
        new_names = {}
        totals = iron.stated_totals(incoming.columns)
        for name, form in self.forms.items():
            new_name = self.new_names.get(name, name)
            source = name
            if _formula_and_element(name)[1] == "Fe" and totals and element_share(totals[0].name) < 1:
                source = totals[0].name
            if source in offered and new_name not in incoming.names:
                forms[source] = form
                new_names[source] = new_name
        return ConvertForms(forms, with_names_of_errors(incoming, new_names)).apply(incoming)


def convertible(table: Table) -> list[str]:
    """Name the variables that are in a unit of concentration."""
    return [column.name for column in table.having(Role.MEASUREMENT) if as_concentration(column.unit) in FRACTIONS]


def as_oxides(table: Table) -> dict[str, str]:
    """Give the usual oxide of each element in the table."""
    usual = {_formula_and_element(oxide)[1]: oxide for oxide in USUAL_OXIDES.split()}
    if len(iron.iron_columns(table.columns)) > 1:
        usual["Fe"] = iron.TOTAL
    forms = {}
    for column in _convertible_forms(table):
        formula, _ = _formula_and_element(column.name)
        if formula in usual:
            forms[column.name] = usual[formula]
    return forms


def as_elements(table: Table) -> dict[str, str]:
    """Give the element of each oxide in the table."""
    forms = {}
    for column in _convertible_forms(table):
        formula, element = _formula_and_element(column.name)
        if element_share(formula) < 1:
            forms[column.name] = element
    return forms


def factor_to_unit(column: Column, unit: str) -> float:
    """Give what to multiply a column by to have it in a unit, or refuse."""
    factor = conversion(column.unit, unit)
    if factor is not None:
        return factor
    fault = f"is in {column.unit}, which cannot be converted to {unit}" if column.unit else "has no unit"
    raise ArchClustError(f"{column.name} {fault}. Right-click its header in the Data tab, and choose Unit.")


def factor_to_form(name: str, form: str) -> float:
    """Give what to multiply a variable by to have it as another oxide or as its element: 0.4674 from SiO2 to Si."""
    return element_share(_formula_and_element(name)[0]) / element_share(_formula_and_element(form)[0])


def element_of(column: Column) -> str:
    """Give the element of a column that the lab reported, or '' if it has none or is derived."""
    if column.formula:
        return ""
    return _formula_and_element(column.name)[1]


def _formula_and_element(name: str) -> tuple[str, str]:
    analyte = recognise(name)
    if not analyte:
        return "", ""
    return analyte.formula, analyte.element


def _convertible_forms(table: Table) -> list[Column]:
    """A part of the iron is none: as an element, it would pass for all of it."""
    parts = iron.partial_iron(table.columns)
    elements = [column for column in table.having(Role.MEASUREMENT) if element_of(column) and column not in parts]
    return [column for column in elements if as_concentration(column.unit) in ("", *FRACTIONS)]
