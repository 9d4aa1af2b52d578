"""One small table, saved in many ways, always reads the same."""

from dataclasses import replace

import pytest

from archclust.io.importing import build_table, guess_layout, sheet_from_text
from archclust.model.messages import ArchClustError
from archclust.model.table import Role

HEADER = "Sample,SiO2,CaO,Rb\n"
BODY = "007,61.5,4.25,110\nNA,58,9.5,95\nP-3,70.25,1.5,1400\n"
CLEAN = HEADER + BODY
DATA = {"SiO2": [61.5, 58, 70.25], "CaO": [4.25, 9.5, 1.5], "Rb": [110, 95, 1400]}
UNITS = {"SiO2": "wt%", "CaO": "wt%", "Rb": "ppm"}

SAME = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1400", "1.400"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "thousands comma": CLEAN.replace("1400", '"1,400"'),
    "trailing separators": CLEAN.replace("\n", ",\n") + ",,,,\n",
    "upper case": CLEAN.upper(),
    "title and details": "Table 2: XRF of sherds\nVoltage,40\nOperator,Kim\n\n" + CLEAN,
    "footnotes": CLEAN + "\nMeasured in 2021\nSee text\n",
    "section heading": CLEAN.replace("NA,", "\nLate phase,,,\nNA,"),
    "repeated header": CLEAN.replace("NA,", HEADER + "NA,"),
    "statistics": CLEAN + "Mean (n=3),63,5,535\nSD,6,4,749\nMin,58,1.5,95\nMax,70,9.5,1400\n",
    "total": CLEAN + "Total,189.75,15.25,1605\n",
    "limits under the header": HEADER + "Detection limit,0.1,0.1,2\n" + BODY,
    "limits above the header": "LOD,0.1,0.1,2\n" + CLEAN,
    "unlabelled row under a mean": CLEAN + "Average,63,5,535\n,6,4,749\n",
    "first object lost": HEADER + "P-0,lost,lost,lost\n" + BODY,
    "comment under the header": HEADER + "# dried, ground, pressed\n" + BODY,
    "method row": ",XRF,XRF,ICP\n" + CLEAN,
    "second table": CLEAN + "\nSample,Rb,SiO2,CaO\nQ,100,60,5\n",
    "row names from R": '"SiO2","CaO","Rb"\n' + BODY,
    "transposed": "Sample,007,NA,P-3\nSiO2,61.5,58,70.25\nCaO,4.25,9.5,1.5\n\nRb,110,95,1400\n",
}
WITH_UNITS = {
    "in names": "Sample,SIO2(WT%),cao %,Rb_ppm\n" + BODY,
    "row": HEADER + ",%,wt.%,mg/kg\n" + BODY,
    "row under the limits": HEADER + "LOD,0.1,0.1,2\nUnit,%,%,ppm\n" + BODY,
    "row above": ",%,%,ppm\n" + CLEAN,
    "groups": ",Oxides (wt%),,Traces (ppm)\n" + CLEAN,
    "ids named beside the units": ",SiO2,CaO,Rb\nSample,%,%,ppm\n" + BODY,
    "in cells": HEADER + "007,61.5%,4.25 %,110 ppm\nNA,58%,9.5 %,95 ppm\nP-3,70.25%,1.5 %,1400 ppm\n",
    "column": "Sample,Unit,007,NA,P-3\nSiO2,%,61.5,58,70.25\nCaO,%,4.25,9.5,1.5\nRb,ppm,110,95,1400\n",
    "sections": ",007,NA,P-3\nMajor (wt%)\nSiO2,61.5,58,70.25\nCaO,4.25,9.5,1.5\nTrace (ppm)\nRb,110,95,1400\n",
}


def test_a_clean_file_has_a_report_of_one_note(read):
    result = read(CLEAN)
    assert (result.data, set(result.units.values()), len(result.notes)) == (DATA, {""}, 1)


@pytest.mark.parametrize("way", SAME)
def test_ways_of_saving(read, way):
    result = read(SAME[way])
    assert (result.ids, result.data) == (["007", "NA", "P-3"], DATA)


@pytest.mark.parametrize("way", WITH_UNITS)
def test_ways_of_stating_units(read, way):
    result = read(WITH_UNITS[way])
    assert (result.ids, result.data, result.units) == (["007", "NA", "P-3"], DATA, UNITS)


def test_skipped_rows_are_reported(read):
    assert "rows 5–8" in read(SAME["statistics"]).report
    assert "rows 6–7 (under a second header" in read(SAME["second table"]).report


def test_samples_that_only_sound_like_statistics_stay(read):
    result = read("ID,Site,Fe,Ca,Notes\nSD,Max,1,2,low total\nN,Max,3,4,mean of 3\nMin,SD,5,6,average\n")
    assert result.ids == ["SD", "N", "Min"]


