import numpy as np
import pytest
from pytest import approx

from archclust.analysis.methods_text import methods_paragraph
from archclust.analysis.results import analyse
from archclust.model import combining, edits, joining, preparation, repeats
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from archclust.model.steps import conversions
from archclust.model.steps.deriving import TOTAL
from archclust.model.table import Role

TABLE = """Sample,SiO2 (wt%),SiO2 error,Fe2O3 (wt%),CaO (wt%),Rb (ppm),Sr (ppm),LOI (wt%)
a,60,1,10,20,100,200,9.97
b,70,2,<0.5,14,<10,400,1
c,50,1,20,,300,<20,30
"""


@pytest.fixture
def project(project_of):
    return project_of(TABLE)


def cells(project, name):
    column = project.table.column(name)
    return [
        column.texts[row] or (None if column.status[row] else approx(value, rel=2e-4))
        for row, value in enumerate(column.values)
    ]


def test_units_convert_with_their_limits_and_errors(project):
    converted = preparation.convert_units(project, ["SiO2", "Fe2O3", "Rb"], "ppm")
    assert cells(converted, "Fe2O3") == [100_000, "<5000", 200_000]
    assert (
        cells(converted, "SiO2 error") == [10_000, 20_000, 10_000]
        and converted.table.column("SiO2 error").unit == "ppm"
    )
    assert "SiO₂ and Fe₂O₃ were converted to ppm." in methods_paragraph(analyse(converted))


def test_oxides_become_elements_by_the_published_factors_and_back(project):
    elements = preparation.convert_forms(project, conversions.as_elements(project.table))
    assert [cells(elements, name)[0] for name in ("Si", "Fe", "Ca", "Si error")] == [
        60 * 0.4674,
        10 * 0.6994,
        20 * 0.7147,
        0.4674,
    ]
    back = preparation.convert_forms(elements, {"Si": "SiO2"})
    assert back.table.column("SiO2").values == approx([60, 70, 50], rel=1e-12)


def test_totals_add_one_unit_with_the_loss_on_ignition(project):
    checked = preparation.add_totals(project)
    assert cells(checked, TOTAL) == [100, 85.04, 100.03]
    assert preparation.totals_outside(checked.table, 98, 102).tolist() == [1]


def test_a_ratio_never_turns_a_limit_into_a_measurement(project):
    assert cells(preparation.add_ratio(project, "Rb", "Sr"), "Rb/Sr") == [0.5, "<0.025", ">15"]
    assert cells(preparation.add_ratio(project, "Rb", "SiO2"), "Rb/SiO2")[0] == 100 / 600_000


def test_the_carbonate_correction(project):
    corrected = preparation.correct_carbonate(project)
    assert cells(corrected, "Rb")[::2] == [100 * 1e6 / (1e6 - 2.497 * 200_000 * 0.7147), 300]
    assert [column.name for column in corrected.recipe.variables(corrected.table)] == ["SiO2", "Fe2O3", "Rb"]
    assert "c stayed uncorrected" in corrected.history[0]
    with pytest.raises(ArchClustError, match="already"):
        preparation.correct_carbonate(corrected)


@pytest.mark.parametrize(
    ("table", "words"),
    [("Sample,CaO,Rb\na,5,1\n", "CaO has no unit"), ("Sample,Ca (wt%),Rb\na,45,1\n", "more Ca than pure calcite")],
)
def test_the_carbonate_correction_guesses_nothing(project_of, table, words):
    with pytest.raises(ArchClustError, match=words):
        preparation.correct_carbonate(project_of(table))


def test_repeats_are_averaged_with_their_spread_as_the_error(project_of):
    project = project_of(
        "Sample,Spot,Rb,Rb error,Sr\na,rim,10,9,<2\nb,rim,5,0.5,7\na,core,12,9,<3\na,core,17,9,4\na,rim,999,9,9\n"
    )
    averaged = repeats.average_repeats(edits.tick_objects(project, [4], False), "Sample")
    assert averaged.table.ids.tolist() == ["a", "b"] and cells(averaged, "Spot")[0] == "rim / core"
    assert cells(averaged, "Rb") == [13, 5] and cells(averaged, "Rb error") == [np.std([10, 12, 17], ddof=1), 0.5]
    assert cells(averaged, "Sr") == ["<3", 7] and cells(averaged, "Readings") == [3, 1]


def test_a_batch_is_matched_by_chemistry_and_unit(project, project_of):
    batch = project_of(
        "Find,RB (wt%),Rb error,Si (ppm),Zr (ppm),Zr error,Sr (cps)\nf,0.02,0.001,280440,5,1,9\n", "later"
    )
    joined = combining.append(project, "later", batch.table)
    last = {name: cells(joined, name)[-1] for name in joined.table.names}
    assert [last[name] for name in ("Sample", "Batch", "Rb", "Rb error", "SiO2", "Zr", "Sr (cps)")] == [
        "f",
        "later",
        200,
        10,
        60,
        5,
        9,
    ]
    assert last["Sr"] is None and joined.table.column("Zr").status[0] == Status.MISSING
    assert [(c.name, c.error_of) for c in joined.table.having(Role.ERROR)] == [
        ("SiO2 error", "SiO2"),
        ("Rb error", "Rb"),
        ("Zr error", "Zr"),
    ]
    assert "that table lacks Fe₂O₃, CaO, Sr and LOI" in joined.history[0]
    assert cells(combining.append(joined, "later", batch.table), "Batch") == ["table"] * 3 + ["later", "later 2"]


def test_an_element_without_a_unit_is_never_taken_for_its_oxide(project, project_of):
    with pytest.raises(ArchClustError, match="Check the names and units"):
        combining.append(project, "later", project_of("Find,Si,Fe\nf,280000,70000\n").table)


def test_a_batch_on_another_scale_is_refused_until_its_unit_is_stated(project, project_of):
    with pytest.raises(ArchClustError, match="SiO2 is about 60 here"):
        combining.append(project, "later", project_of("Find,SiO2,Rb\nf,600000,90\n").table)


def test_a_catalogue_is_joined_by_id(project):
    rows = [["Finds", ""], ["Ware", "No"], ["red", "B"], ["grey", "z"], ["red", "B"]]
    joined = joining.join(project, "finds", rows)
    assert joined.table.column("Ware").texts.tolist() == ["", "red", ""] and "(a and c)" in joined.history[0]
    with pytest.raises(ArchClustError, match="different entries for b"):
        joining.join(project, "finds", [*rows, ["black", "b"]])
    with pytest.raises(ArchClustError, match="none of this table's ids"):
        joining.join(project, "finds", rows[:2])
