"""A file as its sheets, and which of them holds the data."""

import locale
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...model.messages import ArchClustError, listing
from .delimited import SEPARATORS, sheet_from_text
from .header_rows import most_analytes
from .sheet import TOO_LARGE, Kind, Sheet
from .workbook import COMPOUND, ZIP, read_workbook

MAX_FILE_BYTES = 400_000_000
# A table has too few words to tell one Latin code page from another, so only the likely one is a candidate.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "cp1251", locale.getencoding() if os.name == "nt" else "cp1252"]


def read_sheets(path: str | Path, by_spaces: bool = True) -> list[Sheet]:
    """The content decides the format, as instruments often write text under the name .xls."""
    path = Path(path)
    data = _content(path)
    return read_workbook(data) if data.startswith((ZIP, COMPOUND)) else [_text_sheet(data, path, by_spaces)]


def choose_sheet(sheets: Sequence[Sheet], name: str | None = None) -> Sheet:
    """The sheet of that name. Otherwise the one called Data, or else the largest, chemical tables first."""
    if not sheets:
        raise ArchClustError("The workbook has no worksheet. Choose a file that holds a table.")
    if name is None:
        return sheets[0] if len(sheets) == 1 else max(sheets, key=_merit)
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return sheet
    if sheets[0].separator:
        raise ArchClustError(f"There is no sheet “{name}”: a text file has no sheets. Leave the sheet's name out.")
    raise ArchClustError(f"There is no sheet “{name}”. Choose from {listing([f'“{s.name}”' for s in sheets], 40)}.")


def _merit(sheet: Sheet) -> tuple[int, ...]:
    numbers = int(np.count_nonzero(sheet.kinds >= Kind.RESULT))
    too_large = bool(sheet.refusal)
    chemical = max(most_analytes(sheet.view()), most_analytes(sheet.view(transposed=True))) >= 3
    return numbers > 0 or too_large, not sheet.hidden, sheet.name.casefold() == "data", too_large, chemical, numbers


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise ArchClustError(f"“{path}” is a folder. Choose a file in it.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ArchClustError(TOO_LARGE)
        data = path.read_bytes()
    except FileNotFoundError:
        raise ArchClustError(f"There is no file “{path}”. Check its name and folder.") from None
    except OSError as error:
        raise ArchClustError(
            f"“{path}” can't be opened: {error.strerror}. Close it in other programs, or open a copy."
        ) from error
    if not data:
        raise ArchClustError(f"“{path.name}” is empty. Export or save it again.")
    return data


def _text_sheet(data: bytes, path: Path, by_spaces: bool) -> Sheet:
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
    if decoded is None:
        raise ArchClustError(f"“{path.name}” is neither a workbook nor text. Save the table as .xlsx or .csv.")
    sheet = sheet_from_text(str(decoded), path.stem, SEPARATORS + " " * by_spaces)
    if decoded.encoding.startswith(("utf", "ascii")):
        return sheet
    remark = f"The text was read as {decoded.encoding}. If accented letters look wrong, save the file as CSV UTF-8."
    return replace(sheet, remarks=(remark,))
