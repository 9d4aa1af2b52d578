"""docs/tutorial.md, step by step."""

import re
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTreeWidget

from tests.window.user import LEFT, column_texts
from ui.views.finding import Finding


def sentence(user):
    return next(each for each in user.window.findChildren(Finding) if each.isVisible()).text.text()


def test_the_tutorial_can_be_followed(user):
    user.click("Romano-British pottery")
    user.choose("Method", "Ward")
    assert "With K = 3, all clusters are highly stable" in sentence(user)
    biplot, tree = user.canvas("Biplot"), user.canvas("Dendrogram")
    assert user.results.names[biplot.scene.hollow].tolist() == ["P11"]
    user.lasso(biplot, range(35, 45))
    assert user.selected == set(np.flatnonzero(user.results.labels == 3).tolist())
    user.press(Qt.Key.Key_Escape)

    user.drag(
        tree,
        [(tree.view.x(x), tree.view.top + 40) for x in (tree.scene.handle, user.results.tree.heights[-5:-3].mean())],
    )
    assert re.search(r"K = 5, .* \d, \d and \d are doubtful.* unstructured cloud does as well", sentence(user))
    user.tab("Stability")
    curve = user.canvas("Stability by K")
    user.click_at(curve, curve.view.x(3), curve.view.y(0.95))
    user.tab("Clusters", "Cross-table")
    user.choose("Compare the clusters with", "Region")
    assert "1.00" in user.table("By Region").source.table.note
    user.tab("Compare")
    assert "45 of 45 objects stay in the same cluster under all 12 recipes" in sentence(user)
    user.tab("What does it hang on?")
    assert "in 1 of 9 cases" in sentence(user) and "Without CaO" in sentence(user)

    user.tab("Membership")
    user.click("Groups from the clusters")
    table = user.table("Group membership")
    assert [name for name, mark in zip(column_texts(table, 0), column_texts(table, 3)) if mark] == ["P01", "P11"]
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
    assert "Ward, J. H. (1963)" in QApplication.clipboard().text()
    assert (user.folder / "figure.pdf").exists() and (user.folder / "figure.archclust").exists()


def test_every_link_and_picture_of_the_docs_exists():
    for page in [Path("README.md"), *Path("docs").glob("*.md")]:
        targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page
