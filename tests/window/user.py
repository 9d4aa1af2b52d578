"""Works the window as a person does: by clicks and keys, on what is in sight."""

import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)

from ui.table.editor import Editor
from ui.table.results import ResultCard
from ui.views.plot import Plot

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
PATIENCE = 240  # s; the first run compiles


class User:
    def __init__(self, window, qtbot, folder, monkeypatch):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.answers, self.surprises, self.messages, self._answering = [], [], [], []
        self.file = None  # that the next file dialog gives
        self.files = []  # several, for the next dialog that takes them
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(self.file or ""), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(self.file or ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", self._chosen_files)
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._look_for_dialog)
        self._timer.start()
        self.settle()

    @property
    def presenter(self):
        return self.window.presenter

    @property
    def project(self):
        return self.presenter.project

    @property
    def results(self):
        return self.presenter.results

    @property
    def selected(self):
        return set(self.presenter.controller.selection.tolist())

    def will(self, *answers):
        """For each dialog to come: the button to click, or a function that works the dialog."""
        self.answers += answers

    def settle(self):
        deadline = time.monotonic() + PATIENCE
        while True:
            QTest.qWait(1)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if not self.presenter or self.presenter.is_settled:
                break
            time.sleep(0.002)
            assert time.monotonic() < deadline
        if not self.window.isActiveWindow() and not QApplication.activeModalWidget():
            self.window.activateWindow()
            QTest.qWait(1)

    def leave(self):
        self._timer.stop()
        self.window.show_welcome()
        self.window.close()

    def find(self, kind, name, within=None):
        def names(widget):
            text = widget.text().replace("&", "") if isinstance(widget, QAbstractButton) else None
            return widget.accessibleName(), text

        found = [w for w in (within or self.window).findChildren(kind) if w.isVisible() and name in names(w)]
        assert found, f"no {kind.__name__} “{name}” is in sight"
        return found[0]

    def click(self, text, within=None):
        button = self.find(QAbstractButton, text, within)
        assert button.isEnabled(), f"“{text}” is disabled"
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def choose(self, name, text, within=None):
        box = self.find(QComboBox, name, within) if isinstance(name, str) else name
        box.showPopup()
        index = box.model().index(box.findText(text), 0)
        assert index.isValid() and index.flags() & Qt.ItemFlag.ItemIsEnabled, f"“{text}” cannot be chosen"
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def enter(self, name, text, within=None):
        field = self.find(QWidget, name, within)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def press(self, key, modifier=PLAIN):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def menu(self, *path, within=None):
        """Through the menu bar, or an open menu."""
        actions = (within or self.window.menuBar()).actions()
        for text in path:
            action = next(each for each in actions if each.text().replace("&", "").startswith(text))
            assert action.isEnabled(), f"“{text}” is disabled"
            if menu := action.menu():
                menu.aboutToShow.emit()
                actions = menu.actions()
        if within:
            within.close()
        action.trigger()
        self.settle()

    def pick(self, *path):
        """An answer for a context menu."""
        return lambda menu: self.menu(*path, within=menu)

    def tab(self, *titles):
        for title in titles:
            bars = [bar for bar in self.window.findChildren(QTabBar) if bar.isVisible()]
            bar, place = next((b, i) for b in bars for i in range(b.count()) if b.tabText(i) == title)
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
            self.settle()

    def example(self, title):
        self.menu("File", "Open example", title)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def open(self, path, *answers):
        self.file = path
        self.will(*(answers or ["Import"] * (Path(path).suffix != ".archclust")))
        self.press(Qt.Key.Key_O, CTRL)

    def canvas(self, title):
        return self.find(Plot, title).canvas

    def table(self, title):
        return next(c.grid for c in self.window.findChildren(ResultCard) if c.isVisible() and c.title.text() == title)

    @property
    def editor(self):
        return self.find(Editor, "Data")

    def click_at(self, canvas, x, y, modifier=PLAIN):
        QTest.mouseClick(canvas.viewport(), LEFT, modifier, QPoint(round(x), round(y)))
        self.settle()

    def drag(self, canvas, points, modifier=PLAIN):
        points = [QPoint(round(x), round(y)) for x, y in points]
        QTest.mousePress(canvas.viewport(), LEFT, modifier, points[0])
        for point in points[1:]:
            QTest.mouseMove(canvas.viewport(), point)
            QTest.qWait(1)
        QTest.mouseRelease(canvas.viewport(), LEFT, modifier, points[-1])
        self.settle()

    def lasso(self, canvas, keys, margin=5):
        """Round the box that holds these objects' points."""
        x, y = (each[np.isin(canvas.scene.keys, list(keys))] for each in canvas.scene.on_page(canvas.view))
        left, right, top, bottom = x.min() - margin, x.max() + margin, y.min() - margin, y.max() + margin
        self.drag(canvas, [(left, top), (right, top), (right, bottom), (left, bottom), (left, top + 1)])

    def click_cell(self, grid, row, column, modifier=PLAIN):
        index = grid.model().index(row, column)
        grid.scrollTo(index)
        grid.setFocus()
        rect = grid.visualRect(index)
        QTest.mouseClick(grid.viewport(), LEFT, modifier, QPoint(rect.right() - 4, rect.center().y()))
        self.settle()

    def header_point(self, grid, column):
        return QPoint(grid.columnViewportPosition(column) + grid.columnWidth(column) // 2, 8)

    def click_header(self, grid, column, modifier=PLAIN):
        QTest.mouseClick(grid.top.viewport(), LEFT, modifier, self.header_point(grid, column))
        self.settle()

    def header_menu(self, column, *path, then=()):
        self.will(self.pick(*path), *then)
        self.editor.top.customContextMenuRequested.emit(self.header_point(self.editor, column))
        self.settle()

    def cell_menu(self, *path):
        self.will(self.pick(*path))
        self.editor.customContextMenuRequested.emit(QPoint(60, 10))
        self.settle()

    def type_in_cell(self, row, column, text):
        self.click_cell(self.editor, row, column)
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
        self.press(Qt.Key.Key_Return)

    def _chosen_files(self, *_):
        return [str(each) for each in self.files or [self.file] if each], ""

    def _look_for_dialog(self):
        dialog = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        is_ours = isinstance(dialog, QMenu) or (dialog and dialog.isModal() and type(dialog).__name__ != "_Progress")
        if is_ours and dialog not in self._answering:
            self._answering.append(dialog)
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        try:
            self.messages += [dialog.text()] if isinstance(dialog, QMessageBox) else []
            assert self.answers, f"unexpected: {self.messages[-1] if isinstance(dialog, QMessageBox) else dialog}"
            answer = self.answers.pop(0)
            if callable(answer):
                answer(dialog)
            else:
                button = self.find(QAbstractButton, answer, dialog)
                assert button.isEnabled(), f"“{answer}” is disabled"
                QTest.mouseClick(button, LEFT)
        except Exception as error:
            self.surprises.append(error)
            dialog.close()
        self._answering.remove(dialog)


def column_texts(grid, column):
    return [grid.model().index(row, column).data() for row in range(grid.model().rowCount())]


def headers(grid):
    model = grid.model()
    return [
        model.headerData(j, Qt.Orientation.Horizontal).replace("\n", " ").strip() for j in range(model.columnCount())
    ]
