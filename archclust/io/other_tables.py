"""A table in several parts: the sheets and files that are appended below it, or joined beside it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..model.combining import append
from ..model.joining_measurements import adds_variables, join_measurements
from ..model.messages import ArchClustError, Note, listing
from ..model.project import Project
from ..model.table import Table
from .importing import Imported, ReadOptions, Sheet, choose_sheet, read_frame, read_sheets
from .importing.reading import table_in, unread_notes
from .project_file import SUFFIX, open_project

SHEET_MARK = "#"  # between the name of a file and that of one of its sheets


@dataclass(frozen=True, eq=False)
class Part:
    title: str
    table: Table
    report: tuple[Note, ...] = ()


def parts_to_join(table: Table, sheets: Sequence[Sheet], among: Sequence[Sheet]) -> dict[Sheet, Part]:
    """Find, `among` some of a file's sheets, those that plainly hold other variables of the table's objects."""
    parts = {}
    for sheet in among:
        if sheet.hidden or not sheet.result_count or table.holds_distances:
            continue
        try:
            imported = table_in(sheets, sheet, ReadOptions(sheet.name))
        except ArchClustError:
            continue
        if adds_variables(table, imported.table):
            parts[sheet] = Part(sheet.name, imported.table, imported.report)
    return parts


def with_sheets_read(imported: Imported, sheets: Collection[Sheet]) -> Imported:
    """Take these sheets off the report's list of those that were not read."""
    unread = tuple(sheet for sheet in imported.unread if sheet not in sheets)
    report = [note for note in imported.report if note not in unread_notes(imported.unread)]
    return replace(imported, report=(*report, *unread_notes(unread)), unread=unread)


def with_join_advised(imported: Imported, sheets: Sequence[Sheet]) -> Imported:
    """Say in the report which unread sheets a script could join."""
    names = [f"“{sheet.name}”" for sheet in parts_to_join(imported.table, sheets, imported.unread)]
    if not names:
        return imported
    advice = Note(
        f"Other variables of the same objects are in {listing(names, 10)}. "
        "To use them too, give --join and the sheet's name (join= in Python)."
    )
    return replace(imported, report=(*imported.report, advice))


def sheets_named(sheets: Sequence[Sheet], sources: Sequence[Any]) -> list[Sheet]:
    """Pick the sheets of a workbook that are named among the things to be appended or joined."""
    names = {source.strip().casefold() for source in sources if isinstance(source, str)}
    return [sheet for sheet in sheets if not sheet.text and sheet.name.strip().casefold() in names]


def file_and_sheet(source: str | PathLike[str]) -> tuple[Path, str | None]:
    """Split traces.xlsx#ICP into its file and its sheet."""
    name, mark, sheet = str(source).rpartition(SHEET_MARK)
    if mark and not Path(source).exists():
        return Path(name), sheet
    return Path(source), None


def with_parts(project: Project, options: ReadOptions, sheets: Sequence[Sheet] = ()) -> Project:
    """Append, and then join, what the options name. `sheets` are those of the project's own file."""
    for source in options.to_append:
        part = _part(source, sheets, options)
        project = append(project, part.title, part.table, part.report)
    for source in options.to_join:
        part = _part(source, sheets, options, beside=project.table)
        project = join_measurements(project, part.title, part.table, part.report)
    return project


def _part(source: Any, own_sheets: Sequence[Sheet], options: ReadOptions, beside: Table | None = None) -> Part:
    if isinstance(source, Project):
        return Part(source.title, source.table, source.import_report)
    if hasattr(source, "columns"):
        imported = read_frame(source, options.not_detected)
        return Part("DataFrame", imported.table, imported.report)
    if not isinstance(source, str | PathLike):
        raise ArchClustError("What is appended or joined must be a sheet's name, a file or a DataFrame.")
    if named := sheets_named(own_sheets, [source]):
        return _sheet_as_part(named[0].name, own_sheets, named[0], options.for_another_file(named[0].name))

    path, sheet_name = file_and_sheet(source)
    if not path.exists() and len(own_sheets) > 1:
        names = listing([f"“{sheet.name}”" for sheet in own_sheets], 40)
        raise ArchClustError(f"There is no sheet or file “{source}”. The workbook's sheets are {names}.")
    if path.suffix.lower() == SUFFIX:
        return _part(open_project(path)[0], (), options)
    sheets = read_sheets(path)
    sheet = likeliest_to_join(beside, sheets) if beside and not sheet_name else choose_sheet(sheets, sheet_name)
    title = f"{path.stem}, {sheet.name}" if sheet_name else path.stem
    return _sheet_as_part(title, sheets, sheet, options.for_another_file(sheet_name))


def likeliest_to_join(table: Table, sheets: Sequence[Sheet]) -> Sheet:
    """Choose a sheet with other variables of the table's objects, or else the one that would be opened."""
    if len(sheets) < 2:
        return choose_sheet(sheets)
    return choose_sheet(list(parts_to_join(table, sheets, sheets)) or sheets)


def _sheet_as_part(title: str, sheets: Sequence[Sheet], sheet: Sheet, options: ReadOptions) -> Part:
    try:
        imported = table_in(sheets, sheet, options)
    except ArchClustError as refusal:
        raise ArchClustError(f"{title}: {refusal}") from None
    return Part(title, imported.table, imported.report)
