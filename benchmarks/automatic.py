"""The automatic groups beside their peers: on tables with published groups, and on simulated single populations.
A published group of 5 or more is found if one cluster has a Jaccard of 0.75 with it."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import archclust

from .clusterers import CLUSTERERS
from .measuring import header, row
from .populations import POPULATIONS, population
from .tables import with_known_groups

FEWEST_MEMBERS = 5
FOUND = 0.75
SHAPES = ((25, 6), (40, 20), (80, 30), (120, 5), (200, 15), (400, 25))  # objects and variables


def run(options):
    _published_groups(options)
    print()
    _single_populations(repeats=1 if options.quick else 8)


def _published_groups(options):
    header("Table", "Objects", "Groups", *(f"{name}: found; ARI" for name in CLUSTERERS))
    rows = []
    for name, project, known in with_known_groups(options):
        rows.append([scores(known, cluster(project)) for cluster in CLUSTERERS.values()])
        row(name, len(known), len(set(known) - {""}), *map(_in_words, rows[-1]))
    row("Mean", "", "", *map(_in_words, np.mean(rows, axis=0)))


def scores(known, labels):
    """Objects that the authors left unassigned are passed over, and one in no cluster counts as alone."""
    if labels is None:
        return np.nan, np.nan
    alone = -1 - np.arange(len(labels))
    is_assigned = known != ""
    clusters = np.where(labels > 0, labels, alone)[is_assigned]
    shared = pd.crosstab(known[is_assigned], clusters).to_numpy()
    sizes = shared.sum(axis=1)
    jaccards = shared / (sizes[:, None] + shared.sum(axis=0) - shared)
    found = jaccards.max(axis=1)[sizes >= FEWEST_MEMBERS] >= FOUND
    return found.mean(), adjusted_rand_score(known[is_assigned], clusters)


def _in_words(pair):
    found, ari = pair
    return "not installed" if np.isnan(found) else f"{found:.0%}; {ari:.2f}"


def _single_populations(repeats):
    header("One population (simulated)", "Tables", "Split by the automatic method")
    for number, kind in enumerate(POPULATIONS):
        rng = np.random.default_rng(number)
        tables = [population(kind, n, p, rng) for n, p in SHAPES * repeats]
        split = [archclust.analyse(table, stability=False).k > 1 for table in tables]
        row(kind, len(tables), f"{np.mean(split):.0%}")
