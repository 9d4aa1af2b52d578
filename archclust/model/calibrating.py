"""Applying a calibration to a project, taking it back, and seeing the readings behind it."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from .arrays import Bools
from .combining import append
from .derived import recomputed
from .messages import ArchClustError, Note
from .performing import perform
from .project import Project
from .runs import usual_batch_columns
from .steps import AverageRepeats, Calibrate, CorrectCarbonate
from .steps.calibration import calibration_in
from .table import Table, check_reshapeable

START_AGAIN = "Undo that, or use Data ▸ Restore the imported table."


def batch_columns(project: Project) -> tuple[str, ...]:
    """Name the columns whose entries make the batches: the calibration's, the user's choice, or the usual ones."""
    if calibration := calibration_in(project.steps):
        return calibration.batch_columns
    if project.quality.batch_columns is not None:
        return project.quality.batch_columns
    return usual_batch_columns(project.table, project.batch_column)


def choose_batches(project: Project, columns: tuple[str, ...]) -> Project:
    if calibration_in(project.steps):
        raise ArchClustError("The table is calibrated for its present batches. Take the calibration back first.")
    names = tuple(project.table.column(name).name for name in dict.fromkeys(columns) if name)
    return project.with_quality(batch_columns=names)


def objection_to_calibrating(project: Project) -> str:
    """Say why the table cannot be calibrated as it stands, or nothing."""
    if calibration_in(project.steps):
        return "The table is already calibrated. To calibrate it afresh, take the calibration back first."
    if later := _step_after_calibration(project.steps):
        return f"Calibration comes before {later}. {START_AGAIN}"
    return ""


def calibrate(project: Project, calibration: Calibrate) -> Project:
    check_reshapeable(project.table)
    if objection := objection_to_calibrating(project):
        raise ArchClustError(objection)
    return perform(project, calibration)


def take_back_calibration(project: Project) -> Project:
    """Give every row the instrument's values again, and keep the other steps."""
    calibration = calibration_in(project.steps)
    if not calibration:
        raise ArchClustError("The table is not calibrated.")
    if later := _step_after_calibration(project.steps):
        raise ArchClustError(f"The calibration cannot be taken back after {later}. {START_AGAIN}")
    steps = tuple(step for step in project.steps if step is not calibration)
    return replace(project, table=recomputed(calibration.taken_back(project.table)), steps=steps)


def append_references(project: Project, title: str, references: Table, report: Iterable[Note]) -> Project:
    """Append rows that were measured elsewhere, and so go through every step but this instrument's calibration."""
    calibration = calibration_in(project.steps)
    if not calibration:
        return append(project, title, references, report)
    place = project.steps.index(calibration)
    others = project.steps[:place] + project.steps[place + 1 :]
    joined = append(replace(project, steps=others), title, references, report)
    exempting = structs.replace(calibration, exempt=calibration.exempt | joined.batches[-1].keys)
    return replace(joined, steps=(*joined.steps[:place], exempting, *joined.steps[place:]))


def outside_range(project: Project) -> dict[str, Bools]:
    """Mark, for each calibrated variable, the values that lie far outside the range of its standards."""
    calibration = calibration_in(project.steps)
    return calibration.outside_range(before_carbonate_correction(project)) if calibration else {}


def before_carbonate_correction(project: Project) -> Table:
    """Give the table without that correction, which is no property of the measuring."""
    table = project.table
    for step in project.steps:
        if isinstance(step, CorrectCarbonate) and step.calcium in table.names:
            table = table.scaled(dict.fromkeys(step.adjusts(table), 1 / step.factors(table)))
    return table


def _step_after_calibration(steps: tuple[object, ...]) -> str:
    for step in steps:
        if isinstance(step, CorrectCarbonate):
            return "the carbonate correction"
        if isinstance(step, AverageRepeats):
            return "the averaging of repeats"
    return ""
