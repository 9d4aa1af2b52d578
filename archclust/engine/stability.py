"""Stability at three levels: the partition, each cluster and each object (after Hennig 2007, and Mucha)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .agreement import score_replicates
from .parallel import in_parallel
from .progress import ProgressMonitor

Replicate = Callable[[int], tuple[Ints, Ints]]  # its number -> the rows drawn, and their labels for each K

NEAR_THE_BEST = 0.01
READINGS = ((0.6, "unstable"), (0.75, "doubtful"), (0.85, "stable"), (np.inf, "highly stable"))
STABLE = 0.75
RELIABLE = 0.8
OBJECTS_IN_A_BATCH = 2000  # small replicates go to a thread several at a time


@dataclass(frozen=True, eq=False)
class StabilityAtK:
    """The stability of the partition into K clusters."""

    labels: Ints
    found: Codes  # replicates × objects: the replicate's label, or 0 where it did not draw the object
    ari: float
    ari_sd: float
    jaccard: Floats
    moves: Floats  # objects × (1 + K): the share of its replicates in which it split off, or went to each cluster

    @classmethod
    def of(cls, labels: Ints, found: Codes) -> "StabilityAtK":
        aris, jaccards, moves = score_replicates(labels.astype(np.uint8), found, int(labels.max()))
        defined, drawn = aris[~np.isnan(aris)], moves.sum(axis=1, keepdims=True)
        deviation = float(defined.std(ddof=1)) if len(defined) > 1 else 0.0
        shares = moves / np.where(drawn > 0, drawn, np.nan)
        return cls(labels, found, float(_mean(aris)), deviation, _mean(jaccards), shares)

    @property
    def k(self) -> int:
        return len(self.jaccard)

    @property
    def total(self) -> float:
        return float(_mean(self.jaccard[self.labels - 1]))

    @property
    def reliability(self) -> Floats:
        return self.moves[np.arange(len(self.labels)), self.labels]

    def destinations(self) -> tuple[Ints, Floats]:
        """Where each object most often goes when it leaves its cluster (0: it splits off), and how often."""
        away = np.nan_to_num(self.moves)
        away[np.arange(len(away)), self.labels] = 0
        return away.argmax(axis=1), away.max(axis=1)

    def together(self, these: Ints, those: Ints) -> Floats:
        """Of the replicates that drew both of two objects, the share that put them in one cluster."""
        return co_clustering(self.found[:, these], self.found[:, those])


@dataclass(frozen=True, eq=False)
class Stability:
    levels: tuple[StabilityAtK, ...]

    @property
    def ks(self) -> tuple[int, ...]:
        return tuple(at_k.k for at_k in self.levels)

    @property
    def replicates(self) -> int:
        return len(self.levels[0].found)

    def at(self, k: int) -> StabilityAtK | None:
        return next((at_k for at_k in self.levels if at_k.k == k), None)

    def most_stable(self, among: tuple[int, ...]) -> int:
        """The largest K whose mean ARI is close to the best."""
        aris = {at_k.k: np.nan_to_num(at_k.ari, nan=-1) for at_k in self.levels if at_k.k in among}
        return max(k for k, ari in aris.items() if ari >= max(aris.values()) - NEAR_THE_BEST)


def reading(jaccard: float) -> str:
    if np.isnan(jaccard):
        return "never drawn"
    return READINGS[0][1] if jaccard < READINGS[0][0] else next(word for top, word in READINGS[1:] if jaccard <= top)


def stability(
    labels: Ints, replicate: Replicate, replicates: int, monitor: ProgressMonitor, threads: int | None = None
) -> Stability:
    """`labels` has a row for each K. The result does not depend on the number of threads."""
    found = np.zeros((len(labels), replicates, labels.shape[1]), np.uint8)
    batch = max(1, min(OBJECTS_IN_A_BATCH // labels.shape[1], replicates // 20))

    def run(start: int) -> int:
        for number in range(start, min(start + batch, replicates)):
            monitor.check()
            rows, drawn_labels = replicate(number)
            found[:, number, rows] = drawn_labels
        return number + 1

    def so_far() -> Stability:
        return Stability(tuple(StabilityAtK.of(own, others[:done]) for own, others in zip(labels, found)))

    for done in in_parallel(run, range(0, replicates, batch), threads):
        monitor.report("Testing stability", done / replicates)
        monitor.draft(so_far)
    return so_far()


def co_clustering(these: Codes, those: Codes) -> Floats:
    """From two partitions × objects arrays of labels (0: absent), how often each pair shares a cluster."""
    same = np.zeros((these.shape[1], those.shape[1]), np.float32)
    for label in range(1, int(these.max()) + 1):
        same += (these == label).astype(np.float32).T @ (those == label).astype(np.float32)
    both = (these > 0).astype(np.float32).T @ (those > 0).astype(np.float32)
    return (same / np.maximum(both, 1)).astype(float)


def _mean(values: Floats) -> Floats:
    """Down the first axis, passing over NaN in silence."""
    counted = (~np.isnan(values)).sum(axis=0)
    return np.nansum(values, axis=0) / np.where(counted > 0, counted, np.nan)
