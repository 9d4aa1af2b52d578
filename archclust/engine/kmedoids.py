"""Partitioning around medoids (PAM), after Kaufman & Rousseeuw (1990), chapter 2.

`distances` is (n, n), and `medoids` holds the rows of K objects.
"""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum
from .method import Method
from .partition import Partition, in_table_order
from .progress import ProgressMonitor
from .space import Space

REAL_GAIN = 1 - 1e-12  # a cost must fall below this share of the old one, or the gain may be only rounding


def kmedoids(space: Space, ks: tuple[int, ...], monitor: ProgressMonitor) -> list[Partition]:
    """Find for each K the medoids with a low cost, Σ wᵢ·(distance from i to its nearest medoid).

    The start is greedy. Then the best swap of a medoid for another object is made, until none helps.
    """
    distances = space.square(monitor)
    greedy = _build(distances, space.sample_weight, min(max(ks), len(space)), monitor.stop)
    monitor.check()
    partitions = []
    for k in ks:
        medoids = greedy[:k].copy()
        _swap(distances, space.sample_weight, medoids, monitor.stop)
        monitor.check()
        partitions.append(_partition_around(np.sort(medoids), distances))
    return partitions


def _partition_around(medoids: Ints, distances: Floats) -> Partition:
    groups = distances[medoids].argmin(axis=0)
    groups[medoids] = np.arange(len(medoids))  # of two identical medoids, each keeps itself
    labels, group_of_label = in_table_order(groups)
    return Partition(labels, medoids=medoids[group_of_label])


@compiled
def _build(distances: Floats, sample_weight: Floats, k: int, stop: Codes) -> Ints:
    """Choose K medoids one by one, each time the object that lowers the cost most."""
    n = len(distances)
    medoids = np.zeros(k, np.int64)
    taken = np.zeros(n, np.bool_)
    to_nearest = np.full(n, np.inf)
    for slot in range(k):
        if stop[0]:
            break
        least = np.inf
        for candidate in range(n):
            cost = _cost_with(distances[candidate], to_nearest, sample_weight)
            if cost <= least and not taken[candidate]:  # of equals the last, as in R
                medoids[slot] = candidate
                least = cost
        taken[medoids[slot]] = True
        for j in range(n):
            to_nearest[j] = min(to_nearest[j], distances[medoids[slot], j])
    return medoids


@compiled
def _swap(distances: Floats, sample_weight: Floats, medoids: Ints, stop: Codes) -> None:
    """Improve `medoids` in place.

    One pass over the objects prices a candidate against every medoid at once (Schubert & Rousseeuw 2019).
    """
    n = len(distances)
    removal_costs = np.empty(len(medoids))
    while not stop[0]:
        nearest_slot, to_nearest, to_second = _two_nearest(distances, medoids)
        leaving_slot = -1
        entering = -1
        least = _cost_with(to_nearest, to_nearest, sample_weight) * REAL_GAIN
        for candidate in range(n):
            cost_if_added = _cost_with(distances[candidate], to_nearest, sample_weight)
            if cost_if_added >= least or stop[0]:
                continue
            removal_costs[:] = 0
            for j in range(n):
                to_candidate = distances[candidate, j]
                farther_by = min(to_candidate, to_second[j]) - min(to_candidate, to_nearest[j])
                removal_costs[nearest_slot[j]] += sample_weight[j] * farther_by
            for slot in range(len(medoids)):
                cost = cost_if_added + removal_costs[slot]
                if cost < least:
                    leaving_slot = slot
                    entering = candidate
                    least = cost * REAL_GAIN
        if leaving_slot < 0:
            break
        medoids[leaving_slot] = entering


@compiled
def _two_nearest(distances: Floats, medoids: Ints) -> tuple[Ints, Floats, Floats]:
    """Give for each object the slot of its nearest medoid, its distance to that, and its distance to the next."""
    n = len(distances)
    nearest_slot = np.zeros(n, np.int64)
    to_nearest = np.full(n, np.inf)
    to_second = np.full(n, np.inf)
    for slot, medoid in enumerate(medoids):
        for j in range(n):
            distance = distances[medoid, j]
            to_second[j] = min(to_second[j], max(distance, to_nearest[j]))
            if distance < to_nearest[j]:
                nearest_slot[j] = slot
                to_nearest[j] = distance
    return nearest_slot, to_nearest, to_second


@compiled_sum
def _cost_with(to_candidate: Floats, to_nearest: Floats, sample_weight: Floats) -> float:
    """Give the cost if the candidate were a medoid as well."""
    total = 0.0
    for j in range(len(sample_weight)):
        total += sample_weight[j] * min(to_candidate[j], to_nearest[j])
    return total


KMEDOIDS = Method(
    name="kmedoids",
    title="k-medoids (PAM)",
    help="Builds each group round a real object. Bears outliers and any distance.",
    prose="partitioning around medoids (PAM)",
    cites="Kaufman & Rousseeuw 1990",
    partitions=kmedoids,
    pairwise=True,
    automatic_up_to=1500,
)
