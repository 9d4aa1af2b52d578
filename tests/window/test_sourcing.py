"""Sourcing finds in the window, with the steps of the manual's tutorial."""

import threading

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog, QLabel, QListWidget, QTreeWidget

from archclust.analysis.provenance import MEMBERSHIP
from archclust.analysis.sourcing.methods_text import sourcing_methods
from archclust.controller import computing
from archclust.model import edits
from archclust.model.messages import ArchClustError
from tests.scripting.test_sourcing import simulated
from tests.window.user import CTRL, LEFT, column_texts
from ui.commands import other_files


def words_in_sight(user):
    notes = user.find(QListWidget, "Notes")
    texts = [notes.item(place).text() for place in range(notes.count())]
    return " ".join(texts + [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()])


def lists_in_sight(user):
    return {box.accessibleName() for box in user.window.findChildren(QComboBox) if box.isVisible()}


def test_from_two_files_to_an_exported_table(user, monkeypatch):
    finds = user.write("finds.csv", simulated(2, 1, "F").drop(columns="Source").to_csv(index=False))
    chosen = iter([finds, user.write("outcrops.csv", simulated().to_csv(index=False))])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(next(chosen)), ""))
    user.will("Import", "Import", "Use as sources")
    user.click("Source finds…")
    user.file = user.folder / "sources.xlsx"
    user.click("Export the sources…")
    sheet = pd.read_excel(user.file, "Sourced finds").head(6)
    assert sheet["Attributed to"].tolist() == list("AABBCC") and {"Reason", "Rb (ppm)"} <= set(sheet)
    user.file = user.folder / "sources.pdf"
    user.click("Export the sources…")
    assert user.file.read_bytes().startswith(b"%PDF")


def test_finds_are_added_to_open_references(user):
    user.open(user.write("outcrops.csv", simulated().to_csv(index=False)))
    user.tab("Membership")
    user.file = user.write("finds.csv", simulated(1, 1, "F").drop(columns="Source").to_csv(index=False))
    user.will("Import", "Use as sources")
    user.click("Add finds from a file…")
    assert column_texts(user.table("Unknowns"), 1) == list("ABC")


def test_a_table_from_one_quarry_needs_no_column_of_sources(user):
    user.open(user.write("finds.csv", simulated(2, 1, "F").drop(columns="Source").to_csv(index=False)))
    user.tab("Membership")
    user.file = user.write("Quarry.csv", simulated().head(12).drop(columns="Source").to_csv(index=False))
    user.will("Import", "Use as sources")
    user.click("Use a reference library…")
    assert column_texts(user.table("Unknowns"), 1) == ["Quarry"] * 2 + ["matches none"] * 4


def test_finds_are_counted_by_numbered_levels_and_not_by_columns_that_they_lack(user):
    finds = simulated(2, 1, "F").drop(columns="Source")
    finds["Niveau"] = [1, 2, 10, 10, 2, 2]
    finds["Weight (g)"] = [1.5, 2.2, 3.1, 0.4, 7.0, 2.6]
    user.open(user.write("finds.csv", finds.to_csv(index=False)))
    user.tab("Membership")
    user.file = user.write("outcrops.csv", simulated().to_csv(index=False))
    user.will("Import", "Use as sources")
    user.click("Use a reference library…")
    user.tab("Sources")
    assert user.find(QComboBox, "Count by").count() == 2
    user.choose("Count by", "Niveau")
    assert user.canvas("Finds by source").scene.titles == ["1 (1)", "2 (3)", "10 (2)"]


def test_a_saved_project_is_a_library_under_its_files_name_and_no_table_to_append(user):
    user.example("Obsidian (simulated)")
    credit = user.project.credit
    user.file = user.folder / "Outcrops.archclust"
    user.press(Qt.Key.Key_S, CTRL)
    user.open(user.write("finds.csv", simulated(2, 1, "F").drop(columns="Source").to_csv(index=False)))
    user.file = user.folder / "Outcrops.archclust"
    for command in (other_files.append, other_files.join, other_files.join_catalogue):
        with pytest.raises(ArchClustError, match=r"is a project, not a table.*Use a reference library"):
            command(user.presenter)
    user.tab("Membership")
    user.click("Use a reference library…")
    assert [(library.title, library.credit) for library in user.project.libraries] == [("Outcrops", credit)]


def test_the_plot_and_the_methods_use_the_variables_that_the_finds_have(user):
    user.open(user.write("outcrops.csv", simulated().to_csv(index=False)))
    user.tab("Elements")
    first = user.canvas("Element plot").scene
    lacking = [first.x.title, first.y.title]
    user.tab("Membership")
    user.file = user.write("finds.csv", simulated(1, 1, "F").drop(columns=["Source", *lacking]).to_csv(index=False))
    user.will("Import", "Use as sources")
    user.click("Add finds from a file…")
    assert "on 3 variables (" in sourcing_methods(user.project, user.presenter.computing.verdicts, "")
    user.tab("Elements")
    assert user.canvas("Element plot").scene.unknown.sum() == 3
    user.click("Find the best pair")
    assert user.canvas("Element plot").scene.unknown.sum() == 3


