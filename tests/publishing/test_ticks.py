import math

import numpy as np
import pytest

from archclust.figures.scene import Axis
from archclust.figures.ticks import ticks


def labels(span, most, scale="linear"):
    return [tick.label for tick in ticks(Axis(span, scale=scale), span, most)]


def number(label):
    """The value that a reader takes a label for."""
    plain = label.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    if label[-1] not in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        return float(plain)
    multiple, _, power = plain.rpartition("×")
    return float(f"{multiple or 1}e{power[2:]}")


def test_ticks_are_round_and_have_equal_decimals():
    assert labels((-0.55, 1.2), 5) == ["−0.5", "0.0", "0.5", "1.0"]
    assert labels((104, 0), 6) == ["0", "20", "40", "60", "80", "100"]


def test_counts_are_marked_only_at_whole_numbers():
    assert labels((1.5, 4.5), 20, "whole") == ["2", "3", "4"]
    assert labels((1.5, 2.5), 20, "whole") == ["2"]
    assert labels((0.2, 0.8), 20, "whole") == []


@pytest.mark.parametrize(
    ("low", "high", "most", "expected"),
    [
        (0.8, 130, 10, ["1", "2", "5", "10", "20", "50", "100"]),
        (0.8, 1300, 4, ["1", "10", "100", "1000"]),
        (4, 400, 2.5, ["10", "30", "100", "300"]),
        (2.1, 19, 3, ["5", "10", "15"]),
        (9e5, 6e6, 4, ["10⁶", "2×10⁶", "5×10⁶"]),
    ],
)
def test_a_log_axis_is_marked_in_the_values_themselves(low, high, most, expected):
    assert labels((math.log10(low), math.log10(high)), most, "log") == expected


@pytest.mark.parametrize(("scale", "fewest"), [("log", 3), ("linear", 2)])
def test_any_axis_has_enough_ticks_and_each_says_where_it_is(scale, fewest):
    rng = np.random.default_rng(0)
    for _ in range(400):
        low = rng.uniform(-9, 9)
        if scale == "linear":
            low *= 10.0 ** rng.integers(-9, 9)
        length = 10 ** rng.uniform(-4, 1.3) if scale == "log" else abs(low) * 10 ** rng.uniform(-7, 1)
        span = (low, low + length)
        marks = ticks(Axis(span, scale=scale), span, rng.uniform(0.5, 14))
        assert len(marks) >= fewest, span
        for value, label in marks:
            said = math.log10(number(label)) if scale == "log" else number(label)
            assert said == pytest.approx(value, abs=1e-4 * length), (span, label)
            assert span[0] - 1e-6 * length <= value <= span[1] + 1e-6 * length
