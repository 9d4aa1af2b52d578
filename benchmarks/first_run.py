"""A fresh process on 80 simulated objects, with numba's cache empty and then filled.
Each row pays only for the code that the rows above it have not loaded.
If ARCHCLUST_BUNDLE names an installed bundle's archclust-cli, that is timed too, for a new user and then again."""

import os
from functools import partial
from importlib.resources import files
from tempfile import TemporaryDirectory
from unittest.mock import patch

import archclust

from .measuring import command_seconds, duration, header, in_fresh_process, row, seconds, verdict
from .tables import simulated

STEPS = {
    "The automatic groups and their trust, with imports": {},
    "Ward and its stability": {"method": "ward"},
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
    if "ARCHCLUST_BUNDLE" in os.environ:
        _time_bundle(os.environ["ARCHCLUST_BUNDLE"])


def _time_bundle(program):
    examples = files("archclust_resources") / "examples"
    commands = {
        "Find groups": ("run", examples / "glass.csv"),
        "Source finds": ("membership", examples / "obsidian.csv", "--groups", "Source"),
        "Ward": ("run", examples / "glass.csv", "--method", "ward"),
    }
    print()
    header("In a bundle", "First run", "Later runs", "Ratio", "Target")
    for title, words in commands.items():
        with TemporaryDirectory() as home:
            new_user = os.environ | {"HOME": home, "XDG_CACHE_HOME": home}
            first = command_seconds(program, *words, environment=new_user)
            later = command_seconds(program, *words, environment=new_user)
        row(title, duration(first), duration(later), f"{first / later:.1f}×", verdict("within 2×", first <= 2 * later))


def _times(steps):
    return [seconds(partial(_analyse, STEPS[step])) for step in steps]


def _analyse(settings):
    values, _ = simulated(80)
    archclust.analyse(values, **settings)
