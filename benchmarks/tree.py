"""One Ward tree of a simulated table with 30 variables, and a whole run of the command line from its CSV file.
Memory is that of a whole analysis in a fresh process."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import archclust
from archclust.engine.progress import ProgressMonitor
from archclust.engine.space import Space
from archclust.engine.ward import ward

from . import peers
from .measuring import best_seconds, command_seconds, in_fresh_process, race, race_header, verdict
from .tables import as_frame, simulated


def run(options):
    size = 3000 if options.quick else 27_000
    values, _ = simulated(size)
    _, megabytes = in_fresh_process(_analyse, size)
    ward(Space.of_points(values[:100]), ProgressMonitor())  # compiles, if need be
    ours = best_seconds(lambda: ward(Space.of_points(values), ProgressMonitor()))
    race_header()
    race(f"Ward tree, {size:,} objects", ours, "fastcluster", peers.ward_tree(values), 4)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        as_frame(values.round(4)).to_csv(path)
        command = (sys.executable, "-m", "archclust.cli", "run", path, "--method", "ward", "--k", "8")
        ours = min(command_seconds(*command) for _ in range(3))
        race(f"archclust-cli run, {size:,} objects", ours, "a fastcluster script", peers.ward_script(path), 4)
    print(f"\nPeak memory {megabytes:,.0f} MB; {verdict('under 1 GB', megabytes < 1000)}")


def _analyse(size):
    values, _ = simulated(size)
    archclust.analyse(values, transform=None, k=8)
