"""Stability, the cloud test, outliers, Compare and sensitivity, through a project."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from archclust.analysis.baseline import BASELINE
from archclust.analysis.clustering import TREE
from archclust.analysis.compare import COMPARISON
from archclust.analysis.findings import supported_ks
from archclust.analysis.outliers import OUTLIERS
from archclust.analysis.pipeline import Cache
from archclust.analysis.replicates import stated_errors
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse, analyse_fully
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import METHODS
from archclust.engine.progress import Cancelled, ProgressMonitor


@pytest.mark.parametrize("method", METHODS)
def test_one_thread_and_two_agree(run, monkeypatch, method):
    def found(threads):
        monkeypatch.setattr("archclust.engine.parallel.THREADS", threads)
        study = run("pottery", method=method, k=3, replicates=8, max_k=4).pipeline.get(STABILITY)
        return [at_k.found for at_k in study.by_k]

    assert_array_equal(found(1), found(2))


def test_the_seed_alone_decides_the_draws(run):
    first, again, other = (run("pottery", seed=seed).pipeline.get(STABILITY).at(5).ari for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_separate_groups_get_their_k(project, groups, k):
    separate = project(groups(k, variables=8), method="ward", replicates=50)
    results = analyse_fully(separate, Cache(), ProgressMonitor(), stability=True)
    assert results.k == k and k in supported_ks(results)


@pytest.mark.parametrize("length", [1, 10])
def test_few_clouds_get_a_supported_k(project, length):
    clouds = np.random.default_rng(length).normal(size=(45, 50, 4)) * [length, 1, 1, 1]
    studied = (
        analyse_fully(project(cloud, transform=None, replicates=50), Cache(), ProgressMonitor(), True)
        for cloud in clouds
    )
    assert sum(bool(supported_ks(results)) for results in studied) <= 5  # the 97.5% point for a rate of 5%


def test_stability_falls_as_the_stated_errors_grow(run):
    def results(error):
        lines = [f"S{row},{100 + row % 2 * 10 + row / 10},{error},{50 + row / 10}" for row in range(20)]
        return run("\n".join(["Sample,Rb,Rb Error,Sr", *lines]), transform=None, scheme="errors", replicates=30)

    assert stated_errors(results(0.5).pipeline)[0].tolist() == [0.5, 0]
    assert results(0.5).pipeline.get(STABILITY).at(2).ari == 1
    assert results(20).pipeline.get(STABILITY).at(2).ari < 0.3


@pytest.mark.parametrize("transform", ["clr", "alr", "ilr", "log10"])
def test_a_logarithm_makes_an_outlier_of_sim17(run, transform):
    results = run("glass", transform=transform)
    (outlier,) = results.pipeline.get(OUTLIERS)
    assert (results.names[outlier.item], outlier.by_transform, outlier.is_low) == ("SIM17", True, True)


def test_compare_shows_under_which_transforms_sim17_is_an_outlier(run):
    results = run("glass", replicates=4, max_k=3)
    entries, item = results.pipeline.get(COMPARISON).entries, results.names.tolist().index("SIM17")
    assert {e.transform for e in entries if item in [far.item for far in e.outliers]} == {("log10",), ("clr",)}


def test_a_high_value_is_an_outlier_in_its_own_right(run, groups):
    values = groups()
    values[5, 2] *= 1000
    (outlier,) = run(values, transform="log10").pipeline.get(OUTLIERS)
    assert (outlier.item, outlier.variable, outlier.is_low, outlier.by_transform) == (5, "Variable 3", False, False)


def test_the_consensus_recovers_groups_and_can_be_adopted(run, groups):
    results = run(groups(), method="consensus", k=3, replicates=10, max_k=5)
    comparison = results.pipeline.get(COMPARISON)
    assert results.labels.tolist() == comparison.reference(3).tolist() == np.repeat([1, 2, 3], 12).tolist()
    assert comparison.loyalty(3).min() > 0.9 and comparison.agreement(3).shape == (12, 12)
    assert results.pipeline.get(STABILITY).at(3).ari > 0.95


def test_sensitivity_finds_the_variable_that_carries_the_split_and_the_noise(run):
    values = np.random.default_rng(0).normal(size=(40, 3))
    values[20:, 0] += 30
    decisive, *others = run(values, transform=None, k=2).pipeline.get(SENSITIVITY)
    assert (decisive.variable, decisive.is_noise) == ("Variable 1", False) and decisive.ari < 0.2
    assert [(trial.ari, len(trial.movers), trial.is_noise) for trial in others] == [(1, 0, True)] * 2


def test_moving_k_reuses_the_tree(project):
    cache = Cache()
    assert analyse(project("pottery", k=2), cache).tree is analyse(project("pottery", k=5), cache).pipeline.get(TREE)


@pytest.mark.parametrize("stage", [STABILITY, BASELINE, COMPARISON, SENSITIVITY, DIAGNOSTICS], ids=lambda s: s.name)
def test_a_study_cancelled_midway_leaves_nothing_behind(run, monkeypatch, stage):
    monkeypatch.setattr("archclust.engine.progress.SECONDS_BETWEEN_REPORTS", -1)
    pipeline, monitor = run("pottery", k=3).pipeline, ProgressMonitor(on_progress=lambda doing, share: monitor.cancel())
    with pytest.raises(Cancelled):
        pipeline.monitored(monitor).get(stage)
    assert pipeline.find(stage) is None


def test_stability_fills_in_while_it_runs(run, monkeypatch):
    monkeypatch.setattr("archclust.engine.progress.SECONDS_BETWEEN_DRAFTS", -1)
    drafts = []
    final = run("pottery", replicates=40).pipeline.monitored(ProgressMonitor(on_draft=drafts.append)).get(STABILITY)
    assert drafts[0].replicates < drafts[-1].replicates == 40
    assert drafts[-1].at(4).ari == final.at(4).ari
