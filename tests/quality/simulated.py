"""Small simulated runs."""

import numpy as np
import pandas as pd

from benchmarks.populations import as_concentrations
from docs.scripts import simulate_run

ACCEPTED = pd.DataFrame(simulate_run.STANDARDS.values(), list(simulate_run.STANDARDS), simulate_run.HEADERS)
GOOD_ELEMENTS = ["K", "Ti", "Fe", "Zn", "Rb", "Sr", "Y", "Zr", "Nb"]


def named(ids, **descriptions):
    """The text of a table whose rows are all alike, but for their names."""
    rng = np.random.default_rng(0)
    numbers = rng.normal([100, 300, 200], 5, (len(ids), 3)).round(1)
    frame = pd.DataFrame({"Sample": ids, **descriptions})
    frame[["Rb (ppm)", "Sr (ppm)", "Zr (ppm)"]] = numbers
    return frame.to_csv(index=False)


def values(project, name):
    return project.table.column(name).values


def kinds_by_id(project):
    return dict(zip(project.table.ids, project.quality.kinds_of(project.table.keys)))


def readings(times, seed=0, sources=3, p=15):
    """Give a table of readings, and each row's sample and source. `times` says how often each sample was read."""
    rng = np.random.default_rng(seed)
    source_of = np.arange(len(times)) % sources
    logs = 0.4 * rng.normal(size=(sources, p))[source_of] + 0.05 * rng.normal(size=(len(times), p))
    samples = np.repeat(np.arange(len(times)), times)
    table = as_concentrations(logs[samples] + 0.005 * rng.normal(size=(len(samples), p)), 100)
    return table.set_axis([f"R{row + 1000}" for row in range(len(table))]), samples, source_of[samples]
