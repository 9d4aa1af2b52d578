"""A script's DataFrame or array as a project."""

from typing import Any

import numpy as np

from ..engine.distances import allele_distances
from ..engine.parallel import ONE_BLAS_THREAD, blocks
from ..engine.progress import ProgressMonitor
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.table import Column, Role, Table
from .distance_matrix import matrix_table, mirrored
from .importing import Imported, ReadOptions, read_frame
from .opening import new_project

MOST_ALLELE_COLUMNS = 5000  # held as a table; more go straight to distances


def project_from_data(data: Any, settings: dict[str, Any], options: ReadOptions = ReadOptions()) -> Project:
    """Make a project of the data. The distance is taken out of `settings` where the project then holds it ready."""
    if getattr(data, "ndim", 0) != 2 or 0 in data.shape:
        raise ArchClustError(
            "Give a file, a DataFrame or an array, with a row for each object and a column for each variable."
        )
    is_array = isinstance(data, np.ndarray)
    if is_array and data.dtype.kind not in "biuf":
        raise ArchClustError("An array must hold only numbers. Use a DataFrame for a table with text.")
    labels = range(1, len(data) + 1) if is_array else data.index
    ids = [str(label) for label in labels]
    if _goes_straight_to_distances(data, settings):
        del settings["distance"]
        counts = np.asarray(data)
        _check_allele_counts(counts, ids)
        with ONE_BLAS_THREAD:
            table = matrix_table(ids, allele_distances(counts, ProgressMonitor()))
    elif _holds_distances(data):
        table = matrix_table(ids, mirrored(np.asarray(data, float)))
    elif is_array:
        table = _table_of_array(data, ids)
    else:
        return new_project(read_frame(data, options.not_detected), "Untitled")
    return new_project(Imported(table, ()), "Untitled")


def _goes_straight_to_distances(data: Any, settings: dict[str, Any]) -> bool:
    needs_variables = "variables" in settings or "subject" in settings
    return settings.get("distance") == "allelesharing" and data.shape[1] > MOST_ALLELE_COLUMNS and not needs_variables


def _table_of_array(data: np.ndarray, ids: list[str]) -> Table:
    variables = np.where(np.isinf(data), np.nan, data).astype(float).T.copy()
    columns = [Column.of_texts("ID", Role.ID, ids)]
    for number, values in enumerate(variables, 1):
        columns.append(Column.of_numbers(f"Variable {number}", Role.MEASUREMENT, values))
    return Table.of(columns)


def _holds_distances(data: Any) -> bool:
    if data.shape[0] != data.shape[1]:
        return False
    matrix = np.asarray(data)
    if matrix.dtype.kind not in "iuf" or np.nan_to_num(np.diag(matrix)).any():
        return False
    gaps = np.isnan(matrix) | np.isnan(matrix.T)
    return bool((gaps | np.isclose(matrix, matrix.T)).all())


def _check_allele_counts(counts: np.ndarray, ids: list[str]) -> None:
    if counts.dtype.kind not in "iuf":
        raise ArchClustError("Allele counts must be plain numbers, with NaN or −1 for a gap. Put the ids in the index.")
    for block in blocks(len(counts), counts.shape[1]):
        part = counts[block]
        wrong = np.argwhere(~(np.isin(part, (0, 1, 2, -1)) | np.isnan(part)))
        if len(wrong):
            row, column = wrong[0]
            cell = f"Column {column + 1} of object {ids[block.start + row]} is {part[row, column]}"
            raise ArchClustError(f"{cell}. Allele counts are 0, 1 or 2, with NaN or −1 for a gap.")
