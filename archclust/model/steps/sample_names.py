"""Naming the sample of each reading, where the ids have endings such as _01 and _02."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
from msgspec import structs

from ..groups import Groups
from ..messages import count, listing
from ..repeat_names import split_reading
from ..table import Column, Role, Table
from .columns import with_new_column
from .step import Step


class NameSamples(Step, frozen=True, tag="name samples"):
    """Fills a description with the stem of each paired reading's id, and with the id of every other row."""

    column: str
    keys: frozenset[int]  # of the paired readings
    stems: tuple[str, ...]
    endings: tuple[str, ...]  # that marked a repeat wherever the user judged them, and so do in later rows

    def apply(self, table: Table) -> Table:
        names = table.ids.copy()
        for row in np.flatnonzero(np.isin(table.keys, list(self.keys))):
            names[row] = split_reading(names[row]).stem
        if self.column in table.names:
            return table.with_columns([replace(table.column(self.column), texts=names)])
        return with_new_column(table, 1, Column.of_texts(self.column, Role.DESCRIPTION, names.tolist()))

    def describe(self, table: Table) -> str:
        if not self.stems or self.column not in table.names:
            return ""
        return (
            f"By the endings of their names, {len(self.keys):,} rows were taken as repeat readings of "
            f"{count(len(self.stems), 'sample')} ({listing(self.stems, 4)})."
        )

    def for_paper(self, table: Table) -> str:
        return "Repeat readings of a sample were recognised by their names." if self.stems else ""

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        if self.column not in rows.names:
            return rows
        column = rows.column(self.column)
        names = column.texts.copy()
        for row in np.flatnonzero(names == ""):
            reading = split_reading(rows.ids[row])
            is_repeat = reading.ending in self.endings or reading.stem in self.stems
            names[row] = reading.stem if is_repeat else rows.ids[row]
        return rows.with_columns([replace(column, texts=names)])

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        return structs.replace(self, column=new_names.get(self.column, self.column))
