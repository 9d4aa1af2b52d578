"""A pandas DataFrame as a table, by the same rules for names, roles and cells as a file."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...model.messages import ArchClustError
from ...model.table import MAX_CELLS, Role
from .assembly import assemble, check_usable
from .build import Imported
from .columns import plan_columns
from .headers import Header
from .notation import guess_decimal
from .numeric import ColumnCells
from .plan import Layout, NotDetected
from .raw_column import RawColumn
from .report import write_frame_report
from .sheet import TOO_LARGE, CellKind, Value, kinds_of, tidy

if TYPE_CHECKING:
    import pandas as pd

_LARGEST_EXACT = 1e15  # beyond it, as for infinities and long ids, a number needs its text


def read_frame(frame: "pd.DataFrame", not_detected: NotDetected | None = None) -> Imported:
    """Make each row an object. The index gives the ids, unless it only counts rows, as it does after a filter too."""
    if frame.size > MAX_CELLS:
        raise ArchClustError(TOO_LARGE)
    if frame.empty:
        raise ArchClustError("The data frame is empty. It needs a row for each object and a column for each variable.")
    columns = [_raw_column(index, label, series) for index, (label, series) in enumerate(frame.items())]
    id_index = None
    if _index_holds_ids(frame, columns):
        id_index = len(columns)
        labels = np.array([_joined(label) for label in frame.index], object)
        columns.append(RawColumn(id_index, Header(_joined(tuple(frame.index.names))), labels, kinds_of(labels)))
    plans = plan_columns(columns, id_index=id_index)
    check_usable(plans, len(frame))

    layout = Layout(
        transposed=False,
        header_rows=(),
        data_rows=tuple(range(len(frame))),
        skipped_rows=(),
        columns=tuple(plans),
        decimal=_decimal([column for column, plan in zip(columns, plans) if plan.is_numeric]),
        not_detected=not_detected,
    )
    assembly = assemble(layout, [ColumnCells(column.cells, column.kinds) for column in columns], limits={})
    return Imported(assembly.table, write_frame_report(layout, assembly))


def _decimal(numeric: list[RawColumn]) -> str:
    written = [column for column in numeric if column.cells.dtype == object]
    if not written:
        return "."
    cells = np.concatenate([column.cells for column in written])
    kinds = np.concatenate([column.kinds for column in written])
    return guess_decimal(cells, kinds, separator="")


def _index_holds_ids(frame: "pd.DataFrame", columns: list[RawColumn]) -> bool:
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        return True
    if np.array_equal(frame.index, np.arange(len(frame))):
        return False
    return not any(plan.role == Role.ID for plan in plan_columns(columns))


def _raw_column(index: int, label: Any, series: "pd.Series") -> RawColumn:
    name = _joined(label)
    header = Header("" if name.startswith("Unnamed: ") else name)
    if series.dtype.kind in "biuf":
        values = series.to_numpy(float, na_value=np.nan)
        if not (np.abs(values) > _LARGEST_EXACT).any():
            kinds = np.where(np.isnan(values), CellKind.BLANK, CellKind.NUMBER).astype(np.uint8)
            return RawColumn(index, header, values, kinds)
    cells = np.array(["" if blank else _value(value) for value, blank in zip(series, series.isna())], object)
    return RawColumn(index, header, cells, kinds_of(cells))


def _value(value: Any) -> Value:
    if isinstance(value, int | float | np.integer | np.floating) and -_LARGEST_EXACT <= value <= _LARGEST_EXACT:
        return float(value)
    return tidy(str(value))


def _joined(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    stated = [part for part in parts if part is not None and not (isinstance(part, float) and math.isnan(part))]
    return tidy(" ".join(map(str, stated)))
