"""Checks that the parts of a project read from a file fit together, beyond what their types can say."""

import re

import numpy as np

from ..analysis.rules import invalid_setting
from ..model.calibrating import batch_columns
from ..model.cells import Status
from ..model.damage import require
from ..model.groups import Groups
from ..model.project import Analysis, Pin, Project
from ..model.table import MAX_OBJECTS, Column, Role, Table
from ..model.view import Page

COLOUR = re.compile("#[0-9a-fA-F]{6}")
LARGEST_ON_A_PAGE = 100_000  # far beyond any size or resolution that can be chosen


def check_project(project: Project) -> None:
    """Raises Damage if the project holds something that the program would never have written."""
    for table in (project.table, *(batch.table for batch in project.batches)):
        _check_table(table)
    require(0 <= project.current < len(project.analyses), "its current analysis does not exist")
    for analysis in project.analyses:
        _check_analysis(analysis)
    _check_groups(project.groups)
    _check_page(project.page)
    require(set(batch_columns(project)) <= set(project.table.names), "its batches are named by a missing column")
    if project.pin is not None:
        _check_pin(project.pin)


def _check_table(table: Table) -> None:
    keys = table.keys
    require(keys.ndim == 1 and len(keys) > 0 and table.included.shape == keys.shape, "a table has no proper rows")
    require(keys.min() >= 0 and len(np.unique(keys)) == len(keys), "the objects of a table cannot be told apart")
    require(table.columns and table.columns[0].role is Role.ID, "a table does not start with its ids")
    require(len(table.names) == len(table.columns), "two columns of a table have one name")
    for column in table.columns:
        _check_column(column, len(table))
    _check_formulas(table)
    if table.holds_distances:
        require(len(table.having(Role.MEASUREMENT)) == len(table), "its matrix of distances is not square")


def _check_column(column: Column, rows: int) -> None:
    for array in (column.values, column.status, column.texts):
        require(array.shape == (rows,), f"the column “{column.name}” has the wrong number of cells")
    require(np.isin(column.status, list(Status)).all(), f"the column “{column.name}” has a cell of no known kind")
    if column.role.is_numeric:
        measured = column.values[column.status == Status.MEASURED]
        require(np.isfinite(measured).all(), f"the column “{column.name}” has a measurement that is no number")


def _check_formulas(table: Table) -> None:
    reported = {column.name for column in table.columns if column.role.is_numeric and column.formula is None}
    for column in table.columns:
        if column.formula is not None:
            require(reported.issuperset(column.formula.inputs), f"“{column.name}” is derived from a missing column")


def _check_analysis(analysis: Analysis) -> None:
    reason = invalid_setting(analysis.recipe).removesuffix(".")
    require(not reason, f"the analysis “{analysis.name}” has an impossible setting. {reason}")


def _check_groups(groups: Groups) -> None:
    require(len({group.name for group in groups}) == len(groups), "two groups have one name")
    for group in groups:
        has_colour = group.colour == "" or COLOUR.fullmatch(group.colour)
        require(group.mark >= 0 and has_colour, f"the group “{group.name}” has an impossible colour or symbol")


def _check_page(page: Page) -> None:
    for size in (page.width, page.height, page.font_size, page.dpi):
        require(0 < size <= LARGEST_ON_A_PAGE, "its page has an impossible size")


def _check_pin(pin: Pin) -> None:
    require(0 < len(pin.keys) == len(pin.labels), "the pinned result does not have one cluster for each object")
    require(all(0 <= label <= MAX_OBJECTS for label in pin.labels), "the pinned result has impossible clusters")
