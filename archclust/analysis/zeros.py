"""Zeros that stand for no value, and not for a value below detection.

Labs write 0 for both. A zero is false where the objects most like its own are all well above zero.
"""

from collections.abc import Sequence

import numpy as np

from ..engine.neighbours import fill_gaps, nearest_among
from ..engine.progress import ProgressMonitor
from ..engine.space import Space
from ..engine.transforms import rank_columns
from ..model.arrays import Bools, Floats, Ints
from ..model.table import Column

NEIGHBOURS = 5
MOST_CONSULTED = 2000  # objects, among which the neighbours are sought
WELL_ABOVE_ZERO = 0.5  # the share of their median that the lowest of the peers' values must pass


def estimates_of_false_zeros(columns: Sequence[Column], rows: Ints, values: Floats, monitor: ProgressMonitor) -> Floats:
    """Give an estimate for each zero that its object's neighbours rule out, and NaN for every other cell.

    `values` (n, p) are those of the rows and columns, with a number in every cell.
    """
    is_zero = np.column_stack([column.was_zero[rows] for column in columns])
    is_zero[:, 2 * is_zero.sum(axis=0) >= len(rows)] = False
    estimates = np.full(values.shape, np.nan)
    if not is_zero.any() or len(rows) <= 2 * NEIGHBOURS or len(columns) < 2:
        return estimates

    consulted = np.arange(0, len(rows), 1 + len(rows) // MOST_CONSULTED)
    taken = np.concatenate([consulted, np.setdiff1d(np.flatnonzero(is_zero.any(axis=1)), consulted)])
    is_zero = is_zero[taken]
    filled = fill_gaps(np.where(is_zero, np.nan, values[taken]), len(consulted), monitor)
    is_consulted = np.arange(len(taken)) < len(consulted)
    space = Space.of_points(rank_columns(filled, len(consulted)))
    neighbours, _ = nearest_among(space, np.arange(len(taken)), is_consulted, NEIGHBOURS, monitor)
    for j in np.flatnonzero(is_zero.any(axis=0)).tolist():
        zeros = np.flatnonzero(is_zero[:, j])
        measured = columns[j].measured_values[rows[taken]]
        is_false = np.array([_rule_out_zero(peers) for peers in measured[neighbours[zeros]]])
        if not _are_most(is_false):
            zeros = zeros[is_false]
        estimates[taken[zeros], j] = filled[zeros, j]
    return estimates


def false_zeros(column: Column, rows: Ints, labels: Ints) -> Bools:
    """Mark the rows whose zero the sources rule out. `labels` give each row's source from 1, or 0 for none."""
    is_zero = column.was_zero[rows]
    measured = column.measured_values[rows]
    of_references = is_zero & (labels > 0)
    ruling_out = [source for source in np.unique(labels[of_references]) if _rule_out_zero(measured[labels == source])]
    is_false = is_zero & np.isin(labels, ruling_out)
    return is_zero if _are_most(is_false[of_references]) else is_false


def _rule_out_zero(peers: Floats) -> bool:
    """Whether most of the peers were measured, and none of their values trails off towards zero."""
    known = peers[~np.isnan(peers)]
    return bool(2 * len(known) > len(peers) and known.min() > WELL_ABOVE_ZERO * np.median(known))


def _are_most(is_false: Bools) -> bool:
    """Where most of a variable's zeros are false, 0 is the lab's sign for a gap in it, and so the rest are too."""
    return len(is_false) > 1 and 2 * int(is_false.sum()) > len(is_false)
