"""Stability at three levels: the partition, each cluster and each object (after Hennig 2007, and Mucha)."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Codes, Floats, Ints
from .agreement import NOT_DRAWN, as_codes, co_clustering, score_replicates
from .labels import per_object
from .parallel import in_parallel
from .progress import ProgressMonitor

Replicate = Callable[[int], tuple[Ints, Ints]]  # its number -> the rows drawn, and their labels in each partition

NEAR_THE_BEST = 0.03  # in mean ARI
DOUBTFUL = 0.6  # this and the next two are Jaccards
STABLE = 0.75
HIGHLY_STABLE = 0.85
READINGS = ((DOUBTFUL, "unstable"), (STABLE, "doubtful"), (HIGHLY_STABLE, "stable"), (np.inf, "highly stable"))
RELIABLE = 0.8  # the share of its replicates in which an object stays
OBJECTS_IN_A_BATCH = 6000  # small replicates go to a thread several at a time
FEWEST_BATCHES = 20


@dataclass(frozen=True, eq=False)
class StabilityAtK:
    """The stability of one partition into K clusters. It may leave objects in no group, and K may be 1 or 0."""

    labels: Ints  # (n,)
    found: Codes  # (replicates, n): see engine/agreement.py
    ari: float  # the mean over the replicates
    ari_sd: float
    jaccard: Floats  # (K,)
    moves: Floats  # (n, 1 + K): the share of its replicates in which an object went to no cluster, or to each one
    lone: tuple[int, ...] = ()  # the clusters of one sample, which are matched by themselves whatever the table

    @classmethod
    def of(cls, labels: Ints, found: Codes, samples: Ints | None = None) -> "StabilityAtK":
        """Score the partition `labels` against its replicates.

        `samples` (n,) numbers the objects' samples from 0. In the ARI and the Jaccards, a sample counts once.
        """
        if samples is None:
            samples = np.arange(len(labels))
        k = int(labels.max())
        aris, jaccards, move_counts = score_replicates(labels.astype(np.int64), found, k)
        if samples.max() + 1 < len(samples):
            counted = np.where(_readings_in_turn(samples, len(found)), found, np.uint8(NOT_DRAWN))
            aris, jaccards, _ = score_replicates(labels.astype(np.int64), counted, k)
        # The ARI is undefined where both sides are one group, or both keep every object apart. With several clusters
        # that is a draw too small to tell anything. With one or none, it is the replicate finding the same answer.
        if k < 2:
            aris = np.nan_to_num(aris, nan=1)
        defined = aris[~np.isnan(aris)]
        times_drawn = move_counts.sum(axis=1, keepdims=True)
        return cls(
            labels=labels,
            found=found,
            ari=float(_mean_of_known(aris)),
            ari_sd=float(defined.std(ddof=1)) if len(defined) > 1 else 0.0,
            jaccard=_mean_of_known(jaccards),
            moves=move_counts / np.where(times_drawn > 0, times_drawn, np.nan),
            lone=_lone_clusters(labels, samples),
        )

    @property
    def k(self) -> int:
        return len(self.jaccard)

    @property
    def total(self) -> float:
        """The mean of the clusters' Jaccards, weighted by their sizes."""
        return float(_mean_of_known(per_object(self.jaccard, self.labels)))

    @property
    def reliability(self) -> Floats:
        """For each object, the share of its replicates in which it stays in its cluster or, if in none, joins none."""
        return self.moves[np.arange(len(self.labels)), self.labels]

    def destinations(self) -> tuple[Ints, Floats]:
        """Give the cluster to which each object most often goes when it moves (0: to none), and how often."""
        away = np.nan_to_num(self.moves)
        away[np.arange(len(away)), self.labels] = 0
        return away.argmax(axis=1), away.max(axis=1)

    def together(self, these: Ints, those: Ints) -> Floats:
        """Give for each of `these` objects and each of `those` how often they share a cluster, when both are drawn."""
        return co_clustering(self.found[:, these], self.found[:, those])