def test_the_biplot_says_that_it_cannot_place_finds_with_few_variables(user):
    finds = simulated(1, 1, "F").iloc[:, [0, 2, 3]]
    user.open(user.write("both.csv", pd.concat([simulated(), finds]).to_csv(index=False)))
    user.tab("Membership")
    user.will("Make groups")
    user.click("From a column…")
    user.tab("Biplot")
    assert "Not drawn, for lacking over half of the variables: 3 finds." in words_in_sight(user)


def test_verdicts_do_not_wait_for_the_clustering(user, monkeypatch):
    user.example("Obsidian (simulated)")
    may_cluster = threading.Event()
    analyse = computing.analyse

    def held_up(*arguments):
        may_cluster.wait()
        return analyse(*arguments)

    monkeypatch.setattr(computing, "analyse", held_up)
    before = user.presenter.computing.verdicts
    try:
        user.presenter.edit("Untick", edits.tick_variables, ["Zr"], False)
        user.qtbot.waitUntil(lambda: user.presenter.computing.verdicts is not None, timeout=60_000)
        assert user.presenter.computing.verdicts is not before and not user.presenter.computing.is_current
    finally:
        may_cluster.set()
    user.settle()


def test_finds_are_sourced_where_the_clustering_is_refused(user):
    user.example("Obsidian (simulated)")
    user.presenter.controller.apply("Too many clusters", user.project.with_recipe(k=500))
    user.choose("Test", "Hotelling's T²")
    user.choose("Test", "Calibrated")
    assert user.results is None
    assert "51 come from 5 sources" in words_in_sight(user) and "The verdicts stand" in words_in_sight(user)
    assert column_texts(user.table("Unknowns"), 1).count("matches none") == 4
    assert user.canvas("Against its likeliest sources").scene
    user.click("Accept")
    assert column_texts(user.table("Unknowns"), 2).count("") == 9
    user.file = user.folder / "sources.xlsx"
    user.click("Export the sources…")
    assert (pd.read_excel(user.file, "Sourced finds")["Verdict"] == "ambiguous").sum() == 5


def test_the_tutorial(user):
    user.example("Obsidian (simulated)")
    assert "Of 60 finds, 51 come from 5 sources, 5 are ambiguous and 4 match none." in words_in_sight(user)
    assert "Test" in lists_in_sight(user) and "Method" not in lists_in_sight(user)
    assert "held out in turn" in words_in_sight(user) and "cluster" not in words_in_sight(user).lower()

    table = user.table("Unknowns")
    verdicts = column_texts(table, 1)
    user.click_cell(table, verdicts.index("matches none"), 0)
    (key,) = user.selected
    assert user.canvas("Against its likeliest sources").scene.key == key
    assert len(column_texts(user.table("Nearest references"), 0)) == 10

    before = user.results.find(MEMBERSHIP)
    user.click_cell(table, verdicts.index("ambiguous"), 0)

    def lake_east(dialog):
        user.choose("Source", "Lake East", dialog)
        user.click("Record", dialog)

    user.will(lake_east)
    user.click("Overrule…")
    assert "52 come from 5 sources, 4 are ambiguous and 4 match none" in words_in_sight(user)
    assert user.results.find(MEMBERSHIP) is before
    user.click("Withdraw")
    assert not user.project.decisions

    user.tab("Sources")
    user.choose("Count by", "Level")
    counts = user.table("Sources")
    assert column_texts(counts, 5)[column_texts(counts, 0).index("matches none")] == "4"
    assert user.canvas("Finds by source").scene.titles == ["Level 1 (18)", "Level 2 (21)", "Level 3 (21)"]

    user.tab("Elements")
    scene = user.canvas("Element plot").scene
    assert {"Black Ridge", "matches none"} <= {entry.text for entry in scene.legend} and not scene.in_front.any()
    user.tab("Overview")
    assert "Method" in lists_in_sight(user) and "Test" not in lists_in_sight(user)


def test_unticking_a_group_takes_it_out_of_the_references(user):
    user.example("Obsidian (simulated)")
    legend = user.find(QTreeWidget, "Legend")
    box = legend.visualItemRect(legend.topLevelItem(0))
    QTest.mouseClick(legend.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    user.settle()
    found = user.results.find(MEMBERSHIP)
    assert "Black Ridge" not in found.groups and found.is_find.sum() == 78
    user.press(Qt.Key.Key_Z, CTRL)
    assert "Black Ridge" in user.results.find(MEMBERSHIP).groups


def test_hotellings_test_is_a_choice_with_its_distances(user):
    user.example("Obsidian (simulated)")
    user.choose("Test", "Hotelling's T²")
    assert "Too small or too uniform to test" in words_in_sight(user)
    user.enter("Components", "3")
    assert "Black Ridge\ndistance" in [field.header for field in user.table("Unknowns").source.table.fields]
