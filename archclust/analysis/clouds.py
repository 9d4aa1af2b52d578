"""Clouds with no groups, made as the table was: with its shape, its readings, its detection limits and its gaps."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..engine.catalogue import DISTANCES
from ..engine.cloud import Cloud, censored_cloud, normal_cloud, reordered_cloud
from ..engine.neighbours import fill_gaps
from ..model.arrays import Bools, Floats
from .choices import steps_of
from .pipeline import Pipeline
from .prepare import Replaced, transform
from .spaces import PREPARED, PROJECTION

BELOW_DETECTION = (Replaced.BELOW_LIMIT, Replaced.BELOW_UNKNOWN_LIMIT, Replaced.TOO_LOW)


def clouds_like(pipeline: Pipeline) -> Cloud:
    """Make the function that draws a cloud's transformed values, ready for their distances to be measured."""
    if pipeline.table.holds_distances:
        return normal_cloud(pipeline.get(PROJECTION).scores, pipeline.samples)
    prepared = pipeline.get(PREPARED)
    values = prepared.transformed.values
    gaps = prepared.replaced == Replaced.ESTIMATED
    below = np.isin(prepared.replaced, BELOW_DETECTION)
    are_ranks = any(step.is_ordinal for step in steps_of(pipeline.recipe.transform))
    keeps_values = are_ranks or DISTANCES[pipeline.recipe.distance].needs != "any"
    has_same_variables = prepared.transformed.names == prepared.measured.names

    if keeps_values and not gaps.any():
        return reordered_cloud(values, pipeline.samples, np.isnan(values))
    if not gaps.any() and not below.any():
        return normal_cloud(values, pipeline.samples)
    if keeps_values or not has_same_variables:
        return _made_before_the_transform(pipeline, gaps)
    return _made_after_the_transform(pipeline, gaps, below)


def _made_before_the_transform(pipeline: Pipeline, gaps: Bools) -> Cloud:
    """The measurements are put in a cloud's order, and then go the table's way."""
    measured = pipeline.get(PREPARED).measured
    draw_with_gaps = reordered_cloud(measured.values, pipeline.samples, gaps)

    def draw(rng: Generator) -> Floats:
        return _transformed(pipeline, _estimated(pipeline, draw_with_gaps(rng)))

    return draw


def _made_after_the_transform(pipeline: Pipeline, gaps: Bools, below: Bools) -> Cloud:
    """The transformed values are normal, but for the replacements and the estimates."""
    prepared = pipeline.get(PREPARED)
    measured = prepared.measured.values
    at_limits = _transformed(pipeline, np.where(below, measured / pipeline.recipe.limit_share, measured))
    draw_whole = censored_cloud(prepared.transformed.values, pipeline.samples, below, at_limits)

    def draw(rng: Generator) -> Floats:
        return _estimated(pipeline, np.where(gaps, np.nan, draw_whole(rng)))

    return draw


def _estimated(pipeline: Pipeline, values: Floats) -> Floats:
    return fill_gaps(values, len(values), pipeline.monitor.silent())


def _transformed(pipeline: Pipeline, measurements: Floats) -> Floats:
    frame = replace(pipeline.get(PREPARED).measured, values=measurements)
    return transform(frame, pipeline.recipe, pipeline.table.ids[pipeline.scope.rows]).values
