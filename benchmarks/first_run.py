"""A fresh process on 80 simulated objects, with numba's cache empty and then filled.
Each row pays only for the code that the rows above it have not loaded."""

import os
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

import archclust

from .measuring import duration, header, in_fresh_process, row, seconds
from .tables import simulated

STEPS = {
    "Ward tree, with imports": {"k": 3},
    "Stability": {},
    **{name: {"method": name, "k": 3} for name in ("average", "divisive", "kmeans", "kmedoids", "gaussian")},
}


def run(options):
    steps = list(STEPS)[:1] if options.quick else list(STEPS)
    with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        first_times, _ = in_fresh_process(_times, steps)
        later_times, _ = in_fresh_process(_times, steps)
    header("Task", "First run (compiles)", "Later runs")
    for step, first, later in zip(steps, first_times, later_times):
        row(step, duration(first), duration(later))


def _times(steps):
    return [seconds(partial(_analyse, STEPS[step])) for step in steps]


def _analyse(settings):
    values, _ = simulated(80)
    archclust.analyse(values, **settings)
