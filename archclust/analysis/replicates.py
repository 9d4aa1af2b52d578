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
from .prepare import transform
from .scope import too_low
from .spaces import PREPARED, SPACE, measure, subjects
from .work import Work, fields

STARTS_IN_A_REPLICATE = 10
MOST_STORED_LABELS = 1_000_000_000

Draw = Callable[[Generator], tuple[Ints, Space]]


@dataclass(frozen=True, eq=False)
class Resampler:
    """Clusters replicates as the table itself was clustered."""

    work: Work
    ks: tuple[int, ...]
    labels: Ints  # of the table, a row for each K
    tuning: Tuning

    @classmethod
    def of(cls, work: Work) -> "Resampler":
        ks = tested_ks(work)
        if not ks or ks[-1] >= len(work.get(SPACE)):
            raise ArchClustError("Stability needs fewer clusters than objects. Lower K.")
        if ks[-1] > MOST_K_IN_STABILITY:
            raise ArchClustError(f"Stability can be tested for at most {MOST_K_IN_STABILITY} clusters. Lower K.")
        originals = partitions(work, ks)
        tuning = replace(
            tuning_of(work),
            starts=min(work.recipe.starts, STARTS_IN_A_REPLICATE),
            covariance_by_k={found.k: found.covariance for found in originals if found.covariance},
        )
        return cls(work, ks, np.array([found.labels for found in originals]), tuning)

    def cluster(self, space: Space, rng: Generator) -> Ints:
        method = METHODS[self.work.recipe.method]
        tuning = self.tuning if method.tree else replace(self.tuning, seed=int(rng.integers(2**31)))
        return labels_for(method, space, self.ks, tuning, self.work.watch.silent())

    def draws_from(self, space: Space) -> Draw:
        recipe = self.work.recipe
        space = space.tabulated(self.work.watch.silent()) if METHODS[recipe.method].pairwise else space

        def draw(rng: Generator) -> tuple[Ints, Space]:
            rows, masses = SCHEMES[recipe.scheme].draw(len(space), rng)
            return rows, space.sample(rows, masses)

        return draw

    def stability(self, replicates: int) -> Stability:
        if replicates * self.labels.size > MOST_STORED_LABELS:
            most = MOST_STORED_LABELS // self.labels.size
            raise ArchClustError(f"So many replicates of this table would not fit in memory. Use at most {most:,}.")
        draw = self._draws()

        def replicate(number: int) -> tuple[Ints, Ints]:
            rng = np.random.default_rng([self.work.recipe.seed, number])
            rows, space = draw(rng)
            return rows, self.cluster(space, rng)

        return stability(self.labels, replicate, replicates, self.work.watch, most_threads(self.work))

    def _draws(self) -> Draw:
        work, recipe = self.work, self.work.recipe
        if recipe.scheme != "errors" and recipe.subject == "objects":
            return self.draws_from(work.get(SPACE))
        remade = remeasured(work) if recipe.scheme == "errors" else _other_objects(work)

        def draw(rng: Generator) -> tuple[Ints, Space]:
            space = measure(subjects(remade(rng), recipe), recipe, work.watch.silent())
            return space.rows, space

        return draw


def resampled_by(project: Project) -> Hashable:
    recipe = project.recipe
    errors = project.table.having(Role.ERROR) if recipe.scheme == "errors" else []
    stated = tuple((column.error_of, column.unit, hash(column.values.tobytes())) for column in errors)
    beyond = recipe.k if recipe.k and recipe.k > recipe.max_k else None
    return fields(*CLUSTERED_BY, "scheme", "replicates", "max_k", "seed")(project), beyond, stated


def remeasured(work: Work) -> Callable[[Generator], Frame]:
    """The transformed table, as it might have been had the lab measured again."""
    measured, errors = work.get(PREPARED).measured, stated_errors(work)
    floors = work.recipe.limit_share * np.where(measured.values > 0, measured.values, np.inf).min(axis=0)

    def draw(rng: Generator) -> Frame:
        values = measured.values + errors * rng.normal(size=errors.shape)
        crossed = too_low(values, work.recipe.transform) | ((values < 0) & (measured.values > 0))
        return transform(
            replace(measured, values=np.where(crossed, floors, values)), work.recipe, work.table, work.scope.rows
        )

    return draw


def stated_errors(work: Work) -> Floats:
    """One standard deviation for each cell in scope, in its variable's unit; 0 where none is stated."""
    by_variable = {column.error_of: column for column in reversed(work.table.having(Role.ERROR))}
    errors = np.zeros((len(work.table), len(work.scope.columns)))
    for j, column in enumerate(work.scope.columns):
        if error := by_variable.get(column.name):
            stated = error.values * (
                column.values / 100 if error.unit == "%" else conversion(error.unit, column.unit) or 1
            )
            errors[:, j] = np.where((column.status == Status.MEASURED) & (error.status == Status.MEASURED), stated, 0)
    if not errors[work.scope.rows].any():
        raise ArchClustError("No error is stated for any value in use. Choose another stability scheme.")
    return np.abs(errors[work.scope.rows])


def _other_objects(work: Work) -> Callable[[Generator], Frame]:
    """Clusters of variables are tested by drawing the objects again, as those are what was sampled."""
    frame = work.get(PREPARED).transformed

    def draw(rng: Generator) -> Frame:
        rows, masses = SCHEMES[work.recipe.scheme].draw(len(frame.values), rng)
        return replace(frame, values=frame.values[np.repeat(rows, masses.astype(int))])

    return draw
