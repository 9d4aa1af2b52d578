"""The methods paragraph must paste into a paper as it is."""

import pandas as pd
import pytest

import archclust
from archclust.analysis.methods_text import methods_paragraph
from archclust.analysis.provenance import MEMBERSHIP
from archclust.analysis.results import analyse
from archclust.analysis.sourcing.settings import set_up
from archclust.model import edits, table_edits
from archclust.model.prose_names import prose_names

POTTERY = "resources/examples/pottery.csv"


def paragraph_of_sourcing(finds, references, **settings):
    results = analyse(set_up(archclust.read(finds), archclust.read(references), {"groups": "Kiln", **settings}))
    results.pipeline.get(MEMBERSHIP)
    return methods_paragraph(results, with_clusters=False)


@pytest.fixture
def files(tmp_path):
    table = pd.read_csv(POTTERY)
    table.iloc[:3].drop(columns="Kiln").to_csv(tmp_path / "site1_finds.csv", index=False)
    table.iloc[3:].to_csv(tmp_path / "my_refs.csv", index=False)
    return tmp_path / "site1_finds.csv", tmp_path / "my_refs.csv"


def test_it_opens_with_the_data_and_names_no_file_or_column(files):
    paragraph = paragraph_of_sourcing(*files)
    assert paragraph.startswith("The data comprised 45 objects, 3 of them of unknown origin, and 9 variables (Al₂O₃, ")
    assert not [word for word in ("site1", "my_refs", "Kiln", "“", "cluster") if word in paragraph]


def test_it_counts_only_the_groups_that_were_tested(files):
    sizes = pd.read_csv(files[1]).Kiln.value_counts()
    large = sizes[sizes >= 4 + 2]
    paragraph = paragraph_of_sourcing(*files, components=4)
    assert 0 < len(large) < len(sizes)
    assert f"against {len(large)} groups ({large.sum()} objects)" in paragraph
    assert all(name in paragraph.split("Another")[1] for name in sizes.index.difference(large.index))


def test_it_names_what_the_user_left_out_and_cites_the_book_for_clr():
    project = edits.tick_objects(edits.tick_variables(archclust.read(POTTERY), ["Na2O", "BaO"], False), [0], False)
    methods = archclust.analyse(project, transform="clr", k=3).methods
    assert "44 objects and 7 variables" in methods
    assert "Na₂O and BaO were measured but not used. One other object was excluded (P01)." in methods
    assert "(Aitchison 1986)" in methods and "Aitchison, J. (1986). The Statistical Analysis" in methods


def test_every_variable_that_was_left_out_is_named_in_a_whole_sentence(project_of):
    never = ["Ag", "Au", "Bi", "Cd", "Hg", "In", "Mo", "Pd", "Pt", "Rh", "Sb", "Se", "Sn", "Te"]
    rows = [f"s{n},{n + 1},{n * 7 % 5 + 1}" + ",<1" * len(never) for n in range(6)]
    methods = archclust.analyse(project_of("\n".join([f"id,Rb,Sr,{','.join(never)}", *rows])), k=2).methods
    assert (
        "Se, Sn and Te were left out because they were never detected. This left 6 objects and 2 variables." in methods
    )


def test_the_clouds_are_described_as_they_were_run():
    methods = archclust.analyse(POTTERY, transform="log10", stability=10, max_k=4).methods
    assert "same procedure" not in methods
    assert "20 single Gaussian populations" in methods and "at most 20 replicates" in methods


def test_a_header_keeps_only_the_words_that_tell_it_from_another(project_of):
    project = project_of("id,Fe2O3,As K12,Ba K12,Ba L1,88Sr,Rb\na,1,2,3,4,5,6\nb,2,3,4,5,6,8\nc,4,1,7,2,9,1\n")
    table = table_edits.rename_column(project, "Rb", "Rb leached").table
    names = [column.name for column in table.columns[1:]]
    assert prose_names(table, names) == ["Fe₂O₃", "As", "Ba K12", "Ba L1", "⁸⁸Sr", "Rb leached"]


def test_repeat_readings_are_not_passed_off_as_so_many_samples(project_of):
    project = project_of("id,Rb,Sr\na,1,2\na,1.1,2\nb,3,1\nb,3.2,1\nc,5,7\nd,6,8\n")
    assert archclust.analyse(project, k=2).methods.startswith(
        "The data comprised 6 objects (readings of 4 samples) and"
    )
