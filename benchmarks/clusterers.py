"""Ways to find groups with no K given. Each labels every row of a project's table from 1, with 0 for no group."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from sklearn.cluster import HDBSCAN

from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import analyse_fully
from archclust.analysis.spaces import PREPARED
from archclust.engine.progress import ProgressMonitor

MCLUST = """
if (!requireNamespace("mclust", quietly = TRUE)) quit(status = 1)
suppressPackageStartupMessages(library(mclust))
logs <- as.matrix(read.csv(commandArgs(TRUE), header = FALSE))
forms <- c("EII", "VII", "EEI", "VEI", "VVI", "EEE", "EEV", "VEV", "VVV")
writeLines(as.character(Mclust(logs, G = 1:40, modelNames = forms, verbose = FALSE)$classification))
"""


def automatic(project, stability=False):
    return _ours(project, stability)


def ranks_and_ward(project):
    return _ours(project.with_recipe(method="ward"), stability=True)


def hdbscan(project):
    rows, logs = _logarithms(project)
    standardised = (logs - logs.mean(axis=0)) / logs.std(axis=0)
    return _for_every_row(project, rows, 1 + HDBSCAN(min_cluster_size=5, copy=True).fit_predict(standardised))


def mclust(project):
    """Gives None where R or mclust is not installed."""
    if not shutil.which("Rscript"):
        return None
    rows, logs = _logarithms(project)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "mixtures.R")
        script.write_text(MCLUST)
        np.savetxt(Path(folder, "logs.csv"), logs, delimiter=",")
        done = subprocess.run(["Rscript", script, "logs.csv"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        return None
    return _for_every_row(project, rows, np.array(done.stdout.split(), int))


def _ours(project, stability):
    results = analyse_fully(project, Cache(), ProgressMonitor(), stability)
    return _for_every_row(project, results.pipeline.scope.rows, results.labels)


def _logarithms(project):
    """The peers get the same objects and variables, with zeros replaced and gaps filled as ArchClust does it."""
    pipeline = Pipeline(project.with_recipe(method="ward", transform=("log10",)))
    return pipeline.scope.rows, pipeline.get(PREPARED).transformed.values


def _for_every_row(project, rows, labels):
    every_row = np.zeros(len(project.table), int)
    every_row[rows] = labels
    return every_row


CLUSTERERS = {"Automatic": automatic, "Ranks, Ward": ranks_and_ward, "HDBSCAN": hdbscan, "mclust": mclust}
