import numpy as np
import pytest
from numpy.testing import assert_array_equal

from archclust.engine.partition import in_table_order
from archclust.engine.progress import Cancelled, ProgressMonitor
from archclust.engine.space import Space

SEEDS = range(8)


def overlapping_groups(rng, size=8):
    return np.repeat(2 * rng.normal(size=(3, 3)), size, axis=0) + rng.normal(size=(3 * size, 3))


def test_masses_equal_copies(cluster):
    for rng in map(np.random.default_rng, SEEDS):
        points, sample_weight = overlapping_groups(rng), rng.integers(1, 4, 24)
        weighed = cluster(Space.of_points(points).sample(np.arange(24), sample_weight.astype(float)), (2, 3))
        copied = cluster(Space.of_points(np.repeat(points, sample_weight, axis=0)), (2, 3))
        assert_array_equal(np.repeat(weighed, sample_weight, axis=1), copied)


def test_row_order_leaves_an_untied_partition(cluster):
    for rng in map(np.random.default_rng, SEEDS):
        points, order = overlapping_groups(rng), rng.permutation(24)
        before, after = cluster(Space.of_points(points), (2, 3)), cluster(Space.of_points(points[order]), (2, 3))
        assert_array_equal([in_table_order(labels[order])[0] for labels in before], after)


@pytest.mark.parametrize(
    "points",
    [
        np.indices((3, 4)).reshape(2, -1).T,
        np.repeat([[0, 0], [1, 0], [5, 5]], 4, axis=0),
        np.zeros((6, 2)),
        np.eye(7),  # every merge of centroid linkage is lower than the one before
    ],
    ids=["ties", "duplicates", "one point", "inversions"],
)
def test_exactly_k_clusters_numbered_in_table_order(cluster, points):
    ks = tuple(range(1, len(points) + 1))
    for k, labels in zip(ks, cluster(Space.of_points(points), ks)):
        assert list(dict.fromkeys(labels)) == list(range(1, k + 1))


def test_the_space_is_left_as_it_was(cluster):
    space = Space.of_points(overlapping_groups(np.random.default_rng(0))).tabulated(ProgressMonitor())
    arrays = (space.points, space.matrix, space.sample_weight)
    before = [array.copy() for array in arrays]
    cluster(space, (2, 3))
    assert all(map(np.array_equal, arrays, before))


def test_cancel(cluster):
    space, monitor = (
        Space.of_points(overlapping_groups(np.random.default_rng(0))).tabulated(ProgressMonitor()),
        ProgressMonitor(),
    )
    monitor.cancel()
    with pytest.raises(Cancelled):
        cluster(space, (2, 3), monitor)
