from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import archclust
from archclust.analysis.provenance import PROJECTED, membership
from archclust.analysis.results import analyse
from archclust.analysis.sourcing.self_test import self_test
from archclust.engine.progress import ProgressMonitor
from archclust.model import edits
from archclust.model.groups import from_members
from archclust.model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED, MembershipRecipe, MembershipTest
from benchmarks.populations import as_concentrations

THREE = {"A": range(20), "B": range(20, 40), "C": range(40, 60)}


@pytest.fixture
def grouped(project):
    """A project whose rows are in the given groups, and otherwise unknown."""

    def grouped(values, members, **settings):
        plain = edits.mark_unknown(project(values, **settings), range(len(values)), True)
        return edits.set_groups(plain, from_members(members))

    return grouped


def classical(project, **settings):
    recipe = MembershipRecipe(MembershipTest.CLASSICAL, **settings)
    return membership(replace(project, membership=recipe), ProgressMonitor())


def test_the_defined_values(grouped):
    project = grouped([(1, 2), (2, 1), (3, 4), (4, 3), (5, 6), (6, 5), (5, 2)], {"A": range(6)})
    found = classical(project, transform=())
    assert_allclose(found.probabilities[[6, 0], 0], [0.191406, 0.353553], atol=5e-7)


def test_verdicts_nearest_objects_and_dilution(grouped, groups):
    references = groups(size=20)
    centre = references[20:40].mean(axis=0)
    unknowns = [
        references[3],
        centre * 0.8,
        centre * [1, 1, 1, np.nan],
        centre * [1, np.nan, np.nan, np.nan],
        centre * 100,
    ]
    found = classical(grouped(np.vstack([references, unknowns]), THREE))
    assert [found.verdicts[row] for row in (60, 62, 63, 64)] == ["A", "B", UNTESTED, MATCHES_NONE]
    assert found.nearest.places[0, 0] == 3
    assert found.assessment.dilutions[61] == pytest.approx(1.25)
    assert self_test(found).likeliest.tolist() == (20 * np.eye(3)).tolist()


def test_an_unknown_in_two_groups_is_ambiguous(grouped, groups):
    cloud = groups(k=1, size=40)
    found = membership(
        grouped(np.vstack([cloud, cloud.mean(axis=0)]), {"A": range(20), "B": range(20, 40)}), ProgressMonitor()
    )
    assert found.verdicts[-1] == AMBIGUOUS


def test_a_member_in_the_wrong_group_is_a_misfit(grouped, groups):
    found = membership(grouped(groups(size=20), {**THREE, "A": range(21), "B": range(21, 40)}), ProgressMonitor())
    assert found.misfits[20] and found.verdicts[20] == "B"


def test_the_classical_test_puts_every_group_on_the_same_dimensions_or_says_why_not(grouped, groups):
    project = grouped(groups(size=20, variables=9), {"A": range(7), "B": range(20, 23), "C": THREE["C"]})
    found = classical(project)
    assert np.isnan(found.probabilities).all(axis=0).tolist() == [True, True, False]
    assert "takes 11 objects: A and B" in found.assessment.warnings[0].text
    assert set(found.verdicts[found.labels == 1]) == {UNTESTED}
    assert np.isnan(classical(project, components=3).probabilities).all(axis=0).tolist() == [False, True, False]


@pytest.mark.parametrize("transform", ["ranks", "zscore", "clr", "robust"])
def test_unknowns_are_projected_with_the_fit_of_the_references(grouped, groups, run, transform):
    references = groups(size=20)
    results = analyse(grouped(np.vstack([references, references[7], references[0] * 1e3]), THREE, transform=transform))
    assert_allclose(results.projection.scores, run(references, transform=transform).projection.scores, atol=1e-9)
    assert_allclose(results.pipeline.get(PROJECTED)[1][0], results.projection.scores[7], atol=1e-9)


def test_a_negative_variable_is_tested_but_takes_no_part_in_dilution(grouped, groups):
    references = groups(size=20) * [1, 1, 1, -1]
    project = grouped(np.vstack([references, references[:20].mean(axis=0) * [0.95, 0.95, 0.95, 1]]), THREE)
    found = classical(project, transform=())
    assert (found.verdicts[-1], found.assessment.dilutions[-1]) == ("A", pytest.approx(1 / 0.95))


def test_an_unknown_that_lacks_the_divisor_goes_untested(grouped, groups):
    references = groups(size=20)
    project = grouped(np.vstack([references, references[0] * [np.nan, 1, 1, 1]]), THREE, divisor="Variable 1")
    assert classical(project, transform=("alr",)).verdicts[-1] == UNTESTED


def sourced_with_zeros(zeros_of_references, zeros_of_find):
    """Source a last row, from the first of three simulated sources, with 0 for Cr in these rows."""
    rng = np.random.default_rng(0)
    known = np.append(np.repeat([0, 1, 2], 20), 0)
    table = as_concentrations(0.4 * rng.normal(size=(3, 10))[known] + 0.04 * rng.normal(size=(61, 10)), 100)
    table.loc[known == 0, "Cr"] *= 10
    table.iloc[[*zeros_of_references, *zeros_of_find], table.columns.get_loc("Cr")] = 0
    table["Source"] = [*np.array(["A", "B", "C"])[known[:60]], None]
    return archclust.membership(table, "Source")


def test_a_finds_zero_is_a_gap_where_the_references_use_zero_for_gaps():
    sourced = sourced_with_zeros([25, 30, 45], [60])
    assert sourced["verdict"].iloc[60] == "A"
    assert any(note.startswith("Cr: 4 zeros taken as missing") for note in sourced.attrs["notes"])


@pytest.mark.parametrize("zeros_of_references", [[], range(20, 40)])
def test_a_finds_zero_is_believed_otherwise(zeros_of_references):
    assert sourced_with_zeros(zeros_of_references, [60])["verdict"].iloc[60] == "matches none"


def test_a_variable_that_only_untested_references_have_changes_no_verdict():
    rng = np.random.default_rng(0)
    known = np.repeat([0, 1], 12)
    table = as_concentrations(0.4 * rng.normal(size=(2, 6))[known] + 0.04 * rng.normal(size=(24, 6)), 100)
    table["Source"] = ["X", "Y", "Z", None, *["A"] * 8, None, *["B"] * 11]
    table["Pb"] = [10, 20, 30, 15, *[np.nan] * 20]
    assert archclust.membership(table, "Source")["verdict"].iloc[[3, 12]].tolist() == ["A", "B"]
