"""From distances to verdicts, calibrated on references that were held out.

Three questions are kept apart. Is the object typical of a source (a p-value)? Is that source clearly the likeliest (by
densities, since p-values favour the loosest group)? And would an object of an unsampled source come as near by chance?
"""

from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .source_distance import Distances

TAILS = (3, 4, 6, 8, 12, 18, 30, 60)  # the degrees of freedom that are tried
EXCLUDING_DEVIATION = 8.0  # standard deviations in one variable, which rule a source out whatever the others say
ALWAYS_REJECTED = 0.005  # a p-value
NEVER_REJECTED = 0.07
CONFIDENCE_TO_NAME = 0.8
STRANGER_ODDS = 0.21  # the weight of an unsampled source against the likeliest one
ALONE_STRANGERS = 0.15  # the chance that a stranger comes as near, where there is no second source to show it
SEEN_BANDWIDTH = 0.3  # of a logistic kernel, in natural logarithms of a squared distance
UNSEEN_BANDWIDTH = 1.3
STRANGERS_PER_SOURCE = 40
TWIN_P_VALUE = 0.15  # the median, for one source's references in another that is its twin
ALIKE_P_VALUE = 0.3  # the same, in both directions, for two sources that are one in all but name
ALIKE_TEMPERATURE = 4.0
TEMPERATURES = (1.0, 1.25, 1.6, 2.0, 2.5)
FAILED_BEYOND = 100  # times the median squared distance: so far a reference is a failed reading, and shows no tails
MISLABELLED = 0.1  # the weight of a wrong label, so that a few of them do not make every share unsure


class Verdict(IntEnum):
    NOT_TESTED = 0
    MATCH = 1
    SEVERAL = 2  # ambiguous between sources
    DOUBTFUL = 3  # ambiguous between one source and none
    NONE = 4


@dataclass(frozen=True, eq=False)
class Verdicts:
    kinds: Ints  # (objects,), each a `Verdict`
    likeliest: Ints  # (objects,): a source
    second: Ints  # (objects,): the next likeliest, which is the same where there is no other
    probabilities: Floats  # (objects, sources): p-values
    shares: Floats  # (objects, sources): the chance of each source, given that it is one of them

    @classmethod
    def untested(cls, n_objects: int, n_sources: int) -> "Verdicts":
        return cls(
            kinds=np.full(n_objects, Verdict.NOT_TESTED, np.int64),
            likeliest=np.zeros(n_objects, np.int64),
            second=np.zeros(n_objects, np.int64),
            probabilities=np.full((n_objects, n_sources), np.nan),
            shares=np.full((n_objects, n_sources), np.nan),
        )

    def put(self, rows: Ints | Bools, part: "Verdicts") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(part, field.name)


@dataclass(frozen=True)
class Spread:
    """A member's mean squared distance, over `scale`, follows F(variables, `tails`), as under a multivariate t."""

    tails: float
    scale: float
    temperature: float = 1.0  # by which log densities are divided, so that the sources' shares are not too sure

    def p_values(self, distances: Distances) -> Floats:
        from scipy.special import fdtrc

        p_values = fdtrc(distances.dimensions, self.tails, distances.squares / self.scale)
        return np.where(self.excludes(distances), 0, p_values)

    def excludes(self, distances: Distances) -> Bools:
        return distances.worst_deviations > EXCLUDING_DEVIATION * np.sqrt(max(self.scale, 1))

    def log_densities(self, distances: Distances) -> Floats:
        from scipy.special import gammaln

        p = distances.dimensions
        constant = gammaln((self.tails + p) / 2) - gammaln(self.tails / 2) - p / 2 * np.log(self.tails * self.scale)
        falling = (self.tails + p) / 2 * np.log1p(p * distances.squares / (self.scale * self.tails))
        return constant - p * distances.log_volumes / 2 - falling


def fit_spread(held_out: Distances, sources: Ints) -> Spread:
    """Fit the tails and the scale, by maximum likelihood, to each held-out reference's distance from its own source."""
    rows = np.arange(len(sources))
    squares = held_out.squares[rows, sources]
    p = held_out.dimensions[rows, sources]
    own = Distances(squares, np.zeros(len(rows)), np.zeros(len(rows)), p)
    weights = 1 / np.sqrt(np.bincount(sources)[sources])
    weights[squares > FAILED_BEYOND * np.median(squares)] = 0

    def fitted(tails: int) -> Spread:
        scale = float(np.median(squares))
        for _ in range(10):  # the EM algorithm of a t distribution
            influence = weights * p * (tails + p) / (tails + p * squares / scale)
            scale = float(np.average(squares, weights=influence))
        return Spread(tails, max(scale, 0.05))

    # A few references cannot show that the tails are light.
    candidates = [fitted(tails) for tails in TAILS if tails <= max(len(sources), TAILS[0])]
    best = max(candidates, key=lambda spread: float(weights @ spread.log_densities(own)))
    return replace(best, temperature=_fit_temperature(best.log_densities(held_out), sources, weights))


