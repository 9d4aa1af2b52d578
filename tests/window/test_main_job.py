import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QListWidget, QTabWidget, QToolTip, QTreeWidget
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import adjusted_rand_score

from archclust.analysis.results import STABILITY
from archclust.engine.catalogue import METHODS
from archclust.figures.find_profile import FIND_PROFILE
from archclust.figures.rock_diagrams import ALKALI_SILICA_PLOT, POTASSIUM_SILICA_PLOT
from archclust.figures.sources import SOURCES_CHART
from archclust.figures.spider import RARE_EARTH_PLOT
from tests.window.user import CTRL, LEFT, PLAIN, SHIFT, column_texts, headers
from ui.views.finding import Finding
from ui.views.plot import Plot
from ui.workspace import TABS

POTTERY = pd.read_csv("resources/examples/pottery.csv")
# It has no silica, no rare earths and no finds.
NOT_FOR_POTTERY = (ALKALI_SILICA_PLOT, POTASSIUM_SILICA_PLOT, RARE_EARTH_PLOT, SOURCES_CHART, FIND_PROFILE)


def members(user, label):
    return set(user.results.keys[user.results.labels == label].tolist())


def is_marked(user, canvas):
    """Whether the selection makes a visible difference to the view."""
    marked, selection = canvas.grab().toImage(), user.presenter.controller.selection
    user.press(Qt.Key.Key_Escape)
    plain = canvas.grab().toImage()
    user.presenter.controller.select(selection)
    user.settle()
    return marked != plain


def every_page(user):
    for tab in TABS:
        user.tab(tab.title)
        inner = [pages for pages in user.window.workspace.tabs.findChildren(QTabWidget) if pages.isVisible()]
        if not inner or not inner[0].tabBar().isVisible():
            yield tab.title
            continue
        for index in range(inner[0].count()):
            user.tab(inner[0].tabText(index))
            yield tab.title


def test_from_a_workbook_to_a_reopened_project(user):
    POTTERY.to_excel(user.folder / "kilns.xlsx", index=False)
    user.open(user.folder / "kilns.xlsx")
    assert user.results.k == 3 and adjusted_rand_score(POTTERY.Region, user.results.labels) == 1
    assert user.window.findChild(Finding).text.text() == "3 clusters were found, all highly stable."

    user.choose("Method", "Ward")
    assert user.window.findChild(Finding).text.text() == "All 3 clusters are highly stable; this is the suggested K."
    user.choose("Transform", "log₁₀")
    tree = user.canvas("Dendrogram")
    heights, view = user.results.tree.heights, tree.view
    start, goal = view.x(tree.scene.handle), view.x((heights[-4] + heights[-5]) / 2)
    user.drag(tree, [(x, view.top + 40) for x in np.linspace(start, goal, 12)])
    expected = cut_tree(linkage(np.log10(POTTERY.iloc[:, -9:]), "ward"), 5).ravel()
    assert user.results.k == 5 and adjusted_rand_score(expected, user.results.labels) == 1
    assert [step.label for step in user.presenter.controller.undoable] == [
        "Change “Method”",
        "Change “Transform”",
        "Choose K",
    ]

    user.lasso(user.canvas("Biplot"), members(user, 1), margin=2)
    assert user.selected >= members(user, 1) and len(user.selected) < 30
    assert all(is_marked(user, user.canvas(title)) for title in ("Dendrogram", "Heatmap", "Biplot"))
    user.tab("Data")
    assert {row for row in range(45) if user.editor.source.is_linked(row)} == user.selected

    user.file = user.folder / "out"
    user.press(Qt.Key.Key_E, CTRL)
    sheet = pd.read_excel(user.folder / "out.xlsx", "Memberships")
    assert sheet.Cluster.tolist() == user.results.labels.tolist()
    names = openpyxl.load_workbook(user.folder / "out.xlsx").sheetnames
    assert {"Data", "Stability by K", "Stability by cluster", "Stability by object", "Settings"} <= set(names)

    before = user.results
    user.file = user.folder / "kilns"
    user.press(Qt.Key.Key_S, CTRL)
    assert not user.window.isWindowModified()
    user.menu("File", "Close")
    (user.folder / "kilns.xlsx").unlink()
    user.click("kilns.archclust")
    assert user.project.recipe == before.project.recipe
    assert np.array_equal(user.results.stability_at_k.reliability, before.stability_at_k.reliability)


def test_a_dropped_file_opens(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(user.write("a.csv", POTTERY.to_csv(index=False))))])
    user.will("Import")
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    user.settle()
    assert len(user.results.keys) == 45