def test_a_table_of_means_keeps_them(read):
    result = read("ID,Row,Fe,Ca\nA,mean,1,2\n,sd,0.1,0.2\nB,mean,3,4\n,sd,0.3,0.4\n")
    assert (result.ids, result.data["Fe"]) == (["A", "B"], [1, 3])


def test_an_element_written_once_over_several_columns(read):
    result = read(",Fe,,,,Sr,,,\nID,Net,C,Unit,Error,Net,C,Unit,Error\na,900,4.5,%,0.1,30,210,ppm,5\n")
    assert (result.data, result.units) == ({"Fe": [4.5], "Sr": [210]}, {"Fe": "wt%", "Sr": "ppm"})
    assert [column.error_of for column in result.table.having(Role.ERROR)] == ["Fe", "Sr"]


def test_ids_that_spell_elements_do_not_turn_the_table(read):
    assert read("Country,Milk,Eggs\nBE,1,2\nDK,3,4\nES,5,6\nUK,7,8\nSE,9,1\nIT,2,3\n").data["Milk"] == [
        1,
        3,
        5,
        7,
        9,
        2,
    ]


def test_a_table_without_a_header_loses_no_row(read):
    result = read("a,1.5,2\nb,2.5,3\n")
    assert (result.ids, result.data) == (["a", "b"], {"Column B": [1.5, 2.5], "Column C": [2, 3]})


def test_variables_named_by_numbers(read):
    assert read("Sample,400,410\na,1.5,2\nb,2.5,3\n").data == {"400": [1.5, 2.5], "410": [2, 3]}


def test_sodium_and_neodymium_in_a_header_are_not_na_and_nd(read):
    header = "ID,Na,ND,Fe,Ca\n"
    result = read(f"{header}a,1,2,3,4\n{header}b,5,6,7,8\n")
    assert result.data == {"Na": [1, 5], "Nd": [2, 6], "Fe": [3, 7], "Ca": [4, 8]}
    assert read("ID,Na,Nd\na,1,2\n").data == {"Na": [1], "Nd": [2]}


def test_numbered_samples_in_columns(read):
    result = read("Sample,1,2\nSite,Ur,Kish\nSiO2,50,51\nCaO,5,6\nMgO,1,2\nTotal,56,59\n")
    assert (result.ids, result.data) == (["1", "2"], {"SiO2": [50, 51], "CaO": [5, 6], "MgO": [1, 2]})


def test_details_above_a_table_without_chemistry(read):
    result = read("Date:,2024-01-01,Operator:,Kim\n\nName,Mass,Width\n,g,mm\na,1,2\nb,3,4\n")
    assert (result.ids, result.units) == (["a", "b"], {"Mass": "g", "Width": "mm"})


def test_a_second_table_beside_the_first_is_not_joined_to_it(read):
    result = read("ID,Fe,Ca,,ID,Fe,Ca\na,1,2,,c,5,6\nb,3,4,,d,7,8\n")
    assert result.data == {"Fe": [1, 3], "Ca": [2, 4]}
    assert "second table" in result.report


def test_a_doubtful_decimal_mark_is_asked_about(read):
    text = "ID;Fe;Ca\na;12;1,234\nb;15;2,500\n"
    with pytest.raises(ArchClustError, match=r"“1,234” in cell C2.*--decimal"):
        read(text)
    assert read(text, decimal=",").data["Ca"] == [1.234, 2.5]
    assert read(text, decimal=".").data["Ca"] == [1234, 2500]


def test_both_decimal_marks_in_one_file(read):
    assert read("ID;Fe;Ca\na;1,5;2.5\nb;3,5;4,5\n").data == {"Fe": [1.5, 3.5], "Ca": [2.5, 4.5]}
    with pytest.raises(ArchClustError, match="C3"):
        read("ID;Fe;Ca\na;1,5;2.5\nb;3,5;4.125\n")


def test_every_guess_can_be_overridden():
    sheet = sheet_from_text("ID\tSite\tFe\tCa\tMass\na\tx\t1\t2\t5\nb\tx\t3\t4\t6\n")
    layout = guess_layout(sheet)
    ids, site, iron, calcium, mass = layout.columns
    columns = (
        *(replace(ids, role=None), replace(site, role=Role.ID), replace(iron, unit="ppm"), replace(calcium, role=None)),
        replace(mass, role=Role.MEASUREMENT),
    )
    table = build_table(sheet, replace(layout, columns=columns, data_rows=(2,))).table
    assert [(c.name, c.unit, c.text(0)) for c in table.columns] == [
        ("Site", "", "x"),
        ("Fe", "ppm", "3"),
        ("Mass", "", "6"),
    ]


def test_a_table_without_chemistry_can_be_turned_by_hand():
    sheet = sheet_from_text("Name,a,b\nLength,1,2\nWidth,3,4\n")
    table = build_table(sheet, guess_layout(sheet, transposed=True)).table
    assert (list(table.ids), list(table.column("Width").values)) == (["a", "b"], [3, 4])
