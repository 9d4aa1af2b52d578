"""Figures and tables of many groups with long names, and what captions and headings say."""

from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import archclust
from archclust.figures.biplot import BIPLOT
from archclust.figures.catalogue import FIGURES
from archclust.figures.layers import Text
from archclust.figures.layout import compose
from archclust.model.view import Page
from archclust.publish.printer import POINTS_IN_MM, print_style
from tests.simulated_groups import ELEMENTS, around, many_groups, one_population, with_subgroups_and_a_stray

PRINT = print_style(Page())
LONG_NAME = "Eagle Creek Bee Canyon and Robinson Mesa"


def results_of(table, **settings):
    return archclust.analyse(table, stability=False, **settings)._results


def caption(name, results):
    return FIGURES[name].caption_for(FIGURES[name].build(results, PRINT))


@pytest.mark.parametrize("k", [26, 40])
def test_a_legend_of_many_clusters_is_whole_in_one_column_and_leaves_the_plot_its_width(k):
    width = 85 * POINTS_IN_MM
    height = 75 * POINTS_IN_MM
    picture = compose(BIPLOT.build(results_of(many_groups(k)), PRINT), width, height)
    at_foot = [layer for layer in picture.outside if isinstance(layer, Text)]
    at_foot = [text for text in at_foot if text.y > picture.view.bottom + 3 * PRINT.em]
    assert [text.text for text in at_foot] == ["Cluster", *(str(label) for label in range(1, k + 1))]
    assert all(text.x + PRINT.measure(text.text) < width and text.y < height for text in at_foot)
    assert picture.view.width > 0.7 * width


def test_a_narrow_tree_keeps_the_whole_title_of_its_axis():
    tree = FIGURES["dendrogram"].build(results_of(many_groups(26)), replace(PRINT, labels=False))
    picture = compose(tree, 85 * POINTS_IN_MM, 75 * POINTS_IN_MM)
    assert tree.x.title in [layer.text for layer in picture.outside if isinstance(layer, Text)]


def test_a_report_of_many_sources_names_each_once_in_a_legend_and_keeps_its_self_test_whole(tmp_path):
    centres = np.random.default_rng(1).normal(0, 0.5, (25, len(ELEMENTS)))
    centres[1] = centres[0]  # so that the two are hard to tell apart
    table = around(centres, [9] * 25)
    table["Source"] = np.repeat([LONG_NAME, *(f"Outcrop {number}" for number in range(24))], 9)
    table.loc[table.index[::9], "Source"] = ""
    archclust.membership(table, "Source", report=tmp_path / "figure.pdf", sections=["discriminant"])
    text = " ".join(PdfReader(tmp_path / "figure.pdf").pages[0].extract_text().split())
    assert LONG_NAME in text
    assert "Outcrop" not in text.partition("Finds")[2]

    archclust.membership(table, "Source", report=tmp_path / "table.docx", sections=["self-test"])
    (self_test,) = docx.Document(tmp_path / "table.docx").tables
    assert self_test.rows[2].cells[-1].text == LONG_NAME


def test_the_window_names_the_cluster_that_squeezes_the_others():
    centres = np.random.default_rng(1).normal(0, 0.3, (10, len(ELEMENTS)))
    on_screen = replace(PRINT, on_screen=True)
    assert not BIPLOT.build(results_of(around(centres, [9] * 10)), on_screen).remarks
    centres[-1, :5] += 4
    results = results_of(around(centres, [9] * 10))
    assert "“Cluster 10”" in BIPLOT.build(results, on_screen).remarks[0]
    assert not BIPLOT.build(results, PRINT).remarks


def test_only_a_metric_that_was_learned_is_called_so():
    def words(results):
        biplot, tree, heatmap = (FIGURES[name].build(results, PRINT) for name in ("biplot", "dendrogram", "heatmap"))
        return [biplot.x.title, biplot.caption, tree.x.title, heatmap.scale.title, heatmap.caption]

    assert all("learned" in text.lower() for text in words(results_of(with_subgroups_and_a_stray())))
    for text in words(results_of(one_population())):
        assert "standardised" in text.lower() and "learned" not in text.lower()


def test_a_caption_says_what_was_drawn():
    table = with_subgroups_and_a_stray()
    results = results_of(table, transform="log10", k=3)
    variances = np.linalg.eigvalsh(np.cov(np.log10(table).T))
    share = variances[-2:].sum() / variances.sum()
    assert f"75 objects on principal components 1 and 2, which hold {share:.1%}" in caption("biplot", results)
    assert "Distance: Euclidean. The strips show the clusters." in caption("heatmap", results)


def test_the_table_of_means_counts_samples_beside_readings():
    table = with_subgroups_and_a_stray().iloc[:-1]
    assert "Cluster 1 n = 24" in archclust.analyse(table, stability=False).table("cluster_means", for_print=True)
    read_twice = pd.concat([table, 1.01 * table]).rename_axis("Sample").reset_index()
    means = archclust.analyse(read_twice, stability=False).table("cluster_means", for_print=True)
    assert "Cluster 1 n = 48 (24 samples)" in means


def test_a_printed_portrait_gives_subgroups_only_where_there_are_some():
    portraits = archclust.analyse(with_subgroups_and_a_stray(), stability=False).table("portraits", for_print=True)
    assert portraits["Subgroups"].dropna().to_dict() == {1: 2}
    assert "Barely apart from" not in portraits
