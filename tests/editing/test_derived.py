"""Derived variables: how a formula is read, what it gives, and how it follows its inputs."""

import numpy as np
import pytest
from pytest import approx

from archclust.model import combining, preparation, repeats, table_edits
from archclust.model.cells import Status
from archclust.model.derived import NARROW
from archclust.model.formula import written
from archclust.model.formula_reading import read_formula
from archclust.model.messages import ArchClustError
from archclust.model.steps.deriving import TOTAL
from archclust.model.table import Role
from tests.editing.helpers import texts, ticked, typed, values

TABLE = """Sample,Na2O (wt%),K2O (ppm),CaO (wt%),87Sr/86Sr,Rb (mg/L)
a,15,10000,8,0.71,5
a,13,30000,4,0.72,6
b,2,120000,16,0.73,7
"""


@pytest.fixture
def project(project_of):
    return project_of(TABLE)


@pytest.fixture
def alkalis(project):
    return preparation.add_formula(project, "Na2O + K2O")


@pytest.mark.parametrize(
    ("formula", "first", "unit"),
    [
        ("Na₂O+k2o", 16, "wt%"),
        ("K2O + Na2O", 160_000, "ppm"),
        ("(Na2O + K2O) / CaO", 2, ""),
        ("Na2O + K2O * 2", 17, "wt%"),
        ("Na2O − CaO - K2O", 6, "wt%"),
        ("Na2O ÷ CaO ÷ 2", 15 / 16, ""),
        ("100 - Na2O × 0,5", 92.5, "wt%"),
        ("-(CaO - Na2O) * 1e-2", 0.07, "wt%"),
        ("Na2O / (CaO - Na2O)", -15 / 7, ""),
        ('"87Sr/86Sr" * 100', 71, ""),
        ("CaO / Rb", 1.6, "wt%/mg/L"),
    ],
)
def test_formulas(project, formula, first, unit):
    column = preparation.add_formula(project, formula, "New").table.column("New")
    assert (column.values[0], column.unit) == (approx(first), unit)
    names = preparation.formula_variables(project.table)
    expression = read_formula(formula, names)
    assert read_formula(written(expression), names) == expression


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("", "is empty"),
        ("Na2O +", "ends too soon"),
        ("(Na2O + K2O", "never closed"),
        ("Na2O)", "never opened"),
        ("2 (Na2O)", "needs one of"),
        ("Na2O ** 2", "where a variable or a number should stand"),
        ("Na2O + MgO", "no variable “MgO”"),
        ("87Sr/86Sr * 2", "“87Sr/86Sr”"),
        ("print(1)", "no variable “print”"),
        ("1 + 2", "no variable in it"),
        ("Na2O * 1,000", "two ways"),
        ("Na2O / 0", "no value for any object"),
        ("Na2O + Rb", "wt% with mg/L"),
        ('Na2O + "87Sr/86Sr"', "has no unit"),
        ("Na2O", "taken"),
        ("(" * 500 + "Na2O" + ")" * 500, "Shorten"),
    ],
)
def test_bad_formulas(project, formula, words):
    with pytest.raises(ArchClustError, match=words):
        preparation.add_formula(project, formula)


@pytest.mark.parametrize(
    ("formula", "rb", "sr", "expected"),
    [
        ("Rb / Sr", "<10", "400", "<0.025"),
        ("Rb / Sr", "10", "<20", ">0.5"),
        ("Rb / Sr", ">100", "50", ">2"),
        ("Rb / Sr", "100", ">50", "<2"),
        ("Rb / Sr", "<LOD", "50", "<0.1"),
        ("Rb / Sr", "10", "-2", ""),
        ("Rb + Sr", "<1", "<2", "<3"),
        ("Rb + Sr", "100", "<2", "101"),
        ("Rb + Sr", "3", "<2", "4"),
        ("Rb + Sr", "1", "<2", "<3"),
        ("Rb + Sr", "100", "bdl", "101"),
        ("Rb + Sr", ">100", "<2", ">100"),
        ("Rb + Sr", "3", "", ""),
        ("Rb - Sr", "<1", "<2", ""),
        ("Rb * Sr", "<2", "4", "<8"),
    ],
)
def test_limits(project_of, formula, rb, sr, expected):
    project = preparation.add_formula(project_of("Sample,Rb,Sr\na,1,1\nb,5,2\n"), formula, "New")
    assert texts(typed(project, 0, Rb=rb, Sr=sr), "New")[0] == expected


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("Rb+Sr", lambda rb, sr, zr: rb + sr),
        ("Rb-Sr", lambda rb, sr, zr: rb - sr),
        ("Rb*Sr/Zr", lambda rb, sr, zr: rb * sr / zr),
        ("(Rb+Sr)/(Zr+Rb)", lambda rb, sr, zr: (rb + sr) / (zr + rb)),
        ("Zr/(Rb-Sr)", lambda rb, sr, zr: zr / (rb - sr)),
        ("100-Rb*2", lambda rb, sr, zr: 100 - rb * 2),
    ],
)
def test_what_a_cell_says_holds_of_the_true_values(project_of, formula, function):
    true = np.random.default_rng(1).lognormal(2, 2, (300, 3))
    reported = np.select([true < 1, true > 200], ["<1", ">200"], true.astype(str))

    def derived(cells):
        rows = "".join(f"s{row},{','.join(own)}\n" for row, own in enumerate(cells))
        return preparation.add_formula(project_of("Sample,Rb,Sr,Zr\n" + rows), formula, "New").table.column("New")

    said = derived(reported)
    exact = function(*true.T)
    assert derived(true.astype(str)).values == approx(exact)
    for status, holds in [
        (Status.BELOW_DETECTION, exact <= said.values),
        (Status.ABOVE_RANGE, exact >= said.values),
        (Status.MEASURED, np.abs(exact - said.values) <= NARROW * np.abs(said.values)),
    ]:
        assert holds[said.status == status].all()


