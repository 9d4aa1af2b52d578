"""Three simulated populations of allele counts with 1% missing, clustered by Ward on allele sharing."""

import time

import numpy as np

import archclust
from archclust.engine.agreement import adjusted_rand

from .measuring import duration, header, in_fresh_process, row, verdict

POPULATIONS = np.repeat([1, 2, 3], [100, 100, 110])
DRIFT = 0.01  # Fst, in the Balding-Nichols model


def run(options):
    loci = 20_000 if options.quick else 500_000
    header("Table", "Held as", "Time", "ARI", "Peak memory, table included", "Target")
    for kind in ("int8", "float64"):
        (elapsed, ari), megabytes = in_fresh_process(_recover, loci, kind)
        outcome = verdict("recovered in under 2 GB", ari == 1 and megabytes < 2000)
        row(f"{len(POPULATIONS)} × {loci:,}", kind, duration(elapsed), f"{ari:.2f}", f"{megabytes:,.0f} MB", outcome)


def _recover(loci, kind):
    """Give the seconds that the analysis takes, and its ARI with the true populations."""
    counts = _simulated_counts(loci, kind)
    start = time.perf_counter()
    labels = archclust.analyse(counts, distance="allelesharing", k=3).labels.to_numpy()
    return time.perf_counter() - start, adjusted_rand(POPULATIONS, labels)


def _simulated_counts(loci, kind):
    """The rows are made one at a time, so that the peak memory is the analysis's."""
    rng = np.random.default_rng(1)
    ancestral = rng.uniform(0.1, 0.9, loci)
    closeness = 1 / DRIFT - 1
    frequencies = rng.beta(ancestral * closeness, (1 - ancestral) * closeness, (3, loci))
    missing = -1 if kind == "int8" else np.nan
    counts = np.empty((len(POPULATIONS), loci), kind)
    for individual, population in zip(counts, POPULATIONS):
        individual[:] = (rng.random((2, loci)) < frequencies[population - 1]).sum(axis=0)
        individual[rng.random(loci) < 0.01] = missing
    return counts
