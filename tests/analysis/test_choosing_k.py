"""A method that chooses K, learns its own metric and leaves objects in no group is a whole member of the program."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from scipy.stats import zscore

import archclust
from archclust.analysis.findings import cores, distance_title, recipe_title
from archclust.analysis.provenance import PROJECTED
from archclust.analysis.results import analyse
from archclust.analysis.tables import TABLES
from archclust.engine.catalogue import METHODS, grid_methods
from archclust.figures.catalogue import FIGURES
from archclust.model.messages import ArchClustError
from tests.new_methods import CHOOSING, large_branches, three_groups_and_a_stray

VALUES = three_groups_and_a_stray()
GROUPS = [0] + [1] * 12 + [2] * 12 + [3] * 12
FEW = {"method": "choosing", "stability": 6, "max_k": 4}


@pytest.fixture(autouse=True)
def offered(monkeypatch):
    monkeypatch.setitem(METHODS, CHOOSING.name, CHOOSING)
    monkeypatch.setattr("archclust.analysis.baseline.MOST_REPLICATES", 2)


def test_it_passes_over_the_recipes_transform_and_distance(project):
    results = analyse(project(VALUES, transform="ranks", distance="manhattan").with_recipe(method="choosing"))
    learned = zscore(np.log10(VALUES))
    assert results.labels.tolist() == GROUPS
    assert_allclose(results.tree.heights, linkage(learned, "ward")[:, 2])
    assert_allclose(pdist(results.space.points), pdist(learned))
    assert_allclose(pdist(results.projection.scores), pdist(learned))
    assert results.project.recipe.transform == ("ranks",)
    assert recipe_title(results.project) == CHOOSING.title
    assert distance_title(results.project) == "Learned"
    assert CHOOSING.name not in grid_methods()


def test_an_unknown_is_drawn_in_the_learned_metric(project):
    with_copy = project(np.vstack([VALUES, VALUES[5]]), method="choosing")
    results = analyse(replace(with_copy, unknowns=frozenset(with_copy.table.keys[-1:].tolist())))
    _, scores = results.pipeline.get(PROJECTED)
    assert_allclose(scores[0], results.projection.scores[5])


def test_a_chosen_k_cuts_its_tree():
    study = archclust.analyse(VALUES, k=4, **FEW)
    assert study.labels.tolist() == [label + 1 for label in GROUPS]
    assert study.stability.ks == (2, 3, 4)


def test_each_replicate_learns_the_metric_again(monkeypatch):
    given = []

    def spy(space, monitor, branches):
        given.append(space)
        return large_branches(space, monitor, branches)

    monkeypatch.setitem(METHODS, CHOOSING.name, replace(CHOOSING, find_groups=spy))
    archclust.analyse(VALUES, **FEW)
    for space in given[:7]:
        assert_allclose(space.points, np.log10(VALUES)[space.rows])
    assert [len(space) < len(VALUES) for space in given[:7]] == [False] + [True] * 6


def test_its_own_partition_has_its_own_stability():
    study = archclust.analyse(VALUES, **FEW)
    own = study.stability.own
    assert own.labels.tolist() == GROUPS != archclust.analyse(VALUES, k=3, **FEW).labels.tolist()
    assert study.stability.at(3) is own
    assert not cores(own)[0]
    assert "1 object is in no" in study.summary
    assert "It left 1 object in no cluster." in study.methods


def test_it_is_saved_and_scripted(tmp_path, monkeypatch):
    study = archclust.analyse(VALUES, **FEW)
    study.export(tmp_path / "again.py")
    assert runpy.run_path(str(tmp_path / "again.py"))["study"].labels.tolist() == GROUPS
    study.save(tmp_path / "again.archclust")
    monkeypatch.setitem(METHODS, CHOOSING.name, replace(CHOOSING, find_groups=lambda *_, **__: pytest.fail("ran")))
    assert archclust.analyse(tmp_path / "again.archclust").summary == study.summary


@pytest.mark.parametrize(("branches", "k"), [(4, 3), (1, 1), (99, 0)])
def test_every_table_and_figure_is_made_or_refused(branches, k, tmp_path):
    study = archclust.analyse(
        VALUES, branches=branches, grid_transforms=["ranks", "log10"], grid_methods=["ward"], **FEW
    )
    assert study.k == k
    made = []
    for name in TABLES:
        try:
            study.table(name)
            made.append(name)
        except ArchClustError:
            pass
    for name in FIGURES:
        try:
            study.figure(name, tmp_path / "figure.svg")
            made.append(name)
        except ArchClustError:
            pass
    assert {"memberships", "settings", "notes", "dendrogram", "biplot", "heatmap"} <= set(made)
