import math

import pytest

from archclust.model.cells import Status, limit_text, parse_cell, read_cell


@pytest.mark.parametrize("decimal", ["", ".", ","])
@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("1,5", 1.5),
            ("1.5", 1.5),
            (" ,5 ", 0.5),
            ("0,123", 0.123),
            ("1234,567", 1234.567),
            ("−2", -2),
            ("１２", 12),
        ],
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\xa0234,5", 1234.5), ("1'234", 1234), ("1,234,567", 1234567)],
        *[("1,5E-3", 0.0015), ("1.234e2", 123.4), ("7.1 %", 7.1), ("12 ± 3", 12), ("12 ppm", 12)],
    ],
)
def test_numbers_with_one_meaning_do_not_depend_on_the_decimal_mark(text, value, decimal):
    assert parse_cell(text, decimal)[:2] == (value, Status.MEASURED)


def test_a_mark_before_three_digits_follows_the_decimal_mark():
    assert [parse_cell("1,234", mark).value for mark in ".,"] == [1234, 1.234]
    assert [parse_cell("1.234", mark).value for mark in (".", ",", "")] == [1.234, 1234, 1.234]
    assert parse_cell("1,234").status == Status.UNREADABLE


@pytest.mark.parametrize(
    ("status", "texts"),
    [
        (Status.BELOW_DETECTION, ["<LOD", "< LOD", "bdl", "b.d.", "B.D.L.", "<DL", "tr", "not detected", "<0"]),
        (Status.MISSING, ["", "-", "—", "NA", "n/a", "n.a.", "NaN", "#N/A", "n.d.", "ND"]),
        (
            Status.UNREADABLE,
            ["inf", "1e999", "1_000", "1,2,3", "1 2", "10-12", "ca. 5", "12¹", "5a", "#DIV/0!"],
        ),
    ],
)
def test_cells_without_a_value_keep_their_text(status, texts):
    for text in texts:
        cell = parse_cell(text)
        assert (cell.status, cell.text, math.isnan(cell.value)) == (status, text, True)


@pytest.mark.parametrize("text", ["<0.5", "< 0,5", "≤0.5", "<LOD: 0.5", "<0.5 ppm"])
def test_a_limit_is_the_value_of_a_cell_below_detection(text):
    assert parse_cell(text) == (0.5, Status.BELOW_DETECTION, text)


@pytest.mark.parametrize(
    ("text", "error"), [("12 ± 3", 3), ("12+/-3", 3), ("12 (3)", 3), ("1.23(4)", 0.04), ("12,5 (0,3)", 0.3)]
)
def test_errors_beside_a_value(text, error):
    assert read_cell(text).error == pytest.approx(error)


def test_a_typed_unit_is_converted_to_the_columns():
    assert parse_cell("0.5 %", unit="ppm").value == 5000
    assert parse_cell("5 mm", unit="ppm").status == Status.UNREADABLE


@pytest.mark.parametrize(
    "text", ["ND<0.5", "n.d. (<0.5)", "BDL (0.5)", "(<0.5)", "0.5 U", "less than 0.5", "<0.5*", "＜0.5"]
)
def test_other_ways_to_state_a_limit(text):
    assert parse_cell(text) == (0.5, Status.BELOW_DETECTION, text)


@pytest.mark.parametrize("text", ["<ПО", "<NWG", "< L.Q.", "n.n.", "non détecté", "未检出", "ND<0.000"])
def test_other_ways_to_say_below_detection(text):
    cell = parse_cell(text)
    assert (cell.status, math.isnan(cell.value)) == (Status.BELOW_DETECTION, True)


@pytest.mark.parametrize(
    ("text", "limit"), [(">10000", 1e4), ("> 1,5 %", 1.5), ("≥20", 20), ("over range", math.nan), (">ULOQ", math.nan)]
)
def test_above_range_has_its_limit_and_reads_back(text, limit):
    for cell in (parse_cell(text), parse_cell(limit_text(limit, Status.ABOVE_RANGE))):
        assert (cell.status, cell.value) == (Status.ABOVE_RANGE, pytest.approx(limit, nan_ok=True))
