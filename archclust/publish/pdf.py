"""A document as a PDF. ReportLab lays out the pages, and each figure is then laid on them as Matplotlib printed it."""

import io
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

from pypdf import PageObject, PdfReader, PdfWriter, Transformation
from pypdf.generic import DictionaryObject, NameObject, StreamObject
from reportlab import platypus
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle

from ..engine.progress import ProgressMonitor
from .document import (
    CELL_PADDING,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    ROWS_KEPT_TOGETHER,
    TABLE_TYPE,
    TEXT_WIDTH,
    Block,
    Document,
    Paragraph,
    PrintedColumn,
    PrintedFigure,
    PrintedTable,
)
from .figures import VECTOR_DPI
from .pdf_text import markup, usual_font

FRAME_PADDING = 6  # which ReportLab leaves inside the margins
ROOM_TO_START = 130  # points that must be left on the page
GAP = 8
CELL_LEADING = 1.25 * TABLE_TYPE
LONGEST_FOOTER = 80  # letters
STYLES: dict[str, dict[str, Any]] = {
    "title": {"fontSize": 16, "leading": 20, "spaceAfter": 6},
    "heading": {"fontSize": 12, "leading": 15, "spaceBefore": 14, "spaceAfter": 6},
    "body": {"fontSize": 9, "leading": 13, "spaceAfter": 6},
    "list": {"fontSize": 8, "leading": 11, "spaceAfter": 4},
    "remark": {"fontSize": 8, "leading": 11, "spaceBefore": 4, "spaceAfter": 5},
    "reference": {"fontSize": 8, "leading": 11, "spaceAfter": 3, "leftIndent": 14, "firstLineIndent": -14},
}

_one_at_a_time = threading.Lock()  # ReportLab's fonts are global


class FigureSpace(platypus.Flowable):
    """Keeps room for a figure, and remembers where that fell."""

    def __init__(self, figure: PrintedFigure) -> None:
        super().__init__()
        self.figure = figure
        self.width = figure.scale * figure.paper.width
        self.height = figure.scale * figure.paper.height
        self.page = 0
        self.corner = (0.0, 0.0)

    def draw(self) -> None:
        self.page = self.canv.getPageNumber() - 1
        self.corner = self.canv.absolutePosition(0, 0)


class UprightHeader(platypus.Flowable):
    """One line that reads upward."""

    def __init__(self, text: str, height: float) -> None:
        super().__init__()
        self.line = platypus.Paragraph(markup(text, bold=True), _cell_style(TA_LEFT))
        self.width = CELL_LEADING
        self.height = height

    def draw(self) -> None:
        self.canv.rotate(90)
        self.line.wrapOn(self.canv, PAGE_HEIGHT, self.width)
        self.line.drawOn(self.canv, 0, -self.width)


def write_pdf(document: Document, stream: BinaryIO, monitor: ProgressMonitor) -> None:
    """Lay the document out on A4 pages."""
    spaces: list[FigureSpace] = []
    pages = io.BytesIO()

    def finish_page(canvas: Any, template: Any) -> None:
        monitor.report("Laying out the report")
        _draw_footer(canvas, document.title, template.page)

    margin = MARGIN - FRAME_PADDING
    template = platypus.SimpleDocTemplate(
        pages,
        pagesize=(PAGE_WIDTH, PAGE_HEIGHT),
        leftMargin=margin,
        rightMargin=margin,
        topMargin=margin,
        bottomMargin=margin,
        initialFontName=usual_font(),
        invariant=True,  # with no date in it, the file is the same each time
    )
    with _one_at_a_time:
        story = list(_story(document.blocks, spaces))
        template.build(story, onFirstPage=finish_page, onLaterPages=finish_page)
    _add_figures(PdfWriter(clone_from=pages), spaces, document.title, monitor).write(stream)


def _add_figures(pdf: PdfWriter, spaces: list[FigureSpace], title: str, monitor: ProgressMonitor) -> PdfWriter:
    for done, space in enumerate(spaces):
        monitor.report("Printing the figures", done / len(spaces))
        (printed,) = PdfReader(io.BytesIO(space.figure.paper.encoded("pdf", VECTOR_DPI))).pages
        placing = Transformation().scale(space.figure.scale).translate(*space.corner)
        page = pdf.pages[space.page]
        page.merge_transformed_page(_as_one_object(printed, f"/Figure{done}", pdf), placing)
        page.compress_content_streams()
    pdf.compress_identical_objects()
    pdf.metadata = {"/Title": title, "/Creator": "ArchClust"}
    return pdf


