"""The schemes by which a replicate draws its objects. Each gives the rows drawn, ascending, and their weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Floats, Ints
from .parameters import Catalogue, Choice

SUBSAMPLE_SHARE = 0.75


@dataclass(frozen=True, eq=False, kw_only=True)
class Scheme(Choice):
    draw: Callable[[int, Generator], tuple[Ints, Floats]]
    needs_sample_weight: bool = False  # whether the weights are all that it varies
    remeasures: bool = False  # whether it shakes the values by their stated errors

    def draw_samples(self, samples: Ints, rng: Generator) -> tuple[Ints, Floats]:
        """Draw whole samples. `samples` (n,) numbers them from 0, and each reading gets the weight of its sample."""
        weights = np.zeros(samples.max() + 1)
        drawn, drawn_weights = self.draw(len(weights), rng)
        weights[drawn] = drawn_weights
        rows = np.flatnonzero(weights[samples])
        return rows, weights[samples[rows]]


def bootstrap(n: int, rng: Generator) -> tuple[Ints, Floats]:
    """Draw n times with replacement. An object that is drawn several times appears once, with that weight."""
    times_drawn = np.bincount(rng.integers(n, size=n))
    rows = np.flatnonzero(times_drawn)
    return rows, times_drawn[rows].astype(float)


def distinct(n: int, rng: Generator) -> tuple[Ints, Floats]:
    """Draw as the bootstrap does, but give each object drawn the weight 1."""
    rows, _ = bootstrap(n, rng)
    return rows, np.ones(len(rows))


def subsample(n: int, rng: Generator) -> tuple[Ints, Floats]:
    """Draw three quarters of the objects without replacement."""
    rows = np.sort(rng.choice(n, round(SUBSAMPLE_SHARE * n), replace=False))
    return rows, np.ones(len(rows))


def soft(n: int, rng: Generator) -> tuple[Ints, Floats]:
    """Keep every object, with weights from a flat Dirichlet distribution that add up to n."""
    return np.arange(n), n * rng.dirichlet(np.ones(n))


def everyone(n: int, rng: Generator) -> tuple[Ints, Floats]:
    """Keep every object, with the weight 1."""
    return np.arange(n), np.ones(n)


SCHEMES = Catalogue(
    "scheme",
    Scheme(
        name="bootstrap",
        title="Bootstrap",
        help="Draws the objects again with replacement, as if you had dug elsewhere.",
        prose="bootstrap samples",
        draw=bootstrap,
    ),
    Scheme(
        name="distinct",
        title="Bootstrap, no repeats",
        help="The same draws with each object once, as R's clusterboot has it.",
        prose="bootstrap samples with repeated objects counted once",
        draw=distinct,
    ),
    Scheme(
        name="subsample",
        title="Subsample",
        help="Leaves out a random quarter of the objects.",
        prose="random subsamples of 75% of the objects",
        draw=subsample,
    ),
    Scheme(
        name="soft",
        title="Soft bootstrap",
        help="Keeps every object, with a random weight. Suits small tables.",
        prose="replicates with random Dirichlet masses",
        draw=soft,
        needs_sample_weight=True,
    ),
    Scheme(
        name="errors",
        title="Measurement errors",
        help="Shakes each value by its stated error, as if the lab measured again.",
        prose="replicates with each measurement perturbed by its stated error",
        draw=everyone,
        remeasures=True,
    ),
)
