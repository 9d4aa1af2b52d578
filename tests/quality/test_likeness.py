"""Repeat readings that have only running numbers, in simulated tables."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import archclust
from archclust.model.repeat_likeness import ROWS_COMPARED, samples_by_likeness
from tests.quality.simulated import readings


@pytest.mark.parametrize("times", [[2] * 25, [3] * 20, [1, 3, 2, 4, 3, 6] * 8, [3] * ROWS_COMPARED])
def test_the_streaks_are_the_samples(times):
    table, samples, _ = readings(times)
    np.testing.assert_array_equal(samples_by_likeness(np.log(table.to_numpy())), samples)


@pytest.mark.parametrize("times", [[1] * 300, [3] * 19, [5] * 40, [1, 1, 1, 1, 3] * 30])
def test_streaks_that_are_few_long_or_rare_are_not_presumed(times):
    table, _, _ = readings(times)
    assert samples_by_likeness(np.log(table.to_numpy())) is None


def test_the_groups_are_the_sources_and_the_user_is_told():
    table, _, sources = readings([3] * 45)
    study = archclust.analyse(table, stability=False)
    assert adjusted_rand_score(sources, study.labels) == 1
    assert any("R1000, R1001 and R1002" in note and "135 rows make 45 samples" in note for note in study.notes)
    assert "readings of 45 samples, as judged by the likeness of consecutive rows" in study.methods


def test_the_user_may_say_that_they_are_different_objects():
    table, _, _ = readings([3] * 24, sources=24)
    assert archclust.analyse(table, stability=False).k == 1
    assert archclust.analyse(table, stability=False, pair_repeats="none").k > 15


def test_five_readings_of_each_are_presumed_where_a_column_names_the_samples():
    table, samples, sources = readings([5] * 30)
    study = archclust.analyse(table.assign(Sample=[f"P{sample}" for sample in samples]), stability=False)
    assert adjusted_rand_score(sources, study.labels) == 1


def test_three_objects_from_each_named_source_are_no_repeats():
    table, samples, _ = readings([3] * 24, sources=24)
    study = archclust.analyse(table.assign(Source=[f"Quarry {sample}" for sample in samples]), stability=False)
    assert study.k > 15


@pytest.mark.parametrize("have_endings", [False, True])
def test_unpaired_readings_of_the_references_do_not_make_the_test_reject_finds(have_endings):
    table, samples, sources = readings([3] * 60)
    if have_endings:
        table.index = [f"P{sample + 10}_0{1 + row % 3}" for row, sample in enumerate(samples)]
    names = np.array(["North", "South", "West"])[sources]
    is_find = samples >= 30
    verdicts = archclust.membership(table.assign(Quarry=np.where(is_find, "", names)), "Quarry")["verdict"]
    assert np.mean(verdicts[is_find] == names[is_find]) > 0.85
