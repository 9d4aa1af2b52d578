"""`archclust --self-test`: the main job in the real window, on the pottery example, in a scratch folder."""

import sys
import tempfile
import time
import traceback
from importlib.resources import files as package_files
from pathlib import Path

import numpy as np
import xlsxwriter
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from archclust.analysis.results import STABILITY
from archclust.engine.agreement import adjusted_rand
from archclust.io.importing import read_sheets
from archclust.publish.exports import export

from .application import make_application
from .commands import files, groups
from .commands.exports import settled_results
from .dialogs.importing import ImportDialog
from .dialogs.waiting import wait_for
from .preferences import Preferences
from .theme import icon
from .views.canvas import Canvas
from .window import Window
from .workspace import TABS

MOST_SECONDS = 600  # the first run compiles


def self_test() -> int:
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
    for each in errors:
        traceback.print_exception(each)
    print("Self-test failed." if errors else "Self-test passed.")
    return int(bool(errors))


def _main_job(window: Window, folder: Path) -> None:
    answering = QTimer(window, interval=50)
    answering.timeout.connect(_accept_import)
    answering.start()
    files.open_path(window, _pottery_workbook(folder))
    presenter, workspace = window.presenter, window.workspace
    _expect(presenter and workspace, "the workbook opens")
    assert presenter and workspace
    presenter.choose_k(3)
    results = settled_results(presenter)
    regions = np.unique(presenter.project.table.column("Region").texts, return_inverse=True)[1] + 1
    _expect(adjusted_rand(results.labels, regions) == 1, "the clusters are the three regions")
    _expect(results.stability_at_k and results.stability_at_k.total > 0.85, "they are stable")
    groups.from_clusters(presenter)
    for tab in TABS:
        page = workspace.tabs.turn_to(tab)
        _settle(window)
        _expect(
            all(canvas.scene for canvas in page.findChildren(Canvas) if canvas.isVisible()), f"{tab.title} is drawn"
        )
    window.show_manual("tutorial.md")
    _expect(
        window.manual and window.manual.page.toPlainText() and not icon("archclust").pixmap(16).isNull(),
        "resources load",
    )

    results = settled_results(presenter)
    wait_for(window, "Exporting", lambda monitor: export("everything", results, folder / "results", monitor))
    _expect(all((folder / "results" / name).stat().st_size for name in ("results.xlsx", "report.pdf")), "it exports")
    files.save_to(presenter, folder / "pottery.archclust")
    files.open_path(window, folder / "pottery.archclust")
    assert window.presenter
    reopened = settled_results(window.presenter)
    _expect(np.array_equal(reopened.labels, results.labels) and reopened.find(STABILITY), "the project reopens")


def _pottery_workbook(folder: Path) -> Path:
    (sheet,) = read_sheets(str(package_files("archclust_resources") / "examples" / "pottery.csv"))
    with xlsxwriter.Workbook(folder / "pottery.xlsx", {"strings_to_numbers": True}) as book:
        worksheet = book.add_worksheet()
        for number, row in enumerate(sheet.grid):
            worksheet.write_row(number, 0, row)
    return folder / "pottery.xlsx"


def _accept_import() -> None:
    if isinstance(dialog := QApplication.activeModalWidget(), ImportDialog):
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
