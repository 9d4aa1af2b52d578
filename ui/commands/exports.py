"""Everything that leaves the window as a file or by the clipboard."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from archclust.analysis.purpose import reports_clusters
from archclust.analysis.results import Results
from archclust.analysis.tables.shape import ResultTable
from archclust.engine.progress import ProgressMonitor
from archclust.figures.figure import Figure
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
ENDINGS = {"workbook": "results", "everything": "results", "newick": "tree"}  # of proposed file names
LONGEST_TITLE = 50  # letters of the project's title in such a name
CLIPBOARD_DPI = 300


def has_results(presenter: ProjectPresenter) -> bool:
    return bool(presenter.results)


def settled_results(presenter: ProjectPresenter) -> Results:
    """Waits until nothing is being computed, so that no draft or outdated result leaves the program."""
    wait_while(presenter.window, lambda: presenter.computing.job)
    return presenter.current_results()


def export_as(presenter: ProjectPresenter, kind: str) -> None:
    """Asks where to put one of EXPORTS, and writes it."""
    entry = EXPORTS[kind]
    stem = proposed_stem(presenter, ENDINGS.get(kind, kind))
    if entry.suffix:
        path = file_to_write(presenter.window, presenter.preferences, entry.title, stem, {entry.suffix: entry.title})
    else:
        path = folder_to_write(presenter.window, presenter.preferences, "Choose where to put the folder", stem)
    results = settled_results(presenter)
    wait_for(presenter.window, "Exporting", lambda monitor: export(kind, results, path, monitor))
    presenter.said.emit(f"Exported to {path}")


def export_figure(presenter: ProjectPresenter, figure: Figure | str, zoom: Zoom) -> None:
    """Opens the dialog in which a figure is set up for print, and then saved or copied. A text names a kept one."""
    dialog = FigureDialog(presenter, _completed(presenter), figure, zoom)
    dialog.copying.connect(lambda: presenter.run(copy_figure, dialog.figure, dialog.zoom))
    dialog.saving.connect(lambda: presenter.run(_save_figure, dialog))
    run_dialog(dialog)


def _save_figure(presenter: ProjectPresenter, dialog: FigureDialog) -> None:
    figure = dialog.figure
    zoom = dialog.zoom
    stem = proposed_stem(presenter, figure.title.lower())
    path = file_to_write(dialog, presenter.preferences, "Save the figure", stem, FIGURE_KINDS)
    results = settled_results(presenter)
    wait_for(dialog, "Printing", lambda _: write_bytes(path, figure_bytes(figure, results, path.suffix, zoom)))
    presenter.said.emit(f"Exported to {path}")
    dialog.accept()


def copy_figure(presenter: ProjectPresenter, figure: Figure, zoom: Zoom) -> None:
    """Puts the figure on the clipboard as an image."""
    results = settled_results(presenter)
    png = wait_for(presenter.window, "Printing", lambda _: figure_bytes(figure, results, ".png", zoom, CLIPBOARD_DPI))
    QApplication.clipboard().setImage(QImage.fromData(png))
    presenter.said.emit(f"Copied “{figure.title}” as an image of {CLIPBOARD_DPI} dpi.")


def show_methods(presenter: ProjectPresenter) -> None:
    """Shows the methods paragraph, and offers to copy it."""
    results = _completed(presenter)
    paragraph = methods_with_references(results, reports_clusters(results) or not presenter.shows_sourcing)
    text = QPlainTextEdit(paragraph, readOnly=True)
    text.setMinimumSize(em(52), em(28))
    about = "Written from the present recipe and data."
    ask_form(presenter.window, "Methods paragraph", about, {"": text}, "Copy", "Close")
    QApplication.clipboard().setText(paragraph)
    presenter.said.emit("Copied the methods paragraph.")


def save_csv(presenter: ProjectPresenter, table: ResultTable, rows: Ints, decimal: str) -> None:
    """Writes those rows of the table, with the separator that spreadsheets expect beside that decimal mark."""
    separator = ";" if decimal == "," else ","
    stem = proposed_stem(presenter, table.title.lower())
    path = file_to_write(presenter.window, presenter.preferences, "Save the table", stem, {".csv": "CSV"})

    def write(_: ProgressMonitor) -> None:
        write_bytes(path, table_text(table, separator, decimal, rows).encode("utf-8-sig"))

    wait_for(presenter.window, "Saving", write)
    presenter.said.emit(f"Exported to {path}")


def proposed_stem(presenter: ProjectPresenter, ending: str) -> str:
    return f"{presenter.project.title[:LONGEST_TITLE]} {ending}"


def _completed(presenter: ProjectPresenter) -> Results:
    results = settled_results(presenter)
    return wait_for(presenter.window, "Completing the results", lambda monitor: completed(results, monitor))
