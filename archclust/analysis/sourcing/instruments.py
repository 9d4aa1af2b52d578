"""A warning where the finds differ from the references as two instruments would."""

import numpy as np

from ...engine.source_test import Findings, SourcingProblem
from ...model.arrays import Bools, Floats, Ints
from ...model.chemistry import pretty
from ...model.messages import Note, listing
from ...model.table import Column

FEWEST_FINDS = 5
LEAST_SHIFT = 1.5  # standard deviations within a source, for the median find
LEAST_AGREEMENT = 0.8  # the share of the finds, and of their sources, that lie on one side
FEWEST_FOR_A_SOURCE = 2  # finds
MOST_SHIFTED_IN_ONE_SOURCE = 1 / 3  # of the variables; more would be another source


def instrument_warnings(
    columns: list[Column], problem: SourcingProblem, findings: Findings, is_find: Bools
) -> list[Note]:
    """An instrument shifts a variable in one direction, whichever source a find is nearest to."""
    measurements = problem.measurements
    is_measured = ~(np.isnan(measurements.values) | measurements.below | measurements.above)
    likeliest = findings.verdicts.likeliest
    shifts = {}
    for variable, column in enumerate(columns):
        finds = np.flatnonzero(is_find & is_measured[:, variable])
        if _is_shifted(findings.deviations[finds, variable], likeliest[finds]):
            shifts[column.name] = _shift_in_words(problem, variable, finds, likeliest[finds])
    n_sources = np.sum(np.bincount(likeliest[is_find]) >= FEWEST_FOR_A_SOURCE)
    if not shifts or (n_sources < 2 and len(shifts) > MOST_SHIFTED_IN_ONE_SOURCE * len(columns)):
        return []
    listed = listing([f"{pretty(name)} ({shift})" for name, shift in shifts.items()], 6)
    text = (
        f"The finds differ from their nearest sources all in one direction, as two instruments would, in {listed}. "
        "If they were measured apart, calibrate one against the other, or untick those variables."
    )
    return [Note(text, variable=next(iter(shifts)))]


def _is_shifted(deviations: Floats, sources: Ints) -> bool:
    if len(deviations) < FEWEST_FINDS:
        return False
    shift = np.median(deviations)
    along = deviations * np.sign(shift)
    common = np.flatnonzero(np.bincount(sources) >= FEWEST_FOR_A_SOURCE)
    sources_agreeing = sum(np.median(along[sources == source]) > LEAST_SHIFT / 2 for source in common)
    return bool(
        abs(shift) >= LEAST_SHIFT
        and np.mean(along > 0) >= LEAST_AGREEMENT
        and sources_agreeing >= LEAST_AGREEMENT * len(common)
    )


def _shift_in_words(problem: SourcingProblem, variable: int, finds: Ints, sources: Ints) -> str:
    values = problem.measurements.values[:, variable]
    usual = np.full(len(finds), np.nan)
    for source in np.unique(sources):
        members = values[(problem.sources == source) & ~np.isnan(values)]
        if len(members):
            usual[sources == source] = np.median(members)
    comparable = np.abs(usual) > 0
    if not comparable.any():
        return "shifted"
    change = 100 * np.median((values[finds] - usual)[comparable] / np.abs(usual[comparable]))
    size = f"{abs(change):.0f}" if abs(change) >= 10 else f"{abs(change):.2g}"
    return f"{size}% {'higher' if change > 0 else 'lower'}"
