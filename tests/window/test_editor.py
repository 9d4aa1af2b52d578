import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget

from archclust.model.cells import Status
from archclust.model.table import Role
from tests.window.user import CTRL, LEFT, SHIFT, column_texts

TABLE = """Sample,Site,Rb (ppm),Sr (ppm),CaO (wt%)
S10,Oxby,100,210,1.5
S2,Oxby,104,<5,1.6
S1,Aske,30,500,
S3,Aske,32,520,4.1
=1+1,Aske,35,540,4.4
"""


@pytest.fixture
def user(user):
    user.open(user.write("finds.csv", TABLE))
    user.tab("Data")
    return user


def values(user, name):
    return user.project.table.column(name).values.tolist()


def test_typing_changes_the_results_and_is_one_step(user):
    user.type_in_cell(0, 2, "31,5")
    assert values(user, "Rb")[0] == user.results.prepared.measured.values[0, 0] == 31.5
    assert user.editor.currentIndex().row() == 1
    user.press(Qt.Key.Key_Z, CTRL)
    assert values(user, "Rb")[0] == 100 and not user.window.isWindowModified()
    user.press(Qt.Key.Key_Y, CTRL)
    assert column_texts(user.editor, 2)[0] == "31.5"


def test_text_in_a_number_column_is_refused_by_name(user):
    user.will("OK")
    user.type_in_cell(1, 2, "lots")
    assert "“lots” cannot be read as Rb of object S2" in user.messages[-1]
    assert not user.presenter.controller.undoable


def test_special_cells_each_look_different(user):
    user.type_in_cell(0, 3, "-1")
    user.choose("Method", "Ward")
    user.choose("Transform", "log₁₀")
    looks = [user.editor.source.look(*cell) for cell in ((0, 2), (0, 3), (1, 3), (2, 4))]
    assert len({look.background for look in looks}) == 4
    assert "3.25 is used in its place" in looks[2].tip


def test_results_and_edits_stay_with_their_objects_through_a_sort(user):
    before = dict(zip(user.results.names, user.results.labels))
    user.header_menu(0, "Sort rising")
    assert column_texts(user.editor, 0) == ["=1+1", "S1", "S2", "S3", "S10"]
    assert [user.editor.source.row_heading(row).text for row in range(5)] == [
        str(before[name] or "No group") for name in column_texts(user.editor, 0)
    ]
    user.type_in_cell(4, 2, "7")
    assert values(user, "Rb") == [7, 104, 30, 32, 35]


def test_the_tick_leaves_an_object_out(user):
    QTest.mouseClick(user.editor.viewport(), LEFT, pos=QPoint(10, user.editor.rowViewportPosition(1) + 8))
    user.settle()
    assert "S2" not in user.results.names
    user.click_cell(user.editor, 1, 0)
    user.press(Qt.Key.Key_Space)
    assert "S2" in user.results.names


def test_a_range_is_copied_as_text_and_pastes_back_the_same(user):
    user.click_cell(user.editor, 3, 0)
    user.click_cell(user.editor, 4, 4, SHIFT)
    user.press(Qt.Key.Key_C, CTRL)
    assert QApplication.clipboard().text().splitlines() == ["S3\tAske\t32\t520\t4.1", "'=1+1\tAske\t35\t540\t4.4"]
    user.click_cell(user.editor, 4, 0)
    user.press(Qt.Key.Key_V, CTRL)
    assert list(user.project.table.ids) == ["S10", "S2", "S1", "S3", "S3", "=1+1"]
    assert values(user, "CaO")[4:] == [4.1, 4.4] and len(user.presenter.controller.undoable) == 1


