import io
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn.decomposition import PCA

import archclust
from archclust.analysis.references import REFERENCES
from archclust.engine.catalogue import DISTANCES, METHODS, TRANSFORMS
from archclust.engine.tree import Tree
from archclust.io.plain_text import delimited, newick

POTTERY = "resources/examples/pottery.csv"
GAPPY = (
    "Sample,Site,Rb (ppm),Sr (ppm),Y (ppm)\n=1+1,@home,1,<5,3\n<r>x</r>,+a,2,50,\nc,b,3,60,4\nd,b,9,70,5\ne,b,8,90,7\n"
)


@pytest.fixture(scope="module")
def study():
    return archclust.analyse(POTTERY, groups="Kiln", transform="log10", k=3, stability=20)


def test_the_workbook_has_numbers_that_agree_with_pandas_and_scikit_learn(study, tmp_path):
    study.export(tmp_path / "a.xlsx")
    sheets, table = pd.read_excel(tmp_path / "a.xlsx", None), pd.read_csv(POTTERY)
    assert sheets["Data"].iloc[:, :12].equals(table) and list(sheets["Data"].columns[12:]) == [
        "Cluster",
        "Group",
        "Reliability %",
    ]
    kiln, means = table[table.Kiln == "Gloucester"].iloc[:, 3:], sheets["Group means"].iloc[:9]
    assert means["Gloucester mean"].tolist() == pytest.approx(kiln.mean().tolist())
    assert means["Gloucester RSD %"].tolist() == pytest.approx((100 * kiln.std() / kiln.mean()).tolist())
    assert sheets["PCA scores"].PC2.abs().tolist() == pytest.approx(
        np.abs(PCA().fit_transform(np.log10(table.iloc[:, 3:]))[:, 1])
    )
    assert {"Prepared data", "PCA loadings", "Merges", "Group membership", "By Group", "Settings"} <= set(sheets)
    assert all(sheet.freeze_panes == "B2" for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx"))


def test_text_is_no_formula_in_the_workbook_and_replaced_cells_are_marked(project_of, tmp_path):
    archclust.analyse(project_of(GAPPY), k=2).export(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [book["Data"][cell].value for cell in ("A2", "B2", "A3", "D2")] == ["=1+1", "@home", "<r>x</r>", "<5"]
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]
    marked = {
        cell.coordinate: cell.value for row in book["Prepared data"]["B2:D6"] for cell in row if cell.fill.fill_type
    }
    assert set(marked) == {"C2", "D3"} and marked["C2"] == 3.25


def test_text_is_no_formula_in_a_csv_file():
    assert delimited([["=1+1", " +a", "@x", "-b", "-5", -5.5, np.nan]], ";", ",") == "'=1+1;' +a;'@x;'-b;-5;-5,5;\r\n"


def test_newick_of_the_textbook_tree():
    tree = Tree(np.array([[0, 1], [3, 4], [2, 3], [0, 2]]), np.array([2.0, 3, 4, 5]))
    assert newick(tree, ["a", "b's", "c(1)", "d", "e"]) == "((a:2,'b''s':2):3,('c(1)':4,(d:3,e:3):1):1);\n"
    assert newick(tree, ["S 1", "T 1", "T_1", "", "é-2"]) == "((S_1:2,'T 1':2):3,(T_1:4,('':3,é-2:3):1):1);\n"


def test_the_report_has_the_finding_figures_tables_and_what_was_replaced(project_of, tmp_path):
    study = archclust.analyse(project_of(GAPPY), k=2, stability=20)
    study.export(tmp_path / "a.pdf")
    text = "".join("".join(page.extract_text().split()) for page in PdfReader(tmp_path / "a.pdf").pages)
    for words in (
        study.summary,
        "Figure 1. Dendrogram",
        "Table 1. Clusters",
        "Sr: 1 value below detection",
        "Ward, J. H. (1963)",
    ):
        assert words.replace(" ", "") in text


@pytest.mark.parametrize(
    "settings",
    [
        {"transform": "alr", "divisor": "Al2O3", "method": "average", "distance": "minkowski", "power": 1.5, "k": 5},
        {"method": "kmeans", "starts": 1, "seed": 5, "k": 7, "variables": ["MgO", "CaO", "BaO"], "stability": 10},
        {"method": "kmeans", "start_from": ["P01", "P02", "P40"], "weights": {"MgO": 9}, "stability": False},
    ],
)
def test_the_script_reproduces_the_labels_from_anywhere(settings, tmp_path):
    study = archclust.analyse(POTTERY, **settings)
    study.export(tmp_path / "repeat.py")
    printed = subprocess.run(
        [sys.executable, tmp_path / "repeat.py"], capture_output=True, text=True, check=True, cwd=tmp_path.parent
    ).stdout
    assert pd.read_csv(io.StringIO(printed), skiprows=1).cluster.tolist() == study.labels.tolist()
    assert printed.splitlines()[0] == study.summary


def test_the_methods_paragraph_states_what_was_done_and_lists_what_it_cites(project_of):
    study = archclust.analyse(
        project_of(GAPPY), transform="alr", divisor="Rb", method="kmeans", starts=7, seed=3, k=2, stability=20
    )
    paragraph, *references = study.methods.strip().split("\n\n")
    facts = [
        "5 objects and 3 variables (Rb, Sr and Y in ppm)",
        "0.65 times the limit",
        "over Rb",
        "best of 7",
        "20 bootstrap",
        "seed 3",
    ]
    assert all(fact in paragraph for fact in facts)
    assert sorted(re.findall(r"\b(?:19|20)\d\d\b", paragraph)) == sorted(
        re.search(r"\((\d{4})\)", each)[1] for each in references
    )


def test_every_citation_of_the_catalogue_has_its_reference():
    assert {choice.cites for choices in (TRANSFORMS, DISTANCES, METHODS) for choice in choices.values()} - {""} <= set(
        REFERENCES
    )


def test_a_figure_of_an_earlier_result_is_moved_out_of_the_set(project_of, tmp_path):
    (tmp_path / "figures").mkdir()
    archclust.analyse(project_of(GAPPY), k=2, stability=5).figure("stability", tmp_path / "figures/stability.pdf")
    archclust.analyse(project_of(GAPPY), k=2).export(tmp_path / "figures", "figures")
    assert not (tmp_path / "figures/stability.pdf").exists() and (tmp_path / "figures/earlier/stability.pdf").exists()
