"""Joining and appending other sheets and files, by clicks. The numbers are simulated."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from archclust.model.cells import Status

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def workbook(tmp_path):
    rng = np.random.default_rng(0)
    sheets = {
        "Majors": (["SiO2 (wt%)", "Al2O3 (wt%)", "CaO (wt%)", "MgO (wt%)"], range(12)),
        "Traces": (["Rb (ppm)", "Sr (ppm)", "Zr (ppm)"], range(12, 0, -1)),
        "Finds": (["Depth (m)"], range(12)),
    }
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, (headers, numbers) in sheets.items():
        sheet = book.create_sheet(name)
        sheet.append(["Sample", *headers])
        for number in numbers:
            sheet.append([f"S-{number}", *np.round(10 + number + rng.random(len(headers)), 2).tolist()])
    book["Traces"]["C3"] = "n.d."
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def variables(user):
    return " ".join(user.results.prepared.measured.names)


def test_opening_a_workbook_offers_to_join_its_sheets(user, workbook):
    lists = []

    def read_and_join(dialog):
        lists.append(dialog.findChild(QPlainTextEdit).toPlainText())
        user.click("Join", dialog)

    user.open(workbook, "Import", read_and_join, "Not detected (below the limit)")
    assert lists == ["Not in “Traces”: S-0\nOnly in “Traces”: S-12"]
    assert variables(user) == "SiO2 Al2O3 CaO MgO Rb Sr Zr"
    assert user.project.table.column("Sr").status[11] == Status.BELOW_DETECTION
    assert np.floor(user.project.table.column("Rb").values[1:]).tolist() == list(range(11, 22))


def test_a_sheet_can_be_joined_later_with_its_further_objects_and_undone(user, workbook):
    user.open(workbook, "Import", "Open the one sheet")
    assert variables(user) == "SiO2 Al2O3 CaO MgO"

    def answer_and_import(dialog):
        assert dialog.sheet.name == "Traces"
        user.choose("“n.d.” means", "not determined (missing)", dialog)
        user.click("Import", dialog)

    def add_and_join(dialog):
        user.click("Add those that only “book, Traces” has, as new objects", dialog)
        user.click("Join", dialog)

    user.will(answer_and_import, add_and_join)
    user.menu("Data", "Join measurements")
    assert (variables(user), user.project.table.ids[-1]) == ("SiO2 Al2O3 CaO MgO Rb Sr Zr", "S-12")
    user.press(Qt.Key.Key_Z, CTRL)
    assert (variables(user), len(user.project.table)) == ("SiO2 Al2O3 CaO MgO", 12)


def test_a_catalogue_offers_its_sheets(user, workbook):
    user.open(workbook, "Import", "Open the one sheet")

    def choose_finds(dialog):
        user.choose("Sheet", "Finds", dialog)
        user.click("Join", dialog)

    user.will(choose_finds, "OK")
    user.menu("Data", "Join a find catalogue")
    assert list(user.project.table.names)[1] == "Depth (m)"


def test_several_files_are_appended_as_one_step(user):
    files = [user.write(f"{name}.csv", f"Sample,Rb,Sr\n{name}1,1.5,8\n{name}2,2.5,6\n{name}3,4,9\n") for name in "abc"]
    user.open(files[0])
    user.files = files[1:]
    user.will("Import", "Import", "OK")
    user.menu("Data", "Append")
    assert user.project.table.column("Batch").texts.tolist() == list("aaabbbccc")
    assert "“b”" in user.messages[-1] and "“c”" in user.messages[-1]
    user.press(Qt.Key.Key_Z, CTRL)
    assert len(user.project.table) == 3


def test_a_pasted_nd_is_asked_about(user):
    user.open(user.write("table.csv", "Sample,Rb,Sr\na,1.5,8\nb,2.5,6\nc,4,9\nd,5,7\n"))
    user.tab("Data")
    user.click_cell(user.editor, 0, 1)
    QApplication.clipboard().setText("n.d.\t7.5\n")
    user.will("Not detected (below the limit)")
    user.press(Qt.Key.Key_V, CTRL)
    assert user.project.table.column("Rb").status[0] == Status.BELOW_DETECTION
