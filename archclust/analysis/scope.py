"""Which objects and variables an analysis takes, and which it must leave out."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError, Note, count, listing
from ..model.project import Project
from ..model.table import Column, Role, Table
from .choices import in_effect, steps_of

FEWEST = 3  # objects that can be clustered


@dataclass(frozen=True, eq=False)
class Scope:
    rows: Ints
    keys: Ints
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()
    digest: bytes = b""  # the same for the same ticked numbers, whatever else in the table has changed


def scope_of(project: Project, rows: Ints | None = None) -> Scope:
    """Choose the objects and variables of the current analysis.

    Given `rows`, every one of them is kept, so that variants of an analysis have the same objects.
    """
    table = project.table
    recipe = in_effect(project).recipe
    candidates = _ticked_rows(project) if rows is None else rows
    _need_enough(len(candidates))
    if table.holds_distances:
        return _scope_of_matrix(table, candidates)

    ticked = recipe.variables(table)
    columns, notes = _usable(ticked, candidates, recipe.transform)
    kept = candidates
    if rows is None:
        kept = candidates[~lacks_over_half(columns, candidates)]
    if len(kept) < len(candidates):
        _need_enough(len(kept))
        notes.append(_sparse_note(table, np.setdiff1d(candidates, kept)))
        columns, more_notes = _usable(columns, kept, recipe.transform)
        notes += more_notes
    digest = _digest(table, candidates, ticked) + hashlib.sha256(table.keys[kept].tobytes()).digest()
    return Scope(rows=kept, keys=table.keys[kept], columns=tuple(columns), notes=tuple(notes), digest=digest)


def first_need(transform: tuple[str, ...]) -> str:
    """Say what the measurements must be: the need of the first step that does more than rescale them."""
    for step in steps_of(transform):
        if step.gives != "rescaled":
            return step.needs
    return "any"


def too_low(values: Floats, transform: tuple[str, ...]) -> Bools:
    """Mark the values that a following logarithm cannot take."""
    need = first_need(transform)
    if need == "positive":
        return values <= 0
    if need == "non-negative":
        return values < 0
    return np.zeros(values.shape, bool)


def lacks_over_half(columns: Sequence[Column], rows: Ints) -> Bools:
    """Mark those of `rows` that have no value in over half of the columns."""
    gaps = np.sum([column.absent[rows] for column in columns], axis=0)
    return 2 * gaps > len(columns)


def _scope_of_matrix(table: Table, rows: Ints) -> Scope:
    """In a table of distances, each object has a column as well as a row."""
    measurements = table.having(Role.MEASUREMENT)
    columns = [measurements[row] for row in rows]
    return Scope(rows=rows, keys=table.keys[rows], columns=tuple(columns), digest=_digest(table, rows, columns))


def _digest(table: Table, rows: Ints, columns: list[Column]) -> bytes:
    digest = hashlib.sha256(table.keys[rows].tobytes())
    for column in columns:
        digest.update(repr((column.name, column.unit)).encode())
        digest.update(column.values[rows].tobytes() + column.status[rows].tobytes())
    return digest.digest()


def _ticked_rows(project: Project) -> Ints:
    keys = project.table.keys
    wanted = project.table.included & ~np.isin(keys, list(project.unknowns))
    if project.analysis.subset is not None:
        wanted &= np.isin(keys, list(project.analysis.subset))
    return np.flatnonzero(wanted)


def _need_enough(objects: int) -> None:
    if objects < FEWEST:
        raise ArchClustError(
            f"Clustering needs at least {FEWEST} objects with measurements, and this analysis has {objects}. "
            "Add rows to the table, or tick more of them."
        )


def _usable(columns: list[Column], rows: Ints, transform: tuple[str, ...]) -> tuple[list[Column], list[Note]]:
    """The columns that can be clustered, and a note for each reason why others cannot."""
    if not columns:
        raise ArchClustError("No variable is ticked. Tick at least one measurement under Variables.")
    usable = []
    names_by_fault = defaultdict(list)
    for column in columns:
        if fault := _fault(column, rows, transform):
            names_by_fault[fault].append(column.name)
        else:
            usable.append(column)
    notes = [
        Note(f"{listing(names, 12)}: left out, as {fault}.", variable=names[0])
        for fault, names in names_by_fault.items()
    ]
    if not usable:
        reasons = " ".join(note.text for note in notes)
        raise ArchClustError(f"No variable can be clustered. {reasons} Tick other variables or objects.")
    return usable, notes


def _fault(column: Column, rows: Ints, transform: tuple[str, ...]) -> str:
    """Why a variable cannot be clustered, or nothing."""
    status = column.status[rows]
    measured = column.values[rows][status == Status.MEASURED]
    number_below = (status == Status.BELOW_DETECTION).sum()
    if 2 * number_below > len(rows):
        return "mostly below detection"
    if 2 * len(measured) < len(rows):
        return "measured in under half of the objects"
    usable = measured[~too_low(measured, transform)]
    if 2 * len(usable) < len(rows):
        return "zero or negative in too many objects for a logarithm"

    some_are_replaced = number_below > 0 or len(usable) < len(measured)
    replaced_differ = some_are_replaced and usable.max() > 0
    if usable.min() == usable.max() and not replaced_differ:
        return "the same in every object"
    if some_are_replaced and usable.max() <= 0:
        return "never above zero"
    return ""


def _sparse_note(table: Table, rows: Ints) -> Note:
    ids = listing(list(table.ids[rows]))
    text = f"{count(len(rows), 'object')} left out, with over half of the variables missing: {ids}."
    return Note(text, tuple(table.keys[rows].tolist()))