def test_a_branch_a_block_and_the_legend_all_select(pottery):
    user = pottery
    user.tab("Dendrogram")
    tree = user.canvas("Dendrogram")
    nodes = user.results.tree.nodes
    node = nodes.children[-1, 0]
    user.click_at(tree, tree.view.x(tree.scene.heights[-1]) + 12, tree.view.y(nodes.middles[node]))
    assert user.selected == set(user.results.tree.leaves(node).tolist())

    user.tab("Heatmap")
    heat, order = user.canvas("Heatmap"), user.results.tree.order
    user.drag(heat, [(heat.view.x(3), heat.view.y(3)), (heat.view.x(8), heat.view.y(8))])
    assert user.selected == set(order[3:9].tolist())
    user.drag(heat, [(heat.view.x(20), heat.view.y(20)), (heat.view.x(23), heat.view.y(23))], SHIFT)
    user.drag(heat, [(heat.view.x(3), heat.view.y(3)), (heat.view.x(5), heat.view.y(5))], CTRL | SHIFT)
    assert user.selected == {*order[6:9].tolist(), *order[20:24].tolist()}

    legend = user.find(QTreeWidget, "Legend")
    QTest.mouseClick(legend.viewport(), LEFT, pos=legend.visualItemRect(legend.topLevelItem(1)).center())
    assert user.selected == members(user, 2)


def test_hovering_names_the_object_as_plain_text(user):
    user.open(user.write("a.csv", "Sample,Rb,Sr\n<b>x</b>,1,9\nb,5,2\nc,3,4\nd,9,7\n"))
    plot = user.canvas("Biplot")
    x, y = plot.scene.on_page(plot.view)
    QTest.mouseMove(plot.viewport(), QPoint(round(x[0]), round(y[0])))
    assert "&lt;b&gt;x&lt;/b&gt;\nCluster 1" in QToolTip.text()
    QToolTip.hideText()
    user.qtbot.waitUntil(lambda: not QToolTip.isVisible())


def test_zooming_keeps_the_spot_and_a_double_click_shows_all(pottery):
    pottery.tab("Biplot")
    plot = pottery.canvas("Biplot")
    whole, spot = plot.view, QPointF(plot.view.left + 200, plot.view.top + 100)
    plot.zoom_by(3, spot)
    pottery.settle()
    assert plot.view.value_at(spot.x(), spot.y()) == pytest.approx(whole.value_at(spot.x(), spot.y()), abs=1)
    assert np.ptp(plot.view.xs) == pytest.approx(np.ptp(whole.xs) / 3, rel=0.05)
    QTest.mouseDClick(plot.viewport(), LEFT)
    pottery.settle()
    assert plot.view == whole


def test_stability_tab_chooses_k_and_sorts_its_objects(ward_pottery):
    user = ward_pottery
    user.tab("Stability")
    curve = user.canvas("Stability by K")
    user.click_at(curve, curve.view.x(6), curve.view.y(0.5))
    assert user.results.k == 6
    table = user.table("Stability by object")
    column = headers(table).index("P3 %")
    user.click_header(table, column)
    shown = [float(text) for text in column_texts(table, column)]
    assert shown == sorted(np.round(100 * user.results.find(STABILITY).at(3).reliability))
    user.click("Select doubtful")
    assert user.selected == set(np.flatnonzero(user.results.stability_at_k.reliability < 0.8).tolist()) != set()
    user.click_cell(user.table("Stability by cluster"), 2, 3)
    assert user.results.k == 4 and user.selected == members(user, 2)
    user.click("Suggested")
    assert user.results.k == 3


def test_steps_are_added_in_order_and_nonsense_is_ruled_out(ward_pottery):
    user = ward_pottery
    user.choose("Transform", "Closure")
    user.click("Steps")
    user.will(user.pick("Centred"))
    user.click("Add a step")
    assert user.project.recipe.transform == ("closure", "clr")
    assert user.find(QComboBox, "Distance").currentText() == "Aitchison"
    user.will("OK")
    user.click("Do the step earlier")
    assert "cannot follow" in user.messages[-1] and user.project.recipe.transform == ("closure", "clr")

    user.choose("Method", "k-means")
    box = user.find(QComboBox, "Distance")
    box.showPopup()
    item = box.model().item(box.findText("Manhattan"))
    assert not item.isEnabled() and "needs a distance of Euclidean type" in item.toolTip()
    box.hidePopup()


