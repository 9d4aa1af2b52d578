"""What Windows and macOS do differently, with a stand-in for each."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAccessible, QFileOpenEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QMenuBar

from archclust.analysis.pipeline import Cache
from archclust.io.examples import open_example
from archclust.io.project_file import save_project
from ui.application import launch_words, switch_interval
from ui.arrivals import RETRY_INTERVAL, FinderFilter
from ui.window import Window


def saved_protein(user):
    path = user.folder / "protein.archclust"
    save_project(open_example("protein"), Cache(), path)
    return path


def hand_over(user, path, words=()):
    """As the Finder does."""
    assert FinderFilter(user.window.arrivals, words).eventFilter(user.window, QFileOpenEvent(str(path)))


def test_a_file_that_arrives_under_a_dialog_waits_until_it_is_answered(pottery):
    path = saved_protein(pottery)
    first = pottery.presenter
    seen = []

    def interrupt(dialog):
        hand_over(pottery, path)
        QTest.qWait(3 * RETRY_INTERVAL)
        seen.append(pottery.presenter)
        pottery.click("OK", dialog)

    pottery.will(interrupt, "Don't save")
    pottery.menu("Analysis", "New analysis")
    pottery.qtbot.waitUntil(lambda: pottery.presenter is not first)
    assert seen == [first]
    assert pottery.presenter.controller.path == path


def test_a_file_that_arrives_during_a_command_waits_until_it_ends(pottery):
    path = saved_protein(pottery)
    first = pottery.presenter

    def slow_command(presenter):
        hand_over(pottery, path)
        QTest.qWait(3 * RETRY_INTERVAL)
        assert pottery.presenter is presenter

    first.run(slow_command)
    pottery.qtbot.waitUntil(lambda: pottery.presenter is not first)


def test_the_launcher_is_not_opened_as_a_file(user, monkeypatch):
    launcher = user.folder / "start.py"
    table = user.folder / "finds.csv"
    monkeypatch.setattr(sys, "orig_argv", ["python3", "-I", str(launcher), str(table)])
    hand_over(user, user.folder / "bin" / ".." / "start.py", launch_words(table))
    assert user.window.arrivals.waiting == []
    for _ in range(2):
        hand_over(user, table, launch_words(table))
    assert user.window.arrivals.waiting == [Path(table)]
    user.window.arrivals.waiting.clear()


def test_other_events_pass_the_finder_filter(user):
    assert not FinderFilter(user.window.arrivals, []).eventFilter(user.window, QEvent(QEvent.Type.Show))


def test_the_switch_interval_is_not_rounded_to_nothing_on_windows():
    microseconds = int(switch_interval("win32") * 1e6)
    assert microseconds // 1000 == 1


def test_the_tool_buttons_stay_in_sight_with_a_native_menu_bar(user, monkeypatch):
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda _: True)
    window = Window(user.window.preferences)
    window.menuBar().hide()
    window.show()
    assert user.find(QAbstractButton, "Export", window).isVisible()
    window.close()
    window.deleteLater()


def test_f2_edits_a_cell_where_it_is_not_the_system_s_edit_key(pottery):
    """On macOS the key also carries a private letter, which must not be typed over the cell."""
    pottery.tab("Data")
    editor = pottery.editor
    pottery.click_cell(editor, 0, 3)
    editor.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
    key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_F2, Qt.KeyboardModifier.NoModifier, "\uf705")
    QApplication.sendEvent(editor, key)
    assert editor.indexWidget(editor.currentIndex()).text() == "18.8"
    assert not editor.typing.is_replacing
    editor.typing.finish()


def test_a_screen_reader_is_told_which_objects_are_ticked(pottery, monkeypatch):
    pottery.tab("Data")
    editor = pottery.editor
    table = QAccessible.queryAccessibleInterface(editor)
    announced = []
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: announced.append(table.child(event.child())))
    editor.setCurrentIndex(editor.source.index(1, 0))
    QTest.keyClick(editor, Qt.Key.Key_Space)
    (cell,) = announced
    assert cell.text(QAccessible.Text.Name) == "P02"
    assert cell.state().checkable and not cell.state().checked
    QTest.keyClick(editor, Qt.Key.Key_Space)
    assert cell.state().checked
