"""A part of the iron is never taken for all of it, and no iron counts twice. The numbers are simulated."""

import numpy as np
import pytest
from pytest import approx

from archclust.model import combining, edits, preparation, table_edits
from archclust.model.messages import ArchClustError
from archclust.model.steps import conversions
from archclust.model.steps.deriving import TOTAL
from tests.editing.helpers import ticked, values

SPLIT = "Sample,SiO2 (wt%),Fe2O3 (wt%),FeO (wt%)\na,90,2,4\nb,91,1,5\n"
SUMS = [2 + 1.1113 * 4, 1 + 1.1113 * 5]
IRON_IN_FERRIC = 0.6994


def sums_of(project):
    return values(project, "Fe2O3") + 1.1113 * values(project, "FeO")


def test_split_iron_goes_under_the_total_as_its_sum(opened):
    split = opened("iron_split")
    project = combining.append(opened("iron_total"), "split", split.table)
    assert values(project, "Fe2O3t")[8:] == approx(sums_of(split))
    assert ticked(project) == ["SiO2", "Al2O3", "Fe2O3t", "CaO"]


def test_a_total_never_goes_under_ferric_iron(opened):
    total = opened("iron_total")
    project = combining.append(opened("iron_split"), "total", total.table)
    assert values(project, "Fe2O3t")[8:] == approx(values(total, "Fe2O3t"))
    assert np.isnan([values(project, "Fe2O3")[8:], values(project, "FeO")[8:]]).all()
    assert ticked(project) == ["SiO2", "Al2O3", "Fe2O3t", "CaO"]


@pytest.mark.parametrize(
    ("name", "unit", "factor"),
    [("Fe2O3", "wt%", 1), ("FeO", "wt%", 1 / 1.1113), ("FeOt", "", 1 / 1.1113), ("Fe", "ppm", 1e4 * IRON_IN_FERRIC)],
)
def test_a_lone_form_is_the_total_through_any_number_of_batches(project_of, name, unit, factor):
    lone = project_of(f"Sample,SiO2 (wt%),{name} {unit}\nx,92,{7 * factor}\ny,93,{6 * factor}\n")
    project = lone
    for title in ("first", "second"):
        project = combining.append(project, title, project_of(SPLIT).table)
    project = combining.append(project, "third", lone.table)
    assert values(project, name) / factor == approx([7, 6, *SUMS, *SUMS, 7, 6], rel=1e-4)
    assert ticked(project) == ["SiO2", name]

    reverse = combining.append(project_of(SPLIT), "lone", lone.table)
    assert values(reverse, "Fe2O3t") == approx([*SUMS, 7, 6], rel=1e-4)
    assert np.isnan([values(reverse, "Fe2O3")[2:], values(reverse, "FeO")[2:]]).all()


@pytest.fixture
def only_parts(project_of):
    """As a format-1 project has it: no total, and the ferric iron ticked."""
    return edits.tick_variables(table_edits.delete_columns(project_of(SPLIT), ["Fe2O3t"]), ["Fe2O3"], True)


def test_a_table_with_only_the_parts_gets_their_total_when_it_needs_one(only_parts, project_of):
    project = combining.append(only_parts, "total", project_of("Sample,SiO2,Fe2O3\nx,92,7\ny,93,6\n").table)
    assert values(project, "Fe2O3t") == approx([*SUMS, 7, 6])
    assert ticked(project) == ["SiO2", "Fe2O3t"]


@pytest.mark.parametrize("names", [["Fe2O3t"], ["Fe2O3"], ["Fe2O3", "FeO", "Fe2O3t"]])
def test_a_total_has_all_the_iron_once_whichever_is_ticked(project_of, names):
    project = edits.tick_variables(edits.tick_variables(project_of(SPLIT), ["Fe2O3t"], False), names, True)
    assert values(preparation.add_totals(project), TOTAL) == approx(np.add([90, 91], SUMS))


def test_a_total_adds_up_the_parts_where_none_is_stated(only_parts):
    assert values(preparation.add_totals(only_parts), TOTAL) == approx(np.add([90, 91], SUMS), abs=1e-3)


def test_a_total_counts_no_element_twice_nor_water_beside_the_loss(project_of):
    project = project_of("Sample,SiO2 %,TiO2 %,Ti ppm,H2O+ %,LOI %\na,90,1,6000,3,5\nb,91,2,12000,2,4\n")
    project = edits.tick_variables(project, ["TiO2", "Ti"], True)
    assert values(preparation.add_totals(project), TOTAL).tolist() == [96, 97]


def test_only_the_total_becomes_the_element(project_of):
    project = project_of(SPLIT)
    forms = conversions.as_elements(project.table)
    assert forms == {"SiO2": "Si", "Fe2O3t": "Fe"}
    with pytest.raises(ArchClustError, match="only a part of the iron"):
        preparation.convert_forms(project, {"Fe2O3": "Fe"})
    elements = preparation.convert_forms(project, forms)
    assert values(elements, "Fe") == approx(np.multiply(SUMS, IRON_IN_FERRIC), rel=1e-4)
    back = preparation.convert_forms(elements, conversions.as_oxides(elements.table))
    assert values(back, "Fe2O3t") == approx(SUMS)


def test_a_batch_with_split_iron_follows_a_conversion_as_its_total(project_of):
    project = preparation.convert_forms(project_of("Sample,SiO2,Fe2O3\nx,92,7\ny,93,6\n"), {"Fe2O3": "Fe"})
    project = combining.append(project, "split", project_of(SPLIT.replace(" (wt%)", "")).table)
    assert values(project, "Fe") == approx(np.multiply([7, 6, *SUMS], IRON_IN_FERRIC), rel=1e-4)


def test_ferrous_iron_does_not_become_the_total_when_that_is_converted(project_of):
    project = project_of("Sample,SiO2 %,Fe2O3T %,FeO %\na,90,7,2\nb,91,6,3\n")
    project = preparation.convert_forms(project, conversions.as_elements(project.table))
    project = combining.append(project, "more", project_of("Sample,SiO2 %,FeO %\nx,92,9\ny,93,8\n").table)
    assert values(project, "Fe")[2:] == approx(np.multiply([9, 8], 0.7773), rel=1e-4)
    assert np.isnan(values(project, "FeO")[2:]).all()


def test_a_total_never_takes_parts_per_million_for_per_cent(project_of):
    glass = project_of("Sample,SiO2,Na2O,Cl,Rb,Sr\na,80,18,1.5,9,450\nb,81,17,0.5,12,480\n")
    assert values(preparation.add_totals(glass), TOTAL).tolist() == [99.5, 98.5]
    with pytest.raises(ArchClustError, match="has no unit"):
        preparation.add_totals(project_of("Sample,Rb,Sr\na,9,450\nb,12,480\n"))
