"""Finds repeat readings that no name gives away: short streaks of rows that are more like each other than any other."""

import numpy as np

from .arrays import Floats, Ints

LONGEST_STREAK = 6
LONGEST_USUAL_STREAK = 4  # longer ones may as well be small groups, in a table that is sorted by group
FEWEST_STREAKS = 20
IN_STREAKS = 0.65  # the least share of the rows; real tables without repeats reach 0.4
ROWS_COMPARED = 400  # with each other, so that the time grows only as the table does


def samples_by_likeness(logs: Floats, longest_usual: int = LONGEST_USUAL_STREAK) -> Ints | None:
    """Number from 0 the sample of each row of (n, p) logarithms, or give None unless streaks are plainly the rule.

    NaN is a cell with no positive measurement. Most streaks must have at most `longest_usual` rows.
    """
    if len(logs) < 2 * FEWEST_STREAKS or not logs.size:
        return None
    middle = max(len(logs) - ROWS_COMPARED, 0) // 2
    at_a_glance = _streaks(logs[middle : middle + ROWS_COMPARED])  # which spares most tables the rest
    if not _are_the_rule(np.array(at_a_glance), longest_usual):
        return None

    lengths: list[int] = []
    done = 0
    while done < len(logs):
        found = _streaks(logs[done : done + ROWS_COMPARED])
        if done + ROWS_COMPARED < len(logs):
            found = found[:-LONGEST_STREAK]  # these may go on among the next rows
        lengths += found
        done += sum(found)
    if not _are_the_rule(np.array(lengths), longest_usual):
        return None
    return np.repeat(np.arange(len(lengths)), lengths)


def _are_the_rule(lengths: Ints, longest_usual: int) -> bool:
    streaks = lengths[lengths > 1]
    if len(streaks) < FEWEST_STREAKS or streaks.sum() < IN_STREAKS * lengths.sum():
        return False
    return bool(np.median(streaks) <= longest_usual)


def _streaks(logs: Floats) -> list[int]:
    """Cut the rows into streaks, and give their lengths. A streak's rows are all each other's nearest."""
    points = _in_steps_between_rows(logs)
    lengths_squared = (points**2).sum(axis=1)
    squares = lengths_squared[:, None] - 2 * points @ points.T + lengths_squared
    np.fill_diagonal(squares, -np.inf)
    nearest = np.argsort(squares, axis=1)[:, :LONGEST_STREAK].tolist()

    def is_a_streak(start: int, length: int) -> bool:
        rows = range(start, start + length)
        return start + length <= len(nearest) and all(other in rows for row in rows for other in nearest[row][:length])

    lengths = []
    start = 0
    while start < len(nearest):
        lengths.append(max(length for length in range(1, LONGEST_STREAK + 1) if is_a_streak(start, length)))
        start += lengths[-1]
    return lengths


def _in_steps_between_rows(logs: Floats) -> Floats:
    """Scale each variable by its usual step from one row to the next, so that the precise ones count most."""
    if len(logs) < 2:
        return np.zeros(logs.shape)
    is_known = ~np.isnan(logs)
    means = logs.sum(axis=0, where=is_known) / np.maximum(is_known.sum(axis=0), 1)
    filled = np.where(is_known, logs, means)
    steps = np.abs(np.diff(filled, axis=0))
    usual = np.median(steps, axis=0)
    scale = np.where(usual > 0, usual, steps.max(axis=0))
    return (filled - filled[0]) / np.where(scale > 0, scale, 1)
