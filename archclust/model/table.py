"""The table as the lab reported it. Arrays are shared between versions, so none is ever written to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from .arrays import Bools, Codes, Floats, Ints, Texts
from .cells import Cell, Status, format_number
from .messages import ArchClustError, listing

MAX_OBJECTS = 100_000
MAX_CELLS = 10_000_000

# In an exported workbook, where the table is and what its columns are.
DATA_SHEET, ROLES_SHEET = "Data", "Columns"
ROLES_HEADER = ("Header in Data", "Name", "Role", "Unit", "Error of", "Ticked")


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

    @classmethod
    def of_cells(cls, name: str, role: Role, cells: Sequence[Cell]) -> "Column":
        values, status, texts = zip(*cells) if cells else ((), (), ())
        return cls(name, role, np.array(values, float), np.array(status, np.uint8), np.array(texts, object), name)

    @classmethod
    def of_numbers(cls, name: str, role: Role, values: Floats) -> "Column":
        status = np.where(np.isnan(values), Status.MISSING, Status.MEASURED).astype(np.uint8)
        return cls(name, role, values, status, np.full(len(values), "", object), name)

    @classmethod
    def of_texts(cls, name: str, role: Role, texts: Sequence[str]) -> "Column":
        return replace(cls.blank(name, role, len(texts)), texts=np.array(texts, object))

    @classmethod
    def blank(cls, name: str, role: Role, size: int) -> "Column":
        return cls.of_numbers(name, role, np.full(size, np.nan))

    @property
    def absent(self) -> Bools:
        """The cells with neither a measurement nor a limit."""
        return np.isin(self.status, (Status.MISSING, Status.UNREADABLE))

    def text(self, row: int) -> str:
        return self.texts[row] or format_number(self.values[row])

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows], status=self.status[rows], texts=self.texts[rows])

    def followed_by(self, other: "Column") -> "Column":
        values, status = np.append(self.values, other.values), np.append(self.status, other.status)
        return replace(self, values=values, status=status, texts=np.append(self.texts, other.texts))

    def with_rows(self, rows: Ints, cells: "Column") -> "Column":
        order = np.arange(len(self.values))
        order[rows] = len(order) + np.arange(len(rows))
        return self.followed_by(cells).take(order)

    def scaled(self, factor: float | Floats) -> "Column":
        """Limits are scaled too, and their texts written anew."""
        values, texts = self.values * factor, np.where(self.status == Status.MEASURED, "", self.texts)
        for row in np.flatnonzero(self.status == Status.BELOW_DETECTION):
            texts[row] = "<LOD" if np.isnan(values[row]) else f"<{values[row]:.6g}"
        return replace(self, values=values, texts=texts)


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
        """The table with each column of the same name replaced."""
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(column.name, column) for column in self.columns))

    def take(self, rows: Ints) -> "Table":
        return Table(tuple(column.take(rows) for column in self.columns), self.keys[rows], self.included[rows])

    def rows_of(self, keys: Ints) -> Ints:
        """The row of each key, or -1 where the table has no such object."""
        return places_of(keys, self.keys)


def places_of(keys: Ints, among: Ints) -> Ints:
    """Where each key stands, or -1 where it does not."""
    order = np.argsort(among)
    places = order[np.searchsorted(among, keys, sorter=order).clip(max=len(order) - 1)]
    return np.where(among[places] == keys, places, -1)
