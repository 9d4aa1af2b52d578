from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from archclust.engine.adaptive import adaptive_kmeans, adaptive_ward
from archclust.engine.gaussian import gaussian
from archclust.engine.kmeans import kmeans
from archclust.engine.kmedoids import kmedoids
from archclust.engine.progress import ProgressMonitor
from archclust.engine.quality import sums_of_squares
from archclust.engine.space import Space

TRUTH = np.repeat([1, 2, 3], 150)


def fit(method, points, k=3, **parameters):
    return method(Space.of_points(points), (k,), ProgressMonitor(), **parameters)[0]


def mixture(form):
    """Three simulated groups that overlap a little, with covariances of the given form."""
    rng = np.random.default_rng(1)
    shapes = {
        "spherical": [size * np.eye(3) for size in (0.5, 1, 1.5)],
        "diagonal": [np.diag(np.roll([0.4, 1, 1.6], shift)) for shift in range(3)],
        "pooled": [np.eye(3) + 0.5] * 3,
        "free": [np.eye(3) + 0.5 * rng.normal(size=(3, 3)) for _ in range(3)],
    }[form]
    return np.vstack([centre + rng.normal(size=(150, 3)) @ shape for centre, shape in zip(4 * np.eye(3), shapes)])


@pytest.mark.parametrize(
    ("form", "theirs"), [("spherical", "spherical"), ("diagonal", "diag"), ("pooled", "tied"), ("free", "full")]
)
def test_gaussian_mixtures_are_scikit_learns_and_bic_picks_the_true_form(form, theirs):
    points = mixture(form)
    found = fit(gaussian, points)
    wanted = GaussianMixture(3, covariance_type=theirs, tol=1e-7, n_init=3, random_state=0).fit(points)
    posteriors = wanted.predict_proba(points)
    assert found.covariance == form
    assert found.bics[form] == pytest.approx(-wanted.bic(points), abs=0.1)
    assert_allclose(found.posteriors, posteriors[:, (found.posteriors.T @ posteriors).argmax(axis=1)], atol=0.02)


@pytest.mark.parametrize("covariance", ["best", "free", "classification"])
def test_gaussian_works_on_closed_data_with_a_group_smaller_than_the_variables(covariance):
    rng, truth = np.random.default_rng(0), np.repeat([1, 2, 3], [40, 40, 3])
    parts = np.exp(rng.normal(size=(4, 6))[truth] + 0.05 * rng.normal(size=(83, 6)))
    found = fit(gaussian, parts / parts.sum(axis=1, keepdims=True), covariance=covariance)
    assert found.labels.tolist() == truth.tolist()
    assert_allclose(found.posteriors.sum(axis=1), 1)


def test_the_classification_form_lowers_its_criterion():
    def criterion(labels):
        members = [points[labels == label] for label in (1, 2, 3)]
        return sum(len(own) * np.linalg.slogdet(np.cov(own.T, ddof=0))[1] for own in members)

    points = mixture("free")
    found = criterion(fit(gaussian, points, covariance="classification").labels)
    assert found < min(criterion(TRUTH), criterion(fit(kmeans, points).labels))


@pytest.mark.parametrize("k", [2, 3, 5, 8])
def test_kmeans_is_no_worse_than_scikit_learns(k):
    points = mixture("free")
    found = sums_of_squares(Space.of_points(points), fit(kmeans, points, k).labels).wss
    assert found <= KMeans(k, n_init=10, random_state=0).fit(points).inertia_ * (1 + 1e-9)


@pytest.mark.parametrize("k", [2, 4, 9])
def test_no_single_transfer_improves_kmeans(k):
    points = np.random.default_rng(k).normal(size=(300, 5))
    own = fit(kmeans, points, k, starts=1).labels[:, None] == np.arange(1, k + 1)
    sizes = own.sum(axis=0)
    squares = ((points[:, None] - own.T @ points / sizes[:, None]) ** 2).sum(axis=2)
    costs = squares * sizes / (sizes + np.where(own, -1, 1))
    assert (costs.argmin(axis=1) == own.argmax(axis=1)).all()


def test_no_swap_improves_the_medoids():
    points = mixture("free")[::6]
    distances, medoids = squareform(pdist(points)), fit(kmedoids, points, 5).medoids
    swaps = (np.where(medoids == old, new, medoids) for old, new in product(medoids, range(len(points))))
    assert min(distances[swap].min(axis=0).sum() for swap in swaps) == distances[medoids].min(axis=0).sum()


@pytest.mark.parametrize("method", [adaptive_ward, adaptive_kmeans])
def test_adaptive_weights_are_the_inverse_pooled_variances(method):
    points = np.random.default_rng(0).normal(size=(450, 3)) * [0.2, 1, 1] + TRUTH[:, None] * [3, 1, 0]
    found = fit(method, points)
    assert adjusted_rand_score(TRUTH, found.labels) == 1 and "stood" in found.remark
    assert_allclose(1 / found.weights, points.reshape(3, 150, 3).var(axis=1, ddof=1).mean(axis=0))
