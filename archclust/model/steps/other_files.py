"""What other files brought to the table: more objects below it, or more columns beside it."""

from dataclasses import replace

from ..chemistry import pretty
from ..messages import count, listing, was_or_were
from ..prose_names import prose_listing
from ..table import Column, Role, Table, check_size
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

    def for_paper(self, table: Table) -> str:
        origin = " of unknown origin" if self.as_unknowns else ""
        return "; ".join([f"A separate table supplied {count(self.objects, 'object')}{origin}", *self.remarks]) + "."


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

    def for_paper(self, table: Table) -> str:
        return ""


class JoinMeasurements(Step, frozen=True, tag="join measurements"):
    title: str
    columns: tuple[Column, ...]  # those that are new or had gaps filled, with a cell for each row that the table had
    variables: tuple[str, ...]  # the measurements that it brought values for
    superseded: tuple[str, ...]  # the table's variables that are unticked, as it has more values of the same element
    lacking: tuple[str, ...]  # the table's ids that it does not have
    unpaired: tuple[str, ...]  # its ids that the table does not have
    remarks: tuple[str, ...]  # on how rows and columns were paired

    @property
    def unticks(self) -> tuple[str, ...]:
        return self.superseded

    def apply(self, table: Table) -> Table:
        new = [column for column in self.columns if column.name not in table.names]
        check_size(len(table), len(table.columns) + len(new))
        table = table.with_columns(self.columns)
        table = table.with_columns(replace(table.column(name), used=False) for name in self.superseded)
        descriptions = [column for column in new if column.role is Role.DESCRIPTION]
        numbers = [column for column in new if column.role.is_numeric]
        return replace(table, columns=(table.columns[0], *descriptions, *table.columns[1:], *numbers))

    def describe(self, table: Table) -> str:
        names = listing([pretty(name) for name in self.variables], 30)
        what = f"Measurements ({names})" if names else "Columns"
        clauses = [f"{what} were joined by id from “{self.title}”", *self.remarks]
        if self.lacking:
            clauses.append(f"it lacks {count(len(self.lacking), 'object')} ({listing(self.lacking)})")
        if self.unpaired:
            clauses.append(f"only it has {count(len(self.unpaired), 'object')} ({listing(self.unpaired)})")
        return "; ".join(clauses) + "."

    def for_paper(self, table: Table) -> str:
        if not self.variables:
            return ""
        lacking = f", which lacked {count(len(self.lacking), 'object')}" if self.lacking else ""
        return f"Values of {prose_listing(table, self.variables)} came from a separate table{lacking}."