def _fit_temperature(log_densities: Floats, sources: Ints, weights: Floats) -> float:
    """Temperature scaling (Guo et al. 2017): it maximises the shares that held-out references give their own source."""
    from scipy.special import softmax

    def log_likelihood(temperature: float) -> float:
        own = softmax(log_densities / temperature, axis=1)[np.arange(len(sources)), sources]
        return float(weights @ np.log(own + MISLABELLED / log_densities.shape[1]))

    return max(TEMPERATURES, key=log_likelihood)


class Judge:
    """Gives verdicts among the `offered` sources, knowing how near each one's references come to the others."""

    def __init__(self, spread: Spread, held_out: Distances, sources: Ints, offered: Bools) -> None:
        self.spread = spread
        self.offered = offered
        self.n_sources = int(offered.sum())
        self.grid = np.linspace(-8, 12, 201)
        self.near_by_chance = np.full(len(self.grid), ALONE_STRANGERS)
        samples = [held_out.take(_spaced(np.flatnonzero(sources == source))) for source in range(len(offered))]
        # The median p-value of each row's references in each column's source.
        self.likeness = np.array([np.median(spread.p_values(sample), axis=0) for sample in samples])
        np.fill_diagonal(self.likeness, 0)
        if self.n_sources > 1:
            self.near_by_chance = self._strangers_within(samples)

    def verdicts(self, distances: Distances) -> Verdicts:
        from scipy.special import softmax

        rows = np.arange(len(distances.squares))
        log_densities = self._log_densities(distances)
        ranking = np.argsort(-log_densities, axis=1, kind="stable")
        likeliest = ranking[:, 0]
        margins = log_densities - log_densities[rows, likeliest][:, None]
        shares = softmax(margins / self._temperatures()[likeliest], axis=1)
        probabilities = self.spread.p_values(distances)
        typical = probabilities[rows, likeliest]

        as_stranger = np.interp(_reach(distances, likeliest), self.grid, self.near_by_chance)
        sampled = typical / (typical + STRANGER_ODDS * as_stranger)
        share = shares[rows, likeliest]

        kinds = np.where(share < sampled, Verdict.SEVERAL, Verdict.DOUBTFUL)
        kinds[share * sampled >= CONFIDENCE_TO_NAME] = Verdict.MATCH
        kinds[typical < np.clip(as_stranger / 3, ALWAYS_REJECTED, NEVER_REJECTED)] = Verdict.NONE
        return Verdicts(kinds, likeliest, ranking[:, min(1, self.n_sources - 1)], probabilities, shares)

    def _temperatures(self) -> Floats:
        """A few references of two sources that each fit the other may come apart by luck, which is not believed."""
        are_alike = np.minimum(self.likeness, self.likeness.T) > ALIKE_P_VALUE
        return np.where(are_alike, max(self.spread.temperature, ALIKE_TEMPERATURE), self.spread.temperature)

    def _log_densities(self, distances: Distances) -> Floats:
        """A source that one variable rules out is the likeliest only if all are ruled out."""
        log_densities = self.spread.log_densities(distances) - 1e6 * self.spread.excludes(distances)
        return np.where(self.offered, log_densities, -np.inf)

    def _strangers_within(self, samples: list[Distances]) -> Floats:
        """The chance that a stranger comes within each reach of the grid.

        Each source's references are strangers to the others. One more source stands for all that were not sampled:
        it is only vaguely like these, and matters most where they are few.
        """
        from scipy.special import expit

        seen = []
        unseen = []
        for source in np.flatnonzero(self.offered):
            strangers = samples[source]
            log_densities = self._log_densities(strangers)
            # A twin is passed over: no bar on distance could keep its objects out without keeping out members.
            is_twin = self.likeness[source] > TWIN_P_VALUE
            if np.sum(self.offered & ~is_twin) > 1:
                log_densities[:, is_twin] = -np.inf
            log_densities[:, source] = -np.inf
            beyond = self.grid - _reach(strangers, log_densities.argmax(axis=1))[:, None]
            seen.append(expit(beyond / SEEN_BANDWIDTH).mean(axis=0))
            unseen.append(expit(beyond / UNSEEN_BANDWIDTH).mean(axis=0))
        return ((self.n_sources - 1) * np.mean(seen, axis=0) + np.mean(unseen, axis=0)) / self.n_sources


def _spaced(rows: Ints) -> Ints:
    return rows[:: 1 + len(rows) // STRANGERS_PER_SOURCE]


def _reach(distances: Distances, sources: Ints) -> Floats:
    """The size of the ellipsoid about a source that just holds the object: a loose source catches more strangers."""
    rows = np.arange(len(sources))
    looseness = distances.log_volumes[rows, sources] - np.median(distances.log_volumes, axis=1)
    return np.log(distances.squares[rows, sources]) + looseness
