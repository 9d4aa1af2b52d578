"""Cutting a table into many small pieces, each of which is likely to lie within one group."""

import numpy as np

from ..model.arrays import Floats, Ints
from .agreement import MOST_CLUSTERS
from .progress import ProgressMonitor
from .space import Space
from .ward import ward

PIECES_BY_ROOT = 3.5  # there are at most this many pieces, times the root of the number of objects
FEWEST_PIECES = 3
ROUGH_PIECE_SIZE = 6


def rough_pieces(values: Floats, monitor: ProgressMonitor) -> Ints:
    """Cut (n, p) values into pieces, numbered from 0, before anything is known of a group's shape."""
    return cut(standardised(values), number_of_pieces(len(values), ROUGH_PIECE_SIZE), monitor)


def number_of_pieces(n: int, size: float) -> int:
    """Count the pieces for n objects, if each is to have about `size` of them."""
    wanted = max(n / size, FEWEST_PIECES)
    return max(int(min(wanted, PIECES_BY_ROOT * np.sqrt(n), n / 2, MOST_CLUSTERS)), 1)


def cut(points: Floats | Ints, k: int, monitor: ProgressMonitor) -> Ints:
    """Cut Ward's tree of (n, p) points into k pieces, numbered from 0."""
    return ward(Space.of_points(points.astype(float)), monitor).cut(k) - 1


def standardised(values: Floats) -> Floats:
    """Give each column mean 0 and, unless it is constant, standard deviation 1."""
    deviations = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
