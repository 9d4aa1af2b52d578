import numpy as np
import pytest
from matplotlib.path import Path
from numpy.testing import assert_allclose
from scipy.stats import kstest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from archclust.engine.discriminant import best_pairs, discriminant
from archclust.engine.membership import dilution_factors, ellipse, hotelling

SHEAR = np.array([[1, 2, 0], [0, 0.1, 1], [0, 0, 30]])


def probabilities(points, is_member):
    found = hotelling(points, is_member)
    return found.probabilities if found else None


def test_leaving_a_member_out_equals_testing_it_as_an_unknown():
    points = np.random.default_rng(0).normal(size=(9, 3)) @ SHEAR
    one_by_one = [probabilities(points, np.arange(9) != row)[row] for row in range(9)]
    assert_allclose(probabilities(points, np.ones(9, bool)), one_by_one)


@pytest.mark.parametrize("n", [5, 30])
def test_a_true_members_probability_is_uniform(n):
    samples = np.random.default_rng(n).normal(size=(2000, n + 1, 3)) @ SHEAR
    found = np.array([probabilities(points, np.arange(n + 1) < n) for points in samples])
    assert min(kstest(found[:, column], "uniform").pvalue for column in (0, n)) > 0.01


def test_the_ellipse_covers_nine_tenths_of_new_points():
    samples = np.random.default_rng(0).normal(size=(2000, 60, 2)) @ SHEAR[:2, :2]
    cover = np.mean([Path(ellipse(points[:10])).contains_points(points[10:]) for points in samples])
    assert cover == pytest.approx(0.9, abs=0.007)


def test_the_edge_of_the_ellipse_is_ten_per_cent():
    members = np.random.default_rng(0).normal(size=(10, 2)) @ SHEAR[:2, :2]
    points = np.vstack([members, ellipse(members)])
    assert_allclose(probabilities(points, np.arange(len(points)) < 10)[10:], 0.1)


@pytest.mark.parametrize("members", [[[1, 2], [2, 1]], [[1, 2], [2, 4], [3, 6], [4, 8]], [[1, 1]] * 5])
def test_a_small_or_flat_group_has_no_ellipse_and_no_test(members):
    members = np.array(members, float)
    assert ellipse(members) is None and probabilities(members, np.ones(len(members), bool)) is None


def test_dilution_trusts_the_tightest_variable():
    members = np.exp(np.array([[-1], [0], [1]]) * [0.1, 0.2])
    assert_allclose(dilution_factors(members.mean(axis=0) / [[2, 2], [2, 1]], members), [2, 2**0.8])


def test_the_discriminant_axes_are_those_of_scikit_learn():
    rng, labels = np.random.default_rng(0), np.repeat([1, 2, 3], [8, 12, 20])
    points = (rng.normal(size=(4, 3))[labels] + rng.normal(size=(40, 3))) @ SHEAR
    model = LinearDiscriminantAnalysis().fit(points, labels)
    found = discriminant(points, labels)
    assert_allclose(np.abs(found.scores), np.abs(model.transform(points)) * np.sqrt(37 / 40))  # n − k, not n
    assert_allclose(found.shares, model.explained_variance_ratio_)


def test_the_best_pair_separates_all_the_groups():
    labels, values = np.repeat([1, 2, 3], 20), np.random.default_rng(0).normal(size=(60, 5))
    values[labels == 1, 1] += 8
    values[labels == 2, 3] += 8
    assert best_pairs(values, labels)[0] == (1, 3)
