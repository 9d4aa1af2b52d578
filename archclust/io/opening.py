"""Any file that the program opens, as a project."""

from dataclasses import replace
from pathlib import Path

from ..analysis.pipeline import Cache
from ..model.project import Project
from .distance_matrix import distances_in
from .importing import Imported, ReadOptions, choose_sheet, read_sheets
from .importing.reading import table_in
from .project_file import SUFFIX, open_project


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def open_file(path: Path, options: ReadOptions = ReadOptions()) -> tuple[Project, Cache]:
    """Open a project, a table or a distance matrix."""
    if is_project_file(path):
        return open_project(path)
    sheets = read_sheets(path, encoding=options.encoding, separator=options.separator)
    chosen = choose_sheet(sheets, options.sheet)
    imported = distances_in(chosen) or table_in(sheets, chosen, options)
    return new_project(imported, path.stem), Cache()


def new_project(imported: Imported, title: str) -> Project:
    """Start a project from what was read."""
    project = replace(Project.imported(imported.table, title, imported.report), unknowns=imported.unknowns)
    return project.with_recipe(transform=()) if imported.table.holds_distances else project
