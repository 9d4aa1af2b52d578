"""What must not pass for groups: repeat readings, gaps, detection limits, batches and identical objects.

All the tables are simulated.
"""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import archclust
from archclust.analysis import findings
from archclust.analysis.clouds import clouds_like
from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import STABILITY, analyse, analyse_fully
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.analysis.tables import TABLES
from archclust.engine.agreement import as_codes
from archclust.engine.catalogue import METHODS, SCHEMES
from archclust.engine.progress import ProgressMonitor
from archclust.engine.stability import StabilityAtK
from archclust.model import combining

ELEMENTS = ["Rb", "Sr", "Y", "Zr", "Nb", "Ba", "La", "Ce", "Zn", "Ni"]
METHODS_THAT_TAKE_K = [name for name, method in METHODS.items() if not method.chooses_k]


def population(n, seed=0, spread=0.1):
    return 100 * np.exp(spread * np.random.default_rng(seed).standard_normal((n, len(ELEMENTS))))


def sheet(values, ids=None):
    table = pd.DataFrame(values, columns=ELEMENTS).round(2)
    table.insert(0, "Sample", [f"S{number}" for number in (range(len(values)) if ids is None else ids)])
    return table


def read_three_times(samples, seed=0):
    ids = np.repeat(np.arange(len(samples)), 3)
    return sheet(samples[ids] * population(len(ids), seed + 100, spread=0.01) / 100, ids)


def with_nickel_undetected(values, rows, text="0"):
    table = sheet(values).astype({"Ni": str})
    table.loc[rows, "Ni"] = text
    return table.to_csv(index=False)


def studied(project):
    return analyse_fully(project, Cache(), ProgressMonitor(), stability=True)


def count_supported(tables, method="ward", **settings):
    studies = [archclust.analyse(table, method=method, stability=40, **settings) for table in tables]
    return sum(bool(study.supported_ks) for study in studies)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_draws_the_readings_of_a_sample_together(scheme):
    samples = np.array([0, 1, 0, 2, 3, 3, 1, 4, 3, 5])
    for seed in range(10):
        rows, weights = SCHEMES[scheme].draw_samples(samples, np.random.default_rng(seed))
        drawn, drawn_weights = SCHEMES[scheme].draw(6, np.random.default_rng(seed))
        weight_of = dict(zip(drawn, drawn_weights))
        assert dict(zip(rows, weights)) == {row: weight_of[s] for row, s in enumerate(samples) if s in weight_of}


def test_a_sample_counts_once_however_often_it_was_read():
    labels = np.array([1, 1, 1, 2, 2, 3])
    found = np.array([[1, 1, 2, 2, 2, 3], [1, 1, 1, 1, 2, 2]])
    samples = np.repeat(np.arange(6), [1, 1, 7, 2, 1, 3])
    at_k = StabilityAtK.of(labels[samples], as_codes(found[:, samples]), samples)
    assert at_k.ari == pytest.approx(np.mean([adjusted_rand_score(labels, row) for row in found]))
    assert at_k.jaccard == pytest.approx([(2 / 3 + 3 / 4) / 2, (2 / 3 + 1 / 3) / 2, (1 + 1 / 2) / 2])
    assert at_k.lone == (3,)


@pytest.mark.parametrize(
    ("method", "scheme"), [("ward", "bootstrap"), ("ward", "soft"), ("average", "subsample"), ("kmeans", "distinct")]
)
def test_repeat_readings_of_one_population_get_no_k(method, scheme):
    tables = [read_three_times(population(15, seed), seed) for seed in range(8)]
    assert count_supported(tables, method, scheme=scheme) <= 1


def test_real_groups_are_still_found_among_repeat_readings():
    samples = population(30) * np.repeat(population(3, seed=1, spread=0.6), 10, axis=0) / 100
    study = archclust.analyse(read_three_times(samples), method="ward", stability=40)
    assert study.labels.tolist() == np.repeat([1, 2, 3], 30).tolist()
    assert study.stability.ks[-1] == 10


def test_giving_rows_one_id_tests_stability_again(project):
    table = read_three_times(population(10))
    repeats = Pipeline(project(table.to_csv(index=False), method="ward", max_k=3))
    table["Sample"] = [f"R{row}" for row in range(30)]
    singles = Pipeline(project(table.to_csv(index=False), method="ward", max_k=3))
    assert repeats.key(STABILITY) != singles.key(STABILITY)


@pytest.mark.parametrize("transform", ["ranks", "log10", "ilr"])
def test_estimated_gaps_get_no_k(transform):
    tables = [sheet(population(100, seed)) for seed in range(6)]
    for table in tables:
        table.iloc[:40, 1:5] = np.nan
    assert count_supported(tables, transform=transform) <= 1