def test_a_ratio_follows_an_edit_and_a_later_batch(opened):
    project = preparation.add_ratio(opened("ratio_first"), "Rb", "Sr")
    assert values(typed(project, 0, Rb="746"), "Rb/Sr")[0] == approx(20)
    longer = combining.append(project, "later", opened("ratio_batch").table)
    assert values(longer, "Rb/Sr") == approx(values(longer, "Rb") / values(longer, "Sr"))
    assert "lacks" not in longer.history[-1]


def test_a_batch_that_brings_its_own_copy_of_the_ratio_adds_no_column(opened):
    project = preparation.add_ratio(opened("ratio_first"), "Rb", "Sr")
    longer = combining.append(project, "later", preparation.add_ratio(opened("ratio_batch"), "Rb", "Sr").table)
    assert ticked(longer) == ticked(project)


def test_it_follows_pastes_and_averaging(alkalis):
    pasted = table_edits.paste_rows(alkalis, {"Sample": ["b"], "Na2O": ["4"], "K2O": ["1e5"], "Na2O + K2O": ["99"]})
    assert values(pasted, "Na2O + K2O") == approx([16, 16, 14, 14])
    averaged = repeats.average_repeats(preparation.add_ratio(pasted, "Na2O", "CaO"), "Sample")
    assert values(averaged, "Na2O/CaO") == approx([14 / 6, 3 / 16])


def test_conversions_of_its_inputs_leave_its_meaning(project):
    project = preparation.add_formula(project, "100 - Na2O - K2O", "Rest")
    project = preparation.convert_forms(preparation.convert_units(project, ["Na2O"], "ppb"), {"K2O": "K"})
    assert values(project, "Rest") == approx([84, 84, 86])
    in_ppm = preparation.convert_units(project, ["Rest"], "ppm")
    assert values(typed(in_ppm, 0, Na2O="2 wt%"), "Rest")[0] == approx(970_000)


def test_it_follows_a_unit_that_is_stated_later(project_of):
    project = preparation.add_ratio(project_of("Sample,Rb,Fe\na,100,2\nb,50,4\n"), "Rb", "Fe")
    project = table_edits.set_unit(table_edits.set_unit(project, ["Rb"], "ppm"), ["Fe"], "wt%")
    assert values(project, "Rb/Fe") == approx([0.005, 0.00125])


def test_it_follows_a_rename_in_formula_and_name(alkalis):
    renamed = table_edits.rename_column(alkalis.with_recipe(divisor="Na2O + K2O"), "Na2O", "Soda")
    assert renamed.recipe.divisor == "Soda + K2O"
    assert values(typed(renamed, 0, Soda="1"), "Soda + K2O")[0] == approx(2)


def test_it_goes_with_an_input_but_not_with_another_derived_variable(alkalis):
    project = preparation.add_formula(alkalis, '"Na2O + K2O" / CaO', "Flux")
    assert values(typed(table_edits.delete_columns(project, ["Na2O + K2O"]), 0, CaO="4"), "Flux")[0] == approx(4)
    assert ticked(table_edits.delete_columns(project, ["K2O"])) == ["Na2O", "CaO", "87Sr/86Sr", "Rb"]
    with pytest.raises(ArchClustError, match="needed to compute"):
        table_edits.set_role(project, ["K2O"], Role.DESCRIPTION)
    with pytest.raises(ArchClustError, match="Edit those instead"):
        typed(project, 0, Flux="3")


def test_the_total_follows_its_parts(project):
    project = preparation.add_totals(table_edits.delete_columns(project, ["Rb"]))
    assert values(typed(project, 0, CaO="<1"), TOTAL) == approx([16, 20, 30])
