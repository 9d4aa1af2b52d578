"""Each export, as the window, the command line and the API all make it.

Matplotlib is slow to load, so the modules that print are imported only when something is printed.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..analysis.baseline import BASELINE
from ..analysis.compare import COMPARISON
from ..analysis.methods_text import methods_paragraph
from ..analysis.provenance import MEMBERSHIP
from ..analysis.references import references
from ..analysis.results import STABILITY, Results
from ..analysis.sensitivity import SENSITIVITY
from ..analysis.tables import TABLES
from ..analysis.tables.data import imported
from ..engine.progress import ProgressMonitor
from ..figures.catalogue import FIGURES
from ..figures.figure import Figure
from ..figures.scene import Zoom
from ..figures.style import cell_colour
from ..io.plain_text import newick
from ..io.safe_write import replacing_together, write_bytes
from ..io.workbook import write_workbook
from ..model.messages import ArchClustError
from .script import write_script

SLOW_STUDIES = (STABILITY, BASELINE, COMPARISON, SENSITIVITY)  # an export includes them only if they have been run


@dataclass(frozen=True)
class Export:
    title: str
    suffix: str  # none for a folder
    write: Callable[[Results, Path, ProgressMonitor], None]


def export(kind: str, results: Results, path: Path, monitor: ProgressMonitor) -> None:
    """Write one of the `EXPORTS`."""
    EXPORTS[kind].write(completed(results, monitor), path, monitor)


def completed(results: Results, monitor: ProgressMonitor) -> Results:
    """Run every quick study that some table or figure needs, so that the results hold them."""
    pipeline = results.pipeline.monitored(monitor)
    needs = [stage for table in TABLES.values() for stage in table.needs]
    needs += [stage for figure in FIGURES.values() for stage in figure.needs]
    for stage in dict.fromkeys(needs):
        if stage is MEMBERSHIP:
            with suppress(ArchClustError):  # with no groups that can be tested, those tables are left out
                pipeline.get(stage)
        elif stage not in SLOW_STUDIES:
            pipeline.get(stage)
    return results


def figure_bytes(figure: Figure, results: Results, suffix: str, zoom: Zoom = None, dpi: int | None = None) -> bytes:
    """Print a figure as the kind of file that the suffix names."""
    from .figures import encode, print_figure

    return encode(print_figure(figure, results, zoom), suffix, dpi or results.project.page.dpi)


def methods_with_references(results: Results, with_clusters: bool = True) -> str:
    paragraph = methods_paragraph(results, with_clusters)
    return "\n\n".join([paragraph, *references(paragraph)]) + "\n"


def _workbook(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    built = (definition.build(results) for definition in TABLES.values())
    tables = [table for table in built if table]
    if results.project.steps:
        tables.extend(imported(batch) for batch in results.project.batches)
    write_workbook(tables, partial(cell_colour, view=results.project.view), path, monitor)


def _figures(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    from .figures import earlier_figures, write_figures

    with replacing_together(path, earlier_figures(path)) as drafts:
        write_figures(results, drafts, monitor)


def _report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    from .report import write_report

    write_report(results, path, monitor)


def _methods(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    write_bytes(path, methods_with_references(results).encode())


def _script(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    write_script(results, path)


def _newick(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    if not results.cuts_the_tree:
        raise ArchClustError("This method builds no tree. Choose Ward or a linkage to export one.")
    write_bytes(path, newick(results.tree, results.names.tolist()).encode())


def _everything(results: Results, folder: Path, monitor: ProgressMonitor) -> None:
    from .figures import earlier_figures, write_figures

    outdated = [*earlier_figures(folder / "figures"), *folder.glob("tree.nwk")]
    with replacing_together(folder, outdated) as drafts:
        _workbook(results, drafts / "results.xlsx", monitor)
        write_figures(results, drafts / "figures", monitor)
        _report(results, drafts / "report.pdf", monitor)
        _report(results, drafts / "report.docx", monitor)
        _methods(results, drafts / "methods.txt", monitor)
        _script(results, drafts / "repeat.py", monitor)
        if results.cuts_the_tree:
            _newick(results, drafts / "tree.nwk", monitor)


EXPORTS: Mapping[str, Export] = {
    "workbook": Export("Excel workbook", ".xlsx", _workbook),
    "report": Export("PDF report", ".pdf", _report),
    "word": Export("Word report", ".docx", _report),
    "figures": Export("All figures", "", _figures),
    "methods": Export("Methods paragraph", ".txt", _methods),
    "script": Export("Python script", ".py", _script),
    "newick": Export("Newick tree", ".nwk", _newick),
    "everything": Export("Everything", "", _everything),
}
