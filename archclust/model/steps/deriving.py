"""Adding a variable that is computed from others: a ratio, a sum, any formula, or the analytical total."""

from dataclasses import replace

from .. import iron
from ..chemistry import LOI, element_share, pretty
from ..codes import has_impossible_unit
from ..derived import NARROW, computed, formula_for
from ..formula import Expression, Formula, Operation, Operator, Total, Variable, written
from ..messages import ArchClustError
from ..substances import substance_of
from ..table import Column, Role, Table
from .columns import with_new_column
from .conversions import element_of, factor_to_form, factor_to_unit
from .step import Step

TOTAL = "Computed total"
ANIONS = ("F", "Cl", "S")  # which are reported as elements among the oxides
MOST_OF_AN_ANION = 5  # wt%


class DeriveVariable(Step, frozen=True, tag="derive variable"):
    """The column keeps the formula, and is computed again after every change to the table."""

    name: str
    formula: Formula
    role: Role = Role.MEASUREMENT

    @classmethod
    def of(cls, table: Table, expression: Expression, name: str = "") -> "DeriveVariable":
        """Derive a variable, named by its formula unless a name is given."""
        if not Formula(expression).inputs:
            raise ArchClustError("The formula has no variable in it. Type one such as Na2O + K2O.")
        name = " ".join(name.split()) or written(expression)
        expression = _in_reported_variables(expression, table)
        _check_units_of_sums(expression, table)
        return cls(name, formula_for(expression, table))

    @classmethod
    def total(cls, table: Table, ticked: list[Column]) -> "DeriveVariable":
        """Add up the ticked concentrations and any loss on ignition. With no units stated, majors are in wt%."""
        parts = _parts_of_total(table, _without_unstated_traces(ticked))
        if not parts:
            raise ArchClustError(
                "No element or oxide is ticked, so there is nothing to add up. Tick them under Variables."
            )
        columns = [table.column(part.name) for part in parts]
        if any(column.unit or has_impossible_unit(replace(column, unit="wt%")) for column in columns):
            for column in columns:
                factor_to_unit(column, "wt%")
        return cls(TOTAL, formula_for(Total(tuple(parts)), table), Role.AUXILIARY)

    def apply(self, table: Table) -> Table:
        column = computed(Column.blank(self.name, self.role, len(table)), self.formula, table)
        if isinstance(self.formula.expression, Total) and self.name in table.names:
            return table.with_columns([replace(column, header=table.column(self.name).header)])
        if column.absent.all():
            raise ArchClustError(
                f"{self.name} has no value for any object. Check its variables, and what it divides by."
            )
        return with_new_column(table, len(table.columns), column)

    def describe(self, table: Table) -> str:
        expression = self.formula.expression
        if isinstance(expression, Total):
            return ""
        formula = pretty(written(expression))
        if _is_ratio(expression) and self.name == written(expression):
            return f"The ratio {formula} was added as a variable."
        named = "" if self.name == written(expression) else f"{pretty(self.name)} = "
        unit = f", with concentrations in {self.formula.unit}" if self.formula.unit else ""
        sentence = f"The variable {named}{formula} was added{unit}"
        if self._has_limits(table):
            sentence += (
                "; where a term was only a limit, the result was taken as the middle of its possible range if that "
                f"lay within ±{NARROW:.0%}, and otherwise as a limit"
            )
        return sentence + "."

    def _has_limits(self, table: Table) -> bool:
        for column in table.columns:
            if column.name == self.name and column.formula:
                inputs = [table.column(name) for name in column.formula.inputs]
                return any(each.has_limit.any() for each in inputs)
        return False


class AddTotalIron(Step, frozen=True, tag="add total iron"):
    """Gives a table that has only ferric and ferrous iron their total, which is ticked in their place."""

    parts: tuple[str, ...]

    @property
    def unticks(self) -> tuple[str, ...]:
        return self.parts

    def apply(self, table: Table) -> Table:
        total = iron.total_iron(table.columns)
        assert total is not None
        table = table.with_columns(replace(table.column(name), used=False) for name in self.parts)
        return with_new_column(table, table.names[self.parts[-1]] + 1, total)

    def describe(self, table: Table) -> str:
        return f"Total iron was computed as Fe₂O₃ + {iron.FERRIC_PER_FERROUS} FeO."


def _without_unstated_traces(ticked: list[Column]) -> list[Column]:
    """Where no unit is stated, the elements beside oxides are traces in ppm, but for small amounts of F, Cl and S."""
    oxides = [column for column in ticked if element_share(column.name) < 1]
    if not oxides or any(column.unit for column in ticked if element_of(column)):
        return ticked
    anions = [column for column in ticked if column.name in ANIONS and not (column.values > MOST_OF_AN_ANION).any()]
    return oxides + anions


def _parts_of_total(table: Table, ticked: list[Column]) -> list[Variable]:
    """Each element counts once, as its oxide if it is ticked in two forms, and iron as all of the iron."""
    by_substance: dict[str, list[Column]] = {}
    for column in ticked:
        if element_of(column):
            by_substance.setdefault(substance_of(column.name), []).append(column)
    losses = [column for column in table.having(Role.MEASUREMENT) if column.name == LOI]
    parts = []
    for substance, columns in by_substance.items():
        column = min(columns, key=lambda column: element_share(column.name))
        if substance == "Fe":
            parts += _all_iron(table, columns)
        elif not any(_is_lost_on_ignition(column, loss) for loss in losses):
            parts.append(Variable(column.name))
    return parts + [Variable(loss.name) for loss in losses]


def _all_iron(table: Table, ticked: list[Column]) -> list[Variable]:
    """A stated total, a ticked oxide first, or else Fe2O3 + 1.1113 FeO."""
    totals = iron.stated_totals(table.columns)
    if totals:
        best = min(totals, key=lambda column: (column not in ticked, element_share(column.name) == 1))
        return [Variable(best.name)]
    parts = iron.partial_iron(table.columns)
    return [Variable(column.name, factor_to_form(column.name, iron.FERRIC)) for column in parts]


def _is_lost_on_ignition(column: Column, loss: Column) -> bool:
    """Water and carbon are in the loss on ignition, if objects have both."""
    return element_of(column) in ("H", "C") and bool((~column.absent & ~loss.absent).any())


def _is_ratio(expression: Expression) -> bool:
    match expression:
        case Operation(Operator.DIVIDE, Variable(), Variable()):
            return True
    return False


def _in_reported_variables(expression: Expression, table: Table) -> Expression:
    """Put its own formula in place of each derived variable, so that none depends on another."""
    match expression:
        case Variable(name):
            formula = table.column(name).formula
            return formula.expression if formula else expression
        case Operation(operator, left, right):
            return Operation(operator, _in_reported_variables(left, table), _in_reported_variables(right, table))
    return expression


def _check_units_of_sums(expression: Expression, table: Table) -> None:
    if not isinstance(expression, Operation):
        return
    if not expression.operator.is_additive:
        _check_units_of_sums(expression.left, table)
        _check_units_of_sums(expression.right, table)
        return
    terms = [table.column(name) for name in Formula(expression).inputs]
    stated = [column for column in terms if column.unit]
    unstated = [column for column in terms if not column.unit]
    if stated and unstated:
        raise ArchClustError(
            f"{stated[0].name} is in {stated[0].unit} and {unstated[0].name} has no unit, so they cannot be added. "
            "Right-click its header in the Data tab, and choose Unit."
        )
