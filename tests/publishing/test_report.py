"""The report, read back from Word's file and from the PDF."""

import io
import os
import re
import subprocess
import sys
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import archclust
from archclust.cli import main
from archclust.figures.elements import ELEMENT_PLOT, LOG_UP
from archclust.figures.kept import keep
from archclust.model.groups import from_texts
from archclust.model.messages import ArchClustError, percent
from archclust.model.view import GROUPS
from archclust.publish.document import by_direction
from archclust.publish.pdf_text import markup

POTTERY = "resources/examples/pottery.csv"
NAMES = ["<b>x</b> & y", "Çatalhöyük", "Κνωσός", "Урарту", "景德镇", "경주", "תל דור 12", "{{a}} $x$"]


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def headings(path):
    return [each.text for each in docx.Document(path).paragraphs if each.style.name == "Heading 1"]


def word_text(path):
    return " ".join(each.text for each in docx.Document(path).paragraphs)


def word_tables(path):
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in docx.Document(path).tables]


@pytest.fixture(scope="module")
def study():
    return archclust.analyse(POTTERY, transform="log10", k=3, stability=10)


@pytest.fixture
def with_finds(tmp_path):
    table = pd.read_csv(POTTERY)
    table.loc[[0, 30], "Kiln"] = ""
    table.to_csv(tmp_path / "finds.csv", index=False)
    return tmp_path / "finds.csv"


