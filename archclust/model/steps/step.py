"""What every step of preparation can do. A step overrides only the methods that concern it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from msgspec import Struct, structs

from ..arrays import Bools
from ..groups import Groups
from ..messages import ArchClustError
from ..table import Table


@dataclass(frozen=True, eq=False)
class CellEdit:
    """The rows in which cells have been typed or pasted."""

    before: Table
    after: Table
    entered: Mapping[str, Bools]  # for each column that was written to, the rows whose cell is new
    as_reported: bool  # the new cells are the lab's numbers, to which no step has been applied


class Step(Struct, frozen=True, kw_only=True, tag_field="step"):
    """One thing that was done to the table. Its fields and its tag are saved in the project file."""

    wording: str = ""  # the sentence that a format-1 project recorded, which stands in place of the description

    def apply(self, table: Table) -> Table:
        """Do the step to the whole table."""
        raise NotImplementedError

    def describe(self, table: Table) -> str:
        """Write its sentence in the project's history, given the table as it now is, or '' if it needs none."""
        return ""

    def for_paper(self, table: Table) -> str:
        """Write its sentence for the methods paragraph, whose reader knows nothing of the user's files."""
        return self.wording or self.describe(table)

    def restate(self, incoming: Table, table: Table) -> Table:
        """Give another file's columns the names and scales that this step gave the table's, before they are paired."""
        return incoming

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        """Do the step to rows that are added later, or refuse them. They already have the table's columns."""
        return rows

    def apply_to_edit(self, edit: CellEdit) -> Table:
        """Do the step to cells that are entered later, or refuse them, and return the edited rows."""
        return edit.after

    def adjusts(self, table: Table) -> set[str]:
        """Name the columns in which this step has made the numbers differ from the lab's, row by row."""
        return set()

    def spoils(self, table: Table) -> set[str]:
        """Name the variables that are of no use after this step, including any that come later."""
        return set()

    def check_later_step(self, before: Table, after: Table, new_names: Mapping[str, str]) -> None:
        """Refuse a later step that would take away something that this one still needs."""

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        """Follow the columns that it needs to their new names. An empty new name is that of a deleted column."""
        return self

    @property
    def renames(self) -> dict[str, str]:
        """The new name of each column that it renames."""
        return {}

    @property
    def unticks(self) -> tuple[str, ...]:
        """The variables that it leaves out of every analysis."""
        return ()


class Record(Step, frozen=True, tag="record"):
    """Something that a format-1 project did to its table, of which only the sentence is known."""

    computed: str = ""  # a column that it computed, by a formula that can no longer be followed

    def apply(self, table: Table) -> Table:
        return table

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        if self.computed in rows.names and rows.column(self.computed).absent.all():
            raise ArchClustError(
                f"An earlier ArchClust computed {self.computed} from columns that have since changed or gone, so it "
                "cannot be computed for new rows. Give them that column too, or delete it here first."
            )
        return rows

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        return structs.replace(self, computed=new_names.get(self.computed, self.computed))
