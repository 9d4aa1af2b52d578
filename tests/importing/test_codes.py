"""Numbers that are no measurements."""

import pandas as pd
import pytest

from archclust.io.importing import read_frame
from archclust.model.cells import Status
from tests.importing.sherds import CLEAN, HEADER, NAMES, VALUES, body, line

MISSING = Status.MISSING
BELOW = Status.BELOW_DETECTION


def with_cells(cells):
    values = VALUES.copy()
    for place, value in cells.items():
        values[place] = value
    return values


def statuses(result, row):
    return [result.table.column(name).status[row] for name in NAMES]


@pytest.mark.parametrize("code", [-99, -999, -9999, -999.9, -99999])
def test_a_code_for_a_gap_is_missing(read, code):
    result = read(HEADER + body(with_cells({(2, 1): code})))
    assert (result.table.column("Sr").status[2], result.table.column("Sr").text(2)) == (MISSING, str(code))
    assert "C4" in result.report


def test_true_values_below_zero_stay(read):
    assert read("ID,δ2H,δ18O,Sr\na,-99,-999,-2\nb,-80,-7,1\n").data == {
        "δ2H": [-99, -80],
        "δ18O": [None, -7],
        "Sr": [-2, 1],
    }
    assert read("ID,Offset,Length\na,-99,-999\nb,-3,4\n").data == {"Offset": [-99, -3], "Length": [None, 4]}


def test_one_negative_number_in_elements_of_any_size_is_read_as_zero(read):
    table = read("ID,Fe,Rb,Lu\na,-1,88,0.31\nb,21000,-1,0.42\nc,23000,91,-1\nd,22000,95,0.37\n").table
    assert [table.column(name).was_zero.argmax() for name in ("Fe", "Rb", "Lu")] == [0, 1, 2]
    assert not any((table.column(name).values < 0).any() for name in ("Fe", "Rb", "Lu"))


def test_one_limit_for_several_trace_elements_stays_a_limit(read):
    table = read("ID,As,Sb,Mo\na,-1,3,2\nb,12,-1,4\nc,7,2,-1\n").table
    assert [table.column(name).texts[row] for row, name in enumerate(("As", "Sb", "Mo"))] == ["<1"] * 3


def test_a_round_negative_value_under_all_the_others_is_a_limit(read):
    table = read("ID,As,Sb\na,-5,-0.3\nb,12,0.1\nc,-5,-1.7\nd,7,4\n").table
    assert [table.column("As").text(row) for row in range(4)] == ["<5", "12", "<5", "7"]
    assert list(table.column("Sb").values) == [-0.3, 0.1, -1.7, 4]


def test_a_set_of_zeros_was_not_measured_and_a_single_one_is_below_detection(read):
    result = read(HEADER + body(with_cells({(1, 2): 0, (1, 3): 0, (1, 4): 0, (5, 0): 0})))
    assert statuses(result, 1) == [0, 0, MISSING, MISSING, MISSING]
    assert statuses(result, 5) == [BELOW, 0, 0, 0, 0]


def test_zeros_in_an_object_of_another_material_are_below_detection(read):
    assert statuses(read(CLEAN + line("Q-1", [1200, 2.5, 0, 0, 0])), 8) == [0, 0, BELOW, BELOW, BELOW]


def test_zeros_in_a_metal_that_adds_up_without_them_are_below_detection(read):
    text = "ID,Cu,Sn,Zn,Pb\na,80.5,10.2,4.1,5.2\nb,82.1,9.1,3.9,4.8\nc,81.2,9.8,4.4,4.6\nd,99.8,0,0,0\n"
    assert read(text).table.column("Sn").status[3] == BELOW


def test_zeros_of_counts_and_presence_stay(read):
    assert read("Grave,Beads,Pins\na,0,1\nb,4,0\n").data == {"Beads": [0, 4], "Pins": [1, 0]}
    assert read("ID,Sn,Pb\na,0,1\nb,1,0\n").data == {"Sn": [0, 1], "Pb": [1, 0]}


@pytest.mark.parametrize(
    "text",
    [
        "ID,Sb,Sb Error,Fe\na,<LOD,11.5,5\nb,30,4,6\n",
        "ID,Sb,Sb LOD,Fe\na,bdl,11.5,5\nb,30,9,6\n",
        "ID,Sb,Fe,Ca\nDetection limit,11.5,1,1\na,<LOD,5,7\nb,30,6,8\n",
    ],
)
def test_a_limit_stated_elsewhere(read, text):
    antimony = read(text).table.column("Sb")
    assert (list(antimony.values), list(antimony.status)) == ([11.5, 30], [BELOW, Status.MEASURED])


def test_more_than_the_whole_is_never_used_as_it_stands(read):
    result = read("ID,SiO2 (wt%),Fe (ppm)\na,100.4,9000\nb,9500,2500000\nc,60,8000\nd,70,7000\n")
    assert result.data == {"SiO2": [100, None, 60, 70], "Fe": [9000, None, 8000, 7000]}
    assert result.table.column("SiO2").text(1) == "9500"


def test_a_unit_that_most_values_belie_is_dropped(read):
    result = read("ID,SiO2 (wt%),Sr (wt%)\na,60,300\nb,62,250\nc,61,90\n")
    assert (result.data["Sr"], result.units) == ([300, 250, 90], {"SiO2": "wt%", "Sr": ""})
    assert "can't be in wt%" in result.report


@pytest.mark.parametrize(
    ("note", "status"),
    [("n.d. : non détecté", BELOW), ("n.d. = nicht bestimmt", MISSING), ("Below the limit (n.d.)", BELOW)],
)
def test_nd_defined_in_other_words(read, note, status):
    iron = read(f"ID,Fe,Ca\na,n.d.,1\nb,2,3\n{note}\n").table.column("Fe")
    assert (iron.status[0], iron.undefined_nd) == (status, False)


def test_a_frame_has_the_same_codes():
    frame = pd.DataFrame({"Fe (wt%)": [5, -999, 9500, 0, 6], "Rb": ["n.d.", ">100", "7", "8", "9"]})
    table = read_frame(frame, "below").table
    assert list(table.column("Fe").status) == [0, MISSING, Status.UNREADABLE, BELOW, 0]
    assert list(table.column("Rb").status[:2]) == [BELOW, Status.ABOVE_RANGE]
    assert read_frame(frame).table.column("Rb").undefined_nd
    assert frame.iloc[1, 0] == -999
