"""How far partitions of the same objects agree.

An object in no group (label 0) shares a cluster with no other, not even with another such object.

Many partitions of samples are kept as `Codes`, a byte for each object: its label, NOT_DRAWN, or DRAWN_UNGROUPED.
"""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from ..model.messages import ArchClustError
from .compiled import compiled
from .labels import UNGROUPED
from .parallel import blocks
from .progress import ProgressMonitor

NOT_DRAWN = 0
DRAWN_UNGROUPED = 255
MOST_CLUSTERS = DRAWN_UNGROUPED - 1


def as_codes(labels: Ints) -> Codes:
    """Turn the labels of objects that were drawn into codes, in which 0 would mean that they were not."""
    if labels.max() > MOST_CLUSTERS:
        raise ArchClustError(f"Stability can be tested for at most {MOST_CLUSTERS} clusters. Choose a lower K.")
    return np.where(labels == UNGROUPED, DRAWN_UNGROUPED, labels).astype(np.uint8)


def cross_table(these: Ints, those: Ints) -> Ints:
    """Count the objects in each pair of clusters, as a (K of these, K of those) array. The ungrouped are left out."""
    return _table_with_ungrouped(these, those)[1:, 1:]


def _table_with_ungrouped(these: Ints, those: Ints) -> Ints:
    """Count the objects with each pair of labels. Row 0 and column 0 are those in no group."""
    shape = (int(these.max()) + 1, int(those.max()) + 1)
    cells = np.ravel_multi_index((these, those), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(these: Ints, those: Ints) -> float:
    """Give the adjusted Rand index of two (n,) partitions: 1 if they are the same, and about 0 by chance."""
    index = _adjusted_rand(_table_with_ungrouped(these, those))
    if np.isnan(index):  # both put all the objects together, or both keep them all apart
        return 1.0
    return float(index)


def matched(these: Ints, those: Ints) -> Ints:
    """Renumber the clusters of `those` so that as many objects as can be have the same number as in `these`."""
    from scipy.optimize import linear_sum_assignment

    table = cross_table(these, those)
    size = max(table.shape)
    square = np.pad(table, [(0, size - length) for length in table.shape])
    new_clusters, old_clusters = linear_sum_assignment(square, maximize=True)
    new_label = np.full(size + 1, UNGROUPED)
    new_label[old_clusters + 1] = new_clusters + 1
    return new_label[those]


def co_clustering(these: Codes, those: Codes) -> Floats:
    """Give for each pair of objects the share that join them, of the partitions that drew both; 0 if none did.

    `these` is (partitions, a) and `those` is (partitions, b). The result is (a, b).
    """
    together = np.zeros((these.shape[1], those.shape[1]), np.float32)
    last_label = int(these.max(where=these != DRAWN_UNGROUPED, initial=0))
    for label in range(1, last_label + 1):
        together += (these == label).astype(np.float32).T @ (those == label).astype(np.float32)
    both_drawn = (these != NOT_DRAWN).astype(np.float32).T @ (those != NOT_DRAWN).astype(np.float32)
    return (together / np.maximum(both_drawn, 1)).astype(float)


def disagreements(partitions: Codes, monitor: ProgressMonitor) -> Floats:
    """Give 1 − `co_clustering` for all pairs, as (n, n) distances, from (partitions, n) codes."""
    n = partitions.shape[1]
    by_object = np.ascontiguousarray(partitions.T)
    shares = np.zeros((n, n))
    for block in blocks(n, by_object.size // 100):
        monitor.report("Finding the consensus", (block.start / n) ** 2)
        _write_disagreements(by_object, block.start, block.stop, shares)
    return shares


@compiled
def _write_disagreements(by_object: Codes, start: int, end: int, shares: Floats) -> None:
    """The counts are kept to 32 bits and free of branches, so that the processor takes many partitions at a time."""
    for i in range(start, end):
        for j in range(i):
            both_drawn = np.int32(0)
            together = np.int32(0)
            for partition in range(by_object.shape[1]):
                this = by_object[i, partition]
                that = by_object[j, partition]
                is_grouped = (this != NOT_DRAWN) & (this != DRAWN_UNGROUPED)
                both_drawn = np.int32(both_drawn + (min(this, that) != NOT_DRAWN))
                together = np.int32(together + ((this == that) & is_grouped))
            share = 1 - together / max(int(both_drawn), 1)
            shares[i, j] = share
            shares[j, i] = share


@compiled
def score_replicates(labels: Ints, found: Codes, k: int) -> tuple[Floats, Floats, Ints]:
    """Compare the (n,) `labels` of K clusters with each row of the (replicates, n) codes `found` (Hennig 2007).

    Gives each replicate's ARI, NaN where it is undefined; the (replicates, K) Jaccards, NaN where no member was
    drawn; and (n, 1 + K) counts of where each object went, as `_destinations` has it.
    """
    replicates, n = found.shape
    aris = np.empty(replicates)
    jaccards = np.empty((replicates, k))
    moves = np.zeros((n, k + 1), np.int64)
    table = np.empty((k + 1, _most_clusters(found) + 1), np.int64)  # a replicate may have more clusters than K
    for replicate in range(replicates):
        codes = found[replicate]
        table[:] = 0
        for i in range(n):
            if codes[i] != NOT_DRAWN:
                table[labels[i], _label_of(codes[i])] += 1
        aris[replicate] = _adjusted_rand(table)
        match, most_like = _match_clusters(table, jaccards[replicate])
        destinations = _destinations(match, most_like)
        for i in range(n):
            if codes[i] != NOT_DRAWN:
                moves[i, destinations[labels[i], _label_of(codes[i])]] += 1
    return aris, jaccards, moves


@compiled
def _label_of(code: int) -> np.uint8:
    return np.uint8(UNGROUPED if code == DRAWN_UNGROUPED else code)


@compiled
def _most_clusters(found: Codes) -> int:
    codes = found.ravel()
    most = np.uint8(0)
    for i in range(len(codes)):
        most = max(most, _label_of(codes[i]))
    return int(most)


@compiled
def _match_clusters(table: Ints, jaccards: Floats) -> tuple[Ints, Ints]:
    """Write each cluster's best Jaccard, (objects in both) / (objects in either), in `jaccards`.

    Gives by label each cluster's match in the replicate, and for each of the replicate's the cluster most like it.
    Either is UNGROUPED where no cluster shares an object with it.
    """
    rows, columns = table.shape
    row_sizes, column_sizes = _margins(table)
    match = np.full(rows, UNGROUPED)
    most_like = np.full(columns, UNGROUPED)
    likeness = np.zeros(columns)
    for row in range(1, rows):
        best = 0.0
        best_overlap = 0
        for column in range(1, columns):
            overlap = table[row, column]
            if overlap == 0:
                continue
            jaccard = overlap / (row_sizes[row] + column_sizes[column] - overlap)
            if jaccard > best or (jaccard == best and overlap > best_overlap):
                match[row] = column
                best = jaccard
                best_overlap = overlap
            if jaccard > likeness[column]:
                most_like[column] = row
                likeness[column] = jaccard
        jaccards[row - 1] = best if row_sizes[row] > 0 else np.nan
    return match, most_like


@compiled
def _destinations(match: Ints, most_like: Ints) -> Ints:
    """Give the cluster to which an object went, by its own label (row) and its label in the replicate (column).

    That is its own if it lay in its cluster's match, and otherwise the one most like where it lay. It is none (0) if
    it lay in no group, or in a splinter of its own cluster. An ungrouped object joins a cluster only in its match.
    """
    destinations = np.full((len(match), len(most_like)), UNGROUPED)
    for column in range(1, len(most_like)):
        cluster = most_like[column]
        if match[cluster] == column:
            destinations[UNGROUPED, column] = cluster
        for own in range(1, len(match)):
            if match[own] == column:
                destinations[own, column] = own
            elif own != cluster:
                destinations[own, column] = cluster
    return destinations


@compiled
def _adjusted_rand(table: Ints) -> float:
    """Give Hubert & Arabie's (1985) index from counts whose row 0 and column 0 are the objects in no group.

    It is (pairs together in both − those expected by chance) / (mean of the pairs together in each − the same).
    """
    row_sizes, column_sizes = _margins(table)
    in_both = 0.0
    for row in range(1, len(table)):
        in_both += _pairs(table[row, 1:])
    in_rows = _pairs(row_sizes[1:])
    in_columns = _pairs(column_sizes[1:])
    n = row_sizes.sum()
    by_chance = in_rows * in_columns / (n * (n - 1) / 2)
    return (in_both - by_chance) / ((in_rows + in_columns) / 2 - by_chance)


@compiled
def _pairs(sizes: Ints) -> float:
    """Count the pairs within sets of these sizes."""
    total = 0.0
    for size in sizes:
        total += size * (size - 1) / 2
    return total


@compiled
def _margins(table: Ints) -> tuple[Ints, Ints]:
    rows, columns = table.shape
    row_sizes = np.zeros(rows, np.int64)
    column_sizes = np.zeros(columns, np.int64)
    for row in range(rows):
        for column in range(columns):
            row_sizes[row] += table[row, column]
            column_sizes[column] += table[row, column]
    return row_sizes, column_sizes
