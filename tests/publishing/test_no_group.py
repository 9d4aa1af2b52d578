"""Every figure and table copes with objects in no group (label 0), and with one group or none."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse
from archclust.analysis.tables import TABLES
from archclust.engine.agreement import as_codes
from archclust.engine.partition import Partition
from archclust.engine.progress import ProgressMonitor
from archclust.engine.quality import sums_of_squares
from archclust.engine.stability import Stability, StabilityAtK
from archclust.figures.catalogue import FIGURES
from archclust.figures.colouring import neutral_grey
from archclust.figures.layers import Boxes, Points
from archclust.figures.layout import compose
from archclust.figures.objects import describe
from archclust.figures.scene import NothingToDraw
from archclust.figures.style import Style
from archclust.io.examples import open_example
from archclust.publish.exports import export

STYLE = Style(12, lambda text: 6.0 * len(text), on_screen=False)
STRAYS = [4, 25, 40]


def relabelled(change):
    """The pottery in three clusters, with its labels changed as a method that leaves strays would give them."""
    results = analyse(open_example("pottery").with_recipe(method="ward", k=3, max_k=4, replicates=5))
    results.pipeline.get(DIAGNOSTICS)
    labels = change(results.labels.copy())
    replicates = np.array([as_codes(results.labels), as_codes(labels)])
    at_k = {each.k: each for each in results.pipeline.get(STABILITY).by_k}
    at_k[labels.max()] = StabilityAtK.of(labels, replicates)
    results = replace(results, partition=Partition(labels), scatter=sums_of_squares(results.space, labels))
    return results.adding(STABILITY, Stability(tuple(at_k[k] for k in sorted(at_k))))


def with_strays(labels):
    labels[STRAYS] = 0
    return labels


@pytest.fixture(scope="module")
def results():
    return relabelled(with_strays)


def cells(results, name):
    table = TABLES[name].build(results)
    return {field.header: [field.text(row) for row in range(len(table))] for field in table.fields}


@pytest.mark.parametrize(
    "change",
    [with_strays, np.ones_like, lambda labels: with_strays(np.ones_like(labels)), np.zeros_like],
    ids=["strays", "one group", "one group and strays", "no group"],
)
def test_everything_is_drawn_and_listed(change):
    results = relabelled(change)
    drawn = set()
    for name, figure in FIGURES.items():
        with suppress(NothingToDraw):
            scene = figure.build(results, STYLE)
            view = compose(scene, 800, 600).view
            list(scene.highlight(view, results.keys[STRAYS]))
            for x, y in np.random.default_rng(0).uniform((0, 0), (800, 600), (20, 2)):
                scene.pick(view, x, y)
            drawn.add(name)
    assert drawn >= {"dendrogram", "biplot", "heatmap", "stability", "flow", "profiles", "boxplots", "elements"}
    for definition in TABLES.values():
        if table := definition.build(results):
            assert {len(field.values) for field in table.fields} == {len(table)}


@pytest.mark.parametrize("name", ["dendrogram", "biplot", "heatmap", "flow", "profiles", "boxplots", "elements"])
def test_the_legend_has_them_last_and_in_grey(results, name):
    legend = FIGURES[name].build(results, STYLE).legend
    named = [each for each in legend if not each.hollow]
    assert (named[-1].text, named[-1].colour) == ("No group", neutral_grey(STYLE))


def test_just_those_points_are_grey(results):
    scene = FIGURES["biplot"].build(results, STYLE)
    picture = compose(scene, 800, 600)
    grey = [layer.x for layer in picture.inside if isinstance(layer, Points) and layer.colour == neutral_grey(STYLE)]
    assert sorted(np.concatenate(grey)) == pytest.approx(sorted(scene.on_page(picture.view)[0][STRAYS]))


def test_their_block_in_the_flow_selects_them_and_has_no_jaccard(results):
    scene = FIGURES["flow"].build(results, STYLE)
    picture = compose(scene, 800, 600)
    (block,) = [layer for layer in picture.inside if isinstance(layer, Boxes) and layer.colour == neutral_grey(STYLE)]
    pick = scene.pick(picture.view, *block.corners.reshape(2, 2).mean(axis=0))
    assert pick.keys.tolist() == STRAYS
    assert pick.tip == "K = 3, no group: 3 objects"


def test_they_have_no_jaccard_and_no_silhouette(results):
    members = cells(results, "memberships")
    for row in STRAYS:
        assert [members[header][row] for header in ("Cluster", "Cluster's Jaccard", "Silhouette")] == [
            "No group",
            "",
            "",
        ]
    assert "No group" in describe(results, STRAYS[0])
    assert "Jaccard" not in describe(results, STRAYS[0])


def test_the_summaries_count_them_apart(results):
    summary = cells(results, "clusters")
    assert summary["Cluster"] == ["1", "2", "3", "No group"]
    assert (summary["Size"][-1], summary["Jaccard"][-1]) == ("3", "")
    assert sum(map(int, summary["Size"])) == len(results.keys)
    assert TABLES["clusters"].build(results).pick(3, 0).tolist() == STRAYS
    assert sum(int(count or 0) for count in cells(results, "cross")["No group"]) == 3
    assert set(cells(results, "cluster_means")["No group\nn"]) == {"3"}


def test_the_workbook_names_them(results, tmp_path):

    export("workbook", results, tmp_path / "a.xlsx", ProgressMonitor())
    clusters = pd.read_excel(tmp_path / "a.xlsx")["Cluster"]
    assert clusters.tolist() == [label or "No group" for label in results.labels]
