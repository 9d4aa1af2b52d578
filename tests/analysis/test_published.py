import numpy as np
import pytest
from scipy.spatial.distance import squareform

from archclust.analysis.outliers import OUTLIERS
from archclust.engine.agreement import adjusted_rand


def test_single_linkage_of_five_objects(run):
    tree = run(squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3]), method="single").tree
    assert tree.heights.tolist() == [2, 3, 4, 5]
    assert tree.cuts((2, 3, 4)).tolist() == [[1, 1, 2, 2, 2], [1, 1, 2, 3, 3], [1, 1, 2, 3, 4]]


def test_protein_kmeans(run):
    results = run("protein", transform="clr", method="kmeans", k=4)
    sums = results.scatter
    clusters = zip(sums.sizes, sums.sums.round(2), sums.variances.round(2))
    assert sorted(clusters) == [(4, 4.22, 1.41), (5, 2.96, 0.74), (5, 7.24, 1.81), (11, 6.81, 0.68)]
    assert np.round([sums.wss, 100 * sums.wss / sums.tss, sums.bss, sums.tss], 1).tolist() == [21.2, 33.4, 42.4, 63.6]
    assert results.labels.tolist() == run("protein", transform="clr", k=4).labels.tolist()


def test_pottery_regions_by_the_default_recipe(run):
    results = run("pottery", k=3)
    regions = np.unique(results.project.table.column("Region").texts, return_inverse=True)[1] + 1
    assert adjusted_rand(regions, results.labels) == 1


@pytest.mark.parametrize(("transform", "is_far_out"), [("clr", True), ("ranks", False)])
def test_one_tiny_value(run, transform, is_far_out):
    measured = run("pottery").prepared.measured
    values = measured.values.copy()
    values[7, measured.names.index("BaO")] /= 100
    results = run(values, transform=transform)
    from_the_centre = np.linalg.norm(results.projection.scores, axis=1)
    assert (from_the_centre.argmax() == 7) == is_far_out
    assert (7 in [outlier.item for outlier in results.pipeline.get(OUTLIERS)]) == is_far_out
