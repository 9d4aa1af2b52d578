import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from archclust.model.cells import Status
from archclust.model.table import Role
from tests.window.user import CTRL, SHIFT

TABLE = "Run 7\nSample,Rb,Sr,Density,Hardness\na,1,5,2.1,6\nb,2,n.d.,2.4,5\nc,3,7,2.2,7\nBHVO-2,9,389,3.0,6\n"


def test_nd_must_be_answered_and_every_guess_can_be_overridden(user):
    def pipeline(dialog):
        assert not user.find(QAbstractButton, "Import", dialog).isEnabled()
        user.choose("“n.d.” means", "not detected (below the limit)", dialog)
        user.click_header(dialog.grid, 3)
        user.click_header(dialog.grid, 4, SHIFT)
        user.choose("Selected columns are", "Measurement", dialog)
        user.click_header(dialog.grid, 1)
        user.click_header(dialog.grid, 2, CTRL)
        user.choose("in", "ppm", dialog)
        user.click_cell(dialog.grid, 5, 0)
        user.click("Ignored", dialog)
        assert "row 6" in dialog.report.toPlainText()
        assert len({dialog.model.look(*cell).background for cell in ((0, 0), (1, 0), (2, 0), (2, 1))}) == 4
        user.click("Import", dialog)

    user.open(user.write("a.csv", TABLE), pipeline)
    table = user.project.table
    assert [(c.name, c.unit) for c in table.having(Role.MEASUREMENT)] == [
        ("Rb", "ppm"),
        ("Sr", "ppm"),
        ("Density", ""),
        ("Hardness", ""),
    ]
    assert list(table.ids) == ["a", "b", "c"] and table.column("Sr").status[1] == Status.BELOW_DETECTION


def test_an_ambiguous_decimal_mark_is_asked_for(user):
    def pipeline(dialog):
        assert "cell B2" in dialog.verdict.text()
        user.choose("Decimal mark", "Comma: 1,5", dialog)
        user.click("Import", dialog)

    user.open(user.write("a.csv", "Sample;Rb;Sr\na;1,234;5\nb;2,345;6\nc;3,456;8\n"), pipeline)
    assert user.project.table.column("Rb").values[0] == 1.234


def test_another_sheet_turned_on_its_side(user):
    with pd.ExcelWriter(user.folder / "a.xlsx") as book:
        pd.DataFrame({"Sample": list("abcd"), "Rb": [1, 2, 3, 4], "Sr": [4, 3, 1, 2]}).to_excel(
            book, sheet_name="Data", index=False
        )
        sizes = pd.DataFrame({"Measure": ["length", "width"], "p": [1, 2], "q": [3, 5], "r": [6, 4]})
        sizes.to_excel(book, sheet_name="Sizes", index=False)

    def pipeline(dialog):
        user.choose("Sheet", "Sizes", dialog)
        user.click("Objects are in columns", dialog)
        user.click("Import", dialog)

    user.open(user.folder / "a.xlsx", pipeline)
    assert list(user.results.names) == ["p", "q", "r"] and user.results.prepared.measured.names == ("length", "width")


def test_cells_pasted_into_the_empty_window_become_an_unsaved_table(user):
    QApplication.clipboard().setText("Sample\tRb\tSr\n007\t1\t5\nNA\t2\t6\nc\t9\t1\n")
    user.will("Import")
    user.press(Qt.Key.Key_V, CTRL)
    assert list(user.results.names) == ["007", "NA", "c"] and user.window.isWindowModified()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("empty.csv", b"", "is empty"),
        ("blank.csv", b",,\n,,\n", "is empty"),
        ("corrupt.xlsx", b"PK\x03\x04 not a workbook", "damaged"),
        ("corrupt.archclust", b"PK\x03\x04 not a project", "damaged"),
    ],
)
def test_a_bad_file_gets_a_message_and_the_open_project_stays(pottery, name, content, words):
    (pottery.folder / name).write_bytes(content)
    before = pottery.project
    pottery.open(pottery.folder / name, "OK")
    assert words in pottery.messages[-1] and pottery.project is before


def test_two_objects_are_shown_with_what_to_do(user):
    user.open(user.write("a.csv", "Sample,Rb,Sr\na,1,5\nb,2,6\n"))
    assert "at least 3 objects" in user.presenter.computing.refusal
    user.tab("Data")
    assert user.editor.model().rowCount() == 2


def test_corrections_are_used_for_the_next_file_with_that_header_until_forgotten(user):
    def correct(dialog):
        user.choose("“n.d.” means", "not determined (missing)", dialog)
        user.click_header(dialog.grid, 3)
        user.choose("Selected columns are", "Measurement", dialog)
        user.choose("in", "ppm", dialog)
        user.click_cell(dialog.grid, 5, 0)
        user.click("Ignored", dialog)
        user.click("Import", dialog)

    def forget(dialog):
        user.click("Forget them", dialog)
        user.choose("“n.d.” means", "not determined (missing)", dialog)
        user.click("Import", dialog)

    user.open(user.write("a.csv", TABLE), correct)
    user.open(user.write("b.csv", "Another title\n" + TABLE.replace("a,1", "z,4")))
    density = user.project.table.column("Density")
    assert (density.role, density.unit, len(user.project.table)) == (Role.MEASUREMENT, "ppm", 4)
    user.open(user.write("c.csv", TABLE), forget)
    assert user.project.table.column("Density").role is Role.AUXILIARY


def test_the_encoding_and_the_separator_can_be_chosen(user):
    def pipeline(dialog):
        user.choose("Encoding", "Central European", dialog)
        user.choose("Separator", "Comma", dialog)
        assert not user.find(QAbstractButton, "Import", dialog).isEnabled()
        user.choose("Separator", "Semicolon", dialog)
        user.click("Import", dialog)

    (user.folder / "a.csv").write_bytes("Sample;Rb;Sr\nŁódź;1;5\nb;2;6\nc;4;8\n".encode("cp1250"))
    user.open(user.folder / "a.csv", pipeline)
    assert user.project.table.ids[0] == "Łódź"


def test_filling_down_is_offered(user):
    def pipeline(dialog):
        user.click("Fill down", dialog)
        assert not dialog.fill_offer.isVisible()
        user.click("Import", dialog)

    user.open(user.write("a.csv", "Site,Sample,Rb,Sr\nUr,a,1,5\n,b,2,6\nKish,c,4,8\n,d,3,9\n"), pipeline)
    assert list(user.project.table.column("Site").texts) == ["Ur", "Ur", "Kish", "Kish"]


def test_a_long_table_is_shown_pivoted_and_can_be_seen_as_it_is(user):
    def pipeline(dialog):
        assert dialog.model.rowCount() == 4
        user.click("Rearranged", dialog)
        assert dialog.model.rowCount() == 7
        user.click("Rearranged", dialog)
        user.click("Import", dialog)

    user.open(user.write("a.csv", "Sample,Element,Value\na,Rb,1\na,Sr,5\nb,Rb,2\nb,Sr,6\nc,Rb,4\nc,Sr,9\n"), pipeline)
    assert list(user.project.table.column("Sr").values) == [5, 6, 9]
