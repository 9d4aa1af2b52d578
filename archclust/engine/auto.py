"""The automatic method, which learns the shape of a group from the table and decides how many groups there are.

1. Many runs each cut the table into pieces and merge those with no gap between them (pieces.py).
2. The sets that most runs agree on are merged again, unless they are distinct as well as apart (gaps.py).
3. The remaining objects join the likeliest group, unless they lie far from it (assigning.py).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..model.arrays import Bools, Floats, Ints
from .adjustments import RowAdjustment, adjusted
from .assigning import assigned
from .blur import Blurred
from .cutting import rough_pieces, standardised
from .gaps import LEAST_GAP, Measured, merged, neighbours_gaps
from .group_shape import faithful_whitening, pooled_covariance, residuals_of, whitening
from .labels import UNGROUPED
from .method import Method
from .nested_tree import nested_tree
from .options import SEED
from .parallel import ONE_BLAS_THREAD
from .parameters import Arguments
from .partition import Grouping, LearnedMetric, Partition, cluster_means, in_table_order
from .pieces import agreed_pieces, measured, merged_pieces
from .progress import ProgressMonitor
from .space import Space

RUNS = 48
FEWEST_MEMBERS = 3
# Outliers of a piece MUCH_LARGER than theirs are LOOSE times as wide as a typical group, and few RADII_AWAY from it.
MUCH_LARGER = 5
LOOSE = 1.4
RADII_AWAY = 2.5
FIRST_GAP = 4.0  # a table is one population unless some two of its groups are this far apart
FLATTERY = 60  # added to that gap, times p/n²
MOST_FLATTERY = 8
MOST_OBJECTS = 1500  # that the groups are learned from; the others are assigned to them
MOST_STRAYS = 1000  # that are added to those, in case they are small groups which the sample missed
MOST_VARIABLES = 80
FEWEST_DISTINCT = 10  # below this, identical rows are what the table consists of, and not copies


@dataclass(frozen=True, eq=False)
class _Found:
    groups: Ints  # (n,) from 1, and 0 for a stray
    subgroups: Ints  # (n,) likewise; each lies in one group
    metric: LearnedMetric


def find_groups(
    space: Space, monitor: ProgressMonitor, seed: int, adjustments: Sequence[RowAdjustment] = (), runs: int = RUNS
) -> Grouping:
    """Find the groups among the space's points, which are softened logarithms."""
    rng = np.random.default_rng([seed, 3])
    with ONE_BLAS_THREAD:
        monitor.check()
        candidates = _one_row_of_each_sample(space)
        monitor.check()
        rows = _at_most(candidates, MOST_OBJECTS, rng)
        found = _learned_from(rows, space, runs, rng, monitor)
        missed = np.setdiff1d(candidates[found.groups[candidates] == UNGROUPED], rows)
        if len(missed) >= FEWEST_MEMBERS:
            rows = np.union1d(rows, _at_most(missed, MOST_STRAYS, rng))
            found = _learned_from(rows, space, runs, rng, monitor)

        monitor.check()
        labels = _numbered(adjusted(found.groups, found.subgroups, space.rows, adjustments))
        tree = nested_tree(space.moved_to(found.metric.apply(space.points)), labels, monitor)
    return Grouping(Partition(labels), tree, found.metric, _numbered(found.subgroups))


def _learned_from(rows: Ints, space: Space, runs: int, rng: Generator, monitor: ProgressMonitor) -> _Found:
    """Find the groups among some rows of the space, and assign the other rows to them."""
    variables = _most_telling_variables(space.points[rows], monitor)
    table = Blurred.of(space.bounds_of(rows, variables), monitor)
    values = table.draw(rng)
    objects_in_a_row = float(space.sample_weight[rows].mean())
    if runs > 1:
        pieces = agreed_pieces(table, runs, int(rng.integers(2**31)), monitor)
    else:
        pieces = merged_pieces(values, rng, monitor, objects_in_a_row)

    covariance = pooled_covariance(values, pieces)
    is_core = _are_cores(values @ whitening(covariance), pieces, objects_in_a_row)[pieces]
    if not is_core.any():
        return _one_population(values, variables, space)
    _, pieces = np.unique(pieces[is_core], return_inverse=True)
    core = measured(values[is_core], covariance, objects_in_a_row)
    subgroups, groups = _subgroups_and_groups(core, pieces)

    metric = LearnedMetric(variables, faithful_whitening(covariance))
    subgroup_labels = np.zeros(len(space), np.int64)
    subgroup_labels[rows[is_core]] = subgroups + 1
    others = np.flatnonzero(subgroup_labels == UNGROUPED)
    if others.size:
        # A value beyond a limit is put at the limit, as its replacement could make the object seem a stray.
        points = space.bounds_of(others, variables).middles() @ metric.whitening
        subgroup_labels[others] = assigned(values[is_core] @ metric.whitening, subgroups + 1, points)
    group_of_subgroup = np.zeros(subgroups.max() + 2, np.int64)
    group_of_subgroup[subgroups + 1] = groups + 1

    if subgroups.max() == 0:  # whitening a single cloud would leave nothing to see in it
        metric = _standardising(values, variables)
    return _Found(groups=group_of_subgroup[subgroup_labels], subgroups=subgroup_labels, metric=metric)


