"""Figures as files."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ..analysis.results import Results
from ..engine.progress import ProgressMonitor
from ..figures.catalogue import FIGURES
from ..figures.layout import compose, viewport
from ..figures.scene import NothingToDraw, Scene, Zoom
from ..figures.style import Style
from ..io.safe_write import make_folder, write_bytes
from ..model.messages import ArchClustError, listing
from ..model.view import Page
from .printer import POINTS_IN_MM, Paper, print_style

Build = Callable[[Results, Style], Scene]

KINDS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}
MOST_ROWS_LABELLED = 500
MOST_PIXELS = 200_000_000


def print_figure(build: Build, results: Results, page: Page, zoom: Zoom = None) -> Paper:
    """At the page's size, except that a labelled dendrogram grows until each label has its line."""
    if not (min(page.width, page.height) >= 20 and max(page.width, page.height) <= 2000 and 3 <= page.font_size <= 36):
        raise ArchClustError("A figure must be from 20 to 2,000 mm each way, with type of 3 to 36 points.")
    try:
        scene = build(results, print_style(page))
    except NothingToDraw as reason:
        raise ArchClustError(f"This figure cannot be drawn. {reason}") from reason
    width = page.width * POINTS_IN_MM
    height = grown_height(scene, width, page.height * POINTS_IN_MM, zoom)
    paper = Paper(width, height, scene.style)
    paper.put_picture(compose(scene, width, height, zoom))
    return paper


def grown_height(scene: Scene, width: float, height: float, zoom: Zoom = None) -> float:
    rows = abs(zoom[1][1] - zoom[1][0]) if zoom and scene.rows else scene.rows
    if not scene.style.labels or not 0 < rows <= MOST_ROWS_LABELLED:
        return height
    return height + max(rows * scene.style.row - viewport(scene, width, height).height, 0)


def encode(paper: Paper, suffix: str, dpi: int) -> bytes:
    kind = KINDS.get(suffix.lower())
    if not kind:
        raise ArchClustError(
            f"A figure cannot be saved as “{suffix}”. End its name with one of {listing(list(KINDS))}."
        )
    is_bitmap = kind in ("png", "tiff")
    if dpi < 10 or (is_bitmap and paper.width * paper.height * (dpi / 72) ** 2 > MOST_PIXELS):
        raise ArchClustError(
            f"At {dpi} dpi this image would be too {'small' if dpi < 10 else 'large'}. "
            "Choose another dpi, or save it as PDF."
        )
    return paper.encoded(kind, dpi if is_bitmap else 300)


def drawable(results: Results) -> Iterator[str]:
    """The figures that these results have. A grid or a triangle of elements counts only once they were chosen."""
    for name, figure in FIGURES.items():
        try:
            figure.build(results, print_style(results.project.page))
        except NothingToDraw:
            continue
        if name not in ("pairs", "ternary") or len(results.project.view.elements) > 2:
            yield name


def write_figures(results: Results, folder: Path, monitor: ProgressMonitor) -> None:
    make_folder(folder)
    names, page = list(drawable(results)), results.project.page
    for done, name in enumerate(names):
        monitor.report("Drawing the figures", done / len(names))
        paper = print_figure(FIGURES[name].build, results, page)
        for suffix in (".pdf", ".svg"):
            write_bytes(folder / f"{name}{suffix}", encode(paper, suffix, page.dpi))
    # A figure of an earlier export would pass for one of these results.
    for earlier in (folder / f"{name}{suffix}" for name in FIGURES if name not in names for suffix in (".pdf", ".svg")):
        if earlier.is_file() and b"ArchClust" in earlier.read_bytes():
            make_folder(folder / "earlier")
            write_bytes(folder / "earlier" / earlier.name, earlier.read_bytes())
            earlier.unlink()
