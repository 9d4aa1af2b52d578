"""Clusters that coincide with a batch, a day or an instrument."""

from dataclasses import dataclass

import numpy as np

from ...engine.labels import UNGROUPED
from ...model.arrays import Ints

NEARLY_ALL = 0.9
FEWEST = 4  # objects on each side


@dataclass(frozen=True)
class Coincidence:
    """These clusters hold nearly all the objects of these batches, and nearly no others."""

    clusters: tuple[int, ...]
    batches: tuple[int, ...]


def coincidences(labels: Ints, batches: Ints) -> list[Coincidence]:
    """Find each batch with clusters to itself, and each cluster with batches to itself. Both arrays are (n,)."""
    is_grouped = labels != UNGROUPED
    counts = np.zeros((labels.max() + 1, batches.max() + 1))
    np.add.at(counts, (labels[is_grouped], batches[is_grouped]), 1)
    in_cluster = counts.sum(axis=1)
    in_batch = counts.sum(axis=0)

    candidates = []
    for batch in np.flatnonzero(in_batch).tolist():
        own = np.flatnonzero((in_cluster > 0) & (counts[:, batch] >= NEARLY_ALL * in_cluster))
        candidates.append(Coincidence(tuple(own.tolist()), (batch,)))
    for cluster in np.flatnonzero(in_cluster).tolist():
        own = np.flatnonzero((in_batch > 0) & (counts[cluster] >= NEARLY_ALL * in_batch))
        candidates.append(Coincidence((cluster,), tuple(own.tolist())))

    def holds(candidate: Coincidence) -> bool:
        clusters = list(candidate.clusters)
        its_batches = list(candidate.batches)
        in_both = counts[clusters][:, its_batches].sum()
        in_either = max(in_cluster[clusters].sum(), in_batch[its_batches].sum())
        return bool(in_both >= max(FEWEST, NEARLY_ALL * in_either) and counts.sum() - in_either >= FEWEST)

    return [candidate for candidate in dict.fromkeys(candidates) if holds(candidate)]
