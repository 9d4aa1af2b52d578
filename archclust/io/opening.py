"""Any file that the program opens, as a project."""

from dataclasses import replace
from pathlib import Path

from ..analysis.pipeline import Cache
from ..model.kinds import with_kinds_proposed
from ..model.preparation import define_not_detected
from ..model.project import Project
from .distance_matrix import distances_in
from .importing import Imported, ReadOptions, choose_sheet, read_sheets
from .importing.reading import table_in
from .other_tables import sheets_named, with_join_advised, with_parts, with_sheets_read
from .project_file import SUFFIX, open_project


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def open_file(path: Path, options: ReadOptions = ReadOptions()) -> tuple[Project, Cache]:
    """Open a project, a table or a distance matrix, with whatever the options append or join to it."""
    if is_project_file(path):
        project, cache = open_project(path)
        return with_options(project, options), cache
    sheets = read_sheets(path, encoding=options.encoding, separator=options.separator)
    parts = sheets_named(sheets, [*options.to_append, *options.to_join])
    rest = [sheet for sheet in sheets if sheet not in parts]
    chosen = choose_sheet(rest if rest and not options.sheet else sheets, options.sheet)
    imported = distances_in(chosen) or table_in(sheets, chosen, options)
    imported = with_join_advised(with_sheets_read(imported, parts), sheets)
    return with_parts(new_project(imported, path.stem), options, sheets), Cache()


def with_options(project: Project, options: ReadOptions) -> Project:
    """Apply to a project those options of reading that still can be."""
    if options.not_detected:
        project = define_not_detected(project, is_below=options.not_detected == "below")
    return with_parts(project, options)


def new_project(imported: Imported, title: str) -> Project:
    """Start a project from what was read."""
    project = replace(Project.imported(imported.table, title, imported.report), unknowns=imported.unknowns)
    if imported.table.holds_distances:
        return project.with_recipe(transform=())
    if imported.controls is not None:
        return project.with_quality(controls=imported.controls)
    return with_kinds_proposed(project, project.table.keys)
