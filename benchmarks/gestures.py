"""Works the real window, and notes the longest gap between the beats of a timer on its thread."""

import gc
import time
from functools import partial
from pathlib import Path

from archclust_ui.application import Preferences, Window, make_application
from archclust_ui.views.plot import Plot
from archclust_ui.workspace import BIPLOT_TAB, DENDROGRAM_TAB, HEATMAP_TAB, OVERVIEW_TAB, TABS
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from archclust.analysis.pipeline import Cache
from archclust.controller.warm_up import warm_up
from archclust.engine.progress import ProgressMonitor
from archclust.figures.catalogue import FIGURES
from archclust.io.arrays import project_from_data
from archclust.model import edits, groups

OPENING = "While the first results come in"
MAIN_FIGURES = {"dendrogram": DENDROGRAM_TAB, "biplot": BIPLOT_TAB, "heatmap": HEATMAP_TAB}
LASSO = [(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.5, 0.9)]  # shares of the plot's width and height
LEFT = Qt.MouseButton.LeftButton


def table_to_views(frame, scratch):
    """Time a table in memory becoming the main figures of the Overview, in a window that has finished starting."""
    bench = Bench(scratch)
    project = project_from_data(frame, {})
    start = time.perf_counter()
    bench.window.show_project(project, Cache())
    canvases = [bench.canvas(name) for name in MAIN_FIGURES]
    bench.wait_until(lambda: all(canvas.is_drawn for canvas in canvases))
    bench.window.grab()
    taken = time.perf_counter() - start
    bench.settle()
    bench.window.show_welcome()
    return taken


def longest_holds(frame, scratch):
    """Return, for each gesture, the longest that it held the window's thread, in ms."""
    bench = Bench(scratch)
    window = bench.window
    window.show_project(project_from_data(frame, {}).with_recipe(k=8), Cache())
    holds = {OPENING: bench.longest_hold([bench.settle])}
    _make_groups_of_the_clusters(window.presenter)
    bench.settle()

    turns = [partial(window.workspace.tabs.turn_to, tab) for tab in [*TABS, OVERVIEW_TAB]]
    holds["Switch tab, for the first time"] = bench.longest_hold(turns)
    holds["Switch tab"] = bench.longest_hold(turns)
    holds["Select by lasso"] = bench.longest_hold(_drag(bench.canvas("biplot"), LASSO))
    holds["Hover"] = bench.longest_hold(_hover_over_each_figure(bench))
    holds["Drag the cut"] = bench.longest_hold(_drag_the_cut(bench.canvas("dendrogram")))
    holds["Zoom"] = bench.longest_hold(_zoom_each_figure(bench))

    editor = window.workspace.editor_page().editor
    bench.settle()
    cell = editor.model().index(5, 5)
    holds["Scroll the table"] = bench.longest_hold(_scroll(editor))
    holds["Select all cells"] = bench.longest_hold([editor.selectAll])
    holds["Sort"] = bench.longest_hold([lambda: editor.sort(("var_3", False))])
    holds["Edit a cell"] = bench.longest_hold([lambda: editor.model().setData(cell, "12.5")])
    holds["Undo"] = bench.longest_hold([window.presenter.controller.undo])
    window.show_welcome()
    return holds


class Bench:
    """An open window, with a timer that beats on its thread whenever that is free."""

    def __init__(self, scratch):
        self.application = make_application()
        self.window = Window(Preferences(Path(scratch)))
        self.window.resize(1366, 730)
        self.window.show()
        warm_up(ProgressMonitor())
        gc.freeze()
        self._last_beat = time.perf_counter()
        self._longest_gap = 0
        self._pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._pulse.timeout.connect(self._beat)
        self._pulse.start()
        self.settle()

    def longest_hold(self, acts):
        """Do each act, wait for all that it sets off, and return the longest gap between beats, in ms."""
        self._last_beat = time.perf_counter()
        self._longest_gap = 0
        for act in acts:
            act()
            self.settle()
        return 1000 * self._longest_gap

    def settle(self):
        """Wait until nothing is left to compute or to draw."""
        soonest = time.perf_counter() + 0.03
        self.wait_until(lambda: time.perf_counter() > soonest and self._is_idle())
        self.application.processEvents()

    def wait_until(self, is_done):
        while not is_done():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def canvas(self, name):
        """Return the canvas on which this figure of the catalogue is in sight."""
        for plot in self.window.findChildren(Plot):
            if plot.figure is FIGURES[name] and plot.isVisibleTo(self.window.workspace):
                return plot.canvas
        raise LookupError(f"The {name} is not in sight.")

    def _is_idle(self):
        return not self.window.presenter or self.window.presenter.is_settled

    def _beat(self):
        now = time.perf_counter()
        self._longest_gap = max(self._longest_gap, now - self._last_beat)
        self._last_beat = now


def _make_groups_of_the_clusters(presenter):
    """The Membership and Elements tabs have most to do when there are groups."""
    found = groups.from_texts(map(str, presenter.results.labels), presenter.results.keys)
    project = edits.set_groups(presenter.project, found).with_view(colour_by="clusters")
    presenter.controller.apply("Groups", project)


def _place(canvas, across, down):
    view = canvas.view
    return QPoint(round(view.left + across * view.width), round(view.top + down * view.height))


def _drag(canvas, shares):
    area = canvas.viewport()
    places = [_place(canvas, across, down) for across, down in shares]
    yield partial(QTest.mousePress, area, LEFT, pos=places[0])
    for place in places[1:]:
        yield partial(QTest.mouseMove, area, place)
    yield partial(QTest.mouseRelease, area, LEFT, pos=places[-1])


def _drag_the_cut(canvas):
    start = (canvas.view.x(canvas.scene.handle) - canvas.view.left) / canvas.view.width
    return _drag(canvas, [(start * (1 - step / 6), 0.5) for step in range(6)])


def _hover_over_each_figure(bench):
    for name in MAIN_FIGURES:
        canvas = bench.canvas(name)
        for tenths in range(1, 10):
            yield partial(QTest.mouseMove, canvas.viewport(), _place(canvas, tenths / 10, 0.5))


def _zoom_each_figure(bench):
    for name, tab in MAIN_FIGURES.items():
        yield partial(bench.window.workspace.tabs.turn_to, tab)
        for _ in range(4):
            yield partial(bench.canvas(name).zoom_by, 2)


def _scroll(editor):
    for _ in range(4):
        for bar in (editor.verticalScrollBar(), editor.horizontalScrollBar()):
            yield partial(bar.setValue, bar.value() + 200)
