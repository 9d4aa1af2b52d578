"""Which rows are standards and blanks, and that only the others are clustered or sourced."""

from pathlib import Path

import pytest

from archclust import api
from archclust.analysis.pipeline import Cache
from archclust.analysis.tables.quality import elements
from archclust.io.project_file import open_project, save_project
from archclust.model import combining, kinds, repeats, restoring, table_edits
from archclust.model.messages import ArchClustError
from archclust.model.quality import Kind
from archclust.model.reference_names import identity_of
from tests.quality.simulated import kinds_by_id, named

SHERDS = [f"KT{number:03}" for number in range(1, 9)]


@pytest.mark.parametrize(
    "name",
    [
        *("srm2781", "NIST SRM 610", "NIST612_3", "SRM 2711a", "SRM-1633b", "NBS 278", "oreas 25a", "OREAS-504b"),
        *("BHVO-2", "bhvo2g", "BCR-2G (2)", "USGS RGM-2", "RGM-2_01", "GSJ JA-2", "JB-3", "JR-1", "TILL-4", "GSD-1G"),
        *("Corning A", "CMG-B", "Corning glass D", "ATHO-G", "BCR-667", "GBW07402", "Ohio Red", "Std AGV-2", "Std 1"),
    ],
)
def test_the_usual_names_are_standards(read, name):
    found = kinds_by_id(read(named([*SHERDS, name])))
    assert found == {**dict.fromkeys(SHERDS, "sample"), name: "standard"}


@pytest.mark.parametrize(
    "names",
    [
        [
            "Blank ware",
            "Blank ware 2",
            "Standard ware 1",
            "Nistor 12",
            "Corning farm 3",
            "Oreas valley",
            "biface blank",
        ],
        ["JA-1", "JA-2", "JA-3", "JA-4"],
        ["G1", "G2", "G3", "W1", "W2"],
        ["JB-1", "JB-2", "KB-1", "KB-2", "MA-1", "MA-2"],
        ["SRM-11", "SRM-12", "SRM-13", "SRM-14"],
        ["MAG-1", "MAG-2", "MAG-3"],
        ["Blank 1", "Blank 2"],  # of blades: they hold as much as the other rows
    ],
)
def test_a_name_that_only_resembles_one_stays_a_sample(read, names):
    assert read(named([*SHERDS, *names])).is_sample.all()


def test_a_doubtful_name_is_told_of(read):
    project = read(named([*SHERDS, "G-2"]))
    assert project.is_sample.all()
    assert "named like standards or blanks: G-2" in project.import_report[-1].text
    assert kinds_by_id(read(named([*SHERDS, "G-2", "BHVO-2"])))["G-2"] == "standard"


@pytest.mark.parametrize("name", ["sio2 blank", "Blank", "BLK_02", "Method blank 3", "Blindwert"])
def test_a_nearly_empty_row_called_a_blank_is_one(read, name):
    assert kinds_by_id(read(named(SHERDS) + f"{name},0.4,<1,1.2\n"))[name] == "blank"


def test_an_instruments_type_column_is_followed_and_an_archaeologists_is_not(read):
    ids = ["a1", "a2", "a3", "House clay", "Acid"]
    assert list(kinds_by_id(read(named(ids, Type=["Unknown"] * 3 + ["QC", "CalBlk"]))).values())[2:] == [
        *("sample", "standard", "blank")
    ]
    assert read(named(ids, Type=["Core", "Blade", "Flake", "Standard", "Blank"])).is_sample.all()
    assert read(named(ids, Context=["Blank ware"] * 3 + ["Blank", "Standard"])).is_sample.all()
    assert read(named(ids, Type=["Reference"] * 3 + ["Unknown"] * 2)).is_sample.all()
    assert read(named(ids, Standard=["NIST 610"] * 5)).is_sample.all()


def test_spellings_of_one_standard_are_one_and_its_lots_are_not():
    assert len({identity_of(name) for name in ["NIST SRM 610", "srm610", "NIST610_2", "NIST-610 certified"]}) == 1
    assert len({identity_of(name) for name in ["BHVO-1", "BHVO-2", "BHVO-2G", "oreas 25a", "oreas 25b"]}) == 5


def test_only_samples_are_clustered_or_sourced(read):
    sources = ["A"] * 8 + ["B"] * 8 + ["", "", "A"]
    project = read(named([f"KT{number:03}" for number in range(17)] + ["NIST 610", "BHVO-2"], Source=sources))
    assert len(api.analyse(project, k=2).labels) == 17
    assert len(api.analyse(project, k=2, all_samples=True).labels) == 19
    assert "KT003" not in api.analyse(project, k=2, standards="KT003").labels
    assert api.membership(project, "Source")["verdict"].tolist()[-2:] == ["not tested"] * 2
    with pytest.raises(ArchClustError, match="No row is called “KT99”"):
        api.analyse(project, standards="KT99")


def test_a_run_of_standards_is_checked_though_it_cannot_be_clustered(read):
    project = read(named(["BHVO-2"] * 3 + ["AGV-2"] * 3))
    with pytest.raises(ArchClustError, match="Every row is a standard or a blank"):
        api.analyse(project)
    assert api.quality(project).table("standards")["n"].tolist() == [3] * 6
    assert elements(project, None) is None  # with no samples, nothing shows that an element can be used


def test_later_rows_are_proposed_too_and_rejecting_them_keeps_the_earlier(read, tmp_path):
    project = kinds.set_kind_by_name(read(named([*SHERDS, "House clay"])), ["House clay"], Kind.STANDARD)
    longer = combining.append(project, "later", read(named(["LT001", "House clay_2", "NIST 610"]), "later").table)
    longer = table_edits.paste_rows(longer, {"Sample": ["AGV-2"], "Rb": ["68"]})
    assert longer.is_sample.tolist()[-5:] == [False, True, False, False, False]
    assert kinds.reject_proposal(longer).quality.controls == project.quality.controls
    assert restoring.restore_imported(longer).quality.controls == project.quality.controls
    save_project(longer, Cache(), tmp_path / "saved.archclust")
    assert open_project(tmp_path / "saved.archclust")[0].quality == longer.quality


def test_an_exported_workbook_is_read_back_with_the_kinds_that_the_user_gave(read, tmp_path):
    study = api.analyse(read(named([*SHERDS, "RGM-2"])), k=2, samples="RGM-2", standards="KT002", blanks="KT003")
    study.export(tmp_path / "results.xlsx")
    found = kinds_by_id(api.read(tmp_path / "results.xlsx"))
    assert [found[name] for name in ("RGM-2", "KT002", "KT003")] == ["sample", "standard", "blank"]


def test_averaging_keeps_each_reading_of_a_standard(read):
    project = read(named(["KT001", "KT001", "BHVO-2", "KT002", "BHVO-2"]))
    assert repeats.average_repeats(project, "Sample").table.ids.tolist() == ["KT001", "BHVO-2", "KT002", "BHVO-2"]


def test_a_format_1_project_has_only_samples():
    project, _ = open_project(Path(__file__).parents[1] / "files" / "projects" / "version-1.archclust")
    assert project.is_sample.all() and not project.quality.controls
