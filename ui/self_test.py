"""`archclust --self-test`: finding groups and sourcing finds in the real window, in a scratch folder."""

import sys
import tempfile
import time
import traceback
from importlib.resources import files as package_files
from pathlib import Path

import docx
import numpy as np
import xlsxwriter
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from archclust.analysis.provenance import MEMBERSHIP
from archclust.analysis.results import STABILITY
from archclust.engine.agreement import adjusted_rand
from archclust.engine.stability import HIGHLY_STABLE
from archclust.io.importing import read_sheets
from archclust.publish.exports import export

from .application import make_application
from .commands import files, groups
from .commands.exports import settled_results
from .dialogs.importing import ImportDialog
from .dialogs.manual import TUTORIAL
from .dialogs.waiting import wait_for
from .preferences import Preferences
from .presenter import ProjectPresenter
from .theme import icon
from .views.canvas import Canvas
from .window import Window
from .workspace import TABS

MOST_SECONDS = 600  # the first run compiles


def self_test() -> int:
    """Runs the test, prints its verdict, and returns the exit status."""
    make_application()
    errors: list[BaseException] = []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        window = Window(Preferences(Path(scratch)))
        window.show()
        try:
            _main_job(window, Path(scratch))
        except Exception as error:
            errors.append(error)
        window.show_welcome()
        window.close()
        window.preferences.sync()
    if errors:
        for each in errors:
            traceback.print_exception(each)
        print("Self-test failed.")
        return 1
    print("Self-test passed.")
    return 0


def _main_job(window: Window, folder: Path) -> None:
    answering = QTimer(window, interval=50)
    answering.timeout.connect(_accept_import)
    answering.start()
    presenter = _open(window, _pottery_workbook(folder))
    _check_clusters(presenter)
    groups.from_clusters(presenter)
    _check_tabs(window)
    _check_resources(window)
    _check_export(presenter, folder / "results")
    _check_reopening(window, presenter, folder / "pottery.archclust")
    _check_text_file(folder / "finds.csv")
    _source_finds(window, folder / "sources")


def _source_finds(window: Window, folder: Path) -> None:
    files.show_example(window, "obsidian")
    presenter = window.presenter
    assert presenter
    _check_tabs(window)
    found = settled_results(presenter).pipeline.get(MEMBERSHIP)
    matched = set(found.matched[found.is_find].tolist())
    _expect(matched == set(range(len(found.groups) + 1)), "some finds match each source, and some match none")
    _check_export(presenter, folder)


def _open(window: Window, path: Path) -> ProjectPresenter:
    before = window.presenter
    files.open_path(window, path)
    if window.presenter is None or window.presenter is before:
        raise AssertionError(f"{path.name} did not open.")
    return window.presenter


def _check_clusters(presenter: ProjectPresenter) -> None:
    results = settled_results(presenter)
    _, regions = np.unique(presenter.project.table.column("Region").texts, return_inverse=True)
    _expect(results.is_own_partition, "the groups are found automatically")
    _expect(adjusted_rand(results.labels, regions + 1) == 1, "the clusters are the three regions")
    _expect(results.stability_at_k and results.stability_at_k.total > HIGHLY_STABLE, "they are highly stable")


def _check_tabs(window: Window) -> None:
    assert window.workspace
    for tab in TABS:
        page = window.workspace.tabs.turn_to(tab)
        _settle(window)
        in_sight = [canvas for canvas in page.findChildren(Canvas) if canvas.isVisible()]
        _expect(all(canvas.scene for canvas in in_sight), f"{tab.title} is drawn")


def _check_resources(window: Window) -> None:
    window.show_manual(TUTORIAL)
    _expect(window.manual and window.manual.page.toPlainText(), "the manual loads")
    _expect(not icon("archclust").pixmap(16).isNull(), "the icons load")


def _check_export(presenter: ProjectPresenter, folder: Path) -> None:
    results = settled_results(presenter)
    wait_for(presenter.window, "Exporting", lambda monitor: export("everything", results, folder, monitor))
    for name in ("results.xlsx", "report.pdf"):
        _expect((folder / name).stat().st_size > 0, f"{name} is exported")
    _expect(docx.Document(str(folder / "report.docx")).tables, "the Word report has its tables")


def _check_text_file(path: Path) -> None:
    """Telling a text's encoding takes a library's own data files."""
    path.write_text("Probe;Fundort;Rb (µg/g)\n1;Köln-Müngersdorf;88,5\n2;Großenhain;91,0\n", encoding="cp1252")
    (sheet,) = read_sheets(str(path))
    _expect(sheet.grid[0][-1] == "Rb (µg/g)", "a text file from Windows is read")


def _check_reopening(window: Window, presenter: ProjectPresenter, path: Path) -> None:
    labels = settled_results(presenter).labels
    files.save_to(presenter, path)
    reopened = settled_results(_open(window, path))
    _expect(np.array_equal(reopened.labels, labels) and reopened.find(STABILITY), "the project reopens as it was")


def _pottery_workbook(folder: Path) -> Path:
    (sheet,) = read_sheets(str(package_files("archclust_resources") / "examples" / "pottery.csv"))
    with xlsxwriter.Workbook(folder / "pottery.xlsx", {"strings_to_numbers": True}) as book:
        worksheet = book.add_worksheet()
        for number, row in enumerate(sheet.grid):
            worksheet.write_row(number, 0, row)
    return folder / "pottery.xlsx"


def _accept_import() -> None:
    dialog = QApplication.activeModalWidget()
    if isinstance(dialog, ImportDialog):
        dialog.accept()


def _settle(window: Window) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while True:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        if window.presenter and window.presenter.is_settled:
            return
        _expect(time.monotonic() < deadline, "the computing ends")


def _expect(holds: object, claim: str) -> None:
    if not holds:
        raise AssertionError(f"It is not so that {claim}.")
