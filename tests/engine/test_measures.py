import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from scipy.stats import median_abs_deviation, rankdata
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from archclust.engine import transforms
from archclust.engine.agreement import adjusted_rand, disagreements, matched
from archclust.engine.catalogue import DISTANCES
from archclust.engine.density import density_grid
from archclust.engine.neighbours import nearest_among
from archclust.engine.progress import ProgressMonitor
from archclust.engine.projection import principal_components, principal_coordinates
from archclust.engine.quality import silhouettes, sums_of_squares
from archclust.engine.space import Space
from archclust.engine.stability import Stability, StabilityAtK, reading

POINTS = np.random.default_rng(0).uniform(1, 9, (1200, 4))  # enough for several blocks
LABELS = np.r_[4, np.random.default_rng(1).integers(1, 4, 1199)]


def frame(values):
    names = tuple(f"V{number}" for number in range(len(values[0])))
    return transforms.Frame(np.array(values, float), names, ("",) * len(names))


def distances(name, values, **metric):
    return DISTANCES[name].measure(frame(values), ProgressMonitor(), **metric).square(ProgressMonitor())


@pytest.mark.parametrize(
    ("name", "pair", "wanted"),
    [
        ("matching", [[1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0]], 3 / 7),
        ("russellrao", [[1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0]], 5 / 7),
        ("jaccard", [[1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 1, 0, 0]], 3 / 5),
        ("jaccard", [[0, 0], [0, 0]], 0),
        ("canberra", [[0, 1, -1], [0, 3, 1]], 1.5),
        ("allelesharing", [[0, 2, 1, np.nan, 2], [2, 1, 1, 0, np.nan]], 1),
    ],
)
def test_a_distance_worked_by_hand(name, pair, wanted):
    assert_allclose(distances(name, pair), [[0, wanted], [wanted, 0]])


@pytest.mark.parametrize(
    ("metric", "weights"),
    [
        ({"weighting": "variance"}, 1 / POINTS.var(axis=0, ddof=1)),
        ({"weighting": "mean"}, 1 / POINTS.mean(axis=0) ** 2),
        ({"weighting": "own", "weights": (("V0", 0), ("V2", 2), ("V3", 3))}, np.arange(4.0)),
    ],
)
def test_weighted_distances(metric, weights):
    assert_allclose(distances("weighted", POINTS, **metric), squareform(pdist(POINTS, w=weights)))


def test_mahalanobis_on_log_ratios_is_the_same_for_clr_and_ilr():
    clr, ilr = (step(frame(POINTS[:30])).values for step in (transforms.clr, transforms.ilr))
    assert_allclose(distances("mahalanobis", clr), squareform(pdist(ilr, "mahalanobis")))


def test_tied_ranks_and_robust_scaling():
    assert_allclose(transforms.ranks(frame(POINTS.round())).values, rankdata(POINTS.round(), axis=0))
    wanted = (POINTS - np.median(POINTS, axis=0)) / median_abs_deviation(POINTS, scale="normal")
    assert_allclose(transforms.robust(frame(POINTS)).values, wanted, rtol=1e-5)


@pytest.mark.parametrize("space", [Space.of_points(POINTS), Space.of_matrix(squareform(pdist(POINTS)))])
def test_measures_from_points_and_from_a_matrix(space):
    assert_allclose(
        silhouettes(space, LABELS[None], ProgressMonitor())[0], silhouette_samples(POINTS, LABELS), atol=1e-9
    )
    sums = [POINTS[label == LABELS].var(axis=0).sum() * (label == LABELS).sum() for label in (1, 2, 3, 4)]
    assert_allclose(sums_of_squares(space, LABELS).sums, sums)
    neighbours, _ = nearest_among(space, np.arange(len(space)), np.ones(len(space), bool), 3, ProgressMonitor())
    assert (neighbours == squareform(pdist(POINTS)).argsort(axis=1)[:, 1:4]).all()


@pytest.mark.parametrize("n", [40, 1200])
def test_principal_coordinates_of_euclidean_distances_are_the_components(n):
    coordinates, components = principal_coordinates(squareform(pdist(POINTS[:n]))), principal_components(POINTS[:n])
    assert_allclose(coordinates.variances, components.variances)
    assert_allclose(coordinates.shares, components.shares)
    assert_allclose(np.abs(coordinates.scores), np.abs(components.scores), atol=1e-7)


def test_agreement():
    other = np.where(POINTS[:, 0] < 3, 1, LABELS % 3 + 1)
    assert adjusted_rand(LABELS, other) == pytest.approx(adjusted_rand_score(LABELS, other))
    assert (matched(LABELS, 5 - LABELS) == LABELS).all()


def test_a_density_sums_to_one():
    x, y, density = density_grid(POINTS[:, :2], 1)
    assert density.sum() * (x[1] - x[0]) * (y[1] - y[0]) == pytest.approx(1, abs=0.001)


def test_the_three_levels_worked_by_hand():
    found = np.array([[1, 1, 1, 2, 2], [1, 1, 2, 2, 2], [1, 1, 2, 0, 0]], np.uint8)
    at_k = StabilityAtK.of(np.array([1, 1, 1, 2, 2]), found)
    assert_allclose(at_k.jaccard, [7 / 9, 5 / 6])
    assert_allclose(at_k.reliability, [1, 1, 1 / 3, 1, 1])
    assert_allclose(at_k.moves[2], [1 / 3, 1 / 3, 1 / 3])
    assert_allclose(at_k.together(np.array([2]), np.arange(5)), [[1 / 3, 1 / 3, 1, 1 / 2, 1 / 2]])
    assert_allclose(disagreements(found, ProgressMonitor()), 1 - at_k.together(np.arange(5), np.arange(5)), atol=1e-7)


def test_the_suggested_k_is_the_largest_near_the_best():
    levels = tuple(StabilityAtK(None, None, ari, 0, np.ones(k), None) for k, ari in enumerate([1, 0.9, 0.972, 0.96], 2))
    assert Stability(levels).most_stable((2, 3, 4, 5)) == 4


def test_readings():
    assert list(map(reading, (0.59, 0.6, 0.75, 0.85, 0.86))) == [
        "unstable",
        "doubtful",
        "doubtful",
        "stable",
        "highly stable",
    ]
