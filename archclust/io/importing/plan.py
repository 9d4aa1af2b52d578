"""Every guess about a sheet, as plain values that a preview can show and override with `dataclasses.replace`."""

from dataclasses import dataclass
from typing import Literal

from ...model.table import Role

NotDetected = Literal["below", "missing"]


@dataclass(frozen=True)
class ColumnPlan:
    index: int
    header: str
    name: str
    role: Role | None  # None: ignored
    unit: str = ""
    used: bool = True
    error_of: str = ""  # the name of a measurement
    fill_down: bool = False  # a blank repeats the cell above
    units_in: int | None = None  # the index of a column that states each row's unit
    reason: str = ""  # for the report: why it is ignored, kept aside or unticked


@dataclass(frozen=True)
class SkippedRow:
    index: int
    reason: str


@dataclass(frozen=True)
class Layout:
    """Indices count from 0 in `sheet.view(transposed)`: when transposed, a row here is a column of the sheet."""

    transposed: bool
    header_rows: tuple[int, ...]
    data_rows: tuple[int, ...]
    skipped_rows: tuple[SkippedRow, ...]  # blank rows are in none of the three
    columns: tuple[ColumnPlan, ...]
    decimal: str = "."  # '' where it must be asked
    not_detected: NotDetected | None = None  # None where nobody has said; n.d. is then read as missing
    holds_not_detected: bool = False

    @property
    def must_ask_decimal(self) -> bool:
        return not self.decimal

    @property
    def must_ask_not_detected(self) -> bool:
        return self.holds_not_detected and self.not_detected is None
