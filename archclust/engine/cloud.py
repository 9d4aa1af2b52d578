"""The stability that one unstructured cloud would show, which real groups must beat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Floats
from .projection import Projection, principal_components
from .transforms import rank_columns

CLOUDS = 20
FALSE_ALARMS = 0.05  # over all K together


@dataclass(frozen=True, eq=False)
class Band:
    """For each K, the range of mean ARI that a cloud keeps within."""

    ks: tuple[int, ...]
    low: Floats
    high: Floats

    @classmethod
    def of(cls, ks: tuple[int, ...], aris: Floats) -> "Band":
        """A prediction interval from the clouds × K means, on the arcsine scale, where their spread is about even."""
        from scipy.special import stdtrit

        angles, clouds = np.arcsin(np.nan_to_num(aris, nan=1).clip(-1, 1)), len(aris)
        reach = stdtrit(clouds - 1, 1 - FALSE_ALARMS / len(ks)) * np.sqrt(1 + 1 / clouds) * angles.std(axis=0, ddof=1)
        low, high = (np.sin((angles.mean(axis=0) + sign * reach).clip(0, np.pi / 2)) for sign in (-1, 1))
        return cls(ks, low, high)

    def is_beaten(self, k: int, ari: float) -> bool:
        return k in self.ks and bool(ari > self.high[self.ks.index(k)])


def gaussian_cloud(shape: Projection) -> Callable[[Generator], Floats]:
    """Draws of a normal cloud of the same size and covariance."""

    def draw(rng: Generator) -> Floats:
        scores = rng.normal(size=shape.scores.shape) * np.sqrt(shape.variances)
        return scores if shape.loadings is None else scores @ shape.loadings.T

    return draw


def cloud_like(values: Floats, same_values: bool) -> Callable[[Generator], Floats]:
    """With `same_values`, as ranks and counts need, each variable keeps its values and takes a cloud's order."""
    if not same_values:
        draw = gaussian_cloud(principal_components(values))
        return lambda rng: draw(rng) + values.mean(axis=0)
    from scipy.special import ndtri

    values = np.where(np.isnan(values), np.round(np.nanmedian(values, axis=0)), values)
    draw = gaussian_cloud(principal_components(ndtri(rank_columns(values) / (len(values) + 1))))
    ordered = np.sort(values, axis=0)
    return lambda rng: np.take_along_axis(ordered, draw(rng).argsort(axis=0).argsort(axis=0), axis=0)
