"""Joining measurements by id, from other sheets, files and data frames. The numbers are simulated."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx

import archclust
from archclust.analysis.pipeline import Cache
from archclust.cli import main
from archclust.io.project_file import open_project, save_project
from archclust.model import combining, preparation, restoring
from archclust.model.joining_measurements import adds_variables, join_measurements
from archclust.model.messages import ArchClustError
from archclust.model.table import absolute_errors
from tests.editing.helpers import texts, ticked, values

MAJORS = "Sample,Site,SiO2 (wt%),TiO2 (wt%),CaO (wt%)\nKX-01,Ur,60,0.8,10\nKX-02,Ur,62,0.9,5\nKX-03,Kish,58,0.7,20\n"


@pytest.fixture
def joined(project_of):
    def joined(other, to=MAJORS, **options):
        project = project_of(to) if isinstance(to, str) else to
        return join_measurements(project, "traces", project_of(other).table, **options)

    return joined


def test_rows_pair_by_id_and_keep_their_units_limits_and_errors(joined):
    project = joined("Sample,Rb (ppm),Rb 2σ,Sb (ppb)\nkx-03,30,6,<5\nKX-01,10,2,7\nKX-02 ,20,4,>900\n")
    rubidium = project.table.column("Rb")
    assert (rubidium.values.tolist(), rubidium.unit) == ([10, 20, 30], "ppm")
    assert absolute_errors(project.table.errors_of("Rb"), rubidium).tolist() == [1, 2, 3]
    assert texts(project, "Sb") == ["7", ">900", "<5"]
    assert ticked(project) == ["SiO2", "TiO2", "CaO", "Rb", "Sb"]
    assert project.history == ("Measurements (Rb and Sb) were joined by id from “traces”.",)


def test_the_ids_that_do_not_pair_are_listed_and_can_be_added(joined):
    other = "Sample,Rb,Sr\nKX-01,10,1\nKX-03,30,3\nKX-09,90,9\n"
    project = joined(other)
    assert texts(project, "Rb") == ["10", "", "30"]
    lacking, unpaired = project.import_report[-2:]
    assert ("KX-02" in lacking.text, lacking.keys, "KX-09" in unpaired.text) == (True, (1,), True)
    longer = joined(other, add_unpaired=True)
    assert (longer.table.ids[-1], texts(longer, "Rb")[-1], texts(longer, "SiO2")[-1]) == ("KX-09", "90", "")


def test_ids_pair_without_punctuation_only_where_that_is_beyond_doubt(joined):
    project = joined("Sample,Rb,Sr\nKX1,10,1\nKX_2,20,2\nKX.2,21,2\nKX-03,30,3\n")
    assert texts(project, "Rb") == ["10", "", "30"]
    assert "KX1 with KX-01" in project.history[-1]
    with pytest.raises(ArchClustError, match="Spell them alike"):
        joined("Sample,Rb,Sr\nA11-1,1,2\nA1-12,3,4\n", to="Sample,Zr,Nb\nA1-11,1,2\nA11-2,3,4\n")


def test_rows_without_ids_are_never_paired_by_their_place(joined):
    with pytest.raises(ArchClustError, match="has no ids"):
        joined("Rb,Sr\n15,2.5\n37,4.1\n22,3.3\n", to="Zr,Nb\n11.5,21\n35,44\n29,30\n")


def test_the_ids_may_stand_in_another_column(joined):
    project = joined("Lab no,Field name,Rb,Sr\nL7,KX-02,20,2\nL8,KX-01,10,1\nL9,KX-03,30,3\n")
    assert values(project, "Rb").tolist() == [10, 20, 30]
    assert texts(project, "Lab no") == ["L8", "L7", "L9"]


def test_repeated_ids(joined):
    averaged = joined("Sample,Rb,Sr\nKX-01,10,1\nKX-01,14,1\nKX-02,20,2\nKX-03,30,3\n")
    assert values(averaged, "Rb").tolist() == [12, 20, 30]
    assert averaged.table.errors_of("Rb").values[0] == approx(np.std([10, 14], ddof=1))
    readings = "Sample,Zr,Nb\nA,1,2\nA,3,4\nB,5,6\n"
    assert values(joined("Sample,Rb,Sr\nB,20,2\nA,10,1\n", to=readings), "Rb").tolist() == [10, 10, 20]
    assert values(joined("Sample,Rb,Sr\nA,10,1\nA,11,1\nB,20,2\n", to=readings), "Rb").tolist() == [10, 11, 20]


def test_an_element_given_in_both_is_ticked_once_and_never_mixed(joined):
    project = joined("Sample,Ti (ppm),CaO (wt%),Rb (ppm)\nKX-01,4000,11,1\nKX-02,5000,6,2\nKX-03,4100,21,3\n")
    assert ticked(project) == ["SiO2", "TiO2", "CaO", "Rb"]
    assert (values(project, "CaO").tolist(), values(project, "CaO (traces)").tolist()) == ([10, 5, 20], [11, 6, 21])
    better = joined("Sample,Nb,Rb\nA,3.1,1\nB,4.2,2\nC,11.5,3\n", to="Sample,Zr,Nb\nA,1,<10\nB,2,<10\nC,3,12\n")
    assert ticked(better) == ["Zr", "Nb (traces)", "Rb"]


def test_a_column_that_is_only_repeated_is_not_added(joined):
    project = joined("Sample,Site,SiO2 (wt%),Rb\nKX-01,Ur,60,1\nKX-02,Ur,62,2\nKX-03,Kish,58,3\n")
    assert list(project.table.names) == ["Sample", "Site", "SiO2", "TiO2", "CaO", "Rb"]
    with pytest.raises(ArchClustError, match="nothing for these objects"):
        joined(MAJORS)


def test_a_later_batch_gets_its_traces_in_the_same_columns(joined, project_of):
    project = joined("Sample,Rb (ppm),Sr (ppm)\nKX-01,10,1\nKX-02,20,2\nKX-03,30,3\n")
    project = combining.append(project, "later", project_of("Sample,SiO2 (wt%),CaO (wt%)\nM1,61,9\nM2,63,8\n").table)
    project = joined("Sample,Rb (ppb),Sr (ppb)\nM2,50000,5000\nM1,40000,4000\n", to=project)
    assert values(project, "Rb").tolist() == [10, 20, 30, 40, 50]
    assert ticked(project) == ["SiO2", "TiO2", "CaO", "Rb", "Sr"]


def test_joining_and_correcting_give_the_same_in_either_order(joined, project_of):
    other = "Sample,Rb (ppm),Rb error,Sr (ppm)\nKX-01,10,1,100\nKX-02,<4,1,200\nKX-03,30,2,300\n"
    first = preparation.correct_carbonate(joined(other))
    second = joined(other, to=preparation.correct_carbonate(project_of(MAJORS)))
    assert ticked(first) == ticked(second) == ["SiO2", "TiO2", "Rb"]
    for name in ("SiO2", "Rb", "Rb error", "Sr"):
        assert values(second, name) == approx(values(first, name))


def test_iron_from_another_sheet_never_makes_the_total_a_part(joined):
    project = joined("Sample,FeO,Rb\nA,2,1\nB,3,2\n", to="Sample,SiO2,Fe2O3\nA,60,7\nB,61,8\n")
    assert ticked(project) == ["SiO2", "Fe2O3", "Rb"]
    assert values(preparation.add_totals(project), "Computed total").tolist() == [67, 69]


def test_a_join_is_saved_and_can_be_taken_back(joined, tmp_path):
    project = joined("Sample,Rb,Sr\nKX-01,10,1\nKX-09,90,9\n")
    save_project(project, Cache(), tmp_path / "joined.archclust")
    opened, _ = open_project(tmp_path / "joined.archclust")
    assert (opened.history, texts(opened, "Rb")) == (project.history, ["10", "", ""])
    restored = restoring.restore_imported(opened)
    assert "Rb" not in restored.table.names
    assert not any("KX-09" in note.text for note in restored.import_report)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Sample,Rb,Sr\nKX-01,10,1\nKX-02,20,2\n", True),
        ("Sample,87Sr/86Sr\nKX-01,0.7081\nKX-03,0.7092\n", True),
        ("Sample,Rb,Sr\nM1,10,1\nM2,20,2\nKX-01,20,2\n", False),
        ("Sample,Depth\nKX-01,1.5\nKX-02,2.5\n", False),
        ("Sample,Si,Ti,Ca\nKX-01,10,1,3\nKX-02,20,2,4\n", False),
    ],
)
def test_which_sheets_plainly_add_variables(project_of, other, expected):
    assert adds_variables(project_of(MAJORS).table, project_of(other).table) is expected


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Majors"
    book.active.append(["Sample", "SiO2", "Al2O3", "CaO"])
    book.create_sheet("Traces").append(["Sample", "Rb", "Sr", "Zr", "Nb"])
    for row in range(6):
        book["Majors"].append([f"S{row}", 60.5 + row, 15.2 - row, 3.1 + row % 2])
        book["Traces"].append([f"S{5 - row}", 105 - row, 200 + row % 3, 150 + row**2, 11.5 + row % 4])
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_a_script_is_told_of_the_other_sheet_and_can_join_it(workbook):
    assert any("“Majors”" in note.text and "join=" in note.text for note in archclust.read(workbook).import_report)
    study = archclust.analyse(workbook, join="Traces", k=2)
    assert study.variables == ["SiO2", "Al2O3", "CaO", "Rb", "Sr", "Zr", "Nb"]
    assert not any("not read" in note for note in study.notes)
    with pytest.raises(ArchClustError, match="The workbook's sheets are"):
        archclust.read(workbook, join="Isotopes")


def test_data_frames_are_appended_and_joined():
    first = pd.DataFrame({"Rb": [1.5, 2.5], "Sr": [3.5, 4.5]}, ["a", "b"])
    second = pd.DataFrame({"Sr": [8.5, 9.5], "Rb": [6.5, 7.5]}, ["c", "d"])
    more = pd.DataFrame({"Zr": [40.5, 30.5, 20.5, 10.5]}, ["d", "c", "b", "a"])
    prepared = archclust.analyse(first, append=second, join=[more], k=2).table("prepared")
    assert prepared.to_numpy().tolist() == [[1.5, 3.5, 10.5], [2.5, 4.5, 20.5], [6.5, 8.5, 30.5], [7.5, 9.5, 40.5]]


def test_the_command_line_appends_several_files_and_joins_a_sheet_of_another(workbook, tmp_path, capsys):
    files = []
    for number in range(3):
        path = tmp_path / f"batch {number}.csv"
        path.write_text(f"Sample,Fe,Mn\nS{2 * number},{number + 1.5},7\nS{2 * number + 1},{number + 2.5},9\n")
        files.append(str(path))
    assert not main(["read", files[0], "--append", *files[1:], "--join", f"{workbook}#Traces", "--json"])
    read = json.loads(capsys.readouterr().out)
    assert [row[2] for row in read["values"]] == [100, 101, 102, 103, 104, 105]
    assert main(["run", files[0], "--join", f"{workbook}#Traces", "--out", str(workbook)]) == 2
    assert "would overwrite" in capsys.readouterr().err
