"""The first step of the automatic method: cut the table into small pieces, and merge those with no gap between them."""

import numpy as np
from numpy.random import Generator

from ..model.arrays import Floats, Ints
from .agreement import as_codes, disagreements
from .blur import Blurred
from .cutting import cut, number_of_pieces, standardised
from .gaps import Measured, merged
from .group_shape import pooled_covariance, whitening
from .linkage import average
from .parallel import in_parallel
from .progress import ProgressMonitor
from .space import Space

PIECE_SIZES = (3, 10)  # each run draws its mean size from this range
ROUNDS = 2  # of learning the metric and cutting again
SHARE_OF_VARIABLES = 0.75  # that each run of a consensus takes
FEWEST_VARIABLES = 5
MOST_DISAGREEMENT = 0.5  # the share of runs that may part two sets which the consensus joins


def agreed_pieces(table: Blurred, runs: int, seed: int, monitor: ProgressMonitor) -> Ints:
    """Label from 0 the (n,) sets of objects that most runs keep together. Each run leaves out some of the variables."""
    n, p = table.values.shape
    variables_taken = max(int(np.ceil(SHARE_OF_VARIABLES * p)), FEWEST_VARIABLES)
    quiet = monitor.silent()

    def run(number: int) -> Ints:
        rng = np.random.default_rng([seed, number, 2])
        variables = rng.permutation(p)[:variables_taken]
        return merged_pieces(table.draw(rng).take(variables, axis=1), rng, quiet)

    found = np.empty((runs, n), np.uint8)
    for number, labels in enumerate(in_parallel(run, range(runs))):
        found[number] = as_codes(labels + 1)
        monitor.report("Finding groups", number / runs)

    tree = average(Space.of_matrix(disagreements(found, quiet)), quiet)
    return tree.cut(1 + int(np.count_nonzero(tree.heights > MOST_DISAGREEMENT))) - 1


def merged_pieces(values: Floats, rng: Generator, monitor: ProgressMonitor, objects_in_a_row: float = 1.0) -> Ints:
    """Run once on (n, p) values, and label from 0 the (n,) sets that have gaps between them."""
    k = number_of_pieces(len(values), rng.uniform(*PIECE_SIZES) / objects_in_a_row)
    from_ranks = rng.random() < 0.5
    start = values.argsort(axis=0).argsort(axis=0) if from_ranks else standardised(values)
    pieces = cut(start, k, monitor)
    for _ in range(ROUNDS):
        covariance = pooled_covariance(values, pieces)
        pieces = cut(values @ whitening(covariance), k, monitor)
    return merged(measured(values, covariance, objects_in_a_row), pieces, False)


def measured(values: Floats, covariance: Floats, objects_in_a_row: float) -> Measured:
    """Put (n, p) values into the metric of a (p, p) covariance."""
    centred = values - values.mean(axis=0)
    whiten = whitening(covariance)
    points = centred @ whiten
    dilution = whiten.sum(axis=0)
    return Measured(
        points=points,
        values=np.ascontiguousarray(centred / np.sqrt(covariance.diagonal())),
        dilution=dilution / np.linalg.norm(dilution),
        spread=float(np.linalg.norm(points) / np.sqrt(len(points))),
        objects_in_a_row=objects_in_a_row,
    )