@dataclass(frozen=True, eq=False)
class Stability:
    by_k: tuple[StabilityAtK, ...]
    own: StabilityAtK | None = None  # of the partition that a method chose for itself, which is none of those by K

    @property
    def ks(self) -> tuple[int, ...]:
        return tuple(at_k.k for at_k in self.by_k)

    @property
    def replicates(self) -> int:
        any_partition = self.own or self.by_k[0]
        return len(any_partition.found)

    def at(self, k: int) -> StabilityAtK | None:
        for at_k in self.by_k:
            if at_k.k == k:
                return at_k
        return None

    def most_stable(self, among: Collection[int]) -> int:
        """Give the largest K whose mean ARI is close to the best."""
        aris = {at_k.k: np.nan_to_num(at_k.ari, nan=-1) for at_k in self.by_k if at_k.k in among}
        best = max(aris.values())
        return max(k for k, ari in aris.items() if ari >= best - NEAR_THE_BEST)


def reading(jaccard: float) -> str:
    """Put a cluster's Jaccard into words."""
    if np.isnan(jaccard):
        return "never drawn"
    unstable, doubtful, stable, highly_stable = (word for _, word in READINGS)
    if jaccard > HIGHLY_STABLE:
        return highly_stable
    if jaccard > STABLE:
        return stable
    if jaccard >= DOUBTFUL:
        return doubtful
    return unstable


def stability(
    labels: Ints,
    replicate: Replicate,
    replicates: int,
    monitor: ProgressMonitor,
    threads: int | None = None,
    *,
    samples: Ints | None = None,
    last_is_own: bool = False,
) -> Stability:
    """Run the replicates, and score each row of the (partitions, n) `labels` against the same row of theirs.

    There is a row for each K and then, if `last_is_own`, one for the method's own partition. Any label may be 0.
    The result does not depend on the number of threads.
    """
    partitions, n = labels.shape
    found = np.full((partitions, replicates, n), NOT_DRAWN, np.uint8)
    batch_size = max(1, min(OBJECTS_IN_A_BATCH // n, replicates // FEWEST_BATCHES))

    def run_batch(start: int) -> int:
        end = min(start + batch_size, replicates)
        for number in range(start, end):
            monitor.check()
            rows, drawn_labels = replicate(number)
            found[:, number, rows] = as_codes(drawn_labels)
        return end

    def score(row: int) -> StabilityAtK:
        return StabilityAtK.of(labels[row], found[row, :done], samples)

    def so_far() -> Stability:
        scored = tuple(in_parallel(score, range(partitions)))
        if last_is_own:
            return Stability(scored[:-1], own=scored[-1])
        return Stability(scored)

    for done in in_parallel(run_batch, range(0, replicates, batch_size), threads):
        monitor.report("Testing stability", done / replicates)
        monitor.draft(so_far)
    return so_far()


def _readings_in_turn(samples: Ints, replicates: int) -> Bools:
    """Mark, as (replicates, n), the one reading that stands for its sample in each replicate. They take turns."""
    sizes = np.bincount(samples)
    place_when_sorted = np.argsort(np.argsort(samples, kind="stable"))
    turns = place_when_sorted - (np.cumsum(sizes) - sizes)[samples]
    return np.arange(replicates)[:, None] % sizes[samples] == turns


def _lone_clusters(labels: Ints, samples: Ints) -> tuple[int, ...]:
    a_sample_of = np.zeros(labels.max() + 1, np.int64)
    a_sample_of[labels] = samples
    others = np.bincount(labels, samples != a_sample_of[labels])
    return tuple((np.flatnonzero(others[1:] == 0) + 1).tolist())


def _mean_of_known(values: Floats) -> Floats:
    """Average down the first axis, passing over NaN. Unlike `np.nanmean`, give no warning where all are NaN."""
    known = np.count_nonzero(~np.isnan(values), axis=0)
    return np.nansum(values, axis=0) / np.where(known > 0, known, np.nan)
