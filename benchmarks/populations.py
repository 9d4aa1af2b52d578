"""Simulated concentrations of one population, with the faults that real tables have."""

import numpy as np
import pandas as pd
import periodictable

TRACE_ELEMENTS = [element.symbol for element in periodictable.elements if 21 <= element.number <= 83]
TRACE_ELEMENTS = [symbol for symbol in TRACE_ELEMENTS if symbol not in ("Kr", "Tc", "Xe", "Pm")]


def correlated_logs(n, p, rng):
    """Give (n, p) logarithms about 0, with three hidden factors and a spread of 3 to 15%."""
    loadings = rng.normal(size=(3, p)) * [[1], [0.6], [0.3]]
    logs = rng.normal(size=(n, 3)) @ loadings + rng.normal(size=(n, p)) * 0.6
    return logs / np.sqrt((loadings**2).sum(axis=0) + 0.36) * rng.uniform(0.03, 0.15, p)


def as_concentrations(logs, medians):
    ids = pd.Index([f"S{row}" for row in range(len(logs))], name="id")
    return pd.DataFrame(medians * np.exp(logs), ids, TRACE_ELEMENTS[: logs.shape[1]])


def population(kind, n, p, rng):
    table = as_concentrations(correlated_logs(n, p, rng), 10 ** rng.uniform(0.7, 2.7, p))
    return POPULATIONS[kind](table, rng).reset_index()


def _as_it_is(table, rng):
    return table


def _heavy_tailed(table, rng):
    medians = table.median()
    stretch = np.sqrt(4 / rng.chisquare(4, (len(table), 1)))
    return medians * (table / medians) ** stretch


def _tempered(table, rng):
    return table * (1 - rng.uniform(0, 0.45, (len(table), 1)))


def _rounded(table, rng):
    return table.round()


def _converted(table, rng):
    """Three elements are rounded to steps of about twice their spread, and then made oxides."""
    coarse = table.iloc[:, :3]
    steps = 2 * coarse.std()
    return table.assign(**((coarse / steps).round() * steps * 1.2912).round(4))


def _with_zeros(table, rng):
    return _censored(table, written_as=0)


def _with_half_limits(table, rng):
    return _censored(table, written_as=0.5)


def _censored(table, written_as):
    """The lowest 30% of two elements are written as a share of the limit."""
    limits = table.iloc[:, :2].quantile(0.3)
    return table.assign(
        **{name: table[name].mask(table[name] < limit, written_as * limit) for name, limit in limits.items()}
    )


def _read_thrice(table, rng):
    readings = table.iloc[np.arange(len(table)) // 3]
    return readings * rng.normal(1, 0.01, readings.shape)


def _from_two_labs(table, rng):
    n, p = table.shape
    is_lacking = np.outer(np.arange(n) < 0.4 * n, np.arange(p) < 0.4 * p)
    return table.mask(is_lacking)


POPULATIONS = {
    "Log-normal": _as_it_is,
    "Heavy tails": _heavy_tailed,
    "Diluted by 0 to 45% of temper": _tempered,
    "Rounded to whole ppm": _rounded,
    "Three elements coarsely rounded, and then converted": _converted,
    "0 for not detected": _with_zeros,
    "Half the limit for not detected": _with_half_limits,
    "Three readings of each sample": _read_thrice,
    "40% of the objects lack 40% of the elements": _from_two_labs,
}
