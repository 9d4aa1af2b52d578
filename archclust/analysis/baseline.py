"""Is there any structure at all? The same method and scheme, run on clouds that have none."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator

from ..engine.catalogue import DISTANCES, METHODS
from ..engine.cloud import CLOUDS, Band, cloud_like, gaussian_cloud
from ..engine.parallel import in_parallel
from ..engine.space import Space
from ..engine.stability import StabilityAtK
from ..model.arrays import Floats, Ints
from ..model.recipe import Recipe
from .clustering import most_threads
from .pipeline import Pipeline, Stage
from .replicates import Draw, Resampler, remeasured, resampled_by
from .spaces import PREPARED, PROJECTION, measure

REPLICATES = (4, 20)  # of each cloud: large ones need few, and slow methods get few, which only widens the band


def has_baseline(recipe: Recipe) -> bool:
    return recipe.subject == "objects" and recipe.method != "consensus"


def _baseline(pipeline: Pipeline) -> Band:
    resampler, n = Resampler.of(pipeline), len(pipeline.scope.rows)
    make_cloud = _clouds(resampler)
    replicates = int(np.clip(METHODS[pipeline.recipe.method].automatic_up_to // n, *REPLICATES))

    def mean_aris(number: int) -> list[float]:
        rng = np.random.default_rng([pipeline.recipe.seed, number, 1])
        space, draw = make_cloud(rng)
        labels, found = resampler.cluster(space, rng), np.zeros((len(resampler.ks), replicates, n), np.uint8)
        for replicate in range(replicates):
            rows, drawn = draw(rng)
            found[:, replicate, rows] = resampler.cluster(drawn, rng)
        return [StabilityAtK.of(own, others).ari for own, others in zip(labels, found)]

    aris = []
    for means in in_parallel(mean_aris, range(CLOUDS), most_threads(pipeline)):
        aris.append(means)
        pipeline.monitor.report("Testing against unstructured clouds", len(aris) / CLOUDS)
    return Band.of(resampler.ks, np.array(aris))


def _clouds(resampler: Resampler) -> Callable[[Generator], tuple[Space, Draw]]:
    pipeline, recipe = resampler.pipeline, resampler.pipeline.recipe
    frame = pipeline.get(PREPARED).transformed
    if pipeline.table.holds_distances:
        cloud = gaussian_cloud(pipeline.get(PROJECTION))
    else:
        cloud = cloud_like(frame.values, "ranks" in recipe.transform or DISTANCES[recipe.distance].needs != "any")
    noise = np.zeros(0)
    if recipe.scheme == "errors":
        noise = np.std(remeasured(pipeline)(np.random.default_rng(recipe.seed)).values - frame.values, axis=0)

    def space_of(values: Floats) -> Space:
        return measure(replace(frame, values=values), recipe, pipeline.monitor.silent())

    def shaken(values: Floats, rng: Generator) -> tuple[Ints, Space]:
        return np.arange(len(values)), space_of(values + noise * rng.normal(size=values.shape))

    def make(rng: Generator) -> tuple[Space, Draw]:
        values = cloud(rng)
        space = space_of(values)
        return space, resampler.draws_from(space) if recipe.scheme != "errors" else partial(shaken, values)

    return make


BASELINE = Stage("baseline", resampled_by, _baseline)
