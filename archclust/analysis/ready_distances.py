"""The matrix of a table that holds distances."""

import numpy as np

from ..model.arrays import Floats
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.table import Table
from .prepare import LARGEST, SMALLEST
from .scope import Scope


def ready_matrix(table: Table, scope: Scope) -> Floats:
    """Give the symmetric (n, n) distances between the objects in scope, or name the cell that is at fault."""
    ids = table.ids[scope.rows]
    columns = [np.where(column.status == Status.MEASURED, column.values, np.nan) for column in scope.columns]
    matrix = np.column_stack([column[scope.rows] for column in columns])
    np.fill_diagonal(matrix, 0)

    invalid = np.isnan(matrix) | (matrix < 0)
    if invalid.any():
        a, b = np.argwhere(invalid)[0]
        raise ArchClustError(f"The distance from {ids[a]} to {ids[b]} is blank, negative or text. Correct the cell.")
    asymmetric = ~np.isclose(matrix, matrix.T, rtol=1e-6, atol=0)
    if asymmetric.any():
        a, b = np.argwhere(asymmetric)[0]
        raise ArchClustError(
            f"The distance from {ids[a]} to {ids[b]} is {matrix[a, b]:g}, but {matrix[b, a]:g} the other way. "
            "Make the two cells the same."
        )
    if not matrix.any():
        raise ArchClustError("Every distance is zero, so there is nothing to cluster. Check the table.")
    if not SMALLEST < matrix.max() < LARGEST:
        raise ArchClustError("The distances are too large or small to compute with. Rescale them.")
    return (matrix + matrix.T) / 2
