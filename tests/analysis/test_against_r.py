"""protein.json holds what R (stats, cluster, fpc, mclust and vegan) computes on the protein example."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from archclust.analysis.results import DIAGNOSTICS, STABILITY
from archclust.engine.progress import ProgressMonitor
from archclust.engine.quality import variation_matrix
from archclust.engine.stability import stability
from archclust.engine.ward import ward

R = json.loads((Path(__file__).parent / "protein.json").read_text())
KS = (2, 3, 4, 5, 6)


def assert_close(found, wanted, tolerance=1e-9):
    assert_allclose(found, wanted, rtol=0, atol=tolerance)


@pytest.mark.parametrize("name", R["transforms"])
def test_transform(run, name):
    assert_close(run("protein", transform=name).prepared.transformed.values, R["transforms"][name])


@pytest.mark.parametrize("name", R["distances_on_raw"])
def test_distance(run, name):
    space = run("protein", transform=None, distance=name.removesuffix("3"), power=3).space
    assert_close(space.square(ProgressMonitor())[np.triu_indices(25, 1)], R["distances_on_raw"][name])


@pytest.mark.parametrize("method", R["trees_on_clr"])
def test_tree(run, method):
    tree, wanted = run("protein", transform="clr", method=method).tree, R["trees_on_clr"][method]
    assert_close(tree.heights, wanted["heights"])
    assert tree.cuts(KS).tolist() == list(wanted["labels"].values())


def test_kmeans_finds_the_best_partition_from_any_seed(project, run):
    protein, wanted = project("protein", transform="clr", method="kmeans", k=4), R["kmeans4_on_clr"]
    for seed in range(200):
        found = run(protein, seed=seed)
        assert found.labels.tolist() == wanted["labels"], seed
    assert_close([getattr(found.scatter, name) for name in ("wss", "bss", "tss")], list(wanted.values())[1:])


def test_kmedoids(run):
    assert run("protein", transform="clr", method="kmedoids", k=4).labels.tolist() == R["kmedoids4_on_clr"]["labels"]


def test_principal_components(run):
    found, wanted = run("protein", transform="clr").projection, R["pca_on_clr"]
    signs = np.sign(found.loadings[0, :2] * wanted["loadings"][0])
    assert_close([*found.variances, 0], wanted["variances"])
    assert_close(found.scores[:, :2] * signs, wanted["scores"])
    assert_close(found.loadings[:, :2] * signs, wanted["loadings"])


def test_silhouettes_and_cophenetic_correlation(run):
    found = run("protein", transform="clr", k=4).pipeline.get(DIAGNOSTICS)
    assert_close(found.silhouettes[found.ks.index(4)], R["ward4_on_clr"]["silhouette"])
    assert_close(found.cophenetic, R["ward4_on_clr"]["cophenetic"])


def test_variation_matrix(run):
    results = run("protein", transform="clr")
    matrix = variation_matrix(results.prepared.measured.values)
    assert_close(matrix, R["variation"]["matrix"])
    assert_close([matrix.sum() / 18, results.projection.variances.sum()], R["variation"]["total"])


@pytest.mark.parametrize("scheme", ["bootstrap", "distinct"])
def test_stability_of_fixed_draws(run, scheme):
    results, fixed = run("protein", transform="clr"), R["ward_on_clr_stability"]["fixed_draws"]

    def replicate(number):
        rows, times = np.unique(fixed["draws_zero_based"][number], return_counts=True)
        drawn = results.space.sample(rows, times.astype(float) if scheme == "bootstrap" else None)
        return rows, ward(drawn, ProgressMonitor()).cuts(KS)

    found = stability(results.tree.cuts(KS), replicate, len(fixed["draws_zero_based"]), ProgressMonitor())
    for k in KS:
        for name, wanted in fixed[scheme][str(k)].items():
            assert_close(getattr(found.at(k), name), wanted)


@pytest.mark.parametrize("scheme", ["bootstrap", "distinct"])
def test_stability_in_the_long_run(run, scheme):
    found = run("protein", transform="clr", scheme=scheme, replicates=4000, max_k=6).pipeline.get(STABILITY)
    for k in KS:
        for name, wanted in R["ward_on_clr_stability"]["long_run"][scheme][str(k)].items():
            assert_close(getattr(found.at(k), name), wanted, 0.05 if name == "reliability" else 0.02)
