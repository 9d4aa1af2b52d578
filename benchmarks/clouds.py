"""How often simulated tables get a supported K, and the true one. Ward, 100 bootstrap replicates, K = 2 to 10.
There are 100 tables for each kind of cloud, and 50 for each number of groups and gap.
Each has 3 to 20 variables, and 30 to 300 objects in one cloud or 15 to 50 in each group.
Groups are round, and their gap is that between the two nearest centres, in standard deviations."""

from itertools import product

import numpy as np
from scipy.spatial.distance import pdist

import archclust

from .measuring import header, row, verdict

RECIPES = {"Ranks (default)": "ranks", "No transform": None}
GAPS = (8, 16)
CLOUD_SHAPES = {
    "Round": np.ones,
    "3 times as long as wide": lambda p: np.r_[3, np.ones(p - 1)],
    "10 times as long as wide": lambda p: np.r_[10, np.ones(p - 1)],
    "Axes of 1, 1/2, 1/3 and so on": lambda p: 1 / np.arange(1, p + 1),
}


def run(options):
    _false_groups(trials=3 if options.quick else 100)
    print()
    _true_groups(trials=3 if options.quick else 50)


def _false_groups(trials):
    header("Cloud", *(f"{name}: a K is supported" for name in RECIPES), "Target")
    for title, spreads in CLOUD_SHAPES.items():
        tables = [_cloud(spreads, np.random.default_rng(trial)) for trial in range(trials)]
        shares = []
        for transform in RECIPES.values():
            shares.append(np.mean([bool(_study(table, transform).supported_ks) for table in tables]))
        row(title, *(f"{share:.0%}" for share in shares), verdict("at most 10%", max(shares) <= 0.1))


def _true_groups(trials):
    titles = [f"{name}: true K {fate}" for name, fate in product(RECIPES, ("supported", "also suggested"))]
    header("Groups", "Gap", *titles, "Target")
    for gap, k in product(GAPS, range(2, 7)):
        tables = [_groups(k, gap, np.random.default_rng(trial)) for trial in range(trials)]
        shares = []
        for transform in RECIPES.values():
            supported = 0
            suggested = 0
            for table in tables:
                study = _study(table, transform)
                if k in study.supported_ks:
                    supported += 1
                    if study.k == k:
                        suggested += 1
            shares += [supported / trials, suggested / trials]
        row(k, gap, *(f"{share:.0%}" for share in shares), verdict("at least 90%", min(shares) >= 0.9))


def _study(table, transform):
    return archclust.analyse(table, transform=transform, stability=100)


def _cloud(spreads, rng):
    n = rng.integers(30, 301)
    p = rng.integers(3, 21)
    rotation, _ = np.linalg.qr(rng.standard_normal((p, p)))
    return rng.standard_normal((n, p)) * spreads(p) @ rotation


def _groups(k, gap, rng):
    centres = rng.standard_normal((k, rng.integers(3, 21)))
    sizes = rng.integers(15, 51, k)
    means = np.repeat(centres * gap / pdist(centres).min(), sizes, axis=0)
    return means + rng.standard_normal(means.shape)