def _as_one_object(printed: PageObject, name: str, pdf: PdfWriter) -> PageObject:
    """A page that draws the printed one as a form. Merging the page itself would parse each of its points."""
    drawing = printed.get_contents()
    assert drawing is not None
    form = StreamObject()
    form.set_data(drawing.get_data())
    form[NameObject("/Subtype")] = NameObject("/Form")
    form[NameObject("/BBox")] = printed.mediabox
    form[NameObject("/Resources")] = printed["/Resources"].clone(pdf)
    forms = DictionaryObject({NameObject(name): pdf._add_object(form.flate_encode())})

    page = PageObject.create_blank_page(pdf, printed.mediabox.width, printed.mediabox.height)
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/XObject"): forms})
    call = StreamObject()
    call.set_data(f"{name} Do".encode())
    page[NameObject("/Contents")] = call
    return page


def _draw_footer(canvas: Any, title: str, page: int) -> None:
    style = ParagraphStyle("footer", fontName=usual_font(), fontSize=7, textColor="#555555", alignment=TA_RIGHT)
    footer = platypus.Paragraph(markup(f"{title[:LONGEST_FOOTER]} · {page}"), style)
    footer.wrapOn(canvas, TEXT_WIDTH, MARGIN)
    footer.drawOn(canvas, MARGIN, MARGIN / 2)


def _story(blocks: list[Block], spaces: list[FigureSpace]) -> Iterator[Any]:
    """A heading stays with what follows it, and so does a caption."""
    opening: list[Any] = []
    for block in blocks:
        match block:
            case Paragraph(kind="heading"):
                opening = [_paragraph(block)]
                continue
            case Paragraph():
                yield from _starting_with(opening, [_paragraph(block)])
            case PrintedFigure():
                spaces.append(FigureSpace(block))
                yield platypus.KeepTogether([*opening, spaces[-1], _paragraph(block.caption)])
                yield platypus.Spacer(0, GAP)
            case PrintedTable():
                yield from _captioned_table(block, [*opening, _paragraph(block.caption)])
                yield platypus.Spacer(0, GAP)
        opening = []


def _starting_with(opening: list[Any], rest: list[Any]) -> list[Any]:
    """What may run over several pages starts on this one only if there is room for some of it."""
    if not opening:
        return rest
    return [platypus.CondPageBreak(ROOM_TO_START), *opening, *rest]


def _captioned_table(table: PrintedTable, opening: list[Any]) -> list[Any]:
    body = [_table(table)]
    if table.note:
        body.append(_paragraph(Paragraph(table.note, "remark")))
    if len(table.columns[0].cells) <= ROWS_KEPT_TOGETHER:
        return [platypus.KeepTogether([*opening, *body])]
    return _starting_with(opening, body)


def _paragraph(paragraph: Paragraph) -> Any:
    style = ParagraphStyle(paragraph.kind, fontName=usual_font(), **STYLES[paragraph.kind])
    text = markup(paragraph.text, bold=paragraph.kind in ("title", "heading"))
    if paragraph.lead:
        text = f"{markup(paragraph.lead, bold=True)} {text}"
    return platypus.Paragraph(text, style)


def _table(table: PrintedTable) -> Any:
    """Rules stand above and below the header and at the foot, as journals set them."""
    columns = table.columns
    commands: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), usual_font(), TABLE_TYPE),
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, "black"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.4, "black"),
        ("LINEBELOW", (0, -1), (-1, -1), 0.8, "black"),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), CELL_PADDING),
        ("RIGHTPADDING", (0, 0), (-1, -1), CELL_PADDING),
        ("TOPPADDING", (0, 0), (-1, -1), 1),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 2),
    ]
    for place, column in enumerate(columns):
        for row, shade in enumerate(column.shades, 1):
            if shade:
                commands.append(("BACKGROUND", (place, row), (place, row), shade))
    header = [_header(column) for column in columns]
    if table.header_height:
        header[1:] = [UprightHeader(column.header, table.header_height) for column in columns[1:]]
        commands.append(("ALIGN", (1, 0), (-1, 0), "RIGHT"))
    rows = [header, *zip(*map(_cells, columns))]
    widths = [column.width for column in columns]
    return platypus.LongTable(rows, widths, style=commands, repeatRows=1, hAlign="LEFT")


def _header(column: PrintedColumn) -> Any:
    lines = [markup(line, bold=True) for line in column.header.split("\n", 1)]
    return platypus.Paragraph("<br/>".join(lines), _cell_style(TA_LEFT if column.holds_text else TA_RIGHT))


def _cells(column: PrintedColumn) -> list[Any]:
    style = _cell_style(TA_LEFT if column.holds_text else TA_RIGHT)
    return [platypus.Paragraph(markup(cell), style) for cell in column.cells]


def _cell_style(alignment: Any) -> Any:
    return ParagraphStyle("cell", fontName=usual_font(), fontSize=TABLE_TYPE, leading=CELL_LEADING, alignment=alignment)
