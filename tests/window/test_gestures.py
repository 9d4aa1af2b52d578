"""Each gesture that docs/window.md lists for a figure, by real mouse and key events."""

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.window.user import CTRL, LEFT, PLAIN, SHIFT
from ui.views import picture_view

ALT = Qt.KeyboardModifier.AltModifier
MIDDLE = Qt.MouseButton.MiddleButton


def open_figure(user, title):
    user.tab(title)
    canvas = user.canvas(title)
    canvas.setFocus()
    return canvas


def turn_wheel(user, canvas, at, notches, modifier=PLAIN):
    on_screen = canvas.viewport().mapToGlobal(at)
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(at, on_screen, QPoint(), turn, Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase(0), False)
    QApplication.sendEvent(canvas.viewport(), event)
    user.settle()


def middle_of(canvas):
    view = canvas.view
    return QPointF(view.left + view.width / 2, view.top + view.height / 2)


def drag_with_middle_button(user, canvas, by):
    start = middle_of(canvas).toPoint()
    QTest.mousePress(canvas.viewport(), MIDDLE, PLAIN, start)
    QTest.mouseMove(canvas.viewport(), start + by)
    QTest.mouseRelease(canvas.viewport(), MIDDLE, PLAIN, start + by)
    user.settle()


def picture(canvas):
    return canvas.grab().toImage()


def test_a_click_replaces_adds_toggles_and_removes(pottery):
    user = pottery
    tree = open_figure(user, "Dendrogram")
    first, second, third = user.results.keys[user.results.tree.order[:3]].tolist()
    for row, modifier, expected in [
        (0, PLAIN, {first}),
        (1, SHIFT, {first, second}),
        (2, CTRL, {first, second, third}),
        (2, CTRL, {first, second}),
        (0, CTRL | SHIFT, {second}),
        (1, ALT, set()),
    ]:
        user.click_at(tree, tree.view.right + 10, tree.view.y(row), modifier)
        assert user.selected == expected


def test_the_wheel_zooms_about_the_pointer_and_back_to_the_whole(pottery):
    plot = open_figure(pottery, "Biplot")
    whole = plot.view
    before = picture(plot)
    at = QPointF(whole.left + 200, whole.top + 100)
    turn_wheel(pottery, plot, at, 2)
    assert np.ptp(plot.view.xs) == pytest.approx(np.ptp(whole.xs) / 1.6, rel=0.03)
    x, y = whole.value_at(at.x(), at.y())
    assert (plot.view.x(x), plot.view.y(y)) == pytest.approx((at.x(), at.y()), abs=8)  # the scroll bars take room
    turn_wheel(pottery, plot, at, -5)
    assert plot.view == whole and plot.zoom() is None
    assert picture(plot) == before


def test_the_wheel_over_a_trees_names_zooms_its_rows_and_stops_at_four(pottery):
    tree = open_figure(pottery, "Dendrogram")
    whole = tree.view
    at = QPointF(whole.right + 20, whole.y(10))
    turn_wheel(pottery, tree, at, 30)
    closest = tree.view
    assert np.ptp(closest.ys) == pytest.approx(4) and min(closest.ys) < 10 < max(closest.ys)
    assert closest.xs == pytest.approx(whole.xs)
    assert tree.verticalScrollBar().isVisible() and not tree.horizontalScrollBar().isVisible()
    turn_wheel(pottery, tree, at, 2)
    assert tree.view.ys == pytest.approx(closest.ys)


def test_keys_and_buttons_zoom_and_zero_or_a_double_click_shows_all(pottery):
    user = pottery
    heat = open_figure(user, "Heatmap")
    whole = heat.view
    for key, times in [(Qt.Key.Key_Plus, 1.6), (Qt.Key.Key_Equal, 1.6**2), (Qt.Key.Key_Minus, 1.6), (Qt.Key.Key_0, 1)]:
        user.press(key)
        assert np.ptp(heat.view.xs) == pytest.approx(np.ptp(whole.xs) / times)
    user.click("Zoom in (+)")
    assert heat.zoom()
    QTest.mouseDClick(heat.viewport(), LEFT)
    user.settle()
    assert heat.view == whole and not heat.verticalScrollBar().isVisible()


