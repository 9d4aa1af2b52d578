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
        """Make a prediction interval, mean ± t·s·√(1 + 1/clouds), from the (clouds, len(ks)) mean ARIs.

        It is made on the arcsine scale, where their spread is about even.
        """
        from scipy.special import stdtrit

        clouds = len(aris)
        angles = np.arcsin(np.nan_to_num(aris, nan=1).clip(-1, 1))
        centre = angles.mean(axis=0)
        t_quantile = stdtrit(clouds - 1, 1 - FALSE_ALARMS / len(ks))
        reach = t_quantile * np.sqrt(1 + 1 / clouds) * angles.std(axis=0, ddof=1)
        low = np.sin((centre - reach).clip(0, np.pi / 2))
        high = np.sin((centre + reach).clip(0, np.pi / 2))
        return cls(ks, low, high)

    def is_beaten(self, k: int, ari: float) -> bool:
        return k in self.ks and bool(ari > self.high[self.ks.index(k)])


def gaussian_cloud(shape: Projection) -> Callable[[Generator], Floats]:
    """Give a function that draws a centred normal cloud with the size and covariance of `shape`."""

    def draw(rng: Generator) -> Floats:
        scores = rng.normal(size=shape.scores.shape) * np.sqrt(shape.variances)
        if shape.loadings is None:
            return scores
        return scores @ shape.loadings.T

    return draw


def cloud_like(values: Floats, same_values: bool) -> Callable[[Generator], Floats]:
    """Give a function that draws one cloud with the size, mean and covariance of the (n, p) `values`.

    With `same_values`, as ranks and counts need, each variable keeps its values and takes a cloud's order.
    """
    if same_values:
        return _reordered_like_a_cloud(values)
    draw_centred = gaussian_cloud(principal_components(values))
    mean = values.mean(axis=0)
    return lambda rng: draw_centred(rng) + mean


def _reordered_like_a_cloud(values: Floats) -> Callable[[Generator], Floats]:
    """The cloud has the covariance of the values' normal scores: it is a Gaussian copula."""
    from scipy.special import ndtri

    complete = np.where(np.isnan(values), np.round(np.nanmedian(values, axis=0)), values)
    normal_scores = ndtri(rank_columns(complete) / (len(complete) + 1))
    draw_normal = gaussian_cloud(principal_components(normal_scores))
    ascending = np.sort(complete, axis=0)

    def draw(rng: Generator) -> Floats:
        ranks = draw_normal(rng).argsort(axis=0).argsort(axis=0)
        return np.take_along_axis(ascending, ranks, axis=0)

    return draw
