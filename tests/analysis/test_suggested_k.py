"""The suggested K, and that every view of it says the same."""

import numpy as np
import pytest

from archclust.analysis import findings
from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import STABILITY, analyse, analyse_fully
from archclust.analysis.suggestion import Suggestion
from archclust.analysis.tables import TABLES
from archclust.cli.summary import summary
from archclust.engine.cloud import Band
from archclust.engine.progress import ProgressMonitor
from archclust.engine.stability import Stability, StabilityAtK
from archclust.figures.flow import Flow
from archclust.figures.stability import StabilityCurve
from archclust.figures.style import Style
from archclust.io.project_file import open_project, save_project

STYLE = Style(12, lambda text: 6.0 * len(text))


def studied(project):
    return analyse_fully(project, Cache(), ProgressMonitor(), stability=True)


def column(table, header):
    (field,) = [field for field in table.fields if field.header == header]
    return field


@pytest.mark.parametrize(
    ("cloud_reaches", "max_k", "suggested"),
    [
        ([0.5, 0.5, 0.5, 0.5], 5, 3),
        ([1.0, 0.5, 0.5, 0.5], 5, 4),  # the best is unsupported, and so sets no standard
        ([1.0, 0.5, 0.5, 0.5], 3, 3),  # a K that the user chose is not suggested
        ([1.0, 1.0, 1.0, 0.5], 5, 5),
        ([1.0, 1.0, 1.0, 1.0], 5, None),
    ],
)
def test_it_is_the_largest_supported_k_near_the_best_supported(cloud_reaches, max_k, suggested):
    aris = {2: 1.0, 3: 0.975, 4: 0.95, 5: 0.8}
    stability = Stability(tuple(StabilityAtK(None, None, ari, 0, np.ones(k), None) for k, ari in aris.items()))
    band = Band(tuple(aris), np.zeros(4), np.array(cloud_reaches))
    assert Suggestion.of(stability, band, (), max_k).k == suggested


@pytest.mark.parametrize(
    ("objects", "settings", "largest"),
    [
        (5, {}, 2),
        (40, {}, 13),
        (200, {}, 30),
        (20, {"max_k": 12}, 12),
        (200, {"method": "kmeans"}, 30),
        (1000, {"method": "kmeans"}, 15),
        (2000, {"method": "gaussian"}, 10),
    ],
)
def test_how_many_k_are_tried(project, objects, settings, largest):
    values = np.random.default_rng(0).normal(size=(objects, 3))
    assert Pipeline(project(values, **{"method": "ward", **settings})).recipe.max_k == largest


def test_many_groups_get_their_k_in_every_view(project, groups):
    results = studied(project(groups(14, size=8, variables=10), method="ward", replicates=30, grid_methods=["ward"]))
    assert findings.stability_sentence(results) == "All 14 clusters are highly stable; this is the suggested K."
    assert results.k == summary(results)["suggested_k"] == StabilityCurve(results, STYLE).suggested == 14
    assert column(TABLES["ari"].build(results), "Suggested").values.index("yes") + 2 == 14
    assert [stack.k for stack in Flow(results, STYLE).stacks] == list(range(10, 19))
    assert results.pipeline.get(COMPARISON).ks == (*range(2, 11), 14)


def test_a_comparison_at_a_large_suggested_k_is_saved(project, groups, tmp_path):
    results = studied(project(groups(12, size=6, variables=10), method="ward", replicates=10, grid_methods=["ward"]))
    results.pipeline.get(COMPARISON)
    save_project(results.project, results.pipeline.cache, tmp_path / "many.archclust")
    assert analyse(*open_project(tmp_path / "many.archclust")).find(COMPARISON).ks[-1] == results.k == 12


def test_one_long_cloud_is_called_stable_nowhere(project):
    cloud = np.random.default_rng(0).normal(size=(200, 3)) * [10, 1, 1]
    results = studied(project(cloud, method="kmeans", transform=None, replicates=20, max_k=4, starts=5))
    assert results.stability_at_k.jaccard.min() > 0.85
    assert findings.stability_sentence(results) == findings.NO_STRUCTURE
    assert summary(results)["suggested_k"] is None
    assert "yes" not in column(TABLES["ari"].build(results), "Suggested").values
    assert set(findings.trust_readings(results, results.stability_at_k)) == {"unsupported"}
    assert np.isnan(column(TABLES["jaccard"].build(results), "C1").toned_by[results.k - 2])


def test_a_cluster_of_one_is_never_shaded(project, groups):
    values = groups(size=20)
    values[-1] *= 1000
    results = studied(project(values, transform="log10", k=4, replicates=30))
    assert results.pipeline.get(STABILITY).at(4).jaccard[-1] == 1
    assert findings.stability_sentence(results).startswith("3 of the 4 clusters are stable;")
    assert np.isnan(column(TABLES["jaccard"].build(results), "C4").toned_by[2])
    assert np.isnan(column(TABLES["clusters"].build(results), "Jaccard").toned_by).tolist() == [False] * 3 + [True]
    assert np.isnan(column(TABLES["memberships"].build(results), "Cluster's Jaccard").toned_by[-1])
    assert np.isnan(Flow(results, STYLE).stacks[2].rated[4])
