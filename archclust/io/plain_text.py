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
_NEWICK_PUNCTUATION = re.compile(r"[()\[\]':;,]")


def as_text(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def delimited(rows: Iterable[Sequence[Any]], separator: str, decimal: str = ".") -> str:
    """Write the rows as CSV, with this separator and decimal mark."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    for row in rows:
        writer.writerow([_written(cell, decimal) for cell in row])
    return stream.getvalue()


def _written(cell: str | float, decimal: str) -> str:
    if not isinstance(cell, str):
        return format_number(float(cell)).replace(".", decimal)
    is_limit = cell.startswith(("<", ">")) and _NUMBER.fullmatch(cell[1:].strip())
    return cell.replace(".", decimal) if is_limit else as_text(cell)


def table_text(table: ResultTable, separator: str, decimal: str = ".", rows: Iterable[int] | None = None) -> str:
    """Write a table of results, or some of its rows, as CSV."""
    if rows is None:
        rows = range(len(table))
    headers = [field.header.replace("\n", " ") for field in table.fields]
    body = [[field.values[row] for field in table.fields] for row in rows]
    return delimited([headers, *body], separator, decimal)


def newick(tree: Tree, names: Sequence[str]) -> str:
    """Write the tree in the Newick format. A branch is as long as the difference in height between its ends."""
    leaves = len(tree)
    children = tree.nodes.children.tolist()
    heights = [0.0] * leaves + tree.heights.tolist()
    labels = _newick_labels(names)
    parts = []
    # Nodes and text, the last first: recursion would overflow on a deep tree.
    pending: list[int | str] = [";\n", 2 * leaves - 2]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < leaves:
            parts.append(labels[node])
        else:
            left, right = children[node - leaves]
            to_left = heights[node] - heights[left]
            to_right = heights[node] - heights[right]
            pending += [f":{to_right:.10g})", right, f":{to_left:.10g},", left, "("]
    return "".join(parts)


def _newick_labels(names: Sequence[str]) -> list[str]:
    """A blank is written as an underscore, as the format has it. R's ape keeps quotes, so they are a last resort."""
    given = set(names)
    labels = []
    for name in names:
        bare = "_".join(name.split())
        is_another_name = bare != name and bare in given
        if bare and not is_another_name and not _NEWICK_PUNCTUATION.search(name):
            labels.append(bare)
        else:
            labels.append("'" + " ".join(name.replace("'", "''").splitlines()) + "'")
    return labels
