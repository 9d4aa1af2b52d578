"""How the test did on the user's own references, each of them held out."""

from dataclasses import dataclass

import numpy as np

from ...engine.source_verdicts import Verdict
from ...model.arrays import Bools, Floats, Ints
from .outcome import Membership

OFTEN_CONFUSED = 0.1  # the mean share of two sources' references that are taken for the other's


@dataclass(frozen=True, eq=False)
class SelfTest:
    """Counts for each group."""

    tested: Ints
    own: Ints  # given their own source
    wrong: Ints  # given another
    none: Ints
    strangers: Ints  # tested with their whole source left out
    noticed: Ints  # of those, how many matched none
    misnamed: Ints  # and how many were given a name
    likeliest: Ints  # (groups, groups): how many of a row's references are likeliest in each column
    confused: Ints  # (groups, groups): how many were given, or could not be told from, each other source

    @property
    def ambiguous(self) -> Ints:
        return self.tested - self.own - self.wrong - self.none

    def mean_share(self, counts: Ints) -> float:
        """Average a count's share over the sources that were left out, so that a large one does not hide the rest."""
        left_out = self.strangers > 0
        return float(np.mean(counts[left_out] / self.strangers[left_out]))

    def confused_pairs(self) -> list[tuple[int, int]]:
        """List the pairs of sources that are hard to tell apart, the worst first."""
        shares: Floats = self.confused / np.maximum(self.tested, 1)[:, None]
        mutual = np.triu(shares + shares.T, 1) / 2
        pairs = np.argwhere((mutual >= OFTEN_CONFUSED) & (self.confused + self.confused.T > 1))
        return sorted(((first, second) for first, second in pairs.tolist()), key=lambda pair: -mutual[pair])


def self_test(found: Membership) -> SelfTest:
    n_groups = len(found.groups)
    members = np.flatnonzero(found.labels > 0)
    members = members[~np.isnan(found.probabilities[members, found.labels[members] - 1])]
    own = found.labels[members] - 1
    kinds = found.kinds[members]
    likeliest = found.assessment.verdicts.likeliest[members]
    without_own = found.assessment.without_own[members]
    rivals = np.where(likeliest == own, found.assessment.verdicts.second[members], likeliest)
    is_wrong = (kinds == Verdict.MATCH) & (likeliest != own)

    def counts(wanted: Bools) -> Ints:
        return np.bincount(own[wanted], minlength=n_groups)

    def cross(columns: Ints, wanted: Bools) -> Ints:
        return np.bincount((own * n_groups + columns)[wanted], minlength=n_groups**2).reshape(n_groups, n_groups)

    return SelfTest(
        tested=counts(kinds != Verdict.NOT_TESTED),
        own=counts((kinds == Verdict.MATCH) & ~is_wrong),
        wrong=counts(is_wrong),
        none=counts(kinds == Verdict.NONE),
        strangers=counts(without_own != Verdict.NOT_TESTED),
        noticed=counts(without_own == Verdict.NONE),
        misnamed=counts(without_own == Verdict.MATCH),
        likeliest=cross(likeliest, kinds != Verdict.NOT_TESTED),
        confused=cross(rivals, is_wrong | (kinds == Verdict.SEVERAL)),
    )
