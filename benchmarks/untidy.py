"""The default answers on tables with published groups, after each is given a simulated fault that labs' files have.
For sourcing, a random quarter of the objects in groups of 5 or more are the finds."""

import numpy as np
import pandas as pd

import archclust

from .automatic import FEWEST_MEMBERS, scores
from .measuring import header, row
from .tables import with_known_groups

FEW_VARIABLES = 3  # that a fault of single variables strikes


def _as_published(table, spreads, rng):
    return table


def _with_failed_readings(table, spreads, rng):
    table.iloc[rng.choice(len(table), 3, replace=False)] *= 1e5 * rng.normal(size=(3, table.shape[1]))
    return table


def _with_gaps(table, spreads, rng):
    return table.mask(rng.random(table.shape) < 0.1)


def _with_zeros_for_gaps(table, spreads, rng):
    return table.mask(rng.random(table.shape) < 0.03, 0)


def _with_minus_one_for_gaps(table, spreads, rng):
    return table.mask(rng.random(table.shape) < 0.03, -1)


def _with_means_for_gaps(table, spreads, rng):
    third = table.columns[: table.shape[1] // 3]
    table.loc[rng.random(len(table)) < 0.3, third] = table[third].mean().to_numpy()
    return table


def _converted_after_rounding(table, spreads, rng):
    coarse = table.iloc[:, :FEW_VARIABLES]
    steps = 10 ** np.floor(np.log10(coarse.median()))
    return table.assign(**((coarse / steps).round() * steps * 1.2912).round(6))


def _with_half_of_two_limits(table, spreads, rng):
    batches = rng.integers(2, size=len(table))
    for name in table.columns[:FEW_VARIABLES]:
        limits = table[name].quantile([0.2, 0.4]).to_numpy()[batches]
        table[name] = table[name].mask(table[name] < limits, limits / 2)
    return table


def _read_thrice(table, spreads, rng):
    readings = table.loc[table.index.repeat(3)]
    return readings * np.exp(0.2 * spreads * rng.normal(size=readings.shape))


def _partly_tempered(table, spreads, rng):
    is_tempered = rng.random(len(table)) < 0.4
    return table.mul(np.where(is_tempered, rng.uniform(0.55, 0.75, len(table)), 1), axis=0)


FAULTS = {
    "None": _as_published,
    "Three failed readings, far above and below zero": _with_failed_readings,
    "A tenth of the cells blank": _with_gaps,
    "0 in 3% of the cells": _with_zeros_for_gaps,
    "Three variables rounded to about one digit, and then converted": _converted_after_rounding,
    "Three variables with half of two detection limits": _with_half_of_two_limits,
    "Three readings of each object, with running numbers": _read_thrice,
    "−1 in 3% of the cells": _with_minus_one_for_gaps,
    "The mean in a third of the variables, for 30% of the objects": _with_means_for_gaps,
    "40% of the objects diluted by 25 to 45%": _partly_tempered,
}


def run(options):
    tables = [(_as_numbers(project), known) for _, project, known in with_known_groups(options)]
    header("Fault (simulated)", "Groups found", "ARI", "Own source", "Wrong source")
    for title, fault in FAULTS.items():
        found, ari, own, wrong = np.mean([_trial(table, known, fault) for table, known in tables], axis=0)
        row(title, f"{found:.0%}", f"{ari:.2f}", f"{own:.0%}", f"{wrong:.1%}")


def _as_numbers(project):
    """A value below detection is written as 0."""
    columns = project.recipe.variables(project.table)
    return pd.DataFrame({column.name: np.where(column.has_limit, 0, column.values) for column in columns})


def _trial(table, known, fault):
    """A fault keeps each row's index, which is the place of its object in `known`."""
    rng = np.random.default_rng(1)
    logs = np.log(table.where(table > 0))
    spreads = 1.48 * (logs - logs.groupby(known).transform("median")).abs().median().to_numpy()
    faulty = fault(table.copy(), spreads, rng)
    objects = faulty.index.to_numpy()
    faulty.index = [f"R{place:05}" for place in range(len(faulty))]
    labels = archclust.analyse(faulty, stability=False).labels.reindex(faulty.index, fill_value=0)

    names, sizes = np.unique(known[known != ""], return_counts=True)
    is_used = np.isin(known, names[sizes >= FEWEST_MEMBERS])[objects]
    is_find = (rng.random(len(known)) < 0.25)[objects]
    sourced = faulty.assign(source=np.where(is_find, "", known[objects]))[is_used]
    said = archclust.membership(sourced, "source")["verdict"].to_numpy()[is_find[is_used]]
    truth = known[objects][is_find & is_used]
    _, first_readings = np.unique(objects, return_index=True)
    found, ari = scores(known, labels.to_numpy()[first_readings])
    return found, ari, np.mean(said == truth), np.mean((said != truth) & np.isin(said, names))
