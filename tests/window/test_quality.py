"""The Quality page, worked by clicks."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QListWidget, QPushButton, QToolButton

from tests.quality.simulated import named, readings
from tests.window.user import column_texts

SHERDS = [f"KT{number:03}" for number in range(1, 9)]


def ticked(user):
    return [column.name for column in user.project.recipe.variables(user.project.table)]


def test_the_tutorial_turns_six_false_groups_into_the_three_true_ones(user):
    user.example("A raw pXRF run")
    assert user.results.k == 6
    user.click("Keep them out")
    user.tab("Data", "Quality", "Drift")
    assert len(user.canvas("Standards through the run").scene.panels) == 12
    user.choose("Element", "K")
    assert len(user.canvas("Standards through the run").scene.panels) == 1

    user.tab("Repeats")
    user.will("Pair")
    user.click("Pair by name…")
    user.click_cell(user.table("Readings that disagree"), 0, 0)
    user.click("Leave selection out")
    assert user.project.table.ids[~user.project.table.included].tolist() == ["S17_02"]

    user.tab("Calibration")
    user.click("Calibrate")
    user.tab("Elements to trust")
    user.click("Follow the advice")
    assert user.results.k == 3 and user.results.labels.all() and not {"Ni", "Pb"} & set(ticked(user))

    user.tab("Calibration")
    user.click("Take the calibration back")
    assert user.results.k == 6


def test_the_proposal_is_shown_on_opening_and_one_click_undoes_it(user):
    user.open(user.write("run.csv", named([*SHERDS, "RGM-2"])))
    assert "1 standard (RGM-2)" in user.find(QLabel, "Proposed kinds").text()
    assert len(user.results.keys) == 8
    user.click("They are samples")
    assert len(user.results.keys) == 9

    user.tab("Data", "Quality")
    assert "has no standards, blanks or repeat readings" in user.find(QLabel, "Quality").text()
    user.click_cell(user.table("Kinds"), 2, 0)
    user.click("Standard")
    assert "KT003" not in user.results.names and len(user.results.keys) == 8


def test_a_run_of_standards_takes_accepted_values_and_the_next_project_has_them(user):
    path = user.write("standards.csv", named(["RGM-2"] * 4))
    user.open(path)
    assert user.results is None
    user.click("Review")
    user.tab("Precision and recovery")
    QApplication.clipboard().setText("Standard\tRb (ppm)\nAGV-2\t70\n")
    user.will("OK")
    user.click("Paste")
    assert "none of these is a standard in this table" in user.messages[-1]
    QApplication.clipboard().setText("Standard\tRb (ppm)\nUSGS RGM-2\t50\n")
    user.will("OK")
    user.click("Paste")
    assert 190 < float(column_texts(user.table("Precision"), 2)[0]) < 210

    user.tab("Drift")
    user.file = user.folder / "drift.pdf"
    user.click("Export this figure…")
    user.file = user.folder / "quality.xlsx"
    user.click("Export…")
    assert (user.folder / "drift.pdf").exists() and user.file.exists()

    user.open(path, "Import", "Don't save")
    assert [value.value for value in user.project.quality.accepted] == [50]


def test_variables_are_found_and_ticked_by_set(user):
    user.example("A raw pXRF run")
    user.menu("Majors", within=user.find(QToolButton, "Only").menu())
    assert ticked(user) == ["K", "Ca", "Ti", "Fe"]
    QTest.keyClicks(user.find(QLineEdit, "Find variables"), "rb, sr")
    listed = user.find(QListWidget, "Variables")
    assert [listed.item(row).text() for row in range(listed.count()) if not listed.isRowHidden(row)] == ["Rb", "Sr"]
    user.click("All")
    assert ticked(user) == ["K", "Ca", "Ti", "Fe", "Rb", "Sr"]


def test_a_button_that_is_about_to_be_greyed_out_does_nothing(user):
    user.open(user.write("run.csv", named([*SHERDS, "RGM-2"])))
    user.tab("Data", "Quality", "Kinds")
    user.presenter.controller.select(user.project.table.keys[-1:])
    user.settle()
    rename = user.find(QPushButton, "Name the material…")
    before = user.project
    user.presenter.controller.select([])
    assert rename.isEnabled()
    rename.click()
    assert user.project is before and not user.messages


def test_rows_that_were_paired_by_likeness_can_be_taken_apart(user):
    table, _, _ = readings([3] * 24, sources=24)
    user.open(user.write("readings.csv", table.to_csv(index_label="Reading")))
    assert user.results.k == 1
    user.tab("Data", "Quality", "Repeats")
    user.click("Alike neighbouring rows are repeats")
    assert user.results.k > 15
