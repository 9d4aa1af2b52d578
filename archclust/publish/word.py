"""A document as a Word file, whose headings, captions and tables are Word's own."""

import io
from typing import Any, BinaryIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from ..engine.progress import ProgressMonitor
from .document import (
    CELL_PADDING,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    ROWS_KEPT_TOGETHER,
    Document,
    Paragraph,
    PrintedColumn,
    PrintedFigure,
    PrintedTable,
    by_direction,
)

FONT = "Arial"  # narrower at 8 points than the PDF's font, by which the columns were measured
FIGURE_DPI = 300
LONGEST_TITLE = 255  # letters; Word's limit among a file's properties
STYLE_NAMES = {
    "title": "Title",
    "heading": "Heading 1",
    "body": "Normal",
    "list": "Listing",
    "remark": "Caption",
    "reference": "Reference",
}
TYPE_SIZES = {"Title": 18, "Heading 1": 13, "Normal": 10, "Listing": 9, "Caption": 9, "Reference": 9, "Table Text": 8}
# Rules stand above and below the header and at the foot, as journals set them.
TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="JournalTable">
  <w:name w:val="Journal Table"/>
  <w:tblPr>
    <w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders>
    <w:tblCellMar>
      <w:left w:w="{20 * CELL_PADDING:.0f}" w:type="dxa"/><w:right w:w="{20 * CELL_PADDING:.0f}" w:type="dxa"/>
    </w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def write_word(document: Document, stream: BinaryIO, monitor: ProgressMonitor) -> None:
    """Write the document for A4 pages."""
    file = _blank_file(document.title)
    for done, block in enumerate(document.blocks):
        monitor.report("Writing the report", done / len(document.blocks))
        match block:
            case Paragraph():
                _add_paragraph(file, block)
            case PrintedFigure():
                _add_figure(file, block)
            case PrintedTable():
                _add_table(file, block, monitor)
    file.save(stream)


def _blank_file(title: str) -> Any:
    file: Any = docx.Document()
    file.core_properties.title = "".join(part.text for part in by_direction(title[:LONGEST_TITLE]))
    file.core_properties.author = ""
    file.core_properties.comments = "Written by ArchClust"
    section = file.sections[0]
    section.page_width = Pt(PAGE_WIDTH)
    section.page_height = Pt(PAGE_HEIGHT)
    for side in ("left", "right", "top", "bottom"):
        setattr(section, f"{side}_margin", Pt(MARGIN))
    section.footer_distance = Pt(MARGIN / 2)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    _set_styles(file.styles)
    return file


def _set_styles(styles: Any) -> None:
    styles.element.append(parse_xml(TABLE_STYLE))
    for name, size in TYPE_SIZES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # the template's theme would overrule the font
        style.font.name = FONT
        style.font.size = Pt(size)
        size_in_half_points = {qn("w:val"): str(2 * size)}
        for old in style.element.rPr.findall(qn("w:szCs")):
            style.element.rPr.remove(old)
        style.element.rPr.sz.addnext(OxmlElement("w:szCs", size_in_half_points))  # of Arabic and Hebrew
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.paragraph_format.space_after = Pt(6)
    styles["Caption"].font.bold = False
    styles["Listing"].paragraph_format.space_after = Pt(3)
    styles["Caption"].paragraph_format.space_before = Pt(8)
    styles["Reference"].paragraph_format.left_indent = Pt(18)
    styles["Reference"].paragraph_format.first_line_indent = Pt(-18)
    cells = styles["Table Text"].paragraph_format
    cells.space_before = Pt(1)
    cells.space_after = Pt(1)
    cells.line_spacing = 1


def _add_paragraph(file: Any, paragraph: Paragraph) -> Any:
    added = file.add_paragraph()
    _set_style(added, file.styles[STYLE_NAMES[paragraph.kind]].style_id)
    if paragraph.lead:
        _add_text(added, f"{paragraph.lead} ", bold=True)
    _add_text(added, paragraph.text)
    return added


def _set_style(paragraph: Any, style_id: str) -> None:
    paragraph._p.style = style_id  # by its own way, the library goes through all the styles each time


def _add_text(paragraph: Any, text: str, bold: bool = False) -> None:
    for directed in by_direction(text):
        run = paragraph.add_run(directed.text)
        if bold:
            run.bold = True
        if directed.right_to_left:
            run.font.rtl = True
            run.font.cs_bold = bold or None


def _add_figure(file: Any, figure: PrintedFigure) -> None:
    holder = file.add_paragraph()
    holder.paragraph_format.keep_with_next = True
    holder.add_run().add_picture(
        io.BytesIO(figure.paper.encoded("png", FIGURE_DPI)), width=Pt(figure.scale * figure.paper.width)
    )
    _add_paragraph(file, figure.caption)


def _add_table(file: Any, table: PrintedTable, monitor: ProgressMonitor) -> None:
    _add_paragraph(file, table.caption).paragraph_format.keep_with_next = True
    added = file.add_table(0, len(table.columns), style="Journal Table")
    added.autofit = False
    for added_column, column in zip(added.columns, table.columns):
        added_column.width = Pt(column.width)
    style_id = file.styles["Table Text"].style_id

    header = _add_row(added)
    header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeated on each page
    for cell, column in zip(header.cells, table.columns):
        paragraph = _cell_paragraph(cell, column, style_id, kept_with_next=True)
        for number, line in enumerate(column.header.split("\n", 1)):
            if number:
                paragraph.add_run().add_break()
            _add_text(paragraph, line, bold=True)
    if table.header_height:
        _stand_upright(header, table.header_height)

    rows = len(table.columns[0].cells)
    for row in range(rows):
        monitor.check()
        kept_with_next = rows <= ROWS_KEPT_TOGETHER and (row < rows - 1 or bool(table.note))
        for cell, column in zip(_add_row(added).cells, table.columns):
            _add_text(_cell_paragraph(cell, column, style_id, kept_with_next), column.cells[row])
            if column.shades[row]:
                shading = {qn("w:val"): "clear", qn("w:fill"): column.shades[row].lstrip("#")}
                cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shading))
    if table.note:
        _add_paragraph(file, Paragraph(table.note, "remark"))


def _stand_upright(header: Any, height: float) -> None:
    header.height = Pt(height + 2 * CELL_PADDING)
    for cell in header.cells[1:]:
        cell._tc.get_or_add_tcPr().append(OxmlElement("w:textDirection", {qn("w:val"): "btLr"}))
        cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.LEFT


def _add_row(table: Any) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
    return row


def _cell_paragraph(cell: Any, column: PrintedColumn, style_id: str, kept_with_next: bool) -> Any:
    paragraph = cell.paragraphs[0]
    _set_style(paragraph, style_id)
    if kept_with_next:
        paragraph.paragraph_format.keep_with_next = True
    if not column.holds_text:
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    return paragraph
