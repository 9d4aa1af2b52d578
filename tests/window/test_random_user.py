"""A seeded random user. ARCHCLUST_STEPS sets how long it goes on, and ARCHCLUST_SEED what it does."""

import gc
import os
import random

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QMessageBox,
    QTabBar,
    QToolTip,
)

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import Results, analyse_fully
from archclust.controller.controller import Controller
from archclust.engine.progress import ProgressMonitor
from archclust.figures.layout import compose
from archclust.figures.scene import NothingToDraw
from archclust.publish.exports import completed
from tests.window.user import CTRL, LEFT, PLAIN, SHIFT
from ui.table.editor import Editor
from ui.table.grid import Grid
from ui.theme import screen_style
from ui.views.canvas import Canvas
from ui.views.plot import Plot
from ui.widgets import Number

STEPS, SEED = int(os.environ.get("ARCHCLUST_STEPS", 400)), int(os.environ.get("ARCHCLUST_SEED", 1))
SLOW_OR_FINAL = (
    "Quit",
    "Manual",
    "Tutorial",
    "Colour…",
    "PDF report",
    "Word report",
    "All figures",
    "Everything",
    "Ten-minute",
)
TEXTS = ["", "0", "-1", "7.5", "<0.2", "1e6", "bdl", "x", "=1+1", "P01"]


class Whims(list):
    """In place of the planned answers: one for every dialog."""

    def __init__(self, answer):
        self.answer = answer

    def __bool__(self):
        return bool(QApplication.activePopupWidget() or QApplication.activeModalWidget())

    def pop(self, _):
        return self.answer


