"""The automatic groups with their trust, beside mclust's groups with none, and on simulated tables of growing size."""

import numpy as np

import archclust
from archclust.io.examples import open_example

from .clusterers import automatic, mclust
from .measuring import duration, header, in_fresh_process, race, race_header, row, seconds, verdict
from .populations import as_concentrations, correlated_logs
from .tables import with_known_groups

SIZES = (300, 3000, 30_000)
SOURCES = 20
ELEMENTS = 25


def run(options):
    projects = [project for _, project, _ in with_known_groups(options)]
    automatic(projects[0], stability=True)  # which compiles
    ours = sum(seconds(lambda project=project: automatic(project, stability=True)) for project in projects)
    theirs = None
    if mclust(open_example("pottery")) is not None:
        theirs = sum(seconds(lambda project=project: mclust(project)) for project in projects)
    race_header()
    race(f"{len(projects)} tables with known groups", ours, "mclust", theirs, 10)

    print()
    header("Objects", "First answer", "With its trust", "Peak memory", "Against a tenth of the objects")
    before = None
    for n in SIZES[:2] if options.quick else SIZES:
        (first, whole), megabytes = in_fresh_process(_times, n)
        growth = verdict(f"{whole / before:.1f}×, of at most 15×", whole <= 15 * before) if before else ""
        row(f"{n:,}", duration(first), duration(whole), f"{megabytes:.0f} MB", growth)
        before = whole


def _times(n):
    archclust.analyse(_sources(100), stability=2)  # which loads the compiled code
    table = _sources(n)
    return seconds(lambda: archclust.analyse(table, stability=False)), seconds(lambda: archclust.analyse(table))


def _sources(n):
    """The sources differ in size, the largest being some twenty times the smallest."""
    rng = np.random.default_rng(0)
    centres = 0.2 * rng.normal(size=(SOURCES, ELEMENTS))
    shares = 1 / np.arange(1, SOURCES + 1)
    own = rng.choice(SOURCES, n, p=shares / shares.sum())
    return as_concentrations(centres[own] + correlated_logs(n, ELEMENTS, rng), 100).round(1).reset_index()
