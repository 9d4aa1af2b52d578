"""Adding a variable that is computed from others: a ratio, a sum, any formula, or the analytical total."""

from dataclasses import replace

from ..chemistry import LOI, pretty
from ..derived import NARROW, computed, formula_for
from ..formula import Expression, Formula, Operation, Operator, Total, Variable, written
from ..messages import ArchClustError
from ..table import Column, Role, Table
from .columns import with_new_column
from .conversions import element_of, factor_to_unit
from .step import Step

TOTAL = "Computed total"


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
        """Add up the ticked concentrations and any loss on ignition. With no units stated, all are taken for wt%."""
        measurements = table.having(Role.MEASUREMENT)
        parts = [column for column in measurements if column.name == LOI or (column in ticked and element_of(column))]
        if not parts:
            raise ArchClustError(
                "No element or oxide is ticked, so there is nothing to add up. Tick them under Variables."
            )
        if any(column.unit for column in parts):
            for column in parts:
                factor_to_unit(column, "wt%")
        total = Total(tuple(Variable(column.name) for column in parts))
        return cls(TOTAL, formula_for(total, table), Role.AUXILIARY)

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
