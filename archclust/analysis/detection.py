"""Whether a variable that is mostly below detection tells something, or holds only noise about its limit."""

from dataclasses import dataclass

import numpy as np

from ..engine.parallel import blocks
from ..model.arrays import Bools, Floats

# How many values must reach each multiple of the limit. Three times it is about the limit of quantification.
FEWEST_AT_MULTIPLE = {3: 3, 10: 2, 100: 1}
LEAST_MULTIPLE_IF_UNSTATED = 10  # the smallest measurement, which then stands for the limit, may lie far under it
HIGH_LIMIT = 0.9  # the quantile of the stated limits that counts, where they differ
DEVIATIONS_IN_A_LIMIT = 3
SAME_OBJECTS = 0.9  # the least Jaccard coefficient of two variables that are detected together
FEWEST_TOGETHER = 4


@dataclass(frozen=True, eq=False)
class Detections:
    """One variable in the objects of an analysis. Each array has the shape (objects,)."""

    values: Floats  # NaN where there is no number
    is_detected: Bools
    is_undetected: Bools
    limits: Floats  # of the undetected cells that state one, and otherwise NaN
    deviations: Floats  # the stated errors, or NaN

    @property
    def are_few(self) -> bool:
        return bool(self.is_undetected.sum() > self.is_detected.sum())

    @property
    def limit(self) -> float | None:
        """The limit that the cells state, or else the one that the errors imply."""
        stated = self.limits[self.limits > 0]
        if stated.size:
            return float(np.quantile(stated, HIGH_LIMIT, method="higher"))
        deviations = self.deviations[self.is_detected & (self.deviations > 0)]
        if deviations.size:
            return DEVIATIONS_IN_A_LIMIT * float(np.median(deviations))
        return None

    @property
    def stand_clear(self) -> bool:
        """Whether enough values reach some multiple of the limit, and outnumber those down to a third of it.

        In the tail of one population, values grow rarer as they rise. Those of a separate group do not.
        """
        detected = self.values[self.is_detected & (self.values > 0)]
        if not detected.size:
            return False
        limit = self.limit
        least_multiple = 0
        if limit is None:
            deepest_noise = -self.values[self.values < 0].min(initial=0)
            limit = max(detected.min(), deepest_noise)
            least_multiple = LEAST_MULTIPLE_IF_UNSTATED
        for multiple, fewest in FEWEST_AT_MULTIPLE.items():
            high = np.count_nonzero(detected >= multiple * limit)
            next_below = np.count_nonzero(detected >= multiple * limit / 3) - high
            if multiple >= least_multiple and high >= fewest and high > next_below:
                return True
        return False


def only_noise(variables: dict[str, Detections]) -> set[str]:
    """Name the variables that are mostly below detection, and whose detected values tell nothing.

    Where no limit is known, two variables that are detected in the same few objects are no noise either.
    """
    doubtful = {name: own for name, own in variables.items() if own.are_few and not own.stand_clear}
    unstated = [name for name, own in doubtful.items() if own.limit is None and _may_have_partner(own)]
    noise = set(doubtful)
    if len(unstated) > 1:
        has_partner = _are_detected_with_another(np.array([doubtful[name].is_detected for name in unstated]))
        noise -= {name for name, is_kept in zip(unstated, has_partner) if is_kept}
    return noise


def _may_have_partner(variable: Detections) -> bool:
    """Negative values show noise about zero, or a quantity that has no limit."""
    return int((variable.values > 0).sum()) >= FEWEST_TOGETHER and not (variable.values < 0).any()


def _are_detected_with_another(is_detected: Bools) -> Bools:
    """For (variables, objects), mark each variable that shares nearly all its objects with another."""
    marks = is_detected.astype(np.float32)
    counts = marks.sum(axis=1)
    has_partner = np.zeros(len(marks), bool)
    for block in blocks(len(marks), len(marks)):
        in_both = marks[block] @ marks.T
        in_either = counts[block, None] + counts - in_both
        has_partner[block] = (in_both >= SAME_OBJECTS * in_either).sum(axis=1) > 1  # each is its own partner
    return has_partner
