"""Partitions that leave objects in no group (label 0), or that have one group or none."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_selection import f_classif
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score, jaccard_score, silhouette_samples
from sklearn.metrics.cluster import contingency_matrix

from archclust.engine.agreement import adjusted_rand, as_codes, cross_table, disagreements, matched
from archclust.engine.labels import cluster_members, cluster_sizes, per_object
from archclust.engine.progress import ProgressMonitor
from archclust.engine.quality import separation, silhouettes, sums_of_squares
from archclust.engine.space import Space
from archclust.engine.stability import StabilityAtK, stability
from archclust.model.messages import ArchClustError

N = 90
LABELS = np.random.default_rng(0).integers(0, 4, N)
POINTS = np.random.default_rng(1).normal(size=(N, 3)) + LABELS[:, None]
GROUPED = LABELS > 0
ONE_GROUP = np.ones(N, int)
NO_GROUP = np.zeros(N, int)
SPACES = [Space.of_points(POINTS), Space.of_matrix(squareform(pdist(POINTS)))]


def each_stray_alone(labels):
    return np.where(labels == 0, -1 - np.arange(len(labels)), labels)


def shaken(seed, k):
    """LABELS with a third of the objects given any label from 0 to k."""
    rng = np.random.default_rng(seed)
    return np.where(rng.random(N) < 1 / 3, rng.integers(0, k + 1, N), LABELS)


def test_an_ungrouped_object_takes_no_clusters_value():
    labels = np.array([2, 0, 1, 2])
    assert_array_equal(per_object(np.array([0.5, 0.9]), labels), [0.9, np.nan, 0.5, 0.9])
    assert_array_equal(per_object(np.eye(2), labels, fill=7), [[0, 1], [7, 7], [1, 0], [0, 1]])
    assert [rows.tolist() for rows in cluster_members(labels)] == [[2], [0, 3]]
    assert cluster_sizes(labels).tolist() == [1, 2]
    assert cluster_members(NO_GROUP) == []


@pytest.mark.parametrize("these", [LABELS, ONE_GROUP, NO_GROUP, GROUPED.astype(int)])
@pytest.mark.parametrize("those", [shaken(2, 5), ONE_GROUP, NO_GROUP])
def test_the_ari_counts_each_ungrouped_object_as_alone(these, those):
    wanted = adjusted_rand_score(each_stray_alone(these), each_stray_alone(those))
    assert adjusted_rand(these, those) == pytest.approx(wanted)


def test_cross_tables_and_matching_leave_the_ungrouped_out():
    other = shaken(2, 5)
    assert_array_equal(cross_table(LABELS, other), contingency_matrix(LABELS, other)[1:, 1:])
    assert_array_equal(matched(LABELS, np.array([0, 3, 1, 2])[LABELS]), LABELS)
    assert_array_equal(matched(LABELS, NO_GROUP), NO_GROUP)
    assert_array_equal(matched(NO_GROUP, NO_GROUP), NO_GROUP)


@pytest.mark.parametrize("space", SPACES)
def test_silhouettes_are_those_of_the_grouped_objects(space):
    partitions = np.array([ONE_GROUP, LABELS, NO_GROUP, GROUPED])
    widths = silhouettes(space, partitions, ProgressMonitor())
    assert_allclose(widths[1, GROUPED], silhouette_samples(POINTS[GROUPED], LABELS[GROUPED]), atol=1e-7)
    assert np.isnan(widths[1, ~GROUPED]).all()
    assert np.isnan(widths[[0, 2, 3]]).all()


@pytest.mark.parametrize("space", SPACES)
def test_the_ungrouped_count_only_in_the_total_sum_of_squares(space):
    sums = sums_of_squares(space, LABELS)
    variance_ratio = (sums.bss / 2) / (sums.wss / (GROUPED.sum() - 3))
    assert variance_ratio == pytest.approx(calinski_harabasz_score(POINTS[GROUPED], LABELS[GROUPED]))
    assert sums.tss == pytest.approx(N * POINTS.var(axis=0).sum())
    one = sums_of_squares(space, GROUPED.astype(int))
    assert (one.wss, one.bss) == (pytest.approx(sums.wss + sums.bss), 0)
    none = sums_of_squares(space, NO_GROUP)
    assert (none.wss, none.bss, none.tss) == (0, 0, sums.tss)


def test_separation_is_that_of_the_grouped_objects():
    shares = separation(POINTS, LABELS)
    wanted, _ = f_classif(POINTS[GROUPED], LABELS[GROUPED])
    assert_allclose((shares / 2) / ((1 - shares) / (GROUPED.sum() - 3)), wanted)
    assert not separation(POINTS, ONE_GROUP).any()
    assert not separation(POINTS, NO_GROUP).any()


def test_stability_against_replicates_with_strays_and_other_numbers_of_clusters():
    def replicate(number):
        rows = np.sort(np.random.default_rng(number).choice(N, 60, replace=False))
        return rows, np.array([ONE_GROUP, shaken(number, 2 + number)])[:, rows]

    found = stability(np.array([ONE_GROUP, LABELS]), replicate, 6, ProgressMonitor(), last_is_own=True)
    aris = []
    jaccards = []
    for rows, (_, labels) in map(replicate, range(6)):
        aris.append(adjusted_rand_score(each_stray_alone(LABELS[rows]), each_stray_alone(labels)))
        theirs = [labels == label for label in np.unique(labels[labels > 0])]
        jaccards.append([max(jaccard_score(LABELS[rows] == own, other) for other in theirs) for own in (1, 2, 3)])
    assert (found.ks, found.replicates) == ((1,), 6)
    assert found.own.ari == pytest.approx(np.mean(aris))
    assert_allclose(found.own.jaccard, np.mean(jaccards, axis=0))
    assert found.own.total == pytest.approx(np.average(found.own.jaccard, weights=cluster_sizes(LABELS)))


def test_where_objects_go_worked_by_hand():
    labels = np.array([1, 1, 1, 2, 2, 0, 0])
    found = as_codes(np.array([[1, 1, 1, 2, 2, 0, 0], [1, 1, 0, 0, 0, 1, 0], [1, 1, 1, 2, 2, 3, 3]]))
    at_k = StabilityAtK.of(labels, found)
    assert_allclose(at_k.jaccard, [(1 + 1 / 2 + 1) / 3, 2 / 3])
    assert_allclose(at_k.reliability, [1, 1, 2 / 3, 2 / 3, 2 / 3, 2 / 3, 1])
    assert_allclose(at_k.moves[5], [2 / 3, 1 / 3, 0])
    together = at_k.together(np.arange(7), np.arange(7))
    assert_allclose(together[6, :6], [0, 0, 0, 0, 0, 1 / 3])
    assert_allclose(squareform(disagreements(found, ProgressMonitor())), 1 - together[np.triu_indices(7, 1)], atol=1e-7)


def test_a_replicate_that_finds_one_group_again_agrees():
    at_k = StabilityAtK.of(np.ones(4, int), as_codes(np.array([[1, 1, 1, 1]] * 3 + [[1, 1, 2, 2]])))
    assert (at_k.ari, at_k.total) == (0.75, 0.875)


def test_no_group_at_all_has_no_jaccard():
    at_k = StabilityAtK.of(np.zeros(4, int), as_codes(np.array([[0, 0, 0, 0], [1, 1, 0, 0]])))
    assert (at_k.k, at_k.ari) == (0, 0.5)
    assert np.isnan(at_k.total)


def test_more_clusters_than_a_byte_holds_are_refused():
    assert as_codes(np.arange(255)).tolist() == [255, *range(1, 255)]
    with pytest.raises(ArchClustError, match="at most 254 clusters"):
        as_codes(np.arange(256))


def test_a_group_with_no_member_takes_no_part_in_the_separation():
    values = np.random.default_rng(0).normal(size=(8, 2))
    np.testing.assert_allclose(separation(values, np.repeat([1, 3], 4)), separation(values, np.repeat([1, 2], 4)))
