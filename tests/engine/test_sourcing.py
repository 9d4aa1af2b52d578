"""The calibrated test, on arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import mahalanobis

from archclust.engine import source_distance
from archclust.engine.progress import ProgressMonitor
from archclust.engine.source_distance import Distances, Objects, compare
from archclust.engine.source_model import SourceShape
from archclust.engine.source_scale import Measurements, fit_scale
from archclust.engine.source_test import NO_SOURCE, SourcingProblem, calibrated_test
from archclust.engine.source_verdicts import Spread, Verdict, fit_spread


def plain(values):
    return Measurements(values, np.zeros(values.shape, bool), np.zeros(values.shape, bool))


def judged(references, sources, finds, samples=None):
    values = np.vstack([references, finds])
    problem = SourcingProblem(
        measurements=plain(values),
        sources=np.append(sources, np.full(len(finds), NO_SOURCE)),
        samples=np.arange(len(values)) if samples is None else np.append(samples, -1 - np.arange(len(finds))),
        diluted=np.zeros(values.shape[1], bool),
        limit_share=0.65,
    )
    verdicts = calibrated_test(problem, ProgressMonitor()).verdicts
    rows = slice(len(references), None)
    return verdicts.kinds[rows], verdicts.likeliest[rows], verdicts.probabilities[rows]


def draw(rng, centres, each):
    sources = np.repeat(np.arange(len(centres)), each)
    return np.exp(centres[sources] + 0.05 * rng.standard_normal((len(sources), centres.shape[1]))), sources


def test_an_object_with_gaps_is_measured_in_the_marginal_distribution(monkeypatch):
    monkeypatch.setattr(source_distance, "ONE_VARIABLE_SQUARE", 1e12)
    rng = np.random.default_rng(0)
    covariance = np.cov(rng.normal(size=(6, 9)))
    never = np.zeros(6, bool)
    shape = SourceShape(rng.normal(size=6), covariance, np.zeros((1, 6)), never, never)
    values = np.where(rng.random((30, 6)) < 0.25, np.nan, rng.normal(size=(30, 6)))
    found = compare(Objects(plain(values)), shape, never)
    for row, own in enumerate(values):
        has = ~np.isnan(own)
        marginal = covariance[np.ix_(has, has)]
        assert found.squares[row] == pytest.approx(
            mahalanobis(own[has], shape.centre[has], np.linalg.inv(marginal)) ** 2
        )
        assert found.log_determinants[row] == pytest.approx(np.linalg.slogdet(marginal)[1])


def test_the_density_is_that_of_a_multivariate_t():
    points = np.random.default_rng(0).normal(size=(5, 3))
    distances = Distances(np.mean(points**2 / 2, axis=1), np.full(5, np.log(2)), np.zeros(5), np.full(5, 3))
    wanted = stats.multivariate_t(shape=1.5 * 2 * np.eye(3), df=6).logpdf(points)
    assert_allclose(Spread(6, 1.5).log_densities(distances), wanted + 1.5 * np.log(np.pi))


def test_the_tails_and_the_scale_are_recovered():
    squares = 2.5 * stats.f(8, 6).rvs((4000, 1), random_state=0)
    held_out = Distances(squares, np.zeros_like(squares), np.zeros_like(squares), np.full_like(squares, 8))
    spread = fit_spread(held_out, np.zeros(4000, int))
    assert (spread.tails, spread.scale) == (6, pytest.approx(2.5, rel=0.05))


def test_a_few_failed_readings_do_not_make_the_tails_heavy():
    squares = stats.f(8, 30).rvs((300, 1), random_state=0)
    squares[:3] = 1e4
    held_out = Distances(squares, np.zeros_like(squares), np.zeros_like(squares), np.full_like(squares, 8))
    assert fit_spread(held_out, np.zeros(300, int)).tails >= 18


def test_the_scale_is_logarithmic_for_proportional_errors_and_linear_for_constant_ones():
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(4), 30)
    means = np.array([10.0, 40, 160, 640])[sources]
    values = np.column_stack([means * rng.lognormal(0, 0.05, 120), means + rng.normal(size=120)])
    knees = fit_scale(plain(values), sources, 0.65, np.zeros(2, bool)).knees
    assert knees[0] <= 11 and knees[1] >= 300


@pytest.mark.parametrize(("n_sources", "each", "variables"), [(2, 15, 4), (5, 4, 30), (8, 10, 8)])
def test_members_of_distinct_sources_go_home_and_strangers_match_none(n_sources, each, variables):
    own = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        centres = rng.normal(4, 0.7, (n_sources + 1, variables))
        finds, truth = draw(rng, centres, 30)
        kinds, likeliest, _ = judged(*draw(rng, centres[:-1], each), finds)
        assert (kinds[truth == n_sources] == Verdict.NONE).all()
        assert (likeliest == truth)[kinds == Verdict.MATCH].all()
        own.append(np.mean(kinds[truth < n_sources] == Verdict.MATCH))
    assert np.mean(own) > 0.95


def test_about_one_member_in_twenty_has_a_p_value_under_5_per_cent():
    low = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        centres = rng.normal(4, 0.7, (5, 10))
        finds, truth = draw(rng, centres, 60)
        probabilities = judged(*draw(rng, centres, 12), finds)[2]
        low.append(np.mean(probabilities[np.arange(len(truth)), truth] < 0.05))
    assert 0.02 < np.mean(low) < 0.07


def test_two_halves_of_one_source_are_seldom_told_apart():
    named = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        centres = rng.normal(4, 0.7, (4, 25))[[0, 0, 1, 2, 3]]
        named.append(np.mean(judged(*draw(rng, centres, 8), draw(rng, centres[:1], 100)[0])[0] == Verdict.MATCH))
    assert np.mean(named) < 0.1


def test_six_rocks_on_51_variables_accept_their_like_and_no_other():
    rng = np.random.default_rng(0)
    centre = rng.normal(4, 1, (1, 51))
    finds, truth = draw(rng, np.vstack([centre, centre + rng.normal(0, 0.2, 51)]), 40)
    finds[0, 7] *= 3
    kinds = judged(*draw(rng, centre, 6), finds)[0]
    assert kinds[0] == Verdict.NONE and (kinds[truth == 1] == Verdict.NONE).all()
    assert np.mean(kinds[truth == 0] == Verdict.MATCH) > 0.8


def test_no_p_value_depends_on_the_order_of_rows_the_units_or_the_other_finds():
    rng = np.random.default_rng(0)
    centres = rng.normal(4, 0.1, (3, 5))
    references, sources = draw(rng, centres, 9)
    finds = draw(rng, centres, 4)[0]
    order = rng.permutation(len(sources))
    units = np.array([1, 1e4, 1e-4, 1, 3])
    again = judged(references[order] * units, sources[order], finds[:5] * units)[2]
    assert_allclose(again, judged(references, sources, finds)[2][:5], atol=1e-6)


def test_repeat_readings_of_the_references_do_not_make_the_test_reject_members():
    rng = np.random.default_rng(0)
    centres = rng.normal(4, 0.7, (4, 12))
    references, sources = draw(rng, centres, 8)
    samples = np.repeat(np.arange(len(sources)), 3)
    readings = references[samples] * rng.lognormal(0, 0.003, (len(samples), 12))
    kinds = judged(readings, sources[samples], draw(rng, centres, 50)[0], samples)[0]
    assert np.mean(kinds == Verdict.MATCH) > 0.95
