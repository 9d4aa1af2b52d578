"""The stages that lead from the table to distances and to their picture.

`MEASURED_SPACE` is what the method is given, and what replicates are drawn from. `SPACE` is what is shown. They are
the same unless the method learns a metric of its own, as part of its `GROUPING`.
"""

from dataclasses import replace

import numpy as np

from ..engine.adjustments import RowAdjustment
from ..engine.catalogue import DISTANCES
from ..engine.parameters import Arguments
from ..engine.partition import Grouping
from ..engine.progress import ProgressMonitor
from ..engine.projection import Projection, principal_components, principal_coordinates
from ..engine.space import Space
from ..engine.transforms import Frame, spread
from ..model.arrays import Floats, Ints, Texts
from ..model.messages import ArchClustError
from ..model.recipe import Recipe
from .bounds import bounds_of
from .choices import starting_objects
from .keys import clustered_by, measured_by, prepared_by, shown_by
from .pipeline import Pipeline, Stage
from .prepare import LARGEST, SMALLEST, Prepared, prepare
from .ready_distances import ready_matrix
from .scope import FEWEST

HEADROOM = 1e20  # by which a transform and weights may carry values beyond the bounds on a cell


def items(pipeline: Pipeline) -> tuple[Ints, Texts]:
    """Give the keys and the names of what is clustered. Variables have negative keys, so none passes for an object."""
    scope = pipeline.scope
    if pipeline.recipe.of_objects:
        return scope.keys, pipeline.table.ids[scope.rows]
    names = pipeline.get(PREPARED).transformed.names
    places = [pipeline.table.names[column.name] for column in scope.columns[: len(names)]]
    return -1 - np.array(places), np.array(names, object)


def subjects(frame: Frame, recipe: Recipe) -> Frame:
    """Turn the frame, if need be, so that it has a row for each thing that is clustered."""
    if recipe.of_objects:
        return frame
    blanks = ("",) * len(frame.values)
    return Frame(frame.values.T, names=blanks, units=blanks)


def measure(frame: Frame, recipe: Recipe, monitor: ProgressMonitor) -> Space:
    """Measure the distances between a frame's rows. Whatever a replicate leaves undefined counts as no difference."""
    distance = DISTANCES[recipe.distance]
    with np.errstate(all="ignore"):
        space = distance.measure(frame, monitor, **distance.arguments(recipe))
    if space.coordinates is not None and not np.isfinite(space.coordinates).all():
        return Space.of_points(np.nan_to_num(space.coordinates, posinf=0, neginf=0))
    return space


def method_arguments(pipeline: Pipeline) -> Arguments:
    """Give the keyword arguments of the method's function, with objects as rows of the space."""
    arguments = pipeline.method.arguments(pipeline.recipe)
    if parameter := starting_objects(pipeline.recipe):
        keys, _ = items(pipeline)
        row_of = {key: row for row, key in enumerate(keys.tolist())}
        chosen = arguments[parameter.name]
        if not all(key in row_of for key in chosen):
            raise ArchClustError(
                f"An object that {pipeline.method.title} starts from is no longer in the analysis. "
                "Choose the starts again."
            )
        arguments[parameter.name] = tuple(row_of[key] for key in chosen)
    if pipeline.method.takes_adjustments:
        arguments["adjustments"] = [
            RowAdjustment(adjustment.kind, np.flatnonzero(np.isin(pipeline.scope.keys, adjustment.keys)))
            for adjustment in pipeline.recipe.adjustments
        ]
    return arguments


def plotted_values(pipeline: Pipeline, frame: Frame) -> Floats:
    """Weigh transformed values (n, p) as the distance or the method does. Their components are what is drawn."""
    if pipeline.method.chooses_k:
        return pipeline.get(GROUPING).metric.apply(frame.values)
    return pictured(frame, pipeline.recipe, pipeline.monitor)


