"""What the fast workbook reader does not tell: number formats, formulas never calculated, hidden rows and size."""

import io
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

from .number_formats import changes_meaning
from .sheet import check_size, fits

Place = tuple[int, int]  # a row and a column, from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"
# BrtFmt, BrtXF and BrtBeginCellXFs in the specification [MS-XLSB]
_FORMAT_RECORD = 44
_STYLE_RECORD = 47
_CELL_STYLES_RECORD = 617
_SIGNS_OF_NO_VALUE = (b"</f></c>", b"<v/>", b"<v />", b"<v></v>")


@dataclass
class Markup:
    size: Place = (0, 0)  # an upper bound on the rows and columns that hold something
    formats: dict[Place, str] = field(default_factory=dict)  # only those that change a number's meaning
    formulas: dict[Place, str] = field(default_factory=dict)  # only where they may never have been calculated
    hidden_rows: list[int] = field(default_factory=list)
    may_have_merges: bool = True  # that the fast reader can find, at a cost
    merges: list[tuple[Place, Place]] = field(default_factory=list)  # that it can't: the first and the last cell


def excel_markup(data: bytes, archive: ZipFile) -> dict[str, Markup]:
    """Read an .xlsx workbook's markup, by sheet. openpyxl is slow, so it goes through the cells only where it must."""
    from openpyxl.reader.workbook import WorkbookParser

    with warnings.catch_warnings(action="ignore"):  # of features that it would lose in saving
        book = _workbook_without_texts(data)
        parser = WorkbookParser(archive, "xl/workbook.xml", keep_links=False)
        parser.parse()
        parts = {sheet.name: link.target for sheet, link in parser.find_sheets()}
        telling_styles = _telling_styles(archive)
        awaits_calculation = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        markups = {}
        for sheet in book.worksheets:
            xml = archive.read(parts[sheet.title])
            markup = Markup((sheet.max_row or 0, sheet.max_column or 0))
            lacks_values = b"f>" in xml and (awaits_calculation or any(sign in xml for sign in _SIGNS_OF_NO_VALUE))
            has_formats = any(b' s="%d"' % style in xml for style in telling_styles)
            # The stated size also counts formatted blanks, and some programs state none.
            if has_formats or lacks_values or not fits(*markup.size) or max(markup.size) <= 1:
                markup = _markup_of_cells(sheet, lacks_values)
            if b' hidden="1"' in xml or b' hidden="true"' in xml:
                markup.hidden_rows = _hidden_rows(xml)
            markup.may_have_merges = b"mergeCell " in xml
            markups[sheet.title] = markup
    return markups


def _workbook_without_texts(data: bytes) -> Any:
    """Open it as `openpyxl.load_workbook` does, but without its list of texts, which is slow to read."""
    from openpyxl.reader.excel import ExcelReader

    class Reader(ExcelReader):
        def read_strings(self) -> None:
            self.shared_strings: dict[int, str] = defaultdict(str)

    reader = Reader(io.BytesIO(data), read_only=True, keep_links=False)
    reader.read()
    return reader.wb


