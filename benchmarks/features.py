"""Every other feature through the API, on simulated tables of 30 variables. A method's row runs from the table to
8 clusters and the outliers. Past the size where its stability waits to be asked for, that row is left blank."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import archclust
from archclust.engine.catalogue import METHODS
from archclust.io.arrays import project_from_data
from archclust.publish.exports import EXPORTS

from .measuring import duration, header, row, seconds
from .tables import as_frame, simulated


class Bench:
    """The features at one size. Each is readied by a call that gives the work to time."""

    def __init__(self, size, folder):
        values, labels = simulated(size)
        self.size, self.folder = size, folder
        self.frame = as_frame(values).assign(source=[f"G{label}" for label in labels])
        self.project = project_from_data(self.frame, {})
        self.study = cache(lambda: archclust.analyse(self.project, k=8, stability=size <= 5000))

    def analysis(self, **settings):
        return lambda: archclust.analyse(self.project, k=8, **settings)

    def stability(self, method):
        return self.analysis(method=method, stability=True) if self.size <= METHODS[method].automatic_up_to else None

    def gaps(self):
        values = simulated(self.size)[0]
        values[np.random.default_rng(1).random(values.shape) < 0.02] = np.nan
        return lambda: archclust.analyse(values, k=8)

    def table(self, name):
        study = self.study()
        return lambda: study.table(name)

    def membership(self):
        frame = self.frame.assign(source=self.frame.source.where(np.arange(self.size) % 10 > 0, ""))
        project = project_from_data(frame, {})
        return lambda: archclust.membership(project, "source")

    def export(self, kind):
        study = self.study()
        return lambda: study.export(self.folder / f"{kind}{self.size}{EXPORTS[kind].suffix}", kind)

    def save(self):
        study = self.study()
        return lambda: study.save(self.folder / f"{self.size}.archclust")

    def open(self):
        return lambda: archclust.read(self.folder / f"{self.size}.archclust")


SINGLE_RECIPES = [name for name in METHODS if name != "consensus"]
FEATURES = {
    **{METHODS[name].title: lambda bench, name=name: bench.analysis(method=name) for name in SINGLE_RECIPES},
    "Ward, Manhattan distance": lambda bench: bench.analysis(distance="manhattan"),
    "Ward, 2% of cells missing": Bench.gaps,
    **{
        f"Stability and cloud test: {METHODS[name].title}": lambda bench, name=name: bench.stability(name)
        for name in SINGLE_RECIPES
    },
    "Silhouettes and WSS for each K": lambda bench: bench.table("criteria"),
    "Membership, a tenth unknown": Bench.membership,
    **{
        f"Export: {entry.title}": lambda bench, kind=kind: bench.export(kind)
        for kind, entry in EXPORTS.items()
        if kind != "everything"
    },
    "Save": Bench.save,
    "Open": Bench.open,
    "Leave each variable out": lambda bench: bench.table("sensitivity"),
    "Compare 12 recipes": lambda bench: bench.table("recipes"),
}


def run(options):
    sizes = (100,) if options.quick else (300, 3000, 30_000)
    header("Feature", *(f"{size:,} objects" for size in sizes))
    with TemporaryDirectory() as folder:
        warm_up, *benches = (Bench(size, Path(folder)) for size in (40, *sizes))
        for title, ready in FEATURES.items():
            _timed(ready(warm_up))
            row(title, *(_timed(ready(bench)) for bench in benches))


def _timed(pipeline):
    try:
        return duration(seconds(pipeline)) if pipeline else ""
    except archclust.ArchClustError:
        return "refused"
