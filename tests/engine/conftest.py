import pytest

from archclust.analysis.clustering import labels_for
from archclust.engine.catalogue import METHODS
from archclust.engine.progress import ProgressMonitor


@pytest.fixture(params=[name for name, method in METHODS.items() if method.tree or method.partitions])
def cluster(request):
    """Each method in turn, as a function that gives a row of labels for each K."""
    return lambda space, ks, monitor=None: labels_for(
        METHODS[request.param], space, ks, {}, monitor or ProgressMonitor()
    )
