"""An automatic group's Jaccard, beside how well fresh samples from the same simulated sources recover that group.
Each table has 3 to 12 sources of 6 to 60 objects, on 5 to 25 elements, from overlapping to far apart."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import archclust

from .measuring import header, row
from .populations import as_concentrations, correlated_logs

FRESH_SAMPLES = 8
BANDS = (0, 0.6, 0.75, 0.85, 0.95, 1.001)
RECOVERED = 0.75
POOL = 5000  # offsets from a source's centre, of which each sample draws its own


@dataclass(frozen=True)
class Sources:
    centres: np.ndarray
    shares: np.ndarray
    offsets: np.ndarray
    n: int

    def sample(self, rng):
        own = rng.choice(len(self.shares), self.n, p=self.shares)
        return self.centres[own] + rng.choice(self.offsets, self.n, replace=False)


def run(options):
    pairs = np.vstack([_one_table(np.random.default_rng(seed)) for seed in range(3 if options.quick else 60)])
    reported, fresh = pairs.T
    header("Reported Jaccard", "Groups", "Its mean", "Mean in fresh samples", f"Groups with {RECOVERED} or more there")
    for low, high in pairwise(BANDS):
        inside = (low <= reported) & (reported < high)
        if inside.any():
            means = [f"{values[inside].mean():.2f}" for values in (reported, fresh)]
            row(f"{low:.2f} to {high:.2f}", inside.sum(), *means, f"{np.mean(fresh[inside] >= RECOVERED):.0%}")
    print(f"\nCorrelation: {np.corrcoef(reported, fresh)[0, 1]:.2f}")


def _one_table(rng):
    """Give each group's reported Jaccard, and its mean Jaccard with the groups of fresh samples."""
    sources = _sources(rng)
    logs = sources.sample(rng)
    study = archclust.analyse(as_concentrations(logs, 100).reset_index())
    if study.k < 2:
        return np.empty((0, 2))
    labels = study.labels.to_numpy()
    fresh = [_best_jaccards(labels, _as_a_fresh_sample_groups(logs, sources, rng)) for _ in range(FRESH_SAMPLES)]
    return np.column_stack([study.stability.own.jaccard, np.mean(fresh, axis=0)])


def _sources(rng):
    k = rng.integers(3, 13)
    p = rng.integers(5, 26)
    sizes = np.exp(rng.uniform(np.log(6), np.log(60), k))
    offsets = correlated_logs(POOL, p, rng)
    centres = rng.normal(size=(k, p)) * offsets.std(axis=0) * rng.uniform(2, 7) / np.sqrt(p)
    return Sources(centres=centres, shares=sizes / sizes.sum(), offsets=offsets, n=int(sizes.sum()))


def _as_a_fresh_sample_groups(logs, sources, rng):
    """Find the groups of a fresh sample, and put the original objects into them by a linear discriminant."""
    fresh_logs = sources.sample(rng)
    study = archclust.analyse(as_concentrations(fresh_logs, 100).reset_index(), stability=False)
    if study.k < 2:
        return np.ones(len(logs), int)
    labels = study.labels.to_numpy()
    return LinearDiscriminantAnalysis().fit(fresh_logs[labels > 0], labels[labels > 0]).predict(logs)


def _best_jaccards(labels, others):
    best = []
    for label in range(1, labels.max() + 1):
        members = labels == label
        best.append(max(np.sum(members & (others == o)) / np.sum(members | (others == o)) for o in set(others)))
    return best
