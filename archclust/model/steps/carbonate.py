"""The correction for calcite in shell- or limestone-tempered pottery."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np
from msgspec import structs

from ..arrays import Floats
from ..cells import Status
from ..chemistry import pretty, recognise
from ..derived import dependants
from ..groups import Groups
from ..messages import ArchClustError, listing, was_or_were
from ..table import Column, Role, Table
from ..units import conversion
from .conversions import element_of, factor_to_form, factor_to_unit
from .step import CellEdit, Step

CALCITE_FOR_CALCIUM = 2.497  # the mass of CaCO3 over that of its Ca
IN_CALCITE = ("Ca", "Sr")


class CorrectCarbonate(Step, frozen=True, tag="correct carbonate"):
    """Multiplies each concentration by 10⁶/(10⁶ − 2.497 Ca), with Ca in ppm, and leaves Ca and Sr out."""

    calcium: str  # the column of Ca or CaO
    corrected: tuple[str, ...]  # the columns that it corrected; elements that come later are corrected too
    untouched: tuple[str, ...]  # the table's other columns
    left_out: tuple[str, ...]
    missed: frozenset[int] = frozenset()  # the keys of rows that a format-1 project appended without correcting

    @classmethod
    def of(cls, table: Table) -> "CorrectCarbonate":
        elements = [column for column in table.having(Role.MEASUREMENT) if element_of(column)]
        calcium = [column.name for column in elements if _is_calcium(column.name)]
        if not calcium:
            raise ArchClustError("The correction needs a column of Ca or CaO, and the table has none. Name it so.")
        corrected = tuple(column.name for column in elements if element_of(column) not in IN_CALCITE)
        return cls(
            calcium=calcium[0],
            corrected=corrected,
            untouched=tuple(name for name in table.names if name not in corrected),
            left_out=tuple(column.name for column in _spoilt_by_calcite(table)),
        )

    @property
    def unticks(self) -> tuple[str, ...]:
        return self.left_out

    def apply(self, table: Table) -> Table:
        table = table.scaled(dict.fromkeys(self.adjusts(table), self.factors(table)))
        return table.with_columns(replace(column, used=False) for column in _spoilt_by_calcite(table))

    def describe(self, table: Table) -> str:
        left_out = [pretty(name) for name in self.left_out]
        clauses = [
            f"Concentrations were corrected for carbonate as e × 10⁶/(10⁶ − {CALCITE_FOR_CALCIUM} Ca), with Ca in ppm, "
            f"and {listing(left_out, 100)} {was_or_were(len(left_out))} left out"
        ]
        if self.calcium in table.names:
            calcium = table.column(self.calcium)
            lacking = table.ids[np.isnan(calcium.values) & (calcium.status != Status.BELOW_DETECTION)].tolist()
            if lacking:
                clauses.append(f"for want of Ca, {listing(lacking, 12)} stayed uncorrected")
        return "; ".join(clauses) + "."

    def apply_to_new_rows(self, rows: Table, groups: Groups) -> Table:
        self._check_calcium(rows)
        if rows.column(self.calcium).absent.all():
            raise ArchClustError(
                f"This table is corrected for carbonate, and the new rows have no {self.calcium} to correct them by. "
                "Give them that, or use Data ▸ Restore the imported table first."
            )
        return self.apply(rows)

    def apply_to_edit(self, edit: CellEdit) -> Table:
        """A number as the lab reported it is corrected, and a row whose calcium has changed is corrected afresh."""
        adjusted = self.adjusts(edit.after)
        is_calcium_new = self.calcium in edit.entered
        if not is_calcium_new and not (edit.as_reported and adjusted.intersection(edit.entered)):
            return edit.after
        self._check_calcium(edit.after)
        factors = self.factors(edit.after)
        for_new_cells = factors if edit.as_reported else 1.0
        for_old_cells = factors / self.factors(edit.before)
        changed = []
        for column in edit.after.columns:
            if column.name in adjusted and (is_calcium_new or column.name in edit.entered):
                is_new = edit.entered.get(column.name, False)
                changed.append(column.scaled(np.where(is_new, for_new_cells, for_old_cells)))
        return edit.after.with_columns(changed)

    def adjusts(self, table: Table) -> set[str]:
        names = {column.name for column in table.columns if column.name in self.corrected and column.role.is_numeric}
        for column in table.having(Role.MEASUREMENT):
            if column.name not in self.untouched and element_of(column) not in ("", *IN_CALCITE):
                names.add(column.name)
        errors = [column for column in table.having(Role.ERROR) if not column.is_relative_error]
        return names | {column.name for column in errors if column.error_of in names}

    def spoils(self, table: Table) -> set[str]:
        return {column.name for column in _spoilt_by_calcite(table)}

    def check_later_step(self, before: Table, after: Table, new_names: Mapping[str, str]) -> None:
        """The calcium must go on giving the factors that the rows were corrected by."""
        if self.calcium not in before.names or after.keys is not before.keys:
            return
        calcium = new_names.get(self.calcium, self.calcium)
        if not _is_calcium(calcium) or not _is_same_calcium(before.column(self.calcium), after.column(calcium)):
            raise ArchClustError(
                f"The carbonate correction rests on {self.calcium} as it stands, so nothing was changed. Untick it to "
                "leave it out, or use Data ▸ Restore the imported table to start again."
            )

    def follow_names(self, new_names: Mapping[str, str]) -> Self:
        def followed(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(new_names.get(name, name) for name in names)

        return structs.replace(
            self,
            calcium=new_names.get(self.calcium, self.calcium),
            corrected=followed(self.corrected),
            untouched=followed(self.untouched),
            left_out=tuple(new_names.get(name) or name for name in self.left_out),
        )

    def factors(self, table: Table) -> Floats:
        """Give what each row's concentrations are multiplied by, which is 1 where no calcium was measured."""
        column = table.column(self.calcium)
        ppm = np.where(np.isin(table.keys, list(self.missed)), 0, _calcium_in_ppm(column))
        rest = 1 - CALCITE_FOR_CALCIUM * ppm / 1e6
        if (rest <= 0).any():
            name = table.ids[np.argmax(rest <= 0)]
            raise ArchClustError(f"Object {name} has more {column.name} than pure calcite. Check its value and unit.")
        return 1 / rest

    def _check_calcium(self, table: Table) -> None:
        if self.calcium not in table.names:
            raise ArchClustError(
                "This table is corrected for carbonate, but no longer has its calcium, so new values cannot be "
                "corrected like the others. Use Data ▸ Restore the imported table, add them, and correct it again."
            )


def _spoilt_by_calcite(table: Table) -> list[Column]:
    """The variables of Ca and Sr, and those that are derived from them."""
    reported = [column for column in table.having(Role.MEASUREMENT) if element_of(column) in IN_CALCITE]
    derived = dependants(table, {column.name for column in reported})
    return reported + [column for column in derived if column.role is Role.MEASUREMENT]


def _is_calcium(name: str) -> bool:
    analyte = recognise(name)
    return analyte is not None and analyte.element == "Ca" and analyte.formula != "CaCO3"


def _calcium_in_ppm(column: Column) -> Floats:
    """With 0 where none was detected, and the limit where it is above range."""
    values = np.where(column.status == Status.BELOW_DETECTION, 0, column.values)
    ppm = values.clip(0) * factor_to_unit(column, "ppm") * factor_to_form(column.name, "Ca")
    return np.nan_to_num(ppm)


def _is_same_calcium(before: Column, after: Column) -> bool:
    if conversion(before.unit, "ppm") is None:  # in a format-1 project, which let its unit be taken away
        return True
    return conversion(after.unit, "ppm") is not None and np.allclose(_calcium_in_ppm(after), _calcium_in_ppm(before))
