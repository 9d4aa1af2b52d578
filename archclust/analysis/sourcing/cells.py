"""The cells that the calibrated test works on. A limit stays a limit, and a gap stays a gap."""

from dataclasses import dataclass

import numpy as np

from ...engine.source_scale import Measurements
from ...model.arrays import Bools, Floats, Ints
from ...model.cells import Status
from ...model.chemistry import pretty, recognise
from ...model.library import FEWEST_IN_A_SOURCE
from ...model.messages import ArchClustError, Note, count, listing
from ...model.not_detected import check_defined
from ...model.project import Project
from ...model.prose_names import prose_listing
from ...model.table import Column
from ...model.units import conversion
from ..prepare import LARGEST, SMALLEST
from ..zeros import false_zeros
from .roster import Roster

MOST_VARIABLES = 300
MOST_NAMED_AS_LEFT_OUT = 8  # the methods paragraph also names the variables that were tested
FEWEST_VALUES = 3  # of a variable, among the references
FEWEST_SHARED = 3  # variables, for the test to be confined to those that the finds have


@dataclass(frozen=True, eq=False)
class TestedCells:
    columns: list[Column]
    measurements: Measurements  # with a row for each object of the roster
    notes: list[Note]


def tested_cells(project: Project, roster: Roster) -> TestedCells:
    """Take every ticked variable that the references can speak for."""
    ticked = project.recipe.variables(project.table)
    if len(ticked) > MOST_VARIABLES:
        raise ArchClustError(
            f"The test takes up to {MOST_VARIABLES} variables, and {len(ticked):,} are ticked. Tick fewer."
        )
    check_defined(project.table, ticked, roster.rows)
    is_reference = roster.labels > 0
    is_false_zero = {column.name: false_zeros(column, roster.rows, roster.labels) for column in ticked}
    cells = {column.name: _cells_of(column, roster.rows, is_reference, is_false_zero[column.name]) for column in ticked}
    has_value = {name: ~np.isnan(own.values) for name, own in cells.items()}

    in_a_source = is_reference & (np.bincount(roster.labels)[roster.labels] >= FEWEST_IN_A_SOURCE)
    if not in_a_source.any():  # the test then says that the references are too few
        in_a_source = is_reference
    scarce = [name for name in cells if not _is_telling(cells[name].values[in_a_source])]
    names = [name for name in cells if name not in scarce]
    if not names:
        raise ArchClustError("No ticked variable is measured in three references. Tick others, or add references.")
    notes = _left_out(project, scarce, "the references have too few values of it", "too few values in the references")

    # How far a verdict can be trusted depends on the variables, so the references are tested on those of the finds.
    unshared = [name for name in names if not has_value[name][roster.is_find].any()]
    if 4 * len(unshared) > len(names) and len(names) - len(unshared) >= FEWEST_SHARED:
        names = [name for name in names if name not in unshared]
        notes += _left_out(project, unshared, "no find has it", "no values in the objects of unknown origin")

    measurements = Measurements(
        values=np.column_stack([cells[name].values for name in names]),
        below=np.column_stack([cells[name].below for name in names]),
        above=np.column_stack([cells[name].above for name in names]),
    )
    _refuse_extremes(project, roster, names, measurements.values)
    notes += _false_zero_notes(project, roster, names, np.column_stack([is_false_zero[name] for name in names]))
    notes += _treatment_notes(project, roster, names, measurements)
    return TestedCells([project.table.column(name) for name in names], measurements, notes)


def concentrations(columns: list[Column]) -> Bools:
    """Mark the variables that temper would dilute. If none is known for one, all are but the derived ones."""
    measured = np.array([column.formula is None for column in columns])
    known = np.array([_is_concentration(column) for column in columns])
    return known if known.any() else measured


def _is_concentration(column: Column) -> bool:
    analyte = recognise(column.name)
    if analyte:
        return bool(analyte.element)
    return bool(column.unit) and conversion(column.unit, "ppm") is not None


