"""Every other feature through the API, on simulated tables of 30 variables. A method's row runs from the table to
8 clusters and the outliers. Past the size where its stability waits to be asked for, that row is left blank."""

from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import archclust
from archclust.engine.catalogue import METHODS, grid_methods
from archclust.io.arrays import project_from_data
from archclust.publish.exports import EXPORTS

from .measuring import duration, header, row, seconds
from .tables import as_frame, simulated


class Bench:
    """The features at one size. Each is readied by a call that gives the work to time."""

    def __init__(self, size, folder):
        values, labels = simulated(size)
        self.size = size
        self.folder = folder
        self.frame = as_frame(values).assign(source=[f"G{label}" for label in labels])
        self.project = project_from_data(self.frame, {})

    @cached_property
    def study(self):
        return archclust.analyse(self.project, k=8, stability=self.size <= 5000)

    def analysis(self, **settings):
        return lambda: archclust.analyse(self.project, k=8, **settings)

    def stability(self, method):
        if self.size > METHODS[method].automatic_up_to:
            return None
        return self.analysis(method=method, stability=True)

    def gaps(self):
        values, _ = simulated(self.size)
        values[np.random.default_rng(1).random(values.shape) < 0.02] = np.nan
        return lambda: archclust.analyse(values, k=8)

    def table(self, name):
        return partial(self.study.table, name)

    def membership(self):
        is_unknown = np.arange(self.size) % 10 == 0
        frame = self.frame.assign(source=self.frame.source.mask(is_unknown, ""))
        project = project_from_data(frame, {})
        return lambda: archclust.membership(project, "source")

    def export(self, kind):
        path = self.folder / f"{kind}{self.size}{EXPORTS[kind].suffix}"
        return partial(self.study.export, path, kind)

    def save(self):
        return partial(self.study.save, self.folder / f"{self.size}.archclust")

    def open(self):
        return lambda: archclust.read(self.folder / f"{self.size}.archclust")


def _features():
    """Give by title the function that readies each feature on a Bench."""
    methods = grid_methods()
    features = {}
    for name, title in methods.items():
        features[title] = partial(Bench.analysis, method=name)
    features["Ward, Manhattan distance"] = partial(Bench.analysis, distance="manhattan")
    features["Ward, 2% of cells missing"] = Bench.gaps
    for name, title in methods.items():
        features[f"Stability and cloud test: {title}"] = partial(Bench.stability, method=name)
    features["Silhouettes and WSS for each K"] = partial(Bench.table, name="criteria")
    features["Membership, a tenth unknown"] = Bench.membership
    for kind, export in EXPORTS.items():
        if kind != "everything":
            features[f"Export: {export.title}"] = partial(Bench.export, kind=kind)
    features["Save"] = Bench.save
    features["Open"] = Bench.open
    features["Leave each variable out"] = partial(Bench.table, name="sensitivity")
    features["Compare 12 recipes"] = partial(Bench.table, name="recipes")
    return features


def run(options):
    sizes = (100,) if options.quick else (300, 3000, 30_000)
    header("Feature", *(f"{size:,} objects" for size in sizes))
    with TemporaryDirectory() as folder:
        warm_up = Bench(40, Path(folder))
        benches = [Bench(size, Path(folder)) for size in sizes]
        for title, ready in _features().items():
            _timed(ready(warm_up))
            row(title, *(_timed(ready(bench)) for bench in benches))


def _timed(task):
    if task is None:
        return ""
    try:
        return duration(seconds(task))
    except archclust.ArchClustError:
        return "refused"
