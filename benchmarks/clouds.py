"""How often simulated tables get a false K, and the true one. Ward, 100 bootstrap replicates, the automatic range of K.
There are 30 tables for each shape of cloud, and 20 for each other row.
Each has 3 to 20 variables, and 30 to 300 objects in one cloud or 15 to 50 in each group.
Groups are round, and the two nearest centres are 8 standard deviations apart."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

import archclust

from .measuring import header, row, verdict

RECIPES = {"Ranks": "ranks", "No transform": None}
RECIPES_FOR_CONCENTRATIONS = {"Ranks": "ranks", "log₁₀": "log10", "clr": "clr"}
GROUP_COUNTS = (2, 3, 4, 6, 12)
GAP = 8
CLOUD_SHAPES = {
    "Round": np.ones,
    "3 times as long as wide": lambda p: np.r_[3, np.ones(p - 1)],
    "10 times as long as wide": lambda p: np.r_[10, np.ones(p - 1)],
    "Axes of 1, 1/2, 1/3 and so on": lambda p: 1 / np.arange(1, p + 1),
}


def run(options):
    trials = 3 if options.quick else 20
    clouds = {title: partial(_cloud, spreads) for title, spreads in CLOUD_SHAPES.items()}
    _false_groups("Cloud", clouds, RECIPES, trials=3 if options.quick else 30)
    print()
    _false_groups("One population", QUIRKS, RECIPES_FOR_CONCENTRATIONS, trials)
    print()
    _true_groups(trials)


def _false_groups(heading, simulations, recipes, trials):
    header(heading, *(f"{name}: a K is supported" for name in recipes), "Target")
    for title, simulate in simulations.items():
        tables = [simulate(np.random.default_rng(trial)) for trial in range(trials)]
        shares = []
        for transform in recipes.values():
            shares.append(np.mean([bool(_study(table, transform).supported_ks) for table in tables]))
        row(title, *(f"{share:.0%}" for share in shares), verdict("at most 10%", max(shares) <= 0.1))


def _true_groups(trials):
    titles = [f"{name}: true K {fate}" for name, fate in product(RECIPES, ("supported", "also suggested"))]
    header("Groups", *titles, "Target")
    for k in GROUP_COUNTS:
        tables = [_groups(k, np.random.default_rng(trial)) for trial in range(trials)]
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
        row(k, *(f"{share:.0%}" for share in shares), verdict("at least 90%", min(shares) >= 0.9))


def _study(table, transform):
    return archclust.analyse(table, transform=transform, method="ward", stability=100)


def _cloud(spreads, rng):
    n = rng.integers(30, 301)
    p = rng.integers(3, 21)
    rotation, _ = np.linalg.qr(rng.standard_normal((p, p)))
    return rng.standard_normal((n, p)) * spreads(p) @ rotation


def _groups(k, rng):
    centres = rng.standard_normal((k, rng.integers(3, 21)))
    sizes = rng.integers(15, 51, k)
    means = np.repeat(centres * GAP / pdist(centres).min(), sizes, axis=0)
    return means + rng.standard_normal(means.shape)


def _population(n, rng):
    """Concentrations of 10 elements that spread by about 10%, partly in step."""
    logs = 0.08 * rng.standard_normal((n, 10)) + 0.06 * rng.standard_normal((n, 1))
    return 100 * np.exp(logs)


def _sheet(values, ids):
    table = pd.DataFrame(values, columns=["Rb", "Sr", "Y", "Zr", "Nb", "Ba", "La", "Ce", "Zn", "Ni"])
    table.insert(0, "Sample", [f"S{number}" for number in ids])
    return table


def _with_readings(rng):
    ids = np.repeat(np.arange(15), 3)
    values = _population(15, rng)[ids]
    return _sheet(values * np.exp(0.01 * rng.standard_normal(values.shape)), ids)


def _with_gaps(rng):
    values = _population(100, rng)
    values[:40, :4] = np.nan
    return _sheet(values, range(100))


def _with_a_detection_limit(rng):
    table = _sheet(_population(100, rng), range(100))
    limit = table["Ni"].quantile(0.3)
    table["Ni"] = [f"<{limit:.1f}" if value < limit else f"{value:.1f}" for value in table["Ni"]]
    return table


QUIRKS = {
    "15 samples, each read 3 times": _with_readings,
    "40% of the objects lack 40% of the elements": _with_gaps,
    "One element is below detection in 30%": _with_a_detection_limit,
}
