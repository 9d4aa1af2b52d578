"""A table of results, described once for the window, the workbook, the report and the API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ...model.arrays import Ints
from ..results import Results

Tone = Literal["", "cluster", "jaccard", "reliability", "probability", "flag"]


@dataclass(frozen=True, eq=False)
class Field:
    header: str
    values: Sequence[Any] | np.ndarray  # numbers, with NaN for none, or texts
    decimals: int | None = None  # shown; None for five significant digits
    tone: Tone = ""  # what the values mean, for their colour
    toned_by: Sequence[Any] | np.ndarray | None = None  # in place of the values

    def text(self, row: int) -> str:
        value = self.values[row]
        if isinstance(value, str):
            return value
        if np.isnan(value):
            return ""
        if self.decimals is None:
            return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.5g}"
        return f"{value:z.{self.decimals}f}"


@dataclass(frozen=True, eq=False)
class ResultTable:
    title: str
    fields: Sequence[Field]
    note: str = ""
    keys: Ints | None = None  # where each row is an object
    pick: Callable[[int, int], Ints] | None = None  # otherwise, the objects behind a cell
    ks: Sequence[int] = ()  # where each row is a K

    def __len__(self) -> int:
        return len(self.fields[0].values)


def id_field(results: Results) -> Field:
    return Field(results.project.table.columns[0].name if results.of_objects else "Variable", results.names)


def cluster_field(labels: Ints, header: str = "Cluster") -> Field:
    return Field(header, np.where(labels > 0, labels, np.nan), 0, "cluster")