def _telling_styles(archive: ZipFile) -> list[int]:
    """The numbers of the cell styles whose format changes a number's meaning."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS
    from openpyxl.styles.stylesheet import Stylesheet

    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = Stylesheet.from_tree(ElementTree.fromstring(archive.read("xl/styles.xml")))
    formats = BUILTIN_FORMATS | styles.custom_formats
    return [
        number for number, style in enumerate(styles.cellXfs.xf) if changes_meaning(formats.get(style.numFmtId, ""))
    ]


def _markup_of_cells(sheet: Any, with_formulas: bool) -> Markup:
    markup = Markup()
    sheet.reset_dimensions()
    for row, cells in enumerate(sheet.iter_rows()):
        for column, cell in enumerate(cells):
            if cell.value is None:
                continue
            markup.size = (row + 1, max(column + 1, markup.size[1]))
            if with_formulas and cell.data_type == "f":
                markup.formulas[row, column] = cell.value if isinstance(cell.value, str) else "=…"
            if cell.has_style and changes_meaning(cell.number_format):
                markup.formats[row, column] = cell.number_format
        if not fits(*markup.size):
            break
    return markup


def _hidden_rows(xml: bytes) -> list[int]:
    """openpyxl tells them only by holding every cell in memory."""
    hidden = []
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            if element.get("hidden") in ("1", "true") and element.get("r"):
                hidden.append(int(element.attrib["r"]) - 1)
            element.clear()
    return hidden


def old_excel_markup(data: bytes) -> dict[str, Markup]:
    """Read an .xls workbook's markup, by sheet."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    formats = [book.format_map[style.format_key].format_str for style in book.xf_list]
    markups = {}
    for sheet in book.sheets():
        markup = Markup(hidden_rows=[row for row, about in sheet.rowinfo_map.items() if about.hidden])
        for row in range(sheet.nrows):
            for column in range(sheet.row_len(row)):
                number_format = formats[sheet.cell_xf_index(row, column)]
                if changes_meaning(number_format):
                    markup.formats[row, column] = number_format
        markups[sheet.name] = markup
    return markups


def binary_excel_formats(styles: bytes) -> set[str]:
    """List the number formats of an .xlsb workbook, from its styles.bin. No library tells which cell has which."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    formats = dict(BUILTIN_FORMATS)
    used = set()
    is_of_cells = False
    stream = io.BytesIO(styles)
    while stream.tell() < len(styles):
        record = _seven_bit_number(stream)
        body = stream.read(_seven_bit_number(stream))
        if record == _FORMAT_RECORD:
            formats[int.from_bytes(body[:2], "little")] = body[6:].decode("utf-16-le", "replace")
        elif record == _CELL_STYLES_RECORD:
            is_of_cells = True
        elif record == _STYLE_RECORD and is_of_cells:
            used.add(int.from_bytes(body[2:4], "little"))
    return {formats.get(number, "") for number in used}


def _seven_bit_number(stream: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 28, 7):
        byte = int.from_bytes(stream.read(1))
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number


def open_document_markup(xml: IO[bytes]) -> dict[str, Markup]:
    """Read an .ods workbook's markup, by sheet.

    A few bytes can repeat a cell a million times, and the fast reader expands all sheets at once: so refuse here.
    """
    markups = {}
    markup = Markup(may_have_merges=False)
    top = 0
    for _, element in ElementTree.iterparse(xml):
        if element.tag == f"{_TABLE}table-row":
            rows = range(top, top + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
            _note_row(markup, element, rows)
            top = rows.stop
            element.clear()
        elif element.tag == f"{_TABLE}table":
            markups[element.get(f"{_TABLE}name", "")] = markup
            markup = Markup(may_have_merges=False)
            top = 0
    return markups


def _note_row(markup: Markup, row: ElementTree.Element, rows: range) -> None:
    left = 0
    is_filled = False
    for cell in row:
        columns = range(left, left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        left = columns.stop
        if not cell.get(_VALUE_TYPE):
            continue
        is_filled = True
        markup.size = (rows.stop, max(columns.stop, markup.size[1]))
        check_size(*markup.size)
        if number_format := _format_shown(cell):
            markup.formats |= {(index, column): number_format for index in rows for column in columns}
        height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
        if height > 1:
            markup.merges.append(((rows.start, columns.start), (rows.start + height - 1, columns.start)))
    if is_filled and row.get(f"{_TABLE}visibility", "visible") != "visible":
        markup.hidden_rows.extend(rows)


def _format_shown(cell: ElementTree.Element) -> str:
    """A cell holds its text as shown, beside its value."""
    digits = "0%" if cell.get(_VALUE_TYPE) == "percentage" else "0"
    shown = cell.findtext(_TEXT, "")
    if cell.get(_VALUE_TYPE) != "string" and shown.startswith(("<", ">")):
        return f'"{shown}"' if not any(map(str.isdigit, shown)) else shown[0] + digits
    return digits if digits == "0%" else ""