def _are_cores(points: Floats, pieces: Ints, objects_in_a_row: float) -> Bools:
    """Mark the pieces that may be groups: not those of one or two objects, nor a loose handful of outliers."""
    rows_in_piece = np.bincount(pieces)
    sizes = rows_in_piece * objects_in_a_row
    squares = (residuals_of(points, pieces) ** 2).sum(axis=1)
    radii = np.sqrt(np.bincount(pieces, squares) / rows_in_piece)
    between = Space.of_points(cluster_means(points, pieces + 1)).between(slice(None))
    to_much_larger = between.min(axis=1, where=sizes > MUCH_LARGER * sizes[:, None], initial=np.inf)
    is_loose = (radii > LOOSE * np.sqrt(points.shape[1])) & (to_much_larger < RADII_AWAY * radii)
    return (sizes >= FEWEST_MEMBERS) & ~is_loose


def _subgroups_and_groups(core: Measured, pieces: Ints) -> tuple[Ints, Ints]:
    """Merge the pieces with no gap, and then those that are not distinct. Both results are numbered from 0.

    A metric that was learned from few objects flatters its own pieces, so the widest gap must also pass that.
    """
    n, p = core.points.shape
    flattery = min(FLATTERY * p / (n * core.objects_in_a_row) ** 2, MOST_FLATTERY)
    as_one = np.zeros_like(pieces)
    subgroups = merged(core, pieces, False)
    groups = merged(core, subgroups, True)
    if _widest_gap(core, groups) - flattery > FIRST_GAP:
        return subgroups, groups
    if _widest_gap(core, subgroups) - flattery > LEAST_GAP:
        return subgroups, as_one
    return as_one, as_one


def _widest_gap(core: Measured, labels: Ints) -> float:
    gaps = neighbours_gaps(core, labels)
    return float(gaps.max(where=np.isfinite(gaps), initial=0))


def _one_population(values: Floats, variables: Ints, space: Space) -> _Found:
    everyone = np.ones(len(space), np.int64)
    return _Found(everyone, everyone, _standardising(values, variables))


def _standardising(values: Floats, variables: Ints) -> LearnedMetric:
    deviations = (values - values[0]).std(axis=0)  # which is then exactly 0 for a constant
    return LearnedMetric(variables, np.diag(1 / np.where(deviations > 0, deviations, 1)))


def _one_row_of_each_sample(space: Space) -> Ints:
    """Repeat readings and copies would shrink the learned spread, so the most central reading stands for them all."""
    rows = np.arange(len(space))
    if space.samples is not None:
        _, samples = np.unique(space.samples[space.rows], return_inverse=True)
        oddness = (residuals_of(standardised(space.points), samples) ** 2).sum(axis=1)
        by_oddness = np.argsort(oddness, kind="stable")
        _, firsts = np.unique(samples[by_oddness], return_index=True)
        rows = np.sort(by_oddness[firsts])
    points = space.points[rows]
    as_bytes = points.view(np.dtype((np.void, points.strides[0]))).ravel()
    _, distinct = np.unique(as_bytes, return_index=True)
    if len(distinct) < FEWEST_DISTINCT:
        return rows
    return rows[np.sort(distinct)]


def _most_telling_variables(values: Floats, monitor: ProgressMonitor) -> Ints:
    """Of too many variables, keep those that vary least within small pieces, for their spread in the table."""
    p = values.shape[1]
    if p <= MOST_VARIABLES:
        return np.arange(p)
    within = residuals_of(standardised(values), rough_pieces(values, monitor)).std(axis=0)
    return np.sort(np.argsort(within, kind="stable")[:MOST_VARIABLES])


def _at_most(rows: Ints, most: int, rng: Generator) -> Ints:
    if len(rows) <= most:
        return rows
    return np.sort(rng.choice(rows, most, replace=False))


def _numbered(labels: Ints) -> Ints:
    """Number the groups in the order of their first objects. A stray stays 0."""
    is_grouped = labels != UNGROUPED
    numbered = np.zeros_like(labels)
    numbered[is_grouped], _ = in_table_order(labels[is_grouped])
    return numbered


def _in_a_replicate(arguments: Arguments, originals: Sequence[Partition]) -> Arguments:
    return arguments | {"runs": 1}


AUTO = Method(
    name="auto",
    title="Automatic",
    help="Takes logarithms, learns from the table how much a group varies, and looks for clear gaps between groups.",
    prose="the automatic method of ArchClust",
    account=(
        "This method learns the covariance within a typical group from small provisional clusters (Art et al. 1982), "
        f"and measures Mahalanobis distances in it. In each of {RUNS} runs, each on a random part of the "
        "variables, it cuts the data into small pieces by Ward's method (Ward 1963), and merges neighbouring pieces "
        "unless a gap parts them along their cross-validated linear discriminant. The sets that most runs agree on "
        "(Fred & Jain 2005) are merged again unless they are also distinct, by the width of that gap, their sizes and "
        "their differences in single variables, which settles the number of clusters. Each remaining object joins its "
        "likeliest cluster, or none if it lies far from it. Rounded values and those beyond a limit are first spread "
        "at random, and any zero that an object's nearest neighbours rule out is estimated from them."
    ),
    parameters=(SEED,),
    usual_replicates=50,
    find_groups=find_groups,
    own_transform=("softlog",),
    needs="measurements",
    leaves_ungrouped=True,
    takes_adjustments=True,
    clusters_variables=False,
    automatic_up_to=100_000,
    replicate_arguments=_in_a_replicate,
)
