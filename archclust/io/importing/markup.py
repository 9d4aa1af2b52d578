"""What the fast workbook reader does not tell: percent formats, formulas never calculated, hidden rows, size.

An Excel sheet's XML is searched, as parsing it would take several times as long as reading the values.
"""

import html
import re
from dataclasses import dataclass, field
from functools import reduce
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from .sheet import check_size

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
        with archive.open("content.xml") as content:
            return _open_document(content)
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


def _open_document(xml: IO[bytes]) -> dict[str, Markup]:
    """A few bytes can repeat a cell a million times, and the reader expands all sheets at once: so refuse here."""
    sheets, markup, top = {}, Markup(), 0
    for _, element in ElementTree.iterparse(xml):
        if element.tag == f"{_TABLE}table-row":
            rows = range(top, top + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
            _note_row(markup, element, rows)
            top = rows.stop
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")], markup, top = markup, Markup(), 0
    return sheets


def _note_row(markup: Markup, row: ElementTree.Element, rows: range) -> None:
    width, left, percentages = 0, 0, []
    for cell in row:
        columns = range(left, left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        left, kind = columns.stop, cell.get(_VALUE_TYPE)
        width = left if kind else width
        if kind == "percentage":
            percentages.append(columns)
    if width:
        markup.size = (rows.stop, max(width, markup.size[1]))
        check_size(*markup.size)
        markup.percentages.extend((index, column) for columns in percentages for column in columns for index in rows)
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            markup.hidden_rows.extend(rows)
