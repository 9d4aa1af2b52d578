"""How soon each job stops when it is cancelled, at the largest size that it allows.

The table is simulated, with 30 variables. A job is cancelled again and again, each time later, and keeps the stages
that it has finished. Meanwhile a second thread, standing in for the window, notes the longest that it is kept waiting.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from archclust.analysis.baseline import BASELINE
from archclust.analysis.pipeline import Cache, Stage
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse_fully
from archclust.analysis.rules import objection
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import METHODS
from archclust.engine.consensus import CONSENSUS
from archclust.engine.method import MOST_PAIRWISE
from archclust.engine.progress import Cancelled, ProgressMonitor
from archclust.io.arrays import project_from_data
from archclust.model.table import MAX_OBJECTS

from .measuring import duration, header, row, verdict
from .tables import simulated

DELAYS = (0.1, 0.3, 0.6, 1, 1.5, 2.5, 4, 2)  # seconds from a job's start to its cancelling
TARGET = 0.5  # seconds from cancelling to stopping


@dataclass(frozen=True)
class Job:
    title: str
    settings: dict  # of the recipe
    stage: Stage = STABILITY


def run(options):
    sizes = (MAX_OBJECTS, MOST_PAIRWISE, CONSENSUS.most_pairwise, 1000)
    delays = DELAYS
    if options.quick:
        sizes = (1000,)
        delays = DELAYS[:2]
    header("Job", "Objects", "Slowest cancel", "Longest wait", "Target")
    for job in _jobs():
        _compute(_project(job, 30), job.stage, Cache(), ProgressMonitor())  # compiles, if need be
        _report(job, _largest_project(job, sizes), delays)


def _jobs():
    for name, method in METHODS.items():
        yield Job(method.title, {"method": name})
    yield Job("Ward, Minkowski distance", {"distance": "minkowski"})
    for stage in (BASELINE, DIAGNOSTICS, SENSITIVITY):
        yield Job(f"Average linkage, {stage.name}", {"method": "average"}, stage)


def _project(job, size):
    return project_from_data(simulated(size)[0], {}).with_recipe(k=8, **job.settings)


def _largest_project(job, sizes):
    for size in sorted(sizes, reverse=True):
        project = _project(job, size)
        if not objection(project):
            return project
    raise ValueError(f"{job.title} is refused at every size.")


def _report(job, project, delays):
    cache = Cache()
    slowest_cancel = 0
    longest_wait = 0
    for delay in delays:
        cancel, wait = _interrupt(project, job.stage, cache, delay)
        slowest_cancel = max(slowest_cancel, cancel)
        longest_wait = max(longest_wait, wait)
    outcome = verdict(f"{TARGET} s", slowest_cancel <= TARGET)
    row(job.title, f"{len(project.table):,}", duration(slowest_cancel), duration(longest_wait), outcome)


def _compute(project, stage, cache, monitor):
    with suppress(Cancelled):
        analyse_fully(project, cache, monitor, stability=False).pipeline.get(stage)


def _interrupt(project, stage, cache, delay):
    """Cancel the work after a delay. Return how long it took to stop, and this thread's longest wait meanwhile."""
    monitor = ProgressMonitor()
    longest_wait = 0
    with ThreadPoolExecutor(1) as pool:
        last_awake = time.perf_counter()
        cancel_at = last_awake + delay
        work = pool.submit(_compute, project, stage, cache, monitor)
        while last_awake < cancel_at and not work.done():
            time.sleep(0.002)
            now = time.perf_counter()
            longest_wait = max(longest_wait, now - last_awake)
            last_awake = now
        monitor.cancel()
        work.result()
    return max(time.perf_counter() - cancel_at, 0), longest_wait