def test_arrows_shift_wheel_and_scroll_bars_move_a_zoomed_figure(pottery):
    user = pottery
    heat = open_figure(user, "Heatmap")
    turn_wheel(user, heat, middle_of(heat), 6)
    side = np.ptp(heat.view.xs)

    def moved_by(gesture):
        before = heat.view
        gesture()
        user.settle()
        assert np.ptp(heat.view.xs) == pytest.approx(side)
        shares = (heat.view.xs[0] - before.xs[0]) / side, (heat.view.ys[0] - before.ys[0]) / side
        return pytest.approx(shares, abs=0.002)

    bar = heat.verticalScrollBar()
    below_the_slider = QPoint(bar.width() // 2, bar.height() - 30)
    assert moved_by(lambda: user.press(Qt.Key.Key_Right)) == (0.1, 0)
    assert moved_by(lambda: user.press(Qt.Key.Key_Up)) == (0, -0.1)
    assert moved_by(lambda: turn_wheel(user, heat, middle_of(heat), -1, SHIFT)) == (0, 0.12)
    assert moved_by(lambda: QTest.mouseClick(bar, LEFT, pos=below_the_slider)) == (0, 1)


def test_the_middle_button_carries_the_figure_as_far_as_its_edge(pottery):
    user = pottery
    heat = open_figure(user, "Heatmap")
    turn_wheel(user, heat, middle_of(heat), 4)
    before = heat.view
    drag_with_middle_button(user, heat, QPoint(40, -25))
    assert (heat.view.x(20) - before.x(20), heat.view.y(20) - before.y(20)) == pytest.approx((40, -25))
    drag_with_middle_button(user, heat, QPoint(3000, 3000))
    assert (heat.view.xs[0], heat.view.ys[1]) == pytest.approx((-0.5, -0.5))
    assert heat.horizontalScrollBar().value() == heat.verticalScrollBar().value() == 0
    assert not user.selected


def test_a_zoom_lasts_through_a_resize_and_a_new_k_and_clicks_still_hit(pottery):
    user = pottery
    tree = open_figure(user, "Dendrogram")
    turn_wheel(user, tree, middle_of(tree), 4)
    rows = tree.view.ys
    user.window.resize(1200, 650)
    user.presenter.choose_k(5)
    user.settle()
    assert tree.view.ys == pytest.approx(rows)
    row = round(np.mean(rows))
    user.click_at(tree, tree.view.right + 10, tree.view.y(row))
    assert user.selected == {user.results.keys[user.results.tree.order[row]]}


def test_a_zoomed_point_is_painted_where_the_scene_puts_it(pottery):
    plot = open_figure(pottery, "Biplot")
    x, y = plot.scene.on_page(plot.view)
    turn_wheel(pottery, plot, QPointF(x[0], y[0]), 8)
    x, y = plot.scene.on_page(plot.view)
    colour = plot.scene.style.colour(pottery.results.labels[0] - 1)
    assert picture(plot).pixelColor(int(x[0]), int(y[0])).name() == colour


def test_the_lasso_shows_while_it_is_drawn(pottery):
    plot = open_figure(pottery, "Biplot")
    before = picture(plot)
    corner = QPoint(round(plot.view.left) + 2, round(plot.view.top) + 2)
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, corner)
    for step in (QPoint(20, 0), QPoint(20, 20)):
        QTest.mouseMove(plot.viewport(), corner + step)
    pottery.settle()
    assert picture(plot) != before
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, corner)
    pottery.settle()
    assert picture(plot) == before


def test_a_picture_made_over_many_turns_is_whole_and_leaves_no_old_items(pottery, monkeypatch):
    user = pottery
    plot = open_figure(user, "Biplot")
    items = plot.findChild(pg.GraphicsView).items
    before = picture(plot)
    user.settle()  # a grab lays out the hidden figures, which then wait for their turns too
    count = len(items())
    ticks_of_a_slow_clock = iter(np.arange(0, 1000, 0.005))
    monkeypatch.setattr(picture_view, "perf_counter", lambda: next(ticks_of_a_slow_clock))
    for key in (Qt.Key.Key_Plus, Qt.Key.Key_Plus, Qt.Key.Key_0):
        QTest.keyClick(plot, key)
        QApplication.processEvents()
    assert not plot.is_drawn
    user.settle()
    assert plot.is_drawn and picture(plot) == before and len(items()) == count


def test_a_figure_is_pale_on_the_screen_while_it_is_out_of_date(pottery):
    heat = open_figure(pottery, "Heatmap")
    spot = heat.viewport().mapTo(pottery.window, QPoint(round(heat.view.x(5)), round(heat.view.y(5))))

    def lightness():
        """From the screen, since grabbing the widget would paint it afresh."""
        QTest.qWait(20)
        return pottery.window.screen().grabWindow(pottery.window.winId()).toImage().pixelColor(spot).lightness()

    usual = lightness()
    pottery.presenter.set_behind(True)
    assert lightness() > usual + 100
    pottery.presenter.set_behind(False)
    assert lightness() == usual
