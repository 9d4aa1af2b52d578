"""What a skilled user would run instead. Each gives its seconds, or None if its library is not installed."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.cluster.hierarchy import fcluster
from threadpoolctl import threadpool_limits

from .measuring import command_seconds, seconds

KS = range(2, 11)
CLUSTERBOOT = """
suppressMessages(library(fpc)); table <- as.matrix(read.table(file("stdin")))
settings <- list(table, B = {replicates}, clustermethod = hclustCBI, method = "ward.D2", scaling = FALSE, count = FALSE)
cat(system.time(lapply(2:10, function(k) do.call(clusterboot, c(settings, k = k))))[["elapsed"]])
"""
WARD_SCRIPT = """
import sys, fastcluster, pandas
from scipy.cluster.hierarchy import fcluster
table = pandas.read_csv(sys.argv[1], index_col=0)
tree = getattr(fastcluster, sys.argv[2])(table.rank().to_numpy(), "ward")
pandas.Series(fcluster(tree, 8, "maxclust"), table.index).to_csv(sys.stdout)
"""


def stability_script(values, method, scheme, replicates):
    """Time a script that clusters and scores the replicates, on the better of one thread and every core."""
    library = "sklearn" if method == "kmeans" else "fastcluster"
    if not find_spec(library):
        return None
    cluster = _kmeans if method == "kmeans" else partial(_linkage, method)
    originals = cluster(values)

    def replicate(number):
        drawn = np.random.default_rng(number).choice(len(values), len(values))
        rows, places = np.unique(drawn, return_index=True)
        found = cluster(values[rows]) if scheme == "distinct" else cluster(values[drawn])[:, places]
        return [_scores(original, labels, k) for original, labels, k in zip(originals[:, rows], found, KS)]

    def seconds_on(threads):
        with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
            return seconds(lambda: list(pool.map(replicate, range(replicates))))

    return min(seconds_on(threads) for threads in {1, os.cpu_count()})


def clusterboot(values, replicates):
    if not shutil.which("Rscript"):
        return None
    text = "\n".join(" ".join(map(str, line)) for line in values)
    command = ["Rscript", "-e", CLUSTERBOOT.format(replicates=replicates).strip()]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    return float(done.stdout) if done.returncode == 0 else None


def ward_tree(values):
    """Time the quicker of fastcluster's two routines. The first holds every distance: 3 GB at 27,000 objects."""
    if not find_spec("fastcluster"):
        return None
    import fastcluster

    return min(seconds(partial(build, values, "ward")) for build in (fastcluster.linkage, fastcluster.linkage_vector))


def ward_script(path):
    """Time a whole script that reads a CSV file, ranks it and prints 8 Ward clusters, with the quicker routine."""
    if not find_spec("fastcluster"):
        return None
    return min(command_seconds(sys.executable, "-c", WARD_SCRIPT, path, name) for name in ("linkage", "linkage_vector"))


def _linkage(method, values):
    import fastcluster

    tree = fastcluster.linkage(values, method)
    return np.array([fcluster(tree, k, "maxclust") for k in KS]) - 1


def _kmeans(values):
    """With as many starts as ArchClust gives a replicate."""
    from sklearn.cluster import KMeans

    return np.array([KMeans(k, n_init=10, random_state=k).fit_predict(values) for k in KS])


def _scores(original, found, k):
    """Give the ARI, each cluster's Jaccard, and whether each object lies in its cluster's match."""
    n = len(found)
    shared = np.bincount(k * original + found, minlength=k**2).reshape(k, k)
    before = shared.sum(axis=1, keepdims=True)
    after = shared.sum(axis=0, keepdims=True)
    jaccards = shared / (before + after - shared).clip(1)
    pairs_before = _ordered_pairs(before)
    pairs_after = _ordered_pairs(after)
    expected = pairs_before / n * pairs_after / (n - 1)
    most = (pairs_before + pairs_after) / 2
    matches = jaccards.argmax(axis=1)
    return {
        "ari": (_ordered_pairs(shared) - expected) / (most - expected),
        "jaccards": jaccards.max(axis=1),
        "stayed": matches[original] == found,
    }


def _ordered_pairs(sizes):
    return np.vdot(sizes, sizes - 1)
