"""Stability for K = 2 to 10, from the table to all three levels, without the cloud test.
Tables are simulated, with 30 variables, unless named. A slow peer (R, scikit-learn, or any past 2,000 objects)
runs a tenth of the replicates, and its time is multiplied by ten."""

from dataclasses import dataclass

from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import analyse_fully
from archclust.analysis.rules import choose
from archclust.analysis.spaces import SPACE
from archclust.engine.progress import ProgressMonitor
from archclust.io.arrays import project_from_data

from . import peers
from .measuring import best_seconds, race, race_header
from .tables import simulated, with_known_groups


@dataclass(frozen=True)
class Case:
    method: str
    scheme: str
    sizes: tuple[int, ...]
    target: float  # times as fast as the script


CASES = (
    Case("ward", "bootstrap", sizes=(80, 500, 2000, 5000), target=5),
    Case("ward", "distinct", sizes=(80, 500, 2000, 5000), target=2),
    Case("average", "bootstrap", sizes=(500, 2000), target=2),
    Case("kmeans", "bootstrap", sizes=(500, 2000), target=2),
)


def run(options):
    replicates = 20 if options.quick else 250
    race_header()
    for case in CASES:
        sizes = [min(case.sizes)] if options.quick else case.sizes
        for size in sizes:
            values, _ = simulated(size)
            project = project_from_data(values, {}).with_recipe(
                transform=(), method=case.method, scheme=case.scheme, replicates=replicates, max_k=10
            )
            _race(f"{size:,} objects", project, case.target)
    for name, project, _ in with_known_groups(options):
        by_ward = project.with_recipe(method="ward", replicates=replicates, max_k=10)
        _race(f"{name} ({len(project.table):,} objects)", by_ward, target=5)


def _race(table, project, target):
    recipe = project.recipe
    values = Pipeline(project).get(SPACE).points
    title = f"{recipe.method}, {recipe.scheme}, {table}"
    _study(choose(project, replicates=2, starts=1))  # compiles, if need be
    ours = best_seconds(lambda: _study(project))

    library = "scikit-learn" if recipe.method == "kmeans" else "fastcluster"
    is_slow = recipe.method == "kmeans" or len(values) > 2000
    shortcut = 10 if is_slow else 1
    theirs = peers.stability_script(values, recipe.method, recipe.scheme, recipe.replicates // shortcut)
    race(title, ours, f"{library} script", _scaled(theirs, shortcut), target)
    if recipe.scheme == "distinct" and 500 <= len(values) <= 2000:
        theirs = peers.clusterboot(values, recipe.replicates // 10)
        race(title, ours, "R, fpc::clusterboot", _scaled(theirs, 10), target=50)


def _study(project):
    return analyse_fully(project, Cache(), ProgressMonitor(), stability=True, baseline=False)


def _scaled(peer_seconds, factor):
    return None if peer_seconds is None else factor * peer_seconds
