"""The default answer, on simulated tables whose groups are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import archclust
from archclust.analysis.bounds import rounding_step
from archclust.analysis.samples import samples_of
from archclust.engine import auto
from archclust.engine.transforms import Frame, softlog
from benchmarks.populations import POPULATIONS, as_concentrations, correlated_logs, population


def sources(sizes, p=10, apart=0.35, seed=0):
    """Give a table of sources with these numbers of objects, and each object's source."""
    rng = np.random.default_rng(seed)
    known = np.repeat(np.arange(len(sizes)), sizes)
    logs = apart * rng.normal(size=(len(sizes), p))[known] + correlated_logs(len(known), p, rng)
    return as_concentrations(logs, 100).reset_index(), known


def labels_of(table, **settings):
    return archclust.analyse(table, stability=False, **settings).labels.to_numpy()


@pytest.mark.parametrize("sizes", [(20, 20), (150, 40, 12, 6, 5), (5, 8, 15, 30) * 10])
def test_groups_of_any_number_and_size_are_found_with_no_setting(sizes):
    table, known = sources(sizes)
    assert adjusted_rand_score(known, labels_of(table)) == 1


@pytest.mark.parametrize("kind", POPULATIONS)
def test_one_population_is_one_group(kind):
    rng = np.random.default_rng(7)
    tables = [population(kind, n, p, rng) for n, p in [(36, 8), (90, 25), (200, 12)]]
    assert [labels_of(table).max() for table in tables] == [1, 1, 1]


def test_strays_are_left_in_no_group():
    table, known = sources((30, 30, 1, 1), apart=0.8)
    labels = labels_of(table)
    np.testing.assert_array_equal(labels, np.where(known < 2, known + 1, 0))


def test_a_few_objects_that_differ_greatly_in_one_element_are_a_group():
    table, _ = sources([80], p=25)
    table.loc[:3, "Cr"] *= 30
    np.testing.assert_array_equal(labels_of(table), np.repeat([1, 2], [4, 76]))


def test_dilution_and_noisy_elements_do_not_hide_groups():
    table, known = sources((30, 30, 30), apart=0.2)
    rng = np.random.default_rng(1)
    table.iloc[:, 1:] *= rng.uniform(0.6, 1, (90, 1))
    table[["Pb", "Sb"]] = rng.lognormal(3, 0.6, (90, 2))
    assert adjusted_rand_score(known, labels_of(table)) > 0.95


def test_negative_values_and_isotope_ratios_are_used_as_they_are():
    rng = np.random.default_rng(0)
    known = np.arange(60) % 3
    table = pd.DataFrame(
        {
            "εNd": np.array([-8, -1, -1])[known] + rng.normal(0, 0.5, 60),
            "87Sr/86Sr": np.array([0.7040, 0.7040, 0.7090])[known] + rng.normal(0, 0.0002, 60),
        }
    )
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_failed_readings_far_below_zero_do_not_hide_the_groups():
    table, known = sources((40, 30, 20))
    table.iloc[:3, 1:] *= 1e5 * np.random.default_rng(0).normal(size=(3, 10))
    labels = labels_of(table)
    assert not labels[:3].any()
    assert adjusted_rand_score(known[3:], labels[3:]) == 1


def test_the_softened_logarithm_passes_over_stray_negatives():
    values = np.column_stack([np.arange(1.0, 21), -np.arange(1.0, 21)])
    values[0, 0] = -5000
    softened = softlog(Frame(values, ("a", "b"), ("", "")), ignore_lowest=10).values
    np.testing.assert_allclose(softened, np.arcsinh(values / [11.5 / 2, 2 * 18]))


def test_zeros_in_noise_that_runs_below_zero_are_no_group():
    table, _ = sources([200])
    rng = np.random.default_rng(0)
    table["Au"] = np.where(rng.random(200) < 0.1, 0, rng.normal(1, 1, 200))
    table.loc[0, "Au"] = -300.1
    assert labels_of(table).max() == 1


@pytest.mark.parametrize(
    "as_written",
    [
        lambda values: (values / 10).round() * 12.912,
        lambda values: (values / 25).round() * 25,
        lambda values: values.map(lambda value: float(f"{value:.1g}")),
    ],
    ids=["converted after rounding", "in steps of 25", "to one digit"],
)
def test_rounding_of_any_kind_makes_no_groups(as_written):
    table, known = sources((60, 60), apart=0.5)
    table.iloc[:, 1:4] = table.iloc[:, 1:4].apply(as_written)
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_half_of_each_batchs_own_limit_makes_no_groups():
    table, _ = sources([160])
    for name in table.columns[1:4]:
        limits = np.tile(table[name].quantile([0.2, 0.4]), 80)
        table[name] = table[name].mask(table[name] < limits, limits / 2)
    assert labels_of(table).max() == 1


def test_half_the_limit_among_whole_numbers_makes_no_groups():
    table, _ = sources([160])
    for name in table.columns[1:4]:
        limit = round(table[name].quantile(0.3))
        table[name] = table[name].round().mask(table[name] < limit, limit / 2)
    assert labels_of(table).max() == 1


