"""docs/tutorial.md, step by step."""

import re

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTreeWidget

from archclust.analysis.provenance import MEMBERSHIP
from tests.window.user import LEFT, column_texts, headers
from ui.views.finding import Finding


def sentence(user):
    return next(each for each in user.window.findChildren(Finding) if each.isVisible()).text.text()


def test_the_tutorial_can_be_followed(user):
    user.click("Romano-British pottery")
    assert sentence(user) == "3 clusters were found, all highly stable."
    portraits = user.table("What sets the clusters apart")
    first, second, _ = column_texts(portraits, headers(portraits).index("What sets it apart"))
    assert first.startswith("high CaO") and second.startswith("high MgO")
    plot_column = headers(portraits).index("Best plot")
    assert column_texts(portraits, plot_column)[1] == "MgO–CaO"
    user.click_cell(portraits, 1, plot_column)
    assert user.canvas("Element plot").scene.x.title == "MgO (wt%)" and user.selected == set(range(21, 35))
    user.tab("Overview")
    user.lasso(user.canvas("Biplot"), range(35, 45))
    assert user.selected == set(np.flatnonzero(user.results.labels == 3).tolist())
    user.press(Qt.Key.Key_Escape)

    user.tab("Stability")
    jaccards = column_texts(user.table("Stability of each cluster"), 2)
    assert len(jaccards) == 3 and min(map(float, jaccards)) > 0.85 and len(user.results.stability_at_k.found) == 50
    user.enter("Number of clusters", "5")
    assert re.match(r"[1-4] of the 5 clusters (is|are) stable; this is a cut of the tree", sentence(user))
    user.click("Automatic")
    user.tab("Clusters", "Cross-table")
    user.choose("Rows", "Region")
    assert "1.00" in user.table("By Region").source.table.note
    user.tab("Compare")
    assert sentence(user) == "Asked for 3 clusters, all 12 other recipes give nearly the automatic ones."
    user.tab("What does it hang on?")
    assert len(column_texts(user.table("Sensitivity"), 0)) == 9

    user.tab("Membership")
    user.click("Groups from the clusters")
    table = user.table("Group membership")
    assert len(column_texts(table, 0)) == 45 and not user.results.find(MEMBERSHIP).misfits.any()
    legend = user.find(QTreeWidget, "Legend")
    user.will(lambda dialog: user.enter("Name", "Gloucester", dialog))
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.topLevelItem(0)).center())
    user.settle()
    user.click_cell(table, 4, 0)
    user.menu("Groups", "Mark selection as unknown")
    user.tab("Unknowns")
    assert [column_texts(user.table("Unknowns"), column) for column in (0, 1)] == [["P05"], ["Gloucester"]]
    user.tab("Elements")
    user.click("Find the best pair")
    assert user.canvas("Element plot").scene.unknown.sum() == 1

    def save_biplot(dialog):
        user.choose(dialog.choice, "Biplot")
        user.choose(dialog.size_choice, "One column (85 mm)")
        user.click("Save as…", dialog)

    user.file = user.folder / "figure"
    user.will(save_biplot, "Copy")
    user.menu("File", "Export", "One figure")
    user.menu("File", "Export", "Methods paragraph")
    user.menu("File", "Save")
    methods = QApplication.clipboard().text()
    assert "found by the automatic method" in methods and "Durbin, B. P." in methods
    assert (user.folder / "figure.pdf").exists() and (user.folder / "figure.archclust").exists()
