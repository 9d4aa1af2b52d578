import numpy as np
import pandas as pd
import pytest

from archclust.io.importing import read_frame
from archclust.model.cells import Status
from archclust.model.table import Role


def test_roles_in_a_chemical_table(read):
    result = read(
        "Kiln,Year,Sample,X,Y,SiO2,SiO2 Err,LOI,Total,Sr87Sr86,Density,Cluster,Reliability %\n"
        "1,1990,a,5,6,60,1,2,99,0.71,2.5,1,98\n1,1991,b,7,8,62,1,3,100,0.72,2.6,2,75\n"
    )
    assert result.roles == {
        "Sample": Role.ID,
        **dict.fromkeys(["Kiln", "Year", "Cluster"], Role.DESCRIPTION),
        **dict.fromkeys(["X", "Y", "Total", "Density", "Reliability"], Role.AUXILIARY),
        **dict.fromkeys(["SiO2", "LOI", "Sr87Sr86"], Role.MEASUREMENT),
        "SiO2 error": Role.ERROR,
    }
    assert result.used == ["SiO2", "Sr87Sr86"]
    assert "“Density” (column K)" in result.report


def test_every_number_of_a_table_without_chemistry_is_measured_but_codes(read):
    result = read("Grave,Site,Total length,Type A,H,W,Cluster,Reliability %\n4,1,20,0,1,2,1,90\n9,1,22,1,,0,2,80\n")
    assert (result.ids, result.used) == (["4", "9"], ["Total length", "Type A", "H", "W"])


def test_a_table_without_ids_is_numbered(read):
    result = read("Fe,Ca\n1,2\n3,4\n")
    assert (result.ids, result.data) == (["1", "2"], {"Fe": [1, 3], "Ca": [2, 4]})


def test_an_element_given_twice_is_ticked_once(read):
    result = read("ID,Si,SiO2,FeO*,Fe2O3*,Ca,Ca\na,28,60,,5,1,1\nb,<LOD,62,4,6,2,2\n")
    assert (list(result.data), result.used) == (
        ["Si", "SiO2", "FeO*", "Fe2O3*", "Ca", "Ca (2)"],
        ["SiO2", "Fe2O3*", "Ca"],
    )
    assert "given twice" in result.report


@pytest.mark.parametrize(
    "name", ["Fe Err", "Fe.Error", "Fe +/-", "Fe_2s", "Fe 2σ", "±", "SD", "FeErr", "Error Fe", "Fe 2SE"]
)
def test_error_columns(read, name):
    result = read(f"ID,Fe,{name},Ca\na,5,0.5,2\n")
    (errors,) = result.table.having(Role.ERROR)
    assert (errors.error_of, list(errors.values), list(result.data)) == ("Fe", [0.5], ["Fe", "Ca"])


def test_relative_errors_are_not_taken_for_absolute_ones(read):
    result = read("ID,Fe (ppm),Fe RSD,Ca (ppm),Ca error %\na,500,3,200,4\n")
    assert list(result.data) == ["Fe", "Ca"]
    assert [(errors.error_of, errors.is_relative_error) for errors in result.table.having(Role.ERROR)] == [
        ("Fe", True),
        ("Ca", True),
    ]


def test_errors_in_cells_become_a_column(read):
    table = read("ID,Fe,Ca\na,12 ± 3,1\nb,1.23(4),2\n").table
    assert (list(table.column("Fe error").values), table.column("Fe error").error_of) == ([3, 0.04], "Fe")


def test_text_among_numbers_is_unreadable_and_named(read):
    result = read("ID,Fe,Ca\na,lost,1\nb,2,#DIV/0!\nc,ca. 3,3\n")
    assert list(result.table.column("Fe").status) == [Status.UNREADABLE, Status.MEASURED, Status.UNREADABLE]
    assert all(place in result.report for place in ("B2 “lost”", "B4 “ca. 3”", "C3 “#DIV/0!”"))
    assert [note.keys for note in result.notes if note.variable == "Fe"] == [(0, 2)]


def test_rows_in_another_unit_are_converted_and_keep_their_text(read):
    result = read("ID,Units,Fe,Ca\na,ppm,500,20\nb,%,1.5,<0.1\nc,ppm,700,30\n")
    assert (result.data["Fe"], result.units["Fe"]) == ([500, 15000, 700], "ppm")
    assert (result.table.column("Fe").texts[1], result.table.column("Ca").values[1]) == ("1.5 %", 1000)
    assert "C3" in result.report


@pytest.mark.parametrize(
    ("note", "answer", "status", "asks"),
    [
        ("", None, Status.MISSING, True),
        ("", "below", Status.BELOW_DETECTION, False),
        ("n.d. = not detected", None, Status.BELOW_DETECTION, False),
        ("nd: not determined", None, Status.MISSING, False),
        ("n.d. = not detected", "missing", Status.MISSING, False),
    ],
)
def test_the_meaning_of_nd(read, note, answer, status, asks):
    result = read(f"ID,Fe,Ca\na,n.d.,1\nb,2,3\n{note}\n", not_detected=answer)
    assert (result.table.column("Fe").status[0], result.table.column("Fe").undefined_nd) == (status, asks)


def test_blanks_are_filled_down_only_when_asked(read):
    text = "Site,ID,Group,Fe,Ca\nUr,a,G,1,2\n,b,G,1,2\nKish,c,,1,2\n,d,,1,2\n"
    unasked = read(text)
    assert list(unasked.table.column("Site").texts) == ["Ur", "", "Kish", ""]
    assert "fill them down" in unasked.report
    table = read(text, fill_down=["Site"]).table
    assert list(table.ids) == list("abcd")
    assert list(table.column("Site").texts) == ["Ur", "Ur", "Kish", "Kish"]
    assert list(table.column("Group").texts) == ["G", "G", "", ""]


def test_a_frame_follows_the_same_rules():
    frame = pd.DataFrame({"Kiln": [1, 2], "SIO2 (wt%)": [60.5, np.nan], "Rb": ["<5", "12"], "Total": 99}, ["a", "b"])
    table = read_frame(frame).table
    assert list(table.ids) == ["a", "b"]
    assert [(c.name, c.unit, list(c.status)) for c in table.having(Role.MEASUREMENT)] == [
        ("SiO2", "wt%", [Status.MEASURED, Status.MISSING]),
        ("Rb", "", [Status.BELOW_DETECTION, Status.MEASURED]),
    ]
    assert list(table.column("Kiln").texts) == ["1", "2"]


def test_a_filtered_frame_keeps_its_ids():
    frame = pd.DataFrame({"Sample": list("abc"), "Fe": [1.0, 2.0, 3.0]})
    assert list(read_frame(frame[frame.Fe > 1]).table.ids) == ["b", "c"]
    assert list(read_frame(frame[["Fe"]].set_axis([7, 8, 9])).table.ids) == ["7", "8", "9"]


def test_a_frame_of_bare_numbers():
    table = read_frame(pd.DataFrame(np.arange(12.0).reshape(6, 2) ** 2)).table
    assert (list(table.ids), len(table.having(Role.MEASUREMENT))) == (list("123456"), 2)
