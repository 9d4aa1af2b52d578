"""Finds the same objects in two tables by their ids."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .arrays import Ints, Texts
from .groups import plain_label
from .messages import ArchClustError
from .table import Column, Role, Table


@dataclass(frozen=True, eq=False)
class IdMatch:
    own_column: str
    other_column: str
    rows: Ints  # for each own row, the other table's first row of that id, or -1
    first_rows: Ints  # for each of the other table's rows, its first row of that id
    respelled: tuple[tuple[str, str], ...]  # the ids that pair only without punctuation and leading zeros

    @property
    def unused_rows(self) -> Ints:
        """The other table's rows that pair with none."""
        return np.flatnonzero(~np.isin(self.first_rows, self.rows))


def match_ids(table: Table, other: Table, title: str) -> IdMatch:
    """Pair the rows by id, ignoring case and spaces, or refuse if none pairs.

    Where two tables list the same ids in the same order, their rows pair one by one, even if ids repeat.
    """
    own_column, other_column = _likeliest_columns(table, other, title)
    own = _labels(own_column)
    theirs = _labels(other_column)
    if own == theirs and all(own):
        rows = np.arange(len(own))
        return IdMatch(own_column.name, other_column.name, rows, rows, ())

    first_of: dict[str, int] = {}
    first_rows = np.array([first_of.setdefault(label, row) if label else row for row, label in enumerate(theirs)])
    rows = np.array([first_of.get(label, -1) for label in own])

    lone_own = _rows_by_skeleton(own_column.texts, np.flatnonzero(rows < 0))
    lone_other = _rows_by_skeleton(other_column.texts, np.flatnonzero(~np.isin(first_rows, rows)))
    respelled = []
    for skeleton, own_rows in lone_own.items():
        other_rows = lone_other.get(skeleton, [])
        if len({own[row] for row in own_rows}) == 1 and len({theirs[row] for row in other_rows}) == 1:
            rows[own_rows] = other_rows[0]
            respelled.append((own_column.texts[own_rows[0]], other_column.texts[other_rows[0]]))
    return IdMatch(own_column.name, other_column.name, rows, first_rows, tuple(respelled))


def _likeliest_columns(table: Table, other: Table, title: str) -> tuple[Column, Column]:
    """The two columns of ids, unless a description of either table holds far more of the other's ids."""
    own_ids = table.columns[0]
    other_ids = other.columns[0]
    candidates = [(own_ids, other_ids)]
    candidates += [(own_ids, column) for column in other.having(Role.DESCRIPTION)]
    candidates += [(column, other_ids) for column in table.having(Role.DESCRIPTION)]
    skeletons = {column: _skeletons(column) for pair in candidates for column in pair}
    hits = [len(skeletons[own] & skeletons[theirs]) for own, theirs in candidates]
    hits[0] *= 2
    if max(hits) > 0:
        return candidates[hits.index(max(hits))]
    if _only_counts_rows(own_ids) or _only_counts_rows(other_ids):
        raise ArchClustError(
            f"The rows of “{title}” cannot be paired with this table's, as one of the two has no ids. "
            "Give both a column of sample names."
        )
    raise ArchClustError(
        f"“{title}” has ids such as {other.ids[0]}, and none of this table's, such as {table.ids[0]}. "
        "Spell them alike in both. To add other objects, append the file instead."
    )


def _only_counts_rows(column: Column) -> bool:
    """A table without ids has its rows numbered, under no header."""
    return not column.header and column.texts.tolist() == [str(row + 1) for row in range(len(column.texts))]


def _labels(column: Column) -> list[str]:
    return [plain_label(text) for text in column.texts]


def _skeletons(column: Column) -> set[str]:
    if _only_counts_rows(column):
        return set()
    texts = set(column.texts)
    return ({_skeleton(text) for text in texts} | {_skeleton(plain_label(text)) for text in texts}) - {""}


def _skeleton(text: str) -> str:
    """What is left of an id without separators and leading zeros: KX-01 and kx_1 both give 'kx 1'."""
    parts = re.findall(r"\d+|[^\W\d_]+|[^\w\s./‐‑–—-]", text.casefold())
    return " ".join(part.lstrip("0") or "0" for part in parts)


def _rows_by_skeleton(texts: Texts, rows: Iterable[int]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for row in rows:
        if skeleton := _skeleton(texts[row]):
            found[skeleton].append(row)
    return found
