"""Simulated tables of concentrations, whose groups are known."""

import numpy as np
import pandas as pd

ELEMENTS = ["Cr", "Co", "Rb", "Sr", "Zr", "Cs", "Ba", "La", "Ce", "Th"]
SPREAD = 0.05  # of the logarithms, within a group


def around(centres, sizes):
    """The centres are logarithms, less that of 100 ppm."""
    logs = np.repeat(centres, sizes, axis=0)
    logs = logs + np.random.default_rng(3).normal(0, SPREAD, logs.shape)
    return pd.DataFrame(100 * np.exp(logs), [f"S{number}" for number in range(len(logs))], ELEMENTS)


def one_population():
    return around(np.zeros((1, len(ELEMENTS))), [80])


def many_groups(k):
    return around(np.random.default_rng(1).normal(0, 0.5, (k, len(ELEMENTS))), [9] * k)


def with_subgroups_and_a_stray():
    """Three groups, of which the first has two halves that differ in Cr alone, and then one object far from all."""
    first, second, third, stray = np.random.default_rng(2).normal(0, 0.6, (4, len(ELEMENTS)))
    other_half = first + 7 * SPREAD * np.eye(len(ELEMENTS))[0]
    return around(np.array([first, other_half, second, third, stray]), [12, 12, 25, 25, 1])
