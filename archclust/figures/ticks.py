"""Where an axis is marked, which Matplotlib's locators choose, and what each mark says."""

import math
from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats
from .scene import Axis, Span

FEWEST_LOG_TICKS = 3  # two would not show that the axis is logarithmic
ROUND_STEPS = (1, 2, 5, 10)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    value: float  # on a log axis, the logarithm
    label: str


def ticks(axis: Axis, span: Span, most: float) -> list[Tick]:
    """Return the ticks within a span, rising, where there is room for `most` gaps between labels."""
    low, high = sorted(span)
    if axis.scale == "log":
        return _log_ticks(low, high, most)
    if axis.scale == "whole":
        values = _round_values(low, high, most, fewest=1, whole=True)
    else:
        values = _round_values(low, high, most, fewest=2)
    return [Tick(float(value), label) for value, label in zip(values, _labels(values))]


def _round_values(low: float, high: float, most: float, fewest: int, whole: bool = False) -> Floats:
    from matplotlib import ticker  # slow to import, so the window starts without it

    locator = ticker.MaxNLocator(max(int(most), 2), steps=ROUND_STEPS, integer=whole, min_n_ticks=fewest)
    values = _within(np.asarray(locator.tick_values(low, high)), low, high)
    if whole:
        return values[values == values.round()]
    return values


def _within(values: Floats, low: float, high: float) -> Floats:
    rounding = 1e-9 * (high - low)
    return values[(values >= low - rounding) & (values <= high + rounding)]


def _labels(values: Floats) -> list[str]:
    """Write evenly spaced values, all with just enough digits to tell them apart."""
    if len(values) == 0:
        return []
    step = values[1] - values[0] if len(values) > 1 else 1
    last_digit = math.floor(math.log10(step) + 0.01)  # as a power of ten
    largest = np.abs(values).max()
    if last_digit >= -6 and largest < 1e7:
        pattern = f"z.{max(-last_digit, 0)}f"
    else:
        pattern = f"z.{max(math.floor(math.log10(largest)) - last_digit + 1, 6)}g"
    return [format(value, pattern).replace("-", "−") for value in values]


def _log_ticks(low: float, high: float, most: float) -> list[Tick]:
    """Of the ways to mark the span with enough ticks, take the fullest that fits, or else the least crowded."""
    ways = [way for way in _ways_to_mark_logs(low, high, most) if len(way) >= FEWEST_LOG_TICKS]
    fitting = [way for way in ways if _narrowest_gap(way) * most >= 0.9 * (high - low)]
    if fitting:
        return max(fitting, key=len)
    return max(ways, key=_narrowest_gap, default=[])


def _ways_to_mark_logs(low: float, high: float, most: float) -> list[list[Tick]]:
    decades = high - low
    exponents = _round_values(low, high, most, FEWEST_LOG_TICKS, whole=True)
    ways = [[_power_tick(exponent) for exponent in exponents]]
    if decades <= max(most, FEWEST_LOG_TICKS):
        ways += [_multiples_of_powers(low, high, multiples) for multiples in ((1, 3), (1, 2, 5))]
    if decades < 1:
        for gaps in (2, most / 2, most):
            values = _round_values(10**low, 10**high, gaps, FEWEST_LOG_TICKS)
            ways.append([Tick(math.log10(value), label) for value, label in zip(values, _labels(values))])
    return ways


def _multiples_of_powers(low: float, high: float, multiples: tuple[int, ...]) -> list[Tick]:
    from matplotlib import ticker

    # It is given whole decades: in a span that holds few of the multiples, it would choose other values.
    first = math.floor(low)
    last = math.floor(high) + 1
    locator = ticker.LogLocator(subs=multiples, numticks=last - first + 3)
    values = locator.tick_values(10.0**first, 10.0**last)
    logarithms = _within(np.log10(values), low, high)
    return [_power_tick(logarithm) for logarithm in logarithms]


def _power_tick(logarithm: float) -> Tick:
    """The tick at a one-digit multiple of a power of ten."""
    exponent = math.floor(logarithm + 1e-9)
    multiple = round(10 ** (logarithm - exponent))
    power = "10" + str(exponent).translate(SUPERSCRIPTS)
    if -4 <= exponent <= 5:
        label = f"{multiple * 10.0**exponent:.{max(-exponent, 0)}f}"
    elif multiple == 1:
        label = power
    else:
        label = f"{multiple}×{power}"
    return Tick(float(logarithm), label)


def _narrowest_gap(marks: list[Tick]) -> float:
    return float(np.diff([mark.value for mark in marks]).min())
