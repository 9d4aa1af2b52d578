"""Objects that lie far from all others, and whether a logarithm put them there."""

from dataclasses import dataclass

import numpy as np

from ..engine.neighbours import nearest
from ..engine.progress import ProgressMonitor
from ..engine.space import Space
from ..engine.transforms import robust
from ..model.arrays import Floats, Ints
from .pipeline import Pipeline, Stage, fields
from .scope import first_need
from .spaces import MEASURED_BY, PREPARED, SPACE

NEIGHBOURS = 3
FEWEST_TO_JUDGE = 10
TIMES_THE_USUAL = 3.0


@dataclass(frozen=True)
class Outlier:
    item: int  # its place among the objects clustered
    remoteness: float  # its distance to its third neighbour, over the median of that distance
    variable: str = ""  # that sets it apart most
    is_low: bool = False
    by_transform: bool = False


def _outliers(pipeline: Pipeline) -> tuple[Outlier, ...]:
    space = pipeline.get(SPACE)
    if len(space) < FEWEST_TO_JUDGE or pipeline.recipe.subject != "objects":
        return ()
    neighbours, remoteness = _remoteness(space, pipeline.monitor)
    far = np.flatnonzero(remoteness)
    far = far[np.argsort(-remoteness[far], kind="stable")]
    prepared = pipeline.get(PREPARED)
    if not far.size or not prepared.measured.names or pipeline.recipe.distance == "allelesharing":
        return tuple(Outlier(int(item), float(remoteness[item])) for item in far)

    logged, frame = first_need(pipeline.recipe.transform) == "positive", prepared.transformed
    values, names = frame.values, frame.names
    if names != prepared.measured.names:  # alr and ilr mix the variables up
        logs, names = np.log(np.maximum(prepared.measured.values, 1e-300)), prepared.measured.names
        values = logs - logs.mean(axis=1, keepdims=True)
    elif pipeline.recipe.distance in ("weighted", "chisquared", "mahalanobis", "canberra"):
        values = robust(frame).values
    gaps = values[far] - np.median(values[neighbours[far]], axis=1)
    far_anyway = (
        _remoteness(Space.of_points(robust(prepared.measured).values), pipeline.monitor)[1] > 0 if logged else None
    )
    found = []
    for item, gap in zip(far, gaps):
        j = np.abs(gap).argmax()
        by_transform = far_anyway is not None and gap[j] < 0 and not far_anyway[item]
        found.append(Outlier(int(item), float(remoteness[item]), names[j], bool(gap[j] < 0), bool(by_transform)))
    return tuple(found)


def _remoteness(space: Space, monitor: ProgressMonitor) -> tuple[Ints, Floats]:
    """Each object's neighbours, and its remoteness if that is extreme, otherwise 0."""
    neighbours, gaps = nearest(space, NEIGHBOURS, monitor)
    reach = gaps[:, -1]
    lower, usual, upper = np.quantile(reach, [0.25, 0.5, 0.75])
    if usual <= 1e-6 * reach.max():  # mostly duplicates, so there is no usual distance
        return neighbours, np.zeros(len(reach))
    return neighbours, np.where(reach > max(TIMES_THE_USUAL * usual, upper + 3 * (upper - lower)), reach / usual, 0)


OUTLIERS = Stage("outliers", fields(*MEASURED_BY), _outliers)