def test_a_german_spreadsheet_is_pasted_from_and_copied_to(user):
    QLocale.setDefault(QLocale("de_DE"))
    QApplication.clipboard().setText("1,234\t<0,5\r\n2.345\t\r\n")
    user.click_cell(user.editor, 0, 2)
    user.press(Qt.Key.Key_V, CTRL)
    assert values(user, "Rb")[:2] == [1.234, 2.345]
    assert user.project.table.column("Sr").status[:2].tolist() == [Status.BELOW_DETECTION, Status.MISSING]
    user.press(Qt.Key.Key_C, CTRL)
    assert QApplication.clipboard().text().strip() == "1,234"


def test_a_paste_that_is_too_wide_changes_nothing(user):
    QApplication.clipboard().setText("1\t2\t3")
    user.click_cell(user.editor, 0, 3)
    user.will("OK")
    user.press(Qt.Key.Key_V, CTRL)
    assert "room for 2" in user.messages[-1] and not user.presenter.controller.undoable


def test_fill_down_and_clear_touch_only_the_selected_cells(user):
    user.click_cell(user.editor, 1, 1)
    user.click_cell(user.editor, 3, 1, SHIFT)
    user.press(Qt.Key.Key_D, CTRL)
    assert column_texts(user.editor, 1) == ["Oxby"] * 4 + ["Aske"]
    user.click_cell(user.editor, 0, 2)
    user.click_cell(user.editor, 3, 3, CTRL)
    user.press(Qt.Key.Key_Delete)
    assert np.isnan([values(user, "Rb"), values(user, "Sr")]).sum() == 2


def test_rows_and_columns_are_inserted_renamed_and_deleted(user):
    user.click_cell(user.editor, 1, 1)
    user.cell_menu("Insert 1 row below")
    assert column_texts(user.editor, 0)[1:4] == ["S2", "New 6", "S1"]
    user.click_cell(user.editor, 0, 1)
    user.cell_menu("Delete 1 row")
    user.header_menu(2, "Rename", then=[lambda dialog: user.enter("Name", "Zr", dialog)])
    user.header_menu(3, "Role", "Other number")
    user.header_menu(1, "Delete 1 column")
    assert [(c.name, c.role) for c in user.project.table.columns[1:3]] == [
        ("Zr", Role.MEASUREMENT),
        ("Sr", Role.AUXILIARY),
    ]
    assert user.results.prepared.measured.names == ("Zr", "CaO") and len(user.presenter.controller.undoable) == 5


def test_find_goes_from_match_to_match_and_filters(user):
    user.press(Qt.Key.Key_F, CTRL)
    user.enter("Find", "aske")
    assert (user.editor.currentIndex().row(), user.editor.currentIndex().column()) == (2, 1)
    user.choose("in", "Rb")
    user.enter("Find", ">=35")
    user.click("Only matching rows")
    assert column_texts(user.editor, 0) == ["S10", "S2", "=1+1"]
    assert len(user.results.keys) == 5


def test_a_note_leads_to_its_cells(user):
    user.tab("Overview")
    notes = user.find(QListWidget, "Notes")
    item = notes.findItems("Sr: 1 value below detection", Qt.MatchFlag.MatchStartsWith)[0]
    QTest.mouseClick(notes.viewport(), LEFT, pos=notes.visualItemRect(item).topLeft() + QPoint(9, 5))
    user.settle()
    assert user.selected == {1} and user.editor.isVisible()


def test_the_ids_stay_in_sight_when_the_table_scrolls(user):
    user.editor.setColumnWidth(2, 900)
    user.editor.setColumnWidth(3, 900)
    user.settle()
    user.click_cell(user.editor, 0, 4)
    assert user.editor.horizontalScrollBar().value() > 0
    assert user.editor.indexAt(QPoint(40, 5)).data() == "S10"


