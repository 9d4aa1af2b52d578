"""Every combination of settings runs, or is refused with its reason."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from archclust.analysis import rules
from archclust.analysis.baseline import BASELINE, has_baseline
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse
from archclust.engine.catalogue import DISTANCES, METHODS, SCHEMES
from archclust.engine.progress import ProgressMonitor
from archclust.model.messages import ArchClustError

FEW = {"k": 3, "max_k": 3, "replicates": 3, "starts": 3, "grid_transforms": [None, "zscore"]}
TAKING_A_DISTANCE = [name for name, method in METHODS.items() if method.own_transform is None]
ONLY_EUCLIDEAN = {"centroid", "kmeans", "gaussian"}
NO_MASSES = {"single", "complete", "divisive"}


def with_errors(values):
    lines = [f"S{row},{','.join(map(str, own))},0.05" for row, own in enumerate(values)]
    return "\n".join(["Sample,Rb,Sr,Y,Zr,Nb,La,Rb Error", *lines])


def suited_to(distance):
    levels = {"binary": (0, 2), "counts": (0, 3)}.get(DISTANCES[distance].needs, (1, 50))
    return with_errors(np.random.default_rng(1).integers(*levels, (14, 6)))


@pytest.mark.parametrize(("method", "distance"), [*product(TAKING_A_DISTANCE, DISTANCES), ("auto", "euclidean")])
def test_each_pair_with_each_scheme(project, method, distance):
    pair = project(suited_to(distance), distance=distance, transform=None, **FEW).with_recipe(method=method)
    if (method in ONLY_EUCLIDEAN and not DISTANCES[distance].euclidean) or (
        method.startswith("adaptive") and distance != "euclidean"
    ):
        with pytest.raises(ArchClustError, match=f"{METHODS[method].title} .*Euclidean"):
            analyse(pair)
        return
    for scheme in SCHEMES:
        tested = pair.with_recipe(scheme=scheme)
        if scheme == "soft" and method in NO_MASSES:
            assert "takes no weights" in rules.objection(tested)
        elif scheme == "errors" and DISTANCES[distance].needs in rules.CODINGS:
            assert "no errors of measurement" in rules.objection(tested)
        else:
            results = analyse(tested)
            assert set(results.labels) == {1, 2, 3}
            assert all(-1 <= at_k.ari <= 1 for at_k in results.pipeline.get(STABILITY).by_k)
    assert np.isfinite(analyse(pair).pipeline.get(DIAGNOSTICS).wss).all()


@pytest.mark.parametrize(
    "settings",
    [{"method": name} for name in TAKING_A_DISTANCE if name != "consensus"]
    + [{"distance": name} for name in DISTANCES]
    + [{"scheme": name} for name in SCHEMES],
    ids=str,
)
def test_the_cloud_test_runs(run, settings):
    results = run(suited_to(settings.get("distance", "euclidean")), transform=None, **FEW, **settings)
    band = results.pipeline.get(BASELINE)
    assert has_baseline(results.recipe)
    assert ((band.low >= 0) & (band.low <= band.high) & (band.high <= 1)).all()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"transform": "zscore,log10"}, "gives negative values"),
        ({"transform": "clr", "distance": "braycurtis"}, "zero or more"),
        ({"transform": "ranks", "distance": "chisquared"}, "Set the transform to None"),
        ({"distance": "jaccard"}, "RedMeat of object Albania is 10.1"),
        ({"scheme": "errors"}, "needs a column of errors"),
        ({"method": "kmeans", "start": "seeds"}, "Select one object for each cluster"),
        ({"subject": "variables", "method": "gaussian"}, "objects only"),
        ({"transform": "alr", "divisor": "Tin"}, "divisor Tin"),
        ({"method": "magic"}, "no method “magic”"),
        ({"k": 26}, "K must be from 1"),
        ({"power": 0.5}, "must be from 1"),
    ],
)
def test_a_refusal_gives_its_reason(run, settings, reason):
    with pytest.raises(ArchClustError, match=reason):
        run("protein", **settings)


@pytest.mark.parametrize("settings", [{"method": "average"}, {"distance": "manhattan"}, {"method": "consensus"}])
def test_what_would_not_fit_in_memory_is_refused_with_a_remedy(project, groups, monkeypatch, settings):
    large = project(groups(size=1500), method="ward")
    assert not rules.objection(large.with_recipe(**settings))
    monkeypatch.setattr("archclust.engine.memory.INSTALLED", 200_000_000)
    assert "memory" in (reason := rules.objection(large.with_recipe(**settings))) and "Use Ward" in reason
    assert not rules.objection(large)


@pytest.mark.parametrize("transform", ["log10", "clr", "alr", "ilr", "ranks", "zscore", "robust", "mean1"])
def test_rescaling_a_column_changes_nothing(run, groups, transform):
    before, after = (run(groups() * scales, transform=transform).tree for scales in (1, [1, 1e4, 1, 1e-3]))
    assert_allclose(before.heights, after.heights, rtol=1e-9)
    assert (before.cuts((2, 3, 7)) == after.cuts((2, 3, 7))).all()


def test_ilr_keeps_the_aitchison_distances_and_alr_takes_its_divisor(run):
    clr, ilr = (run("protein", transform=name).space.square(ProgressMonitor()) for name in ("clr", "ilr"))
    assert_allclose(ilr, clr)
    alr = run("protein", transform="alr", divisor="Milk").prepared.transformed
    assert (alr.names[0], alr.values[0, 0]) == ("RedMeat/Milk", pytest.approx(np.log(10.1 / 8.9)))


def test_variables_that_rise_together_are_clustered_together(run):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 2))[:, [0, 1, 0, 1, 0]] + 0.2 * rng.normal(size=(50, 5))
    results = run(values, subject="variables", k=2, replicates=20)
    assert results.labels.tolist() == [1, 2, 1, 2, 1]
    assert results.pipeline.get(STABILITY).at(2).ari == 1


def test_kmeans_starts_from_chosen_objects_or_from_ward(run, groups):
    for start in ({"start_from": "1,13,25"}, {"start": "ward", "k": 3}):
        assert run(groups(), method="kmeans", **start).labels.tolist() == np.repeat([1, 2, 3], 12).tolist()


@pytest.mark.parametrize("scheme", ["bootstrap", "subsample"])
def test_variables_chosen_as_starts_are_followed_into_each_replicate(project, scheme):
    values = np.random.default_rng(0).normal(size=(50, 2))[:, [0, 1, 0, 1]] + np.eye(50, 4) / 10
    variables = project(values, subject="variables", method="kmeans", start="seeds", seeds=[-2, -3], scheme=scheme)
    assert analyse(variables).pipeline.get(STABILITY).at(2).ari == 1


def test_a_wide_table_of_alleles_gives_the_tree_of_a_narrow_one(run, monkeypatch):
    rng = np.random.default_rng(0)
    counts = np.where(rng.random((12, 300)) < 0.05, np.nan, rng.integers(3, size=(12, 300)))
    counts[:3] = [[0], [1], [2]]
    narrow = run(counts, distance="allelesharing")
    monkeypatch.setattr("archclust.io.arrays.MOST_ALLELE_COLUMNS", 10)
    wide = run(np.nan_to_num(counts, nan=-1).astype(np.int8), distance="allelesharing")
    assert wide.project.table.holds_distances
    assert_allclose(wide.tree.heights, narrow.tree.heights)
