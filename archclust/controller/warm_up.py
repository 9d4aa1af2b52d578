"""Loading, and on the first run compiling, what the first analysis will need."""

from importlib import import_module

from ..analysis.pipeline import Cache
from ..analysis.provenance import membership
from ..analysis.results import analyse_fully
from ..engine.agreement import adjusted_rand
from ..engine.progress import ProgressMonitor
from ..io.examples import open_example


def warm_up(monitor: ProgressMonitor) -> None:
    """Find groups by the default method, and source finds, in two small examples."""
    import_module("matplotlib")  # first, as every axis needs it for its ticks
    pottery = open_example("pottery").with_recipe(replicates=2)
    labels = analyse_fully(pottery, Cache(), monitor, stability=True).labels
    adjusted_rand(labels, labels)
    membership(open_example("obsidian"), monitor)
    for module in ("scipy.special", "scipy.spatial", "scipy.optimize"):  # which the figures use as they draw
        monitor.check()
        import_module(module)
