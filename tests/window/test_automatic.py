"""The automatic clusters in the window: reading them, splitting and joining them, and going to other methods."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QListWidget, QPushButton

from archclust.analysis.baseline import BASELINE
from archclust.analysis.methods_text import methods_paragraph
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import STABILITY
from archclust.io.arrays import project_from_data
from archclust.io.importing import ReadOptions
from tests.simulated_groups import many_groups, one_population, with_subgroups_and_a_stray
from tests.window.user import CTRL, LEFT, column_texts, headers
from ui.views.finding import Finding

PORTRAITS = "What sets the clusters apart"


def show(user, table):
    project = project_from_data(table, {}, ReadOptions())
    user.window.show_project(project.with_recipe(replicates=6, max_k=4), Cache())
    user.settle()


def sentence(user):
    return next(each for each in user.window.findChildren(Finding) if each.isVisible()).text.text()


def test_one_click_splits_and_joins_and_each_can_be_taken_back(user):
    show(user, with_subgroups_and_a_stray())
    found = user.results.labels
    assert sentence(user).endswith("; 1 object is in no group.")
    grid = user.table(PORTRAITS)
    column = headers(grid).index("Hides subgroups")
    assert column_texts(grid, column) == ["Split in 2", "", ""]
    user.click_cell(grid, 0, column)
    assert sentence(user).startswith("After 1 split there are 4 clusters")
    assert not user.selected
    assert "The analyst split a cluster of 24 objects" in methods_paragraph(user.results)
    user.press(Qt.Key.Key_Z, CTRL)
    assert np.array_equal(user.results.labels, found)

    user.presenter.controller.select(user.results.keys[found >= 2])
    user.menu("Analysis", "Join the selected clusters")
    assert np.array_equal(user.results.labels, np.minimum(found, 2))
    user.click("Clear splits and joins")
    assert np.array_equal(user.results.labels, found)

    user.menu("Groups", "Make from the clusters")
    assert set().union(*(group.keys for group in user.project.groups)) == set(np.flatnonzero(found).tolist())


def test_ward_is_one_click_away_and_so_is_the_way_back(pottery):
    user = pottery
    assert any("counted most" in label.text() for label in user.window.findChildren(QLabel) if label.isVisible())
    with pytest.raises(AssertionError, match="in sight"):
        user.find(QComboBox, "Transform")
    user.presenter.edit("Quicker", lambda project: project.with_recipe(replicates=6, max_k=4))
    user.click("Use Ward on ranks")
    assert user.find(QComboBox, "Transform").currentText() == "Ranks" and user.results.method.name == "ward"
    user.enter("Number of clusters", "4")
    user.click("Find groups automatically")
    assert user.results.is_own_partition and user.results.k == 3

    user.click("More")
    user.choose("Cluster", "Variables")
    assert user.results.method.name == "ward" and "MgO" in user.results.names
    user.click("Find groups automatically")
    assert user.find(QComboBox, "Distance").currentText() == "Learned"
    user.choose("Distance", "Manhattan")
    assert (user.results.method.name, user.results.recipe.distance) == ("ward", "manhattan")


def test_the_clouds_wait_for_a_view_of_the_cuts_and_no_cut_passes_for_the_answer(user):
    show(user, with_subgroups_and_a_stray())
    user.tab("Stability")
    assert user.results.find(STABILITY) and not user.results.find(BASELINE)
    user.tab("Cuts of the tree")
    assert user.results.find(BASELINE)
    curve = user.canvas("Stability by K").scene
    assert curve.k is None and curve.suggested is None
    grid = user.table("Stability by cluster")
    assert column_texts(grid, 0) == ["Automatic", "2", "3", "4"]
    assert [grid.source.is_linked(row) for row in range(4)] == [True, False, False, False]
    user.click_cell(grid, 2, 0)
    assert user.results.k == 3 and user.results.labels.all()
    assert sentence(user).endswith("this is a cut of the tree, and the automatic answer has 3.")
    user.click_cell(grid, 0, 0)
    assert user.results.is_own_partition


def test_one_population_is_called_one_and_has_no_trust(user):
    show(user, one_population())
    assert sentence(user) == "No separate groups were found: the objects look like one population."
    assert user.canvas("Dendrogram").scene.stability is None
    assert headers(user.table(PORTRAITS))[:2] == ["Cluster", "Size"] and "Trust" not in headers(user.table(PORTRAITS))


def test_forty_clusters_fit_the_legend_which_still_selects(user):
    show(user, many_groups(40))
    assert sentence(user).startswith("40 clusters were found") and len(sentence(user)) < 70
    legend = user.find(QListWidget, "Legend")
    assert legend.count() == 40 and legend.verticalScrollBar().maximum() == 0
    QTest.mouseClick(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.item(39)).center())
    assert user.selected == set(np.flatnonzero(user.results.labels == 40).tolist())


def test_the_answer_is_told_while_its_stability_is_still_being_tested(pottery):
    user = pottery
    user.presenter.edit("Slow", lambda project: project.with_recipe(replicates=10_000))
    user.qtbot.waitUntil(lambda: sentence(user).endswith("Testing stability…"), timeout=120_000)
    assert sentence(user).startswith("3 clusters were found")
    user.presenter.computing.cancel()
    user.settle()
    assert sentence(user).startswith("3 clusters were found. Stability has not been tested.")
    assert user.find(QPushButton, "Test stability").isEnabled()


def test_the_clouds_wait_to_be_asked_for_on_a_large_table(user, monkeypatch):
    monkeypatch.setattr("archclust.controller.computing.REPEATED_UNASKED_UP_TO", 10)
    show(user, with_subgroups_and_a_stray())
    assert "cloud" not in sentence(user)
    user.presenter.choose_k(2)
    user.settle()
    assert user.results.find(BASELINE) is None
    assert sentence(user).endswith("has not been run.")
    user.click("Test stability")
    assert user.results.find(BASELINE) is not None
    assert "has not been run" not in sentence(user)
