"""One column's header and cells, before anything is decided about them."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.arrays import Codes, Floats
from ...model.chemistry import Analyte, element_share, recognise
from ...model.units import is_unit_of_analytes, split_unit, unit_named
from . import vocabulary as known
from .headers import Header
from .sheet import CellKind, Values, as_text, rough_numbers

_NORMALISED_OXIDE = re.compile(r"^([A-Z][a-z]?2?O\d?)(n|N|[nN]orm)\b")  # to a total of 100: SiO2n


@dataclass(eq=False)
class RawColumn:
    index: int
    header: Header
    cells: Values
    kinds: Codes

    def __post_init__(self) -> None:
        counts = np.bincount(self.kinds, minlength=len(CellKind))
        self.filled_count = int(counts[CellKind.TEXT :].sum())
        self.result_count = int(counts[CellKind.RESULT :].sum())
        self.text_count = int(counts[CellKind.TEXT])
        self.number_count = int(counts[CellKind.NUMBER :].sum())
        self.label, unit_in_name = split_unit(self.header.text)
        self.unit = self.header.unit
        if self.label and unit_in_name:  # a variable may be called m2
            self.unit = unit_in_name
        self.words = set(known.words(self.label))
        self.analyte: Analyte | None = recognise(self.header.text) or _normalised_oxide(self.header.text)

    @cached_property
    def texts(self) -> list[str]:
        return [as_text(value) for value in self.cells.tolist()]

    @cached_property
    def numbers(self) -> Floats:
        """The measured values, near enough for a guess, and NaN for the rest."""
        return rough_numbers(self.cells, self.kinds)

    @property
    def formula(self) -> str:
        return self.analyte.formula if self.analyte else ""

    @property
    def element(self) -> str:
        return self.analyte.element if self.analyte else ""

    @property
    def qualifier(self) -> str:
        """The header without its analyte and unit."""
        return self.analyte.qualifier if self.analyte else self.label

    @property
    def qualifiers(self) -> set[str]:
        return set(known.words(self.qualifier))

    @property
    def is_numeric(self) -> bool:
        return self.result_count > 0 and (self.result_count >= self.text_count or self.analyte is not None)

    @property
    def is_depth(self) -> bool:
        return bool(self.words & known.DEPTH) and self.words <= known.DEPTH | known.OF_A_DEPTH

    @cached_property
    def states_units(self) -> bool:
        if not self.text_count or self.result_count:
            return False
        labels = set(self.cells[self.kinds == CellKind.TEXT].tolist())
        is_named_so = bool(self.qualifiers & known.UNIT) or not self.header.text
        return is_named_so and all(unit_named(label) for label in labels)

    @cached_property
    def states_units_of_analytes(self) -> bool:
        """Whether it is a column of units, and not those of a sample's weight or size."""
        return self.states_units and any(is_unit_of_analytes(unit_named(text)) for text in set(self.texts))


def _normalised_oxide(header: str) -> Analyte | None:
    found = _NORMALISED_OXIDE.match(header)
    if not found or element_share(found[1]) == 1:
        return None
    return recognise(f"{found[1]} {header[found.end(1) :]}")
