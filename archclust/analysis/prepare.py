"""From reported cells to the values that are clustered: replacement, then the transform."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..engine.catalogue import DISTANCES, TRANSFORMS
from ..engine.neighbours import fill_gaps
from ..engine.progress import ProgressMonitor
from ..engine.transforms import Frame
from ..model.arrays import Bools, Codes, Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError, Note, count, listing
from ..model.recipe import Recipe
from ..model.table import Column, Table
from ..model.units import FRACTIONS
from .scope import Scope, too_low

SMALLEST, LARGEST = 1e-100, 1e100  # beyond these, sums of squares vanish or overflow
ROUNDING = 1e-12


class Replaced(IntEnum):
    NO = 0
    BELOW_LIMIT = 1
    BELOW_UNKNOWN_LIMIT = 2
    TOO_LOW = 3
    ESTIMATED = 4


@dataclass(frozen=True, eq=False)
class Prepared:
    measured: Frame  # in the reported units, after replacement
    replaced: Codes
    transformed: Frame


def prepare(
    table: Table, scope: Scope, recipe: Recipe, monitor: ProgressMonitor, unknowns: Ints | None = None
) -> Prepared:
    """The rows of any `unknowns` come last, and take no part in the fit."""
    rows, fitted = scope.rows if unknowns is None else np.concatenate([scope.rows, unknowns]), len(scope.rows)
    each = [replace_low(column, rows, fitted, recipe) for column in scope.columns]
    values, replaced = np.column_stack([pair[0] for pair in each]), np.column_stack([pair[1] for pair in each])
    names, units = zip(*((column.name, column.unit) for column in scope.columns))
    _refuse_cell(table, rows, names, np.abs(values) > LARGEST, "is too large to compute with. Correct the cell")
    tiny = (np.abs(values) < SMALLEST) & (values != 0)
    _refuse_cell(table, rows, names, tiny, "is too small to compute with. Correct the cell")
    if DISTANCES[recipe.distance].needs == "counts":
        replaced[replaced == Replaced.ESTIMATED] = Replaced.NO
    else:
        values = fill_gaps(values, fitted, monitor)
    monitor.check()
    measured = Frame(values, names, units, fitted)
    return Prepared(measured, replaced, transform(measured, recipe, table, rows))


def replace_low(column: Column, rows: Ints, fitted: int, recipe: Recipe) -> tuple[Floats, Codes]:
    """The column with what is below detection replaced, and with NaN for what is still to be estimated."""
    values, status = column.values[rows], column.status[rows]
    measured, below = status == Status.MEASURED, status == Status.BELOW_DETECTION
    replaced = np.select(
        [below & (values > 0), below, measured & too_low(values, recipe.transform), column.absent[rows]],
        [Replaced.BELOW_LIMIT, Replaced.BELOW_UNKNOWN_LIMIT, Replaced.TOO_LOW, Replaced.ESTIMATED],
    ).astype(np.uint8)
    positive = values[:fitted][(measured & (values > 0))[:fitted]]
    low = recipe.limit_share * positive.min() if positive.size else np.nan
    return np.choose(replaced, [values, recipe.limit_share * values, low, low, np.nan]), replaced


def transform(frame: Frame, recipe: Recipe, table: Table, rows: Ints) -> Frame:
    for step in (TRANSFORMS[name] for name in recipe.transform):
        if step.is_ratio and len(frame.names) < 2:
            raise ArchClustError(f"{step.title} needs at least two variables. Tick more, or choose another transform.")
        if step.name == "alr":
            frame = replace(frame, divisor=_divisor(frame, recipe))
        if step.name == "closure":
            need_one_unit(frame)
        with np.errstate(all="ignore"):
            frame = step.apply(frame)
        advice = f"has no value after “{step.title}”, which met a zero or negative number. Choose another transform"
        _refuse_cell(table, rows, frame.names, ~np.isfinite(frame.values), advice)
        if step.is_ratio:
            frame = _without_rounding(frame, are_logs=step.gives == "signed")
    return frame


def _without_rounding(frame: Frame, are_logs: bool) -> Frame:
    """A ratio that is the same in every object is made exactly so, or a later step would magnify its rounding."""
    first = frame.values[0]
    return replace(
        frame,
        values=np.where(
            np.abs(frame.values - first) <= ROUNDING * (1 if are_logs else np.abs(first)), first, frame.values
        ),
    )


def need_one_unit(frame: Frame) -> None:
    """Before values are added across a row."""
    unclear = [name for name, unit in zip(frame.names, frame.units) if unit not in FRACTIONS]
    if unclear and len(set(frame.units) - {""}) > 1:
        raise ArchClustError(
            f"The variables are in several units, and {listing(unclear)} cannot be converted to be added to the rest. "
            "Give the unit in the Data tab, or untick the variable."
        )


def replacement_notes(scope: Scope, prepared: Prepared, recipe: Recipe) -> list[Note]:
    share = f"{recipe.limit_share:g} ×"
    wording = {
        Replaced.BELOW_LIMIT: ("value", f"below detection, replaced by {share} the limit"),
        Replaced.BELOW_UNKNOWN_LIMIT: (
            "value",
            f"below an unknown limit, replaced by {share} the smallest measurement",
        ),
        Replaced.TOO_LOW: (
            "zero or negative value",
            f"replaced by {share} the smallest measurement, for the logarithm",
        ),
        Replaced.ESTIMATED: ("missing or unreadable value", "estimated from the nearest objects"),
    }
    notes = []
    for name, codes in zip(prepared.measured.names, prepared.replaced.T):
        for code in np.flatnonzero(np.bincount(codes)[1:]) + 1:
            keys, (noun, fate) = scope.keys[codes == code], wording[Replaced(int(code))]
            notes.append(Note(f"{name}: {count(len(keys), noun)} {fate}.", tuple(keys.tolist()), name))
    return notes


def _divisor(frame: Frame, recipe: Recipe) -> int:
    if recipe.divisor and recipe.divisor not in frame.names:
        raise ArchClustError(
            f"The divisor {recipe.divisor} is not among the variables in use. Tick it, or choose another."
        )
    return frame.names.index(recipe.divisor) if recipe.divisor else -1


def _refuse_cell(table: Table, rows: Ints, names: tuple[str, ...], faulty: Bools, advice: str) -> None:
    if faulty.any():
        row, column = np.argwhere(faulty)[0]
        raise ArchClustError(f"{names[column]} of object {table.ids[rows[row]]} {advice}.")
