"""The method and transform panels are made from the declarations."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from archclust.engine.catalogue import METHODS
from tests.new_methods import CHOOSING, three_groups_and_a_stray
from ui.panels.transform import TransformPanel


def quicken(user):
    user.presenter.edit("Quicker", lambda project: project.with_recipe(replicates=5, max_k=4))
    user.settle()


def test_a_new_method_that_chooses_k(user, monkeypatch):
    monkeypatch.setitem(METHODS, CHOOSING.name, CHOOSING)
    table = pd.DataFrame(three_groups_and_a_stray(), columns=["Rb", "Sr", "Zr"])
    user.open(user.write("simulated.csv", table.to_csv(index=False)))
    quicken(user)
    user.choose("Method", CHOOSING.title)
    assert (user.results.k, user.results.labels[0]) == (3, 0)
    assert not user.window.findChild(TransformPanel).isVisible()

    user.enter("Number of clusters", "2")
    assert user.results.labels.min() == 1
    user.click("Automatic")
    user.enter("Branches", "1")
    assert user.results.k == 1
    user.choose("Method", "Ward")
    assert user.find(QComboBox, "Transform").currentText() == "Ranks"


def test_only_the_parameters_in_use_are_shown(pottery):
    quicken(pottery)
    pottery.choose("Method", "k-means")
    pottery.enter("Starts", "7")
    assert "of 7 random starts" in pottery.results.partition.remark
    pottery.choose("Start from", "The Ward cut")
    with pytest.raises(AssertionError, match="in sight"):
        pottery.enter("Starts", "8")

    pottery.choose("Transform", "Additive log-ratios (alr)")
    pottery.choose("Divisor", "MgO")
    assert pottery.results.prepared.transformed.names[0].endswith("/MgO")


@pytest.mark.parametrize(
    ("settings", "control", "remedy"),
    [
        ({"method": "odd"}, "Method", "Ward"),
        ({"distance": "odd"}, "Distance", "Euclidean"),
        ({"transform": ("odd",)}, "Transform", "Ranks"),
    ],
)
def test_an_unknown_name_is_shown_and_can_be_mended(ward_pottery, settings, control, remedy):
    user = ward_pottery
    quicken(user)
    user.presenter.edit("Spoil", lambda project: project.with_recipe(**settings))
    user.settle()
    assert user.results is None
    assert "“odd”. Choose from" in user.presenter.computing.refusal
    assert user.find(QComboBox, control).currentText() == "odd"
    user.choose(control, remedy)
    assert user.results is not None


def test_no_number_is_shown_until_the_program_has_chosen_one(pottery):
    def shown():
        return [pottery.find(QDoubleSpinBox, name).text() for name in ("Number of clusters", "Replicates", "Largest K")]

    pottery.tab("Stability")
    chosen = shown()
    assert chosen[0] == "3"
    pottery.presenter.edit("Spoil", lambda project: project.with_recipe(method="odd"))
    pottery.settle()
    assert shown() == ["–"] * 3
    pottery.choose("Method", "Automatic")
    assert shown() == chosen
