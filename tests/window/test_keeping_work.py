import shutil
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from archclust.analysis.saved import collect
from archclust.controller import computing
from archclust.io.project_file import open_project
from archclust.model.project import Project
from tests.window.user import CTRL
from ui.commands.recovery import offer_recovery
from ui.dialogs.manual import PAGES
from ui.errors import ErrorReporter


@pytest.fixture
def edited(pottery):
    pottery.enter("Number of clusters", "5")
    pottery.file = pottery.folder / "work.archclust"
    return pottery


def autosave(user):
    user.window.autosave.save()
    user.qtbot.waitUntil(lambda: not user.window.autosave.is_busy)
    return user.window.autosave.copy.path


def test_closing_asks_about_unsaved_changes(edited):
    edited.will("Cancel")
    assert not edited.window.close() and edited.project.recipe.k == 5
    edited.will("Save")
    assert edited.window.close() and open_project(edited.file)[0].recipe.k == 5


def test_a_cancelled_or_failed_save_keeps_the_project_open(edited):
    edited.file = None
    edited.will("Save")
    edited.example("Protein")
    edited.file = edited.folder / "gone" / "work.archclust"
    edited.will("Save", "OK")
    edited.example("Protein")
    assert edited.project.recipe.k == 5 and edited.window.isWindowModified()


def test_a_project_changed_on_disk_is_not_overwritten_unasked(edited):
    path = edited.file
    edited.press(Qt.Key.Key_S, CTRL)
    path.write_bytes(b"a colleague's work")
    edited.file = edited.folder / "mine.archclust"
    edited.will("Save under another name…")
    edited.press(Qt.Key.Key_S, CTRL)
    assert path.read_bytes() == b"a colleague's work" and open_project(edited.file)[0].recipe.k == 5


def test_work_is_recovered_after_a_crash(edited):
    copy = autosave(edited)
    edited.window.run(offer_recovery)  # its owner is alive, so nothing is offered
    shutil.copy(copy, copy.with_stem("crashed"))
    edited.window.show_welcome()
    assert not copy.exists()
    edited.will("Later", "Recover it")
    edited.window.run(offer_recovery)
    edited.window.run(offer_recovery)
    edited.settle()
    assert edited.project.recipe.k == 5 and edited.window.isWindowModified()
    assert edited.window.autosave.copy.path.exists()


def crash(user):
    """Leaves the autosave folder as a killed program would."""
    folder = autosave(user).parent
    left = {path: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}
    user.window.show_welcome()
    for path, content in left.items():
        path.write_bytes(content)


def recover(user):
    user.will("Recover it")
    user.window.run(offer_recovery)
    user.settle()


def test_recovered_work_belongs_to_its_file_again_even_after_a_second_crash(edited):
    edited.press(Qt.Key.Key_S, CTRL)
    edited.enter("Number of clusters", "6")
    for _ in range(2):
        crash(edited)
        recover(edited)
    assert edited.presenter.controller.path == edited.file
    edited.press(Qt.Key.Key_S, CTRL)
    assert open_project(edited.file)[0].recipe.k == 6


@pytest.mark.parametrize("colleague_is_first", [True, False])
def test_recovered_work_does_not_overwrite_a_colleagues_save_unasked(edited, colleague_is_first):
    shared = edited.file
    edited.press(Qt.Key.Key_S, CTRL)
    edited.enter("Number of clusters", "6")
    if colleague_is_first:
        shared.write_bytes(b"a colleague's work")
    crash(edited)
    if not colleague_is_first:
        shared.write_bytes(b"a colleague's work")
    recover(edited)
    edited.file = edited.folder / "mine.archclust"
    edited.will("Save under another name…")
    edited.press(Qt.Key.Key_S, CTRL)
    assert "changed by someone else" in edited.messages[-1]
    assert shared.read_bytes() == b"a colleague's work"
    assert open_project(edited.file)[0].recipe.k == 6


def test_the_autosave_goes_once_the_work_is_saved(edited):
    assert autosave(edited).exists()
    edited.press(Qt.Key.Key_S, CTRL)
    assert not edited.window.autosave.copy.path.exists()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_gives_one_dialog_and_a_log_and_the_work_can_be_saved(edited, monkeypatch):
    log = edited.folder / "errors.log"
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(edited.window, log))
    monkeypatch.setattr(computing, "analyse", lambda *_: 1 / 0)
    edited.will("OK")
    edited.enter("Number of clusters", "4")
    edited.enter("Number of clusters", "6")
    edited.qtbot.waitUntil(lambda: not edited.answers and not QApplication.activeModalWidget())
    edited.settle()
    assert len(edited.messages) == 1 and "ZeroDivisionError" in log.read_text()
    edited.press(Qt.Key.Key_S, CTRL)
    assert open_project(edited.file)[0].recipe.k == 6


def test_f1_opens_the_manual_at_the_page_for_the_tab(pottery):
    pottery.tab("Stability")
    pottery.press(Qt.Key.Key_F1)
    manual = pottery.window.manual
    assert manual.contents.currentItem().text() == "Reading stability"
    for name in PAGES:
        manual.open_page(name)
        assert len(manual.page.toPlainText()) > 500, name
    manual.close()


def test_a_cell_that_is_still_being_typed_is_saved(edited):
    edited.tab("Data")
    edited.click_cell(edited.editor, 0, 3)
    QTest.keyClicks(edited.editor, "7")
    edited.press(Qt.Key.Key_S, CTRL)
    assert open_project(edited.file)[0].table.columns[3].values[0] == 7


def test_an_analysis_keeps_its_results_however_long_another_is_worked_on(edited):
    edited.will("OK")
    edited.menu("Analysis", "New analysis")
    for seed in range(2, 10):
        edited.presenter.edit("Seed", Project.with_recipe, seed=seed, replicates=5)
        edited.settle()
    edited.press(Qt.Key.Key_S, CTRL)
    saved = [result for results in collect(*open_project(edited.file)) for result in results]
    assert [result.outcome.replicates for result in saved if result.stage == "stability"] == [50, 5]
