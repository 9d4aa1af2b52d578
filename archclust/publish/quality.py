"""The results of quality control by themselves. They need no clustering, as a run of standards has none."""

from pathlib import Path

from ..analysis.methods_data import preparation_sentences
from ..analysis.pipeline import Pipeline
from ..analysis.quality.words import headline, quality_notes
from ..analysis.spaces import PREPARED
from ..analysis.tables import quality
from ..analysis.tables.shape import Field, ResultTable
from ..engine.progress import ProgressMonitor
from ..engine.transforms import Frame
from ..figures.quality import QUALITY_FIGURES, QualityFigure
from ..figures.scene import NothingToDraw
from ..figures.style import cell_colour
from ..io.safe_write import make_folder, write_bytes
from ..io.workbook import write_workbook
from ..model.messages import ArchClustError
from ..model.project import Project


def quality_tables(project: Project) -> dict[str, ResultTable]:
    """Make every table that applies, by the name that scripts use."""
    tables = {"elements": quality.elements(project, _values_in_use(project))}
    tables |= {name: build(project) for name, build in quality.OF_A_PROJECT.items()}
    return {name: table for name, table in tables.items() if table}


def quality_methods(project: Project) -> str:
    """Write how the table was prepared and checked."""
    return " ".join(preparation_sentences(project))


def write_quality_workbook(project: Project, path: Path, monitor: ProgressMonitor) -> None:
    """Write the tables, the notes and the methods, as a paper's supplement."""
    notes = [headline(project), *(note.text for note in quality_notes(project)), quality_methods(project)]
    tables = [
        *quality_tables(project).values(),
        ResultTable("Notes", [Field("Note", [each for each in notes if each])]),
    ]
    write_workbook(tables, cell_colour, path, monitor)


def write_quality_figures(project: Project, folder: Path) -> None:
    """Save each figure that can be drawn, as PDF and SVG."""
    from .figures import FOLDER_SUFFIXES  # Matplotlib is slow to load
    from .printer import print_style

    make_folder(folder)
    for name, figure in QUALITY_FIGURES.items():
        try:
            figure.draw(project, print_style(project.page))
        except NothingToDraw:
            continue
        for suffix in FOLDER_SUFFIXES:
            write_bytes(folder / f"{name}{suffix}", quality_figure_bytes(figure, project, suffix))


def quality_figure_bytes(figure: QualityFigure, project: Project, suffix: str) -> bytes:
    """Print a figure on the project's page, as the kind of file that the suffix names."""
    from .figures import FittedScene, encode, printed
    from .printer import POINTS_IN_MM, print_style

    page = project.page
    try:
        scene = figure.draw(project, print_style(page))
    except NothingToDraw as reason:
        raise ArchClustError(f"This figure cannot be drawn. {reason}") from reason
    paper = printed(FittedScene(scene, page.width * POINTS_IN_MM, page.height * POINTS_IN_MM))
    return encode(paper, suffix, page.dpi)


def _values_in_use(project: Project) -> Frame | None:
    """None where nothing can be clustered, which is no obstacle to the other figures."""
    try:
        return Pipeline(project).get(PREPARED).measured
    except ArchClustError:
        return None