def _cells_of(column: Column, rows: Ints, is_reference: Bools, is_false_zero: Bools) -> Measurements:
    """Where no limit is stated, the references' smallest or largest value stands for it."""
    status = np.where(is_false_zero, Status.MISSING, column.status[rows])
    values = np.where(column.absent[rows], np.nan, column.values[rows])
    below = status == Status.BELOW_DETECTION
    above = status == Status.ABOVE_RANGE
    known = values[is_reference & ~np.isnan(values)]
    if not (known < 0).any():  # among values that are never negative, zero or less is a failure to detect
        below = below | (values <= 0)
        values[values <= 0] = np.nan
        known = known[known > 0]
    positive = known[known > 0]
    if positive.size:
        values[below & np.isnan(values)] = positive.min()
        values[above & np.isnan(values)] = positive.max()
    has_value = ~np.isnan(values)
    return Measurements(values, below & has_value, above & has_value)


def _is_telling(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return len(known) >= FEWEST_VALUES and bool(known.any())


def _left_out(project: Project, names: list[str], reason: str, lack: str) -> list[Note]:
    if not names:
        return []
    which = prose_listing(project.table, names) if len(names) <= MOST_NAMED_AS_LEFT_OUT else f"{len(names)} variables"
    for_paper = f"The test left out {which}, which had {lack}."
    return [Note(f"{_listed(names)}: left out of the test, as {reason}.", variable=names[0], for_paper=for_paper)]


def _refuse_extremes(project: Project, roster: Roster, names: list[str], values: Floats) -> None:
    sizes = np.abs(values)
    extreme = np.argwhere((sizes > LARGEST) | ((sizes < SMALLEST) & (sizes > 0)))
    if len(extreme):
        row, column = extreme[0]
        name = project.table.ids[roster.rows[row]]
        raise ArchClustError(f"{names[column]} of object {name} is too large or too small to compute with. Correct it.")


def _false_zero_notes(project: Project, roster: Roster, names: list[str], cells: Bools) -> list[Note]:
    if not cells.any():
        return []
    touched = [names[variable] for variable in np.flatnonzero(cells.any(axis=0))]
    number = int(cells.sum())
    reason = "the other references of their sources were well above zero"
    text = f"{_listed(touched)}: {count(number, 'zero')} taken as missing, as {reason}."
    for_paper = f"Zeros (n = {number:,}) were taken as missing in variables where {reason}."
    keys = project.table.keys[roster.rows[cells.any(axis=1)]]
    return [Note(text, tuple(keys.tolist()), touched[0], for_paper=for_paper)]


def _treatment_notes(project: Project, roster: Roster, names: list[str], measurements: Measurements) -> list[Note]:
    is_reference = (roster.labels > 0)[:, None]
    keys = project.table.keys[roster.rows]
    below = measurements.below
    above = measurements.above
    share = project.recipe.limit_share
    substitute = f"{share:g} times the limit (or times the smallest measurement, where no limit was stated)"
    treatments = [
        (below & is_reference, "below detection in the references", f"put at {substitute}, with a wide error"),
        (above & is_reference, "above range in the references", "put at the limit, with a wide error"),
        (below & ~is_reference, "below detection in other objects", "taken as at most the limit"),
        (above & ~is_reference, "above range in other objects", "taken as at least the limit"),
        (np.isnan(measurements.values), "missing", "not estimated, and each object was tested on the rest"),
    ]
    notes = []
    for cells, state, treatment in treatments:
        if cells.any():
            touched = [names[variable] for variable in np.flatnonzero(cells.any(axis=0))]
            number = int(cells.sum())
            text = f"{_listed(touched)}: {count(number, 'value')} {state}: {treatment}."
            for_paper = f"Values that were {state} (n = {number:,}) were {treatment}."
            notes.append(Note(text, tuple(keys[cells.any(axis=1)].tolist()), touched[0], for_paper=for_paper))
    return notes


def _listed(names: list[str]) -> str:
    return listing([pretty(name) for name in names], 30)
