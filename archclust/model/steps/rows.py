"""The editor's changes to cells and rows."""

import numpy as np

from ..messages import ArchClustError, count, listing, was_or_were
from ..table import Table, check_reshapeable
from .step import Step


class EditCells(Step, frozen=True, tag="edit cells"):
    """Records that cells were typed or pasted over. The table itself holds what was entered."""

    of_measurements: bool

    def apply(self, table: Table) -> Table:
        return table

    def describe(self, table: Table) -> str:
        if self.of_measurements:
            return "Some reported values were edited."
        return ""


class AddRows(Step, frozen=True, tag="add rows"):
    """Records that rows were inserted or pasted. The table itself holds them."""

    keys: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return table

    def describe(self, table: Table) -> str:
        ids = table.ids[np.isin(table.keys, self.keys)].tolist()
        if not ids:
            return ""
        return f"{count(len(ids), 'object')} {was_or_were(len(ids))} entered by hand ({listing(ids, 12)})."


class DeleteRows(Step, frozen=True, tag="delete rows"):
    keys: tuple[int, ...]
    ids: tuple[str, ...]  # of those that came from a file: a row that was only typed in leaves no record

    def apply(self, table: Table) -> Table:
        check_reshapeable(table)
        kept = np.flatnonzero(~np.isin(table.keys, self.keys))
        if not kept.size:
            raise ArchClustError("A table needs at least one row. To start afresh, open another file.")
        return table.take(kept)

    def describe(self, table: Table) -> str:
        number = len(self.ids)
        if not number:
            return ""
        return f"{count(number, 'row')} {was_or_were(number)} deleted from the table ({listing(self.ids, 12)})."
