"""Stability for K = 2 to 10, from the table to all three levels, without the cloud test.
Tables are simulated, with 30 variables, unless named. A slow peer (R, scikit-learn, or any past 2,000 objects)
runs a tenth of the replicates, and its time is multiplied by ten."""

from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import analyse_fully
from archclust.analysis.spaces import SPACE
from archclust.engine.progress import ProgressMonitor
from archclust.io.arrays import project_from_data

from . import peers
from .measuring import best_seconds, race, race_header
from .tables import simulated, with_known_groups

ROWS = (
    ("ward", "bootstrap", (80, 500, 2000, 5000), 5),
    ("ward", "distinct", (80, 500, 2000, 5000), 2),
    ("average", "bootstrap", (500, 2000), 2),
    ("kmeans", "bootstrap", (500, 2000), 2),
)


def run(options):
    replicates = 20 if options.quick else 250
    race_header()
    for method, scheme, sizes, target in ROWS:
        for size in sizes[:1] if options.quick else sizes:
            project = project_from_data(simulated(size)[0], {}).with_recipe(transform=(), method=method, scheme=scheme)
            _race(f"{size:,} objects", project.with_recipe(replicates=replicates), target)
    for name, project, _ in with_known_groups(options):
        _race(f"{name} ({len(project.table):,} objects)", project.with_recipe(replicates=replicates), 5)


def _race(table, project, target):
    recipe, values = project.recipe, Pipeline(project).get(SPACE).points
    title, tenth = f"{recipe.method}, {recipe.scheme}, {table}", recipe.replicates // 10

    def study(project):
        return analyse_fully(project, Cache(), ProgressMonitor(), stability=True, baseline=False)

    study(project.with_recipe(replicates=2, starts=1))
    ours = best_seconds(lambda: study(project))
    library = "scikit-learn" if recipe.method == "kmeans" else "fastcluster"
    replicates = tenth if recipe.method == "kmeans" or len(values) > 2000 else recipe.replicates
    theirs = peers.stability_script(values, recipe.method, recipe.scheme, replicates)
    race(title, ours, f"{library} script", theirs and theirs * recipe.replicates / replicates, target)
    if recipe.scheme == "distinct" and 500 <= len(values) <= 2000:
        theirs = peers.clusterboot(values, tenth)
        race(title, ours, "R, fpc::clusterboot", theirs and 10 * theirs, 50)
