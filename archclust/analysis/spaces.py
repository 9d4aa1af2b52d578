"""The stages that lead from the table to distances and to their picture."""

import numpy as np

from ..engine.catalogue import DISTANCES
from ..engine.distances import Metric
from ..engine.progress import ProgressMonitor
from ..engine.projection import Projection, principal_components, principal_coordinates
from ..engine.space import Space
from ..engine.transforms import Frame, spread
from ..model.arrays import Floats, Ints, Texts
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.recipe import Recipe
from .pipeline import Pipeline, Stage, fields
from .prepare import LARGEST, SMALLEST, Prepared, need_one_unit, prepare
from .scope import FEWEST

HEADROOM = 1e20  # by which a transform and weights may carry values beyond the bounds on a cell
PREPARED_BY = ("limit_share", "transform", "divisor", "distance")
MEASURED_BY = (*PREPARED_BY, "subject", "power", "weighting", "weights")


def items(pipeline: Pipeline) -> tuple[Ints, Texts]:
    """The keys and the names of what is clustered. Variables have negative keys, so none passes for an object."""
    if pipeline.recipe.subject == "objects":
        return pipeline.scope.keys, pipeline.table.ids[pipeline.scope.rows]
    names = pipeline.get(PREPARED).transformed.names
    return np.array(
        [-1 - pipeline.table.names[column.name] for column in pipeline.scope.columns][: len(names)]
    ), np.array(names, object)


def subjects(frame: Frame, recipe: Recipe) -> Frame:
    """The frame with a row for each thing that is clustered."""
    blanks = ("",) * len(frame.values)
    return frame if recipe.subject == "objects" else Frame(frame.values.T, blanks, blanks)


def measure(frame: Frame, recipe: Recipe, monitor: ProgressMonitor) -> Space:
    """Takes `subjects`. Whatever a replicate leaves undefined counts as no difference."""
    own = dict(recipe.weights)
    weights = np.array([own.get(name, 1.0) for name in frame.names]) if recipe.weighting == "own" else None
    with np.errstate(all="ignore"):
        space = DISTANCES[recipe.distance].measure(frame, Metric(recipe.power, recipe.weighting, weights), monitor)
    if space.coordinates is not None and not np.isfinite(space.coordinates).all():
        return Space.of_points(np.nan_to_num(space.coordinates, posinf=0, neginf=0))
    return space


def _prepared(pipeline: Pipeline) -> Prepared:
    if pipeline.table.holds_distances:
        nothing = Frame(np.empty((len(pipeline.scope.rows), 0)), (), ())
        return Prepared(nothing, nothing.values.astype(np.uint8), nothing)
    return prepare(pipeline.table, pipeline.scope, pipeline.recipe, pipeline.monitor)


def _space(pipeline: Pipeline) -> Space:
    if pipeline.table.holds_distances:
        return Space.of_matrix(_ready_matrix(pipeline))
    frame = subjects(pipeline.get(PREPARED).transformed, pipeline.recipe)
    pipeline.monitor.check()
    _check_frame(frame, pipeline)
    space = measure(frame, pipeline.recipe, pipeline.monitor)
    values = space.points if space.is_euclidean else space.between(slice(1)).T
    largest = np.abs(values).max(initial=0)
    if largest and not SMALLEST / HEADROOM < largest < LARGEST * HEADROOM:
        raise ArchClustError("The distances are too large or small to compute with. Rescale the values or the weights.")
    if any(np.isinf(spread(own)).all() for own in (values, np.nan_to_num(frame.values))):
        raise ArchClustError(
            "Nothing differs after this transform and distance. Choose others, or tick more variables."
        )
    return space


def _check_frame(frame: Frame, pipeline: Pipeline) -> None:
    (n, p), recipe, values = frame.values.shape, pipeline.recipe, frame.values
    names = items(pipeline)[1]
    if n < FEWEST:
        raise ArchClustError(f"Clustering variables needs at least {FEWEST} of them. Tick more.")
    if recipe.distance == "mahalanobis" and n <= p + 1 and len(principal_components(values).variances) == n - 1:
        raise ArchClustError(
            f"With {p} variables, all {n} objects are equally far apart by Mahalanobis. Use fewer, or another distance."
        )
    if recipe.distance == "chisquared":
        need_one_unit(frame)
        for name in names[values.sum(axis=1) == 0][:1]:
            raise ArchClustError(f"{name} is zero throughout, so it has no profile. Untick it, or change the distance.")
    if recipe.distance == "weighted" and recipe.weighting == "mean":
        for name in np.array(frame.names)[np.abs(values.mean(axis=0)) < 1e-9 * values.std(axis=0)][:1]:
            raise ArchClustError(f"The mean of {name} is zero, so 1/mean² cannot weigh it. Choose other weights.")
    if recipe.distance == "allelesharing":
        known = (~np.isnan(values)).astype(np.float32)
        gappy = np.flatnonzero(2 * known.sum(axis=1) <= p)  # one of any two that share nothing is among these
        for a, b in np.argwhere(known[gappy] @ known.T == 0)[:1]:
            raise ArchClustError(f"{names[gappy[a]]} and {names[b]} share no value to be compared on. Untick one.")


def _ready_matrix(pipeline: Pipeline) -> Floats:
    rows, ids = pipeline.scope.rows, pipeline.table.ids[pipeline.scope.rows]
    matrix = np.array([np.where(c.status == Status.MEASURED, c.values, np.nan)[rows] for c in pipeline.scope.columns]).T
    np.fill_diagonal(matrix, 0)
    for a, b in np.argwhere(~(matrix >= 0))[:1]:
        raise ArchClustError(f"The distance from {ids[a]} to {ids[b]} is blank, negative or text. Correct the cell.")
    for a, b in np.argwhere(~np.isclose(matrix, matrix.T, rtol=1e-6, atol=0))[:1]:
        raise ArchClustError(
            f"The distance from {ids[a]} to {ids[b]} is {matrix[a, b]:g}, but {matrix[b, a]:g} the other way. "
            "Make the two cells the same."
        )
    if matrix.any() and not SMALLEST < matrix.max() < LARGEST:
        raise ArchClustError("The distances are too large or small to compute with. Rescale them.")
    if not matrix.any():
        raise ArchClustError("Every distance is zero, so there is nothing to cluster. Check the table.")
    return (matrix + matrix.T) / 2


def pictured(frame: Frame, recipe: Recipe, monitor: ProgressMonitor) -> Floats:
    """The values whose components are drawn: weighted as the distance weighs them, where it keeps the variables."""
    weighs = recipe.distance in ("weighted", "chisquared")
    return measure(frame, recipe, monitor).points if weighs else frame.values


def _projection(pipeline: Pipeline) -> Projection:
    if pipeline.table.holds_distances or pipeline.recipe.distance == "allelesharing":
        matrix = pipeline.get(SPACE).matrix
        assert matrix is not None
        pipeline.monitor.report("Finding principal coordinates")
        return principal_coordinates(matrix, pipeline.monitor)
    frame = subjects(pipeline.get(PREPARED).transformed, pipeline.recipe)
    found = principal_components(pictured(frame, pipeline.recipe, pipeline.monitor))
    return found if pipeline.recipe.subject == "objects" else Projection(found.scores, found.variances)


PREPARED = Stage("prepared", fields(*PREPARED_BY), _prepared, kept=2)
SPACE = Stage("space", fields(*MEASURED_BY), _space, kept=1)
PROJECTION = Stage("projection", fields(*MEASURED_BY), _projection, kept=2)
