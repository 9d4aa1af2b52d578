"""The schemes by which a replicate draws its objects: each gives the rows drawn and their masses."""

import numpy as np
from numpy.random import Generator

from ..model.arrays import Floats, Ints

SUBSAMPLE_SHARE = 0.75


def bootstrap(n: int, rng: Generator) -> tuple[Ints, Floats]:
    times = np.bincount(rng.integers(n, size=n))
    rows = np.flatnonzero(times)
    return rows, times[rows].astype(float)


def distinct(n: int, rng: Generator) -> tuple[Ints, Floats]:
    rows, _ = bootstrap(n, rng)
    return rows, np.ones(len(rows))


def subsample(n: int, rng: Generator) -> tuple[Ints, Floats]:
    rows = np.sort(rng.choice(n, round(SUBSAMPLE_SHARE * n), replace=False))
    return rows, np.ones(len(rows))


def soft(n: int, rng: Generator) -> tuple[Ints, Floats]:
    return np.arange(n), n * rng.dirichlet(np.ones(n))


def everyone(n: int, rng: Generator) -> tuple[Ints, Floats]:
    return np.arange(n), np.ones(n)
