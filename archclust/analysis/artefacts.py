"""Clusters that follow how the table was made, and not what it measures: replaced values, gaps or batches."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..engine.agreement import cross_table
from ..engine.transforms import rank_columns
from ..model.arrays import Bools, Floats, Ints
from ..model.cells import Status
from ..model.chemistry import pretty
from ..model.messages import listing
from ..model.project import Project
from ..model.table import Column
from .pipeline import Pipeline, Stage
from .quality.review import review_of

FOLLOWS = 0.8  # Goodman & Kruskal's tau, from which one division is taken to follow another
LEAST_SHARE = 0.05  # of the objects, on each side of a division
FEWEST_OBJECTS = 3
CLEAR_OF_THE_LIMIT = 3  # times the limit: detected values as high as this are truly apart from the undetected
BORNE_OUT = 0.5  # the share of neighbours, beyond chance, that are on the same side in the other variables
SHARES_THE_CELLS = 0.5  # of those marked in one variable, for another to be no independent witness
MOST_OBJECTS_CONSULTED = 1000
MOST_VARIABLES_CONSULTED = 100


class Cause(Enum):
    BELOW_DETECTION = auto()
    ABOVE_RANGE = auto()
    GAPS = auto()
    BATCHES = auto()


WORDS = {
    Cause.BELOW_DETECTION: "the values of {} below detection",
    Cause.ABOVE_RANGE: "the values of {} above range",
    Cause.GAPS: "the gaps in {}",
    Cause.BATCHES: "the batches in the column {}",
}


@dataclass(frozen=True, eq=False)
class Artefact:
    """A division of the objects that comes of how they were measured."""

    cause: Cause
    classes: Ints  # (n,), from 1
    variables: tuple[str, ...]  # that have the replaced values or the gaps, or the column that names the batches

    @property
    def words(self) -> str:
        """What the clusters are said to follow."""
        return WORDS[self.cause].format(listing([pretty(name) for name in self.variables], 3))

    def is_followed_by(self, labels: Ints) -> bool:
        """Say whether the (n,) clusters keep the marked objects apart or, for batches, are made of whole ones.

        Several groups within a batch are no artefact, and nor are groups that each recur in several batches.
        """
        if self.cause is Cause.BATCHES:
            return _tau(known=self.classes, guessed=labels) >= FOLLOWS and _share_a_class(self.classes, labels)
        return self.is_kept_apart_by(labels)

    def is_kept_apart_by(self, labels: Ints) -> bool:
        """Say whether the (n,) clusters hardly mix its classes."""
        return _tau(known=labels, guessed=self.classes) >= FOLLOWS


def followed_by(labels: Ints, artefacts: tuple[Artefact, ...]) -> Artefact | None:
    """Find an artefact that the (n,) clusters follow."""
    for artefact in artefacts:
        if artefact.is_followed_by(labels):
            return artefact
    return None


def _tau(known: Ints, guessed: Ints) -> float:
    """Give Goodman & Kruskal's tau: the share of the errors in guessing one class that knowing the other saves."""
    table = cross_table(known, guessed).astype(float)
    table = table[table.any(axis=1)]
    if np.count_nonzero(table.any(axis=0)) < 2:
        return 0.0
    right_by_chance = (table.sum(axis=0) ** 2).sum() / table.sum()
    right_if_known = (table**2 / table.sum(axis=1, keepdims=True)).sum()
    return float((right_if_known - right_by_chance) / (table.sum() - right_by_chance))


def _share_a_class(these: Ints, those: Ints) -> bool:
    """Say whether some class of one division is nearly a class of the other, with more than a stray or two in it."""
    both = cross_table(these, those)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    return bool(((both >= FEWEST_OBJECTS) & (both >= FOLLOWS * either)).any())


def _artefacts(pipeline: Pipeline) -> tuple[Artefact, ...]:
    if not pipeline.recipe.of_objects:
        return ()
    artefacts = []
    if not pipeline.table.holds_distances:
        artefacts += _of_cells(pipeline)
    for way in review_of(pipeline.project).ways_measured:
        _, batches = np.unique(way.labels[pipeline.scope.rows], return_inverse=True)
        if batches.any():
            artefacts.append(Artefact(Cause.BATCHES, batches + 1, (way.title,)))
    return tuple(artefacts)


