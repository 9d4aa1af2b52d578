"""The replicates of an analysis, under each scheme."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ..engine.catalogue import SCHEMES
from ..engine.options import SEED
from ..engine.parameters import Arguments
from ..engine.space import Space
from ..engine.stability import Stability, stability
from ..engine.transforms import Frame
from ..model.arrays import Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.table import absolute_errors
from .clustering import MOST_K_IN_STABILITY, PARTITION, labels_for, most_threads, partitions, tested_ks
from .pipeline import Pipeline
from .prepare import transform
from .scope import too_low
from .spaces import MEASURED_SPACE, PREPARED, measure, method_arguments, subjects

MOST_STORED_LABELS = 1_000_000_000

Draw = Callable[[Generator], tuple[Ints, Space]]  # gives the rows drawn, and their space


@dataclass(frozen=True, eq=False)
class Resampler:
    """Clusters replicates as the table itself was clustered."""

    pipeline: Pipeline
    ks: tuple[int, ...]
    labels: Ints  # of the table, in the rows that `labels_for` gives
    arguments: Arguments  # of the method, in a replicate

    @classmethod
    def of(cls, pipeline: Pipeline) -> "Resampler":
        ks = tested_ks(pipeline)
        if not ks or ks[-1] >= len(pipeline.get(MEASURED_SPACE)):
            raise ArchClustError("Stability needs fewer clusters than objects. Lower K.")
        originals = partitions(pipeline, ks)
        if pipeline.method.chooses_k:
            originals.append(pipeline.at(None).get(PARTITION))
        if max(partition.k for partition in originals) > MOST_K_IN_STABILITY:
            raise ArchClustError(f"Stability can be tested for at most {MOST_K_IN_STABILITY} clusters. Lower K.")
        return cls(
            pipeline=pipeline,
            ks=ks,
            labels=np.array([partition.labels for partition in originals]),
            arguments=pipeline.method.replicate_arguments(method_arguments(pipeline), originals),
        )

    def cluster(self, space: Space, rng: Generator) -> Ints:
        """Cluster one replicate, giving rows like those of `labels`."""
        arguments = self.arguments
        if SEED.name in arguments:
            arguments = arguments | {SEED.name: int(rng.integers(2**31))}
        return labels_for(self.pipeline.method, space, self.ks, arguments, self.pipeline.monitor.silent())

    def draws_from(self, space: Space) -> Draw:
        """Make the function that draws the samples of a space, each with all its readings, by the recipe's scheme."""
        scheme = SCHEMES[self.pipeline.recipe.scheme]
        if self.pipeline.method.pairwise:
            space = space.tabulated(self.pipeline.monitor.silent())

        def draw(rng: Generator) -> tuple[Ints, Space]:
            rows, sample_weight = scheme.draw_samples(self.pipeline.samples, rng)
            return rows, space.sample(rows, sample_weight)

        return draw

    def stability(self, replicates: int) -> Stability:
        """Cluster so many replicates, and compare each with the table's own clusters."""
        pipeline = self.pipeline
        most = MOST_STORED_LABELS // self.labels.size
        if replicates > most:
            raise ArchClustError(f"So many replicates of this table would not fit in memory. Use at most {most:,}.")
        draw = self._draws()

        def replicate(number: int) -> tuple[Ints, Ints]:
            rng = np.random.default_rng([pipeline.recipe.seed, number])
            rows, space = draw(rng)
            return rows, self.cluster(space, rng)

        return stability(
            self.labels,
            replicate,
            replicates,
            pipeline.monitor,
            most_threads(pipeline),
            samples=pipeline.clustered_samples,
            last_is_own=pipeline.method.chooses_k,
        )

    def _draws(self) -> Draw:
        pipeline = self.pipeline
        recipe = pipeline.recipe
        if SCHEMES[recipe.scheme].remeasures:
            new_frame = remeasured(pipeline)
        elif not recipe.of_objects:
            new_frame = _other_objects(pipeline)
        else:
            return self.draws_from(pipeline.get(MEASURED_SPACE))

        def draw(rng: Generator) -> tuple[Ints, Space]:
            space = measure(subjects(new_frame(rng), recipe), recipe, pipeline.monitor.silent())
            return space.rows, replace(space, samples=pipeline.clustered_samples)

        return draw


def remeasured(pipeline: Pipeline) -> Callable[[Generator], Frame]:
    """Make the function that draws the transformed table as it might have been, had the lab measured again."""
    recipe = pipeline.recipe
    ids = pipeline.table.ids[pipeline.scope.rows]
    measured = pipeline.get(PREPARED).measured
    errors = stated_errors(pipeline)
    was_positive = measured.values > 0
    floors = recipe.limit_share * measured.values.min(axis=0, where=was_positive, initial=np.inf)

    def draw(rng: Generator) -> Frame:
        values = measured.values + errors * rng.normal(size=errors.shape)
        fell_too_low = too_low(values, recipe.transform) | (was_positive & (values < 0))
        values = np.where(fell_too_low, floors, values)
        return transform(replace(measured, values=values), recipe, ids)

    return draw


def stated_errors(pipeline: Pipeline) -> Floats:
    """Give the standard deviation of each of the (n, p) cells in scope, in its variable's unit, or else 0."""
    table = pipeline.table
    scope = pipeline.scope
    errors = np.zeros((len(scope.rows), len(scope.columns)))
    for j, column in enumerate(scope.columns):
        if stated := table.errors_of(column.name):
            deviations = np.nan_to_num(absolute_errors(stated, column))
            errors[:, j] = np.where(column.status == Status.MEASURED, deviations, 0)[scope.rows]
    if not errors.any():
        raise ArchClustError("No error is stated for any value in use. Choose another stability scheme.")
    return np.abs(errors)


def _other_objects(pipeline: Pipeline) -> Callable[[Generator], Frame]:
    """Clusters of variables are tested by drawing the objects again, as those are what was sampled."""
    frame = pipeline.get(PREPARED).transformed
    scheme = SCHEMES[pipeline.recipe.scheme]

    def draw(rng: Generator) -> Frame:
        rows, times_drawn = scheme.draw_samples(pipeline.samples, rng)
        return replace(frame, values=frame.values[np.repeat(rows, times_drawn.astype(int))])

    return draw
