"""Any file that the program opens, as a project."""

from pathlib import Path

from ..analysis.pipeline import Cache
from ..model.project import Project
from .distance_matrix import distances_in
from .importing import Imported, NotDetected, choose_sheet, read_sheets
from .importing.reading import table_in
from .project_file import SUFFIX, open_project


def is_project_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def open_file(
    path: Path, sheet: str | None = None, not_detected: NotDetected | None = None, decimal: str | None = None
) -> tuple[Project, Cache]:
    if is_project_file(path):
        return open_project(path)
    sheets = read_sheets(path)
    imported = distances_in(choose_sheet(sheets, sheet)) or table_in(sheets, sheet, not_detected, decimal)
    return new_project(imported, path.stem), Cache()


def new_project(imported: Imported, title: str) -> Project:
    project = Project.imported(imported.table, title, imported.report)
    return project.with_recipe(transform=()) if imported.table.holds_distances else project
