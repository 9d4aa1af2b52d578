"""What other files brought to the table: more objects below it, or a find catalogue beside it."""

from dataclasses import replace

from ..messages import count, listing, was_or_were
from ..table import Column, Table, check_size
from .step import Step


class AppendBatch(Step, frozen=True, tag="append batch"):
    """Records that a batch was added. The project keeps the batch, and the table its prepared rows."""

    title: str
    objects: int
    as_unknowns: bool
    remarks: tuple[str, ...]  # on how its columns were paired with the table's, and what was done to it

    def apply(self, table: Table) -> Table:
        return table

    def describe(self, table: Table) -> str:
        what = count(self.objects, "unknown" if self.as_unknowns else "object")
        return "; ".join([f"From “{self.title}”, {what} {was_or_were(self.objects)} added", *self.remarks]) + "."


class JoinCatalogue(Step, frozen=True, tag="join catalogue"):
    title: str
    columns: tuple[Column, ...]  # with a cell for each row that the table had
    unmatched: tuple[str, ...]  # the ids that the catalogue has no entry for

    def apply(self, table: Table) -> Table:
        check_size(len(table), len(table.columns) + len(self.columns))
        return replace(table, columns=(table.columns[0], *self.columns, *table.columns[1:]))

    def describe(self, table: Table) -> str:
        names = listing([column.name for column in self.columns], 12)
        sentence = f"Descriptions ({names}) were joined by id from “{self.title}”"
        if self.unmatched:
            sentence += f", which has no entry for {count(len(self.unmatched), 'object')} ({listing(self.unmatched)})"
        return sentence + "."