def test_variables_are_ticked_and_a_refusal_can_be_undone(pottery):
    user = pottery
    variables = user.find(QListWidget, "Variables")
    QTest.mouseClick(
        variables.viewport(), LEFT, pos=variables.visualItemRect(variables.item(0)).topLeft() + QPoint(9, 9)
    )
    user.settle()
    assert "Al2O3" not in user.results.prepared.measured.names
    user.click("None")
    assert user.results is None and user.canvas("Biplot").scene is None
    user.click("Undo")
    assert len(user.results.prepared.measured.names) == 8


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "gaussian", "adaptive", "centroid", "consensus"])
def test_no_view_is_blank_or_stale_under_any_kind_of_method(ward_pottery, method):
    user = ward_pottery
    user.presenter.edit("Quicker", lambda project: project.with_recipe(replicates=10, max_k=4, k=3))
    user.settle()
    user.menu("Groups", "Make from the clusters")
    user.choose("Method", METHODS[method].title)
    for _ in every_page(user):
        for plot in (plot for plot in user.window.findChildren(Plot) if plot.isVisible()):
            if plot.figure not in NOT_FOR_POTTERY and (method, plot.figure.title) != ("consensus", "Sensitivity"):
                assert plot.canvas.scene, plot.figure.title
                assert getattr(plot.canvas.scene, "results", user.results).recipe.method == method


def test_variables_can_be_clustered_on_every_page(ward_pottery):
    user = ward_pottery
    user.click("More")
    user.choose("Cluster", "Variables")
    assert len(set(every_page(user))) == len(TABS)
    user.tab("Dendrogram")
    assert "Fe2O3" in user.canvas("Dendrogram").scene.names


def test_a_distance_matrix_opens_with_principal_coordinates(user):
    user.open(user.write("d.csv", ",a,b,c,d,e\na,0\nb,2,0\nc,6,5,0\nd,10,9,4,0\ne,9,8,5,3,0\n"))
    user.choose("Method", "Single linkage")
    assert user.results.tree.heights.tolist() == [2, 3, 4, 5]
    assert user.canvas("Biplot").scene.x.title.startswith("PCo1")
    assert len(set(every_page(user))) == len(TABS)


def test_a_pinned_result_is_crossed_with_the_next(ward_pottery):
    user = ward_pottery
    user.tab("Clusters", "Cross-table")
    user.click("Pin this result")
    pinned = user.results.labels
    user.choose("Method", "k-means")
    user.enter("Number of clusters", "4")
    grid = user.table("By Ranks · Ward, K = 3")
    assert f"{adjusted_rand_score(pinned, user.results.labels):.2f}" in grid.source.table.note
    user.click_cell(grid, 0, 1)
    assert user.selected == set(np.flatnonzero((pinned == 1) & (user.results.labels == 1)).tolist())


def test_compare_shows_the_log_ratio_outlier_and_adopts_a_recipe(user):
    user.example("Glass")
    user.choose("Method", "Ward")
    user.tab("Compare")
    grid = user.table("Recipes")
    assert "SIM17 is an outlier under" in grid.source.table.note and "clr" in grid.source.table.note
    user.click_cell(grid, column_texts(grid, 0).index("clr · Ward"), 0)
    assert (user.project.recipe.transform, user.results.k) == (("clr",), 2)
    strips = user.canvas("Recipes")
    user.click_at(strips, strips.view.left - 20, strips.view.y(len(strips.scene.titles) - 1))
    assert user.project.recipe.method == "consensus"


def test_cancel_stops_a_long_study_and_the_button_resumes_it(pottery):
    user = pottery
    user.presenter.edit("Slow", lambda project: project.with_recipe(method="gaussian", replicates=10_000, k=3))
    user.qtbot.waitUntil(
        lambda: user.window.status.cancel.isVisible() and user.presenter.computing.is_running(STABILITY),
        timeout=120_000,
    )
    user.click("Cancel")
    assert user.results.k == 3 and not user.results.stability_at_k
    QTest.mouseClick(user.window.findChild(Finding).start, LEFT)
    assert user.presenter.computing.is_running(STABILITY)


def test_the_theme_is_remembered_and_redraws_the_figures(pottery):
    pottery.menu("View", "Theme", "Dark")
    assert pottery.canvas("Biplot").grab().toImage().pixelColor(2, 2).lightness() < 60
    assert pottery.window.preferences.value("theme") == "dark"
    pottery.menu("View", "Theme", "Light")
    assert pottery.canvas("Biplot").grab().toImage().pixelColor(2, 2).lightness() > 240


def test_every_page_fits_a_small_screen(pottery):
    for _ in every_page(pottery):
        least = pottery.window.minimumSizeHint()
        assert least.width() <= 1366 and least.height() <= 700