def pictured(frame: Frame, recipe: Recipe, monitor: ProgressMonitor) -> Floats:
    if DISTANCES[recipe.distance].weighs_variables:
        return measure(frame, recipe, monitor).points
    return frame.values


def _prepared(pipeline: Pipeline) -> Prepared:
    if not pipeline.table.holds_distances:
        return prepare(pipeline.table, pipeline.scope, pipeline.recipe, pipeline.monitor)
    shape = (len(pipeline.scope.rows), 0)
    nothing = Frame(np.empty(shape), names=(), units=())
    return Prepared(measured=nothing, replaced=np.empty(shape, np.uint8), transformed=nothing)


def _measured_space(pipeline: Pipeline) -> Space:
    if pipeline.table.holds_distances:
        return Space.of_matrix(ready_matrix(pipeline.table, pipeline.scope))
    recipe = pipeline.recipe
    frame = subjects(pipeline.get(PREPARED).transformed, recipe)
    pipeline.monitor.check()
    if len(frame.values) < FEWEST:
        raise ArchClustError(f"Clustering variables needs at least {FEWEST} of them. Tick more.")
    distance = DISTANCES[recipe.distance]
    _, names = items(pipeline)
    if reason := distance.frame_objection(frame, names, **distance.arguments(recipe)):
        raise ArchClustError(reason)
    space = measure(frame, recipe, pipeline.monitor)
    _check_space(space, frame)
    if recipe.of_objects:
        space = replace(space, samples=pipeline.scope.samples)
    if pipeline.method.chooses_k:
        space = replace(space, bounds=bounds_of(pipeline, pipeline.get(PREPARED)))
    return space


def _check_space(space: Space, frame: Frame) -> None:
    # Where there are no coordinates, the distances from the first object stand in for them.
    values = space.points if space.is_euclidean else space.between(slice(1)).T
    largest = np.abs(values).max(initial=0)
    if largest and not SMALLEST / HEADROOM < largest < LARGEST * HEADROOM:
        raise ArchClustError("The distances are too large or small to compute with. Rescale the values or the weights.")
    if _is_constant(values) or _is_constant(np.nan_to_num(frame.values)):
        raise ArchClustError(
            "Nothing differs after this transform and distance. Choose others, or tick more variables."
        )


def _is_constant(values: Floats) -> bool:
    return bool(np.isinf(spread(values)).all())


def _grouping(pipeline: Pipeline) -> Grouping:
    find_groups = pipeline.method.find_groups
    assert find_groups
    space = pipeline.get(MEASURED_SPACE)
    pipeline.monitor.report("Finding groups")
    return find_groups(space, pipeline.monitor, **method_arguments(pipeline))


def _space(pipeline: Pipeline) -> Space:
    measured = pipeline.get(MEASURED_SPACE)
    if pipeline.method.chooses_k:
        return measured.moved_to(pipeline.get(GROUPING).metric.apply(measured.points))
    return measured


def _projection(pipeline: Pipeline) -> Projection:
    if pipeline.table.holds_distances or DISTANCES[pipeline.recipe.distance].keeps_gaps:
        matrix = pipeline.get(SPACE).matrix
        assert matrix is not None
        pipeline.monitor.report("Finding principal coordinates")
        return principal_coordinates(matrix, pipeline.monitor)
    frame = subjects(pipeline.get(PREPARED).transformed, pipeline.recipe)
    components = principal_components(plotted_values(pipeline, frame))
    if pipeline.recipe.of_objects:
        return components
    return Projection(components.scores, components.variances)


PREPARED = Stage("prepared", prepared_by, _prepared, kept=2)
MEASURED_SPACE = Stage("measured space", measured_by, _measured_space, kept=1)
GROUPING = Stage("grouping", clustered_by, _grouping)
SPACE = Stage("space", shown_by, _space, kept=1)
PROJECTION = Stage("projection", shown_by, _projection, kept=2)
