"""A lab's jobs in the real window, by its menus and buttons. Every dialog is accepted as it stands."""

import time
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

from archclust_ui.dialogs.figure import FigureDialog
from archclust_ui.tabs.tab_set import TabSet
from archclust_ui.views.plot import Plot
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialogButtonBox, QFileDialog, QMessageBox

from .gestures import Bench

DIAGRAM_PAGES = ("Spider", "Rare earths", "Alkali–silica", "Potash–silica")


def timed(job, files):
    """Do a job in a new window. Give its seconds, and the longest hold in ms."""
    with TemporaryDirectory() as scratch:
        user = User(scratch)
        with patch.multiple(QFileDialog, **user.file_dialogs()):
            start = time.perf_counter()
            hold = user.longest_hold([partial(job, user, files)])
            taken = time.perf_counter() - start
        user.window.show_welcome()
    if user.refusals:
        raise RuntimeError(" ".join(user.refusals))
    return taken, hold


class User(Bench):
    def __init__(self, scratch):
        super().__init__(scratch)
        self.paths = []  # for the file dialogs to come
        self.refusals = []
        self._watch = QTimer(interval=20)
        self._watch.timeout.connect(self._accept_any_dialog)
        self._watch.start()

    def file_dialogs(self):
        def one(*_):
            return str(self.paths.pop(0)), ""

        def several(*_):
            return [str(self.paths.pop(0))], ""

        return {"getOpenFileName": one, "getSaveFileName": one, "getOpenFileNames": several}

    def menu(self, start, *paths):
        """Choose the menu item whose text starts so, and give these paths to its file dialogs."""
        self.paths += paths
        (action,) = [each for each in self.window.menus.actions.values() if _plain(each).startswith(start)]
        action.trigger()
        self.settle()

    def click(self, text, *paths):
        self.paths += paths
        (button,) = [each for each in self._in_sight(QAbstractButton) if _plain(each) == text]
        button.click()
        self.settle()

    def turn_to(self, *titles):
        for title in titles:
            for tabs in self._in_sight(TabSet):
                for tab in tabs.tabs:
                    if tab.title == title:
                        tabs.turn_to(tab)
            self.settle()

    def turn_every_page(self, tabs):
        for tab in tabs.tabs:
            page = tabs.turn_to(tab)
            self.settle()
            inner = page if isinstance(page, TabSet) else page.findChild(TabSet)
            if inner and inner.isVisible():
                self.turn_every_page(inner)

    def keep_figure(self):
        (plot,) = self._in_sight(Plot)
        plot.keep_button.click()
        self.settle()

    def _in_sight(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def _accept_any_dialog(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            if dialog.icon() == QMessageBox.Icon.Warning:
                self.refusals.append(dialog.text())
            dialog.buttons()[0].click()
        elif isinstance(dialog, FigureDialog):
            if self.paths and dialog.preview.pixmap():
                QTimer.singleShot(0, dialog.save.click)
        elif dialog:
            for box in dialog.findChildren(QDialogButtonBox):
                if any(box.buttonRole(button) == box.ButtonRole.AcceptRole for button in box.buttons()):
                    dialog.accept()


def _plain(control):
    return control.text().replace("&", "")


def find_groups(user, files):
    user.menu("Open…", files.rocks)


def write_report(user, files):
    find_groups(user, files)
    user.menu("Word report", files.folder / "report.docx")


def source_finds(user, files):
    user.menu("Source finds", files.finds, files.rocks)
    user.menu("Export the sources", files.folder / "sources.docx")


def calibrate(user, files):
    user.menu("Open…", files.run)
    user.turn_to("Data", "Quality", "Precision and recovery")
    user.click("Open…", files.accepted)
    user.turn_to("Repeats")
    user.click("Pair by name…")
    user.turn_to("Calibration")
    user.click("Calibrate")
    user.turn_to("Drift", "Elements to trust")
    user.click("Export…", files.folder / "quality.xlsx")


def append_and_join(user, files):
    user.menu("Open…", files.majors)
    user.menu("Append a batch", files.more_majors)
    user.menu("Join measurements", files.rare_earths)


def draw_diagrams(user, files):
    find_groups(user, files)
    user.turn_to("Elements", *DIAGRAM_PAGES)


def print_plate(user, files):
    find_groups(user, files)
    for page in DIAGRAM_PAGES:
        user.turn_to("Elements", page)
        user.keep_figure()
    user.menu("Kept figures", files.folder / "plate.pdf")


def prepare(user, files):
    find_groups(user, files)
    for item in ("Add a ratio", "Check totals", "Convert units", "Carbonate correction"):
        user.menu(item)


def look_at_everything(user, files):
    find_groups(user, files)
    results = user.window.presenter.results
    user.window.presenter.controller.select(results.keys[(results.labels == 1) | (results.labels == 2)])
    user.settle()
    user.menu("Join the selected clusters")
    user.turn_every_page(user.window.workspace.tabs)
