"""Loading, and on the first run compiling, what the first analysis will need."""

from importlib import import_module

from ..analysis.pipeline import Cache
from ..analysis.results import analyse_fully
from ..engine.agreement import adjusted_rand
from ..engine.progress import ProgressMonitor
from ..io.examples import open_example


def warm_up(monitor: ProgressMonitor) -> None:
    import_module("matplotlib")  # first, as every axis needs it for its ticks
    project = open_example("protein").with_recipe(replicates=2, max_k=2)
    labels = analyse_fully(project, Cache(), monitor, stability=True, baseline=False).labels
    adjusted_rand(labels, labels)
    for module in ("scipy.special", "scipy.spatial", "scipy.optimize"):  # which the figures use as they draw
        monitor.check()
        import_module(module)
