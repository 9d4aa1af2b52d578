"""Which rows are readings of one sample."""

import numpy as np

from ..model.arrays import Ints, Texts

MOST_READINGS = 12  # of a typical sample: ids that repeat more often than this name something else, such as a site
FEWEST_SAMPLES = 3


def samples_of(ids: Texts) -> Ints | None:
    """Number from 0 the sample of each of the (n,) rows, or give None if each row is a sample of its own.

    Rows that share an id are readings of one sample. A row with no id is a sample by itself.
    """
    first_rows: dict[str, int] = {}
    leaders = np.arange(len(ids))
    for row, name in enumerate(ids.tolist()):
        if name:
            leaders[row] = first_rows.setdefault(name, row)
    _, samples, readings = np.unique(leaders, return_inverse=True, return_counts=True)
    if not FEWEST_SAMPLES <= len(readings) < len(ids) or np.median(readings) > MOST_READINGS:
        return None
    return samples
