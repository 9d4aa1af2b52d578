"""One Ward tree of a simulated table with 30 variables. Memory is that of a whole analysis in a fresh process."""

import archclust
from archclust.engine.progress import ProgressMonitor
from archclust.engine.space import Space
from archclust.engine.ward import ward

from . import peers
from .measuring import best_seconds, in_fresh_process, race, race_header, verdict
from .tables import simulated


def run(options):
    size = 3000 if options.quick else 27_000
    values, _ = simulated(size)
    _, megabytes = in_fresh_process(_analyse, size)
    ward(Space.of_points(values[:100]), ProgressMonitor())  # compiles, if need be
    ours = best_seconds(lambda: ward(Space.of_points(values), ProgressMonitor()))
    race_header()
    race(f"Ward tree, {size:,} objects", ours, "fastcluster", peers.ward_tree(values), 4)
    print(f"\nPeak memory {megabytes:,.0f} MB; {verdict('under 1 GB', megabytes < 1000)}")


def _analyse(size):
    values, _ = simulated(size)
    archclust.analyse(values, transform=None, k=8)
