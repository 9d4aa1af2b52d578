"""What follows from the declarations of methods and parameters."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest

import archclust
from archclust.analysis import rules
from archclust.analysis.baseline import BASELINE
from archclust.analysis.clustering import PARTITION, TREE
from archclust.analysis.compare import COMPARISON
from archclust.analysis.findings import recipe_title
from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.results import DIAGNOSTICS, STABILITY, analyse
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.analysis.spaces import PREPARED, PROJECTION, SPACE
from archclust.cli import main
from archclust.engine.catalogue import DISTANCES, METHODS, TRANSFORMS, all_parameters
from archclust.engine.parameters import ChoiceParameter, NumberParameter
from archclust.model.messages import ArchClustError
from archclust.model.recipe import FIELDS, Adjustment, AdjustmentKind
from tests.new_methods import STRETCHED

CLUSTERS = (PARTITION, STABILITY, BASELINE, DIAGNOSTICS, SENSITIVITY)
DISTANCES_AND_CLUSTERS = (SPACE, PROJECTION, TREE, *CLUSTERS)
EVERYTHING = (PREPARED, *DISTANCES_AND_CLUSTERS)
REPLICATES = (STABILITY, BASELINE, COMPARISON)

# For each field of the recipe, another value, and the stages that must then be computed again.
FIELD_CHANGES = {
    "ticks": ((("Fish", False),), (*EVERYTHING, COMPARISON)),
    "limit_share": (0.5, (*EVERYTHING, COMPARISON)),
    "subject": ("variables", DISTANCES_AND_CLUSTERS),
    "transform": (("log10",), EVERYTHING),
    "distance": ("manhattan", DISTANCES_AND_CLUSTERS),
    "method": ("average", (TREE, *CLUSTERS)),
    "k": (12, (*CLUSTERS, COMPARISON)),
    "adjustments": ((Adjustment(AdjustmentKind.JOIN, (0, 1)),), (TREE, *CLUSTERS)),
    "scheme": ("subsample", REPLICATES),
    "replicates": (7, REPLICATES),
    "max_k": (4, (*REPLICATES, DIAGNOSTICS)),
    "seed": (2, REPLICATES),
    "grid_transforms": ((("ranks",),), (COMPARISON,)),
    "grid_methods": (("average",), (COMPARISON,)),
}
# Two values for each parameter that names parts of the table.
NAMING = {"divisor": ("Fish", "Milk"), "weights": ((), (("Fish", 2.0),)), "seeds": ((0, 1), (0, 2))}

OWNERS = [
    *((step, {"transform": (name,)}, EVERYTHING) for name, step in TRANSFORMS.items()),
    *((distance, {"distance": name}, DISTANCES_AND_CLUSTERS) for name, distance in DISTANCES.items()),
    *((method, {"method": name}, CLUSTERS) for name, method in METHODS.items()),
]


def unchanged_stages(before, after, stages):
    return [stage.name for stage in stages if Pipeline(before).key(stage) == Pipeline(after).key(stage)]


def two_values(parameter):
    if isinstance(parameter, NumberParameter):
        return parameter.bounds
    if isinstance(parameter, ChoiceParameter):
        return list(parameter.choices)[:2]
    return NAMING[parameter.name]


@pytest.mark.parametrize("field", sorted(set(FIELDS) - set(NAMING) - {"parameters"}))
def test_each_field_of_the_recipe_is_in_the_keys(project, field):
    value, stages = FIELD_CHANGES[field]
    before = project("protein", method="auto" if field == "adjustments" else "ward", max_k=10)
    assert unchanged_stages(before, before.with_recipe(**{field: value}), stages) == []


@pytest.mark.parametrize(
    ("parameter", "settings", "stages"),
    [
        pytest.param(parameter, settings, stages, id=f"{owner.name}-{parameter.name}")
        for owner, settings, stages in OWNERS
        for parameter in owner.parameters
    ],
)
def test_each_parameter_is_in_the_keys(project, parameter, settings, stages):
    chosen = rules.choose(project("protein", method="ward"), **settings)
    if parameter.only_if:
        switch, wanted = parameter.only_if
        chosen = rules.choose(chosen, **{switch.name: wanted})
    before, after = (rules.choose(chosen, **{parameter.name: value}) for value in two_values(parameter))
    assert unchanged_stages(before, after, stages) == []


def test_a_parameter_of_another_method_changes_no_key(project):
    before = project("protein", method="ward")
    after = rules.choose(before, starts=3, covariance="free", power=7.0)
    assert len(unchanged_stages(before, after, EVERYTHING)) == len(EVERYTHING)


def test_the_grid_is_in_the_keys_of_the_consensus(project):
    before = project("protein", method="consensus")
    assert unchanged_stages(before, before.with_recipe(grid_methods=("ward",)), (STABILITY, DIAGNOSTICS)) == []


def test_one_name_is_one_parameter():
    for owner, _, _ in OWNERS:
        for parameter in owner.parameters:
            assert all_parameters()[parameter.name] is parameter
            assert parameter.objection(parameter.default) == ""


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "odd"},
        {"distance": "odd"},
        {"transform": ("log10", "odd")},
        {"scheme": "odd"},
        {"subject": "odd"},
        {"grid_methods": ("odd",)},
        {"grid_transforms": (("odd",),)},
        {"parameters": (("covariance", "odd"),)},
        {"parameters": (("starts", "odd"),)},
        {"parameters": (("odd", 1),)},
    ],
    ids=str,
)
def test_an_unknown_name_is_refused(project, settings):
    odd = project("protein").with_recipe(**settings)
    with pytest.raises(ArchClustError, match="odd"):
        analyse(odd)
    assert "odd" in rules.invalid_setting(odd.recipe)
    assert recipe_title(odd)


@pytest.fixture
def table(monkeypatch, tmp_path):
    """Simulated, with the toy method on offer. The first variable makes two halves, and the others odd and even."""
    monkeypatch.setitem(METHODS, STRETCHED.name, STRETCHED)
    rows = np.arange(12)
    values = np.column_stack([rows // 6, rows % 2, rows % 2]) + np.random.default_rng(0).uniform(1, 1.1, (12, 3))
    np.savetxt(tmp_path / "table.csv", values, delimiter=",", header="Rb,Sr,Zr", comments="")
    return tmp_path / "table.csv"


HALVES = [1] * 6 + [2] * 6


def test_a_new_parameter_is_not_served_from_the_cache(table, project):
    cache = Cache()
    plain = project(archclust.read(table), method="stretched", transform=None, k=2)
    assert analyse(plain, cache).labels.tolist() == [1, 2] * 6
    assert analyse(rules.choose(plain, first_stretch=50), cache).labels.tolist() == HALVES


def test_a_new_parameter_is_on_the_command_line(table, capsys):
    arguments = ["run", str(table), "--method", "stretched", "--transform", "none", "--k", "2", "--json"]
    assert main([*arguments, "--first-stretch", "50"]) == 0
    assert json.loads(capsys.readouterr().out)["labels"] == HALVES
    assert main([*arguments, "--first-stretch", "-1"]) == 2
    assert "“Stretch” must be from" in capsys.readouterr().err


def test_a_new_parameter_is_recorded(table, tmp_path):
    study = archclust.analyse(table, method="stretched", transform=None, k=2, first_stretch=50)
    assert "by a toy on Euclidean distance, with the first variable stretched 50 times." in study.methods
    assert study.table("settings").loc["Stretch", "Value"] == 50

    study.export(tmp_path / "again.py")
    assert runpy.run_path(str(tmp_path / "again.py"))["study"].labels.tolist() == HALVES
    study.save(tmp_path / "again.archclust")
    assert archclust.read(tmp_path / "again.archclust").recipe.parameters == (("first_stretch", 50),)


def test_other_objects_forget_the_starting_ones(project):
    seeded = project("protein", method="kmeans", start_from=["Albania", "Austria"], starts=5).recipe
    assert seeded.for_other_objects() == replace(seeded, seeds=(), parameters=(("starts", 5),))
