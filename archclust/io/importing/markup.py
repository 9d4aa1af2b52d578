"""What the fast workbook reader does not tell: percent formats, formulas never calculated, hidden rows, size.

A sheet's XML is searched rather than parsed, as parsing it would take several times as long as reading the values.
"""

import html
import re
from dataclasses import dataclass, field
from functools import reduce
from xml.etree import ElementTree
from zipfile import ZipFile

from .sheet import MAX_ROWS

_BUILT_IN_PERCENT = {"9", "10"}
_ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
_FILLED_WIDE_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</(?:\w+:)?f>)\s*(<(?:\w+:)?v\b[^>]*>([^<]*))?"
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Markup:
    size: tuple[int, int] = (0, 0)
    percentages: list[tuple[int, int]] = field(default_factory=list)
    uncalculated: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: list[int] = field(default_factory=list)
    has_merges: bool = False
    is_unknown: bool = False  # as in the binary formats


def read_markup(archive: ZipFile) -> dict[str, Markup]:
    """By sheet name."""
    members = archive.namelist()
    if "content.xml" in members:
        return _open_document(archive.read("content.xml"))
    if "xl/workbook.xml" not in members:
        return {}
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in relations}
    styles = _percent_styles(archive.read("xl/styles.xml")) if "xl/styles.xml" in members else []
    book = archive.read("xl/workbook.xml")
    return {
        sheet.get("name", ""): _excel_sheet(archive.read(targets[link]), styles, b'fullCalcOnLoad="1"' in book)
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and targets.get(link) in members
    }


def _percent_styles(xml: bytes) -> list[bytes]:
    root = ElementTree.fromstring(xml)
    formats = _BUILT_IN_PERCENT | {
        item.get("numFmtId", "")
        for item in root.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|[\\_].', "", item.get("formatCode", ""))  # a quoted % scales nothing
    }
    styles = root.iterfind("{*}cellXfs/{*}xf")
    return [b"%d" % index for index, style in enumerate(styles) if style.get("numFmtId") in formats]


def _excel_sheet(xml: bytes, percent_styles: list[bytes], awaits_calculation: bool) -> Markup:
    markup = Markup(_size(xml), has_merges=b"mergeCell " in xml)
    if percent_styles:
        tags = re.findall(rb'[<:]c ([^>]*\bs="(?:%s)"[^>/]*)>' % b"|".join(percent_styles), xml)
        markup.percentages = [_position(found) for found in map(_ADDRESS.search, tags) if found]
    if b"f>" in xml:
        markup.uncalculated = _uncalculated(xml, awaits_calculation)
    if b' hidden="' in xml:
        tags = re.findall(rb'[<:]row ([^>]*\bhidden="(?:1|true)"[^>]*)>', xml)
        markup.hidden_rows = [int(number) - 1 for tag in tags for number in re.findall(rb'\br="(\d+)"', tag)]
    return markup


def _uncalculated(xml: bytes, awaits_calculation: bool) -> dict[tuple[int, int], str]:
    """Programs that can't calculate leave a formula's value out, or store 0 in all and ask for a calculation."""
    cells = _FORMULA_CELL.findall(xml)
    placeholders = awaits_calculation and all(value == b"0" for *_, value in cells)
    return {
        _position(address): "=" + (html.unescape(formula.decode()) or "…")
        for tag, formula, has_value, value in cells
        if (placeholders or not (value.strip() or (has_value and b't="str"' in tag)))
        and (address := _ADDRESS.search(tag))
    }


def _size(xml: bytes) -> tuple[int, int]:
    """An upper bound, from the cells that hold something: the stated dimension also counts formatted blanks."""
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
    last_cell = _ADDRESS.search(xml, max(xml.rfind(b' r="', 0, last_value), 0), last_value)
    width = max(map(_column, set(_FILLED_WIDE_CELL.findall(xml))), default=25) + 1
    return int(last_cell[2]) if last_cell else 0, width


def _position(address: re.Match[bytes]) -> tuple[int, int]:
    return int(address[2]) - 1, _column(address[1])


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0) - 1


def _open_document(xml: bytes) -> dict[str, Markup]:
    if b'value-type="percentage"' not in xml and b"table:visibility" not in xml:
        return {html.unescape(name.decode()): Markup() for name in re.findall(rb'table:name="([^"]*)"', xml)}
    tables = ElementTree.fromstring(xml).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _open_document_sheet(table) for table in tables}


def _open_document_sheet(table: ElementTree.Element) -> Markup:
    markup, top = Markup(), 0
    for row in table.iter(f"{_TABLE}table-row"):
        rows = range(top, min(top + int(row.get(f"{_TABLE}number-rows-repeated", 1)), MAX_ROWS))
        top, left = rows.stop, 0
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            markup.hidden_rows.extend(rows)
        for cell in row:
            columns = range(left, left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            left = columns.stop
            if cell.get(_VALUE_TYPE) == "percentage":
                markup.size = (top, max(left, markup.size[1]))
                if top * left <= 100 * MAX_ROWS:
                    markup.percentages.extend((r, c) for r in rows for c in columns)
    return markup
