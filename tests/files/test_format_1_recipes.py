"""A format-1 project shows what it showed, whatever later versions do by default.

ArchClust 0.1.0 saved the fixture, from simulated data, and printed the values here. Ni is mostly below detection, and
so is Cr in the subset. Co is mostly negative, and Y is measured in just over half of the objects.
"""

from dataclasses import replace

import pytest

from archclust.analysis import scope
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.engine.tree import Tree
from archclust.io.project_file import open_project, save_project
from tests.files.full_project import FIXTURES

FIXTURE = FIXTURES / "version-1-choices.archclust"
SHOWN = {
    "suggested": {
        "variables": "Rb Sr Zr Ba Cr Co Y",
        "k": 4,
        "clusters": "12211112222212213333333344444444",
        "jaccard": [0.7723, 0.8193, 0.7161, 0.8978],
    },
    "widest gap": {
        "variables": "Rb Sr Zr Ba Cr Y",
        "k": 3,
        "clusters": "11111111111111112222333333333333",
        "jaccard": None,
    },
    "subset": {
        "variables": "Rb Sr Zr Ba Co Y",
        "k": 3,
        "clusters": "112222222233333333",
        "jaccard": [0.7714, 0.9214, 0.925],
    },
    "seeds": {
        "variables": "Rb Sr Zr Ba Cr Co Y",
        "k": 3,
        "clusters": "12211112222212212211312333333333",
        "jaccard": [0.8485, 0.8723, 0.9705],
    },
    "k-means": {
        "variables": "Rb Sr Zr Ba Cr Co Y",
        "k": 5,
        "clusters": "12211112222212213343343355555555",
        "jaccard": [0.9301, 0.975, 0.8875, 0.6615, 0.9214],
    },
    "consensus": {
        "variables": "Rb Sr Zr Ba Cr Co Y",
        "k": 3,
        "clusters": "11111111111111112222222233333333",
        "jaccard": None,
    },
    "gaussian": {
        "variables": "Rb Sr Zr Ba Cr Co Y",
        "k": 8,
        "clusters": "12211112333313314445665678877878",
        "jaccard": [0.6923, 0.5062, 0.5917, 0.8333, 0.6111, 0.5188, 0.8542, 0.7125],
    },
}


@pytest.fixture
def other_rules(monkeypatch):
    """A later version, which keeps every variable and has another idea of the best K."""
    monkeypatch.setattr(scope, "_fault", lambda *_: "")
    monkeypatch.setattr("archclust.engine.stability.Stability.most_stable", lambda *_: 1)
    monkeypatch.setattr(Tree, "widest_gap", lambda *_: 1)


def analysis(project, name):
    return replace(project, current=[each.name for each in project.analyses].index(name))


def clusters(results):
    return "".join(str(label) for label in results.labels)


@pytest.mark.parametrize("name", SHOWN)
def test_it_shows_what_it_showed(name, other_rules, tmp_path):
    save_project(*open_project(FIXTURE), tmp_path / "again.archclust")
    for path in (FIXTURE, tmp_path / "again.archclust"):
        project, cache = open_project(path)
        results = analyse(analysis(project, name), cache)
        stability = results.stability_at_k
        assert SHOWN[name] == {
            "variables": " ".join(results.prepared.measured.names),
            "k": results.k,
            "clusters": clusters(results),
            "jaccard": stability and stability.jaccard.round(4).tolist(),
        }


@pytest.mark.parametrize("name", SHOWN)
def test_its_recipe_gives_the_same_clusters_afresh(name, other_rules):
    project, _ = open_project(FIXTURE)
    assert clusters(analyse(analysis(project, name), Cache())) == SHOWN[name]["clusters"]


def test_its_parameters_are_all_written_down():
    project, _ = open_project(FIXTURE)
    recipe = analysis(project, "k-means").recipe
    assert (recipe.method, recipe.max_k, recipe.seed) == ("kmeans", 6, 5)
    wanted = {"covariance": "best", "power": 3, "start": "random", "starts": 7, "weighting": "mean"}
    assert dict(recipe.parameters) == wanted | {"ignore_lowest": 0}
