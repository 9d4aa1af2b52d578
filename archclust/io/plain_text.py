"""Tables and trees as text for other programs: CSV, the clipboard, and Newick."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..analysis.tables.shape import ResultTable
from ..engine.tree import Tree
from ..model.cells import format_number

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def as_text(text: str) -> str:
    """With an apostrophe before anything that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def delimited(rows: Iterable[Sequence[Any]], separator: str, decimal: str = ".") -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([_written(cell, decimal) for cell in row] for row in rows)
    return stream.getvalue()


def _written(cell: str | float, decimal: str) -> str:
    if not isinstance(cell, str):
        return format_number(float(cell)).replace(".", decimal)
    is_limit = cell.startswith("<") and _NUMBER.fullmatch(cell[1:].strip())
    return cell.replace(".", decimal) if is_limit else as_text(cell)


def table_text(table: ResultTable, separator: str, decimal: str = ".", rows: Iterable[int] | None = None) -> str:
    headers = [field.header.replace("\n", " ") for field in table.fields]
    body = ([field.values[row] for field in table.fields] for row in (range(len(table)) if rows is None else rows))
    return delimited([headers, *body], separator, decimal)


def newick(tree: Tree, names: Sequence[str]) -> str:
    """A branch is as long as the difference in height between its ends."""
    n, children, parts = len(tree), tree.nodes.children.tolist(), []
    heights = [0.0] * n + tree.heights.tolist()
    pending: list[int | str] = [";\n", 2 * n - 2]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < n:
            parts.append("'" + " ".join(names[node].replace("'", "''").splitlines()) + "'")
        else:
            left, right = children[node - n]
            to_left, to_right = (f":{heights[node] - heights[child]:.10g}" for child in (left, right))
            pending += [f"{to_right})", right, f"{to_left},", left, "("]
    return "".join(parts)
