"""Text with separators, from a file or the clipboard, as a sheet."""

import csv
import io
import re
from itertools import islice

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import ArchClustError
from .sheet import MAX_ROWS, Kind, Sheet, check_size, kinds_of, tidy

SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200


def sheet_from_text(text: str, name: str = "", separators: str = SEPARATORS + " ") -> Sheet:
    text = text.removeprefix("\ufeff")
    if re.match(r"\s*<(?:\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise ArchClustError("This is a web page or XML. Open it in a spreadsheet and save it as .xlsx or .csv.")
    declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', text, re.IGNORECASE)
    separator = declared[1] if declared else _separator(text, separators)
    rows = _split(text, separator)
    if declared:
        rows[0] = []
    if _omits_name_of_ids(rows, text):
        rows[0].insert(0, "")
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    grid = [[*map(tidy, row), *[""] * (width - len(row))] for row in rows]
    return Sheet(name, grid, separator, tuple(map(len, rows)))


def _separator(text: str, separators: str) -> str:
    """The one that sets most numbers free. Spaces also stand inside names, so they must do far better."""
    lines = list(islice(io.StringIO(text[:500_000], newline=None), _SAMPLE_LINES))

    def merit(separator: str) -> tuple[float, int]:
        fields = [field.strip().strip('"') for line in lines for field in line.split(separator)]
        numbers = int(np.count_nonzero(kinds_of(np.array(fields, object)) >= Kind.RESULT))
        if separator == " ":
            return numbers / 3, 0
        return numbers, sum(separator in line for line in lines)

    return max(separators, key=merit)


def _split(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline=None)
    trimmed = (line.strip(" \n") + "\n" for line in lines) if separator == " " else lines
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    line = widest = 0
    try:
        for row in reader:
            swallowed = "\n" in "".join(row) and any("\n" in f and f.count(separator) >= widest > 1 for f in row)
            if swallowed and separator != " ":
                raise csv.Error
            rows.append(row)
            line, widest = reader.line_num, max(widest, len(row) - 1)
            if len(rows) > MAX_ROWS:
                break
    except csv.Error:
        raise ArchClustError(
            f"Line {line + 1} opens a quotation mark that is not closed, or is no row of a table. Correct that line."
        ) from None
    return rows


def _omits_name_of_ids(rows: list[list[str]], text: str) -> bool:
    """R writes the header one field short, with no name for the row names."""
    body = [row for row in rows[1:] if row]
    if not body or len(rows[0]) < 2 or any(len(row) != len(rows[0]) + 1 or not row[-1].strip() for row in body):
        return False
    return bool(recognise(rows[0][0]) or re.match(r'"[^\n]*\n"[^"\n]*"', text))
