"""Text with separators, from a file or the clipboard, as a sheet."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import ArchClustError
from .sheet import MAX_ROWS, CellKind, Sheet, TextOrigin, check_size, kinds_of, tidy_all

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_SAMPLE_LINES = 200
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)
_DECLARATION = re.compile(r'"?sep=(?P<separator>[^\r\n"])"?[\r\n]', re.IGNORECASE)


def sheet_from_text(text: str, name: str = "", separator: str | None = None, by_spaces: bool = True) -> Sheet:
    """Split the text into cells. The separator is a character, or a name such as "tab"; by default it is guessed."""
    text = text.removeprefix("\ufeff")
    if _MARKUP.match(text):
        raise ArchClustError("This is a web page or XML. Open it in a spreadsheet and save it as .xlsx or .csv.")
    declared = _DECLARATION.match(text)
    if separator:
        separator = _separator_named(separator)
    elif declared:
        separator = declared["separator"]
    else:
        separator = _guess_separator(text, [each for each in SEPARATORS if by_spaces or each != " "])
    rows = _split(text, separator)
    if declared:
        rows[0] = []
    if _omits_name_of_ids(rows, text):
        rows[0].insert(0, "")
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    grid = [tidy_all(row) + [""] * (width - len(row)) for row in rows]
    return Sheet(name, grid, TextOrigin(text, separator), lengths=tuple(map(len, rows)))


def _separator_named(name: str) -> str:
    by_name = {title: character for character, title in SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise ArchClustError(f"“{name}” is no separator. Give one character, or {', '.join(SEPARATORS.values())}.")
    return separator


def _guess_separator(text: str, separators: Sequence[str]) -> str:
    """The one that sets most numbers free, under a header of as many fields.

    Spaces also stand inside names, and commas inside numbers, so without such a header they must do far better.
    """
    lines = list(islice(io.StringIO(text[:500_000], newline=None), _SAMPLE_LINES))

    def merit(separator: str) -> tuple[float, int]:
        rows = [line.split() if separator == " " else line.split(separator) for line in lines]
        numbers = [_number_count(row) for row in rows]
        freed = float(sum(numbers))
        if separator == " ":
            return freed / 3, 0
        usual_width = mode([len(row) for row, own in zip(rows, numbers) if own] or [0])
        if not any(len(row) >= max(usual_width - 1, 2) and 4 * own < len(row) for row, own in zip(rows, numbers)):
            freed *= 0.4
        return freed, sum(len(row) > 1 for row in rows)

    return max(separators, key=merit)


def _number_count(fields: Sequence[str]) -> int:
    cells = np.array([field.strip().strip('"') for field in fields], object)
    return int(np.count_nonzero(kinds_of(cells) >= CellKind.RESULT))


def _split(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline=None).readlines()
    if separator == " ":
        lines = [line.strip(" \n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    start = 0
    width = 0
    try:
        for row in islice(reader, MAX_ROWS + 1):
            if reader.line_num > start + 1:
                _check_line_breaks(lines[start : reader.line_num], row, separator, width)
            rows.append(row)
            start = reader.line_num
            width = max(width, len(row))
    except csv.Error:
        raise ArchClustError(
            f"Line {start + 1} opens a quotation mark that is not closed, or is no row of a table. Correct that line."
        ) from None
    return rows


def _check_line_breaks(lines: list[str], row: list[str], separator: str, width: int) -> None:
    """A quoted cell may hold line breaks, but a stray quotation mark swallows whole rows of numbers."""
    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    for field in row:
        if "\n" in field and field.count(separator) >= width - 1 > 1:
            inner = re.split(rf"[\n{re.escape(separator)}]", field)
            if 3 * _number_count(inner) >= len(inner):
                raise csv.Error


def _omits_name_of_ids(rows: list[list[str]], text: str) -> bool:
    """R writes the header one field short, with no name for the row names."""
    body = [row for row in rows[1:] if row]
    if not body or len(rows[0]) < 2 or any(len(row) != len(rows[0]) + 1 or not row[-1].strip() for row in body):
        return False
    if recognise(rows[0][0]) or re.match(r'"[^\n]*\n"[^"\n]*"', text):
        return True
    # Otherwise it shows in text that would stand under the name of an element.
    analytes = [place for place, name in enumerate(rows[0]) if recognise(name)]
    is_text = kinds_of(np.array(body[:_SAMPLE_LINES], object)) == CellKind.TEXT
    return bool(is_text[:, analytes].sum() > is_text[:, 1:][:, analytes].sum())
