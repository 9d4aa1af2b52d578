"""The window, on simulated tables of 30 variables. ORANGE_PYTHON names a Python that has Orange and PyQt6."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from . import gestures
from .measuring import header, in_fresh_process, race, race_header, row, seconds, verdict
from .tables import as_frame, simulated

TARGETS = {5000: 50, 30_000: 150}  # for each number of objects, the longest hold in ms
QUICK_TARGETS = {500: 50, 1000: 150}
MOST_MEGABYTES = 600
BARE_WINDOW = """
import os, pyqtgraph
application = pyqtgraph.mkQApp()
window = pyqtgraph.plot([1, 3, 2])
application.processEvents()
os._exit(window.grab().isNull())
"""
OUR_WINDOW = """
import os, pathlib, sys
from archclust_ui.app import load_core
load_core()
from archclust_ui.application import Preferences, Window, make_application
application = make_application()
window = Window(Preferences(pathlib.Path(sys.argv[1])))
window.show()
application.processEvents()
os._exit(window.grab().isNull())
"""
ORANGE_VIEWS = """
import resource, sys, time
import numpy
from AnyQt.QtWidgets import QApplication
from Orange import data, distance
from Orange.widgets.unsupervised import owdistancemap, owhierarchicalclustering
application = QApplication([])
table = data.Table.from_numpy(None, numpy.load(sys.argv[1]))
widgets = owhierarchicalclustering.OWHierarchicalClustering(), owdistancemap.OWDistanceMap()
for widget in widgets:
    widget.setGeometry(0, 0, 1200, 800)
    widget.show()
began = time.perf_counter()
matrix = distance.Euclidean(table)
for widget in widgets:
    widget.set_distances(matrix)
    widget.handleNewSignals()
    application.processEvents()
    widget.grab()
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def run(options):
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode, as the peer's libraries do
    targets = QUICK_TARGETS if options.quick else TARGETS
    with tempfile.TemporaryDirectory() as scratch:
        _report_races(min(targets), scratch)
        _report_holds(targets, scratch)


def _report_races(size, scratch):
    our_start = _seconds_to_start(OUR_WINDOW, scratch)
    bare_start = _seconds_to_start(BARE_WINDOW, scratch)
    values = simulated(size)[0]
    in_fresh_process(gestures.table_to_views, as_frame(values[:50]), scratch)  # compiles, if need be
    our_time, our_megabytes = in_fresh_process(gestures.table_to_views, as_frame(values), scratch)
    orange_time, orange_memory = _orange(values, Path(scratch))

    race_header()
    race(f"Table to drawn views, {size:,} objects", our_time, "Orange", orange_time, 5)
    race("Start to a usable window", our_start, "a bare pyqtgraph window", bare_start, 0.5)
    outcome = verdict(f"under {MOST_MEGABYTES} MB", our_megabytes < MOST_MEGABYTES)
    print(f"\nPeak memory {our_megabytes:,.0f} MB (Orange: {orange_memory}); {outcome}\n")


def _report_holds(targets, scratch):
    columns = []
    openings = []
    verdicts = []
    for size, target in targets.items():
        holds, _ = in_fresh_process(gestures.longest_holds, as_frame(simulated(size)[0]), scratch)
        openings.append(holds.pop(gestures.OPENING))
        verdicts.append(verdict(f"{target} ms", max(holds.values()) <= target))
        columns.append(holds)

    header("Longest hold of the window's thread", *(f"{size:,} objects" for size in targets))
    for gesture in columns[0]:
        row(gesture, *(f"{holds[gesture]:.0f} ms" for holds in columns))
    row("Target", *verdicts)
    row(f"{gestures.OPENING} (no target)", *(f"{hold:.0f} ms" for hold in openings))


def _seconds_to_start(program, scratch):
    """The best of five starts."""
    command = [sys.executable, "-c", program, scratch]
    return min(seconds(lambda: subprocess.run(command, check=True)) for _ in range(5))


def _orange(values, scratch):
    """Orange's time to draw its views, and its peak memory in words."""
    if "ORANGE_PYTHON" not in os.environ:
        return None, "not installed"
    np.save(scratch / "values.npy", values)
    command = [os.environ["ORANGE_PYTHON"], "-c", ORANGE_VIEWS, scratch / "values.npy"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    taken, megabytes = map(float, printed.split()[-2:])
    return taken, f"{megabytes:,.0f} MB"
