"""The report: its ticked sections as one document, with numbered figures and tables, for Word or as a PDF."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analysis.references import references
from ..analysis.results import Results
from ..analysis.tables.shape import ResultTable
from ..engine.progress import ProgressMonitor
from ..figures.figure import Figure
from ..figures.kept import is_kept
from ..figures.legend import height_for_one_column
from ..figures.scene import Zoom
from ..io.safe_write import replacing
from ..model.messages import ArchClustError
from .document import (
    PAGE_HEIGHT,
    TABLE_TYPE,
    TEXT_WIDTH,
    Block,
    Document,
    Paragraph,
    PrintedFigure,
    printed_tables,
)
from .figures import FittedScene, can_be_drawn, fitted_scene, printed
from .printer import POINTS_IN_MM, print_style
from .report_contents import Content
from .report_sections import SECTIONS, is_ticked

FIGURE_TYPE = 8.0  # points
TALLEST_FIGURE = 0.78 * PAGE_HEIGHT  # which leaves room for its caption


def write_report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    """Write the ticked sections for Word if the name ends in .docx, and otherwise as a PDF."""
    document = report_of(results, monitor)
    with replacing(path) as stream:
        if path.suffix.lower() == ".docx":
            from .word import write_word

            write_word(document, stream, monitor)
        else:
            from .pdf import write_pdf

            write_pdf(document, stream, monitor)


def sections_on_offer(results: Results, monitor: ProgressMonitor) -> list[str]:
    """Name the sections that would hold something."""
    names = []
    for name, section in SECTIONS.items():
        monitor.check()
        if any(_can_be_printed(content, results) for content in section.contents(results)):
            names.append(name)
    return names


def report_of(results: Results, monitor: ProgressMonitor) -> Document:
    """Describe the report. It ends with every work that its captions and its methods cite."""
    project = results.project
    blocks: list[Block] = [Paragraph(project.title, "title")]
    if len(project.analyses) > 1:
        blocks.append(Paragraph(project.analysis.name, "remark", lead="Analysis:"))
    if project.credit:
        blocks.append(Paragraph(project.credit, "remark"))
    printer = _ContentPrinter(results)
    last_heading = ""
    for name, section in SECTIONS.items():
        if not is_ticked(name, results):
            continue
        monitor.report("Laying out the report")
        own = [block for content in section.contents(results) for block in printer.blocks(content)]
        heading = section.heading or section.title
        if own and heading != last_heading:
            blocks.append(Paragraph(heading, "heading"))
            last_heading = heading
        blocks += own
    return Document(project.title, [*blocks, *_references(blocks)])


def _can_be_printed(content: Content, results: Results) -> bool:
    return not isinstance(content, Figure) or can_be_drawn(content, results)


class _ContentPrinter:
    """Fits figures and tables to the page, and numbers them."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.table_style = print_style(replace(results.project.page, font_size=TABLE_TYPE))
        self.figure_numbers = itertools.count(1)
        self.table_numbers = itertools.count(1)

    def blocks(self, content: Content) -> Iterator[Block]:
        match content:
            case Paragraph():
                yield content
            case ResultTable():
                label = f"Table {next(self.table_numbers)}"
                yield from printed_tables(content, label, self.table_style, self.results.project.view)
            case Figure():
                yield from self._figure(content)

    def _figure(self, figure: Figure) -> Iterator[Block]:
        project = self.results.project
        width = TEXT_WIDTH / POINTS_IN_MM
        page = replace(project.page, width=width, height=figure.report_height, font_size=FIGURE_TYPE, grows=True)
        results = replace(self.results, project=replace(project, page=page))
        try:
            whole = fitted_scene(figure, results)
        except ArchClustError:  # it does not apply to these results
            return
        if is_ticked("kept", self.results) and is_kept(self.results, figure):  # so it is printed already
            return
        if not whole.scene.rows:  # many groups need a taller figure, for their points as for their legend
            whole = replace(whole, height=max(whole.height, min(height_for_one_column(whole.scene), TALLEST_FIGURE)))
        label = f"Figure {next(self.figure_numbers)}"
        caption = Paragraph(f"{figure.title}. {figure.caption_for(whole.scene)}", "remark", f"{label}.")
        for zoom in _pages_of(whole):
            paper = printed(fitted_scene(figure, results, zoom) if zoom else whole, zoom)
            yield PrintedFigure(paper, min(1, TALLEST_FIGURE / paper.height), caption)
            caption = Paragraph(f"{figure.title}.", "remark", f"{label}, continued.")


def _pages_of(fitted: FittedScene) -> list[Zoom]:
    """A figure with more named rows than a page holds goes on over several."""
    scene = fitted.scene
    pages = math.ceil(fitted.height / TALLEST_FIGURE)
    if pages == 1 or not scene.rows:
        return [None]
    edges = np.linspace(0, scene.rows, pages + 1).round() - 0.5
    return [(scene.x.span, (bottom, top)) for top, bottom in itertools.pairwise(edges)]


def _references(blocks: list[Block]) -> list[Block]:
    paragraphs = [block if isinstance(block, Paragraph) else block.caption for block in blocks]
    works = references(" ".join(paragraph.text for paragraph in paragraphs))
    if not works:
        return []
    return [Paragraph("References", "heading"), *(Paragraph(work, "reference") for work in sorted(works))]
