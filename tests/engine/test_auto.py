"""The parts of the automatic method, against plain sums, SciPy and scikit-learn. All data are simulated."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import multivariate_t

from archclust.engine import gaps
from archclust.engine.adjustments import RowAdjustment, adjusted
from archclust.engine.assigning import TAILS, assigned
from archclust.engine.group_shape import faithful_whitening, pooled_covariance, residuals_of, whitening
from archclust.engine.nested_tree import nested_tree
from archclust.engine.progress import ProgressMonitor
from archclust.engine.space import Space
from archclust.model.recipe import AdjustmentKind

COVARIANCE = np.array([[4, 1.5, 0.1], [1.5, 1, 0], [0.1, 0, 0.09]])


def gap_by_refitting(first, second):
    """Fit the discriminant again without each object in turn."""
    p = first.shape[1]
    reaches = []
    variances = []
    for own, other in ((first, second), (second, first)):
        offsets = []
        halves = []
        for i in range(len(own)):
            rest = np.delete(own, i, axis=0)
            residuals = np.vstack([rest - rest.mean(axis=0), other - other.mean(axis=0)])
            between = rest.mean(axis=0) - other.mean(axis=0)
            direction = np.linalg.solve(residuals.T @ residuals + p * np.eye(p), between)
            direction /= np.linalg.norm(direction)
            offsets.append(direction @ (own[i] - rest.mean(axis=0)))
            halves.append(direction @ between / 2)
        reaches.append(np.mean(halves) + np.mean(offsets))
        borrowed = gaps.BORROWED_OBJECTS
        variances.append((np.var(offsets) * len(own) + borrowed) / (len(own) - 1 + borrowed))
    return sum(reaches) / np.sqrt(np.mean(variances))


@pytest.mark.parametrize(("a", "b", "p"), [(2, 3, 1), (5, 40, 6), (9, 7, 30)])
def test_the_gap_is_that_of_refitting_without_each_object(a, b, p):
    points = np.random.default_rng(a).normal(size=(a + b, p))
    points[:a] += 2
    gap = gaps.gap(points, np.arange(a), a + np.arange(b))
    assert gap == pytest.approx(gap_by_refitting(points[:a], points[a:]))


def test_the_halves_of_a_normal_cloud_have_the_gap_that_theory_gives():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    left = points[:, 0] < 0
    expected = 2 * np.sqrt(2 / np.pi) / np.sqrt(1 - 2 / np.pi)
    assert gaps.gap(points, np.flatnonzero(left), np.flatnonzero(~left)) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("whiten", [whitening, faithful_whitening])
def test_whitening_gives_unit_covariance(whiten):
    matrix = whiten(COVARIANCE)
    np.testing.assert_allclose(matrix.T @ COVARIANCE @ matrix, np.eye(3), atol=1e-12)


def test_the_shape_of_a_group_is_learned_despite_outliers():
    rng = np.random.default_rng(0)
    pieces = np.arange(3000) % 300
    points = 50 * rng.normal(size=(300, 3))[pieces] + rng.multivariate_normal(np.zeros(3), COVARIANCE, 3000)
    points[:6, 2] += 30
    whiten = whitening(pooled_covariance(points, pieces))
    plain = whitening(np.cov(residuals_of(points, pieces).T))
    assert np.linalg.cond(whiten.T @ COVARIANCE @ whiten) < 2 < 15 < np.linalg.cond(plain.T @ COVARIANCE @ plain)


def test_an_object_joins_the_group_where_scipy_finds_it_likeliest():
    rng = np.random.default_rng(0)
    labels = np.repeat([1, 2, 3], [30, 6, 12])
    members = rng.normal(size=(48, 4)) * labels[:, None] / 2 + 1.5 * labels[:, None]
    points = rng.normal(3, 1, size=(200, 4))
    densities = []
    for label in (1, 2, 3):
        own = members[labels == label]
        n = len(own)
        shape = (np.cov(own.T) * (n - 1) + 6 * np.eye(4)) / (n + 5) * (n + 1) / n
        densities.append(n * multivariate_t(own.mean(axis=0), shape, df=TAILS).pdf(points))
    np.testing.assert_array_equal(assigned(members, labels, points), 1 + np.argmax(densities, axis=0))
    assert assigned(members, labels, np.full((1, 4), 40.0)) == [0]


def test_a_tree_held_to_its_own_branches_is_wards():
    points = np.random.default_rng(0).normal(size=(60, 3))
    labels = 1 + np.arange(60) % 4
    points[:, 0] += 40 * labels**2
    tree = nested_tree(Space.of_points(points), labels, ProgressMonitor())
    np.testing.assert_allclose(tree.heights, linkage(points, "ward")[:, 2])


@pytest.mark.parametrize("seed", range(20))
def test_any_groups_become_branches_of_a_tree_that_only_rises(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 40)
    _, labels = np.unique(rng.integers(5, size=n), return_inverse=True)
    tree = nested_tree(Space.of_points(rng.normal(size=(n, 2))), labels, ProgressMonitor())
    branches = {frozenset(tree.leaves(node)) for node in range(2 * n - 1)}
    assert all(frozenset(np.flatnonzero(labels == label)) in branches for label in range(1, labels.max() + 1))
    assert frozenset(range(n)) in branches
    assert (np.diff(tree.heights) >= 0).all()


def test_a_split_or_join_applies_to_the_groups_that_lie_mostly_among_its_objects():
    groups = np.array([1, 1, 1, 1, 2, 2, 2, 3, 3, 0])
    subgroups = np.array([1, 1, 2, 2, 3, 3, 4, 5, 5, 0])
    rows = 10 + np.arange(10)
    split = RowAdjustment(AdjustmentKind.SPLIT, np.array([10, 11, 12, 14, 19]))
    join = RowAdjustment(AdjustmentKind.JOIN, np.array([12, 13, 17, 18]))
    labels = adjusted(groups, subgroups, rows, [split, join])
    parts = sorted(np.flatnonzero(labels == label).tolist() for label in set(labels) - {0})
    assert parts == [[0, 1], [2, 3, 7, 8], [4, 5, 6]]
    assert labels[9] == 0


def test_a_constant_variable_is_not_magnified_by_its_rounding():
    points = np.column_stack([np.full(30, 2.09471255), np.random.default_rng(0).normal(size=30)])
    assert pooled_covariance(points, np.arange(30) // 6)[0, 0] == pytest.approx(1)
