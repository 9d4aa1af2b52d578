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
    sizes = {500: 50, 1000: 150} if options.quick else {5000: 50, 30_000: 150}
    with tempfile.TemporaryDirectory() as scratch:
        ours, bare = (min(_start(code, scratch) for _ in range(5)) for code in (OUR_WINDOW, BARE_WINDOW))
        values = simulated(min(sizes))[0]
        in_fresh_process(gestures.table_to_views, as_frame(values[:50]), scratch)  # compiles, if need be
        drawn, megabytes = in_fresh_process(gestures.table_to_views, as_frame(values), scratch)
        orange, its_megabytes = _orange(values, Path(scratch))
        race_header()
        race(f"Table to drawn views, {min(sizes):,} objects", drawn, "Orange", orange, 5)
        race("Start to a usable window", ours, "a bare pyqtgraph window", bare, 0.5)
        print(
            f"\nPeak memory {megabytes:,.0f} MB (Orange: {its_megabytes}); {verdict('under 600 MB', megabytes < 600)}\n"
        )
        holds = [in_fresh_process(gestures.longest_holds, as_frame(simulated(size)[0]), scratch)[0] for size in sizes]
    header("Longest hold of the window's thread", *(f"{size:,} objects" for size in sizes))
    opening = [each.pop(gestures.OPENING) for each in holds]
    for name in holds[0]:
        row(name, *(f"{each[name]:.0f} ms" for each in holds))
    row("Target", *(verdict(f"{most} ms", max(each.values()) <= most) for most, each in zip(sizes.values(), holds)))
    row(f"{gestures.OPENING} (no target)", *(f"{each:.0f} ms" for each in opening))


def _start(code, scratch):
    return seconds(lambda: subprocess.run([sys.executable, "-c", code, scratch], check=True))


def _orange(values, scratch):
    if "ORANGE_PYTHON" not in os.environ:
        return None, "not installed"
    np.save(scratch / "values.npy", values)
    command = [os.environ["ORANGE_PYTHON"], "-c", ORANGE_VIEWS, scratch / "values.npy"]
    time, megabytes = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split()[-2:])
    return time, f"{megabytes:,.0f} MB"
