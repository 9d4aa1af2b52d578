"""What a derived variable is made of: other variables and numbers, joined by + − × and ÷."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"

    @property
    def is_additive(self) -> bool:
        return self in (Operator.ADD, Operator.SUBTRACT)


SIGNS = {Operator.ADD: " + ", Operator.SUBTRACT: " − ", Operator.MULTIPLY: " × ", Operator.DIVIDE: "/"}
RESERVED = '+-−–*×·/÷()"“”'  # a name with one of these is written in quotation marks


class Variable(Struct, frozen=True, tag="variable"):
    name: str
    factor: float = 1.0  # keeps the formula's meaning once an oxide has been converted to its element, or back


class Constant(Struct, frozen=True, tag="constant"):
    value: float


class Operation(Struct, frozen=True, tag="operation"):
    operator: Operator
    left: "Expression"
    right: "Expression"


class Total(Struct, frozen=True, tag="total"):
    """The sum of whichever parts were measured, as in an analytical total."""

    parts: tuple[Variable, ...]


Expression = Variable | Constant | Operation | Total


@dataclass(frozen=True)
class Formula:
    expression: Expression
    unit: str = ""  # concentrations enter in this unit, so that converting a column does not change the result

    @property
    def inputs(self) -> list[str]:
        """The names of the columns that it reads, each once."""
        return list(dict.fromkeys(variable.name for variable in _variables(self.expression)))


def substituted(expression: Expression, change: Callable[[Variable], Variable]) -> Expression:
    """Pass every variable of an expression through `change`."""
    match expression:
        case Variable():
            return change(expression)
        case Total(parts):
            return Total(tuple(change(part) for part in parts))
        case Operation(operator, left, right):
            return Operation(operator, substituted(left, change), substituted(right, change))
    return expression


def written(expression: Expression) -> str:
    """Write an expression as people do, with no more brackets than it needs: (Na2O + K2O)/CaO."""
    match expression:
        case Constant(value):
            return f"{value:.10g}"
        case Variable(name, factor):
            if abs(factor - 1) < 1e-12:
                return quoted(name)
            return f"({factor:.5g} × {quoted(name)})"
        case Total(parts):
            return " + ".join(written(part) for part in parts)
    return _written_operation(expression)


def quoted(name: str) -> str:
    """Put a name in quotation marks if it would otherwise be read as arithmetic or as a number."""
    if any(character in RESERVED for character in name) or not any(character.isalpha() for character in name):
        return f"“{name}”"
    return name


def _written_operation(operation: Operation) -> str:
    left = written(operation.left)
    right = written(operation.right)
    if _is_sum(operation.left) and not operation.operator.is_additive:
        left = f"({left})"
    if _needs_brackets_on_the_right(operation):
        right = f"({right})"
    return left + SIGNS[operation.operator] + right


def _needs_brackets_on_the_right(operation: Operation) -> bool:
    if operation.operator is Operator.DIVIDE:
        return isinstance(operation.right, Operation | Total)
    return _is_sum(operation.right) and operation.operator is not Operator.ADD


def _is_sum(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator.is_additive
    return isinstance(expression, Total)


def _variables(expression: Expression) -> list[Variable]:
    match expression:
        case Variable():
            return [expression]
        case Total(parts):
            return list(parts)
        case Operation(_, left, right):
            return _variables(left) + _variables(right)
    return []
