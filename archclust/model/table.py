"""The table as the lab reported it. Arrays are shared between versions, so none is ever written to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from .arrays import Bools, Codes, Floats, Ints, Texts
from .cells import Cell, Status, format_number, limit_text
from .formula import Formula
from .messages import ArchClustError, listing
from .units import conversion

MAX_OBJECTS = 100_000
MAX_CELLS = 10_000_000

# In an exported workbook, where the table is and what its columns are.
DATA_SHEET = "Data"
ROLES_SHEET = "Columns"
ROLES_HEADER = ("Header in Data", "Name", "Role", "Unit", "Error of", "Ticked")
STATE_HEADER = "Set aside as"  # of a column that says "excluded", "unknown", both or neither of each object
EXCLUDED = "excluded"
UNKNOWN = "unknown"


class Role(StrEnum):
    ID = "id"
    DESCRIPTION = "description"
    MEASUREMENT = "measurement"
    ERROR = "error"
    AUXILIARY = "auxiliary"  # numbers that are kept but never clustered: totals, coordinates, settings

    @property
    def is_numeric(self) -> bool:
        return self not in (Role.ID, Role.DESCRIPTION)


@dataclass(frozen=True, eq=False)
class Column:
    """The three arrays hold the fields of each row's `Cell`. An id or a description has only its texts."""

    name: str  # unique in its table
    role: Role
    values: Floats
    status: Codes
    texts: Texts
    header: str = ""  # as it stood in the file
    unit: str = ""
    used: bool = True  # whether a measurement is ticked for clustering
    error_of: str = ""  # the measurement that an error column belongs to
    sigmas: float = 1.0  # of an error column: how many standard deviations its cells are
    undefined_nd: bool = False  # it holds n.d., read as missing, and nobody has said what that means
    formula: Formula | None = None  # of a derived variable, whose cells are computed from other columns

    @classmethod
    def of_cells(cls, name: str, role: Role, cells: Sequence[Cell]) -> "Column":
        values = np.array([cell.value for cell in cells], float)
        status = np.array([cell.status for cell in cells], np.uint8)
        texts = np.array([cell.text for cell in cells], object)
        return cls(name, role, values, status, texts, header=name)

    @classmethod
    def of_numbers(cls, name: str, role: Role, values: Floats) -> "Column":
        status = np.where(np.isnan(values), Status.MISSING, Status.MEASURED).astype(np.uint8)
        return cls(name, role, values, status, np.full(len(values), "", object), header=name)

    @classmethod
    def of_texts(cls, name: str, role: Role, texts: Sequence[str]) -> "Column":
        return replace(cls.blank(name, role, len(texts)), texts=np.array(texts, object))

    @classmethod
    def blank(cls, name: str, role: Role, size: int) -> "Column":
        return cls.of_numbers(name, role, np.full(size, np.nan))

    @property
    def absent(self) -> Bools:
        """The cells with neither a measurement nor a limit."""
        return (self.status == Status.MISSING) | (self.status == Status.UNREADABLE)

    @property
    def has_limit(self) -> Bools:
        """The cells below detection or above range."""
        return (self.status == Status.BELOW_DETECTION) | (self.status == Status.ABOVE_RANGE)

    @property
    def was_zero(self) -> Bools:
        """The cells that are below detection because the lab wrote 0."""
        is_zero = self.status == Status.BELOW_DETECTION
        is_zero[is_zero] = self.texts[is_zero] == "0"
        return is_zero

    @property
    def measured_values(self) -> Floats:
        """The values, with NaN in place of each limit."""
        return np.where(self.status == Status.MEASURED, self.values, np.nan)

    @property
    def is_relative_error(self) -> bool:
        """Whether it holds errors in per cent of the measurement."""
        return self.role is Role.ERROR and self.unit == "%"

    def text(self, row: int) -> str:
        return self.texts[row] or format_number(self.values[row])

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows], status=self.status[rows], texts=self.texts[rows])

    def with_cells(self, cells: "Column") -> "Column":
        """Keep this column's name, role and unit, and take the cells of another."""
        return replace(self, values=cells.values, status=cells.status, texts=cells.texts)

    def blanked(self, size: int) -> "Column":
        """Keep this column's name, role and unit, with so many empty cells."""
        return self.with_cells(Column.blank(self.name, self.role, size))

    def followed_by(self, other: "Column") -> "Column":
        return replace(
            self,
            values=np.append(self.values, other.values),
            status=np.append(self.status, other.status),
            texts=np.append(self.texts, other.texts),
            undefined_nd=self.undefined_nd or other.undefined_nd,
        )

    def with_rows(self, rows: Ints, cells: "Column") -> "Column":
        """Put the cells, in order, in place of those of the rows."""
        order = np.arange(len(self.values))
        order[rows] = len(order) + np.arange(len(rows))
        return self.followed_by(cells).take(order)

    def scaled(self, factor: float | Floats) -> "Column":
        """Multiply the measurements and the limits, by one factor or by one for each row."""
        return replace(self, values=self.values * factor).with_fresh_texts()

    def with_fresh_texts(self) -> "Column":
        """Write the limits anew, and drop the lab's spelling of each measurement, for values that have changed."""
        texts = np.where(self.status == Status.MEASURED, "", self.texts)
        for row in np.flatnonzero(self.has_limit & ~self.was_zero):
            texts[row] = limit_text(float(f"{self.values[row]:.6g}"), self.status[row])
        return replace(self, texts=texts)


