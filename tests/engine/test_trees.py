import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from archclust.engine.catalogue import METHODS
from archclust.engine.progress import ProgressMonitor
from archclust.engine.space import Space
from archclust.engine.ward import TILE, ward

repeatably = settings(derandomize=True, deadline=None, max_examples=60, database=None)

DISTORTIONS = {
    "plain": lambda x, rng: x,
    "duplicates": lambda x, rng: x[rng.integers(len(x) // 2 + 1, size=len(x))],
    "near duplicates": lambda x, rng: x[rng.integers(len(x) // 2 + 1, size=len(x))] + 1e-7 * x,
    "unequal columns": lambda x, rng: x * 10.0 ** rng.integers(-8, 9, x.shape[1]),
    "unequal rows": lambda x, rng: x * 10.0 ** rng.integers(-20, 20, (len(x), 1)),
    "far from zero": lambda x, rng: x + 1e7,
    "far apart": lambda x, rng: x + 1e6 * rng.integers(3, size=(len(x), 1)),
    "huge": lambda x, rng: x * 1e100,
    "tiny": lambda x, rng: x * 1e-100,
}


def assert_same_tree(tree, wanted):
    assert_allclose(tree.heights, wanted[:, 2], rtol=1e-5)
    copies = np.count_nonzero(wanted[:, 2] == 0)  # which may join in any order
    assert (tree.nodes.sizes[len(tree) + copies :] == wanted[copies:, 3]).all()


@pytest.mark.parametrize("distortion", DISTORTIONS)
@repeatably
@given(n=st.integers(2, 200), p=st.integers(1, 40), seed=st.integers(0, 1000))
def test_ward_is_scipys(distortion, n, p, seed):
    rng = np.random.default_rng(seed)
    points = DISTORTIONS[distortion](rng.normal(size=(n, p)), rng)
    assert_same_tree(ward(Space.of_points(points), ProgressMonitor()), linkage(points, "ward"))


@repeatably
@given(arrays(np.int8, st.tuples(st.integers(2, 40), st.integers(1, 4)), elements=st.integers(0, 3), fill=st.nothing()))
def test_among_ties_ward_always_joins_a_cheapest_pair(points):
    tree, clusters = ward(Space.of_points(points), ProgressMonitor()), np.arange(len(points))
    for (a, b), height in zip(tree.pairs, tree.heights):
        names, sizes = np.unique(clusters, return_counts=True)
        means = np.array([points[clusters == name].mean(axis=0) for name in names])
        heights = squareform(pdist(means)) * np.sqrt(2 / (1 / sizes + 1 / sizes[:, None]))
        np.fill_diagonal(heights, np.inf)
        assert_allclose([heights[*np.searchsorted(names, clusters[[a, b]])], heights.min()], height, atol=1e-9)
        clusters[clusters == clusters[b]] = clusters[a]


@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid", "ward"])
@repeatably
@given(n=st.integers(2, 80), seed=st.integers(0, 1000))
def test_trees_from_a_matrix_are_scipys(method, n, seed):
    distances = pdist(np.random.default_rng(seed).normal(size=(n, 3)), "cityblock")
    assert_same_tree(
        METHODS[method].tree(Space.of_matrix(squareform(distances)), ProgressMonitor()), linkage(distances, method)
    )


def test_a_long_chain_is_laid_out_with_every_cluster_in_one_piece():
    tree = METHODS["single"].tree(
        Space.of_points(np.random.default_rng(0).permutation(1500)[:, None] ** 2), ProgressMonitor()
    )
    assert sorted(tree.order) == sorted(tree.leaves(2 * 1500 - 2)) == list(range(1500))
    for k in (2, 40, 1499):
        assert np.count_nonzero(np.diff(tree.cut(k)[tree.order])) == k - 1


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_ward_on_every_core_gives_the_same_tree(distortion, monkeypatch):
    rng = np.random.default_rng(0)
    space = Space.of_points(DISTORTIONS[distortion](rng.normal(size=(900, 6)), rng))
    on_one = ward(space, ProgressMonitor())
    monkeypatch.setattr("archclust.engine.ward.SHARED_PAST", 0)
    monkeypatch.setattr("archclust.engine.ward.THREADS", 3)
    on_three = ward(space, ProgressMonitor())
    assert np.array_equal(on_three.heights, on_one.heights) and np.array_equal(on_three.order, on_one.order)


@pytest.mark.parametrize("distortion", DISTORTIONS)
@pytest.mark.parametrize("n", [TILE + 1, 2 * TILE + 300])
def test_ward_is_scipys_over_several_tiles(distortion, n):
    rng = np.random.default_rng(n)
    points = DISTORTIONS[distortion](rng.normal(size=(n, 5)), rng)
    assert_same_tree(ward(Space.of_points(points), ProgressMonitor()), linkage(points, "ward"))
