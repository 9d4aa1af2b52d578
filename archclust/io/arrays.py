"""A script's DataFrame or array as a project."""

from typing import Any

import numpy as np

from ..engine.distances import allele_distances
from ..engine.parallel import ONE_BLAS_THREAD, blocks
from ..engine.progress import ProgressMonitor
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.table import Column, Role, Table
from .distance_matrix import matrix_table
from .importing import Imported, table_from_frame
from .opening import new_project

MOST_ALLELE_COLUMNS = 5000  # held as a table; more go straight to distances


def project_from_data(data: Any, settings: dict[str, Any]) -> Project:
    """Takes the distance out of `settings` where the project then holds those distances ready."""
    if getattr(data, "ndim", 0) != 2 or 0 in data.shape:
        raise ArchClustError(
            "Give a file, a DataFrame or an array, with a row for each object and a column for each variable."
        )
    is_array = isinstance(data, np.ndarray)
    if is_array and data.dtype.kind not in "biuf":
        raise ArchClustError("An array must hold only numbers. Use a DataFrame for a table with text.")
    ids = [str(label) for label in (range(1, len(data) + 1) if is_array else data.index)]
    if (
        settings.get("distance") == "allelesharing"
        and data.shape[1] > MOST_ALLELE_COLUMNS
        and settings.keys().isdisjoint({"variables", "subject"})
    ):
        del settings["distance"]
        with ONE_BLAS_THREAD:
            table = matrix_table(ids, allele_distances(_checked_counts(np.asarray(data), ids), ProgressMonitor()))
    elif _holds_distances(data):
        table = matrix_table(ids, np.where(np.isnan(matrix := np.asarray(data, float)), matrix.T, matrix))
    elif is_array:
        values = np.where(np.isinf(data), np.nan, data).astype(float).T.copy()
        columns = (
            Column.of_numbers(f"Variable {number}", Role.MEASUREMENT, own) for number, own in enumerate(values, 1)
        )
        table = Table.of([Column.of_texts("ID", Role.ID, ids), *columns])
    else:
        table = table_from_frame(data)
    return new_project(Imported(table, ()), "Untitled")


def _holds_distances(data: Any) -> bool:
    if data.shape[0] != data.shape[1] or (matrix := np.asarray(data)).dtype.kind not in "iuf":
        return False
    gaps = np.isnan(matrix) | np.isnan(matrix.T)
    return not np.nan_to_num(np.diag(matrix)).any() and bool((gaps | np.isclose(matrix, matrix.T)).all())


def _checked_counts(counts: np.ndarray, ids: list[str]) -> np.ndarray:
    if counts.dtype.kind not in "iuf":
        raise ArchClustError("Allele counts must be plain numbers, with NaN or −1 for a gap. Put the ids in the index.")
    for block in blocks(len(counts), counts.shape[1]):
        part = counts[block]
        for row, column in np.argwhere(~(np.isin(part, (0, 1, 2, -1)) | np.isnan(part)))[:1]:
            cell = f"Column {column + 1} of object {ids[block.start + row]} is {part[row, column]}"
            raise ArchClustError(f"{cell}. Allele counts are 0, 1 or 2, with NaN or −1 for a gap.")
    return counts
