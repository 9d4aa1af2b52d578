"""k-means on weighted points: k-means++ starts, then Hartigan's transfers until no object gains by moving.

Points are (n, p) and centres (K, p). Inside the compiled loops, `groups` number the clusters from 0.
"""

from collections.abc import Sequence

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum
from .method import Method
from .options import SEED
from .parameters import Arguments, Catalogue, Choice, ChoiceParameter, NumberParameter, ObjectsParameter
from .partition import Partition, cluster_means, in_table_order
from .progress import ProgressMonitor
from .space import Space
from .ward import ward

MOST_PASSES = 500
REAL_GAIN = 1 - 1e-12  # a cost must fall below this share of the old one, or the gain may be only rounding
SAME_RESULT = 1 + 1e-9  # starts whose sums of squares are within this ratio found the same partition
STARTS_IN_A_REPLICATE = 10

START = ChoiceParameter(
    name="start",
    title="Start from",
    help="Where k-means begins.",
    default="random",
    choices=Catalogue(
        "start",
        Choice(name="random", title="Random starts", help="Tries many starts, and keeps the best."),
        Choice(
            name="ward", title="The Ward cut", help="Improves on Ward's clusters.", prose="started from the Ward cut"
        ),
        Choice(name="seeds", title="Chosen objects", help="Grows one cluster from each object that you choose."),
    ),
)
STARTS = NumberParameter(
    name="starts",
    title="Starts",
    help="How many random starts k-means tries.",
    prose="taking the best of {} k-means++ starts",
    default=100,
    bounds=(1, 10_000),
    step=50,
    only_if=(START, "random"),
)
SEEDS = ObjectsParameter(
    name="seeds",
    title="Starting objects",
    help="The objects that k-means starts from, one for each cluster.",
    prose="started from {}",
    only_if=(START, "seeds"),
)


def kmeans(
    space: Space,
    ks: tuple[int, ...],
    monitor: ProgressMonitor,
    start: str = START.default,
    starts: int = STARTS.default,
    seeds: tuple[int, ...] = (),
    seed: int = SEED.default,
) -> list[Partition]:
    """Find for each K a partition with a low within-cluster sum of squares, Σ wᵢ·|xᵢ − its centre|².

    `seeds` are rows of the whole table, so that a replicate starts from them even if it did not draw them.
    """
    if start == "seeds":
        assert space.coordinates is not None
        centres = space.coordinates[list(seeds)]
        return [kmeans_from(space, centres, monitor, "Started from the chosen objects.")]
    if start == "ward":
        partitions = []
        for labels in ward(space, monitor).cuts(ks):
            centres = cluster_means(space.points, labels, space.sample_weight)
            partitions.append(kmeans_from(space, centres, monitor, "Started from the Ward cut."))
        return partitions
    return [_best_of_random_starts(space, k, starts, seed, monitor) for k in ks]


def kmeans_from(space: Space, centres: Floats, monitor: ProgressMonitor, remark: str = "") -> Partition:
    """Run k-means once, from these (K, p) centres."""
    moving_centres = np.array(centres, order="C")
    groups, _ = _fit(space.points, space.sample_weight, moving_centres, monitor.stop)
    monitor.check()
    labels, _ = in_table_order(groups)
    return Partition(labels, remark)


def _best_of_random_starts(space: Space, k: int, starts: int, seed: int, monitor: ProgressMonitor) -> Partition:
    chances = np.random.default_rng([seed, k]).random((starts, k))
    groups, sums = _try_starts(space.points, space.sample_weight, chances, monitor.stop)
    monitor.check()
    labels, _ = in_table_order(groups)
    reached = np.count_nonzero(sums <= sums.min() * SAME_RESULT)
    return Partition(labels, f"{reached} of {starts} random starts reached the best result.")


@compiled
def _try_starts(points: Floats, sample_weight: Floats, chances: Floats, stop: Codes) -> tuple[Ints, Floats]:
    """From (starts, K) uniform numbers, give the best start's groups and every start's sum of squares."""
    best_groups = np.zeros(len(points), np.int64)
    least = np.inf
    sums = np.zeros(len(chances))
    for start in range(len(chances)):
        if stop[0]:
            break
        centres = _spread_centres(points, sample_weight, chances[start])
        groups, within = _fit(points, sample_weight, centres, stop)
        sums[start] = within
        if within < least * REAL_GAIN:
            best_groups = groups
            least = within
    return best_groups, sums


@compiled
def _spread_centres(points: Floats, sample_weight: Floats, chances: Floats) -> Floats:
    """Draw each centre with odds of weight × squared distance to the nearest so far (Arthur & Vassilvitskii 2007)."""
    n, p = points.shape
    centres = np.empty((len(chances), p))
    odds = sample_weight.copy()
    for group in range(len(chances)):
        chosen = _draw(odds, chances[group])
        for v in range(p):
            centres[group, v] = points[chosen, v]
        for i in range(n):
            new_odds = sample_weight[i] * _squared_distance(points, i, centres, group)
            odds[i] = new_odds if group == 0 else min(odds[i], new_odds)
    return centres


