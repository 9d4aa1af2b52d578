"""Is there any structure at all? The same method and scheme, run on clouds that have none."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ..engine.agreement import as_codes
from ..engine.catalogue import METHODS, SCHEMES
from ..engine.cloud import CLOUDS, Band
from ..engine.parallel import in_parallel
from ..engine.space import Space
from ..engine.stability import StabilityAtK
from ..model.arrays import Floats, Ints
from ..model.recipe import Recipe
from .clouds import clouds_like
from .clustering import most_threads
from .keys import resampled_by
from .pipeline import Pipeline, Stage
from .replicates import Draw, Resampler, remeasured
from .spaces import PREPARED, measure

# Replicates of each cloud: large ones need few, and slow methods get few, which only widens the band.
FEWEST_REPLICATES = 4
MOST_REPLICATES = 20


def has_baseline(recipe: Recipe) -> bool:
    return recipe.of_objects and not METHODS[recipe.method].combines_recipes


def _baseline(pipeline: Pipeline) -> Band:
    resampler = Resampler.of(pipeline)
    new_cloud = _clouds(resampler)
    affordable = METHODS[pipeline.recipe.method].automatic_up_to // len(pipeline.scope.rows)
    replicates = min(max(affordable, FEWEST_REPLICATES), MOST_REPLICATES)

    def test_cloud(number: int) -> list[float]:
        rng = np.random.default_rng([pipeline.recipe.seed, number, 1])
        space, draw = new_cloud(rng)
        return _mean_aris(resampler, space, draw, replicates, rng)

    aris = []
    for means in in_parallel(test_cloud, range(CLOUDS), most_threads(pipeline)):
        aris.append(means)
        pipeline.monitor.report("Testing against unstructured clouds", len(aris) / CLOUDS)
    return Band.of(resampler.ks, np.array(aris))


def _mean_aris(resampler: Resampler, space: Space, draw: Draw, replicates: int, rng: Generator) -> list[float]:
    """The stability of one cloud, for each K."""
    labels = resampler.cluster(space, rng)
    found = np.zeros((len(labels), replicates, len(space)), np.uint8)
    for replicate in range(replicates):
        rows, drawn = draw(rng)
        found[:, replicate, rows] = as_codes(resampler.cluster(drawn, rng))
    return [StabilityAtK.of(labels[row], found[row], space.samples).ari for row in range(len(resampler.ks))]


def _clouds(resampler: Resampler) -> Callable[[Generator], tuple[Space, Draw]]:
    """Make the function that gives a new cloud, and the way to draw its replicates."""
    pipeline = resampler.pipeline
    recipe = pipeline.recipe
    frame = pipeline.get(PREPARED).transformed
    new_values = clouds_like(pipeline)

    def space_of(values: Floats) -> Space:
        space = measure(replace(frame, values=values), recipe, pipeline.monitor.silent())
        return replace(space, samples=pipeline.clustered_samples)

    def resampled_cloud(rng: Generator) -> tuple[Space, Draw]:
        space = space_of(new_values(rng))
        return space, resampler.draws_from(space)

    if not SCHEMES[recipe.scheme].remeasures:
        return resampled_cloud

    # A cloud has no stated errors, so each variable is shaken as much as measuring again shakes it in the table.
    again = remeasured(pipeline)(np.random.default_rng(recipe.seed))
    noise = np.std(again.values - frame.values, axis=0)

    def shaken(values: Floats, rng: Generator) -> tuple[Ints, Space]:
        return np.arange(len(values)), space_of(values + noise * rng.normal(size=values.shape))

    def remeasured_cloud(rng: Generator) -> tuple[Space, Draw]:
        values = new_values(rng)
        return space_of(values), partial(shaken, values)

    return remeasured_cloud


BASELINE = Stage("baseline", resampled_by, _baseline)
