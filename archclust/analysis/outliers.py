"""Objects that lie far from all others, and whether a logarithm put them there."""

from dataclasses import dataclass

import numpy as np

from ..engine.catalogue import DISTANCES
from ..engine.neighbours import count_within, nearest_among
from ..engine.progress import ProgressMonitor
from ..engine.quality import EXACT_UP_TO
from ..engine.space import Space
from ..engine.transforms import robust
from ..model.arrays import Bools, Floats, Ints
from .keys import shown_by
from .pipeline import Pipeline, Stage
from .scope import first_need
from .spaces import PREPARED, SPACE, plotted_values

NEIGHBOURS = 3
FEWEST_TO_JUDGE = 10
TIMES_THE_USUAL = 3.0
SAMPLE_SIZE = 2000  # of a table past EXACT_UP_TO
FIRST_LOOK = 200  # of that sample, among whom most objects already have their neighbours


@dataclass(frozen=True)
class Outlier:
    item: int  # its place among the objects clustered
    remoteness: float  # its distance to its third neighbour, over the median of that distance
    variable: str = ""  # that sets it apart most
    is_low: bool = False
    by_transform: bool = False


def _outliers(pipeline: Pipeline) -> tuple[Outlier, ...]:
    """The most remote come first."""
    space = pipeline.get(SPACE)
    if len(space) < FEWEST_TO_JUDGE or not pipeline.recipe.of_objects:
        return ()
    neighbours, remoteness = _remoteness(space, pipeline.monitor)
    far = np.flatnonzero(remoteness)
    far = far[np.argsort(-remoteness[far], kind="stable")]
    if not far.size or pipeline.table.holds_distances or DISTANCES[pipeline.recipe.distance].keeps_gaps:
        return tuple(Outlier(int(item), float(remoteness[item])) for item in far)

    names = pipeline.get(PREPARED).measured.names
    values = _comparable_values(pipeline)
    logarithm_may_be_cause = _near_without_logarithm(pipeline)
    outliers = []
    for item in far:
        differences = values[item] - np.median(values[neighbours[item]], axis=0)
        largest = np.abs(differences).argmax()
        is_low = bool(differences[largest] < 0)
        outlier = Outlier(
            item=int(item),
            remoteness=float(remoteness[item]),
            variable=names[largest],
            is_low=is_low,
            by_transform=is_low and bool(logarithm_may_be_cause[item]),
        )
        outliers.append(outlier)
    return tuple(outliers)


def _comparable_values(pipeline: Pipeline) -> Floats:
    """A column for each measured variable, on a scale at which a difference counts as it does in the distance."""
    prepared = pipeline.get(PREPARED)
    if prepared.transformed.names != prepared.measured.names:  # log-ratios that mix the variables up
        logs = np.log(np.maximum(prepared.measured.values, 1e-300))
        return logs - logs.mean(axis=1, keepdims=True)
    if DISTANCES[pipeline.recipe.distance].ignores_scale:
        return robust(prepared.transformed).values
    return plotted_values(pipeline, prepared.transformed)


def _near_without_logarithm(pipeline: Pipeline) -> Bools:
    """Where the recipe takes logarithms, the objects that are no outliers before it does."""
    measured = pipeline.get(PREPARED).measured
    if first_need(pipeline.recipe.transform) != "positive":
        return np.zeros(len(measured.values), bool)
    _, remoteness = _remoteness(Space.of_points(robust(measured).values), pipeline.monitor)
    return remoteness == 0


def _remoteness(space: Space, monitor: ProgressMonitor) -> tuple[Ints, Floats]:
    """Each outlier's (n, 3) neighbours and (n,) remoteness. The remoteness of any other object is 0.

    In a large table a sample sets the fence. Only objects that lack neighbours in the sample can then lie beyond it.
    """
    n = len(space)
    neighbours = np.zeros((n, NEIGHBOURS), np.int64)
    reach = np.zeros(n)

    def measure(rows: Ints) -> None:
        neighbours[rows], distances = nearest_among(space, rows, np.ones(n, bool), NEIGHBOURS, monitor)
        reach[rows] = distances[:, -1]

    sample = np.arange(n)
    if n > EXACT_UP_TO:
        sample = np.random.default_rng(0).choice(n, SAMPLE_SIZE, replace=False)
    measure(sample)
    lower, usual, upper = np.quantile(reach[sample], [0.25, 0.5, 0.75])
    fence = max(TIMES_THE_USUAL * usual, upper + 3 * (upper - lower))
    if len(sample) < n:
        lonely = np.arange(n)
        for others in (sample[:FIRST_LOOK], sample):
            lonely = lonely[count_within(space, lonely, others, fence, monitor) <= NEIGHBOURS]
        measure(lonely)
    if usual <= 1e-6 * reach.max():  # mostly duplicates, so there is no usual distance
        return neighbours, np.zeros(n)
    return neighbours, np.where(reach > fence, reach / usual, 0)


OUTLIERS = Stage("outliers", shown_by, _outliers)