def test_zeros_that_stand_for_gaps_make_no_strays_and_no_groups():
    table, known = sources((40, 30, 20))
    rng = np.random.default_rng(0)
    table.iloc[:, 1:] = table.iloc[:, 1:].mask(rng.random((90, 10)) < 0.02, 0)
    table.iloc[::3, 1] = 0
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_zeros_that_a_whole_source_shares_are_believed():
    table, known = sources((40, 12), apart=0.15)
    table.loc[known == 1, "Cr"] = 0
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_readings_and_copies_change_nothing():
    table, known = sources((12, 12, 12))
    readings = table.loc[table.index.repeat(3)].reset_index(drop=True)
    copies = readings.assign(id=[f"R{row}" for row in readings.index])
    readings.iloc[:, 1:] *= np.random.default_rng(0).normal(1, 0.004, (108, 10))
    numbered = readings.assign(id=readings["id"] + np.tile(["_01", "_02", "_03"], 36))
    for repeated in (readings, copies, numbered):
        assert adjusted_rand_score(np.repeat(known, 3), labels_of(repeated)) == 1


def test_the_numbered_members_of_a_few_groups_are_not_taken_for_readings():
    table, known = sources((8, 8, 8), apart=0.8)
    table["id"] = [f"Q{source + 1}-{row % 8 + 1}" for row, source in enumerate(known)]
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_a_large_table_is_sampled_and_its_rare_group_still_found(monkeypatch):
    monkeypatch.setattr(auto, "MOST_OBJECTS", 100)
    table, known = sources((900, 600, 6), apart=0.6)
    assert adjusted_rand_score(known, labels_of(table)) == 1


def test_a_table_with_far_more_variables_than_objects():
    rng = np.random.default_rng(0)
    known = np.arange(45) % 3
    values = rng.normal(50, 1, (45, 600))
    values[:, :40] += 5 * rng.normal(size=(3, 40))[known]
    assert adjusted_rand_score(known, labels_of(values)) == 1


def test_the_seed_alone_decides_the_answer_and_its_trust(monkeypatch):
    table, _ = sources((25, 25, 25), apart=0.1)
    studies = []
    for threads in (1, 3):
        monkeypatch.setattr("archclust.engine.parallel.THREADS", threads)
        studies.append(archclust.analyse(table, stability=10).stability.own)
    np.testing.assert_array_equal(studies[0].labels, studies[1].labels)
    np.testing.assert_array_equal(studies[0].found, studies[1].found)


def test_groups_that_are_barely_apart_get_less_trust():
    rng = np.random.default_rng(3)
    values = rng.normal(size=(90, 4))
    values[:30, 0] += 30
    values[30:60, 1:] += [2.2, -2.2, 2.2]
    jaccard = archclust.analyse(100 + values).stability.own.jaccard
    assert jaccard[0] > 0.98 > 0.93 > jaccard[1:].max()


@pytest.mark.parametrize("seed", range(40))
def test_any_small_or_coarse_table_gets_an_answer_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    values = np.round(rng.normal(size=(rng.integers(3, 14), rng.integers(1, 7))) * 10.0 ** rng.integers(-1, 3), 1)
    values = values[rng.integers(len(values), size=len(values))]
    try:
        study = archclust.analyse(values, stability=5)
    except archclust.ArchClustError as refusal:
        assert "same in every object" in str(refusal)
    else:
        assert set(study.labels) - {0} == set(range(1, study.k + 1))
        assert np.isfinite(study.heights).all()


@pytest.mark.parametrize("settings", [{"k": 3}, {"transform": "ranks"}, {"distance": "euclidean"}])
def test_naming_k_a_transform_or_a_distance_gives_ranks_with_ward(settings):
    table, _ = sources((9, 9, 9))
    ward = archclust.analyse(table, method="ward", transform="ranks", k=3)
    np.testing.assert_array_equal(archclust.analyse(table, stability=False, **settings).heights, ward.heights)


def test_a_chosen_k_cuts_the_automatic_tree():
    table, _ = sources((9, 9, 9))
    cut = archclust.analyse(table, method="auto", k=2)
    assert cut.k == 2
    np.testing.assert_array_equal(cut.heights, archclust.analyse(table, stability=False).heights)


def test_a_transform_for_the_automatic_method_is_refused():
    with pytest.raises(archclust.ArchClustError, match="chooses its own transform"):
        archclust.analyse(sources((9, 9))[0], method="auto", transform="clr")


@pytest.mark.parametrize(
    ("values", "step"), [([120, 30, 0, 5500], 10), ([1.25, 0.3, 7], 0.01), ([np.pi, np.e], 0), ([0, 0], 0)]
)
def test_the_rounding_step(values, step):
    assert rounding_step(np.array(values, float)) == pytest.approx(step)


def test_an_id_that_names_a_whole_site_is_no_sample():
    assert samples_of(np.array(["a", "b", "a", "", "", "c"], object)).tolist() == [0, 1, 0, 2, 3, 4]
    assert samples_of(np.repeat(np.array(["Ur", "Uruk", "Kish"], object), 20)) is None
