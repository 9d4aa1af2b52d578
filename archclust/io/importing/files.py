"""A file as its sheets, and which of them holds the data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...model.messages import ArchClustError, listing
from ...model.table import DATA_SHEET
from ..project_file import SUFFIX as PROJECT_SUFFIX
from .delimited import sheet_from_text
from .header_rows import most_analytes
from .sheet import TOO_LARGE, Sheet, TextOrigin
from .workbook import COMPOUND, ZIP, read_workbook

MAX_FILE_BYTES = 400_000_000
# A table has too few words to tell the other encodings from these.
# cp1252 and cp1251 have ±, µ and ° in the same place.
_LIKELY_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "gb18030"]


def read_sheets(
    path: str | Path, by_spaces: bool = True, *, encoding: str | None = None, separator: str | None = None
) -> list[Sheet]:
    """Read every sheet. The content decides the format, as instruments often write text under the name .xls."""
    path = Path(path)
    if path.suffix.lower() == PROJECT_SUFFIX:
        raise ArchClustError(
            f"{path.name} is a project, not a table. To source finds against it, choose Groups ▸ Use a reference "
            "library, or give it as the references. To append its rows, export its workbook first."
        )
    data = _content(path)
    if data.startswith((ZIP, COMPOUND)):
        return read_workbook(data)
    return [_text_sheet(data, path.stem, encoding, separator, by_spaces)]


def read_again(sheet: Sheet, encoding: str | None, separator: str | None) -> Sheet:
    """Read a sheet of text in another encoding, or with another separator. None leaves either to be guessed."""
    assert sheet.text
    if isinstance(sheet.text.content, str):
        return sheet_from_text(sheet.text.content, sheet.name, separator)
    return _text_sheet(sheet.text.content, sheet.name, encoding, separator, by_spaces=True)


def choose_sheet(sheets: Sequence[Sheet], name: str | None = None) -> Sheet:
    """Pick the sheet of that name. Otherwise the one called Data, or else the largest, chemical tables first."""
    if not sheets:
        raise ArchClustError("The workbook has no worksheet. Choose a file that holds a table.")
    if name is None:
        return sheets[0] if len(sheets) == 1 else max(sheets, key=_merit)
    for sheet in sheets:
        if sheet.name.strip().casefold() == name.strip().casefold():
            return sheet
    if sheets[0].text:
        raise ArchClustError(f"There is no sheet “{name}”: a text file has no sheets. Leave the sheet's name out.")
    raise ArchClustError(f"There is no sheet “{name}”. Choose from {listing([f'“{s.name}”' for s in sheets], 40)}.")


def _merit(sheet: Sheet) -> tuple[int, ...]:
    """A sheet that was refused for its size is likely the data, and its refusal is then what the user must see."""
    is_too_large = bool(sheet.refusal)
    is_chemical = max(most_analytes(sheet.oriented()), most_analytes(sheet.oriented(transposed=True))) >= 3
    is_called_data = sheet.name.casefold() == DATA_SHEET.casefold()
    has_numbers = sheet.result_count > 0 or is_too_large
    return has_numbers, not sheet.hidden, is_called_data, is_too_large, is_chemical, sheet.result_count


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


def _text_sheet(data: bytes, name: str, encoding: str | None, separator: str | None, by_spaces: bool) -> Sheet:
    import chardet

    used = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=_LIKELY_ENCODINGS)["encoding"]
    if not used:
        raise ArchClustError(f"“{name}” is neither a workbook nor text. Save the table as .xlsx or .csv.")
    try:
        text = data.decode(used)
    except LookupError:
        raise ArchClustError(f"“{used}” is no encoding. Give one such as utf-8, cp1250 or mac-roman.") from None
    except UnicodeError:
        raise ArchClustError(
            f"“{name}” is not text in {used}. Choose another encoding, or save it as CSV UTF-8."
        ) from None
    sheet = sheet_from_text(text, name, separator, by_spaces)
    sheet = replace(sheet, text=TextOrigin(data, sheet.separator, used))
    if encoding or sheet.is_unicode:
        return sheet
    return replace(
        sheet, remarks=(f"The text was read as {used}. If its letters look wrong, choose another encoding.",)
    )
