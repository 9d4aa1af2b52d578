"""The rows of a worksheet as XML, made a column at a time. XlsxWriter, which goes cell by cell, takes far longer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..model.arrays import Floats, Ints, Texts
from .importing.sheet import letters

CELLS_AT_ONCE = 50_000
LONGEST_TEXT = 32_767  # Excel's limit for a cell
# What XML cannot hold is written as _xHHHH_, and so is the start of any text that looks like that.
_NEEDS_A_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


@dataclass(frozen=True, eq=False)
class SheetColumn:
    """The cells under one header. A cell with neither a number nor a text is left out."""

    numbers: Floats  # NaN where there is none
    texts: Texts  # "" where there is none
    styles: Ints  # each cell's place among the workbook's formats


def rows_in_blocks(columns: Sequence[SheetColumn]) -> Iterator[tuple[bytes, int]]:
    """Yield the XML of the rows from the second down, some at a time, with the number of cells that it covers."""
    size = len(columns[0].numbers)
    step = max(1, CELLS_AT_ONCE // len(columns))
    column_names = [letters(place) for place in range(len(columns))]
    for start in range(0, size, step):
        block = slice(start, min(start + step, size))
        row_names = [str(row + 2) for row in range(block.start, block.stop)]
        by_column = [_cells(column, block, name, row_names) for column, name in zip(columns, column_names)]
        rows = [f'<row r="{name}">{"".join(cells)}</row>' for name, cells in zip(row_names, zip(*by_column))]
        yield "".join(rows).encode(), len(rows) * len(columns)


def _cells(column: SheetColumn, block: slice, letter: str, row_names: list[str]) -> list[str]:
    numbers = column.numbers[block]
    styles = column.styles[block].tolist()
    cells = [
        f'<c r="{letter}{row}" s="{style}"><v>{number:.16G}</v></c>'
        for row, style, number in zip(row_names, styles, numbers.tolist())
    ]
    texts = column.texts[block]
    for place in np.flatnonzero(~np.isfinite(numbers)).tolist():
        cells[place] = _text_cell(letter + row_names[place], styles[place], texts[place])
    return cells


def _text_cell(address: str, style: int, text: str) -> str:
    if not text:
        return ""
    coded = _NEEDS_A_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:LONGEST_TEXT])
    content = f'<t xml:space="preserve">{escape(coded, quote=False)}</t>'
    return f'<c r="{address}" s="{style}" t="inlineStr"><is>{content}</is></c>'
