"""Each job at the largest size that it allows, on a simulated table of 30 variables. It is cancelled again and again,
each time later, and keeps the stages that it has finished. Meanwhile a second thread, standing in for the window,
notes the longest that it is kept waiting."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from archclust.analysis.baseline import BASELINE
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse_fully
from archclust.analysis.rules import MOST_IN_CONSENSUS, objection
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import METHODS, MOST_PAIRWISE
from archclust.engine.progress import Cancelled, ProgressMonitor
from archclust.io.arrays import project_from_data
from archclust.model.table import MAX_OBJECTS

from .measuring import duration, header, row, verdict
from .tables import simulated

DELAYS = (0.1, 0.3, 0.6, 1, 1.5, 2.5, 4, 2)
JOBS = {
    **{method.title: ({"method": name}, STABILITY) for name, method in METHODS.items()},
    "Ward, Minkowski distance": ({"distance": "minkowski"}, STABILITY),
    **{
        f"Average linkage, {stage.name}": ({"method": "average"}, stage)
        for stage in (BASELINE, DIAGNOSTICS, SENSITIVITY)
    },
}


def run(options):
    sizes = (1000,) if options.quick else (MAX_OBJECTS, MOST_PAIRWISE, MOST_IN_CONSENSUS, 1000)
    header("Job", "Objects", "Slowest cancel", "Longest wait", "Target")
    for title, (settings, study) in JOBS.items():
        _job(_project(30, settings), study, Cache(), ProgressMonitor())
        larger = (_project(size, settings) for size in sizes)
        project, cache = next(project for project in larger if not objection(project)), Cache()
        cancels, waits = zip(
            *(_interrupt(project, study, cache, delay) for delay in DELAYS[: 2 if options.quick else None])
        )
        outcome = verdict("0.5 s", max(cancels) <= 0.5)
        row(title, f"{len(project.table):,}", duration(max(cancels)), duration(max(waits)), outcome)


def _project(size, settings):
    return project_from_data(simulated(size)[0], {}).with_recipe(k=8, **settings)


def _job(project, study, cache, monitor):
    with suppress(Cancelled):
        analyse_fully(project, cache, monitor, stability=False).pipeline.get(study)


def _interrupt(project, study, cache, delay):
    monitor, longest = ProgressMonitor(), 0
    with ThreadPoolExecutor(1) as pool:
        start = last = time.perf_counter()
        job = pool.submit(_job, project, study, cache, monitor)
        while last < start + delay and not job.done():
            time.sleep(0.002)
            longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        monitor.cancel()
        job.result()
    return max(time.perf_counter() - start - delay, 0), longest
