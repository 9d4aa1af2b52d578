"""The questions that preparation asks, answered by clicks and keys."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from archclust.model import edits, groups
from tests.window.user import CTRL, headers

FAULTS = Path(__file__).parents[1] / "editing" / "faults"
TABLE = """Sample,Na2O (wt%),K2O (wt%),Ca (wt%),Rb (ppm)
a,15,1,10,100
b,14,2,20,110
c,2,12,5,300
d,3,11,4,310
"""
FACTOR_OF_10_PER_CENT = 1 / (1 - 0.2497)


@pytest.fixture
def glass(user):
    user.open(user.write("glass.csv", TABLE))
    user.tab("Data")
    return user


@pytest.fixture
def corrected(glass):
    glass.will("Correct")
    glass.menu("Data", "Carbonate")
    return glass


def values(user, name):
    return user.project.table.column(name).values.tolist()


def test_a_formula_is_checked_as_it_is_typed_and_then_follows_its_inputs(glass):
    def type_formula(dialog):
        field = glass.find(QLineEdit, "Formula", dialog)
        QTest.keyClicks(field, "na2o + ")
        assert not glass.find(QAbstractButton, "Add", dialog).isEnabled()
        assert "ends too soon" in dialog.preview.text()
        glass.choose("Insert a variable", "K₂O", dialog)
        assert "a: 16" in dialog.preview.text()
        glass.click("Add", dialog)

    glass.will(type_formula)
    glass.menu("Data", "Add a sum or formula")
    assert headers(glass.editor)[-1] == "Na₂O + K₂O wt% · derived"
    glass.type_in_cell(0, 2, "3")
    assert values(glass, "Na2O + K2O") == [18, 16, 14, 14]

    glass.will("OK")
    glass.type_in_cell(0, 5, "7")
    assert "is computed as Na2O + K2O" in glass.messages[-1]
    glass.header_menu(2, "Delete 1 column", then=["Cancel"])
    assert "Na₂O + K₂O would be deleted too" in glass.messages[-1]
    glass.header_menu(2, "Delete 1 column", then=["Delete"])
    assert list(glass.project.table.names) == ["Sample", "Na2O", "Ca", "Rb"]


@pytest.mark.parametrize(
    ("answer", "factor"), [("Yes, correct them too", FACTOR_OF_10_PER_CENT), ("No, they are corrected", 1)]
)
def test_a_corrected_table_asks_about_numbers_that_are_typed_over_or_pasted(corrected, answer, factor):
    corrected.will(answer)
    corrected.type_in_cell(0, 4, "200")
    assert values(corrected, "Rb")[0] == pytest.approx(200 * factor)

    QApplication.clipboard().setText("d\t3\t11\t10\t50\ne\t1\t1\t10\t70")
    corrected.click_cell(corrected.editor, 3, 0)
    corrected.will(answer)
    corrected.press(Qt.Key.Key_V, CTRL)
    assert values(corrected, "Rb")[3:] == pytest.approx([50 * factor, 70 * factor])


def test_a_row_typed_into_a_corrected_table_is_corrected(corrected):
    corrected.click_cell(corrected.editor, 0, 1)
    corrected.cell_menu("Insert 1 row above")
    for column, text in [(1, "15"), (3, "10"), (4, "100")]:
        corrected.type_in_cell(0, column, text)
    for name in ("Na2O", "Rb"):
        assert values(corrected, name)[0] == pytest.approx(values(corrected, name)[1])


@pytest.mark.parametrize(("answer", "samples"), [("Keep them apart", 5), ("Average them together", 4), ("Cancel", 8)])
def test_averaging_asks_before_it_crosses_groups(user, answer, samples):
    user.open(FAULTS / "repeats_groups.csv")
    table = user.project.table
    user.presenter.edit("Make groups", edits.set_groups, groups.from_texts(table.column("Source").texts, table.keys))
    user.will("Average", answer)
    user.menu("Data", "Average")
    assert "1 sample (s2) are in different groups" in user.messages[-1]
    assert len(user.project.table) == samples


def test_averaging_asks_before_it_crosses_batches(glass):
    glass.file = glass.write("again.csv", TABLE.replace("100", "104"))
    glass.will("Import", "OK")
    glass.menu("Data", "Append")
    glass.will("Average", "Average them together")
    glass.menu("Data", "Average")
    assert "different batches" in glass.messages[-1]
    assert values(glass, "Rb") == [102, 110, 300, 310]


def test_a_deleted_row_can_be_restored(glass):
    glass.click_cell(glass.editor, 1, 1)
    glass.cell_menu("Delete 1 row")
    glass.will("Restore")
    glass.menu("Data", "Restore")
    assert glass.project.table.ids.tolist() == list("abcd")
