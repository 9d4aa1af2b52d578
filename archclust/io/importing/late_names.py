"""A table with its samples in columns, whose elements are named after the numbers."""

from dataclasses import replace

import numpy as np

from .header_rows import analyte_count, lists_analytes, most_analytes
from .sheet import Sheet

_FEWEST_ANALYTES = 3
_LAST_COLUMNS = 4  # units or methods may follow the names


def with_names_first(sheet: Sheet) -> Sheet | None:
    """Move a list of analytes from the right of the numbers to their left. None for any other table."""
    start = _column_of_names(sheet)
    if start is None:
        return None
    origins = np.moveaxis(np.indices(sheet.cells.shape), 0, -1)
    remark = (
        "The elements were named after their values, and were moved to the front. "
        "Rows and columns are counted as they now stand, and cells as in the file."
    )
    return replace(
        sheet,
        grid=np.roll(sheet.cells, -start, axis=1).tolist(),
        lengths=(),
        remarks=(*sheet.remarks, remark),
        origins=np.roll(origins, -start, axis=1),
    )


def _column_of_names(sheet: Sheet) -> int | None:
    """Unlike a description such as Metal, a list of variables seldom names one twice."""
    turned = sheet.oriented(transposed=True)
    with_results = turned.is_result.any(axis=0)
    for column in turned.filled_rows[-_LAST_COLUMNS:].tolist():
        if 2 * turned.is_result[:column].sum() <= sheet.result_count:
            continue
        labels = turned.cells[column, with_results & turned.is_text[column]].tolist()
        if len(set(labels)) <= 0.75 * len(labels) or 2 * len(labels) <= with_results.sum():
            continue
        analytes = analyte_count(labels)
        if analytes >= _FEWEST_ANALYTES and lists_analytes(labels) and analytes > most_analytes(sheet.oriented()):
            return column
    return None
