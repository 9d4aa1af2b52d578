"""Each export, as the window, the command line and the API all make it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..analysis.methods_text import methods_paragraph, references
from ..analysis.provenance import MEMBERSHIP, PROJECTED
from ..analysis.results import DIAGNOSTICS, Results
from ..analysis.tables import TABLES
from ..engine.watch import Watch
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
    write: Callable[[Results, Path, Watch], None]


def export(kind: str, results: Results, path: Path, watch: Watch) -> None:
    work = results.work.watched(watch)
    work.get(DIAGNOSTICS)
    work.get(PROJECTED)
    with suppress(ArchClustError):  # with no groups that can be tested, those tables are left out
        work.get(MEMBERSHIP)
    EXPORTS[kind].write(results, path, watch)


def methods_with_references(results: Results) -> str:
    paragraph = methods_paragraph(results)
    return "\n\n".join([paragraph, *references(paragraph)]) + "\n"


def _workbook(results: Results, path: Path, watch: Watch) -> None:
    write_workbook(filter(None, (table(results) for table in TABLES.values())), cell_colour, path, watch)


def _figures(results: Results, path: Path, watch: Watch) -> None:
    from .figures import write_figures  # matplotlib loads only when something is printed

    write_figures(results, path, watch)


def _report(results: Results, path: Path, watch: Watch) -> None:
    from .report import write_report

    write_report(results, path, watch)


def _newick(results: Results, path: Path, watch: Watch) -> None:
    if not results.cuts_the_tree:
        raise ArchClustError("This method builds no tree. Choose Ward or a linkage to export one.")
    write_bytes(path, newick(results.tree, results.names.tolist()).encode())


def _everything(results: Results, folder: Path, watch: Watch) -> None:
    make_folder(folder)
    names = {
        "workbook": "results.xlsx",
        "figures": "figures",
        "report": "report.pdf",
        "methods": "methods.txt",
        "script": "repeat.py",
    }
    for kind, name in (names | ({"newick": "tree.nwk"} if results.cuts_the_tree else {})).items():
        EXPORTS[kind].write(results, folder / name, watch)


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
