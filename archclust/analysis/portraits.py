"""What sets each cluster apart, and which of the automatic ones might be split or joined."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ..engine.discriminant import best_pair_of_each, exceedances
from ..engine.gaps import neighbours_gaps
from ..engine.labels import cluster_members
from ..engine.pieces import measured
from ..engine.quality import separation
from ..model.arrays import Bools, Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import listing
from ..model.project import Project
from .adjusting import subgroups_in
from .clustering import PARTITION
from .pipeline import Pipeline, Stage
from .prepare import Replaced
from .procedures import procedure_of
from .spaces import GROUPING, MEASURED_SPACE, PREPARED

MARKED = 0.8  # the least share of comparisons with other clusters' objects that a member must win, or lose
MOST_TRAITS = 3
BARELY_APART = 5.0  # a gap, in standard deviations
MOST_MEMBERS_CONSULTED = 300
MOST_VARIABLES_CONSULTED = 100
MOST_CLUSTERS_PORTRAYED = 250
MOST_CLUSTERS_GIVEN_A_PAIR = 100


@dataclass(frozen=True)
class Portrait:
    """One cluster against the others. Variables are given by name, the most telling first."""

    label: int
    high: tuple[str, ...]
    low: tuple[str, ...]
    pair: tuple[str, ...]  # the two variables on which it overlaps the others least; none if there are not two
    subgroups: int  # into which it can be split; 1 if it cannot
    barely_apart_from: int | None  # the nearest cluster, if the gap to it is narrow

    @property
    def traits(self) -> str:
        """Such as "high Cr and Ni, low Sr"."""
        phrases = []
        for word, names in (("high", self.high), ("low", self.low)):
            if names:
                phrases.append(f"{word} {listing([pretty(name) for name in names])}")
        return ", ".join(phrases)


def _portraits(pipeline: Pipeline) -> tuple[Portrait, ...]:
    """There are none where no measurements of objects are clustered."""
    all_labels = procedure_of(pipeline.recipe).partition(pipeline).labels
    k = int(all_labels.max())
    if pipeline.table.holds_distances or not pipeline.recipe.of_objects or not 1 <= k <= MOST_CLUSTERS_PORTRAYED:
        return ()
    consulted_members = [rows[:: 1 + len(rows) // MOST_MEMBERS_CONSULTED] for rows in cluster_members(all_labels)]
    rows = np.concatenate(consulted_members)
    labels = all_labels[rows]
    prepared = pipeline.get(PREPARED)
    columns = _most_separating(prepared.measured.values[rows], labels)
    names = [prepared.measured.names[column] for column in columns]
    values = _as_plotted(prepared.measured.values[np.ix_(rows, columns)])
    values[prepared.replaced[np.ix_(rows, columns)] == Replaced.ESTIMATED] = np.nan

    shares = exceedances(values, labels)
    pairs: list[tuple[int, ...]] = [()] * k
    if k <= MOST_CLUSTERS_GIVEN_A_PAIR:
        pairs = best_pair_of_each(values, labels)

    subgroups = [1] * k
    neighbours: list[int | None] = [None] * k
    if pipeline.recipe.k is None:
        subgroups = subgroups_in(pipeline.get(GROUPING))
        neighbours = _close_neighbours(pipeline, rows, labels)

    portraits = []
    for place in range(k):
        traits = _traits(shares[place], values, labels == place + 1)
        portraits.append(
            Portrait(
                label=place + 1,
                high=tuple(names[column] for column in traits if shares[place, column] > 0.5),
                low=tuple(names[column] for column in traits if shares[place, column] < 0.5),
                pair=tuple(names[column] for column in pairs[place]),
                subgroups=subgroups[place],
                barely_apart_from=neighbours[place],
            )
        )
    return tuple(portraits)


def _most_separating(values: Floats, labels: Ints) -> Ints:
    """The columns to consult, in the table's order: all of them, unless the table is very wide."""
    shares = separation(np.nan_to_num(values), labels)
    return np.sort(np.argsort(-shares, kind="stable")[:MOST_VARIABLES_CONSULTED])


def _as_plotted(values: Floats) -> Floats:
    """Logarithms, with a zero at its variable's least positive value. One with negative values stays as it is."""
    plotted = values.copy()
    for column in plotted.T:
        if (column > 0).any() and not (column < 0).any():
            column[:] = np.log(np.maximum(column, column[column > 0].min()))
    return plotted


def _traits(shares: Floats, values: Floats, is_member: Bools) -> list[int]:
    """The columns in which a cluster is most extreme. Of equally extreme ones, the more distant come first."""

    def strength(column: int) -> tuple[float, float]:
        own = values[is_member, column]
        others = values[~is_member, column]
        distance = abs(np.nanmedian(own) - np.nanmedian(others)) / (np.nanstd(own) + np.nanstd(others) + 1e-300)
        return round(abs(shares[column] - 0.5), 2), float(distance)

    marked = np.flatnonzero(np.maximum(shares, 1 - shares) >= MARKED).tolist()
    return sorted(marked, key=strength, reverse=True)[:MOST_TRAITS]


def _close_neighbours(pipeline: Pipeline, rows: Ints, labels: Ints) -> list[int | None]:
    """For each cluster the nearest one, if the gap between them in the learned metric is narrow."""
    metric = pipeline.get(GROUPING).metric
    values = pipeline.get(MEASURED_SPACE).points[np.ix_(rows, metric.variables)]
    covariance = np.linalg.inv(metric.whitening @ metric.whitening.T).astype(float)
    gaps = neighbours_gaps(measured(values, covariance, 1.0), labels - 1)
    return [int(row.argmin()) + 1 if row.min() < BARELY_APART else None for row in gaps]


def _portraits_read(project: Project) -> Hashable:
    return PARTITION.reads(project), procedure_of(project.recipe).also_reads(project)


PORTRAITS = Stage("portraits", _portraits_read, _portraits)
