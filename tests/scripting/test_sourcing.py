"""Sourcing as a script sees it: limits, reasons, labels, libraries and saved verdicts."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import archclust
from archclust.analysis import provenance
from archclust.analysis.sourcing.methods_text import sourcing_methods
from archclust.analysis.sourcing.misfits import moved, moves_of_misfits
from archclust.analysis.sourcing.words import OLD_TEST, sourcing_notes
from archclust.cli import main
from archclust.engine.progress import ProgressMonitor
from archclust.io.format_1 import sourcing as format_1_sourcing
from archclust.io.importing import read_sheets
from archclust.io.project_file import open_project
from archclust.model import combining, groups, preparation
from archclust.model.library import add_library, grouped_by, source_columns
from archclust.model.messages import ArchClustError

CENTRES = {"A": (120, 300, 80, 20, 30_000), "B": (180, 90, 150, 35, 52_000), "C": (90, 150, 260, 12, 14_000)}
ELEMENTS = ["Rb (ppm)", "Sr (ppm)", "Zr (ppm)", "Nb (ppm)", "Ca (ppm)"]


def simulated(each=12, seed=0, prefix="R"):
    rng = np.random.default_rng(seed)
    sources = np.repeat(list(CENTRES), each)
    values = np.array([CENTRES[name] for name in sources]) * rng.lognormal(0, 0.04, (len(sources), 5))
    table = pd.DataFrame(values.round(1), columns=ELEMENTS).astype(object)
    table.insert(0, "Source", sources.astype(object))
    table.insert(0, "Sample", [f"{prefix}{number}" for number in range(len(table))])
    return table


def with_find(table, source="A", **cells):
    find = {"Sample": "FIND", "Source": None, **dict(zip(ELEMENTS, CENTRES[source]))}
    find |= {f"{name} (ppm)": cell for name, cell in cells.items()}
    return pd.concat([table, pd.DataFrame([find])], ignore_index=True)


def verdict(table, **settings):
    return archclust.membership(table, "Source", reasons=True, **settings).loc["FIND", ["verdict", "reason"]].tolist()


@pytest.fixture
def read(tmp_path):
    def read(table, name="table"):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        return archclust.read(tmp_path / f"{name}.csv")

    return read


def verdicts_of(project):
    return provenance.membership(project, ProgressMonitor())


@pytest.mark.parametrize(
    ("references", "find", "wanted"),
    [
        ("<5", 9000, "matches none"),
        ("<5", 0.2, "A"),
        ("<5", "<50", "A"),
        ("<5", ">100", "matches none"),
        (">10000", 50_000, "A"),
        (">10000", 20, "matches none"),
        (None, ">10000", "matches none"),
        (None, "<1", "matches none"),
        (None, "<100", "A"),
        (None, ">2", "A"),
    ],
)
def test_a_limit_is_evidence(references, find, wanted):
    table = simulated()
    table["Sb (ppm)"] = references or np.linspace(19, 21, 12).round(1).tolist() * 3
    assert verdict(with_find(table, Sb=find))[0] == wanted


def test_a_reason_gives_the_labs_own_numbers():
    table = simulated()
    strontium = table.loc[table["Source"] == "A", "Sr (ppm)"]
    wanted = f"Sr is 900, and A has {strontium.min():.0f} to {strontium.max():.0f}."
    assert verdict(with_find(table, Sr=900)) == ["matches none", wanted]


def test_a_reason_does_not_cite_a_value_that_one_of_the_references_has():
    table = simulated()
    table.loc[0, "Sr (ppm)"] = 900
    assert "Sr is 900" not in verdict(with_find(table, Sr=900))[1]


def test_sources_that_differ_in_one_element_say_so_of_a_find_that_lacks_it():
    twins = simulated(seed=1, prefix="T").query("Source == 'A'").assign(Source="D")
    twins["Nb (ppm)"] *= 1.5
    found, reason = verdict(with_find(pd.concat([simulated(), twins]), Nb=None))
    assert found == "ambiguous" and reason.endswith("they differ only in Nb.")


def test_an_isotope_ratio_counts_beside_concentrations_and_is_never_diluted():
    table = simulated()
    table["87Sr/86Sr"] = np.random.default_rng(0).normal(0.70420, 0.00002, len(table)).round(6)
    tempered = dict(zip(["Rb", "Sr", "Zr", "Nb", "Ca"], 0.75 * np.array(CENTRES["A"])))
    same = with_find(table).fillna({"87Sr/86Sr": 0.70421})
    other = with_find(table).fillna({"87Sr/86Sr": 0.70480})
    diluted = with_find(table, **tempered).fillna({"87Sr/86Sr": 0.70421})
    assert verdict(same)[0] == "A"
    assert verdict(other)[0] == verdict(other, dilution=True)[0] == "matches none" and "is 0.7048," in verdict(other)[1]
    assert verdict(diluted)[0] == "matches none" and "temper" in verdict(diluted)[1]
    found, reason = verdict(diluted, dilution=True)
    assert found == "A" and "Dilution was allowed for (× 1.3" in reason


def test_labels_are_read_as_people_write_them(read):
    table = simulated()
    table.loc[:7, "Source"] = [" a", "A ", "OUTLIER", "Unassigned", "unknown", "?", None, "Outlier 2"]
    project = grouped_by(read(table), "Source")
    assert {group.name: len(group.keys) for group in project.groups} == {"A": 6, "B": 12, "C": 12}
    assert project.unknowns == {4, 5, 6}


def test_the_members_of_a_group_that_is_no_reference_are_finds(read):
    table = pd.concat([simulated(), simulated(2, 1, "F").assign(Source="Artefacts")])
    project = grouped_by(read(table), "Source")
    found = verdicts_of(replace(project, groups=groups.use_as_references(project.groups, "ABC")))
    assert found.groups == ("A", "B", "C") and found.verdicts[found.is_find].tolist() == list("AABBCC")


def test_appended_rows_take_their_groups_from_the_column_even_after_a_rename(read):
    project = grouped_by(read(simulated()), "Source")
    project = replace(project, groups=groups.rename(project.groups, "A", "Lipari"))
    more = simulated(1, 1, "M").assign(Source=["a", "New", "outlier"])
    joined = combining.append(project, "more", read(more, "more").table)
    assert {group.name: len(group.keys) for group in joined.groups} == {"Lipari": 13, "B": 12, "C": 12, "New": 1}


def test_moving_misfits_moves_the_mislabelled_and_then_stops(read):
    table = simulated(30)
    table.loc[[0, 40], "Source"] = ["B", "C"]
    project = grouped_by(read(table), "Source")
    moves = moves_of_misfits(verdicts_of(project))
    assert [(move.key, move.to) for move in moves] == [(0, "A"), (40, "B")]
    assert not verdicts_of(replace(project, groups=moved(project.groups, moves))).misfits.any()


def test_the_column_of_sources_is_proposed_before_others(read):
    table = simulated()
    table.insert(1, "Box", [f"box {number // 3}" for number in range(36)])
    table.insert(1, "Analyst", ["X", "Y"] * 18)
    assert source_columns(read(table))[0] == "Source"


def test_a_library_is_matched_by_chemistry_credited_and_never_written_to(read, tmp_path, capsys):
    read(simulated(), "outcrops")
    library = tmp_path / "outcrops.archclust"
    assert not main(["membership", str(tmp_path / "outcrops.csv"), "--groups", "Source", "--save", str(library)])
    before = library.read_bytes()
    finds = simulated(2, 1, "F").drop(columns="Source")
    finds["CaO (wt%)"] = finds.pop("Ca (ppm)") / 7147
    project = read(finds, "finds")
    capsys.readouterr()

    command = ["membership", str(tmp_path / "finds.csv"), "--references", str(library)]
    assert not main([*command, "--json", "--out", str(tmp_path / "sources.xlsx")])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["ids"], printed["verdicts"]) == (finds["Sample"].tolist(), list("AABBCC"))
    assert pd.read_excel(tmp_path / "sources.xlsx", "Sources")["Finds"].tolist()[:4] == [2, 2, 2, 6]
    assert main([*command, "--save", str(library)]) == 2 and library.read_bytes() == before

    joined = add_library(project, replace(open_project(library)[0], credit="Simulated."))
    methods = sourcing_methods(joined, verdicts_of(joined), "ArchClust")
    assert "Reference data came from an existing collection (Simulated)" in methods and "CaO" in methods


def test_finds_go_through_the_corrections_of_their_library(read):
    library = preparation.correct_carbonate(grouped_by(read(simulated()), "Source"))
    finds = simulated(2, 1, "F").drop(columns="Source")
    assert archclust.membership(finds, references=library)["verdict"].tolist() == list("AABBCC")


def test_a_shift_between_instruments_is_noticed_and_only_then():
    finds = simulated(6, 1, "F").drop(columns="Source")

    def warnings(table):
        notes = archclust.membership(table, "Source", references=simulated()).attrs["notes"]
        return [note for note in notes if "two instruments" in note]

    assert not warnings(finds)
    finds["Zr (ppm)"] *= 1.15
    (warning,) = warnings(finds)
    assert "in Zr (1" in warning and "% higher)." in warning


def test_finds_with_few_of_the_librarys_elements_are_tested_on_those():
    library = simulated()
    for name in ["La", "Ce", "Nd", "Sm", "Eu", "Yb"]:
        library[f"{name} (ppm)"] = np.random.default_rng(len(name)).normal(30, 1, 36)
    found = archclust.membership(simulated(1, 1, "F").drop(columns="Source"), "Source", references=library)
    assert found["verdict"].tolist() == list("ABC")


def test_verdicts_are_saved_and_not_computed_again(read, tmp_path, monkeypatch):
    read(with_find(simulated()))
    path = tmp_path / "study.archclust"
    main(["membership", str(tmp_path / "table.csv"), "--groups", "Source", "--save", str(path)])
    wanted = archclust.membership(tmp_path / "table.csv", "Source", reasons=True)
    monkeypatch.setattr(provenance, "membership", None)
    assert archclust.membership(path, reasons=True).equals(wanted)

    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["project.json"] = members["project.json"].replace(b'"groups": ["A", "B", "C"]', b'"groups": ["A", "B"]')
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    with pytest.raises(ArchClustError, match="saved verdicts"):
        open_project(path)


@pytest.mark.parametrize(("components", "test"), [(0, "calibrated"), (2, "classical")])
def test_a_format_1_project_keeps_the_classical_test_only_if_it_chose_its_components(read, components, test):
    content = {"project": {"groups": [{}], "membership": {"transform": ["clr"], "components": components}}}
    format_1_sourcing.upgrade(content)
    upgraded = content["project"]["membership"]
    assert (upgraded["test"], upgraded["replaces_old_test"]) == (test, components == 0)
    project = grouped_by(read(simulated()), "Source")
    project = replace(project, membership=replace(project.membership, replaces_old_test=upgraded["replaces_old_test"]))
    assert (OLD_TEST in [note.text for note in sourcing_notes(project, verdicts_of(project))]) == (components == 0)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"test": "bayes"}, "no test"),
        ({"test": "calibrated", "components": 2}, "takes no transform or components"),
        ({"components": -1}, "negative"),
        ({"test": "classical", "dilution": True}, "clr"),
    ],
)
def test_settings_that_cannot_apply_are_refused(settings, words):
    with pytest.raises(ArchClustError, match=words):
        archclust.membership(simulated(), "Source", **settings)


def test_a_project_that_is_taken_for_a_table_is_pointed_to_the_library(tmp_path):
    with pytest.raises(ArchClustError, match="reference library"):
        read_sheets(tmp_path / "outcrops.archclust")


def test_too_few_references_are_refused():
    with pytest.raises(ArchClustError, match="too few"):
        archclust.membership(with_find(simulated().iloc[:3]), "Source")
