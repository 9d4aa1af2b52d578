"""Setting figures up, keeping them and printing a plate, by clicks alone."""

from pypdf import PdfReader
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QColorDialog, QPushButton, QTreeWidget

from archclust.figures.layers import Text
from archclust.figures.layout import compose
from tests.window.user import LEFT, column_texts, headers
from ui.dialogs.classes import OUTLINE_COLUMN, SHOW_COLUMN

AXES_BUTTON = "Type the limits and titles of the axes…"
KEEP_BUTTON = "Keep this figure under a name…"


def make_groups(user):
    def choose(dialog):
        user.choose("Column", "Kiln", dialog)
        user.click("Make groups", dialog)

    user.will(choose)
    user.menu("Groups", "Make from a column")
    return [group.name for group in user.project.groups]


def click_row(user, dialog, name, column):
    tree = user.find(QTreeWidget, "Groups", dialog)
    (item,) = tree.findItems(name, Qt.MatchFlag.MatchExactly)
    cell = tree.visualRect(tree.indexFromItem(item, column))
    QTest.mouseClick(tree.viewport(), LEFT, pos=QPoint(cell.left() + 9, cell.center().y()))
    user.settle()


def keep(user, name, *answers):
    user.will(lambda dialog: user.enter("Name", name, dialog), *answers)
    user.click(KEEP_BUTTON)


def test_two_figures_with_the_same_named_ellipses_make_one_plate(ward_pottery, monkeypatch):
    user = ward_pottery
    names = make_groups(user)
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#123456"))
    user.tab("Elements")

    def set_groups(dialog):
        user.click("Outline none", dialog)
        click_row(user, dialog, names[0], OUTLINE_COLUMN)
        click_row(user, dialog, names[1], OUTLINE_COLUMN)
        click_row(user, dialog, names[2], SHOW_COLUMN)
        click_row(user, dialog, names[4], 0)
        user.click("Move up", dialog)
        user.click("Colour…", dialog)
        user.menu("Cross", within=user.find(QPushButton, "Symbol", dialog).menu())
        user.click("Print the names in place of the legend", dialog)
        assert not user.find(QCheckBox, "Show the finds", dialog).isEnabled()
        user.click("Close", dialog)

    user.will(set_groups)
    user.click("Groups…")
    scene = user.canvas("Element plot").scene
    assert [outline.label for outline in scene.outlines] == [1, 2] and scene.shown.sum() == 43
    assert (scene.colouring.looks[5].colour, scene.colouring.looks[5].symbol) == ("#123456", 7)

    def type_axes(dialog):
        user.will("OK")
        user.enter("Up: from", "0", dialog)
        assert "log axis" in user.messages[-1] and dialog.isVisible()
        user.click("Clear", dialog)
        user.enter("Up: title", "My title", dialog)

    user.will(type_axes)
    user.click(AXES_BUTTON)
    keep(user, "Pair")
    user.tab("Biplot")
    assert not user.find(QCheckBox, "Trust").isEnabled()
    keep(user, "Components")
    user.choose("Outlines", "95% ellipses")
    keep(user, "Components", "Replace")

    def export(dialog):
        dialog.plate_list.list.setCurrentRow(1)
        user.click("Earlier", dialog)
        user.qtbot.waitUntil(lambda: dialog.caption.toPlainText().startswith("(a) Components"), timeout=60_000)
        assert "95%" in dialog.caption.toPlainText()
        user.file = user.folder / "plate.pdf"
        user.click("Save as…", dialog)

    user.will(export)
    user.menu("File", "Export", "Kept figures")
    text = PdfReader(user.folder / "plate.pdf").pages[0].extract_text()
    assert [text.count(name) for name in names] == [2, 2, 0, 1, 1]
    assert text.index(names[4]) < text.index(names[3]) and text.index("PC1") < text.index("My title")

    def delete(dialog):
        user.choose("Figure", "Kept: Pair", dialog)
        user.will("Delete")
        user.click("Delete", dialog)
        user.click("Take its settings", dialog)

    user.choose("Outlines", "Hulls")
    user.will(delete)
    user.menu("File", "Export", "Kept figures")
    assert [kept.name for kept in user.project.view.kept] == ["Components"]
    assert user.canvas("Biplot").scene.outlines[0].is_ellipse


def test_the_selected_are_labelled_until_their_labels_are_removed(ward_pottery):
    user = ward_pottery
    user.tab("Biplot")
    canvas = user.canvas("Biplot")

    def named():
        layers = compose(canvas.scene, 900, 500).inside
        return {layer.text for layer in layers if isinstance(layer, Text)} & set(user.project.table.ids)

    x, y = canvas.scene.on_page(canvas.view)
    user.click_at(canvas, x[7], y[7])
    (key,) = user.selected
    user.click("Label selected")
    assert named() == {user.project.table.ids[key]}
    user.click("Remove labels")
    assert not named()


def test_the_tables_are_of_the_groups_once_there_are_groups(ward_pottery):
    user = ward_pottery
    names = make_groups(user)
    user.tab("Clusters", "Means")
    means = user.table("Group means")
    assert headers(means)[1] == f"{names[0]} n = 21" and " ± " in column_texts(means, 1)[0]
    user.choose("Summarise by", "Region")
    assert len(headers(user.table("Means by Region"))) == 4
    user.tab("Cross-table")
    cross = user.table("Group by Region")
    assert headers(cross) == ["Region", *names, "Total"] and column_texts(cross, 6)[-1] == "45"
    user.click_cell(cross, 0, 1)
    assert user.selected == user.project.groups[0].keys


def test_the_list_of_groups_can_be_closed_while_redrawing_waits(pottery):
    user = pottery
    user.tab("Elements")

    def close_at_once(dialog):
        dialog.pane.touch()
        dialog.accept()

    user.will(close_at_once)
    button = user.find(QPushButton, "Groups…")
    user.presenter._timer.setInterval(200)  # as when figures ahead in the queue are slow
    button.click()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not user.presenter.is_settled
    user.presenter._timer.setInterval(0)
    user.settle()
