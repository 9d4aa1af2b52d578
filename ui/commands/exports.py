"""Everything that leaves the window as a file or by the clipboard."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from archclust.analysis.results import Results
from archclust.analysis.tables.shape import ResultTable
from archclust.figures.catalogue import Figure
from archclust.figures.scene import Zoom
from archclust.io.plain_text import table_text
from archclust.io.safe_write import write_bytes
from archclust.model.arrays import Ints
from archclust.publish.exports import EXPORTS, completed, export, figure_bytes, methods_with_references

from ..dialogs.figure import FigureDialog
from ..dialogs.form import ask_form
from ..dialogs.messages import run_dialog
from ..dialogs.paths import file_to_write, folder_to_write
from ..dialogs.waiting import wait_for, wait_while
from ..presenter import ProjectPresenter
from ..theme import em

FIGURE_KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG image", ".tif": "TIFF image", ".tiff": "TIFF image"}
ENDINGS = {"workbook": "results", "everything": "results", "newick": "tree"}
CLIPBOARD_DPI = 300


def has_results(presenter: ProjectPresenter) -> bool:
    return bool(presenter.results)


def settled_results(presenter: ProjectPresenter) -> Results:
    """Once nothing is being computed any more, so that no draft or outdated result leaves the program."""
    wait_while(presenter.window, lambda: presenter.computing.job)
    return presenter.current_results()


def export_as(presenter: ProjectPresenter, kind: str) -> None:
    entry, stem = EXPORTS[kind], f"{presenter.project.title[:60]} {ENDINGS.get(kind, kind)}"
    if entry.suffix:
        path = file_to_write(presenter.window, presenter.preferences, entry.title, stem, {entry.suffix: entry.title})
    else:
        path = folder_to_write(presenter.window, presenter.preferences, "Choose where to put the folder", stem)
    results = settled_results(presenter)
    wait_for(presenter.window, "Exporting", lambda monitor: export(kind, results, path, monitor))
    presenter.said.emit(f"Exported to {path}")


def export_figure(presenter: ProjectPresenter, figure: Figure, zoom: Zoom) -> None:
    dialog = FigureDialog(presenter, _completed(presenter), figure, zoom)
    dialog.copying.connect(lambda: presenter.run(copy_figure, dialog.figure, dialog.zoom))
    dialog.saving.connect(lambda: presenter.run(_save_figure, dialog))
    run_dialog(dialog)


def _save_figure(presenter: ProjectPresenter, dialog: FigureDialog) -> None:
    stem, figure, zoom = f"{presenter.project.title[:50]} {dialog.figure.title.lower()}", dialog.figure, dialog.zoom
    path, results = (
        file_to_write(dialog, presenter.preferences, "Save the figure", stem, FIGURE_KINDS),
        settled_results(presenter),
    )
    wait_for(dialog, "Printing", lambda _: write_bytes(path, figure_bytes(figure, results, path.suffix, zoom)))
    presenter.said.emit(f"Exported to {path}")
    dialog.accept()


def copy_figure(presenter: ProjectPresenter, figure: Figure, zoom: Zoom) -> None:
    results = settled_results(presenter)
    png = wait_for(presenter.window, "Printing", lambda _: figure_bytes(figure, results, ".png", zoom, CLIPBOARD_DPI))
    QApplication.clipboard().setImage(QImage.fromData(png))
    presenter.said.emit(f"Copied “{figure.title}” as an image of {CLIPBOARD_DPI} dpi.")


def show_methods(presenter: ProjectPresenter) -> None:
    text = QPlainTextEdit(methods_with_references(_completed(presenter)), readOnly=True)
    text.setMinimumSize(em(52), em(28))
    ask_form(
        presenter.window, "Methods paragraph", "Written from the present recipe and data.", {"": text}, "Copy", "Close"
    )
    QApplication.clipboard().setText(text.toPlainText())
    presenter.said.emit("Copied the methods paragraph.")


def save_csv(presenter: ProjectPresenter, table: ResultTable, rows: Ints, decimal: str) -> None:
    """With the marks that this computer's spreadsheets expect."""
    stem, separator = f"{presenter.project.title[:50]} {table.title.lower()}", ";" if decimal == "," else ","
    path = file_to_write(presenter.window, presenter.preferences, "Save the table", stem, {".csv": "CSV"})
    wait_for(
        presenter.window,
        "Saving",
        lambda _: write_bytes(path, table_text(table, separator, decimal, rows).encode("utf-8-sig")),
    )
    presenter.said.emit(f"Exported to {path}")


def _completed(presenter: ProjectPresenter) -> Results:
    results = settled_results(presenter)
    return wait_for(presenter.window, "Completing the results", lambda monitor: completed(results, monitor))
