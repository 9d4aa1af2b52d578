"""The chemistry of the Data menu: each function takes a project, and gives one with a further step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from .arrays import Ints
from .derived import recomputed
from .formula import Operation, Operator, Variable
from .formula_reading import read_formula
from .messages import ArchClustError, Note, listing, was_or_were
from .not_detected import undefined_in
from .performing import perform
from .project import Project
from .steps import ConvertForms, ConvertUnits, CorrectCarbonate, DefineNotDetected, DeriveVariable, Record
from .steps.deriving import TOTAL
from .table import Role, Table, check_reshapeable


def convert_units(project: Project, names: Sequence[str], unit: str) -> Project:
    return perform(project, ConvertUnits.of(project.table, names, unit))


def convert_forms(project: Project, forms: Mapping[str, str]) -> Project:
    """Turn each named variable into the given oxide or element, by mass."""
    return perform(project, ConvertForms.of(project.table, forms))


def add_totals(project: Project) -> Project:
    """Add a column of each object's total in wt%, in place of any earlier one."""
    return perform(project, DeriveVariable.total(project.table, project.recipe.variables(project.table)))


def totals_outside(table: Table, low: float, high: float) -> Ints:
    """Find the rows whose total is outside the bounds."""
    totals = table.column(TOTAL).values
    return np.flatnonzero((totals < low) | (totals > high))


def add_ratio(project: Project, above: str, below: str) -> Project:
    if above == below:
        raise ArchClustError("A ratio needs two different variables. Choose another divisor.")
    ratio = Operation(Operator.DIVIDE, Variable(above), Variable(below))
    return perform(project, DeriveVariable.of(project.table, ratio))


def add_formula(project: Project, text: str, name: str = "") -> Project:
    """Add a variable that is computed by a typed formula, such as (Na2O + K2O) / CaO."""
    check_reshapeable(project.table)
    expression = read_formula(text, formula_variables(project.table))
    return perform(project, DeriveVariable.of(project.table, expression, name))


def formula_variables(table: Table) -> list[str]:
    """Name the columns that a formula may use."""
    return [column.name for column in table.having(Role.MEASUREMENT, Role.AUXILIARY)]


def define_not_detected(project: Project, is_below: bool) -> Project:
    """Say whether each n.d. of unknown meaning is below detection, or else missing."""
    if not undefined_in(project.table):
        return project
    return perform(project, DefineNotDetected(is_below))


def correct_carbonate(project: Project) -> Project:
    """Correct the table for carbonate, which can be done only once to any row."""
    for step in project.steps:
        if isinstance(step, CorrectCarbonate):
            return _correct_missed_rows(project, step)
    return perform(project, CorrectCarbonate.of(project.table))


def _correct_missed_rows(project: Project, earlier: CorrectCarbonate) -> Project:
    """A format-1 project left the rows that were appended after the correction as they came."""
    table = project.table
    rows = np.flatnonzero(np.isin(table.keys, list(earlier.missed)))
    if not rows.size:
        raise ArchClustError(
            "The table has already been corrected for carbonate. To start again, use Data ▸ Restore the imported table."
        )
    complete = structs.replace(earlier, missed=frozenset())
    corrected = complete.apply_to_new_rows(table.take(rows), project.groups)
    table = table.with_columns(column.with_rows(rows, corrected.column(column.name)) for column in table.columns)

    ids = table.ids[rows].tolist()
    record = Record(wording=f"Afterwards {listing(ids, 12)} {was_or_were(len(ids))} corrected for carbonate too.")
    steps = tuple(complete if step is earlier else step for step in project.steps)
    report = tuple(note for note in project.import_report if not _is_about_missed_rows(note, earlier))
    return replace(project, table=recomputed(table), steps=(*steps, record), import_report=report)


def _is_about_missed_rows(note: Note, step: CorrectCarbonate) -> bool:
    return note.after_import and not note.variable and frozenset(note.keys) == step.missed
