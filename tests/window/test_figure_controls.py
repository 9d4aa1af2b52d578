"""The controls that are made from a figure's declared settings."""

import pytest
from PySide6.QtWidgets import QComboBox

from archclust.figures.biplot import BANDWIDTH, COMPONENTS
from archclust.model import table_edits


def test_the_biplot_follows_each_kind_of_control(ward_pottery):
    user = ward_pottery
    user.tab("Biplot")
    user.choose("Across", "2 (31.3%)")
    assert COMPONENTS.value(user.project) == (2, 1)  # the other axis's component swaps the two
    assert user.canvas("Biplot").scene.x.title == "PC2 (31.3%)"

    user.click("Density")
    user.enter("Bandwidth", "2")
    assert BANDWIDTH.value(user.project) == pytest.approx(2)
    assert user.canvas("Biplot").scene.outlines

    user.choose("Symbols", "Region")
    assert "Gloucester" in [entry.text for entry in user.canvas("Biplot").scene.legend]
    assert not user.presenter.controller.undoable


def test_a_ratio_on_an_axis_is_shared_by_the_element_plots_and_follows_a_rename(pottery):
    pottery.tab("Elements")
    pottery.choose("Across", "MnO")
    pottery.choose("Up", "BaO")
    pottery.choose("Across: divided by", "CaO")
    assert pottery.canvas("Element plot").scene.x.title == "MnO/CaO"

    pottery.presenter.edit("Rename", table_edits.rename_column, "CaO", "Lime")
    pottery.settle()
    assert pottery.canvas("Element plot").scene.x.title == "MnO/Lime"
    assert pottery.find(QComboBox, "Across: divided by").currentText() == "Lime"

    pottery.tab("Elements", "Ternary")
    assert [each.title for each in pottery.canvas("Ternary diagram").scene.quantities[:2]] == ["MnO/Lime", "BaO"]
