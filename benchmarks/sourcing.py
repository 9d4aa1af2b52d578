"""Sourcing on simulated sources whose truth is known, and what gaps in the finds cost in time."""

from dataclasses import dataclass

import numpy as np

import archclust
from archclust.model.sourcing import MATCHES_NONE

from .measuring import best_seconds, duration, header, row, verdict
from .tables import as_frame, simulated

FINDS_PER_SOURCE = 20
WITHIN = 0.05  # the SD of the logarithms within a source
FINDS = 300
GAP_SHARE = 0.1
MOST_SLOWING = 3


@dataclass(frozen=True)
class Case:
    sources: int = 6
    references: int = 12  # of each source
    variables: int = 10
    between: float = 0.3  # the SD of the logarithms between sources
    tails: float = 100  # degrees of freedom
    mislabelled: float = 0
    twins: bool = False  # whether the first two sources are one and the same


CASES = {
    "Distinct sources": Case(),
    "4 references each, 30 variables": Case(references=4, variables=30),
    "One source of 6, 50 variables": Case(sources=1, references=6, variables=50),
    "Two sources": Case(sources=2),
    "Close sources, 4 variables": Case(variables=4, between=0.15),
    "Heavy tails": Case(tails=4),
    "5% of references mislabelled": Case(mislabelled=0.05),
    "Two of the sources identical": Case(twins=True),
}


def run(options):
    trials = 3 if options.quick else 20
    header("Simulation", "Own source", "Wrong source", "None", "Unsampled: none", "Unsampled: named")
    for title, case in CASES.items():
        shares = np.mean([_trial(case, np.random.default_rng(seed)) for seed in range(trials)], axis=0)
        row(title, *(f"{share:.1%}" for share in shares))
    print()
    header("Rows", "No gaps", "A tenth of the finds' cells missing", "Ratio", "Target")
    for size in (600,) if options.quick else (3000, 30_000):
        _time_gaps(size)


def _trial(case, rng):
    """The last source has finds and no references."""
    centres = rng.normal(4, case.between, (case.sources + 1, case.variables))
    if case.twins:
        centres[1] = centres[0]
    references = np.repeat(np.arange(case.sources), case.references)
    finds = np.repeat(np.arange(case.sources + 1), FINDS_PER_SOURCE)
    origins = np.concatenate([references, finds])
    noise = rng.standard_normal((len(origins), case.variables)) + 0.5 * rng.standard_normal((len(origins), 1))
    noise /= np.sqrt(rng.chisquare(case.tails, (len(origins), 1)) / case.tails)
    is_mislabelled = rng.random(len(references)) < case.mislabelled
    labels = np.where(is_mislabelled, (references + 1) % case.sources, references)

    names = np.array([f"Source {number}" for number in range(case.sources + 1)], object)
    table = as_frame(np.exp(centres[origins] + WITHIN * noise)).assign(source=[*names[labels], *[None] * len(finds)])
    said = archclust.membership(table, "source")["verdict"].to_numpy()[len(references) :]
    is_sampled = finds < case.sources
    is_named = np.isin(said, names)
    return (
        np.mean((said == names[finds])[is_sampled]),
        np.mean((is_named & (said != names[finds]))[is_sampled]),
        np.mean(said[is_sampled] == MATCHES_NONE),
        np.mean(said[~is_sampled] == MATCHES_NONE),
        np.mean(is_named[~is_sampled]),
    )


def _time_gaps(size):
    values, labels = simulated(size)
    sources = [*[None] * FINDS, *(f"Source {label}" for label in labels[FINDS:])]
    whole = as_frame(values.copy()).assign(source=sources)
    values[:FINDS][np.random.default_rng(0).random((FINDS, values.shape[1])) < GAP_SHARE] = np.nan
    gapped = as_frame(values).assign(source=sources)
    without = best_seconds(lambda: archclust.membership(whole, "source"))
    with_gaps = best_seconds(lambda: archclust.membership(gapped, "source"))
    ratio = with_gaps / without
    target = verdict(f"at most {MOST_SLOWING}×", ratio <= MOST_SLOWING)
    row(f"{size:,}", duration(without), duration(with_gaps), f"{ratio:.1f}×", target)