def test_a_report_of_clusters_opens_with_them_and_lists_every_member(study, tmp_path):
    study.export(tmp_path / "a.docx")
    study.export(tmp_path / "a.pdf")
    assert headings(tmp_path / "a.docx")[:2] == ["The answer", "The members of each group"]
    assert study.summary in " ".join(PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    for text in (word_text(tmp_path / "a.docx"), pdf_text(tmp_path / "a.pdf")):
        for label, members in study.labels.groupby(study.labels):
            assert f"Cluster {label} (n = {len(members)}): {', '.join(members.index)}" in text.replace("*", "")
        assert "Figure 1. Dendrogram." in text
        assert "Ward, J. H. (1963)" in text


def test_words_tables_are_real_and_hold_the_counts_and_means_that_pandas_gives(tmp_path):
    archclust.analyse(POTTERY, groups="Kiln", k=3).export(tmp_path / "a.docx", sections=["cross", "means"])
    assert headings(tmp_path / "a.docx") == ["The cross-table", "The table of means"]
    cross, means = word_tables(tmp_path / "a.docx")
    table = pd.read_csv(POTTERY)
    expected = pd.crosstab(table[cross[0][0]], table.Kiln, margins=True, margins_name="Total")
    for name, *cells in cross[1:]:
        assert [int(cell or 0) for cell in cells] == expected.loc[name, cross[0][1:]].tolist()
    kiln, size = means[0][1].split("\nn = ")
    values = table[table.Kiln == kiln].iloc[:, 3]
    assert int(size) == len(values)
    assert list(map(float, means[1][1].split(" ± "))) == pytest.approx([values.mean(), values.std()], abs=0.05)


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_a_report_of_sourcing_opens_with_the_verdicts_and_says_nothing_of_clusters(with_finds, tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    assert main(["membership", str(with_finds), "--groups", "Kiln", "--report", str(path)]) == 0
    text = pdf_text(path) if suffix == ".pdf" else word_text(path)
    opening = text[:900]
    assert "Of 2 finds" in opening and "P01: " in opening and "P31: " in opening
    assert "cluster" not in text.lower()


def test_the_sections_can_be_chosen_from_the_command_line_and_the_api(with_finds, tmp_path):
    arguments = ["run", POTTERY, "--k", "3", "--report", str(tmp_path / "a.docx"), "--sections", "members,scree"]
    assert main(arguments) == 0
    assert headings(tmp_path / "a.docx") == ["The members of each group", "Figures"]
    assert len(docx.Document(tmp_path / "a.docx").inline_shapes) == 1
    archclust.membership(with_finds, "Kiln", report=tmp_path / "b.docx", sections=["verdicts"])
    assert headings(tmp_path / "b.docx") == ["The verdict on each find"]
    with pytest.raises(ArchClustError, match="no section “plots”"):
        archclust.analyse(POTTERY, k=3).export(tmp_path / "c.pdf", sections=["plots"])


def test_groups_cut_from_one_cloud_are_not_vouched_for_by_the_self_test(tmp_path):
    cloud = pd.DataFrame(np.random.default_rng(1).lognormal(4, 0.1, (60, 3)), columns=["Rb", "Sr", "Zr"])
    results = archclust.analyse(cloud, k=3, stability=20)._results
    groups = from_texts([f"Group {label}" for label in results.labels], results.keys)
    study = archclust.analyse(replace(results.project, groups=groups).with_view(colour_by=GROUPS), stability=20)
    study.export(tmp_path / "a.docx", sections=["answer", "methods"])
    answer, methods = word_text(tmp_path / "a.docx").split(" Methods ")
    assert study.summary in answer and "self-test" not in answer
    assert "no independent evidence" in methods
    header, *rows = word_tables(tmp_path / "a.docx")[0]
    assert all(row[header.index("Trust")] for row in rows)


def test_a_share_is_never_rounded_to_all_or_none():
    shares = [0, 0.004, 0.005, 0.912, 0.995, 0.996, 1]
    assert list(map(percent, shares)) == ["0%", "under 1%", "under 1%", "91%", "over 99%", "over 99%", "100%"]


def test_a_kept_figure_is_printed_once_and_its_caption_names_its_variables(study, tmp_path):
    kept = keep(study._results, ELEMENT_PLOT, "Mine")
    for project, figures in ((kept, 1), (LOG_UP.choose(kept, False), 2)):
        archclust.analyse(project).export(tmp_path / "a.docx", sections=["kept", "elements"])
        assert len(docx.Document(tmp_path / "a.docx").inline_shapes) == figures
    assert re.search(r"Figure 1\. Mine\. \w+ against \w+\.", word_text(tmp_path / "a.docx"))


def test_a_sample_with_several_readings_is_listed_once(tmp_path):
    table = pd.DataFrame({"id": list("aaabcddef"), "Rb": [1, 2, 3, 2, 1, 90, 91, 92, 93], "Sr": [5] * 4 + [6] * 5})
    archclust.analyse(table, k=2, transform="none").export(tmp_path / "a.docx", sections=["members"])
    assert "(n = 5): a (×3), b, c Cluster 2 (n = 4): d (×2), e, f" in word_text(tmp_path / "a.docx")


def in_many_scripts():
    values = {"Rb": range(1, 9), "Sr": [5, 3, 4, 2, 9, 8, 7, 6]}
    return pd.DataFrame({"id": NAMES, "Site": NAMES[::-1], **values})


def test_names_in_any_script_stay_text(tmp_path):
    study = archclust.analyse(in_many_scripts(), k=2, transform="none")
    study.export(tmp_path / "a.docx", sections=["members"])
    study.export(tmp_path / "a.pdf", sections=["members"])
    assert all(name in word_text(tmp_path / "a.docx") for name in NAMES)
    printed = pdf_text(tmp_path / "a.pdf")
    assert all(name in printed for name in NAMES if name != "תל דור 12")
    assert set("תלדור") <= set(printed)


def test_a_right_to_left_name_has_its_number_on_the_left_and_control_characters_go():
    parts = by_direction("a\x00 תל דור 12, b")
    assert [(part.text, part.right_to_left) for part in parts] == [("a  ", False), ("תל דור 12", True), (", b", False)]
    assert re.sub("<.*?>", "", markup("תל דור 12")).split() == ["12", "רוד", "לת"]


def test_a_wide_table_is_cut_into_parts_that_lose_no_column(tmp_path):
    table = pd.DataFrame({"id": range(90), "Ware": [f"ware {n // 3}" for n in range(90)], "Rb": range(1, 91)})
    table["Sr"] = table.Rb * 7 % 31 + 1
    archclust.analyse(table, groups="Ware", k=2).export(tmp_path / "a.docx", sections=["means"])
    parts = word_tables(tmp_path / "a.docx")
    assert len(parts) > 1 and all(part[1][0] == "Rb" for part in parts)
    assert [header for part in parts for header in part[0][1:]] == [f"ware {n}\nn = 3" for n in range(30)]


def test_the_script_prints_every_script_when_it_is_piped_as_on_windows(tmp_path):
    archclust.analyse(in_many_scripts(), k=2).export(tmp_path / "repeat.py")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run([sys.executable, tmp_path / "repeat.py"], capture_output=True, check=True, env=environment)
    assert pd.read_csv(io.BytesIO(printed.stdout), skiprows=1).id.tolist() == NAMES
