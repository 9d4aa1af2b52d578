"""The centre and shape of each source, on every variable, however few its references are.

A source's covariance is its own scatter plus some objects' worth of the pooled covariance: the posterior mean under an
inverse-Wishart prior. Aitken & Lucy (2004) likewise borrow the spread within a source from the other sources.
"""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Bools, Floats
from .source_scale import References, sums_by_source, telling_cells

BORROWED_PER_VARIABLE = 2  # objects' worth of the pooled covariance
ROBUST_ROUNDS = 3
ROBUST_TAILS = 4  # the degrees of freedom of the t weights in the pooled covariance
STRAY_BEYOND = 3  # times its source's median squared distance, past which a reference counts for less
MOST_ANCHORS = 100
UNSEEN_SD = 0.2  # on the common scale, of a variable whose spread no source shows


@dataclass(frozen=True, eq=False)
class SourceShape:
    centre: Floats  # (variables,)
    covariance: Floats  # (variables, variables), of a new member about the estimated centre
    anchors: Floats  # (members, variables): some members' offsets from the centre
    mostly_below: Bools  # (variables,): below detection in most members, so that no value is too low
    mostly_above: Bools


@dataclass(frozen=True, eq=False)
class SourceModel:
    shapes: dict[int, SourceShape]  # for each source that has references
    pooled: Floats  # (variables, variables): the covariance within a typical source


def fit_sources(references: References) -> SourceModel:
    """Estimate every source's shape. Stray references are weighted down, and gaps are not filled."""
    weights = np.ones(len(references.sources))
    pooling_weights = np.ones(len(references.sources))
    for _ in range(ROBUST_ROUNDS):
        offsets = _Offsets.of(references, weights)
        pooled = _pooled_covariance(references, offsets, pooling_weights)
        squares = offsets.mean_squares(pooled)
        typical = max(float(np.median(squares)), 1e-12)
        pooling_weights = (ROBUST_TAILS + len(pooled)) / (ROBUST_TAILS + len(pooled) * squares / typical)
        for source in np.unique(references.sources):
            own = references.sources == source
            usual = STRAY_BEYOND * max(float(np.median(squares[own])), typical)
            weights[own] = usual / np.maximum(squares[own], usual)

    offsets = _Offsets.of(references, weights)
    shapes = {
        source: _shape(references, offsets, source, weights, pooled)
        for source in np.unique(references.sources).tolist()
    }
    return SourceModel(shapes, pooled)


@dataclass(frozen=True, eq=False)
class _Offsets:
    centres: Floats  # (sources, variables); the mean of all references where a source lacks the variable
    counts: Floats  # (sources, variables): how many members have the variable
    total_variances: Floats  # (variables,), over all references
    values: Floats  # (objects, variables), from the object's own centre, and 0 for a gap
    telling: Bools  # (objects, variables): the cells that show how much a variable varies within a source
    unbiased: Floats  # the offsets of those cells, widened for the object's own part in the centre

    @classmethod
    def of(cls, references: References, weights: Floats) -> "_Offsets":
        sources = references.sources
        n_sources = int(sources.max()) + 1
        present = ~np.isnan(references.values)
        values = np.nan_to_num(references.values)
        n_present = np.maximum(present.sum(axis=0), 1)
        overall = values.sum(axis=0) / n_present
        counts = sums_by_source(present, sources, n_sources)
        sums = sums_by_source(values * weights[:, None], sources, n_sources)
        total_weights = sums_by_source(present * weights[:, None], sources, n_sources)
        centres = np.where(counts > 0, sums / np.maximum(total_weights, 1e-300), overall)
        offsets = np.where(present, values - centres[sources], 0)
        telling = telling_cells(present, references.below | references.above, sources)
        return cls(
            centres=centres,
            counts=counts,
            total_variances=np.sum((values - overall) ** 2, axis=0, where=present) / n_present,
            values=offsets,
            telling=telling,
            unbiased=np.where(telling, offsets * np.sqrt(counts / np.maximum(counts - 1, 1))[sources], 0),
        )

    def mean_squares(self, covariance: Floats) -> Floats:
        squares = np.sum(self.unbiased @ np.linalg.inv(covariance) * self.unbiased, axis=1)
        return squares / np.maximum(self.telling.sum(axis=1), 1)


def _pooled_covariance(references: References, offsets: _Offsets, weights: Floats) -> Floats:
    """A source counts by the root of its size, and the correlations are shrunk as far as the references are few."""
    sizes = np.bincount(references.sources)
    balance = 1 / np.sqrt(sizes[references.sources])
    counts = balance @ offsets.telling
    scaled = offsets.unbiased / np.sqrt(np.maximum(counts, 1e-300))
    covariance = scaled.T @ (scaled * (weights * balance)[:, None])

    borrowed = BORROWED_PER_VARIABLE * len(covariance)
    shrinkage = borrowed / (borrowed + len(weights) - np.count_nonzero(sizes))
    doubt = np.sum(references.doubt, axis=0, where=offsets.telling) / np.maximum(offsets.telling.sum(axis=0), 1)
    variances = np.diag(covariance) + doubt + 1e-6 * offsets.total_variances + 1e-18
    variances[counts == 0] += UNSEEN_SD**2
    covariance = (1 - shrinkage) * covariance
    np.fill_diagonal(covariance, variances)
    return covariance


def _shape(references: References, offsets: _Offsets, source: int, weights: Floats, pooled: Floats) -> SourceShape:
    own = references.sources == source
    n = int(own.sum())
    members = offsets.values[own]
    counts = offsets.counts[source]
    variances = np.diag(pooled)

    scatter = members.T @ (members * weights[own, None])
    unseen = (n - np.maximum(counts, 1)) * variances  # each gap is taken to scatter as the pooled covariance does
    scatter += np.diag(unseen)
    borrowed = BORROWED_PER_VARIABLE * (len(pooled) + 1)
    covariance = (scatter + borrowed * pooled) / (n - 1 + borrowed) * (n + 1) / n

    # A centre is less sure where members have gaps. Where all have, it may lie wherever any source's does.
    less_sure = variances * (1 / np.maximum(counts, 1) - 1 / n)
    covariance += np.diag(np.where(counts > 0, less_sure, offsets.total_variances + variances))
    covariance += np.diag(references.doubt[own].sum(axis=0) / np.maximum(counts, 1))
    spaced = np.linspace(0, n - 1, min(n, MOST_ANCHORS)).astype(int)
    return SourceShape(
        centre=offsets.centres[source],
        covariance=covariance,
        anchors=members[spaced],
        mostly_below=2 * references.below[own].sum(axis=0) > counts,
        mostly_above=2 * references.above[own].sum(axis=0) > counts,
    )