@pytest.mark.parametrize("transform", [None, "ranks"])
def test_a_cloud_has_the_gaps_of_the_table(project, transform):
    table = sheet(population(40))
    table.iloc[:16, 1] = np.nan
    pipeline = Pipeline(project(table.to_csv(index=False), method="ward", transform=transform))
    rubidium = clouds_like(pipeline)(np.random.default_rng(0))[:, 0]
    assert set(rubidium[:16]) <= set(rubidium[16:])  # each estimate is some donor's value


def test_a_cloud_has_the_replaced_values_of_the_table(project):
    pipeline = Pipeline(project(with_nickel_undetected(population(40), range(12), "<80"), transform=None))
    nickel = clouds_like(pipeline)(np.random.default_rng(0))[:, -1]
    assert np.count_nonzero(nickel == 0.65 * 80) == 12


def test_a_split_on_a_detection_limit_is_named_and_never_recommended(project):
    text = with_nickel_undetected(population(60, spread=0.04), range(0, 60, 3))
    results = studied(project(text, transform="log1p", replicates=30, grid_methods=["ward"]))
    assert results.labels.tolist() == [1, 2, 2] * 20
    assert results.suggestion.k is None
    assert findings.stability_sentence(results) == (
        "These 2 clusters follow the values of Ni below detection; no K is suggested."
    )
    assert findings.trust_readings(results, results.stability_at_k) == ["unsupported"] * 2

    results.pipeline.get(COMPARISON)
    sentence = findings.comparison_sentence(results)
    assert "the best is z-scores · Ward" in sentence
    assert "only follows the values of Ni below detection" in sentence
    assert "Follows" in [field.header for field in TABLES["recipes"].build(results).fields]

    assert not any(trial.is_noise for trial in results.pipeline.get(SENSITIVITY))
    assert "no variable can be judged" in findings.sensitivity_sentence(results)


def test_a_source_that_lacks_an_element_and_differs_in_others_is_real(project):
    values = population(60, spread=0.04)
    values[:20, :4] *= 1.5
    results = studied(project(with_nickel_undetected(values, range(20)), transform="log10", replicates=30))
    assert results.suggestion.k == 2
    assert not results.artefacts


def test_values_far_above_a_stated_limit_are_no_artefact(run):
    assert not run(with_nickel_undetected(population(60), range(20), "<2"), transform="log10").artefacts


def test_clusters_that_are_the_gaps_are_named(run):
    table = sheet(population(60))
    table.iloc[:24, 1:3] = np.nan
    (artefact,) = run(table.to_csv(index=False), method="ward").artefacts
    assert artefact.words == "the gaps in Rb and Sr"
    assert artefact.is_followed_by(np.repeat([1, 2, 3], [24, 18, 18]))
    assert not artefact.is_followed_by(np.tile([1, 2], 30))


def two_batches(project, first, second):
    other = project(sheet(second, range(100, 100 + len(second))).to_csv(index=False))
    start = project(sheet(first).to_csv(index=False), method="ward", replicates=40)
    return combining.append(start, "Second", other.table, (), False)


def test_a_split_between_batches_is_named_and_not_suggested(project):
    results = studied(two_batches(project, population(30), population(30, seed=1) * np.linspace(0.6, 1.6, 10)))
    assert findings.stability_sentence(results) == (
        "These 2 clusters follow the batches in the column Batch; no K is suggested."
    )


@pytest.mark.parametrize(("runs", "suggested"), [(2, None), (6, 2)])
def test_groups_that_recur_in_several_runs_are_no_artefact_of_them(project, runs, suggested):
    table = sheet(np.vstack([population(30), population(30, seed=1) * np.linspace(0.6, 1.6, 10)]))
    table["Run"] = [f"run {'abcdef'[row * runs // 60]}" for row in range(60)]
    assert studied(project(table.to_csv(index=False), method="ward", replicates=40)).suggestion.k == suggested


def test_groups_that_run_through_the_batches_are_suggested(project):
    sources = np.repeat(population(3, seed=2, spread=0.6), 10, axis=0) / 100
    results = studied(two_batches(project, population(30) * sources, population(30, seed=1) * sources))
    assert results.suggestion.k == 3


@pytest.mark.parametrize("method", METHODS_THAT_TAKE_K)
def test_identical_objects_are_never_split(run, method):
    results = run(population(3)[np.arange(8) % 3], method=method, k=5, replicates=4)
    assert results.labels.tolist() == [1, 2, 3, 1, 2, 3, 1, 2]
    assert "only 3 differ, so there can be 3 clusters and not 5." in results.notes[-1].text


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_no_k_is_tested_that_would_split_identical_objects(project, distance):
    results = analyse(project(population(4)[np.arange(40) % 4], distance=distance, replicates=4))
    assert results.pipeline.get(STABILITY).ks == (2, 3, 4)
