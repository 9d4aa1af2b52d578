"""Simulated tables, and real ones with known groups."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

import archclust


def simulated(objects, variables=30, groups=8):
    """Give positive values in overlapping normal groups, and the group of each object."""
    rng = np.random.default_rng(objects)
    labels = rng.integers(groups, size=objects)
    noise = rng.uniform(0.4, 1, variables) * rng.standard_normal((objects, variables))
    centres = 10 + 0.6 * rng.standard_normal((groups, variables))
    return centres[labels] + noise, labels


def as_frame(values):
    ids = pd.Index([f"S{number}" for number in range(len(values))], name="id")
    return pd.DataFrame(values, ids, [f"var_{number}" for number in range(values.shape[1])])


def with_known_groups(options):
    """Yield the name, the project and each row's known group, for every table that has such a column."""
    folder = options.tables or Path(str(files("archclust_resources") / "examples"))
    for path in sorted(folder.glob("*.csv")):
        project = archclust.read(path)
        columns = [name for name in options.known.split(",") if name in project.table.names]
        if not columns or (options.quick and len(project.table) > 120):
            continue
        yield path.stem, project, project.table.column(columns[0]).texts.astype(str)