@dataclass(frozen=True, eq=False)
class Table:
    """The first column holds the ids, which may repeat; `keys` tell the objects apart through every edit."""

    columns: tuple[Column, ...]
    keys: Ints
    included: Bools
    holds_distances: bool = False  # measurement j is then the distance to object j

    @classmethod
    def of(cls, columns: Iterable[Column]) -> "Table":
        columns = tuple(columns)
        size = len(columns[0].texts)
        return cls(columns, np.arange(size, dtype=np.int64), np.ones(size, bool))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def ids(self) -> Texts:
        return self.columns[0].texts

    @cached_property
    def names(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(self.columns)}

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def column(self, name: str) -> Column:
        if name not in self.names:
            raise ArchClustError(f"There is no column “{name}”. Choose from {listing(list(self.names), 40)}.")
        return self.columns[self.names[name]]

    def with_columns(self, changed: Iterable[Column]) -> "Table":
        """Replace each column that has the name of a changed one."""
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(column.name, column) for column in self.columns))

    def errors_of(self, name: str) -> Column | None:
        """Find the column that holds the errors of a measurement."""
        for column in self.having(Role.ERROR):
            if column.error_of == name:
                return column
        return None

    def scaled(self, factors: Mapping[str, float | Floats]) -> "Table":
        """Multiply each named column by its factor, with its limits and its absolute errors."""
        changed = []
        for column in self.columns:
            owner = column.error_of or column.name
            if owner in factors and not column.is_relative_error:
                changed.append(column.scaled(factors[owner]))
        return self.with_columns(changed)

    def blank_rows(self, keys: Ints) -> "Table":
        """Make empty rows with this table's columns."""
        columns = tuple(column.blanked(len(keys)) for column in self.columns)
        return Table(columns, keys, np.ones(len(keys), bool))

    def followed_by(self, rows: "Table") -> "Table":
        """Add rows below, pairing the columns by name. A column that either lacks is empty there."""
        columns = []
        for column in self.columns:
            if column.name in rows.names:
                columns.append(column.followed_by(rows.column(column.name)))
            else:
                columns.append(column.followed_by(column.blanked(len(rows))))
        for column in rows.columns:
            if column.name not in self.names:
                columns.append(column.blanked(len(self)).followed_by(column))
        return Table(tuple(columns), np.append(self.keys, rows.keys), np.append(self.included, rows.included))

    def take(self, rows: Ints) -> "Table":
        return Table(tuple(column.take(rows) for column in self.columns), self.keys[rows], self.included[rows])

    def rows_of(self, keys: Ints) -> Ints:
        """Find the row of each key, or -1 where the table has no such object."""
        return places_of(keys, self.keys)


def places_of(keys: Ints, among: Ints) -> Ints:
    """Find where each key stands, or -1 where it does not."""
    order = np.argsort(among)
    places = order[np.searchsorted(among, keys, sorter=order).clip(max=len(order) - 1)]
    return np.where(among[places] == keys, places, -1)


def absolute_errors(errors: Column, measurement: Column) -> Floats:
    """Express a column of errors as one standard deviation, in the unit of its measurement."""
    return errors.measured_values * error_scale(errors, measurement)


def error_scale(errors: Column, measurement: Column) -> float | Floats:
    """Give what turns the cells of an error column into standard deviations in the unit of its measurement."""
    if errors.is_relative_error:
        return np.abs(measurement.values) / 100 / errors.sigmas
    return (conversion(errors.unit, measurement.unit) or 1.0) / errors.sigmas


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that would be too large."""
    if rows > MAX_OBJECTS or rows * columns > MAX_CELLS:
        raise ArchClustError(f"A table holds at most {MAX_OBJECTS:,} objects and {MAX_CELLS:,} cells. Add less.")


def check_reshapeable(table: Table) -> None:
    """Refuse to add, remove or recast the rows and columns of a distance matrix."""
    if table.holds_distances:
        raise ArchClustError("A distance matrix keeps its shape. To leave an object out, untick it.")
