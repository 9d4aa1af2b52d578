"""The replicates of an analysis, under each scheme."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ..engine.catalogue import METHODS, SCHEMES
from ..engine.partition import Tuning
from ..engine.space import Space
from ..engine.stability import Stability, stability
from ..engine.transforms import Frame
from ..model.arrays import Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.table import Role
from ..model.units import conversion
from .clustering import CLUSTERED_BY, MOST_K_IN_STABILITY, labels_for, most_threads, partitions, tested_ks, tuning_of
from .pipeline import Pipeline, fields
from .prepare import transform
from .scope import too_low
from .spaces import PREPARED, SPACE, measure, subjects

STARTS_IN_A_REPLICATE = 10
MOST_STORED_LABELS = 1_000_000_000

Draw = Callable[[Generator], tuple[Ints, Space]]


@dataclass(frozen=True, eq=False)
class Resampler:
    """Clusters replicates as the table itself was clustered."""

    pipeline: Pipeline
    ks: tuple[int, ...]
    labels: Ints  # of the table, a row for each K
    tuning: Tuning

    @classmethod
    def of(cls, pipeline: Pipeline) -> "Resampler":
        ks = tested_ks(pipeline)
        if not ks or ks[-1] >= len(pipeline.get(SPACE)):
            raise ArchClustError("Stability needs fewer clusters than objects. Lower K.")
        if ks[-1] > MOST_K_IN_STABILITY:
            raise ArchClustError(f"Stability can be tested for at most {MOST_K_IN_STABILITY} clusters. Lower K.")
        originals = partitions(pipeline, ks)
        tuning = replace(
            tuning_of(pipeline),
            starts=min(pipeline.recipe.starts, STARTS_IN_A_REPLICATE),
            covariance_by_k={found.k: found.covariance for found in originals if found.covariance},
        )
        return cls(pipeline, ks, np.array([found.labels for found in originals]), tuning)

    def cluster(self, space: Space, rng: Generator) -> Ints:
        method = METHODS[self.pipeline.recipe.method]
        tuning = self.tuning if method.tree else replace(self.tuning, seed=int(rng.integers(2**31)))
        return labels_for(method, space, self.ks, tuning, self.pipeline.monitor.silent())

    def draws_from(self, space: Space) -> Draw:
        recipe = self.pipeline.recipe
        space = space.tabulated(self.pipeline.monitor.silent()) if METHODS[recipe.method].pairwise else space

        def draw(rng: Generator) -> tuple[Ints, Space]:
            rows, sample_weight = SCHEMES[recipe.scheme].draw(len(space), rng)
            return rows, space.sample(rows, sample_weight)

        return draw

    def stability(self, replicates: int) -> Stability:
        if replicates * self.labels.size > MOST_STORED_LABELS:
            most = MOST_STORED_LABELS // self.labels.size
            raise ArchClustError(f"So many replicates of this table would not fit in memory. Use at most {most:,}.")
        draw = self._draws()

        def replicate(number: int) -> tuple[Ints, Ints]:
            rng = np.random.default_rng([self.pipeline.recipe.seed, number])
            rows, space = draw(rng)
            return rows, self.cluster(space, rng)

        return stability(self.labels, replicate, replicates, self.pipeline.monitor, most_threads(self.pipeline))

    def _draws(self) -> Draw:
        pipeline, recipe = self.pipeline, self.pipeline.recipe
        if recipe.scheme != "errors" and recipe.subject == "objects":
            return self.draws_from(pipeline.get(SPACE))
        remade = remeasured(pipeline) if recipe.scheme == "errors" else _other_objects(pipeline)

        def draw(rng: Generator) -> tuple[Ints, Space]:
            space = measure(subjects(remade(rng), recipe), recipe, pipeline.monitor.silent())
            return space.rows, space

        return draw


def resampled_by(project: Project) -> Hashable:
    recipe = project.recipe
    errors = project.table.having(Role.ERROR) if recipe.scheme == "errors" else []
    stated = tuple((column.error_of, column.unit, hash(column.values.tobytes())) for column in errors)
    beyond = recipe.k if recipe.k and recipe.k > recipe.max_k else None
    return fields(*CLUSTERED_BY, "scheme", "replicates", "max_k", "seed")(project), beyond, stated


def remeasured(pipeline: Pipeline) -> Callable[[Generator], Frame]:
    """The transformed table, as it might have been had the lab measured again."""
    measured, errors = pipeline.get(PREPARED).measured, stated_errors(pipeline)
    floors = pipeline.recipe.limit_share * np.where(measured.values > 0, measured.values, np.inf).min(axis=0)

    def draw(rng: Generator) -> Frame:
        values = measured.values + errors * rng.normal(size=errors.shape)
        crossed = too_low(values, pipeline.recipe.transform) | ((values < 0) & (measured.values > 0))
        return transform(
            replace(measured, values=np.where(crossed, floors, values)),
            pipeline.recipe,
            pipeline.table,
            pipeline.scope.rows,
        )

    return draw


def stated_errors(pipeline: Pipeline) -> Floats:
    """One standard deviation for each cell in scope, in its variable's unit; 0 where none is stated."""
    by_variable = {column.error_of: column for column in reversed(pipeline.table.having(Role.ERROR))}
    errors = np.zeros((len(pipeline.table), len(pipeline.scope.columns)))
    for j, column in enumerate(pipeline.scope.columns):
        if error := by_variable.get(column.name):
            stated = error.values * (
                column.values / 100 if error.unit == "%" else conversion(error.unit, column.unit) or 1
            )
            errors[:, j] = np.where((column.status == Status.MEASURED) & (error.status == Status.MEASURED), stated, 0)
    if not errors[pipeline.scope.rows].any():
        raise ArchClustError("No error is stated for any value in use. Choose another stability scheme.")
    return np.abs(errors[pipeline.scope.rows])


def _other_objects(pipeline: Pipeline) -> Callable[[Generator], Frame]:
    """Clusters of variables are tested by drawing the objects again, as those are what was sampled."""
    frame = pipeline.get(PREPARED).transformed

    def draw(rng: Generator) -> Frame:
        rows, sample_weight = SCHEMES[pipeline.recipe.scheme].draw(len(frame.values), rng)
        return replace(frame, values=frame.values[np.repeat(rows, sample_weight.astype(int))])

    return draw
