"""However odd the table, every study gives a result or a refusal: no other exception, and no warning."""

from contextlib import suppress

import numpy as np
import pytest

from archclust.analysis.baseline import BASELINE
from archclust.analysis.compare import COMPARISON
from archclust.analysis.outliers import OUTLIERS
from archclust.analysis.provenance import MEMBERSHIP, PROJECTED
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import DISTANCES, METHODS, TRANSFORMS
from archclust.model import edits
from archclust.model.groups import from_members
from archclust.model.messages import ArchClustError

rng = np.random.default_rng(0)
PLAIN = rng.uniform(1, 2, (12, 3))
TABLES = {
    "three objects": PLAIN[:3],
    "one variable": PLAIN[:, :1],
    "all duplicates": np.tile(PLAIN[0], (12, 1)),
    "two points": np.repeat(PLAIN[:2], 6, axis=0),
    "all but one alike": np.repeat(PLAIN[:2], [11, 1], axis=0),
    "diluted copies": PLAIN[:, :1] * [1, 2, 3],
    "more variables than objects": rng.uniform(1, 2, (5, 9)),
    "huge": PLAIN * 1e99,
    "too huge": PLAIN * 1e300,
    "tiny": PLAIN * 1e-99,
    "tinier": PLAIN * 1e-160,
    "subnormal": PLAIN * 1e-320,
    "huge beside tiny": PLAIN * [1e99, 1, 1e-99],
    "wild cells": PLAIN * 10.0 ** rng.integers(-99, 99, PLAIN.shape),
    "far from zero": PLAIN + 1e14,
    "signed with mean zero": np.vstack([PLAIN[:6], -PLAIN[:6]]),
    "binary with an empty row": np.vstack([np.zeros(3), PLAIN[1:].round() - 1]),
    "gaps": np.where(rng.random(PLAIN.shape) < 0.3, np.nan, PLAIN.round()),
}
RECIPES = [
    *({"transform": name} for name in TRANSFORMS),
    *({"transform": None, "distance": name} for name in DISTANCES),
    *({"transform": None, "method": name} for name in METHODS),
    {"transform": None, "distance": "weighted", "weighting": "mean"},
    {"transform": None, "method": "gaussian", "covariance": "classification"},
    {"transform": "clr", "method": "gaussian"},
    {"transform": None, "subject": "variables"},
]
FEW = {"replicates": 3, "max_k": 3, "starts": 2, "grid_transforms": [None, "clr", "ranks"]}


@pytest.fixture(autouse=True)
def few_clouds(monkeypatch):
    monkeypatch.setattr("archclust.analysis.baseline.CLOUDS", 2)
    monkeypatch.setattr("archclust.analysis.baseline.MOST_REPLICATES", 2)


@pytest.mark.parametrize("name", TABLES)
def test_a_result_or_a_refusal(project, name):
    for settings in RECIPES:
        with suppress(ArchClustError):
            results = analyse(project(TABLES[name], **FEW, **settings))
            assert set(results.labels) == set(range(1, results.k + 1)), settings
            assert np.isfinite([*results.tree.heights, results.scatter.tss]).all(), settings
            assert results.projection.variances.size and np.isfinite(results.projection.scores).all(), settings
            studies = [OUTLIERS, DIAGNOSTICS, STABILITY, SENSITIVITY]
            studies += [BASELINE] * (results.of_objects and "consensus" not in settings.values())
            for study in studies + [COMPARISON] * (settings == RECIPES[0]):
                with suppress(ArchClustError):
                    results.pipeline.get(study)


@pytest.mark.parametrize("name", TABLES)
def test_membership_gives_probabilities_or_a_refusal(project, name):
    plain, n = project(TABLES[name]), len(TABLES[name])
    grouped = edits.set_groups(plain, from_members({"A": range(n // 2), "B": range(n // 2, n)}))
    with suppress(ArchClustError):
        pipeline = analyse(edits.mark_unknown(grouped, [n - 1], True)).pipeline
        assert np.isfinite(pipeline.get(PROJECTED)[1]).all()
        chances = pipeline.get(MEMBERSHIP).probabilities
        assert (np.isnan(chances) | ((chances >= 0) & (chances <= 1))).all()


@pytest.mark.parametrize("name", ["three objects", "one variable", "two points", "more variables than objects", "huge"])
def test_what_can_be_clustered_is_not_refused(project, name):
    untransformed = project(TABLES[name], transform=None, k=2, **FEW)
    assert {analyse(untransformed.with_recipe(method=method)).k for method in METHODS} == {2}


@pytest.mark.parametrize(("name", "transform"), [("all duplicates", None), ("diluted copies", "clr")])
def test_rounding_errors_are_not_clustered(run, name, transform):
    with pytest.raises(ArchClustError, match=r"the same in every object|Nothing differs"):
        run(TABLES[name], transform=transform)