def _of_cells(pipeline: Pipeline) -> list[Artefact]:
    """List the sets of objects with replaced values or gaps, but for those that the other variables set apart too."""
    rows = pipeline.scope.rows
    columns = _evenly(np.arange(len(pipeline.scope.columns)), MOST_VARIABLES_CONSULTED)
    consulted = [pipeline.scope.columns[place] for place in columns]
    marks_by_cause = {
        Cause.BELOW_DETECTION: np.array([_barely_undetected(column, rows) for column in consulted]),
        Cause.ABOVE_RANGE: np.array([column.status[rows] == Status.ABOVE_RANGE for column in consulted]),
        Cause.GAPS: np.array([column.absent[rows] for column in consulted]),
    }
    fewest = max(FEWEST_OBJECTS, LEAST_SHARE * len(rows))
    artefacts = []
    for cause, marks in marks_by_cause.items():
        distinct = {marked.tobytes(): marked for marked in marks if fewest <= marked.sum() <= len(rows) - fewest}
        for marked in distinct.values():
            pipeline.monitor.check()
            is_alike = marks[:, marked].mean(axis=1) - marks[:, ~marked].mean(axis=1) >= SHARES_THE_CELLS
            witnesses = [column for column, alike in zip(consulted, is_alike) if not alike]
            if not _is_borne_out(marked, witnesses, pipeline):
                names = tuple(column.name for column, alike in zip(consulted, is_alike) if alike)
                artefacts.append(Artefact(cause, marked + 1, names))
    return artefacts


def _barely_undetected(column: Column, rows: Ints) -> Bools:
    """Mark what is below detection, unless the detected values stand so clear of the limit that the step is real."""
    values = column.values[rows]
    below = column.status[rows] == Status.BELOW_DETECTION
    measured = column.status[rows] == Status.MEASURED
    limits = values[below & (values > 0)]
    if limits.size and measured.any() and np.quantile(values[measured], 0.1) > CLEAR_OF_THE_LIMIT * np.median(limits):
        return np.zeros(len(rows), bool)
    is_concentration = bool(column.unit) and not (values[measured] < 0).any()
    if is_concentration:
        return below | (measured & (values == 0))
    return below


def _is_borne_out(marked: Bools, witnesses: list[Column], pipeline: Pipeline) -> bool:
    """Say whether, on the ranks of the `witnesses`, the smaller side's nearest other samples are on that side too."""
    from scipy.spatial.distance import cdist

    if not witnesses:
        return False
    places = _evenly(np.arange(len(marked)), MOST_OBJECTS_CONSULTED)
    side = marked[places] if marked.mean() <= 0.5 else ~marked[places]
    if not side.any():
        return False
    ranks = _centred_ranks(witnesses, pipeline.scope.rows[places])
    samples = pipeline.samples[places]
    distances = cdist(ranks[side], ranks, "sqeuclidean")
    distances[samples[side, None] == samples] = np.inf
    same_side = side[distances.argmin(axis=1)].mean()
    return bool(same_side - side.mean() >= BORNE_OUT * (1 - side.mean()))


def _centred_ranks(columns: list[Column], rows: Ints) -> Floats:
    """Give (n, p) ranks from −½ to ½, with what is below detection lowest, and gaps at 0."""
    values = np.column_stack([column.values[rows] for column in columns])
    below = np.column_stack([column.status[rows] == Status.BELOW_DETECTION for column in columns])
    values[below] = np.nanmin(values, initial=0) - 1
    known = np.count_nonzero(~np.isnan(values), axis=0)
    return np.nan_to_num(rank_columns(values) / (known + 1) - 0.5)


def _evenly(places: Ints, most: int) -> Ints:
    """Take at most so many, evenly spaced."""
    return places[np.linspace(0, len(places) - 1, min(most, len(places))).astype(int)]


def artefacts_depend_on(project: Project) -> Hashable:
    """Give what the artefacts depend on, besides the cells in scope."""
    ways = review_of(project).ways_measured
    return project.recipe.subject, tuple((way.title, way.labels.tobytes()) for way in ways)


ARTEFACTS = Stage("artefacts", artefacts_depend_on, _artefacts, kept=2)
