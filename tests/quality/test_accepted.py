"""Accepted values: how they are read, matched, refused and kept."""

import pytest
from pytest import approx

from archclust import api
from archclust.io.accepted_values import KEPT_FILE, accepted_from_text, keep_values, kept_values, with_kept_values
from archclust.model.accepted import add_accepted
from archclust.model.messages import ArchClustError

RUN = "Sample,Fe (ppm),Rb (ppm)\nsrm610_1,69000,50\nsrm610_2,70887,52\nKT001,30000,100\n"


@pytest.mark.parametrize(
    "text",
    [
        "Standard,Fe2O3 (wt%),Rb (ppm)\nNIST SRM 610,10,50\nAGV-2,6,70\n",
        "Standard\tRb (ppb)\tFeO (wt%)\nNIST 610 certified\t50000\t8.9981\n",
        "Element,Unit,SRM 610,AGV-2\nFe2O3,wt%,10,6\nRb,ppm,50,70\nSr,ppm,5,6\n",
        "Standard,Element,Value,Unit\nNIST610,Rb,50,ppm\nNIST610,Fe,6.9943,wt%\nAGV-2,Rb,70,ppm\n",
        "CRM;Fe2O3 (%);FeO (%);Rb (ppm)\nNIST 610;4,4435;5,0;50,0 ± 0,4\n",
    ],
)
def test_they_are_matched_by_name_and_chemistry_in_any_layout(read, text):
    checked = api.quality(add_accepted(read(RUN), accepted_from_text(text)))
    assert checked.table("precision")["Recovery (%)"].tolist() == approx([100, 102], abs=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Standard,Rb (ppm)\nAGV-2,70\n",
            "are for AGV-2, and none of these is a standard in this table, which has srm610",
        ),
        (
            "Standard,Rb (mg/L)\nNIST 610,50\n",
            "Rb is in ppm here, and is given as Rb in mg/L, which cannot be converted",
        ),
        ("Standard,Fe\nNIST 610,6.99\n", "Fe reads 10,006 times its accepted values, so the units must differ"),
        ("Standard,Fe2O3\nNIST 610,10\n", "is given as Fe₂O₃ in no stated unit"),
        ("Standard,Zr (ppm)\nNIST 610,10\n", "are of Zr, and this table has none of these"),
        ("", "The clipboard holds no table"),
    ],
)
def test_values_that_cannot_be_used_are_refused_with_the_cause(read, text, message):
    with pytest.raises(ArchClustError, match=message):
        add_accepted(read(RUN), accepted_from_text(text))


def test_one_variable_in_another_unit_is_named_and_the_rest_are_used(read):
    checked = api.quality(add_accepted(read(RUN), accepted_from_text("Standard,Fe,Rb\nNIST 610,6.99,50\n")))
    assert "Fe reads 10,006 times" in checked.summary
    assert checked.table("precision")["Recovery (%)"].dropna().to_dict() == {"Rb (ppm)": approx(102)}


def test_they_are_kept_for_later_projects_and_never_replace_a_projects_own(read, tmp_path):
    keep_values(tmp_path, accepted_from_text("Standard,Rb (ppm),Fe (ppm)\nNIST 610,40,70000\nAGV-2,70,47000\n"))
    keep_values(tmp_path, accepted_from_text("Standard,Rb (ppm)\nSRM 610,50\n"))
    assert len(kept_values(tmp_path)) == 4
    assert {each.value for each in with_kept_values(read(RUN), tmp_path).quality.accepted} == {50, 70000}
    own = add_accepted(read(RUN), accepted_from_text("Standard,Rb (ppm)\nSRM 610,55\n"))
    assert {each.value for each in with_kept_values(own, tmp_path).quality.accepted} == {55, 70000}

    (tmp_path / KEPT_FILE).write_text("{")
    with pytest.raises(ArchClustError, match="cannot be read"):
        keep_values(tmp_path, own.quality.accepted)
    assert (tmp_path / KEPT_FILE).read_text() == "{"
