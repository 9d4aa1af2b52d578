"""From reported cells to the values that are clustered: replacement, then the transform."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..engine.catalogue import DISTANCES
from ..engine.neighbours import DONORS, fill_gaps
from ..engine.progress import ProgressMonitor
from ..engine.transforms import Frame
from ..model.arrays import Bools, Codes, Floats, Ints, Texts
from ..model.cells import Status, parse_cell
from ..model.messages import ArchClustError, Note, count
from ..model.recipe import Recipe
from ..model.table import Column, Table
from .choices import steps_of
from .references import cited
from .scope import Scope, too_low

# Beyond these, sums of squares vanish or overflow.
SMALLEST = 1e-100
LARGEST = 1e100
ROUNDING = 1e-12
PUBLISHED_LIMIT_SHARE = 0.65  # that Martín-Fernández et al. recommend


class Replaced(IntEnum):
    """Why a cell's value was replaced."""

    NO = 0
    BELOW_LIMIT = 1
    BELOW_UNKNOWN_LIMIT = 2
    TOO_LOW = 3
    ESTIMATED = 4
    ABOVE_LIMIT = 5
    ABOVE_UNKNOWN_LIMIT = 6


@dataclass(frozen=True, eq=False)
class Prepared:
    measured: Frame  # in the reported units, after replacement
    replaced: Codes  # (n, p), of `Replaced`
    transformed: Frame


def prepare(
    table: Table, scope: Scope, recipe: Recipe, monitor: ProgressMonitor, unknowns: Ints | None = None
) -> Prepared:
    """Replace, estimate and transform the values in scope. The rows of any `unknowns` come last, and are not fitted."""
    rows = scope.rows if unknowns is None else np.concatenate([scope.rows, unknowns])
    fitted = len(scope.rows)
    ids = table.ids[rows]
    names = tuple(column.name for column in scope.columns)
    units = tuple(column.unit for column in scope.columns)

    values = np.empty((len(rows), len(names)))
    replaced = np.empty(values.shape, np.uint8)
    for j, column in enumerate(scope.columns):
        values[:, j], replaced[:, j] = replace_limits(column, rows, fitted, recipe)
    _refuse_any(np.abs(values) > LARGEST, ids, names, "is too large to compute with. Correct the cell.")
    tiny = (np.abs(values) < SMALLEST) & (values != 0)
    _refuse_any(tiny, ids, names, "is too small to compute with. Correct the cell.")

    if DISTANCES[recipe.distance].keeps_gaps:
        replaced[replaced == Replaced.ESTIMATED] = Replaced.NO
    else:
        values = fill_gaps(values, fitted, monitor)
    monitor.check()
    measured = Frame(values, names, units, fitted)
    return Prepared(measured=measured, replaced=replaced, transformed=transform(measured, recipe, ids))


def replace_limits(column: Column, rows: Ints, fitted: int, recipe: Recipe) -> tuple[Floats, Codes]:
    """Replace what is below detection or above range in a column, and put NaN for what is still to be estimated.

    Gives the values of `rows`, and each one's `Replaced`. The smallest and largest are sought in the first `fitted`.
    """
    values = column.values[rows].copy()
    measured = column.status[rows] == Status.MEASURED
    below = column.status[rows] == Status.BELOW_DETECTION
    above = column.status[rows] == Status.ABOVE_RANGE

    replaced = np.zeros(len(values), np.uint8)
    replaced[below] = Replaced.BELOW_UNKNOWN_LIMIT
    replaced[below & (values > 0)] = Replaced.BELOW_LIMIT
    replaced[above] = Replaced.ABOVE_LIMIT
    replaced[above & np.isnan(values)] = Replaced.ABOVE_UNKNOWN_LIMIT
    replaced[measured & too_low(values, recipe.transform)] = Replaced.TOO_LOW
    replaced[column.absent[rows]] = Replaced.ESTIMATED

    detected = values[:fitted][(measured | above)[:fitted]]
    smallest = np.fmin.reduce(detected[detected > 0], initial=np.nan)
    values[replaced == Replaced.ABOVE_UNKNOWN_LIMIT] = np.fmax.reduce(detected, initial=np.nan)
    values[replaced == Replaced.BELOW_LIMIT] *= recipe.limit_share
    values[np.isin(replaced, (Replaced.BELOW_UNKNOWN_LIMIT, Replaced.TOO_LOW))] = recipe.limit_share * smallest
    values[replaced == Replaced.ESTIMATED] = np.nan
    return values, replaced


