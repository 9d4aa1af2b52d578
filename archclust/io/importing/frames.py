"""A pandas DataFrame as a table, by the same rules for names and roles as a file."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...model.messages import ArchClustError
from ...model.table import MAX_CELLS, Column, Role, Table
from .build import assemble, check_usable, text_column
from .columns import plan_columns
from .headers import Header
from .notation import distinct_texts, guess_decimal
from .numeric import Numbers, read_numbers
from .roles import Source
from .sheet import TOO_LARGE, Kind, Value, kinds_of, tidy

if TYPE_CHECKING:
    import pandas as pd


def table_from_frame(frame: "pd.DataFrame") -> Table:
    """Every row is an object. The index gives the ids, unless it only counts rows, as it does after a filter too."""
    if frame.size > MAX_CELLS:
        raise ArchClustError(TOO_LARGE)
    if frame.empty:
        raise ArchClustError("The data frame is empty. It needs a row for each object and a column for each variable.")
    sources = [_source(index, label, series) for index, (label, series) in enumerate(frame.items())]
    index = frame.index
    counts_rows = index.name is None and index.dtype.kind in "iu"
    has_ids = counts_rows and any(plan.role == Role.ID for plan in plan_columns(sources))
    from_index = not counts_rows or not (has_ids or np.array_equal(index, np.arange(len(frame))))
    if from_index:
        labels = np.array([_joined(label) for label in index], object)
        sources.append(Source(len(sources), Header(_joined(tuple(index.names))), labels, kinds_of(labels)))
    plans = [plan for plan in plan_columns(sources, id_index=len(sources) - 1 if from_index else None) if plan.role]
    check_usable(plans, len(frame))

    written = [sources[plan.index].cells for plan in plans if plan.role and plan.role.is_numeric]
    decimal = guess_decimal(set().union(*(distinct_texts(cells) for cells in written if cells.dtype == object)), "")
    parts: list[Column | Numbers] = []
    for plan in plans:
        source, units = sources[plan.index], None if plan.units_in is None else sources[plan.units_in].cells
        if plan.role and plan.role.is_numeric:
            mark = decimal if source.cells.dtype == object else "."
            parts.append(read_numbers(plan, source.cells, source.kinds, mark, None, units))
        else:
            parts.append(text_column(replace(plan, fill_down=False), source.cells))
    return assemble(parts, len(frame))


def _source(index: int, label: Any, series: "pd.Series") -> Source:
    name = _joined(label)
    header = Header("" if name.startswith("Unnamed: ") else name)
    if series.dtype.kind in "biuf":
        values = series.to_numpy(float, na_value=np.nan)
        if not (np.abs(values) > 1e15).any():  # infinities and long ids need their text
            return Source(index, header, values, np.where(np.isnan(values), Kind.BLANK, Kind.NUMBER).astype(np.uint8))
    cells = np.array(["" if blank else _value(value) for value, blank in zip(series, series.isna())], object)
    return Source(index, header, cells, kinds_of(cells))


def _value(value: Any) -> Value:
    return (
        float(value)
        if isinstance(value, int | float | np.integer | np.floating) and -1e15 <= value <= 1e15
        else tidy(str(value))
    )


def _joined(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    stated = [part for part in parts if part is not None and not (isinstance(part, float) and math.isnan(part))]
    return tidy(" ".join(map(str, stated)))
