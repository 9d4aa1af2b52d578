"""How many digits a mean and its standard deviation deserve in print."""

import math

import numpy as np

from ...model.arrays import Floats

MOST_DECIMALS = 12
SHARE_REPORTED_ALIKE = 0.9  # a few values may have been averaged or typed with more digits than the lab gives
MOST_SAMPLED = 1000


def reported_decimals(values: Floats) -> int:
    """Give the decimals to which a variable was reported: the fewest that write nearly all its values exactly."""
    known = values[~np.isnan(values)]
    known = known[:: 1 + len(known) // MOST_SAMPLED]
    for decimals in range(MOST_DECIMALS):
        exact = np.isclose(known.round(decimals), known, rtol=1e-9, atol=0)
        if exact.sum() >= SHARE_REPORTED_ALIKE * len(known):
            return decimals
    return MOST_DECIMALS


def printed_decimals(means: Floats, sds: Floats, reported: int) -> list[int]:
    """Give the decimals of one variable's mean and SD in each class.

    They show the median SD to two digits, and are the same across the classes, except that a class gets more if its
    SD would print as 0 or its mean with one digit. None gets more than one decimal beyond those `reported`.
    """
    spreads = sds[sds > 0]
    sizes = np.abs(means[np.abs(means) > 0])
    if spreads.size:
        common = _decimals_showing(float(np.median(spreads)), digits=2)
    elif sizes.size:
        common = min(_decimals_showing(float(np.median(sizes)), digits=4), reported)
    else:
        common = 0
    needed = [max(_decimals_showing(sd, digits=1), _decimals_showing(mean, digits=2)) for mean, sd in zip(means, sds)]
    return [min(max(common, own), reported + 1) for own in needed]


def _decimals_showing(value: float, digits: int) -> int:
    if not 0 < abs(value) < math.inf:
        return 0
    rounded = float(f"{value:.{digits}g}")
    return max(digits - 1 - math.floor(math.log10(abs(rounded))), 0)
