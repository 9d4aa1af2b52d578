"""Figures as files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..analysis.references import references
from ..analysis.results import Results
from ..engine.progress import ProgressMonitor
from ..figures.catalogue import FIGURES, scene_of
from ..figures.figure import Figure
from ..figures.growing import rows_height, rows_in_sight
from ..figures.kept import kept_figures
from ..figures.layout import compose
from ..figures.scene import NothingToDraw, Scene, Zoom
from ..figures.style import Style
from ..io.safe_write import make_folder, refusal, write_bytes
from ..model.groups import unused_name
from ..model.messages import ArchClustError, listing
from .printer import BITMAP_OPTIONS, POINTS_IN_MM, Paper, print_style

KINDS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}
FOLDER_SUFFIXES = (".pdf", ".svg")
MOST_ROWS_LABELLED = 500
JOURNAL_PAGE_HEIGHT = 240  # mm
NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*.\x00-\x1f]')
LONGEST_STEM = 60  # letters of a kept figure's name in that of its file
MOST_PIXELS = 200_000_000
LEAST_DPI = 10
VECTOR_DPI = 300  # of any bitmap inside a PDF or an SVG


@dataclass(frozen=True, eq=False)
class FittedScene:
    """A figure's scene for print, with the size of its page in points."""

    scene: Scene
    width: float
    height: float
    height_for_names: float = 0  # that the names of its rows would need, if they had to be left out


def print_figure(figure: Figure, results: Results, zoom: Zoom = None) -> Paper:
    """Draw a figure on the project's page."""
    return printed(fitted_scene(figure, results, zoom), zoom)


def printed(fitted: FittedScene, zoom: Zoom = None) -> Paper:
    paper = Paper(fitted.width, fitted.height, fitted.scene.style)
    paper.put_picture(compose(fitted.scene, fitted.width, fitted.height, zoom))
    return paper


def fitted_scene(figure: Figure, results: Results, zoom: Zoom = None) -> FittedScene:
    """Build a figure for the project's page. It grows until each named row has its line, if a journal's page allows."""
    page = results.project.page
    if not (20 <= page.width <= 2000 and 20 <= page.height <= 2000 and 3 <= page.font_size <= 36):
        raise ArchClustError("A figure must be from 20 to 2,000 mm each way, with type of 3 to 36 points.")
    style = print_style(page)
    scene = _scene(figure, results, style)
    width = page.width * POINTS_IN_MM
    height = (figure.own_height or page.height) * POINTS_IN_MM
    if not style.labels or not scene.rows:
        return FittedScene(scene, width, height)
    needed = rows_height(scene, width, height, zoom)
    may_grow = page.grows and rows_in_sight(scene, zoom) <= MOST_ROWS_LABELLED
    if may_grow or not figure.names_rows or needed <= max(height, JOURNAL_PAGE_HEIGHT * POINTS_IN_MM):
        return FittedScene(scene, width, grown_height(scene, width, height, zoom))
    return FittedScene(_scene(figure, results, replace(style, labels=False)), width, height, needed)


def _scene(figure: Figure, results: Results, style: Style) -> Scene:
    try:
        return scene_of(figure, results, style)
    except NothingToDraw as reason:
        raise ArchClustError(f"This figure cannot be drawn. {reason}") from reason


def grown_height(scene: Scene, width: float, height: float, zoom: Zoom = None) -> float:
    """Give the height at which each of the scene's rows has a line of text, unless they are too many to name."""
    if not scene.style.labels or rows_in_sight(scene, zoom) > MOST_ROWS_LABELLED:
        return height
    return rows_height(scene, width, height, zoom)


def encode(paper: Paper, suffix: str, dpi: int) -> bytes:
    """Give the bytes of the kind of file that the suffix names."""
    kind = KINDS.get(suffix.lower())
    if not kind:
        raise ArchClustError(
            f"A figure cannot be saved as “{suffix}”. End its name with one of {listing(list(KINDS))}."
        )
    if dpi < LEAST_DPI:
        raise ArchClustError(f"At {dpi} dpi this image would be too small. Choose another dpi, or save it as PDF.")
    if kind not in BITMAP_OPTIONS:
        return paper.encoded(kind, VECTOR_DPI)
    if paper.width * paper.height * (dpi / 72) ** 2 > MOST_PIXELS:
        raise ArchClustError(f"At {dpi} dpi this image would be too large. Choose another dpi, or save it as PDF.")
    return paper.encoded(kind, dpi)


def drawable(results: Results) -> Iterator[str]:
    """Name the figures that belong in the folder of figures."""
    for name, figure in FIGURES.items():
        if figure.exported_if and not figure.exported_if(results):
            continue
        if can_be_drawn(figure, results):
            yield name


def can_be_drawn(figure: Figure, results: Results) -> bool:
    return not _why_not_drawn(figure, results)


def _why_not_drawn(figure: Figure, results: Results) -> str:
    try:
        figure.build(results, print_style(results.project.page))
    except NothingToDraw as reason:
        return str(reason)
    return ""


def write_figures(results: Results, folder: Path, monitor: ProgressMonitor) -> None:
    """Save every drawable figure in the folder, those that the user has kept too, and a file of their captions."""
    make_folder(folder)
    figures = {name: FIGURES[name] for name in drawable(results)}
    captions = []
    for title, figure in kept_figures(results.project).items():
        stem = NOT_IN_A_FILE_NAME.sub("-", title.lower())[:LONGEST_STEM]
        if reason := _why_not_drawn(figure, results):
            captions.append(f"“{title}” could not be drawn. {reason}\n")
        else:
            figures[unused_name(f"kept {stem}", figures)] = figure
    for done, (name, figure) in enumerate(figures.items()):
        monitor.report("Drawing the figures", done / len(figures))
        fitted = fitted_scene(figure, results)
        paper = printed(fitted)
        for suffix in FOLDER_SUFFIXES:
            write_bytes(folder / f"{name}{suffix}", encode(paper, suffix, results.project.page.dpi))
        captions.append(f"{name}: {figure.title}. {figure.caption_for(fitted.scene)}\n")
    cited_works = [f"{work}\n" for work in references(" ".join(captions))]
    write_bytes(folder / "captions.txt", "\n".join([*captions, *cited_works]).encode())


def earlier_figures(folder: Path) -> list[Path]:
    """List the figures of an earlier export, which would pass for those of these results. The user's own are none."""
    stems = {*FIGURES, *(path.stem for path in folder.glob("kept *"))}
    paths = [folder / f"{stem}{suffix}" for stem in sorted(stems) for suffix in FOLDER_SUFFIXES]
    return [path for path in paths if path.is_file() and _is_ours(path)]


def _is_ours(path: Path) -> bool:
    try:
        return b"ArchClust" in path.read_bytes()
    except OSError as error:
        raise refusal(path, error) from error
