"""How far two partitions of the same objects agree."""

import numpy as np

from ..model.arrays import Codes, Floats, Ints
from .compiled import compiled
from .parallel import blocks
from .progress import ProgressMonitor


def cross_table(these: Ints, those: Ints) -> Ints:
    """Counts of each pair of labels, both numbered from 1."""
    rows, columns = int(these.max()), int(those.max())
    return np.bincount((these.astype(int) - 1) * columns + those - 1, minlength=rows * columns).reshape(rows, columns)


def adjusted_rand(these: Ints, those: Ints) -> float:
    index = _adjusted_rand(cross_table(these, those))
    return 1.0 if np.isnan(index) else float(index)  # undefined only where both are trivial in the same way


def matched(these: Ints, those: Ints) -> Ints:
    """`those` renumbered so that as many objects as can be keep their number in `these`."""
    from scipy.optimize import linear_sum_assignment

    table = cross_table(these, those)
    size = max(table.shape)
    square = np.pad(table, [(0, size - length) for length in table.shape])
    return np.argsort(linear_sum_assignment(square, maximize=True)[1])[those - 1] + 1


def disagreements(partitions: Codes, monitor: ProgressMonitor) -> Floats:
    """For each two objects, the share of the partitions (rows; 0 is absent) holding both that keep them apart."""
    by_object, n = np.ascontiguousarray(partitions.T), partitions.shape[1]
    shares = np.zeros((n, n))
    for block in blocks(n, by_object.size // 100):
        monitor.report("Finding the consensus", (block.start / n) ** 2)
        _disagree(by_object, block.start, block.stop, shares)
    return shares


@compiled
def _disagree(labels: Codes, start: int, end: int, shares: Floats) -> None:
    for i in range(start, end):
        for j in range(i):
            both = same = np.int32(0)
            for at in range(labels.shape[1]):
                both = np.int32(both + (min(labels[i, at], labels[j, at]) > 0))
                same = np.int32(same + ((labels[i, at] == labels[j, at]) & (labels[i, at] > 0)))
            shares[i, j] = shares[j, i] = 1 - same / both if both else 1


@compiled
def _adjusted_rand(table: Ints) -> float:
    both = in_rows = in_columns = n = 0.0
    for i in range(table.shape[0]):
        size = table[i].sum()
        in_rows, n = in_rows + size * (size - 1), n + size
        for j in range(table.shape[1]):
            both += table[i, j] * (table[i, j] - 1)
    for j in range(table.shape[1]):
        size = table[:, j].sum()
        in_columns += size * (size - 1)
    chance = in_rows * in_columns / (n * (n - 1))
    return (both - chance) / ((in_rows + in_columns) / 2 - chance)


@compiled
def score_replicates(own: Codes, found: Codes, k: int) -> tuple[Floats, Floats, Ints]:
    """Compare `own` with each row of `found`, where 0 marks an object that was not drawn.

    Gives each replicate's ARI; its Jaccard for each cluster; and for each object how often it went to each cluster:
    its own if it lay in its cluster's match, otherwise the one most like where it lay, or column 0 if that was a
    splinter of its own.
    """
    replicates, n = found.shape
    aris, jaccards, moves = np.empty(replicates), np.full((replicates, k), np.nan), np.zeros((n, k + 1), np.int64)
    table, columns = np.empty((k, k), np.int64), np.empty(k, np.int64)
    match, likest, likeness = np.empty(k, np.int64), np.empty(k, np.int64), np.empty(k)
    for b in range(replicates):
        table[:], columns[:], likeness[:] = 0, 0, -1
        for i in range(n):
            if found[b, i]:
                table[own[i] - 1, found[b, i] - 1] += 1
                columns[found[b, i] - 1] += 1
        aris[b] = _adjusted_rand(table)
        for c in range(k):
            size, best, overlap = table[c].sum(), -1.0, 0
            for f in range(k if size else 0):
                jaccard = table[c, f] / (size + columns[f] - table[c, f])
                if jaccard > best or (jaccard == best and table[c, f] > overlap):
                    best, overlap, match[c], jaccards[b, c] = jaccard, table[c, f], f, jaccard
                if jaccard > likeness[f]:
                    likest[f], likeness[f] = c, jaccard
        for i in range(n):
            if found[b, i]:
                c, f = own[i] - 1, found[b, i] - 1
                moves[i, c + 1 if match[c] == f else 0 if likest[f] == c else likest[f] + 1] += 1
    return aris, jaccards, moves