class RandomUser:
    def __init__(self, user):
        self.user, self.window, self.rng = user, user.window, random.Random(SEED)
        rows = (
            f"s{i},{'ab'[i % 2]},{10 + 9 * (i % 2) + self.rng.random():.2f},0.3,"
            f"{self.rng.lognormvariate(3, 1):.1f},{i % 7}"
            for i in range(24)
        )
        self.table = user.write("table.csv", "Sample,Site,CaO (wt%),CaO error,Rb (ppm),Sr (ppm)\n" + "\n".join(rows))
        user.answers = Whims(self.answer)

    def any(self, kind, within=None):
        found = [w for w in (within or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.rng.choice(found) if found else None

    def spot(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def answer(self, dialog):
        if isinstance(dialog, QMenu):
            actions = [a for a in dialog.actions() if a.isEnabled() and a.text() and "Colour" not in a.text()]
            while actions and (action := self.rng.choice(actions)).menu():
                actions = [a for a in action.menu().actions() if a.isEnabled() and a.text()]
            dialog.close()
            if actions:
                action.trigger()
        elif isinstance(dialog, QMessageBox):
            self.user.file = self.user.folder / "work.archclust"
            self.rng.choice(dialog.buttons()).click()
        else:
            self.combo(dialog)
            dialog.accept() if self.rng.random() < 0.85 else dialog.reject()

    def combo(self, within=None):
        if (box := self.any(QComboBox, within)) and box.count():
            box.setCurrentIndex(place := self.rng.randrange(box.count()))
            box.activated.emit(place)

    def button(self):
        if (button := self.any(QAbstractButton, self.window.centralWidget())) and not is_avoided(button.text()):
            button.click()

    def number(self):
        if number := self.any(Number):
            number.stepBy(self.rng.choice([-1, 1]))

    def tab(self):
        if bar := self.any(QTabBar):
            bar.setCurrentIndex(self.rng.randrange(bar.count()))

    def menu(self):
        actions = self.window.menus.actions.values()
        action = self.rng.choice([a for a in actions if a.isEnabled() and not is_avoided(a.text())])
        text, saved = action.text().replace("&", ""), self.user.folder / "work.archclust"
        reads = text.startswith(("Append", "Add unknowns", "Join")) or (text == "Open…" and self.rng.random() < 0.5)
        self.user.file = self.table if reads else saved
        action.trigger()

    def gesture(self):
        if canvas := self.any(Canvas):
            area, keys = canvas.viewport(), self.rng.choice([PLAIN, PLAIN, SHIFT, CTRL])
            QTest.mousePress(area, LEFT, keys, at := self.spot(area))
            for _ in range(self.rng.choice([0, 0, 4])):
                QTest.mouseMove(area, at := self.spot(area))
            QTest.mouseRelease(area, LEFT, keys, at)
            QTest.mouseMove(area, self.spot(area))
            canvas.zoom_by(self.rng.choice([0.0001, 1, 3, 40]))

    def cell(self):
        if grid := self.any(Grid):
            part = self.rng.choice([grid, grid, grid.top]).viewport()
            QTest.mouseClick(part, LEFT, self.rng.choice([PLAIN, PLAIN, SHIFT]), self.spot(part))
            if isinstance(grid, Editor) and grid.currentIndex().isValid() and self.rng.random() < 0.6:
                grid.model().setData(grid.currentIndex(), self.rng.choice(TEXTS))
            elif isinstance(grid, Editor):
                self.rng.choice([grid, grid.top]).customContextMenuRequested.emit(self.spot(grid.top))

    def edit(self):
        if self.window.workspace:
            self.window.workspace.editor_page()
            QTest.qWait(1)
            self.cell()

    def undo(self):
        for _ in range(self.rng.randrange(3)):
            QTest.keyClick(self.window, self.rng.choice([Qt.Key.Key_Z, Qt.Key.Key_Z, Qt.Key.Key_Y]), CTRL)

    def cancel(self):
        self.window.status.cancel.click()

    def step(self):
        if not self.user.presenter:
            self.user.open(self.table)
        presenter = self.user.presenter
        if presenter and presenter.project.recipe.replicates > 60:
            presenter.controller.apply("Fewer", presenter.project.with_recipe(replicates=10, max_k=4))
        moves = {
            self.combo: 5,
            self.button: 4,
            self.number: 1,
            self.tab: 4,
            self.menu: 5,
            self.gesture: 4,
            self.cell: 2,
        }
        moves |= {self.edit: 2, self.undo: 2, self.cancel: 0.5, self.user.settle: 6}
        self.rng.choices(list(moves), list(moves.values()))[0]()
        QTest.qWait(self.rng.choice([0, 1, 5]))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def is_avoided(text):
    return text.replace("&", "").startswith(SLOW_OR_FINAL)


def layers(scene):
    picture = compose(scene, 600, 400)
    return [vars(layer) for layer in (*picture.inside, *picture.outside)]


def assert_views_are_fresh(user):
    user.presenter.computing.ask()
    user.tab("Overview")
    user.settle()
    if not user.results:
        assert user.presenter.computing.refusal
        return
    fresh = analyse_fully(
        user.project,
        Cache(),
        ProgressMonitor(),
        stability=bool(user.results.stability_at_k) or user.project.recipe.k is None,
    )
    for plot in (plot for plot in user.window.findChildren(Plot) if plot.isVisible()):
        try:
            np.testing.assert_equal(
                layers(plot.figure.build(completed(fresh, ProgressMonitor()), screen_style())),
                plot.canvas.scene and layers(plot.canvas.scene),
            )
        except NothingToDraw:
            assert not plot.canvas.scene or not user.results.stability_at_k


def alive(kind):
    gc.collect()
    return sum(type(each) is kind for each in gc.get_objects())


def test_a_random_user_breaks_nothing_and_leaks_nothing(user):
    controllers, results, widgets = alive(Controller), alive(Results), len(QApplication.allWidgets())
    someone = RandomUser(user)
    for step in range(1, STEPS + 1):
        someone.step()
        assert not user.surprises
        if step % 100 == 0 and user.presenter:
            assert_views_are_fresh(user)
            assert alive(Controller) <= controllers + 2 and alive(Results) <= results + 60
    QToolTip.hideText()
    user.window.show_welcome()
    user.qtbot.waitUntil(lambda: user.settle() or alive(Controller) <= controllers, timeout=30_000)
    assert len(QApplication.allWidgets()) < widgets + 60 and not user.window.findChildren(QDialog)