@compiled
def _draw(odds: Floats, chance: float) -> int:
    """Give the object at which the running sum of `odds` passes the share `chance` of their total."""
    remaining = chance * odds.sum()
    for i in range(len(odds)):
        remaining -= odds[i]
        if remaining < 0:
            return i
    return len(odds) - 1


@compiled
def _fit(points: Floats, sample_weight: Floats, centres: Floats, stop: Codes) -> tuple[Ints, float]:
    """Give each object's group and the sum of squares, moving `centres` from their start to the groups' means."""
    groups, sizes = _assign_to_nearest(points, centres)
    _fill_empty_groups(groups, sizes)
    _transfer(points, sample_weight, centres, groups, sizes, stop)
    within = 0.0
    for i in range(len(points)):
        within += sample_weight[i] * _squared_distance(points, i, centres, groups[i])
    return groups, within


@compiled
def _assign_to_nearest(points: Floats, centres: Floats) -> tuple[Ints, Ints]:
    """Give each object's nearest centre, and each centre's number of objects."""
    groups = np.zeros(len(points), np.int64)
    sizes = np.zeros(len(centres), np.int64)
    for i in range(len(points)):
        least = np.inf
        for group in range(len(centres)):
            square = _squared_distance(points, i, centres, group)
            if square < least:
                groups[i] = group
                least = square
        sizes[groups[i]] += 1
    return groups, sizes


@compiled
def _fill_empty_groups(groups: Ints, sizes: Ints) -> None:
    """Give an empty group the last object that can be spared. Two centres that start on one spot leave one empty."""
    for group in range(len(sizes)):
        i = len(groups)
        while sizes[group] == 0:
            i -= 1
            if sizes[groups[i]] > 1:
                sizes[groups[i]] -= 1
                groups[i] = group
                sizes[group] = 1


@compiled
def _transfer(points: Floats, sample_weight: Floats, centres: Floats, groups: Ints, sizes: Ints, stop: Codes) -> None:
    """Visit the objects in turn, moving each to where it lowers the sum of squares most (Hartigan & Wong 1979).

    For a group of weight W whose centre is d away, joining costs d²·W/(W + 1), and leaving saves d²·W/(W − 1).
    """
    n = len(points)
    k = len(centres)
    group_weights = np.zeros(k)
    for i in range(n):
        _add_to_group(points, i, sample_weight[i], centres, group_weights, groups[i])
    changed_at = np.full(k, n)
    last_move = n
    for visit in range(n, MOST_PASSES * n):
        if visit > last_move + n or stop[0]:
            break
        i = visit % n
        own = groups[i]
        if sizes[own] == 1:
            continue
        weight = sample_weight[i]
        unit = min(weight, 1.0)  # as with copies, of which the first moves only if it gains alone, and the rest follow
        saving = _squared_distance(points, i, centres, own) * group_weights[own] / (group_weights[own] - unit)
        target = own
        least = saving * REAL_GAIN
        for group in range(k):
            # A move was ruled out at the object's last visit, unless either group has changed since.
            if group != own and max(changed_at[group], changed_at[own]) >= visit - n:
                square = _squared_distance(points, i, centres, group)
                cost = square * group_weights[group] / (group_weights[group] + unit)
                if cost < least:
                    target = group
                    least = cost
        if target != own:
            _add_to_group(points, i, -weight, centres, group_weights, own)
            _add_to_group(points, i, weight, centres, group_weights, target)
            groups[i] = target
            sizes[own] -= 1
            sizes[target] += 1
            changed_at[own] = visit
            changed_at[target] = visit
            last_move = visit


@compiled
def _add_to_group(points: Floats, i: int, weight: float, centres: Floats, group_weights: Floats, group: int) -> None:
    """Add object i to the group's centre and weight, or with a negative `weight` take it out."""
    group_weights[group] += weight
    share = weight / group_weights[group]
    for v in range(points.shape[1]):
        centres[group, v] += (points[i, v] - centres[group, v]) * share


@compiled_sum
def _squared_distance(points: Floats, i: int, centres: Floats, group: int) -> float:
    total = 0.0
    for v in range(points.shape[1]):
        total += (points[i, v] - centres[group, v]) ** 2
    return total


def _with_fewer_starts(arguments: Arguments, originals: Sequence[Partition]) -> Arguments:
    if STARTS.name not in arguments:
        return arguments
    return arguments | {STARTS.name: min(arguments[STARTS.name], STARTS_IN_A_REPLICATE)}


KMEANS = Method(
    name="kmeans",
    title="k-means",
    help="Seeks the K most compact groups directly. A good check on Ward.",
    prose="k-means",
    cites="Hartigan 1975",
    partitions=kmeans,
    parameters=(START, STARTS, SEEDS, SEED),
    replicate_arguments=_with_fewer_starts,
    needs="euclidean",
    automatic_up_to=1500,
)
