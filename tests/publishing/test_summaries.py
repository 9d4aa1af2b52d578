"""Summaries of the groups and of any column, and their printed form."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import archclust
from archclust.analysis.results import analyse
from archclust.analysis.settings import configured
from archclust.analysis.summaries import SUMMARISED
from archclust.analysis.tables.digits import printed_decimals, reported_decimals
from archclust.figures.biplot import BIPLOT
from archclust.figures.boxplots import BOX_PLOTS
from archclust.figures.profiles import PROFILES
from archclust.figures.silhouettes import SILHOUETTES
from archclust.figures.style import Style
from archclust.io.examples import open_example
from archclust.model.view import CLUSTERS, GROUPS

POTTERY = "resources/examples/pottery.csv"
SCREEN = Style(12, lambda text: 6.0 * len(text))
WHOLE_PPM = "Sample,Site,Nb (ppm),Sr (ppm),MnO (wt%)\n" + "".join(
    f"s{i},{'AB'[i >= 5]},{12 + (i % 5 == 0)},{'' if i == 1 else 200 + 37 * i},0.0{3 + i % 3}\n" for i in range(10)
)


@pytest.fixture(scope="module")
def study():
    return archclust.analyse(POTTERY, groups="Kiln", transform="log10", k=2)


def test_the_cross_table_of_groups_and_a_column_agrees_with_pandas(study):
    table = pd.read_csv(POTTERY)
    expected = pd.crosstab(table.Region, table.Kiln, margins=True, margins_name="Total")
    found = study.table("cross", by="groups", against="Region", for_print=True).fillna(0)
    assert found.loc[expected.index, expected.columns].to_numpy().tolist() == expected.to_numpy().tolist()
    assert study.table("group_cross").equals(study.table("cross", by="groups", against="Region"))
    assert list(study.table("cross").columns) == ["Cluster 1", "Cluster 2", "Total"]


def test_means_and_separation_by_a_column_agree_with_pandas(study):
    table = pd.read_csv(POTTERY)
    oxides = table.select_dtypes("number")
    means = study.table("column_means", by="Region")
    for region, members in oxides.groupby(table.Region):
        assert means[f"{region} mean"].tolist() == pytest.approx(members.mean().tolist())
        assert means[f"{region} SD"].tolist() == pytest.approx(members.std().tolist())
    logs = np.log10(oxides).rename(columns=lambda header: header.split()[0])
    between = 100 * logs.groupby(table.Region).transform("mean").var() / logs.var()
    assert study.table("separating", by="Region").iloc[:, 0].to_dict() == pytest.approx(between.to_dict())
    with pytest.raises(archclust.ArchClustError, match=r"no “Site”.*Region"):
        study.table("separating", by="Site")


def test_printed_means_follow_the_data_and_the_workbook_keeps_every_digit(project_of, tmp_path):
    study = archclust.analyse(project_of(WHOLE_PPM), groups="Site", k=2)
    printed = study.table("group_means", for_print=True)
    assert list(printed.columns) == ["A n = 5", "B n = 5"]
    assert printed["A n = 5"].tolist() == ["12.2 ± 0.4", "283 ± 63 (4)", "0.038 ± 0.008"]
    study.export(tmp_path / "a.xlsx")
    sd = openpyxl.load_workbook(tmp_path / "a.xlsx")["Group means"]["D2"]
    assert (sd.value, sd.number_format) == (pytest.approx(0.2**0.5, abs=1e-12), "0.0")


def test_decimals():
    assert reported_decimals(np.array([12.0, 130, np.nan])) == 0
    assert reported_decimals(np.array([*np.arange(1, 20) / 100, 1 / 3])) == 2
    means = np.array([400, 380, 0.42])
    assert printed_decimals(means, np.array([31, 25, 0.06]), reported=2) == [0, 0, 2]
    assert printed_decimals(means, np.full(3, np.nan), reported=2) == [1, 1, 2]
    assert printed_decimals(np.array([0.0, np.nan]), np.array([0.0, np.nan]), reported=0) == [0, 0]


@pytest.fixture(scope="module")
def grouped():
    return configured(open_example("pottery"), {"groups": "Kiln", "transform": "log10", "k": 2})


@pytest.mark.parametrize("figure", [BOX_PLOTS, PROFILES])
def test_a_summary_follows_the_colours_or_else_has_its_own_legend(grouped, figure):
    scene = figure.build(analyse(grouped), SCREEN)
    assert (scene.colouring.source, len(scene.shown_labels), list(scene.legend)) == (GROUPS, 5, [])
    scene = figure.build(analyse(SUMMARISED.choose(grouped, CLUSTERS)), SCREEN)
    assert [entry.text for entry in scene.legend] == ["Cluster", "1", "2"]


def test_figures_of_groups_have_no_marks_of_the_clusters(grouped):
    study = archclust.analyse(grouped, k=7, stability=20)
    results = study._results
    for stage in SILHOUETTES.needs:
        results.pipeline.get(stage)
    assert not BIPLOT.build(results, SCREEN).hollow.any()
    assert SILHOUETTES.build(results, SCREEN).legend[0].text == "Cluster"
    assert BIPLOT.build(study._classed("clusters"), SCREEN).hollow.any()
