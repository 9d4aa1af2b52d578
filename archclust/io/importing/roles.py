"""What each column holds, from its header and the kinds of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.arrays import Codes
from ...model.chemistry import Analyte, recognise
from ...model.table import Role
from ...model.units import split_unit, unit_named
from . import vocabulary as known
from .headers import Header
from .sheet import Kind, Values, as_text

NOT_CHEMISTRY = "not an element, oxide or isotope"
BOOKKEEPING = "totals, limits, coordinates or settings"


@dataclass(eq=False)
class Source:
    """One column's header and data cells."""

    index: int
    header: Header
    cells: Values
    kinds: Codes

    def __post_init__(self) -> None:
        counts = np.bincount(self.kinds, minlength=len(Kind))
        self.filled = int(counts[Kind.TEXT :].sum())
        self.results, self.text_count = int(counts[Kind.RESULT :].sum()), int(counts[Kind.TEXT])
        self.label, unit = split_unit(self.header.text)
        self.unit = (unit if self.label else "") or self.header.unit  # a variable may be called m2
        self.words = set(known.words(self.label))
        self.analyte: Analyte | None = recognise(self.header.text)

    @cached_property
    def texts(self) -> list[str]:
        return [as_text(value) for value in self.cells.tolist()]

    @property
    def qualifiers(self) -> set[str]:
        return set(known.words(self.analyte.qualifier)) if self.analyte else self.words

    @property
    def is_numeric(self) -> bool:
        return self.results > 0 and (self.results >= self.text_count or self.analyte is not None)

    @property
    def states_units(self) -> bool:
        return bool(self.qualifiers & known.UNIT) and self.text_count > 0 and all(map(unit_named, self.stated))

    @property
    def stated(self) -> set[str]:
        return set(self.cells[self.kinds == Kind.TEXT].tolist())


def guess_roles(sources: Sequence[Source]) -> list[tuple[Role | None, str]]:
    """Each column's role, and the reason to report. The id is still among the descriptions."""
    _drop_false_analytes(sources)
    chemical = _is_chemical(sources)
    if not chemical:
        for source in sources:
            source.analyte = None
    named = any(source.header.text for source in sources)
    concentrations = {
        source.analyte.formula
        for source in sources
        if source.analyte and source.results and source.qualifiers <= known.CONCENTRATION and not _is_signal(source)
    }
    return [_role(source, chemical, named, concentrations) for source in sources]


def _drop_false_analytes(sources: Sequence[Source]) -> None:
    """Y beside X is a coordinate, a whole N a count, a repeated SE an error, and 'S no' or 'K group' a code."""
    labels = Counter(source.label.lower() for source in sources)
    for before, source in zip([None, *sources], sources):
        label = source.label.lower()
        coordinate = label[:1] == "y" and before is not None and before.label.lower() == "x" + label[1:]
        tally = label == "n" and not source.unit and all(re.fullmatch(r"\d*", text) for text in source.texts)
        coded = source.qualifiers & ((known.CODE | known.OBJECT | known.SERIAL | known.SETTING) - {"spot", "point"})
        if coordinate or tally or coded or (label == "se" and labels["se"] > 1):
            source.analyte = None


def _is_chemical(sources: Sequence[Source]) -> bool:
    """Variables called A, B, C or H and W are no chemistry, though some spell elements."""
    candidates = [source for source in sources if source.is_numeric and (source.analyte or not _is_reserved(source))]
    formulas = [source.analyte.formula for source in candidates if source.analyte]
    convincing = {formula for formula in formulas if not re.fullmatch(r"[A-Z]\d*", formula)}
    if len(formulas) == len(candidates) or (convincing and len(formulas) * 2 >= len(candidates)):
        return bool(formulas)
    return len(convincing) > 1 and len(formulas) * (4 if len(convincing) == 2 else 10) >= len(candidates)


def _is_reserved(source: Source) -> bool:
    return not source.words or _is_code(source) or _is_bookkeeping(source) or bool(source.words & known.ERROR)


def _is_code(source: Source) -> bool:
    return bool(source.words) and source.words <= known.CODE | known.OBJECT | known.SERIAL | known.FREE_TEXT


def _is_bookkeeping(source: Source) -> bool:
    return bool(source.words) and source.words <= known.TOTAL | known.SETTING | known.SERIAL


def _is_signal(source: Source) -> bool:
    return bool(source.qualifiers & known.SIGNAL) or source.unit in ("cps", "kcps", "counts")


def _role(source: Source, chemical: bool, named: bool, concentrations: set[str]) -> tuple[Role | None, str]:
    if not source.filled:
        if source.analyte and source.qualifiers <= known.CONCENTRATION:
            return Role.MEASUREMENT, ""
        return None, "empty" if source.header.text else ""
    if source.states_units:
        return None, ""
    if source.analyte and not source.text_count and source.qualifiers <= known.CONCENTRATION:
        return _analyte_role(source, concentrations)
    if not source.is_numeric:
        expected = (source.analyte and not source.qualifiers) or (not chemical and source.results * 4 > source.filled)
        return Role.DESCRIPTION, "more text than numbers" if expected else ""
    if source.analyte:
        return _analyte_role(source, concentrations)
    if source.words & known.ERROR:
        return Role.ERROR, ""
    if _is_code(source):
        return Role.DESCRIPTION, ""
    if _is_bookkeeping(source) or (chemical and source.words & (known.TOTAL | known.SETTING)):
        return Role.AUXILIARY, BOOKKEEPING
    if chemical and source.words & (known.CODE | known.OBJECT) and not source.unit:
        return Role.DESCRIPTION, "numbers read as codes"
    if named and not source.header.text:
        return Role.AUXILIARY, "no name"
    return (Role.AUXILIARY, NOT_CHEMISTRY) if chemical else (Role.MEASUREMENT, "")


def _analyte_role(source: Source, concentrations: set[str]) -> tuple[Role | None, str]:
    assert source.analyte
    if source.qualifiers & known.ERROR:
        return Role.ERROR, ""
    if source.qualifiers & known.LIMIT:
        return Role.AUXILIARY, BOOKKEEPING
    if _is_signal(source) and source.analyte.formula in concentrations:
        return Role.AUXILIARY, "signals behind a concentration"
    return Role.MEASUREMENT, ""
