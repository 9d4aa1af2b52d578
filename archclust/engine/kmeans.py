"""k-means on points with masses: k-means++ starts, then Hartigan's transfers until no object gains by moving."""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum
from .partition import Partition, Tuning, cluster_means, in_table_order
from .progress import ProgressMonitor
from .space import Space
from .ward import ward

MOST_PASSES = 500


def kmeans(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    if tuning.seeds is not None and space.coordinates is not None:
        return [kmeans_from(space, space.coordinates[tuning.seeds], monitor, "Started from the chosen objects.")]
    if tuning.from_ward:
        starts = (cluster_means(space.points, labels, space.sample_weight) for labels in ward(space, monitor).cuts(ks))
        return [kmeans_from(space, centres, monitor, "Started from the Ward cut.") for centres in starts]
    return [_best_of_many(space, k, tuning, monitor) for k in ks]


def kmeans_from(space: Space, centres: Floats, monitor: ProgressMonitor, remark: str = "") -> Partition:
    groups, _ = _transfer(space.points, space.sample_weight, np.array(centres, order="C"), monitor.stop)
    monitor.check()
    return Partition(in_table_order(groups)[0], remark)


def _best_of_many(space: Space, k: int, tuning: Tuning, monitor: ProgressMonitor) -> Partition:
    chances = np.random.default_rng([tuning.seed, k]).random((tuning.starts, k))
    groups, sums = _try_starts(space.points, space.sample_weight, chances, monitor.stop)
    monitor.check()
    reached = int((sums <= sums.min() * (1 + 1e-9)).sum())
    return Partition(in_table_order(groups)[0], f"{reached} of {tuning.starts} random starts reached the best result.")


@compiled_sum
def _gap(points: Floats, i: int, centres: Floats, c: int) -> float:
    total = 0.0
    for v in range(points.shape[1]):
        total += (points[i, v] - centres[c, v]) ** 2
    return total


@compiled
def _try_starts(points: Floats, sample_weight: Floats, chances: Floats, stop: Codes) -> tuple[Ints, Floats]:
    best, least, sums = np.zeros(len(points), np.int64), np.inf, np.zeros(len(chances))
    for start in range(len(chances)):
        if stop[0]:
            break
        groups, sums[start] = _transfer(
            points, sample_weight, _spread_centres(points, sample_weight, chances[start]), stop
        )
        if sums[start] < least * (1 - 1e-12):
            best, least = groups, sums[start]
    return best, sums


@compiled
def _spread_centres(points: Floats, sample_weight: Floats, chances: Floats) -> Floats:
    n, p = points.shape
    centres, odds = np.empty((len(chances), p)), sample_weight.copy()
    for c in range(len(chances)):
        chosen, rest = 0, chances[c] * odds.sum() - odds[0]
        while rest >= 0 and chosen < n - 1:
            chosen += 1
            rest -= odds[chosen]
        for v in range(p):
            centres[c, v] = points[chosen, v]
        for i in range(n):
            far = sample_weight[i] * _gap(points, i, centres, c)
            odds[i] = min(odds[i], far) if c else far
    return centres


@compiled
def _shift(points: Floats, i: int, mass: float, centres: Floats, totals: Floats, c: int) -> None:
    """Add object i to cluster c, or with a negative mass take it out."""
    totals[c] += mass
    share = mass / totals[c]
    for v in range(points.shape[1]):
        centres[c, v] += (points[i, v] - centres[c, v]) * share


@compiled
def _transfer(points: Floats, sample_weight: Floats, centres: Floats, stop: Codes) -> tuple[Ints, float]:
    n, k = len(points), len(centres)
    groups, sizes, totals = np.zeros(n, np.int64), np.zeros(k, np.int64), np.zeros(k)
    for i in range(n):
        least = np.inf
        for c in range(k):
            gap = _gap(points, i, centres, c)
            if gap < least:
                groups[i], least = c, gap
        sizes[groups[i]] += 1
    for c in range(k):  # two starts on one spot leave a cluster empty
        i = n
        while sizes[c] == 0:
            i -= 1
            if sizes[groups[i]] > 1:
                sizes[groups[i]] -= 1
                groups[i], sizes[c] = c, 1
    for i in range(n):
        _shift(points, i, sample_weight[i], centres, totals, groups[i])

    # An object need only look at the clusters that have changed since its last visit, unless its own has.
    changed_at, last_move = np.full(k, n), n
    for visit in range(n, MOST_PASSES * n):
        if visit > last_move + n or stop[0]:
            break
        i = visit % n
        own, mass = groups[i], sample_weight[i]
        if sizes[own] == 1:
            continue
        unit = min(mass, 1.0)  # as with copies, of which the first moves only if it gains alone, and the rest follow
        target, least = own, _gap(points, i, centres, own) * totals[own] / (totals[own] - unit) * (1 - 1e-12)
        for c in range(k):
            if c != own and max(changed_at[c], changed_at[own]) >= visit - n:
                cost = _gap(points, i, centres, c) * totals[c] / (totals[c] + unit)
                if cost < least:
                    target, least = c, cost
        if target != own:
            _shift(points, i, -mass, centres, totals, own)
            _shift(points, i, mass, centres, totals, target)
            sizes[own], sizes[target], groups[i] = sizes[own] - 1, sizes[target] + 1, target
            changed_at[own] = changed_at[target] = last_move = visit
    within = 0.0
    for i in range(n):
        within += sample_weight[i] * _gap(points, i, centres, groups[i])
    return groups, within
