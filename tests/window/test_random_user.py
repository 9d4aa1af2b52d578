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
    QCheckBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QToolTip,
)

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import Results, analyse_fully
from archclust.controller.controller import Controller
from archclust.engine.progress import ProgressMonitor
from archclust.figures.catalogue import scene_of
from archclust.figures.layout import compose
from archclust.figures.scene import NothingToDraw
from archclust.io.examples import EXAMPLES
from archclust.publish.exports import completed
from tests.window.user import CTRL, LEFT, PLAIN, SHIFT
from ui.dialogs.formula import FormulaDialog
from ui.table.editor import Editor
from ui.table.grid import Grid
from ui.theme import screen_style
from ui.views.canvas import Canvas
from ui.views.plot import Plot
from ui.widgets import Number

STEPS, SEED = int(os.environ.get("ARCHCLUST_STEPS", 400)), int(os.environ.get("ARCHCLUST_SEED", 1))
IN_A_HURRY = "ARCHCLUST_HURRY" in os.environ  # acts while jobs are running, so no seed repeats its steps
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
FORMULAS = ["Rb / Sr", "Na2O + K2O", "Rb - Rb", "Sr / (Rb - Rb)", "2 * Zr +", "Nothing"]
CENTRES = {"SiO2 (wt%)": 60, "Na2O (wt%)": 3, "K2O (wt%)": 2, "Zr (ppm)": 150, "La (ppm)": 30, "Ce (ppm)": 60}
FURTHER_CENTRES = {"Nd (ppm)": 25, "Sm (ppm)": 5, "Yb (ppm)": 2}
# Each is the start of a menu item's text. They are taken in order, so that later ones find what they need.
ERRANDS = [
    ["Split the selected", "Join the selected", "Make from the clusters", "Clear splits"],
    ["Add a sum or formula", "Join measurements by id", "Join a find catalogue"],
    ["Make from a column", "Add unknowns", "Overrule", "Accept verdicts", "Export the sources"],
    ["Kept figures"],
]
QUALITY_WORK = [("Repeats", "Pair by name"), ("Calibration", "Calibrate"), ("Elements to trust", "Follow the advice")]
PAGES = [
    *(("Elements", page) for page in ("One pair", "Spider", "Rare earths", "Alkali–silica", "Potash–silica")),
    *(("Clusters", page) for page in ("In brief", "Means", "Cross-table")),
    ("Data", "Quality"),
    ("Membership",),
    ("Biplot",),
]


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
        self.table = user.write("table.csv", self.simulated_table(CENTRES))
        self.further = user.write("further.csv", self.simulated_table(FURTHER_CENTRES))
        user.answers = Whims(self.answer)

    def simulated_table(self, centres):
        """Three sites, of which two are close."""
        lines = ["Sample,Site,CaO (wt%),CaO error,Rb (ppm),Sr (ppm)," + ",".join(centres)]
        for i in range(30):
            site = i % 3
            cells = [f"s{i}", "abc"[site], f"{10 + 3 * site**2 + self.rng.random():.2f}", "0.3"]
            cells += [f"{self.rng.lognormvariate(3, 1):.1f}", str(i % 7)]
            for place, centre in enumerate(centres.values()):
                shift = 0.1 * site**2 * (-1) ** (place + 1)
                cells.append(f"{centre * self.rng.lognormvariate(shift, 0.02):.3f}")
            lines.append(",".join(cells))
        return "\n".join(lines)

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
            self.fill_in(dialog)
            dialog.accept() if self.rng.random() < 0.85 else dialog.reject()

    def fill_in(self, dialog):
        if isinstance(dialog, FormulaDialog):
            dialog.formula.setText(self.rng.choice(FORMULAS))
        elif (line := self.any(QLineEdit, dialog)) and self.rng.random() < 0.5:
            line.selectAll()
            QTest.keyClicks(line, self.rng.choice(TEXTS))
        if (box := self.any(QCheckBox, dialog)) and self.rng.random() < 0.3:
            box.click()

    def combo(self, within=None):
        if (box := self.any(QComboBox, within)) and box.count():
            box.setCurrentIndex(place := self.rng.randrange(box.count()))
            box.activated.emit(place)

    def button(self, within=None):
        button = self.any(QAbstractButton, within or self.window.centralWidget())
        if button and not is_avoided(button.text()):
            button.click()

    def number(self):
        if number := self.any(Number):
            number.stepBy(self.rng.choice([-1, 1]))

    def tab(self):
        if bar := self.any(QTabBar):
            bar.setCurrentIndex(self.rng.randrange(bar.count()))

    def menu(self):
        actions = self.window.menus.actions.values()
        self.trigger(self.rng.choice([a for a in actions if a.isEnabled() and not is_avoided(a.text())]))

    def trigger(self, action):
        text = action.text().replace("&", "")
        if text.startswith("Join"):
            self.user.file = self.further
        elif text.startswith(("Append", "Add unknowns")) or (text == "Open…" and self.rng.random() < 0.5):
            self.user.file = self.table
        else:
            self.user.file = self.user.folder / "work.archclust"
        action.trigger()

    def errand(self):
        for start in self.rng.choice(ERRANDS):
            self.user.settle()
            keys = self.user.project.table.keys.tolist()
            self.user.presenter.controller.select(self.rng.sample(keys, min(len(keys), self.rng.choice([1, 5]))))
            self.user.settle()
            (action,) = [a for a in self.window.menus.actions.values() if a.text().replace("&", "").startswith(start)]
            if action.isEnabled():
                self.trigger(action)

    def visit(self):
        """Works the controls of a page that chance alone would seldom reach."""
        self.turn_to(*self.rng.choice(PAGES))
        page = self.window.workspace.tabs.currentWidget()
        for _ in range(3):
            self.rng.choice([self.combo, self.button, self.button])(page)
            self.user.settle()
        self.press(self.rng.choice(["Keep this figure", "Type the limits", "Groups…"]))

    def turn_to(self, *path):
        for title in path:
            for bar in self.window.findChildren(QTabBar):
                titles = [bar.tabText(place) for place in range(bar.count())]
                if bar.isVisible() and title in titles:
                    bar.setCurrentIndex(titles.index(title))
            self.user.settle()

    def press(self, start):
        """Clicks the button whose name starts so, if one is in sight."""
        for button in self.window.findChildren(QAbstractButton):
            name = button.text().replace("&", "") or button.accessibleName()
            if button.isVisible() and name.startswith(start):
                button.click()
                self.user.settle()
                return

    def example(self):
        self.user.example(EXAMPLES[self.rng.choice(["obsidian", "run"])].title)
        if self.user.project.quality.accepted:
            for page, button in QUALITY_WORK:
                self.turn_to("Data", "Quality", page)
                self.press(button)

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
        if presenter:
            moves |= {self.errand: 1, self.visit: 2, self.example: 0.25}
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
                layers(scene_of(plot.figure, completed(fresh, ProgressMonitor()), screen_style())),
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
        if not IN_A_HURRY:
            user.settle()
        assert not user.surprises
        if step % 100 == 0 and user.presenter:
            assert_views_are_fresh(user)
            assert alive(Controller) <= controllers + 2 and alive(Results) <= results + 60
    QToolTip.hideText()
    user.window.show_welcome()
    user.qtbot.waitUntil(lambda: user.settle() or alive(Controller) <= controllers, timeout=30_000)
    assert len(QApplication.allWidgets()) < widgets + 60 and not user.window.findChildren(QDialog)
