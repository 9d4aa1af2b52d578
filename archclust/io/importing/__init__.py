"""From a lab's file to a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...model.messages import Note
from ...model.table import Column, Role, Table


@dataclass(frozen=True)
class Imported:
    table: Table
    report: tuple[Note, ...]


def table_from_frame(frame: Any) -> Table:
    import pandas as pd

    if isinstance(frame.index, pd.RangeIndex):
        frame = frame.set_index(frame.columns[0])
    columns = [Column.of_texts(str(frame.index.name or "ID"), Role.ID, [str(label) for label in frame.index])]
    for name, series in frame.items():
        if pd.api.types.is_numeric_dtype(series):
            columns.append(Column.of_numbers(str(name), Role.MEASUREMENT, series.to_numpy(float)))
        else:
            columns.append(Column.of_texts(str(name), Role.DESCRIPTION, list(series.fillna("").astype(str))))
    return Table.of(columns)


def read_table(
    path: str | Path, sheet: str | None = None, *, not_detected: str | None = None, decimal: str | None = None
) -> Imported:
    import pandas as pd

    return Imported(table_from_frame(pd.read_csv(path)), ())
