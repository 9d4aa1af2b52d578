"""Every guess about a sheet, as plain values that a preview can show and override with `dataclasses.replace`."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from ...model.table import Role

NotDetected = Literal["below", "missing"]


class SkipReason(Enum):
    """Why a row is no object, with the report's words for it."""

    TITLE = "above the data"
    NO_MEASUREMENTS = "no measurements"
    STATISTIC = "a mean, total or other statistic"
    LIMIT = "limits of detection"
    REFERENCE = "accepted values, or a comparison with them"
    SETTING = "masses, batch numbers or other settings"
    SECOND_TABLE = "under a second header with other columns or units"
    BY_CHOICE = "by your choice"


@dataclass(frozen=True)
class ColumnPlan:
    index: int
    header: str
    name: str
    role: Role | None  # None: ignored
    unit: str = ""  # errors in "%" are relative
    used: bool | None = None  # whether a measurement is ticked; None leaves it to the rules
    is_analyte: bool = False  # in a table without chemistry, a variable may be called W or N
    error_of: str = ""  # the name of a measurement
    sigmas: float | None = None  # how many standard deviations its errors are, where the header says
    fill_down: bool = False  # a blank repeats the cell above
    looks_written_once: bool = False  # for a block of rows, so that filling down is offered
    units_in: int | None = None  # the index of a column that states each row's unit
    limits_in: int | None = None  # of one that states the limit where a cell says only <LOD
    flags_in: int | None = None  # of one that holds the < or > of each value
    reason: str = ""  # for the report: why it is ignored, kept aside or unticked

    @property
    def is_numeric(self) -> bool:
        return self.role is not None and self.role.is_numeric


@dataclass(frozen=True)
class SkippedRow:
    index: int
    reason: SkipReason


@dataclass(frozen=True)
class Layout:
    """Indices count from 0 in `sheet.oriented(transposed)`: when transposed, a row here is a column of the sheet."""

    transposed: bool
    header_rows: tuple[int, ...]
    data_rows: tuple[int, ...]
    skipped_rows: tuple[SkippedRow, ...]  # blank rows are in none of the three
    columns: tuple[ColumnPlan, ...]
    decimal: str = "."  # '' where it must be asked
    not_detected: NotDetected | None = None  # None where nobody has said
    sigmas: float = 1.0  # how many standard deviations the errors are, where their header does not say
    heading_rows: tuple[int, ...] = ()  # skipped rows that name the objects under them
    is_stated: bool = False  # by the workbook itself, which ArchClust exported

    def having(self, *roles: Role) -> list[ColumnPlan]:
        return [plan for plan in self.columns if plan.role in roles]
