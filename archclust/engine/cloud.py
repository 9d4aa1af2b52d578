"""The stability that one unstructured cloud would show, which real groups must beat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Bools, Floats, Ints
from .projection import principal_components
from .transforms import rank_columns

CLOUDS = 20
FALSE_ALARMS = 0.05  # over all K together

Cloud = Callable[[Generator], Floats]  # draws the (n, p) values of a new one


@dataclass(frozen=True, eq=False)
class Band:
    """For each K, the range of mean ARI that a cloud keeps within."""

    ks: tuple[int, ...]
    low: Floats
    high: Floats

    @classmethod
    def of(cls, ks: tuple[int, ...], aris: Floats) -> "Band":
        """Make a prediction interval, mean ± t·s·√(1 + 1/clouds), from the (clouds, len(ks)) mean ARIs.

        It is made on the arcsine scale, where their spread is about even. The false alarms are shared out as 1/K², so
        that trying many large K does not hide two or three groups.
        """
        from scipy.special import stdtrit

        clouds = len(aris)
        angles = np.arcsin(np.nan_to_num(aris, nan=1).clip(-1, 1))
        centre = angles.mean(axis=0)
        shares = 1 / np.array(ks) ** 2
        t_quantiles = stdtrit(clouds - 1, 1 - FALSE_ALARMS * shares / shares.sum())
        reach = t_quantiles * np.sqrt(1 + 1 / clouds) * angles.std(axis=0, ddof=1)
        low = np.sin((centre - reach).clip(0, np.pi / 2))
        high = np.sin((centre + reach).clip(0, np.pi / 2))
        return cls(ks, low, high)

    def is_beaten(self, k: int, ari: float) -> bool:
        return k in self.ks and bool(ari > self.high[self.ks.index(k)])


def normal_cloud(values: Floats, samples: Ints) -> Cloud:
    """Draw normal clouds with the mean and covariance of the (n, p) `values`, and the same readings.

    `samples` (n,) numbers the objects' samples from 0. The samples' means are drawn, and each reading keeps its own
    departure from its mean.
    """
    means = np.zeros((samples.max() + 1, values.shape[1]))
    np.add.at(means, samples, values)
    means /= np.bincount(samples)[:, None]
    shape = principal_components(means)
    assert shape.loadings is not None
    axes = shape.loadings.T * np.sqrt(shape.variances)[:, None]
    about_the_centre = values - means[samples] + means.mean(axis=0)

    def draw(rng: Generator) -> Floats:
        return (rng.normal(size=shape.scores.shape) @ axes)[samples] + about_the_centre

    return draw


def censored_cloud(values: Floats, samples: Ints, below: Bools, at_limits: Floats) -> Cloud:
    """Draw normal clouds in which the lowest values of each variable are replaced, as many and by the same as were.

    All but `samples` are (n, p). `below` marks the replaced `values`, and `at_limits` has those at their limits
    instead: the step down from a limit to its replacement is no part of the table's spread.
    """
    draw_normal = normal_cloud(at_limits, samples)

    def draw(rng: Generator) -> Floats:
        cloud = draw_normal(rng)
        for j in np.flatnonzero(below.any(axis=0)):
            replacements = np.sort(values[below[:, j], j])
            lowest = np.argsort(cloud[:, j])[: len(replacements)]
            cloud[:, j] = np.maximum(cloud[:, j], at_limits[:, j].min())
            cloud[lowest, j] = replacements
        return cloud

    return draw


def reordered_cloud(values: Floats, samples: Ints, gaps: Bools) -> Cloud:
    """Draw clouds in which each variable keeps its (n, p) values and takes only their order, as ranks and counts need.

    The order is that of a cloud with the covariance of the values' normal scores: a Gaussian copula. The cells marked
    as `gaps` are NaN in every cloud. Their `values` may be estimates, which help to find the covariance, or NaN.
    """
    from scipy.special import ndtri

    known = np.count_nonzero(~np.isnan(values), axis=0)
    normal_scores = np.nan_to_num(ndtri(rank_columns(values) / (known + 1)))
    draw_normal = normal_cloud(normal_scores, samples)
    ascending = np.sort(np.where(gaps, np.nan, values), axis=0)  # with the gaps last

    def draw(rng: Generator) -> Floats:
        order = np.where(gaps, np.inf, draw_normal(rng)).argsort(axis=0)
        cloud = np.empty(values.shape)
        np.put_along_axis(cloud, order, ascending, axis=0)
        return cloud

    return draw