def transform(frame: Frame, recipe: Recipe, ids: Texts) -> Frame:
    """Apply each step of the recipe's transform. `ids` name the frame's rows in a refusal."""
    for step in steps_of(recipe.transform):
        if step.is_ratio and len(frame.names) < 2:
            raise ArchClustError(f"{step.title} needs at least two variables. Tick more, or choose another transform.")
        with np.errstate(all="ignore"):
            frame = step.apply(frame, **step.arguments(recipe))
        fault = f"has no value after “{step.title}”, which met a zero or negative number. Choose another transform."
        _refuse_any(~np.isfinite(frame.values), ids, frame.names, fault)
        if step.is_ratio:
            frame = _without_rounding(frame, are_logs=step.gives == "signed")
    return frame


def replacement_notes(scope: Scope, prepared: Prepared, recipe: Recipe) -> list[Note]:
    """Write a note for each variable and each way in which its values were replaced."""
    share = f"{recipe.limit_share:g} ×"
    smallest = f"{share} the smallest measurement"
    wording = {
        Replaced.BELOW_LIMIT: ("value", f"below detection, replaced by {share} the limit"),
        Replaced.BELOW_UNKNOWN_LIMIT: ("value", f"below an unknown limit, replaced by {smallest}"),
        Replaced.TOO_LOW: ("zero or negative value", f"replaced by {smallest}, for the logarithm"),
        Replaced.ABOVE_LIMIT: ("value", "above range, put at the limit"),
        Replaced.ABOVE_UNKNOWN_LIMIT: ("value", "above an unknown range, put at the largest measurement"),
        Replaced.ESTIMATED: ("missing or unusable value", "estimated from the nearest objects"),
    }
    sentences = replacement_sentences(prepared.replaced, recipe.limit_share)
    notes = []
    for j in np.flatnonzero(prepared.replaced.any(axis=0)):
        name = prepared.measured.names[j]
        for reason, (noun, fate) in wording.items():
            keys = scope.keys[prepared.replaced[:, j] == reason]
            if keys.size:
                text = f"{name}: {count(len(keys), noun)} {fate}."
                notes.append(Note(text, tuple(keys.tolist()), name, for_paper=sentences[reason]))
        notes += _notes_on_unread_limits(scope, scope.columns[j])
    return notes


def replacement_sentences(replaced: Codes, share: float) -> dict[Replaced, str]:
    """Write a sentence of the methods for each way in which any values were replaced."""
    of_smallest = f"{share:g} times the variable's smallest positive measurement"
    of_limit = f"{share:g} times the limit"
    if share == PUBLISHED_LIMIT_SHARE:
        of_limit = cited(of_limit, "Martín-Fernández et al. 2003")
    of_neighbours = (
        f"the median of the {DONORS} nearest objects with that variable, "
        "nearness being the mean squared difference in scaled ranks"
    )
    wording = {
        Replaced.BELOW_LIMIT: ("Values below a known detection limit", of_limit),
        Replaced.BELOW_UNKNOWN_LIMIT: ("Values below an unstated detection limit", of_smallest),
        Replaced.TOO_LOW: ("Values too low for the logarithm", of_smallest),
        Replaced.ABOVE_LIMIT: ("Values above the range of measurement", "the upper limit"),
        Replaced.ABOVE_UNKNOWN_LIMIT: ("Values above an unstated range", "the variable's largest measurement"),
        Replaced.ESTIMATED: ("Missing values", of_neighbours),
    }
    sentences = {}
    for reason, (values, replacement) in wording.items():
        if number := np.count_nonzero(replaced == reason):
            sentences[reason] = f"{values} (n = {number:,}) were replaced by {replacement}."
    return sentences


def _notes_on_unread_limits(scope: Scope, column: Column) -> list[Note]:
    """A format-1 project holds >10000 as unreadable, and must go on showing what it showed."""
    unreadable = np.flatnonzero(column.status[scope.rows] == Status.UNREADABLE)
    statuses = [parse_cell(text, unit=column.unit).status for text in column.texts[scope.rows[unreadable]]]
    keys = scope.keys[unreadable[np.array(statuses, int) == Status.ABOVE_RANGE]]
    if not keys.size:
        return []
    text = (
        f"{column.name}: {count(len(keys), 'value')} above range estimated, as in the version that saved this project. "
        "Type each again to have it used at its limit."
    )
    return [Note(text, tuple(keys.tolist()), column.name)]


def _without_rounding(frame: Frame, are_logs: bool) -> Frame:
    """A ratio that is the same in every object is made exactly so, or a later step would magnify its rounding."""
    first = frame.values[0]
    tolerance = ROUNDING if are_logs else ROUNDING * np.abs(first)
    is_same = np.abs(frame.values - first) <= tolerance
    return replace(frame, values=np.where(is_same, first, frame.values))


def _refuse_any(faulty: Bools, ids: Texts, names: tuple[str, ...], fault: str) -> None:
    """Name the first of the (n, p) faulty cells, if there is one."""
    if faulty.any():
        row, column = np.argwhere(faulty)[0]
        raise ArchClustError(f"{names[column]} of object {ids[row]} {fault}")
