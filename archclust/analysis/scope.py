"""Which objects and variables an analysis takes, and which it must leave out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..engine.catalogue import TRANSFORMS
from ..model.arrays import Bools, Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError, Note, count, listing
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Column, Role, Table

FEWEST = 3


@dataclass(frozen=True, eq=False)
class Scope:
    rows: Ints
    keys: Ints
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()
    digest: bytes = b""  # the same for the same ticked numbers, whatever else in the table has changed


def scope_of(project: Project, rows: Ints | None = None) -> Scope:
    """Given `rows`, every one of them is kept, so that variants of an analysis have the same objects."""
    table, recipe, notes = project.table, project.recipe, list[Note]()
    candidates = _ticked_rows(project) if rows is None else rows
    _need_enough(len(candidates))
    if table.holds_distances:
        measurements = table.having(Role.MEASUREMENT)
        columns = [measurements[row] for row in candidates]
        return Scope(candidates, table.keys[candidates], tuple(columns), (), _digest(table, candidates, columns))
    ticked = recipe.variables(table)
    columns = _usable(ticked, candidates, recipe, notes)
    if rows is None:
        rows = _mostly_measured(table, candidates, columns, notes)
        _need_enough(len(rows))
        if len(rows) < len(candidates):
            columns = _usable(columns, rows, recipe, notes)
    digest = _digest(table, candidates, ticked) + hashlib.sha256(table.keys[rows].tobytes()).digest()
    return Scope(rows, table.keys[rows], tuple(columns), tuple(notes), digest)


def first_need(transform: tuple[str, ...]) -> str:
    """What the measurements themselves must be: the need of the first step that does more than rescale them."""
    steps = (TRANSFORMS[name] for name in transform)
    return next((step.needs for step in steps if step.gives != "rescaled"), "any")


def too_low(values: Floats, transform: tuple[str, ...]) -> Bools:
    """The values that a following logarithm cannot take."""
    need = first_need(transform)
    return values <= 0 if need == "positive" else values < (0 if need == "non-negative" else -np.inf)


def lacks_over_half(columns: Sequence[Column], rows: Ints) -> Bools:
    return 2 * np.sum([column.absent[rows] for column in columns], axis=0) > len(columns)


def _digest(table: Table, rows: Ints, columns: list[Column]) -> bytes:
    digest = hashlib.sha256(table.keys[rows].tobytes())
    for column in columns:
        digest.update(repr((column.name, column.unit)).encode())
        digest.update(column.values[rows].tobytes() + column.status[rows].tobytes())
    return digest.digest()


def _ticked_rows(project: Project) -> Ints:
    keys, subset = project.table.keys, project.analysis.subset
    wanted = project.table.included & ~np.isin(keys, list(project.unknowns))
    return np.flatnonzero(wanted if subset is None else wanted & np.isin(keys, list(subset)))


def _need_enough(objects: int) -> None:
    if objects < FEWEST:
        raise ArchClustError(
            f"Clustering needs at least {FEWEST} objects with measurements, and this analysis has {objects}. "
            "Add rows to the table, or tick more of them."
        )


def _usable(columns: list[Column], rows: Ints, recipe: Recipe, notes: list[Note]) -> list[Column]:
    if not columns:
        raise ArchClustError("No variable is ticked. Tick at least one measurement under Variables.")
    faults: dict[str, list[Column]] = {}
    for column in columns:
        faults.setdefault(_fault(column, rows, recipe), []).append(column)
    usable = faults.pop("", [])
    left_out = [f"{listing([c.name for c in faulty], 12)}: left out, as {fault}." for fault, faulty in faults.items()]
    if not usable:
        raise ArchClustError(f"No variable can be clustered. {' '.join(left_out)} Tick other variables or objects.")
    notes += [Note(text, variable=faulty[0].name) for text, faulty in zip(left_out, faults.values())]
    return usable


def _fault(column: Column, rows: Ints, recipe: Recipe) -> str:
    values, status = column.values[rows], column.status[rows]
    measured = values[status == Status.MEASURED]
    if 2 * len(measured) < len(rows):
        mostly_below = 2 * (status == Status.BELOW_DETECTION).sum() > len(rows)
        return "mostly below detection" if mostly_below else "measured in under half of the objects"
    usable = measured[~too_low(measured, recipe.transform)]
    if 2 * len(usable) < len(rows):
        return "zero or negative in too many objects for a logarithm"
    has_below = len(usable) < len(measured) or (status == Status.BELOW_DETECTION).any()
    if usable.min() == usable.max() and not (has_below and usable.max() > 0):
        return "the same in every object"
    return "never above zero" if has_below and usable.max() <= 0 else ""


def _mostly_measured(table: Table, rows: Ints, columns: list[Column], notes: list[Note]) -> Ints:
    sparse = lacks_over_half(columns, rows)
    if sparse.any():
        gone = rows[sparse]
        text = f"{count(len(gone), 'object')} left out, with over half of the variables missing"
        notes.append(Note(f"{text}: {listing(list(table.ids[gone]))}.", tuple(table.keys[gone].tolist())))
    return rows[~sparse]
