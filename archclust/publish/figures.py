"""Figures as files."""

from collections.abc import Iterator
from pathlib import Path

from ..analysis.results import Results
from ..engine.progress import ProgressMonitor
from ..figures.catalogue import FIGURES
from ..figures.figure import Figure
from ..figures.layout import compose, viewport
from ..figures.scene import NothingToDraw, Scene, Zoom
from ..io.safe_write import make_folder, write_bytes
from ..model.messages import ArchClustError, listing
from .printer import POINTS_IN_MM, Paper, print_style

KINDS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}
BITMAP_KINDS = ("png", "tiff")
FOLDER_SUFFIXES = (".pdf", ".svg")
MOST_ROWS_LABELLED = 500
MOST_PIXELS = 200_000_000
LEAST_DPI = 10
VECTOR_DPI = 300  # of any bitmap inside a PDF or an SVG


def print_figure(figure: Figure, results: Results, zoom: Zoom = None) -> Paper:
    """Draw a figure at the size of the project's page, except that it grows until each named row has its line."""
    page = results.project.page
    if not (20 <= page.width <= 2000 and 20 <= page.height <= 2000 and 3 <= page.font_size <= 36):
        raise ArchClustError("A figure must be from 20 to 2,000 mm each way, with type of 3 to 36 points.")
    try:
        scene = figure.build(results, print_style(page))
    except NothingToDraw as reason:
        raise ArchClustError(f"This figure cannot be drawn. {reason}") from reason
    width = page.width * POINTS_IN_MM
    height = grown_height(scene, width, page.height * POINTS_IN_MM, zoom)
    paper = Paper(width, height, scene.style)
    paper.put_picture(compose(scene, width, height, zoom))
    return paper


def grown_height(scene: Scene, width: float, height: float, zoom: Zoom = None) -> float:
    """Give the height at which each of the scene's rows has a line of text, and at least `height`."""
    rows: float = scene.rows
    if zoom and scene.rows:
        bottom, top = zoom[1]
        rows = abs(top - bottom)
    if not scene.style.labels or not 0 < rows <= MOST_ROWS_LABELLED:
        return height
    shortfall = rows * scene.style.row - viewport(scene, width, height).height
    return height + max(shortfall, 0)


def encode(paper: Paper, suffix: str, dpi: int) -> bytes:
    """Give the bytes of the kind of file that the suffix names."""
    kind = KINDS.get(suffix.lower())
    if not kind:
        raise ArchClustError(
            f"A figure cannot be saved as “{suffix}”. End its name with one of {listing(list(KINDS))}."
        )
    if dpi < LEAST_DPI:
        raise ArchClustError(f"At {dpi} dpi this image would be too small. Choose another dpi, or save it as PDF.")
    if kind not in BITMAP_KINDS:
        return paper.encoded(kind, VECTOR_DPI)
    if paper.width * paper.height * (dpi / 72) ** 2 > MOST_PIXELS:
        raise ArchClustError(f"At {dpi} dpi this image would be too large. Choose another dpi, or save it as PDF.")
    return paper.encoded(kind, dpi)


def drawable(results: Results) -> Iterator[str]:
    """Name the figures that belong in the report and in the folder of figures."""
    for name, figure in FIGURES.items():
        if figure.exported_if and not figure.exported_if(results):
            continue
        try:
            figure.build(results, print_style(results.project.page))
        except NothingToDraw:
            continue
        yield name


def write_figures(results: Results, folder: Path, monitor: ProgressMonitor) -> None:
    """Save every drawable figure in the folder."""
    make_folder(folder)
    names = list(drawable(results))
    for done, name in enumerate(names):
        monitor.report("Drawing the figures", done / len(names))
        paper = print_figure(FIGURES[name], results)
        for suffix in FOLDER_SUFFIXES:
            write_bytes(folder / f"{name}{suffix}", encode(paper, suffix, results.project.page.dpi))
    for name in FIGURES.keys() - names:
        for suffix in FOLDER_SUFFIXES:
            _set_aside(folder / f"{name}{suffix}")


def _set_aside(path: Path) -> None:
    """A figure left from an earlier export would pass for one of these results. The user's own files stay."""
    if path.is_file() and b"ArchClust" in path.read_bytes():
        make_folder(path.parent / "earlier")
        write_bytes(path.parent / "earlier" / path.name, path.read_bytes())
        path.unlink()
