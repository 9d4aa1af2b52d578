"""Reads a typed formula, such as (Na2O + K2O) / CaO, by recursive descent. Nothing that is typed is ever run."""

import math
import re
import unicodedata
from collections import deque
from collections.abc import Sequence

from .formula import RESERVED, Constant, Expression, Operation, Operator, Variable, quoted
from .messages import ArchClustError, listing

MOST_TOKENS = 200
SPELLINGS = {
    "+": Operator.ADD,
    "-": Operator.SUBTRACT,
    "−": Operator.SUBTRACT,
    "–": Operator.SUBTRACT,
    "*": Operator.MULTIPLY,
    "×": Operator.MULTIPLY,
    "·": Operator.MULTIPLY,
    "/": Operator.DIVIDE,
    "÷": Operator.DIVIDE,
}

_SIGN = f"[{re.escape(RESERVED)}]"
_QUOTED = '["“][^"“”]*["”]'
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
_WORDS = f"[^{re.escape(RESERVED)}]+"
_TOKEN = re.compile(rf"\s*({_QUOTED}|{_NUMBER}(?=\s*(?:{_SIGN}|$))|{_SIGN}|{_WORDS})")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_formula(text: str, names: Sequence[str]) -> Expression:
    """Read a formula of the named variables, numbers, + − × ÷ and brackets."""
    tokens = [token.strip() for token in _TOKEN.findall(text.strip())]
    if not tokens:
        raise ArchClustError("The formula is empty. Type one such as Na2O + K2O.")
    if len(tokens) > MOST_TOKENS:
        raise ArchClustError(f"A formula has at most {MOST_TOKENS} names, numbers and signs. Shorten it.")
    reader = _Reader(deque(tokens), names)
    expression = reader.sum()
    if reader.upcoming == ")":
        raise ArchClustError("The formula closes a bracket that was never opened. Check its brackets.")
    if reader.upcoming:
        raise ArchClustError(f"The formula needs one of + − × ÷ before “{reader.upcoming}”.")
    return expression


class _Reader:
    def __init__(self, tokens: deque[str], names: Sequence[str]) -> None:
        self.tokens = tokens
        self.names = names

    @property
    def upcoming(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def sum(self) -> Expression:
        expression = self.product()
        while SPELLINGS.get(self.upcoming) in (Operator.ADD, Operator.SUBTRACT):
            operator = SPELLINGS[self.tokens.popleft()]
            expression = Operation(operator, expression, self.product())
        return expression

    def product(self) -> Expression:
        expression = self.operand()
        while SPELLINGS.get(self.upcoming) in (Operator.MULTIPLY, Operator.DIVIDE):
            operator = SPELLINGS[self.tokens.popleft()]
            expression = Operation(operator, expression, self.operand())
        return expression

    def operand(self) -> Expression:
        if not self.tokens:
            raise ArchClustError("The formula ends too soon. Put a variable or a number after its last sign.")
        token = self.tokens.popleft()
        if token == "(":
            return self.bracketed()
        if SPELLINGS.get(token) is Operator.SUBTRACT:
            return _negated(self.operand())
        if re.fullmatch(_NUMBER, token):
            return _constant(token)
        if re.fullmatch(_SIGN, token):
            raise ArchClustError(f"The formula has {token} where a variable or a number should stand.")
        return self.variable(token.strip('"“”'))

    def bracketed(self) -> Expression:
        expression = self.sum()
        if self.upcoming != ")":
            raise ArchClustError("The formula opens a bracket that is never closed. Check its brackets.")
        self.tokens.popleft()
        return expression

    def variable(self, name: str) -> Variable:
        if name in self.names:
            return Variable(name)
        alike = [known for known in self.names if _simplified(known) == _simplified(name)]
        if len(alike) != 1:
            choices = listing([quoted(known) for known in self.names], 12)
            raise ArchClustError(f"There is no variable “{name}”. Join these with + − × ÷: {choices}.")
        return Variable(alike[0])


def _constant(text: str) -> Constant:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ArchClustError(
            f"{text} can be read in two ways. Write {text.replace(',', '.')} or {text.replace(',', '')}."
        )
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        raise ArchClustError(f"{text} is too large a number. Use a smaller one.")
    return Constant(value)


def _negated(expression: Expression) -> Expression:
    if isinstance(expression, Constant):
        return Constant(-expression.value)
    return Operation(Operator.MULTIPLY, Constant(-1.0), expression)


def _simplified(name: str) -> str:
    """Ignore case and subscripts, as in Na₂O."""
    return unicodedata.normalize("NFKC", name).casefold()