@pytest.mark.parametrize(
    ("item", "verb", "column", "first"),
    [
        ("Convert units", "Convert", "CaO", 15_000),
        ("Oxides to elements", "Convert", "Ca", 1.5 * 0.7147),
        ("Elements to oxides", "Convert", "SrO", 210 * 1.1826),
        ("Add a ratio", "Add", "Rb/Sr", 100 / 210),
        ("Carbonate", "Correct", "Rb", 100 / (1 - 2.497 * 0.015 * 0.7147)),
    ],
)
def test_the_data_menu_prepares_and_restores(user, item, verb, column, first):
    original = user.project.table
    user.will(verb)
    user.menu("Data", item)
    assert values(user, column)[0] == pytest.approx(first, rel=1e-4) and len(user.project.history) == 1
    user.will("Restore")
    user.menu("Data", "Restore")
    assert user.project.table is original


def test_totals_repeats_and_a_catalogue(user):
    user.will("Check", "OK")
    user.menu("Data", "Check totals")
    assert "5 objects" in user.messages[-1] and len(user.selected) == 5
    user.file = user.write("catalogue.csv", "Finds of 1998\n\nWare,No\nred,s10\ngrey,S 2\n")
    user.will("OK")
    user.menu("Data", "Join")
    assert column_texts(user.editor, 1) == ["red", "grey", "", "", ""]

    def by_ware(dialog):
        user.choose("The sample is named in", "Site", dialog)
        user.click("Average", dialog)

    user.will(by_ware)
    user.menu("Data", "Average")
    assert values(user, "Rb") == [102, pytest.approx(97 / 3)]


def type_keys(user, *parts):
    for part in parts:
        for key in part if isinstance(part, str) else [part]:
            QTest.keyClick(QApplication.focusWidget(), key)
    user.settle()


def test_tab_enter_and_the_arrows_move_on_as_in_excel(user):
    user.press(Qt.Key.Key_2, CTRL)
    assert user.editor.hasFocus()
    user.click_cell(user.editor, 0, 2)
    type_keys(
        user,
        "72",
        Qt.Key.Key_Tab,
        "73",
        Qt.Key.Key_Tab,
        "2",
        Qt.Key.Key_Return,
        "74",
        Qt.Key.Key_Right,
        "75",
        Qt.Key.Key_Down,
    )
    type_keys(user, Qt.Key.Key_F2, Qt.Key.Key_End, Qt.Key.Key_Left, "9", Qt.Key.Key_Return)
    assert (values(user, "Rb")[:2], values(user, "Sr")[:3], values(user, "CaO")[0]) == ([72, 74], [73, 75, 5090], 2)


def test_after_a_refusal_typing_goes_on_in_the_same_cell(user):
    user.will("OK")
    user.type_in_cell(0, 2, "abc")
    type_keys(user, "7.5", Qt.Key.Key_Return)
    assert values(user, "Rb")[:2] == [7.5, 104] and user.project.table.included.all()


def test_a_filter_never_hides_new_rows(user):
    user.enter("Find", "oxby")
    user.click("Only matching rows")
    QApplication.clipboard().setText("1\n2\n3")
    user.click_cell(user.editor, 0, 2)
    user.will("OK")
    user.press(Qt.Key.Key_V, CTRL)
    assert "filter shows 2" in user.messages[-1] and len(user.project.table) == 5
    user.cell_menu("Insert 1 row above")
    assert user.editor.model().rowCount() == 6


def test_no_number_is_cut_off(user):
    user.type_in_cell(2, 2, "123456.7")
    user.editor.grab()
    user.settle()
    assert user.editor.columnWidth(2) > user.editor.fontMetrics().horizontalAdvance("123456.7") + 8


def test_the_variables_view_helps_to_choose_when_none_is_ticked(user):
    user.click("None")
    user.tab("Variables")
    grid = user.table("Variables")
    assert column_texts(grid, 5) == ["0", "20", "0"] and column_texts(grid, 6) == ["0", "0", "20"]
    user.click_cell(grid, 1, 1)
    assert user.results.prepared.measured.names == ("Sr",)
    assert user.canvas("Distribution").scene.x.title == "Sr (ppm)"
