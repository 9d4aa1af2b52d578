"""How often simulated tables get a supported K, and the true one. Ward, 100 bootstrap replicates, K = 2 to 10.
There are 100 tables for each kind of cloud, and 50 for each number of groups and gap.
Each has 3 to 20 variables, and 30 to 300 objects in one cloud or 15 to 50 in each group.
Groups are round, and their gap is that between the two nearest centres, in standard deviations."""

from functools import partial
from itertools import product

import numpy as np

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
    clouds, trials = (3, 3) if options.quick else (100, 50)
    header("Cloud", *(f"{name}: a K is supported" for name in RECIPES), "Target")
    for title, spreads in CLOUD_SHAPES.items():
        shares = [np.mean([bool(s.supported_ks) for s in own]) for own in _studies(partial(_cloud, spreads), clouds)]
        row(title, *(f"{share:.0%}" for share in shares), verdict("at most 10%", max(shares) <= 0.1))
    print()
    header(
        "Groups",
        "Gap",
        *(f"{name}: true K {fate}" for name in RECIPES for fate in ("supported", "also suggested")),
        "Target",
    )
    for gap, k in product(GAPS, range(2, 7)):
        shares = np.ravel(
            [
                np.mean([(k in s.supported_ks, k in s.supported_ks and k == s.k) for s in own], axis=0)
                for own in _studies(partial(_groups, k, gap), trials)
            ]
        )
        row(k, gap, *(f"{share:.0%}" for share in shares), verdict("at least 90%", min(shares) >= 0.9))


def _studies(make, trials):
    """For each recipe, its studies of the same tables."""
    tables = [make(np.random.default_rng(trial)) for trial in range(trials)]
    for transform in RECIPES.values():
        yield map(partial(archclust.analyse, transform=transform, stability=100), tables)


def _cloud(spreads, rng):
    n, p = rng.integers(30, 301), rng.integers(3, 21)
    rotation = np.linalg.qr(rng.standard_normal((p, p)))[0]
    return rng.standard_normal((n, p)) * spreads(p) @ rotation


def _groups(k, gap, rng):
    centres = rng.standard_normal((k, rng.integers(3, 21)))
    nearest = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(k, 1)].min()
    means = np.repeat(centres * gap / nearest, rng.integers(15, 51, k), axis=0)
    return means + rng.standard_normal(means.shape)
