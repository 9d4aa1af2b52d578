"""Each export, as the window, the command line and the API all make it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..analysis.methods_text import methods_paragraph, references
from ..analysis.provenance import MEMBERSHIP, PROJECTED
from ..analysis.results import DIAGNOSTICS, Results
from ..analysis.tables import TABLES
from ..analysis.tables.data import imported
from ..engine.progress import ProgressMonitor
from ..figures.catalogue import Figure
from ..figures.scene import Zoom
from ..figures.style import cell_colour
from ..io.plain_text import newick
from ..io.safe_write import make_folder, write_bytes
from ..io.workbook import write_workbook
from ..model.messages import ArchClustError
from .script import write_script


@dataclass(frozen=True)
class Export:
    title: str
    suffix: str  # none for a folder
    write: Callable[[Results, Path, ProgressMonitor], None]


def export(kind: str, results: Results, path: Path, monitor: ProgressMonitor) -> None:
    EXPORTS[kind].write(completed(results, monitor), path, monitor)


def completed(results: Results, monitor: ProgressMonitor) -> Results:
    """With the quick studies that the tables and figures draw on."""
    pipeline = results.pipeline.monitored(monitor)
    pipeline.get(DIAGNOSTICS)
    pipeline.get(PROJECTED)
    with suppress(ArchClustError):  # with no groups that can be tested, those tables are left out
        pipeline.get(MEMBERSHIP)
    return results


def figure_bytes(figure: Figure, results: Results, suffix: str, zoom: Zoom = None, dpi: int | None = None) -> bytes:
    from .figures import encode, print_figure  # matplotlib loads only when something is printed

    page = results.project.page
    return encode(print_figure(figure.build, results, page, zoom), suffix, dpi or page.dpi)


def figure_preview(figure: Figure, results: Results, zoom: Zoom, width: float, height: float) -> tuple[bytes, float]:
    """A PNG that fits the given pixels, or only their width if the figure has grown; and its height in mm."""
    from .figures import print_figure
    from .printer import POINTS_IN_MM

    page = results.project.page
    paper = print_figure(figure.build, results, page, zoom)
    dpi = 25.4 * min(width / page.width, height / page.height)
    return paper.encoded("png", min(max(dpi, 10), 72 * 30_000 / paper.height)), paper.height / POINTS_IN_MM


def methods_with_references(results: Results) -> str:
    paragraph = methods_paragraph(results)
    return "\n\n".join([paragraph, *references(paragraph)]) + "\n"


def _workbook(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    tables = [found for table in TABLES.values() if (found := table(results))]
    if results.project.history:
        tables += map(imported, results.project.sources)
    write_workbook(tables, cell_colour, path, monitor)


def _figures(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    from .figures import write_figures

    write_figures(results, path, monitor)


def _report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    from .report import write_report

    write_report(results, path, monitor)


def _newick(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    if not results.cuts_the_tree:
        raise ArchClustError("This method builds no tree. Choose Ward or a linkage to export one.")
    write_bytes(path, newick(results.tree, results.names.tolist()).encode())


def _everything(results: Results, folder: Path, monitor: ProgressMonitor) -> None:
    make_folder(folder)
    names = {
        "workbook": "results.xlsx",
        "figures": "figures",
        "report": "report.pdf",
        "methods": "methods.txt",
        "script": "repeat.py",
    }
    for kind, name in (names | ({"newick": "tree.nwk"} if results.cuts_the_tree else {})).items():
        EXPORTS[kind].write(results, folder / name, monitor)


EXPORTS: Mapping[str, Export] = {
    "workbook": Export("Excel workbook", ".xlsx", _workbook),
    "report": Export("PDF report", ".pdf", _report),
    "figures": Export("All figures", "", _figures),
    "methods": Export(
        "Methods paragraph", ".txt", lambda r, path, _: write_bytes(path, methods_with_references(r).encode())
    ),
    "script": Export("Python script", ".py", lambda results, path, _: write_script(results, path)),
    "newick": Export("Newick tree", ".nwk", _newick),
    "everything": Export("Everything", "", _everything),
}
