"""Every figure and table copes with objects in no group (label 0), and with one group or none."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import STABILITY, analyse_fully
from archclust.analysis.tables import TABLES
from archclust.analysis.tables.clusters import silhouettes_of
from archclust.engine.catalogue import METHODS
from archclust.engine.method import Method
from archclust.engine.partition import Grouping, LearnedMetric, Partition
from archclust.engine.progress import ProgressMonitor
from archclust.engine.stability import Stability
from archclust.figures.catalogue import FIGURES
from archclust.figures.colouring import neutral_grey
from archclust.figures.layers import Boxes, Curve, Points, Text
from archclust.figures.layout import compose
from archclust.figures.objects import describe
from archclust.figures.scene import NothingToDraw
from archclust.figures.style import Style
from archclust.io.examples import open_example
from archclust.publish.exports import completed, export

STYLE = Style(12, lambda text: 6.0 * len(text), on_screen=False)
STRAYS = [4, 25, 40]


def found_by(monkeypatch, k, strays):
    """The pottery, by a method that cuts Ward's tree into K groups and then leaves the given rows out."""

    def find_groups(space, monitor):
        tree = METHODS["ward"].tree(space, monitor)
        labels = np.where(np.isin(space.rows, strays), 0, tree.cut(k))
        p = space.points.shape[1]
        return Grouping(Partition(labels), tree, LearnedMetric(np.arange(p), np.eye(p)), labels)

    method = Method(name="trial", title="Trial", help="", find_groups=find_groups, leaves_ungrouped=True)
    monkeypatch.setitem(METHODS, method.name, method)
    project = open_example("pottery").with_recipe(method=method.name, max_k=4, replicates=5)
    results = analyse_fully(project, Cache(), ProgressMonitor(), stability=True, baseline=False)
    return completed(results, ProgressMonitor())


@pytest.fixture
def results(monkeypatch):
    return found_by(monkeypatch, 3, STRAYS)


def cells(results, name):
    table = TABLES[name].build(results)
    return {field.header: [field.text(row) for row in range(len(table))] for field in table.fields}


@pytest.mark.parametrize(
    ("k", "strays"),
    [(3, STRAYS), (1, []), (1, STRAYS), (1, range(45))],
    ids=["strays", "one group", "one group and strays", "no group"],
)
def test_everything_is_drawn_and_listed(monkeypatch, k, strays):
    results = found_by(monkeypatch, k, strays)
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


@pytest.mark.parametrize("name", ["dendrogram", "biplot", "heatmap", "profiles", "boxplots", "elements"])
def test_the_legend_has_them_last_and_in_grey(results, name):
    legend = FIGURES[name].build(results, STYLE).legend
    named = [each for each in legend if not each.hollow]
    assert (named[-1].text, named[-1].colour) == ("No group", neutral_grey(STYLE))


def test_just_those_points_are_grey(results):
    scene = FIGURES["biplot"].build(results, STYLE)
    picture = compose(scene, 800, 600)
    grey = [layer.x for layer in picture.inside if isinstance(layer, Points) and layer.colour == neutral_grey(STYLE)]
    assert sorted(np.concatenate(grey)) == pytest.approx(sorted(scene.on_page(picture.view)[0][STRAYS]))


def test_the_dendrogram_tags_each_group_and_prints_no_cut_that_did_not_make_them(results):
    picture = compose(FIGURES["dendrogram"].build(results, STYLE), 800, 600)
    assert {layer.text for layer in picture.inside if isinstance(layer, Text)} >= {"1", "2", "3"}
    assert not [layer for layer in picture.inside if isinstance(layer, Curve)]


def test_their_block_in_the_flow_selects_them_and_has_no_jaccard(results):
    scene = FIGURES["flow"].build(results.adding(STABILITY, Stability((results.stability_at_k,))), STYLE)
    picture = compose(scene, 800, 600)
    (block,) = [layer for layer in picture.inside if isinstance(layer, Boxes) and layer.colour == neutral_grey(STYLE)]
    pick = scene.pick(picture.view, *block.corners.reshape(2, 2).mean(axis=0))
    assert pick.keys.tolist() == STRAYS
    assert pick.tip == "K = 3, no group: 3 objects"


def test_the_silhouettes_are_those_of_the_groups_without_them(results):
    grouped = results.labels > 0
    expected = silhouette_samples(results.space.points[grouped], results.labels[grouped])
    assert silhouettes_of(results)[grouped] == pytest.approx(expected)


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
