"""Partitioning around medoids (PAM): a greedy start, then the best swap until none helps."""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled, compiled_sum
from .partition import Partition, Tuning, in_table_order
from .progress import ProgressMonitor
from .space import Space


def kmedoids(space: Space, ks: tuple[int, ...], tuning: Tuning, monitor: ProgressMonitor) -> list[Partition]:
    matrix = space.square(monitor)
    greedy = _build(matrix, space.sample_weight, min(max(ks), len(space)), monitor.stop)
    monitor.check()
    partitions = []
    for k in ks:
        medoids = np.sort(_swap(matrix, space.sample_weight, greedy[:k].copy(), monitor.stop))
        monitor.check()
        groups = matrix[medoids].argmin(axis=0)
        groups[medoids] = np.arange(k)
        labels, old = in_table_order(groups)
        partitions.append(Partition(labels, medoids=medoids[old]))
    return partitions


@compiled_sum
def _cost_with(to_candidate: Floats, nearest: Floats, sample_weight: Floats) -> float:
    total = 0.0
    for j in range(len(sample_weight)):
        total += sample_weight[j] * min(to_candidate[j], nearest[j])
    return total


@compiled
def _build(d: Floats, sample_weight: Floats, k: int, stop: Codes) -> Ints:
    n = len(d)
    medoids, taken, nearest = np.zeros(k, np.int64), np.zeros(n, np.bool_), np.full(n, np.inf)
    for slot in range(k):
        if stop[0]:
            break
        least = np.inf
        for i in range(n):
            cost = _cost_with(d[i], nearest, sample_weight)
            if cost <= least and not taken[i]:  # of equals the last, as in R
                medoids[slot], least = i, cost
        taken[medoids[slot]] = True
        for j in range(n):
            nearest[j] = min(nearest[j], d[medoids[slot], j])
    return medoids


@compiled
def _swap(d: Floats, sample_weight: Floats, medoids: Ints, stop: Codes) -> Ints:
    """One pass over the objects prices a candidate against every medoid at once (Schubert & Rousseeuw 2019)."""
    n, k = len(d), len(medoids)
    owner, losses = np.zeros(n, np.int64), np.empty(k)
    while not stop[0]:
        nearest, second = np.full(n, np.inf), np.full(n, np.inf)
        for slot in range(k):
            for j in range(n):
                gap = d[medoids[slot], j]
                second[j] = min(second[j], max(gap, nearest[j]))
                if gap < nearest[j]:
                    owner[j], nearest[j] = slot, gap
        leaving, entering, least = -1, -1, _cost_with(nearest, nearest, sample_weight) * (1 - 1e-12)
        for i in range(n):
            cost = _cost_with(d[i], nearest, sample_weight)
            if cost >= least or stop[0]:
                continue
            losses[:] = 0
            for j in range(n):
                losses[owner[j]] += sample_weight[j] * (min(d[i, j], second[j]) - min(d[i, j], nearest[j]))
            for slot in range(k):
                if cost + losses[slot] < least:
                    leaving, entering, least = slot, i, (cost + losses[slot]) * (1 - 1e-12)
        if leaving < 0:
            break
        medoids[leaving] = entering
    return medoids
