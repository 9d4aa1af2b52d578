"""The ARI with the known groups, at their number, for each recipe of the default grid and for the consensus."""

from collections import defaultdict

import numpy as np

from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Pipeline
from archclust.engine.agreement import adjusted_rand

from .measuring import header, row
from .tables import with_known_groups


def run(options):
    titles = []
    aris = defaultdict(dict)  # by recipe, and then by table
    for name, project, known in with_known_groups(options):
        _, codes = np.unique(known[Pipeline(project).scope.rows], return_inverse=True)
        labels = codes + 1
        k = int(labels.max())
        comparison = Pipeline(project.with_recipe(k=k)).get(COMPARISON)
        title = f"{name} (K = {k})"
        titles.append(title)
        for entry, found in zip(comparison.entries, comparison.labels(k)):
            aris[entry.title][title] = adjusted_rand(labels, found)
        if comparison.tree:
            aris["Consensus"][title] = adjusted_rand(labels, comparison.reference(k))
    header("Recipe", *titles, "Mean")
    for recipe, by_table in aris.items():
        cells = (f"{by_table[title]:.2f}" if title in by_table else "" for title in titles)
        row(recipe, *cells, f"{np.mean(list(by_table.values())):.3f}")
