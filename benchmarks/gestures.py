"""Works the real window, and notes the longest gap between the beats of a timer on its thread."""

import gc
import time
from pathlib import Path

from archclust_ui.application import Preferences, Window, make_application
from archclust_ui.views.plot import Plot
from archclust_ui.workspace import BIPLOT_TAB, DENDROGRAM_TAB, HEATMAP_TAB, OVERVIEW_TAB, TABS
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from archclust.analysis.pipeline import Cache
from archclust.controller.warm_up import warm_up
from archclust.engine.progress import ProgressMonitor
from archclust.io.arrays import project_from_data
from archclust.model import edits, groups

OPENING = "While the first results come in"


def table_to_views(frame, scratch):
    """From a table in memory, in a window that has been open for a moment, to the four views of the Overview."""

    bench = Bench(scratch)
    project, start = bench.project_of(frame), time.perf_counter()
    bench.show(project)
    plots = [plot for plot in bench.window.findChildren(Plot) if not plot.needs]
    bench.wait(lambda: all(plot.canvas.view for plot in plots))
    bench.window.grab()
    taken = time.perf_counter() - start
    bench.settle()
    bench.window.show_welcome()
    return taken


def longest_holds(frame, scratch):

    bench = Bench(scratch)
    bench.show(bench.project_of(frame).with_recipe(k=8))
    holds = {OPENING: bench.hold(lambda: None)}
    tabs, presenter = bench.window.workspace.tabs, bench.window.presenter
    presenter.controller.apply("Groups", bench.grouped(presenter))
    bench.settle()
    turns = [lambda tab=tab: tabs.turn_to(tab) for tab in [*TABS, OVERVIEW_TAB]]
    holds |= {"Switch tab, for the first time": bench.hold(*turns), "Switch tab": bench.hold(*turns)}
    holds["Select by lasso"] = bench.hold(*bench.drag("Biplot", [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.5, 0.9)]))
    holds["Hover"] = bench.hold(*(move for title in ("Dendrogram", "Biplot", "Heatmap") for move in bench.hover(title)))
    cut = bench.canvas("Dendrogram")
    start = (cut.view.x(cut.scene.handle) - cut.view.left) / cut.view.width
    holds["Drag the cut"] = bench.hold(*bench.drag("Dendrogram", [(start * (1 - step / 6), 0.5) for step in range(6)]))
    zooms = []
    for tab in (DENDROGRAM_TAB, BIPLOT_TAB, HEATMAP_TAB):
        zooms += [lambda tab=tab: tabs.turn_to(tab), *[lambda tab=tab: bench.canvas(tab.title).zoom_by(2)] * 4]
    holds["Zoom"] = bench.hold(*zooms)
    editor = bench.window.workspace.editor_page().editor
    bench.settle()
    bars = editor.verticalScrollBar(), editor.horizontalScrollBar()
    holds["Scroll the table"] = bench.hold(*(lambda b=bar: b.setValue(b.value() + 200) for bar in bars * 4))
    holds["Select all cells"] = bench.hold(editor.selectAll)
    holds["Sort"] = bench.hold(lambda: editor.sort(("var_3", False)))
    holds["Edit a cell"] = bench.hold(lambda: editor.model().setData(editor.model().index(5, 5), "12.5"))
    holds["Undo"] = bench.hold(presenter.controller.undo)
    bench.window.show_welcome()
    return holds


class Bench:
    def __init__(self, scratch):

        self.application = make_application()
        self.window = Window(Preferences(Path(scratch)))
        self.window.resize(1366, 730)
        self.window.show()
        warm_up(ProgressMonitor())
        gc.freeze()
        self.last, self.longest = time.perf_counter(), 0
        self.pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self.pulse.timeout.connect(self.beat)
        self.pulse.start()
        self.settle()

    def beat(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)

    def project_of(self, frame):

        return project_from_data(frame, {})

    def grouped(self, presenter):

        found = groups.from_texts(map(str, presenter.results.labels), presenter.results.keys)
        return edits.set_groups(presenter.project, found).with_view(colour_by="clusters")

    def show(self, project):

        self.window.show_project(project, Cache())

    def wait(self, done):

        while not done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def settle(self):
        soon = time.perf_counter() + 0.03
        self.wait(
            lambda: time.perf_counter() > soon and (not self.window.presenter or self.window.presenter.is_settled)
        )
        self.application.processEvents()

    def hold(self, *acts):
        """In ms, over the acts and all that they set off."""
        self.last, self.longest = time.perf_counter(), 0
        for act in acts:
            act()
            self.settle()
        return 1000 * self.longest

    def canvas(self, title):

        return next(p.canvas for p in self.window.findChildren(Plot) if p.isVisible() and p.figure.title == title)

    def points(self, title, shares):

        canvas = self.canvas(title)
        view = canvas.view
        return canvas.viewport(), [
            QPoint(round(view.left + x * view.width), round(view.top + y * view.height)) for x, y in shares
        ]

    def hover(self, title):

        area, points = self.points(title, [(share / 10, 0.5) for share in range(1, 10)])
        return [lambda at=at: QTest.mouseMove(area, at) for at in points]

    def drag(self, title, shares):

        (area, points), left = self.points(title, shares), Qt.MouseButton.LeftButton
        moves = [lambda at=at: QTest.mouseMove(area, at) for at in points[1:]]
        return [
            lambda: QTest.mousePress(area, left, pos=points[0]),
            *moves,
            lambda: QTest.mouseRelease(area, left, pos=points[-1]),
        ]
