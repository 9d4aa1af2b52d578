"""A table of results, described once for the window, the workbook, the report and the API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ...engine.labels import UNGROUPED
from ...model.arrays import Ints
from ..categories import NO_GROUP
from ..pipeline import Stage
from ..results import Results
from ..view_settings import ViewSetting

Tone = Literal["", "cluster", "jaccard", "reliability", "probability", "flag"]

NOT_CLUSTERED = -1  # in place of a label, for an object outside the analysis


@dataclass(frozen=True, eq=False)
class Field:
    """One column of a table of results."""

    header: str
    values: Sequence[Any] | np.ndarray  # numbers, with NaN for none, or texts
    decimals: int | None = None  # shown; None for five significant digits
    tone: Tone = ""  # what the values mean, for their colour
    toned_by: Sequence[Any] | np.ndarray | None = None  # the numbers that set the colour, if not the values
    names_variables: bool = False  # if so, the window sets its formulas with subscripts
    row_decimals: Sequence[int] | None = None  # shown in each row, where the rows differ in precision
    is_numeric_text: bool = False  # whether its texts, such as "12 ± 3", are aligned as numbers are
    is_link: bool = False  # whether a click on a cell does something, in the window

    @property
    def sort_values(self) -> Sequence[Any] | np.ndarray:
        """Clusters sort by their numbers, though some cells may say "No group"."""
        return self.toned_by if self.tone == "cluster" and self.toned_by is not None else self.values

    def text(self, row: int) -> str:
        value = self.values[row]
        if isinstance(value, str):
            return value
        if np.isnan(value):
            return ""
        decimals = self.decimals_in(row)
        if decimals is None:
            return number_text(value)
        return f"{value:z.{decimals}f}"

    def decimals_in(self, row: int) -> int | None:
        return self.decimals if self.row_decimals is None else self.row_decimals[row]

    def is_number(self, row: int) -> bool:
        """Tell whether a cell stands to the right."""
        return self.is_numeric_text or not isinstance(self.sort_values[row], str)


@dataclass(frozen=True, eq=False)
class ResultTable:
    """The cells of a table, with the title and the caption that go with them."""

    title: str
    fields: Sequence[Field]
    note: str = ""
    keys: Ints | None = None  # where each row is an object
    pick: Callable[[int, int], Ints] | None = None  # otherwise, the keys of the objects behind a row and a column
    ks: Sequence[int | None] = ()  # where each row is a K, or None for the method's own partition
    for_print: "ResultTable | None" = None  # where a paper would lay the same results out differently

    def __len__(self) -> int:
        return len(self.fields[0].values)


@dataclass(frozen=True, eq=False)
class TableDefinition:
    """What a table declares about itself, for the window, the exports and the API to read."""

    build: Callable[[Results], ResultTable | None]  # None where the table does not apply
    needs: tuple[Stage[Any], ...] = ()  # the studies that it draws on
    settings: tuple[ViewSetting[Any], ...] = ()
    if_empty: str = ""  # what the window says where the table does not apply


def number_text(value: float) -> str:
    """Write a number to five significant digits, or in full if it is large but not vast."""
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.5g}"


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def variable_field(names: Sequence[str] | np.ndarray) -> Field:
    return Field("Variable", names, names_variables=True)


def id_field(results: Results) -> Field:
    """Make the column that names what was clustered."""
    if results.of_objects:
        return Field(results.project.table.columns[0].name, results.names)
    return variable_field(results.names)


def cluster_field(labels: Ints, header: str = "Cluster") -> Field:
    """Make a column of clusters' numbers. It says "No group" for label 0, and is blank for NOT_CLUSTERED."""
    numbers = np.where(labels == NOT_CLUSTERED, np.nan, labels)
    cells = numbers
    if (labels == UNGROUPED).any():
        cells = numbers.astype(object)
        cells[labels == UNGROUPED] = NO_GROUP
    return Field(header, cells, decimals=0, tone="cluster", toned_by=numbers)


def pick_cluster_of_row(results: Results) -> Callable[[int, int], Ints]:
    """Make the `pick` of a table that has a row for each cluster, in order."""
    return lambda row, column: results.keys[results.labels == row + 1]


def jaccard_field(
    header: str, jaccards: Sequence[float] | np.ndarray, rated: Sequence[float] | np.ndarray | None = None
) -> Field:
    """Make a column of Jaccards, shaded by their reading, or by that of `rated`, where NaN is no shade."""
    return Field(header, jaccards, decimals=2, tone="jaccard", toned_by=rated)


def reliability_field(header: str, shares: np.ndarray) -> Field:
    """Make a column of percentages from shares of 1, shaded where they are low."""
    return Field(header, 100 * shares, decimals=0, tone="reliability")
